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
_STAY = 0.0, 0.0

Way = tuple[float, float]


def ways(village: Village) -> Iterator[Way]:
    """For each sixtieth of a second, the way to walk. It goes round for ever."""
    deeds: dict[int, list[Callable[[], object] | float]] = {
        5: [lambda: village.call("storm")],
        12: [lambda: village.call("storm"), village.wait],
        14: [0.3, village.cast, 1.7],
    }
    points = village.place("tour").points
    deeds[len(points) - 1] = [0.6, village.cast, 1.0, village.wait]
    while True:
        for number, (x, y) in enumerate(points):
            while (away := math.dist(village.hero.position, (x, y))) > 1e-3 or village.is_busy:
                here, away = village.hero.position, max(away, SPEED * STEP)
                yield (x - here[0]) / away, (y - here[1]) / away
            for deed in deeds.get(number, ()):
                if callable(deed):
                    deed()
                else:
                    yield from [_STAY] * round(deed / STEP)
        while village.is_busy:
            yield _STAY


def frames(start: float, count: int, fps: float, seed: int) -> Iterator[Frame]:
    village, frame = Village(seed), np.zeros((SIZE[1], SIZE[0], 4), np.uint8)
    walk, ticks = ways(village), 0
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
    progress: Callable[[float], object] = lambda _share: None,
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
