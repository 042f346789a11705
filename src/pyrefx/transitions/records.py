"""The structs that the rasterizers of transitions read.

A draw item's `batch` points to a `PicturePair`, which is followed by its own rasterizer's struct.
"""

from ..draw.blending import LANES
from ..native.structs import Address, Struct

NOISE_SIZE = 512
"""The side of the square of noise that makes a burn ragged."""
NOISE_PITCH = NOISE_SIZE + LANES
"""The noise's first rows and columns are repeated after its last, so that reads need not wrap."""


class PicturePair(Struct):
    """The old and new pictures, and how their pixels are written to the canvas."""

    old: Address  # of the old picture's pixel (0, 0)
    old_pitch: int  # the bytes from one row to the next
    old_swap: int  # whether its red and blue are in the opposite order to the canvas's
    old_opaque: int  # `OPAQUE` if its top byte is not alpha, else 0
    new: Address  # the same four, for the new picture
    new_pitch: int
    new_swap: int
    new_opaque: int
    width: int  # of both pictures
    height: int
    left: int  # where the canvas, which may be clipped, lies in the pictures
    top: int
    premultiplies: int  # whether pixels are premultiplied as they are written
    keep_bits: int  # a pixel is written as `pixel & keep_bits | set_bits`
    set_bits: int


class ScrollParams(Struct):
    """For `kernels.scroll`."""

    old_x: int  # where the old picture's top left lies
    old_y: int
    new_x: int  # and the new picture's
    new_y: int


class DissolveParams(Struct):
    """For `kernels.dissolve`."""

    thresholds: Address  # of a repeating table of bytes: the level at which each pixel changes
    pitch: int  # the table's size; each row repeats its start for one more vector
    rows: int
    pixel: int  # how many rows of the target share a row of the table
    level: int  # rises as the transition goes on
    gain: int  # the new picture's weight is `(level - threshold * gain) / 4096`; 0 for a hard edge


class EdgeParams(Struct):
    """For `kernels.moving_edge`.

    The field at a point is `radial` times its distance from the centre, plus its position times the
    slope, plus the noise.
    """

    colors: Address  # of 256 pairs of colours across the edge: see `kernels.moving_edge`
    noise: Address = 0  # of a burn's noise
    flicker_step: int = 0  # how much the phase of the embers' flicker grows with each pixel
    flicker_phase: int = 0  # with `TURN` to a cycle
    pixel: int  # the side of one pixel of the art
    center_x: float
    center_y: float
    radial: float  # 0 for a straight edge
    slope_x: float  # 0 for a round edge
    slope_y: float
    roughness: float = 0  # multiplies the noise
    noise_zoom: float = 0  # cells of noise for each pixel
    level: float  # the new picture shows where the field is below this
    width: float  # the old picture shows where the field is more than this above `level`


class MosaicParams(Struct):
    """For `kernels.mosaic`."""

    block: int  # the side of a block
    x: int  # the corner of one block, at or before (0, 0)
    y: int
    weight: int  # of the new picture, out of 256


class GateParams(Struct):
    """For `kernels.gate`."""

    colors: Address  # of the ring's 256 colours
    rim_color: int  # the lightest of them
    pixel: int  # the side of one pixel of the art
    center_x: float
    center_y: float
    ripple: float  # how far the waves displace the pictures, in pixels
    wobble: float  # how far they displace the ring
    band_density: float  # palette entries for each unit of the radius's square root
    palette_shift: float  # in entries
    outer: float  # the ring's radii
    inner: float
    edge_gain: float  # the opacity, out of 256, that the ring gains with each pixel from its edge
    waves: Address  # of the `PlasmaWaves`
