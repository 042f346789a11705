"""The canvas that stands in for a target which painters cannot work on in place.

Only the tiles that instances reach are fetched from the target and put back.
"""

import functools
from collections.abc import Iterable
from typing import Any

import numpy as np
import numpy.typing as npt

from ..native.jit import helper
from ..native.memory import address_of, array_at, call, start_of
from . import conversion
from .blending import Pixels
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
        self._colors = b""
        self._tables = np.zeros(0, np.uint32)

    def memory(self, target: Target) -> tuple[int, int]:
        """The address and pitch of a canvas of the target's size."""
        width = -(-target.width // TILE_WIDTH) * TILE_WIDTH
        if len(self._pixels) < width * target.height:
            self._pixels = np.empty(width * target.height, np.uint32)
        return address_of(self._pixels), 4 * width

    def route(self, target: Target) -> tuple[Words, Tiles]:
        """The target's `conversion.FORMAT` record, and its tiles, all unmarked."""
        packed = target.ordered and target.step == 3 + target.has_alpha
        packed &= not target.has_alpha or target.channels[3] == 3
        channels = (0, 1, 2, target.channels[3]) if target.ordered else target.channels
        tables = 0, 0
        if target.layout == INDEXED:
            tables = self._palette_tables(target.surface)
        elif target.layout == BITS:
            colors, bits = _bit_tables(target.channels, target.has_alpha)
            tables = address_of(colors), address_of(bits)
        record = (
            *(conversion.carry.address, target.address, target.pitch, target.step, target.layout),
            *(*channels, target.has_alpha, packed, *tables),
        )
        shape = -(-target.height // TILE_HEIGHT), -(-target.width // TILE_WIDTH)
        return np.array(record, np.int64), np.zeros(shape, np.uint8)

    def _palette_tables(self, surface: Any) -> tuple[int, int]:
        """The addresses of the surface's 256 colours, and of the cache of nearest ones."""
        colors = bytes(channel for color in surface.get_palette() for channel in color)
        if colors != self._colors:
            self._colors = colors
            self._tables = np.zeros(256 + conversion.MATCHES, np.uint32)
            self._tables[:256] = np.resize(np.frombuffer(colors, np.uint32), 256) | 0xFF000000
            self._tables[256] = 1 << 8  # black's slot: zero there would mean "black is entry 0"
        return address_of(self._tables), address_of(self._tables[256:])


@functools.cache
def _bit_tables(masks: tuple[int, ...], has_alpha: bool) -> tuple[Pixels, Pixels]:
    """For a 16-bit format: the colour of each pixel value, and the bits for each channel's value."""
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
        y, stop = max(item.top, top), min(item.bottom, bottom)
        while y < stop:
            for x in range(max(item.left, 0) & -TILE_WIDTH, min(item.right, width), TILE_WIDTH):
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
            right, limit = left, min(canvas.width, left + conversion.SPAN)
            while right < limit and tiles[y // TILE_HEIGHT, right // TILE_WIDTH]:
                right += TILE_WIDTH
            if right > left:
                there = form.address + y * form.pitch + left * form.step
                here = canvas.address + y * canvas.pitch + left * 4
                call(form.carry, (start_of(route), there, here, min(right, limit) - left, back))
            left = max(right, left + TILE_WIDTH)
