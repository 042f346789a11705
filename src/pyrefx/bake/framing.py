"""How much room and time an effect needs, found by playing it."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..core.geometry import Box, Size
from ..engine.effect import Effect, Filter
from ..engine.pool import centred
from ..scene.camera import Camera
from ..scene.scene import Scene
from ..scene.view import SceneView, with_view
from . import effect_traits
from .frame_times import play_through
from .options import MAX_SECONDS
from .options import PITCH as PITCH
from .options import YAW as YAW

ENDLESS_SECONDS = 3
_LONGEST_WARM_UP = 30
_FURTHEST = 400, 300
"""Particles that fly further than this from the effect's position do not widen a window."""
FURTHEST_BAKED = 2048
"""The same, for a file."""
_WHOLE_VIEW = 320, 200
"""The frame for a filter that covers any view."""
_SAMPLES = 200
_OUTWARDS = np.array([-1, -1, 1, 1])
_SIZE_IN_3D, _FOV = (480, 300), 40


@dataclass(frozen=True)
class Framing:
    box: Box
    """All that it draws, about its position."""
    focus: tuple[float, float]
    """The centre of its fields, or else its position."""
    warm_up: float
    """The seconds until an endless effect is in full swing. A one-shot is seen from its start."""
    lifetime: float | None
    """`None` if it is endless."""
    z: tuple[float, float] | None
    """For a 3D effect, the least and the most z of its layers."""
    cut_off: bool = False
    """Whether `widened` found particles too far away to make room for."""

    @property
    def size(self) -> Size:
        if self.z:
            return _SIZE_IN_3D
        return self.box[2] - self.box[0], self.box[3] - self.box[1]

    def camera(self, size: Size) -> tuple[int, int]:
        """Centres the focus in a frame, unless moving over shows more of the effect."""

        def edge(axis: int) -> int:
            ends = self.box[axis], self.box[axis + 2] - size[axis]
            return min(max(math.ceil(self.focus[axis] - size[axis] / 2), min(ends)), max(ends))

        return edge(0), edge(1)

    @property
    def radius(self) -> float:
        """How far a 3D effect reaches over the ground."""
        near, far = self.z or (0, 0)
        return math.hypot(max(-self.box[0], self.box[2], 1), max(-near, far))

    def orbit(
        self, size: Size, yaw: float = YAW, pitch: float = PITCH, zoom: float = 1, taller: float = 1
    ) -> Camera:
        """A camera that holds a 3D effect, whichever way round it has turned.

        On a target that is `taller` times the height of `size`, it shows more at the same scale.
        """
        middle = (self.box[1] + self.box[3]) / 2 + 0.1 * self.radius
        half = (self.box[3] - self.box[1]) / 2
        fit = max(half + 0.15 * self.radius, self.radius * size[1] / size[0])
        away = (0.9 * fit / math.tan(math.radians(_FOV / 2)) + 0.25 * self.radius) / zoom
        yaw, pitch = math.radians(yaw), math.radians(pitch)
        level = away * math.cos(pitch)
        eye = level * math.sin(yaw), middle - away * math.sin(pitch), level * math.cos(yaw)
        fov = 2 * math.degrees(math.atan(taller * math.tan(math.radians(_FOV / 2))))
        return Camera(eye, (0, middle, 0), fov)

    def ground(self, camera: Camera, size: Size) -> list[Any]:
        """The ends of the lines of a grid under a 3D effect, as points of the frame."""
        marks = np.linspace(-1, 1, 13) * self.radius
        points = np.stack(np.meshgrid(marks, [0], marks), axis=-1)[0]
        seen = camera.project(points, size)
        lines = np.concatenate(
            [
                np.stack([grid[:-1], grid[1:]], axis=2).reshape(-1, 2, 3)
                for grid in (seen, seen.swapaxes(0, 1))
            ]
        )
        return lines[(lines[..., 2] > 1).all(axis=1), :, :2].tolist()


def is_deep(effect: Effect) -> bool:
    """As `effect_traits.is_3d`, but a layer of any other type that fills a box is 2D too."""
    boxed = (plan.box for part, plan in effect.active() if not part.hidden)
    return effect_traits.is_3d(effect) and not any(boxed)


def measure(effect: Effect, seed: int = 0) -> Framing:
    parts = effect.active()
    layers = zip(effect.parts, effect.plans(), effect_traits.endless_layers(effect), strict=True)
    lasting = [part.delay + plan.warm_up for part, plan, is_endless in layers if is_endless]
    chained = sum(plan.warm_up for _, plan in parts if plan.sub_emitter_depth)
    warm_up = min(max(lasting) + chained, _LONGEST_WARM_UP) if lasting else 0
    fields = np.array(
        [np.add(plan.box, np.floor(part.offset * 2)) for part, plan in parts if plan.box]
    )
    boxes, lifetime = [*fields], None
    if any(isinstance(part, Filter) and not plan.box for part, plan in parts):
        boxes.append(np.array(centred(*_WHOLE_VIEW)))
    if len(fields) < len(parts) or not lasting:
        reached, lifetime = _play(
            effect, seed, warm_up + ENDLESS_SECONDS if lasting else MAX_SECONDS
        )
        boxes += list(np.clip(reached, np.negative(_FURTHEST * 2), _FURTHEST * 2))
    left, top, right, bottom = _union(boxes or [np.array([-16, -16, 16, 16])])
    focus = (0.0, 0.0)
    if len(fields):
        corners = _union(fields)
        focus = (corners[0] + corners[2]) / 2, (corners[1] + corners[3]) / 2
    box = left, top, max(right, left + 1), max(bottom, top + 1)
    zs = [part.z_offset for part, _ in parts if not part.hidden]
    deep = is_deep(effect)
    return Framing(
        box, focus, warm_up, None if lasting else lifetime, (min(zs), max(zs)) if deep else None
    )


def widened(
    framed: Framing, effect: Effect, start: Callable[[], Any], times: Sequence[float], margin: int
) -> Framing:
    """With room for all that a fresh scene draws at these times, and `margin` more on each side."""
    box = list(framed.box)
    if not all(plan.box for _, plan in effect.active()):
        played = start()
        scene = getattr(played, "scene", played)  # a loop has its scene inside
        for _ in play_through(played, times):
            box = _union([box, *_particle_boxes(scene)])
    kept = _union(np.array([framed.box, np.clip(box, -FURTHEST_BAKED, FURTHEST_BAKED)]))
    cut_off = kept != box
    for part, plan in effect.active():
        if plan.margin:
            lit = np.add(plan.box, np.floor(part.offset * 2)) if plan.box else kept
            kept = _union(np.array([kept, lit + _OUTWARDS * plan.margin]))
    left, top, right, bottom = (kept + _OUTWARDS * margin).tolist()
    return replace(framed, box=(left, top, right, bottom), cut_off=cut_off)


def _particle_boxes(scene: Scene) -> list[tuple[float, ...]]:
    return with_view(scene.simulation, None, None, SceneView.particle_boxes)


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
        boxes += _particle_boxes(scene)
    return np.reshape(boxes, (-1, 4)), scene.time
