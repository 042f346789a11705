"""A game's hold on one running effect."""

from typing import TYPE_CHECKING, Any

from ..composite import MAX_LAYERS
from ..core import validation
from ..core.color import RGBA, ColorLike, rgba
from ..core.errors import Error, error_context, quote, suggest
from ..core.geometry import PointLike
from ..effects.particles import MAX_PARTICLES
from ..engine.effect import Effect

if TYPE_CHECKING:
    from ..engine.pool import Pool, RunningLayer
    from .scene import Scene


def check_effect(verb: str, effect: object) -> None:
    if not isinstance(effect, Effect):
        example = f"fx.load({quote(effect)})" if isinstance(effect, str) else "fx.Fire()"
        raise Error(f"{verb}: expected an effect, such as {example}, not {quote(effect)}.")


class Handle:
    """One running effect, from `Scene.spawn`. Once it is `done`, only `start` shows changes."""

    __slots__ = (
        "__weakref__",
        "_began",
        "_depth",
        "_fuel",
        "_given",
        "_hour",
        "_intensity",
        "_parts",
        "_position",
        "_pulls",
        "_sort_key",
        "_removed",
        "_scale",
        "_scene",
        "_seed",
        "_serial",
        "_stopped",
        "_tint",
        "effect",
    )

    def __init__(
        self, scene: "Scene", effect: Effect, seed: Any, sort_key: int, serial: int
    ) -> None:
        self.effect = self._given = effect  # they differ once a watching scene has reloaded it
        self._scene = scene
        self._seed = seed  # what its layers' seeds are hashed from
        self._sort_key, self._serial = (
            sort_key,
            serial,
        )  # its layer, and its place in the order of spawning
        self._parts: list[RunningLayer] = []
        self._position: tuple[float, ...] = 0.0, 0.0
        self._depth, self._intensity, self._scale = 0.0, 1.0, 1.0
        self._tint: RGBA = 255, 255, 255, 255
        self._fuel: float | None = None
        self._hour: tuple[float, float] | None = None  # and the scene's time when it was set
        self._pulls: dict[int, tuple[float, float]] = {}
        self._began, self._removed = 0.0, False
        self._stopped: float | None = None

    @property
    def position(self) -> tuple[float, ...]:
        """The base of a flame, or the centre of anything else. A flame trails as it moves."""
        return self._position

    @position.setter
    def position(self, position: PointLike) -> None:
        self._position = validation.triple("position", position)[: len(position)]
        self._place()

    def teleport(self, position: PointLike) -> None:
        """Jump to `position`, as if the effect had always been there."""
        self.position = position
        for pool, slot in self._parts:
            pool.reset_motion(slot)

    def _place(self) -> None:
        at = self._world_point(self._position)
        for pool, slot in self._parts:
            pool.move(slot, *at, self._scale)

    def _world_point(self, point: tuple[float, ...]) -> tuple[float, float, float]:
        return point[0], point[1] * self._scene._down, point[2] if len(point) > 2 else 0.0

    def _dress(self, pool: "Pool", slot: int) -> None:
        """Give a new part all that has been set."""
        pool.move(slot, *self._world_point(self._position), self._scale)
        pool.reset_motion(slot)
        pool.set_intensity(slot, self._intensity)
        pool.set_tint(slot, self._tint)
        if self._fuel is not None and hasattr(pool, "feed"):
            pool.feed(slot, self._fuel)
        if self._hour is not None and hasattr(pool, "set_hour"):
            pool.set_hour(slot, *self._hour)
        if hasattr(pool, "attract"):
            for number, point in self._pulls.items():
                pool.attract(slot, number, point)
        if self._stopped is not None:
            pool.stop(slot, self._stopped)

    def _numbered(self) -> "dict[int, RunningLayer]":
        """Its running parts, by their layers' numbers."""
        return {
            pool.instances["serial"].item(slot) % MAX_LAYERS: (pool, slot)
            for pool, slot in self._parts
        }

    def change(self, effect: Effect) -> None:
        """Take a new description without starting again, as if it had always been so.

        Layers that are the same run on. The others are played again, as far back as they remember.
        """
        check_effect("change", effect)
        watcher = self._scene._watcher
        self._scene._change(self, watcher.latest(effect) if watcher else effect)
        self._given = effect

    @property
    def depth(self) -> float:
        """Within a layer, greater depths are drawn later, so in front."""
        return self._depth

    @depth.setter
    def depth(self, depth: float) -> None:
        if (depth := validation.number("depth", depth)) != self._depth:
            self._depth = depth
            for pool, slot in self._parts:
                pool.instances["depth"][slot] = depth
            self._scene._reorder()

    @property
    def intensity(self) -> float:
        """1 is as described. Sets a fire's height, a plasma's opacity, or the particle count."""
        return self._intensity

    @intensity.setter
    def intensity(self, intensity: float) -> None:
        self._intensity = validation.number("intensity", intensity, 0, 100)
        for pool, slot in self._parts:
            pool.set_intensity(slot, self._intensity)

    @property
    def tint(self) -> RGBA:
        """A colour that multiplies the effect's own, alpha included."""
        return self._tint

    @tint.setter
    def tint(self, tint: ColorLike) -> None:
        with error_context("tint"):
            self._tint = rgba(tint)
        for pool, slot in self._parts:
            pool.set_tint(slot, self._tint)

    @property
    def scale(self) -> float:
        """Enlarges the effect about its position, with hard pixels."""
        return self._scale

    @scale.setter
    def scale(self, scale: float) -> None:
        self._scale = validation.number("scale", scale, 0, 1000)
        self.teleport(self._position)

    @property
    def done(self) -> bool:
        """Whether it has finished, and left the scene."""
        return not self._parts

    @property
    def count(self) -> int:
        """Its live particles. Fire and plasma have none."""
        return sum(pool.count(slot) for pool, slot in self._parts if not pool.effect.hidden)

    def stop(self) -> None:
        """Let it finish: a fire dies down, a plasma fades out."""
        self._scene._dormant.discard(self)
        if self._stopped is None:
            self._stopped = self._scene._clock.now
        for pool, slot in self._parts:
            pool.stop(slot, self._scene._clock.now)

    def start(self) -> None:
        """Start it again after `stop`, or after it has ended. What is left of it stays."""
        self._scene._start(self)

    def remove(self) -> None:
        """Take it out of the scene at once."""
        self._removed = True
        self._scene._dormant.discard(self)
        self._scene._remove(self)

    @property
    def fuel(self) -> float:
        """How fast fire spreads along its source, from 0, which lets it burn out, to 1."""
        described: float = self._described("fuel", "fuel").fuel
        return described if self._fuel is None else self._fuel

    @fuel.setter
    def fuel(self, fuel: float) -> None:
        fires = self._having("fuel", "fuel")
        self._fuel = validation.number("fuel", fuel, 0, 1)
        for pool, slot in fires:
            pool.feed(slot, self._fuel)

    def ignite(self, at: PointLike | None = None, radius: float = 6) -> None:
        """Hold a match to a fire at a world position, or light all of its source."""
        self._touch("ignite", at, radius)

    def douse(self, at: PointLike | None = None, radius: float = 12) -> None:
        """Throw water on a fire at a world position, or put all of it out. It can be lit again."""
        self._touch("douse", at, radius)

    def _touch(self, verb: str, at: PointLike | None, radius: float) -> None:
        point = None if at is None else self._scene._inward(validation.pair("at", at))
        radius = validation.number("radius", radius, 0)
        for pool, slot in self._having("fuel", verb):
            pool.touch(slot, point, radius, lit=verb == "ignite")

    def emit(self, count: int, at: PointLike | None = None) -> None:
        """Release `count` particles, from `at` or from the effect's position."""
        emitters = self._having("burst", "emit")
        count = validation.whole_in("count", count, 0, MAX_PARTICLES)
        point = self._position if at is None else validation.triple("at", at)
        for pool, slot in emitters:
            pool.emit(slot, count, self._world_point(point))
            self._scene._show_at_once(pool)

    def attract(self, to: PointLike, number: int = 0) -> None:
        """Move one of the effect's attractors, counted from 0, to a world position."""
        emitters = self._having("attractors", "attract")
        count = max(len(getattr(part, "attractors", ())) for part in self.effect.parts)
        if validation.whole("number", number) not in range(count):
            raise Error(f"attract: there is no attractor {number}; the effect has {count}.")
        point = self._pulls[number] = self._scene._inward(validation.pair("to", to))
        for pool, slot in emitters:
            pool.attract(slot, number, point)

    def open(self, name: str) -> None:
        """Open a room's door or vent, or turn on its fan or source."""
        for pool, slot in self._rooms_with(name):
            pool.switch(slot, name, True)

    def close(self, name: str) -> None:
        """Close a room's door or vent, or turn off its fan or source."""
        for pool, slot in self._rooms_with(name):
            pool.switch(slot, name, False)

    def is_open(self, name: str) -> bool:
        """Whether a room's fixture is open, or running."""
        return any(pool.is_on(slot, name) for pool, slot in self._rooms_with(name))

    def _rooms_with(self, name: str) -> list[tuple[Any, int]]:
        rooms = self._having("fixtures", "a fixture's name")
        names = [each.name for part in self.effect.parts for each in getattr(part, "fixtures", ())]
        if not name or name not in names:
            raise Error(f"no fixture is called {quote(name)}. {suggest(name, filter(None, names))}")
        return rooms

    def stir(self, at: PointLike, velocity: PointLike, radius: float = 16) -> None:
        """Drag a room's air round a world position towards this velocity."""
        inward = self._scene._inward
        push = (
            inward(validation.pair("at", at)),
            inward(validation.pair("velocity", velocity)),
            validation.number("radius", radius, 0),
        )
        self._scene._recover()  # it runs a kernel
        for pool, slot in self._having("fixtures", "stir"):
            pool.stir(slot, *push)

    def density(self, at: PointLike | None = None) -> float:
        """A room's smoke at a world position, where 1 is thick; or its total, in px² of that."""
        point = None if at is None else self._scene._inward(validation.pair("at", at))
        return float(
            sum(pool.density(slot, point) for pool, slot in self._having("fixtures", "density"))
        )

    def disturb(self, at: PointLike, size: float = 1) -> None:
        """Make a ring on water, or rustle grass, at a world position. A footstep's size is 1."""
        point, size = (
            self._scene._inward(validation.pair("at", at)),
            validation.number("size", size, 0, 20),
        )
        for pool, slot in self._having("mask", "disturb"):
            pool.disturb(slot, point, size, self._scene.time)

    @property
    def hour(self) -> float:
        """Daylight's time of day, from 0 to 24."""
        hours = [pool.hour(slot, self._scene.time) for pool, slot in self._having("hour", "hour")]
        return float(hours[0] if hours else self._described("hour", "hour").hour)

    @hour.setter
    def hour(self, hour: float) -> None:
        days = self._having("hour", "hour")
        self._hour = validation.number("hour", hour), self._scene.time
        for pool, slot in days:
            pool.set_hour(slot, *self._hour)

    def _described(self, setting: str, verb: str) -> Any:
        """The first layer that has this setting, which `verb` needs."""
        for part in self.effect.parts:
            if setting in part.settings():
                return part
        raise Error(f"{verb}: does not apply to this effect, which has no layer with {setting}.")

    def _having(self, setting: str, verb: str) -> list[tuple[Any, int]]:
        self._described(setting, verb)
        return [(pool, slot) for pool, slot in self._parts if setting in pool.effect.settings()]
