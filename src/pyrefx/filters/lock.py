"""The running palette lock."""

import numpy as np
from numpy import int32, uint8, uint32

from ..draw.blending import LANES, OPAQUE, RGB, premultiply, swap_red_and_blue, unpremultiply
from ..draw.canvas import CANVAS, ITEM, pixel_address
from ..draw.listing import Listing
from ..effects.pool import Pool
from ..effects.surroundings import Surroundings
from ..native.jit import Callback, Kernel, helper
from ..native.memory import address_of, array_at, record, stack_array
from ..native.simd import Vec, load, maximum, minimum, splat, store, view, where
from ..palette import Colors, Palette
from . import PaletteLock, lock_tables
from .lock_settings import BAYER, Alpha, least_alphas, read_palette, shown_colors
from .lock_tables import COLORS
from .pixels import fetch, mix, pick, put
from .running import BoxPlan, RecordPool

_TABLES = record("nearest mixes colors patterns solid share")
_SPAN = 512
_ROW = 4 + LANES
"""The length of a pattern's row, from which a vector may start at any of its four places."""


@helper
def _dithered(keys: Vec, mixes_at: int, turns: Vec) -> Vec:
    cells = keys >> 2 & 0x3F | keys >> 4 & 0xFC0 | keys >> 6 & 0x3F000
    mixes = pick(array_at(mixes_at, 1 << 18, uint32), view(cells, int32))
    return where(mixes == 0, keys, where(mixes >> 16 > turns, mixes >> 8, mixes) & 255 | COLORS)


@Callback
def paint(item_at: int, canvas_at: int, first: int, stop: int) -> None:
    item, canvas = array_at(item_at, 1, ITEM)[0], array_at(canvas_at, 1, CANVAS)[0]
    tables = array_at(item.batch, 1, _TABLES)[0]
    bgr, opaque, mixes, share = canvas.bgr, canvas.opaque, tables.mixes, tables.share
    nearest = array_at(tables.nearest, COLORS + 256, uint8)
    colors = array_at(tables.colors + 1024 * bgr, 256, uint32)
    patterns = array_at(tables.patterns, 8 * _ROW, uint32)
    left, right = maximum(item.left, 0), minimum(item.right, canvas.width)
    span = stack_array(_SPAN, uint32)
    for y in range(first, stop):
        place = (y + canvas.y & 3) * _ROW + (left + canvas.x & 3)
        turns, least = load(patterns, place, LANES), load(patterns, place + 4 * _ROW, LANES)
        for start in range(left, right, _SPAN):
            at, count = pixel_address(canvas, start, y), minimum(right - start, _SPAN)
            for x in range(0, count, LANES):
                pixels = fetch(at + 4 * x, count - x)
                pixels = pixels if opaque else unpremultiply(pixels)
                keys = (swap_red_and_blue(pixels) if bgr else pixels) & RGB
                store(span, x, _dithered(keys, mixes, turns) if mixes else keys)
            for x in range(0, count, LANES):
                for i in range(LANES):
                    span[x + i] = colors[nearest[span[x + i]]]
            for x in range(0, count, LANES):
                old, new = fetch(at + 4 * x, count - x), load(span, x, LANES)
                if opaque:
                    new |= old & OPAQUE
                else:
                    alpha = unpremultiply(old) >> 24
                    new = premultiply(new | where(alpha >= least, alpha << 24 | tables.solid, 0))
                if share < 256:
                    new = mix(old, new, splat(uint32(share), LANES))
                put(at + 4 * x, new, count - x)


class Lock:
    """The tables for one palette."""

    def __init__(self, palette: Palette, dither: float, alpha: Alpha = "smooth") -> None:
        self.colors = shown_colors(palette)
        self._nearest = lock_tables.nearest(self.colors)
        self._mixes = lock_tables.mixes(self.colors, self._nearest, dither) if dither else None
        self._words = np.zeros((2, 256), uint32)
        self._words[:, : len(self.colors)] = lock_tables.keys_of(
            np.array([self.colors, self.colors[:, ::-1]])
        )
        self._patterns = np.tile(np.vstack([BAYER, least_alphas(alpha)]), _ROW // 4).astype(uint32)
        self.fields = (
            address_of(self._nearest),
            0 if self._mixes is None else address_of(self._mixes),
            address_of(self._words),
            address_of(self._patterns),
            0 if alpha == "smooth" else OPAQUE,
        )
        """The painter's record, but for its last field."""

    def match(self, color: tuple[int, ...]) -> tuple[int, ...]:
        """The nearest of its colours."""
        return tuple(self.colors[self._nearest[lock_tables.keys_of(np.array(color))]].tolist())

    def apply(self, frame: Colors) -> None:
        """Lock the colours of a contiguous, straight RGBA frame, and leave its alpha."""
        height, width = frame.shape[:2]
        tables = np.array([(*self.fields, 256)], _TABLES)
        item, canvas = np.zeros(1, ITEM), np.zeros(1, CANVAS)
        item[["batch", "right"]] = address_of(tables), width
        canvas[["address", "pitch", "width", "opaque"]] = (
            address_of(frame),
            4 * width,
            width,
            OPAQUE,
        )
        paint.run(address_of(item), address_of(canvas), 0, height)


class LockPlan(BoxPlan):
    def __init__(self, effect: PaletteLock) -> None:
        super().__init__(effect)
        self.lock = Lock(read_palette(effect.palette), effect.dither, effect.alpha)

    def kernels(self) -> list[Kernel]:
        return [paint]

    def new_pool(self) -> Pool:
        return _LockPool(self.effect, self)


class _LockPool(RecordPool):
    plan: LockPlan
    record = _TABLES

    def add_to(
        self, listing: Listing, slot: int, rank: int, depth: float, world: Surroundings
    ) -> None:
        if share := round(256 * min(self.strength(slot, listing.time), 1)):
            batch, box = self.write(slot, *self.plan.lock.fields, share), self.box(slot, listing)
            listing.add(paint.address, batch, rank, depth, box=box, pixel_work=2)
