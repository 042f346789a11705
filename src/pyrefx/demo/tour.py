"""The demo playing itself: the hero follows the map's `tour`, and calls up each effect in turn."""

import math
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from ..bake import overwrite
from ..bake.clip import Frame
from ..bake.encoders import gif, signature
from ..bake.frame_times import frame_times
from ..core import validation
from ..core.atomic_write import staged
from ..core.errors import Error, error_context
from .village import SIZE, SPEED, Village

STEP = 1 / 60
"""The seconds from one update of the tour to the next."""
_STAND_STILL = 0.0, 0.0

Direction = tuple[float, float]


def walk_directions(village: Village) -> Iterator[Direction]:
    """The direction for the hero to walk in at each `STEP`. The tour repeats for ever."""
    actions: dict[int, list[Callable[[], object] | float]] = {
        5: [lambda: village.toggle_weather("storm")],
        12: [lambda: village.toggle_weather("storm"), village.skip_time],
        14: [0.3, village.cast, 1.7],
    }
    """By waypoint, what happens on arrival: a function to call, or seconds to wait."""
    points = village.object_named("tour").points
    actions[len(points) - 1] = [0.6, village.cast, 1.0, village.skip_time]
    while True:
        for number, (x, y) in enumerate(points):
            while (distance := math.dist(village.hero.position, (x, y))) > 1e-3 or village.is_busy:
                here, distance = village.hero.position, max(distance, SPEED * STEP)
                yield (x - here[0]) / distance, (y - here[1]) / distance
            for action in actions.get(number, ()):
                if callable(action):
                    action()
                else:
                    yield from [_STAND_STILL] * round(action / STEP)
        while village.is_busy:
            yield _STAND_STILL


def frames(start: float, count: int, fps: float, seed: int) -> Iterator[Frame]:
    village, frame = Village(seed), np.zeros((SIZE[1], SIZE[0], 4), np.uint8)
    walk, ticks = walk_directions(village), 0
    for time in frame_times(start, count, fps):
        while ticks < round(time / STEP):
            village.update(STEP, next(walk))
            ticks += 1
            if village.is_busy:  # a transition starts from a picture
                village.draw(frame)
        village.draw(frame)
        yield frame


def record(
    out: Path,
    start: float = 0,
    seconds: float = 32,
    fps: float = 20,
    seed: int = 0,
    progress: Callable[[float], object] = lambda _fraction: None,
) -> None:
    """Write a stretch of the tour as a GIF."""
    if out.suffix.lower() != ".gif":
        raise Error(f"{out}: the demo is recorded as a .gif file.")
    validation.number("--start", start, 0, 600)
    validation.number("--fps", fps, 0.1, gif.MAX_FPS)
    count = max(1, round(validation.number("--seconds", seconds, 0.001, 600) * fps))
    overwrite.check_replaceable([out], [])
    with error_context(out), staged([out]) as (part,):
        with part.open("xb") as file:
            gif.write(file, lambda: frames(start, count, fps, seed), count, fps, progress=progress)
        signature.sign(part, out.suffix)
