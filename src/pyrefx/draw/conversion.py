"""Carries pixels between a target of any format and the 32-bit premultiplied scratch canvas."""

import numpy as np
from numpy import int32, uint8, uint16, uint32

from ..native.jit import Callback, helper, int64
from ..native.memory import array_at, stack_array, start_of
from ..native.simd import (
    counting,
    lane,
    load,
    minimum,
    nonzero,
    shuffle,
    splat,
    store,
    view,
    where,
)
from .blending import LANES, OPAQUE, RGB, Pixels, premultiply, unpremultiply
from .primitives import Record
from .targets import BITS, INDEXED

FORMAT = np.dtype(
    [
        ("carry", int64),  # the address of `carry`
        ("address", int64),
        ("pitch", int64),
        ("step", int64),
        ("layout", int64),
        ("channels", int64, 4),
        ("has_alpha", int64),
        ("packed", int64),  # whether channels are the bytes 0, 1, 2 (and 3) of each pixel
        ("colors", int64),  # the address of the colour of each 8-bit or 16-bit pixel value
        ("matches", int64),  # and of the way back: a cache of indices, or each channel's bits
    ]
)
MATCHES = 1 << 16
SPAN = 256
"""The most pixels that one call of `carry` takes."""


@helper
def _carry_bytes(form: Record, at: int, pixels: Pixels, count: int, back: bool) -> None:
    depth, x = 3 + form.has_alpha, 0
    if form.packed and depth == 3:
        raw = array_at(at, count * 3, uint8)
        while x + LANES <= count:
            if back:
                store(raw, x * 3, shuffle(view(load(pixels, x, LANES), uint8), 4, "012"))
            else:
                store(pixels, x, view(shuffle(load(raw, x * 3, 24), 3, "0122"), uint32) | OPAQUE)
            x += LANES
    unpacked = array_at(start_of(pixels), 4 * count, uint8)
    for channel in range(4 if x < count else 0):
        for i in range(x, count):
            if channel < depth:
                byte = array_at(at + i * form.step + form.channels[channel], 1, uint8)
                if back:
                    byte[0] = unpacked[4 * i + channel]
                else:
                    unpacked[4 * i + channel] = byte[0]
            else:
                unpacked[4 * i + 3] = 255


@helper
def _carry_bits(form: Record, at: int, pixels: Pixels, count: int, back: bool) -> None:
    raw, colors = array_at(at, count, uint16), array_at(form.colors, 1 << 16, uint32)
    bits = array_at(form.matches, 4 * 256, uint32)
    for x in range(count):
        if back:
            color = int64(pixels[x])
            value = bits[color & 255] | bits[256 + (color >> 8 & 255)]
            raw[x] = value | bits[512 + (color >> 16 & 255)] | bits[768 + (color >> 24)]
        else:
            pixels[x] = colors[raw[x]]


@helper
def _nearest(colors: Pixels, color: int) -> int:
    """The first of 256 entries at the least squared distance from `color`."""
    best = splat(int32(0x7FFFFFFF), LANES)
    for i in range(0, 256, LANES):
        entries = view(load(colors, i, LANES), int32)
        red = (entries & 255) - (color & 255)
        green = (entries >> 8 & 255) - (color >> 8 & 255)
        blue = (entries >> 16 & 255) - (color >> 16)
        distance = red * red + green * green + blue * blue
        best = minimum(best, distance << 8 | counting(int32, LANES) + i)
    least: int = lane(best, 0)
    for i in range(1, LANES):
        if lane(best, i) < least:
            least = lane(best, i)
    return least & 255


@helper
def _carry_indexed(form: Record, at: int, pixels: Pixels, count: int, back: bool) -> None:
    indices, colors = array_at(at, count, uint8), array_at(form.colors, 256, uint32)
    matches = array_at(form.matches, MATCHES, uint32)
    for x in range(count):
        if not back:
            pixels[x] = colors[indices[x]]
        elif (pixels[x] ^ colors[indices[x]]) & RGB:  # a pixel that still fits keeps its index
            # An entry is a colour and its index in one word, so threads can share the cache.
            color = pixels[x] & RGB
            slot = color * 0x9E3779B1 >> 16 & MATCHES - 1
            match = matches[slot]
            if match >> 8 != color:
                match = color << 8 | _nearest(colors, color)
                matches[slot] = match
            indices[x] = match & 255


@Callback
def carry(format_at: int, target_at: int, scratch_at: int, count: int, back: int) -> None:
    """Fetch `count` pixels into the scratch canvas, or put them `back`."""
    form = array_at(format_at, 1, FORMAT)[0]
    pixels = array_at(scratch_at, count + LANES - 1 & -LANES, uint32)
    straight = stack_array(SPAN, uint32) if form.has_alpha else pixels
    direct = form.has_alpha and form.packed and count % LANES == 0
    if direct:
        straight = array_at(target_at, count, uint32)
    # With alpha, putting back starts by fetching again: premultiplying loses precision, so a
    # pixel that was not painted on must keep its old bytes.
    for step in range(back & ~form.has_alpha, back + 1):
        if form.layout == BITS:
            _carry_bits(form, target_at, straight, count, step == 1)
        elif form.layout == INDEXED:
            _carry_indexed(form, target_at, straight, count, step == 1)
        elif not direct:
            _carry_bytes(form, target_at, straight, count, step == 1)
        for x in range(0, count if form.has_alpha and step == 0 else 0, LANES):
            old = unpainted = load(straight, x, LANES)
            new = load(pixels, x, LANES)
            if back and not nonzero(new & OPAQUE ^ OPAQUE):
                store(straight, x, new)
                continue
            if nonzero(old) and nonzero(old & OPAQUE ^ OPAQUE):
                unpainted = premultiply(old)
            if not back:
                store(pixels, x, unpainted)
            elif nonzero(new ^ unpainted):
                store(straight, x, where(new == unpainted, old, unpremultiply(new)))
