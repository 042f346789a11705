"""Fits an emitter's settings to a loop, so that each period has the same births."""

import math
from typing import Any

import numpy as np

from ...core.clock import RATE
from ...core.curve import Curve, Ranged, extremes
from ...engine.loop_time import fitted
from . import MAX_PARTICLES, Particles

_ECHOES = 1.5
"""A particle shows once for each period of its life. Those that hover would stand in a clump, so
they live at most this many, and more are born."""


def of_sub_emitter(layer: Particles, share: float) -> dict[str, Any]:
    """Its bursts are thinned to this fraction, so that its capacity need drop nothing."""
    return {"capacity": MAX_PARTICLES, "burst": _thinned(layer.burst_count or 1, share)}


def _thinned(burst: Ranged, share: float) -> Any:
    sizes = np.array(extremes(burst), float)
    return np.maximum(sizes * share, np.minimum(sizes, 1))


def of_emitter(layer: Particles, period: float, share: float) -> dict[str, Any]:
    """Whole numbers of births and bursts in a period, with about as many alive as before."""
    interval = None if layer.repeats else layer.interval
    rate, burst = layer.steady_rate * share, _thinned(layer.burst_count, share) * bool(interval)
    life = np.array(extremes(layer.life), float)
    lasts = life.clip(0).mean()
    if lasts > _ECHOES * period and rate and not interval and _hovers(layer, lasts):
        rate, life = rate * lasts / (_ECHOES * period), life * _ECHOES * period / lasts
    changes = {
        "rate": min(fitted(rate, period), 1e9),
        "burst": burst,
        "interval": None,
        "repeats": None,
    }
    changes |= {"capacity": MAX_PARTICLES, "prewarm": 0}
    changes["delay"] = (layer.delay - layer.prewarm) % period
    before = after = 1.0
    if interval and burst[1]:
        changes["interval"] = spaced = max(1 / fitted(1 / interval, period), 1 / RATE)
        changes["delay"] = (layer.delay - layer.prewarm) * spaced / interval % period
        if not rate:
            before, after = interval, spaced
            changes |= _relayed_orbit(layer, before, after)
    elif 0 < rate * period < 0.7:
        before, after = 1 / rate, period
    # Lives that overlapped do so as often as before; others only must not come to.
    if before != after:
        life *= after / before if life[1] >= before else min(after / life[1], 1)
    return changes | {"life": life.clip(-3600, 3600)}


def _hovers(layer: Particles, life: float) -> bool:
    """Whether they fade in and out near where they are born, as fireflies do."""
    way = np.abs(extremes(layer.speed)).mean() * life + math.hypot(*layer.gravity) * life**2 / 2
    fades = isinstance(layer.opacity, Curve) or isinstance(layer.size, Curve)
    return fades and not layer.links and way < min(map(abs, layer.area or (0,))) / 2


def _relayed_orbit(layer: Particles, before: float, after: float) -> dict[str, Any]:
    """If each burst starts just where the last one has orbited to, keep it so."""
    (low, high), (count, _) = extremes(layer.orbit), extremes(layer.burst_count)
    apart = 360 / max(count if layer.even else 1, 1)
    places = low * before / apart
    if low != high or isinstance(layer.orbit, Curve) or abs(places - round(places)) > 1e-3:
        return {}
    return {"orbit": apart * fitted(low / apart, after)}
