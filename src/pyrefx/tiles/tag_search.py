"""Finds the tiles, layers and colours that a game means in `TileMap.mark` and `TileMap.overlay`."""

from collections.abc import Mapping, Sequence
from typing import Any

from ..core import validation
from ..core.color import RGBA
from ..core.errors import Error, error_context, quote, suggest
from .layer_roles import OverlayPairs
from .layers import FlattenedLayer, Layer
from .tags import COLOR_KEY_TAGS, MASK_TAGS, MapTags
from .tile_images import visible_colors
from .tiled import schema
from .tiled.model import GID_MASK, Tilesets
from .transforms import Outline
from .validation import as_colors, as_gid, as_list, as_outlines


def terrain_names(tilesets: Tilesets) -> list[str]:
    return list(dict.fromkeys(name for each in tilesets.sets for name in each.terrains if name))


def overlay_pairs(
    tilesets: Tilesets, tags: MapTags, table: Any, layers: Sequence[FlattenedLayer]
) -> OverlayPairs:
    """The pairs in a game's table of tiles, or for `None` those of the tiles' property `overlay`.

    A faulty property is an error only if a cell has that tile.
    """
    if isinstance(table, Mapping):
        pairs = {as_gid(tilesets, ground): as_gid(tilesets, over) for ground, over in table.items()}
        return tuple(sorted(pairs.items()))
    if table is not None:
        raise Error("table: expected a dictionary from ground tile to overlay tile.")
    found = []
    not_images = (layer for layer in layers if layer.tilesets is tilesets)
    used = {gid & GID_MASK for layer in not_images for gid in layer.cells.used_gids()}
    for gid in sorted(tags.described_gids()):
        if (value := tilesets.tile(gid).properties.get("overlay", "")) != "":
            tileset, tile_id = tilesets.find(gid)
            try:
                with error_context(f"tileset {tileset.name!r}: tile {tile_id}: overlay"):
                    tileset.tile(overlay_id := schema.convert(value, int))
                found.append((gid, gid - tile_id + overlay_id))
            except Error:
                if gid in used:
                    raise
    return tuple(found)


def _is_called(name: str, wanted: Any) -> bool:
    return name.strip().lower() == str(wanted).strip().lower()


class TagRequest:
    """What one call of `TileMap.mark` asks for.

    Each `add_` method checks one argument. Only `apply` changes the map, so an error does not.
    """

    def __init__(self, tag: str, tilesets: Tilesets, map_layers: Sequence[FlattenedLayer]) -> None:
        self._tag, self._tilesets, self._map_layers = tag, tilesets, map_layers
        self._gids: list[int] = []
        self._shore_gids: list[int] = []
        self._layers: list[FlattenedLayer] = []
        self._colors: list[RGBA] = []
        self._outlines: list[Outline] = []

    def add_by_name(self) -> None:
        """Add the terrains, or else the layers, that have the tag's own name."""
        tag, names = self._tag, terrain_names(self._tilesets)
        layers = [layer for flattened in self._map_layers for layer in flattened.ancestry]
        if any(_is_called(name, tag) for name in names):
            self.add_terrains(tag)
        elif called := [layer for layer in layers if _is_called(layer.name, tag)]:
            self.add_layers(called)
        else:
            raise Error(
                f"no terrain or layer is called {tag!r}. Say where it is, as with "
                f"--mark {tag}=at:X,Y, or in Python at=(x, y). "
                + (f"The terrains are: {', '.join(names)}. " if names else "")
                + f"The layers are: {', '.join(dict.fromkeys(each.name for each in layers))}."
            )

    def add_tiles(self, tiles: Any) -> None:
        self._gids += [as_gid(self._tilesets, tile) for tile in as_list(tiles)]

    def add_layers(self, layers: Sequence[Layer]) -> None:
        self._layers += [each for each in self._map_layers if set(layers) & set(each.ancestry)]
        for layer in self._layers:
            layer.require_image()

    def add_colors(self, colors: Any) -> None:
        self._colors += (keys := as_colors(colors))
        if keys and self._tag not in COLOR_KEY_TAGS:
            raise Error(f"colors: only {' and '.join(COLOR_KEY_TAGS)} can be marked by colour.")

    def add_areas(self, areas: Any) -> None:
        self._outlines += as_outlines(areas)
        if self._outlines and self._tag not in MASK_TAGS:
            raise Error(f"areas: only {', '.join(MASK_TAGS)} can be marked by area.")

    def add_terrains(self, names: Any) -> None:
        """Add the tiles that these terrains fill. A tile that is partly water becomes a shore."""
        tilesets = self._tilesets
        for wanted in as_list(names):
            found = [
                (first_gid + tile_id, fills_tile)
                for first_gid, tileset in zip(tilesets.first_gids, tilesets.sets, strict=True)
                for name, tiles in tileset.terrains.items()
                if _is_called(name, wanted)
                for tile_id, fills_tile in tiles.items()
            ]
            if not found:
                known = terrain_names(tilesets)
                hint = suggest(wanted, known) if known else "Its tilesets have none."
                raise Error(f"the map has no terrain {quote(wanted)}. {hint}")
            for gid, fills_tile in found:
                if fills_tile:
                    self._gids.append(gid)
                elif self._tag == "water":
                    self._shore_gids.append(gid)

    def add_tiles_at(self, points: Any) -> None:
        """Add the top tile at a point, or at each of several.

        Water and grass take the tile's colours instead, so they extend to its shores and variants.
        """
        values = as_list(points)
        is_one_point = values and len(as_list(values[0])) < 2
        for point in [values] if is_one_point else values:
            gid = self._gid_at(*validation.pair("at", point))
            if self._tag in COLOR_KEY_TAGS:
                for color in visible_colors(self._tilesets, gid):
                    red, green, blue = color.to_bytes(3, "little")
                    self._colors.append((red, green, blue, 255))
            else:
                self._gids.append(gid)

    def _gid_at(self, x: float, y: float) -> int:
        for layer in reversed(self._map_layers):
            if layer.kind == "tiles" and layer.visible and not layer.has_parallax:
                cell = layer.layout.cell_at(x - layer.pixel_offset[0], y - layer.pixel_offset[1])
                if gid := layer.cells.get(*layer.layout.to_grid(*cell)) & GID_MASK:
                    return gid
        raise Error(f"at: there is no tile at {x:g},{y:g}. Give a point of the map, in pixels.")

    def apply(self, tags: MapTags) -> None:
        tags.add_tiles(self._tag, self._gids)
        tags.add_tiles("shore", self._shore_gids)
        tags.add_colors(self._tag, self._colors)
        tags.areas.get(self._tag, []).extend(self._outlines)
        for layer in self._layers:
            layer.tags.add(self._tag)
