"""Arithmetic on vectors of packed 32-bit pixels, alpha in the top byte, and the blend modes."""

import numpy as np
import numpy.typing as npt
from numpy import float32, int32, uint8, uint16, uint32

from ..native.jit import inline
from ..native.memory import array_at
from ..native.simd import (
    Vec,
    add_saturating,
    convert,
    load,
    load_some,
    maximum,
    multiply_high,
    nonzero,
    shuffle,
    store,
    store_some,
    view,
    where,
)
from .primitives import BLENDS, Record

ALPHA, ADD, MULTIPLY, SCREEN, COPY, REPLACE = range(len(BLENDS) + 1)
"""`COPY` skips clear pixels, as a sprite needs. `REPLACE` does not, as a field needs."""

RGB, OPAQUE = 0x00FFFFFF, 0xFF000000
LANES = 8

Pixels = npt.NDArray[np.uint32]


@inline
def times(a: Vec, b: Vec) -> Vec:
    """`a * b / 255` in each byte, rounded exactly."""
    a, b = view(a, uint16), view(b, uint16)
    low = multiply_high((a & 255) * (b & 255) + 128, 257)
    high = multiply_high((a >> 8) * (b >> 8) + 128, 257)
    return view(low | high << 8, uint32)


@inline
def plus(a: Vec, b: Vec) -> Vec:
    """`a + b` in each byte, stopping at 255."""
    return view(add_saturating(view(a, uint8), view(b, uint8)), uint32)


@inline
def alphas(pixels: Vec) -> Vec:
    """Each pixel's alpha in all four of its bytes."""
    return view(shuffle(view(pixels, uint8), 4, "3333"), uint32)


@inline
def swap_red_and_blue(pixels: Vec) -> Vec:
    return view(shuffle(view(pixels, uint8), 4, "2103"), uint32)


@inline
def premultiply(pixels: Vec) -> Vec:
    return times(pixels | OPAQUE, alphas(pixels))


@inline
def unpremultiply(pixels: Vec) -> Vec:
    """Back to straight alpha. Added light has colour but no alpha, so it gets enough to show."""
    value = view(pixels, int32)
    red, green, blue = value & 255, value >> 8 & 255, value >> 16 & 255
    alpha = maximum(maximum(red, green), maximum(blue, value >> 24 & 255))
    gain = convert(16711680.0 / convert(maximum(alpha, 1), float32), int32)  # 255 << 16
    red, green, blue = red * gain + 32768, green * gain + 32768, blue * gain + 32768
    return view(red >> 16 | green >> 8 & 0xFF00 | blue & 0xFF0000 | alpha << 24, uint32)


@inline
def blend_pixels(mode: int, source: Vec, under: Vec, opaque: int, spare: int) -> Vec:
    """Premultiplied `source` blended onto `under`, whose `opaque` bits must stay as `spare`."""
    if mode == ALPHA:
        result = plus(source, times(under, alphas(source) ^ -1))
    elif mode == ADD:
        result = plus(source & RGB, under)
    elif mode == SCREEN:
        result = plus(source & RGB, times(under, source & RGB ^ -1))
    elif mode == MULTIPLY:
        under |= opaque
        product = times(under, plus(source, alphas(source) ^ -1))
        result = plus(product, times(source, alphas(under) ^ -1))
    else:
        result = where(source == 0, under, source) if mode == COPY else source
    return result & ~opaque | spare


@inline
def blend_at(canvas: Record, mode: int, pixels: Vec, address: int, room: int) -> None:
    """Blend a vector onto the canvas at `address`, touching no more than `room` pixels."""
    target = array_at(address, room, uint32)
    under = load(target, 0, LANES) if room >= LANES else load_some(target, 0, LANES, room)
    pixels = blend_pixels(mode, pixels, under, canvas.opaque, canvas.spare)
    if room >= LANES:
        store(target, 0, pixels)
    else:
        store_some(target, 0, pixels, room)


@inline
def blend_span(canvas: Record, mode: int, source: Pixels, address: int, count: int) -> None:
    """Blend the first `count` of `source`; quickly, where they are clear or solid."""
    target, opaque, spare = array_at(address, count, uint32), canvas.opaque, canvas.spare
    for x in range(0, count, LANES):
        pixels = load(source, x, LANES)
        covers = mode == REPLACE or (mode == ALPHA and not nonzero(pixels & OPAQUE ^ OPAQUE))
        if covers and x + LANES <= count:
            store(target, x, pixels & ~opaque | spare)
        elif covers or nonzero(pixels):
            blend_at(canvas, mode, pixels, address + 4 * x, count - x)
