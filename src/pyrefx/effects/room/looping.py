"""Rooms in a scene that loops. A fluid never repeats, so its end is blended into its start."""

import copy

import numpy as np

from ...core.clock import RATE
from ...draw.primitives import Primitive
from ...engine.context import SimulationContext
from ...engine.loop_time import cycles_in
from ...engine.pool import grown
from ...native.memory import aligned_zeros
from . import advection, grid
from .pool import Air, RoomPlan, RoomPool

WARM = 20
"""The seconds from its start to the stretch that is played over and over."""

_BLEND = 2
"""The most seconds that a blend takes."""


def _copy(air: Air) -> Air:
    other = copy.copy(air)
    other.planes = grown(air.planes, len(air.planes))
    return other


class LoopingRoomPool(RoomPool):
    """Each period starts from the same air, while that of the period before runs on and gives way.

    Smoke and heat are blended, and then coloured.
    """

    def __init__(self, plan: RoomPlan, period: float) -> None:
        super().__init__(plan)
        self._ticks, self._steps = round(period * RATE), cycles_in(plan.effect.rate, period)
        self._blend = min(self._ticks, _BLEND * RATE)
        self._ages: dict[int, int] = {}
        """In ticks, from the end of `WARM`."""
        self._firsts: dict[int, Air] = {}
        self._olds: dict[int, Air] = {}
        self._mixed = aligned_zeros((grid.PLANES, plan.length), np.float32)

    def _start(self, slot: int) -> None:
        super()._start(slot)
        self._ages[slot] = -WARM * RATE

    def step(self, tick: int, left: int, context: SimulationContext) -> list[int]:
        for slot, air in self._airs.items():
            self._ages[slot] = age = self._ages[slot] + 1
            _, seed, _, _, intensity, *_ = self.instances[slot].item()
            for each in filter(None, (air, self._olds.get(slot))):
                for _ in range(*(at * self._steps // self._ticks for at in (age - 1, age))):
                    each.step(seed, intensity, self._wind(context))
            if age % self._ticks == self._blend:
                self._olds.pop(slot, None)
            if age == 0:
                self._firsts[slot] = _copy(air)
            elif age > 0 and age % self._ticks == 0:
                self._olds[slot], self._airs[slot] = air, _copy(self._firsts[slot])
        return []

    def primitive(self, now: float) -> Primitive:
        for slot, air in self._airs.items():
            planes = air.planes
            if old := self._olds.get(slot):
                share = self._ages[slot] % self._ticks / self._blend
                share *= share * (3 - 2 * share)
                planes = self._mixed
                for plane in grid.SMOKE, grid.HEAT, grid.SHOWN:
                    before = old.planes[plane]
                    planes[plane] = before + (air.planes[plane] - before) * share
            advection.shade.run(planes, self.plan.levels, self.effect.glow, self._cells[slot])
        return self._primitives[0]
