"""Makes a map out of arrays of tile numbers."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ..assets.image import MAX_SIDE, as_picture
from ..assets.sprite_sheet import SpriteSheet
from ..core import validation
from ..core.errors import Error, error_context, quote
from .tiled import model, schema
from .tiled.model import NUMBER, Chunk, Map, Tile, Tileset, Tilesets
from .tiled.reader import ORIENTATIONS
from .tiled.resources import LIMITS

Animations = Mapping[int, str | tuple[Sequence[int], float | Sequence[float]]]


def build(
    grid: Any,
    tileset: Any,
    tile_size: Any,
    gaps: tuple[Any, Any],
    orientation: Any,
    animations: Animations,
    properties: Mapping[int, Mapping[str, Any]],
) -> Map:
    sheet = tileset if isinstance(tileset, SpriteSheet) else None
    if tile_size is None and sheet:
        tile_size = sheet.size
    sides = (
        tile_size if isinstance(tile_size, Sequence) and len(tile_size) == 2 else [tile_size] * 2
    )
    size = _whole("tile_size", sides[0], 1), _whole("tile_size", sides[1], 1)
    if sheet:
        own = Tileset("tiles", size, tiles=dict(enumerate(map(Tile, sheet.frames))))
        files = sheet.files
    else:
        with error_context("tileset"):
            picture = as_picture(tileset, any_side=True)
        own = Tileset("tiles", size, picture.pixels, _whole("margin", gaps[0], 0))
        own.spacing, files = _whole("spacing", gaps[1], 0), (picture.path,) if picture.path else ()
    with error_context("properties"):
        for number, values in _table(properties).items():
            _described(own, number).properties = {str(k): v for k, v in _table(values).items()}
    with error_context("animations"):
        for number, animation in _table(animations).items():
            _described(own, number).frames = _frames(own, animation, sheet)
    tilesets = Tilesets()
    tilesets.add(1, own)
    layers = [_layer(str(name), cells, own) for name, cells in _grids(grid).items()]
    height, width = np.max([layer.chunks[0].gids.shape for layer in layers], axis=0).tolist()
    orientation = schema.choice("orientation", str(orientation), ORIENTATIONS)
    side = size[1] // 2 if orientation == "hexagonal" else 0
    return Map((width, height), size, tilesets, layers, orientation, hex_side=side, files=files)


def _whole(name: str, value: Any, low: int) -> int:
    return validation.whole_in(name, value, low, MAX_SIDE)


def _table(value: Any) -> Mapping[Any, Any]:
    if not isinstance(value, Mapping):
        raise Error(f"expected a dictionary, not {quote(value)}.")
    return value


def _described(tileset: Tileset, number: Any) -> Tile:
    number = validation.whole("tile", number)
    return tileset.tiles.setdefault(number, tileset.tile(number))


def _frames(
    tileset: Tileset, animation: Any, sheet: SpriteSheet | None
) -> tuple[tuple[int, float], ...]:
    if sheet and isinstance(animation, str):
        return tuple((number, 1000 * sheet.durations[number]) for number in sheet.cycle(animation))
    try:
        numbers, seconds = animation
        pairs = list(zip(numbers, np.broadcast_to(seconds, len(numbers)).tolist(), strict=True))
    except (TypeError, ValueError):
        raise Error(
            f"expected (tiles, seconds for each), or a sprite sheet's tag, not {quote(animation)}."
        ) from None
    for number, _ in pairs:
        tileset.tile(validation.whole("tile", number))
    return tuple((int(number), 1000 * validation.number("seconds", s, 0)) for number, s in pairs)


def _grids(grid: Any) -> Mapping[Any, Any]:
    if isinstance(grid, Mapping) and grid:
        return grid
    try:
        several = np.ndim(grid[0][0]) == 1
    except (TypeError, LookupError, ValueError):
        several = False
    return dict(enumerate(grid if several else [grid]))


def _layer(name: str, grid: Any, tileset: Tileset) -> model.Layer:
    with error_context(f"layer {name!r}"):
        try:
            cells = np.asarray(grid)
        except ValueError:
            raise Error("the rows must all be of one length.") from None
        if (
            cells.ndim != 2
            or cells.dtype.kind not in "biu"
            or not 0 < cells.size <= LIMITS["cells"]
        ):
            raise Error(f"expected rows of whole numbers, with 1 to {LIMITS['cells']:,} in all.")
        for number in int(cells.min()), int(cells.max()):
            if number != -1:
                tileset.tile(min(number, NUMBER))
        return model.Layer(name, "tiles", chunks=[Chunk(0, 0, cells.astype(np.uint32) + 1)])
