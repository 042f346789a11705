"""The effects that a map places in a world."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from ..scene.handle import Handle, running_effect
from ..scene.scene import Scene
from .map_properties import SpawnPoint
from .sleep import Resting

_PLOT = 512
"""With a focus, effects run in the plots of this side that are within `_AWAKE` of its own."""
_AWAKE = 3


class MapEffects:
    def __init__(self, scene: Scene, seed: int, placements: Sequence[SpawnPoint]) -> None:
        self._scene, self._seed, self._placements = scene, seed, placements
        self.running: dict[int, Handle] = {}
        """The endless ones that are running, by their number."""
        self.named: dict[str, dict[int, Handle]] = {}
        self.warm_up = 0.0
        """The seconds until all the endless ones are in full swing."""
        self._plots: dict[tuple[float, float], list[int]] = defaultdict(list)
        self._plot: Any = ()
        self._brief = []
        self.resting = Resting()
        for number, each in enumerate(placements):
            parts = each.effect.active()
            if all(part.ends or plan.sub_emitter_depth for part, plan in parts):
                self._brief.append(number)
            else:
                self._plots[each.at[0] // _PLOT, each.at[1] // _PLOT].append(number)
                self.warm_up = max(
                    self.warm_up, *(part.delay + plan.warm_up for part, plan in parts)
                )

    def start_brief(self) -> None:
        """Start those that end by themselves."""
        for number in self._brief:
            self._start(number)

    def run_near(self, focus: tuple[float, float] | None) -> None:
        """Run the endless ones that are near a point, or all of them, and remove the others."""
        plot = focus and (focus[0] // _PLOT, focus[1] // _PLOT)
        if plot == self._plot:
            return
        self._plot, steps = plot, range(-_AWAKE, _AWAKE + 1)
        plots = [(plot[0] + x, plot[1] + y) for x in steps for y in steps] if plot else self._plots
        wanted = {number for each in plots for number in self._plots.get(each, ())}
        for number in self.running.keys() - wanted:
            self.running.pop(number).remove()
        for number in sorted(wanted - self.running.keys()):
            self.running[number] = self._start(number)
        self.resting.allow(running_effect(handle).serial for handle in self.running.values())

    def _start(self, number: int) -> Handle:
        each = self._placements[number]
        handle = self._scene.spawn(
            each.effect,
            each.at,
            depth=each.depth,
            intensity=each.intensity,
            tint=each.tint,
            scale=each.scale,
            seed=self._seed * len(self._placements) + number,
        )
        self.named.setdefault(each.name, {})[number] = handle
        return handle
