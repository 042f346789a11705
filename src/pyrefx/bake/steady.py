"""An effect as it is once it has run for ever, with its births fitted to a period."""

import math
from typing import Any

import numpy as np

from ..clock import RATE
from ..curve import Curve, extremes
from ..effects.base import Effect, Layer
from ..effects.fire import Fire
from ..effects.particles import Particles
from ..effects.periodic import fitted
from ..effects.plasma import Plasma
from ..effects.room import Fixture, Room
from ..effects.smoke import Smoke
from ..effects.weather import Weather
from ..errors import located
from ..filters import Fade
from ..layers import Layers

_ECHOES = 1.5
"""A particle shows once for each period of its life. Those that hover would stand in a clump, so
they live at most this many, and more are born."""


def steady(effect: Effect, period: float, seconds: float) -> Effect:
    """`period` is a whole number of ticks, which are played in `seconds`."""
    layers: list[Layer] = []
    for part, plan in zip(effect.parts, effect.plans(), strict=True):
        layer = part.particles if isinstance(part, Smoke) else part
        if plan.generation:
            changes: dict[str, Any] = {"capacity": None, "rate": 0, "interval": None}
            changes |= {"repeats": None, "burst": getattr(layer, "burst_count", 0)}
        elif layer.ends:
            changes = {}
        else:
            changes = {"delay": layer.delay % period} | _changes(layer, period, seconds)
        with located("--loop"):
            layers.append(layer.replace(**changes))
    return Layers(layers=layers)


def _changes(layer: Layer, period: float, seconds: float) -> dict[str, Any]:
    match layer:
        case Particles():
            return _births(layer, period)
        case Fire():
            return {"delay": 0, "start": "lit" if layer.start == "match" else layer.start}
        case Room():
            return {"delay": 0, "fixtures": [_held(fixture) for fixture in layer.fixtures]}
        case Weather():
            return {"ease": 0, "volume": 0}
        case Fade():
            return {"time": 0}
        case Plasma(formula=formula) if formula and period != seconds:
            return {"formula": lambda x, y, t: formula(x, y, t * seconds / period)}
    return {}


def _held(fixture: Fixture) -> Fixture:
    """A door or vent stays as its last switch leaves it. What ever runs keeps running."""
    switches = len(fixture.switches)
    if fixture.kind in ("door", "vent"):
        return fixture.replace(on=fixture.on != bool(switches % 2), switches=())
    return fixture.replace(on=fixture.on or switches > 0, switches=())


def _births(layer: Particles, period: float) -> dict[str, Any]:
    """Whole numbers of births and bursts in a period, with about as many alive as before.

    Which births a `capacity` drops would not repeat, so they are thinned evenly in its place.
    """
    interval = None if layer.repeats else layer.interval
    rate, burst = layer.steady_rate, np.array(extremes(layer.burst_count)) * bool(interval)
    life = np.array(extremes(layer.life), float)
    lasts = life.clip(0).mean()
    crowd = rate * lasts + burst.mean() * max(lasts / (interval or math.inf), 1)
    if layer.capacity and crowd > layer.capacity:
        share = layer.capacity / crowd
        rate, burst = rate * share, np.maximum(burst * share, min(burst[1], 1))
    if lasts > _ECHOES * period and rate and not interval and _hovers(layer, lasts):
        rate, life = rate * lasts / (_ECHOES * period), life * _ECHOES * period / lasts
    changes = {"rate": fitted(rate, period), "burst": burst, "interval": None, "repeats": None}
    changes |= {"capacity": None, "prewarm": 0, "delay": (layer.delay - layer.prewarm) % period}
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
