"""`pyrefx play` for a Tiled map."""

from collections.abc import Callable, Iterable
from pathlib import Path

from ..bake.maps import MapSource
from ..core.geometry import Point, Size
from ..world.world import WEATHERS, World
from .player_base import PlayerBase

_MAX_VIEW = 480, 300
_ARROWS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}


class MapPlayer(PlayerBase):
    """Plays a map, with keys that scroll it and change its weather and time of day."""

    keys = "space pause   arrows move   w weather   t time of day   r restart   q quit"

    def __init__(self, source: str, read: Callable[[], MapSource], seed: int | None) -> None:
        self._read, self._zoom = read, 1.0
        self._centre: Point | None = None
        self._weather: int | None = None
        self._hour: float | None = None
        super().__init__(source, seed)

    @property
    def background(self) -> tuple[int, int, int]:
        map_color = self._show.map.background
        return map_color[:3] if map_color and not self._background else super().background

    def press(self, key: str) -> None:
        if direction := _ARROWS.get(key):
            self._move(direction[0] * self.size[0] / 12, direction[1] * self.size[0] / 12)
        elif key.lower() == "w":
            self._weather = 0 if self._weather is None else self._weather + 1
            self._apply_hour_and_weather(ease=1)
        elif key.lower() == "t":
            self._hour = (getattr(self._scene, "hour", 12) + 1.5) % 24
            self._apply_hour_and_weather(ease=None)
        else:
            super().press(key)

    def drag(self, point: Point, moved: Point, frame: Size, is_left: bool) -> None:
        self._move(-moved[0], -moved[1])

    def mouse_help(self) -> str:
        return "drag move   wheel zoom"

    def zoom(self, notches: float) -> None:
        self._zoom = min(max(self._zoom * 1.3**notches, 0.25), 8)
        width, height = map(min, self._framing.size, _MAX_VIEW)
        self.size = max(round(width / self._zoom), 1), max(round(height / self._zoom), 1)

    def _move(self, dx: float, dy: float) -> None:
        left, top, right, bottom = self._framing.box
        x, y = self._centre or self._framing.focus
        self._centre = min(max(x + dx, left), right), min(max(y + dy, top), bottom)
        if isinstance(self._scene, World):
            self._scene.focus = self._centre

    def _camera(self, frame: Size) -> Point:
        x, y = self._centre or self._framing.focus
        return x - frame[0] / 2, y - frame[1] / 2

    def _load(self) -> None:
        show = self._read()
        scene = show.start(self._seed, self._centre or show.framing.focus)
        self._show, self._framing, self._scene = show, show.framing, scene
        self.zoom(0)
        self._apply_hour_and_weather(ease=0)

    def _restart(self) -> None:
        self._weather = self._hour = None
        self._reload()

    def _apply_hour_and_weather(self, ease: float | None) -> None:
        """Give the world the hour that has been chosen, and unless `ease` is `None` the weather."""
        if (self._weather, self._hour) == (None, None):
            return
        if not isinstance(self._scene, World):
            self._scene = self._show.start(self._seed, self._centre, force_world=True)
            self._watch_files()  # a world may read more files than a bare map
        if self._hour is not None and self._scene.daylight:
            self._scene.hour = self._hour
        if self._weather is not None and ease is not None:
            self._scene.set_weather(
                [*WEATHERS, None][self._weather % (len(WEATHERS) + 1)], ease=ease
            )

    def _status_detail(self) -> str:
        if not isinstance(self._scene, World):
            return ""
        hour, weather = self._scene.hour, self._scene.weather
        kind = getattr(weather and weather.effect, "kind", "clear")
        return f"   {int(hour):02}:{int(hour % 1 * 60):02}   {kind}"

    def _files(self) -> Iterable[Path]:
        return self._show.files
