"""Paints sprites of one flat colour: blocks and lines."""

import math

from numpy import int32, uint32

from ..native.jit import helper, int64
from ..native.memory import array_at
from ..native.simd import (
    Vec,
    counting,
    lane,
    load,
    lowest_bit,
    maximum,
    minimum,
    splat,
    store,
    where,
)
from .blending import ALPHA, LANES, OPAQUE, lay, times
from .canvas import Data, Hits, pixel_address
from .primitives import GROUP_SIZE, REACH, TAIL, WIDTH, Record, Records, X, Y


@helper
def _fill(
    canvas: Record, mode: int, left: int, top: int, right: int, bottom: int, color: Vec
) -> None:
    """A rectangle whose rows are already clipped."""
    left, right = maximum(left, 0), minimum(right, canvas.width)
    opaque, spare, end = canvas.opaque, canvas.spare, canvas.width - LANES
    for y in range(top, bottom):
        row, x = array_at(pixel_address(canvas, 0, y), canvas.width, uint32), left
        while x < right:
            if right - x > 1 and x <= end:
                source = where(counting(int32, LANES) < right - x, color, 0)
                store(row, x, lay(mode, source, load(row, x, LANES), opaque, spare))
                x += LANES
            else:
                row[x] = lane(lay(mode, color, splat(row[x], LANES), opaque, spare), 0)
                x += 1


@helper
def blocks(
    batch: Record, canvas: Record, top: int, bottom: int, hits: Hits, _queue: Records
) -> None:
    data, bits, xs, ys, colors, _ = hits
    mode, opaque, spare = batch.mode, canvas.opaque, canvas.spare
    while bits:
        i = lowest_bit(bits)
        bits &= bits - 1
        x, y, color, reach = int64(xs[i]), int64(ys[i]), colors[i], data[REACH * GROUP_SIZE + i]
        if reach >= 0.75:
            size = int64(2 * reach + 0.5)
            left, first = x - (size >> 1), y - (size >> 1)
            rows = maximum(first, top), minimum(first + size, bottom)
            _fill(canvas, mode, left, rows[0], left + size, rows[1], splat(color, LANES))
        elif 0 <= x < canvas.width and top <= y < bottom:
            pixel = array_at(pixel_address(canvas, x, y), 1, uint32)
            if mode == ALPHA and color >= OPAQUE:
                pixel[0] = color & ~opaque | spare
            else:
                pixel[0] = lane(
                    lay(mode, splat(color, LANES), splat(pixel[0], LANES), opaque, spare), 0
                )


@helper
def lines(
    batch: Record, canvas: Record, top: int, bottom: int, hits: Hits, _queue: Records
) -> None:
    data, bits, xs, ys, colors, _ = hits
    while bits:
        i = lowest_bit(bits)
        bits &= bits - 1
        _line(batch, canvas, top, bottom, data, i, int64(xs[i]), int64(ys[i]), colors[i])


@helper
def _line(
    batch: Record,
    canvas: Record,
    top: int,
    bottom: int,
    data: Data,
    i: int,
    x: int,
    y: int,
    color: int,
) -> None:
    """From the head through each point of the tail. A tail of several points thins and fades."""
    points, from_x, from_y = batch.points, x, y
    left, up = x - math.floor(data[X * GROUP_SIZE + i]), y - math.floor(data[Y * GROUP_SIZE + i])
    for point in range(points):
        to_x = left + math.floor(data[(TAIL + 2 * point) * GROUP_SIZE + i])
        to_y = up + math.floor(data[(TAIL + 2 * point + 1) * GROUP_SIZE + i])
        share = 1 - (point / points) ** 2
        width = maximum(int64(data[WIDTH * GROUP_SIZE + i] * share + 0.5), 1)
        faded = times(splat(color, LANES), splat(uint32(int64(255 * share) * 0x01010101), LANES))
        across, down = to_x - from_x, to_y - from_y
        steps, steep = maximum(abs(across), abs(down)), abs(down) > abs(across)
        # Only the steps that can reach the band. Each draws one stroke across the line.
        start, run, low, high = (
            (from_y, down, top, bottom) if down else (from_x, across, 0, canvas.width)
        )
        pace = steps / run if run else 0.0
        enters, leaves = (low - width - 1 - start) * pace, (high + width + 1 - start) * pace
        first = maximum(int64(minimum(enters, leaves)), minimum(point, 1))
        for step in range(first, minimum(int64(maximum(enters, leaves)), steps) + 1):
            along = step / maximum(steps, 1)
            wide, tall = width if steep or not steps else 1, 1 if steep else width
            at_x = from_x + math.floor(across * along + 0.5) - (wide >> 1)
            at_y = from_y + math.floor(down * along + 0.5) - (tall >> 1)
            rows = maximum(at_y, top), minimum(at_y + tall, bottom)
            _fill(canvas, batch.mode, at_x, rows[0], at_x + wide, rows[1], faded)
        from_x, from_y = to_x, to_y
