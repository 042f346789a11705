"""Turns effects into picture files."""
