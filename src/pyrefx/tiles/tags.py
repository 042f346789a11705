"""What an author, or a game, has said that the parts of a map are."""

import contextlib
from collections.abc import Iterable
from typing import Any

from ..core.color import RGBA, rgba
from ..core.errors import Error, error_context
from .tiled import schema
from .tiled.model import NUMBER, Map, Object, Properties, Tilesets
from .transforms import Outline

MASKS = "water", "grass", "solid", "roof"
KEYED = "water", "grass"
"""These may be given by colour, and later ground hides them."""

KINDS = *MASKS, "shore", "scenery", "above", "flat"

Words = frozenset[str]
"""Marks, and "no" with the name of each property that is false."""

_KNOWN = frozenset([*KINDS, "reflection", "shadow"])


def is_true(value: Any) -> bool:
    """Of a property. Old maps have only text, so "false" is as good as a false `bool`."""
    if isinstance(value, str):
        return value.strip().lower() not in ("false", "no", "off", "0")
    return bool(value)


def said(type: str, properties: Properties) -> Words:
    words = {type.strip().lower()} & _KNOWN
    for name, value in properties.items():
        if (word := name.strip().lower()) in _KNOWN:
            words = words | {word} if is_true(value) else words - {word} | {f"no {word}"}
    return frozenset(words)


def _over(under: Words, words: Words) -> Words:
    return frozenset(word for word in under if f"no {word}" not in words) | words


class Marks:
    """All but those of layers, which their planes hold."""

    def __init__(self, source: Map) -> None:
        self._tilesets = source.tilesets
        self._added: dict[int, set[str]] = {}
        self._known: dict[int, Words] = {}
        self.tiles: dict[str, set[int]] = {kind: set() for kind in KINDS}
        """The gids of the tiles that have been described, by their marks."""
        for gid in self.described():
            for kind in self.of_tile(source.tilesets, gid) & self.tiles.keys():
                self.tiles[kind].add(gid)
        self.areas: dict[str, list[Outline]] = {kind: [] for kind in MASKS}
        self.colors: dict[str, set[int]] = {kind: set() for kind in MASKS}
        """As red + green << 8 + blue << 16."""
        self.holes: set[str] = set()
        """The masks that are set where the ground is transparent."""
        for name, value in source.properties.items():
            kind, _, rest = name.strip().lower().partition("_")
            if kind in KEYED and rest == "key" and value:
                with error_context(f"property {name!r}"):
                    parts = value.split(",") if isinstance(value, str) else [value]
                    self.add_colors(kind, map(_key_color, parts))

    def add_colors(self, kind: str, colors: Iterable[RGBA]) -> None:
        for red, green, blue, alpha in colors:
            if alpha:
                self.colors[kind].add(red | green << 8 | blue << 16)
            else:
                self.holes.add(kind)

    def add_tiles(self, kind: str, gids: Iterable[int]) -> None:
        for gid in gids:
            self._added.setdefault(gid, set()).add(kind)
            self.tiles[kind].add(gid)
        self._known.clear()

    def allow(self, kind: str) -> bool:
        """Whether some tile would be water or grass, if the map used it."""
        whole = any(kind in said(each.type, each.properties) for each in self._tilesets.sets)
        return bool(whole or self.tiles[kind] or self.colors[kind])

    def of_tile(self, tilesets: Tilesets, gid: int) -> Words:
        if tilesets is not self._tilesets:  # an image layer's
            return frozenset()
        if (gid := gid & NUMBER) not in self._known:
            tileset, tile = tilesets.find(gid)[0], tilesets.tile(gid)
            words = _over(said(tileset.type, tileset.properties), said(tile.type, tile.properties))
            self._known[gid] = words | self._added.get(gid, set())
        return self._known[gid]

    def of_object(self, item: Object) -> Words:
        if item.shape == "tile" and not (item.type or item.properties):
            return self.of_tile(self._tilesets, item.gid)
        words = said(item.type, item.properties)
        if item.shape != "tile":
            return words
        added = self._added.get(item.gid & NUMBER, set())
        return _over(self.of_tile(self._tilesets, item.gid), words) | added

    def described(self) -> set[int]:
        """The gids of all tiles that anything has been said of."""
        pairs = zip(self._tilesets.firsts, self._tilesets.sets, strict=True)
        found = self._tilesets.find
        gids = {
            first + n
            for first, each in pairs
            for n in each.tiles.keys() - each.tile_faults.keys()
            if found(first + n)[0] is each
        }
        return gids | self._added.keys()


def _key_color(value: Any) -> RGBA:
    with contextlib.suppress(Error):
        value = schema.color(value) if isinstance(value, str) else value
    return rgba(value)
