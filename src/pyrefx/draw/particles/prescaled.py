"""Paints textured sprites: as a ready-scaled stamp where one fits, and else as a quad."""

from collections.abc import Callable

from numpy import int32, uint32

from ...native.jit import inline, int64
from ...native.memory import array_at, prefetch, stack_array
from ...native.simd import (
    Vec,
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
from ...native.structs import Int32, Struct, UInt32
from ..blending import ADD, LANES, RGB, blend_at, plus, times
from ..canvas import Data, Hits, Integers, pixel_address
from ..primitives import CHUNK_SIZE, COS, FRAME, REACH, SIN, WIDTH, Record, Records
from .rotated import paint_turned
from .texture import ImageStruct

QUEUE, _TILES = 512, 256


class QueuedStruct(Struct):
    """A stamp that waits to be painted. The `rows` of a queue's first entry count the others."""

    source: Int32
    pitch: Int32
    width: Int32
    rows: Int32
    left: Int32
    top: Int32
    tile: Int32
    sort_key: Int32
    color: UInt32


_FIELDS = ImageStruct.itemsize // 4
_SHOWN, _SOURCE, _PITCH, _ROWS, _LEFT, _TOP, _END = range(0, 7 * CHUNK_SIZE, CHUNK_SIZE)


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
            pixels = array_at(target, lanes, uint32)
            over = load(array_at(source, lanes, uint32), 0, lanes)
            if color != 0xFFFFFFFF:
                over = times(over, tint)
            store(pixels, 0, plus(over & RGB, load(pixels, 0, lanes)))
            source, target = source + 4 * pitch, target + step

    add.__qualname__ += str(lanes)
    return inline(add)


_add_32, _add_16, _add_8 = map(_adder, (32, 16, 8))


@inline
def _add_pair(source: int, target: int, step: int, ahead: int) -> None:
    """Two untinted rows of a stamp that is one vector wide."""
    prefetch(target + ahead)
    prefetch(target + ahead + 4 * LANES - 4)
    prefetch(target + step + ahead)
    prefetch(target + step + ahead + 4 * LANES - 4)
    upper, lower = array_at(target, LANES, uint32), array_at(target + step, LANES, uint32)
    texels, under = array_at(source, 2 * LANES, uint32), load(lower, 0, LANES)
    store(upper, 0, plus(load(texels, 0, LANES) & RGB, load(upper, 0, LANES)))
    store(lower, 0, plus(load(texels, LANES, LANES) & RGB, under))


@inline
def _stamp(canvas: Record, mode: int, source: int, target: int, stamp: Record, ahead: int) -> None:
    """`ahead` leads from a pixel to the like pixel of a later sprite."""
    pitch = int64(stamp.pitch)
    width = int64(stamp.width)
    rows = int64(stamp.rows)
    color = stamp.color
    step, done = canvas.pitch, 0
    if mode == ADD:
        while done + 32 <= width:
            _add_32(source + 4 * done, pitch, target + 4 * done, step, rows, color, ahead)
            done += 32
        if done + 16 <= width:
            _add_16(source + 4 * done, pitch, target + 4 * done, step, rows, color, ahead)
            done += 16
        if done + 8 <= width:
            _add_8(source + 4 * done, pitch, target + 4 * done, step, rows, color, ahead)
            done += 8
    for _ in range(rows if done < width else 0):
        texels, tint = array_at(source, pitch + LANES, uint32), splat(color, LANES)
        prefetch(target + ahead)
        prefetch(target + ahead + 4 * width - 4)
        for x in range(done, width, LANES):
            over = load(texels, x, LANES)
            blend_at(
                canvas,
                mode,
                over if color == 0xFFFFFFFF else times(over, tint),
                target + 4 * x,
                width - x,
            )
        source, target = source + 4 * pitch, target + step


@inline
def stamps_of(batch: Record, data: Data, i: int) -> tuple[Vec, Vec, Vec]:
    """For a vector of sprites, each one's stamp: its first texel, its width or 0, its height."""
    size, frame = load(data, REACH * CHUNK_SIZE + i, LANES) * batch.width, splat(int32(0), LANES)
    if batch.shaped:
        cos, sin = load(data, COS * CHUNK_SIZE + i, LANES), load(data, SIN * CHUNK_SIZE + i, LANES)
        size = where((sin == 0) & (cos > 0), load(data, WIDTH * CHUNK_SIZE + i, LANES), 0)
        frame = convert(load(data, FRAME * CHUNK_SIZE + i, LANES), int32)
    size = convert(where((size >= 0) & (size < batch.stamp_count - 0.5), size, 0) + 0.5, int32)
    first = minimum(maximum(frame, 0), batch.frames - 1) * batch.stamp_count
    places = stack_array(LANES, int32)
    store(places, 0, (first + minimum(size, batch.stamp_count - 1)) * _FIELDS)
    table = array_at(batch.stamps, batch.frames * batch.stamp_count * _FIELDS, int32)
    found = gather(table, places, 0, LANES, 2)
    return shuffle(found, 2, "0"), shuffle(found, 2, "1") & 0xFFFF, shuffle(found, 2, "1") >> 16


@inline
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
    """Plan the stamps of a vector of sprites. One that has no stamp gets -1 rows."""
    start, across, down = stamps_of(batch, data, i)
    pitch = across + LANES - 1 & -LANES
    left, up = load(xs, i, LANES) - (across >> 1), load(ys, i, LANES) - (down >> 1)
    first, hidden = maximum(up, top), maximum(0 - left, 0)
    shown = minimum(pitch, width - left) - hidden
    rows = where(shown > 0, maximum(minimum(up + down, bottom) - first, 0), 0)
    store(plan, _SOURCE + i, start + (first - up) * pitch + hidden)
    store(plan, _PITCH + i, pitch)
    store(plan, _SHOWN + i, shown)
    store(plan, _ROWS + i, where(across > 0, rows, -1))
    store(plan, _LEFT + i, left + hidden)
    store(plan, _TOP + i, first)


@inline
def _flush(canvas: Record, mode: int, texels: int, top: int, queue: Records) -> None:
    """Paint the queued stamps. Added light is the same in any order, so wide stamps of it are
    sorted into tiles, whose pixels then stay in the nearest cache."""
    count, turns, starts = queue[0].rows, stack_array(QUEUE, int32), stack_array(_TILES, int32)
    sorts = mode == ADD and count > _TILES // 8 and queue[1].pitch > 2 * LANES
    if sorts:
        store(starts, 0, splat(int32(0), _TILES))
        for number in range(1, count + 1):
            stamp = queue[number]
            stamp.tile = (stamp.top - top >> 6 & 3) << 6 | stamp.left >> 5 & 63
            stamp.sort_key = starts[stamp.tile]
            starts[stamp.tile] += 1
        total = 0
        for tile in range(_TILES):
            starts[tile], total = total, total + starts[tile]
    for number in range(1, count + 1):
        turns[starts[queue[number].tile] + queue[number].sort_key if sorts else number - 1] = number
    for turn in range(count):
        stamp, later = queue[turns[turn]], queue[turns[minimum(turn + 3, count - 1)]]
        target = pixel_address(canvas, stamp.left, stamp.top)
        ahead = pixel_address(canvas, later.left, later.top) - target
        source, step = texels + 4 * stamp.source, canvas.pitch
        small = stamp.pitch == LANES and stamp.width == LANES and stamp.rows == LANES
        if mode == ADD and small and stamp.color == 0xFFFFFFFF:  # the usual spark, unrolled
            _add_pair(source, target, step, ahead)
            _add_pair(source + 64, target + 2 * step, step, ahead)
            _add_pair(source + 128, target + 4 * step, step, ahead)
            _add_pair(source + 192, target + 6 * step, step, ahead)
        else:
            _stamp(canvas, mode, source, target, stamp, ahead)
    queue[0].rows = 0


@inline
def stamps(
    batch: Record, canvas: Record, top: int, bottom: int, hits: Hits, queue: Records
) -> None:
    data, bits, xs, ys, colors, is_last = hits
    plan, texels = stack_array(_END, int32), batch.texels + 4 * canvas.bgr * batch.texel_count
    for i in range(0, CHUNK_SIZE, LANES):
        if bits >> i & 255:
            _look_up(batch, canvas.width, top, bottom, data, i, xs, ys, plan)
    while True:
        count, i = int64(queue[0].rows), 0
        while bits and count < QUEUE - 1:
            i = lowest_bit(bits)
            if plan[_ROWS + i] < 0:
                break
            bits, count = bits & bits - 1, count + 1
            stamp = queue[count]
            stamp.source = plan[_SOURCE + i]
            stamp.pitch = plan[_PITCH + i]
            stamp.rows = plan[_ROWS + i]
            stamp.width = plan[_SHOWN + i]
            stamp.left, stamp.top, stamp.color = plan[_LEFT + i], plan[_TOP + i], colors[i]
        queue[0].rows, full = count, count == QUEUE - 1
        if full or (batch.mode != ADD if bits else is_last):
            _flush(canvas, batch.mode, texels, top, queue)
        if not bits:
            return
        if not full:
            paint_turned(batch, canvas, top, bottom, hits, i)
            bits &= bits - 1
