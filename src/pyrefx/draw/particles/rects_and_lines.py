"""Paints sprites of one flat colour: blocks and lines."""

import math

from numpy import int32, uint32

from ...native.jit import inline, int64
from ...native.memory import array_at, prefetch
from ...native.simd import (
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
from ..blending import ALPHA, LANES, OPAQUE, blend_pixels, times
from ..canvas import Data, Hits, pixel_address
from ..primitives import CHUNK_SIZE, REACH, TAIL, WIDTH, Record, Records, X, Y
from .batch import tail_share


@inline
def _fill(
    canvas: Record, mode: int, left: int, top: int, right: int, bottom: int, color: Vec
) -> None:
    """A rectangle whose rows are already clipped. What clear pixels are laid on does not change."""
    left, right = maximum(left, 0), minimum(right, canvas.width)
    opaque, spare = canvas.opaque, canvas.spare
    while left < right:
        at, wide = (
            pixel_address(canvas, left, top),
            right - left > 1 and left + LANES <= canvas.width,
        )
        source = where(counting(int32, LANES) < right - left, color, 0)
        for _ in range(bottom - top):
            if wide:
                row = array_at(at, LANES, uint32)
                store(row, 0, blend_pixels(mode, source, load(row, 0, LANES), opaque, spare))
            else:
                row = array_at(at, 1, uint32)
                row[0] = lane(blend_pixels(mode, color, splat(row[0], LANES), opaque, spare), 0)
            at += canvas.pitch
        left += LANES if wide else 1


@inline
def _fetch_ahead(canvas: Record, hits: Hits) -> None:
    """A target that has just been filled or blitted on is seldom in the cache."""
    _, bits, xs, ys, _, _ = hits
    while bits:
        i, bits = lowest_bit(bits), bits & bits - 1
        prefetch(pixel_address(canvas, xs[i], ys[i]))
        prefetch(pixel_address(canvas, xs[i], ys[i] - 1))


@inline
def blocks(
    batch: Record, canvas: Record, top: int, bottom: int, hits: Hits, _queue: Records
) -> None:
    data, bits, xs, ys, colors, _ = hits
    mode, opaque, spare = batch.mode, canvas.opaque, canvas.spare
    _fetch_ahead(canvas, hits)
    while bits:
        i = lowest_bit(bits)
        bits &= bits - 1
        x, y, color, reach = int64(xs[i]), int64(ys[i]), colors[i], data[REACH * CHUNK_SIZE + i]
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
                    blend_pixels(mode, splat(color, LANES), splat(pixel[0], LANES), opaque, spare),
                    0,
                )


@inline
def lines(
    batch: Record, canvas: Record, top: int, bottom: int, hits: Hits, _queue: Records
) -> None:
    data, bits, xs, ys, colors, _ = hits
    _fetch_ahead(canvas, hits)
    while bits:
        i = lowest_bit(bits)
        bits &= bits - 1
        _line(batch, canvas, top, bottom, data, i, int64(xs[i]), int64(ys[i]), colors[i])


@inline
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
    left, up = x - math.floor(data[X * CHUNK_SIZE + i]), y - math.floor(data[Y * CHUNK_SIZE + i])
    for point in range(points):
        to_x = left + math.floor(data[(TAIL + 2 * point) * CHUNK_SIZE + i])
        to_y = up + math.floor(data[(TAIL + 2 * point + 1) * CHUNK_SIZE + i])
        if point and to_x == from_x and to_y == from_y:
            continue
        share = tail_share(batch, point)
        width = maximum(int64(data[WIDTH * CHUNK_SIZE + i] * share + 0.5), 1)
        faded = times(splat(color, LANES), splat(uint32(int64(255 * share) * 0x01010101), LANES))
        across, down = to_x - from_x, to_y - from_y
        steps, steep = maximum(abs(across), abs(down)), abs(down) > abs(across)
        # Only the steps that can reach the band. Each draws one stroke across the line.
        first, last = minimum(point, 1), steps
        if steps > LANES:
            start, run, low, high = (
                (from_y, down, top, bottom) if down else (from_x, across, 0, canvas.width)
            )
            pace = steps / run
            enters, leaves = (low - width - 1 - start) * pace, (high + width + 1 - start) * pace
            first = maximum(int64(minimum(enters, leaves)), first)
            last = minimum(int64(maximum(enters, leaves)), last)
        wide, tall = width if steep or not steps else 1, 1 if steep else width
        for step in range(first, last + 1):
            along = step / maximum(steps, 1)
            at_x = from_x + math.floor(across * along + 0.5) - (wide >> 1)
            at_y = from_y + math.floor(down * along + 0.5) - (tall >> 1)
            rows = maximum(at_y, top), minimum(at_y + tall, bottom)
            _fill(canvas, batch.mode, at_x, rows[0], at_x + wide, rows[1], faded)
        from_x, from_y = to_x, to_y
