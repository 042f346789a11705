"""What the window and a worker say to one another, over the worker's standard streams."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..bake.options import Options
from ..core.color import RGBA
from ..core.geometry import Box, Pixel, Point, Size
from ..engine.effect import Effect

Backdrop = RGBA | Path | None
"""A colour, a picture, or `None` for a chequerboard."""


@dataclass(frozen=True)
class Wish:
    """Asks for a `Picture`."""

    effect: Effect | None
    """`None` if it is the same as in the last wish."""
    seed: int
    take: int
    """The effect starts afresh whenever this changes."""
    time: float
    size: Size
    corner: Pixel
    """The world position of the picture's top left."""
    at: Point
    orbit: tuple[float, float, float]
    """Yaw, pitch and zoom, in 3D."""
    backdrop: Backdrop
    pokes: list[tuple[Point, Point]]
    """Where the pointer has touched the effect, and how far it had moved."""
    options: Options | None
    """Show the frame that exporting with these would write, in place of the live effect."""
    measure: bool
    is_hurried: bool
    """A drag is under way, so something like that frame will do, if it comes sooner."""


@dataclass(frozen=True)
class Extent:
    """The room and time that the live effect, or its export, takes."""

    box: Box
    seconds: float
    ends: bool = False
    is_3d: bool = False
    frames: int = 0
    origin: Point = 0, 0
    """Of an export: the effect's position in its frame."""


@dataclass(frozen=True)
class Picture:
    pixels: bytes
    """Opaque RGBA."""
    size: Size
    corner: Pixel
    extent: Extent
    count: int = 0
    cost: float = 0
    """The seconds that a game would spend on this frame."""
    done: bool = False
    ground: list[Any] = field(default_factory=list)
    """In 3D, the ends of the lines of a grid."""


@dataclass(frozen=True)
class Export:
    """Asks for files. The answers are shares of the work, and then a `Done`."""

    effect: Effect
    path: Path
    options: Options


@dataclass(frozen=True)
class Reach:
    """Asks for the `Box`, about the effect's position, that would hold all of an export."""

    effect: Effect
    options: Options


@dataclass(frozen=True)
class Done:
    summary: str


class Compiling:
    """The answer will take seconds, this once."""
