"""Paints a figure: one picture, tinted, and flipped, scaled or turned with hard pixels."""

import math

from numpy import uint32

from ..native.jit import Callback, helper, int64
from ..native.memory import array_at, record, stack_array
from ..native.simd import Vec, load, load_some, maximum, minimum, nonzero, shuffle, splat
from .blending import ALPHA, LANES, lay_at, premultiply, swap_red_and_blue, times
from .canvas import CANVAS, ITEM, pixel_address
from .primitives import Record

FRAME = record("pixels left top width height", "end")
"""Premultiplied RGBA `pixels`, their place in the whole picture, and their `end` in seconds."""

FIGURE = record(
    "frames count left top right bottom "  # its reel, and the box round all frames of that
    "once tint rank flags stands",
    "x y xx xy x0 yx yy y0 start speed delay foot depth moved",
)
"""A point (u, v) of its picture lies at `floor(x) + xx·u + xy·v + x0`, and likewise for y.

It shows `(time - start) · speed` seconds into its reel, whose frames each last `delay` if that is
not 0. It touches the ground `foot` below y. Its depth is that of the ground there if it `stands`,
plus `depth`. `tint` is the bytes R, G, B, A. It last `moved` at that time.
"""


@helper
def _lay(canvas: Record, pixels: Vec, tints: Vec, tinted: bool, address: int, room: int) -> None:
    if nonzero(pixels):
        if tinted:
            pixels = times(pixels, tints)
        lay_at(canvas, ALPHA, swap_red_and_blue(pixels) if canvas.bgr else pixels, address, room)


@Callback
def paint(item_at: int, canvas_at: int, top: int, bottom: int) -> None:
    canvases = stack_array(1, CANVAS)  # a copy, which LLVM can see that painting does not change
    item, canvases[0] = array_at(item_at, 1, ITEM)[0], array_at(canvas_at, 1, CANVAS)[0]
    canvas, figure = canvases[0], array_at(item.place, 1, FIGURE)[0]
    frame = array_at(item.batch, 1, FRAME)[0]
    width, height = frame.width, frame.height
    texels, line = array_at(frame.pixels, width * height, uint32), stack_array(LANES, uint32)
    tints, tinted = premultiply(splat(uint32(figure.tint), LANES)), figure.tint != 0xFFFFFFFF

    area = figure.xx * figure.yy - figure.xy * figure.yx
    if abs(area) < 1e-12:
        return
    ux, uy = figure.yy / area, -figure.xy / area
    vx, vy = -figure.yx / area, figure.xx / area
    left, right = maximum(item.left, 0), minimum(item.right, canvas.width)
    across = left + (canvas.x - math.floor(figure.x)) + 0.5 - figure.x0
    above = (canvas.y - math.floor(figure.y)) + 0.5 - figure.y0
    step = int64(ux) if abs(ux) == 1 and vx == 0 else 0
    for y in range(top, bottom):
        u = ux * across + uy * (y + above) - frame.left
        v = vx * across + vy * (y + above) - frame.top
        column, row = math.floor(u), math.floor(v)
        first, stop = 0, right - left
        if step:
            first = maximum(0, -column if step > 0 else column + 1 - width)
            stop = minimum(stop, width - column if step > 0 else column + 1) * (0 <= row < height)
        for x in range(first, stop, LANES):
            room, at = stop - x, row * width + column + step * x
            if step > 0:
                pixels = load_some(texels, at, LANES, minimum(room, LANES))
            elif step < 0 and at >= LANES - 1:
                pixels = shuffle(load(texels, at - LANES + 1, LANES), 8, "76543210")
            else:
                for i in range(LANES):
                    s, t = u + ux * (x + i), v + vx * (x + i)
                    inside = 0 <= s < width and 0 <= t < height
                    line[i] = texels[int64(t) * width + int64(s)] if inside else 0
                pixels = load(line, 0, LANES)
            _lay(canvas, pixels, tints, tinted, pixel_address(canvas, left + x, y), room)
