"""Keeps the painted cells of a run of layers from frame to frame, in a buffer that wraps round.

It holds only cells with an opaque tile, whose pixels cannot depend on what the target has. The
others are painted afresh, so the picture is exactly that of the plain rasterizer.
"""

import numpy as np
from numpy import uint32

from ..draw.blending import LANES, swap_red_and_blue
from ..draw.canvas import Canvas, DrawItem, pixel_address
from ..draw.primitives import Record, Records
from ..draw.sprites.animation import frame_number
from ..draw.sprites.blit import STRIP, Sprite, SpriteFrame
from ..native.jit import Callback, inline, int64
from ..native.memory import address_of, aligned_zeros, array_at, call
from ..native.simd import (
    Vec,
    load,
    load_some,
    lowest_bit,
    mask_bits,
    maximum,
    minimum,
    store,
    store_some,
)
from ..native.structs import Struct
from . import rasterize
from .draw_commands import Step
from .rasterize import between, figure_of, traits_of
from .records import CELLS, CHUNK, COVERS, MapDrawCommand, cell_in, cell_range, corner, line_of


class BackdropStruct(Struct):
    """`canvas` has the pixels of `columns` by `rows` cells, and `notes` a word for each. They now hold
    the cells from `west` to `south`. It has `count` `clocks`, and has not served the last `misses`
    views. `rasterizer` is the plain one."""

    canvas: int
    notes: int
    columns: int
    rows: int
    west: int
    north: int
    east: int
    south: int
    clocks: int
    count: int
    misses: int
    rasterizer: int


class ClockStruct(Struct):
    """A figure that stands for all with its timing, and the frame of it that the backdrop shows."""

    figure: int
    frame: int


READY, PASSED, UNFIT = range(3)
"""It holds the view. It is kept for another view. It should be made again, for this size."""

_EDITED, _OPEN = 1, 2
"""In a cell's note. It is open if no tile covers it. The other bits are those of its clocks."""

PATIENCE = 8
"""It moves to a far view, or another size, after so many of them in a row. So views that take turns
do not undo each other's work, and a single large one costs no memory."""

_THIN = 1.25
"""With fewer tiles to a cell, wide tiles are laid quicker than a buffer is read."""

_LARGEST_CELL, _LARGEST_VIEW = 64, 4096 * 2304
_FRAME_BYTES, _STRIDE = SpriteFrame.itemsize, 4 * LANES


@inline
def _clock_bit(figure: Record) -> int:
    """The same for all figures of one timing."""
    length = array_at(figure.frames + figure.count * _FRAME_BYTES - 8, 1, int64)[0]
    bit: int = 4 << ((length >> 32) + figure.count) % 29
    return bit


@inline
def _noted(kept: Record, slot: int, flags: int) -> int:
    """A bit for each cell of the line at `slot` whose note has any of these flags."""
    return mask_bits(load(array_at(kept.notes + 4 * slot, CHUNK, uint32), 0, CHUNK) & flags != 0)


@inline
def _take_notes(steps: Records, notes_at: int, column: int, row: int, bits: int) -> None:
    notes, rest = array_at(notes_at, CHUNK, uint32), bits
    while rest:
        notes[lowest_bit(rest)], rest = _OPEN, rest & rest - 1
    for level in range(len(steps) - 1, -1, -1):
        step, rest = steps[level], bits
        line = line_of(step, column, row)
        while rest:
            place, rest = lowest_bit(rest), rest & rest - 1
            number = cell_in(step, line, place)
            if number:
                if figure_of(step, number).count > 1:
                    notes[place] |= _clock_bit(figure_of(step, number))
                if traits_of(step, number) & COVERS:
                    notes[place] ^= _OPEN
                    bits ^= 1 << place


@inline
def _turn_clocks(kept: Record, time: float) -> int:
    """Returns the bits of those that show another frame."""
    clocks, turned = array_at(kept.clocks, kept.count, ClockStruct), 0
    for i in range(len(clocks)):
        figure = array_at(clocks[i].figure, 1, Sprite)[0]
        frame = frame_number(figure, time)
        if frame != clocks[i].frame:
            clocks[i].frame = frame
            turned |= _clock_bit(figure)
    return turned


