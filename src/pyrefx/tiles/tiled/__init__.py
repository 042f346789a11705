"""Reads Tiled's maps, tilesets and templates, as XML or JSON, into the types of `model`."""

from .reader import read

__all__ = ["read"]
