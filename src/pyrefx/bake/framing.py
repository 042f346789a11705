"""How much room and time an effect needs, found by playing it."""

import math
from dataclasses import dataclass

import numpy as np

from ..effects.base import Effect
from ..scene import Scene

Size = tuple[int, int]

ENDLESS_SECONDS = 3
MAX_SECONDS = 3600
_LONGEST_RUN_IN = 30
_FURTHEST = 400, 300
"""Particles that fly further than this from the effect's position do not widen the frame."""
_SAMPLES = 200


@dataclass(frozen=True)
class Framing:
    box: tuple[int, int, int, int]
    """Left, top, right and bottom of all that it draws, about its position."""
    focus: tuple[float, float]
    """The centre of its fields, or else its position."""
    run_in: float
    """The seconds until an endless effect is in full swing. A one-shot is seen from its start."""
    lifetime: float | None
    """`None` if it is endless."""

    @property
    def size(self) -> Size:
        return self.box[2] - self.box[0], self.box[3] - self.box[1]

    def camera(self, size: Size) -> tuple[int, int]:
        """Centres the focus in a frame, unless moving over shows more of the effect."""

        def edge(axis: int) -> int:
            ends = self.box[axis], self.box[axis + 2] - size[axis]
            return min(max(math.ceil(self.focus[axis] - size[axis] / 2), min(ends)), max(ends))

        return edge(0), edge(1)


def measure(effect: Effect, seed: int = 0) -> Framing:
    parts = list(zip(effect.parts, effect.plans(), strict=True))
    lasting = [
        part.delay + plan.run_in for part, plan in parts if not (part.ends or plan.generation)
    ]
    chained = sum(plan.run_in for _, plan in parts if plan.generation)
    run_in = min(max(lasting) + chained, _LONGEST_RUN_IN) if lasting else 0
    fields = np.array(
        [np.add(plan.box, np.floor(part.offset * 2)) for part, plan in parts if plan.box]
    )
    boxes, lifetime = [*fields], None
    if len(fields) < len(parts) or not lasting:
        reached, lifetime = _play(
            effect, seed, run_in + ENDLESS_SECONDS if lasting else MAX_SECONDS
        )
        boxes += list(np.clip(reached, np.negative(_FURTHEST * 2), _FURTHEST * 2))
    left, top, right, bottom = _union(boxes or [np.array([-16, -16, 16, 16])])
    focus = (0.0, 0.0)
    if len(fields):
        corners = _union(fields)
        focus = (corners[0] + corners[2]) / 2, (corners[1] + corners[3]) / 2
    box = left, top, max(right, left + 1), max(bottom, top + 1)
    return Framing(box, focus, run_in, None if lasting else lifetime)


def _union(boxes: "np.typing.ArrayLike") -> list[int]:
    corners = np.asarray(boxes)
    return [
        *map(math.floor, corners[:, :2].min(axis=0)),
        *map(math.ceil, corners[:, 2:].max(axis=0)),
    ]


def _play(
    effect: Effect, seed: int, seconds: float
) -> tuple["np.typing.NDArray[np.float64]", float]:
    """The boxes of its sprites at many moments, and the time at which it ended."""
    scene, boxes = Scene(seed), []
    handle = scene.spawn(effect)
    while not handle.done and scene.time < seconds:
        scene.advance(max(1 / 30, scene.time / _SAMPLES))
        boxes += scene._sprite_boxes()
    return np.reshape(boxes, (-1, 4)), scene.time
