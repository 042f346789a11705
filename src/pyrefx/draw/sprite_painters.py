"""Paints `Sprites`: finds those that reach a band, and hands each to the painter of its form."""

from collections.abc import Callable

import numpy as np
from numpy import float32, int32, uint32

from ..native.jit import Callback, int64
from ..native.memory import address_of, array_at, prefetch, record, stack_array
from ..native.simd import convert, floor, load, mask_bits, store, view
from . import stamps, strokes
from .blending import LANES, swap_red_and_blue
from .canvas import CANVAS, ITEM
from .primitives import BLENDS, COLOR, GROUP, GROUP_SIZE, REACH, Sprites, X, Y
from .stamps import QUEUE, QUEUED

BATCH = record(
    "heads groups data rows mode snap texels texel_count levels level_count stamps stamp_count "
    "frames smooth",
    "width height",  # of an upright sprite whose reach is 1
)


def pack(sprites: Sprites) -> list[int]:
    """The sprites as the words that their painter reads."""
    values: list[float] = [*map(address_of, (sprites.heads, sprites.groups, sprites.data))]
    values += sprites.data.shape[1], BLENDS.index(sprites.blend), sprites.snap
    if texture := sprites.texture:
        for table in texture.texels, texture.levels, texture.stamps:
            values += address_of(table), table.shape[1]
        values += (
            len(texture.levels),
            texture.smooth,
            2 / max(1, texture.aspect),
            2 * min(1, texture.aspect),
        )
    values += [0] * (BATCH.itemsize // 8 - len(values))
    return np.array([tuple(values)], BATCH).view(int64).tolist()


def _painter(paint_group: Callable[..., None]) -> Callback:
    def paint(item_at: int, canvas_at: int, top: int, bottom: int) -> None:
        # Copies on the stack, which LLVM can see that painting does not change.
        canvases, batches = stack_array(1, CANVAS), stack_array(1, BATCH)
        item, canvases[0] = array_at(item_at, 1, ITEM)[0], array_at(canvas_at, 1, CANVAS)[0]
        batches[0] = array_at(item.batch, 1, BATCH)[0]
        canvas, batch = canvases[0], batches[0]
        xs, ys = stack_array(GROUP_SIZE, int32), stack_array(GROUP_SIZE, int32)
        colors, queue = stack_array(GROUP_SIZE, uint32), stack_array(QUEUE, QUEUED)
        queue[0].rows = 0
        number, length = array_at(batch.heads + 8 * item.slot, 1, int64)[0], batch.rows * GROUP_SIZE
        while number >= 0:
            group = array_at(batch.groups + number * _GROUP_BYTES, 1, GROUP)[0]
            data = array_at(batch.data + 4 * number * length, length, float32)
            number = group.next
            left, up = float32(group.x - canvas.x), float32(group.y - canvas.y)
            west, east = float32(-2 - left), float32(canvas.width + 2 - left)
            north, south = float32(top - 2 - up), float32(bottom + 2 - up)
            missed = (
                group.bottom < north or group.top > south or group.right < west or group.left > east
            )
            bits = 0
            for i in range(0, 0 if missed else group.used, LANES):
                prefetch(batch.data + 4 * number * length + 16 * i)
                prefetch(batch.data + 4 * number * length + 16 * i + 64)
                x, y = load(data, X * GROUP_SIZE + i, LANES), load(data, Y * GROUP_SIZE + i, LANES)
                reach = load(data, REACH * GROUP_SIZE + i, LANES)
                color = view(load(data, COLOR * GROUP_SIZE + i, LANES), uint32)
                shows = (y + reach >= north) & (y - reach <= south) & (color != 0)
                shows &= (x + reach >= west) & (x - reach <= east)
                bits |= mask_bits(shows) << i
                store(xs, i, convert(floor(x) + left, int32))
                store(ys, i, convert(floor(y) + up, int32))
                store(colors, i, swap_red_and_blue(color) if canvas.bgr else color)
            paint_group(batch, canvas, top, bottom, (data, bits, xs, ys, colors, number < 0), queue)

    paint.__name__ = f"paint_{paint_group.__name__}"
    return Callback(paint)


_GROUP_BYTES = GROUP.itemsize
PAINTERS = {
    "block": _painter(strokes.blocks),
    "line": _painter(strokes.lines),
    "texture": _painter(stamps.textured),
}
