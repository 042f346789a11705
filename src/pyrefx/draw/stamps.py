"""Paints textured sprites: as a ready-scaled stamp where one fits, and else as a quad."""

from collections.abc import Callable

from numpy import int32, uint32

from ..native.jit import helper, int64
from ..native.memory import array_at, prefetch, stack_array
from ..native.simd import (
    convert,
    gather,
    load,
    lowest_bit,
    maximum,
    minimum,
    shuffle,
    splat,
    store,
    where,
)
from .blending import ADD, LANES, RGB, Pixels, lay, plus, times
from .canvas import Data, Integers, pixel_address
from .primitives import COS, FRAME, GROUP_SIZE, REACH, SIN, WIDTH, Record
from .quads import quad
from .texture import IMAGE

_FIELDS = IMAGE.itemsize // 4
_NUMBER, _SOURCE, _PITCH, _ROWS, _LEFT, _TOP, _END = range(0, 7 * GROUP_SIZE, GROUP_SIZE)


def _adder(lanes: int) -> Callable[..., None]:
    """Adds a strip of a stamp, `lanes` wide: the tightest loop that there is."""

    def add(
        source: int, pitch: int, target: int, step: int, rows: int, color: int, ahead: int
    ) -> None:
        tint = splat(color, lanes)
        for _ in range(rows):
            if lanes <= 16:
                prefetch(target + ahead)
                prefetch(target + ahead + 4 * lanes - 4)
            pixels, over = (
                array_at(target, lanes, uint32),
                load(array_at(source, lanes, uint32), 0, lanes),
            )
            if color != 0xFFFFFFFF:
                over = times(over, tint)
            store(pixels, 0, plus(over & RGB, load(pixels, 0, lanes)))
            source, target = source + 4 * pitch, target + step

    add.__qualname__ += str(lanes)
    return helper(add)


_add_32, _add_16, _add_8 = map(_adder, (32, 16, 8))


@helper
def _stamp(
    canvas: Record,
    mode: int,
    source: int,
    pitch: int,
    target: int,
    rows: int,
    color: int,
    ahead: int,
) -> None:
    """Whole padded rows. `ahead` leads from a pixel to the like pixel of a later sprite."""
    step, x = canvas.pitch, 0
    if mode == ADD:
        while x + 32 <= pitch:
            _add_32(source + 4 * x, pitch, target + 4 * x, step, rows, color, ahead)
            x += 32
        if x + 16 <= pitch:
            _add_16(source + 4 * x, pitch, target + 4 * x, step, rows, color, ahead)
            x += 16
        if x < pitch:
            _add_8(source + 4 * x, pitch, target + 4 * x, step, rows, color, ahead)
        return
    tint = splat(color, LANES)
    for _ in range(rows):
        texels, pixels = array_at(source, pitch, uint32), array_at(target, pitch, uint32)
        prefetch(target + ahead)
        prefetch(target + ahead + 4 * pitch - 4)
        for x in range(0, pitch, LANES):
            over, under = load(texels, x, LANES), load(pixels, x, LANES)
            over = over if color == 0xFFFFFFFF else times(over, tint)
            store(
                pixels,
                x,
                lay(mode, over, under, canvas.opaque, canvas.spare),
            )
        source, target = source + 4 * pitch, target + step


@helper
def _look_up(
    batch: Record,
    width: int,
    top: int,
    bottom: int,
    data: Data,
    i: int,
    xs: Integers,
    ys: Integers,
    plan: Integers,
) -> None:
    """Plan the stamps of a vector of sprites. One over the canvas's side gets -1 rows."""
    size, frame = load(data, REACH * GROUP_SIZE + i, LANES) * batch.width, splat(int32(0), LANES)
    if batch.rows > FRAME:
        upright = (load(data, SIN * GROUP_SIZE + i, LANES) == 0) & (
            load(data, COS * GROUP_SIZE + i, LANES) > 0
        )
        size = where(upright, load(data, WIDTH * GROUP_SIZE + i, LANES), 0)
        frame = convert(load(data, FRAME * GROUP_SIZE + i, LANES), int32)
    size = convert(where((size >= 0) & (size < batch.stamp_count - 0.5), size, 0) + 0.5, int32)
    number = minimum(maximum(frame, 0), batch.frames - 1) * batch.stamp_count + minimum(
        size, batch.stamp_count - 1
    )
    store(plan, _NUMBER + i, number * _FIELDS)
    table = array_at(batch.stamps, batch.frames * batch.stamp_count * _FIELDS, int32)
    found = gather(table, plan, _NUMBER + i, LANES, 2)
    start, across = shuffle(found, 2, "0"), shuffle(found, 2, "1") & 0xFFFF
    down, pitch = shuffle(found, 2, "1") >> 16, across + LANES - 1 & -LANES
    left, up = load(xs, i, LANES) - (across >> 1), load(ys, i, LANES) - (down >> 1)
    first = maximum(up, top)
    fits = (across > 0) & (left >= 0) & (left + pitch <= width)
    store(plan, _NUMBER + i, where(across > 0, number, -1))
    store(plan, _SOURCE + i, start + (first - up) * pitch)
    store(plan, _PITCH + i, pitch)
    store(plan, _ROWS + i, where(fits, maximum(minimum(up + down, bottom) - first, 0), -1))
    store(plan, _LEFT + i, left)
    store(plan, _TOP + i, first)


@helper
def textured(
    batch: Record,
    canvas: Record,
    top: int,
    bottom: int,
    data: Data,
    bits: int,
    xs: Integers,
    ys: Integers,
    colors: Pixels,
) -> None:
    plan, texels = stack_array(_END, int32), batch.texels + 4 * canvas.bgr * batch.texel_count
    for i in range(0, GROUP_SIZE, LANES):
        if bits >> i & 255:
            _look_up(batch, canvas.width, top, bottom, data, i, xs, ys, plan)
    lead = bits & bits - 1  # runs three sprites ahead, to fetch their pixels early
    lead &= lead - 1
    while bits:
        i = lowest_bit(bits)
        bits, lead = bits & bits - 1, lead & lead - 1
        if plan[_ROWS + i] < 0:  # sampled at its own size, a stamp gives the same pixels
            quad(
                batch,
                canvas,
                top,
                bottom,
                data,
                i,
                int64(xs[i]),
                int64(ys[i]),
                colors[i],
                int64(plan[_NUMBER + i]),
            )
            continue
        later = lowest_bit(lead) if lead else i
        target = pixel_address(canvas, plan[_LEFT + i], plan[_TOP + i])
        ahead = pixel_address(canvas, plan[_LEFT + later], plan[_TOP + later]) - target
        source, pitch, rows = (
            texels + 4 * plan[_SOURCE + i],
            int64(plan[_PITCH + i]),
            int64(plan[_ROWS + i]),
        )
        _stamp(canvas, batch.mode, source, pitch, target, rows, colors[i], ahead)
