"""Paints shadows: all of a block's go on one mask, which then darkens the canvas once."""

import math

from numpy import uint32

from ...core.color import rgba
from ...draw.blending import ALPHA, LANES, Pixels, alphas, blend_at, swap_red_and_blue, times
from ...draw.canvas import Canvas, DrawItem, ItemFlag, pixel_address
from ...draw.draw_list import DrawList
from ...draw.offscreen import paint_offscreen, restrict_items, start_offscreen
from ...draw.primitives import Record
from ...engine.context import SimulationContext
from ...engine.filter_pool import FilterPool
from ...engine.mask_region import paint_drawn
from ...engine.pool import Plan, Pool
from ...native.jit import Callback, Kernel, inline, int64
from ...native.memory import array_at, stack_array
from ...native.simd import load, maximum, minimum, nonzero, splat
from ...native.structs import Struct
from ..streaks import CHUNK, STRIP, Span, packed
from . import Shadows


class _ShadowsStruct(Struct):
    """Items that have all these `flags` cast them. A point one pixel up casts its own `right` and
    `down` from its foot."""

    color: int
    drawn: int
    flags: int
    cast: int
    width: float
    squash: float
    right: float
    down: float


_BLOCK = CHUNK * STRIP
_FLATTEST = 0.12
"""A shadow that fell straight sideways would have no rows."""


@inline
def _extent(shadows: Record, item: Record) -> tuple[float, float, float, float]:
    """The box round an item's shadow."""
    if shadows.cast:
        right, down = (
            (item.ground_y - item.top) * shadows.right,
            (item.ground_y - item.top) * shadows.down,
        )
        west, east = item.left + minimum(right, 0.0), item.right + maximum(right, 0.0)
        return (
            west - 1,
            item.ground_y + minimum(down, 0.0),
            east + 1,
            item.ground_y + maximum(down, 0.0),
        )
    middle, across = (item.left + item.right) / 2, (item.right - item.left) * shadows.width / 2
    down = across * shadows.squash
    # Something wide stands on the near edge of its footprint, and something small in its middle.
    centre = item.ground_y - maximum(down - 4, 0.0) / 2
    return middle - across, centre - down, middle + across, centre + down


@inline
def _ellipse(block: Record, left: float, top: float, right: float, bottom: float) -> None:
    for y in range(maximum(math.floor(top), 0), minimum(math.ceil(bottom), block.height)):
        height = (2 * y + 1 - top - bottom) / (bottom - top)
        half = (right - left) / 2 * math.sqrt(maximum(1 - height * height, 0.0))
        start, stop = (left + right) / 2 - half, (left + right) / 2 + half
        row = array_at(pixel_address(block, 0, y), block.width, uint32)
        for x in range(maximum(math.ceil(start - 0.5), 0), minimum(int64(stop + 0.5), len(row))):
            row[x] = 0xFF000000


@inline
def _silhouette(shadows: Record, item: Record, canvas: Record, block: Record) -> None:
    """Paint, on each row of the block, the one row of the item whose shadow falls there."""
    address, x, y, rows = block.address, block.x, block.y, block.height
    for row in range(rows):
        height = (y - canvas.y + row + 0.5 - item.ground_y) / shadows.down
        if height >= 0:
            block.address, block.height = address + row * block.pitch, 1
            block.x = x - math.floor(height * shadows.right + 0.5)
            block.y = canvas.y + item.ground_y - 1 - int64(height)
            paint_offscreen(item, canvas, block)
    block.address, block.x, block.y, block.height = address, x, y, rows


