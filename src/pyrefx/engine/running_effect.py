"""The state of one spawned effect, which its handle and the simulation share."""

from collections.abc import Callable
from typing import Any

from ..core.color import RGBA
from .effect import MAX_LAYERS, Effect
from .pool import Pool, RunningLayer


class RunningEffect:
    """What the game has set on an effect, and where each of its layers is running.

    Positions are internal ones, with y pointing down. Nothing here is validated.
    """

    __slots__ = (
        *("adapt", "began", "depth", "effect", "given", "intensity", "layers", "overrides"),
        *("position", "removed", "scale", "seed", "serial", "sorting_layer", "stopped", "tint"),
    )

    def __init__(self, effect: Effect, seed: Any, sorting_layer: int, serial: int) -> None:
        self.effect = effect
        """The description that is playing."""
        self.given = effect
        """The description that the game gave. It differs from `effect` after a hot reload."""
        self.adapt: Callable[[Effect], Effect] | None = None
        """Applied to each new description. A world fits water and grass to its map with it."""
        self.seed = seed
        """Each layer's seed is a hash of this and the layer's number."""
        self.sorting_layer = sorting_layer
        """The key of its sorting layer, from `SortingLayers.key_of`."""
        self.serial = serial
        """Its number in the order of spawning."""
        self.layers: list[RunningLayer] = []
        """The pool and slot of each layer that has not finished."""
        self.position = 0.0, 0.0, 0.0
        self.depth, self.intensity, self.scale = 0.0, 1.0, 1.0
        self.tint: RGBA = 255, 255, 255, 255
        self.overrides: dict[str, Any] = {}
        """Values that a type's `Controls` have set, such as a fire's fuel. Layers that start later
        get them through `Pool.apply_overrides`."""
        self.began = 0.0
        """When it last started, in ticks."""
        self.stopped: float | None = None
        """When it was stopped, in ticks."""
        self.removed = False

    def apply_to(self, pool: Pool, slot: int) -> None:
        """Copy all that the game has set, such as the position, to a layer that is starting."""
        pool.move(slot, *self.position, self.scale)
        pool.reset_motion(slot)
        pool.set_intensity(slot, self.intensity)
        pool.set_tint(slot, self.tint)
        if self.overrides:
            pool.apply_overrides(slot, self.overrides)
        if self.stopped is not None:
            pool.stop(slot, self.stopped)

    def layers_by_number(self) -> dict[int, RunningLayer]:
        """Its running layers, keyed by their indices in `effect.parts`."""
        return {
            pool.instances["serial"].item(slot) % MAX_LAYERS: (pool, slot)
            for pool, slot in self.layers
        }
