"""What a game can do to running particles."""

from ...core import validation
from ...core.errors import Error
from ...core.geometry import PointLike
from ...engine.controls import Controls
from .limits import MAX_PARTICLES


class ParticleControls(Controls):
    """The methods that particles and smoke add to a handle."""

    __slots__ = ()

    def emit(self, count: int, at: PointLike | None = None) -> None:
        """Release `count` particles, from `at` or from the effect's position."""
        emitters = self._layers(ParticleControls, "emit")
        count = validation.whole_in("count", count, 0, MAX_PARTICLES)
        point = self._running.position
        if at is not None:
            x, y, z = validation.triple("at", at)
            point = x, y * self._simulation.y_sign, z
        for pool, slot in emitters:
            pool.emit(slot, count, point)
            self._simulation.request_preview(pool)

    def attract(self, to: PointLike, number: int = 0) -> None:
        """Move one of the effect's attractors, counted from 0, to a world position."""
        emitters = self._layers(ParticleControls, "attract")
        count = max(len(getattr(part, "attractors", ())) for part in self._running.effect.parts)
        if validation.whole("number", number) not in range(count):
            raise Error(f"attract: there is no attractor {number}; the effect has {count}.")
        point = self._simulation.internal_point("to", to)
        self._running.overrides.setdefault("attractors", {})[number] = point
        for pool, slot in emitters:
            pool.attract(slot, number, point)
