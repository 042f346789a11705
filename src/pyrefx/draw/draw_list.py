"""The list of what is to be painted in one view. Sources add to it, and the renderer paints it."""

from collections.abc import Callable

import numpy as np

from ..core.geometry import Box
from ..native.jit import inline
from ..native.simd import maximum, minimum
from ..native.structs import packer
from .canvas import DrawItem, ItemFlag
from .primitives import Record, Records

REACH = 512
"""How far from the view a thing may stand and still be mirrored in it, or cast a shadow on it."""


_pack_item, _ITEM_BYTES = packer(DrawItem), DrawItem.itemsize
_BARRIER = int(ItemFlag.BARRIER)  # in Python, arithmetic on an IntFlag is slow


class DrawList:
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
        self._hold(np.zeros(16, DrawItem))
        self.clear()

    def _hold(self, items: Records) -> None:
        """NumPy is slow to take a field of records, or to copy them, so views are kept."""
        self.items, self._rows = items, items.view(np.int64).reshape(len(items), -1)
        self._sort_keys, self._depths, self._flags = (
            items["sort_key"],
            items["depth"],
            items["flags"],
        )
        self._memory = self._rows.data

    def clear(self) -> None:
        self.count = self.bottom = 0
        self.top = 1 << 30
        self.work = self.band_work = 0.0
        """The time to paint it all, and what each band adds, in units of one plain pixel."""
        self.waits = False

    def reserve(self, more: int) -> None:
        """Make `items` hold this many after the first `count`."""
        if len(self.items) < self.count + more:
            self._hold(np.resize(self.items, 2 * (self.count + more)))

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
        rasterizer: int,
        batch: int,
        sort_key: int,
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
        across = (right if right < self.width else self.width) - (left if left > 0 else 0)
        down = (bottom if bottom < self.height else self.height) - (top if top > 0 else 0)
        if across > 0 and down > 0:
            self.reserve(1)
            _pack_item(
                self._memory,
                self.count * _ITEM_BYTES,
                rasterizer=rasterizer,
                batch=batch,
                slot=slot,
                left=left,
                top=top,
                right=right,
                bottom=bottom,
                sort_key=sort_key,
                depth=depth,
                ground_y=bottom,
                flags=flags,
            )
            self.added(self.count + 1, across * down * pixel_work, top, bottom)
            self.waits |= int(flags) & _BARRIER != 0

    def sort(self) -> None:
        """By sort key, then depth, then the order in which they were added."""
        if (count := self.count) > 1:
            order = np.lexsort((self._depths[:count], self._sort_keys[:count]))
            self._rows[:count] = self._rows.take(order, 0)

    def waiting(self) -> list[int]:
        """The numbers of the items that wait for others."""
        found = (self._flags[: self.count] & _BARRIER).nonzero()[0].tolist() if self.waits else []
        return found[1:] if found and not found[0] else found


Source = Callable[[DrawList], object]


@inline
def shown_pixels(item: Record, width: int, height: int) -> int:
    """About how many of an item's pixels are in a view of this size; 0 only if none are."""
    across = minimum(item.right, width) - maximum(item.left, 0)
    down = minimum(item.bottom, height) - maximum(item.top, 0)
    return (across + 64) * down if across > 0 and down > 0 else 0


@inline
def is_near(item: Record, width: int, height: int, reach: int) -> bool:
    """Whether an item's reflection or shadow may be in view."""
    margin = minimum(reach, 2 * (item.ground_y - item.top) + 64)
    across = item.right + margin > 0 and item.left - margin < width
    down = item.ground_y + margin > 0 and item.top - margin < height
    return (
        reach > 0
        and item.flags & (ItemFlag.REFLECTED | ItemFlag.CASTS_SHADOW) != 0
        and across
        and down
    )
