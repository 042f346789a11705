"""Fits an emitter's settings to a loop, so that each period has the same births."""

import math
from typing import Any

import numpy as np

from ...core.clock import RATE
from ...core.curve import Curve, Ranged, extremes
from ...engine.loop_time import loop_rate
from . import MAX_PARTICLES, Particles

_MAX_HOVER_PERIODS = 1.5
"""The longest life, in periods, of particles that hover.

In a loop, a particle shows one copy of itself for each period that it lives. The copies of one that
hovers would stand in a clump, so its life is cut to this, and more are born to make up for that.
"""

_RARE_BIRTHS = 0.7
"""With fewer births than this in a period, rounding up to one changes the rate noticeably."""


def sub_emitter_changes(layer: Particles, kept: float) -> dict[str, Any]:
    """Thin its bursts to the fraction `kept`, so that its capacity need drop nothing."""
    return {"capacity": MAX_PARTICLES, "burst": _thinned(layer.burst_count or 1, kept)}


def _thinned(burst: Ranged, kept: float) -> Any:
    """A burst's range times `kept`, but never thinned below one particle."""
    sizes = np.array(extremes(burst), float)
    return np.maximum(sizes * kept, np.minimum(sizes, 1))


def emitter_changes(layer: Particles, period: float, kept: float) -> dict[str, Any]:
    """Make whole numbers of births and bursts in a period, with about as many alive as before.

    `kept` is the fraction of the births that its capacity lets through.
    """
    interval = None if layer.repeats else layer.interval  # only endless bursts are part of a loop
    rate = layer.steady_rate * kept
    burst = _thinned(layer.burst_count, kept) if interval else np.zeros(2)
    life = np.array(extremes(layer.life), float)
    mean_life, hover_life = life.clip(0).mean(), _MAX_HOVER_PERIODS * period
    if mean_life > hover_life and rate and not interval and _hovers(layer, mean_life):
        rate, life = rate * mean_life / hover_life, life * _MAX_HOVER_PERIODS * period / mean_life
    changes = {
        "rate": min(loop_rate(rate, period), 1e9),
        "burst": burst,
        "interval": None,
        "repeats": None,
        "capacity": MAX_PARTICLES,
        "prewarm": 0,
        "delay": (layer.delay - layer.prewarm) % period,
    }

    old_gap = new_gap = 1.0  # the seconds between bursts or rare births, before and after fitting
    if interval and burst[1]:
        changes["interval"] = new_interval = max(1 / loop_rate(1 / interval, period), 1 / RATE)
        changes["delay"] = (layer.delay - layer.prewarm) * new_interval / interval % period
        if not rate:
            old_gap, new_gap = interval, new_interval
            changes |= _continuous_orbit(layer, old_gap, new_gap)
    elif 0 < rate * period < _RARE_BIRTHS:
        old_gap, new_gap = 1 / rate, period
    if old_gap != new_gap:
        # Lives that overlapped keep the same overlap. Others shrink only so as not to start to.
        life *= new_gap / old_gap if life[1] >= old_gap else min(new_gap / life[1], 1)
    return changes | {"life": life.clip(-3600, 3600)}


def _hovers(layer: Particles, life: float) -> bool:
    """Whether the particles fade in and out near where they are born, as fireflies do."""
    travel = np.abs(extremes(layer.speed)).mean() * life + math.hypot(*layer.gravity) * life**2 / 2
    fades = isinstance(layer.opacity, Curve) or isinstance(layer.size, Curve)
    return fades and not layer.links and travel < min(map(abs, layer.area or (0,))) / 2


def _continuous_orbit(layer: Particles, old_interval: float, new_interval: float) -> dict[str, Any]:
    """If each burst starts just where the last one has orbited to, fit `orbit` to keep it so."""
    (low, high), (count, _) = extremes(layer.orbit), extremes(layer.burst_count)
    degrees_apart = 360 / max(count if layer.even else 1, 1)
    places = low * old_interval / degrees_apart  # how far round each goes between bursts
    if low != high or isinstance(layer.orbit, Curve) or abs(places - round(places)) > 1e-3:
        return {}
    return {"orbit": degrees_apart * loop_rate(low / degrees_apart, new_interval)}
