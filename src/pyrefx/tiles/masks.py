"""Paints a list of steps on a block, and answers questions about the mask that they make.

A mask is painted as a picture is: white where it is set, and black where that is hidden again.
"""

import math
from collections.abc import Sequence

import numpy as np
import numpy.typing as npt
from numpy import float64, uint32

from ..draw.blending import Pixels
from ..draw.canvas import Canvas, DrawItem, pixel_address
from ..draw.offscreen import MaskSource, paint_mask, start_offscreen
from ..draw.primitives import Records
from ..native.jit import FLOAT, INT, Callback, array, inline, int64, kernel
from ..native.memory import address_of, array_at, call, stack_array, start_of
from ..native.simd import load, maximum, minimum, nonzero, splat, store, where
from . import rasterize
from .rasterize import paint_figure
from .records import AREAS, CELLS, AreaStruct, MapDrawCommand, next_near
from .transforms import Outline

_AREA_BYTES, _STEP_BYTES = AreaStruct.itemsize, MapDrawCommand.itemsize
_WHITE = 0xFFFFFFFF
_BLOCK_WIDTH, _BLOCK_ROWS = 64, 32
_BLOCK_PIXELS = _BLOCK_WIDTH * _BLOCK_ROWS


@Callback
def fill_area(area_at: int, block_at: int) -> None:
    """Set the pixels whose centres are inside an odd number of a polygon's edges."""
    area, block = array_at(area_at, 1, AreaStruct)[0], array_at(block_at, 1, Canvas)[0]
    if area.right <= block.x or area.left >= block.x + block.width:
        return
    points, flips = array_at(area.points, 2 * area.count, float64), stack_array(257, np.uint8)
    for y in range(maximum(area.top - block.y, 0), minimum(area.bottom - block.y, block.height)):
        level = block.y + y + 0.5
        for left in range(0, block.width, 256):
            width = minimum(block.width - left, 256)
            for x in range(width + 1):
                flips[x] = 0
            x0, y0 = points[len(points) - 2], points[len(points) - 1]
            for i in range(area.count):
                x1, y1 = points[2 * i], points[2 * i + 1]
                if (y0 <= level) != (y1 <= level):
                    crossing = x0 + (level - y0) * (x1 - x0) / (y1 - y0) - (block.x + left)
                    flips[minimum(maximum(math.ceil(crossing - 0.5), 0), width)] ^= 1
                x0, y0 = x1, y1
            pixels, inside = array_at(pixel_address(block, left, y), width, uint32), 0
            for x in range(width):
                inside ^= flips[x]
                if inside:
                    pixels[x], block.touched = _WHITE, 1


@Callback
def _paint(words_at: int, block_at: int) -> None:
    words, block = array_at(words_at, 5, int64), array_at(block_at, 1, Canvas)[0]
    steps, items = array_at(words[1], words[2], MapDrawCommand), stack_array(1, DrawItem)
    left, top, right, bottom = block.x, block.y, block.x + block.width, block.y + block.height
    for i in range(len(steps)):
        step = steps[i]
        if not (step.marks or block.touched):
            continue
        if step.kind == CELLS:
            if step.run:
                items[0].batch, items[0].place, items[0].slot = words[1] + i * _STEP_BYTES, 0, 0
                call(words[3], (start_of(items), block_at, int64(0), block.height))
            continue
        place = -1
        while True:
            place = next_near(step, place + 1, left, top, right, bottom)
            if place >= step.count:
                break
            row = array_at(step.rows, step.count, int64)[place]
            if step.kind == AREAS:
                call(step.rasterizer, (step.sprites + row * _AREA_BYTES, block_at))
            elif paint_figure(block, step, row, -left, -top, 0, block.height):
                block.touched = 1
    if block.touched and words[4]:
        for y in range(block.height):
            pixels = array_at(pixel_address(block, 0, y), block.width + 7 & -8, uint32)
            for x in range(0, block.width, 8):
                white = where(load(pixels, x, 8) == _WHITE, splat(uint32(_WHITE), 8), 0)
                store(pixels, x, white)


