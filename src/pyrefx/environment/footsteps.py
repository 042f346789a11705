"""Remembers where actors have lately trodden within a mask, for rings and rustling."""

import bisect
import math
from typing import Any, ClassVar, Self

import numpy as np

from ..core.clock import RATE
from ..draw.canvas import ItemFlag
from ..draw.offscreen import is_set
from ..draw.primitives import Records
from ..draw.sprites.blit import Sprite
from ..engine.context import SimulationContext
from ..engine.filter_pool import FilterPool
from ..engine.mask_region import Region
from ..engine.pool import Timing
from ..native.jit import FLOAT, INT, array, kernel
from ..native.memory import address_of
from ..native.structs import Struct


class Footstep(Struct):
    """`size` is 1 for a footstep."""

    x: float
    y: float
    time: float
    size: float


LASTS = 1.2
"""The most seconds that a step may matter."""

_MOVING = 0.11
"""An actor that has moved within this many seconds is on the move."""


@kernel(array(Sprite), array(Footstep), *[INT] * 5, FLOAT)
def track(
    figures: Records,
    steps: Records,
    count: int,
    stencil: int,
    tick: int,
    stride: int,
    rest: int,
    time: float,
) -> int:
    """Add a step for each figure that is due one: every `stride` ticks, or at rest every `rest`."""
    for row in range(len(figures)):
        figure = figures[row]
        moving = time - figure.moved < _MOVING
        every = stride if moving else rest
        if figure.flags & ItemFlag.FOOTSTEPS and every and (tick + 7 * row) % every == 0:
            x, y = math.floor(figure.x), math.floor(figure.y + figure.ground_y) - 1
            if not stencil or is_set(stencil, x, y, time):
                step = steps[count]
                step.x, step.y, step.time, step.size = x, y, time, 1 if moving else 0.7
                count += 1
    return count


class Trail:
    """Steps, oldest first."""

    def __init__(self) -> None:
        self.count = 0
        self._hold(np.zeros(64, Footstep))

    def _hold(self, steps: Records) -> None:
        self.steps, self._times, self._address = steps, steps["time"], address_of(steps)

    def room(self, more: int, time: float) -> None:
        if self.count + more > len(self.steps):
            recent = self.steps[self._first(time) : self.count]
            self.count = (
                0  # the new array may be shorter, and an exception may come before it is set
            )
            self._hold(np.concatenate([recent, np.zeros(len(recent) + 2 * more + 64, Footstep)]))
            self.count = len(recent)

    def _first(self, time: float) -> int:
        return bisect.bisect_right(self._times, time - LASTS, hi=self.count)

    def since(self, time: float) -> tuple[int, int]:
        """The address and number of all that may still matter at this time."""
        first = self._first(time)
        return self._address + first * Footstep.itemsize, self.count - first


class TroddenPool(FilterPool):
    """Instances that lie within their plan's `mask`, and feel who walks there."""

    timing = Timing.STEPPED
    effect: Any
    plan: Any
    tracks = True
    _strides: ClassVar[tuple[int, int]]
    """The ticks between the steps of an actor on the move, and of one at rest (0 for never)."""

    def __init__(self, effect: Any, plan: Any) -> None:
        super().__init__(effect, plan)
        self._regions: dict[int, Region] = {}
        self._trails: dict[int, Trail] = {}

    def begin(self, slot: int, context: SimulationContext) -> None:
        self._regions[slot] = Region(self.plan.mask, self.effect.cell, context.y_up)
        self._trails[slot] = Trail()

    def migrate_state(self, slot: int, old: Self, old_slot: int, whole: bool) -> None:
        self._trails[slot] = old._trails[old_slot]

    def stencil(self, slot: int) -> int:
        return self._regions[slot].at(self.place(slot))

    def step(self, tick: int, left: int, context: SimulationContext) -> list[int]:
        time = tick / RATE
        for figures in context.walkers if self.tracks else ():
            for slot in self.owners:
                trail = self._trails[slot]
                trail.room(len(figures), time)
                where = trail.steps, trail.count, self.stencil(slot)
                trail.count = track.run(figures, *where, tick, *self._strides, time)
        return super().step(tick, left, context)

    def disturb(self, slot: int, at: tuple[float, float], size: float, time: float) -> None:
        trail = self._trails[slot]
        trail.room(1, time)
        trail.steps[trail.count] = *at, time, size
        trail.count += 1