@inline
def follow(steps_at: int, left: int, top: int, width: int, height: int, time: float) -> int:
    """Bring a run's backdrop up to date for a view, if that is worth it."""
    first = array_at(steps_at, 1, MapDrawCommand)[0]
    kept, down = array_at(first.backdrop, 1, BackdropStruct)[0], first.down >> 1
    canvas = array_at(kept.canvas, 1, Canvas)[0]
    west, north, east, south = cell_range(first, left, top, left + width, top + height)
    columns, rows = east + 1 - west, south + 1 - north
    fits = columns <= kept.columns <= 2 * columns + 2 * CHUNK and rows <= kept.rows <= 2 * rows + 2
    shared = maximum(minimum(east, kept.east) + 1 - maximum(west, kept.west), 0)
    shared *= maximum(minimum(south, kept.south) + 1 - maximum(north, kept.north), 0)
    if not fits or (3 * shared < 2 * columns * rows and kept.west <= kept.east):
        kept.misses += 1
        if kept.misses < PATIENCE:
            return PASSED
        if not fits:
            return UNFIT
    steps, turned = array_at(steps_at, first.run, MapDrawCommand), _turn_clocks(kept, time)
    canvas.time, start, level = time, (west & -CHUNK) % kept.columns, north % kept.rows
    for row in range(north, south + 1):
        across, y = start, (level + 1) * down
        for column in range(west & -CHUNK, east + 1, CHUNK):
            slot, last = level * kept.columns + across, column + CHUNK - 1
            inside = between(west - column, last - east)
            known = between(kept.west - column, last - kept.east) * (
                kept.north <= row <= kept.south
            )
            fresh = inside & (~known | _noted(kept, slot, _EDITED))
            if fresh:
                _take_notes(steps, kept.notes + 4 * slot, column, row, fresh)
            bits = (fresh | inside & _noted(kept, slot, turned)) & ~_noted(kept, slot, _OPEN)
            if bits:
                line = steps_at, kept.canvas, column, row, bits
                call(first.line_rasterizer, (*line, across * first.across, y, y - down, y))
            across = across + CHUNK if across + CHUNK < kept.columns else 0
        level = level + 1 if level + 1 < kept.rows else 0
    kept.west, kept.north, kept.east, kept.south, kept.misses = west, north, east, south, 0
    return READY


@inline
def _as_wanted(pixels: Vec, manner: tuple[bool, int, int]) -> Vec:
    swap, opaque, spare = manner
    return (swap_red_and_blue(pixels) if swap else pixels) & ~opaque | spare


@inline
def _copy_row(source_at: int, target_at: int, count: int, manner: tuple[bool, int, int]) -> None:
    source, target = array_at(source_at, count, uint32), array_at(target_at, count, uint32)
    if count < LANES:
        store_some(target, 0, _as_wanted(load_some(source, 0, LANES, count), manner), count)
        return
    store(target, 0, _as_wanted(load(source, 0, LANES), manner))
    x = -target_at >> 2 & LANES - 1  # aligns the stores
    while x + _STRIDE <= count:
        store(target, x, _as_wanted(load(source, x, _STRIDE), manner))
        x += _STRIDE
    while x < count:
        x = minimum(x, count - LANES)
        store(target, x, _as_wanted(load(source, x, LANES), manner))
        x += LANES


@inline
def _copy(
    own: Record, canvas: Record, u: int, v: int, x: int, y: int, count: int, rows: int
) -> None:
    """Copy a box from (u, v) of the backdrop's canvas, round its right edge, to (x, y)."""
    head, opaque, spare = minimum(count, own.width - u), canvas.opaque, canvas.spare
    line, stride = pixel_address(own, 0, v), own.pitch
    here, pitch, bgr = pixel_address(canvas, x, y), canvas.pitch, canvas.bgr
    for _ in range(rows):
        source, target, part, rest = line + 4 * u, here, head, count
        while part:
            if bgr:
                _copy_row(source, target, part, (True, opaque, spare))
            else:
                _copy_row(source, target, part, (False, opaque, spare))
            source, target = line, target + 4 * part
            part = rest = rest - part
        line, here = line + stride, here + pitch


