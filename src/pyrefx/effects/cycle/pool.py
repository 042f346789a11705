"""Running colour cycles."""

import numpy as np

from ...draw.primitives import IndexedImage, Primitive
from ...engine.plan import LoopNeeds
from ...engine.pool import Pool
from . import Cycle
from .palette_animation import PaletteAnimationPlan, PaletteAnimationPool


class CyclePlan(PaletteAnimationPlan):
    """The picture's palette indices, which all instances share."""

    def __init__(self, effect: Cycle) -> None:
        width, height = (side * effect.pixel for side in effect.picture.size)
        super().__init__((width, height), effect.colors.colors, effect.ranges)
        self.effect = effect
        self.cells = np.ascontiguousarray(effect.indices)[None]

    def new_pool(self) -> Pool:
        return _CyclePool(self.effect, self)

    def loop_needs(self) -> LoopNeeds:
        return LoopNeeds(
            beats=[cycle.speed / (entries.stop - entries.start) for entries, cycle in self.ranges]
        )


class _CyclePool(PaletteAnimationPool):
    plan: CyclePlan

    def _build_primitives(self) -> list[Primitive]:
        effect = self.effect
        return [
            IndexedImage(
                self.transforms, self.plan.cells, self._palettes, effect.pixel, effect.blend
            )
        ]
