"""Finds the tufts in view and how each is bent, and paints them a row at a time.

Each row is an item of its own, so actors stand between the rows.
"""

import math

from numpy import float32, int32, uint8, uint16, uint32

from ...draw.blending import LANES, Pixels, alphas, times
from ...draw.canvas import Canvas, DrawItem, ItemFlag, pixel_address
from ...draw.offscreen import paint_mask, start_offscreen
from ...draw.primitives import Record, Records
from ...draw.sprites.blit import HARD, SOFT, SpriteFrame, _lay_rest, blend_frame
from ...engine.mask_region import paint_drawn
from ...native.hashing import hash3
from ...native.jit import INT, Callback, array, inline, int64, kernel
from ...native.memory import array_at, stack_array, start_of
from ...native.simd import (
    Vec,
    absolute,
    convert,
    load,
    maximum,
    minimum,
    splat,
    store,
    view,
)
from ...native.simd import gather as pick
from ...native.structs import Int32, Struct
from ..footsteps import LASTS, Footstep
from .tuft_atlas import BENDS, KINDS, SIZES, StripStruct


class GrassStruct(Struct):
    atlas: int
    strips: int
    starts: int
    noise: int
    height: int
    work: int
    is_opaque: int
    across: int  # tufts are `across` and `down` apart
    down: int
    pixel: int
    rasterizer: int
    stencil: int
    seed: int
    drawn: int
    tint: int
    tufts: int
    sort_key: int
    steps: int
    step_count: int
    x: int
    y: int
    width: int
    view_height: int
    depth: float
    time: float
    flutter: float
    lean: float
    sway: float
    gusts_x: float
    gusts_y: float
    push: float


class TuftStruct(Struct):
    x: Int32
    frame: Int32


NOISE = 128
"""The side of the map of gusts and of patches. Each of its rows ends with its first cell again."""

_NEAR, _SPAN = 64, 1024


class _PusherStruct(Struct):
    """`x` is in the view, and `nearness` is 1 over its reach."""

    x: float
    nearness: float
    lean: float


_COVER = 1 << 15
_STRIP_PIXELS = 128 * LANES
_CHUNK = _SPAN // 2 + LANES
_STRIP_BYTES = StripStruct.itemsize


@inline
def _turns(xs: Vec, step: float, start: float) -> Vec:
    """The fraction of `xs * step + start`, in 32 bits. It is as exact however far off `xs` are."""
    return xs * uint32(int64(step * 2**32)) + uint32(int64((start - math.floor(start)) * 2**32))


@inline
def _noise(grass: Record, xs: Vec, step: float, x: float, y: float) -> Vec:
    """From about -1 to 1, at `xs * step + x` in row `y` of the map."""
    row = array_at(grass.noise + (math.floor(y) & NOISE - 1) * (NOISE + 1), NOISE + 1, uint8)
    turns, columns = _turns(xs, step / NOISE, x / NOISE), stack_array(LANES, int32)
    store(columns, 0, view(turns >> 25, int32))
    pairs = convert(view(pick(row, columns, 0, LANES, 2), uint16), int32)
    first, second = convert(pairs & 255, float32), convert(pairs >> 8, float32)
    return (first + (second - first) * _share(turns << 7) - 128) * (1 / 80)


@inline
def _share(bits: Vec) -> Vec:
    """From 0 up to 1."""
    return convert(view(bits >> 8, int32), float32) * 2.0**-24


@inline
def _pushers(grass: Record, y: int, items: Records, steps: Records, near: Records) -> int:
    """List the actors and footsteps that reach a row of the world. Returns their number."""
    count = 0
    for i in range(len(items) + len(steps)):
        if i < len(items):
            if not items[i].flags & ItemFlag.FOOTSTEPS:
                continue
            x, ground_y = (
                grass.x + (items[i].left + items[i].right) / 2,
                grass.y + items[i].ground_y,
            )
            reach, lean, age = (items[i].right - items[i].left) / 2 + 0.4 * grass.height, 1.0, 0.0
        else:
            step = steps[i - len(items)]
            x, ground_y, reach = step.x, int64(step.y), 1.2 * grass.height * step.size
            age = grass.time - step.time
            lean = 0.45 * (1 - age / LASTS) ** 2
        away = abs(y - ground_y - 0.1 * grass.height)
        margin = reach + grass.height + 4 * grass.pixel  # tufts lean in from outside the view
        if away < 0.75 * reach and count < _NEAR and -margin < x - grass.x < grass.width + margin:
            lean *= 3 * (1 - (away / (0.75 * reach)) ** 2) * grass.push
            near[count].x, near[count].nearness = x - grass.x, 1 / reach
            near[count].lean = lean if i < len(items) else lean * math.sin(17 * age)
            count += 1
    return count


