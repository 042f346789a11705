"""How a room's air lies in memory, and the tables that its walls give.

Each quantity is one flat plane of floats, so that kernels run straight through it: a cell's
neighbours are 1 and `pitch` away. Cells round the grid are outdoors, or wall if it is sealed. `U`
is the velocity through a cell's left side and `V` through its top, in cells a step. The planes of
the pressure solver go on after the grid with copies of half the size, and half again.
"""

import numpy as np
import numpy.typing as npt

from ...native.structs import Struct

LANES = 8
_MARGIN = 4

(
    U, V, SMOKE, HEAT, PRESSURE, OPEN_X, OPEN_Y, KEEP, SHOWN, FIRST, SECOND, THIRD,
    RESIDUAL, DIRECTION, GUESS, SPARE, LINK_X, LINK_Y, DIAGONAL, INVERSE, PLANES,
) = range(21)  # fmt: skip
"""`OPEN` is 1 on a side that air can cross. `KEEP` is 0 outdoors. `SHOWN` multiplies what is drawn,
or if negative is minus a fixed palette entry. `FIRST` to `SPARE` are working space. `LINK` is the
conductance between two cells of air, and `INVERSE` is 1 over `DIAGONAL` in air, else 0."""


class LevelStruct(Struct):
    """`start` is where its cell (0, 0) lies in a plane."""

    start: int
    pitch: int
    rows: int
    columns: int


WALL_ENTRY, DOOR_ENTRY, SHADES = 255, 254, 254
GIVE = 1e-7
"""Added to the diagonal: it makes the pressure of a sealed room unique."""

Planes = npt.NDArray[np.float32]
Mask = npt.NDArray[np.bool_]


def levels_for(rows: int, columns: int) -> tuple[npt.NDArray[np.void], int]:
    """Each level, finest first, and the length of a plane."""
    levels, length = [], 0
    while True:
        pitch = -(-columns // (2 * LANES)) * 2 * LANES + LANES
        levels.append((length + _MARGIN * pitch, pitch, rows, columns))
        length += (rows + 2 * _MARGIN) * pitch
        if max(rows, columns) <= 4:
            return np.array(levels, LevelStruct), length
        rows, columns = (rows + 1) // 2, (columns + 1) // 2


def cells(plane: Planes, level: np.void, ring: int = 0) -> Planes:
    """A view of a level's cells, with `ring` more on every side."""
    start, pitch, rows, columns = level.item()
    first = start - ring * (pitch + 1)
    return plane[first : first + (rows + 2 * ring) * pitch].reshape(-1, pitch)[
        :, : columns + 2 * ring
    ]


def set_walls(planes: Planes, levels: npt.NDArray[np.void], solid: Mask, outdoors: Mask) -> None:
    """Fill the tables, from masks that include one ring of cells round the grid."""
    air = ~solid & ~outdoors
    open_x, open_y = np.zeros((2, *solid.shape), np.float32)
    open_x[:, 1:] = ~solid[:, 1:] & ~solid[:, :-1] & (air[:, 1:] | air[:, :-1])
    open_y[1:] = ~solid[1:] & ~solid[:-1] & (air[1:] | air[:-1])
    for plane, values in (OPEN_X, open_x), (OPEN_Y, open_y), (KEEP, ~outdoors):
        cells(planes[plane], levels[0], 1)[:] = values
    planes[U] *= planes[OPEN_X]
    planes[V] *= planes[OPEN_Y]
    cells(planes[PRESSURE], levels[0], 1)[~air] = 0

    inner = air[1:-1, 1:-1]
    link_x = (inner & air[1:-1, :-2]).astype(np.float32)
    link_y = (inner & air[:-2, 1:-1]).astype(np.float32)
    outside = sum(
        side.astype(np.float32)
        for side in (
            outdoors[1:-1, :-2],
            outdoors[1:-1, 2:],
            outdoors[:-2, 1:-1],
            outdoors[2:, 1:-1],
        )
    )
    leak = (inner * (outside + GIVE)).astype(np.float32)
    for level in levels:
        diagonal = leak + link_x + link_y
        diagonal[:, :-1] += link_x[:, 1:]
        diagonal[:-1] += link_y[1:]
        inverse = np.where(diagonal > 1e-3, 1 / np.maximum(diagonal, 1e-3), 0)
        for plane, values in (
            (LINK_X, link_x),
            (LINK_Y, link_y),
            (DIAGONAL, diagonal),
            (INVERSE, inverse),
        ):
            cells(planes[plane], level)[:] = values
        # Cells twice as far apart conduct half as well.
        link_x, link_y, leak = (
            np.pad(each, [(0, side % 2) for side in each.shape]) * np.float32(0.5)
            for each in (link_x, link_y, leak)
        )
        link_x, link_y = link_x[::2, ::2] + link_x[1::2, ::2], link_y[::2, ::2] + link_y[::2, 1::2]
        leak = leak[::2, ::2] + leak[1::2, ::2] + leak[::2, 1::2] + leak[1::2, 1::2]
