"""Converts between frame numbers and times, and plays a scene through a list of times."""

from collections.abc import Iterable, Iterator
from typing import Any


def frame_times(start: float, count: int, fps: float) -> list[float]:
    """The time, in seconds, at which each of `count` frames is drawn."""
    return [start + number / fps for number in range(count)]


def frame_at(seconds: float, fps: float) -> int:
    """The number of the frame that shows at this time, allowing for rounding errors."""
    return int(seconds * fps + 1e-6)


def play_through(scene: Any, times: Iterable[float]) -> Iterator[int]:
    """Advance a fresh scene to each of the times in turn, and yield that frame's number."""
    elapsed = 0.0
    for number, time in enumerate(times):
        scene.advance(time - elapsed)
        elapsed = time
        yield number
