"""Lists the quads of a 2D view, by the CPU rasterizers' rules, in one pass over the sprites."""

import math
from typing import Any

import numpy as np
from numpy import float32, int32, uint8, uint32

from ...native.jit import INT, array, inline, int64, kernel
from ...native.memory import array_at, call, stack_array, start_of
from ...native.simd import (
    Vec,
    convert,
    floor,
    lane,
    load,
    lowest_bit,
    mask_bits,
    maximum,
    minimum,
    splat,
    store,
)
from ..blending import LANES, Pixels, times
from ..canvas import Data, DrawItem
from ..indexed_image import FieldBatchStruct, prepare_palette, row_at
from ..particles.batch import (
    BatchStruct,
    data_at,
    first_group,
    group_at,
    shape_of,
    snapped,
    tail_share,
)
from ..particles.prescaled import stamps_of
from ..primitives import CHUNK_SIZE, REACH, TAIL, WIDTH, Record, Records, Transform, X, Y
from .records import ADDRESS, BLOCK, FIELD, LINE, QUAD, STAMP, FlatStruct, StyleStruct

_TOP, _ACROSS, _DOWN, _LOOK, _END = range(CHUNK_SIZE, 6 * CHUNK_SIZE, CHUNK_SIZE)


@inline
def _turned(
    quad: Record, batch: Record, style: Record, data: Data, i: int, x: float, y: float
) -> None:
    width, height, cos, sin, frame = shape_of(batch, data, i)
    if batch.snap:
        x, width = snapped(math.floor(x), width)
        y, height = snapped(math.floor(y), height)
    quad.x, quad.y, quad.width, quad.height = x, y, width, height
    quad.a, quad.b, style.turned = cos, sin, 1
    quad.look = QUAD | style.flags | style.levels + frame * style.frame_words << ADDRESS


@inline
def _line(
    out: Records, count: int, batch: Record, flags: int, data: Data, i: int, left: int, up: int
) -> int:
    """A quad for each stretch of the tail. The first already has the line's colour."""
    color = splat(out[count].color, LANES)
    x, y = math.floor(data[X * CHUNK_SIZE + i]), math.floor(data[Y * CHUNK_SIZE + i])
    for point in range(batch.points):
        across = math.floor(data[(TAIL + 2 * point) * CHUNK_SIZE + i]) - x
        down = math.floor(data[(TAIL + 2 * point + 1) * CHUNK_SIZE + i]) - y
        share, quad = tail_share(batch, point), out[count]
        width = maximum(int64(data[WIDTH * CHUNK_SIZE + i] * share + 0.5), 1)
        quad.color = lane(times(color, splat(uint32(int64(255 * share) * 0x01010101), LANES)), 0)
        if across or down:
            quad.x, quad.y, quad.width, quad.height = left + x, up + y, across, down
            quad.a, quad.b, quad.look = width, minimum(point, 1), LINE | flags
            count += 1
        elif not point:
            quad.x, quad.y = left + x - (width >> 1), up + y - (width >> 1)
            quad.width, quad.height, quad.look = width, width, BLOCK | flags
            count += 1
        x, y = x + across, y + down
    return count


@inline
def _plan(batch: Record, style: Record, data: Data, i: int, x: Vec, y: Vec, boxes: Data) -> int:
    """Work out the boxes and looks of a vector of blocks or stamps, about the pixels at x and y.

    Returns a bit for each that has one.
    """
    looks = array_at(start_of(boxes) + 4 * _LOOK, CHUNK_SIZE, int32)
    if style.kind == BLOCK:
        across = down = maximum(
            convert(load(data, REACH * CHUNK_SIZE + i, LANES) * 2 + 0.5, int32), 1
        )
        look = splat(int32(BLOCK | style.flags), LANES)
    else:
        start, across, down = stamps_of(batch, data, i)
        look = start + style.texels << ADDRESS | STAMP | style.flags
    store(boxes, i, x - convert(across >> 1, float32))
    store(boxes, _TOP + i, y - convert(down >> 1, float32))
    store(boxes, _ACROSS + i, convert(across, float32))
    store(boxes, _DOWN + i, convert(down, float32))
    store(looks, i, look)
    return mask_bits(across > 0) << i


