"""The geometry of tiles and objects: where Tiled draws a tile, and the outline of a shape."""

import itertools
import math
from collections.abc import Iterable
from typing import NamedTuple

from ..core.geometry import Point
from .orientation import CellLayout
from .tiled.model import FLIP_DIAGONAL, FLIP_X, FLIP_Y, ROTATE_120, Object, Tileset, Tilesets
from .tiled.reader import ALIGNMENTS

Outline = list[Point]


class Affine(NamedTuple):
    """A transform that takes (u, v) to (xx·u + xy·v + x0, yx·u + yy·v + y0)."""

    xx: float = 1
    xy: float = 0
    x0: float = 0
    yx: float = 0
    yy: float = 1
    y0: float = 0

    def apply(self, points: Iterable[Point]) -> Outline:
        xx, xy, x0, yx, yy, y0 = self
        return [(xx * u + xy * v + x0, yx * u + yy * v + y0) for u, v in points]

    def translated(self, x: float, y: float) -> "Affine":
        xx, xy, x0, yx, yy, y0 = self
        return Affine(xx, xy, x0 + x, yx, yy, y0 + y)

    def rotated(self, degrees: float) -> "Affine":
        """This transform, followed by a clockwise rotation about the origin."""
        if not degrees:
            return self
        cos, sin = (round(f(math.radians(degrees)), 15) for f in (math.cos, math.sin))
        columns = zip(self[:3], self[3:], strict=True)
        xs, ys = zip(*((cos * x - sin * y, sin * x + cos * y) for x, y in columns), strict=True)
        return Affine(*xs, *ys)


def rectangle(width: float, height: float) -> Outline:
    return [(0, 0), (width, 0), (width, height), (0, height)]


def bounding_rect(points: Outline) -> tuple[float, float, float, float]:
    """The left, top, width and height of the box round some points."""
    xs, ys = zip(*points, strict=True)
    return min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys)


def _fit_to_box(
    tileset: Tileset, tile_size: Point, gid: int, box_size: Point, layout: CellLayout
) -> Affine:
    """From a tile's pixels to a box that it fills, with its tileset's offset and its gid's flips.

    The result is measured from the box's top left.
    """
    (tile_width, tile_height), (box_width, box_height) = tile_size, box_size
    scale_x, scale_y = box_width / tile_width, box_height / tile_height
    if tileset.keeps_aspect:
        scale_x = scale_y = min(scale_x, scale_y)
    x = box_width / 2 + tileset.offset[0] * scale_x
    y = box_height / 2 + tileset.offset[1] * scale_y
    flip_x, flip_y, degrees = bool(gid & FLIP_X), bool(gid & FLIP_Y), 0
    if layout.orientation == "hexagonal":
        degrees = (60 if gid & FLIP_DIAGONAL else 0) + (120 if gid & ROTATE_120 else 0)
    elif gid & FLIP_DIAGONAL:
        flip_x, flip_y, degrees = flip_y, not flip_x, 90
        shift = (box_height - box_width) / 2  # keeps the bottom left where it was
        x, y = x + shift, y + shift
    scale_x, scale_y = -scale_x if flip_x else scale_x, -scale_y if flip_y else scale_y
    centred = Affine(
        xx=scale_x, x0=-scale_x * tile_width / 2, yy=scale_y, y0=-scale_y * tile_height / 2
    )
    return centred.rotated(degrees).translated(x, y)


def cell_transform(tilesets: Tilesets, gid: int, layout: CellLayout) -> Affine:
    """From a tile's pixels to offsets from the bottom left of its cell."""
    tileset, tile_size = tilesets.find(gid)[0], tilesets.tile(gid).size
    box_size = layout.cell_size if tileset.fits_grid else tile_size
    return _fit_to_box(tileset, tile_size, gid, box_size, layout).translated(0, -box_size[1])


def object_transform(tilesets: Tilesets, item: Object, layout: CellLayout) -> Affine:
    """From the pixels of an object's tile to offsets from its position, before its rotation."""
    tileset, tile_size = tilesets.find(item.gid)[0], tilesets.tile(item.gid).size
    alignment = tileset.alignment
    if alignment == "unspecified":
        alignment = "bottom" if layout.isometric else "bottomleft"
    row, column = divmod(ALIGNMENTS.index(alignment), 3)
    in_box = _fit_to_box(tileset, tile_size, item.gid, item.size, layout)
    return in_box.translated(-column * item.size[0] / 2, -row * item.size[1] / 2)


def _local_points(item: Object) -> Outline:
    """The points of a shape, from its position, before it is projected and rotated."""
    width, height = item.size
    if item.shape in ("polygon", "polyline"):
        return list(item.points) or [(0, 0)]
    if item.shape == "point":
        return [(0, 0)]
    if item.shape not in ("ellipse", "capsule"):
        return rectangle(width, height)
    # Four quarter ellipses, which for a capsule are circular and have straight sides between them.
    a, b = abs(width) / 2, abs(height) / 2
    rx, ry = (a, b) if item.shape == "ellipse" else (min(a, b), min(a, b))
    segments = min(math.ceil(2.5 * math.sqrt(max(rx, ry))) + 1, 128)  # true to 1/20 of a pixel
    points = []
    for quarter, (sx, sy) in enumerate([(1, 1), (-1, 1), (-1, -1), (1, -1)]):
        x, y = width / 2 + sx * (a - rx), height / 2 + sy * (b - ry)
        angles = ((quarter + i / segments) * math.pi / 2 for i in range(segments + 1))
        points += [(x + rx * math.cos(angle), y + ry * math.sin(angle)) for angle in angles]
    return points


def shape_outline(item: Object, position: Point, isometric_cell: Point | None) -> Outline:
    """A shape's points, at a projected position. Give `isometric_cell` on an isometric grid."""
    projection = Affine()
    if isometric_cell and item.shape != "text":
        slope = isometric_cell[0] / (2 * isometric_cell[1])
        projection = Affine(slope, -slope, 0, 0.5, 0.5, 0)
    return projection.rotated(item.rotation).translated(*position).apply(_local_points(item))


def shape_polygons(shape: str, points: Outline) -> list[Outline]:
    """The area that a shape covers in a mask. A polyline is two pixels thick."""
    if shape != "polyline":
        return [points] if len(points) > 2 else []
    strips = []
    for (x0, y0), (x1, y1) in itertools.pairwise(points):
        if length := math.hypot(x1 - x0, y1 - y0):
            dx, dy = (x1 - x0) / length, (y1 - y0) / length
            strip = Affine(dx, -dy, x0 - dx + dy, dy, dx, y0 - dy - dx)
            strips.append(strip.apply(rectangle(length + 2, 2)))
    return strips


def collision_polygons(tilesets: Tilesets, gid: int) -> list[Outline]:
    """A tile's collision shapes, in its own pixels."""
    grid, tile = tilesets.find(gid)[0].isometric_grid, tilesets.tile(gid)
    found = []
    for item in tile.shapes:
        x, y = item.position
        if grid:
            x, y = (x - y + grid[1]) * grid[0] / (2 * grid[1]), (x + y) / 2 + tile.size[1] - grid[1]
        found += shape_polygons(item.shape, shape_outline(item, (x, y), grid))
    return found
