"""The bounds of a map, in cells and in pixels."""

import math

import numpy as np

from ..core.geometry import Box
from .layers import FlattenedLayer
from .orientation import CellLayout
from .tiled.model import GID_MASK, Map, walk
from .transforms import Outline, rectangle

_TILED_CHUNK = 16
"""The side of the chunks by which Tiled grows an infinite map."""


def cell_bounds(source: Map) -> Box:
    """A map's cells. As in Tiled, an infinite map ends with its last chunks that have tiles."""
    if not source.infinite:
        return 0, 0, *source.size
    found = None
    for layer in walk(source.layers):
        for x, y, gids in layer.chunks:
            rows, columns = (np.flatnonzero((gids & GID_MASK).any(axis=axis)) for axis in (1, 0))
            for end in (0, -1) if len(rows) else ():
                found = grown_to(found, x + int(columns[end]), y + int(rows[end]))
    return found or (0, 0, 1, 1)


def grown_to(cells: Box | None, x: int, y: int) -> Box:
    """A box of cells, grown to hold the whole chunk of the cell (x, y)."""
    left, top, right, bottom = cells or (x, y, x, y)
    x, y = x & -_TILED_CHUNK, y & -_TILED_CHUNK
    return min(left, x), min(top, y), max(right, x + _TILED_CHUNK), max(bottom, y + _TILED_CHUNK)


def pixel_bounds(cells: Box, layout: CellLayout, layers: list[FlattenedLayer]) -> Box:
    """The cells' pixels, grown on each side by the most that any layer is offset that way."""
    left, top, right, bottom = layout.pixel_box(cells)
    xs, ys = zip((0, 0), *(layer.offset for layer in layers), strict=True)
    left, top = left + math.floor(min(xs)), top + math.floor(min(ys))
    return left, top, right + math.ceil(max(xs)), bottom + math.ceil(max(ys))


def inner_outline(cells: Box, layout: CellLayout) -> Outline:
    """The map's outline, without the jagged rim of a staggered map."""
    width, height = layout.cell_size
    if layout.isometric:
        corners = rectangle(cells[2] - cells[0], cells[3] - cells[1])
        return [
            layout.project((cells[0] + x) * height, (cells[1] + y) * height) for x, y in corners
        ]
    left, top, right, bottom = layout.pixel_box(cells)
    dx, dy = (0, 0) if layout.orthogonal else (width / 2, height / 2)
    corners = rectangle(right - left - 2 * dx, bottom - top - 2 * dy)
    return [(left + dx + x, top + dy + y) for x, y in corners]
