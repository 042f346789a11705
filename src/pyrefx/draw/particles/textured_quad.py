"""Paints one textured square of any size, turn and perspective, by sampling its texture.

At a pixel's centre (x, y), three linear forms U, V and W give u = U / W and v = V / W: distances
from the square's centre along its own sides, in about pixels. 1 / W is the depth there.
"""

import math

import numpy as np
import numpy.typing as npt
from numpy import float32, int32, uint16, uint32

from ...native.jit import Callback, inline, int64
from ...native.memory import array_at, prefetch, stack_array
from ...native.simd import (
    Vec,
    absolute,
    convert,
    counting,
    gather,
    load,
    load_some,
    maximum,
    minimum,
    multiply_high,
    nonzero,
    shuffle,
    splat,
    store,
    view,
    where,
)
from ...native.structs import Struct
from ..blending import LANES, Pixels, blend_at
from ..canvas import Canvas, pixel_address
from ..primitives import Record
from .texture import ImageStruct, StyleStruct


class QuadStruct(Struct):
    """`style` is an address, `color` is in the canvas's order, and `top` and `bottom` bound its rows.
    The edge fades over twice `rim` pixels. `softness` is 1 over the depth that it takes to fade in."""

    style: int
    frame: int
    color: int
    top: int
    bottom: int
    projective: int
    u_x: float
    u_y: float
    u: float
    v_x: float
    v_y: float
    v: float
    w_x: float
    w_y: float
    w: float
    half_u: float
    half_v: float
    rim: float
    softness: float


_VECTORS = 64
_ROOM = _VECTORS * LANES
_WORK, _SPOTS = 3 * _ROOM, 2 * _VECTORS
_IMAGE_BYTES = ImageStruct.itemsize

Words = npt.NDArray[np.int64]
Form = tuple[float, float, float]
Span = tuple[float, float]
Edge = tuple[float, float, bool]
"""Its x at y = 0, what each row adds to that, and whether the square is to its right."""


@inline
def _sample(
    style: Record, canvas: Record, image: Record, work: Pixels, spots: Words, count: int, color: Vec
) -> None:
    """Fetch, tint and blend `count` vectors. `work` holds their texels' places, then their shares
    between texels, then their coverage; `spots` their addresses, then the room to their right."""
    texels = style.texels + 4 * (canvas.bgr * style.texel_count + image.start)
    length = image.pitch * image.height
    above = array_at(texels, length, uint32)
    below = array_at(texels + 4 * image.pitch, length, uint32)
    low_tint, high_tint = (view(color, uint16) & 255) * 257, (view(color, uint16) >> 8) * 257
    for x in range(0, count * LANES, LANES):
        # Two channels at a time, in 16 bits each, with 8 bits of fraction.
        if style.smooth:
            upper, lower = gather(above, work, x, LANES, 2), gather(below, work, x, LANES, 2)
            a, b = view(shuffle(upper, 2, "0"), uint16), view(shuffle(upper, 2, "1"), uint16)
            c, d = view(shuffle(lower, 2, "0"), uint16), view(shuffle(lower, 2, "1"), uint16)
            shares = view(load(work, _ROOM + x, LANES), uint16)
            across, down = shuffle(shares, 2, "00"), shuffle(shares, 2, "11")
            of_d = across * down + 128 >> 8
            of_a, of_b, of_c = 256 - across - down + of_d, across - of_d, down - of_d
            low = (a & 255) * of_a + (b & 255) * of_b + (c & 255) * of_c + (d & 255) * of_d
            high = (a >> 8) * of_a + (b >> 8) * of_b + (c >> 8) * of_c + (d >> 8) * of_d
        else:
            a = view(gather(above, work, x, LANES, 1), uint16)
            low, high = a << 8, a & 0xFF00
        low, high = multiply_high(low, low_tint), multiply_high(high, high_tint)
        if image.edged or canvas.depths:
            cover = shuffle(view(load(work, 2 * _ROOM + x, LANES), uint16), 2, "00")
            low, high = multiply_high(low, cover), multiply_high(high, cover)
        low, high = low + 128 >> 8, high + 128 & 0xFF00
        store(work, x, view(low | high, uint32))
    for number in range(count):
        over = load(work, number * LANES, LANES)
        if style.threshold:
            over = where(view(over >> 24, int32) < style.threshold, 0, over)
        blend_at(canvas, style.mode, over, spots[number], spots[_VECTORS + number])


@inline
def _edge(quad: Record, half: float, form: Form, sign: float) -> Edge:
    """The side of the square at which `sign` times this linear form is `-half` times W."""
    slope = (half + quad.rim) * quad.w_x + sign * form[0]
    gain = -1 / (slope if abs(slope) > 1e-30 else 1e-30)
    start = ((half + quad.rim) * quad.w + sign * form[2]) * gain
    return start, ((half + quad.rim) * quad.w_y + sign * form[1]) * gain, gain < 0


@inline
def _cut(span: Span, edge: Edge, y: float) -> Span:
    x = edge[0] + edge[1] * y
    return maximum(span[0], x if edge[2] else 0.0), minimum(span[1], 1e9 if edge[2] else x)


@inline
def _chord(quad: Record, span: Span, at: Form, squared: float, over: float) -> Span:
    """All that shows lies within a circle, which for a round picture saves its corners.

    `at` is the forms at x = 0, and `over` is 1 over the factor of x² in the circle's equation.
    """
    u, v, w = at
    middle = (squared * quad.w_x * w - quad.u_x * u - quad.v_x * v) * over
    half = math.sqrt(maximum(middle * middle - (u * u + v * v - squared * w * w) * over, 0.0))
    return maximum(span[0], middle - half), minimum(span[1], middle + half)


