"""Lists the quads of a 2D view, by the CPU painters' rules, in one pass over the sprites."""

import math
from typing import Any

import numpy as np
from numpy import float32, uint8, uint32

from ...native.jit import INT, array, helper, int64, kernel
from ...native.memory import array_at, call, start_of
from ...native.simd import lane, load, maximum, minimum, splat, store
from ..blending import LANES, Pixels, times
from ..canvas import ITEM, Data
from ..field_painter import _FIELD, _prepare_palette, _row
from ..primitives import (
    COLOR,
    COS,
    FRAME,
    GROUP,
    GROUP_SIZE,
    HEIGHT,
    PLACE,
    REACH,
    SIN,
    TAIL,
    WIDTH,
    Record,
    Records,
    X,
    Y,
)
from ..sprite_painters import BATCH
from ..texture import IMAGE
from .records import ADDRESS, BLOCK, FIELD, FLAT, LINE, QUAD, STAMP, STYLE

_GROUP_BYTES = GROUP.itemsize


@helper
def _box(quad: Record, x: int, y: int, width: int, height: int, look: int) -> None:
    """About the pixel at x and y."""
    quad.x, quad.y = x - (width >> 1), y - (height >> 1)
    quad.width, quad.height, quad.look = width, height, look


@helper
def _textured(
    quad: Record, batch: Record, style: Record, data: Data, i: int, x: float, y: float
) -> None:
    reach, cos, sin, frame = data[REACH * GROUP_SIZE + i], 1.0, 0.0, 0
    width, height = reach * batch.width, reach * batch.height
    if batch.shaped:
        width, height = data[WIDTH * GROUP_SIZE + i] * 1.0, data[HEIGHT * GROUP_SIZE + i] * 1.0
        cos, sin = data[COS * GROUP_SIZE + i] * 1.0, data[SIN * GROUP_SIZE + i] * 1.0
        frame = minimum(maximum(int64(data[FRAME * GROUP_SIZE + i]), 0), batch.frames - 1)
    if style.kind == STAMP and sin == 0 and cos > 0 and 0 <= width < batch.stamp_count - 0.5:
        stamps = array_at(batch.stamps, batch.frames * batch.stamp_count, IMAGE)
        stamp = stamps[frame * batch.stamp_count + int64(width + 0.5)]
        if stamp.width:
            look = STAMP | style.flags | style.texels + stamp.start << ADDRESS
            _box(quad, math.floor(x), math.floor(y), int64(stamp.width), int64(stamp.height), look)
            return
    if batch.snap:
        across, down = maximum(int64(width + 0.5), 1), maximum(int64(height + 0.5), 1)
        x, y = math.floor(x) + (across & 1) / 2, math.floor(y) + (down & 1) / 2
        width, height = across * 1.0, down * 1.0
    quad.x, quad.y, quad.width, quad.height = x, y, width, height
    quad.a, quad.b, style.turned = cos, sin, 1
    quad.look = QUAD | style.flags | style.levels + frame * style.frame_words << ADDRESS


@helper
def _line(
    out: Records, count: int, batch: Record, flags: int, data: Data, i: int, left: int, up: int
) -> int:
    """A quad for each stretch of the tail. The first already has the line's colour."""
    color = splat(out[count].color, LANES)
    x, y = math.floor(data[X * GROUP_SIZE + i]), math.floor(data[Y * GROUP_SIZE + i])
    for point in range(batch.points):
        across = math.floor(data[(TAIL + 2 * point) * GROUP_SIZE + i]) - x
        down = math.floor(data[(TAIL + 2 * point + 1) * GROUP_SIZE + i]) - y
        share, quad = 1 - (point / batch.points) ** 2, out[count]
        width = maximum(int64(data[WIDTH * GROUP_SIZE + i] * share + 0.5), 1)
        quad.color = lane(times(color, splat(uint32(int64(255 * share) * 0x01010101), LANES)), 0)
        if across or down:
            quad.x, quad.y, quad.width, quad.height = left + x, up + y, across, down
            quad.a, quad.b, quad.look = width, minimum(point, 1), LINE | flags
            count += 1
        elif not point:
            _box(quad, left + x, up + y, width, width, BLOCK | flags)
            count += 1
        x, y = x + across, y + down
    return count


