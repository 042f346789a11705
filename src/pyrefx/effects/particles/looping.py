"""Particles in a scene that loops. Each period has the same births, so they live the same lives."""

from typing import TYPE_CHECKING

import numpy as np

from ...core.clock import RATE
from ...engine.loop_time import cycles_in
from .pool import AT_ONCE, ParticlePool
from .records import EDDIES

if TYPE_CHECKING:
    from .plan import ParticlePlan

_FEW = 100
"""So few births in a period are spread evenly, since any clump would come back again and again."""


class LoopingParticlePool(ParticlePool):
    """Its description's rate and interval already fit the period."""

    def __init__(self, plan: "ParticlePlan", period: float) -> None:
        super().__init__(plan)
        rules, self._ticks = self._rules[0], round(period * RATE)
        rules["sparse"] = plan.effect.steady_rate * period <= _FEW
        # Eddies make whole cycles, but each particle still feels them turn at their own pace.
        # If all made the same number, a plume would pulse.
        turns = np.maximum(np.rint(rules["churn"] * self._ticks), np.arange(EDDIES) + 1)
        rules["slip"] = (rules["churn"] - turns / self._ticks) * RATE
        rules["period"], rules["churn"] = self._ticks, turns / self._ticks
        rules["history_points"] = cycles_in(1 / rules["history_step"], self._ticks)
        rules["history_step"] = self._ticks

    def _start(self, slot: int) -> None:
        super()._start(slot)
        self._states["clock"][slot] = self._ticks

    def _advance(self, tick: int, share: float, only: int) -> int:
        states = self._states
        if (again := states["clock"] == self._ticks).any():
            states["clock"][again] = states["bursts"][again] = 0
            states["births"][again] = self.instances["seed"][again] & 0xFFFF
            states["owed"][again] = AT_ONCE
        return super()._advance(tick, share, only)
