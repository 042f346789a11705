"""Carries pixels between a target of any format and the 32-bit premultiplied scratch canvas."""

import functools
from collections.abc import Sequence
from typing import Annotated, Any

import numpy as np
from numpy import int32, uint8, uint16, uint32

from ..native.jit import Callback, inline
from ..native.memory import array_at, stack_array, start_of
from ..native.simd import (
    Vec,
    convert,
    gather,
    greatest,
    load,
    lowest_bit,
    mask_bits,
    maximum,
    multiply_high,
    nonzero,
    shuffle,
    splat,
    store,
    view,
    where,
)
from ..native.structs import Array, Struct
from .blending import LANES, OPAQUE, RGB, Pixels, premultiply, unpremultiply
from .primitives import Record
from .targets import BITS, BYTES, INDEXED


class FormatStruct(Struct):
    carry: int  # the address of `carry`
    address: int
    pitch: int
    step: int
    layout: int
    channels: Annotated[Array, np.int64, 4]
    has_alpha: int
    packed: int  # whether channels are the bytes 0, 1, 2 (and 3) of each pixel
    tables: int  # the address of `palette_tables` or `bit_factors`


_MATCHES, _TABLES = 1 << 16, 5
SPAN = 256
"""The most pixels that one call of `carry` takes."""


@inline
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


@functools.cache
def bit_factors(masks: tuple[int, ...]) -> Pixels:
    """What `_carry_bits` needs for a 16-bit format with these masks of red, green, blue and alpha.

    Each factor is two words: for red with blue, and for green with alpha.
    """
    columns = []
    for mask in masks[0], masks[2], masks[1], masks[3]:
        bits, lowest = mask.bit_count(), mask & -mask
        most = (1 << bits) - 1
        to_top = 1 << 16 - mask.bit_length() & 0xFFFF
        gain = round((255 << 7 + bits) / most) if mask else 0
        columns.append((to_top, most << 16 - bits, gain, most, lowest))
    return np.array(columns, uint16).T.copy().view(uint32)


@inline
def _factor(factors: Pixels, number: int) -> Vec:
    return view(splat(factors[number], LANES), uint16)


@inline
def _carry_bits(form: Record, at: int, pixels: Pixels, count: int, back: bool) -> None:
    """Both ways round exactly, with two channels in each 32 bits."""
    raw, factors = array_at(at, count, uint16), array_at(form.tables, 10, uint32)
    solid, first = 0 if form.has_alpha else OPAQUE, 6 if back else 0
    a, b = _factor(factors, first), _factor(factors, first + 1)
    c, d = _factor(factors, first + 2), _factor(factors, first + 3)
    if back:
        for x in range(0, count, LANES):
            both = view(load(pixels, x, LANES) | solid, uint16)
            low = multiply_high((both & 255) * a + 128, 257) * c
            packed = view(low | multiply_high((both >> 8) * b + 128, 257) * d, uint32)
            store(raw, x, convert(packed | packed >> 16, uint16))
        return
    low_gain, high_gain = _factor(factors, 4), _factor(factors, 5)
    for x in range(0, count, LANES):
        both = shuffle(load(raw, x, LANES), 1, "00")
        low = multiply_high(both * a & c, low_gain) + 64 >> 7
        high = multiply_high(both * b & d, high_gain) + 64 >> 7
        store(pixels, x, view(low | high << 8, uint32) | solid)


def palette_tables(palette: Sequence[Any]) -> Pixels:
    """For an 8-bit surface: its 256 colours, four rows of factors, and an empty cache of matches.

    A colour's red, green and blue times the first three rows, plus the last, is greatest for the
    first of the nearest entries, and has that entry's number, negated, in its low byte.
    """
    tables = np.zeros((_TABLES + _MATCHES // 256, 256), int32)
    colors = np.resize(np.fromiter(map(int, palette), ">u4").view(uint32), 256) | OPAQUE
    channels = colors.view(uint8).reshape(256, 4).T[:3].astype(int32)
    tables[0], tables[1:4] = colors.view(int32), 512 * channels
    tables[4] = -256 * (channels**2).sum(axis=0) - np.arange(256)
    tables[_TABLES, 0] = 1 << 8  # black's slot: zero there would mean "black is entry 0"
    return tables.view(uint32)


@inline
def _nearest(tables_at: int, color: int) -> int:
    factors, best = array_at(tables_at, _TABLES * 256, int32), splat(int32(-(1 << 31)), 32)
    red, green, blue = color & 255, color >> 8 & 255, color >> 16
    for i in range(256, 512, 32):
        score = load(factors, i, 32) * red + load(factors, 256 + i, 32) * green
        best = maximum(best, score + load(factors, 512 + i, 32) * blue + load(factors, 768 + i, 32))
    return -greatest(best) & 255


@inline
def _carry_indexed(form: Record, at: int, pixels: Pixels, count: int, back: bool) -> None:
    indices, colors = array_at(at, count, uint8), array_at(form.tables, 256, uint32)
    if not back:
        for x in range(0, count, LANES):
            store(pixels, x, gather(colors, indices, x, LANES, 1))
        return
    # A match is a colour and its index in one word, so threads can share the cache.
    matches, slots = (
        array_at(form.tables + 1024 * _TABLES, _MATCHES, uint32),
        stack_array(SPAN, uint32),
    )
    for x in range(0, count, LANES):
        store(slots, x, (load(pixels, x, LANES) & RGB) * 0x9E3779B1 >> 16)
    for x in range(0, count, LANES):
        new = load(pixels, x, LANES) & RGB
        changed = gather(colors, indices, x, LANES, 1) & RGB != new  # any other keeps its index
        if mask_bits(changed):
            found = gather(matches, slots, x, LANES, 1)
            old = convert(load(indices, x, LANES), uint32)
            store(indices, x, convert(where(changed, found, old), uint8))
            missed = mask_bits(changed & (found >> 8 != new))
            while missed:
                i, missed = x + lowest_bit(missed), missed & missed - 1
                color = pixels[i] & RGB
                indices[i] = index = _nearest(form.tables, color)
                matches[slots[i]] = color << 8 | index


@inline
def _copy_bytes(source: int, target: int, count: int) -> None:
    for i in range(count):
        array_at(target, count, uint8)[i] = array_at(source, count, uint8)[i]


@Callback
def carry(format_at: int, target_at: int, scratch_at: int, count: int, back: int) -> None:
    """Fetch `count` pixels into the scratch canvas, or put them `back`."""
    form, whole = array_at(format_at, 1, FormatStruct)[0], count + LANES - 1 & -LANES
    pixels = array_at(scratch_at, whole, uint32)
    straight = stack_array(SPAN, uint32) if form.has_alpha else pixels
    direct = form.has_alpha and form.packed and count == whole
    if direct:
        straight = array_at(target_at, count, uint32)
    # Narrow pixels go in whole vectors, so a ragged span of them goes by way of a copy.
    ragged = count * form.step if count < whole and form.layout != BYTES else 0
    raw_at = start_of(stack_array(SPAN, uint16)) if ragged else target_at
    _copy_bytes(target_at, raw_at, ragged)
    # With alpha, putting back starts by fetching again: premultiplying loses precision, so a
    # pixel that was not painted on must keep its old bytes.
    for step in range(back & ~form.has_alpha, back + 1):
        if form.layout == BITS:
            _carry_bits(form, raw_at, straight, whole, step == 1)
        elif form.layout == INDEXED:
            _carry_indexed(form, raw_at, straight, whole, step == 1)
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
    _copy_bytes(raw_at, target_at, ragged * back)
