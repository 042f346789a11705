"""What effects that read and rewrite the picture share: water, weather, light and the like."""

import math
from typing import Any, ClassVar

import numpy as np

from ..core.clock import RATE
from ..core.color import RGBA
from ..core.geometry import Box
from ..draw.draw_list import Listing
from ..draw.primitives import Primitive, Records
from ..native.memory import address_of
from ..native.structs import Struct
from .context import Surroundings
from .effect import Filter
from .pool import NEVER, FadingPool, Plan


class FilterPool(FadingPool):
    """It has no primitive. It adds items to the list for each view, and its own painter does them.

    The plan's `box`, if it has one, is where an instance lies about its position.
    """

    effect: Filter
    record: ClassVar[type[Struct]]
    """What its painter reads. Each instance has one, which is written afresh for each view."""
    lists = True
    """Whether `add_to` is to be called."""
    looks_round = False
    """Whether it needs things that stand outside the view."""

    def __init__(self, effect: Filter, plan: Plan) -> None:
        super().__init__(effect, plan)
        self._records: dict[int, tuple[Records, int]] = {}

    def write(self, slot: int, *values: Any) -> int:
        """Fill an instance's record, and return its address."""
        if slot not in self._records:
            record = np.zeros(1, self.record)
            self._records[slot] = record, address_of(record)
        record, address = self._records[slot]
        record[0] = values
        return address

    def listed(self) -> list[int]:
        """The slots for which `add_to` is to be called."""
        slots: list[int] = np.flatnonzero(self.lives["alive"] > self.lives["rests"]).tolist()
        return slots if self.lists else []

    def add_to(
        self, listing: Listing, slot: int, rank: int, depth: float, world: Surroundings
    ) -> None:
        """List an instance's items, with this rank and depth. It must change no lasting state."""
        raise NotImplementedError

    def age(self, slot: int, time: float) -> float:
        """The seconds since an instance began, which are negative during its delay."""
        return time - self.lives["born"].item(slot) / RATE

    def presence(self, slot: int, time: float) -> float:
        """1 while an instance runs; 0 before, and falling to 0 once it is stopped."""
        _, _, born, stop, *_ = self.lives.item(slot)
        if time * RATE < born - 1e-6 or stop <= born:
            return 0
        if stop == NEVER:
            return 1
        return min(max(1 - (time - stop / RATE) / max(self.effect.fade, 1e-9), 0), 1)

    def strength(self, slot: int, time: float) -> float:
        """Its presence times its intensity."""
        return self.presence(slot, time) * self.lives["intensity"].item(slot)

    def tint(self, slot: int) -> bytes:
        """An instance's red, green, blue and alpha."""
        return self.places["tint"].item(slot).to_bytes(4, "little")

    def tinted(self, slot: int, color: RGBA) -> RGBA:
        """A colour times an instance's tint."""
        if (tint := self.tint(slot)) == b"\xff\xff\xff\xff":
            return color
        red, green, blue, alpha = (round(color[i] * tint[i] / 255) for i in range(4))
        return red, green, blue, alpha

    def place(self, slot: int) -> tuple[float, ...]:
        """An instance's x, y and scale."""
        return tuple(self.places.item(slot)[:3])

    def box(self, slot: int, listing: Listing) -> Box:
        """An instance's box on the canvas; or if the plan has none, the whole target."""
        if self.plan.box is None:
            return listing.frame
        left, top, right, bottom = self.world_box(slot)
        return left - listing.x, top - listing.y, right - listing.x, bottom - listing.y

    def world_box(self, slot: int) -> Box:
        """An instance's box in the world, for a plan that has one."""
        x, y, scale, *sides = self.places.item(slot)[:7]
        left, top, right, bottom = (math.floor(side * scale + 0.5) for side in sides)
        x, y = math.floor(x), math.floor(y)
        return x + left, y + top, x + right, y + bottom

    def _describe(self) -> list[Primitive]:
        return []
