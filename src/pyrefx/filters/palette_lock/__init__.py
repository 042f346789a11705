"""Restricts the picture to the colours of a palette."""