@inline
def _frames(grass: Record, xs: Vec, y: int, bits: Vec, near: Records, count: int) -> Vec:
    """For tufts in one row of the world, in order from the left."""
    scale, own = 1 / (6 * grass.pixel), view(xs, uint32)
    gust = _noise(grass, own, scale, -grass.gusts_x * scale, (y - grass.gusts_y) * scale)
    turn = _turns(own, -0.07 * scale, grass.flutter) + (bits >> 16 & 255) * 10_737_418
    flutter = absolute(_share(turn) - 0.5) * 4 - 1
    bend = gust * (0.6 * grass.lean + 0.13 * grass.sway) + grass.lean
    bend += flutter * (grass.sway * (0.05 + 0.15 * abs(grass.lean)))
    bend, across = maximum(minimum(bend, 0.85), -0.85), convert(xs - grass.x, float32)
    for i in range(count):  # those in the middle stay up, and hide the feet
        away = (across - near[i].x) * near[i].nearness
        bend += away * maximum(1 - absolute(away), 0) * near[i].lean
    patch = _noise(grass, own, scale * 1.7, 40.0, y * scale * 1.7) * 0.7 + _share(bits) * 1.53 + 0.7
    size = maximum(minimum(convert(patch, int32), SIZES - 1), 0)
    step = convert(maximum(minimum(bend, 1), -1) * BENDS + (BENDS + 0.5), int32)
    return (size * KINDS + view((bits >> 8 & 255) * KINDS >> 8, int32)) * (2 * BENDS + 1) + step


