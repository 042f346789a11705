"""Running colour cycles."""

from collections.abc import Sequence

import numpy as np
import numpy.typing as npt

from ...draw.primitives import Field
from ...palette import rotations
from ..pool import Plan, Pool, TimedPool, centred, palette_table
from . import Cycle, CycleRange


class Rotor:
    """A palette of up to 256 colours, some ranges of which rotate."""

    def __init__(self, colors: npt.NDArray[np.uint8], ranges: Sequence[CycleRange]) -> None:
        self._table = palette_table(colors)
        self._ranges = [
            (slice(span.first, min(span.last + 1, len(colors))), span)
            for span in ranges
            if span.speed
        ]

    def at(self, ages: npt.NDArray[np.float64]) -> npt.NDArray[np.uint8]:
        """A `Field`'s palettes for instances of these ages, in seconds."""
        if not self._ranges:
            return self._table
        tables = self._table.repeat(len(ages), axis=0)
        for entries, span in self._ranges:
            tables[:, entries] = rotations(self._table[0, entries], ages * span.speed, span.smooth)
        return tables


class CyclePlan(Plan):
    def __init__(self, effect: Cycle) -> None:
        super().__init__(effect)
        self.effect = effect
        self.cells = np.ascontiguousarray(effect.picture.indices)[None]
        self.rotor = Rotor(effect.colors.colors, effect.ranges)
        self.box = centred(*(side * effect.pixel for side in effect.picture.size))
        self.linger = effect.fade

    def new_pool(self) -> Pool:
        return _CyclePool(self.effect, self)


class _CyclePool(TimedPool):
    plan: CyclePlan

    def primitive(self, now: float) -> Field:
        palettes = self.plan.rotor.at(self._show(now))
        return Field(self.places, self.plan.cells, palettes, self.effect.pixel, self.effect.blend)
