"""A map's layers and objects, as a game sees them and as drawing needs them."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..assets.image import MAX_PIXELS
from ..core.attributes import FixedAttributes
from ..core.errors import Error
from ..core.geometry import Box, Point, Rect
from . import transforms
from .chunks import Cells
from .orientation import Layout
from .records import CHUNK
from .tags import MASKS, said
from .tiled import model
from .tiled.model import NUMBER, Chunk, Map, Properties, Tile, Tileset, Tilesets

_SMALLEST_REPEAT = 128
"""A repeating image is first repeated to this size, so that few cells fill a view."""


class Layer(FixedAttributes):
    """One layer or group of a map. Only `visible` may be changed."""

    name: str
    kind: str
    """tiles, objects, image or group."""
    type: str
    """Its class in Tiled."""
    properties: Properties
    group: "Layer | None"

    def __init__(self, source: model.Layer, group: "Layer | None", changed: Callable[[], None]):
        self.name, self.kind, self.type = source.name, source.kind, source.type
        self.properties, self.group = source.properties, group
        self._visible, self._changed = source.visible, changed
        self._planes: list[Plane] = []
        """Its own, or those of all layers in the group."""

    @property
    def visible(self) -> bool:
        """It is drawn only if its groups are visible too."""
        return self._visible

    @visible.setter
    def visible(self, value: bool) -> None:
        if bool(value) != self._visible:
            for plane in self._planes if value else ():
                if all(layer.visible or layer is self for layer in plane.line):
                    plane.require_image()
            self._visible = bool(value)
            self._changed()

    def __repr__(self) -> str:
        return f"<Layer {self.name!r}: {self.kind}>"


@dataclass(frozen=True, slots=True, eq=False)
class MapObject:
    """An object of a map, in world pixels, with what it takes from its template and its tile."""

    id: int
    name: str
    type: str
    """Its class in Tiled."""
    shape: str
    """rectangle, ellipse, capsule, point, polygon, polyline, text or tile."""
    layer: Layer
    position: Point
    """The point that Tiled shows as its X and Y, and turns it about."""
    box: Rect
    """The upright box round it."""
    points: list[Point] = field(repr=False)
    """Its outline."""
    rotation: float
    visible: bool
    tile: int | None
    text: str
    properties: Properties


@dataclass(frozen=True, slots=True)
class PlacedTile:
    """A tile in a cell of a layer."""

    layer: Layer
    cell: tuple[int, int]
    tile: int
    box: Rect
    """Of its picture, in world pixels."""
    properties: Properties


class Plane:
    """A layer that is not a group, with all that its groups add to it.

    An image is kept as a layer of one big tile, on a layout of its own.
    """

    def __init__(self, line: list[tuple[Layer, model.Layer]], source: Map, layout: Layout) -> None:
        """`line` runs from the outermost group to the layer."""
        self.line = [layer for layer, _ in line]
        self.layer, own = line[-1]
        parts = [part for _, part in line]
        self.offset = sum(p.offset[0] for p in parts), sum(p.offset[1] for p in parts)
        lags = (1 - math.prod(p.parallax[axis] for p in parts) for axis in (0, 1))
        self.lag = tuple(min(max(lag, -1000), 1000) for lag in lags)
        self.tint = [math.prod(p.tint[i] / 255 for p in parts) for i in range(4)]
        self.tint[3] *= math.prod(p.opacity for p in parts)
        self.blend, self.saved_shown, self.top_down = own.blend, self.shown, own.top_down
        self.words = set().union(*(said(p.type, p.properties) for p in parts))
        self._fault = own.fault
        if not self.words.isdisjoint(MASKS):
            self.require_image()
        for layer in self.line:
            layer._planes.append(self)
        self.tilesets, self.layout = source.tilesets, layout
        self.cells, self.repeat = Cells(), (False, False)
        self.rising = layout.square and source.render_order.endswith("up")
        self.leftward = layout.square and source.render_order.startswith("left")
        self.cache: dict[Any, Any] = {}
        """What has been made of it, until its cells' tables change."""
        for chunk in own.chunks:
            self.cells.add(chunk, layout)
        if own.image is not None:
            self._hold_image(own.image, own.repeat)
        self.objects = [self._place(item) for item in own.objects]
        self.things = list(zip(own.objects, self.objects, strict=True))
        """In the order of drawing."""
        if own.top_down:
            self.things.sort(key=lambda pair: pair[0].position[1])

    @property
    def shown(self) -> bool:
        return all(layer.visible for layer in self.line)

    @property
    def shift(self) -> tuple[int, int]:
        """The offset of its cells."""
        return math.floor(self.offset[0] + 0.5), math.floor(self.offset[1] + 0.5)

    def require_image(self) -> None:
        """Raise the error of a hidden image that could not be read, now that it is needed."""
        if self._fault:
            raise Error(self._fault)

    def _hold_image(self, image: model.Pixels, repeat: tuple[bool, bool]) -> None:
        least = min(_SMALLEST_REPEAT, MAX_PIXELS // max(image.shape[:2]))
        times = (-(-least // image.shape[i]) if repeat[1 - i] else 1 for i in (0, 1))
        tile = Tile(np.tile(image, (*times, 1)) if any(repeat) else image)
        self.tilesets, self.repeat = Tilesets(), repeat
        self.tilesets.add(1, Tileset(self.layer.name, tile.size, tiles={0: tile}))
        self.layout = Layout(Map((1, 1), tile.size, self.tilesets, []))
        shape = [CHUNK if repeats else 1 for repeats in repeat[::-1]]
        self.cells.add(Chunk(0, 0, np.ones(shape, np.uint32)), self.layout)

    def placement(self, item: model.Object, position: Point) -> transforms.Affine:
        """From the pixels of an object's tile to the world."""
        key = "placement", item.gid, item.size
        if key not in self.cache:
            self.cache[key] = transforms.as_object(self.tilesets, item, self.layout)
        return self.cache[key].turned(item.rotation).moved(*position)

    def reach(self, place: tuple[int, int], gid: int) -> Box:
        """The pixels that a cell with this tile may show or mark."""
        if (key := ("reach", gid)) not in self.cache:
            whole = transforms.rectangle(*self.tilesets.tile(gid).size)
            points = transforms.in_cell(self.tilesets, gid, self.layout).apply(whole)
            points += transforms.rectangle(self.layout.size[0], -self.layout.size[1])
            xs, ys = zip(*points, strict=True)
            lows, highs = (min(xs), min(ys)), (max(xs), max(ys))
            self.cache[key] = *map(math.floor, lows), *map(math.ceil, highs)
        left, top, right, bottom = self.cache[key]
        (x, y), (dx, dy) = self.layout.lattice.corner(*place), self.shift
        return x + dx + left, y + dy + top, x + dx + right, y + dy + bottom

    def _place(self, item: model.Object) -> MapObject:
        x, y = self.layout.project(*item.position)
        position = x + self.offset[0], y + self.offset[1]
        if item.shape == "tile":
            whole = transforms.rectangle(*self.tilesets.tile(item.gid).size)
            points = self.placement(item, position).apply(whole)
        else:
            grid = self.layout.size if self.layout.isometric else None
            points = transforms.outline(item, position, grid)
        return MapObject(
            id=item.id,
            name=item.name,
            type=item.type,
            shape=item.shape,
            layer=self.layer,
            position=position,
            box=transforms.box_round(points),
            points=points,
            rotation=item.rotation,
            visible=item.visible,
            tile=(item.gid & NUMBER) - 1 if item.shape == "tile" else None,
            text=item.text,
            properties=item.properties,
        )

    def used_with(self, name: str) -> Iterator[tuple[int, model.Tile]]:
        """Each gid in use whose tile has this property."""
        wanted = str(name).strip().lower()
        for gid in self.cells.used():
            tile = self.tilesets.tile(gid)
            if any(key.strip().lower() == wanted for key in tile.properties):
                yield gid, tile

    def tiles_with(self, name: str) -> Iterator[PlacedTile]:
        found = {}
        for gid, tile in self.used_with(name):
            place = transforms.in_cell(self.tilesets, gid, self.layout).moved(*self.shift)
            found[gid] = transforms.box_round(place.apply(transforms.rectangle(*tile.size))), tile
        for column, row, gid in self.cells.find(list(found)):
            (left, top, width, height), tile = found[gid]
            x, y = self.layout.lattice.corner(column, row)
            cell, box = self.layout.cell(column, row), (x + left, y + top, width, height)
            yield PlacedTile(self.layer, cell, (gid & NUMBER) - 1, box, tile.properties)


def unfold(
    source: Map, layout: Layout, changed: Callable[[], None]
) -> tuple[list[Layer], list[Plane]]:
    """All layers from the bottom up, with a group before its members; and their planes."""
    layers: list[Layer] = []
    planes: list[Plane] = []

    def visit(members: list[model.Layer], line: list[tuple[Layer, model.Layer]]) -> None:
        for part in members:
            layers.append(Layer(part, line[-1][0] if line else None, changed))
            if part.kind == "group":
                visit(part.layers, [*line, (layers[-1], part)])
            else:
                planes.append(Plane([*line, (layers[-1], part)], source, layout))

    visit(source.layers, [])
    return layers, planes
