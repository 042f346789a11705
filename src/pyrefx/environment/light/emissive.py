"""Keeps the pixels of emissive layers bright when the picture is darkened.

For each block, the emissive items are painted again on a clear buffer, and whatever was drawn
over them is taken away. That leaves the *emission*: the part of each pixel's colour that comes
from them. Once the block has been darkened, that share of each channel is put back.
"""

from numpy import float32, int32, uint8, uint32

from ...draw.blending import LANES, RGB, Pixels, alphas, plus, times
from ...draw.canvas import Canvas, ItemFlag, pixel_address
from ...draw.offscreen import paint_mask, paint_offscreen, start_offscreen
from ...draw.passes import PASS_COUNT, RenderPass
from ...draw.primitives import Record, Records
from ...native.jit import inline
from ...native.memory import array_at, stack_array
from ...native.simd import (
    Vec,
    convert,
    load,
    load_some,
    maximum,
    minimum,
    nonzero,
    shuffle,
    splat,
    store,
    store_some,
    subtract_saturating,
    view,
    where,
)
from ..streaks import CHUNK, STRIP, Span
from ..water.reflection import WaterStruct

_BLOCK = CHUNK * STRIP

_DULL, _BRIGHT = 180, 250
"""With `emissive="bright"`, a colour shines more as its brightness plus its chroma goes between
these. So white and deep red shine, and the greys of smoke do not."""

_MARGIN = 8
"""How far to each side heat haze is expected to move an emissive pixel."""

_TOLERANCE = 8
"""How far rounding, or a 16-bit target, may move a channel from the value that was drawn."""


@inline
def _brightest(pixels: Vec) -> Vec:
    """The greatest of each pixel's red, green and blue, in all four of its bytes."""
    parts = view(pixels, uint8)
    greatest = maximum(shuffle(parts, 4, "0000"), shuffle(parts, 4, "1111"))
    return view(maximum(greatest, shuffle(parts, 4, "2222")), uint32)


@inline
def _minus(a: Vec, b: Vec) -> Vec:
    """`a - b` in each byte, stopping at 0."""
    return view(subtract_saturating(view(a, uint8), view(b, uint8)), uint32)


@inline
def _channels(pixels: Vec) -> Vec:
    return convert(convert(view(pixels, uint8), int32), float32)


@inline
def _bright_part(pixels: Vec) -> Vec:
    """Premultiplied pixels, faded out where their own colour is dull."""
    most, least = _brightest(pixels) & 255, (_brightest(pixels ^ -1) ^ -1) & 255
    level = convert(view(most + most - least, int32), float32)
    alpha = convert(view(pixels >> 24, int32), float32)
    share = (255 * level / maximum(alpha, 1) - _DULL) * (255 / (_BRIGHT - _DULL))
    share = view(convert(minimum(maximum(share, 0), 255), int32), uint32)
    return times(pixels, share * 0x01010101)


@inline
def _merge(item: Record, canvas: Record, scratch: Record, emission: Pixels) -> None:
    """Lay an item, which is on the scratch block, over the emission, and clear that block."""
    left, top, pitch = scratch.x - canvas.x, scratch.y - canvas.y, scratch.pitch >> 2
    painted = array_at(scratch.address, pitch * scratch.height, uint32)
    west, east = maximum(item.left - left, 0) & -LANES, minimum(item.right - left, pitch)
    rows, scratch.touched = minimum(item.bottom - top, scratch.height) * scratch.touched, 0
    for y in range(maximum(item.top - top, 0), rows):
        for i in range(y * pitch + west, y * pitch + east, LANES):
            pixels = load(painted, i, LANES)
            if not nonzero(pixels):
                continue
            below = times(load(emission, i, LANES), alphas(pixels) ^ -1)
            # Added light has colour but no alpha. What is under it no longer counts as opaque.
            below = _minus(below, _minus(_brightest(pixels), pixels) & ~RGB)
            if item.flags & ItemFlag.EMISSIVE:
                below = plus(
                    below, _bright_part(pixels) if item.flags & ItemFlag.BRIGHT_ONLY else pixels
                )
            store(emission, i, below)
            store(painted, i, splat(uint32(0), LANES))


@inline
def _copy_water(item: Record, canvas: Record, scratch: Record) -> None:
    """Water rewrites the pixels within its mask, so those of the canvas are its picture."""
    stencil = array_at(item.batch, 1, WaterStruct)[0].stencil
    if stencil and not paint_mask(stencil, scratch):
        return
    left, top, width = scratch.x - canvas.x, scratch.y - canvas.y, scratch.width
    for y in range(scratch.height):
        row = array_at(pixel_address(canvas, left, top + y), width, uint32)
        mask = array_at(pixel_address(scratch, 0, y), scratch.pitch >> 2, uint32)
        for x in range(0, width, LANES):
            pixels = load_some(row, x, LANES, minimum(width - x, LANES)) | canvas.opaque
            store(mask, x, where(load(mask, x, LANES) & 128 != 0, pixels, 0) if stencil else pixels)
    scratch.touched = 1


@inline
def _reaches(item: Record, canvas: Record, block: Record) -> bool:
    left, top = block.x - canvas.x, block.y - canvas.y
    across = item.right + _MARGIN > left and item.left - _MARGIN < left + block.width
    return across and item.bottom > top and item.top < top + block.height


@inline
def _counts(items: Records, number: int, light: int) -> bool:
    """Whether an item is emissive, and may have been drawn before the light's item."""
    flags = items[number].flags
    return flags & ItemFlag.EMISSIVE != 0 and (number < light or flags & ItemFlag.HIDDEN != 0)


