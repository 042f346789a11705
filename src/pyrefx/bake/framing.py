"""How much room and time an effect needs."""

import math

from ..effects.base import Effect

Size = tuple[int, int]


def bounds(effect: Effect) -> tuple[int, int, int, int]:
    """Left, top, right and bottom of all its layers, about its position."""
    boxes = [
        [
            edge + math.floor(shift)
            for edge, shift in zip(part.plan().box, part.offset * 2, strict=True)
        ]
        for part in effect.parts
    ]
    left, top, right, bottom = zip(*boxes, strict=True)
    return (
        math.floor(min(left)),
        math.floor(min(top)),
        math.ceil(max(right)),
        math.ceil(max(bottom)),
    )


def natural_size(effect: Effect) -> Size:
    left, top, right, bottom = bounds(effect)
    return right - left, bottom - top


def camera(effect: Effect, size: Size) -> tuple[int, int]:
    """The camera that centres an effect at the origin in a frame of this size."""
    left, top, right, bottom = bounds(effect)
    return left - (size[0] - (right - left)) // 2, top - (size[1] - (bottom - top)) // 2


def lifetime(effect: Effect) -> float | None:
    """The most seconds that it lasts, or `None` if it is endless."""
    ends = []
    for part in effect.parts:
        if part.duration is None:
            return None
        ends.append(part.delay + part.duration + part.plan().linger)
    return max(ends)


def run_in(effect: Effect) -> float:
    """The seconds until an endless effect is in full swing. A one-shot is seen from its start."""
    if lifetime(effect) is not None:
        return 0
    return max(part.delay + part.plan().run_in for part in effect.parts if part.duration is None)
