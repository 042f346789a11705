"""Draws animated sprites: actors, a game's own sprites and a map's objects."""
