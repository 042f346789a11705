"""What `pyrefx play` does for any source, whether in a window or a terminal."""

import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ..core.clock import RATE
from ..core.errors import Error
from ..core.file_watcher import FileWatcher
from ..core.files import find_input
from ..core.geometry import Point, Size
from ..scene.hot_reload import INTERVAL
from .frame_clock import FrameCost
from .messages import printable

BACKGROUNDS = (18, 16, 28), (0, 0, 0), (110, 112, 120), (236, 232, 220)


class PlayerBase:
    """Plays a source, and loads it again whenever one of its files is saved.

    A subclass implements the methods that raise `NotImplementedError`.
    """

    size: Size
    """The frame size that suits the source best, before it is enlarged."""
    keys: str
    """One line of help for the keys."""
    _scene: Any

    def __init__(self, source: str, seed: int | None) -> None:
        self.source, self._seed = source, seed
        self.paused = self.quitting = False
        self.problem = ""
        """Why the source, as it is now, cannot be played."""
        self._background = 0
        self._cost = FrameCost()
        self._last_poll = 0.0
        self._load()
        self._path = find_input(source) if "." in source else Path(source)
        self._watcher = FileWatcher()
        self._watch_files()

    @property
    def background(self) -> tuple[int, int, int]:
        return BACKGROUNDS[self._background % len(BACKGROUNDS)]

    @property
    def status(self) -> str:
        """The name, and the time that `update` and `draw` take for a frame."""
        paused = "   paused" * self.paused
        return printable(f"{self.source}   {self._cost}{self._status_detail()}{paused}")

    def press(self, key: str) -> None:
        """`key` is a letter, or left, right, up or down."""
        match key.lower():
            case " ":
                self.paused = not self.paused
            case ".":
                self.paused = True
                self._scene.advance(1 / RATE)
            case "r":
                self._restart()
            case "b":
                self._background += 1
            case "q" | "\x1b":
                self.quitting = True

    def update(self, dt: float) -> None:
        if time.monotonic() > self._last_poll + INTERVAL:
            self._last_poll = time.monotonic()
            if self._watcher.poll():
                self._reload()
        if not self.paused:
            with self._cost.measure():
                self._step(dt)

    def draw(self, target: Any, frame: Size) -> None:
        camera = self._camera(frame)
        with self._cost.measure():
            self._scene.draw(target, camera)
        self._cost.end_frame()

    def _reload(self) -> None:
        """Read the source again. If it is invalid, the last good version plays on."""
        self._watcher.poll()  # changes up to now are about to be read
        try:
            self._load()
            self.problem = ""
        except Error as error:
            self.problem = printable(str(error))
        self._watch_files()

    def _watch_files(self) -> None:
        self._watcher.watch([self._path, *self._files()])

    def fit(self, frame: Size) -> None:
        """From now on, resize effects that can fill any box, such as plasma, to this frame."""

    def ground_grid(self, frame: Size) -> list[Any]:
        """The line segments of a grid to draw under a 3D effect, in the frame's pixels."""
        return []

    def drag(self, point: Point, moved: Point, frame: Size, is_left: bool) -> None:
        """A mouse button is down at `point` of the frame. `moved` is its motion in this frame."""
        raise NotImplementedError

    def mouse_help(self) -> str:
        raise NotImplementedError

    def zoom(self, notches: float) -> None:
        raise NotImplementedError

    def _load(self) -> None:
        raise NotImplementedError

    def _restart(self) -> None:
        raise NotImplementedError

    def _step(self, dt: float) -> None:
        self._scene.update(dt)

    def _camera(self, frame: Size) -> Any:
        raise NotImplementedError

    def _status_detail(self) -> str:
        raise NotImplementedError

    def _files(self) -> Iterable[Path]:
        raise NotImplementedError
