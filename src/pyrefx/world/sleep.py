"""Lets a map's effects rest while they are far from every view.

One that rests is not stepped, but keeps its picture. So a view that jumps to it finds it in full
swing, and it moves again from the next update.
"""

from collections.abc import Iterable

import numpy as np

from ..core.clock import RATE
from ..draw.draw_list import DrawList
from ..draw.passes import RenderPass
from ..engine.effect import MAX_LAYERS
from ..engine.filter_pool import FilterPool
from ..engine.pool import NEVER, Pool, Timing

MANY = 64
"""With no more effects than this, none rests."""

_PLOT = 128
"""Views are rounded out to plots of this side, and then widened by one."""

_KEPT_VIEWS, _REVIEW = 8, RATE // 2


class Resting:
    def __init__(self) -> None:
        self._serials = np.zeros(0, np.int64)
        self._views: dict[tuple[int, int, int, int], float] = {}
        """In plots, with the time that each was last drawn. The latest come last."""
        self._due = np.inf
        self._now = 0.0

    def allow(self, serials: Iterable[int]) -> None:
        """Only the effects with these numbers in the order of spawning may rest."""
        found = sorted(serials)
        self._serials = np.array(found if len(found) > MANY else [], np.int64)
        self._due = -np.inf if self._views else np.inf

    @property
    def is_on(self) -> bool:
        return len(self._serials) > 0

    def see(self, draw_list: DrawList) -> None:
        """A source that lists nothing, but notes the view."""
        x, y = draw_list.x, draw_list.y
        view = (
            x // _PLOT,
            y // _PLOT,
            (x + draw_list.width) // _PLOT,
            (y + draw_list.height) // _PLOT,
        )
        if self._views.pop(view, None) is None:
            self._due = -np.inf
            if len(self._views) >= _KEPT_VIEWS:
                del self._views[next(iter(self._views))]
        self._views[view] = self._now = draw_list.time

    def review(self, pools: Iterable[Pool], now: float) -> bool:
        """Before a step, decide what rests. Returns whether that has changed for a filter."""
        if now < self._due:
            return False
        self._due = now + _REVIEW if self.is_on else np.inf
        self._views = {view: time for view, time in self._views.items() if time > self._now - 0.5}
        able = [pool for pool in pools if _can_rest(pool)]
        serials = [pool.instances["serial"] // MAX_LAYERS for pool in able]
        # An effect's layers may set one another off, so all are awake if any is needed.
        needed = [own[self._needed(pool, now)] for pool, own in zip(able, serials, strict=True)]
        idle = self._serials[~np.isin(self._serials, np.concatenate([*needed, [-1]]))]
        changed = False
        for pool, own in zip(able, serials, strict=True):
            rests = np.isin(own, idle)
            changed |= isinstance(pool, FilterPool) and bool(
                (pool.instances["asleep"] != rests).any()
            )
            pool.instances["asleep"] = rests
        return changed

    def _needed(self, pool: Pool, now: float) -> np.ndarray:
        """Those that are starting or stopping, or whose source, picture or reflection is near."""
        own = pool.transforms
        shown = own if isinstance(pool, FilterPool) else pool.primitive(now).transforms
        x, y, scale = shown["x"], shown["y"], shown["scale"]
        left = np.minimum(x + shown["left"] * scale, own["x"]) / _PLOT
        right = np.maximum(x + shown["right"] * scale, own["x"]) / _PLOT
        top = np.minimum(y + shown["top"] * scale, own["y"]) / _PLOT
        bottom = np.maximum(y + shown["bottom"] * scale, own["y"]) / _PLOT
        bottom = np.maximum(bottom, 2 * (own["ground"] + pool.instances["depth"]) / _PLOT - top)
        near = (pool.instances["stop"] != NEVER) | (
            pool.instances["born"] + pool.plan.warm_up * RATE >= now
        )
        for west, north, east, south in self._views:
            near |= (
                (right > west - 1) & (left < east + 2) & (bottom > north - 1) & (top < south + 2)
            )
        found: np.ndarray = near & (pool.instances["alive"] != 0)
        return found


def _can_rest(pool: Pool) -> bool:
    """A filter that rests is not drawn, and only haze is faint enough to be missed for a frame."""
    if isinstance(pool, FilterPool):
        return pool.effect.render_pass == RenderPass.HAZE and pool.plan.box is not None
    return pool.timing != Timing.STATELESS
