"""Blocks of pixels that a rasterizer keeps to one side, and the things that can paint on them.

A filter works through its rows a block at a time. It paints a mask, or other items of the list,
on blocks of its own, and then mixes those with the canvas.
"""

from collections.abc import Sequence

import numpy as np
from numpy import uint32

from ..native.jit import Kernel, inline, int64
from ..native.memory import address_of, array_at, call, stack_array, start_of
from ..native.simd import maximum, minimum, splat, store
from .blending import Pixels
from .canvas import Canvas, DrawItem
from .primitives import Record, Records

_ITEM_BYTES = DrawItem.itemsize


class MaskSource:
    """Paints part of the world on a block: most often a mask, whose low byte is 255 where set.

    `words[0]` is a callback, which gets the address of `words` and that of the block's `Canvas`.
    The block is zeroed beforehand, and its `x`, `y`, `width`, `height` and `time` say what to
    paint. The callback sets its `touched` unless it has left all of it unset.
    """

    def __init__(self, rasterizer: Kernel, words: Sequence[int], keep: object = None) -> None:
        """`keep` is whatever owns the memory that the words point to."""
        self.rasterizer, self._keep = rasterizer, keep
        self.words = np.array([0, *words], np.int64)

    @property
    def address(self) -> int:
        """What `paint_mask` takes. The rasterizer must have been prepared."""
        self.words[0] = self.rasterizer.address  # type: ignore[attr-defined]
        return address_of(self.words)


@inline
def start_offscreen(
    blocks: Records, canvas: Record, pixels: Pixels, left: int, top: int, width: int, rows: int
) -> Record:
    """Make `blocks[0]` a clear canvas on `pixels`, for this part of `canvas`.

    Its rows are `width` rounded up to 8 pixels apart.
    """
    block, pitch = blocks[0], width + 7 & -8
    block.address, block.pitch = start_of(pixels), 4 * pitch
    block.width, block.height = width, rows
    block.x, block.y = canvas.x + left, canvas.y + top
    block.bgr, block.time, block.itself = canvas.bgr, canvas.time, start_of(blocks)
    block.opaque = block.spare = block.indices = block.depths = block.touched = block.count = 0
    for i in range(0, pitch * rows, 8):
        store(pixels, i, splat(uint32(0), 8))
    return block


@inline
def paint_mask(stencil: int, block: Record) -> bool:
    """Returns whether any of the block may be set."""
    call(array_at(stencil, 1, int64)[0], (stencil, block.itself))
    return block.touched != 0


@inline
def is_set(stencil: int, x: int, y: int, time: float) -> bool:
    """Whether a mask is set at one pixel of the world."""
    blocks, pixels = stack_array(1, Canvas), stack_array(8, uint32)
    blocks[0].x = blocks[0].y = blocks[0].bgr = 0
    blocks[0].time = time
    block = start_offscreen(blocks, blocks[0], pixels, x, y, 1, 1)
    return paint_mask(stencil, block) and pixels[0] & 128 != 0


@inline
def paint_offscreen(item: Record, canvas: Record, block: Record) -> None:
    """Paint an item of the canvas's list on a block, and mark the block as touched if it fits."""
    left, top = block.x - canvas.x, block.y - canvas.y
    first, stop = maximum(item.top - top, 0), minimum(item.bottom - top, block.height)
    if first < stop and item.right > left and item.left < left + block.width:
        copies = stack_array(1, DrawItem)
        copy = copies[0]
        copy.batch, copy.place, copy.slot = item.batch, item.place, item.slot
        copy.left, copy.right = item.left - left, item.right - left
        copy.top, copy.bottom = item.top - top, item.bottom - top
        copy.ground_y, copy.flags = item.ground_y - top, item.flags
        call(item.rasterizer, (start_of(copies), block.itself, first, stop))
        block.touched = 1


@inline
def restrict_items(canvas: Record, items: Records, flags: int, top: int, bottom: int) -> None:
    """Cut the list of a rasterizer's copy of its canvas down to the stretch of `items` that holds all
    with any of these flags that may matter to these rows. It is short, as they are sorted by y."""
    first, stop = len(items), 0
    for i in range(len(items)):
        item = items[i]
        reach = 2 * maximum(item.ground_y - item.top, item.right - item.left) + 8
        north, south = (
            minimum(item.top, item.ground_y - reach),
            maximum(item.bottom, item.ground_y + reach),
        )
        if item.flags & flags and north < bottom and south > top:
            first, stop = minimum(first, i), i + 1
    canvas.items, canvas.count = start_of(items) + first * _ITEM_BYTES, maximum(stop - first, 0)
