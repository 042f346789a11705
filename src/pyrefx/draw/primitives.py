"""What effects hand to a renderer."""

import typing
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
import numpy.typing as npt

if TYPE_CHECKING:
    from .particles.texture import Texture

Form = Literal["block", "line", "stamp", "quad"]
Blend = Literal["alpha", "add", "multiply", "screen", "copy"]
BLENDS: tuple[Blend, ...] = typing.get_args(Blend)

Records = npt.NDArray[Any]
"""A structured array."""

Record = Any
"""One element of a structured array, inside a kernel."""

PLACE = np.dtype(
    [
        ("x", np.float64),
        ("y", np.float64),
        ("scale", np.float64),
        # The box that is drawn, about (x, y), before scaling.
        ("left", np.float64),
        ("top", np.float64),
        ("right", np.float64),
        ("bottom", np.float64),
        ("tint", np.uint32),  # the bytes R, G, B, A
        ("opacity", np.float32),
        # Times to draw it, in units of one plain pixel: for each pixel of the box that shows, for
        # the whole, and for each band of rows that it is cut into.
        ("pixel_work", np.float32),
        ("work", np.float32),
        ("band_work", np.float64),
        # For a 3D camera: where it is along z, and the world's length of one of its own units.
        ("z", np.float64),
        ("unit", np.float64),
        ("ground", np.float64),  # the y of its effect's position, without its own offset
    ]
)
"""Where and how one instance is drawn."""

RUN = np.dtype(
    [
        *((name, np.int32) for name in ("batch", "slot", "flags", "stands")),
        ("rank", np.int64),
        ("depth", np.float64),
    ]
)
"""One entry of the draw order: an instance, by its primitive's number and its slot there.

If it `stands`, it touches the ground `depth` below its place's, and is sorted by that y."""


@dataclass(frozen=True, eq=False)
class _Packed:
    batch: list[Any] = field(default_factory=list, init=False)
    """Once it has been drawn: the address of the renderer's record of it, and that record."""


@dataclass(frozen=True, eq=False)
class Field(_Packed):
    """8-bit grids and their palettes, for all instances of one description.

    It lasts from frame to frame, while its arrays' contents change.
    `cells`, `palettes` and `mask` each have one entry a slot, or one that all slots share.
    """

    places: Records
    cells: npt.NDArray[np.uint8]
    """`(slots, rows, columns)`. A grid's bottom left corner is that of its place's box."""
    palettes: npt.NDArray[np.uint8]
    """`(slots, 256, 4)`, straight RGBA."""
    pixel: int
    blend: Blend
    mask: npt.NDArray[np.uint8] | None = None
    """`(slots, rows, columns)`: how much of each cell shows."""
    reserved: range | None = None
    """The palette entries of an 8-bit target that take the cells as they are."""
    filler: tuple[int, int] = 0, 0
    """For cells that are worked out only when shown: the address of a callback, and its first
    argument. The others are the slot, and the first row and the row after the last to fill."""


GROUP_SIZE = 64
GROUP = np.dtype(
    [
        ("next", np.int64),  # the instance's next group, or -1
        ("used", np.int64),
        ("x", np.int64),  # its sprites' positions are from this pixel of the world
        ("y", np.int64),
        # What they cover, from there, and the time to draw them.
        *((name, np.float32) for name in ("left", "top", "right", "bottom", "work", "spare")),
    ]
)
"""Up to `GROUP_SIZE` sprites of one instance."""

X, Y, COLOR, REACH, WIDTH, HEIGHT, COS, SIN, FRAME = range(9)
"""The rows of a group's data. `COLOR` holds the bits of a premultiplied pixel, and is zero for a
sprite that does not show. No part of a sprite is further than `REACH` from its position along
either axis. Unless it is `shaped`, a sprite has only these four rows: it is upright, shows frame 0,
and its longer side is twice `REACH`."""

TAIL = WIDTH + 1
"""A line has no later rows but pairs of x and y from here on: the points that it runs through."""


@dataclass(frozen=True, eq=False)
class Sprites(_Packed):
    """Many small pictures, for all instances of one description. It lasts as a `Field` does."""

    places: Records
    """Only their boxes and costs count: position, scale and tint are already in the sprites."""
    heads: npt.NDArray[np.int64]
    """Each slot's first group, or -1."""
    groups: Records
    data: npt.NDArray[np.float32]
    """`(groups, rows, GROUP_SIZE)`."""
    form: Form
    blend: Blend
    texture: "Texture"
    """Blocks and lines have a white one, for 3D."""
    snap: bool
    """Whether positions and sizes go to whole pixels."""
    shaped: bool
    points: int
    """Of a line's tail."""
    threshold: float
    """A quad's pixels with less alpha than this are dropped."""
    # The rest matter only to a 3D camera.
    deep: bool
    """Whether two more rows follow: z, and how far its tail or stretch runs along z."""
    aligned: bool
    lift: float
    """How far it is moved towards the eye."""
    soft: float
    """The depth over which it fades into the host's scene, over its height."""
    normals: bool


Primitive = Field | Sprites

NOT_3D = (
    "camera: a 3D camera draws only particles and smoke. Put other effects on a layer of their own."
)
