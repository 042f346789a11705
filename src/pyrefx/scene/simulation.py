"""The inside of a scene: its pools, and how effects are started, changed, stepped and let go."""

import contextlib
import hashlib
from collections.abc import Callable, Iterable
from typing import Any

from ..composite import MAX_LAYERS
from ..core.clock import Clock
from ..core.recovery import Recoverable, guarded
from ..draw.primitives import ParticleBatch
from ..engine import prewarm
from ..engine.context import SimulationContext
from ..engine.effect import Effect
from ..engine.filter_pool import FilterPool
from ..engine.pool import Plan, Pool, RunningLayer, Timing
from .actor_table import ActorTable
from .draw_order import DrawOrder
from .handle import Handle
from .hot_reload import Watcher


class Runner(Recoverable):
    """The base of `Scene`. None of it is for games, and it checks no arguments."""

    _y_sorted = False
    """Whether effects are sorted by their y."""
    _period = 0.0
    """The seconds after which its effects repeat, if it is being baked as a loop."""

    def __init__(self, y_up: bool) -> None:
        self._context = SimulationContext(y_up)
        self._clock = Clock()
        self._pools: dict[Plan, Pool] = {}
        self._sorted: DrawOrder | None = None
        self._actor_table = ActorTable()
        self._watcher: Watcher | None = None
        self._dormant: set[Handle] = set()
        """Those that a watched file has hidden or ended, which its next save may bring back."""
        self._restarting: set[Handle] = set()
        """Those that `_rebuild` has taken out of their pools, until it has finished."""
        self._newborn: dict[Pool, int] = {}
        """Pools with an instance that has no picture yet, and the last tick at which that is so."""

    def _admit(self, effect: Effect) -> None:
        """Called before any of an effect's layers starts."""

    def _suited(self, handle: Handle, effect: Effect) -> Effect:
        """What a handle plays when it is given this description."""
        return effect

    def _add(
        self, handle: Handle, numbers: Iterable[int], context: SimulationContext
    ) -> dict[int, RunningLayer]:
        """Start these layers of an effect, as from the time that it began."""
        self._admit(handle.effect)
        plans, fresh = handle.effect.plans(), {}
        for number in numbers:
            if not (plan := plans[number]).plays:
                continue
            if plan not in self._pools:
                period = self._period
                self._pools[plan] = plan.looping_pool(period) if period else plan.new_pool()
                self._pools = dict(
                    sorted(self._pools.items(), key=lambda item: item[0].sub_emitter_depth)
                )
            pool = self._pools[plan]
            own = hashlib.blake2b(repr((handle._seed, number)).encode(), digest_size=7).digest()
            order = handle._sort_key, handle.depth, handle._serial * MAX_LAYERS + number
            fresh[number] = pool, pool.add(handle, int.from_bytes(own), handle._began, *order)
        running = handle._numbered() | fresh
        for number, (pool, slot) in fresh.items():
            handle._dress(pool, slot)
            pool.begin(slot, context)
            pool.link(slot, number, running)
            self._show_at_once(pool)
        handle._parts += fresh.values()  # only now, so that a handle's parts are always complete
        self._reorder()
        if any(isinstance(pool, FilterPool) or len(pool.owners) == 1 for pool, _ in fresh.values()):
            self._context.index_pools(self._pools.values())
        return fresh

    def _show_at_once(self, pool: Pool) -> None:
        """Preview what is about to start in this pool, until a step has given it a picture."""
        if ticks := pool.ticks_to_show:
            self._newborn[pool] = pool.tick_at(self._clock.now) + ticks - 1

    @guarded
    def _show(self, draw: Callable[..., None], *arguments: Any) -> None:
        """Call a function that draws the scene, with previews of what has only just started."""
        if not self._newborn:
            draw(*arguments)
            return
        now = self._clock.now
        due = {pool: last for pool, last in self._newborn.items() if pool.tick_at(now) <= last}
        self._newborn = {}  # `draw` may come here again, as an OpenGL host does for a world
        try:
            with contextlib.ExitStack() as previews:
                for pool in due:
                    previews.enter_context(pool.preview(now, self._context))
                draw(*arguments)
        finally:
            self._newborn = due

    @guarded
    def _start(self, handle: Handle) -> None:
        """Start each of an effect's layers that is not running."""
        for pool, slot in handle._parts:
            pool.resume(slot, self._clock.now)
            self._show_at_once(pool)
        if self._watcher and handle.done:
            handle.effect = self._suited(handle, self._watcher.latest(handle._given))
        now, plans, running = self._clock.now, handle.effect.plans(), handle._numbered()
        handle._began, handle._stopped, handle._removed = now, None, False
        fresh = self._add(handle, (n for n in range(len(plans)) if n not in running), self._context)
        if any(pool.plan.prewarm_ticks for pool, _ in fresh.values()):
            prewarm.resimulate(fresh, plans, (now, now), self._context.for_replay(), self._release)
        if self._watcher and handle.done and not any(part.ends for part in handle.effect.parts):
            self._dormant.add(handle)

    @guarded
    def _change(self, handle: Handle, effect: Effect) -> None:
        """Replace each of an effect's layers that differs, and bring the new ones up to now."""
        before = handle.effect
        try:
            self._replace_layers(handle, self._suited(handle, effect))
        except BaseException:
            handle.effect = before  # or `_rebuild` would try the new one again
            raise

    def _replace_layers(self, handle: Handle, effect: Effect) -> None:
        before, plans, old = handle.effect.plans(), effect.plans(), handle._numbered()
        handle.effect = effect
        if handle._removed:
            return
        same = {n for n, (was, plan) in enumerate(zip(before, plans, strict=False)) if was is plan}
        gone = {number: part for number, part in old.items() if number not in same}
        changed = (number for number in range(len(plans)) if number not in same)
        fresh = self._add(handle, changed, self._context.for_replay())
        span = handle._began, self._clock.now
        prewarm.migrate_layers(gone, fresh, span)
        for pool, slot in gone.values():
            self._release(pool, slot)
        prewarm.resimulate(fresh, plans, span, self._context.for_replay(), self._release)
        if any(getattr(plan, "wind", 0) for plan in set(before) ^ set(plans)):
            self._context.replay_wind(self._clock.tick, prewarm.FEW)

    def _reload(self, watcher: Watcher) -> None:
        for handle in sorted(self._handles() | self._dormant, key=lambda handle: handle._serial):
            if (effect := watcher.latest(handle._given)) is not handle.effect:
                self._change(handle, effect)
                (self._dormant.add if handle.done else self._dormant.discard)(handle)

    def _step(self, timing: int, start: int, end: int) -> None:
        for tick in range(start + 1, end + 1):
            pools = [pool for pool in self._pools.values() if pool.timing == timing]
            if not pools:
                break
            self._context.update_wind(tick, timing == Timing.STEPPED)
            for pool in pools:
                for slot in pool.step(tick, end + 1 - tick, self._context):
                    self._release(pool, slot)

    def _release(self, pool: Pool, slot: int) -> None:
        pool.owners[slot]._parts.remove((pool, slot))
        pool.release(slot)
        if not pool.owners:
            self._pools.pop(pool.plan, None)
            self._newborn.pop(pool, None)
        if isinstance(pool, FilterPool) or not pool.owners:
            self._context.index_pools(self._pools.values())
        self._reorder()

    @guarded
    def _remove(self, handle: Handle) -> None:
        for pool, slot in list(handle._parts):
            self._release(pool, slot)

    def _rebuild(self) -> None:
        """Start every effect again in new pools, and replay it up to now, as `_change` does."""
        self._restarting |= self._handles()
        self._pools, self._newborn, self._sorted = {}, {}, None
        self._context.index_pools(())
        self._actor_table.repair()
        now, started = self._clock.now, []
        for handle in sorted(self._restarting, key=lambda handle: handle._serial):
            old, abandoned, handle._parts = handle._numbered(), handle._parts, []
            if not handle._removed:
                try:
                    fresh = self._add(
                        handle, range(len(handle.effect.parts)), self._context.for_replay()
                    )
                except MemoryError:
                    handle._removed = True  # or every later call would fail on it too
                    raise
                prewarm.migrate_layers(old, fresh, (handle._began, now))
                started.append((fresh, handle.effect.plans(), (handle._began, now)))
            for pool, slot in abandoned:
                pool.release(slot)
        for fresh, plans, span in started:  # after all have started, so that each feels the weather
            prewarm.resimulate(fresh, plans, span, self._context.for_replay(), self._release)
        self._restarting = set()

    def _handles(self) -> set[Handle]:
        running = {owner for pool in self._pools.values() for owner in pool.owners.values()}
        return running | self._restarting

    def _sprite_boxes(self) -> list[tuple[float, ...]]:
        """Left, top, right and bottom of each instance's sprites, for framing them."""
        boxes: list[tuple[float, ...]] = []
        self._show(lambda: boxes.extend(self._shown_boxes()))
        return boxes

    def _shown_boxes(self) -> list[tuple[float, ...]]:
        shown = [pool.primitive(self._clock.now) for pool in self._draw_order().pools]
        places = [
            each.transforms[each.transforms["opacity"] > 0]
            for each in shown
            if isinstance(each, ParticleBatch)
        ]
        return [box for some in places for box in some[["left", "top", "right", "bottom"]].tolist()]

    def _reorder(self) -> None:
        self._sorted = None

    def _draw_order(self) -> DrawOrder:
        if self._interrupted:
            self._recover()
        if self._sorted is None:
            actors = bool(self._actor_table.actors)
            self._sorted = DrawOrder(self._pools.values(), self._context, self._y_sorted, actors)
        return self._sorted
