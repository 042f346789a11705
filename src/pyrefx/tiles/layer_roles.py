"""Decides what each layer, tile and object does in a picture of the map and in each mask."""

import itertools
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

from ..draw.canvas import ItemFlag
from ..draw.sprites.animation import TrimmedFrame
from . import draw_commands, masks, tile_images, transforms
from .draw_commands import Look, Step
from .layers import MapObject, Plane
from .records import LIFTED, STACKS
from .tags import KEYED, Marks, Words
from .tile_images import PICTURE, UPRIGHT, Art, Recipe
from .tiled.model import NUMBER, Object, Tilesets
from .transforms import Affine, Outline

Pairs = tuple[tuple[int, int], ...]
"""Of a ground tile's gid and its overlay's."""

SortKeys = tuple[int, int, int]
FLAT, STANDING, ABOVE = range(3)
"""Postures, and places in `SortKeys`."""

_T = TypeVar("_T")
_TURNS = {(a, 0, 0, b) for a in (1, -1) for b in (1, -1)} | {
    (0, a, b, 0) for a in (1, -1) for b in (1, -1)
}


_HIDING = tile_images.HIDING_ALPHA / 255


def _kept(plane: Plane, make: Callable[..., _T], *arguments: Any) -> _T:
    """`make(plane, *arguments)`, worked out once until the plane or the marks change."""
    if (key := (make.__name__, *arguments)) not in plane.cache:
        plane.cache[key] = make(plane, *arguments)
    return plane.cache[key]


