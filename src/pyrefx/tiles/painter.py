"""Paints the cells of one tile layer, or of several that lie exactly on one another."""

from numpy import uint8, uint32

from ..draw.canvas import CANVAS, ITEM, pixel_address
from ..draw.figure_painter import FIGURE, FRAME, NONE, STRIP, lay_frame, lay_strip
from ..draw.figures import frame_number, place_item
from ..draw.listing import shown_pixels
from ..draw.primitives import Record
from ..native.jit import Callback, helper, int64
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
    STEP,
    cell_in,
    cell_range,
    corner,
    line_of,
)

_FIGURE_BYTES, _FRAME_BYTES = FIGURE.itemsize, FRAME.itemsize


@helper
def traits_of(step: Record, number: int) -> int:
    traits: int = int64(array_at(step.traits, step.count, uint8)[number])
    return traits


@helper
def figure_of(step: Record, number: int) -> Record:
    return array_at(step.figures, step.count, FIGURE)[number]


@helper
def _frame_address(figure: Record, time: float) -> int:
    address: int = figure.frames
    return address + frame_number(figure, time) * _FRAME_BYTES if figure.count > 1 else address


@helper
def fill_item(item: Record, step: Record, number: int, x: int, y: int, time: float) -> None:
    """Make an item of a step's figure, whose position counts from (x, y) on the canvas."""
    figure = figure_of(step, number)
    place_item(figure, item, -x, -y)
    item.painter, item.place = step.painter, step.figures + number * _FIGURE_BYTES
    item.batch, item.slot = _frame_address(figure, time), 0


@helper
def paint_figure(
    canvas: Record, step: Record, number: int, x: int, y: int, top: int, bottom: int
) -> bool:
    """Returns whether it was in reach."""
    items = stack_array(1, ITEM)
    item = items[0]
    fill_item(item, step, number, x, y, canvas.time)
    top, bottom = maximum(item.top, top), minimum(item.bottom, bottom)
    if top >= bottom or not shown_pixels(item, canvas.width, bottom):
        return False
    call(item.painter, (start_of(items), canvas.itself, top, bottom))
    return True


@helper
def _filled(step: Record, line: int, leftward: int) -> int:
    """A bit for each of a line's cells that is not empty, in the order of painting."""
    cells = load(array_at(step.cells + 4 * line, CHUNK, uint32), 0, CHUNK)
    return mask_bits((shuffle(cells, 16, "fedcba9876543210") if leftward else cells) != 0)


@helper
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
            frame = array_at(_frame_address(figure_of(step, number), canvas.time), 1, FRAME)[0]
            source, target = frame.pixels + skip, address + 4 * STRIP * place
            lay_strip(canvas, source, 4 * STRIP, target, rows, NONE, canvas.bgr != 0)
            bits ^= 1 << place
    return bits


@Callback
def paint(item_at: int, canvas_at: int, top: int, bottom: int) -> None:
    """The item's `batch` is the first step; `place` and `slot` are how far parallax moves it."""
    canvases = stack_array(1, CANVAS)  # a copy, which LLVM can see that painting does not change
    item, canvases[0] = array_at(item_at, 1, ITEM)[0], array_at(canvas_at, 1, CANVAS)[0]
    canvas, first = canvases[0], array_at(item.batch, 1, STEP)[0]
    steps, across = array_at(item.batch, first.run, STEP), first.across
    lines, wanted = stack_array(MAX_RUN, int64), stack_array(MAX_RUN, int64)
    left, above, touched = canvas.x - item.place, canvas.y - item.slot, canvas.touched != 0
    west, north, east, south = cell_range(
        first, left, above + top, left + canvas.width, above + bottom
    )
    mirror = (CHUNK - 1) * first.leftward
    for turn in range(south + 1 - north):
        row = south - turn if first.rising else north + turn
        for part in range((east >> 4) + 1 - (west >> 4)):
            column = (east & -CHUNK) - CHUNK * part if mirror else (west & -CHUNK) + CHUNK * part
            before, after = maximum(west - column, 0), maximum(column + CHUNK - 1 - east, 0)
            if mirror:
                before, after = after, before
            unhidden = (1 << CHUNK) - 1 >> after & -1 << before
            for level in range(len(steps) - 1, -1, -1):
                step = steps[level]
                lines[level] = line_of(step, column, row)
                wanted[level] = bits = _filled(step, lines[level], mirror) & unhidden
                while level and bits:
                    bit, bits = lowest_bit(bits), bits & bits - 1
                    traits = traits_of(step, cell_in(step, lines[level], bit ^ mirror))
                    unhidden ^= (traits // COVERS & 1) << bit
            start, y = corner(first, column, row)
            for level in range(len(steps)):
                step, line, bits = steps[level], lines[level], wanted[level]
                if bits and step.fits and across == STRIP:
                    bits = _lay_covers(
                        canvas, step, line, bits, start - left, y - above, top, bottom
                    )
                    touched |= bits != wanted[level]
                while bits:
                    place, bits = lowest_bit(bits) ^ mirror, bits & bits - 1
                    number, x = cell_in(step, line, place), start + place * across - left
                    traits = traits_of(step, number)
                    if not (traits & SHOWS and (touched or traits & MARKS)):
                        continue
                    if traits & PLAIN:
                        figure = figure_of(step, number)
                        frame = array_at(_frame_address(figure, canvas.time), 1, FRAME)[0]
                        at_x = x + int64(figure.x) + frame.left
                        at_y = y - above + int64(figure.y) + frame.top
                        touched |= lay_frame(
                            canvas, frame, at_x, at_y, top, bottom, traits // EDGES
                        )
                    else:
                        touched |= paint_figure(canvas, step, number, x, y - above, top, bottom)
    array_at(canvas_at, 1, CANVAS)[0].touched = touched
