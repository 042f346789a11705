"""Paints water, a block at a time: finds its pixels, mirrors what stands near, and waves both."""

import math

from numpy import uint8, uint16, uint32

from ...draw.blending import ALPHA, LANES, Pixels, blend_pixels, plus, swap_red_and_blue, times
from ...draw.canvas import Canvas, DrawItem, ItemFlag, pixel_address
from ...draw.offscreen import paint_mask, paint_offscreen, restrict_items, start_offscreen
from ...draw.primitives import Record, Records
from ...engine.mask_region import paint_drawn, repeated
from ...native.hashing import hash3
from ...native.jit import Callback, inline, int64
from ...native.memory import array_at, call, prefetch, stack_array, start_of
from ...native.simd import (
    Vec,
    convert,
    load,
    maximum,
    minimum,
    multiply_high,
    nonzero,
    splat,
    store,
    store_some,
    view,
    where,
)
from ...native.structs import Struct
from ..streaks import CHUNK, STRIP, Span
from . import MAX_BLUR, MAX_SHIFT
from .surface import paint_marks


class WaterStruct(Struct):
    """The texture has drifted `right` and `down`, the crests down by `travel`, and a longer wave up
    by `back`. Reflections are multiplied by `gleam`, and all but those of flames and added light by
    `tint` too."""

    mirror: int
    stencil: int
    drawn: int
    steps: int
    step_count: int
    foam: int
    seed: int
    rain_seed: int
    roofs: int
    texture: int
    texture_width: int
    texture_height: int
    right: int
    down: int
    glints_right: int
    glints_down: int
    tint: int
    gleam: int
    keys: int
    key_count: int
    wave: int
    blur: int
    pixel: int
    amplitude: float
    wavelength: float
    travel: float
    back: float
    sparkle: float
    rain: float
    period: float


WAVES = "smooth", "bands", "wander"
_BANDS, _WANDER = 1, 2

WANDER_ROWS = 256
"""Wandering bands repeat after this many rows, and after as many ticks."""

_SIDE = MAX_SHIFT + LANES
"""A block has this many more columns on each side, which the wave and the blur draw from."""

_WIDE = CHUNK + 2 * _SIDE
_BLOCK = _WIDE * (STRIP + 2 * MAX_BLUR)
_LINE, _BYTES = _WIDE + _SIDE, 4 * LANES
_RUN = 32
_EDGES = 2 * _SIDE * STRIP


@inline
def _has_rolled(row: int, ticks: int) -> int:
    """1 if the classic wave's place has been at this row within its first `ticks`, else 0.

    At tick `k` the place is row `17 · k`, wrapped round and then shuffled within its group of four
    rows. That reaches each row once in a cycle, so the tick can be worked out from the row:
    241 is the inverse of 17, modulo 256.
    """
    row &= WANDER_ROWS - 1
    unshuffled = row ^ (hash3(0, row >> 2, 0) & 3)
    return int64((241 * unshuffled & WANDER_ROWS - 1) < ticks)


@inline
def _rolls(row: int, ticks: int) -> int:
    """How many more times a row has rolled right than left, from -4 to 4.

    Each tick, the four rows from the place on roll right, and the four ten rows below roll left.
    A whole cycle rolls every row four times each way, so only the current cycle counts.
    """
    ticks &= WANDER_ROWS - 1
    rolls = 0
    for above in range(4):
        rolls += _has_rolled(row - above, ticks) - _has_rolled(row - above - 10, ticks)
    return rolls


@inline
def _shift(water: Record, y: int) -> int:
    """How far a row of the world moves right."""
    if water.wave == _WANDER:
        row, ticks = math.floor((y + 0.5) * 8 / water.wavelength), math.floor(water.travel + 1e-4)
        return math.floor(water.amplitude * _rolls(row, ticks) / 4 + 0.5)
    turns = (y + 0.5 - water.travel) / water.wavelength
    if water.wave == _BANDS:
        return math.floor(water.amplitude + 0.5) * (1 if turns - math.floor(turns) < 0.5 else -1)
    other = (y + water.back) / (2.7 * water.wavelength)
    swing = 0.75 * math.sin(2 * math.pi * turns) + 0.25 * math.sin(2 * math.pi * other)
    return math.floor(water.amplitude * swing + 0.5)


