"""The rasterizers of transitions. They work on straight alpha, so what they do not mix stays exact."""

from typing import Annotated

import numpy as np
import numpy.typing as npt
from numpy import float32, int32, uint8, uint32

from ..draw.blending import LANES, RGB, alphas, plus, swap_red_and_blue, times
from ..draw.canvas import Canvas
from ..filters.pixel_math import (
    CHUNK,
    TURN,
    batch_of,
    clamp,
    copy_pixels,
    mirrored,
    mix,
    pick,
    plasma,
    ramp,
    sine,
    waves_in_row,
)
from ..native.jit import Callback, inline, int64
from ..native.memory import array_at, stack_array
from ..native.simd import (
    Vec,
    absolute,
    convert,
    floor,
    gather,
    greatest,
    load,
    mask_bits,
    maximum,
    minimum,
    nonzero,
    shuffle,
    splat,
    square_root,
    store,
    view,
    where,
)
from ..native.structs import Array, Struct
from .sampling import (
    PAIR_BYTES,
    PairStruct,
    blend,
    copy,
    new_row,
    old_row,
    ordered,
    out_row,
    read,
    sample,
    write,
)

# One of these follows the pair.


class SlideStruct(Struct):
    old_x: int
    old_y: int
    new_x: int
    new_y: int


class PatternStruct(Struct):
    table: int
    pitch: int
    rows: int
    pixel: int
    level: int
    gain: int


class FrontStruct(Struct):
    """Its `colors` are 256 pairs: a premultiplied char; and embers, with how much of the new picture
    shows in their top byte."""

    colors: int
    noise: int
    patches: int
    drift: int
    pixel: int
    x: float
    y: float
    radial: float
    across: float
    down: float
    rough: float
    zoom: float
    level: float
    width: float


class MosaicStruct(Struct):
    block: int
    x: int
    y: int
    share: int


class GateStruct(Struct):
    colors: int
    light: int
    pixel: int
    x: float
    y: float
    push: float
    wobble: float
    rings: float
    spin: float
    outer: float
    inner: float
    edge: float
    waves: Annotated[Array, np.int64, 9]


NOISE = 512
NOISE_PITCH = NOISE + LANES
"""A burn's noise is a square that runs on into its first rows and columns again."""

_STRETCH = 4 * LANES
_ALL = (1 << LANES) - 1

Floats = npt.NDArray[np.float32]


@inline
def _cells(x: int, pixel: int) -> Vec:
    """The middle of the art's pixel that holds each of the target's."""
    places = ramp(x) + 0.5
    return places if pixel == 1 else (floor(places / pixel) + 0.5) * pixel


@Callback
def slide(item_at: int, canvas_at: int, first: int, stop: int) -> None:
    """Each picture at its own offset. Between them they cover the target."""
    batch, canvas = batch_of(item_at), array_at(canvas_at, 1, Canvas)[0]
    pair, own = array_at(batch, 1, PairStruct)[0], array_at(batch + PAIR_BYTES, 1, SlideStruct)[0]
    for y in range(first + pair.top, stop + pair.top):
        for new in range(2):
            shift, source = (own.new_x, y - own.new_y) if new else (own.old_x, y - own.old_y)
            if 0 <= source < pair.height:
                row = new_row(pair, source) if new else old_row(pair, source)
                end = minimum(shift + pair.width, pair.left + canvas.width)
                copy(row, shift, out_row(pair, canvas, y), maximum(shift, pair.left), end)


