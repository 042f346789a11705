"""What all effects in a scene share: the wind, the sky, solid ground, and who is walking about."""

import copy
from collections.abc import Collection
from typing import Any

import numpy as np

from ..assets.mask import as_cells
from ..core import validation
from ..core.clock import RATE
from ..core.errors import error_context
from ..draw.primitives import Records
from .flash_budget import EVERYWHERE, Box, FlashBudget

Sky = tuple[float, float, float]

_LIGHTNING = 1.3, 1.34, 1.55
"""The sky at the height of a flash."""


def _dimmed(first: float, second: float) -> float:
    """More than their product, or a stormy night would be black."""
    return first * second + (1 - first) * (1 - second) * min(first, second)


class SimulationContext:
    def __init__(self, y_up: bool) -> None:
        self.y_up = y_up
        self.steady_wind = self.wind = 0.0, 0.0, 0.0
        """What the game has set; and with the weather's gusts, at the tick being stepped to."""
        self.breeze = 0.0, 0.0
        """The wind, smoothed over a few ticks."""
        self._drift = 0.0, 0.0, 0.0
        self.solids = np.zeros((0, 0), np.bool_)
        self.solids_place = 0.0, 0.0, 1.0
        """The grid's left, its top, and the side of a cell."""
        self.roofs: Any = None
        """The mask for weather that has none of its own."""
        self.flashes = True
        self._flash_budget = FlashBudget()
        self.walkers: list[Records] = []
        """Tables of figures, for the ticks being stepped."""
        self.has_host_sprites = False
        """Whether the game draws some sprites itself."""
        self.over_backdrop = False
        """True while an OpenGL host draws the scene on a plain backdrop, in place of its frame."""
        self.index_pools(())

    def index_pools(self, pools: Collection[Any]) -> None:
        """Note which of a scene's pools change the surroundings, and which feel the walkers."""
        running = [(pool, slot) for pool in pools if hasattr(pool, "sky") for slot in pool.owners]
        self.weathers = [each for each in running if hasattr(each[0], "gust")]
        self.skies = self.weathers + [each for each in running if each not in self.weathers]
        self.light_pools = [pool for pool in pools if pool.plan.point_light]
        self.tracks_footsteps = any(getattr(pool, "tracks", False) for pool in pools)

    def update_wind(self, tick: int, moves_air: bool) -> None:
        """Set the wind for a tick. It is to move the air once for each."""
        x, y, z = self.steady_wind
        for pool, slot in self.weathers:
            x += pool.gust(slot, tick / RATE)
        self.wind = x, y, z
        if moves_air:
            right, down, _ = self._drift
            self._drift = right + self.breeze[0] / RATE, down + self.breeze[1] / RATE, tick / RATE
            self.breeze = 0.85 * self.breeze[0] + 0.15 * x, 0.85 * self.breeze[1] + 0.15 * y

    def for_replay(self) -> "SimulationContext":
        """A copy to replay an effect in. Nobody walks there, and its flashes are not counted."""
        past = copy.copy(self)
        past.walkers, past._flash_budget = [], FlashBudget()
        return past

    def replay_wind(self, tick: int, ticks: int) -> None:
        """After the weather has been replaced, set the breeze by the new one's last `ticks`."""
        drift, self._drift, self.breeze = self._drift, (0.0, 0.0, 0.0), (0.0, 0.0)
        for earlier in range(max(tick - ticks, 0), tick):
            self.update_wind(earlier + 1, True)
        if tick > ticks:
            self._drift = drift

    def mean_wind(self, time: float) -> tuple[float, float]:
        """With the gusts evened out."""
        x, y, _ = self.steady_wind
        return x + sum(pool.wind(slot, time) for pool, slot in self.weathers), y

    def drift_at(self, time: float) -> tuple[float, float]:
        """How far the air has moved by a time within the current tick."""
        right, down, then = self._drift
        since = min(time - then, 1 / RATE)
        return right + self.breeze[0] * since, down + self.breeze[1] * since

    def sky(self, time: float) -> Sky:
        """What the picture is multiplied by, away from lights."""
        red = green = blue = 1.0
        for pool, slot in self.skies:
            own = pool.sky(slot, time)
            red, green, blue = _dimmed(red, own[0]), _dimmed(green, own[1]), _dimmed(blue, own[2])
        flash = 0.0
        for pool, slot in self.weathers if self.flashes else ():
            flash = max(flash, pool.flash(slot, time))
        return (
            red + (_LIGHTNING[0] - red) * flash,
            green + (_LIGHTNING[1] - green) * flash,
            blue + (_LIGHTNING[2] - blue) * flash,
        )

    def rain(self, time: float) -> tuple[int, float, int]:
        """The heaviest rain's seed, its amount, and the stencil of its roofs."""
        rains = [pool.rain(slot, time) for pool, slot in self.weathers]
        return max(rains, key=lambda rain: rain[1], default=(0, 0.0, 0))

    def may_flash(self, tick: int, box: Box = EVERYWHERE) -> bool:
        """Whether a flash may start at this tick. If so, it counts against the next ones."""
        return self.flashes and self._flash_budget.take(tick, box)

    def set_solids(self, grid: Any, cell: float, corner: tuple[float, float]) -> None:
        """`corner` is that of `grid[0][0]`, in our axes. With `y_up`, rows go up from there."""
        cell = validation.number("cell", cell, 1, 1e6)
        with error_context("solids"):
            solids = np.zeros((0, 0), np.bool_) if grid is None else as_cells(grid)[0]
        self.solids = np.array(solids[::-1] if self.y_up else solids, order="C")
        self.solids_place = corner[0], corner[1] - self.y_up * cell * len(solids), cell
