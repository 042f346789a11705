"""Running colour swaps and cycles. A hash with no collisions finds each colour in one look-up."""

import itertools
import math

import numpy as np
import numpy.typing as npt
from numpy import int32, uint32

from ..assets.palette import Colors, exact_palette, rotations
from ..draw.blending import LANES, OPAQUE, RGB, swap_red_and_blue
from ..draw.canvas import Canvas, DrawItem, pixel_address
from ..draw.draw_list import DrawList
from ..draw.gl.records import BACKDROPS
from ..effects.cycle import CycleRange
from ..engine.context import SimulationContext
from ..engine.filter_pool import FilterPool
from ..engine.flash_budget import MAX_FLASHES
from ..engine.loop_time import travel
from ..engine.pool import LoopNeeds, Pool
from ..native.jit import Callback, Kernel
from ..native.memory import address_of, array_at
from ..native.simd import mask_bits, maximum, minimum, view, where
from ..native.structs import Struct
from . import MAX_COLORS, Recolor
from .base import BoxPlan
from .pixel_math import fetch, pick, put


class _TablesStruct(Struct):
    keys: int
    factor: int
    shift: int
    colors: int


_SWING = 0.1
"""A rise and a fall of this much luminance, or redness, is a flash."""

_STROBE = 1
"""A cycle that flashes this often in a second strobes."""


@Callback
def paint(item_at: int, canvas_at: int, first: int, stop: int) -> None:
    item, canvas = array_at(item_at, 1, DrawItem)[0], array_at(canvas_at, 1, Canvas)[0]
    tables = array_at(item.batch, 1, _TablesStruct)[0]
    factor, shift, bgr, solid = tables.factor, tables.shift, canvas.bgr, canvas.opaque
    keys = array_at(tables.keys, 1 << 32 - shift, uint32)
    colors = array_at(tables.colors, MAX_COLORS, uint32)
    left, right = maximum(item.left, 0), minimum(item.right, canvas.width)
    for y in range(first, stop):
        row = pixel_address(canvas, 0, y)
        for x in range(left, right, LANES):
            pixels = fetch(row + 4 * x, right - x)
            wanted = (swap_red_and_blue(pixels) if bgr else pixels) | solid
            entries = pick(keys, view(wanted * factor >> shift, int32))
            found = entries | OPAQUE == wanted
            if mask_bits(found):
                new = pick(colors, view(entries >> 24, int32))
                new = (swap_red_and_blue(new) if bgr else new) & RGB | pixels & OPAQUE
                put(row + 4 * x, where(found, new, pixels), right - x)


def flashes_in(colors: Colors) -> int:
    """How often a pixel flashes as it runs once through these colours."""
    red, green, blue = (colors[:, :3].T / 255) ** 2.2
    counts = []
    for levels in 0.2126 * red + 0.7152 * green + 0.0722 * blue, (red - green - blue).clip(0):
        count, rising, extreme = 0, True, levels.min()
        for level in [*np.roll(levels, -levels.argmin()), levels.min()]:
            if (level > extreme) == rising:
                extreme = level
            elif abs(level - extreme) >= _SWING:
                count, rising, extreme = count + rising, not rising, level
        counts.append(count)
    return max(counts)


