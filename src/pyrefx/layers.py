"""Several effects that play as one, and the table of effect types."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Self

from . import filters
from .effects import budget
from .effects.base import Effect, Layer
from .effects.cycle import Cycle
from .effects.fire import Fire
from .effects.grass import Grass
from .effects.light import Daylight, Light
from .effects.links import resolve
from .effects.particles import Particles
from .effects.plasma import Plasma
from .effects.room import Room
from .effects.shadows import Shadows
from .effects.smoke import Smoke
from .effects.water import Water
from .effects.weather import Weather
from .errors import Error, located, quote, suggest
from .settings import Description, ListOf, setting

TYPES: dict[str, type[Layer]] = {
    "fire": Fire,
    "plasma": Plasma,
    "cycle": Cycle,
    "particles": Particles,
    "smoke": Smoke,
    "room": Room,
    "water": Water,
    "grass": Grass,
    "shadows": Shadows,
    "weather": Weather,
    "daylight": Daylight,
    "light": Light,
    **filters.TYPES,
}
MAX_LAYERS = 64


def layer_from_table(table: Mapping[str, Any], folder: Path) -> Layer:
    """The layer that a table describes, by its `type`."""
    settings = dict(table)
    kind = settings.pop("type", None)
    if kind is None:
        hint = suggest("type", settings, "").replace("Did you mean", "Is it misspelt as")
        raise Error(f"type: is missing; give one of {', '.join(TYPES)}. {hint}".strip())
    if str(kind).strip().lower() not in TYPES:
        raise Error(f"type: {quote(kind)} is not a kind of effect. {suggest(kind, TYPES)}")
    return TYPES[kind.strip().lower()].from_table(settings, folder)


class _LayerList(ListOf):
    """Counts each layer as it is read, so that a file stops loading pictures at the limit."""

    def __call__(self, items: Any, folder: Path) -> tuple[Description, ...]:
        total = budget.Budget()
        read = ListOf(self.kind, self.most, lambda *table: total.add(layer_from_table(*table)))
        return read(items, folder)


class Layers(Effect):
    """Several effects that play as one. Each has its own `offset` and `delay`."""

    layers: Sequence[Layer] = setting(
        (), "The effects, back to front.", read=_LayerList(Layer, MAX_LAYERS, layer_from_table)
    )

    def _validate(self) -> None:
        if not self.layers:
            raise Error("layers: give at least one effect.")
        resolve(self.layers)
        budget.check(self.layers)

    @property
    def parts(self) -> tuple[Layer, ...]:
        return tuple(self.layers)

    def fitted(self, size: tuple[int, int]) -> Self:
        return self.replace(layers=[layer.fitted(size) for layer in self.layers])

    def _replaced(self, changes: dict[str, Any]) -> Self:
        changes = dict(changes)
        own = {key: changes.pop(key) for key in self.settings() if key in changes}
        effect = super()._replaced(own)
        known = [key for layer in effect.layers for key in layer.settings()]
        for key in changes:
            if key not in known:
                raise Error(
                    f"no layer has a setting {quote(key)}. {suggest(key, dict.fromkeys(known))}"
                )
        layers = []
        for number, layer in enumerate(effect.layers, 1):
            with located(f"layers: number {number}"):
                relevant = {key: changes[key] for key in changes if key in layer.settings()}
                layers.append(layer.replace(**relevant) if relevant else layer)
        return super()._replaced(own | {"layers": layers})
