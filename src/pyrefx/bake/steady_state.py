"""An effect as it is once it has run for ever, with its settings fitted to a loop."""

from pathlib import Path

import numpy as np

from ..composite import Layers
from ..core.errors import Error, error_context
from ..engine.effect import Effect, Layer
from ..scene.handle import running_effect
from ..scene.scene import Scene

MAX_WARM_UP = 600


def steady(effect: Effect, period: float, seconds: float) -> Effect:
    """`period` is the loop's length on the scene's clock, and is played in `seconds`."""
    layers: list[Layer] = []
    for part, plan, kept in zip(effect.parts, effect.plans(), _births_kept(effect), strict=True):
        if plan.plays and (plan.sub_emitter_depth or not part.ends):
            with error_context("--loop"):
                part = plan.effect.updated(**plan.steady_changes(period, seconds, kept))
        layers.append(part)
    return Layers.from_table({"layers": layers}, Path())


def warm_up(effect: Effect) -> float:
    """The seconds that its endless layers take to reach a steady state, once they have started."""
    longest: dict[int, float] = {}
    for part, plan in effect.active():
        if (depth := plan.sub_emitter_depth) or not part.ends:
            longest[depth] = max(
                longest.get(depth, 0), plan.settling_time + part.delay * bool(depth)
            )
    if (seconds := sum(longest.values())) > MAX_WARM_UP:
        raise Error(
            f"--loop: the effect takes {seconds:,.0f} s to reach full swing, past the limit of "
            f"{MAX_WARM_UP}. Shorten its particles' life, or speed up its fire."
        )
    return seconds


def _births_kept(effect: Effect) -> list[float]:
    """The fraction of each layer's births that its capacity lets through, found by playing it.

    Which ones are dropped would not repeat, so a loop thins the births evenly instead.
    """
    seconds, fractions, plans = max(warm_up(effect), 2), [1.0] * len(effect.parts), effect.plans()
    if not any(plan.may_drop_births for plan in plans):
        return fractions
    undelayed = [
        part.updated(delay=part.delay * bool(plan.sub_emitter_depth))
        for part, plan in zip(effect.parts, plans, strict=True)
    ]
    scene = Scene(0)
    handle = scene.spawn(Layers.from_table({"layers": undelayed}, Path()))
    layers = running_effect(handle).layers_by_number()
    scene.advance(seconds)
    before = {number: pool.tally(slot) for number, (pool, slot) in layers.items()}
    scene.advance(seconds)
    for number, (pool, slot) in layers.items():
        born, dropped = np.subtract(pool.tally(slot), before[number]).tolist()
        fractions[number] = max(born, 1) / (max(born, 1) + dropped)
    return fractions
