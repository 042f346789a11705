"""Fires in a scene that loops.

Old heat soon leaves the grid, so a fire repeats once its inputs (the source and maps) repeat.
"""

import math
from fractions import Fraction
from typing import TYPE_CHECKING

import numpy as np

from ...core.clock import RATE
from ...engine.loop_time import cycles_in
from .kernels import POSITIVE_BIAS
from .pool import FirePool
from .records import SCROLL_RATES, MapLookup

if TYPE_CHECKING:
    from .plan import FirePlan

_MAX_MAP_ROWS = 4096
"""A map that would need more rows than this is shorter, and repeats within the loop period."""

_SETTLING_STEPS = 600
"""The steps after which the root no longer depends on how it started.

A root that flickers on the edge of going out may still differ from one period to the next. So it is
saved at this step, and restored after each period.
"""


class LoopingFirePool(FirePool):
    """A pool whose step rate, source and maps are adjusted to repeat after `period` seconds."""

    def __init__(self, plan: "FirePlan", period: float) -> None:
        super().__init__(plan)
        self._loop_steps = steps = max(cycles_in(plan.effect.rate, period), 2)
        self._steps_per_tick = Fraction(int(steps), round(period * RATE))
        self._params = params = plan.params.copy()
        holds = max(cycles_in(1 / params["hold_steps"].item(), steps), 2)
        params["loop_steps"], params["hold_steps"] = steps, math.ceil(steps / holds)
        if plan.effect.style == "flame":
            self._build_maps()

    def _init_slot(self, slot: int) -> None:
        super()._init_slot(slot)
        self._age, self._saved_roots = -_SETTLING_STEPS, self._roots.copy()

    def _build_maps(self) -> None:
        """Give each `MapLookup` a strip of map as long as the distance that it scrolls in a period.

        Each strip starts with a copy of its own last rows, as many as the flame covers, so that a
        lookup never has to wrap.
        """
        plan, covered = self.plan, math.ceil(self.plan.rows["map_offset"].max()) + 1
        self._distance = self._loop_steps * plan.layout.rise
        distances = self._distance * np.array(SCROLL_RATES)
        self._repeats = np.ceil(distances / _MAX_MAP_ROWS)
        self._lengths = np.maximum(np.rint(distances / self._repeats), 4).astype(int)
        main, slow, warp = (
            plan.noise_map(is_warp=lookup == MapLookup.WARP, rows=length, seed=3 + lookup)[
                np.arange(-covered, length) % length
            ]
            for lookup, length in enumerate(self._lengths)
        )
        self._starts = np.array([0, len(main), 0]) + covered
        rows = 2 ** math.ceil(math.log2(len(main) + len(slow)))
        self._maps = np.zeros((2, rows, main.shape[1]), np.uint8)
        self._maps[0, : len(main) + len(slow)] = np.vstack([main, slow])
        self._maps[1, : len(warp)] = warp
        self._params["map_rows"] = rows

    def _before_rise(self) -> None:
        self._age += 1
        if self._age == 0:
            self._saved_roots[:] = self._roots
        elif self._age > 0 and self._age % self._loop_steps == 0:
            self._roots[:] = self._saved_roots
        if self.effect.style == "flame":
            self._scroll()

    def _scroll(self) -> None:
        """Replace the kernel's scroll positions with ones that repeat in each period."""
        states, map_columns = self._states, self._params["map_columns"].item()
        # Each lookup takes its phase from a different 16 bits of the seed.
        phases = (states["seed"][:, None] >> 16 * np.arange(len(SCROLL_RATES)) & 0xFFFF) / 0x10000
        cycles = states["steps"][:, None] / self._loop_steps + phases
        states["map_y"] = self._starts + cycles * self._repeats % 1 * self._lengths
        wander = min(0.012 * self._distance, map_columns) * np.sin(2 * np.pi * cycles)
        states["map_x"] = (POSITIVE_BIAS + 251 * phases % 1) * map_columns + wander

    def loop_state(self) -> bytes:
        arrays = self._heat[:, self._current], self._roots, self._states["lean"]
        return b"".join(each.tobytes() for each in arrays)
