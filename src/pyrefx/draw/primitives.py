"""What effects hand to a renderer."""

import typing
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
import numpy.typing as npt

from ..native.structs import Float32, Int32, Struct, UInt32

if TYPE_CHECKING:
    from .particles.texture import Texture

Form = Literal["block", "line", "stamp", "quad"]
Blend = Literal["alpha", "add", "multiply", "screen", "copy"]
BLENDS: tuple[Blend, ...] = typing.get_args(Blend)

Records = npt.NDArray[Any]
"""A structured array."""

Record = Any
"""One element of a structured array, inside a kernel."""


class Transform(Struct):
    """Where and how one instance is drawn."""

    x: float = 0  # its position in the world
    y: float = 0
    scale: float = 1
    left: float  # the box that is drawn, relative to (x, y), before scaling
    top: float
    right: float
    bottom: float
    tint: UInt32 = 0xFFFFFFFF  # the bytes R, G, B, A
    opacity: Float32 = 1
    # Estimates of the time to draw it, where copying one pixel takes 1.
    pixel_work: Float32 = 1  # for each visible pixel of the box
    work: Float32 = 0  # for the whole instance
    band_work: float = 0  # for each band of rows that it is cut into
    z: float = 0  # its position along z, for a 3D camera
    unit: float = 1  # the world length of one of its own units, for a 3D camera
    ground: float = 0  # the y of its effect's position, without the layer's offset


class DrawOrderEntry(Struct):
    """One instance's place in a scene's draw order."""

    batch: Int32  # the number of its primitive
    slot: Int32 = 0  # its row in that primitive's arrays
    flags: Int32  # `ItemFlag`s
    y_sorted: Int32 = 0  # whether it is sorted by its `ground` plus `depth`, not by `depth` alone
    sort_key: int = 0  # its sorting layer and render pass
    depth: float = 0


@dataclass(frozen=True, eq=False)
class _Packed:
    batch: list[Any] = field(default_factory=list, init=False)
    """Once it has been drawn: the address of the renderer's record of it, and that record."""


@dataclass(frozen=True, eq=False)
class IndexedImage(_Packed):
    """8-bit grids and their palettes, for all instances of one description.

    It lasts from frame to frame, while its arrays' contents change.
    `cells`, `palettes` and `mask` each have one entry a slot, or one that all slots share.
    """

    transforms: Records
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


CHUNK_SIZE = 64


class ParticleChunk(Struct):
    """Up to `CHUNK_SIZE` particles of one instance."""

    next: int  # the instance's next chunk, or -1
    used: int  # how many of its places have been filled
    x: int  # the pixel of the world that its particles' positions are relative to
    y: int
    left: Float32  # the box that they cover, relative to (x, y)
    top: Float32
    right: Float32
    bottom: Float32
    work: Float32  # an estimate of the time to draw them
    spare: Float32  # padding


X, Y, COLOR, REACH, WIDTH, HEIGHT, COS, SIN, FRAME = range(9)
"""The rows of a group's data. `COLOR` holds the bits of a premultiplied pixel, and is zero for a
sprite that does not show. No part of a sprite is further than `REACH` from its position along
either axis. Unless it is `shaped`, a sprite has only these four rows: it is upright, shows frame 0,
and its longer side is twice `REACH`."""

TAIL = WIDTH + 1
"""A line has no later rows but pairs of x and y from here on: the points that it runs through."""


@dataclass(frozen=True, eq=False)
class ParticleBatch(_Packed):
    """Many small pictures, for all instances of one description. It lasts as a `IndexedImage` does."""

    transforms: Records
    """Only their boxes and costs count: position, scale and tint are already in the sprites."""
    heads: npt.NDArray[np.int64]
    """Each slot's first group, or -1."""
    groups: Records
    data: npt.NDArray[np.float32]
    """`(groups, rows, CHUNK_SIZE)`."""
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


Primitive = IndexedImage | ParticleBatch

NOT_3D = (
    "camera: a 3D camera draws only particles and smoke. Put other effects on a layer of their own."
)
