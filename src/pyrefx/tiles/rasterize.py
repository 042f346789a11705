"""Paints the cells of one tile layer, or of several that lie exactly on one another."""

from numpy import uint8, uint32

from ..draw.canvas import Canvas, DrawItem, pixel_address
from ..draw.draw_list import shown_pixels
from ..draw.primitives import Record
from ..draw.sprites.animation import frame_number, place_item
from ..draw.sprites.blit import NONE, STRIP, Sprite, SpriteFrame, blend_frame, blend_strip
from ..native.jit import Callback, inline, int64
from ..native.memory import array_at, call, stack_array, start_of
from ..native.simd import load, lowest_bit, mask_bits, maximum, minimum, shuffle
from .records import (
    CHUNK,
    COVERS,
    EDGES,
    MARKS,
    MAX_RUN,
    PLAIN,
    SHOWS,
    MapDrawCommand,
    cell_in,
    cell_range,
    corner,
    line_of,
)

_FIGURE_BYTES, _FRAME_BYTES = Sprite.itemsize, SpriteFrame.itemsize

_BLANK = 1 << CHUNK
"""Beside a line's bits: the mask has nothing there yet, so cells that only hide can be left out."""


@inline
def traits_of(step: Record, number: int) -> int:
    traits: int = int64(array_at(step.traits, step.count, uint8)[number])
    return traits


@inline
def figure_of(step: Record, number: int) -> Record:
    return array_at(step.sprites, step.count, Sprite)[number]


@inline
def _frame_address(figure: Record, time: float) -> int:
    address: int = figure.frames
    return address + frame_number(figure, time) * _FRAME_BYTES if figure.count > 1 else address


@inline
def fill_item(item: Record, step: Record, number: int, x: int, y: int, time: float) -> None:
    """Make an item of a step's figure, whose position counts from (x, y) on the canvas."""
    figure = figure_of(step, number)
    place_item(figure, item, -x, -y)
    item.rasterizer, item.place = step.rasterizer, step.sprites + number * _FIGURE_BYTES
    item.batch, item.slot = _frame_address(figure, time), 0


@inline
def paint_figure(
    canvas: Record, step: Record, number: int, x: int, y: int, top: int, bottom: int
) -> bool:
    """Returns whether it was in reach."""
    items = stack_array(1, DrawItem)
    item = items[0]
    fill_item(item, step, number, x, y, canvas.time)
    top, bottom = maximum(item.top, top), minimum(item.bottom, bottom)
    if top >= bottom or not shown_pixels(item, canvas.width, bottom):
        return False
    call(item.rasterizer, (start_of(items), canvas.itself, top, bottom))
    return True


@inline
def _filled(step: Record, line: int, leftward: int) -> int:
    """A bit for each of a line's cells that is not empty, in the order of painting."""
    cells = load(array_at(step.cells + 4 * line, CHUNK, uint32), 0, CHUNK)
    return mask_bits((shuffle(cells, 16, "fedcba9876543210") if leftward else cells) != 0)


@inline
def _lay_covers(
    canvas: Record, step: Record, line: int, bits: int, x: int, y: int, top: int, bottom: int
) -> int:
    """Lay those of a line's cells that are opaque and wholly in view, and return the other bits.

    It is for the commonest size, at which working out where a tile goes takes as long as laying it.
    """
    first, stop = maximum(-x + STRIP - 1, 0) // STRIP, minimum((canvas.width - x) // STRIP, CHUNK)
    inside = bits & -1 << minimum(first, CHUNK) & (1 << maximum(stop, 0)) - 1
    skip, top = 4 * STRIP * maximum(top - y - step.top, 0), maximum(top, y + step.top)
    address, rows = pixel_address(canvas, x, top), minimum(bottom, y) - top
    while inside:
        place, inside = lowest_bit(inside), inside & inside - 1
        number = cell_in(step, line, place)
        if traits_of(step, number) & (COVERS | MARKS) == COVERS | MARKS:
            frame = array_at(_frame_address(figure_of(step, number), canvas.time), 1, SpriteFrame)[
                0
            ]
            source, target = frame.pixels + skip, address + 4 * STRIP * place
            blend_strip(canvas, source, 4 * STRIP, target, rows, NONE, canvas.bgr != 0)
            bits ^= 1 << place
    return bits


