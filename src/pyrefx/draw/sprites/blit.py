"""Paints a figure: one picture, tinted, and flipped, scaled or turned with hard pixels."""

import math

from numpy import int32, uint8, uint32

from ...native.jit import Callback, inline, int64
from ...native.memory import array_at, stack_array
from ...native.simd import (
    Vec,
    load,
    load_some,
    maximum,
    minimum,
    nonzero,
    shuffle,
    splat,
    store,
    store_some,
    subtract_saturating,
    view,
    where,
)
from ...native.structs import Struct
from ..blending import (
    ALPHA,
    LANES,
    OPAQUE,
    REPLACE,
    RGB,
    blend_at,
    blend_pixels,
    premultiply,
    swap_red_and_blue,
    times,
)
from ..canvas import Canvas, DrawItem, pixel_address
from ..primitives import Record


class SpriteFrame(Struct):
    """Premultiplied RGBA `pixels`, their place in the whole picture, and their `end` in seconds."""

    pixels: int
    left: int
    top: int
    width: int
    height: int
    end: float


class Sprite(Struct):
    """A point (u, v) of its picture lies at `floor(x) + xx·u + xy·v + x0`, and likewise for y.

    It shows `(time - start) · speed` seconds into its animation clip, whose frames each last `delay` if that is
    not 0. It touches the ground `ground_y` below y. Its depth is that of the ground there if it `y_sorted`,
    plus `depth`. `tint` is the bytes R, G, B, A. It last `moved` at that time. Its
    `edges` may always be `SOFT`, but the others are quicker.
    """

    frames: int  # its animation clip, and the box round all frames of that
    count: int
    left: int
    top: int
    right: int
    bottom: int
    once: int
    tint: int
    sort_key: int
    flags: int
    y_sorted: int
    blend: int
    edges: int
    x: float
    y: float
    xx: float
    xy: float
    x0: float
    yx: float
    yy: float
    y0: float
    start: float
    speed: float
    delay: float
    ground_y: float
    depth: float
    moved: float


SOFT, HARD, NONE = range(3)
"""A picture's edges. It has translucent pixels; only clear and opaque ones; or only opaque ones."""

SUBTRACT, MODULATE, DARKEN, LIGHTEN = range(REPLACE + 1, REPLACE + 5)
"""Further blends, for a game's sprites: the difference, product, least and greatest of each
channel. They leave alpha as it is."""

STRIP = 16
_THINNEST = 20_000
"""A picture shrunk more than this is not drawn, as its steps would overflow."""

_ONE = 1 << 16
"""Samples step along a row in 16.16 fixed point, as in Tiled, so that both take the same pixels."""


@inline
def _span(origin: float, a: float, b: float, c: float, d: float) -> tuple[int, int]:
    """The pixels whose centres lie between the least and the most of `a or b` plus `c or d`."""
    low, high = minimum(a, b) + minimum(c, d), maximum(a, b) + maximum(c, d)
    return math.ceil(origin + low - 0.5001), math.floor(origin + high + 0.5001)


@inline
def extent(figure: Record) -> tuple[int, int, int, int]:
    """A figure's left, top, right and bottom, from the pixel that holds its position."""
    left, top, right, bottom = figure.left, figure.top, figure.right, figure.bottom
    west, east = _span(
        figure.x0, figure.xx * left, figure.xx * right, figure.xy * top, figure.xy * bottom
    )
    north, south = _span(
        figure.y0, figure.yx * left, figure.yx * right, figure.yy * top, figure.yy * bottom
    )
    return west, north, east, south


@inline
def _ordered(canvas: Record, pixels: Vec) -> Vec:
    return swap_red_and_blue(pixels) if canvas.bgr else pixels


@inline
def _over(canvas: Record, pixels: Vec, under: Vec, edges: int, swap: bool) -> Vec:
    if swap:
        pixels = swap_red_and_blue(pixels)
    if edges == SOFT:
        return blend_pixels(ALPHA, pixels, under, canvas.opaque, canvas.spare)
    if edges == HARD:  # not `where`, which becomes a masked store, slow on some processors
        pixels |= under & view(view(pixels, int32) >> 31 ^ -1, uint32)
    return pixels & ~canvas.opaque | canvas.spare


@inline
def blend_strip(
    canvas: Record, source: int, stride: int, address: int, rows: int, edges: int, swap: bool
) -> None:
    """Rows of `STRIP` pixels."""
    for _ in range(rows):
        texels, target = array_at(source, STRIP, uint32), array_at(address, STRIP, uint32)
        pixels, under = load(texels, 0, STRIP), load(target, 0, STRIP)
        store(target, 0, _over(canvas, pixels, under, edges, swap))
        source, address = source + stride, address + canvas.pitch


@inline
def _lay_rest(
    canvas: Record, source: int, stride: int, address: int, rows: int, edges: int, count: int
) -> None:
    """Rows of `count` pixels. It writes a whole vector, as writing part of one can be slow."""
    for _ in range(rows):
        pixels = load_some(array_at(source, count, uint32), 0, LANES, count)
        target = array_at(address, LANES, uint32)
        store(target, 0, _over(canvas, pixels, load(target, 0, LANES), edges, canvas.bgr != 0))
        source, address = source + stride, address + canvas.pitch