@inline
def _sprites(out: Records, count: int, item: Record, style: Record, view: Any) -> int:
    """Returns the new count, or -1 if `out` is too short."""
    batch, (view_x, view_y, width, height) = array_at(item.batch, 1, BatchStruct)[0], view
    number, kind, boxes = first_group(batch, item.slot), style.kind, stack_array(_END, float32)
    looks = array_at(start_of(boxes) + 4 * _LOOK, CHUNK_SIZE, uint32)
    while number >= 0:
        group = group_at(batch, number)
        data, colors = data_at(batch, number)
        number, left, up = group.next, group.x - view_x, group.y - view_y
        if count + CHUNK_SIZE * maximum(batch.points, 1) > len(out):
            return -1
        bits = boxed = 0
        for i in range(0, group.used, LANES):
            xs = floor(load(data, X * CHUNK_SIZE + i, LANES)) + left
            ys = floor(load(data, Y * CHUNK_SIZE + i, LANES)) + up
            outside = maximum(maximum(0 - xs, xs - width), maximum(0 - ys, ys - height))
            near = outside <= load(data, REACH * CHUNK_SIZE + i, LANES) + 3
            bits |= mask_bits(near & (load(colors, i, LANES) != 0)) << i
            if kind <= STAMP:
                boxed |= _plan(batch, style, data, i, xs, ys, boxes)
        while bits:
            i, bits = lowest_bit(bits), bits & bits - 1
            quad = out[count]
            quad.color = colors[i]
            if boxed >> i & 1:
                quad.x, quad.y, quad.look = boxes[i], boxes[_TOP + i], looks[i]
                quad.width, quad.height = boxes[_ACROSS + i], boxes[_DOWN + i]
            elif kind == LINE:
                count = _line(out, count, batch, style.flags, data, i, left, up) - 1
            else:
                x, y = data[X * CHUNK_SIZE + i] + left * 1.0, data[Y * CHUNK_SIZE + i] + up * 1.0
                _turned(quad, batch, style, data, i, x, y)
            count += 1
    return count


@inline
def _copy(source: int, target: int, count: int) -> None:
    old, new, x = array_at(source, count, uint8), array_at(target, count, uint8), 0
    while x + 16 <= count:
        store(new, x, load(old, x, 16))
        x += 16
    while x < count:
        new[x] = old[x]
        x += 1


@inline
def _field(quad: Record, words: Pixels, used: int, item: Record, flags: int, view: Any) -> int:
    """Add to `words` the palette, the byte of the cells at which each column and each row of
    pixels starts, and the rows of cells that show, each followed by its mask.

    Returns the words that are then used, and adds nothing if they would not fit.
    """
    field, place = (
        array_at(item.batch, 1, FieldBatchStruct)[0],
        array_at(item.place, 1, Transform)[0],
    )
    left, top, zoom = maximum(item.left, 0), maximum(item.top, 0), field.pixel * place.scale
    width, height = minimum(item.right, view[2]) - left, minimum(item.bottom, view[3]) - top
    first, last = row_at(field, item, top, zoom), row_at(field, item, top + height - 1, zoom)
    west = minimum(int64((left - item.left + 0.5) / zoom), field.columns - 1)
    east = minimum(int64((left - item.left + width - 0.5) / zoom), field.columns - 1)
    cells, columns = used + 256 + width + height, east + 1 - west
    pitch = 2 * columns if field.mask else columns
    end = cells + (pitch * (last + 1 - first) + 3 >> 2)
    if end > len(words):
        return end

    palette = array_at(field.palettes + item.slot * field.palettes_step, 256, uint32)
    prepare_palette(palette, place, 0, array_at(start_of(words) + 4 * used, 256, uint32))
    for x in range(width):
        column = minimum(int64((left - item.left + x + 0.5) / zoom), field.columns - 1)
        words[used + 256 + x] = column - west
    for y in range(height):
        words[cells - height + y] = 4 * cells + (row_at(field, item, top + y, zoom) - first) * pitch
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


@kernel(
    array(DrawItem),
    array(StyleStruct),
    array(FlatStruct),
    array(uint32),
    array(np.int64),
    *[INT] * 4,
)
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
