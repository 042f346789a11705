"""Draws a ground's overlay art over the feet of those who stand on it."""

from numpy import uint32

from ...draw.blending import ALPHA, LANES, alphas, blend_at, swap_red_and_blue, times
from ...draw.canvas import Canvas, DrawItem, ItemFlag, pixel_address
from ...draw.draw_list import shown_pixels
from ...draw.offscreen import paint_mask, paint_offscreen, start_offscreen
from ...draw.primitives import Records
from ...engine.mask_region import repeated
from ...native.jit import INT, Callback, array, kernel
from ...native.memory import array_at, stack_array
from ...native.simd import load, maximum, minimum, splat, where
from ...native.structs import Struct


class OverlayStruct(Struct):
    """With no texture, the stencil paints the art itself."""

    rasterizer: int
    stencil: int
    height: int
    tint: int
    texture: int
    texture_width: int
    texture_height: int


_WIDE, _ITEM_BYTES = 64, DrawItem.itemsize


@kernel(INT, array(DrawItem), INT, INT, INT)
def gather(overlay_at: int, items: Records, count: int, width: int, height: int) -> int:
    """Add an item just in front of each actor's feet. Returns the new count."""
    overlay = array_at(overlay_at, 1, OverlayStruct)[0]
    for i in range(count):
        actor, item = items[i], items[count]
        if actor.flags & ItemFlag.FOOTSTEPS:
            item.rasterizer, item.batch = overlay.rasterizer, overlay_at
            item.slot, item.place = actor.place, 0
            item.left, item.right, item.ground_y = actor.left, actor.right, actor.ground_y
            reach = minimum(overlay.height, (actor.ground_y - actor.top + 2) // 3)
            item.top, item.bottom = actor.ground_y - reach, actor.bottom
            item.sort_key, item.depth, item.flags = actor.sort_key, actor.depth + 1e-6, 0
            count += shown_pixels(item, width, height) > 0
    return count


@Callback
def paint(item_at: int, canvas_at: int, top: int, bottom: int) -> None:
    item, canvas = array_at(item_at, 1, DrawItem)[0], array_at(canvas_at, 1, Canvas)[0]
    overlay, items = (
        array_at(item.batch, 1, OverlayStruct)[0],
        array_at(canvas.items, canvas.count, DrawItem),
    )
    blocks, tint = stack_array(1, Canvas), splat(uint32(overlay.tint), LANES)
    tint = swap_red_and_blue(tint) if canvas.bgr else tint
    art, body = stack_array(_WIDE, uint32), stack_array(_WIDE, uint32)
    under = start_offscreen(
        blocks, canvas, art, (item.left + item.right >> 1) - 4, item.ground_y - 1, 8, 1
    )
    if overlay.stencil and not paint_mask(overlay.stencil, under):
        return
    actor = (item_at - canvas.items) // _ITEM_BYTES
    while items[actor].place != item.slot:  # the list has been sorted since the item was added
        actor -= 1
    for y in range(top, bottom):
        for left in range(maximum(item.left, 0), minimum(item.right, canvas.width), _WIDE):
            width = minimum(minimum(item.right, canvas.width) - left, _WIDE)
            paint_offscreen(
                items[actor], canvas, start_offscreen(blocks, canvas, body, left, y, width, 1)
            )
            block = start_offscreen(blocks, canvas, art, left, y, width, 1)
            if overlay.stencil and not paint_mask(overlay.stencil, block):
                continue
            for x in range(0, width, LANES):
                pixels = load(art, x, LANES)
                if overlay.texture:
                    column = (block.x + x) % overlay.texture_width
                    texture = repeated(
                        overlay, column, block.y % overlay.texture_height, canvas.bgr
                    )
                    pixels = where(pixels & 128 != 0, texture, 0) if overlay.stencil else texture
                pixels = times(pixels, times(alphas(load(body, x, LANES)), tint))
                blend_at(canvas, ALPHA, pixels, pixel_address(canvas, left + x, y), width - x)