@inline
def emissive_range(items: Records, light: int, top: int, bottom: int) -> Span:
    """The first emissive item in these rows, and the one after the last. `light` is the number of
    the item that darkens the picture."""
    first, stop = len(items), 0
    for i in range(len(items)):
        if _counts(items, i, light) and items[i].bottom > top and items[i].top < bottom:
            first, stop = minimum(first, i), i + 1
    return first, stop


@inline
def collect(
    canvas: Record, block: Record, items: Records, found: Span, light: int, emission: Pixels
) -> tuple[int, int, bool]:
    """Paint the emission of a block of the canvas. `found` is from `emissive_range`.

    Returns the block's columns that `emission` now holds, which may be none, and whether any of it
    comes from an earlier call of `draw`.
    """
    left, top = block.x - canvas.x, block.y - canvas.y
    first, west, east, earlier = light, block.width, 0, False
    for i in range(found[0], found[1]):
        if _counts(items, i, light) and _reaches(items[i], canvas, block):
            west = minimum(west, items[i].left - left - _MARGIN)
            east = maximum(east, items[i].right - left + _MARGIN)
            first, earlier = minimum(first, i), earlier or items[i].flags & ItemFlag.HIDDEN != 0
    west, east = maximum(west, 0), minimum(east, block.width)
    if west >= east:
        return 0, 0, False
    owns, scratches = stack_array(1, Canvas), stack_array(1, Canvas)
    spare, width = stack_array(_BLOCK, uint32), east - west
    own = start_offscreen(owns, canvas, emission, left + west, top, width, block.height)
    scratch = start_offscreen(scratches, canvas, spare, left + west, top, width, block.height)

    # The game may have drawn a higher layer first. If it draws that layer later instead, its
    # opaque pixels cover whatever is put back under them, so only those are safe to count.
    for i in range(light, found[1]):
        if _counts(items, i, light) and not items[i].flags & ItemFlag.BRIGHT_ONLY:
            paint_offscreen(items[i], canvas, own)
    for i in range(0, (own.pitch >> 2) * own.height * own.touched, LANES):
        pixels = load(emission, i, LANES)
        store(emission, i, where(pixels >> 24 == 255, pixels, 0))

    game_covers = False  # whether the sprites that the game draws lie over the emission so far
    for i in range(first, light):
        item, stage = items[i], items[i].sort_key % PASS_COUNT
        if not _reaches(item, canvas, own) or item.flags & ItemFlag.ONSCREEN_ONLY:
            continue
        if item.flags & ItemFlag.EMISSIVE or stage == RenderPass.HAZE:
            if stage == RenderPass.WATER:
                _copy_water(item, canvas, scratch)
            else:
                paint_offscreen(item, canvas, scratch if item.flags & ItemFlag.BRIGHT_ONLY else own)
            same_layer = item.sort_key // PASS_COUNT == items[light].sort_key // PASS_COUNT
            game_covers = stage == RenderPass.WATER or (
                same_layer and item.flags & ItemFlag.HIDDEN != 0
            )
        elif stage in (
            RenderPass.GROUND,
            RenderPass.OBJECTS,
            RenderPass.ABOVE,
            RenderPass.FOG,
        ) and (game_covers or not item.flags & ItemFlag.HOST_DRAWN):
            paint_offscreen(item, canvas, scratch)
        _merge(item, canvas, scratch, emission)
    return west, east, earlier


@inline
def save(canvas: Record, block: Record, span: Span, saved: Pixels) -> None:
    """Copy some of a block's columns of the canvas, laid out as their emission is."""
    left, top, width = block.x - canvas.x + span[0], block.y - canvas.y, span[1] - span[0]
    for y in range(block.height if width else 0):
        row = array_at(pixel_address(canvas, left, top + y), width, uint32)
        for x in range(0, width, LANES):
            pixels = load_some(row, x, LANES, minimum(width - x, LANES))
            store(saved, y * (width + LANES - 1 & -LANES) + x, pixels)


@inline
def _still_showing(emission: Vec, pixels: Vec) -> Vec:
    """The emission, less where the game has since drawn something over it.

    A pixel is its emission plus what that lets through, so one outside that range is covered.
    """
    most = plus(emission, alphas(emission) ^ -1)
    error = _brightest(_minus(emission, pixels) | _minus(pixels, most)) & 255
    return where(error > _TOLERANCE, 0, emission)


@inline
def restore(
    canvas: Record,
    block: Record,
    collected: tuple[int, int, bool],
    emission: Pixels,
    saved: Pixels,
    stands_in: bool,
) -> None:
    """Undo the darkening of the emissive share of each pixel.

    `stands_in` says that the canvas is a plain backdrop in place of a host's frame, so that it
    lacks the pixels of earlier draws.
    """
    west, east, earlier = collected
    left, top, width = block.x - canvas.x + west, block.y - canvas.y, east - west
    for y in range(block.height if width else 0):
        row = array_at(pixel_address(canvas, left, top + y), width, uint32)
        for x in range(0, width, LANES):
            at, room = y * (width + LANES - 1 & -LANES) + x, minimum(width - x, LANES)
            emitted, before = load(emission, at, LANES), load(saved, at, LANES)
            if not nonzero(emitted):
                continue
            if earlier and not stands_in:
                emitted = _still_showing(emitted, before)
            day, night = _channels(before), _channels(load_some(row, x, LANES, room))
            cover = _channels(alphas(emitted)) * (1 / 255)
            share = minimum((_channels(emitted) + cover) / (day + 1), 1)
            if earlier and stands_in:
                share = maximum(share, cover)
            mixed = convert(convert(night + (day - night) * share + 0.5, int32), uint8)
            store_some(row, x, view(mixed, uint32), room)
