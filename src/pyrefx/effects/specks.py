"""Specks: loose pixels of the view, such as raindrops and rings, sorted into strips of rows."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy import int32, uint32

from ..color import RGBA
from ..draw.blending import ALPHA, lay, swap_red_and_blue
from ..draw.canvas import pixel_address
from ..draw.listing import Listing
from ..draw.primitives import Record
from ..native.jit import helper, int64
from ..native.memory import address_of, array_at, record
from ..native.simd import load, maximum, minimum, splat, store

STRIP, CHUNK = 16, 512
"""The rows and columns of the blocks that filters work in."""

SPECK = np.dtype([*((name, int32) for name in ("next", "left", "right", "y")), ("color", uint32)])
SPECKS = record(
    "heads specks room count x y width height pixel "
    "left top right bottom",  # the view, in the world's cells of `pixel`
    "period",
)


class Specks:
    """One instance's specks, which last until it next lists any."""

    def __init__(self, pixel: int, period: float = 0) -> None:
        self._pixel, self._period = pixel, period
        self._record = np.zeros(1, SPECKS)
        self.address = address_of(self._record)
        self._heads, self._specks = np.zeros(0, int32), np.zeros(0, SPECK)
        self._memory = 0, 0, 0

    def fill(self, listing: Listing, run: Callable[..., int], *arguments: Any) -> int:
        """Run a kernel that takes a `SPECKS`, adds to it and returns its `count`."""
        x, y, width, height = listing.x, listing.y, listing.width, listing.height
        pixel, needed = self._pixel, 0
        cells = x // pixel, y // pixel, (x + width) // pixel + 1, (y + height) // pixel + 1
        while True:
            if needed > len(self._specks) or height > STRIP * len(self._heads):
                self._heads = np.zeros(height // STRIP + 1, int32)
                self._specks = np.zeros(2 * needed + 256, SPECK)
                self._memory = address_of(self._heads), address_of(self._specks), len(self._specks)
            self._heads.fill(-1)
            self._record[0] = *self._memory, 0, x, y, width, height, pixel, *cells, self._period
            needed = run(self._record, *arguments)
            if needed <= len(self._specks):
                return needed


def packed(color: RGBA, opacity: float = 1) -> int:
    """A colour as a premultiplied pixel."""
    red, green, blue, alpha = color
    share = alpha * min(opacity, 1) / 255
    low = int(red * share + 0.5) | int(green * share + 0.5) << 8
    return low | int(blue * share + 0.5) << 16 | int(255 * share + 0.5) << 24


@helper
def faded(color: int, opacity: float) -> int:
    """A premultiplied pixel, times an opacity from 0 to 1."""
    gain = int64(maximum(minimum(opacity, 1.0), 0.0) * 256)
    return (color & 0xFF00FF) * gain >> 8 & 0xFF00FF | (color >> 8 & 0xFF00FF) * gain & 0xFF00FF00


@helper
def add_speck(specks: Record, x: int, y: int, width: int, color: int) -> None:
    """Add `width` cells, from cell (x, y) of the world on."""
    left, top = x * specks.pixel - specks.x, y * specks.pixel - specks.y
    left, right = maximum(left, 0), minimum(left + width * specks.pixel, specks.width)
    heads = array_at(specks.heads, specks.height // STRIP + 1, int32)
    stop = minimum(top + specks.pixel, specks.height) if left < right else 0
    for row in range(maximum(top, 0), stop):
        if specks.count < specks.room:
            speck = array_at(specks.specks, specks.room, SPECK)[specks.count]
            speck.left, speck.right, speck.y, speck.color = left, right, row, color
            speck.next, heads[row >> 4] = heads[row >> 4], specks.count
        specks.count += 1


@helper
def lay_run(
    canvas: Record, mask: Record, left: int, right: int, y: int, color: int, inside: bool
) -> None:
    """Blend part of a row of the canvas that lies on a mask: where that is set, or where not."""
    west, row, over = mask.x - canvas.x, y + canvas.y - mask.y, splat(uint32(color), 1)
    over = swap_red_and_blue(over) if canvas.bgr else over
    stop = minimum(right, west + mask.width) if 0 <= row < mask.height else 0
    for x in range(maximum(left, west), stop):
        cover = array_at(pixel_address(mask, x - west, row), 1, uint32)
        if (mask.touched != 0 and cover[0] & 128 != 0) == inside:
            pixel = array_at(pixel_address(canvas, x, y), 1, uint32)
            store(pixel, 0, lay(ALPHA, over, load(pixel, 0, 1), canvas.opaque, canvas.spare))
