"""What a game can do to a running fire."""

from ...core import validation
from ...core.geometry import PointLike
from ...engine.controls import Controls


class FireControls(Controls):
    """The properties and methods that a handle has if its effect includes a fire."""

    __slots__ = ()

    @property
    def fuel(self) -> float:
        """How fast fire spreads along its source, from 0, which lets it burn out, to 1."""
        described = self._description(FireControls, "fuel").fuel
        return self._running.overrides.get("fuel", described)

    @fuel.setter
    def fuel(self, fuel: float) -> None:
        fires = self._layers(FireControls, "fuel")
        fuel = self._running.overrides["fuel"] = validation.number("fuel", fuel, 0, 1)
        for pool, slot in fires:
            pool.set_fuel(slot, fuel)

    def ignite(self, at: PointLike | None = None, radius: float = 6) -> None:
        """Hold a match to a fire at a world position, or light all of its source."""
        self._set_burning("ignite", at, radius, lit=True)

    def douse(self, at: PointLike | None = None, radius: float = 12) -> None:
        """Throw water on a fire at a world position, or put all of it out. It can be lit again."""
        self._set_burning("douse", at, radius, lit=False)

    def _set_burning(self, method: str, at: PointLike | None, radius: float, lit: bool) -> None:
        point = None if at is None else self._simulation.internal_point("at", at)
        radius = validation.number("radius", radius, 0)
        for pool, slot in self._layers(FireControls, method):
            pool.set_burning(slot, point, radius, lit=lit)