@Callback
def pattern(item_at: int, canvas_at: int, first: int, stop: int) -> None:
    """A pixel changes as the level passes its entry in a repeating table."""
    batch, canvas = batch_of(item_at), array_at(canvas_at, 1, Canvas)[0]
    pair, own = array_at(batch, 1, PairStruct)[0], array_at(batch + PAIR_BYTES, 1, PatternStruct)[0]
    end = pair.left + canvas.width
    level, gain, period = own.level, own.gain, own.pitch - LANES
    for y in range(first + pair.top, stop + pair.top):
        old, new, out = old_row(pair, y), new_row(pair, y), out_row(pair, canvas, y)
        turns = array_at(own.table + y // own.pixel % own.rows * own.pitch, own.pitch, uint8)
        place = pair.left % period
        for x in range(pair.left, end, LANES):
            a, b = read(old, x, end - x), read(new, x, end - x)
            due = convert(load(turns, place, LANES), int32)
            if gain:
                pixels = blend(a, b, clamp(level - due * gain >> 4, 0, 256))
            else:
                pixels = where(due < level, b, a)
            write(out, x, pixels, end - x)
            place += LANES if place + LANES < period else LANES - period


@inline
def _noise_row(table_at: int, y: float, noise: Floats) -> float:
    """Fill `noise` from between two rows of the table. Returns its steepest slope."""
    table = array_at(table_at + 4 * NOISE_PITCH * (int64(y) % NOISE), 2 * NOISE_PITCH, float32)
    share, steepest = y - int64(y), splat(float32(0), LANES)
    for x in range(0, NOISE_PITCH, LANES):
        upper = load(table, x, LANES)
        store(noise, x, upper + (load(table, NOISE_PITCH + x, LANES) - upper) * share)
    for x in range(0, NOISE, LANES):
        steepest = maximum(steepest, absolute(load(noise, x + 1, LANES) - load(noise, x, LANES)))
    return greatest(steepest)


@inline
def _flicker(ember: Vec, xs: Vec, y: int, step: int, drift: int) -> Vec:
    """Embers are hot in patches, which crawl."""
    columns = convert(xs, int32)
    bend = sine(columns * (step * 3 // 2) + (y * step * 5 // 7 - drift), TURN / 4)
    heat = sine(columns * step + convert(bend, int32) + (drift - y * step * 9 // 7), 110)
    cool = times(ember, ember) >> 1 & 0x7F7F7F
    return mix(cool, ember, minimum(convert(heat, int32) + 180, 256))


@Callback
def front(item_at: int, canvas_at: int, first: int, stop: int) -> None:
    """The new picture lies where a field is below a level. A table colours the edge."""
    batch, canvas = batch_of(item_at), array_at(canvas_at, 1, Canvas)[0]
    pair, own = array_at(batch, 1, PairStruct)[0], array_at(batch + PAIR_BYTES, 1, FrontStruct)[0]
    end, pixel, colors = pair.left + canvas.width, own.pixel, array_at(own.colors, 512, uint32)
    center, radial, across = float32(own.x), float32(own.radial), float32(own.across)
    rough, zoom, width = float32(own.rough), float32(own.zoom), float32(own.width)
    fields, gain = stack_array(_STRETCH, float32), float32(254 / own.width)
    noise, places = stack_array(NOISE_PITCH, float32), stack_array(LANES, int32)
    for y in range(first + pair.top, stop + pair.top):
        old, new, out = old_row(pair, y), new_row(pair, y), out_row(pair, canvas, y)
        row, x, slope = (y // pixel + 0.5) * pixel, pair.left, own.radial + abs(own.across) + 1e-6
        if rough:
            slope += _noise_row(own.noise, row * zoom, noise) * rough * zoom
        rise, base = float32((row - own.y) * (row - own.y)), float32(row * own.down - own.level)
        stride = float32(1 / slope)
        while x < end:
            count = minimum(_STRETCH, end - x)
            low, high = splat(float32(1e30), LANES), splat(float32(-1e30), LANES)
            for i in range(0, count, LANES):
                xs = _cells(x + i, pixel)
                field = square_root((xs - center) * (xs - center) + rise) * radial
                field += xs * across + base
                if rough:
                    store(places, 0, convert(xs * zoom, int32) & NOISE - 1)
                    ends = gather(noise, places, 0, LANES, 2)
                    near, share = shuffle(ends, 2, "0"), xs * zoom - floor(xs * zoom)
                    field += (near + (shuffle(ends, 2, "1") - near) * share) * rough
                store(fields, i, field)
                low, high = minimum(low, field), maximum(high, field)
            behind, ahead = mask_bits(high <= 0) == _ALL, mask_bits(low >= width) == _ALL
            if behind or ahead:  # and the edge is at least this much further on
                gap = -fields[count - 1] if behind else fields[count - 1] - width
                count += maximum(int64(minimum(gap * stride, float32(1e6))) - pixel, 0) & -LANES
                copy(new if behind else old, 0, out, x, minimum(x + count, end))
            for i in range(0, 0 if behind or ahead else count, LANES):
                entry = convert(clamp(load(fields, i, LANES) * gain + 1, 0, 255), int32)
                a, b = read(old, x + i, count - i), read(new, x + i, count - i)
                pixels = where(entry == 0, b, a)
                if mask_bits(view(entry - 1, uint32) < 254):
                    store(places, 0, 2 * entry)
                    entries = gather(colors, places, 0, LANES, 2)
                    char, ember = shuffle(entries, 2, "0"), shuffle(entries, 2, "1")
                    pixels = blend(a, b, (ember >> 24) + (ember >> 31))
                    if own.noise:
                        if nonzero(ember & RGB):
                            xs = _cells(x + i, pixel)
                            ember = _flicker(ember, xs, int64(row), own.patches, own.drift)
                        rim = plus(char, ember)
                        rim = swap_red_and_blue(rim) if canvas.bgr else rim
                        pixels = plus(times(pixels, alphas(char) & RGB ^ -1), rim & RGB)
                write(out, x + i, pixels, count - i)
            x += count


@Callback
def mosaic(item_at: int, canvas_at: int, first: int, stop: int) -> None:
    """Each block takes the colour at its middle. A block's corner is at or before (x, y)."""
    batch, canvas = batch_of(item_at), array_at(canvas_at, 1, Canvas)[0]
    pair, own = array_at(batch, 1, PairStruct)[0], array_at(batch + PAIR_BYTES, 1, MosaicStruct)[0]
    end = pair.left + canvas.width
    block, share = own.block, splat(int32(own.share), LANES)
    for y in range(first + pair.top, stop + pair.top):
        out, within = out_row(pair, canvas, y), (y - own.y) % block
        if within and y > first + pair.top:
            start = out[0] + 4 * pair.left
            copy_pixels(start - canvas.pitch, start, canvas.width)
            continue
        source = minimum(maximum(y - within + block // 2, 0), pair.height - 1)
        old, new = old_row(pair, source), new_row(pair, source)
        for x in range(pair.left, end, LANES):
            places = convert((ramp(x - own.x) + 0.5) / block, int32) * block + (own.x + block // 2)
            places = clamp(places, 0, pair.width - 1)
            a = ordered(old, pick(array_at(old[0], pair.width, uint32), places))
            b = ordered(new, pick(array_at(new[0], pair.width, uint32), places))
            write(out, x, blend(a, b, share), end - x)


@inline
def _rimmed(glow: Vec, color: int, depth: Vec, cover: Vec) -> Vec:
    """The gate's edges are a line of its lightest colour, which deepens to either side."""
    rim = convert(clamp(430 - 0.7 * depth, 0, 256), int32)
    if not nonzero(rim):
        return glow
    light = splat(uint32(color), LANES)
    deep = times(times(light, light), times(light, light))
    return mix(glow, mix(deep, light, minimum(rim, cover) * rim >> 8), rim)


@Callback
def gate(item_at: int, canvas_at: int, first: int, stop: int) -> None:
    """Both pictures ripple. A ring of plasma spreads, with the new one inside it."""
    batch, canvas = batch_of(item_at), array_at(canvas_at, 1, Canvas)[0]
    pair, own = array_at(batch, 1, PairStruct)[0], array_at(batch + PAIR_BYTES, 1, GateStruct)[0]
    end = pair.left + canvas.width
    colors, pixel, bgr = array_at(own.colors, 256, uint32), own.pixel, canvas.bgr
    middle, half = float32((own.inner + own.outer) / 2), float32((own.outer - own.inner) / 2)
    wobble, push, edge = float32(own.wobble), float32(own.push), float32(own.edge)
    center, rings, spin = float32(own.x), float32(own.rings), float32(own.spin)
    width, height = float32(pair.width), float32(pair.height)
    acrosses, downs = stack_array(CHUNK, float32), stack_array(CHUNK, float32)
    radii, shades = stack_array(CHUNK, float32), stack_array(CHUNK, int32)
    columns, rows = stack_array(CHUNK, int32), stack_array(CHUNK, int32)
    for y in range(first + pair.top, stop + pair.top):
        out, row = out_row(pair, canvas, y), y - y % own.pixel
        if row < y and y > first + pair.top:
            start = out[0] + 4 * pair.left
            copy_pixels(start - canvas.pitch, start, canvas.width)
            continue
        level, waves = float32(row + pixel / 2), waves_in_row(own.waves, row)
        drop = float32(level - own.y)
        for start in range(pair.left, end, CHUNK):
            count = minimum(CHUNK, end - start)
            for i in range(0, count, LANES):
                xs = _cells(start + i, pixel)
                across, down = plasma(waves, convert(xs, int32))
                right, below = across * wobble + (xs - center), down * wobble + drop
                store(radii, i, right * right + below * below)
                store(acrosses, i, across)
                store(downs, i, down)
            for i in range(0, count, LANES):
                radius = square_root(load(radii, i, LANES))
                across, down = load(acrosses, i, LANES), load(downs, i, LANES)
                store(radii, i, radius - middle)
                if mask_bits(absolute(radius - middle) < half):
                    shade = square_root(radius) * rings + (across - down) * 45 + spin
                    store(shades, i, convert(shade, int32) & 255)
                store(columns, i, mirrored(across * push + _cells(start + i, pixel), width))
                store(rows, i, mirrored(down * push + level, height))
            for i in range(0, count, LANES):
                past = load(radii, i, LANES)
                depth = (half - absolute(past)) * edge
                cover = convert(clamp(depth, 0, 256), int32)
                pixels = view(cover, uint32)
                if nonzero(cover ^ 256):
                    pixels = sample(pair, past < 0, load(columns, i, LANES), load(rows, i, LANES))
                if mask_bits(absolute(past) < half):
                    glow = _rimmed(gather(colors, shades, i, LANES, 1), own.light, depth, cover)
                    glow = swap_red_and_blue(glow) if bgr else glow
                    pixels = blend(pixels, glow, cover) if nonzero(cover ^ 256) else glow
                write(out, start + i, pixels, count - i)
