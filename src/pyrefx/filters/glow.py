"""Running glows.

One item sums the bright pixels into square cells, and another blurs the cells and spreads them over
the picture. Cells are fixed to the world, so a glow does not shimmer as the camera pans.
"""

import math

import numpy as np
import numpy.typing as npt
from numpy import int16, uint8, uint16, uint32, uint64

from ..draw.blending import LANES, OPAQUE, Pixels, swap_red_and_blue
from ..draw.canvas import Canvas, DrawItem, ItemFlag, pixel_address
from ..draw.draw_list import DrawList
from ..draw.primitives import Record
from ..engine.context import SimulationContext
from ..engine.filter_pool import FilterPool
from ..engine.pool import Pool
from ..native.jit import Callback, Kernel, inline
from ..native.memory import address_of, aligned_zeros, array_at
from ..native.simd import (
    Vec,
    add_saturating,
    convert,
    counting,
    load,
    maximum,
    minimum,
    multiply_high,
    nonzero,
    shuffle,
    splat,
    store,
    subtract_saturating,
    view,
    where,
)
from ..native.structs import Struct
from . import Glow
from .base import BoxPlan, shown
from .pixel_math import fetch, put


class _GlowStruct(Struct):
    # Cells are 1 << shift pixels wide, with cell (0, 0) at (x, y) on the canvas. Each has four
    # 16-bit sums: of a pixel's bytes 0, 2, 1 and 3.
    shift: int
    x: int
    y: int
    columns: int
    rows: int
    sums: int
    lit: int
    spare: int
    threshold: int
    knee: int
    taps: int
    weights: int
    gain: int
    tint: int


_BAND = 16
"""Bands begin on multiples of this. A cell that crosses one has a second set of sums for the rest,
so threads never share a sum."""

_WORDS = 2 * LANES
_ONE = 1 << 12
"""A gain that changes nothing."""


Sums = npt.NDArray[np.uint16]


@inline
def _add_columns(sums: Sums, x: int, shift: int, low: Vec, high: Vec) -> None:
    """Add up to eight columns, from `x` on, to the one or two cells that they lie in."""
    both = convert(view(low, uint32), uint64) | convert(view(high, uint32), uint64) << 32
    near = where(counting(uint64, LANES) + (x & LANES - 1) < 4, both, 0)
    for half in range(2 if shift == 2 else 1):
        part = both if shift > 2 else both - near if half else near
        part = shuffle(part, 8, "0123") + shuffle(part, 8, "4567")
        part = shuffle(part, 4, "01") + shuffle(part, 4, "23")
        total = view(shuffle(part, 2, "0") + shuffle(part, 2, "1"), uint16)
        place = 4 * ((x & -LANES) + 4 * half >> shift)
        store(sums, place, load(sums, place, 4) + total)


@Callback
def gather_light(item_at: int, canvas_at: int, first: int, stop: int) -> None:
    item, canvas = array_at(item_at, 1, DrawItem)[0], array_at(canvas_at, 1, Canvas)[0]
    glow, pitch, right = array_at(item.batch, 1, _GlowStruct)[0], canvas.pitch, item.right
    shift, knee, corner = glow.shift, glow.knee, glow.x
    lit, top = array_at(glow.lit, glow.rows, uint8), first
    limit = view(splat(uint32(glow.threshold * 0x010101 | OPAQUE), LANES), uint8)
    while top < stop:
        row = top - glow.y >> shift
        start = glow.y + (row << shift)
        end = minimum(minimum(start + (1 << shift), (top | _BAND - 1) + 1), stop)
        part, x = 2 * row + (start < top & -_BAND), item.left
        sums = array_at(glow.sums + 8 * glow.columns * part, 4 * glow.columns, uint16)
        base = pixel_address(canvas, 0, top)
        while x < right:
            count = minimum(LANES - (x - corner & LANES - 1), right - x)
            brightest = limit
            for y in range(end - top):
                brightest = maximum(brightest, view(fetch(base + 4 * x + y * pitch, count), uint8))
            if nonzero(brightest ^ limit):
                low = high = splat(uint16(0), _WORDS)
                for y in range(end - top):
                    pixels = fetch(base + 4 * x + y * pitch, count)
                    over = subtract_saturating(view(pixels, uint8), limit)
                    most = maximum(shuffle(over, 4, "0303"), shuffle(over, 4, "1313"))
                    weight = view(maximum(most, shuffle(over, 4, "2323")), uint16) * knee
                    # Squared channels are close to real light, which keeps a glow's hue rich.
                    even, odd = view(pixels, uint16) & 255, view(pixels, uint16) >> 8
                    low += multiply_high(even * (even + 2), weight >> 8)
                    high += multiply_high(odd * (odd + 2), weight >> 8)
                lit[row] = 1
                _add_columns(sums, x - corner, shift, low, high)
            x += count
        top = end