@helper
def _sprites(out: Records, count: int, item: Record, style: Record, view: Any) -> int:
    """Returns the new count, or -1 if `out` is too short."""
    batch, (view_x, view_y, width, height) = array_at(item.batch, 1, BATCH)[0], view
    number, length = array_at(batch.heads + 8 * item.slot, 1, int64)[0], batch.rows * GROUP_SIZE
    kind, flags = style.kind, style.flags
    while number >= 0:
        group = array_at(batch.groups + number * _GROUP_BYTES, 1, GROUP)[0]
        data = array_at(batch.data + 4 * number * length, length, float32)
        colors = array_at(start_of(data) + 4 * COLOR * GROUP_SIZE, GROUP_SIZE, uint32)
        number, left, up = group.next, group.x - view_x, group.y - view_y
        if count + GROUP_SIZE * maximum(batch.points, 1) > len(out):
            return -1
        for i in range(group.used):
            x, y = data[X * GROUP_SIZE + i] + left * 1.0, data[Y * GROUP_SIZE + i] + up * 1.0
            reach = data[REACH * GROUP_SIZE + i]
            outside = maximum(maximum(-x, x - width), maximum(-y, y - height))
            if not colors[i] or not outside <= reach + 2:
                continue
            quad = out[count]
            quad.color = colors[i]
            if kind == LINE:
                count = _line(out, count, batch, flags, data, i, left, up)
                continue
            if kind == BLOCK:
                size = maximum(int64(2 * reach + 0.5), 1)
                _box(quad, math.floor(x), math.floor(y), size, size, BLOCK | flags)
            else:
                _textured(quad, batch, style, data, i, x, y)
            count += 1
    return count


@helper
def _copy(source: int, target: int, count: int) -> None:
    old, new, x = array_at(source, count, uint8), array_at(target, count, uint8), 0
    while x + 16 <= count:
        store(new, x, load(old, x, 16))
        x += 16
    while x < count:
        new[x] = old[x]
        x += 1


@helper
def _field(quad: Record, words: Pixels, used: int, item: Record, flags: int, view: Any) -> int:
    """Add to `words` the palette, the byte of the cells at which each column and each row of
    pixels starts, and the rows of cells that show, each followed by its mask.

    Returns the words that are then used, and adds nothing if they would not fit.
    """
    field, place = array_at(item.batch, 1, _FIELD)[0], array_at(item.place, 1, PLACE)[0]
    left, top, zoom = maximum(item.left, 0), maximum(item.top, 0), field.pixel * place.scale
    width, height = minimum(item.right, view[2]) - left, minimum(item.bottom, view[3]) - top
    first, last = _row(field, item, top, zoom), _row(field, item, top + height - 1, zoom)
    west = minimum(int64((left - item.left + 0.5) / zoom), field.columns - 1)
    east = minimum(int64((left - item.left + width - 0.5) / zoom), field.columns - 1)
    cells, columns = used + 256 + width + height, east + 1 - west
    pitch = 2 * columns if field.mask else columns
    end = cells + (pitch * (last + 1 - first) + 3 >> 2)
    if end > len(words):
        return end

    palette = array_at(field.palettes + item.slot * field.palettes_step, 256, uint32)
    _prepare_palette(palette, place, 0, array_at(start_of(words) + 4 * used, 256, uint32))
    for x in range(width):
        column = minimum(int64((left - item.left + x + 0.5) / zoom), field.columns - 1)
        words[used + 256 + x] = column - west
    for y in range(height):
        words[cells - height + y] = 4 * cells + (_row(field, item, top + y, zoom) - first) * pitch
    if field.filler:
        call(field.filler, (field.filler_argument, item.slot, first, last + 1))
    for row in range(first, last + 1):
        target = start_of(words) + 4 * cells + (row - first) * pitch
        source = field.cells + item.slot * field.cells_step + row * field.cells_pitch
        _copy(source + west, target, columns)
        if field.mask:
            source = field.mask + item.slot * field.mask_step + row * field.mask_pitch
            _copy(source + west, target + columns, columns)
    quad.x, quad.y, quad.width, quad.height = left, top, width, height
    quad.a, quad.b, quad.look = pitch - columns, 0, FIELD | flags | used << ADDRESS
    return end


@kernel(array(ITEM), array(STYLE), array(FLAT), array(uint32), array(np.int64), *[INT] * 4)
def list_quads(
    items: Records,
    styles: Records,
    out: Records,
    words: Pixels,
    ends: Any,
    x: int,
    y: int,
    width: int,
    height: int,
) -> tuple[int, int]:
    """Each item has a style, and gets in `ends` the count of quads up to its last.

    Returns the count, or -1 if `out` is too short, and the words that are needed.
    """
    count, used, view = 0, 0, (x, y, width, height)
    for i in range(len(items)):
        if count == len(out):
            return -1, used
        if styles[i].kind == FIELD:
            used = _field(out[count], words, used, items[i], styles[i].flags, view)
            count += 1
        else:
            count = _sprites(out, count, items[i], styles[i], view)
            if count < 0:
                break
        ends[i] = count
    return count, used
