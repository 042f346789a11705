"""A scene's layers as numbers that sort, and the choice of some of them for a draw."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from ..core import validation
from ..draw.canvas import ItemFlag
from ..draw.draw_list import DrawList
from ..draw.passes import PASS_COUNT, RenderPass
from ..draw.primitives import Records

_NAMED = 1 << 20
"""Layers sort by `number * _NAMED`; named ones come between 0 and 1, in order of first use."""

_STAGE_DEPTHS = np.sign(np.arange(PASS_COUNT) - RenderPass.OBJECTS) * (validation.FAR - 1)
"""The depth at which each stage is cut into slices. The ground, water and shadows lie behind every
depth, so they go in a layer's first slice. Light, weather and filters go in its last."""

DrawFilter = Callable[[Records], Any]
"""Says which entries, each with a sort key and a depth, are to be drawn."""


class SortingLayers:
    def __init__(self) -> None:
        self._names: dict[str, int] = {}

    def of(self, layer: int | str, add: bool = False) -> int:
        if not isinstance(layer, str):
            return validation.whole_in("layer", layer) * _NAMED
        if add:
            self._names.setdefault(layer, len(self._names) + 1)
        return self._names.get(layer, -1)

    def draw_filter(self, layer: int | str | None, depth: Any) -> DrawFilter | None:
        """`None` if all is to be drawn."""
        if layer is None and depth is None:
            return None
        sort_key = None if layer is None else self.of(layer)
        low, high = (-math.inf, math.inf) if depth is None else validation.interval("depth", depth)

        def chosen(entries: Records) -> Any:
            stages = entries["sort_key"] % PASS_COUNT
            depths = np.where(stages == RenderPass.OBJECTS, entries["depth"], _STAGE_DEPTHS[stages])
            within = (low <= depths) & (depths < high)
            return (
                within
                if sort_key is None
                else within & (entries["sort_key"] // PASS_COUNT == sort_key)
            )

        return chosen


def hide_others(chosen: DrawFilter, draw_list: DrawList) -> None:
    """They stay in the list, so that water still mirrors them."""
    items = draw_list.items[: draw_list.count]
    items["flags"][~chosen(items)] |= ItemFlag.HIDDEN
