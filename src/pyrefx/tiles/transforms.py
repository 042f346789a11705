"""Where Tiled puts the picture of a tile, and the outline of an object."""

import itertools
import math
from collections.abc import Iterable
from typing import NamedTuple

from ..core.geometry import Point
from .orientation import Layout
from .tiled.model import FLIP_DIAGONAL, FLIP_X, FLIP_Y, TURN_120, Object, Tileset, Tilesets
from .tiled.reader import ALIGNMENTS

Outline = list[Point]


class Affine(NamedTuple):
    """Takes (u, v) to (xx·u + xy·v + x0, yx·u + yy·v + y0)."""

    xx: float = 1
    xy: float = 0
    x0: float = 0
    yx: float = 0
    yy: float = 1
    y0: float = 0

    def apply(self, points: Iterable[Point]) -> Outline:
        xx, xy, x0, yx, yy, y0 = self
        return [(xx * u + xy * v + x0, yx * u + yy * v + y0) for u, v in points]

    def moved(self, x: float, y: float) -> "Affine":
        xx, xy, x0, yx, yy, y0 = self
        return Affine(xx, xy, x0 + x, yx, yy, y0 + y)

    def turned(self, degrees: float) -> "Affine":
        """Then turned clockwise about the origin."""
        if not degrees:
            return self
        cos, sin = (round(f(math.radians(degrees)), 15) for f in (math.cos, math.sin))
        columns = zip(self[:3], self[3:], strict=True)
        xs, ys = zip(*((cos * x - sin * y, sin * x + cos * y) for x, y in columns), strict=True)
        return Affine(*xs, *ys)


def rectangle(width: float, height: float) -> Outline:
    return [(0, 0), (width, 0), (width, height), (0, height)]


def box_round(points: Outline) -> tuple[float, float, float, float]:
    """Left, top, width and height."""
    xs, ys = zip(*points, strict=True)
    return min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys)


def _in_box(tileset: Tileset, own: Point, gid: int, size: Point, layout: Layout) -> Affine:
    """From the pixels of a tile of its `own` size, to the top left of the box that it fills."""
    across, down = size[0] / own[0], size[1] / own[1]
    if tileset.keeps_aspect:
        across = down = min(across, down)
    x, y = size[0] / 2 + tileset.offset[0] * across, size[1] / 2 + tileset.offset[1] * down
    flip_x, flip_y, turn = bool(gid & FLIP_X), bool(gid & FLIP_Y), 0
    if layout.orientation == "hexagonal":
        turn = 60 * bool(gid & FLIP_DIAGONAL) + 120 * bool(gid & TURN_120)
    elif gid & FLIP_DIAGONAL:
        flip_x, flip_y, turn = flip_y, not flip_x, 90
        lean = (size[1] - size[0]) / 2  # keeps the bottom left where it was
        x, y = x + lean, y + lean
    across, down = -across if flip_x else across, -down if flip_y else down
    centred = Affine(across, 0, -across * own[0] / 2, 0, down, -down * own[1] / 2)
    return centred.turned(turn).moved(x, y)


def in_cell(tilesets: Tilesets, gid: int, layout: Layout) -> Affine:
    """From a tile's pixels to the bottom left of its cell."""
    tileset, own = tilesets.find(gid)[0], tilesets.tile(gid).size
    size = layout.size if tileset.fits_grid else own
    return _in_box(tileset, own, gid, size, layout).moved(0, -size[1])


def as_object(tilesets: Tilesets, item: Object, layout: Layout) -> Affine:
    """From the pixels of an object's tile to its position, before its rotation."""
    tileset, own = tilesets.find(item.gid)[0], tilesets.tile(item.gid).size
    alignment = tileset.alignment
    if alignment == "unspecified":
        alignment = "bottom" if layout.isometric else "bottomleft"
    down, across = divmod(ALIGNMENTS.index(alignment), 3)
    placed = _in_box(tileset, own, item.gid, item.size, layout)
    return placed.moved(-across * item.size[0] / 2, -down * item.size[1] / 2)


def corners(item: Object) -> Outline:
    """The points of a shape, from its position, before it is projected and rotated."""
    width, height = item.size
    if item.shape in ("polygon", "polyline"):
        return list(item.points) or [(0, 0)]
    if item.shape == "point":
        return [(0, 0)]
    if item.shape not in ("ellipse", "capsule"):
        return rectangle(width, height)
    a, b = abs(width) / 2, abs(height) / 2
    rx, ry = (a, b) if item.shape == "ellipse" else (min(a, b), min(a, b))
    steps = min(math.ceil(2.5 * math.sqrt(max(rx, ry))) + 1, 128)  # true to a twentieth of a pixel
    points = []
    for quarter, (sx, sy) in enumerate([(1, 1), (-1, 1), (-1, -1), (1, -1)]):
        x, y = width / 2 + sx * (a - rx), height / 2 + sy * (b - ry)
        angles = ((quarter + step / steps) * math.pi / 2 for step in range(steps + 1))
        points += [(x + rx * math.cos(angle), y + ry * math.sin(angle)) for angle in angles]
    return points


def outline(item: Object, position: Point, isometric: Point | None) -> Outline:
    """A shape at a projected position. `isometric` is the cell size, if it lies on such a grid."""
    lying = Affine()
    if isometric and item.shape != "text":
        slope = isometric[0] / (2 * isometric[1])
        lying = Affine(slope, -slope, 0, 0.5, 0.5, 0)
    return lying.turned(item.rotation).moved(*position).apply(corners(item))


def polygons(shape: str, points: Outline) -> list[Outline]:
    """The area that a shape marks. A polyline is two pixels thick."""
    if shape != "polyline":
        return [points] if len(points) > 2 else []
    strips = []
    for (x0, y0), (x1, y1) in itertools.pairwise(points):
        if length := math.hypot(x1 - x0, y1 - y0):
            dx, dy = (x1 - x0) / length, (y1 - y0) / length
            strip = Affine(dx, -dy, x0 - dx + dy, dy, dx, y0 - dy - dx)
            strips.append(strip.apply(rectangle(length + 2, 2)))
    return strips


def collision(tilesets: Tilesets, gid: int) -> list[Outline]:
    """A tile's collision shapes, in its own pixels."""
    grid, tile = tilesets.find(gid)[0].isometric_grid, tilesets.tile(gid)
    found = []
    for item in tile.shapes:
        x, y = item.position
        if grid:
            x, y = (x - y + grid[1]) * grid[0] / (2 * grid[1]), (x + y) / 2 + tile.size[1] - grid[1]
        found += polygons(item.shape, outline(item, (x, y), grid))
    return found
