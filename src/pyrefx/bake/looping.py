"""Seamless loops: a scene whose inputs repeat, run in until its state does too."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from .. import checks
from ..clock import RATE
from ..effects.base import Effect
from ..effects.particles import Particles
from ..effects.pool import Pool
from ..effects.room import Room
from ..effects.room.looping import WARM
from ..errors import Error
from ..handle import Handle
from ..scene import Scene
from . import lengths
from .steady import steady

MAX_SECONDS = 600
MAX_RUN_IN = 600
_PHASES = 256


class _Looping(Scene):
    """Its effects are steady, and repeat after `ticks`, which are played in `seconds`."""

    def __init__(self, ticks: int, seconds: float, *arguments: Any) -> None:
        self._period, self._seconds = ticks / RATE, seconds
        self._steady: dict[int, tuple[Effect, Effect]] = {}
        super().__init__(*arguments)

    def spawn(self, effect: Effect, *arguments: Any, **options: Any) -> Handle:
        if id(effect) not in self._steady:
            self._steady[id(effect)] = effect, steady(effect, self._period, self._seconds)
        handle = super().spawn(self._steady[id(effect)][1], *arguments, **options)
        for pool, slot in list(handle._parts):
            if pool.effect.ends and not pool.plan.generation:
                self._release(pool, slot)
        return handle


class Playback:
    """A scene that has been run in. Its clock goes back by a period at the end of each."""

    def __init__(self, scene: Scene, ticks: int, seconds: float) -> None:
        self.scene, self._lap, self._seconds = scene, ticks * _PHASES, seconds
        self._time, self._played = 0.0, 0

    def advance(self, seconds: float) -> None:
        self._time += checks.number("seconds", seconds, 0)
        # No frame falls just this far between two phases, so each period's are rounded alike.
        wanted = math.floor(self._time / self._seconds * self._lap + 0.4871)
        while self._played < wanted:
            step = min(wanted - self._played, self._lap - self._played % self._lap)
            self.scene.advance(step / _PHASES / RATE)
            self._played += step
            if self._played % self._lap == 0:
                self.scene._clock.tick -= self._lap // _PHASES

    def draw(self, target: Any, camera: Any = (0, 0)) -> None:
        self.scene.draw(target, camera)


@dataclass(frozen=True)
class Loop:
    count: int
    """Its frames."""
    seconds: float
    start: Callable[[], Playback]
    """Makes a fresh scene, at the first frame."""

    @property
    def times(self) -> Sequence[float]:
        """When to draw each frame, from the start."""
        return [self.seconds * number / self.count for number in range(self.count)]


def plan(effect: Effect, seed: int, seconds: float | None, fps: float) -> Loop:
    """A loop of about `seconds`, or of a length that suits the effect."""
    if not isinstance(effect, Effect):
        raise Error("--loop: a map cannot be looped. Leave --loop out, or loop its effects.")
    parts = zip(effect.parts, effect.plans(), strict=True)
    endless = [(part, plan) for part, plan in parts if not (part.ends or plan.generation)]
    if not endless:
        raise Error(
            "--loop: this effect ends by itself, so has no loop. Leave --loop out to bake it once."
        )
    checks.number("--fps", fps, 0.01, 1000)
    if seconds is None:
        count = lengths.choose([plan for _, plan in endless], fps)
    else:
        count = max(round(checks.number("--seconds", seconds, 0, MAX_SECONDS) * fps), 1)
    length = count / fps
    # A checkerboard that swaps at each tick needs an even number of them.
    pair = 1 + any(getattr(part, "checker", "") == "swap" for part, _ in endless)
    ticks = pair * max(round(length * RATE / pair), 1)
    lengths.check_formulas([plan for _, plan in endless], length)

    def fresh() -> Scene:
        scene = _Looping(ticks, length, seed)
        scene.spawn(effect)
        return scene

    run_in, laps = _settle(fresh(), ticks)

    def start() -> Playback:
        scene = fresh()
        scene.advance(run_in / RATE)
        playback = Playback(scene, ticks, length)
        playback.advance(laps * length)
        return playback

    return Loop(count, length, start)


def _settle(scene: Scene, ticks: int) -> tuple[int, int]:
    """The ticks, and then the periods, that a scene must run before it repeats exactly."""
    pools = list(scene._pools.values())
    longest: dict[int, float] = {}
    for pool in pools:
        generation = pool.plan.generation
        longest[generation] = max(longest.get(generation, 0), _run_in(pool, ticks / RATE))
    delay = max((pool.effect.delay for pool in pools if not pool.plan.generation), default=0)
    if sum(pool_life for pool_life in longest.values()) > MAX_RUN_IN + len(longest) * ticks / RATE:
        raise Error(
            f"--loop: the effect takes over {MAX_RUN_IN} s to reach full swing. Shorten its "
            "particles' life, or speed up its fire."
        )
    run_in = math.ceil((delay + sum(longest.values())) * RATE) + 2 * (len(longest) - 1)

    def memory() -> tuple[Any, ...]:
        return scene._world.breeze, *(pool.memory() for pool in pools)

    if not (scene._world.weathers or any(memory()[1:])):
        return run_in, 0
    scene.advance(run_in / RATE)
    playback = Playback(scene, ticks, 1)
    for laps in range(MAX_RUN_IN * RATE // ticks + 2):
        before = memory()
        playback.advance(1)
        if memory() == before:
            return run_in, laps
    raise Error("--loop: the fire does not settle into a loop. Try another --seconds or --seed.")


def _run_in(pool: Pool, period: float) -> float:
    """The seconds until it repeats, or for a fire until it may, once what sets it off does."""
    effect, plan = pool.effect, pool.plan
    if isinstance(effect, Room):
        return WARM + period
    if not isinstance(effect, Particles):
        return plan.run_in
    seconds = plan.run_in + effect.prewarm + 2 / RATE
    if plan.generation:  # the count of births, which these read, is right from the next period on
        return seconds + effect.delay + period * bool(effect.even or effect.picture)
    return seconds