@Callback
def paint_line(
    steps_at: int,
    canvas_at: int,
    column: int,
    row: int,
    unhidden: int,
    start: int,
    y: int,
    top: int,
    bottom: int,
) -> None:
    """Paint some of a run's `CHUNK` cells from `column` on, whose bottom left is at (start, y).

    `unhidden` has a bit for each, in the order of painting.
    """
    canvases = stack_array(1, Canvas)  # a copy, which LLVM can see that painting does not change
    canvases[0] = array_at(canvas_at, 1, Canvas)[0]
    canvas, first = canvases[0], array_at(steps_at, 1, MapDrawCommand)[0]
    steps, across = array_at(steps_at, first.run, MapDrawCommand), first.across
    lines, wanted = stack_array(MAX_RUN, int64), stack_array(MAX_RUN, int64)
    mirror, touched = (CHUNK - 1) * first.leftward, canvas.touched != 0
    if unhidden & _BLANK:
        marked = 0
        for level in range(len(steps)):
            step = steps[level]
            line = line_of(step, column, row) if step.marks else 0
            bits = _filled(step, line, 0) & unhidden & ~marked
            while bits:
                bit, bits = lowest_bit(bits), bits & bits - 1
                traits = traits_of(step, cell_in(step, line, bit))
                marked |= (traits // MARKS & 1) << bit
        if not marked:
            return
        unhidden = marked
    for level in range(len(steps) - 1, -1, -1):
        step = steps[level]
        lines[level] = line_of(step, column, row)
        wanted[level] = bits = _filled(step, lines[level], mirror) & unhidden
        while level and bits:
            bit, bits = lowest_bit(bits), bits & bits - 1
            traits = traits_of(step, cell_in(step, lines[level], bit ^ mirror))
            unhidden ^= (traits // COVERS & 1) << bit
    for level in range(len(steps)):
        step, line, bits = steps[level], lines[level], wanted[level]
        if bits and step.fits and across == STRIP:
            bits = _lay_covers(canvas, step, line, bits, start, y, top, bottom)
            touched |= bits != wanted[level]
        while bits:
            place, bits = lowest_bit(bits) ^ mirror, bits & bits - 1
            number, x = cell_in(step, line, place), start + place * across
            traits = traits_of(step, number)
            if not (traits & SHOWS and (touched or traits & MARKS)):
                continue
            if traits & PLAIN:
                figure = figure_of(step, number)
                frame = array_at(_frame_address(figure, canvas.time), 1, SpriteFrame)[0]
                at_x, at_y = x + int64(figure.x) + frame.left, y + int64(figure.y) + frame.top
                touched |= blend_frame(canvas, frame, at_x, at_y, top, bottom, traits // EDGES)
            else:
                touched |= paint_figure(canvas, step, number, x, y, top, bottom)
    array_at(canvas_at, 1, Canvas)[0].touched = touched


@inline
def between(before: int, after: int) -> int:
    """A bit for each of a line's cells but so many, if above zero, at its two ends."""
    before, after = minimum(maximum(before, 0), CHUNK), minimum(maximum(after, 0), CHUNK)
    return (1 << CHUNK) - 1 >> after & -1 << before


@Callback
def paint(item_at: int, canvas_at: int, top: int, bottom: int) -> None:
    """The item's `batch` is the first step; `place` and `slot` are how far parallax moves it."""
    item, canvas = array_at(item_at, 1, DrawItem)[0], array_at(canvas_at, 1, Canvas)[0]
    first = array_at(item.batch, 1, MapDrawCommand)[0]
    left, above = canvas.x - item.place, canvas.y - item.slot
    west, north, east, south = cell_range(
        first, left, above + top, left + canvas.width, above + bottom
    )
    blank = _BLANK if first.hides and first.fits and not canvas.touched else 0
    for turn in range(south + 1 - north):
        row = south - turn if first.rising else north + turn
        for part in range((east >> 4) + 1 - (west >> 4)):
            column = (east >> 4) - part << 4 if first.leftward else (west >> 4) + part << 4
            before, after = west - column, column + CHUNK - 1 - east
            bits = between(after, before) if first.leftward else between(before, after)
            x, y = corner(first, column, row)
            line = item.batch, canvas_at, column, row, bits | blank
            call(first.line_rasterizer, (*line, x - left, y - above, top, bottom))