@inline
def _blur(glow: Record, row: int, work_at: int, out_at: int, tint: Vec) -> bool:
    """One row of cells, blurred down and then across. Returns whether any light reaches it."""
    taps, count, reached = glow.taps, 4 * glow.columns, False
    weights = array_at(glow.weights, 2 * taps + 1, uint16)
    lit = array_at(glow.lit, glow.rows, uint8)
    work, out = array_at(work_at, count, uint16), array_at(out_at, count, uint16)
    for x in range(0, count, _WORDS):
        store(work, x, splat(uint16(0), _WORDS))
        store(out, x, splat(uint16(0), _WORDS))
    spare_bits = 8 - 2 * glow.shift
    for other in range(maximum(row - taps, 0), minimum(row + taps + 1, glow.rows)):
        if lit[other]:
            sums = array_at(glow.sums + 4 * count * other, 2 * count, uint16)
            weight, reached = weights[other - row + taps], True
            for x in range(0, count, _WORDS):
                light = load(sums, x, _WORDS) + load(sums, count + x, _WORDS) << spare_bits
                store(work, x, load(work, x, _WORDS) + multiply_high(light, weight))
    most = 65535 * _ONE // maximum(glow.gain, _ONE)
    whole, fraction = glow.gain // _ONE, glow.gain % _ONE * (65536 // _ONE)
    for x in range(4 * taps, count - 4 * taps - _WORDS if reached else 0, _WORDS):
        total = splat(uint16(0), _WORDS)
        for tap in range(2 * taps + 1):
            total += multiply_high(load(work, x + 4 * (tap - taps), _WORDS), weights[tap])
        total = minimum(multiply_high(total, tint), most)
        store(out, x, add_saturating(total * whole, multiply_high(total, fraction)))
    return reached


@inline
def _across(cells: Pixels, place: int, lanes: tuple[Vec, Vec]) -> Vec:
    """Two of the channels for eight pixels. Lanes that are `beyond` lie one cell further on."""
    beyond, share = lanes
    near, middle, far = splat(cells[place], LANES), splat(cells[place + 2], LANES), cells[place + 4]
    start, end = view(where(beyond, middle, near), uint16), view(where(beyond, far, middle), uint16)
    return start - multiply_high(start, share) + multiply_high(end, share)


@inline
def _down(ends: tuple[Vec, Vec], shift: int, rows: int) -> tuple[Vec, Vec]:
    """The light this many rows below the upper end, and what each further row adds."""
    upper, lower = ends
    step = (lower >> shift) - (upper >> shift)
    return (upper >> shift << shift) + step * rows + view(view(step, int16) >> 1, uint16), step


