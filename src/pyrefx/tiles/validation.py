"""Checks and converts the arguments of `TileMap`'s methods: tiles, layers, cells and areas."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

from ..core import validation
from ..core.color import RGBA, rgba
from ..core.errors import Error, error_context, quote, suggest
from ..core.geometry import Box
from . import transforms
from .layers import Layer, MapObject
from .tiled.model import FLIP_DIAGONAL, FLIP_X, FLIP_Y, GID_MASK, ROTATE_120, Tilesets
from .tiled.schema import MAX_CELL

TileLike = int | tuple[str, int]
"""A tile's number in the map, or its tileset's name and its id there."""

LayerLike = str | int | Layer
"""A layer, its name, or its index in `TileMap.layers`."""

MAX_QUERY = 16384
"""The longest side, in pixels, of a rectangle that `TileMap.marked` will search."""

_FLIPS = {"x": FLIP_X, "y": FLIP_Y, "d": FLIP_DIAGONAL, "r": ROTATE_120}


def as_tag(value: Any, choices: Sequence[str]) -> str:
    if not isinstance(value, str) or (tag := value.lower()) not in choices:
        raise Error(f"{quote(value)} is not a kind of mark here. {suggest(value, choices)}")
    return tag


def as_list(value: Any) -> list[Any]:
    """A list of one thing, of many, or for `None` of nothing."""
    if isinstance(value, str) or not isinstance(value, Iterable) or _is_named_tile(value):
        return [] if value is None else [value]
    return list(value)


def _is_named_tile(value: Any) -> bool:
    """Whether a value is (a tileset's name, an id), which is one thing and not two."""
    are_text = isinstance(value, tuple) and [isinstance(part, str) for part in value]
    return are_text == [True, False] and hasattr(value[1], "__index__")


def as_gid(tilesets: Tilesets, tile: Any) -> int:
    """The gid of a `TileLike`, which must be a usable tile."""
    if _is_named_tile(tile):
        for first_gid, tileset in zip(tilesets.first_gids, tilesets.sets, strict=True):
            if tileset.name == tile[0]:
                tileset.tile(int(tile[1]))
                return first_gid + int(tile[1])
        names = [tileset.name for tileset in tilesets.sets]
        raise Error(f"the map has no tileset {quote(tile[0])}. {suggest(tile[0], names)}")
    number = validation.whole("tile", tile)
    if not (tilesets.sets and tilesets.first_gids[0] <= number + 1 <= GID_MASK):
        raise Error(f"the map has no tile {number}.")
    tileset, tile_id = tilesets.find(number + 1)
    tileset.tile(tile_id)
    return number + 1


def as_flip_bits(value: Any) -> int:
    if not isinstance(value, str) or not set(value) <= _FLIPS.keys():
        raise Error(f"flip: expected any of the letters x, y, d and r, not {quote(value)}.")
    return sum(_FLIPS[letter] for letter in set(value))


def find_layers(choices: Sequence[Layer], value: Any) -> list[Layer]:
    """The layers that a `LayerLike` means. Letter case matters only if it tells layers apart."""
    if isinstance(value, str):
        found = [layer for layer in choices if layer.name == value]
        found = found or [layer for layer in choices if layer.name.lower() == value.lower()]
    elif hasattr(value, "__index__"):
        found = [choices[value]] if -len(choices) <= value < len(choices) else []
    else:
        found = [layer for layer in choices if layer is value]
    if not found:
        hint = suggest(value, [layer.name for layer in choices])
        raise Error(f"the map has no layer {quote(value)}. {hint}")
    return found


def as_cell(value: Any) -> tuple[int, int]:
    validation.pair("cell", value, MAX_CELL)
    return validation.whole("cell", value[0]), validation.whole("cell", value[1])


def as_colors(value: Any) -> list[RGBA]:
    """One colour or several. A sequence of integers is one colour."""
    parts = as_list(value)
    with error_context("colors"):
        return [rgba(value)] if parts and hasattr(parts[0], "__index__") else list(map(rgba, parts))


def as_box(name: str, value: Any, limit: float = 2 * validation.FAR) -> Box:
    """The pixels that a point, or a rectangle of left, top, width and height, touches."""
    try:
        x, y, width, height = (*value, 0, 0) if len(value) == 2 else value
        if abs(x) <= validation.FAR >= abs(y) and 0 <= width <= limit and 0 <= height <= limit:
            left, top = math.floor(x), math.floor(y)
            return (
                left,
                top,
                max(math.ceil(x + width), left + 1),
                max(math.ceil(y + height), top + 1),
            )
    except (TypeError, ValueError):
        pass
    raise Error(
        f"{name}: expected (x, y), or (x, y, width, height) with sides of 0 to {limit:,.0f}, "
        f"not {quote(value)}."
    )


def as_outlines(value: Any) -> list[transforms.Outline]:
    """The outlines of a rectangle, a polygon or a `MapObject`, or of a list of those."""
    parts, found = as_list(value), []
    first = as_list(parts[0]) if parts else []
    starts_with_point = len(first) == 2 and len(as_list(first[0])) < 2
    starts_with_number = len(first) == 1 and not isinstance(first[0], MapObject)
    for area in [parts] if starts_with_point or starts_with_number else parts:
        if isinstance(area, MapObject):
            found += transforms.shape_polygons(area.shape, area.points)
        elif len(points := as_list(area)) > 2 and len(as_list(points[0])) > 1:
            found.append([validation.pair("areas", point) for point in points])
        elif len(points) == 4:
            x, y, width, height = (validation.number("areas", number) for number in points)
            corners = transforms.rectangle(width, height)
            found.append(transforms.Affine().translated(x, y).apply(corners))
        else:
            raise Error(
                "areas: expected (x, y, width, height), three or more points, or a map's object, "
                f"not {quote(area)}."
            )
    return found
