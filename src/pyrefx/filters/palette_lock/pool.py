"""The running palette lock."""

import numpy as np
from numpy import int32, uint8, uint32

from ...assets.palette import Colors, Palette
from ...draw.blending import (
    LANES,
    OPAQUE,
    RGB,
    Pixels,
    premultiply,
    swap_red_and_blue,
    unpremultiply,
)
from ...draw.canvas import Canvas, DrawItem, pixel_address
from ...draw.draw_list import DrawList
from ...engine.context import SimulationContext
from ...engine.filter_pool import FilterPool
from ...engine.pool import Pool
from ...native.jit import Callback, Kernel, inline, int64
from ...native.memory import address_of, array_at, stack_array, start_of
from ...native.simd import Vec, gather, load, maximum, minimum, splat, store, view, where
from ...native.structs import Struct
from .. import PaletteLock
from ..base import BoxPlan
from ..pixel_math import fetch, mix, put
from . import lookup_table
from .lookup_table import COLORS, Bytes
from .settings import BAYER, Alpha, least_alphas, read_palette, shown_colors


class _TablesStruct(Struct):
    """`solid` is added to the alpha of what shows. `straight` is set if alpha is not premultiplied.
    `share` is how much of the result is used, out of 256."""

    nearest: int
    mixes: int
    colors: int
    patterns: int
    solid: int
    dense: int
    straight: int
    share: int


_DENSE = 208
"""Below this alpha, a stippled pixel takes the commoner of its mix: two patterns would clash."""
_SPAN = 1024
_ROW = 4 + LANES
"""The length of a pattern's row, from which a vector may start at any of its four places."""


@inline
def _dither(
    pixels: Pixels, keys: Pixels, count: int, mixes_at: int, turns: Vec, dense: int, cells: Pixels
) -> None:
    """Fill `cells` with the keys, but for each mix with the key of the entry whose turn it is."""
    mixes = array_at(mixes_at, 1 << 18, uint32)
    for x in range(0, count, LANES):
        key = load(keys, x, LANES)
        store(cells, x, key >> 2 & 0x3F | key >> 4 & 0xFC0 | key >> 6 & 0x3F000)
    for x in range(0, count, LANES):
        pair = view(gather(mixes, cells, x, LANES, 1), int32)
        thin = view(load(pixels, x, LANES) >> 24, int32) < dense
        turn = where(thin, 7, view(turns, int32))
        entry = view(where(pair >> 16 > turn, pair >> 8, pair) & 255, uint32)
        store(cells, x, where(pair == 0, load(keys, x, LANES), entry | COLORS))


@inline
def _both(keys: int, nearest: Bytes, colors: Pixels) -> int:
    first, second = colors[nearest[keys & 0xFFFFFFFF]], colors[nearest[keys >> 32]]
    both: int = int64(first) | int64(second) << 32
    return both


@inline
def _look_up(keys_at: int, count: int, nearest: Bytes, colors: Pixels, found_at: int) -> None:
    """Two pixels to a word, as loads and stores set the pace."""
    pairs = count + LANES - 1 >> 3 << 2
    keys, found = array_at(keys_at, pairs, int64), array_at(found_at, pairs, int64)
    for x in range(0, pairs, 4):
        found[x] = _both(keys[x], nearest, colors)
        found[x + 1] = _both(keys[x + 1], nearest, colors)
        found[x + 2] = _both(keys[x + 2], nearest, colors)
        found[x + 3] = _both(keys[x + 3], nearest, colors)


@inline
def _find_keys(pixels: Pixels, count: int, bgr: int, keys: Pixels) -> None:
    if bgr:
        for x in range(0, count, LANES):
            store(keys, x, swap_red_and_blue(load(pixels, x, LANES)) & RGB)
    else:
        for x in range(0, count, LANES):
            store(keys, x, load(pixels, x, LANES) & RGB)


