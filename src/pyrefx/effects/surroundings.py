"""What all effects in a scene share: the wind, solid ground, and a ration of flashes."""

from typing import Any

import numpy as np

from .. import checks
from ..clock import RATE
from ..errors import located
from ..picture import as_grid, as_picture

MAX_FLASHES = 3
"""In any one second. More can bring on a seizure."""


class Surroundings:
    def __init__(self) -> None:
        self.wind = 0.0, 0.0, 0.0
        self.solids = np.zeros((0, 0), np.bool_)
        self.solids_place = 0.0, 0.0, 1.0
        """The grid's left, its top, and the side of a cell."""
        self.flashes = True
        self._flashed: list[int] = []

    def may_flash(self, tick: int) -> bool:
        """Whether a flash may start at this tick. If so, it counts against the next ones."""
        self._flashed = [other for other in self._flashed if other > tick - RATE]
        if not self.flashes or len(self._flashed) >= MAX_FLASHES:
            return False
        self._flashed.append(tick)
        return True

    def set_solids(self, grid: Any, cell: float, corner: tuple[float, float], y_up: bool) -> None:
        """`corner` is that of `grid[0][0]`, in our axes. With `y_up`, rows go up from there."""
        cell = checks.number("cell", cell, 1, 1e6)
        with located("solids"):
            solids = np.zeros((0, 0), np.bool_) if grid is None else as_grid(grid)
            if solids is None:
                solids = as_picture(grid).pixels[..., 3] >= 128
        self.solids = np.array(solids[::-1] if y_up else solids, order="C")
        self.solids_place = corner[0], corner[1] - y_up * cell * len(solids), cell
