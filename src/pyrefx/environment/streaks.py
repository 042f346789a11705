"""Specks: the raindrops and snowflakes in a view, sorted into strips of rows."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy import int32, uint32

from ..core.color import RGBA
from ..draw.blending import ALPHA, LANES, blend_at, blend_pixels, swap_red_and_blue
from ..draw.canvas import pixel_address
from ..draw.draw_list import DrawList
from ..draw.primitives import Record
from ..native.jit import inline, int64
from ..native.memory import address_of, array_at
from ..native.simd import lane, load, maximum, minimum, splat, store, where
from ..native.structs import Struct

STRIP, CHUNK = 16, 512
"""The rows and columns of the blocks that filters work in."""

Span = tuple[int, int]
"""The first of some columns of a block, and the one after the last."""


class SpeckStruct(Struct):
    """In cells of the world. Its rows go up from (x, y), each further left by `slant`, and fainter."""

    next: int
    x: int
    y: int
    width: int
    rows: int
    color: int
    slant: float


class SpecksStruct(Struct):
    heads: int
    specks: int
    room: int
    count: int
    x: int
    y: int
    width: int
    height: int
    pixel: int
    left: int  # the view, in the world's cells of `pixel`
    top: int
    right: int
    bottom: int
    period: float


class Specks:
    """One instance's specks, which last until it next lists any."""

    def __init__(self, pixel: int, period: float = 0) -> None:
        self._pixel, self._period = pixel, period
        self._record = np.zeros(1, SpecksStruct)
        self.address = address_of(self._record)
        self._heads, self._specks = np.zeros(0, int32), np.zeros(0, SpeckStruct)
        self._memory = 0, 0, 0

    def fill(self, draw_list: DrawList, run: Callable[..., int], *arguments: Any) -> int:
        """Run a kernel that takes a `SpecksStruct`, adds to it and returns its `count`."""
        x, y, width, height = draw_list.x, draw_list.y, draw_list.width, draw_list.height
        pixel, needed = self._pixel, 0
        cells = x // pixel, y // pixel, (x + width) // pixel + 1, (y + height) // pixel + 1
        while True:
            if needed > len(self._specks) or height > STRIP * len(self._heads):
                self._heads = np.zeros(height // STRIP + 1, int32)
                self._specks = np.zeros(2 * needed + 256, SpeckStruct)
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


@inline
def faded(color: int, opacity: float) -> int:
    """A premultiplied pixel, times an opacity from 0 to 1."""
    gain = int64(maximum(minimum(opacity, 1.0), 0.0) * 256)
    return (color & 0xFF00FF) * gain >> 8 & 0xFF00FF | (color >> 8 & 0xFF00FF) * gain & 0xFF00FF00


@inline
def add_streak(
    specks: Record, x: int, y: int, width: int, rows: int, slant: float, color: int
) -> None:
    """Add a speck to each strip that it reaches."""
    top, bottom = (y + 1 - rows) * specks.pixel - specks.y, (y + 1) * specks.pixel - specks.y
    heads = array_at(specks.heads, specks.height // STRIP + 1, int32)
    for strip in range(maximum(top, 0) >> 4, (minimum(bottom, specks.height) - 1 >> 4) + 1):
        if specks.count < specks.room:
            speck = array_at(specks.specks, specks.room, SpeckStruct)[specks.count]
            speck.x, speck.y, speck.width, speck.rows = x, y, width, rows
            speck.slant, speck.color = slant, color
            speck.next, heads[strip] = heads[strip], specks.count
        specks.count += 1


@inline
def add_speck(specks: Record, x: int, y: int, width: int, color: int) -> None:
    add_streak(specks, x, y, width, 1, 0.0, color)


@inline
def lay_speck(speck: Record, pixel: int, canvas: Record, roofs: Record) -> None:
    """Paint what lies on a block of the roofs' mask, where that is not set."""
    if abs((speck.x * pixel - roofs.x) * 2 - roofs.width) > roofs.width + 2 * pixel * (
        speck.rows + speck.width
    ):
        return
    fading, bottom = 0.8 / speck.rows, (speck.y + 1) * pixel - canvas.y
    north = roofs.y - canvas.y
    below, above = bottom - north - roofs.height, bottom - north - 1
    if pixel > 1:
        below, above = below // pixel, above // pixel
    for up in range(maximum(below, 0), minimum(above + 1, speck.rows)):
        top = bottom - (up + 1) * pixel
        left = (speck.x - math.floor(speck.slant * up + 0.5)) * pixel - canvas.x
        for y in range(maximum(top, north), minimum(top + pixel, north + roofs.height)):
            color = faded(speck.color, 1 - fading * up)
            lay_run(canvas, roofs, left, left + speck.width * pixel, y, color, False)


@inline
def lay_run(
    canvas: Record, mask: Record, left: int, right: int, y: int, color: int, inside: bool
) -> None:
    """Blend part of a row of the canvas that lies on a mask: where that is set, or where not."""
    west, row, over = mask.x - canvas.x, y + canvas.y - mask.y, splat(uint32(color), 1)
    over = swap_red_and_blue(over) if canvas.bgr else over
    stop = minimum(right, west + mask.width) if 0 <= row < mask.height else 0
    start = maximum(left, west)
    while start + LANES <= stop:
        wide = splat(lane(over, 0), LANES)
        if mask.touched:
            covers = load(array_at(pixel_address(mask, start - west, row), LANES, uint32), 0, LANES)
            wide = where(covers & 128 == 128 * inside, wide, 0)
        if mask.touched or not inside:
            blend_at(canvas, ALPHA, wide, pixel_address(canvas, start, y), LANES)
        start += LANES
    for x in range(start, stop):
        cover = array_at(pixel_address(mask, x - west, row), 1, uint32)
        if (mask.touched != 0 and cover[0] & 128 != 0) == inside:
            pixel = array_at(pixel_address(canvas, x, y), 1, uint32)
            store(
                pixel, 0, blend_pixels(ALPHA, over, load(pixel, 0, 1), canvas.opaque, canvas.spare)
            )
