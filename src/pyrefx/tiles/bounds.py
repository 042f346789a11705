"""How far a map reaches."""

import math

import numpy as np

from ..core.geometry import Box
from .layers import Plane
from .orientation import Layout
from .tiled.model import NUMBER, Map, walk
from .transforms import Outline, rectangle


def extent(source: Map) -> Box:
    """In cells. As in Tiled, an infinite map ends with its last squares of 16 that have tiles."""
    if not source.infinite:
        return 0, 0, *source.size
    found = None
    for layer in walk(source.layers):
        for x, y, gids in layer.chunks:
            rows, columns = (np.flatnonzero((gids & NUMBER).any(axis=axis)) for axis in (1, 0))
            for end in (0, -1) if len(rows) else ():
                found = including(found, x + int(columns[end]), y + int(rows[end]))
    return found or (0, 0, 1, 1)


def including(cells: Box | None, x: int, y: int) -> Box:
    left, top, right, bottom = cells or (x, y, x, y)
    return (
        min(left, x & -16),
        min(top, y & -16),
        max(right, x + 16 & -16),
        max(bottom, y + 16 & -16),
    )


def pixels(cells: Box, layout: Layout, planes: list[Plane]) -> Box:
    """The cells' box, grown on each side by the most that any layer is offset that way."""
    left, top, right, bottom = layout.box(cells)
    xs, ys = zip((0, 0), *(plane.offset for plane in planes), strict=True)
    left, top = left + math.floor(min(xs)), top + math.floor(min(ys))
    return left, top, right + math.ceil(max(xs)), bottom + math.ceil(max(ys))


def inside(cells: Box, layout: Layout) -> Outline:
    """The map's outline, without the jagged rim of a staggered one."""
    width, height = layout.size
    if layout.isometric:
        corners = rectangle(cells[2] - cells[0], cells[3] - cells[1])
        return [
            layout.project((cells[0] + x) * height, (cells[1] + y) * height) for x, y in corners
        ]
    left, top, right, bottom = layout.box(cells)
    dx, dy = (0, 0) if layout.square else (width / 2, height / 2)
    corners = rectangle(right - left - 2 * dx, bottom - top - 2 * dy)
    return [(left + dx + x, top + dy + y) for x, y in corners]
