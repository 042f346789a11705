"""Tile maps: their layers, marks and drawing."""
