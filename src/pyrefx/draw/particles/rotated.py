"""Paints 2D sprites that are turned, scaled or placed between pixels, as quads."""

import math

from ...native.jit import inline
from ...native.memory import call, stack_array, start_of
from ...native.simd import lowest_bit
from ..canvas import Hits
from ..primitives import CHUNK_SIZE, REACH, Record, Records, X, Y
from .batch import shape_of, snapped
from .textured_quad import QuadStruct


@inline
def paint_turned(batch: Record, canvas: Record, top: int, bottom: int, hits: Hits, i: int) -> None:
    data, _, xs, ys, colors, _ = hits
    quads, reach = stack_array(1, QuadStruct), data[REACH * CHUNK_SIZE + i]
    quad = quads[0]
    width, height, cos, sin, quad.frame = shape_of(batch, data, i)
    x, y = data[X * CHUNK_SIZE + i] * 1.0, data[Y * CHUNK_SIZE + i] * 1.0
    x, y = xs[i] + x - math.floor(x), ys[i] + y - math.floor(y)
    if batch.snap:
        x, width = snapped(xs[i], width)
        y, height = snapped(ys[i], height)
    quad.u_x, quad.u_y, quad.u = cos, sin, -x * cos - y * sin
    quad.v_x, quad.v_y, quad.v = -sin, cos, x * sin - y * cos
    quad.w_x, quad.w_y, quad.w, quad.projective = 0, 0, 1, 0
    quad.half_u, quad.half_v, quad.rim = width / 2, height / 2, 0 if batch.snap else 0.5
    quad.top, quad.bottom = math.floor(y - reach) - 1, math.floor(y + reach) + 2
    quad.style, quad.color = batch.style, colors[i]
    call(batch.paint_quad, (start_of(quads), canvas.itself, top, bottom))


@inline
def turned(
    batch: Record, canvas: Record, top: int, bottom: int, hits: Hits, _queue: Records
) -> None:
    bits = hits[1]
    while bits:
        paint_turned(batch, canvas, top, bottom, hits, lowest_bit(bits))
        bits &= bits - 1
