"""Reads the JSON beside a sprite sheet. `reader.read` puts the parts together."""
