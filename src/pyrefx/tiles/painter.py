"""Paints the cells of one tile layer, or of several that lie exactly on one another."""

from numpy import uint8

from ..draw.canvas import CANVAS, ITEM
from ..draw.figure_painter import FIGURE, FRAME, lay_frame
from ..draw.figures import frame_number, place_item
from ..draw.listing import shown_pixels
from ..draw.primitives import Record
from ..native.jit import Callback, helper, int64
from ..native.memory import array_at, call, stack_array, start_of
from ..native.simd import maximum, minimum
from .records import (
    CHUNK,
    COVERS,
    MARKS,
    MAX_RUN,
    PLAIN,
    SHOWS,
    SOLID,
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


@Callback
def paint(item_at: int, canvas_at: int, top: int, bottom: int) -> None:
    """The item's `batch` is the first step; `place` and `slot` are how far parallax moves it."""
    canvases = stack_array(1, CANVAS)  # a copy, which LLVM can see that painting does not change
    item, canvases[0] = array_at(item_at, 1, ITEM)[0], array_at(canvas_at, 1, CANVAS)[0]
    canvas, first = canvases[0], array_at(item.batch, 1, STEP)[0]
    steps, lines = array_at(item.batch, first.run, STEP), stack_array(MAX_RUN, int64)
    left, above, touched = canvas.x - item.place, canvas.y - item.slot, canvas.touched != 0
    west, north, east, south = cell_range(
        first, left, above + top, left + canvas.width, above + bottom
    )
    way = -1 if first.leftward else 1
    for turn in range(south + 1 - north):
        row = south - turn if first.rising else north + turn
        column, remaining = east if first.leftward else west, east + 1 - west
        while remaining > 0:
            within = column & CHUNK - 1
            count, filled = minimum(remaining, within + 1 if way < 0 else CHUNK - within), 0
            for level in range(len(steps)):
                lines[level] = line_of(steps[level], column, row)
                filled |= lines[level]
            start, y = corner(first, column, row)
            for i in range(count if filled else 0):
                here, x = column + way * i, start + way * i * first.across - left
                lowest = len(steps) - 1
                while lowest and not (
                    traits_of(steps[lowest], cell_in(steps[lowest], lines[lowest], here)) & COVERS
                ):
                    lowest -= 1
                for level in range(lowest, len(steps)):
                    step = steps[level]
                    number = cell_in(step, lines[level], here)
                    traits = traits_of(step, number)
                    if not (traits & SHOWS and (touched or traits & MARKS)):
                        continue
                    if traits & PLAIN:
                        figure = figure_of(step, number)
                        frame = array_at(_frame_address(figure, canvas.time), 1, FRAME)[0]
                        at_x = x + int64(figure.x) + frame.left
                        at_y = y - above + int64(figure.y) + frame.top
                        solid = traits & SOLID != 0
                        touched |= lay_frame(canvas, frame, at_x, at_y, top, bottom, solid)
                    else:
                        touched |= paint_figure(canvas, step, number, x, y - above, top, bottom)
            column, remaining = column + way * count, remaining - count
    array_at(canvas_at, 1, CANVAS)[0].touched = touched