@inline
def blend_frame(
    canvas: Record, frame: Record, x: int, y: int, top: int, bottom: int, edges: int
) -> bool:
    """Lay a frame as it is, with its pixels' corner at (x, y). Returns whether any were in reach.

    Each loop is called with constants, so that it has no branches.
    """
    left, right = maximum(x, 0), minimum(x + frame.width, canvas.width)
    top, bottom = maximum(y, top), minimum(y + frame.height, bottom)
    if right <= left or bottom <= top:
        return False
    stride = 4 * frame.width
    while top < bottom:
        source, at = frame.pixels + (top - y) * stride + 4 * (left - x), left
        address, rows = pixel_address(canvas, left, top), minimum(bottom - top, STRIP)
        while at + STRIP <= right:
            if edges == NONE and canvas.bgr:
                blend_strip(canvas, source, stride, address, rows, NONE, True)
            elif edges == NONE:
                blend_strip(canvas, source, stride, address, rows, NONE, False)
            elif edges == HARD:
                blend_strip(canvas, source, stride, address, rows, HARD, canvas.bgr != 0)
            else:
                blend_strip(canvas, source, stride, address, rows, SOFT, canvas.bgr != 0)
            source, address, at = source + 4 * STRIP, address + 4 * STRIP, at + STRIP
        while at < right:
            if edges != SOFT and right - left >= LANES > right - at:  # laying twice does no harm
                back = at + LANES - right
                source, address, at = source - 4 * back, address - 4 * back, at - back
            count = minimum(right - at, LANES)
            if at + LANES > canvas.width:
                for row in range(rows):
                    pixels = load_some(
                        array_at(source + row * stride, count, uint32), 0, LANES, count
                    )
                    blend_at(
                        canvas, ALPHA, _ordered(canvas, pixels), address + row * canvas.pitch, count
                    )
            elif edges == SOFT:
                _lay_rest(canvas, source, stride, address, rows, SOFT, count)
            else:
                _lay_rest(canvas, source, stride, address, rows, HARD, count)
            source, address, at = source + 4 * LANES, address + 4 * LANES, at + LANES
        top += STRIP
    return True


@inline
def _combine_at(mode: int, pixels: Vec, address: int, room: int) -> None:
    """As `blend_at`, for the blends from `SUBTRACT` on."""
    target, room = array_at(address, room, uint32), minimum(room, LANES)
    under = load_some(target, 0, LANES, room)
    old, new = view(under, uint8), view(pixels, uint8)
    if mode == SUBTRACT:
        result = view(subtract_saturating(old, new), uint32)
    elif mode == MODULATE:
        result = times(under, pixels)
    else:
        result = view(minimum(old, new) if mode == DARKEN else maximum(old, new), uint32)
    store_some(target, 0, where(pixels == 0, under, result & RGB | under & OPAQUE), room)


@Callback
def paint(item_at: int, canvas_at: int, top: int, bottom: int) -> None:
    """The item's box says where, so that one figure can be painted in many places."""
    canvases = stack_array(1, Canvas)  # a copy, which LLVM can see that painting does not change
    item, canvases[0] = array_at(item_at, 1, DrawItem)[0], array_at(canvas_at, 1, Canvas)[0]
    canvas, figure = canvases[0], array_at(item.place, 1, Sprite)[0]
    frame = array_at(item.batch, 1, SpriteFrame)[0]
    width, height = frame.width, frame.height
    texels, line = array_at(frame.pixels, width * height, uint32), stack_array(LANES, uint32)
    tints, tinted = premultiply(splat(uint32(figure.tint), LANES)), figure.tint != 0xFFFFFFFF

    area = figure.xx * figure.yy - figure.xy * figure.yx
    if abs(area) * _THINNEST <= abs(figure.xx) + abs(figure.xy) + abs(figure.yx) + abs(figure.yy):
        return
    ux, uy = figure.yy / area, -figure.xy / area
    vx, vy = -figure.yx / area, figure.xx / area
    left, right = maximum(item.left, 0), minimum(item.right, canvas.width)
    west, north, _, _ = extent(figure)
    across, above = west + 0.5 - figure.x0, north - item.top + 0.5 - figure.y0
    step = int64(ux) if abs(ux) == 1 and vx == 0 else 0
    # A sample on the line between two pixels takes the first; or, unscaled, that to its left.
    u0 = ux * across - (step if step else 1) / _ONE
    v0 = vx * across - (vy if step and abs(vy) == 1 else 1) / _ONE
    if step > 0 and uy == 0 and vy == 1 and not tinted and figure.blend == ALPHA:
        x, y = item.left + frame.left - math.floor(u0), frame.top - math.floor(v0 + above)
        blend_frame(canvas, frame, x, y, top, bottom, figure.edges)
        return
    du, dv = int64(ux * _ONE), int64(vx * _ONE)
    for y in range(top, bottom):
        u = math.floor((u0 + uy * (y + above) - frame.left) * _ONE) + du * (left - item.left)
        v = math.floor((v0 + vy * (y + above) - frame.top) * _ONE) + dv * (left - item.left)
        column, row = u >> 16, v >> 16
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
                    s, t = u + du * (x + i) >> 16, v + dv * (x + i) >> 16
                    inside = s | t | width - 1 - s | height - 1 - t >= 0
                    line[i] = texels[t * width + s] if inside else 0
                pixels = load(line, 0, LANES)
            if nonzero(pixels):
                pixels = _ordered(canvas, times(pixels, tints) if tinted else pixels)
                address = pixel_address(canvas, left + x, y)
                if figure.blend >= SUBTRACT:
                    _combine_at(figure.blend, pixels, address, room)
                else:
                    blend_at(canvas, figure.blend, pixels, address, room)