class Views:
    def __init__(self, planes: list[Plane], tilesets: Tilesets, marks: Marks) -> None:
        self._planes, self._tilesets, self._marks = planes, tilesets, marks
        self._art = Art()
        self._placed: dict[tuple[Tilesets, int, Recipe], Look] = {}
        self._water: tuple[set[int], set[int], set[int]] | None = None
        tiles = [plane for plane in planes if plane.layer.kind == "tiles"]
        self._floor = next((p for p in tiles if p.saved_shown and not any(p.lag)), None)
        laid = (p.layer.kind != "objects" and p.saved_shown and not any(p.lag) for p in planes)
        floored = zip(planes, itertools.accumulate(laid, max), strict=True)
        self._upright = {plane for plane, has_floor in floored if has_floor and plane.top_down}
        """The planes whose objects stand without being marked. Others are taken for a side view."""

    def forget(self) -> None:
        """The marks have changed."""
        for plane in self._planes:
            plane.cache.clear()

    def picture(self, planes: Iterable[Plane], sort_keys: SortKeys | None = None) -> Iterator[Step]:
        """These planes in their own order, or else split among three sort keys."""
        high = self._high() if sort_keys else set()
        for plane in planes:
            if plane.shown:
                own = sort_keys and (sort_keys[ABOVE if plane in high else FLAT], *sort_keys[1:])
                yield from _kept(plane, self._picture, own)

    def mask(self, kind: str, inside: Outline) -> Iterator[tuple[Plane | None, Step]]:
        """`inside` is the outline of the map."""
        if kind in KEYED:
            self._find_colors()
        high, begun = self._high(), kind in self._marks.holes
        if begun and (step := draw_commands.of_areas([inside])):
            yield None, step
        for plane in self._planes:
            if not any(plane.lag):
                ground = kind in KEYED and plane.shown and plane not in high
                hides = ground and plane.tint[3] > _HIDING and plane.blend == "alpha"
                for step in _kept(plane, self._mask, kind, ground, hides):
                    begun |= step.fields["marks"]
                    if begun:
                        yield plane, step
        if step := draw_commands.of_areas(self._marks.areas[kind]):
            yield None, step

    def overlay(self, table: Pairs) -> Iterator[Step]:
        high = self._high()
        for plane in self._planes:
            ground = plane.shown and plane not in high and not any(plane.lag)
            if ground and plane.layer.kind == "tiles":
                yield from _kept(plane, self._overlay, table)

    def _posture(self, plane: Plane, words: Words, tall: bool) -> int:
        if any(plane.lag) or "above" in plane.words:
            return FLAT
        if "above" in words:
            return ABOVE
        if "flat" in words or "flat" in plane.words:
            return FLAT
        return STANDING if tall or "scenery" in words or "scenery" in plane.words else FLAT

    def _cell_postures(self, plane: Plane) -> list[int]:
        """One for each of the plane's gids."""

        def posture(gid: int) -> int:
            tall = plane.layout.square and plane.layer.kind == "tiles" and plane is not self._floor
            tall = tall and self._cell_box(plane, gid)[3] > plane.layout.size[1]
            return self._posture(plane, self._marks.of_tile(plane.tilesets, gid), tall)

        return [FLAT, *map(posture, plane.cells.gids[1:])]

    def _things(self, plane: Plane) -> list[tuple[Object, MapObject, Words, int]]:
        """The plane's objects, with their marks and postures."""
        marked = ((item, placed, self._marks.of_object(item)) for item, placed in plane.things)
        return [
            (*thing, self._posture(plane, thing[2], plane in self._upright)) for thing in marked
        ]

    def _standing(self, plane: Plane) -> tuple[list[int], bool]:
        """The places in the plane's gids of tiles that stand, and whether any object does."""
        postures, things = _kept(plane, self._cell_postures), _kept(plane, self._things)
        objects = any(posture == STANDING and _is_drawn(item) for item, _, _, posture in things)
        return [number for number, each in enumerate(postures) if each == STANDING], objects

    def _high(self) -> set[Plane]:
        """The planes whose flat parts are above all that stands."""
        high = {plane for plane in self._planes if "above" in plane.words}
        after: list[Plane] = []
        for plane in reversed(self._planes):
            if plane.shown or plane.saved_shown:
                numbers, objects = _kept(plane, self._standing)
                if objects or any(plane.cells.counts[number] for number in numbers):
                    return high.union(after)
            after.append(plane)
        return high

    def _cell_box(self, plane: Plane, gid: int) -> tuple[float, float, float, float]:
        whole = transforms.rectangle(*plane.tilesets.tile(gid).size)
        return transforms.box_round(
            transforms.in_cell(plane.tilesets, gid, plane.layout).apply(whole)
        )

    def _in_cell(self, plane: Plane, gid: int, recipe: Recipe) -> Look:
        """Flips are made in advance, so that only scaling and hexagonal turns slow the rasterizer."""
        if (key := (plane.tilesets, gid, recipe)) not in self._placed:
            place = transforms.in_cell(plane.tilesets, gid, plane.layout)
            turn = place.xx, place.xy, place.yx, place.yy
            if turn in _TURNS:
                place = Affine().moved(*self._cell_box(plane, gid)[:2])
            artwork = self._art.get(
                plane.tilesets, gid, recipe, turn if turn in _TURNS else UPRIGHT
            )
            self._placed[key] = Look(artwork, place)
        return self._placed[key]

    def _as_object(self, plane: Plane, item: Object, placed: MapObject, recipe: Recipe) -> Look:
        artwork = self._art.get(plane.tilesets, item.gid, recipe)
        return Look(artwork, plane.placement(item, placed.position))

    def _picture(self, plane: Plane, sort_keys: SortKeys | None) -> list[Step]:
        if plane.layer.kind == "objects":
            step = draw_commands.of_figures(plane, self._object_looks(plane, sort_keys))
            return [step] if step else []
        gids = plane.cells.gids[1:]
        looks = [draw_commands.tinted(self._in_cell(plane, gid, PICTURE), plane) for gid in gids]
        postures = _kept(plane, self._cell_postures)[1:] if sort_keys else []
        for number, (gid, posture) in enumerate(zip(gids, postures, strict=False)):
            if sort_keys and posture != FLAT:
                looks[number] = self._lifted(plane, gid, looks[number], posture, sort_keys)
        if not (
            step := draw_commands.of_cells(
                plane, [None, *looks], sort_keys[FLAT] if sort_keys else 0
            )
        ):
            return []
        return [step] * (not postures or FLAT in postures) + [draw_commands.apart(step)] * any(
            postures
        )

    def _lifted(
        self, plane: Plane, gid: int, look: Look, posture: int, sort_keys: SortKeys
    ) -> Look:
        words = self._marks.of_tile(plane.tilesets, gid) | plane.words
        _, top, _, height = self._cell_box(plane, gid)
        square = plane.layout.square
        stacks = square and posture == STANDING and "scenery" in words
        look = _posed(
            look, words, posture, sort_keys, top + height if square else -plane.layout.size[1] / 2
        )
        return look._replace(traits=LIFTED | STACKS * stacks)

    def _object_looks(self, plane: Plane, sort_keys: SortKeys | None) -> Iterator[Look]:
        for item, placed, words, posture in _kept(plane, self._things):
            if _is_drawn(item):
                look = self._as_object(plane, item, placed, PICTURE)
                look = draw_commands.tinted(look, plane, item.opacity)
                ground_y = placed.box[1] + placed.box[3]
                yield (
                    _posed(look, words | plane.words, posture, sort_keys, ground_y)
                    if sort_keys
                    else look
                )

    def _recipe(
        self, plane: Plane, gid: int, kind: str, words: Words, ground: bool, hides: bool
    ) -> Recipe | None:
        words = words | plane.words
        if kind == "water" and "shore" in words and "water" not in words - plane.words:
            return Recipe("shore", hides)
        if kind == "solid" and kind in words and plane.layer.kind != "image":
            return Recipe("shapes" if transforms.collision(plane.tilesets, gid) else "box")
        if kind in words:
            return Recipe("pixels")
        if ground and self._marks.colors[kind]:
            return Recipe(kind, hides)
        return Recipe("nothing", True) if hides else None

    def _mask(self, plane: Plane, kind: str, ground: bool, hides: bool) -> list[Step]:
        def cell(gid: int, posture: int) -> Look | None:
            words, flat = self._marks.of_tile(plane.tilesets, gid), posture == FLAT
            recipe = self._recipe(plane, gid, kind, words, ground and flat, hides and flat)
            if recipe and recipe.sets == "box" and not plane.layout.square:
                return _kept(plane, _whole_cell)
            return recipe and self._in_cell(plane, gid, recipe)

        pairs = zip(plane.cells.gids[1:], _kept(plane, self._cell_postures)[1:], strict=True)
        found = [draw_commands.of_cells(plane, [None, *(cell(*pair) for pair in pairs)])]
        looks, outlines = [], []
        for item, placed, words, posture in _kept(plane, self._things):
            flat = posture == FLAT and item.visible and item.opacity > _HIDING
            if item.shape != "tile":
                if kind in words or kind in plane.words:
                    outlines += transforms.polygons(item.shape, placed.points)
            elif recipe := self._recipe(
                plane, item.gid, kind, words, ground and flat, hides and flat
            ):
                looks.append(self._as_object(plane, item, placed, recipe))
        # Objects are painted in no order, so those that only hide go first.
        found.append(
            draw_commands.of_figures(plane, (look for look in looks if not look.artwork.marks))
        )
        found.append(
            draw_commands.of_figures(plane, (look for look in looks if look.artwork.marks))
        )
        return [step for step in (*found, draw_commands.of_areas(outlines)) if step]

    def _overlay(self, plane: Plane, pairs: Pairs) -> list[Step]:
        table = dict(pairs)

        def look(gid: int) -> Look | None:
            if gid & NUMBER not in table:
                return None
            over = table[gid & NUMBER] | gid & ~NUMBER
            return draw_commands.tinted(self._in_cell(plane, over, PICTURE), plane)._replace(
                blend=0
            )

        step = draw_commands.of_cells(plane, [look(gid) for gid in plane.cells.gids])
        return [step] if step else []

    def _water_tiles(self, plane: Plane) -> set[int]:
        """A hidden layer marks where water is, but does not show what it looks like."""
        marks, wet = self._marks, "water" in plane.words and plane.saved_shown
        gids = plane.cells.gids[1:] if plane.layer.kind == "tiles" else []
        words = {gid & NUMBER: marks.of_tile(plane.tilesets, gid) for gid in gids}
        return {g for g, own in words.items() if "water" in own or (wet and "shore" not in own)}

    def _find_colors(self) -> None:
        """A shore is water in the colours of all water tiles, whether the map uses them or not."""
        marks, tilesets = self._marks, self._tilesets
        gids = marks.tiles["water"].union(
            *(_kept(plane, self._water_tiles) for plane in self._planes)
        )
        state = gids, set(marks.colors["water"]), set(marks.colors["grass"])
        if state != self._water:
            self._water = state
            self._art.set_colors(
                "shore", state[1].union(*(tile_images.colors(tilesets, g) for g in gids))
            )
            for kind in KEYED:
                self._art.set_colors(kind, marks.colors[kind])
            self._placed = {key: look for key, look in self._placed.items() if key[2] == PICTURE}
            for plane in self._planes:
                plane.cache = {k: v for k, v in plane.cache.items() if k[0] != "_mask"}


def _is_drawn(item: Object) -> bool:
    return item.shape == "tile" and item.visible


def _posed(look: Look, words: Words, posture: int, sort_keys: SortKeys, ground_y: float) -> Look:
    if posture != STANDING:
        return look._replace(sort_key=sort_keys[posture])
    flags = ItemFlag.REFLECTED * ("no reflection" not in words) | ItemFlag.CASTS_SHADOW * (
        "no shadow" not in words
    )
    return look._replace(sort_key=sort_keys[posture], flags=flags, ground_y=round(ground_y, 9))


def _whole_cell(plane: Plane) -> Look:
    pixels = masks.filled([plane.layout.outline()], plane.layout.size)
    artwork = tile_images.artwork([TrimmedFrame(pixels)], [1], False)
    return Look(artwork, Affine().moved(0, -plane.layout.size[1]))
