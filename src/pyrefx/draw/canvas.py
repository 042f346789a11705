"""What painters are given: the 32-bit pixels that they paint on, and the item to paint."""

import numpy as np
import numpy.typing as npt

from ..native.jit import helper
from .primitives import Record

Data = npt.NDArray[np.float32]
"""The rows of one group of sprites, end to end."""

Integers = npt.NDArray[np.int32]

Hits = tuple[Data, int, Integers, Integers, npt.NDArray[np.uint32], bool]
"""A group's data; a bit for each sprite to paint; the x and y of the pixel that holds each; their
colours, in the canvas's order; and whether it is the instance's last group."""

_BOX = [(side, np.int64) for side in ("left", "top", "right", "bottom")]

CANVAS = np.dtype(
    [
        ("address", np.int64),  # of pixel (0, 0); premultiplied, with alpha in the top byte
        ("pitch", np.int64),
        ("width", np.int64),
        ("height", np.int64),
        ("x", np.int64),  # the world position of pixel (0, 0)
        ("y", np.int64),
        ("bgr", np.int64),
        ("opaque", np.int64),  # the top byte's bits, if that byte is not alpha
        ("spare", np.int64),  # what such a byte must hold
        ("indices", np.int64),  # an 8-bit target's own pixel (0, 0), or zero
        ("indices_pitch", np.int64),
        ("itself", np.int64),  # this record's address
        ("depths", np.int64),  # a 3D host's depth buffer at pixel (0, 0), or zero
        ("depths_pitch", np.int64),
        ("items", np.int64),  # the address of the list that is being painted
        ("count", np.int64),
        ("touched", np.int64),  # see `stencil.Stencil`
        ("time", np.float64),  # in seconds
        ("depth_gain", np.float64),  # see `perspective.View.depths`
        ("depth_shift", np.float64),
    ]
)

ITEM = np.dtype(
    [
        ("painter", np.int64),  # called with (item, canvas, first row, row after the last)
        ("batch", np.int64),  # the address of the painter's own record of the primitive
        ("place", np.int64),  # the address of the instance's place
        ("slot", np.int64),
        *_BOX,  # on the canvas, not clipped
        ("rank", np.int64),  # the draw order: see `stages`
        ("depth", np.float64),
        ("foot", np.int64),  # the first row below where it touches the ground
        ("flags", np.int64),
    ]
)

UNSEEN, WAITS, MIRRORED, SHADOWED, GLOWS, WALKS, DRAWN, BURNS, ACTS, GLEAMS = (
    1 << n for n in range(10)
)
"""An item's flags. It is listed only for filters to read. It starts once all rows of the items
before it are finished. It is mirrored in water; casts a shadow; shines in the dark; parts grass and
makes rings. The game has already drawn it on the target, so filters go round it. It is a flame.
It is an actor, and not part of a map. It is water, whose `slot` is a callback that paints on a
block what shines in it."""

EMISSIVE = 1 << 10
"""Darkness leaves the item's pixels as they are."""
BRIGHT_ONLY = 1 << 11
"""With `EMISSIVE`: only its bright pixels are left so."""
NO_REPAINT = 1 << 12
"""Its painter looks for its own place in the list, so it cannot be painted on a block."""


@helper
def pixel_address(canvas: Record, x: int, y: int) -> int:
    address: int = canvas.address + y * canvas.pitch + 4 * x
    return address
