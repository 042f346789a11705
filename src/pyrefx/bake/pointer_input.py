"""What a pointer does to an effect that is on show."""

from ..core.clock import RATE
from ..core.geometry import Point, Size
from ..engine.effect import Effect
from ..scene.handle import Handle


def has(effect: Effect, setting: str) -> bool:
    return any(setting in part.settings() for part in effect.parts)


def touch(handle: Handle, at: Point, moved: Point, size: Size, lights: bool) -> bool:
    """Stir a room, light or douse a fire, or disturb water. Says whether it was any of those.

    `size` is the effect's own, and the pointer has `moved` so far in the last frame.
    """
    effect, radius = handle.effect, max(3, min(size) / 16)
    if has(effect, "fixtures"):
        handle.stir(at, (moved[0] * RATE, moved[1] * RATE), 2 * radius)
    elif has(effect, "fuel") and lights:
        handle.ignite(at, radius)
    elif has(effect, "fuel"):
        handle.douse(at, 2 * radius)
    elif has(effect, "mask"):
        handle.disturb(at)
    else:
        return False
    return True
