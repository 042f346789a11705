"""Running plasmas, and the tables that they share."""

import math
from typing import Any

import numpy as np
import numpy.typing as npt

from ...assets.palette import as_palette
from ...core.clock import RATE
from ...core.errors import Error
from ...draw.primitives import IndexedImage, Primitive
from ...engine.pool import LoopNeeds, Pool
from ...native.jit import Kernel
from ...native.memory import address_of, aligned_zeros
from ..cycle import CycleRange
from ..cycle.palette_animation import TimedPlan, TimedPool
from . import Plasma, Wave, kernels

Floats = npt.NDArray[np.floating[Any]]


class PlasmaPlan(TimedPlan):
    effect: Plasma

    def __init__(self, effect: Plasma) -> None:
        self.colors = count = effect.color_count
        rotation = CycleRange(speed=effect.rotate * count, smooth=effect.smooth)
        super().__init__(effect.size, _pick_colors(effect), [rotation])
        self.effect = effect
        self.columns, self.rows = (-(-side // effect.pixel) for side in effect.size)
        self.pitch = -(-self.columns // kernels.LANES) * kernels.LANES
        self.reserved = (
            None if effect.reserve is None else range(effect.reserve, effect.reserve + count)
        )
        self.masks = self._masks()
        self.moves = effect.formula is not None or any(
            wave.speed or (wave.orbit and wave.kind != "straight") for wave in effect.waves
        )
        if effect.formula is None:
            self._tabulate()
        else:
            self.evaluate(0.0)  # a faulty formula fails now, not in the middle of the game

    def kernels(self) -> list[Kernel]:
        return [*super().kernels(), kernels.sum_waves]

    def new_pool(self) -> Pool:
        return _PlasmaPool(self)

    def _tabulate(self) -> None:
        records, tables, start, fed = [], [np.zeros(0, np.int16)], 0, False
        for number, wave in enumerate(self.effect.waves):
            feedback = round(16 * wave.feedback)
            fed |= feedback != 0  # from here on, the order matters
            length = wave.wavelength * self.effect.zoom / self.effect.pixel
            if wave.kind == "straight":
                cycles = np.arange(self.pitch) * math.cos(math.radians(wave.angle)) / length
                per_row, orbit, pitch = math.sin(math.radians(wave.angle)) / length % 1, 0, 0
                kind = {0.0: kernels.UPRIGHT, 90: kernels.BAND}.get(wave.angle % 180, kernels.SLANT)
            else:
                orbit = round(wave.orbit * self.effect.zoom / self.effect.pixel)
                cycles = self._polar_cycles(wave, length, orbit)
                per_row, pitch = 0, cycles.shape[1]
            if fed or wave.kind != "straight":
                kind = kernels.MAP
                table = ((cycles - np.floor(cycles)) * 65536).astype(np.int32).astype(np.int16)
            else:
                turned = (
                    2 * np.pi * (cycles.reshape(-1, 1, kernels.LANES) + np.array([[0], [0.25]]))
                )
                table = np.rint(32 * wave.amplitude * np.sin(turned)).astype(np.int16)
            phase = math.nan if wave.phase is None else wave.phase / 360
            numbers = start, pitch, kind, round(32 * wave.amplitude), feedback, number, orbit
            records.append((*numbers, per_row, wave.speed, phase))
            tables.append(table.ravel())
            start += table.size
        self.waves = np.array(sorted(records, key=lambda record: record[2]), kernels.WaveStruct)
        self.tables = np.concatenate(tables, out=aligned_zeros((start,), np.int16))

    def _polar_cycles(self, wave: Wave, length: float, orbit: int) -> Floats:
        """The wave's phase in each cell, with `orbit` cells to spare on every side."""
        effect = self.effect
        left, top = (orbit + shift * effect.zoom / effect.pixel for shift in wave.center)
        x = np.arange(self.pitch + 2 * orbit, dtype=np.float32) - ((self.columns - 1) / 2 + left)
        y = np.arange(self.rows + 2 * orbit, dtype=np.float32) - ((self.rows - 1) / 2 + top)
        y = y[:, None] * (self.columns / self.rows if effect.shape == "oval" else 1)
        arms = wave.arms if wave.arms is not None else 3 * (wave.kind == "angular")
        cycles: Floats = np.zeros((len(y), len(x)), np.float32)
        if wave.kind == "radial":
            cycles += np.sqrt(x * x + y * y) / length
        if arms:
            cycles += np.arctan2(y, x) * (arms / (2 * math.pi))
        return cycles

    def _masks(self) -> list[npt.NDArray[np.uint8] | None]:
        """The field's mask, for each tick in turn."""
        effect = self.effect
        if effect.shape == "box" and effect.checker == "off":
            return [None]
        y, x = np.ogrid[: self.rows, : self.columns]
        cover = np.full((1, self.rows, self.columns), 255, np.uint8)
        if effect.shape == "oval":
            radius = np.hypot((2 * x + 1) / self.columns - 1, (2 * y + 1) / self.rows - 1)
            inside = ((1 - radius) * min(effect.size) / 2 / max(effect.feather, 1e-6)).clip(0, 1)
            cover[0] = 255 * inside * inside * (3 - 2 * inside) + 0.5
        if effect.checker == "off":
            return [cover]
        return [cover * (x % 2 == (y + turn) % 2) for turn in range(1 + (effect.checker == "swap"))]

    def evaluate(self, age: float) -> npt.NDArray[np.uint8]:
        """The cells that the user's formula gives."""
        assert self.effect.formula is not None
        x = np.arange(self.columns, dtype=np.float32)[None] * self.effect.pixel
        y = np.arange(self.rows, dtype=np.float32)[:, None] * self.effect.pixel
        try:
            values = np.asarray(self.effect.formula(x, y, age))
            if values.dtype.kind not in "biuf":
                raise TypeError(f"its result is of type {values.dtype}")
            if values.dtype.kind == "f":
                with np.errstate(invalid="ignore"):  # NaN and infinity, as at a pole, come out 0
                    values = np.floor(values).astype(np.int64) * np.isfinite(values)
            cells = np.broadcast_to(values.astype(np.uint8), (self.rows, self.columns))
        except Exception as error:
            raise Error(
                "formula: expected a function of (x, y, t) that gives numbers for a grid of shape "
                f"{(self.rows, self.columns)}; {type(error).__name__}: {error}"
            ) from error
        if self.colors < 256:
            return (cells * np.uint16(self.colors) >> 8).astype(np.uint8)
        return cells

    @property
    def loop_tick_multiple(self) -> int:
        return 2 if self.effect.checker == "swap" else 1  # the checkerboard swaps at each tick

    def loop_needs(self) -> LoopNeeds:
        effect = self.effect
        if effect.formula:
            return LoopNeeds(drifts=[effect.rotate])
        return LoopNeeds(1, drifts=[effect.rotate, *(wave.speed for wave in effect.waves)])

    def check_loop(self, seconds: float) -> None:
        """A formula must repeat by itself, but for rounding."""
        for time in (0, 0.37, 0.81) if self.effect.formula else ():
            first, again = (self.evaluate((time + n) * seconds).astype(int) for n in (1, 2))
            far_apart = (again - first + 1) % self.colors > 2
            if far_apart.mean() > 0.001 or (again != first).mean() > 0.2:
                raise Error(
                    f"the plasma's formula does not repeat after {seconds:g} s. Give its period "
                    "as the seconds, in a whole number of frames, or use waves in its place."
                )

    def steady_changes(self, period: float, seconds: float, kept: float) -> dict[str, Any]:
        changes = super().steady_changes(period, seconds, kept)
        if (formula := self.effect.formula) and period != seconds:
            changes["formula"] = lambda x, y, t: formula(x, y, t * seconds / period)
        return changes


def _pick_colors(effect: Plasma) -> npt.NDArray[np.uint8]:
    """Evenly spaced round the palette, so that a cyclic ramp stays cyclic."""
    colors = as_palette(effect.palette).colors
    return colors[np.arange(effect.color_count) * len(colors) // effect.color_count]


class _PlasmaPool(TimedPool):
    """Moving waves are summed by the renderer, for just the rows that it shows."""

    effect: Plasma
    plan: PlasmaPlan
    per_slot_arrays = (*TimedPool.per_slot_arrays, "_cells")

    def __init__(self, plan: PlasmaPlan) -> None:
        super().__init__(plan.effect, plan)
        self._cells = np.zeros((0, plan.rows, plan.pitch), np.uint8)
        self._record = np.zeros(1, kernels.PlasmaStruct)
        self._now = self._record["now"]

    def _start(self, slot: int) -> None:
        super()._start(slot)
        if not self.plan.moves:
            kernels.sum_waves.run(address_of(self._record), slot, 0, self.plan.rows)
        elif self.effect.formula is None:
            self.transforms["pixel_work"][slot] += (
                0.2 * self.plan.waves["kind"].sum() / self.effect.pixel**2
            )

    def _describe(self) -> list[Primitive]:
        plan, effect = self.plan, self.effect
        filler = 0, 0
        if effect.formula is None:
            arrays = self.instances, self._cells, plan.waves, plan.tables
            sizes = len(plan.waves), len(plan.tables), plan.rows, plan.pitch, plan.colors
            kinds = np.searchsorted(plan.waves["kind"], [kernels.BAND, kernels.SLANT, kernels.MAP])
            self._record[0] = *map(address_of, arrays), *sizes, *kinds, effect.level, 0, self.period
            if plan.moves:
                filler = kernels.sum_waves.address, address_of(self._record)
        shared = self.transforms, self._cells[:, :, : plan.columns], self._palettes, effect.pixel
        return [
            IndexedImage(*shared, effect.blend, mask, plan.reserved, filler) for mask in plan.masks
        ]

    def primitive(self, now: float) -> Primitive:
        self._now[0] = now
        if self.effect.formula is not None:
            for slot in self.owners:
                age = max(0.0, now - int(self.instances["born"][slot])) / RATE
                self._cells[slot, :, : self.plan.columns] = self.plan.evaluate(age)
        return super().primitive(now)
