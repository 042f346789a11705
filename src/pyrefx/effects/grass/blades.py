"""Finds the tufts in view and how each is bent, and paints them a row at a time.

Each row is an item of its own, so actors stand between the rows.
"""

import math

import numpy as np
from numpy import int32, uint8, uint32

from ...draw.blending import ALPHA, LANES, alphas, lay_at, swap_red_and_blue, times
from ...draw.canvas import CANVAS, ITEM, WALKS, pixel_address
from ...draw.primitives import Record, Records
from ...draw.stencil import paint_stencil, start_block
from ...native.hashing import hash3
from ...native.jit import INT, Callback, array, helper, int64, kernel
from ...native.memory import array_at, record, stack_array, start_of
from ...native.simd import load, maximum, minimum, splat
from ..footsteps import LASTS, STEP
from ..regions import paint_drawn
from .tufts import BENDS, KINDS, SIZES

GRASS = record(
    "atlas frames noise height pitch across down pixel "  # tufts are `across` and `down` apart
    "painter stencil seed drawn tint tufts rank steps step_count x y width view_height",
    "depth time flutter lean sway gusts_x gusts_y push",
)
TUFT = np.dtype([("x", int32), ("frame", int32)])
NOISE = 128
"""The side of the map of gusts and of patches."""

_NEAR, _SPAN = 64, 1024
_PUSHER = record("", "x reach lean")
_COVER = 1 << 15


@helper
def _noise(grass: Record, x: float, y: float) -> float:
    """From about -1 to 1."""
    column, cells = math.floor(x), array_at(grass.noise, NOISE * NOISE, uint8)
    start = (math.floor(y) & NOISE - 1) * NOISE
    first = int64(cells[start + (column & NOISE - 1)])
    second = int64(cells[start + (column + 1 & NOISE - 1)])
    return (first + (second - first) * (x - column) - 128) * (1 / 80)


@helper
def _pushers(grass: Record, y: int, items: Records, steps: Records, near: Records) -> int:
    """List the actors and footsteps that reach a row of the world. Returns their number."""
    count = 0
    for i in range(len(items) + len(steps)):
        if i < len(items):
            if not items[i].flags & WALKS:
                continue
            x, foot = grass.x + (items[i].left + items[i].right) / 2, grass.y + items[i].foot
            reach, lean, age = (items[i].right - items[i].left) / 2 + 0.4 * grass.height, 1.0, 0.0
        else:
            step = steps[i - len(items)]
            x, foot, reach = step.x, int64(step.y), 1.2 * grass.height * step.size
            age = grass.time - step.time
            lean = 0.45 * (1 - age / LASTS) ** 2
        away = abs(y - foot - 0.1 * grass.height)
        margin = reach + grass.height + 4 * grass.pixel  # tufts lean in from outside the view
        if away < 0.75 * reach and count < _NEAR and -margin < x - grass.x < grass.width + margin:
            lean *= (1 - (away / (0.75 * reach)) ** 2) * grass.push
            near[count].x, near[count].reach = x, reach
            near[count].lean = lean if i < len(items) else lean * math.sin(17 * age)
            count += 1
    return count


@helper
def _frame(grass: Record, x: int, y: int, bits: int, near: Records, count: int) -> int:
    scale = 1 / (6 * grass.pixel)
    gust = _noise(grass, (x - grass.gusts_x) * scale, (y - grass.gusts_y) * scale)
    turn = grass.flutter + (bits >> 16 & 255) * 0.0025 - x * scale * 0.07
    flutter = 4 * abs(turn - math.floor(turn) - 0.5) - 1
    bend = grass.lean * (1 + 0.6 * gust)
    bend += grass.sway * (0.13 * gust + (0.05 + 0.15 * abs(grass.lean)) * flutter)
    bend = maximum(minimum(bend, 0.85), -0.85)
    for i in range(count):
        if abs(x - near[i].x) < near[i].reach:  # those in the middle stay up, and hide the feet
            away = (x - near[i].x) / near[i].reach
            bend += 3 * away * (1 - abs(away)) * near[i].lean
    patch = _noise(grass, x * scale * 1.7 + 40, y * scale * 1.7) * 0.7 + (bits >> 24) * 0.006 + 0.7
    size = maximum(minimum(int64(patch), SIZES - 1), 0)
    step = math.floor(maximum(minimum(bend, 1.0), -1.0) * BENDS + 0.5) + BENDS
    return (size * KINDS + ((bits >> 8 & 255) * KINDS >> 8)) * (2 * BENDS + 1) + step


