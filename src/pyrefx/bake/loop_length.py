"""Chooses a loop's length: the shortest in which the effect keeps its own pace."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from ..core.curve import extremes
from ..core.errors import Error
from ..effects.cycle import Cycle
from ..effects.fire import Fire
from ..effects.particles import Particles
from ..effects.plasma import Plasma
from ..effects.room import Room
from ..engine.loop_time import LEAST_CYCLES, fitted
from ..environment.grass import Grass
from ..environment.light import Daylight, Light
from ..environment.raindrops import PERIOD
from ..environment.water import Water
from ..environment.weather import Weather
from ..filters import Haze, Recolor, Warp

LONGEST = 12
"""The most seconds that are chosen."""

_CLOSE = 0.25
"""How far a drift's speed may be changed, as a share of it. A beat's is a fifth of that."""

_Wish = tuple[float, Any, Any]
"""The least seconds that hide the repeat; and cycles a second, of drifts and of beats."""


def choose(plans: Sequence[Any], fps: float, tiles: Collection[float] = ()) -> int:
    """The frames of a loop for the plans of some endless layers, and tiles with these beats."""
    wishes: list[_Wish] = [*map(_wishes, plans), (0.5, [], tiles)]
    least = min(max(seconds for seconds, _, _ in wishes), LONGEST)
    drifts, beats = (
        [abs(rate) for rates in kind for rate in rates if abs(rate) * LONGEST >= LEAST_CYCLES]
        for kind in ([wish[1] for wish in wishes], [wish[2] for wish in wishes])
    )
    lengths = [*np.arange(1, 2 * LONGEST + 1) / 2]
    lengths += [np.ceil(max(least * rate, 1)) / rate for rate in beats if rate * LONGEST >= 1]
    counts = {max(round(each * fps), 2) for each in lengths if each >= least - 1e-9}
    fitting = [count for count in sorted(counts) if _formulas_repeat(plans, count / fps)]

    def strain(count: int) -> float:
        changes = [
            weight * abs(np.log(fitted(rate, count / fps) / rate))
            for weight, rates in ((1, drifts), (5, beats))
            for rate in rates
        ]
        return float(max([*changes, _CLOSE]))

    return min(fitting or counts, key=lambda count: (round(strain(count), 1), count))


def _wishes(plan: Any) -> _Wish:
    match effect := plan.effect:
        case Fire():
            return min(max(1, 1.5 * plan.warm_up), 3), [], []
        case Particles():
            rate, life = effect.steady_rate, sum(extremes(effect.life)) / 2
            interval = effect.burst_count and not effect.repeats and effect.interval
            least = min(max(1, life, 6 / rate), 8) if rate else 0.5
            return least, [rate], [1 / interval] if interval else []
        case Plasma() if effect.formula is None:
            return 1, [effect.rotate, *(wave.speed for wave in effect.waves)], []
        case Plasma():
            return 0.5, [effect.rotate], []
        case Cycle():
            return 0.5, [], [span.speed / (at.stop - at.start) for at, span in plan.ranges]
        case Recolor():
            return 0.5, [], [speed / (at.stop - at.start) for at, speed, *_ in plan.cycles]
        case Room():
            return 4, [], []
        case Weather():
            least = 1.5 if plan.rains else 4
            return least, [plan.rains / PERIOD, plan.lightning / 60], []
        case Water():
            sides = plan.texture.words(0)[1:] if plan.texture else (np.inf, np.inf)
            flows = [flow for flow in np.divide(effect.flow, sides) if abs(flow) * LONGEST >= 1]
            length = plan.texture and plan.texture.length
            return 3, [effect.speed / plan.wavelength, *flows], [1 / length] if length else []
        case Grass():
            return 3, [], []
        case Daylight():
            return 0.5, [1 / effect.day] if effect.day else [], []
        case Light():
            return 2 if effect.flicker else 0.5, [], []
        case Haze():
            return 1, [effect.rise / effect.wavelength], []
        case Warp():
            return 2, [effect.speed], []
    return 0.5, [], []


def _formulas_repeat(plans: Sequence[Any], seconds: float) -> bool:
    """Whether any plasmas' formulas do, but for rounding."""
    for plan in plans:
        for time in (0, 0.37, 0.81) if getattr(plan.effect, "formula", None) else ():
            first, again = (plan.evaluate((time + lap) * seconds).astype(int) for lap in (1, 2))
            if ((again - first + 1) % plan.colors > 2).mean() > 0.001 or (
                again != first
            ).mean() > 0.2:
                return False
    return True


def check_formulas(plans: Sequence[Any], seconds: float) -> None:
    if not _formulas_repeat(plans, seconds):
        raise Error(
            f"--loop: the plasma's formula does not repeat after {seconds:g} s. Give its period "
            "as the seconds, in a whole number of frames, or use waves in its place."
        )
