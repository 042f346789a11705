"""Paints a textured sprite of any size and angle, by sampling its texture."""

import math

import numpy as np
import numpy.typing as npt
from numpy import float32, int32, uint16, uint32

from ..native.jit import helper, int64
from ..native.memory import array_at, stack_array
from ..native.simd import (
    Vec,
    absolute,
    convert,
    counting,
    gather,
    load,
    maximum,
    minimum,
    multiply_high,
    shuffle,
    splat,
    store,
    view,
)
from .blending import LANES, Pixels, lay_at
from .canvas import Data, pixel_address
from .primitives import COS, FRAME, GROUP_SIZE, HEIGHT, REACH, SIN, WIDTH, Record, X, Y
from .texture import IMAGE

_VECTORS = 64
_ROOM = _VECTORS * LANES
_WORK, _SPOTS = 3 * _ROOM, 2 * _VECTORS
_IMAGE_BYTES = IMAGE.itemsize

Words = npt.NDArray[np.int64]


@helper
def _sample(
    batch: Record,
    canvas: Record,
    image: Record,
    texels: int,
    work: Pixels,
    spots: Words,
    count: int,
    color: Vec,
) -> None:
    """Fetch, tint and blend `count` vectors. `work` holds their texels' places, then their shares
    between texels, then their coverage; `spots` their addresses, then the room to their right."""
    length = image.pitch * image.height
    above, below = (
        array_at(texels, length, uint32),
        array_at(texels + 4 * image.pitch, length, uint32),
    )
    low_tint, high_tint = (view(color, uint16) & 255) * 257, (view(color, uint16) >> 8) * 257
    for x in range(0, count * LANES, LANES):
        # Two channels at a time, in 16 bits each, with 8 bits of fraction.
        if batch.smooth:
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
        cover = shuffle(view(load(work, 2 * _ROOM + x, LANES), uint16), 2, "00")
        low = multiply_high(low, multiply_high(low_tint, cover)) + 128 >> 8
        high = multiply_high(high, multiply_high(high_tint, cover)) + 128 & 0xFF00
        store(work, x, view(low | high, uint32))
    for number in range(count):
        over, room = load(work, number * LANES, LANES), spots[_VECTORS + number]
        lay_at(canvas, batch.mode, over, spots[number], room)


@helper
def _walk(
    batch: Record,
    canvas: Record,
    top: int,
    bottom: int,
    image: Record,
    x: float,
    y: float,
    width: float,
    height: float,
    cos: float,
    sin: float,
    color: Vec,
) -> None:
    """Walks the rows to list the vectors of pixels that the sprite covers, for `_sample`.

    u and v are distances from the centre along the sprite's own axes, in pixels. Texture
    coordinates are in 256ths of a texel. Without snapping, the rim fades over one pixel.
    """
    rim = 0.0 if batch.snap else 0.5
    half_u, half_v, sharpness = width / 2 + rim, height / 2 + rim, float32(1 if rim else 1e6)
    scale_u, scale_v = float32(256 * image.width / width), float32(256 * image.height / height)
    middle_u, middle_v = 128 * (image.width - batch.smooth), 128 * (image.height - batch.smooth)
    last_u, last_v, pitch = 256 * image.width - 256, 256 * image.height - 256, image.pitch
    most_u, most_v = (minimum(width, 1.0), minimum(height, 1.0)) if rim else (1.0, 1.0)
    # All that shows lies within this circle, which for a round picture saves its corners.
    radius = image.radius / 1024 * maximum(width / image.width, height / image.height) + 1
    reach = minimum(abs(sin) * half_u + abs(cos) * half_v, radius)
    per_u, per_v = 1 / (cos if abs(cos) > 1e-9 else 1e-9), -1 / (sin if abs(sin) > 1e-9 else 1e-9)
    work, spots, count = stack_array(_WORK, uint32), stack_array(_SPOTS, int64), 0
    texels = batch.texels + 4 * (canvas.bgr * batch.texel_count + image.start)
    row, end = maximum(math.floor(y - reach), top), minimum(math.floor(y + reach) + 1, bottom)
    left = stop = 0
    steps, u, v = counting(float32, LANES), 0.0, 0.0
    while count or left < stop or row < end:
        if left >= stop and row < end:
            down = row + 0.5 - y
            u, v, chord = (
                down * sin,
                down * cos,
                math.sqrt(maximum(radius * radius - down * down, 0.0)),
            )
            span_u, span_v = half_u * abs(per_u), half_v * abs(per_v)
            first = maximum(
                maximum(-u * per_u - span_u, -v * per_v - span_v), maximum(-chord, -x - 1)
            )
            last = minimum(
                minimum(span_u - u * per_u, span_v - v * per_v), minimum(chord, canvas.width - x)
            )
            left, stop = (
                maximum(math.ceil(minimum(first, 1e9) + x - 0.5), 0),
                math.ceil(maximum(last, -1e9) + x - 0.5),
            )
            stop, row = minimum(stop, canvas.width), row + 1
        while left < stop and count < _VECTORS:
            across = steps + (left + 0.5 - x)
            us, vs = across * cos + u, v - across * sin
            cover = minimum(maximum((half_u - absolute(us)) * sharpness, 0), most_u)
            cover *= minimum(maximum((half_v - absolute(vs)) * sharpness, 0), most_v)
            us = convert(minimum(maximum(us * scale_u + middle_u, 0), last_u), int32)
            vs = convert(minimum(maximum(vs * scale_v + middle_v, 0), last_v), int32)
            store(work, count * LANES, view((vs >> 8) * pitch + (us >> 8), uint32))
            store(work, _ROOM + count * LANES, view(us & 255 | (vs & 255) << 16, uint32))
            store(work, 2 * _ROOM + count * LANES, view(convert(cover * 65535, int32), uint32))
            spots[count], spots[_VECTORS + count] = (
                pixel_address(canvas, left, row - 1),
                canvas.width - left,
            )
            left, count = left + LANES, count + 1
        if count == _VECTORS or row >= end:
            _sample(batch, canvas, image, texels, work, spots, count, color)
            count = 0


@helper
def quad(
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
    """One sprite, in the pixel (x, y)."""
    reach, frame, cos, sin = data[REACH * GROUP_SIZE + i], 0, 1.0, 0.0
    width, height = reach * batch.width, reach * batch.height
    if batch.rows > FRAME:
        width, height = data[WIDTH * GROUP_SIZE + i] * 1.0, data[HEIGHT * GROUP_SIZE + i] * 1.0
        cos, sin = data[COS * GROUP_SIZE + i] * 1.0, data[SIN * GROUP_SIZE + i] * 1.0
        frame = int(data[FRAME * GROUP_SIZE + i])
    levels = array_at(
        batch.levels + frame * batch.level_count * _IMAGE_BYTES, batch.level_count, IMAGE
    )
    image = levels[0]
    for level in range(1, len(levels)):  # the fewest texels that still give about one a pixel
        if image.width * image.height > 2.5 * width * height:
            image = levels[level]
    if batch.snap:
        across, down = maximum(int(width + 0.5), 1), maximum(int(height + 0.5), 1)
        right, lower, width, height = (across & 1) / 2, (down & 1) / 2, across * 1.0, down * 1.0
    else:
        right, lower = data[X * GROUP_SIZE + i] * 1.0, data[Y * GROUP_SIZE + i] * 1.0
        right, lower = right - math.floor(right), lower - math.floor(lower)
    _walk(
        batch,
        canvas,
        top,
        bottom,
        image,
        x + right,
        y + lower,
        width,
        height,
        cos,
        sin,
        splat(color, LANES),
    )
