"""Where a map's cells lie.

Every orientation is kept as rows across the screen, with the odd rows perhaps shifted. So kernels
know one layout, and the order of its rows and columns is the order of drawing.
"""

import math
from dataclasses import dataclass
from typing import Any

from ..core.geometry import Box, Point
from .tiled.model import Map


@dataclass(frozen=True)
class Lattice:
    x: int
    y: int
    """The bottom left of the box of the cell in column 0 and row 0."""
    across: int
    down: int
    """From row to row, in half pixels."""
    shift: int = 0

    def corner(self, column: int, row: int) -> tuple[int, int]:
        x = self.x + column * self.across + (row & 1) * self.shift
        return x, self.y + (row * self.down >> 1)


class Layout:
    """A map's orientation and cell size. A *cell* is (x, y), as Tiled counts them."""

    def __init__(self, source: Map) -> None:
        self.orientation = source.orientation
        self.square = source.orientation == "orthogonal"
        self.isometric = source.orientation == "isometric"
        self._columns = source.stagger_x and not (self.square or self.isometric)
        self._even, self._side = int(source.stagger_even), source.hex_side
        width, height = source.tile_size
        if not (self.square or self.isometric):
            width, height = max(width & -2, 2), max(height & -2, 2)
        self.size = width, height
        self._middle = source.size[1] * width // 2
        if self.square:
            self.lattice = Lattice(0, height, width, 2 * height)
        elif self.isometric:
            self.lattice = Lattice(self._middle - width // 2, height, width, height, width // 2)
        else:
            half = (width + self._side * self._columns) // 2
            down = height if self._columns else height + self._side & -2
            start, shift = (half, -half) if self._even else (0, half)
            self.lattice = Lattice(start, height, 2 * half, down, shift)

    def place(self, x: Any, y: Any) -> tuple[Any, Any]:
        """The column and row of a cell, or of arrays of them."""
        if self.isometric:
            return x - y >> 1, x + y
        if self._columns:
            return x >> 1, 2 * y + (x & 1 ^ self._even)
        return x, y

    def cell(self, column: int, row: int) -> tuple[int, int]:
        """The reverse of `place`."""
        if self.isometric:
            return (row + 1 >> 1) + column, (row >> 1) - column
        if self._columns:
            return 2 * column + (row & 1 ^ self._even), row >> 1
        return column, row

    def cell_at(self, x: float, y: float) -> tuple[int, int]:
        lattice, (width, height) = self.lattice, self.size
        if self.square:
            return math.floor(x / width), math.floor(y / height)

        def candidate(row: int) -> tuple[float, int, int]:
            column = math.floor((x - lattice.corner(0, row)[0]) / lattice.across)
            left, bottom = lattice.corner(column, row)
            a, b = abs(2 * (x - left) / width - 1), abs(2 * (bottom - y) / height - 1)
            along, aside, length = (a, b, width) if self._columns else (b, a, height)
            return max(aside, along + aside * (1 - self._side / length)), column, row

        row = math.floor(2 * y / lattice.down)
        return self.cell(*min(candidate(row), candidate(row - 1))[1:])

    def outline(self) -> list[Point]:
        """A cell's corners, from the top left of its box."""
        width, height = self.size
        if self.square:
            return [(0, 0), (width, 0), (width, height), (0, height)]
        length, breadth = (width, height) if self._columns else (height, width)
        near, far = (length - self._side) / 2, (length + self._side) / 2
        corners: list[Point] = [(0, breadth / 2), (near, 0), (far, 0), (length, breadth / 2)]
        corners += [(far, breadth), (near, breadth)]
        return corners if self._columns else [(x, y) for y, x in corners]

    def project(self, x: float, y: float) -> Point:
        """The world position of an object's position."""
        if not self.isometric:
            return x, y
        return (x - y) * self.size[0] / (2 * self.size[1]) + self._middle, (x + y) / 2

    def box(self, cells: Box) -> Box:
        """The pixels that a block of cells covers."""
        left, top, right, bottom = cells
        (width, height), columns, rows = self.size, right - left, bottom - top
        if self.square:
            return left * width, top * height, right * width, bottom * height
        if self.isometric:
            x, y = int((left - bottom) * width / 2) + self._middle, int((left + top) * height / 2)
            return x, y, x + (columns + rows) * width // 2, y + (columns + rows) * height // 2
        half, down = self.lattice.across // 2, self.lattice.down // 2
        if self._columns:
            end = bottom * height + down * (columns > 1)
            return left * half, top * height, right * half + half - self._side, end
        end = right * width + half * (rows > 1)
        return left * width, top * down, end, bottom * down + down - self._side
