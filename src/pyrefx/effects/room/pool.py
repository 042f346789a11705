"""Running rooms. Each is large, so they are stepped one at a time."""

import contextlib
import copy
import math
from collections.abc import Iterator
from typing import Any, Self

import numpy as np

from ...assets.palette import as_palette
from ...core.clock import RATE
from ...core.geometry import Point
from ...draw import indexed_image
from ...draw.primitives import IndexedImage, Primitive
from ...engine.context import SimulationContext
from ...engine.pool import LoopNeeds, Plan, Pool, Timing, centred, grown, palette_table
from ...native.jit import Kernel
from ...native.memory import aligned_zeros
from . import Fixture, Room, advection, grid, pressure

_LOOKS = {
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
"""The settings that do not bear on the air."""


class RoomPlan(Plan):
    effect: Room

    def __init__(self, effect: Room) -> None:
        self.effect, (rows, columns) = effect, effect.shape
        left, top, _, _ = centred(*effect.box_size)
        self.box = left, top, left + columns * effect.pixel, top + rows * effect.pixel
        self.warm_up = self.history_seconds = 4
        self.levels, self.length = grid.levels_for(rows, columns)
        self.unit = 1 / (effect.pixel * effect.rate)
        """Turns pixels a second into cells a step."""
        pulls = (value * self.unit / effect.rate for value in (effect.buoyancy, effect.weight))
        keeps = (
            math.exp(-value / effect.rate)
            for value in (effect.drag, effect.cooling, effect.clearing)
        )
        self.rules = np.array(
            [(*pulls, 6 * effect.swirl / max(effect.rate, 30), *keeps)], advection.RulesStruct
        )
        colors = as_palette(effect.palette).resized(grid.SHADES).colors
        self.palettes = palette_table(
            np.vstack([colors, effect.door_color, effect.wall_color]).astype(np.uint8)
        )
        self.feeds = [self._feeds(fixture) for fixture in effect.fixtures]
        self.switches: dict[int, list[tuple[int, bool]]] = {}
        for number, fixture in enumerate(effect.fixtures):
            for count, time in enumerate(fixture.switches):
                change = number, fixture.on == bool(count % 2)
                self.switches.setdefault(round(time * effect.rate), []).append(change)

    def _feeds(self, fixture: Fixture) -> np.ndarray:
        effect, level = self.effect, self.levels[0]
        if fixture.kind not in ("source", "fan"):
            return np.zeros(0, advection.FeedStruct)
        y, x = np.nonzero(effect.cells_of(fixture) & ~effect.solid)
        feeds = np.zeros(len(x), advection.FeedStruct)
        feeds["cell"], feeds["patch"] = (
            level["start"] + y * level["pitch"] + x,
            y // 4 << 16 | x // 4,
        )
        feeds["u"], feeds["v"] = np.clip(
            np.multiply(fixture.velocity, self.unit), -advection.FASTEST, advection.FASTEST
        )
        feeds["grip"] = 0.3 * (fixture.kind == "fan" or any(fixture.velocity))
        if fixture.kind == "source":
            feeds["smoke"] = fixture.smoke / (len(x) * effect.pixel**2 * effect.rate)
            feeds["heat"], feeds["shake"] = (
                fixture.heat / effect.rate,
                0.025 / effect.rate * effect.swirl,
            )
        return feeds

    def kernels(self) -> list[Kernel]:
        return [advection.move, pressure.project, advection.shade, indexed_image.paint]

    def new_pool(self) -> Pool:
        return RoomPool(self)

    def looping_pool(self, period: float) -> Pool:
        from .looping import LoopingRoomPool

        return LoopingRoomPool(self, period)

    def loop_needs(self) -> LoopNeeds:
        return LoopNeeds(4)

    def steady_changes(self, period: float, seconds: float, kept: float) -> dict[str, Any]:
        return {"delay": 0, "fixtures": [_after_switches(each) for each in self.effect.fixtures]}

    def ticks_until_periodic(self, period_ticks: int) -> int:
        from .looping import WARM

        return WARM * RATE + period_ticks


def _after_switches(fixture: Fixture) -> Fixture:
    """A door or vent stays as its last switch leaves it. A fan or source that ever runs stays on."""
    switches = len(fixture.switches)
    if fixture.kind in ("door", "vent"):
        return fixture.updated(on=fixture.on != bool(switches % 2), switches=())
    return fixture.updated(on=fixture.on or switches > 0, switches=())


class Air:
    """One room's fluid, and which of its fixtures are on."""

    def __init__(self, plan: RoomPlan) -> None:
        self.plan, self.steps = plan, 0
        self.planes = aligned_zeros((grid.PLANES, plan.length), np.float32)
        self.on = [fixture.on for fixture in plan.effect.fixtures]
        self.told: set[str] = set()
        """The names of the fixtures that the game has switched."""
        self.stirred = False
        self.refit(walls=True)

    def cells(self, plane: int) -> grid.Planes:
        return grid.cells(self.planes[plane], self.plan.levels[0])

    def switch(self, number: int, on: bool) -> None:
        if on != self.on[number]:
            self.on[number] = on
            self.refit(walls=self.plan.effect.fixtures[number].kind in ("door", "vent"))

    def refit(self, walls: bool) -> None:
        effect = self.plan.effect
        running = [feeds for feeds, on in zip(self.plan.feeds, self.on, strict=True) if on]
        self.feeds = np.concatenate([np.zeros(0, advection.FeedStruct), *running])
        if not walls:
            return
        solid, outdoors = effect.solid.copy(), np.zeros(effect.shape, bool)
        shown = np.where(
            solid,
            -grid.WALL_ENTRY,
            1 if effect.sealed or effect.walls else _vignette(*effect.shape),
        )
        for fixture, on in zip(effect.fixtures, self.on, strict=True):
            if fixture.kind in ("door", "vent"):
                place = effect.cells_of(fixture)
                solid[place], outdoors[place] = not on, on and fixture.kind == "vent"
                shown[place] = 1 if on else -grid.DOOR_ENTRY
        self.cells(grid.SHOWN)[:] = shown
        solid = np.pad(solid, 1, constant_values=effect.sealed)
        outdoors = np.pad(outdoors, 1, constant_values=not effect.sealed)
        grid.set_walls(self.planes, self.plan.levels, solid, outdoors)

    def skip(self, steps: int) -> None:
        """Count these steps as done, with the switches that fall in them."""
        for step in sorted(self.plan.switches):
            for number, on in self.plan.switches[step] if self.steps <= step < steps else ():
                self.switch(number, on)
        self.steps = max(self.steps, steps)

    def step(self, seed: int, strength: float, wind: Point) -> None:
        plan = self.plan
        for number, on in plan.switches.get(self.steps, ()):
            self.switch(number, on)
        advection.move.run(
            self.planes, plan.levels, plan.rules, self.feeds, seed, self.steps, strength, *wind
        )
        pressure.project.run(self.planes, plan.levels)
        self.steps += 1


def _vignette(rows: int, columns: int) -> np.ndarray:
    """Fades free smoke out before the box's top and sides, so that they do not show."""
    y, x = np.ogrid[:rows, :columns]
    edges = y / (0.25 * rows), (rows - 1 - y) / 4, np.minimum(x, columns - 1 - x) / (0.15 * columns)
    return np.asarray(math.prod(edge.clip(0, 1) ** 2 for edge in edges))


class RoomPool(Pool):
    timing = Timing.STEPPED
    effect: Room
    plan: RoomPlan
    per_slot_arrays = (*Pool.per_slot_arrays, "_cells")

    def __init__(self, plan: RoomPlan) -> None:
        super().__init__(plan.effect, plan)
        self._cells = np.zeros((0, plan.levels[0]["rows"], plan.levels[0]["pitch"]), np.uint8)
        self._airs: dict[int, Air] = {}
        self._stale: set[int] = set()

    def _start(self, slot: int) -> None:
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
        trial = copy.copy(air)
        trial.planes, trial.on = grown(air.planes, len(air.planes)), list(air.on)
        try:
            self._airs[slot] = trial
            with super()._saved(slot):
                yield
        finally:
            self._airs[slot] = air
            self._stale.add(slot)

    def _wind(self, context: SimulationContext) -> Point:
        blown = self.plan.unit * (self.effect.walls is None and not self.effect.sealed)
        return context.wind[0] * blown, context.wind[1] * blown

    def migrate_state(self, slot: int, old: Self, old_slot: int, whole: bool) -> None:
        """A room remembers all, so it keeps its air unless a replay can give the same."""
        air, was, effect = self._airs[slot], old._airs[old_slot], self.effect
        differ = {
            key for key, value in effect.values().items() if value != getattr(old.effect, key)
        }
        seeds = self.instances["seed"][slot], old.instances["seed"][old_slot]
        if whole and not (was.told or was.stirred) and (differ - _LOOKS or seeds[0] != seeds[1]):
            return
        if (effect.shape, effect.pixel) == (old.effect.shape, old.effect.pixel):
            air.planes, air.stirred = was.planes, was.stirred
            waited = old.effect.delay - effect.delay
            air.skip(round((was.steps / old.effect.rate + waited) * effect.rate))
            air.refit(walls=True)
        for name in was.told:
            self.switch(slot, name, old.is_on(old_slot, name))

    def _steps_by(self, slot: int, tick: int) -> int:
        return int((tick - self.instances["born"].item(slot)) * self.effect.rate / RATE)

    def skip(self, slot: int, since: int, tick: int, context: SimulationContext) -> None:
        self._airs[slot].skip(self._steps_by(slot, tick))

    def replay(self, slot: int, tick: int, context: SimulationContext) -> bool:
        effect, air = self.effect, self._airs[slot]
        _, seed, born, stop, intensity, *_ = self.instances[slot].item()
        fading = 1 - max(tick - stop, 0) / max(effect.fade * RATE, 1e-6)
        if fading <= 0 or stop <= born:
            return True
        if self.instances["asleep"].item(slot):
            air.steps = self._steps_by(slot, tick)
        elif tick > born:
            self.transforms["opacity"][slot] = effect.opacity * fading
            for _ in range(air.steps, self._steps_by(slot, tick)):
                air.step(seed, intensity * (tick <= stop), self._wind(context))
                self._stale.add(slot)
        return False

    def step(self, tick: int, left: int, context: SimulationContext) -> list[int]:
        return [slot for slot in self._airs if self.replay(slot, tick, context)]

    def _describe(self) -> list[Primitive]:
        cells = self._cells[:, :, : self.effect.shape[1]]
        return [
            IndexedImage(
                self.transforms, cells, self.plan.palettes, self.effect.pixel, self.effect.blend
            )
        ]

    def primitive(self, now: float) -> Primitive:
        while self._stale:
            slot = self._stale.pop()
            advection.shade.run(
                self._airs[slot].planes, self.plan.levels, self.effect.glow, self._cells[slot]
            )
        return self._primitives[0]

    def switch(self, slot: int, name: str, on: bool) -> None:
        for number, fixture in enumerate(self.effect.fixtures):
            if fixture.name == name:
                self._airs[slot].switch(number, on)
                self._airs[slot].told.add(name)
        self._stale.add(slot)

    def is_on(self, slot: int, name: str) -> bool:
        states = zip(self.effect.fixtures, self._airs[slot].on, strict=True)
        return any(on for fixture, on in states if fixture.name == name)

    def _locate(self, slot: int, at: Point) -> tuple[float, float, float]:
        """A world position in cells, and the cells in one of the world's pixels."""
        place, pixel = self.transforms[slot], self.effect.pixel
        zoom = 1 / (max(place["scale"], 1e-6) * pixel)
        x, y = ((at[axis] - math.floor(place[name])) * zoom for axis, name in enumerate("xy"))
        return x - place["left"] / pixel, y - place["top"] / pixel, zoom

    def stir(self, slot: int, at: Point, velocity: Point, radius: float) -> None:
        (x, y, zoom), air, (rows, columns) = (
            self._locate(slot, at),
            self._airs[slot],
            self.effect.shape,
        )
        radius, air.stirred = max(radius * zoom, 1), True
        near = tuple(
            slice(
                int(np.clip(middle - radius, 0, side)), int(np.clip(middle + radius + 1, 0, side))
            )
            for middle, side in ((y, rows), (x, columns))
        )
        down, across = np.ogrid[near]
        grip = (1 - ((across + 0.5 - x) ** 2 + (down + 0.5 - y) ** 2) / radius**2).clip(0)
        for plane, opening, speed in zip(
            (grid.U, grid.V), (grid.OPEN_X, grid.OPEN_Y), velocity, strict=True
        ):
            aim = np.clip(speed * zoom / self.effect.rate, -advection.FASTEST, advection.FASTEST)
            air.cells(plane)[near] += (
                (aim - air.cells(plane)[near]) * grip * air.cells(opening)[near]
            )
        pressure.project.run(air.planes, self.plan.levels)

    def density(self, slot: int, at: Point | None) -> float:
        smoke = self._airs[slot].cells(grid.SMOKE)
        if at is None:
            return float(smoke.sum(dtype=float)) * self.effect.pixel**2
        x, y, _ = self._locate(slot, at)
        inside = 0 <= y < smoke.shape[0] and 0 <= x < smoke.shape[1]
        return float(smoke[int(y), int(x)]) if inside else 0.0