@kernel(array(GRASS), array(TUFT), array(ITEM), INT)
def gather(all_grass: Records, tufts: Records, items: Records, count: int) -> tuple[int, int]:
    """Add an item for each row that has tufts. Returns the new count, and their painting's work."""
    grass, listed, total = all_grass[0], array_at(start_of(items), count, ITEM), 0
    views, blocks, mask = stack_array(1, CANVAS), stack_array(1, CANVAS), stack_array(_SPAN, uint32)
    views[0].x = views[0].y = views[0].bgr = 0
    views[0].time, near = grass.time, stack_array(_NEAR, _PUSHER)
    steps = array_at(grass.steps, grass.step_count, STEP)
    across, margin = grass.across, grass.height + 4 * grass.pixel
    west, east = (grass.x - margin) // across, (grass.x + grass.width + margin) // across + 1
    last = (grass.y + grass.view_height + grass.height) // grass.down
    for row in range(grass.y // grass.down, last + 1):
        y, before, pushers = row * grass.down + grass.pixel - 1, total, -1
        for first in range(west, east, _SPAN // across):
            stop = minimum(first + _SPAN // across, east)
            left, width = first * across, (stop - first) * across
            block = start_block(blocks, views[0], mask, left, y, width, 1)
            if grass.stencil and not paint_stencil(grass.stencil, block):
                continue
            for column in range(first, stop):
                bits = hash3(grass.seed, row, column)
                x = column * across + ((bits & 255) * across >> 8)
                if not grass.stencil or mask[x - left] & 128:
                    if pushers < 0:
                        pushers = _pushers(grass, y, listed, steps, near)
                    tufts[total].x = (x if grass.pixel == 1 else x - x % grass.pixel) - grass.x
                    tufts[total].frame = _frame(grass, x, y, bits, near, pushers)
                    total += 1
        if total > before:
            item = items[count]
            item.painter, item.batch = grass.painter, start_of(all_grass)
            item.slot, item.place = before, total  # its tufts
            item.left, item.right = tufts[before].x - margin, tufts[total - 1].x + margin
            item.foot = item.bottom = y + 1 - grass.y
            item.top, item.flags = item.bottom - grass.height, 0
            item.rank, item.depth = grass.rank, y + 1.5 + grass.depth
            count += 1
    return count, total * grass.height * grass.pitch


@Callback
def paint(item_at: int, canvas_at: int, top: int, bottom: int) -> None:
    canvases, covers = stack_array(1, CANVAS), stack_array(1, CANVAS)
    item, canvases[0] = array_at(item_at, 1, ITEM)[0], array_at(canvas_at, 1, CANVAS)[0]
    canvas, grass, cover = (
        canvases[0],
        array_at(item.batch, 1, GRASS)[0],
        stack_array(_COVER, uint32),
    )
    tufts, pitch = array_at(grass.tufts, item.place, TUFT), grass.pitch
    tint, tinted = splat(uint32(grass.tint), LANES), grass.tint != 0xFFFFFFFF
    # Sprites that the game has drawn in front of this row are kept clear, a stretch at a time.
    stretch = minimum(_COVER // (bottom - top), item.right - item.left + 3 * pitch) & -LANES
    edge, covered = -(1 << 62), False
    for i in range(item.slot, item.place):
        frame = array_at(grass.frames + 12 * tufts[i].frame, 3, int32)
        left = tufts[i].x + frame[0]
        first, stop = maximum(left, 0), minimum(left + frame[2], canvas.width)
        if grass.drawn and first < stop and (first < edge or stop + LANES > edge + stretch):
            edge = first - pitch
            block = start_block(covers, canvas, cover, edge, top, stretch, bottom - top)
            covered = paint_drawn(canvas, block, item.foot)
        start = grass.atlas + 4 * (tufts[i].frame * grass.height - item.top) * pitch
        for x in range(first, stop, LANES):
            for y in range(maximum(top, item.top + frame[1]), bottom):
                pixels = load(array_at(start + 4 * y * pitch, pitch, uint32), x - left, LANES)
                if covered:
                    hidden = load(cover, (y - top) * stretch + x - edge, LANES)
                    pixels = times(pixels, alphas(hidden) ^ -1)
                if tinted:
                    pixels = times(pixels, tint)
                pixels = swap_red_and_blue(pixels) if canvas.bgr else pixels
                lay_at(canvas, ALPHA, pixels, pixel_address(canvas, x, y), canvas.width - x)
