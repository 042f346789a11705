"""The demo's game. It knows nothing of windows or keys, so it can also play itself into a file."""

import math
from pathlib import Path
from typing import Any

from ..assets.sprite_sheet import SpriteSheet
from ..effect_files.loading import load
from ..environment.light import Light
from ..filters import Glow
from ..tiles.layers import MapObject
from ..transitions.transition import Running, Transition
from ..world.world import World

SIZE = 640, 360
SPEED = 60

_HERE = Path(__file__).parent
_ART = _HERE / "map"
_CAMERA_Y = 4
_FEET_SIZE = 10, 6
_NIGHT, _DAY = 20.5, 10
_HOURS_A_SECOND = 3.2
"""How fast the clock runs while time is being skipped."""
_GATE = 984, 190
"""A spell cast here opens the shrine, which leads back to the start."""


class Village:
    def __init__(self, seed: int | None = None) -> None:
        self.world = world = World(_ART / "village.tmx", seed)
        self._spell = load(_HERE / "spell.toml")
        self._glow = world.spawn(Glow(threshold=0.86, radius=12, strength=0.7), intensity=0)
        self._scrolls = {
            direction: Transition(kind="scroll", direction=direction, duration=0.9).prepare()
            for direction in ("left", "right")
        }
        self._gate = Transition(kind="warp", duration=1.6).prepare()
        self._sheets = {path.name: SpriteSheet.load(path) for path in _ART.glob("*.json")}
        self._ducks = []
        for map_object in world.map.objects:
            if name := map_object.properties.get("sheet"):
                actor = world.add(
                    self._sheets[name], map_object.position, "idle", phase=map_object.id * 0.37
                )
                if map_object.type == "duck":
                    actor.shadow = False
                    self._ducks.append((actor, map_object.position[0], map_object.position[1]))
        self.hero = world.add(
            self._sheets["hero.json"], self.object_named("start").position, "idle-down"
        )
        self._staff = world.spawn(Light(radius=44, color="#a0d2ffb4"), self.hero.position)
        self._facing, self._casting, self._warp_time = "down", False, math.inf
        self._hours_to_skip, self._weather = 0.0, "clear"
        self._screen = self._drawn_screen = 0
        self._next_transition: Transition | None = None
        self._transition: Running | None = None
        self._follow_daylight()

    def object_named(self, name: str) -> MapObject:
        return next(map_object for map_object in self.world.map.objects if map_object.name == name)

    @property
    def is_busy(self) -> bool:
        """Whether the hero ignores input, during a spell or a transition."""
        return (
            self._casting
            or bool(self._transition or self._next_transition)
            or self._warp_time < math.inf
        )

    def cast(self) -> None:
        if not self.is_busy:
            self._casting, self._facing, self.hero.flip = True, "down", False
            self.hero.play("cast", loop=False)
            self.world.spawn(self._spell, self.hero.position, depth=1)
            for handle in self.world.water, self.world.grass:
                if handle:
                    handle.disturb(self.hero.position, 3)
            if math.dist(self.hero.position, _GATE) < 40:
                self._warp_time = self.world.time + 1.3

    def toggle_weather(self, weather: str) -> None:
        """Start a kind of weather, or end it if it is the current one."""
        self._weather = "clear" if weather == self._weather else weather
        self.world.set_weather(self._weather, ease=1.5)

    def skip_time(self) -> None:
        """Run the clock fast until night, or from night until morning."""
        hour = (self.world.hour + self._hours_to_skip) % 24
        self._hours_to_skip += ((_NIGHT if 6 < hour < 19 else _DAY) - hour) % 24

    def update(self, dt: float, direction: tuple[float, float]) -> None:
        """`direction` is where the hero is asked to walk, as a vector of length at most 1."""
        world, dt = self.world, min(dt, 0.1)
        self._casting &= not self.hero.done
        if not self._casting:
            self._walk((0, 0) if self.is_busy else direction, dt)
        if self._hours_to_skip:
            hours = min(
                self._hours_to_skip, dt * _HOURS_A_SECOND * (4 if 9 < world.hour < 16 else 1)
            )
            world.hour, self._hours_to_skip = world.hour + hours, self._hours_to_skip - hours
            self._follow_daylight()
        for duck, x, y in self._ducks:
            angle = world.time * 0.21 + x * 0.02
            duck.position = x - 40 + 46 * math.sin(angle), y + 7 * math.cos(angle)
            duck.flip = math.cos(angle) < 0
        if world.time >= self._warp_time:
            self._warp_time, self._next_transition = math.inf, self._gate
        elif (screen := int(self.hero.position[0] // SIZE[0])) != self._screen:
            self._next_transition = self._scrolls["right" if screen > self._screen else "left"]
            self._screen = screen
        if self._transition:
            self._transition.update(dt)
        world.update(dt)

    def _walk(self, direction: tuple[float, float], dt: float) -> None:
        """Moves along each axis separately, so that the hero slides along walls."""
        hero, (x, y) = self.hero, self.hero.position
        for dx, dy in (direction[0] * SPEED * dt, 0), (0, direction[1] * SPEED * dt):
            feet = x + dx - _FEET_SIZE[0] / 2, y + dy - _FEET_SIZE[1], *_FEET_SIZE
            inside = 8 < x + dx < 2 * SIZE[0] - 8 and 30 < y + dy < SIZE[1]
            if inside and not self.world.map.marked("solid", feet):
                x, y = x + dx, y + dy
        if any(direction):
            sideways = abs(direction[0]) >= 0.8 * abs(direction[1])
            self._facing = "right" if sideways else "down" if direction[1] > 0 else "up"
            hero.flip = sideways and direction[0] < 0
        hero.position, self._staff.position = (x, y), (x, y - 16)
        hero.play(f"{'walk' if any(direction) else 'idle'}-{self._facing}")

    def _follow_daylight(self) -> None:
        """Fade in butterflies by day, and fireflies and the glow by night."""
        dark = min(max((abs(self.world.hour - 12.7) - 5.8) / 1.6, 0), 1)
        self._glow.intensity = dark
        for name, intensity in ("fireflies", dark), ("butterflies", 1 - dark):
            for handle in self.world.placed(name):
                handle.intensity, handle.tint = intensity, (255, 255, 255, round(255 * intensity))

    def draw(self, target: Any) -> None:
        if self._next_transition:
            self.world.draw(target, (self._drawn_screen * SIZE[0], _CAMERA_Y))
            if self._next_transition is self._gate:
                self.hero.position, self._screen = self.object_named("start").position, 0
            self._transition = self._next_transition.start(target)
            self._next_transition, self._drawn_screen = None, self._screen
        self.world.draw(target, (self._drawn_screen * SIZE[0], _CAMERA_Y))
        if self._transition:
            self._transition.draw(target)
            self._transition = None if self._transition.done else self._transition
