"""A mask as a grid of booleans, and the edits that such a grid has yet to take in."""

import collections
import itertools
import math
from typing import Any

import numpy as np
import numpy.typing as npt

from ..assets.image import MAX_CELLS
from ..core import validation
from ..core.errors import Error
from ..core.geometry import Box
from ..draw.offscreen import MaskSource
from . import masks

Grid = tuple[npt.NDArray[np.bool_], int, tuple[int, int]]
"""Rows of booleans, their side and their first corner."""

_USUAL_CELLS, _KEPT_EDITS = 1 << 22, 4096


def empty(box: Box, cell: Any) -> Grid:
    left, top, right, bottom = box
    if cell is None:
        cell = 1
        while -((left - right) // cell) * -((top - bottom) // cell) > _USUAL_CELLS:
            cell *= 2
    cell = validation.whole_in("cell", cell, 1)
    shape = -((top - bottom) // cell), -((left - right) // cell)
    if math.prod(shape) > MAX_CELLS:
        raise Error(f"a grid may have {MAX_CELLS:,} cells. Give a larger cell or a smaller area.")
    return np.zeros(shape, bool), cell, (left, top)


def fill(grid: Grid, mask: MaskSource, time: float) -> None:
    """The grid must be empty."""
    rows, cell, (left, top) = grid
    masks.sample.run(mask.address, rows, left + cell // 2, top + cell // 2, cell, time)


def refill(grid: Grid, mask: MaskSource, box: Box) -> None:
    """Read again the cells that a box of the world touches."""
    rows, cell, (left, top) = grid
    west, north = max((box[0] - left) // cell, 0), max((box[1] - top) // cell, 0)
    east, south = max(-((left - box[2]) // cell), 0), max(-((top - box[3]) // cell), 0)
    part = np.zeros(rows[north:south, west:east].shape, bool)
    fill((part, cell, (left + west * cell, top + north * cell)), mask, 0.0)
    rows[north:south, west:east] = part


class Edits:
    """Where the latest changes lie. Each has the number that `TileMap.changes` gave it."""

    def __init__(self) -> None:
        self._boxes: collections.deque[tuple[int, Box]] = collections.deque()
        self._forgotten = 0

    def add(self, change: int, box: Box) -> None:
        self._boxes.append((change, box))
        if len(self._boxes) > _KEPT_EDITS:
            self._forgotten = self._boxes.popleft()[0]

    def add_everywhere(self, change: int) -> None:
        self._boxes.clear()
        self._forgotten = change

    def after(self, change: int) -> set[Box] | None:
        """`None` if they may lie anywhere."""
        if change < self._forgotten:
            return None
        later = itertools.takewhile(lambda edit: edit[0] > change, reversed(self._boxes))
        return {box for _, box in later}
