"""Where and when raindrops land. It is a function of place and time, so rain stays with the world,
and water makes its rings where the drops fall."""

from ..engine.loop_time import recurrence
from ..native.hashing import hash3
from ..native.jit import inline

PLOT = 10
"""The side of a square of the world, in cells, that gets at most one drop in each `PERIOD`."""

PERIOD = 0.9
FALL = 0.3
"""The seconds for which a drop shows before it lands."""

_FULL = 0.4
"""The share of plots that get a drop at intensity 1."""


@inline
def drop(
    seed: int, column: int, row: int, time: float, amount: float, period: float
) -> tuple[int, int, float, int]:
    """A plot's drop: the cell where it lands, the seconds since then, and 16 random bits.

    The bits are 0 if the plot has no drop now.
    """
    own = hash3(seed, row, column)
    turn, share = recurrence(1 / PERIOD, time, own / 2**32, period)
    bits = hash3(own, turn, 0)
    x, y = column * PLOT + ((bits & 15) * PLOT >> 4), row * PLOT + ((bits >> 4 & 15) * PLOT >> 4)
    falls = (bits >> 8 & 255) < amount * _FULL * 256
    return x, y, share * PERIOD - FALL, (bits >> 16 | 1) * falls
