"""The list of what is to be painted in one view. Sources add to it, and the renderer paints it."""

from collections.abc import Callable

import numpy as np

from ..native.jit import helper
from ..native.simd import maximum, minimum
from .canvas import ITEM, MIRRORED, SHADOWED, WAITS
from .primitives import Record

REACH = 512
"""How far from the view a thing may stand and still be mirrored in it, or cast a shadow on it."""

Box = tuple[int, int, int, int]


class Listing:
    """It is used again for each view. Boxes are on the canvas: the world less `x` and `y`."""

    x: int
    y: int
    width: int
    height: int
    frame: Box
    """The whole target, on the canvas, which is only the part inside its clip rectangle."""
    time: float
    """In seconds."""
    reach: int
    """How far outside the view mirrored and shadowed things are wanted: 0, or `REACH`."""

    def __init__(self) -> None:
        self.items = np.zeros(16, ITEM)
        self.count = 0
        self.clear()

    def clear(self) -> None:
        self.count = self.bottom = 0
        self.top = 1 << 30
        self.work = self.band_work = 0.0
        """The time to paint it all, and what each band adds, in units of one plain pixel."""
        self.waits = False

    def room(self, more: int) -> None:
        """Make `items` hold this many after the first `count`."""
        if len(self.items) < self.count + more:
            self.items = np.resize(self.items, 2 * (self.count + more))

    def added(self, count: int, work: float, top: int = 0, bottom: int = 1 << 30) -> None:
        """A kernel has filled `items` up to `count`, with things that lie between these rows."""
        self.count = count
        self.work += work
        if top < self.top:
            self.top = top
        if bottom > self.bottom:
            self.bottom = bottom

    def add(
        self,
        painter: int,
        batch: int,
        rank: int,
        depth: float = 0,
        *,
        box: Box | None = None,
        pixel_work: float = 1,
        slot: int = 0,
        flags: int = 0,
    ) -> None:
        """Add one item, over `box` or the whole view, unless it is out of sight.

        The memory at `batch` must last until the list has been painted.
        """
        left, top, right, bottom = box or (0, 0, self.width, self.height)
        across, down = min(right, self.width) - max(left, 0), min(bottom, self.height) - max(top, 0)
        if across > 0 and down > 0:
            self.room(1)
            record = painter, batch, 0, slot, left, top, right, bottom, rank, depth, bottom, flags
            self.items[self.count] = record
            self.added(self.count + 1, across * down * pixel_work, top, bottom)
            self.waits |= flags & WAITS != 0

    def sort(self) -> None:
        """By rank, then depth, then the order in which they were added."""
        items = self.items[: self.count]
        items[:] = items.take(np.lexsort((items["depth"], items["rank"])))


Source = Callable[[Listing], object]


@helper
def shown_pixels(item: Record, width: int, height: int) -> int:
    """About how many of an item's pixels are in a view of this size; 0 only if none are."""
    across = minimum(item.right, width) - maximum(item.left, 0)
    down = minimum(item.bottom, height) - maximum(item.top, 0)
    return (across + 64) * down if across > 0 and down > 0 else 0


@helper
def is_near(item: Record, width: int, height: int, reach: int) -> bool:
    """Whether an item's reflection or shadow may be in view."""
    margin = minimum(reach, 2 * (item.foot - item.top) + 64)
    across = item.right + margin > 0 and item.left - margin < width
    down = item.foot + margin > 0 and item.top - margin < height
    return reach > 0 and item.flags & (MIRRORED | SHADOWED) != 0 and across and down
