"""How a change is spread over its time."""

from typing import Literal

Easing = Literal["linear", "in", "out", "in-out"]


def eased(easing: Easing, t: float) -> float:
    """Ease `t`, which is clamped to 0 to 1. `in` starts slowly, and `out` ends slowly."""
    t = min(max(t, 0), 1)
    if easing == "in-out":
        return t * t * (3 - 2 * t)
    if easing == "out":
        return t * (2 - t)
    return t * t if easing == "in" else t
