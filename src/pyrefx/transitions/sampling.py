"""How the rasterizers of transitions read their two pictures, and write the target."""

from numpy import uint32

from ..draw.blending import LANES, OPAQUE, premultiply, swap_red_and_blue, unpremultiply
from ..draw.canvas import pixel_address
from ..draw.primitives import Record
from ..filters.pixel_math import fetch, mix, pick, put
from ..native.jit import inline
from ..native.memory import array_at
from ..native.simd import Vec, mask_bits, nonzero, view, where
from ..native.structs import Struct


class PairStruct(Struct):
    """The two planes; their size; the canvas's place in them; and how a pixel goes onto it."""

    old: int
    old_pitch: int
    old_swap: int
    old_solid: int
    new: int
    new_pitch: int
    new_swap: int
    new_solid: int
    width: int
    height: int
    left: int
    top: int
    flatten: int
    keep: int
    spare: int


PAIR_BYTES = PairStruct.itemsize

Row = tuple[int, int, int]
Out = tuple[int, int, int, int]


@inline
def old_row(pair: Record, y: int) -> Row:
    return pair.old + y * pair.old_pitch, pair.old_swap, pair.old_solid


@inline
def new_row(pair: Record, y: int) -> Row:
    return pair.new + y * pair.new_pitch, pair.new_swap, pair.new_solid


@inline
def out_row(pair: Record, canvas: Record, y: int) -> Out:
    """A row of the canvas, by the pictures' coordinates."""
    return pixel_address(canvas, -pair.left, y - pair.top), pair.flatten, pair.keep, pair.spare


@inline
def ordered(row: Row, pixels: Vec) -> Vec:
    return (swap_red_and_blue(pixels) if row[1] else pixels) | row[2]


@inline
def read(row: Row, x: int, count: int) -> Vec:
    return ordered(row, fetch(row[0] + 4 * x, count))


@inline
def write(out: Out, x: int, pixels: Vec, count: int) -> None:
    if out[1] and nonzero(pixels & OPAQUE ^ OPAQUE):
        pixels = premultiply(pixels)
    put(out[0] + 4 * x, pixels & out[2] | out[3], count)


@inline
def copy(row: Row, shift: int, out: Out, start: int, stop: int) -> None:
    if row[0] - 4 * shift != out[0]:
        for x in range(start, stop, LANES):
            write(out, x, read(row, x - shift, stop - x), stop - x)


@inline
def blend(a: Vec, b: Vec, share: Vec) -> Vec:
    if not nonzero((a ^ b) & OPAQUE):
        return mix(a, b, share)
    mixed = unpremultiply(mix(premultiply(a), premultiply(b), share))
    return where(share == 0, a, where(share == 256, b, mixed))


@inline
def _sample_one(pair: Record, corner: Row, pitch: int, columns: Vec, rows: Vec) -> Vec:
    pixels = array_at(corner[0], (pair.height - 1) * (pitch >> 2) + pair.width, uint32)
    return ordered(corner, pick(pixels, rows * (pitch >> 2) + columns))


@inline
def sample(pair: Record, is_new: Vec, columns: Vec, rows: Vec) -> Vec:
    """Pixels from anywhere in either picture."""
    pixels = view(columns, uint32)
    if mask_bits(is_new) != (1 << LANES) - 1:
        pixels = _sample_one(pair, old_row(pair, 0), pair.old_pitch, columns, rows)
    if mask_bits(is_new):
        new = _sample_one(pair, new_row(pair, 0), pair.new_pitch, columns, rows)
        pixels = where(is_new, new, pixels)
    return pixels
