"""Where a map's cells lie, in each of Tiled's orientations.

Every orientation is stored as horizontal rows on the screen, with the odd rows perhaps shifted. So
kernels know only one kind of grid, and the order of its rows and columns is the order of drawing.
A *cell* is (x, y), as Tiled counts them. A *column* and a *row* are its place in that grid.
"""

import math
from dataclasses import dataclass
from typing import Any

from ..core.geometry import Box, Point
from .tiled.model import Map


@dataclass(frozen=True, kw_only=True)
class RowGrid:
    """The rows and columns in which cells are stored and drawn. All of its fields are pixels."""

    x: int
    y: int
    """The bottom left of the bounding box of the cell in column 0 and row 0."""
    column_width: int
    double_row_height: int
    """From one row to the row after next. The distance between rows may end in half a pixel."""
    odd_row_shift: int = 0

    def corner(self, column: int, row: int) -> tuple[int, int]:
        """The bottom left of a cell's bounding box."""
        x = self.x + column * self.column_width + (row & 1) * self.odd_row_shift
        return x, self.y + (row * self.double_row_height >> 1)


class CellLayout:
    """A map's orientation and cell size. It converts between cells, the `RowGrid` and pixels."""

    def __init__(self, source: Map) -> None:
        self.orientation = source.orientation
        self.orthogonal = source.orientation == "orthogonal"
        self.isometric = source.orientation == "isometric"
        staggered = not (self.orthogonal or self.isometric)  # as hexagonal maps are too
        self._stagger_x = source.stagger_x and staggered
        self._stagger_even, self._hex_side = int(source.stagger_even), source.hex_side
        width, height = source.tile_size
        if staggered:  # the sides must be even
            width, height = max(width & -2, 2), max(height & -2, 2)
        self.cell_size = width, height
        self._origin_x = source.size[1] * width // 2
        """The x of an isometric map's top corner."""
        self.grid = self._row_grid(width, height)

    def _row_grid(self, width: int, height: int) -> RowGrid:
        if self.orthogonal:
            return RowGrid(x=0, y=height, column_width=width, double_row_height=2 * height)
        if self.isometric:
            return RowGrid(
                x=self._origin_x - width // 2,
                y=height,
                column_width=width,
                double_row_height=height,
                odd_row_shift=width // 2,
            )
        if self._stagger_x:
            half_column, double_row_height = (width + self._hex_side) // 2, height
        else:
            half_column, double_row_height = width // 2, (height + self._hex_side) & -2
        return RowGrid(
            x=half_column if self._stagger_even else 0,
            y=height,
            column_width=2 * half_column,
            double_row_height=double_row_height,
            odd_row_shift=-half_column if self._stagger_even else half_column,
        )

    def to_grid(self, x: Any, y: Any) -> tuple[Any, Any]:
        """The column and row of a cell, or of arrays of cells."""
        if self.isometric:
            return (x - y) >> 1, x + y
        if self._stagger_x:
            return x >> 1, 2 * y + (x & 1 ^ self._stagger_even)
        return x, y

    def from_grid(self, column: int, row: int) -> tuple[int, int]:
        """The cell in a column and row."""
        if self.isometric:
            return ((row + 1) >> 1) + column, (row >> 1) - column
        if self._stagger_x:
            return 2 * column + (row & 1 ^ self._stagger_even), row >> 1
        return column, row

    def cell_at(self, x: float, y: float) -> tuple[int, int]:
        """The cell that holds a world position."""
        grid, (width, height) = self.grid, self.cell_size
        if self.orthogonal:
            return math.floor(x / width), math.floor(y / height)

        def nearest_in(row: int) -> tuple[float, int, int]:
            """The distance to a row's nearest centre, which is 1 on that cell's outline; and that
            cell's column and row."""
            column = math.floor((x - grid.corner(0, row)[0]) / grid.column_width)
            left, bottom = grid.corner(column, row)
            dx, dy = abs(2 * (x - left) / width - 1), abs(2 * (bottom - y) / height - 1)
            along, aside, length = (dx, dy, width) if self._stagger_x else (dy, dx, height)
            return max(aside, along + aside * (1 - self._hex_side / length)), column, row

        row = math.floor(2 * y / grid.double_row_height)
        return self.from_grid(*min(nearest_in(row), nearest_in(row - 1))[1:])

    def cell_outline(self) -> list[Point]:
        """A cell's corners, from the top left of its bounding box."""
        width, height = self.cell_size
        if self.orthogonal:
            return [(0, 0), (width, 0), (width, height), (0, height)]
        length, breadth = (width, height) if self._stagger_x else (height, width)
        near, far = (length - self._hex_side) / 2, (length + self._hex_side) / 2
        corners: list[Point] = [(0, breadth / 2), (near, 0), (far, 0), (length, breadth / 2)]
        corners += [(far, breadth), (near, breadth)]
        return corners if self._stagger_x else [(x, y) for y, x in corners]

    def project(self, x: float, y: float) -> Point:
        """The world position of a position that Tiled has saved for an object."""
        if not self.isometric:
            return x, y
        width, height = self.cell_size
        return (x - y) * width / (2 * height) + self._origin_x, (x + y) / 2

    def pixel_box(self, cells: Box) -> Box:
        """The pixels that a block of cells covers."""
        left, top, right, bottom = cells
        (width, height), columns, rows = self.cell_size, right - left, bottom - top
        if self.orthogonal:
            return left * width, top * height, right * width, bottom * height
        if self.isometric:
            x, y = int((left - bottom) * width / 2) + self._origin_x, int((left + top) * height / 2)
            return x, y, x + (columns + rows) * width // 2, y + (columns + rows) * height // 2
        dx, dy = self.grid.column_width // 2, self.grid.double_row_height // 2
        if self._stagger_x:
            end_y = bottom * height + (dy if columns > 1 else 0)
            return left * dx, top * height, right * dx + dx - self._hex_side, end_y
        end_x = right * width + (dx if rows > 1 else 0)
        return left * width, top * dy, end_x, bottom * dy + dy - self._hex_side