def _hashed(entries: dict[int, int]) -> tuple[npt.NDArray[np.uint32], int, int]:
    """A table of colours with their entry in the top byte, and the hash's factor and shift."""
    colors = np.array(list(entries), uint32)
    words = colors | np.array(list(entries.values()), uint32) << 24
    for attempt in itertools.count():
        bits = max((len(colors) ** 2 // 8).bit_length(), 4) + attempt // 200
        factor = (0x9E3779B1 * (2 * attempt + 1)) % 2**32
        places = (colors | OPAQUE) * uint32(factor) >> 32 - bits
        if len(set(places.tolist())) == len(colors):
            break
    table = np.full(1 << bits, words[0])  # only the colour that hashes there can match an entry
    table[places] = words
    return table, factor, 32 - bits


class RecolorPlan(BoxPlan):
    def __init__(self, effect: Recolor) -> None:
        super().__init__(effect)
        old = new = np.zeros((0, 4), np.uint8)
        if effect.palette is not None:
            old = exact_palette(effect.palette).colors
            new = exact_palette(effect.to or effect.palette).colors
        self.cycles = [self._cycle(span, new) for span in effect.ranges]
        swaps, first = dict(effect.swap), len(old)
        self.old = np.array([*old, *((*color, 255) for color in swaps)], np.uint8)
        self.new = np.array([*new, *swaps.values()], np.uint8)

        # Of equal colours, a swap counts first, then an entry that rotates, then the earliest.
        rotating = [n for entries, *_ in self.cycles for n in range(first)[entries]]
        entries: dict[int, int] = {}
        for entry in *range(first, len(self.old)), *rotating, *range(first):
            if self.old[entry, 3] and (entry >= first or effect.to or entry in rotating):
                entries.setdefault(int.from_bytes(self.old[entry, :3].tobytes(), "little"), entry)
        self.opaque = bool((self.new[:, 3] == 255).all())
        self.changes = bool(entries)
        behind = [entries[key] for grey in BACKDROPS if (key := grey * 0x010101) in entries]
        self.needs_frame_pixels = any(
            n in rotating or (self.old[n] != self.new[n]).any() for n in behind
        )
        self.keys, *hashing = _hashed(entries or {0: 0})
        self.hashing = address_of(self.keys), *hashing

    @staticmethod
    def _cycle(span: CycleRange, colors: Colors) -> tuple[slice, float, bool, bool]:
        """Its entries, its safe speed, whether it is smooth, and whether it strobes."""
        entries = slice(span.first, min(span.last + 1, len(colors)))
        rate = flashes_in(colors[entries]) * abs(span.speed) / len(colors[entries])
        return entries, span.speed / max(rate / MAX_FLASHES, 1), span.smooth, rate >= _STROBE

    def kernels(self) -> list[Kernel]:
        return [paint]

    def new_pool(self) -> Pool:
        return _RecolorPool(self.effect, self)

    def loop_needs(self) -> LoopNeeds:
        return LoopNeeds(beats=[speed / (at.stop - at.start) for at, speed, *_ in self.cycles])


class _RecolorPool(FilterPool):
    plan: RecolorPlan
    record = _TablesStruct

    def __init__(self, effect: Recolor, plan: RecolorPlan) -> None:
        super().__init__(effect, plan)
        self._shown: dict[int, object] = {}
        self._tables: dict[int, tuple[Colors, int]] = {}

    def _start(self, slot: int) -> None:
        super()._start(slot)
        if slot not in self._tables:
            colors = np.zeros((MAX_COLORS, 4), np.uint8)
            self._tables[slot] = colors[: len(self.plan.new)], address_of(colors)

    def add_to(
        self,
        draw_list: DrawList,
        slot: int,
        sort_key: int,
        depth: float,
        context: SimulationContext,
    ) -> None:
        strength, age = min(self.strength(slot, draw_list.time), 1), self.age(slot, draw_list.time)
        if not (strength and self.plan.changes):
            return
        steps = []
        for entries, speed, smooth, strobes in self.plan.cycles:
            cycle = entries.stop - entries.start
            if strobes and self.period:  # it must not be hurried past its safe speed
                whole = math.trunc(speed * self.period / cycle + 1e-9) * cycle / self.period
                speed, cycle = (whole, cycle) if whole else (speed, math.inf)
            step = travel(speed, age, cycle, self.period, 0)
            step = 0 if strobes and not context.flashes else step
            steps.append(step if smooth else math.floor(step + 1e-9))
        state = steps, strength, self.tint(slot)
        colors, address = self._tables[slot]
        if self._shown.get(slot) != state:
            self._shown[slot], colors[:] = state, self._colors(*state)
        batch = self.write(slot, *self.plan.hashing, address)
        draw_list.add(
            paint.address, batch, sort_key, depth, box=self.box(slot, draw_list), pixel_work=1.3
        )

    def _colors(self, steps: list[float], strength: float, tint: bytes) -> Colors:
        old, new = self.plan.old, self.plan.new.copy()
        for (entries, _, smooth, _), step in zip(self.plan.cycles, steps, strict=True):
            new[entries] = rotations(self.plan.new[entries], np.array([step], float), smooth)[0]
        if strength == 1 and min(tint) == 255 and self.plan.opaque:
            return new
        tinted = new * (np.frombuffer(tint, np.uint8) / 255)
        return (old + (tinted - old) * (tinted[:, 3:] * (strength / 255)) + 0.5).astype(np.uint8)
