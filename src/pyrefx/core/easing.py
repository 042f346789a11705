"""How a change is spread over its time."""

from typing import Literal

Easing = Literal["linear", "in", "out", "in-out"]


def eased(easing: Easing, share: float) -> float:
    """From 0 to 1 as `share` is. `in` starts slowly, and `out` ends slowly."""
    share = min(max(share, 0), 1)
    if easing == "in-out":
        return share * share * (3 - 2 * share)
    if easing == "out":
        return share * (2 - share)
    return share * share if easing == "in" else share