@Callback
def paint(item_at: int, canvas_at: int, top: int, bottom: int) -> None:
    """In place of `rasterizer.paint`, once `follow` is ready."""
    item, canvas = array_at(item_at, 1, DrawItem)[0], array_at(canvas_at, 1, Canvas)[0]
    first = array_at(item.batch, 1, MapDrawCommand)[0]
    kept, down = array_at(first.backdrop, 1, BackdropStruct)[0], first.down >> 1
    own = array_at(kept.canvas, 1, Canvas)[0]
    left, above = canvas.x - item.place, canvas.y - item.slot
    west, north, east, south = cell_range(
        first, left, above + top, left + canvas.width, above + bottom
    )
    if west < kept.west or north < kept.north or east > kept.east or south > kept.south:
        call(
            kept.rasterizer, (item_at, canvas_at, top, bottom)
        )  # a filter's block, out of the view
        return
    for row in range(north, south + 1):
        level, y = row % kept.rows, corner(first, 0, row)[1] - above
        upper, lower = maximum(y - down, top), minimum(y, bottom)
        across, done = (west & -CHUNK) % kept.columns, int64(0)
        for column in range(west & -CHUNK, east + 1, CHUNK):
            x = corner(first, column, row)[0] - left
            inside = between(west - column, column + CHUNK - 1 - east)
            ends = inside & _noted(kept, level * kept.columns + across, _OPEN)
            if ends:
                line = item.batch, canvas_at, column, row, ends
                call(first.line_rasterizer, (*line, x, y, top, bottom))
            ends |= int64(column + CHUNK > east) << CHUNK
            while ends:
                edge, ends = x + lowest_bit(ends) * first.across, ends & ends - 1
                count = minimum(edge, canvas.width) - done
                if count > 0:
                    u, v = (done + left - first.x) % own.width, (level + 1) * down + upper - y
                    _copy(own, canvas, u, v, done, upper, count, lower - upper)
                done = edge + first.across
            across = across + CHUNK if across + CHUNK < kept.columns else 0


class Backdrop:
    """It has no pixels until `fit` is called."""

    def __init__(self, cell: tuple[int, int], figures: list[int]) -> None:
        self._cell = cell
        self._clocks = np.array([(figure, 0) for figure in figures], ClockStruct)
        self._canvas, self._record = np.zeros(1, Canvas), np.zeros(1, BackdropStruct)
        self.address = address_of(self._record)
        self.fit(0, 0)

    def fit(self, width: int, height: int) -> None:
        """Start again, empty, for views of this size."""
        (across, down), columns, rows = self._cell, 0, 0
        if 0 < width * height <= _LARGEST_VIEW:
            columns, rows = (width - 2) // across + 1 + CHUNK & -CHUNK, (height - 2) // down + 2
        self._notes = np.zeros((rows, columns), np.uint32)
        # The spare pixels keep one column's rows out of the same few sets of the cache.
        self._pixels = aligned_zeros((rows * down, columns * across + 16), np.uint32)
        memory = address_of(self._pixels), 4 * self._pixels.shape[1], address_of(self._canvas)
        self._canvas[["address", "pitch", "itself"]] = memory
        self._canvas[["width", "height"]] = columns * across, rows * down
        cells = address_of(self._canvas), address_of(self._notes), columns, rows, 0, 0, -1, -1
        clocks = address_of(self._clocks), len(self._clocks)
        self._record[0] = *cells, *clocks, 0, rasterize.paint.address

    def forget(self, column: int, row: int) -> None:
        """A cell has changed."""
        if self._notes.size:
            self._notes[row % self._notes.shape[0], column % self._notes.shape[1]] |= _EDITED


def choose(table: Records, parts: list[Step]) -> Backdrop | None:
    """Give a backdrop to the run, in the table made of `parts`, that has the most opaque cells."""
    by_figures = {part.fields["sprites"]: part for part in parts}
    small = (table["across"] <= _LARGEST_CELL) & (table["down"] <= 2 * _LARGEST_CELL)
    runs = {
        head: [by_figures[each] for each in table["sprites"][head : head + table["run"][head]]]
        for head in np.flatnonzero(small & (table["fits"] * table["run"] > 0)).tolist()
        if table["kind"][head] == CELLS
    }
    covering = {head: sum(part.covering for part in run) for head, run in runs.items()}
    if not any(covering.values()):
        return None
    head = max(covering, key=covering.__getitem__)
    if table["across"][head] % STRIP == 0 and sum(p.fields["work"] for p in runs[head]) < _THIN:
        return None
    clocks = {timing: figure for part in runs[head] for timing, figure in part.clocks.items()}
    cell = int(table["across"][head]), int(table["down"][head]) // 2
    backdrop = Backdrop(cell, list(clocks.values()))
    table["backdrop"][head] = backdrop.address
    return backdrop
