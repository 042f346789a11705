"""Runs all instances of one room. Each is large, so they are stepped one at a time."""

import contextlib
import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Self

import numpy as np

from ...core.clock import RATE
from ...core.geometry import Point
from ...draw.primitives import IndexedImage, Primitive
from ...engine.context import SimulationContext
from ...engine.pool import Pool, Timing
from . import Room
from .air import Air
from .grid import Field
from .shading import shade

if TYPE_CHECKING:
    from .plan import RoomPlan

_APPEARANCE_SETTINGS = {
    "about",
    "blend",
    "door_color",
    "glow",
    "name",
    "offset",
    "opacity",
    "palette",
    "wall_color",
}
"""The settings that have no effect on how the air moves."""


class RoomPool(Pool):
    """Each instance has its own `Air`, which is shaded into `_cells` when it is drawn."""

    timing = Timing.STEPPED
    effect: Room
    plan: "RoomPlan"
    per_slot_arrays = (*Pool.per_slot_arrays, "_cells")

    def __init__(self, plan: "RoomPlan") -> None:
        super().__init__(plan.effect, plan)
        self._cells = np.zeros((0, plan.levels[0]["rows"], plan.levels[0]["pitch"]), np.uint8)
        self._airs: dict[int, Air] = {}
        self._stale: set[int] = set()
        """The slots whose air has changed since it was last shaded."""

    def air(self, slot: int) -> Air:
        return self._airs[slot]

    def _init_slot(self, slot: int) -> None:
        self._airs[slot] = Air(self.plan)
        self.transforms["opacity"][slot] = 0 if self.effect.delay else self.effect.opacity
        self._stale.add(slot)

    def release(self, slot: int) -> None:
        super().release(slot)
        del self._airs[slot]
        self._stale.discard(slot)

    @contextlib.contextmanager
    def _saved(self, slot: int) -> Iterator[None]:
        air = self._airs[slot]
        try:
            self._airs[slot] = air.copy()
            with super()._saved(slot):
                yield
        finally:
            self._airs[slot] = air
            self._stale.add(slot)

    def _wind(self, context: SimulationContext) -> Point:
        """The scene's wind in cells a step. It reaches only a room that has no walls."""
        is_open = self.effect.walls is None and not self.effect.sealed
        unit = self.plan.speed_unit if is_open else 0.0
        return context.wind[0] * unit, context.wind[1] * unit

    def migrate_state(self, slot: int, old: Self, old_slot: int, whole: bool) -> None:
        """Take over the old room's air, since that depends on all of its past.

        It starts afresh instead if the change affects the air and a replay can show the result:
        that is, if the replay covers all of its past, and the game has never touched it.
        """
        air, old_air, effect = self._airs[slot], old.air(old_slot), self.effect
        changed = {
            name for name, value in effect.values().items() if value != getattr(old.effect, name)
        }
        is_reseeded = self.instances["seed"][slot] != old.instances["seed"][old_slot]
        was_touched = old_air.switched_names or old_air.was_stirred
        if whole and not was_touched and (changed - _APPEARANCE_SETTINGS or is_reseeded):
            return
        if (effect.shape, effect.pixel) == (old.effect.shape, old.effect.pixel):
            air.fields, air.was_stirred = old_air.fields, old_air.was_stirred
            head_start = old.effect.delay - effect.delay
            air.skip_to(round((old_air.steps / old.effect.rate + head_start) * effect.rate))
            air.rebuild_walls()
        for name in old_air.switched_names:
            self.switch(slot, name, old.is_on(old_slot, name))

    def _steps_in(self, ticks: int) -> int:
        """How many steps an instance takes in its first `ticks`."""
        return int(ticks * self.effect.rate / RATE)

    def fast_forward(self, slot: int, since: int, tick: int, context: SimulationContext) -> None:
        self._airs[slot].skip_to(self._steps_in(tick - self.instances["born"].item(slot)))

    def replay(self, slot: int, tick: int, context: SimulationContext) -> bool:
        effect, air, instance = self.effect, self._airs[slot], self.instances[slot]
        born, stop = int(instance["born"]), int(instance["stop"])
        fade = 1 - max(tick - stop, 0) / max(effect.fade * RATE, 1e-6)
        if fade <= 0 or stop <= born:
            return True
        if instance["asleep"]:
            air.steps = self._steps_in(tick - born)
        elif tick > born:
            self.transforms["opacity"][slot] = effect.opacity * fade
            intensity = instance["intensity"] if tick <= stop else 0.0
            for _ in range(air.steps, self._steps_in(tick - born)):
                air.step(instance["seed"], intensity, self._wind(context))
                self._stale.add(slot)
        return False

    def step(self, tick: int, left: int, context: SimulationContext) -> list[int]:
        return [slot for slot in self._airs if self.replay(slot, tick, context)]

    def _build_primitives(self) -> list[Primitive]:
        effect, cells = self.effect, self._cells[:, :, : self.effect.shape[1]]
        image = IndexedImage(self.transforms, cells, self.plan.palettes, effect.pixel, effect.blend)
        return [image]

    def primitive(self, now: float) -> Primitive:
        while self._stale:
            slot = self._stale.pop()
            fields = self._airs[slot].fields
            shade.run(fields, self.plan.levels, self.effect.glow, self._cells[slot])
        return self._primitives[0]

    # For `RoomControls`.

    def switch(self, slot: int, name: str, on: bool) -> None:
        """Open or close every fixture that has this name."""
        for number, fixture in enumerate(self.effect.fixtures):
            if fixture.name == name:
                self._airs[slot].switch(number, on)
                self._airs[slot].switched_names.add(name)
        self._stale.add(slot)

    def is_on(self, slot: int, name: str) -> bool:
        states = zip(self.effect.fixtures, self._airs[slot].on, strict=True)
        return any(on for fixture, on in states if fixture.name == name)

    def _to_cells(self, slot: int, at: Point) -> tuple[float, float, float]:
        """A world position's x and y in cells, and the number of cells in one world pixel."""
        transform, pixel = self.transforms[slot], self.effect.pixel
        zoom = 1 / (max(transform["scale"], 1e-6) * pixel)
        x = (at[0] - math.floor(transform["x"])) * zoom - transform["left"] / pixel
        y = (at[1] - math.floor(transform["y"])) * zoom - transform["top"] / pixel
        return x, y, zoom

    def stir(self, slot: int, at: Point, velocity: Point, radius: float) -> None:
        (x, y, zoom), rate = self._to_cells(slot, at), self.effect.rate
        cells_per_step = velocity[0] * zoom / rate, velocity[1] * zoom / rate
        self._airs[slot].stir(x, y, max(radius * zoom, 1), cells_per_step)

    def density(self, slot: int, at: Point | None) -> float:
        """The smoke at a world position; or with none, the room's total in square pixels."""
        smoke = self._airs[slot].cells(Field.SMOKE)
        if at is None:
            return float(smoke.sum(dtype=float)) * self.effect.pixel**2
        x, y, _ = self._to_cells(slot, at)
        is_inside = 0 <= y < smoke.shape[0] and 0 <= x < smoke.shape[1]
        return float(smoke[int(y), int(x)]) if is_inside else 0.0
