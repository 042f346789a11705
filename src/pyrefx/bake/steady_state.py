"""An effect as it is once it has run for ever, with its births fitted to a period."""

import math
from pathlib import Path
from typing import Any

import numpy as np

from ..composite import Layers
from ..core.clock import RATE
from ..core.curve import Curve, Ranged, extremes
from ..core.errors import Error, error_context
from ..effects.fire import Fire
from ..effects.particles import MAX_PARTICLES, Particles
from ..effects.plasma import Plasma
from ..effects.room import Fixture, Room
from ..effects.smoke import Smoke
from ..engine.effect import Effect, Layer
from ..engine.loop_time import fitted
from ..environment.weather import Weather
from ..filters import Fade
from ..scene.scene import Scene

MAX_WARM_UP = 600

_ECHOES = 1.5
"""A particle shows once for each period of its life. Those that hover would stand in a clump, so
they live at most this many, and more are born."""


def steady(effect: Effect, period: float, seconds: float) -> Effect:
    """`period` is a whole number of ticks, which are played in `seconds`."""
    layers: list[Layer] = []
    for part, plan, share in zip(effect.parts, effect.plans(), _shares(effect), strict=True):
        layer = part.particles if isinstance(part, Smoke) else part
        changes: dict[str, Any] = {}
        if isinstance(layer, Particles) and plan.sub_emitter_depth:
            changes = {"capacity": MAX_PARTICLES, "burst": _thinned(layer.burst_count or 1, share)}
        elif layer.ends or not plan.plays:
            pass
        elif isinstance(layer, Particles):
            changes = _births(layer, period, share)
        else:
            changes = {"delay": layer.delay % period} | _changes(layer, period, seconds)
        with error_context("--loop"):
            layers.append(layer.updated(**changes))
    return Layers.from_table({"layers": layers}, Path())


def _changes(layer: Layer, period: float, seconds: float) -> dict[str, Any]:
    match layer:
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
        return fixture.updated(on=fixture.on != bool(switches % 2), switches=())
    return fixture.updated(on=fixture.on or switches > 0, switches=())


def warm_up(effect: Effect) -> float:
    """The seconds that its endless layers take to reach full swing, delays of their start aside."""
    longest: dict[int, float] = {}
    for part, plan in effect.active():
        if isinstance(part, Fire | Particles | Smoke) and (plan.sub_emitter_depth or not part.ends):
            own = (
                plan.warm_up
                + getattr(part, "prewarm", 0)
                + part.delay * bool(plan.sub_emitter_depth)
            )
            longest[plan.sub_emitter_depth] = max(longest.get(plan.sub_emitter_depth, 0), own)
    if (seconds := sum(longest.values())) > MAX_WARM_UP:
        raise Error(
            f"--loop: the effect takes {seconds:,.0f} s to reach full swing, past the limit of "
            f"{MAX_WARM_UP}. Shorten its particles' life, or speed up its fire."
        )
    return seconds


def _shares(effect: Effect) -> list[float]:
    """The share of each layer's births that its capacity lets through, found by playing it.

    Which ones are dropped would not repeat, so a loop thins them evenly in its place.
    """
    seconds, shares = max(warm_up(effect), 2), [1.0] * len(effect.parts)
    if not any(part.links or getattr(part, "capacity", None) for part in effect.parts):
        return shares
    scene, plans = Scene(0), effect.plans()
    undelayed = [
        part.updated(delay=part.delay * bool(plan.sub_emitter_depth))
        for part, plan in zip(effect.parts, plans, strict=True)
    ]
    trial = Layers.from_table({"layers": undelayed}, Path())
    parts: dict[int, Any] = scene.spawn(trial)._numbered()
    scene.advance(seconds)
    counted = {n: part for n, part in parts.items() if isinstance(effect.parts[n], Particles)}
    before = {n: pool.tally(slot) for n, (pool, slot) in counted.items()}
    scene.advance(seconds)
    for number, (pool, slot) in counted.items():
        born, dropped = np.subtract(pool.tally(slot), before[number]).tolist()
        shares[number] = max(born, 1) / (max(born, 1) + dropped)
    return shares


def _thinned(burst: Ranged, share: float) -> Any:
    sizes = np.array(extremes(burst), float)
    return np.maximum(sizes * share, np.minimum(sizes, 1))


def _births(layer: Particles, period: float, share: float) -> dict[str, Any]:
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
