"""The structs and constants that a fire's plan, pool and kernels share."""

import enum
from typing import Annotated

import numpy as np

from ...native.structs import Array, Struct

LANES = 32
"""The cells in one SIMD vector."""

PAD = 4
"""Extra cells on each side of a row of heat: cold, or with tiling a copy of the other end."""

HIDDEN_ROWS = 2
"""Extra rows below the picture, which a line source fills."""

SCROLL_RATES = 1.0, 0.71, 0.62
"""How fast each `MapLookup` scrolls, relative to the rising heat."""


class MapLookup(enum.IntEnum):
    """The three places at which a flame samples its noise maps."""

    MAIN = 0  # the cooling map, scrolling with the heat
    SLOW = 1  # the cooling map again, scrolling more slowly
    WARP = 2  # the warp map


class SeedPattern(enum.IntEnum):
    """How the heat varies along the source. Only the blur style uses any but `SOLID`."""

    SOLID = 0  # full heat everywhere
    RANDOM = 1  # each patch has full heat or none
    TURBULENT = 2  # each patch has a random heat
    MIXED = 3  # rows of `SOLID` and `RANDOM` alternate


class FireParams(Struct):
    """A fire's settings, converted to cells and steps."""

    columns: int  # the size of the visible grid
    rows: int
    wraps: int  # whether heat that leaves one side enters at the other
    source_top: int  # the source's first row
    source_left: int  # its first column, and the column after its last
    source_right: int
    hold_steps: int  # how long a patch of the source keeps its random value
    loop_steps: int  # the loop period, or 0 if the scene does not loop
    neighbors: int  # blur: how many cells are averaged
    seeds: int  # blur: a `SeedPattern`
    grain: int  # blur and scatter: the width of a patch of the source
    dither_mask: int  # blur: 0xFFFF to round at random, or 0 to round down
    softness: int  # flame: the fraction of heat that is blurred sideways, out of 256
    ragged: int  # flame: the weight of the cooling map, from 0 to 290
    map_columns: int  # flame: the width after which its maps repeat; 0 for other styles
    map_rows: int  # flame: the height of its maps, a power of two
    cooling: float  # blur: the heat lost in a step; scatter: the mean of that
    flicker: float  # scatter: how unsteadily the root burns
    fade_ticks: float  # how long the source takes to go out once stopped
    rise: float  # the mean cells that heat rises in a step
    max_lean: float  # the limit of `FireState.lean`, each way
    drag: float  # the lean caused by moving one pixel in a step
    opacity: float  # of an instance that has started


class FireRow(Struct):
    """The constants of one row of the grid. Only the flame style uses any but `max_heat`."""

    max_heat: int  # falls to 0 at the top, to keep the flames inside the box
    rise: float  # the cells that heat rises in one step to reach this row
    map_offset: float  # how far the row lies along the maps, which scroll with the heat
    cooling: float  # the strength of the cooling map
    warp: float  # the strength of the warp map
    edge_cooling: float  # how much faster heat cools away from the flame's axis
    lean_step: float  # how far a lean of 1 moves heat sideways in the step that reaches this row
    lean_total: float  # the same, summed from the base up to this row


class FireState(Struct):
    """The running state of one instance."""

    seed: int
    steps: int  # how many it has taken, or in a loop how many in this period
    first_row: int  # rows above this are cold; -1 if the instance sits out this step
    finished: int  # whether it has been stopped, and all of its heat is gone
    shift: int  # blur and scatter: the whole cells that heat moves sideways in this step
    lean: float  # the cells that heat moves sideways for each that it rises
    shift_remainder: float  # the fraction of a cell that `shift` carries to the next step
    fuel: float  # how fast fire spreads along the source
    vigor: float  # the intensity, but at least 1; it divides the cooling
    map_x: Annotated[Array, np.float64, 3]  # flame: the scroll position of each `MapLookup`
    map_y: Annotated[Array, np.float64, 3]
