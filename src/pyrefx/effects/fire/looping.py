"""Fires in a scene that loops. Heat forgets its past, so it repeats once its inputs do."""

import math
from fractions import Fraction
from typing import TYPE_CHECKING

import numpy as np

from ...core.clock import RATE
from ...engine.loop_time import cycles_in
from .pool import FirePool
from .records import PACES

if TYPE_CHECKING:
    from .plan import FirePlan

_MOST_ROWS = 4096
"""A map that would be longer goes round more than once in a period."""

_SETTLED = 600
"""The steps after which a root has forgotten its start. One that flickers on the edge of going out
may still take turns between states, so from then on it is put back in each period."""


class LoopingFirePool(FirePool):
    def __init__(self, plan: "FirePlan", period: float) -> None:
        super().__init__(plan)
        self._steps = steps = max(cycles_in(plan.effect.rate, period), 2)
        self._pace = Fraction(int(steps), round(period * RATE))
        self._rules = rules = plan.rules.copy()
        spells = max(cycles_in(1 / rules["spell"].item(), steps), 2)
        rules["lap"], rules["spell"] = steps, math.ceil(steps / spells)
        if plan.effect.style == "flame":
            self._lay_maps()

    def _start(self, slot: int) -> None:
        super()._start(slot)
        self._age, self._kept = -_SETTLED, self._roots.copy()

    def _lay_maps(self) -> None:
        """Give each reading a stretch of map that is as long as it scrolls in a period.

        Each follows a copy of as much of its own end as the flame covers, so no reading wraps.
        """
        plan, covered = self.plan, math.ceil(self.plan.rows["travel"].max()) + 1
        self._distance = self._steps * plan.layout.rise
        distances = self._distance * np.array(PACES)
        self._rounds = np.ceil(distances / _MOST_ROWS)
        self._lengths = np.maximum(np.rint(distances / self._rounds), 4).astype(int)
        main, slow, warp = (
            plan.flame_map(reading == 2, length, 3 + reading)[np.arange(-covered, length) % length]
            for reading, length in enumerate(self._lengths)
        )
        self._starts = np.array([0, len(main), 0]) + covered
        rows = 2 ** math.ceil(math.log2(len(main) + len(slow)))
        self._maps = np.zeros((2, rows, main.shape[1]), np.uint8)
        self._maps[0, : len(main) + len(slow)] = np.vstack([main, slow])
        self._maps[1, : len(warp)] = warp
        self._rules["map_rows"] = rows

    def _steer(self) -> None:
        self._age += 1
        if self._age == 0:
            self._kept[:] = self._roots
        elif self._age > 0 and self._age % self._steps == 0:
            self._roots[:] = self._kept
        if self.effect.style == "flame":
            self._scroll()

    def _scroll(self) -> None:
        states, across = self._states, self._rules["period"].item()
        own = (states["seed"][:, None] >> 16 * np.arange(len(PACES)) & 0xFFFF) / 0x10000
        turns = states["steps"][:, None] / self._steps + own
        states["map_y"] = self._starts + turns * self._rounds % 1 * self._lengths
        wander = min(0.012 * self._distance, across) * np.sin(2 * np.pi * turns)
        states["map_x"] = (20_000 + 251 * own % 1) * across + wander

    def memory(self) -> bytes:
        kept = self._heat[:, self._side], self._roots, self._states["lean"]
        return b"".join(each.tobytes() for each in kept)
