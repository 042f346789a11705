"""The canvas that stands in for a target which rasterizers cannot work on in place.

It holds one band of rows for each thread, so it stays in the cache.
Only the tiles that instances reach are fetched from the target and put back.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np
import numpy.typing as npt

from ..native.jit import inline
from ..native.memory import address_of, aligned_zeros, array_at, call, start_of
from ..native.simd import maximum, minimum
from . import pixel_formats
from .blending import LANES
from .canvas import pixel_address
from .primitives import Record, Records
from .targets import BITS, INDEXED, Target

TILE_WIDTH, TILE_HEIGHT = 32, 16

Words = npt.NDArray[np.int64]
Tiles = npt.NDArray[np.uint8]

UNUSED = np.zeros(0, np.int64), np.zeros((0, 0), np.uint8)
"""What `Scratch.route` would give for a target that needs no scratch canvas."""


class Scratch:
    """Its memory is kept from frame to frame."""

    def __init__(self) -> None:
        self._pixels = np.zeros(0, np.uint32)
        self._address = 0
        self._palette: Any = None
        self._tables = np.zeros(0, np.uint32)
        self._route = UNUSED
        self._routed: tuple[Any, ...] = ()

    def memory(self, width: int, rows: int) -> tuple[int, int]:
        """The address and pitch of this many rows."""
        width = width + TILE_WIDTH - 1 & -TILE_WIDTH
        if len(self._pixels) < width * rows:
            self._pixels = aligned_zeros((width * rows,), np.uint32)
            self._address = address_of(self._pixels)
        return self._address, 4 * width

    def route(self, target: Target) -> tuple[Words, Tiles]:
        """The target's `conversion.FormatStruct` record, and room to mark its tiles."""
        indexed = target.format.layout == INDEXED
        if indexed and (palette := target.surface.get_palette()) != self._palette:
            self._palette, self._routed = palette, ()
            self._tables = pixel_formats.palette_tables(palette)
        if target[:-1] != self._routed:
            shape = -(-target.height // TILE_HEIGHT), -(-target.width // TILE_WIDTH)
            self._route = self._record(target), np.empty(shape, np.uint8)
            self._routed = target[:-1]
        return self._route

    def _record(self, target: Target) -> Words:
        form, tables = target.format, 0
        packed = form.ordered and form.step == 3 + form.has_alpha
        packed &= not form.has_alpha or form.channels[3] == 3
        channels = (0, 1, 2, form.channels[3]) if form.ordered else form.channels
        if form.layout == INDEXED:
            tables = address_of(self._tables)
        elif form.layout == BITS:
            tables = address_of(pixel_formats.bit_factors(form.channels))
        where = pixel_formats.carry.address, target.address, target.pitch, form.step, form.layout
        return np.array((*where, *channels, form.has_alpha, packed, tables), np.int64)


def reserve(surface: Any, entries: Iterable[int], colors: npt.NDArray[np.uint8]) -> None:
    """Give these palette entries of an 8-bit surface to a field."""
    for entry, color in zip(entries, colors[:, :3].tolist(), strict=False):
        surface.set_palette_at(entry, color)
        if surface.get_parent() is not None:  # a subsurface has its own copy of the palette
            surface.get_abs_parent().set_palette_at(entry, color)


@inline
def mark_tiles(tiles: Tiles, items: Records, width: int, top: int, bottom: int) -> None:
    """Mark just those tiles in these rows that any item reaches."""
    for y in range(top, bottom, TILE_HEIGHT):
        row = tiles[y // TILE_HEIGHT]
        for column in range(len(row)):
            row[column] = 0
        for i in range(len(items)):
            item = items[i]
            if item.top < y + TILE_HEIGHT and item.bottom > y:
                left, right = maximum(item.left, 0), minimum(item.right, width)
                for x in range(left & -TILE_WIDTH, right, TILE_WIDTH):
                    row[x // TILE_WIDTH] = 1


@inline
def carry_tiles(
    route: Words, tiles: Tiles, canvas: Record, top: int, bottom: int, back: int
) -> None:
    """Fetch the marked tiles of these rows from the target, or put them `back`."""
    form = array_at(start_of(route), 1, pixel_formats.FormatStruct)[0]
    for first in range(top, bottom, TILE_HEIGHT):
        row, column = tiles[first // TILE_HEIGHT], 0
        while column < len(row):
            left = column * TILE_WIDTH
            while column < len(row) and row[column]:
                column += 1
            right, column = minimum(column * TILE_WIDTH, canvas.width), column + 1
            for y in range(first, minimum(first + TILE_HEIGHT, bottom) if left < right else 0):
                x = left
                while x < right:
                    count = minimum(right - x, pixel_formats.SPAN)
                    count = count & -LANES or count  # a ragged end is slower, so it goes alone
                    there = form.address + y * form.pitch + x * form.step
                    here = pixel_address(canvas, x, y)
                    call(form.carry, (start_of(route), there, here, count, back))
                    x += count