@inline
def _blur(pixels: Pixels, length: int, step: int, reach: int) -> None:
    """Each pixel becomes the mean of itself and the next `2 · reach`, which are `step` apart."""
    share = 65535 // (2 * reach + 1) + 1
    for i in range(0, length - 2 * reach * step - LANES + 1, LANES):
        total = splat(uint16(reach), _BYTES)
        for k in range(2 * reach + 1):
            total += convert(view(load(pixels, i + k * step, LANES), uint8), uint16)
        store(pixels, i, view(convert(multiply_high(total, share), uint8), uint32))


@inline
def _is_mirrored(item: Record, top: int, bottom: int) -> bool:
    """Whether an item's reflection reaches these rows of the canvas."""
    return (
        item.flags & ItemFlag.REFLECTED != 0
        and item.ground_y < bottom
        and 2 * item.ground_y - item.top > top
    )


@Callback
def mirror(
    water_at: int, canvas_at: int, mask_at: int, pixels_at: int, west: int, east: int, dull: int
) -> None:
    """Paint the reflections between two columns of a mask's block on other pixels like its own.

    It leaves out those that do not shine, unless they are wanted `dull` too. The mask's `count`
    becomes 1 if there are any.
    """
    water, canvas = array_at(water_at, 1, WaterStruct)[0], array_at(canvas_at, 1, Canvas)[0]
    mask, pixels = array_at(mask_at, 1, Canvas)[0], array_at(pixels_at, _BLOCK, uint32)
    pitch, blur, items = mask.width, water.blur, array_at(canvas.items, canvas.count, DrawItem)
    left, top = mask.x - canvas.x - blur, mask.y - canvas.y - blur
    blocks, rows, started = stack_array(1, Canvas), mask.height + 2 * blur, False
    block, first, stop = blocks[0], pitch, 0
    for shines in range(1 - dull, 2):
        for i in range(len(items)):
            item = items[i]
            near = item.right > left + west - _SIDE and item.left < left + east + _SIDE
            own = near and (item.flags & (ItemFlag.FLAME | ItemFlag.ADDITIVE) != 0) == shines
            if own and _is_mirrored(item, top, top + rows):
                if not started:
                    started = True
                    start_offscreen(blocks, canvas, pixels, left, top, pitch, rows)
                    # With its rows upside down, the block takes any rasterizer's picture as a mirror.
                    block.address, block.pitch = pixel_address(block, 0, rows - 1), -block.pitch
                below = top + rows - item.ground_y  # the block's rows that are below its foot
                block.y, block.height = canvas.y + item.ground_y - below, minimum(rows, below)
                paint_offscreen(item, canvas, block)
                first, stop = minimum(first, item.left - left), maximum(stop, item.right - left)
        # What shines is painted over the rest once that is tinted, and so stays bright.
        tint = splat(uint32(water.gleam if shines else water.tint), LANES)
        tint = swap_red_and_blue(tint) if canvas.bgr else tint
        for row in range(0, pitch * rows * started, pitch):
            for i in range(row + (maximum(first, 0) & -LANES), row + minimum(stop, pitch), LANES):
                store(pixels, i, times(load(pixels, i, LANES), tint))
    for turn in range(2 if started and blur else 0):
        _blur(pixels, pitch * rows, pitch if turn else 1, blur)
    mask.count = started


@inline
def _keyed(water: Record, canvas: Record, pixels: Vec) -> Vec:
    """All ones in the lanes that have a key colour."""
    keys, found = array_at(water.keys, water.key_count, uint32), splat(uint32(0), LANES)
    pixels = (swap_red_and_blue(pixels) if canvas.bgr else pixels) | canvas.opaque
    for i in range(len(keys)):
        found = where(pixels == keys[i], 0xFFFFFFFF, found)
    return found


@inline
def _fetch(
    canvas: Record, y: int, left: int, line: Pixels, edges: Pixels, wet: Span, wraps: bool
) -> None:
    """Copy a block's row of the canvas, as it was before any of it was waved.

    `edges` keeps the row's last pixels before the next block, and then its very first.
    """
    width, row = canvas.width, array_at(pixel_address(canvas, 0, y), canvas.width, uint32)
    count, below = minimum(width - left, CHUNK + _SIDE), pixel_address(canvas, left, y + 1)
    for x in range(maximum(wet[0] - _SIDE, 0), minimum(wet[1] - _SIDE, count - LANES + 1), LANES):
        store(line, _SIDE + x, load(row, left + x, LANES))
        prefetch(below + 4 * x)
    for x in range(count & -LANES, count):
        line[_SIDE + x] = row[left + x]
    if left == 0 and wraps:
        for x in range(_SIDE):
            edges[x] = row[width - _SIDE + x if width >= _SIDE else (x - _SIDE) % width]
            edges[_SIDE + x] = row[x if width >= _SIDE else x % width]
    store(line, 0, load(edges, 0, _SIDE))
    if count < CHUNK + _SIDE:
        store(line, _SIDE + count, load(edges, _SIDE, _SIDE))
    store(edges, 0, load(line, CHUNK, _SIDE))


