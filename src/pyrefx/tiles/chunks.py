"""The cells of a tile layer, kept in squares so that empty space takes no memory."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import numpy.typing as npt

from ..native.memory import address_of
from .orientation import Layout
from .records import CHUNK, table_place
from .tiled.model import NUMBER, Chunk

_PIECE = 256
"""Large layers are taken in pieces of this side, which stay in the cache."""


class Cells:
    """Each holds a place in `gids`. They are addressed by the lattice's column and row."""

    def __init__(self) -> None:
        self.gids = [0]
        self.counts = [0]
        """How many cells have each gid but the first."""
        self._numbers = {0: 0}
        self._places: dict[tuple[int, int], int] = {}
        self._squares = np.zeros((2, CHUNK, CHUNK), np.uint32)
        self._table = np.zeros(3 * 4, np.int64)

    @property
    def words(self) -> dict[str, int]:
        """For a step. They hold until `set` says otherwise."""
        table, cells = address_of(self._table), address_of(self._squares)
        return {"table": table, "size": len(self._table) // 3, "cells": cells}

    @property
    def density(self) -> float:
        return sum(self.counts[1:]) / max(len(self._places) * CHUNK * CHUNK, 1)

    def count(self, gid: int) -> int:
        return self.counts[self._numbers[gid]]

    def used(self) -> list[int]:
        return [gid for gid, count in zip(self.gids, self.counts, strict=True) if gid and count]

    def get(self, column: int, row: int) -> int:
        square = self._places.get((column // CHUNK, row // CHUNK), 0)
        return self.gids[self._squares[square, row % CHUNK, column % CHUNK]]

    def set(self, column: int, row: int, gid: int) -> tuple[bool, bool]:
        """Returns whether steps made of these cells are stale, and whether `used` has changed."""
        if (old := self._numbers[self.get(column, row)]) == self._numbers.get(gid):
            return False, False
        before = len(self.gids), len(self._squares)
        new, square = self._number(gid), self._square(column // CHUNK, row // CHUNK)
        self._squares[square, row % CHUNK, column % CHUNK] = new
        self.counts[old] -= 1
        self.counts[new] += 1
        changed = (old and not self.counts[old]) or (new and self.counts[new] == 1)
        return before != (len(self.gids), len(self._squares)), bool(changed)

    def add(self, chunk: Chunk, layout: Layout) -> None:
        """Fill many cells at once."""
        height, width = chunk.gids.shape
        for top in range(0, height, _PIECE):
            for left in range(0, width, _PIECE):
                piece = chunk.gids[top : top + _PIECE, left : left + _PIECE]
                ys, xs = np.nonzero(piece & NUMBER)
                if len(xs):
                    gids, xs, ys = piece[ys, xs], xs + chunk.x + left, ys + chunk.y + top
                    self._scatter(*layout.place(xs, ys), gids)

    def _scatter(
        self,
        columns: npt.NDArray[np.intp],
        rows: npt.NDArray[np.intp],
        gids: npt.NDArray[np.uint32],
    ) -> None:
        distinct, inverse, counts = np.unique(gids, return_inverse=True, return_counts=True)
        numbers = [self._number(gid) for gid in distinct.tolist()]
        for number, count in zip(numbers, counts.tolist(), strict=True):
            self.counts[number] += count
        left, top = int(columns.min()) // CHUNK, int(rows.min()) // CHUNK
        xs, ys = columns // CHUNK - left, rows // CHUNK - top
        squares = np.zeros((ys.max() + 1, xs.max() + 1), np.intp)
        squares[ys, xs] = 1
        for y, x in np.argwhere(squares).tolist():
            squares[y, x] = self._square(left + x, top + y)
        places = squares[ys, xs], rows & CHUNK - 1, columns & CHUNK - 1
        self._squares[places] = np.array(numbers, np.uint32)[inverse]

    def find(self, gids: list[int]) -> Iterator[tuple[int, int, int]]:
        """The column, row and gid of each cell that has one of these."""
        if not gids:
            return
        wanted = np.zeros(len(self.gids), bool)
        wanted[[self._numbers[gid] for gid in gids]] = True
        keys = [(0, 0), *self._places]
        for square, row, column in np.argwhere(wanted[self._squares[: len(keys)]]).tolist():
            x, y = keys[square]
            yield x * CHUNK + column, y * CHUNK + row, self.gids[self._squares[square, row, column]]

    def _number(self, gid: int) -> int:
        if gid not in self._numbers:
            self._numbers[gid] = len(self.gids)
            self.gids.append(gid)
            self.counts.append(0)
        return self._numbers[gid]

    def _square(self, x: int, y: int) -> int:
        if (x, y) not in self._places:
            square = len(self._places) + 1
            if square == len(self._squares):
                grown = np.zeros((2 * square, CHUNK, CHUNK), np.uint32)
                grown[:square] = self._squares
                self._squares = grown
                self._new_table()
            self._places[x, y] = square
            self._enter([((x, y), square)])
        return self._places[x, y]

    def _new_table(self) -> None:
        self._table = np.zeros(3 * 2 * len(self._squares), np.int64)
        self._enter(self._places.items())

    def _enter(self, entries: Iterable[tuple[tuple[int, int], int]]) -> None:
        table: Any = self._table.data  # quicker than an array for single numbers
        for key, number in entries:
            place = table_place(table, len(table) // 3, *key)
            table[place], table[place + 1], table[place + 2] = *key, number

    def repair(self) -> None:
        """After an exception, work out the tables and counts again from the cells themselves."""
        self._numbers = {gid: number for number, gid in enumerate(self.gids)}
        self.counts = np.bincount(self._squares.ravel(), minlength=len(self.gids)).tolist()
        self._new_table()