@kernel(INT, array(TuftStruct), array(DrawItem), INT)
def gather(grass_at: int, tufts: Records, items: Records, count: int) -> tuple[int, int]:
    """Add an item for each row that has tufts. Returns the new count, and their painting's work."""
    copies, listed, total = (
        stack_array(1, GrassStruct),
        array_at(start_of(items), count, DrawItem),
        0,
    )
    copies[0] = array_at(grass_at, 1, GrassStruct)[0]
    views, blocks, mask = stack_array(1, Canvas), stack_array(1, Canvas), stack_array(_SPAN, uint32)
    grass, near = copies[0], stack_array(_NEAR, _PusherStruct)
    views[0].x = views[0].y = views[0].bgr = 0
    views[0].time, steps = grass.time, array_at(grass.steps, grass.step_count, Footstep)
    xs, chances = stack_array(_CHUNK, int32), stack_array(_CHUNK, uint32)
    frames = stack_array(_CHUNK, int32)
    across, margin = grass.across, grass.height + 4 * grass.pixel
    west, east = (grass.x - margin) // across, (grass.x + grass.width + margin) // across + 1
    last = (grass.y + grass.view_height + grass.height) // grass.down
    for row in range(grass.y // grass.down, last + 1):
        y, before, pushers = row * grass.down + grass.pixel - 1, total, -1
        for first in range(west, east, _SPAN // across):
            stop, found = minimum(first + _SPAN // across, east), 0
            left, width = first * across, (stop - first) * across
            block = start_offscreen(blocks, views[0], mask, left, y, width, grass.stencil != 0)
            if grass.stencil and not paint_mask(grass.stencil, block):
                continue
            for column in range(first, stop):
                chances[found] = bits = hash3(grass.seed, row, column)
                xs[found] = x = column * across + ((bits & 255) * across >> 8)
                found += mask[x - left] >> 7 & 1 if grass.stencil else 1
            if found and pushers < 0:
                pushers = _pushers(grass, y, listed, steps, near)
            for i in range(0, found, LANES):
                some = load(xs, i, LANES)
                store(frames, i, _frames(grass, some, y, load(chances, i, LANES), near, pushers))
            for i in range(found):
                x = int64(xs[i])
                tufts[total].x = (x if grass.pixel == 1 else x - x % grass.pixel) - grass.x
                tufts[total].frame = frames[i]
                total += 1
        if total > before:
            item = items[count]
            item.rasterizer, item.batch = grass.rasterizer, grass_at
            item.slot, item.place = before, total  # its tufts
            item.left, item.right = tufts[before].x - margin, tufts[total - 1].x + margin
            item.ground_y = item.bottom = y + 1 - grass.y
            item.top, item.flags = item.bottom - grass.height, 0
            item.sort_key, item.depth = grass.sort_key, y + 1.5 + grass.depth
            count += 1
    return count, total * grass.work


@inline
def _shade_strip(
    source: int, shaded: Pixels, rows: int, tint: Vec, cover: int, cover_pitch: int
) -> None:
    """Copy rows of a strip to `shaded`, tinted, and erased by the alpha at the address `cover`.

    `cover` is 0 if nothing hides the strip.
    """
    texels = array_at(source, rows * LANES, uint32)
    for row in range(rows):
        pixels = times(load(texels, row * LANES, LANES), tint)
        if cover:
            hidden = load(array_at(cover + row * cover_pitch, LANES, uint32), 0, LANES)
            pixels = times(pixels, alphas(hidden) ^ -1)
        store(shaded, row * LANES, pixels)


@Callback
def paint(item_at: int, canvas_at: int, top: int, bottom: int) -> None:
    canvases, covers = stack_array(1, Canvas), stack_array(1, Canvas)
    item, canvases[0] = array_at(item_at, 1, DrawItem)[0], array_at(canvas_at, 1, Canvas)[0]
    canvas, grass = canvases[0], array_at(item.batch, 1, GrassStruct)[0]
    tufts, cover = array_at(grass.tufts, item.place, TuftStruct), stack_array(_COVER, uint32)
    tint, north = splat(uint32(grass.tint), LANES), item.top
    tinted, atlas, drawn = grass.tint != 0xFFFFFFFF, grass.atlas, grass.drawn
    is_opaque = grass.is_opaque
    frame, shaded = stack_array(1, SpriteFrame)[0], stack_array(_STRIP_PIXELS, uint32)
    frame.width = LANES
    # Sprites that the game has drawn in front of this row are kept clear, a stretch at a time.
    stretch = minimum(_COVER // (bottom - top), item.right - item.left + 4 * LANES) & -LANES
    edge, covered = -(1 << 62), False
    for i in range(item.slot, item.place):
        own = array_at(grass.starts + 4 * tufts[i].frame, 2, int32)
        root = int64(tufts[i].x) + grass.x - canvas.x  # the canvas may be a block of the view
        for number in range(own[0], own[1]):
            strip = array_at(grass.strips + _STRIP_BYTES * number, 1, StripStruct)[0]
            x, y = root + strip.x, maximum(top, north + strip.top)
            rows = minimum(bottom, north + strip.bottom) - y
            if rows <= 0 or not -LANES < x < canvas.width:
                continue
            if drawn and not edge <= x <= edge + stretch - LANES:
                edge = x - stretch // 3
                block = start_offscreen(covers, canvas, cover, edge, top, stretch, bottom - top)
                covered = paint_drawn(canvas, block, item.ground_y)
            source = atlas + 4 * LANES * (strip.start + y - north)
            if tinted or covered:
                hidden = start_of(cover) + 4 * ((y - top) * stretch + x - edge) if covered else 0
                _shade_strip(source, shaded, rows, tint, hidden, 4 * stretch)
                source = start_of(shaded)
            target = pixel_address(canvas, x, y)
            if not 0 <= x <= canvas.width - LANES:
                frame.pixels, frame.height = source, rows
                blend_frame(canvas, frame, x, y, top, bottom, SOFT)
            elif tinted or covered or not is_opaque:
                _lay_rest(canvas, source, 4 * LANES, target, rows, SOFT, LANES)
            else:
                _lay_rest(canvas, source, 4 * LANES, target, rows, HARD, LANES)
