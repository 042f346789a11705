"""Paints `ParticleBatch`: finds those that reach a band, and hands each to the rasterizer of its form."""

from collections.abc import Callable

import numpy as np
from numpy import float32, int32, uint32

from ...native.jit import Callback, int64
from ...native.memory import address_of, array_at, prefetch, stack_array
from ...native.simd import convert, floor, load, mask_bits, store
from ..blending import ALPHA, LANES, swap_red_and_blue
from ..canvas import Canvas, DrawItem
from ..primitives import BLENDS, CHUNK_SIZE, REACH, ParticleBatch, X, Y
from . import prescaled, rects_and_lines, rotated, textured_quad
from .batch import BatchStruct, data_at, first_group, group_at
from .prescaled import QUEUE, QueuedStruct
from .texture import WHITE


def pack(sprites: ParticleBatch) -> list[int]:
    """The sprites as the words that their rasterizer reads."""
    texture, mode, batch = sprites.texture, BLENDS.index(sprites.blend), np.zeros(1, BatchStruct)
    for name in "snap", "shaped", "points", "deep", "aligned", "normals", "lift", "soft":
        batch[name] = getattr(sprites, name)
    for name in "heads", "groups", "data":
        batch[name] = address_of(getattr(sprites, name))
    batch["rows"], batch["mode"] = sprites.data.shape[1], mode
    batch["paint_quad"] = textured_quad.paint.address if textured_quad.paint.ready else 0
    batch["style"], batch["plain_style"] = (
        texture.style(mode, sprites.threshold),
        WHITE.style(ALPHA, 0),
    )
    batch["texels"], batch["texel_count"] = address_of(texture.texels), texture.texels.shape[1]
    batch["stamps"], (batch["frames"], batch["stamp_count"]) = (
        address_of(texture.stamps),
        texture.stamps.shape,
    )
    batch["width"], batch["height"] = 2 / max(1, texture.aspect), 2 * min(1, texture.aspect)
    return batch.view(int64).tolist()


def _rasterizer(paint_group: Callable[..., None]) -> Callback:
    def paint(item_at: int, canvas_at: int, top: int, bottom: int) -> None:
        # Copies on the stack, which LLVM can see that painting does not change.
        canvases, batches = stack_array(1, Canvas), stack_array(1, BatchStruct)
        item, canvases[0] = array_at(item_at, 1, DrawItem)[0], array_at(canvas_at, 1, Canvas)[0]
        batches[0] = array_at(item.batch, 1, BatchStruct)[0]
        canvas, batch = canvases[0], batches[0]
        xs, ys = stack_array(CHUNK_SIZE, int32), stack_array(CHUNK_SIZE, int32)
        colors, queue = stack_array(CHUNK_SIZE, uint32), stack_array(QUEUE, QueuedStruct)
        queue[0].rows = 0
        number = first_group(batch, item.slot)
        while number >= 0:
            group = group_at(batch, number)
            data, own_colors = data_at(batch, number)
            number = group.next
            later = batch.data + 4 * number * len(data)
            left, up = float32(group.x - canvas.x), float32(group.y - canvas.y)
            west, east = float32(-2 - left), float32(canvas.width + 2 - left)
            north, south = float32(top - 2 - up), float32(bottom + 2 - up)
            missed = (
                group.bottom < north or group.top > south or group.right < west or group.left > east
            )
            bits = 0
            for i in range(0, 0 if missed else group.used, LANES):
                prefetch(later + 16 * i)
                prefetch(later + 16 * i + 64)
                x, y = load(data, X * CHUNK_SIZE + i, LANES), load(data, Y * CHUNK_SIZE + i, LANES)
                reach = load(data, REACH * CHUNK_SIZE + i, LANES)
                color = load(own_colors, i, LANES)
                shows = (y + reach >= north) & (y - reach <= south) & (color != 0)
                shows &= (x + reach >= west) & (x - reach <= east)
                bits |= mask_bits(shows) << i
                store(xs, i, convert(floor(x) + left, int32))
                store(ys, i, convert(floor(y) + up, int32))
                store(colors, i, swap_red_and_blue(color) if canvas.bgr else color)
            paint_group(batch, canvas, top, bottom, (data, bits, xs, ys, colors, number < 0), queue)

    paint.__name__ = f"paint_{paint_group.__name__}"
    return Callback(paint)


RASTERIZERS = {
    "block": _rasterizer(rects_and_lines.blocks),
    "line": _rasterizer(rects_and_lines.lines),
    "stamp": _rasterizer(prescaled.stamps),
    "quad": _rasterizer(rotated.turned),
}
