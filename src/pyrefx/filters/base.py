"""The base plan of filters, and clipping of their boxes."""

from typing import Any

from ..core.geometry import Box
from ..draw.draw_list import DrawList
from ..engine.plan import Plan, centred


class BoxPlan(Plan):
    """A filter that covers a box centred on the instance, or the whole view if it has no size."""

    effect: Any

    def __init__(self, effect: Any) -> None:
        self.effect = effect
        self.box = None if effect.size is None else centred(*effect.size)


def visible_part(box: Box, draw_list: DrawList, margin: int = 0) -> Box | None:
    """The part of a box, grown by `margin`, that is on the canvas."""
    left, top = max(box[0] - margin, 0), max(box[1] - margin, 0)
    right, bottom = min(box[2] + margin, draw_list.width), min(box[3] + margin, draw_list.height)
    return (left, top, right, bottom) if left < right and top < bottom else None
