"""Adds what a view of a map needs to a draw list."""

import math
from typing import Any

import numpy as np

from ..draw import targets
from ..draw.blending import OPAQUE
from ..draw.canvas import Canvas, DrawItem
from ..draw.draw_list import DrawList, is_near, shown_pixels
from ..draw.primitives import Record, Records
from ..native import threads
from ..native.jit import FLOAT, INT, inline, int64, kernel
from ..native.memory import address_of, array_at, call, stack_array, start_of
from ..native.simd import maximum, minimum
from ..native.structs import Struct
from . import rasterize, scroll_cache
from .draw_commands import Step
from .rasterize import figure_of, fill_item, traits_of
from .records import (
    APART,
    CELLS,
    CHUNK,
    LIFTED,
    STACKS,
    MapDrawCommand,
    Words,
    cell_in,
    cell_range,
    corner,
    line_of,
    next_near,
)


class _PictureStruct(Struct):
    """A list of steps, one of items, and the rasterizers of cells without and with a backdrop."""

    steps: int
    length: int
    items: int
    room: int
    plain: int
    copying: int


_STEP_BYTES, _ITEM_BYTES = MapDrawCommand.itemsize, DrawItem.itemsize
_TALLEST_STACK = 64
"""How many cells below the view a stack of scenery is followed."""

View = tuple[int, int, int, int, int, float]
"""The world position of its top left, its size, its reach and its time."""


@inline
def _add(item: Record, step: Record, number: int, x: int, y: int, drop: int, view: View) -> int:
    """List a figure that stands `drop` below its own foot. Returns its work, or 0 if not needed."""
    left, top, width, height, reach, time = view
    figure = figure_of(step, number)
    fill_item(item, step, number, x - left, y - top, time)
    item.ground_y += drop
    item.sort_key, item.depth = (
        figure.sort_key,
        (y + drop + figure.y + figure.ground_y) * figure.y_sorted,
    )
    return shown_pixels(item, width, height) + is_near(item, width, height, reach)


@inline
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


@inline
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


@inline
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


@kernel(*[INT] * 13, FLOAT)
def _list(
    picture_at: int,
    count: int,
    left: int,
    top: int,
    width: int,
    height: int,
    twice_x: int,
    twice_y: int,
    reach: int,
    address: int,
    pitch: int,
    bgr: int,
    spare: int,
    time: float,
) -> tuple[int, float, bool]:
    """List a view; and with the `address` of an opaque canvas, paint it too.

    Returns the new count, which must be below the room or nothing is done; the added work; and
    whether the backdrop should be made for this size of view.
    """
    picture = array_at(picture_at, 1, _PictureStruct)[0]
    steps = array_at(picture.steps, picture.length, MapDrawCommand)
    items = array_at(picture.items, picture.room, DrawItem)
    work, view = 0.0, (left, top, width, height, reach, time)
    copied, unfit = 0, False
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
            item.rasterizer, item.batch = picture.plain, picture.steps + i * _STEP_BYTES
            item.place, item.slot, item.sort_key, item.depth, item.flags = x, y, step.sort_key, 0, 0
            item.left, item.top, item.right, item.bottom, item.ground_y = (
                0,
                0,
                width,
                height,
                height,
            )
            count += 1
            if step.backdrop:
                state = scroll_cache.follow(item.batch, left - x, top - y, width, height, time)
                unfit = state == scroll_cache.UNFIT
                if state == scroll_cache.READY:
                    item.rasterizer, copied, more = picture.copying, i + step.run, width * height
        work += more + step.work * width * height * (i >= copied)
    if address and count < len(items):
        canvases = stack_array(1, Canvas)
        canvas = canvases[0]
        canvas.address, canvas.pitch, canvas.itself = address, pitch, start_of(canvases)
        canvas.x, canvas.y, canvas.width, canvas.height = left, top, width, height
        canvas.bgr, canvas.opaque, canvas.spare = bgr, OPAQUE, spare
        canvas.time, canvas.touched = time, 0
        for i in range(count):
            first, stop = maximum(items[i].top, 0), minimum(items[i].bottom, height)
            call(items[i].rasterizer, (picture.items + i * _ITEM_BYTES, canvas.itself, first, stop))
    return count, work, unfit


class Picture:
    """Some layers of a map, ready to be listed."""

    def __init__(self, table: Records, parts: list[Step], may_keep: bool) -> None:
        self.backdrop = scroll_cache.choose(table, parts) if may_keep else None
        self._keep, self._draw_list = (table, parts), DrawList()
        rasterizers = rasterize.paint.address, scroll_cache.paint.address
        self._record = np.array((address_of(table), len(table), 0, 0, *rasterizers), _PictureStruct)
        self._address, self._work = address_of(self._record), 0.0
        self._items: Records | None = None

    def add_to(self, draw_list: DrawList) -> None:
        """A source for `Renderer.compose`."""
        left, top, right, bottom = draw_list.frame
        view = (
            draw_list.x,
            draw_list.y,
            draw_list.width,
            draw_list.height,
            left + right,
            top + bottom,
        )
        given = self._address, draw_list.count, *view, draw_list.reach, 0, 0, 0, 0, draw_list.time
        draw_list.added(self._run(draw_list, given), self._work)

    def paint_alone(self, onto: Any, x: float, y: float, time: float) -> bool:
        """Draw in one kernel call, if that is a job for one thread and needs no scratch canvas.

        In a small view, the renderer's Python would take longer than the painting.
        """
        target = targets.open_target(onto)
        try:
            address, pitch, left, top, width, height, form, _ = target
            if not (form.in_place and width and height) or threads.threads_for(self._work) > 1:
                return False
            across, down = onto.get_size()
            given = (
                self._address,
                0,
                math.floor(x) + left,
                math.floor(y) + top,
                width,
                height,
                across - 2 * left,
                down - 2 * top,
                0,
                address,
                pitch,
                1 if form.bgr else 0,
                form.spare,
                time,
            )
            self._run(self._draw_list, given)
            return True
        finally:
            targets.close(target)

    def _run(self, draw_list: DrawList, given: tuple[Any, ...]) -> int:
        """Call `_list` with these arguments, until the draw list has room."""
        count: int
        while True:
            if (items := draw_list.items) is not self._items:
                self._record["items"], self._record["room"] = address_of(items), len(items)
                self._items = items
            count, self._work, unfit = _list.run(*given)
            if unfit and self.backdrop:
                self.backdrop.fit(width=given[4], height=given[5])
            if count < len(items):
                return count
            draw_list.reserve(count + 1 - draw_list.count)


KERNELS = _list, rasterize.paint, rasterize.paint_line, scroll_cache.paint
