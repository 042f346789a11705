"""A map of tiles: its picture, its objects, and its water, grass, walls and roofs."""

import contextlib
import functools
import warnings
import weakref
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NoReturn

import numpy as np

from ..core import validation
from ..core.attributes import FixedAttributes
from ..core.color import RGBA
from ..core.errors import Error, error_context, quote
from ..core.files import StrPath, as_path
from ..core.recovery import Recoverable, guarded
from ..draw import renderer
from ..draw.draw_list import DrawList, Source
from ..draw.offscreen import MaskSource
from ..draw.sprites import blit
from ..native import compiling
from . import (
    bounds,
    collision_grid,
    culling,
    draw_commands,
    from_arrays,
    masks,
    tag_search,
    tile_images,
    tiled,
)
from . import validation as arguments
from .layer_roles import Pairs, SortKeys, Views
from .layers import Layer, MapObject, PlacedTile, Plane, unfold
from .orientation import Layout
from .tags import KEYED, KINDS, MASKS, Marks
from .tiled.model import NUMBER, Map, Properties
from .validation import MAX_QUERY, LayerLike, TileLike

KERNELS = *renderer.KERNELS, blit.paint, *culling.KERNELS, *masks.KERNELS

_KEPT_PICTURES, _KEPT_BACKDROPS = 64, 4
_LATEST = 1e12


