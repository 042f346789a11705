"""Particles in a scene that loops. Each period has the same births, so they live the same lives."""

from typing import TYPE_CHECKING

import numpy as np

from ...clock import RATE
from ..periodic import cycles_in
from .pool import AT_ONCE, ParticlePool

if TYPE_CHECKING:
    from .plan import ParticlePlan


class LoopingParticlePool(ParticlePool):
    """Its description's rate and interval already fit the period."""

    def __init__(self, plan: "ParticlePlan", period: float) -> None:
        super().__init__(plan)
        rules, self._ticks = self._rules[0], round(period * RATE)
        # Eddies that are too slow stand still, but for the smallest: particles still pass through.
        turns = np.rint(rules["churn"] * self._ticks)
        turns[-1] = max(turns[-1], 1)
        rules["period"], rules["churn"] = self._ticks, turns / self._ticks
        rules["history_points"] = cycles_in(1 / rules["history_step"], self._ticks)
        rules["history_step"] = self._ticks

    def _advance(self, tick: int, share: float, only: int) -> int:
        states = self._states
        if (again := states["clock"] == self._ticks).any():
            states["clock"][again] = states["bursts"][again] = states["births"][again] = 0
            states["owed"][again] = AT_ONCE
        return super()._advance(tick, share, only)
