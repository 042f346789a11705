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
_TOP = 4
_FEET = 10, 6
_NIGHT, _DAY = 20.5, 10
_HOURS_A_SECOND = 3.2
_GATE = 984, 190
"""A spell cast here opens the shrine, which leads back to the start."""


class Village:
    def __init__(self, seed: int | None = None) -> None:
        self.world = world = World(_ART / "village.tmx", seed)
        self._spell = load(_HERE / "spell.toml")
        self._glow = world.spawn(Glow(threshold=0.86, radius=12, strength=0.7), intensity=0)
        self._scrolls = {
            way: Transition(kind="scroll", direction=way, duration=0.9).prepare()
            for way in ("left", "right")
        }
        self._gate = Transition(kind="warp", duration=1.6).prepare()
        self._sheets = {path.name: SpriteSheet.load(path) for path in _ART.glob("*.json")}
        self._ducks = []
        for thing in world.map.objects:
            if name := thing.properties.get("sheet"):
                actor = world.add(self._sheets[name], thing.position, "idle", phase=thing.id * 0.37)
                if thing.type == "duck":
                    actor.shadow = False
                    self._ducks.append((actor, thing.position[0], thing.position[1]))
        self.hero = world.add(self._sheets["hero.json"], self.place("start").position, "idle-down")
        self._staff = world.spawn(Light(radius=44, color="#a0d2ffb4"), self.hero.position)
        self._facing, self._casting, self._leaves_at = "down", False, math.inf
        self._hours_left, self._weather = 0.0, "clear"
        self._screen = self._shown = 0
        self._coming: Transition | None = None
        self._running: Running | None = None
        self._light_up()

    def place(self, name: str) -> MapObject:
        return next(thing for thing in self.world.map.objects if thing.name == name)

    @property
    def is_busy(self) -> bool:
        """Whether the hero takes no orders for now."""
        return self._casting or bool(self._running or self._coming) or self._leaves_at < math.inf

    def cast(self) -> None:
        if not self.is_busy:
            self._casting, self._facing, self.hero.flip = True, "down", False
            self.hero.play("cast", loop=False)
            self.world.spawn(self._spell, self.hero.position, depth=1)
            for handle in self.world.water, self.world.grass:
                if handle:
                    handle.disturb(self.hero.position, 3)
            if math.dist(self.hero.position, _GATE) < 40:
                self._leaves_at = self.world.time + 1.3

    def call(self, weather: str) -> None:
        """Bring on a kind of weather, or end it if it is here."""
        self._weather = "clear" if weather == self._weather else weather
        self.world.set_weather(self._weather, ease=1.5)

    def wait(self) -> None:
        """Let the hours fly until night, or from night until morning."""
        hour = (self.world.hour + self._hours_left) % 24
        self._hours_left += ((_NIGHT if 6 < hour < 19 else _DAY) - hour) % 24

    def update(self, dt: float, way: tuple[float, float]) -> None:
        """`way` is where the hero is asked to walk, at most 1 long."""
        world, dt = self.world, min(dt, 0.1)
        self._casting &= not self.hero.done
        if not self._casting:
            self._walk((0, 0) if self.is_busy else way, dt)
        if self._hours_left:
            hours = min(self._hours_left, dt * _HOURS_A_SECOND * (4 if 9 < world.hour < 16 else 1))
            world.hour, self._hours_left = world.hour + hours, self._hours_left - hours
            self._light_up()
        for duck, x, y in self._ducks:
            turn = world.time * 0.21 + x * 0.02
            duck.position = x - 40 + 46 * math.sin(turn), y + 7 * math.cos(turn)
            duck.flip = math.cos(turn) < 0
        if world.time >= self._leaves_at:
            self._leaves_at, self._coming = math.inf, self._gate
        elif (screen := int(self.hero.position[0] // SIZE[0])) != self._screen:
            self._coming = self._scrolls["right" if screen > self._screen else "left"]
            self._screen = screen
        if self._running:
            self._running.update(dt)
        world.update(dt)

    def _walk(self, way: tuple[float, float], dt: float) -> None:
        hero, (x, y) = self.hero, self.hero.position
        for right, down in (way[0] * SPEED * dt, 0), (0, way[1] * SPEED * dt):
            feet = x + right - _FEET[0] / 2, y + down - _FEET[1], *_FEET
            inside = 8 < x + right < 2 * SIZE[0] - 8 and 30 < y + down < SIZE[1]
            if inside and not self.world.map.marked("solid", feet):
                x, y = x + right, y + down
        if any(way):
            sideways = abs(way[0]) >= 0.8 * abs(way[1])
            self._facing = "right" if sideways else "down" if way[1] > 0 else "up"
            hero.flip = sideways and way[0] < 0
        hero.position, self._staff.position = (x, y), (x, y - 16)
        hero.play(f"{'walk' if any(way) else 'idle'}-{self._facing}")

    def _light_up(self) -> None:
        """Butterflies are out by day, and fireflies by night."""
        dark = min(max((abs(self.world.hour - 12.7) - 5.8) / 1.6, 0), 1)
        self._glow.intensity = dark
        for name, intensity in ("fireflies", dark), ("butterflies", 1 - dark):
            for handle in self.world.placed(name):
                handle.intensity, handle.tint = intensity, (255, 255, 255, round(255 * intensity))

    def draw(self, target: Any) -> None:
        if self._coming:
            self.world.draw(target, (self._shown * SIZE[0], _TOP))
            if self._coming is self._gate:
                self.hero.position, self._screen = self.place("start").position, 0
            self._running, self._coming, self._shown = (
                self._coming.start(target),
                None,
                self._screen,
            )
        self.world.draw(target, (self._shown * SIZE[0], _TOP))
        if self._running:
            self._running.draw(target)
            self._running = None if self._running.done else self._running
