"""Chooses a loop's length: the shortest in which the effect keeps its own pace."""

from collections.abc import Collection, Sequence

import numpy as np

from ..core.errors import Error
from ..engine.loop_time import LEAST_CYCLES, LONGEST_LOOP, fitted
from ..engine.pool import LoopNeeds, Plan

_UNNOTICED = 0.25
"""By what fraction a drift's speed can change unnoticed. For a beat, it is a fifth of that."""


def choose(plans: Sequence[Plan], fps: float, tile_beats: Collection[float] = ()) -> int:
    """The number of frames in a loop of some endless layers, and of tiles that animate."""
    needs = [*(plan.loop_needs() for plan in plans), LoopNeeds(beats=list(tile_beats))]
    least = min(max(each.min_seconds for each in needs), LONGEST_LOOP)
    drifts = _fast_enough([rate for each in needs for rate in each.drifts])
    beats = _fast_enough([rate for each in needs for rate in each.beats])
    lengths = [*np.arange(1, 2 * LONGEST_LOOP + 1) / 2]
    lengths += [np.ceil(max(least * rate, 1)) / rate for rate in beats if rate * LONGEST_LOOP >= 1]
    counts = {max(round(each * fps), 2) for each in lengths if each >= least - 1e-9}
    possible = [count for count in sorted(counts) if _can_repeat(plans, count / fps)]

    def distortion(count: int) -> float:
        """The greatest relative change of speed that a loop of this many frames needs."""
        changes = [
            weight * abs(np.log(fitted(rate, count / fps) / rate))
            for weight, rates in ((1, drifts), (5, beats))
            for rate in rates
        ]
        return float(max([*changes, _UNNOTICED]))

    return min(possible or counts, key=lambda count: (round(distortion(count), 1), count))


def _fast_enough(rates: Sequence[float]) -> list[float]:
    """Slower ones swing to and fro in any loop, so they ask nothing of its length."""
    return [abs(rate) for rate in rates if abs(rate) * LONGEST_LOOP >= LEAST_CYCLES]


def _can_repeat(plans: Sequence[Plan], seconds: float) -> bool:
    try:
        for plan in plans:
            plan.check_loop(seconds)
    except Error:
        return False
    return True
