"""Checks of the tiles, layers and places that a game names."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

from ..core import validation
from ..core.color import RGBA, rgba
from ..core.errors import Error, error_context, quote, suggest
from ..core.geometry import Box
from . import transforms
from .layers import Layer, MapObject
from .tiled.model import FLIP_DIAGONAL, FLIP_X, FLIP_Y, NUMBER, TURN_120, Tilesets
from .tiled.schema import MAX_CELL

TileLike = int | tuple[str, int]
"""A tile's number in the map, or its tileset's name and its id there."""

LayerLike = str | int | Layer
"""A layer, its name, or its place in `TileMap.layers`."""

MAX_QUERY = 16384
_FLIPS = {"x": FLIP_X, "y": FLIP_Y, "d": FLIP_DIAGONAL, "r": TURN_120}


def kind(value: Any, choices: Sequence[str]) -> str:
    if not isinstance(value, str) or (word := value.lower()) not in choices:
        raise Error(f"{quote(value)} is not a kind of mark here. {suggest(value, choices)}")
    return word


def several(value: Any) -> list[Any]:
    """One thing, or many, or `None`."""
    if isinstance(value, str) or not isinstance(value, Iterable) or _is_named_tile(value):
        return [] if value is None else [value]
    return list(value)


def _is_named_tile(value: Any) -> bool:
    kinds = isinstance(value, tuple) and [isinstance(part, str) for part in value]
    return kinds == [True, False] and hasattr(value[1], "__index__")


def gid(tilesets: Tilesets, tile: Any) -> int:
    if _is_named_tile(tile):
        for first, tileset in zip(tilesets.firsts, tilesets.sets, strict=True):
            if tileset.name == tile[0]:
                tileset.tile(int(tile[1]))
                return first + int(tile[1])
        names = [tileset.name for tileset in tilesets.sets]
        raise Error(f"the map has no tileset {quote(tile[0])}. {suggest(tile[0], names)}")
    number = validation.whole("tile", tile)
    if not (tilesets.sets and tilesets.firsts[0] <= number + 1 <= NUMBER):
        raise Error(f"the map has no tile {number}.")
    tileset, own = tilesets.find(number + 1)
    tileset.tile(own)
    return number + 1


def flips(value: Any) -> int:
    if not isinstance(value, str) or not set(value) <= _FLIPS.keys():
        raise Error(f"flip: expected any of the letters x, y, d and r, not {quote(value)}.")
    return sum(_FLIPS[letter] for letter in set(value))


def layers(choices: Sequence[Layer], value: Any) -> list[Layer]:
    """All that one name means. Letter case matters only where it tells two layers apart."""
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


def cell(value: Any) -> tuple[int, int]:
    validation.pair("cell", value, MAX_CELL)
    return validation.whole("cell", value[0]), validation.whole("cell", value[1])


def colors(value: Any) -> list[RGBA]:
    parts = several(value)
    with error_context("colors"):
        return [rgba(value)] if parts and hasattr(parts[0], "__index__") else list(map(rgba, parts))


def box(name: str, value: Any, limit: float = 2 * validation.FAR) -> Box:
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


def outlines(value: Any) -> list[transforms.Outline]:
    """Of rectangles, polygons and objects; or of one of them."""
    parts, found = several(value), []
    first = several(parts[0]) if parts else []
    single = len(first) == 2 and not several(first[0])[1:]
    single |= len(first) == 1 and not isinstance(first[0], MapObject)
    for area in [parts] if single else parts:
        if isinstance(area, MapObject):
            found += transforms.polygons(area.shape, area.points)
        elif len(points := several(area)) > 2 and several(points[0])[1:]:
            found.append([validation.pair("areas", point) for point in points])
        elif len(points) == 4:
            x, y, width, height = (validation.number("areas", number) for number in points)
            found.append(transforms.Affine().moved(x, y).apply(transforms.rectangle(width, height)))
        else:
            raise Error(
                "areas: expected (x, y, width, height), three or more points, or a map's object, "
                f"not {quote(area)}."
            )
    return found
