"""The records that a fire's plan, pool and kernels pass one another."""

from ...native.memory import record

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


RULES = record(
    # The grid, and where in it the source lies.
    "columns rows tile source_top source_left source_right "
    # In steps: how long a patch of the source keeps its heat, and a loop, or 0.
    "spell lap "
    # Blur: `seeds` is one of the constants above.
    "neighbors seeds grain dither "
    # Flame: weights out of 256, and the maps' size.
    "softness ragged period map_rows",
    # `cooling` is per step; for scatter it is the mean loss.
    "cooling flicker fade rise max_lean drag opacity",
)
"""A description's settings, in cells and steps."""

ROW = record("cap", "rise travel cooling warp flank bend bent")
"""For each row, the most heat that it may hold. For a flame also:

- `rise`: the cells that heat rises in one step to reach it;
- `travel`: how far it lies along the maps, which scroll with the heat;
- `cooling`, `warp`: the strength of each map;
- `flank`: how much faster it cools away from its axis;
- `bend`, `bent`: how far a lean of 1 takes heat sideways in that step, and in all steps so far.
"""

STATE = record(
    "seed steps first over shift",
    "lean blown fuel vigor",
    *((name, float, len(PACES)) for name in ("map_x", "map_y")),
)
"""For each instance. Rows above `first` are cold, and `vigor` divides the cooling. Blur and
scatter follow the `lean` in whole cells: `shift` in this step, with `blown` left over.
A flame reads its maps from `map_x` and `map_y` on."""
