"""Seamless loops: a scene whose inputs repeat, run in until its state does too."""

import functools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from ..core import validation
from ..core.clock import PHASES, RATE
from ..core.errors import Error, error_context
from ..draw.passes import RenderPass
from ..engine.effect import Effect, Filter
from ..engine.pool import Plan
from ..scene.handle import Handle, running_effect
from ..scene.scene import Scene
from ..world.world import World
from . import loop_length
from .frame_times import frame_times
from .maps import BareMap, MapShow
from .steady_state import MAX_WARM_UP, steady

MAX_SECONDS = 600


class _Period:
    """A whole number of ticks, which are played a little faster or slower, in `seconds`."""

    def __init__(self, ticks: int, seconds: float) -> None:
        self.ticks, self.seconds = ticks, seconds
        self.steady = functools.cache(lambda effect: steady(effect, ticks / RATE, seconds))


class _Looping(Scene):
    """It spawns the steady form of each effect, without the layers that end."""

    def __init__(self, period: _Period, *arguments: Any, **options: Any) -> None:
        self._loop_period, self._steady = period.ticks / RATE, period.steady
        super().__init__(*arguments, **options)

    def spawn(self, effect: Effect, *arguments: Any, **options: Any) -> Handle:
        handle = super().spawn(self._steady(effect), *arguments, **options)
        for pool, slot in list(running_effect(handle).layers):
            if pool.effect.ends and not pool.plan.sub_emitter_depth:
                self.simulation.release(pool, slot)
        return handle


class _LoopingWorld(_Looping, World):
    pass


class _Tiles(Scene):
    """Lends its clock to a map that has no effects."""

    def __init__(self, bare: BareMap) -> None:
        super().__init__(0)
        self._bare = bare

    def draw(self, target: Any, camera: Any = (0, 0), **_options: Any) -> None:
        self._bare.time = self.time
        self._bare.draw(target, camera)


class Playback:
    """A scene that has been run in. Its clock goes back by a period at the end of each."""

    def __init__(self, scene: Scene, period: _Period) -> None:
        self.scene, self._period = scene, period
        self._time, self._played = 0.0, 0

    def advance(self, seconds: float) -> None:
        self._time += validation.number("seconds", seconds, 0)
        lap = self._period.ticks * PHASES
        # No frame falls just this far between two phases, so each period's are rounded alike.
        wanted = math.floor(self._time / self._period.seconds * lap + 0.487123)
        while self._played < wanted:
            step = min(wanted - self._played, lap - self._played % lap)
            self.scene.advance(step / PHASES / RATE)
            self._played += step
            if self._played % lap == 0:
                self.scene.simulation.clock.tick -= self._period.ticks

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
        return frame_times(0, self.count, self.count / self.seconds)


def plan(subject: Effect | MapShow, seed: int, seconds: float | None, fps: float) -> Loop:
    """A loop of about `seconds`, or of a length that suits the effect or map."""
    validation.number("--fps", fps, 0.01, 1000)
    if seconds is not None and validation.number("--seconds", seconds, 0) > MAX_SECONDS:
        raise Error(f"--seconds: a loop may last {MAX_SECONDS} s, not {seconds:g}. Shorten it.")
    endless = _endless(subject, seed)
    if seconds is None:
        count = loop_length.choose(
            endless, fps, subject.beats if isinstance(subject, MapShow) else ()
        )
    else:
        count = max(round(seconds * fps), 1)
    with error_context("--loop"):
        for each in endless:
            each.check_loop(count / fps)
    multiple = math.lcm(*(each.loop_tick_multiple for each in endless))
    period = _Period(multiple * max(round(count / fps * RATE / multiple), 1), count / fps)
    fresh = _staged(subject, seed, period)
    ticks, laps = _settle(fresh(), period)

    def start() -> Playback:
        scene = fresh()
        scene.advance(ticks / RATE)
        playback = Playback(scene, period)
        playback.advance(laps * period.seconds)
        return playback

    return Loop(count, period.seconds, start)


def _endless(subject: Effect | MapShow, seed: int) -> list[Plan]:
    """The plans of the layers that keep going of their own accord."""
    if isinstance(subject, MapShow):
        world = subject.start(seed)
        pools = world.simulation.pools if isinstance(world, World) else ()
        return [
            pool.plan for pool in pools if not (pool.effect.ends or pool.plan.sub_emitter_depth)
        ]
    own = [(part, plan) for part, plan in subject.active() if not plan.sub_emitter_depth]
    endless = [(part, plan) for part, plan in own if not part.ends]
    # An explosion is no less a one-shot for having a glow over it.
    if len(endless) < len(own) and all(
        isinstance(part, Filter)
        and part.render_pass in (RenderPass.HAZE, RenderPass.POST_PROCESS, RenderPass.OVERLAY)
        for part, _ in endless
    ):
        raise Error(
            "--loop: this effect ends by itself, so has no loop. Leave --loop out to bake it once."
        )
    return [plan for _, plan in endless]


def _staged(subject: Effect | MapShow, seed: int, period: _Period) -> Callable[[], Scene]:
    """The function that makes its looping scene, not yet run in."""
    if isinstance(subject, MapShow):
        show = MapShow(*subject.given, period=period.ticks / RATE)
        show.whole = subject.whole

    def fresh() -> Scene:
        if isinstance(subject, MapShow):
            context = show.start(seed, make=functools.partial(_LoopingWorld, period))
            return _Tiles(context) if isinstance(context, BareMap) else context
        scene = _Looping(period, seed)
        scene.spawn(subject)
        return scene

    return fresh


def _settle(scene: Scene, period: _Period) -> tuple[int, int]:
    """The ticks, and then the periods, that a scene must run before it repeats exactly."""
    pools, longest = list(scene.simulation.pools), {0: 0}
    for pool in pools:
        generation = pool.plan.sub_emitter_depth
        longest[generation] = max(
            longest.get(generation, 0), pool.plan.ticks_until_periodic(period.ticks)
        )
    delay = max((pool.effect.delay for pool in pools if not pool.plan.sub_emitter_depth), default=0)
    ticks = math.ceil(delay * RATE) + sum(longest.values())

    def memory() -> list[Any]:
        return [scene.simulation.context.breeze, *(pool.memory() for pool in pools)]

    if not (scene.simulation.context.weathers or any(scene.wind) or any(memory()[1:])):
        return ticks, 0
    scene.advance(ticks / RATE)
    playback = Playback(scene, period)
    for laps in range(MAX_WARM_UP * RATE // period.ticks + 2):
        before = memory()
        playback.advance(period.seconds)
        if memory() == before:
            return ticks, laps
    raise Error(
        f"--loop: the fire has not begun to repeat after {MAX_WARM_UP} s. Speed it up, or try "
        "another --seconds or --seed."
    )
