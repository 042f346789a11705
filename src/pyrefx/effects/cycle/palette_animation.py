"""Fields that are a function of time: nothing is simulated, and a stop is a fade."""

import math
from collections.abc import Sequence

import numpy as np
import numpy.typing as npt

from ...assets.palette import rotations
from ...core.clock import RATE
from ...draw import indexed_image
from ...draw.primitives import Primitive
from ...engine.effect import IndexedLayer
from ...engine.loop_time import travel
from ...engine.pool import FadingPool, Plan, Pool, centred, palette_table
from ...native.jit import Kernel
from . import CycleRange


class TimedPlan(Plan):
    """A box about the instance's position, and up to 256 colours of which some ranges rotate."""

    effect: IndexedLayer

    def __init__(
        self,
        size: tuple[int, int],
        colors: npt.NDArray[np.uint8],
        ranges: Sequence[CycleRange],
    ) -> None:
        self.box, self.palette = centred(*size), palette_table(colors)
        self.ranges = [
            (slice(span.first, min(span.last + 1, len(colors))), span)
            for span in ranges
            if span.speed
        ]

    def kernels(self) -> list[Kernel]:
        return [indexed_image.paint]


class TimedPool(FadingPool):
    effect: IndexedLayer
    plan: TimedPlan
    per_slot_arrays: tuple[str, ...] = (*Pool.per_slot_arrays, "_palettes")

    def __init__(self, effect: IndexedLayer, plan: TimedPlan) -> None:
        super().__init__(effect, plan)
        self._palettes = np.zeros((0, 256, 4), np.uint8)
        self._steady = False  # whether every opacity is up to date, and will stay so

    def _start(self, slot: int) -> None:
        self._palettes[slot], self._steady = self.plan.palette[0], False

    def set_intensity(self, slot: int, intensity: float) -> None:
        super().set_intensity(slot, intensity)
        self._steady = False

    def stop(self, slot: int, now: float) -> None:
        super().stop(slot, now)
        self._steady = False

    def resume(self, slot: int, now: float) -> None:
        super().resume(slot, now)
        self._steady = False

    def primitive(self, now: float) -> Primitive:
        lives = self.instances
        if not self._steady:
            begun = (lives["born"] <= now) & (lives["born"] < lives["stop"])
            left = (1 - (now - lives["stop"]) / max(self._fade, 1e-9)).clip(0, 1)
            self.transforms["opacity"] = (
                self.effect.opacity * np.minimum(lives["intensity"], 1) * begun * left
            )
            self._steady = self._next_end == math.inf and lives["born"].max() <= now
        for entries, span in self.plan.ranges:
            steps = (now - lives["born"]) * (span.speed / RATE)
            if self.period:
                ages, count = (now - lives["born"]) / RATE, entries.stop - entries.start
                steps = np.array([travel(span.speed, age, count, self.period, 0) for age in ages])
            self._palettes[:, entries] = rotations(
                self.plan.palette[0, entries], steps, span.smooth
            )
        return self._primitives[int(now) % len(self._primitives)]
