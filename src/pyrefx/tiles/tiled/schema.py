"""The fields of each of Tiled's tables, with their types, ranges and defaults."""

import os
import re
from pathlib import Path
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta, Struct

from ...assets.image import MAX_PIXELS, MAX_SIDE
from ...core.color import RGBA
from ...core.errors import Error, quote
from ...core.files import as_path, find_input
from ...core.validation import FAR
from .model import GID_MASK
from .parse import Table

MAX_CELL = 1 << 24
"""How far from the origin a cell may be."""

Real = Annotated[float, Meta(ge=-FAR, le=FAR)]
Factor = Annotated[float, Meta(ge=-1000, le=1000)]
Side = Annotated[int, Meta(ge=0, le=MAX_SIDE)]
Pixel = Annotated[int, Meta(ge=0, le=MAX_PIXELS)]
Count = Annotated[int, Meta(ge=0, le=MAX_CELL)]
Cell = Annotated[int, Meta(ge=-MAX_CELL, le=MAX_CELL)]
Id = Annotated[int, Meta(ge=0, le=GID_MASK)]
Gid = Annotated[int, Meta(ge=0, lt=1 << 32)]

_T = TypeVar("_T")


class Pair(Struct):
    x: Real = 0
    y: Real = 0


class Offset(Struct):
    x: Annotated[float, Meta(ge=-MAX_SIDE, le=MAX_SIDE)] = 0
    y: Annotated[float, Meta(ge=-MAX_SIDE, le=MAX_SIDE)] = 0


class Map(Struct):
    tilewidth: Annotated[int, Meta(ge=1, le=MAX_SIDE)]
    tileheight: Annotated[int, Meta(ge=1, le=MAX_SIDE)]
    width: Count = 0
    height: Count = 0
    orientation: str = "orthogonal"
    renderorder: str = "right-down"
    infinite: bool = False
    staggeraxis: str = "y"
    staggerindex: str = "odd"
    hexsidelength: Side = 0
    parallaxoriginx: Real = 0
    parallaxoriginy: Real = 0
    backgroundcolor: str = ""
    class_: str = msgspec.field(name="class", default="")
    tilesets: list[Table] = []
    layers: list[Table] = []


class TilesetLink(Struct):
    """A map's or a template's entry for a tileset, which is embedded if it has no `source`."""

    firstgid: Annotated[int, Meta(ge=1, le=GID_MASK)] = 1
    source: str = ""


class Named(Struct):
    name: str = ""
    type: str = ""
    class_: str = msgspec.field(name="class", default="")


class WithImage(Named):
    image: str = ""
    imagedata: str = ""
    transparentcolor: str = ""


class Grid(Struct):
    orientation: str = "orthogonal"
    width: Side = 0
    height: Side = 0


class TerrainSet(Named):
    colors: list[Named] = []
    """Its terrains. Before Tiled 1.5 a set had none, and its tiles were written another way."""
    wangtiles: list[Table] = []


class TerrainTile(Struct):
    tileid: Id
    wangid: list[Id]
    """For each side and corner, the number from 1 of its terrain, or 0."""


class Tileset(WithImage):
    tilewidth: Side = 0
    tileheight: Side = 0
    margin: Side = 0
    spacing: Side = 0
    tileoffset: Offset | None = None
    grid: Grid | None = None
    objectalignment: str = "unspecified"
    tilerendersize: str = "tile"
    fillmode: str = "stretch"
    wangsets: list[Table] = []


class Frame(Struct):
    tileid: Id
    duration: Annotated[float, Meta(ge=0, le=FAR)]


class CollisionShapes(Struct):
    objects: list[Table] = []


class TileId(Struct):
    id: Id = 0


class Tile(WithImage):
    x: Pixel = 0
    y: Pixel = 0
    width: Side = 0
    height: Side = 0
    animation: list[Frame] = []
    objectgroup: CollisionShapes | None = None


class Chunk(Struct):
    x: Cell
    y: Cell
    width: Count
    height: Count
    data: Any


class Layer(WithImage):
    visible: bool = True
    opacity: Real = 1
    tintcolor: str = ""
    mode: str = "normal"
    x: Annotated[float, Meta(ge=-MAX_CELL, le=MAX_CELL)] = 0
    y: Annotated[float, Meta(ge=-MAX_CELL, le=MAX_CELL)] = 0
    offsetx: Real | None = None
    offsety: Real | None = None
    parallaxx: Factor = 1
    parallaxy: Factor = 1
    width: Count | None = None
    height: Count | None = None
    encoding: str = ""
    compression: str = ""
    data: Any = None
    chunks: list[Chunk] = []
    objects: list[Table] = []
    draworder: str = "topdown"
    repeatx: bool = False
    repeaty: bool = False
    layers: list[Table] = []


class Text(Struct):
    text: str = ""


class Object(Named):
    """A field that is `None` is left to the object's template."""

    id: int = 0
    template: str = ""
    x: Real = 0
    y: Real = 0
    width: Real = 0
    height: Real = 0
    rotation: Real | None = None
    opacity: Real | None = None
    visible: bool | None = None
    gid: Gid = 0
    ellipse: bool = False
    capsule: bool = False
    point: bool = False
    polygon: list[Pair] | None = None
    polyline: list[Pair] | None = None
    text: Text | None = None


class Template(Struct):
    object: Table
    tileset: Table | None = None


class Property(Struct):
    name: str = ""
    type: str = ""
    value: Any = ""
    propertytype: str = ""
    project_type: str = msgspec.field(name="propertyType", default="")

    @property
    def custom_type(self) -> str:
        """The name of its class or enum. Maps and projects spell the key differently."""
        return self.propertytype or self.project_type


def convert(value: Any, kind: type[_T]) -> _T:
    """Check a parsed value against a type, converting XML's text where the type needs it."""
    try:
        return msgspec.convert(value, kind, strict=False)
    except (msgspec.ValidationError, UnicodeError) as error:
        problem, _, place = str(error).partition(" - at `$")
        field = f"{place.strip('.`')}: " if place else ""
        raise Error(f"{field}{problem.replace('`', '')}. Save the file again in Tiled.") from None


def choice(name: str, value: str, choices: tuple[str, ...]) -> str:
    if (plain := value.strip().lower()) not in choices:
        raise Error(f"{name} {quote(value)} is not supported. Choose from: {', '.join(choices)}.")
    return plain


def color(text: str) -> RGBA | None:
    """A colour, or `None` for no text. Tiled puts alpha first, and old versions left out the #."""
    if not (digits := text.strip().removeprefix("#")):
        return None
    if not re.fullmatch("([0-9a-fA-F]{2}){3,4}", digits):
        raise Error(f"{quote(text)} is not a colour. Use #RRGGBB or #AARRGGBB.")
    alpha, red, green, blue = bytes.fromhex(digits.rjust(8, "f"))
    return red, green, blue, alpha


def written_path(text: str, folder: Path) -> Path:
    """A path from `folder`. As in Tiled, `..` undoes the name before it, even that of a link."""
    return Path(os.path.normpath(folder / as_path(text)))


def path(text: str, folder: Path) -> Path:
    """The file that a path in a Tiled file means, as it is spelt on disk."""
    return find_input(written_path(text, folder))