@inline
def _find(water: Record, canvas: Record, mask: Record, others: Records, spare: Pixels) -> bool:
    """Paint the mask on its block, less the game's own sprites. Returns whether any may be set."""
    size = mask.width * mask.height
    pixels = array_at(mask.address, size, uint32)
    if water.stencil and not paint_mask(water.stencil, mask):
        return False
    for i in range(0, 0 if water.stencil else size, LANES):
        store(pixels, i, splat(uint32(0xFFFFFFFF), LANES))
    if water.drawn:
        left, top = mask.x - canvas.x, mask.y - canvas.y
        drawn = start_offscreen(others, canvas, spare, left, top, mask.width, mask.height)
        for i in range(0, size if paint_drawn(canvas, drawn, -(1 << 62)) else 0, LANES):
            store(pixels, i, where(load(spare, i, LANES) < 0x80000000, load(pixels, i, LANES), 0))
    return True


@inline
def _span(mask: Record, y: int) -> Span:
    row = array_at(pixel_address(mask, 0, y), mask.width, uint32)
    start, stop = 0, mask.width
    while start < stop and not nonzero(load(row, start, LANES) & 128):
        start += LANES
    while start < stop and not nonzero(load(row, stop - LANES, LANES) & 128):
        stop -= LANES
    return start, stop


@inline
def _wave(
    water: Record,
    canvas: Record,
    left: int,
    y: int,
    shift: int,
    wet: Span,
    rows: tuple[Pixels, ...],
) -> None:
    """Rewrite a block's row of the canvas from its old pixels, its mask and its reflections.

    The last two are empty if all of it is water, and if nothing is mirrored.
    """
    line, mask, mirror = rows
    count = minimum(CHUNK, canvas.width - left)
    own = array_at(pixel_address(canvas, left, y), count, uint32)
    start, column, row = maximum(wet[0] - _SIDE, 0), 0, 0
    while not (len(mask) or len(mirror) or water.texture) and start + _RUN <= count:
        store(own, start, load(line, _SIDE + start - shift, _RUN))
        start += _RUN
    if water.texture:
        column = (canvas.x + left + start - shift - water.right - LANES) % water.texture_width
        row = (canvas.y + y - water.down) % water.texture_height
    for x in range(start, minimum(wet[1] - _SIDE, count), LANES):
        here, there, column = _SIDE + x, _SIDE + x - shift, column + LANES
        within = load(mask, here, LANES) & 128 if len(mask) else splat(uint32(128), LANES)
        if not nonzero(within):
            continue
        old, pixels = load(line, here, LANES), load(line, there, LANES)
        if water.texture:
            while column >= water.texture_width:
                column -= water.texture_width
            over = repeated(water, column, row, canvas.bgr)
            pixels = blend_pixels(ALPHA, over, old, canvas.opaque, canvas.spare)
        elif len(mask):
            pixels = where(load(mask, there, LANES) & 128 != 0, pixels, old)
        if len(mirror) and nonzero(load(mirror, there, LANES)):
            pixels = blend_pixels(
                ALPHA, load(mirror, there, LANES), pixels, canvas.opaque, canvas.spare
            )
        if x + LANES <= count:
            store(own, x, where(within != 0, pixels, old))
        else:
            store_some(own, x, where(within != 0, pixels, old), count - x)


