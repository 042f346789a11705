"""A scene's running effects, in draw order. It is made again whenever that changes."""

import functools
from collections.abc import Iterable

import numpy as np

from ..draw.canvas import ItemFlag
from ..draw.draw_list import REACH, DrawList, Source
from ..draw.passes import PASS_COUNT, RenderPass
from ..draw.primitives import DrawOrderEntry, Records
from ..engine.context import SimulationContext
from ..engine.filter_pool import FilterPool
from ..engine.pool import Pool


class DrawOrder:
    pools: list[Pool]
    """Those that have a primitive."""
    order: Records
    filters: dict[tuple[int, float, int], Source]
    """By sort key, depth and serial number."""

    def __init__(
        self, pools: Iterable[Pool], context: SimulationContext, y_sorted: bool, actors: bool
    ) -> None:
        """If effects `stand`, they are sorted by their y plus their depth. Among `actors` or grass,
        those that have no depth do so anyway."""
        self.pools, self.reach, filters = [], 0, {}
        for pool in pools:
            if not isinstance(pool, FilterPool):
                self.pools += [pool] * (not pool.effect.hidden)
                continue
            actors |= pool.effect.render_pass == RenderPass.OBJECTS
            self.reach |= REACH * pool.needs_margin
            for slot in pool.listed():
                layer, depth, serial = pool.instances[["layer", "depth", "serial"]].item(slot)
                sort_key = layer * PASS_COUNT + pool.effect.render_pass
                source = functools.partial(
                    pool.add_to, slot=slot, sort_key=sort_key, depth=depth, context=context
                )
                if flags := _filter_flags(pool):
                    source = functools.partial(_add_with_flags, source, flags)
                filters[sort_key, depth, serial] = source
        self.filters = dict(sorted(filters.items()))
        self.sorts_by_y = y_sorted or actors
        self.order = _order(self.pools)
        self.order["y_sorted"] = y_sorted | actors & (self.order["depth"] == 0)


def _order(pools: list[Pool]) -> Records:
    sizes = np.array([len(pool.instances) for pool in pools], np.intp)
    alive, serials, depths, layers = (
        np.concatenate([pool.instances[key] for pool in pools] or [np.zeros(0)])
        for key in ("alive", "serial", "depth", "layer")
    )
    live = np.flatnonzero(alive)
    live = live[np.lexsort((serials[live], depths[live], layers[live]))]
    batches = np.repeat(np.arange(len(pools)), sizes)[live]
    shared = [DrawOrderEntry(batch=number, flags=_flags(pool)) for number, pool in enumerate(pools)]
    order = np.array(shared, DrawOrderEntry).take(batches)
    order["slot"] = live - (sizes.cumsum() - sizes)[batches]
    order["sort_key"], order["depth"] = layers[live] * PASS_COUNT + RenderPass.OBJECTS, depths[live]
    return order


def _flags(pool: Pool) -> int:
    """What shines is also mirrored in water, and stays bright there."""
    emissive, adds = pool.effect.emissive, getattr(pool.effect, "blend", "") in ("add", "screen")
    if emissive:
        return _emissive_flags(pool) | ItemFlag.REFLECTED | ItemFlag.FLAME
    if emissive is False:
        return ItemFlag.REFLECTED * (adds or pool.plan.is_flame)
    return (
        ItemFlag.ADDITIVE | ItemFlag.REFLECTED
        if adds
        else (ItemFlag.REFLECTED | ItemFlag.FLAME) * pool.plan.is_flame
    )


def _emissive_flags(pool: Pool) -> int:
    return ItemFlag.EMISSIVE * bool(pool.effect.emissive) | ItemFlag.BRIGHT_ONLY * (
        pool.effect.emissive == "bright"
    )


def _filter_flags(pool: FilterPool) -> int:
    return (
        ItemFlag.ONSCREEN_ONLY if getattr(pool.effect, "overlay", None) else _emissive_flags(pool)
    )


def _add_with_flags(source: Source, flags: int, draw_list: DrawList) -> None:
    """List a filter's items, and give these flags to those that are drawn before the light."""
    first = draw_list.count
    source(draw_list)
    if draw_list.count > first:
        items = draw_list.items[first : draw_list.count]
        items["flags"][items["sort_key"] % PASS_COUNT < RenderPass.LIGHT] |= flags
