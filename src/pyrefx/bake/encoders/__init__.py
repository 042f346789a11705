"""Writes each format of export: sheets, animations and video."""