@inline
def _painted(
    stencil: int, blocks: Records, pixels: Pixels, place: tuple[int, int, int, int], time: float
) -> bool:
    """Paint a mask for this left, top, width and height. Returns whether any may be set."""
    left, top, width, rows = place
    blocks[0].x = blocks[0].y = blocks[0].bgr = 0
    blocks[0].time = time
    return paint_mask(stencil, start_offscreen(blocks, blocks[0], pixels, left, top, width, rows))


@kernel(*[INT] * 5, FLOAT)
def any_set(stencil: int, left: int, top: int, right: int, bottom: int, time: float) -> bool:
    """Whether a mask is set anywhere in a box."""
    blocks, pixels = stack_array(1, Canvas), stack_array(_BLOCK_PIXELS, uint32)
    for y in range(top, bottom, _BLOCK_ROWS):
        for x in range(left, right, _BLOCK_WIDTH):
            width, rows = minimum(right - x, _BLOCK_WIDTH), minimum(bottom - y, _BLOCK_ROWS)
            if _painted(stencil, blocks, pixels, (x, y, width, rows), time):
                for i in range(0, (width + 7 & -8) * rows, 8):
                    if nonzero(load(pixels, i, 8)):
                        return True
    return False


@kernel(INT, array(np.bool_, 2), INT, INT, INT, FLOAT)
def sample(
    stencil: int, grid: npt.NDArray[np.bool_], left: int, top: int, step: int, time: float
) -> None:
    """Read a mask at every `step`th pixel, into a grid of zeros."""
    blocks, pixels = stack_array(1, Canvas), stack_array(_BLOCK_PIXELS, uint32)
    together = _BLOCK_PIXELS // step if step <= 32 else 1
    for row in range(grid.shape[0]):
        for first in range(0, grid.shape[1], together):
            count = minimum(grid.shape[1] - first, together)
            place = left + first * step, top + row * step, (count - 1) * step + 1, 1
            if _painted(stencil, blocks, pixels, place, time):
                for i in range(count):
                    grid[row, first + i] = pixels[i * step] != 0


KERNELS = fill_area, _paint, any_set, sample


class Live(MaskSource):
    """A stencil whose steps can be replaced. Its address stays the same."""

    def __init__(self, is_mask: bool) -> None:
        super().__init__(_paint, [0, 0, rasterize.paint.address, is_mask])

    def show(self, steps: Records, keep: object) -> None:
        self.hide()  # the old steps are about to be freed
        self._keep = steps, keep
        self.words[1:3] = address_of(steps), len(steps)

    def hide(self) -> None:
        """Paint nothing until the next `show`."""
        self.words[2] = 0


def areas(outlines: Sequence[Outline]) -> tuple[Records, npt.NDArray[np.float64]]:
    """A record for each polygon, and the points that they refer to."""
    points = np.array([point for outline in outlines for point in outline], np.float64)
    table = np.zeros(len(outlines), AreaStruct)
    table["count"] = [len(outline) for outline in outlines]
    starts = np.cumsum(table["count"]) - table["count"]
    table["points"] = address_of(points) + 16 * starts
    table["left"], table["top"] = np.floor(np.minimum.reduceat(points, starts)).T
    table["right"], table["bottom"] = np.ceil(np.maximum.reduceat(points, starts)).T
    return table, points


def filled(outlines: Sequence[Outline], size: tuple[int, int]) -> npt.NDArray[np.uint8]:
    """A picture that is white inside these polygons, and otherwise clear."""
    pixels, block = np.zeros((size[1], size[0], 4), np.uint8), np.zeros(1, Canvas)
    block[["address", "pitch", "width", "height"]] = address_of(pixels), 4 * size[0], *size
    table, _points = areas(outlines)
    for row in range(len(table)):
        fill_area.run(address_of(table[row:]), address_of(block))
    return pixels
