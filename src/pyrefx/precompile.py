"""Compiles what a game needs, behind its loading screen."""

import importlib
import os
import pkgutil
import time
from collections.abc import Callable, Iterable
from typing import Any

from .assets.sprite_sheet import SpriteSheet
from .core.errors import Error, quote
from .core.files import as_path
from .effect_files import loading
from .engine import plan_cache
from .engine.effect import Effect
from .engine.plan import Plan
from .native import compiling
from .native.jit import KERNELS, Kernel
from .scene import actor_table
from .scene.camera import Camera
from .scene.scene import Scene
from .tiles import tilemap
from .tiles.tilemap import TileMap
from .transitions import parameters
from .transitions.transition import Transition
from .world.map_properties import MapProperties

_KERNEL_PACKAGES = "engine", "effects", "environment", "filters", "transitions", "tiles"
_WORLD_MODULES = "engine.mask_region", "environment"
_MAP_EFFECTS_FACTOR = 1.4
"""A guess at how much the effects that a map spawns multiply the work of compiling."""
_ACCEPTED_TYPES = Effect, Transition, TileMap, SpriteSheet, Scene, Camera
_REPORT_INTERVAL = 1 / 40
"""The least seconds between calls of `progress`, since each may wait for the display."""


def prepare(*things: Any, progress: Callable[[float], object] | None = None) -> list[Any]:
    """Compile all that these need, or with none given, all that any game can need.

    Each is an effect, a preset's name, the path of an effect file or map, a `TileMap`, a `World`, a
    `Transition` or a `SpriteSheet`. Returns them in order, with names and paths loaded.

    `progress` is called often, on this thread, with a fraction that rises from 0 to exactly 1.
    Draw the loading screen and handle events there. An exception from it stops the work.
    """
    if progress is not None and not callable(progress):
        raise Error(f"progress: expected a function that takes a share, not {quote(progress)}.")
    bar = _ProgressBar(progress)
    bar.show()
    found = [_read(thing) for thing in things]
    collector = _KernelCollector(bar)
    for thing in found:
        collector.add(thing)
    if not things:
        collector.kernels += [
            *_import_kernels(*_KERNEL_PACKAGES),
            *actor_table.KERNELS,
            *_imported_kernels("draw"),
        ]

    # A map can be loaded, and tell what effects it places, only once its own kernels are ready.
    if maps := [number for number, thing in enumerate(found) if isinstance(thing, os.PathLike)]:
        total_work = compiling.work([*collector.kernels, *tilemap.KERNELS]) * _MAP_EFFECTS_FACTOR
        bar.compile(tilemap.KERNELS, compiling.work(tilemap.KERNELS) / (total_work or 1))
        for number in maps:
            found[number] = TileMap.load(found[number])
            collector.add(found[number])

    bar.compile(collector.kernels, 0.99)
    for thing in found:
        if isinstance(thing, Effect | Transition):
            thing.prepare()
            bar.show()
    bar.show(1)
    return found


class _ProgressBar:
    """Reports several stages of work as one fraction, which never falls."""

    def __init__(self, progress: Callable[[float], object] | None) -> None:
        self._progress, self._fraction = progress, 0.0
        self._due = time.monotonic()

    def show(self, fraction: float = 0) -> None:
        self._fraction = max(self._fraction, float(fraction))
        if self._progress and (fraction == 1 or time.monotonic() >= self._due):
            self._progress(self._fraction)
            self._due = time.monotonic() + _REPORT_INTERVAL

    def compile(self, kernels: Iterable[Kernel], end: float) -> None:
        """Compile kernels, while the bar moves from where it is to `end`."""
        start = self._fraction

        def show(fraction: float) -> None:
            self.show(start + (end - start) * fraction)

        compiling.prepare(kernels, show if self._progress else None)


def _read(thing: Any) -> Any:
    """The thing itself, the effect that it names, or the path of a map."""
    if isinstance(thing, _ACCEPTED_TYPES):
        return thing
    if not isinstance(thing, str | os.PathLike):
        hint = " Put * before a list." if isinstance(thing, list | tuple | set) else ""
        raise Error(
            "prepare: expected an effect, a preset's name, a path, a map, a world, a transition "
            f"or a sprite sheet, not {quote(thing)}.{hint}"
        )
    path = as_path(thing)
    return path if path.suffix.lower() in loading.MAPS else loading.read(thing)


class _KernelCollector:
    """Gathers kernels without compiling them, so that the total work is known in advance."""

    def __init__(self, bar: _ProgressBar) -> None:
        self._bar = bar
        self._plans: list[Plan] = []  # held so that the plan cache does not make them twice
        # There are none of these unless the game has imported an OpenGL host.
        self.kernels = _imported_kernels("draw.gl")

    def add(self, thing: Any) -> None:
        if isinstance(thing, Effect):
            self._plans += (plans := plan_cache.uncompiled_plans(thing.parts))
            self.kernels += plan_cache.kernels_of(plans)
        elif isinstance(thing, Transition):
            self.kernels += parameters.kernels_of(thing)
        else:
            self.kernels += actor_table.KERNELS
        if isinstance(thing, TileMap | os.PathLike):
            self.kernels += _import_kernels(*_WORLD_MODULES)
        if isinstance(thing, TileMap):
            placed = {id(each.effect): each.effect for each in MapProperties(thing).spawn_points()}
            for effect in placed.values():
                self.add(effect)
        self._bar.show()


def _import_kernels(*names: str) -> list[Kernel]:
    """Import these modules and packages of ours, and give all their kernels."""
    for name in names:
        home = importlib.import_module(f".{name}", __package__)
        for module in pkgutil.walk_packages(getattr(home, "__path__", []), f"{home.__name__}."):
            importlib.import_module(module.name)
    return _imported_kernels(*names)


def _imported_kernels(*names: str) -> list[Kernel]:
    """The kernels that have been imported from these modules and packages."""
    homes = tuple(f"{__package__}.{name}." for name in names)
    return [kernel for name, kernel in list(KERNELS.items()) if name.startswith(homes)]