@Callback
def paint(item_at: int, canvas_at: int, first: int, stop: int) -> None:
    item, canvas = array_at(item_at, 1, DrawItem)[0], array_at(canvas_at, 1, Canvas)[0]
    tables = array_at(item.batch, 1, _TablesStruct)[0]
    bgr, opaque, share = canvas.bgr, canvas.opaque, tables.share
    dense = 0 if opaque else tables.dense
    nearest = array_at(tables.nearest, COLORS + 256, uint8)
    patterns = array_at(tables.patterns, 8 * _ROW, uint32)
    colors, words = stack_array(256, uint32), array_at(tables.colors + 1024 * bgr, 256, uint32)
    for x in range(0, 256, LANES):
        store(colors, x, load(words, x, LANES) | canvas.spare)
    left, right = maximum(item.left, 0), minimum(item.right, canvas.width)
    keys, straight = stack_array(_SPAN, uint32), stack_array(_SPAN, uint32)
    wanted = stack_array(_SPAN, uint32) if tables.mixes else keys
    for y in range(first, stop):
        place, start = (y + canvas.y & 3) * _ROW + (left + canvas.x & 3), left
        while start < right:
            at, count = pixel_address(canvas, start, y), minimum(right - start, _SPAN)
            count = count & -LANES or count
            # Most spans are written in place. One with alpha, a fade or a ragged end is not.
            source = found = array_at(at, count, uint32)
            direct = opaque and share == 256 and count >= LANES
            if not direct:
                source, found = straight, keys
                for x in range(0, count, LANES):
                    old = fetch(at + 4 * x, count - x)
                    store(straight, x, old if opaque or tables.straight else unpremultiply(old))
            _find_keys(source, count, bgr, keys)
            if tables.mixes:
                turns = load(patterns, place, LANES)
                _dither(source, keys, count, tables.mixes, turns, dense, wanted)
            _look_up(start_of(wanted), count, nearest, colors, start_of(found))
            for x in range(0, 0 if direct else count, LANES):
                new, alpha = load(found, x, LANES), load(straight, x, LANES) & OPAQUE
                if not opaque:
                    shows = alpha >> 24 >= load(patterns, place + 4 * _ROW, LANES)
                    new = where(shows, new | alpha | tables.solid, 0)
                    new = new if tables.straight else premultiply(new)
                if share < 256:
                    new = mix(fetch(at + 4 * x, count - x), new, splat(uint32(share), LANES))
                put(at + 4 * x, new, count - x)
            start += count


class Lock:
    """The tables for one palette."""

    def __init__(self, palette: Palette, dither: float, alpha: Alpha) -> None:
        self.colors = shown_colors(palette)
        self._nearest = lookup_table.nearest(self.colors)
        self._mixes = lookup_table.mixes(self.colors, self._nearest, dither) if dither else None
        self._words = np.zeros((2, 256), uint32)
        self._words[:, : len(self.colors)] = lookup_table.keys_of(
            np.array([self.colors, self.colors[:, ::-1]])
        )
        self._patterns = np.tile(np.vstack([BAYER, least_alphas(alpha)]), _ROW // 4).astype(uint32)
        self.fields = (
            address_of(self._nearest),
            0 if self._mixes is None else address_of(self._mixes),
            address_of(self._words),
            address_of(self._patterns),
            0 if alpha == "smooth" else OPAQUE,
            _DENSE if alpha == "dither" else 0,
        )
        """The rasterizer's record, but for its last two fields."""

    def match(self, color: tuple[int, ...]) -> tuple[int, ...]:
        """The nearest of its colours."""
        return tuple(self.colors[self._nearest[lookup_table.keys_of(np.array(color))]].tolist())

    def apply(self, frame: Colors) -> None:
        """Lock a contiguous frame of straight RGBA."""
        height, width = frame.shape[:2]
        tables = np.array([(*self.fields, True, 256)], _TablesStruct)
        item, canvas = np.zeros(1, DrawItem), np.zeros(1, Canvas)
        item[["batch", "right"]] = address_of(tables), width
        canvas[["address", "pitch", "width"]] = address_of(frame), 4 * width, width
        paint.run(address_of(item), address_of(canvas), 0, height)


class LockPlan(BoxPlan):
    needs_frame_pixels = True

    def __init__(self, effect: PaletteLock) -> None:
        super().__init__(effect)
        self.lock = Lock(read_palette(effect.palette), effect.dither, effect.alpha)

    def kernels(self) -> list[Kernel]:
        return [paint]

    def new_pool(self) -> Pool:
        return _LockPool(self.effect, self)


class _LockPool(FilterPool):
    plan: LockPlan
    record = _TablesStruct

    def add_to(
        self,
        draw_list: DrawList,
        slot: int,
        sort_key: int,
        depth: float,
        context: SimulationContext,
    ) -> None:
        if share := round(256 * min(self.strength(slot, draw_list.time), 1)):
            batch = self.write(slot, *self.plan.lock.fields, False, share)
            box = self.box(slot, draw_list)
            draw_list.add(paint.address, batch, sort_key, depth, box=box, pixel_work=2)
