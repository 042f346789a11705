"""Paces the main loops of `pyrefx play` and `pyrefx demo`, and measures what a frame costs."""

import contextlib
import time
from collections.abc import Iterator

_SMOOTHING = 0.05
"""The weight of the newest frame in the average cost."""


class FrameClock:
    """Holds a loop to at most `fps` frames a second."""

    def __init__(self, fps: float) -> None:
        self._frame_seconds = 1 / fps
        self._last_tick = time.perf_counter()

    def tick(self) -> float:
        """Sleep until the next frame is due. Returns the seconds since the last tick."""
        previous = self._last_tick
        time.sleep(max(0, previous + self._frame_seconds - time.perf_counter()))
        self._last_tick = time.perf_counter()
        return self._last_tick - previous


class FrameCost:
    """The time that a frame's work takes, as a moving average that is steady enough to read."""

    def __init__(self) -> None:
        self._average = self._this_frame = 0.0

    def __str__(self) -> str:
        return f"{self._average * 1000:.2f} ms"

    @contextlib.contextmanager
    def measure(self) -> Iterator[None]:
        """Count the time spent in the block towards the current frame."""
        began = time.perf_counter()
        yield
        self._this_frame += time.perf_counter() - began

    def end_frame(self) -> None:
        self._average += (self._this_frame - self._average) * _SMOOTHING
        self._this_frame = 0.0
