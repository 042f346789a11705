"""A scene on a tile map."""
