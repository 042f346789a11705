"""What all effects in a scene feel: the wind, and solid ground."""

from typing import Any

import numpy as np

from .. import checks
from ..errors import Error, located
from ..picture import as_picture

MAX_CELLS = 1 << 28


class World:
    def __init__(self) -> None:
        self.wind = 0.0, 0.0, 0.0
        self.solids = np.zeros((0, 0), np.bool_)
        self.solids_place = 0.0, 0.0, 1.0
        """The grid's left, its top, and the side of a cell."""

    def set_solids(self, grid: Any, cell: float, corner: tuple[float, float], y_up: bool) -> None:
        """`corner` is that of `grid[0][0]`, in our axes. With `y_up`, rows go up from there."""
        cell = checks.number("cell", cell, 1, 1e6)
        with located("solids"):
            solids = np.zeros((0, 0), np.bool_) if grid is None else _read_grid(grid)
        self.solids = np.array(solids[::-1] if y_up else solids, order="C")
        self.solids_place = corner[0], corner[1] - y_up * cell * len(solids), cell


def _read_grid(grid: Any) -> Any:
    if hasattr(grid, "to_surface"):  # a pygame.Mask
        grid = grid.to_surface(unsetcolor=(0, 0, 0, 0))
    if not (isinstance(grid, list | tuple) or getattr(grid, "ndim", 0) == 2):
        return as_picture(grid).pixels[..., 3] >= 128
    try:
        cells = np.asarray(grid)
    except ValueError:
        raise Error("the rows must all be of one length.") from None
    if cells.ndim != 2 or cells.dtype.kind not in "biuf" or cells.size > MAX_CELLS:
        raise Error(f"expected rows of numbers or booleans, with at most {MAX_CELLS:,} in all.")
    return cells != 0
