"""Decides which tiles and objects are under the actors, sorted among them, or over them."""

import enum
from typing import NamedTuple

from .layers import FlattenedLayer, MapObject
from .tags import MapTags, TagSet
from .tiled.model import Object


class SortMode(enum.IntEnum):
    """Where a tile or an object comes in the order of drawing. It is an index into `SortKeys`."""

    FLAT = 0  # drawn with its layer, which is under the actors unless it is an overhead layer
    Y_SORTED = 1  # stands on the ground, and is sorted among the actors by its ground line
    ABOVE = 2  # over all actors, whatever its layer


SortKeys = tuple[int, int, int]
"""The `DrawItem.sort_key` for each `SortMode`."""


class SortedObject(NamedTuple):
    source: Object
    """As it was read from the file."""
    placed: MapObject
    """In world pixels."""
    tags: TagSet
    sort_mode: SortMode


def is_drawn(item: Object) -> bool:
    return item.shape == "tile" and item.visible


class SortModes:
    """Works out sort modes from tags, and from the sizes of tiles and the order of layers."""

    def __init__(self, layers: list[FlattenedLayer], tags: MapTags) -> None:
        self._layers, self._tags = layers, tags
        ground = [
            layer
            for layer in layers
            if layer.kind != "objects" and layer.visible_in_file and not layer.has_parallax
        ]
        self._floor = next((layer for layer in ground if layer.kind == "tiles"), None)
        """The lowest layer of tiles. Its tiles lie flat however tall they are."""
        over_ground = layers[layers.index(ground[0]) :] if ground else []
        self._sorts_objects = {layer for layer in over_ground if layer.top_down}
        """The layers whose objects are y-sorted without a tag. Others are taken for a side view."""

    def of_tiles(self, layer: FlattenedLayer) -> list[SortMode]:
        """A sort mode for each of the layer's gids."""
        return layer.cached(self._tile_modes)

    def of_objects(self, layer: FlattenedLayer) -> list[SortedObject]:
        """The layer's objects, in the order of drawing."""
        return layer.cached(self._sorted_objects)

    def overhead_layers(self) -> set[FlattenedLayer]:
        """The layers whose flat parts are over the actors.

        They are those tagged "above", and those after the last that has anything y-sorted.
        """
        tagged = {layer for layer in self._layers if "above" in layer.tags}
        later: list[FlattenedLayer] = []
        for layer in reversed(self._layers):
            if layer.visible or layer.visible_in_file:
                tiles, has_objects = layer.cached(self._y_sorted_parts)
                if has_objects or any(layer.cells.counts[index] for index in tiles):
                    return tagged.union(later)
            later.append(layer)
        return tagged

    def _tile_modes(self, layer: FlattenedLayer) -> list[SortMode]:
        layout = layer.layout
        may_stand = layout.orthogonal and layer.kind == "tiles" and layer is not self._floor

        def mode(gid: int) -> SortMode:
            is_tall = may_stand and layer.tile_rect(gid)[3] > layout.cell_size[1]
            return _sort_mode(layer, self._tags.of_tile(layer.tilesets, gid), is_tall)

        return [SortMode.FLAT, *map(mode, layer.cells.gids[1:])]

    def _sorted_objects(self, layer: FlattenedLayer) -> list[SortedObject]:
        stands, found = layer in self._sorts_objects, []
        for source, placed in layer.objects_in_draw_order:
            tags = self._tags.of_object(source)
            found.append(SortedObject(source, placed, tags, _sort_mode(layer, tags, stands)))
        return found

    def _y_sorted_parts(self, layer: FlattenedLayer) -> tuple[list[int], bool]:
        """The indices in the layer's gids of y-sorted tiles, and whether it draws such objects."""
        modes = self.of_tiles(layer)
        tiles = [index for index, mode in enumerate(modes) if mode == SortMode.Y_SORTED]
        objects = (each for each in self.of_objects(layer) if each.sort_mode == SortMode.Y_SORTED)
        return tiles, any(is_drawn(each.source) for each in objects)


def _sort_mode(layer: FlattenedLayer, tags: TagSet, stands_by_default: bool) -> SortMode:
    if layer.has_parallax or "above" in layer.tags:
        return SortMode.FLAT
    if "above" in tags:
        return SortMode.ABOVE
    if "flat" in tags or "flat" in layer.tags:
        return SortMode.FLAT
    if stands_by_default or "scenery" in tags or "scenery" in layer.tags:
        return SortMode.Y_SORTED
    return SortMode.FLAT
