"""A scene's running effects, in draw order. It is made again whenever that changes."""

import functools
from collections.abc import Iterable

import numpy as np

from ..draw.canvas import ItemFlag
from ..draw.draw_list import REACH, Listing, Source
from ..draw.passes import STAGES, RenderPass
from ..draw.primitives import DrawOrderEntry, Records
from ..engine.context import Surroundings
from ..engine.filter_pool import FilterPool
from ..engine.pool import Pool


class Cast:
    pools: list[Pool]
    """Those that have a primitive."""
    order: Records
    filters: dict[tuple[int, float, int], Source]
    """By rank, depth and serial number."""

    def __init__(
        self, pools: Iterable[Pool], world: Surroundings, stands: bool, actors: bool
    ) -> None:
        """If effects `stand`, they are sorted by their y plus their depth. Among `actors` or grass,
        those that have no depth do so anyway."""
        self.pools, self.reach, filters = [], 0, {}
        for pool in pools:
            if not isinstance(pool, FilterPool):
                self.pools += [pool] * (not pool.effect.hidden)
                continue
            actors |= pool.effect.stage == RenderPass.OBJECTS
            self.reach |= REACH * pool.looks_round
            for slot in pool.listed():
                layer, depth, serial = pool.lives[["layer", "depth", "serial"]].item(slot)
                rank = layer * STAGES + pool.effect.stage
                source = functools.partial(
                    pool.add_to, slot=slot, rank=rank, depth=depth, world=world
                )
                if flags := _filter_flags(pool):
                    source = functools.partial(_add_with_flags, source, flags)
                filters[rank, depth, serial] = source
        self.filters = dict(sorted(filters.items()))
        self.sorts_by_y = stands or actors
        self.order = _order(self.pools)
        self.order["stands"] = stands | actors & (self.order["depth"] == 0)


def _order(pools: list[Pool]) -> Records:
    sizes = np.array([len(pool.lives) for pool in pools], np.intp)
    alive, serials, depths, layers = (
        np.concatenate([pool.lives[key] for pool in pools] or [np.zeros(0)])
        for key in ("alive", "serial", "depth", "layer")
    )
    live = np.flatnonzero(alive)
    live = live[np.lexsort((serials[live], depths[live], layers[live]))]
    batches = np.repeat(np.arange(len(pools)), sizes)[live]
    shared = [DrawOrderEntry(batch=number, flags=_flags(pool)) for number, pool in enumerate(pools)]
    order = np.array(shared, DrawOrderEntry).take(batches)
    order["slot"] = live - (sizes.cumsum() - sizes)[batches]
    order["rank"], order["depth"] = layers[live] * STAGES + RenderPass.OBJECTS, depths[live]
    return order


def _flags(pool: Pool) -> int:
    """What shines is also mirrored in water, and stays bright there."""
    emissive, adds = pool.effect.emissive, getattr(pool.effect, "blend", "") in ("add", "screen")
    if emissive:
        return _emissive_flags(pool) | ItemFlag.REFLECTED | ItemFlag.FLAME
    if emissive is False:
        return ItemFlag.REFLECTED * (adds or pool.plan.burns)
    return (
        ItemFlag.ADDITIVE | ItemFlag.REFLECTED
        if adds
        else (ItemFlag.REFLECTED | ItemFlag.FLAME) * pool.plan.burns
    )


def _emissive_flags(pool: Pool) -> int:
    return ItemFlag.EMISSIVE * bool(pool.effect.emissive) | ItemFlag.BRIGHT_ONLY * (
        pool.effect.emissive == "bright"
    )


def _filter_flags(pool: FilterPool) -> int:
    return (
        ItemFlag.ONSCREEN_ONLY if getattr(pool.effect, "overlay", None) else _emissive_flags(pool)
    )


def _add_with_flags(source: Source, flags: int, listing: Listing) -> None:
    """List a filter's items, and give these flags to those that are drawn before the light."""
    first = listing.count
    source(listing)
    if listing.count > first:
        items = listing.items[first : listing.count]
        items["flags"][items["rank"] % STAGES < RenderPass.LIGHT] |= flags
