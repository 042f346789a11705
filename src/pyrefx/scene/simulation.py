"""A scene's running state: how its effects are started, changed, stepped and released."""

import contextlib
import hashlib
import math
from collections.abc import Callable, Collection, Iterable
from typing import Any, TypeVar

from ..core import validation
from ..core.clock import RATE, Clock
from ..core.geometry import Point, PointLike
from ..core.recovery import Recoverable, guarded
from ..engine import prewarm
from ..engine.context import SimulationContext
from ..engine.effect import MAX_LAYERS, Effect
from ..engine.filter_pool import FilterPool
from ..engine.plan import Plan
from ..engine.pool import Pool, RunningLayer, Timing
from ..engine.running_effect import RunningEffect
from .actor_table import ActorTable
from .draw_order import DrawOrder
from .host_sprites import HostSprites
from .hot_reload import HotReloader
from .sorting_layers import SortingLayers

_Result = TypeVar("_Result")


class Simulation(Recoverable):
    """Owns a scene's clock, pools and actors. It draws nothing, and validates no arguments.

    If an exception such as Ctrl-C cuts a `guarded` method short, the next one calls `_rebuild`.
    """

    def __init__(self, y_up: bool, y_sorted: bool, loop_period: float) -> None:
        self.y_sign = -1.0 if y_up else 1.0
        """Multiplies the game's y to give the internal y, which points down."""
        self.y_sorted = y_sorted
        """Whether every effect is sorted by its y, as in a world."""
        self.loop_period = loop_period
        """The seconds after which its effects repeat, if it is being baked as a loop; else 0."""
        self.context = SimulationContext(y_up)
        self.clock = Clock()
        self.sorting_layers = SortingLayers()
        self.actors = ActorTable()
        self.host_sprites: HostSprites | None = None
        self.watcher: HotReloader | None = None
        """Reloads effects from their files, once the game has called `Scene.watch`."""
        self.before_start: Callable[[Effect], None] | None = None
        """Called before any of an effect's layers starts."""
        self._pools: dict[Plan, Pool] = {}
        self._draw_order: DrawOrder | None = None
        """`None` when it must be made again."""
        self._hidden_by_reload: set[RunningEffect] = set()
        """Effects that a watched file has hidden or ended. Its next save may bring them back."""
        self._restarting: set[RunningEffect] = set()
        """Effects that `_rebuild` has taken out of their pools, and has yet to finish with."""
        self._previews: dict[Pool, int] = {}
        """Pools with an instance that has no picture yet, and the last tick at which that is so."""

    @property
    def time(self) -> float:
        """The seconds that have been simulated."""
        return self.clock.now / RATE

    @property
    def pools(self) -> Collection[Pool]:
        """Every pool, in the order of stepping: each comes before those of its sub-emitters."""
        return self._pools.values()

    def internal_point(self, name: str, point: PointLike) -> Point:
        """A game's point or direction, checked, and with y pointing down."""
        x, y = validation.pair(name, point)
        return x, y * self.y_sign

    @guarded
    def effects(self) -> set[RunningEffect]:
        """The effects that have at least one layer running."""
        return self._effects()

    def _effects(self) -> set[RunningEffect]:
        running = {owner for pool in self._pools.values() for owner in pool.owners.values()}
        return running | self._restarting

    @guarded
    def start(self, running: RunningEffect) -> None:
        """Start each of an effect's layers that is not running, and undo a stop of the others."""
        now, watcher = self.clock.now, self.watcher
        for pool, slot in running.layers:
            pool.resume(slot, now)
            self.request_preview(pool)
        if watcher and not running.layers:
            running.effect = _adapted(running, watcher.latest(running.given))
        plans, started = running.effect.plans(), running.layers_by_number()
        running.began, running.stopped, running.removed = now, None, False
        missing = (number for number in range(len(plans)) if number not in started)
        new = self._add_layers(running, missing, self.context)
        if any(pool.plan.prewarm_ticks for pool, _ in new.values()):
            prewarm.resimulate(new, plans, (now, now), self.context.for_replay(), self.release)
        if watcher and not running.layers and not any(part.ends for part in running.effect.parts):
            self._hidden_by_reload.add(running)

    def abandon(self, running: RunningEffect) -> None:
        """Drop an effect whose spawn raised an exception. The next call releases its layers."""
        running.removed = True
        self._interrupted |= bool(running.layers)

    def _add_layers(
        self, running: RunningEffect, numbers: Iterable[int], context: SimulationContext
    ) -> dict[int, RunningLayer]:
        """Start the layers with these numbers, as from the time that their effect began."""
        if self.before_start:
            self.before_start(running.effect)
        plans, new = running.effect.plans(), {}
        for number in numbers:
            if not (plan := plans[number]).plays:
                continue
            pool = self._pools.get(plan) or self._new_pool(plan)
            seed = hashlib.blake2b(repr((running.seed, number)).encode(), digest_size=7).digest()
            order = running.sorting_layer, running.depth, running.serial * MAX_LAYERS + number
            new[number] = pool, pool.add(running, int.from_bytes(seed), running.began, *order)
        all_layers = running.layers_by_number() | new
        for number, (pool, slot) in new.items():
            running.apply_to(pool, slot)
            pool.begin(slot, context)
            pool.link(slot, number, all_layers)
            self.request_preview(pool)
        running.layers += new.values()  # last, so that a half-made layer is never listed
        self.invalidate_draw_order()
        if any(isinstance(pool, FilterPool) or len(pool.owners) == 1 for pool, _ in new.values()):
            self.context.index_pools(self._pools.values())
        return new

    def _new_pool(self, plan: Plan) -> Pool:
        pool = plan.looping_pool(self.loop_period) if self.loop_period else plan.new_pool()
        pools = [*self._pools.items(), (plan, pool)]
        self._pools = dict(sorted(pools, key=lambda item: item[0].sub_emitter_depth))
        return pool

    def change(self, running: RunningEffect, effect: Effect) -> None:
        """Replace each of an effect's layers that differs, and bring the new ones up to now."""
        self._switch_to(running, self.watcher.latest(effect) if self.watcher else effect)
        running.given = effect

    @guarded
    def _switch_to(self, running: RunningEffect, effect: Effect) -> None:
        """Give a running effect a new description, or keep its old one if that fails."""
        before = running.effect
        try:
            self._replace_layers(running, _adapted(running, effect))
        except BaseException:
            running.effect = before  # otherwise `_rebuild` would try the new one again
            raise

    def _replace_layers(self, running: RunningEffect, effect: Effect) -> None:
        """Swap the layers whose plans differ for new ones, and simulate those up to now."""
        old_plans, plans, old = running.effect.plans(), effect.plans(), running.layers_by_number()
        running.effect = effect
        if running.removed:
            return
        same = {
            n for n, (was, plan) in enumerate(zip(old_plans, plans, strict=False)) if was is plan
        }
        replaced = {number: layer for number, layer in old.items() if number not in same}
        changed = (number for number in range(len(plans)) if number not in same)
        new = self._add_layers(running, changed, self.context.for_replay())
        span = running.began, self.clock.now
        prewarm.migrate_layers(replaced, new, span)
        for pool, slot in replaced.values():
            self.release(pool, slot)
        prewarm.resimulate(new, plans, span, self.context.for_replay(), self.release)
        if any(plan.wind for plan in set(old_plans) ^ set(plans)):
            self.context.replay_wind(self.clock.tick, prewarm.FULL_REPLAY_TICKS)

    def _reload(self, watcher: HotReloader) -> None:
        """Switch each effect to the latest version of its files."""
        hidden = self._hidden_by_reload
        for running in sorted(self._effects() | hidden, key=lambda running: running.serial):
            if (effect := watcher.latest(running.given)) is not running.effect:
                self._switch_to(running, effect)
                (hidden.discard if running.layers else hidden.add)(running)

    def stop(self, running: RunningEffect) -> None:
        """Let an effect finish."""
        self._hidden_by_reload.discard(running)
        if running.stopped is None:
            running.stopped = self.clock.now
        for pool, slot in running.layers:
            pool.stop(slot, self.clock.now)

    def remove(self, effects: Collection[RunningEffect]) -> None:
        """Take effects out at once."""
        for running in effects:
            running.removed = True  # first, so that a pending rebuild does not restart them
        self._hidden_by_reload.difference_update(effects)
        self._release_all(effects)

    def clear(self, kept: Iterable[RunningEffect] = ()) -> None:
        """Remove every effect except those in `kept`."""
        self.remove((self._effects() | self._hidden_by_reload).difference(kept))

    @guarded
    def _release_all(self, effects: Iterable[RunningEffect]) -> None:
        for running in effects:
            for pool, slot in list(running.layers):
                self.release(pool, slot)

    def release(self, pool: Pool, slot: int) -> None:
        """Free one running layer, and drop its pool if that is now empty."""
        pool.owners[slot].layers.remove((pool, slot))
        pool.release(slot)
        if not pool.owners:
            self._pools.pop(pool.plan, None)
            self._previews.pop(pool, None)
        if isinstance(pool, FilterPool) or not pool.owners:
            self.context.index_pools(self._pools.values())
        self.invalidate_draw_order()

    @guarded
    def advance(self, seconds: float) -> None:
        """Move the clock on, and step each pool through the ticks that have passed."""
        if self.watcher and self.watcher.poll():
            self._reload(self.watcher)
        before = self.clock.now
        self.clock.add(seconds)
        now, context = self.clock.now, self.context
        if context.tracks_footsteps and math.floor(now) > math.floor(before):
            context.footstep_sprites = [self.actors.sprites] if self.actors.actors else []
            context.footstep_sprites += (
                [self.host_sprites.feet(before / RATE)] if self.host_sprites else []
            )
        timings = {pool.timing for pool in self._pools.values()}
        if Timing.STATELESS in timings:
            self._step(Timing.STATELESS, math.floor(now) - 1, math.floor(now))
        if Timing.STEPPED in timings:
            self._step(Timing.STEPPED, math.floor(before), math.floor(now))
        if Timing.INTERPOLATED in timings:
            self._step(Timing.INTERPOLATED, math.ceil(before), math.ceil(now))

    def _step(self, timing: Timing, start: int, end: int) -> None:
        """Step the pools that have this timing through each tick after `start`, up to `end`."""
        for tick in range(start + 1, end + 1):
            pools = [pool for pool in self._pools.values() if pool.timing is timing]
            if not pools:
                break
            self.context.update_wind(tick, timing is Timing.STEPPED)
            for pool in pools:
                for slot in pool.step(tick, end + 1 - tick, self.context):
                    self.release(pool, slot)

    def draw_order(self) -> DrawOrder:
        """The running layers, sorted. Call it inside `with_previews`."""
        if self._draw_order is None:
            has_actors = bool(self.actors.actors)
            self._draw_order = DrawOrder(self.pools, self.context, self.y_sorted, has_actors)
        return self._draw_order

    def invalidate_draw_order(self) -> None:
        """Call this when a layer or an actor comes or goes, or a layer's depth changes."""
        self._draw_order = None

    def request_preview(self, pool: Pool) -> None:
        """Preview this pool's new instances in each draw, until stepping gives them a picture."""
        if ticks := pool.ticks_to_show:
            self._previews[pool] = pool.tick_at(self.clock.now) + ticks - 1

    @guarded
    def with_previews(self, draw: Callable[..., _Result], *arguments: Any) -> _Result:
        """Call `draw(*arguments)`, with new layers stepped ahead as `Pool.preview` describes."""
        if not self._previews:
            return draw(*arguments)
        now = self.clock.now
        due = {pool: last for pool, last in self._previews.items() if pool.tick_at(now) <= last}
        self._previews = {}  # `draw` may call this again, as an OpenGL host does for a world
        try:
            with contextlib.ExitStack() as previews:
                for pool in due:
                    previews.enter_context(pool.preview(now, self.context))
                return draw(*arguments)
        finally:
            self._previews = due

    @guarded
    def protected(self, action: Callable[..., _Result], *arguments: Any) -> _Result:
        """Call a function that changes the pools or actors. If it raises, they are rebuilt."""
        return action(*arguments)

    def recover(self) -> None:
        """Rebuild now, if an earlier call was cut short by an exception."""
        self._recover()

    def _rebuild(self) -> None:
        """Start every effect again in new pools, and simulate it up to now, as `change` does."""
        if self.host_sprites:
            renewed = HostSprites(self.y_sign, self.context.has_host_sprites)
            renewed.sprites, self.host_sprites = self.host_sprites.sprites, renewed
        self._restarting |= self._effects()
        self._pools, self._previews, self._draw_order = {}, {}, None
        self.context.index_pools(())
        self.actors.repair()
        now, started = self.clock.now, []
        for running in sorted(self._restarting, key=lambda running: running.serial):
            old, abandoned, running.layers = running.layers_by_number(), running.layers, []
            if not running.removed:
                numbers, span = range(len(running.effect.parts)), (running.began, now)
                try:
                    new = self._add_layers(running, numbers, self.context.for_replay())
                except MemoryError:
                    running.removed = True  # otherwise every later call would fail on it too
                    raise
                prewarm.migrate_layers(old, new, span)
                started.append((new, running.effect.plans(), span))
            for pool, slot in abandoned:
                pool.release(slot)
        # Resimulate only once all have started, so that each is affected by the weather.
        for new, plans, span in started:
            prewarm.resimulate(new, plans, span, self.context.for_replay(), self.release)
        self._restarting = set()


def _adapted(running: RunningEffect, effect: Effect) -> Effect:
    return running.adapt(effect) if running.adapt else effect
