"""Running plasmas, and the tables that they share."""

import math
from typing import Any

import numpy as np
import numpy.typing as npt

from ...draw.primitives import Field
from ...errors import Error
from ...native import threads
from ...palette import as_palette
from ..cycle import CycleRange
from ..cycle.pool import Rotor
from ..pool import Plan, Pool, TimedPool, centred
from . import Plasma, Wave, kernels

Floats = npt.NDArray[np.floating[Any]]


class PlasmaPlan(Plan):
    def __init__(self, effect: Plasma) -> None:
        super().__init__(effect)
        self.effect = effect
        self.box = centred(*effect.size)
        self.linger = effect.fade
        self.columns, self.rows = (-(-side // effect.pixel) for side in effect.size)
        self.pitch = -(-self.columns // kernels.LANES) * kernels.LANES
        self.colors = count = effect.color_count
        rotation = CycleRange(speed=effect.rotate * count, smooth=effect.smooth)
        self.rotor = Rotor(_pick_colors(effect), [rotation])
        self.reserved = (
            None if effect.reserve is None else range(effect.reserve, effect.reserve + count)
        )
        self.masks = self._masks()
        self.moves = effect.formula is not None or any(
            wave.speed or (wave.orbit and wave.kind != "straight") for wave in effect.waves
        )
        if effect.formula is None:
            self._tabulate()
            kernels.sum_waves.prepare()
        else:
            self.evaluate(0.0)  # a faulty formula fails now, not in the middle of the game

    def new_pool(self) -> Pool:
        return _PlasmaPool(self)

    def _tabulate(self) -> None:
        records, tables, start = [], [np.zeros(0, np.int16)], 0
        for wave in self.effect.waves:
            straight = wave.kind == "straight"
            length = wave.wavelength * self.effect.zoom / self.effect.pixel
            orbit = 0 if straight else round(wave.orbit * self.effect.zoom / self.effect.pixel)
            feedback = round(16 * wave.feedback)
            mapped = bool(feedback) or not straight
            if straight:
                cycles = np.arange(self.pitch) * math.cos(math.radians(wave.angle)) / length
                per_row = math.sin(math.radians(wave.angle)) / length % 1
            else:
                cycles, per_row = self._polar_cycles(wave, length, orbit), 0
            if mapped:
                table = ((cycles - np.floor(cycles)) * 65536).astype(np.int32).astype(np.int16)
            else:
                turned = 2 * np.pi * np.array([cycles, cycles + 0.25])
                table = np.rint(32 * wave.amplitude * np.sin(turned)).astype(np.int16)
            phase = math.nan if wave.phase is None else wave.phase / 360
            pitch = 0 if straight else table.shape[1]
            numbers = start, pitch, mapped, round(32 * wave.amplitude), feedback, orbit
            records.append((*numbers, per_row, wave.speed, phase))
            tables.append(table.ravel())
            start += table.size
        self.waves, self.tables = np.array(records, kernels.WAVE), np.concatenate(tables)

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


def _pick_colors(effect: Plasma) -> npt.NDArray[np.uint8]:
    """Evenly spaced round the palette, so that a cyclic ramp stays cyclic."""
    colors = as_palette(effect.palette).colors
    return colors[np.arange(effect.color_count) * len(colors) // effect.color_count]


class _PlasmaPool(TimedPool):
    effect: Plasma
    plan: PlasmaPlan
    _per_slot = (*TimedPool._per_slot, "_cells")

    def __init__(self, plan: PlasmaPlan) -> None:
        super().__init__(plan.effect, plan)
        self._cells = np.zeros((0, plan.rows, plan.pitch), np.uint8)
        self._filled_at: float | None = None

    def _start(self, slot: int) -> None:
        self._filled_at = None

    def primitive(self, now: float) -> Field:
        plan, ages = self.plan, self._show(now)
        if self._filled_at is None or (plan.moves and self._filled_at != now):
            self._fill(ages)
            self._filled_at = now
        cells, mask = self._cells[:, :, : plan.columns], plan.masks[int(now) % len(plan.masks)]
        effect, palettes = self.effect, plan.rotor.at(ages)
        return Field(self.places, cells, palettes, effect.pixel, effect.blend, mask, plan.reserved)

    def _fill(self, ages: npt.NDArray[np.float64]) -> None:
        plan = self.plan
        if self.effect.formula is not None:
            for slot in self.owners:
                self._cells[slot, :, : plan.columns] = plan.evaluate(max(0.0, float(ages[slot])))
            return
        parts = len(ages) * -(-plan.rows // kernels.BAND)
        crew = threads.threads_for(len(self.owners) * plan.rows * plan.pitch * len(plan.waves) / 6)
        shared = plan.waves, plan.tables, self.effect.level, plan.colors
        threads.share(kernels.sum_waves, parts, crew, self.lives, ages, *shared, self._cells)
