"""Brings an effect's new layers up to now: for `prewarm`, and for a change of description.

All randomness is a hash of counters. So a layer that has run for long is played again only as far
back as it remembers, with its counters set for that moment, and comes out the same each time.
"""

import math
from collections.abc import Callable, Iterable, Sequence

from ..core.clock import RATE
from .context import Surroundings
from .pool import Part, Plan, Pool
from .sub_emitters import family

FEW = 3 * RATE
"""A layer that has run for no more ticks is played again from its start."""

Span = tuple[float, float]
"""When the effect began, and now, in ticks."""


def hand_over(old: dict[int, Part], fresh: dict[int, Part], span: Span) -> None:
    """Let each fresh layer take over from the old one of its kind that is most like it."""

    def unlikeness(pair: tuple[int, int]) -> tuple[bool, bool, int]:
        was, layer = old[pair[0]][0].effect, fresh[pair[1]][0].effect
        return was != layer, was.name != layer.name, abs(pair[0] - pair[1])

    pairs = [(a, b) for a in old for b in fresh if type(old[a][0]) is type(fresh[b][0])]
    givers, takers = dict(old), dict(fresh)
    for before, number in sorted(pairs, key=unlikeness):
        if before in givers and number in takers:
            pool, slot = takers.pop(number)
            pool.take_over(slot, *givers.pop(before), whole=_cut([pool], span) is None)


def catch_up(
    fresh: dict[int, Part],
    plans: Sequence[Plan],
    span: Span,
    world: Surroundings,
    release: Callable[[Pool, int], None],
) -> None:
    """Step some of the layers of an effect with these plans, and release those that finish."""
    links = [plan.links for plan in plans]
    for kin in dict.fromkeys(family(links, number) for number in fresh):
        parts = [fresh[number] for number in kin if number in fresh]
        pool = parts[0][0]
        if pool.plan.recall is not None:
            _replay(sorted(parts, key=lambda part: part[0].plan.generation), span, world, release)
        elif parts[0][1] in pool.owners:
            for slot in pool.step(math.floor(span[1]), 1, world):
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
        seconds = (plan.recall or 0) + pool.effect.delay * bool(plan.generation)
        longest[plan.generation] = max(longest.get(plan.generation, 0), math.ceil(seconds * RATE))
    return sum(ticks + 3 for ticks in longest.values())


def _replay(
    parts: list[Part], span: Span, world: Surroundings, release: Callable[[Pool, int], None]
) -> None:
    pools = [pool for pool, _ in parts]
    first, last = map(pools[0].tick_at, span)
    since = first - max(pool.plan.head_start * (not pool.plan.generation) for pool in pools)
    if (cut := _cut(pools, span)) is not None:
        world.blow(cut, False)
        for pool, slot in parts:
            pool.skip(slot, since, cut, world)
    for tick in range((since if cut is None else cut) + 1, last + 1):
        if tick > first:
            world.blow(tick, False)
        for pool, slot in list(parts):
            if pool.replay(slot, tick, world):
                parts.remove((pool, slot))
                release(pool, slot)
        if not parts:
            return