@Callback
def paint(item_at: int, canvas_at: int, top: int, bottom: int) -> None:
    canvases, waters = stack_array(1, Canvas), stack_array(1, WaterStruct)
    canvases[0] = array_at(canvas_at, 1, Canvas)[0]
    waters[0] = array_at(array_at(item_at, 1, DrawItem)[0].batch, 1, WaterStruct)[0]
    canvas, water = canvases[0], waters[0]
    masks, wet = stack_array(1, Canvas), stack_array(_BLOCK, uint32)
    others, image = stack_array(1, Canvas), stack_array(_BLOCK, uint32)
    line, edges = stack_array(_LINE, uint32), stack_array(_EDGES, uint32)
    starts, stops = stack_array(STRIP, int64), stack_array(STRIP, int64)
    shifts, items = stack_array(STRIP, int64), array_at(canvas.items, canvas.count, DrawItem)
    partial = water.stencil != 0 or water.key_count != 0 or water.drawn != 0

    for first in range(top, bottom, STRIP):
        rows = minimum(STRIP, bottom - first)
        restrict_items(canvas, items, ItemFlag.REFLECTED | ItemFlag.HOST_DRAWN, first, first + rows)
        for y in range(rows):
            shifts[y] = _shift(water, canvas.y + first + y)
        for left in range(0, canvas.width, CHUNK):
            count = minimum(CHUNK, canvas.width - left)
            pitch = count + 2 * _SIDE + LANES - 1 & -LANES
            mask = start_offscreen(masks, canvas, wet, left - _SIDE, first, pitch, rows * partial)
            mask.height = rows
            if partial and not _find(water, canvas, mask, others, image):
                continue
            west, east = pitch, 0
            for y in range(rows):
                starts[y], stops[y] = _span(mask, y) if partial else (0, pitch)
                if starts[y] < stops[y]:
                    west, east = minimum(west, starts[y]), maximum(east, stops[y])
            if west >= east:
                continue
            if water.gleam:
                records = start_of(waters), start_of(canvases), mask.itself
                call(water.mirror, (*records, start_of(image), west, east, int64(1)))
            for y in range(rows):
                kept = array_at(start_of(edges) + 8 * _SIDE * y, 2 * _SIDE, uint32)
                span = starts[y], stops[y]
                _fetch(canvas, first + y, left, line, kept, span, not partial)
                own = array_at(pixel_address(mask, 0, y), pitch * partial, uint32)
                for x in range(starts[y], stops[y] if water.key_count else 0, LANES):
                    store(own, x, load(own, x, LANES) & _keyed(water, canvas, load(line, x, LANES)))
                # Nothing is drawn in from beyond the view.
                if partial and left == 0:
                    store(own, 0, splat(uint32(0), _SIDE))
                for x in range(_SIDE + canvas.width - left, len(own)):
                    own[x] = 0
                mirrored = array_at(start_of(image) + 4 * y * pitch, pitch * mask.count, uint32)
                _wave(water, canvas, left, first + y, shifts[y], span, (line, own, mirrored))
            west, east = mask.x + west, mask.x + east
            mask.address += 4 * _SIDE
            mask.x, mask.width, mask.touched = canvas.x + left, count, partial
            if water.sparkle or water.rain or water.step_count:
                paint_marks(water, canvas, mask, west, east)


@Callback
def gleam(water_at: int, canvas_at: int, block_at: int) -> None:
    """Add to a block the reflections of flames and of added light, where `paint` has laid them."""
    water, canvas = array_at(water_at, 1, WaterStruct)[0], array_at(canvas_at, 1, Canvas)[0]
    block, items = array_at(block_at, 1, Canvas)[0], array_at(canvas.items, canvas.count, DrawItem)
    left, top, west, east = block.x - canvas.x, block.y - canvas.y, block.width, 0
    reach = math.ceil(water.amplitude) + water.blur
    for i in range(len(items)):
        item = items[i]
        first, stop = item.left - left - reach, item.right - left + reach
        shines = (
            item.flags & (ItemFlag.FLAME | ItemFlag.ADDITIVE) and stop > 0 and first < block.width
        )
        if shines and _is_mirrored(item, top - reach, top + STRIP + reach):
            west, east = minimum(west, first), maximum(east, stop)
    west, east = maximum(west, 0) & -LANES, minimum(east, block.width) + LANES - 1 & -LANES
    if west >= east:
        return
    wet, image = stack_array(_BLOCK, uint32), stack_array(_BLOCK, uint32)
    masks, pitch = stack_array(1, Canvas), east - west + 2 * _SIDE
    mask = start_offscreen(masks, canvas, wet, left + west - _SIDE, top, pitch, block.height)
    if water.stencil and not paint_mask(water.stencil, mask):
        return
    call(
        water.mirror, (water_at, canvas_at, mask.itself, start_of(image), int64(0), pitch, int64(0))
    )
    for y in range(block.height * mask.count):
        row, shift = array_at(pixel_address(block, 0, y), east, uint32), _shift(water, block.y + y)
        for x in range(west, east, LANES):
            here = y * pitch + _SIDE + x - west
            pixels = load(image, here - shift, LANES)
            if water.stencil:
                pixels = where(load(wet, here, LANES) & 128 != 0, pixels, 0)
            store(row, x, plus(pixels, load(row, x, LANES)))
        block.touched = 1


KERNELS = paint, mirror, gleam
