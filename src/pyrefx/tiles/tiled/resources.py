"""Loads the files and images that a map names, and enforces the limits on a map's size."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from ...assets import image
from ...core.errors import Error, error_context
from ...core.files import read_bytes
from . import layer_data, parse, schema
from .model import Pixels
from .parse import Table

DETAILS = "objects, points and properties"
LIMITS = {
    "cells": 1 << 27,
    "different tiles": 1 << 18,
    "pixels in its images": 1 << 28,
    "pixels in its tiles and their frames": 1 << 29,
    DETAILS: 1 << 23,
    "layers": 4096,
}
"""The most of each that one map may have."""

MAX_DEPTH = 32
_MAX_FILE_BYTES = 256 << 20


class Resources:
    def __init__(self, decode_limit: float) -> None:
        """Past `decode_limit` cells or pixels, the rest are only counted: see `only_counts`."""
        self._decode_limit = decode_limit
        self.only_counts = False
        """Whether decoding has stopped, so that the map must be read again to be of use."""
        self.files: dict[Path, None] = {}
        """The files that have been read, in order."""
        self._open: list[Path] = []
        self._images: dict[tuple[Path, str], Pixels | str] = {}
        """Each image, or else the message of its error."""
        self._remaining = dict(LIMITS)

    def read(self, path: Path, limit: int = _MAX_FILE_BYTES) -> bytes:
        data = read_bytes(path, limit)
        self.files[path.absolute()] = None
        return data

    @contextmanager
    def opened(self, path: Path, kind: str) -> Iterator[Table]:
        """The contents of a map, tileset or template. Errors in the block name its file."""
        with error_context(path):
            if path.absolute() in self._open:
                raise Error(f"this {kind} refers back to itself. Break the cycle.")
            if len(self._open) > MAX_DEPTH:
                raise Error(f"files refer to one another more than {MAX_DEPTH} deep.")
            self._open.append(path.absolute())
            try:
                yield parse.parse(self.read(path), kind)
            finally:
                self._open.pop()

    def spend(self, what: str, amount: int) -> None:
        """Count an amount against one of `LIMITS`, and raise an error if it is exceeded."""
        self._remaining[what] -= amount
        if self._remaining[what] < 0:
            raise Error(f"the map has more than the limit of {LIMITS[what]:,} {what}. Split it.")

    def should_decode(self, what: str, amount: int) -> bool:
        """Count some cells or pixels against their limit, and say whether to decode them now."""
        self.spend(what, amount)
        self.only_counts |= LIMITS[what] - self._remaining[what] > self._decode_limit
        return not self.only_counts

    def defer(self, error: Error) -> str:
        """The message of an error that can wait until the faulty part is used.

        A limit on the whole map cannot wait, so that error is raised again.
        """
        if min(self._remaining.values()) < 0:
            raise error
        return str(error)

    def load_image(self, given: schema.WithImage, folder: Path) -> Pixels | None:
        """The image that an entry names or embeds, if any. Each file is decoded only once."""
        if not given.image:
            if not given.imagedata:
                return None
            return self._decode(layer_data.from_base64(given.imagedata), given)
        with error_context("image"):
            path = schema.path(given.image, folder)
            if (key := (path, given.transparentcolor)) not in self._images:
                try:
                    with error_context(path):
                        self._images[key] = self._decode(self.read(path, image.MAX_BYTES), given)
                except Error as error:
                    self._images[key] = str(error)
            if isinstance(found := self._images[key], str):
                raise Error(found)
        return found

    def _decode(self, data: bytes, given: schema.WithImage) -> Pixels:
        width, height = image.size_of(data)
        if not self.should_decode("pixels in its images", width * height):
            return np.broadcast_to(np.uint8(0), (height, width, 4))
        pixels = image.decode(data, any_side=True, guess_alpha=False).pixels
        if (key := schema.color(given.transparentcolor)) is None:
            return pixels
        packed = pixels.view(np.uint32)
        keyed = packed == np.array([*key[:3], 255], np.uint8).view(np.uint32)
        return np.where(keyed, np.uint32(0), packed).view(np.uint8)
