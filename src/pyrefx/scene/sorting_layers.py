"""A scene's layers as numbers that sort, and the choice of some of them for a draw."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from ..core import validation
from ..draw.canvas import ItemFlag
from ..draw.draw_list import Listing
from ..draw.passes import STAGES, RenderPass
from ..draw.primitives import Records

_NAMED = 1 << 20
"""Layers sort by `number * _NAMED`; named ones come between 0 and 1, in order of first use."""

_STAGE_DEPTHS = np.sign(np.arange(STAGES) - RenderPass.OBJECTS) * (validation.FAR - 1)
"""The depth at which each stage is cut into slices. The ground, water and shadows lie behind every
depth, so they go in a layer's first slice. Light, weather and filters go in its last."""

Chooser = Callable[[Records], Any]
"""Says which entries, each with a rank and a depth, are to be drawn."""


class Ranks:
    def __init__(self) -> None:
        self._names: dict[str, int] = {}

    def of(self, layer: int | str, add: bool = False) -> int:
        if not isinstance(layer, str):
            return validation.whole_in("layer", layer) * _NAMED
        if add:
            self._names.setdefault(layer, len(self._names) + 1)
        return self._names.get(layer, -1)

    def chooser(self, layer: int | str | None, depth: Any) -> Chooser | None:
        """`None` if all is to be drawn."""
        if layer is None and depth is None:
            return None
        rank = None if layer is None else self.of(layer)
        low, high = (-math.inf, math.inf) if depth is None else validation.interval("depth", depth)

        def chosen(entries: Records) -> Any:
            stages = entries["rank"] % STAGES
            depths = np.where(stages == RenderPass.OBJECTS, entries["depth"], _STAGE_DEPTHS[stages])
            within = (low <= depths) & (depths < high)
            return within if rank is None else within & (entries["rank"] // STAGES == rank)

        return chosen


def hide_others(chosen: Chooser, listing: Listing) -> None:
    """They stay in the list, so that water still mirrors them."""
    items = listing.items[: listing.count]
    items["flags"][~chosen(items)] |= ItemFlag.HIDDEN