@inline
def _darken(
    canvas: Record, block: Record, span: Span, color: int, cover: Pixels, covered: bool
) -> None:
    """`span` holds all of the block's columns that have any shadow."""
    left, top, colors = block.x - canvas.x, block.y - canvas.y, splat(uint32(color), LANES)
    colors = swap_red_and_blue(colors) if canvas.bgr else colors
    for y in range(block.height):
        row = array_at(pixel_address(block, 0, y), block.pitch >> 2, uint32)
        for x in range(maximum(span[0], 0) & -LANES, minimum(span[1], block.width), LANES):
            shade = load(row, x, LANES)
            if nonzero(shade):
                shade = times(colors, alphas(shade))
                if covered:
                    shade = times(shade, alphas(load(cover, y * len(row) + x, LANES)) ^ -1)
                blend_at(
                    canvas, ALPHA, shade, pixel_address(canvas, left + x, top + y), block.width - x
                )


@Callback
def paint(item_at: int, canvas_at: int, top: int, bottom: int) -> None:
    canvases = stack_array(1, Canvas)
    canvases[0] = array_at(canvas_at, 1, Canvas)[0]
    canvas = canvases[0]
    shadows = array_at(array_at(item_at, 1, DrawItem)[0].batch, 1, _ShadowsStruct)[0]
    listed = array_at(canvas.items, canvas.count, DrawItem)
    blocks, pixels = stack_array(1, Canvas), stack_array(_BLOCK, uint32)
    covers, cover = stack_array(1, Canvas), stack_array(_BLOCK, uint32)
    for first in range(top, bottom, STRIP):
        restrict_items(
            canvas, listed, ItemFlag.CASTS_SHADOW | ItemFlag.HOST_DRAWN, first, first + STRIP
        )
        items = array_at(canvas.items, canvas.count, DrawItem)
        for left in range(0, canvas.width, CHUNK):
            width, rows = minimum(CHUNK, canvas.width - left), minimum(STRIP, bottom - first)
            block, started, start, end = blocks[0], False, width, 0
            for i in range(len(items)):
                if items[i].flags & shadows.flags != shadows.flags:
                    continue
                west, north, east, south = _extent(shadows, items[i])
                if south <= first or north >= first + rows or east <= left or west >= left + width:
                    continue
                start = minimum(start, math.floor(west) - left)
                end = maximum(end, math.ceil(east) + 1 - left)
                if not started:
                    started = True
                    start_offscreen(blocks, canvas, pixels, left, first, width, rows)
                if shadows.cast:
                    _silhouette(shadows, items[i], canvas, block)
                elif south > north:
                    _ellipse(block, west - left, north - first, east - left, south - first)
            if started:
                covered = False
                if shadows.drawn:
                    drawn = start_offscreen(covers, canvas, cover, left, first, width, rows)
                    covered = paint_drawn(canvas, drawn, -(1 << 62))
                _darken(canvas, block, (start, end), shadows.color, cover, covered)


class ShadowsPlan(Plan):
    effect: Shadows

    def __init__(self, effect: Shadows) -> None:
        self.effect, self.color, angle = effect, rgba(effect.color), math.radians(effect.angle)
        down = math.copysign(max(abs(math.sin(angle)), _FLATTEST), math.sin(angle) or -1)
        lean = math.cos(angle) * effect.length, down * effect.length
        flags = ItemFlag.CASTS_SHADOW if effect.scenery else ItemFlag.CASTS_SHADOW | ItemFlag.ACTOR
        self.shape = flags, effect.style == "cast", effect.width, effect.squash, *lean

    def kernels(self) -> list[Kernel]:
        return [paint]

    def new_pool(self) -> Pool:
        return ShadowsPool(self.effect, self)


class ShadowsPool(FilterPool):
    plan: ShadowsPlan
    needs_margin = True
    record = _ShadowsStruct

    def add_to(
        self,
        draw_list: DrawList,
        slot: int,
        sort_key: int,
        depth: float,
        context: SimulationContext,
    ) -> None:
        if color := packed(self.tinted(slot, self.plan.color), self.strength(slot, draw_list.time)):
            address = self.write(slot, color, context.has_host_sprites, *self.plan.shape)
            draw_list.add(paint.address, address, sort_key, depth, pixel_work=0.3)
