"""A world: a scene on a map, which draws the map, its actors and its effects in the right order."""

import math
from collections import defaultdict
from pathlib import Path
from typing import Any, TypeVar

from . import checks, troupe
from .cast import Cast
from .clock import RATE
from .directions import Directions, Placement
from .draw.listing import Source
from .draw.stages import ABOVE, GROUND, THINGS
from .effects import planning
from .effects.base import Effect
from .effects.grass import Grass
from .effects.light import Daylight
from .effects.shadows import Shadows
from .effects.water import Water
from .effects.weather import Weather
from .errors import Error, located, quote
from .files import StrPath
from .handle import Handle, Point
from .scene import Scene
from .tiles.tilemap import TileMap

_Style = TypeVar("_Style", bound=Effect)

WEATHERS = Weather.settings()["kind"].choices

_RUN_IN = 5
"""The most seconds that a map's effects run before time 0."""

_PLOT = 512
"""With a focus, effects run in the plots of this side that are within `_AWAKE` of its own."""
_AWAKE = 3


class World(Scene):
    """A scene with a map. Effects, actors and scenery are drawn in order of their y plus depth.

    `water`, `grass`, `shadows` and `daylight` each take a description in place of the one that the
    map's properties give, or `False` for none. The map's marks supply their masks. With `effects`
    false, those that the map places are left out.
    """

    _stands = True

    map: TileMap
    water: Handle | None
    grass: Handle | None
    shadows: Handle | None
    daylight: Handle | None
    weather: Handle | None

    def __init__(
        self,
        tilemap: TileMap | StrPath,
        seed: int | None = None,
        *,
        water: Water | bool = True,
        grass: Grass | bool = True,
        shadows: Shadows | bool = True,
        daylight: Daylight | bool = True,
        effects: bool = True,
        focus: Point | None = None,
    ) -> None:
        super().__init__(seed)
        self.map = tilemap if isinstance(tilemap, TileMap) else TileMap.load(tilemap)
        self._told = told = Directions(self.map)
        self.parallax = True
        self.water = self.grass = self.shadows = self.daylight = self.weather = None
        self._waiting = self._ground(water, grass)
        """By the attribute for each, the effects that start once the map has such ground."""
        self._changes = -1
        self._solids_changes: int | None = -1
        """`None` once the game has set its own."""
        hour = told.number("hour", 0, 24)
        standing = {
            "shadows": self._style("shadows", shadows, Shadows()),
            "daylight": self._style(
                "daylight", daylight, Daylight(hour=12 if hour is None else hour)
            ),
        }
        self._weathers = {
            kind: self._roofed(told.styled("weather", Weather()), kind) for kind in WEATHERS
        }
        placements = told.placements() if effects else []
        needed = [*self._waiting.values(), *standing.values(), *self._weathers.values()]
        planning.prepare_all(
            [
                *filter(None, needed),
                *{id(each.effect): each.effect for each in placements}.values(),
            ],
            troupe.KERNELS,
        )
        self.wind = told.wind
        self._place(placements, focus)
        for name, effect in standing.items():
            setattr(self, name, effect and self.spawn(effect))
        self.set_weather(told.weather(WEATHERS), ease=0)
        self._follow_map()

    @property
    def parallax(self) -> bool:
        """Whether layers scroll at their own rates."""
        return self._parallax

    @parallax.setter
    def parallax(self, parallax: bool) -> None:
        self._parallax = bool(parallax)
        self._map_source = self.map.source(GROUND, THINGS, ABOVE, self._parallax)

    @property
    def files(self) -> list[Path]:
        """Those of the map, and the effect files that it places."""
        return [*self.map.files, *self._told.files]

    def _style(self, name: str, given: _Style | bool, plain: _Style) -> _Style | None:
        if isinstance(given, bool):
            return self._told.styled(name, plain) if given and self._told.allows(name) else None
        if type(given) is not type(plain):
            kind = type(plain).__name__
            raise Error(f"{name}: expected an fx.{kind}, True or False, not {quote(given)}.")
        return given

    def _ground(self, water: Water | bool, grass: Grass | bool) -> dict[str, Effect]:
        found: dict[str, Effect] = {}
        if wet := self._style("water", water, Water()):
            texture = wet.texture or ("ripples" if self.map.has_bare_water else None)
            found["water"] = wet.replace(mask=wet.mask or self.map.mask("water"), texture=texture)
        if green := self._style("grass", grass, Grass()):
            found["grass"] = green.replace(mask=green.mask or self.map.mask("grass"))
            if overlay := self.map.overlay():
                found["_overlay"] = Grass(overlay=overlay, height=green.height)
        return found

    def _roofed(self, weather: Weather, kind: str) -> Weather:
        return weather.replace(kind=kind, roofs=weather.roofs or self.map.mask("roof"))

    def _follow_map(self) -> None:
        """Start what the map has come to need."""
        if self._changes != self.map.changes:
            self._changes = self.map.changes
            for name, effect in list(self._waiting.items()):
                mask = getattr(effect, "mask", None)
                if mask is None or mask is not self.map.mask(name) or self.map.has(name):
                    setattr(self, name, self.spawn(self._waiting.pop(name)))
        if self._solids_changes not in (self._changes, None) and any(
            getattr(pool.effect, "solids", False) for pool in self._pools.values()
        ):
            self._take_solids()

    def _take_solids(self) -> None:
        left, top, cell = map(int, self._world.solids_place)
        held, since = (self._world.solids, cell, (left, top)), self._solids_changes
        if since is None or not self.map.mend_solids(held, since):
            super().set_solids(*self.map.grid("solid"))
        self._solids_changes = self.map.changes

    def set_solids(self, grid: Any, cell: float = 1, at: Point = (0, 0)) -> None:
        """As `Scene.set_solids`, in place of the map's own."""
        super().set_solids(grid, cell, at)
        self._solids_changes = None

    def _start(self, handle: Handle) -> None:
        stale = self._solids_changes not in (self.map.changes, None)
        if stale and any(getattr(part, "solids", False) for part in handle.effect.parts):
            self._take_solids()
        super()._start(handle)

    def advance(self, seconds: float) -> None:
        self._follow_map()
        super().advance(seconds)

    def _sources(self, cast: Cast) -> list[Source]:
        return [self._map_source, *super()._sources(cast)]

    def clear(self) -> None:
        """Remove every actor, and every effect that the game has spawned."""
        own = self.water, self.grass, self.shadows, self.daylight, self.weather
        kept = {*own, getattr(self, "_overlay", None), *self._awake.values()}
        self._clear(kept)

    @property
    def hour(self) -> float:
        """The time of day, from 0 to 24."""
        return self.daylight.hour if self.daylight else 12.0

    @hour.setter
    def hour(self, hour: float) -> None:
        if not self.daylight:
            raise Error("hour: this world has no daylight.")
        self.daylight.hour = hour

    def set_weather(
        self, weather: str | Weather | None, intensity: float = 1, ease: float = 2
    ) -> Handle | None:
        """Change, over `ease` seconds, to rain, storm, snow, fog, a `Weather`, or `None` for clear.

        Returns the new `weather`, whose `intensity` is its one control.
        """
        ease = checks.number("ease", ease, 0, 3600)
        if isinstance(weather, str):
            with located("weather"):
                clear = weather.strip().lower() in ("clear", "none")
                weather = (
                    None if clear else self._weathers[Weather.settings()["kind"].check(weather)]
                )
        elif not isinstance(weather, Weather | None):
            raise Error(f"weather: expected a kind, an fx.Weather or None, not {quote(weather)}.")
        before, self.weather = self.weather, None
        if weather:
            effect = self._roofed(weather.replace(ease=ease, fade=ease), weather.kind)
            self.weather = self.spawn(effect, intensity=intensity)
        if before:
            for pool, slot in before._having("lightning", "weather"):
                pool.end(slot, self.time, ease)
        return self.weather

    def _place(self, placements: list[Placement], focus: Point | None) -> None:
        """Start the map's effects. Endless ones have run for a while by time 0."""
        self._awake, self._named = dict[int, Handle](), defaultdict[str, dict[int, Handle]](dict)
        self._placements, self._plots = placements, defaultdict(list)
        self._focus: tuple[float, float] | None = None
        self._plot: Any = ()
        brief, lead = [], 0.0
        for number, each in enumerate(placements):
            parts = list(zip(each.effect.parts, each.effect.plans(), strict=True))
            if all(part.ends or plan.generation for part, plan in parts):
                brief.append(number)
            else:
                self._plots[each.at[0] // _PLOT, each.at[1] // _PLOT].append(number)
                lead = max(lead, *(part.delay + plan.run_in for part, plan in parts))
        ticks = math.ceil(min(lead, _RUN_IN) * RATE)
        self._clock.tick = -ticks
        self.focus = focus
        super().advance(ticks / RATE)
        for number in brief:
            self._wake(number)

    def _wake(self, number: int) -> Handle:
        each = self._placements[number]
        looks: dict[str, Any] = {
            "intensity": each.intensity,
            "tint": each.tint,
            "scale": each.scale,
        }
        seed = self._seed * len(self._placements) + number
        handle = self.spawn(each.effect, each.at, depth=each.depth, seed=seed, **looks)
        self._named[each.name][number] = handle
        return handle

    def placed(self, name: str) -> list[Handle]:
        """The effects that the map's objects of this name have placed."""
        return list(self._named[name].values()) if name in self._named else []

    @property
    def focus(self) -> tuple[float, float] | None:
        """If set, the map's endless effects run only within about 1,500 pixels of this point."""
        return self._focus

    @focus.setter
    def focus(self, focus: Point | None) -> None:
        self._focus = None if focus is None else checks.pair("focus", focus)
        plot = self._focus and (self._focus[0] // _PLOT, self._focus[1] // _PLOT)
        if plot == self._plot:
            return
        self._plot, round_ = plot, range(-_AWAKE, _AWAKE + 1)
        plots = (
            [(plot[0] + x, plot[1] + y) for x in round_ for y in round_] if plot else self._plots
        )
        wanted = {number for each in plots for number in self._plots.get(each, ())}
        for number in self._awake.keys() - wanted:
            self._awake.pop(number).remove()
        for number in sorted(wanted - self._awake.keys()):
            self._awake[number] = self._wake(number)
