"""Brings an effect's new layers up to now: for `prewarm`, and for a change of description.

All randomness is a hash of counters. So a layer that has run for long is played again only as far
back as it remembers, with its counters set for that moment, and comes out the same each time.
"""

import math
from collections.abc import Callable, Iterable, Sequence

from ..core.clock import RATE
from .context import SimulationContext
from .pool import Plan, Pool, RunningLayer
from .sub_emitters import linked_layers

FEW = 3 * RATE
"""A layer that has run for no more ticks is played again from its start."""

Span = tuple[float, float]
"""When the effect began, and now, in ticks."""


def migrate_layers(
    old: dict[int, RunningLayer], fresh: dict[int, RunningLayer], span: Span
) -> None:
    """Let each fresh layer take over from the old one of its kind that is most like it."""

    def unlikeness(pair: tuple[int, int]) -> tuple[bool, bool, int]:
        was, layer = old[pair[0]][0].effect, fresh[pair[1]][0].effect
        return was != layer, was.name != layer.name, abs(pair[0] - pair[1])

    pairs = [(a, b) for a in old for b in fresh if type(old[a][0]) is type(fresh[b][0])]
    givers, takers = dict(old), dict(fresh)
    for before, number in sorted(pairs, key=unlikeness):
        if before in givers and number in takers:
            pool, slot = takers.pop(number)
            pool.migrate_state(slot, *givers.pop(before), whole=_cut([pool], span) is None)


def resimulate(
    fresh: dict[int, RunningLayer],
    plans: Sequence[Plan],
    span: Span,
    context: SimulationContext,
    release: Callable[[Pool, int], None],
) -> None:
    """Step some of the layers of an effect with these plans, and release those that finish."""
    links = [plan.links for plan in plans]
    for kin in dict.fromkeys(linked_layers(links, number) for number in fresh):
        parts = [fresh[number] for number in kin if number in fresh]
        pool = parts[0][0]
        if pool.plan.history_seconds is not None:
            _replay(
                sorted(parts, key=lambda part: part[0].plan.sub_emitter_depth),
                span,
                context,
                release,
            )
        elif parts[0][1] in pool.owners:
            for slot in pool.step(math.floor(span[1]), 1, context):
                release(pool, slot)


def _cut(pools: Sequence[Pool], span: Span) -> int | None:
    """The tick before which nothing bears on these linked pools, or `None` if all is replayed."""
    first, last = map(pools[0].tick_at, span)
    memory = _memory(pools)
    return None if last - first <= max(memory, FEW) else last - memory


def _memory(pools: Iterable[Pool]) -> int:
    longest: dict[int, int] = {}
    for pool in pools:
        plan = pool.plan
        seconds = (plan.history_seconds or 0) + pool.effect.delay * bool(plan.sub_emitter_depth)
        longest[plan.sub_emitter_depth] = max(
            longest.get(plan.sub_emitter_depth, 0), math.ceil(seconds * RATE)
        )
    return sum(ticks + 3 for ticks in longest.values())


def _replay(
    parts: list[RunningLayer],
    span: Span,
    context: SimulationContext,
    release: Callable[[Pool, int], None],
) -> None:
    pools = [pool for pool, _ in parts]
    first, last = map(pools[0].tick_at, span)
    since = first - max(
        pool.plan.prewarm_ticks * (not pool.plan.sub_emitter_depth) for pool in pools
    )
    if (cut := _cut(pools, span)) is not None:
        context.update_wind(cut, False)
        for pool, slot in parts:
            pool.skip(slot, since, cut, context)
    for tick in range((since if cut is None else cut) + 1, last + 1):
        if tick > first:
            context.update_wind(tick, False)
        for pool, slot in list(parts):
            if pool.replay(slot, tick, context):
                parts.remove((pool, slot))
                release(pool, slot)
        if not parts:
            return
