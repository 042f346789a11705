"""Running fires."""

from collections.abc import Mapping
from fractions import Fraction
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import numpy.typing as npt

from ...core.clock import RATE
from ...draw.primitives import IndexedImage, Primitive
from ...engine.context import SimulationContext
from ...engine.pool import Pool, Timing
from ...native import threads
from . import Fire, kernels
from .records import HIDDEN, PAD, FireState

if TYPE_CHECKING:
    from .plan import FirePlan

_COST = {"blur": 0.5, "scatter": 0.5, "flame": 3}
"""The work of one cell's step."""


class FirePool(Pool):
    """Each instance has two grids of heat, of which `_side` is the current one.

    `_warm` says which of their rows hold any heat, `_roots` how well each column of the source
    burns, and `_feeds` the heat that it gives in this step.
    """

    timing = Timing.STEPPED
    effect: Fire
    plan: "FirePlan"
    per_slot_arrays = (*Pool.per_slot_arrays, "_states", "_heat", "_warm", "_roots", "_feeds")

    def __init__(self, plan: "FirePlan") -> None:
        super().__init__(plan.effect, plan)
        rows = plan.layout.rows + HIDDEN
        self._states = np.zeros(0, FireState)
        self._heat = np.zeros((0, 2, rows, plan.pitch + 2 * PAD), np.uint8)
        self._warm = np.zeros((0, 2, rows), np.uint8)
        self._roots = np.zeros((0, plan.layout.columns), np.float32)
        self._feeds = np.zeros((0, 2, plan.pitch), np.uint8)
        self._side = 0
        self._touched: set[int] = set()
        """The slots that the game has lit or put out."""
        self._held: dict[int, npt.NDArray[np.float32]] = {}
        """The roots of those that were taken over part alight. A replay must not spread them."""
        self._rules, self._maps = plan.rules, plan.maps
        self._pace: float | Fraction = plan.effect.rate / RATE
        self._shares = np.zeros(plan.layout.columns, np.float32)
        self._shares[plan.source_columns] = 1 / len(plan.source_columns)

    def _start(self, slot: int) -> None:
        effect, source = self.effect, self.plan.source_columns
        self._states[slot] = self._heat[slot] = self._warm[slot] = 0
        self._states["seed"][slot] = self.instances["seed"][slot]
        self.feed(slot, effect.fuel)
        self._roots[slot] = effect.start == "lit"
        if effect.start == "match":
            middle = source[len(source) // 2]
            self._roots[slot, max(0, middle - 2) : middle + 2] = 1
        self.transforms["opacity"][slot] = 0 if effect.delay else effect.opacity

    def release(self, slot: int) -> None:
        super().release(slot)
        self._touched.discard(slot)
        self._held.pop(slot, None)

    def migrate_state(self, slot: int, old: Self, old_slot: int, whole: bool) -> None:
        """What is alight stays so, unless the replay can tell or the description says otherwise."""
        was, effect, source = old.effect, self.effect, self.plan.source_columns
        if (was.start, was.fuel > 0) != (effect.start, effect.fuel > 0):
            return
        if old_slot in old._touched:
            self._touched.add(slot)
        elif whole:
            return
        roots = old._roots[old_slot, old.plan.source_columns]
        if roots.min() > kernels.COLD and self._states["fuel"][slot]:
            self._roots[slot] = 1
        else:
            self._roots[slot, source] = roots[np.arange(len(source)) * len(roots) // len(source)]
            self._held[slot] = self._roots[slot].copy()

    def skip(self, slot: int, since: int, tick: int, context: SimulationContext) -> None:
        state, pace, most = self._states[slot], self._pace, self._rules["max_lean"].item()
        steps = max(int(tick * pace) - int(self.instances["born"].item(slot) * pace), 0)
        lean = min(max(self._lean(context), -most), most)
        state["steps"], state["lean"], state["blown"] = steps, lean, (steps * lean + 0.5) % 1 - 0.5
        if steps and slot not in self._held and (self.effect.start == "match" or not state["fuel"]):
            self._roots[slot] = state["fuel"] > 0  # it has spread, or burnt out

    def replay(self, slot: int, tick: int, context: SimulationContext) -> bool:
        side, over = self._advance(tick, 1, context, slice(slot, slot + 1))
        if side != self._side:  # the others have stayed on the pool's side
            for grids in self._heat[slot], self._warm[slot]:
                grids[self._side], grids[side] = grids[side].copy(), grids[self._side].copy()
        if slot in self._held:
            self._roots[slot] = self._held[slot]
        return bool(over)

    def step(self, tick: int, left: int, context: SimulationContext) -> list[int]:
        self._side, over = self._advance(tick, left, context, None)
        return (
            np.flatnonzero(self._states["over"] & self.instances["alive"]).tolist() if over else []
        )

    def _lean(self, context: SimulationContext) -> float:
        effect = self.effect
        return (effect.wind + context.wind[0]) / (
            self.plan.layout.rise * effect.rate * effect.pixel
        )

    def _advance(
        self, tick: int, left: int, context: SimulationContext, only: slice | None
    ) -> tuple[int, int]:
        """One tick of all instances, or `only` one. Returns their side, and how many are over."""
        effect, plan, lean, pace = self.effect, self.plan, self._lean(context), self._pace
        arrays = self.instances, self.transforms, self._states, self._roots, self._feeds, self._warm
        tended = [each[only] for each in arrays] if only else arrays
        _, _, states, _, feeds, warm = tended
        heat, side = self._heat[only] if only else self._heat, self._side
        first, end, last = int((tick - 1) * pace), int(tick * pace), int((tick + left - 1) * pace)
        parts, over = len(states) * -(-len(plan.rows) // kernels.BAND), 0
        for step in range(first, end):
            time, share = (step + 1) * RATE / effect.rate, 1 / (last - step)
            over, rows = kernels.tend.run(self._rules, *tended, side, time, lean, share)
            if over == (1 if only else len(self.owners)):
                break
            self._steer()
            thread_count = threads.threads_for(
                rows * (plan.layout.columns + 48) * _COST[effect.style]
            )
            threads.run_parallel(
                *(plan.step, parts, thread_count, self._rules, plan.rows, self._maps, plan.drift),
                *(plan.source, plan.caps, states, feeds, heat, warm, side),
            )
            side = 1 - side
        return side, over

    def _steer(self) -> None:
        """Called between tending the sources and letting the heat rise."""

    def _describe(self) -> list[Primitive]:
        layout, effect = self.plan.layout, self.effect
        grids = self._heat[:, :, : layout.rows, PAD : PAD + layout.columns]
        return [
            IndexedImage(
                self.transforms, grids[:, side], self.plan.palettes, effect.pixel, effect.blend
            )
            for side in range(2)
        ]

    def primitive(self, now: float) -> Primitive:
        return self._primitives[self._side]

    def burning(self) -> npt.NDArray[np.float32]:
        return self._roots @ self._shares

    def feed(self, slot: int, fuel: float) -> None:
        """Change an instance's fuel."""
        self._states["fuel"][slot] = fuel

    def touch(self, slot: int, at: tuple[float, float] | None, radius: float, lit: bool) -> None:
        """Light or put out a disc of the world, and the source if the disc reaches it."""
        self._touched.add(slot)
        if at is None:
            self._roots[slot] = lit
            return
        plan, layout, place = self.plan, self.plan.layout, self.transforms[slot]
        scale = max(place["scale"], 1e-6)
        x = ((at[0] - place["x"]) / scale - place["left"]) / self.effect.pixel
        y = (at[1] - place["y"]) / scale / self.effect.pixel + layout.rows
        radius = max(radius / scale / self.effect.pixel, 1)
        across = np.abs(np.arange(layout.columns) + 0.5 - x)
        if self.effect.tile:
            across = np.minimum(across % layout.columns, -across % layout.columns)
        down = np.abs(np.arange(layout.rows + 1) + 0.5 - y)

        reaches_source = np.hypot(across, down[plan.source_rows.start :].min()) <= radius
        self._roots[slot, reaches_source] = lit
        rows, columns = np.flatnonzero(down[:-1] < radius)[:, None], np.flatnonzero(across < radius)
        inside = 1 - (down[rows] ** 2 + across[columns] ** 2) / radius**2
        grid = self._heat[slot, self._side, :, PAD:]
        if lit:
            limit = np.minimum(plan.rows["cap"][rows], plan.caps[columns])
            spark = np.minimum(plan.hottest * (1.5 * inside).clip(0, 1), limit)
            grid[rows, columns] = np.maximum(grid[rows, columns], spark)
            self._warm[slot, self._side, rows] = 1
        else:
            grid[rows, columns] *= inside <= 0

    def apply_overrides(self, slot: int, overrides: Mapping[str, Any]) -> None:
        if "fuel" in overrides:
            self.feed(slot, overrides["fuel"])