@Callback
def spread_light(item_at: int, canvas_at: int, first: int, stop: int) -> None:
    item, canvas = array_at(item_at, 1, DrawItem)[0], array_at(canvas_at, 1, Canvas)[0]
    glow, pitch, right = array_at(item.batch, 1, _GlowStruct)[0], canvas.pitch, item.right
    shift, size, length = glow.shift, 1 << glow.shift, 2 * glow.columns
    work_at = glow.spare + 12 * length * (first // _BAND)  # three rows for each band
    upper_at, lower_at = work_at + 4 * length, work_at + 8 * length
    tint = splat(uint32(glow.tint), 4)
    tint = view(swap_red_and_blue(tint) if canvas.bgr else tint, uint8)
    tint = convert(shuffle(tint, 4, "0213"), uint16) * 257
    # Each block of pixels lies between the middles of cells.
    corner, origin = glow.x + size // 2, glow.y + size // 2
    first_row, is_lit = first - origin >> shift, False
    for row in range(first_row, (stop - 1 - origin >> shift) + 2):
        upper_at, lower_at = lower_at, upper_at
        was_lit, is_lit = is_lit, _blur(glow, row, work_at, lower_at, tint)
        upper, lower = array_at(upper_at, length, uint32), array_at(lower_at, length, uint32)
        start = origin + (row - 1 << shift)
        top, end, x = maximum(start, first), minimum(start + size, stop), item.left
        while x < right and row > first_row and (was_lit or is_lit):
            count = minimum(LANES - (x - corner & LANES - 1), right - x)
            cell = 2 * (x - corner >> shift)
            if nonzero((load(upper, cell, LANES) | load(lower, cell, LANES)) & 0xFF00FF00):
                places = counting(uint32, LANES) + (x - corner & size - 1)
                share = (2 * places + 1) << 15 - shift & 0xFFFF
                lanes = places >= size, view(share | share << 16, uint16)
                ends = _across(upper, cell, lanes), _across(lower, cell, lanes)
                low, low_step = _down(ends, shift, top - start)
                ends = _across(upper, cell + 1, lanes), _across(lower, cell + 1, lanes)
                high, high_step = _down(ends, shift, top - start)
                at = pixel_address(canvas, x, top)
                for _ in range(end - top):  # a screen blend
                    pixels = fetch(at, count)
                    room = view(pixels ^ -1, uint16)
                    light = multiply_high(room & 255, low) | multiply_high(room >> 8, high) << 8
                    put(at, pixels + view(light, uint32), count)
                    low, high, at = low + low_step, high + high_step, at + pitch
            x += count


class GlowPlan(BoxPlan):
    def __init__(self, effect: Glow) -> None:
        super().__init__(effect)
        deviation = effect.radius / 2
        self.shift = min(max(math.floor(math.log2(deviation)), 2), 4)
        # Summing into cells and spreading them again is itself a small blur.
        deviation = math.sqrt(max((deviation / 2**self.shift) ** 2 - 0.25, 0.2))
        self.taps = math.ceil(2.8 * deviation)
        weights = np.exp(-0.5 * (np.arange(-self.taps, self.taps + 1) / deviation) ** 2)
        self.weights = (65535 * weights / weights.sum()).astype(uint16)
        threshold = min(round(255 * effect.threshold), 254)
        self.fixed = threshold, 65535 // (255 - threshold), self.taps, address_of(self.weights)
        self.margin = self.taps + 2 << self.shift

    def kernels(self) -> list[Kernel]:
        return [gather_light, spread_light]

    def new_pool(self) -> Pool:
        return _GlowPool(self.effect, self)


class _GlowPool(FilterPool):
    effect: Glow
    plan: GlowPlan
    record = _GlowStruct

    def __init__(self, effect: Glow, plan: GlowPlan) -> None:
        super().__init__(effect, plan)
        self._memory: dict[int, tuple[np.ndarray, int]] = {}

    def add_to(
        self,
        draw_list: DrawList,
        slot: int,
        sort_key: int,
        depth: float,
        context: SimulationContext,
    ) -> None:
        plan, box, (*rgb, alpha) = self.plan, self.box(slot, draw_list), self.tint(slot)
        gain = round(
            _ONE * self.effect.strength * self.strength(slot, draw_list.time) * alpha / 255
        )
        source, lit = shown(box, draw_list), shown(box, draw_list, plan.margin)
        if not (source and lit and gain):
            return
        # Empty cells all round let the blur read on without looking for an edge.
        shift, margin = plan.shift, plan.taps + 1 << plan.shift
        x = (lit[0] + draw_list.x - margin & -16) - draw_list.x
        y = (lit[1] + draw_list.y - 16 & -16) - draw_list.y
        columns, rows = (lit[2] + margin - x >> shift) + 15 & -4, (lit[3] - y >> shift) + 2
        sums, flags = 16 * columns * rows, rows + 63 & -64
        needed = sums + flags + 24 * columns * (lit[3] // _BAND + 1)
        if slot not in self._memory or len(self._memory[slot][0]) < needed:
            memory = aligned_zeros((needed + needed // 4,), np.uint8)
            self._memory[slot] = memory, address_of(memory)
        memory, at = self._memory[slot]
        memory[: sums + flags] = 0
        cells = shift, x, y, columns, rows, at, at + sums, at + sums + flags
        light = min(gain, 255 * _ONE), int.from_bytes(rgb, "little")
        batch = self.write(slot, *cells, *plan.fixed, *light)
        draw_list.add(gather_light.address, batch, sort_key, depth, box=source, pixel_work=0.5)
        draw_list.add(
            spread_light.address,
            batch,
            sort_key,
            depth,
            box=lit,
            pixel_work=0.7,
            flags=ItemFlag.BARRIER,
        )

    def release(self, slot: int) -> None:
        super().release(slot)
        self._memory.pop(slot, None)
