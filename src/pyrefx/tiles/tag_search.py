"""Finds the parts of a map that a game means, when it marks them without editing the map."""

from collections.abc import Mapping, Sequence
from typing import Any

from ..core import validation
from ..core.errors import Error, error_context, quote, suggest
from . import tile_images
from . import validation as arguments
from .layer_roles import Pairs
from .layers import Plane
from .tags import KEYED, MASKS, Marks
from .tiled import schema
from .tiled.model import NUMBER, Tilesets


def terrains(tilesets: Tilesets) -> list[str]:
    return list(dict.fromkeys(name for each in tilesets.sets for name in each.terrains if name))


def overlays(tilesets: Tilesets, marks: Marks, table: Any, planes: Sequence[Plane]) -> Pairs:
    """From a game's table of tiles, or with `None` from the tiles' property `overlay`.

    A faulty property is an error only if a cell has that tile.
    """
    if isinstance(table, Mapping):
        pairs = {arguments.gid(tilesets, a): arguments.gid(tilesets, b) for a, b in table.items()}
        return tuple(sorted(pairs.items()))
    if table is not None:
        raise Error("table: expected a dictionary from ground tile to overlay tile.")
    found = []
    layers = (plane for plane in planes if plane.tilesets is tilesets)
    used = {gid & NUMBER for plane in layers for gid in plane.cells.used()}
    for gid in sorted(marks.described()):
        if (over := tilesets.tile(gid).properties.get("overlay", "")) != "":
            tileset, number = tilesets.find(gid)
            try:
                with error_context(f"tileset {tileset.name!r}: tile {number}: overlay"):
                    tileset.tile(over := schema.convert(over, int))
                found.append((gid, gid - number + over))
            except Error:
                if gid in used:
                    raise
    return tuple(found)


def _is_called(name: str, wanted: Any) -> bool:
    return name.strip().lower() == str(wanted).strip().lower()


class Marking:
    """One call of `TileMap.mark`. All of it is checked before any of it is done."""

    def __init__(self, kind: str, tilesets: Tilesets, planes: Sequence[Plane]) -> None:
        self._kind, self._tilesets, self._planes = kind, tilesets, planes
        self._tiles: list[int] = []
        self._shores: list[int] = []
        self._marked: list[Plane] = []
        self._colors: list[Any] = []
        self._outlines: list[Any] = []

    def by_name(self) -> None:
        """The terrains, or else the layers, that are called as the mark is."""
        kind, names = self._kind, terrains(self._tilesets)
        layers = [layer for plane in self._planes for layer in plane.line]
        if any(_is_called(name, kind) for name in names):
            self.terrains(kind)
        elif called := [layer for layer in layers if _is_called(layer.name, kind)]:
            self.layers(called)
        else:
            raise Error(
                f"no terrain or layer is called {kind!r}. Say where it is, as with "
                f"--mark {kind}=at:X,Y, or in Python at=(x, y). "
                + f"The terrains are: {', '.join(names)}. " * bool(names)
                + f"The layers are: {', '.join(dict.fromkeys(each.name for each in layers))}."
            )

    def tiles(self, tiles: Any) -> None:
        self._tiles += [arguments.gid(self._tilesets, tile) for tile in arguments.several(tiles)]

    def layers(self, layers: Sequence[Any]) -> None:
        self._marked += [plane for plane in self._planes if set(layers) & set(plane.line)]
        for plane in self._marked:
            plane.require_image()

    def colors(self, colors: Any) -> None:
        self._colors += (keys := arguments.colors(colors))
        if keys and self._kind not in KEYED:
            raise Error(f"colors: only {' and '.join(KEYED)} can be marked by colour.")

    def areas(self, areas: Any) -> None:
        self._outlines += arguments.outlines(areas)
        if self._outlines and self._kind not in MASKS:
            raise Error(f"areas: only {', '.join(MASKS)} can be marked by area.")

    def terrains(self, names: Any) -> None:
        tilesets = self._tilesets
        for wanted in arguments.several(names):
            found = [
                (first + number, whole)
                for first, tileset in zip(tilesets.firsts, tilesets.sets, strict=True)
                for name, tiles in tileset.terrains.items()
                if _is_called(name, wanted)
                for number, whole in tiles.items()
            ]
            if not found:
                known = terrains(tilesets)
                hint = suggest(wanted, known) if known else "Its tilesets have none."
                raise Error(f"the map has no terrain {quote(wanted)}. {hint}")
            for gid, whole in found:
                if whole:
                    self._tiles.append(gid)
                elif self._kind == "water":
                    self._shores.append(gid)

    def at(self, points: Any) -> None:
        """Water and grass take the tile's colours, so they reach into its shores and variants."""
        parts = arguments.several(points)
        for point in parts if parts and arguments.several(parts[0])[1:] else [parts] * bool(parts):
            gid = self._tile_at(*validation.pair("at", point))
            if self._kind in KEYED:
                colors = tile_images.colors(self._tilesets, gid)
                self._colors += [(*color.to_bytes(3, "little"), 255) for color in colors]
            else:
                self._tiles.append(gid)

    def _tile_at(self, x: float, y: float) -> int:
        for plane in reversed(self._planes):
            if plane.layer.kind == "tiles" and plane.shown and not any(plane.lag):
                cell = plane.layout.cell_at(x - plane.shift[0], y - plane.shift[1])
                if gid := plane.cells.get(*plane.layout.place(*cell)) & NUMBER:
                    return gid
        raise Error(f"at: there is no tile at {x:g},{y:g}. Give a point of the map, in pixels.")

    def apply(self, marks: Marks) -> None:
        marks.add_tiles(self._kind, self._tiles)
        marks.add_tiles("shore", self._shores)
        marks.add_colors(self._kind, self._colors)
        marks.areas.get(self._kind, []).extend(self._outlines)
        for plane in self._marked:
            plane.words.add(self._kind)
