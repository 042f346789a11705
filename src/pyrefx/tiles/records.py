"""What the kernels of a map read, and how they find cells and objects in it."""

import numpy as np
import numpy.typing as npt
from numpy import uint32

from ..draw.primitives import Record
from ..native.jit import inline, int64
from ..native.memory import array_at
from ..native.simd import maximum, minimum
from ..native.structs import Struct

Words = npt.NDArray[np.int64]


class MapDrawCommand(Struct):
    """One layer, painted one way. A list of steps is a picture of the map, or one of its masks.

    It has `count` figures, which `rasterizer` paints, and `marks` if any of them may set part of a mask;
    it `hides` if any of them, or of its run's, does not. It moves by `lag` times the way from
    `origin` to the view's centre.

    `CELLS` each hold the number of a figure, which has its `traits`. They lie on a `Lattice` (`x` to
    `shift`), and their pictures reach no further than `left` to `bottom` from a cell's bottom left:
    no further than the cell, if it `fits`. `run` such steps, from this one on, are painted together,
    by `line_rasterizer`, and may be kept in a `backdrop`.
    `FIGURES` and `AREAS` are found by `keys`.
    """

    kind: int
    rasterizer: int
    line_rasterizer: int
    backdrop: int
    sort_key: int
    run: int
    marks: int
    hides: int
    sprites: int
    count: int
    traits: int
    table: int
    size: int
    cells: int
    wrap_x: int
    wrap_y: int
    x: int
    y: int
    across: int
    down: int
    shift: int
    left: int
    top: int
    right: int
    bottom: int
    rising: int
    leftward: int
    fits: int
    stacks: int
    keys: int
    rows: int
    found: int
    lag_x: float
    lag_y: float
    origin_x: float
    origin_y: float
    work: float


class AreaStruct(Struct):
    """A polygon of `count` points, which are pairs of floats."""

    points: int
    count: int
    left: int
    top: int
    right: int
    bottom: int


CELLS, APART, FIGURES, AREAS = range(4)
"""The kinds of step. `APART` lists the cells that have the trait `LIFTED`, one by one."""

SHOWS, MARKS, PLAIN, COVERS, LIFTED, STACKS, EDGES = (1 << bit for bit in range(7))
"""Traits. The layer's own rasterizer shows it. It does more than hide what a mask has so far. It is
not tinted, turned or scaled. It is opaque in all its cell. It is an item of its own; and stands on
the lowest of such cells below it. The top two bits are its kind of edges."""

CHUNK = 16
"""Cells are kept in squares of this side. Square 0 is empty."""

MAX_RUN = 16

_BIAS, _FIELD, _SMALLEST = 1 << 34, (1 << 28) - 1, 7


@inline
def table_place(table: Words, size: int, x: int, y: int) -> int:
    """Where a hash table of (x, y, square) has this square, or else has room for it."""
    place = (x * 0x9E3779B97F + y * 0xC13FA9A903 & (1 << 40) - 1) * size >> 40
    while table[3 * place + 2] and (table[3 * place] != x or table[3 * place + 1] != y):
        place = place + 1 & size - 1
    return 3 * place


@inline
def line_of(step: Record, column: int, row: int) -> int:
    """The number of the first of the `CHUNK` cells in a row that include this one, or 0."""
    table = array_at(step.table, 3 * step.size, int64)
    place = table_place(table, step.size, column >> 4 & step.wrap_x, row >> 4 & step.wrap_y)
    square: int = table[place + 2]
    return (square * CHUNK + (row & CHUNK - 1)) * CHUNK if square else 0


@inline
def cell_in(step: Record, line: int, column: int) -> int:
    number: int = int64(array_at(step.cells + 4 * line, CHUNK, uint32)[column & CHUNK - 1])
    return number


@inline
def cell_range(step: Record, left: int, top: int, right: int, bottom: int) -> tuple[int, ...]:
    """The first and last column and row whose pictures may reach a box."""
    left, right = left - step.x - step.right, right - step.x - step.left
    top, bottom = top - step.y - step.bottom, bottom - step.y - step.top
    return (
        (left - maximum(step.shift, 0)) // step.across + 1,
        (2 * top + 1) // step.down + 1,
        (right - 1 - minimum(step.shift, 0)) // step.across,
        (2 * bottom - 1) // step.down,
    )


@inline
def corner(step: Record, column: int, row: int) -> tuple[int, int]:
    """A cell's bottom left."""
    return step.x + column * step.across + (row & 1) * step.shift, step.y + (row * step.down >> 1)


def index(boxes: npt.NDArray[np.float64]) -> tuple[Words, Words]:
    """Sorted keys for `next_near`, and which box each is for.

    There are grids of several sizes. A box is kept by its top left in the finest that it fits.
    """
    left, top, right, bottom = np.clip(np.floor(boxes), -_BIAS / 2, _BIAS / 2).astype(np.int64).T
    sides = np.maximum(right - left, bottom - top) + 2
    shift = _SMALLEST + 2 * np.searchsorted(1 << np.arange(_SMALLEST, 37, 2), sides)
    keys = shift << 56 | top + _BIAS >> shift << 28 | left + _BIAS >> shift
    rows = np.argsort(keys, kind="stable")
    return keys[rows], rows


@inline
def _square(position: int, shift: int) -> int:
    return minimum(maximum(position, -_BIAS // 2), _BIAS // 2) + _BIAS >> shift


@inline
def next_near(step: Record, place: int, left: int, top: int, right: int, bottom: int) -> int:
    """The first place in a step's keys, from `place` on, of a thing that may reach a box."""
    keys = array_at(step.keys, step.count, int64)
    while place < step.count:
        shift, row, column = keys[place] >> 56, keys[place] >> 28 & _FIELD, keys[place] & _FIELD
        first_row, first_column = _square(top - 1, shift) - 1, _square(left - 1, shift) - 1
        if row > _square(bottom, shift):
            wanted = shift + 1 << 56
        elif row < first_row or column < first_column:
            wanted = shift << 56 | maximum(row, first_row) << 28 | maximum(first_column, 0)
        elif column > _square(right, shift):
            wanted = shift << 56 | row + 1 << 28 | maximum(first_column, 0)
        else:
            break
        place, high = place + 1, step.count
        while place < high:
            middle = place + high >> 1
            if keys[middle] < wanted:
                place = middle + 1
            else:
                high = middle
    return place
