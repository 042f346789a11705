"""Several effects that play as one, and the table of effect types."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Self

from . import filters
from .core.errors import Error, error_context, quote, suggest
from .core.settings import Description, ListOf, SettingPath, setting, unused_error
from .effects.cycle import Cycle
from .effects.fire import Fire
from .effects.fire.controls import FireControls
from .effects.particles import Particles
from .effects.particles.controls import ParticleControls
from .effects.plasma import Plasma
from .effects.room import Room
from .effects.room.controls import RoomControls
from .effects.smoke import Smoke
from .engine import memory_budget
from .engine.effect import MAX_LAYERS, Effect, Layer
from .engine.sub_emitters import resolve
from .environment.grass import Grass
from .environment.ground import GroundControls
from .environment.light import Daylight, Light
from .environment.light.controls import DaylightControls
from .environment.shadows import Shadows
from .environment.water import Water
from .environment.weather import Weather

TYPES: dict[str, type[Layer]] = {}
"""Each type of layer, by the name that effect files and the editor give it."""


class EffectControls(
    FireControls, ParticleControls, RoomControls, GroundControls, DaylightControls
):
    """The methods that handles have for each type of effect.

    `register` adds those of any type. The built-in ones are also bases, for code completion.
    """

    __slots__ = ()


def register(name: str, kind: type[Layer]) -> None:
    """Add a type of layer to effect files, the editor and handles."""
    TYPES[name] = kind
    if kind.controls and not issubclass(EffectControls, kind.controls):
        for method, member in vars(kind.controls).items():
            if not method.startswith("__"):
                setattr(EffectControls, method, member)


register("fire", Fire)
register("plasma", Plasma)
register("cycle", Cycle)
register("particles", Particles)
register("smoke", Smoke)
register("room", Room)
register("water", Water)
register("grass", Grass)
register("shadows", Shadows)
register("weather", Weather)
register("daylight", Daylight)
register("light", Light)
for _name, _kind in filters.TYPES.items():
    register(_name, _kind)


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
    """Reads `layers`, adding up their memory as it goes, so as to stop loading at the limit."""

    def __call__(self, items: Any, folder: Path) -> tuple[Description, ...]:
        total = memory_budget.Budget()
        read = ListOf(self.kind, self.most, lambda *table: total.add(layer_from_table(*table)))
        return read(items, folder)


class Layers(Effect):
    """Several effects that play as one. Each has its own `offset` and `delay`.

    `replace` changes a setting in every layer that has it.
    """

    layers: Sequence[Layer] = setting(
        (), "The effects, back to front.", read=_LayerList(Layer, MAX_LAYERS, layer_from_table)
    )

    def _validate(self) -> None:
        if not self.layers:
            raise Error("layers: give at least one effect.")
        resolve(self.layers)
        memory_budget.check(self.layers)

    @property
    def parts(self) -> tuple[Layer, ...]:
        return tuple(self.layers)

    def fitted(self, size: tuple[int, int]) -> Self:
        return self.updated(layers=[layer.fitted(size) for layer in self.layers])

    def unused(self) -> dict[SettingPath, str]:
        return super().unused() | self._unused_in_roles()

    def _unused_in_roles(self) -> dict[SettingPath, str]:
        """The settings that have no effect because a layer is a sub-emitter, or is not one."""
        _, depths = resolve(self.layers)
        return {
            ("layers", str(index + 1), name): needs
            for index, layer in enumerate(self.layers)
            for name, needs in layer.unused_in_role(depths[index] > 0).items()
        }

    def refuse_unused(self, given: Mapping[str, Any]) -> None:
        """A setting that is given to all the layers must act in at least one."""
        super().refuse_unused(given)
        if "layers" in given:
            for path, needs in self._unused_in_roles().items():
                raise unused_error(path, needs)
        numbered = {str(number): layer for number, layer in enumerate(self.layers, 1)}
        for name in given.keys() - self.settings().keys():
            having = [number for number, layer in numbered.items() if name in layer.settings()]
            self.refuse_if_all_unused([("layers", number, name) for number in having])

    def with_changes(self, changes: dict[str, Any]) -> Self:
        """Apply each change to this effect if it has the setting, else to each layer that does."""
        changes = dict(changes)
        top_level = {key: changes.pop(key) for key in self.settings() if key in changes}
        effect = super().with_changes(top_level)
        known = [key for layer in effect.layers for key in layer.settings()]
        for key in changes:
            if key not in known:
                raise Error(
                    f"no layer has a setting {quote(key)}. {suggest(key, dict.fromkeys(known))}"
                )
        layers, (_, depths) = [], resolve(effect.layers)
        for number, layer in enumerate(effect.layers, 1):
            with error_context(f"layers: number {number}"):
                relevant = {key: changes[key] for key in changes if key in layer.settings()}
                changed = layer.updated(**relevant) if relevant else layer
                # A sub-emitter has no rate or duration, so such a change is not for it.
                unused = changed.unused_in_role(depths[number - 1] > 0)
                kept = {key: getattr(layer, key) for key in unused if key in relevant}
                layers.append(changed.updated(**kept) if kept else changed)
        return super().with_changes(top_level | {"layers": layers})
