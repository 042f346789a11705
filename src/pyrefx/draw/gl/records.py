"""What the kernels write and the shaders read."""

from typing import Annotated

import numpy as np

from ...native.structs import Array, Float32, Struct, UInt32

BLOCK, STAMP, QUAD, LINE, FIELD, SHADE, LIGHT, NORMAL = range(8)
"""The kinds of quad. A `SHADE` and then a `LIGHT` lay a picture from the CPU over the frame."""

ADDS, MULTIPLIES, SNAPS, ADDRESS = 8, 16, 32, 6
"""A quad's `look` is its kind, three flags, and an address that is shifted by `ADDRESS` bits."""

_LAST = [("color", np.uint32), ("look", np.uint32)]


class FlatStruct(Struct):
    """A quad in 2D, in the world's pixels from the view's corner. Most kinds are a box, from x and y.

    A `QUAD` is about x and y, and `a` and `b` are its cosine and sine. A `LINE` runs from x and y by
    `width` and `height`; `a` is its thickness and `b` its first step. A `FIELD` with a mask has in
    `a` the bytes from a cell to its share of the mask. A `SHADE` has the second backdrop's level in
    `a`, and shows the gain above `b`, since one blend cannot both dim and brighten.
    """

    x: Float32
    y: Float32
    width: Float32
    height: Float32
    a: Float32
    b: Float32
    color: UInt32
    look: UInt32


class DeepStruct(Struct):
    """A quad in 3D, in the camera's axes."""

    centre: Annotated[Array, np.float32, 3]
    lift: Float32
    along: Annotated[Array, np.float32, 3]
    is_tail: Float32
    width: Float32
    height: Float32
    cos: Float32
    sin: Float32
    color: UInt32
    look: UInt32


BACKDROPS = 0, 128
"""The greys that a picture is painted over. White would hide added light, and would itself glow."""

BLENDS = {"alpha": 0, "add": 0, "multiply": 1, "screen": 2, "copy": 3}
"""The number of the blend function for each mode."""


class StyleStruct(Struct):
    """One primitive: the addresses of its texels and of its levels, and the words of a frame's levels.
    It is `turned` once a sprite has needed a `QUAD`.
    A level is four words: its first texel, its width and height, its pitch, and its traits."""

    kind: int
    blend: int
    flags: int
    texels: int
    levels: int
    frame_words: int
    turned: int


SMOOTH, EDGED, SMALLEST, THRESHOLD = 1, 2, 4, 3
"""A level's traits: three flags, and the alpha threshold, shifted by `THRESHOLD` bits."""

ROW_BITS = 12
"""Words lie in a texture whose rows hold 2 to this power."""