@Callback
def paint(quad_at: int, canvas_at: int, top: int, bottom: int) -> None:
    """Walks the rows to list the vectors of pixels that the square covers, for `_sample`."""
    quads, canvases, styles = (
        stack_array(1, QuadStruct),
        stack_array(1, Canvas),
        stack_array(1, StyleStruct),
    )
    quads[0], canvases[0] = array_at(quad_at, 1, QuadStruct)[0], array_at(canvas_at, 1, Canvas)[0]
    styles[0] = array_at(quads[0].style, 1, StyleStruct)[0]
    quad, canvas, style = quads[0], canvases[0], styles[0]
    levels = array_at(
        style.levels + quad.frame * style.level_count * _IMAGE_BYTES, style.level_count, ImageStruct
    )
    images, half_u, half_v = stack_array(1, ImageStruct), quad.half_u, quad.half_v
    images[0], image = levels[0], images[0]
    for level in range(1, len(levels)):  # the fewest texels that still give about one a pixel
        if image.width * image.height > 10 * half_u * half_v:
            images[0] = levels[level]

    # Texture coordinates are in 256ths of a texel, and are clamped.
    scale_u, scale_v = float32(128 * image.width / half_u), float32(128 * image.height / half_v)
    middle_u, middle_v = 128 * (image.width - style.smooth), 128 * (image.height - style.smooth)
    last_u, last_v, pitch = 256 * image.width - 256, 256 * image.height - 256, image.pitch
    radius = image.radius / 512 * maximum(half_u / image.width, half_v / image.height) + 1
    edge_u, edge_v = (half_u + quad.rim) * scale_u, (half_v + quad.rim) * scale_v
    sharp_u, sharp_v = (1 if quad.rim else 1e6) / scale_u, (1 if quad.rim else 1e6) / scale_v
    most_u, most_v = (
        (minimum(2 * half_u, 1.0), minimum(2 * half_v, 1.0)) if quad.rim else (1.0, 1.0)
    )
    form_u, form_v = (quad.u_x, quad.u_y, quad.u), (quad.v_x, quad.v_y, quad.v)
    edges = (
        _edge(quad, half_u, form_u, 1.0),
        _edge(quad, half_u, form_u, -1.0),
        _edge(quad, half_v, form_v, 1.0),
        _edge(quad, half_v, form_v, -1.0),
    )
    over = quad.u_x * quad.u_x + quad.v_x * quad.v_x - radius * radius * quad.w_x * quad.w_x
    over = 1 / over if over > 0 and half_u + half_v > LANES else 0.0
    work = stack_array(_WORK, uint32)
    spots = stack_array(_SPOTS, int64)
    color = splat(uint32(quad.color), LANES)
    row = maximum(quad.top, top) - 1
    end = minimum(quad.bottom, bottom) - 1
    steps = counting(float32, LANES)
    left = stop = count = 0
    us = vs = ws = steps
    # A picture with a clear border hides what lies outside the square by itself.
    edged, masked = image.edged, image.edged or canvas.depths
    step_u, step_v = float32(LANES * quad.u_x * scale_u), float32(LANES * quad.v_x * scale_v)
    while count or left < stop or row < end:
        if left >= stop and row < end:
            row += 1
            y = row + 0.5
            u, v, w = quad.u + quad.u_y * y, quad.v + quad.v_y * y, quad.w + quad.w_y * y
            span = _cut(_cut((0.0, canvas.width * 1.0), edges[0], y), edges[1], y)
            span = _cut(_cut(span, edges[2], y), edges[3], y)
            if over > 0:
                span = _chord(quad, span, (u, v, w), radius * radius, over)
            left, stop = int64(minimum(span[0], 1e9) + 0.499), int64(maximum(span[1], 0.0) + 0.501)
            prefetch(pixel_address(canvas, left, row))
            us = (steps * quad.u_x + (u + quad.u_x * (left + 0.5))) * scale_u
            vs = (steps * quad.v_x + (v + quad.v_x * (left + 0.5))) * scale_v
            ws = steps * quad.w_x + (w + quad.w_x * (left + 0.5))
        while left < stop and count < _VECTORS:
            across, down, cover, room = us, vs, splat(float32(65535), LANES), canvas.width - left
            if quad.projective:
                depth = 1 / maximum(ws, 1e-30)
                across, down, ws = us * depth, vs * depth, ws + LANES * quad.w_x
                if canvas.depths:
                    at = canvas.depths + row * canvas.depths_pitch + 4 * left
                    scene = load_some(array_at(at, room, float32), 0, LANES, minimum(room, LANES))
                    if canvas.depth_gain:
                        scene = canvas.depth_gain / (scene + canvas.depth_shift)
                    cover *= minimum(maximum((scene - depth) * quad.softness, 0), 1)
            if edged:
                cover *= minimum(maximum((edge_u - absolute(across)) * sharp_u, 0), most_u)
                cover *= minimum(maximum((edge_v - absolute(down)) * sharp_v, 0), most_v)
            across = convert(minimum(maximum(across + middle_u, 0), last_u), int32)
            down = convert(minimum(maximum(down + middle_v, 0), last_v), int32)
            store(work, count * LANES, view((down >> 8) * pitch + (across >> 8), uint32))
            store(work, _ROOM + count * LANES, view(across & 255 | (down & 255) << 16, uint32))
            spots[count], spots[_VECTORS + count] = pixel_address(canvas, left, row), room
            us, vs, left = us + step_u, vs + step_v, left + LANES
            if masked:
                store(work, 2 * _ROOM + count * LANES, view(convert(cover, int32), uint32))
            count += not masked or nonzero(cover)  # hidden pixels cost no more
        if count == _VECTORS or row >= end:
            _sample(style, canvas, image, work, spots, count, color)
            count = 0
