"""Turns masks and repeating pictures into what kernels read."""

import math
from typing import Any

import numpy as np
from numpy import uint8, uint32

from ..assets.image import premultiplied
from ..assets.mask import Grid
from ..assets.sprite_sheet import SpriteSheet
from ..draw.blending import LANES, swap_red_and_blue
from ..draw.canvas import Canvas, DrawItem, ItemFlag, pixel_address
from ..draw.offscreen import MaskSource, paint_offscreen
from ..draw.primitives import Record
from ..native.jit import Callback, Kernel, inline, int64
from ..native.memory import address_of, array_at
from ..native.simd import Vec, convert, load, maximum, minimum, nonzero, splat, store
from ..native.structs import Struct
from .loop_time import fitted


class _GridStruct(Struct):
    """A grid's top left is at `left` and `top` of the world, and a cell is `across` by `down`."""

    rasterizer: int
    cells: int
    columns: int
    rows: int
    left: int
    top: int
    flipped: int
    across: float
    down: float


@inline
def _first_pixel(cell: int, side: float) -> int:
    return math.ceil(cell * side - 0.5)


@Callback
def paint_grid(grid_at: int, block_at: int) -> None:
    grid, block = array_at(grid_at, 1, _GridStruct)[0], array_at(block_at, 1, Canvas)[0]
    left, top, width = grid.left - block.x, grid.top - block.y, block.width
    first = maximum(math.floor((0.5 - left) / grid.across), 0)
    stop = minimum(math.floor((width - 0.5 - left) / grid.across) + 1, grid.columns)
    room, last = width + LANES - 1 & -LANES, -1
    for y in range(maximum(top, 0), block.height):
        row = int64((y - top + 0.5) / grid.down)
        if row >= grid.rows:
            break
        out = array_at(pixel_address(block, 0, y), room, uint32)
        if row == last:
            above = array_at(pixel_address(block, 0, y - 1), room, uint32)
            for x in range(0, room if block.touched else 0, LANES):
                store(out, x, load(above, x, LANES))
            continue
        last, column = row, first
        start = grid.cells + (grid.rows - 1 - row if grid.flipped else row) * grid.columns
        cells = array_at(start, grid.columns, uint8)
        while grid.across == 1 and column + LANES <= stop:
            some = load(cells, column, LANES)
            block.touched |= nonzero(some)
            store(out, left + column, 0 - convert(some, uint32))
            column += LANES
        while column < stop:
            if cells[column]:
                x = maximum(left + _first_pixel(column, grid.across), 0)
                end = minimum(left + _first_pixel(column + 1, grid.across), width)
                block.touched = 1
                while x + LANES <= end:
                    store(out, x, splat(uint32(0xFFFFFFFF), LANES))
                    x += LANES
                while x < end:
                    out[x] = 0xFFFFFFFF
                    x += 1
            column += 1


class Region:
    """Where one instance's mask lies. A grid moves with the instance, and a map's mask does not."""

    def __init__(self, mask: Any, cell: float | tuple[float, float], y_up: bool) -> None:
        self._mask, self._y_up = mask, y_up
        self._cell = cell if isinstance(cell, tuple) else (cell, cell)
        self._place: tuple[float, ...] = ()
        if isinstance(mask, Grid):
            self._stencil = MaskSource(paint_grid, [0] * (len(_GridStruct.dtype.names or ()) - 1))
        else:
            self._stencil = mask
        self._address = 0 if mask is None else self._stencil.address

    @staticmethod
    def kernels(mask: Any) -> list[Kernel]:
        return [] if mask is None else [paint_grid if isinstance(mask, Grid) else mask.rasterizer]

    def at(self, place: tuple[float, ...]) -> int:
        """Its stencil's address, or 0 if there is no mask, for an instance's x, y and scale."""
        if place != self._place and isinstance(self._mask, Grid):
            self._place, cells, (x, y, scale) = place, self._mask.cells, place
            across, down = (max(side * scale, 1e-3) for side in self._cell)
            top = math.floor(y) - self._y_up * round(len(cells) * down)
            where = address_of(cells), *cells.shape[::-1], math.floor(x), top, self._y_up
            self._stencil.words.view(_GridStruct)[0] = paint_grid.address, *where, across, down
        return self._address


class Repeat:
    """A picture, or the frames of a sheet, laid end to end over the world."""

    def __init__(self, art: Any) -> None:
        self._sheet = art if isinstance(art, SpriteSheet) else None
        self.length = sum(art.durations[frame] for frame in art.cycle()) if self._sheet else 0
        """The seconds that its frames take."""
        self._frames = [
            premultiplied(np.pad(frame, ((0, 0), (0, LANES), (0, 0)), "wrap"))
            for frame in (art.frames if self._sheet else [art.pixels])
        ]
        self._words = [
            (address_of(frame), frame.shape[1] - LANES, len(frame)) for frame in self._frames
        ]

    def words(self, time: float, period: float = 0) -> tuple[int, int, int]:
        """A record's `texture`, `texture_width` and `texture_height`."""
        if period and self.length:
            time *= fitted(1 / self.length, period) * self.length
        return self._words[self._sheet.frame_at(time) if self._sheet else 0]


@inline
def repeated(owner: Record, column: int, row: int, bgr: int) -> Vec:
    """A vector of the texture of a record. `column` and `row` are within the picture."""
    at = owner.texture + 4 * (row * (owner.texture_width + LANES) + column)
    pixels = load(array_at(at, LANES, uint32), 0, LANES)
    return swap_red_and_blue(pixels) if bgr else pixels


@inline
def paint_drawn(canvas: Record, block: Record, behind: int) -> bool:
    """Paint on a block the sprites that the game has drawn, and whose feet are below row `behind`.

    Returns whether there were any.
    """
    items = array_at(canvas.items, canvas.count, DrawItem)
    for i in range(len(items)):
        if items[i].flags & ItemFlag.HOST_DRAWN and items[i].ground_y > behind:
            paint_offscreen(items[i], canvas, block)
    return block.touched != 0
