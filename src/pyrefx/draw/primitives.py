"""What effects hand to a renderer."""

import typing
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import numpy.typing as npt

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
    ]
)
"""Where and how one instance is drawn."""

RUN = np.dtype([("batch", np.int32), ("slot", np.int32)])
"""One entry of the draw order: an instance, by its primitive's number and its slot there."""


@dataclass(frozen=True, eq=False)
class Field:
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
    cost: float = 1
    """The time to draw a pixel, against that of a plain field."""
