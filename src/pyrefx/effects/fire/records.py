"""The records that a fire's plan, pool and kernels pass one another."""

from typing import Annotated

import numpy as np

from ...native.structs import Array, Struct

LANES = 32
PAD = 4
"""Cells on each side of a row of heat: cold, or with tiling a copy of the other end."""

HIDDEN = 2
"""Rows below the picture, which a line source fills."""

REACH = 128 + 2 * LANES
"""Room on each side for a flame's heat, which moves at most 128 cells sideways in a step."""

PACES = 1.0, 0.71, 0.62
"""How fast the cooling map's two readings, and the warp map, scroll; the heat's own pace is 1."""

STEADY, RANDOM, TURBULENT, MIXED = range(4)


class FireParams(Struct):
    """A description's settings, in cells and steps."""

    # The grid, and where in it the source lies.
    columns: int
    rows: int
    tile: int
    source_top: int
    source_left: int
    source_right: int
    # In steps: how long a patch of the source keeps its heat, and a loop, or 0.
    spell: int
    lap: int
    # Blur: `seeds` is one of the constants above.
    neighbors: int
    seeds: int
    grain: int
    dither: int
    # Flame: weights out of 256, and the maps' size.
    softness: int
    ragged: int
    period: int
    map_rows: int
    # `cooling` is per step; for scatter it is the mean loss.
    cooling: float
    flicker: float
    fade: float
    rise: float
    max_lean: float
    drag: float
    opacity: float


class FireRow(Struct):
    """For each row, the most heat that it may hold. For a flame also:

    - `rise`: the cells that heat rises in one step to reach it;
    - `travel`: how far it lies along the maps, which scroll with the heat;
    - `cooling`, `warp`: the strength of each map;
    - `flank`: how much faster it cools away from its axis;
    - `bend`, `bent`: how far a lean of 1 takes heat sideways in that step, and in all steps so far.
    """

    cap: int
    rise: float
    travel: float
    cooling: float
    warp: float
    flank: float
    bend: float
    bent: float


class FireState(Struct):
    """For each instance. Rows above `first` are cold, and `vigor` divides the cooling. Blur and
    scatter follow the `lean` in whole cells: `shift` in this step, with `blown` left over.
    A flame reads its maps from `map_x` and `map_y` on."""

    seed: int
    steps: int
    first: int
    over: int
    shift: int
    lean: float
    blown: float
    fuel: float
    vigor: float
    map_x: Annotated[Array, np.float64, 3]
    map_y: Annotated[Array, np.float64, 3]
