"""Paints a `IndexedImage`: looks its cells up in the palette, enlarges them, and blends them."""

from typing import Any

import numpy as np
import numpy.typing as npt
from numpy import uint8, uint32

from ..native.jit import Callback, inline
from ..native.memory import address_of, array_at, call, prefetch, stack_array, start_of
from ..native.simd import convert, gather, load, maximum, minimum, nonzero, splat, store
from ..native.structs import Struct
from .blending import (
    ALPHA,
    COPY,
    LANES,
    OPAQUE,
    REPLACE,
    Pixels,
    blend_span,
    premultiply,
    swap_red_and_blue,
    times,
)
from .canvas import Canvas, DrawItem, pixel_address
from .primitives import BLENDS, IndexedImage, Record, Transform

Bytes = npt.NDArray[np.uint8]


class FieldBatchStruct(Struct):
    cells: int
    cells_step: int
    cells_pitch: int
    mask: int
    mask_step: int
    mask_pitch: int
    palettes: int
    palettes_step: int
    rows: int
    columns: int
    pixel: int
    mode: int
    reserved: int
    filler: int
    filler_argument: int


_CHUNK = 2048
_AHEAD = 1024
_ROOM = _CHUNK + LANES


def pack(field: IndexedImage) -> tuple[int, ...]:
    """The field as the integers that `paint` reads."""
    return (
        *_locate(field.cells),
        *((0, 0, 0) if field.mask is None else _locate(field.mask)),
        *_locate(field.palettes)[:2],
        *field.cells.shape[1:],
        field.pixel,
        BLENDS.index(field.blend),
        -1 if field.reserved is None else field.reserved.start,
        *field.filler,
    )


def _locate(array: npt.NDArray[Any]) -> tuple[int, int, int]:
    return address_of(array), array.strides[0] if len(array) > 1 else 0, array.strides[1]


@inline
def prepare_palette(palette: Pixels, place: Record, bgr: int, colors: Pixels) -> bool:
    """Tint, premultiply and reorder the palette into `colors`. Returns whether it is opaque."""
    tint = np.int64(place.tint)
    alpha = np.int64((tint >> 24) * place.opacity + 0.5)
    tints = splat(uint32(tint & 0xFFFFFF | alpha << 24), LANES)
    common = tints
    for i in range(0, 256, LANES):
        entries = premultiply(times(load(palette, i, LANES), tints))
        common &= entries
        store(colors, i, swap_red_and_blue(entries) if bgr else entries)
    return not nonzero(common & OPAQUE ^ OPAQUE)


@inline
def _look_up(cells: Bytes, colors: Pixels, out: Pixels) -> None:
    """`out[x] = colors[cells[x]]`, quick where the cells are cold."""
    x, cold = 0, splat(colors[0], 32)
    while x + 32 <= len(cells):
        prefetch(start_of(out) + 4 * x + _AHEAD)
        prefetch(start_of(out) + 4 * x + _AHEAD + 64)
        store(out, x, gather(colors, cells, x, 32, 1) if nonzero(load(cells, x, 32)) else cold)
        x += 32
    while x + LANES <= len(cells):
        store(out, x, gather(colors, cells, x, LANES, 1))
        x += LANES
    while x < len(cells):
        out[x] = colors[cells[x]]
        x += 1


@inline
def _stretch(values: Any, columns: Pixels, count: int, out: Any) -> None:
    """`out[x] = values[columns[x]]`, up to the next whole vector."""
    for x in range(0, count, LANES):
        store(out, x, gather(values, columns, x, LANES, 1))


@inline
def row_at(field: Record, item: Record, y: int, zoom: float) -> int:
    """The row of cells that shows at `y`."""
    return maximum(field.rows - 1 - int((item.bottom - y - 0.5) / zoom), 0)


@Callback
def paint(item_at: int, canvas_at: int, top: int, bottom: int) -> None:
    item, canvas = array_at(item_at, 1, DrawItem)[0], array_at(canvas_at, 1, Canvas)[0]
    field, place = (
        array_at(item.batch, 1, FieldBatchStruct)[0],
        array_at(item.place, 1, Transform)[0],
    )
    colors, columns = stack_array(256, uint32), stack_array(_ROOM, uint32)
    line, bytes_line = stack_array(_ROOM, uint32), stack_array(_ROOM, uint8)

    palette = array_at(field.palettes + item.slot * field.palettes_step, 256, uint32)
    solid = prepare_palette(palette, place, canvas.bgr, colors)
    covers = field.mode == COPY or (solid and field.mode == ALPHA and not field.mask)
    mode = REPLACE if covers else field.mode
    zoom = field.pixel * place.scale
    plain = zoom == 1 and not field.mask
    direct = plain and covers
    if direct:
        for i in range(0, 256, LANES):
            store(colors, i, load(colors, i, LANES) & ~canvas.opaque | canvas.spare)
    indexed = canvas.indices != 0 and field.reserved >= 0
    if field.filler:
        first, last = row_at(field, item, top, zoom), row_at(field, item, bottom - 1, zoom)
        call(field.filler, (field.filler_argument, item.slot, first, last + 1))

    for left in range(maximum(item.left, 0), minimum(item.right, canvas.width), _CHUNK):
        count = minimum(_CHUNK, minimum(item.right, canvas.width) - left)
        first = left - item.left
        if indexed or not plain:
            for x in range(count + LANES):
                columns[x] = minimum(np.int64((first + x + 0.5) / zoom), field.columns - 1)
        shown = -1
        for y in range(top, bottom):
            row = row_at(field, item, y, zoom)
            cells_at = field.cells + item.slot * field.cells_step + row * field.cells_pitch
            cells = array_at(cells_at, field.columns, uint8)
            target = array_at(pixel_address(canvas, left, y), count, uint32)
            if row != shown:
                shown = row
                if not plain:
                    _stretch(cells, columns, count, bytes_line)
                start = cells_at + first if plain else start_of(bytes_line)
                _look_up(array_at(start, count, uint8), colors, target if direct else line)
                if field.mask:
                    mask_at = field.mask + item.slot * field.mask_step + row * field.mask_pitch
                    _stretch(array_at(mask_at, field.columns, uint8), columns, count, bytes_line)
                    for x in range(0, count, LANES):
                        cover = convert(load(bytes_line, x, LANES), uint32) * 0x01010101
                        store(line, x, times(load(line, x, LANES), cover))
            if not direct:
                blend_span(canvas, mode, line, start_of(target), count)
            if indexed:
                indices = array_at(canvas.indices + y * canvas.indices_pitch + left, count, uint8)
                for x in range(count):
                    cell = cells[columns[x]]
                    if (target[x] ^ palette[cell]) & 0xFFFFFF == 0 and colors[cell] >> 24 == 255:
                        indices[x] = field.reserved + cell
