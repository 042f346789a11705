"""How the world lies on the viewport. All of it is worked out in doubles, so that the GPU gets only
small numbers, however far from the origin the view is."""

import math
from typing import NamedTuple

import numpy as np

from ...core.errors import Error
from ..billboards.projection import Floats, View

_SLACK = 1e-4
"""The error, in pixels, that a host's matrices may have."""
_WIDEST = 1 << 20


class Plane(NamedTuple):
    """The box of the world's pixels that shows in 2D, and matrices that start at its corner."""

    x: int
    y: int
    width: int
    height: int
    to_clip: Floats
    to_world: Floats


def plane(to_screen: Floats, viewport: list[int]) -> Plane:
    """`to_screen` is 3×3, and leads from the world to the viewport's pixels, y down in both."""
    left, bottom, width, height = viewport
    (a, b, x), (c, d, y), _ = to_screen.tolist()
    if abs(b) + abs(c) < 1e-9:  # the camera goes to the framebuffer's pixel that holds it
        x, y = math.ceil(x - _SLACK), math.ceil(y - _SLACK)
    area = a * d - b * c
    if not abs(area) * _WIDEST > max(width, height) * max(abs(a) + abs(b), abs(c) + abs(d)):
        raise Error(f"camera: the view is over {_WIDEST:,} pixels across. Zoom in.")
    corners = [(across - x, down - y) for across in (0, width) for down in (0, height)]
    xs = [(d * across - b * down) / area for across, down in corners]
    ys = [(a * down - c * across) / area for across, down in corners]
    west, north = math.floor(min(xs) + _SLACK), math.floor(min(ys) + _SLACK)
    east, south = math.ceil(max(xs) - _SLACK), math.ceil(max(ys) - _SLACK)
    near = np.array([(a, b, x + a * west + b * north), (c, d, y + c * west + d * north), (0, 0, 1)])
    to_clip = np.array([(2 / width, 0, -1), (0, -2 / height, 1), (0, 0, 1)]) @ near
    to_world = np.linalg.solve(near, [(1, 0, -left), (0, -1, bottom + height), (0, 0, 1)])
    return Plane(west, north, max(east - west, 1), max(south - north, 1), to_clip, to_world)


def projection(view: View, size: tuple[int, int]) -> Floats:
    """From the camera's axes to OpenGL's clip space."""
    across, down = 2 * view.focal / size
    x, y = 2 * view.centre / size - 1
    gain, shift = view.depths if view.depths[0] else (-view.near, -1)
    return np.array(
        [(across, 0, x, 0), (0, -down, -y, 0), (0, 0, -2 * shift - 1, 2 * gain), (0, 0, 1, 0)]
    )
