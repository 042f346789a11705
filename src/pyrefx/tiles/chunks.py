"""The cells of a tile layer, stored in square chunks so that empty space takes no memory."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import numpy.typing as npt

from ..native.memory import address_of
from .orientation import CellLayout
from .records import CHUNK, ENTRY_LENGTH, find_entry
from .tiled.model import GID_MASK, Chunk

_PIECE = 256
"""Large layers are added in pieces of this side, which fit in the CPU's cache."""


class ChunkedCells:
    """A sparse grid of gids, addressed by the column and row of a `RowGrid`.

    A cell stores an index into `gids`, so that tables need a row only for each tile in use.
    """

    def __init__(self) -> None:
        self.gids = [0]
        """Each gid, with its flips, that any cell has ever had. The first means no tile."""
        self.counts = [0]
        """How many cells now have each gid. The count of empty cells is meaningless."""
        self._gid_indices = {0: 0}
        self._chunk_numbers: dict[tuple[int, int], int] = {}
        self._chunks = np.zeros((2, CHUNK, CHUNK), np.uint32)
        self._table = np.zeros(ENTRY_LENGTH * 2 * len(self._chunks), np.int64)
        """`_chunk_numbers` as a hash table for kernels. It is never more than half full."""

    @property
    def command_fields(self) -> dict[str, int]:
        """The fields of a `MapDrawCommand` that locate the cells. `set` can make them stale."""
        return {
            "chunk_table": address_of(self._table),
            "chunk_table_size": len(self._table) // ENTRY_LENGTH,
            "chunks": address_of(self._chunks),
        }

    @property
    def density(self) -> float:
        """The fraction of the stored cells that have a tile."""
        return sum(self.counts[1:]) / max(len(self._chunk_numbers) * CHUNK * CHUNK, 1)

    def count(self, gid: int) -> int:
        return self.counts[self._gid_indices[gid]]

    def used_gids(self) -> list[int]:
        return [gid for gid, count in zip(self.gids, self.counts, strict=True) if gid and count]

    def get(self, column: int, row: int) -> int:
        chunk = self._chunk_numbers.get((column // CHUNK, row // CHUNK), 0)
        return self.gids[self._chunks[chunk, row % CHUNK, column % CHUNK]]

    def set(self, column: int, row: int, gid: int) -> tuple[bool, bool]:
        """Change one cell.

        Returns whether draw commands made from these cells are now stale, and whether `used_gids`
        has changed.
        """
        if (old := self._gid_indices[self.get(column, row)]) == self._gid_indices.get(gid):
            return False, False
        sizes = len(self.gids), len(self._chunks)
        new, chunk = self._ensure_gid(gid), self._ensure_chunk(column // CHUNK, row // CHUNK)
        self._chunks[chunk, row % CHUNK, column % CHUNK] = new
        self.counts[old] -= 1
        self.counts[new] += 1
        used_changed = (old and not self.counts[old]) or (new and self.counts[new] == 1)
        return sizes != (len(self.gids), len(self._chunks)), bool(used_changed)

    def add(self, block: Chunk, layout: CellLayout) -> None:
        """Fill many empty cells at once, from a block of any size as it was read from a file."""
        height, width = block.gids.shape
        for top in range(0, height, _PIECE):
            for left in range(0, width, _PIECE):
                piece = block.gids[top : top + _PIECE, left : left + _PIECE]
                ys, xs = np.nonzero(piece & GID_MASK)
                if len(xs):
                    gids, xs, ys = piece[ys, xs], xs + block.x + left, ys + block.y + top
                    self._scatter(*layout.to_grid(xs, ys), gids)

    def _scatter(
        self,
        columns: npt.NDArray[np.intp],
        rows: npt.NDArray[np.intp],
        gids: npt.NDArray[np.uint32],
    ) -> None:
        distinct, inverse, counts = np.unique(gids, return_inverse=True, return_counts=True)
        indices = [self._ensure_gid(gid) for gid in distinct.tolist()]
        for index, count in zip(indices, counts.tolist(), strict=True):
            self.counts[index] += count
        left, top = int(columns.min()) // CHUNK, int(rows.min()) // CHUNK
        xs, ys = columns // CHUNK - left, rows // CHUNK - top
        chunk_numbers = np.zeros((ys.max() + 1, xs.max() + 1), np.intp)
        chunk_numbers[ys, xs] = 1  # the chunks that are needed
        for y, x in np.argwhere(chunk_numbers).tolist():
            chunk_numbers[y, x] = self._ensure_chunk(left + x, top + y)
        cells = chunk_numbers[ys, xs], rows & CHUNK - 1, columns & CHUNK - 1
        self._chunks[cells] = np.array(indices, np.uint32)[inverse]

    def find(self, gids: list[int]) -> Iterator[tuple[int, int, int]]:
        """The column, row and gid of each cell that has one of these gids."""
        if not gids:
            return
        wanted = np.zeros(len(self.gids), bool)
        wanted[[self._gid_indices[gid] for gid in gids]] = True
        positions = [(0, 0), *self._chunk_numbers]
        for chunk, row, column in np.argwhere(wanted[self._chunks[: len(positions)]]).tolist():
            x, y = positions[chunk]
            yield x * CHUNK + column, y * CHUNK + row, self.gids[self._chunks[chunk, row, column]]

    def _ensure_gid(self, gid: int) -> int:
        """A gid's index in `gids`, to which it is added if it is new."""
        if gid not in self._gid_indices:
            self._gid_indices[gid] = len(self.gids)
            self.gids.append(gid)
            self.counts.append(0)
        return self._gid_indices[gid]

    def _ensure_chunk(self, x: int, y: int) -> int:
        """The number of the chunk at (x, y), which is allocated if it is new."""
        if (x, y) not in self._chunk_numbers:
            chunk = len(self._chunk_numbers) + 1
            if chunk == len(self._chunks):
                grown = np.zeros((2 * chunk, CHUNK, CHUNK), np.uint32)
                grown[:chunk] = self._chunks
                self._chunks = grown
                self._rebuild_table()
            self._chunk_numbers[x, y] = chunk
            self._insert([((x, y), chunk)])
        return self._chunk_numbers[x, y]

    def _rebuild_table(self) -> None:
        self._table = np.zeros(ENTRY_LENGTH * 2 * len(self._chunks), np.int64)
        self._insert(self._chunk_numbers.items())

    def _insert(self, entries: Iterable[tuple[tuple[int, int], int]]) -> None:
        table: Any = self._table.data  # a memoryview is quicker than an array for single numbers
        for (x, y), chunk in entries:
            start = find_entry(table, len(table) // ENTRY_LENGTH, x, y)
            table[start], table[start + 1], table[start + 2] = x, y, chunk

    def repair(self) -> None:
        """After an exception, work out the tables and counts again from the cells themselves."""
        self._gid_indices = {gid: index for index, gid in enumerate(self.gids)}
        self.counts = np.bincount(self._chunks.ravel(), minlength=len(self.gids)).tolist()
        self._rebuild_table()
