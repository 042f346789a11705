"""The canvas that stands in for a target which painters cannot work on in place.

It holds one band of rows for each thread, so it stays in the cache.
Only the tiles that instances reach are fetched from the target and put back.
"""

import functools
from collections.abc import Iterable
from typing import Any

import numpy as np
import numpy.typing as npt

from ..native.jit import helper
from ..native.memory import address_of, aligned_zeros, array_at, call, start_of
from ..native.simd import maximum, minimum
from . import conversion
from .blending import Pixels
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
        self._colors = b""
        self._tables = np.zeros(0, np.uint32)

    def memory(self, target: Target, rows: int) -> tuple[int, int]:
        """The address and pitch of this many rows of the target's width."""
        width = -(-target.width // TILE_WIDTH) * TILE_WIDTH
        if len(self._pixels) < width * rows:
            self._pixels = aligned_zeros((width * rows,), np.uint32)
            self._address = address_of(self._pixels)
        return self._address, 4 * width

    def route(self, target: Target) -> tuple[Words, Tiles]:
        """The target's `conversion.FORMAT` record, and its tiles, all unmarked."""
        form, tables = target.format, (0, 0)
        packed = form.ordered and form.step == 3 + form.has_alpha
        packed &= not form.has_alpha or form.channels[3] == 3
        channels = (0, 1, 2, form.channels[3]) if form.ordered else form.channels
        if form.layout == INDEXED:
            tables = self._palette_tables(target.surface)
        elif form.layout == BITS:
            colors, bits = _bit_tables(form.channels, form.has_alpha)
            tables = address_of(colors), address_of(bits)
        record = (
            *(conversion.carry.address, target.address, target.pitch, form.step, form.layout),
            *(*channels, form.has_alpha, packed, *tables),
        )
        shape = -(-target.height // TILE_HEIGHT), -(-target.width // TILE_WIDTH)
        return np.array(record, np.int64), np.zeros(shape, np.uint8)

    def _palette_tables(self, surface: Any) -> tuple[int, int]:
        """The addresses of the surface's 256 colours, and of the cache of nearest ones."""
        colors = bytes(channel for color in surface.get_palette() for channel in (*color[:3], 255))
        if colors != self._colors:
            self._colors = colors
            self._tables = np.zeros(256 + conversion.MATCHES, np.uint32)
            self._tables[:256] = np.resize(np.frombuffer(colors, np.uint32), 256)
            self._tables[256] = 1 << 8  # black's slot: zero there would mean "black is entry 0"
        return address_of(self._tables), address_of(self._tables[256:])


@functools.cache
def _bit_tables(masks: tuple[int, ...], has_alpha: bool) -> tuple[Pixels, Pixels]:
    """For a 16-bit format: each pixel value's colour, and each channel value's bits."""
    colors, bits = np.full((1 << 16, 4), 255, np.uint8), np.full((4, 256), masks[3], np.uint32)
    for channel, mask in enumerate(masks[: 3 + has_alpha]):
        lowest = mask & -mask
        colors[:, channel] = np.rint((np.arange(1 << 16) & mask) * 255 / mask)
        bits[channel] = np.rint(np.arange(256) * (mask // lowest) / 255) * lowest
    return colors.view(np.uint32), bits


def reserve(surface: Any, entries: Iterable[int], colors: npt.NDArray[np.uint8]) -> None:
    """Give these palette entries of an 8-bit surface to a field."""
    for entry, color in zip(entries, colors[:, :3].tolist(), strict=False):
        surface.set_palette_at(entry, color)
        if surface.get_parent() is not None:  # a subsurface has its own copy of the palette
            surface.get_abs_parent().set_palette_at(entry, color)


@helper
def mark_tiles(tiles: Tiles, items: Records, width: int, top: int, bottom: int) -> None:
    """Mark the tiles in these rows that any item reaches."""
    for i in range(len(items)):
        item = items[i]
        y, stop = maximum(item.top, top), minimum(item.bottom, bottom)
        while y < stop:
            for x in range(
                maximum(item.left, 0) & -TILE_WIDTH, minimum(item.right, width), TILE_WIDTH
            ):
                tiles[y // TILE_HEIGHT, x // TILE_WIDTH] = 1
            y = (y & -TILE_HEIGHT) + TILE_HEIGHT


@helper
def carry_tiles(
    route: Words, tiles: Tiles, canvas: Record, top: int, bottom: int, back: int
) -> None:
    """Fetch the marked tiles of these rows from the target, or put them `back`."""
    form = array_at(start_of(route), 1, conversion.FORMAT)[0]
    for y in range(top, bottom):
        left = 0
        while left < canvas.width:
            right, limit = left, minimum(canvas.width, left + conversion.SPAN)
            while right < limit and tiles[y // TILE_HEIGHT, right // TILE_WIDTH]:
                right += TILE_WIDTH
            if right > left:
                if right > limit and limit - left > TILE_WIDTH:
                    right -= TILE_WIDTH  # a last, narrow tile may be slower, so it goes alone
                there = form.address + y * form.pitch + left * form.step
                here = pixel_address(canvas, left, y)
                call(form.carry, (start_of(route), there, here, minimum(right, limit) - left, back))
            left = maximum(right, left + TILE_WIDTH)
