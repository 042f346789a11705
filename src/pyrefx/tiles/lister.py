"""Adds what a view of a map needs to a listing."""

import math

from ..draw.canvas import ITEM
from ..draw.listing import Listing, is_near, shown_pixels
from ..draw.primitives import Record, Records
from ..native.jit import FLOAT, INT, array, helper, int64, kernel
from ..native.memory import array_at, start_of
from ..native.simd import minimum
from . import painter
from .painter import figure_of, fill_item, traits_of
from .records import (
    APART,
    CELLS,
    CHUNK,
    LIFTED,
    STACKS,
    STEP,
    Words,
    cell_in,
    cell_range,
    corner,
    line_of,
    next_near,
)

_STEP_BYTES = STEP.itemsize
_TALLEST_STACK = 64
"""How many cells below the view a stack of scenery is followed."""

View = tuple[int, int, int, int, int, float]
"""The world position of its top left, its size, its reach and its time."""


@helper
def _add(item: Record, step: Record, number: int, x: int, y: int, drop: int, view: View) -> int:
    """List a figure that stands `drop` below its own foot. Returns its work, or 0 if not needed."""
    left, top, width, height, reach, time = view
    figure = figure_of(step, number)
    fill_item(item, step, number, x - left, y - top, time)
    item.foot += drop
    item.rank, item.depth = figure.rank, (y + drop + figure.y + figure.foot) * figure.stands
    return shown_pixels(item, width, height) + is_near(item, width, height, reach)


@helper
def _sort(numbers: Words) -> None:
    """Shell's sort."""
    gap = len(numbers)
    while gap > 1:
        gap = gap // 3 | 1
        for i in range(gap, len(numbers)):
            value, place = numbers[i], i
            while place >= gap and numbers[place - gap] > value:
                numbers[place] = numbers[place - gap]
                place -= gap
            numbers[place] = value


@helper
def _add_figures(
    items: Records, count: int, step: Record, x: int, y: int, view: View
) -> tuple[int, int]:
    left, top, width, height, reach, _ = view
    box = left - x - reach, top - y - reach, left - x + width + reach, top - y + height + reach
    rows, found = array_at(step.rows, step.count, int64), array_at(step.found, step.count, int64)
    near, work = 0, 0
    place = -1
    while True:
        place = next_near(step, place + 1, box[0], box[1], box[2], box[3])
        if place >= step.count:
            break
        found[near] = rows[place]
        near += 1
    _sort(array_at(step.found, near, int64))
    for i in range(near):
        more = _add(items[minimum(count, len(items) - 1)], step, found[i], x, y, 0, view)
        count, work = count + (more > 0), work + more
    return count, work


@helper
def _add_cells(items: Records, count: int, step: Record, view: View) -> tuple[int, int]:
    left, top, width, height, reach, _ = view
    if not step.stacks:
        reach = minimum(reach, 2 * (step.bottom - step.top) + 64)
    west, north, east, south = cell_range(
        step, left - reach, top - reach, left + width + reach, top + height + reach
    )
    work = 0
    for turn in range(east + 1 - west):
        column = east - turn if step.leftward else west + turn
        row, lowest, line = north, north, 0
        while row <= south:
            line = (
                line_of(step, column, row) if row == north or row & CHUNK - 1 == 0 else line + CHUNK
            )
            number = cell_in(step, line, column)
            if traits_of(step, number) & LIFTED:
                if lowest <= row:
                    lowest, below = row, number
                    while traits_of(step, below) & STACKS and lowest < south + _TALLEST_STACK:
                        below = cell_in(step, line_of(step, column, lowest + 1), column)
                        lowest += traits_of(step, below) & STACKS != 0
                x, y = corner(step, column, row)
                drop = (lowest - row) * step.down >> 1
                more = _add(items[minimum(count, len(items) - 1)], step, number, x, y, drop, view)
                count, work = count + (more > 0), work + more
            row = row + 1 if line else (row | CHUNK - 1) + 1
    return count, work


@kernel(array(STEP), array(ITEM), *[INT] * 9, FLOAT)
def _list(
    steps: Records,
    items: Records,
    count: int,
    cell_painter: int,
    left: int,
    top: int,
    width: int,
    height: int,
    twice_x: int,
    twice_y: int,
    reach: int,
    time: float,
) -> tuple[int, float]:
    """Returns the new count, which is no use unless it is below the room, and the added work."""
    work, view = 0.0, (left, top, width, height, reach, time)
    for i in range(len(steps)):
        step, more = steps[i], 0
        x = math.floor(step.lag_x * (left + twice_x / 2 - step.origin_x) + 0.5)
        y = math.floor(step.lag_y * (top + twice_y / 2 - step.origin_y) + 0.5)
        if step.kind == APART:
            count, more = _add_cells(items, count, step, view)
        elif step.kind != CELLS:
            count, more = _add_figures(items, count, step, x, y, view)
        elif step.run:
            item: Record = items[minimum(count, len(items) - 1)]
            item.painter, item.batch = cell_painter, start_of(steps) + i * _STEP_BYTES
            item.place, item.slot, item.rank, item.depth, item.flags = x, y, step.rank, 0, 0
            item.left, item.top, item.right, item.bottom, item.foot = 0, 0, width, height, height
            count += 1
        work += more + step.work * width * height
    return count, work


def add_steps(steps: Records, listing: Listing) -> None:
    """With its first argument given, a source for `Renderer.compose`."""
    left, top, right, bottom = listing.frame
    while True:
        count, work = _list.run(
            steps,
            listing.items,
            listing.count,
            painter.paint.address,
            listing.x,
            listing.y,
            listing.width,
            listing.height,
            left + right,
            top + bottom,
            listing.reach,
            listing.time,
        )
        if count < len(listing.items):
            return listing.added(count, work)
        listing.room(count + 1 - listing.count)


KERNELS = _list, painter.paint