class TileMap(Recoverable, FixedAttributes):
    """Make one with `load` or `from_array`. Positions are Tiled's own pixels, with y down."""

    layers: tuple[Layer, ...]
    """From the bottom up, with a group before its members."""
    objects: tuple[MapObject, ...]
    tile_size: tuple[int, int]
    orientation: str
    background: RGBA | None
    """`draw` does not paint it."""
    properties: Properties
    files: tuple[Path, ...]
    """All that it was read from."""
    followers: "weakref.WeakSet[Any]"
    """`mark` calls the `follow_marks` of each."""
    changes = 0
    """Rises with each change to its tiles, marks or layers."""

    def __init__(self, source: Map) -> None:
        compiling.prepare(KERNELS)
        self.tile_size, self.orientation = source.tile_size, source.orientation
        self.background, self.properties = source.background, source.properties
        self.files, self._tilesets = source.files, source.tilesets
        self._infinite, self._origin = source.infinite, source.parallax_origin
        self._layout, self._extent = Layout(source), bounds.extent(source)
        layers, self._planes = unfold(source, self._layout, self._refresh)
        self.layers = tuple(layers)
        self.objects = tuple(item for plane in self._planes for item in plane.objects)
        self._marks = Marks(source)
        self._views = Views(self._planes, self._tilesets, self._marks)
        self._solid_edits = collision_grid.Edits()
        self._renderer = renderer.Renderer()
        self._pictures: dict[Any, culling.Picture] = {}
        self._masks: dict[str, masks.Live] = {}
        self._overlays: dict[Pairs, masks.Live] = {}
        self.followers = weakref.WeakSet()
        self._picture(None, True, None)

    @classmethod
    def load(cls, path: StrPath, *, project: StrPath | None = None) -> "TileMap":
        """Read a Tiled map, XML or JSON. After it returns, nothing compiles.

        The defaults of its classes come from `project`, or else from the nearest `.tiled-project`
        in its folder or above.
        """
        source = tiled.read(as_path(path), None if project is None else as_path(project))
        with error_context(path):
            return cls(source)

    @classmethod
    def from_array(
        cls,
        grid: Any,
        tileset: Any,
        tile_size: int | tuple[int, int] | None = None,
        *,
        margin: int = 0,
        spacing: int = 0,
        orientation: str = "orthogonal",
        animations: from_arrays.Animations | None = None,
        properties: Mapping[int, Mapping[str, Any]] | None = None,
    ) -> "TileMap":
        """Make a map of rows of tile numbers, in which -1 is empty.

        For several layers, `grid` is a list of those, or a dictionary by name. `tileset` is a
        picture or a `SpriteSheet`. `animations` gives tiles `(frames, seconds)` or a sheet's tag,
        and `properties` gives them what Tiled would.
        """
        tables = animations or {}, properties or {}
        return cls(
            from_arrays.build(grid, tileset, tile_size, (margin, spacing), orientation, *tables)
        )

    @property
    def bounds(self) -> tuple[int, int, int, int]:
        """The left, top, width and height of a picture of the whole map."""
        left, top, right, bottom = bounds.pixels(self._extent, self._layout, self._planes)
        return left, top, right - left, bottom - top

    @property
    def size(self) -> tuple[int, int]:
        """In pixels."""
        return self.bounds[2:]

    @guarded
    def draw(
        self,
        target: Any,
        camera: tuple[float, float] = (0, 0),
        time: float = 0.0,
        *,
        layers: LayerLike | Iterable[LayerLike] | None = None,
        parallax: bool = True,
    ) -> None:
        """Draw the visible layers, or those of them in `layers`, `time` seconds into animations.

        `camera` is the world position of the target's top left.
        """
        if layers is not None:
            layers = tuple(self._named(layers))
        picture = self._picture(layers, parallax, None)
        x, y = validation.pair("camera", camera)
        time = validation.number("time", time, -_LATEST, _LATEST)
        if not picture.paint_alone(target, x, y, time):
            self._renderer.compose(target, (x, y), time, (picture.add_to,))

    @guarded
    def source(self, ground: int, standing: int, above: int, parallax: bool = True) -> Source:
        """The map for a draw list that is sorted afterwards, split among these three sort keys."""
        sort_keys = ground, standing, above
        self._picture(None, parallax, sort_keys)
        return functools.partial(self._add_to, parallax, sort_keys)

    @guarded
    def _add_to(self, parallax: bool, sort_keys: SortKeys, draw_list: DrawList) -> None:
        self._picture(None, parallax, sort_keys).add_to(draw_list)

    def layer(self, layer: LayerLike) -> Layer:
        """The lowest layer of this name."""
        return arguments.layers(self.layers, layer)[0]

    def cell_at(self, point: tuple[float, float]) -> tuple[int, int]:
        """The cell that holds a world position. It may be outside the map."""
        return self._layout.cell_at(*validation.pair("point", point))

    def cell_box(self, cell: tuple[int, int]) -> tuple[int, int, int, int]:
        """A cell's left, top, width and height in the world."""
        x, y = self._layout.lattice.corner(*self._layout.place(*arguments.cell(cell)))
        return x, y - self._layout.size[1], *self._layout.size

    def cell_center(self, cell: tuple[int, int]) -> tuple[float, float]:
        left, top, width, height = self.cell_box(cell)
        return left + width / 2, top + height / 2

    def get_tile(self, layer: LayerLike, cell: tuple[int, int]) -> int:
        """The number of the tile in a cell, or -1."""
        place = self._layout.place(*arguments.cell(cell))
        return (self._tile_plane(layer).cells.get(*place) & NUMBER) - 1

    @guarded
    def set_tile(
        self, layer: LayerLike, cell: tuple[int, int], tile: TileLike | None, flip: str = ""
    ) -> None:
        """Change a cell. -1 or `None` empties it. `flip` may have x, y, and d for diagonal."""
        plane, (x, y) = self._tile_plane(layer), arguments.cell(cell)
        empty = tile is None or (np.ndim(tile) == 0 and tile == -1)
        gid = 0 if empty else arguments.gid(self._tilesets, tile) | arguments.flips(flip)
        before = self._extent
        if not (before[0] <= x < before[2] and before[1] <= y < before[3]):
            if not self._infinite:
                raise Error(f"cell: ({x}, {y}) is outside this map of {before[2]}x{before[3]}.")
            self._extent = bounds.including(before, x, y) if gid else before
        place = self._layout.place(x, y)
        touched = {plane.reach(place, each) for each in (plane.cells.get(*place), gid) if each}
        stale, changed = plane.cells.set(*place, gid)
        for picture in self._pictures.values():
            if picture.backdrop:
                picture.backdrop.forget(*place)
        self.changes += 1
        for box in touched:
            self._solid_edits.add(self.changes, box)
        if self._extent != before:
            self._solid_edits.add_everywhere(self.changes)
        if stale:
            plane.cache.clear()
        if stale or changed or self._extent != before:
            self._refresh()

    def tile_properties(self, tile: TileLike) -> Properties:
        return self._tilesets.tile(arguments.gid(self._tilesets, tile)).properties

    def tiles_with(self, name: str) -> list[PlacedTile]:
        """Each cell, of any layer, whose tile has the property `name`."""
        return [found for plane in self._planes for found in plane.tiles_with(name)]

    def tally(self, name: str) -> list[tuple[Layer, int, Properties, int]]:
        """The layer, tile, properties and count of what `tiles_with` would list, but at once."""
        return [
            (plane.layer, (gid & NUMBER) - 1, tile.properties, plane.cells.count(gid))
            for plane in self._planes
            for gid, tile in plane.used_with(name)
        ]

    @guarded
    def mark(
        self,
        kind: str,
        tiles: TileLike | Iterable[TileLike] | None = None,
        layers: LayerLike | Iterable[LayerLike] | None = None,
        colors: Any = None,
        areas: Any = None,
        *,
        terrains: str | Iterable[str] | None = None,
        at: Any = None,
    ) -> None:
        """Say what a class or a true property says in Tiled.

        With only a `kind`, it marks the terrain or the layer of that name. `at` is a point, or
        several, whose tile is an example. Water and grass may also be the ground's pixels of some
        `colors`, or its "transparent" holes. `areas` are rectangles, polygons or objects.
        """
        kind = arguments.kind(kind, KINDS)
        chosen = tag_search.Marking(kind, self._tilesets, self._planes)
        if all(each is None for each in (tiles, layers, colors, areas, terrains, at)):
            chosen.by_name()
        chosen.tiles(tiles)
        chosen.layers(self._named(layers))
        chosen.colors(colors)
        chosen.areas(areas)
        chosen.terrains(terrains)
        chosen.at(at)
        chosen.apply(self._marks)
        self._views.forget()
        self._refresh()
        if kind == "solid":
            self._solid_edits.add_everywhere(self.changes)
        if colors is not None and kind in KEYED and not self.has(kind):
            warnings.warn(
                f"no {kind} is marked, as the ground has no pixel of exactly {quote(colors)}. "
                "Mark it by a point of the map instead.",
                stacklevel=3,
            )
        for follower in list(self.followers):
            follower.follow_marks()

    @property
    def terrains(self) -> list[str]:
        """The names in its tilesets' terrain sets."""
        return tag_search.terrains(self._tilesets)

    @guarded
    def has(self, kind: str) -> bool:
        """Whether anything is marked as water, grass, solid or roof."""
        return any(
            any(plane.cells.counts[number] for number in step.marking)
            if plane and step.marking
            else step.fields["marks"]
            for plane, step in self._mask_steps(arguments.kind(kind, MASKS))
        )

    def may_have(self, kind: str) -> bool:
        """Whether it has water or grass, or could come to with no more marks."""
        kind = arguments.kind(kind, KEYED)
        marked = any(kind in plane.words for plane in self._planes)
        return marked or self._marks.allow(kind) or self.has(kind)

    def tone(self, kind: str) -> tuple[int, int, int] | None:
        """The middle colour of the commonest tile that shows water or grass."""
        counts = {
            plane.cells.gids[number]: plane.cells.counts[number]
            for plane, step in self._mask_steps(arguments.kind(kind, MASKS))
            if plane and plane.shown and plane.layer.kind == "tiles"
            for number in step.marking
        }
        gid = max(counts, key=counts.__getitem__, default=0)
        return tile_images.tone(self._tilesets, gid) if gid else None

    @property
    def has_bare_water(self) -> bool:
        """Whether some water has no art: it is marked as transparent, or by the key magenta."""
        return "water" in self._marks.holes or 0xFF00FF in self._marks.colors["water"]

    @guarded
    def mask(self, kind: str) -> MaskSource:
        """The pixels that are water, grass, solid or roof. It follows changes to the map."""
        if (kind := arguments.kind(kind, MASKS)) not in self._masks:
            self._masks[kind] = masks.Live(is_mask=True)
            self._show_stencils()
        return self._masks[kind]

    @guarded
    def marked(self, kind: str, place: Any, time: float = 0.0) -> bool:
        """Whether a point, or any of a rectangle (x, y, width, height), has this mark."""
        box = arguments.box("place", place, MAX_QUERY)
        time = validation.number("time", time, -_LATEST, _LATEST)
        return bool(masks.any_set.run(self.mask(kind).address, *box, time))

    @guarded
    def grid(
        self, kind: str = "solid", cell: int | None = None, area: Any = None, time: float = 0.0
    ) -> collision_grid.Grid:
        """A mask as rows of booleans, their side and their first corner: `set_solids`'s arguments.

        Each is the pixel at the middle of its `cell`, which by default is the least power of two
        that makes about four million or fewer. `area` is by default the whole map.
        """
        grid = collision_grid.empty(
            arguments.box("area", self.bounds if area is None else area, 1e12), cell
        )
        time = validation.number("time", time, -_LATEST, _LATEST)
        if self.has(kind):
            collision_grid.fill(grid, self.mask(kind), time)
        return grid

    @guarded
    def mend_solids(self, grid: collision_grid.Grid, changes: int) -> bool:
        """Update in place what `grid()` gave at that value of `changes`, or else return false."""
        boxes = self._solid_edits.after(changes)
        for box in boxes or ():
            collision_grid.refill(grid, self.mask("solid"), box)
        return boxes is not None

    @guarded
    def overlay(self, table: Mapping[TileLike, TileLike] | None = None) -> MaskSource | None:
        """The overlay tile of each ground cell, in its own colours, or `None` for an empty table.

        By default the table comes from the tiles' property `overlay`, an id in the same tileset.
        """
        pairs = tag_search.overlays(self._tilesets, self._marks, table, self._planes)
        if pairs and pairs not in self._overlays:
            self._overlays[pairs] = masks.Live(is_mask=False)
            self._show_stencils()
        return self._overlays[pairs] if pairs else None

    def __reduce__(self) -> NoReturn:
        raise TypeError("a TileMap cannot be copied or pickled; load it again")

    def __repr__(self) -> str:
        return f"<TileMap: {self.orientation}, {self.size[0]}x{self.size[1]} px>"

    def _named(self, layers: Any) -> list[Layer]:
        names = layers if isinstance(layers, tuple) else arguments.several(layers)
        return [layer for name in names for layer in arguments.layers(self.layers, name)]

    def _tile_plane(self, name: LayerLike) -> Plane:
        named = arguments.layers(self.layers, name)
        for plane in self._planes:
            if plane.layer.kind == "tiles" and plane.layer in named:
                return plane
        raise Error(f"layer {named[0].name!r} is not a layer of tiles.")

    def _picture(self, layers: Any, parallax: bool, sort_keys: SortKeys | None) -> culling.Picture:
        if not (picture := self._pictures.get(key := (layers, not parallax, sort_keys))):
            if len(self._pictures) >= _KEPT_PICTURES:
                self._pictures.clear()
            planes = (p for p in self._planes if layers is None or set(p.line) & set(layers))
            parts = list(self._views.picture(planes, sort_keys))
            table = draw_commands.joined(parts, self._origin)
            if not parallax:
                table["lag_x"] = table["lag_y"] = 0
            kept = sum(bool(each.backdrop) for each in self._pictures.values())
            picture = self._pictures[key] = culling.Picture(table, parts, kept < _KEPT_BACKDROPS)
        return picture

    def _mask_steps(self, kind: str) -> list[tuple[Plane | None, draw_commands.Step]]:
        return list(self._views.mask(kind, bounds.inside(self._extent, self._layout)))

    def _show_stencils(self) -> None:
        for kind, stencil in self._masks.items():
            parts = [step for _, step in self._mask_steps(kind)]
            stencil.show(draw_commands.joined(parts), (parts, self._planes))
        for pairs, stencil in self._overlays.items():
            parts = list(self._views.overlay(pairs))
            stencil.show(draw_commands.joined(parts), (parts, self._planes))

    @guarded
    def _refresh(self) -> None:
        self.changes += 1
        self._pictures.clear()
        self._show_stencils()

    def _detach(self) -> None:
        """Scenes read its masks without calling it, so it cannot wait for its next call."""
        for stencil in *self._masks.values(), *self._overlays.values():
            stencil.hide()
        with contextlib.suppress(MemoryError):
            self._recover()

    def _rebuild(self) -> None:
        self._renderer = renderer.Renderer()
        for plane in self._planes:
            plane.cells.repair()
            plane.cache.clear()
        self._views.forget()
        self._refresh()
        self._solid_edits.add_everywhere(self.changes)
