"""Multiplies the picture by the sky's colour and the lights', in one pass however many there are.

Light is a byte a channel, in which 128 leaves the picture as it is.
"""

import functools
import math
from typing import Any

import numpy as np
import numpy.typing as npt
from numpy import float32, int32, uint8, uint16, uint32

from ...core.clock import RATE
from ...draw.blending import LANES, RGB, Pixels, alphas, plus, swap_red_and_blue
from ...draw.canvas import Canvas, DrawItem, ItemFlag, pixel_address
from ...draw.draw_list import DrawList
from ...draw.offscreen import paint_offscreen, restrict_items, start_offscreen
from ...draw.primitives import Record, Records, Transform
from ...engine.context import SimulationContext, Sky
from ...engine.loop_time import cycles_in, recurrence, wrapped
from ...engine.pool import InstanceState
from ...native.hashing import hash3
from ...native.jit import Callback, array, inline, int64, kernel
from ...native.memory import address_of, array_at, call, stack_array, start_of
from ...native.simd import (
    Vec,
    absolute,
    add_saturating,
    convert,
    counting,
    floor,
    load,
    load_some,
    maximum,
    minimum,
    multiply_high,
    nonzero,
    shuffle,
    splat,
    store,
    store_some,
    subtract_saturating,
    view,
)
from ...native.structs import Struct
from ..streaks import CHUNK, STRIP, Span
from ..water import MAX_BLUR, MAX_SHIFT
from . import emissive as emission


class _LampStruct(Struct):
    radius: float
    length: float
    lift: float
    red: float
    green: float
    blue: float
    flicker: float
    fade: float


class _LightStruct(Struct):
    """On the canvas. It is as bright all along `length` to each side of x."""

    color: int
    x: float
    y: float
    radius: float
    length: float


class _ShadeStruct(Struct):
    lights: int
    count: int
    sky: int
    most: int
    pallor: int
    steps: int
    stands_in: int
    x: int
    y: int
    width: int
    height: int
    time: float
    period: float
    red: float
    green: float
    blue: float


_BLOCK, _ITEM_BYTES = CHUNK * STRIP, DrawItem.itemsize
_WAVE = MAX_SHIFT + MAX_BLUR
"""How far a reflection may lie outside its own box."""
_BRIGHTEST = 1.08
_PALLOR = 0.36, 0.1, 0.34
"""How far red, green and blue are paled in full darkness, where 2 is all the way."""


@inline
def _wobble(seed: int, rate: float, shade: Record) -> float:
    """Smooth noise from -1 to 1."""
    whole, share = recurrence(rate, shade.time, 0.0, shade.period)
    after = wrapped(whole + 1, cycles_in(rate, shade.period))
    first, second = hash3(seed, whole, 9) / 2**31 - 1, hash3(seed, after, 9) / 2**31 - 1
    return first + (second - first) * share * share * (3 - 2 * share)


@inline
def _gain(light: float, tint: int, sky: float, strength: float) -> int:
    """A light makes up only what the sky lacks, so it does not show by day."""
    wanted = light * (tint & 255) / 255 * (1 + 0.14 * minimum(2 - 2 * sky, 1.0))
    return int64(maximum(minimum((wanted - sky) * strength * 128, 255.0), 0.0))


@kernel(
    array(_ShadeStruct),
    array(_LightStruct),
    array(_LampStruct),
    array(Transform),
    array(InstanceState),
    array(float32),
)
def _gather(
    shades: Records,
    lights: Records,
    lamps: Records,
    places: Records,
    lives: Records,
    burning: npt.NDArray[float32],
) -> None:
    """List the lights of a pool's instances that reach the view."""
    shade, lamp, now = shades[0], lamps[0], shades[0].time * RATE + 1e-6
    for slot in range(len(lives)):
        life, place, light = lives[slot], places[slot], lights[shade.count]
        widest = (2 * lamp.radius + lamp.length + abs(lamp.lift)) * place.scale + 2
        across = abs(place.x - shade.x - shade.width / 2) - shade.width / 2
        if maximum(across, abs(place.y - shade.y - shade.height / 2) - shade.height / 2) > widest:
            continue
        left = 1 - maximum(now - life.stop, 0.0) / maximum(lamp.fade, 1e-9)
        strength = left * life.intensity * (burning[slot] if len(burning) else 1)
        if not life.alive or now < life.born or life.stop <= life.born or strength <= 0:
            continue
        wobble = _wobble(life.seed, 2.3, shade) + 0.6 * _wobble(~life.seed, 9.0, shade)
        light.x = math.floor(place.x) - shade.x
        light.y = math.floor(place.y) - shade.y - lamp.lift * place.scale
        light.radius = lamp.radius * place.scale * (1 + 0.035 * lamp.flicker * wobble)
        light.radius *= math.sqrt(0.5 + 0.5 * minimum(strength, 4.0))
        light.length = lamp.length * place.scale
        tint = int64(place.tint)
        strength = minimum(strength, 1.5) * (1 + 0.05 * lamp.flicker * wobble) * (tint >> 24) / 255
        light.color = _gain(lamp.red, tint, shade.red, strength)
        light.color |= _gain(lamp.green, tint >> 8, shade.green, strength) << 8
        light.color |= _gain(lamp.blue, tint >> 16, shade.blue, strength) << 16
        across = abs(light.x - shade.width / 2) - shade.width / 2 - light.length
        down = abs(light.y - shade.height / 2) - shade.height / 2
        shade.count += light.color != 0 and maximum(across, down) < light.radius > 0.5


@inline
def _shine(light: Record, block: Record, x: float, y: float, steps: int) -> None:
    """Add a light whose centre is at (x, y) of a block."""
    color, scale = splat(uint32(light.color), LANES), 1 / light.radius
    color, length = swap_red_and_blue(color) if block.bgr else color, light.length
    low, high = view(color, uint16) << 8 | 128, view(color, uint16) & 0xFF00 | 128
    for row in range(block.height):
        room = 1 - ((row + 0.5 - y) * scale) ** 2
        reach = math.sqrt(maximum(room, 0.0)) * light.radius + length
        pixels = array_at(pixel_address(block, 0, row), block.pitch >> 2, uint32)
        stop = minimum(math.ceil(x + reach), block.width) if room > 0 else 0
        for column in range(maximum(math.floor(x - reach), 0) & -LANES, stop, LANES):
            across = absolute(convert(counting(int32, LANES) + column, float32) + (0.5 - x))
            across = maximum(across - length, 0) * scale
            near = maximum(room - across * across, 0)
            near = near * near * (0.35 + 0.65 * near * near)
            if steps:
                near = floor(near * steps + 0.8) * (1 / steps)
            cover = shuffle(view(convert(near * 65535, int32), uint16), 2, "00")
            new = view(multiply_high(low, cover) >> 8 | multiply_high(high, cover) & 0xFF00, uint8)
            # Where lights meet, the lesser adds only a quarter, so their colours do not wash out.
            old = view(load(pixels, column, LANES), uint8)
            brighter, dimmer = view(maximum(new, old), uint32), view(minimum(new, old), uint32)
            store(pixels, column, plus(brighter, dimmer >> 2 & 0x3F3F3F3F))


@inline
def _glows(canvas: Record, block: Record, others: Records, pixels: Pixels, waters: Records) -> Span:
    """Paint on `pixels` what shines by itself within a block.

    Returns the block's columns that they now hold, in whole vectors, which may be none.
    """
    items = array_at(canvas.items, canvas.count, DrawItem)
    left, top, west, east = block.x - canvas.x, block.y - canvas.y, block.width, 0
    for i in range(len(items)):
        item = items[i]
        glows = (
            item.flags & ItemFlag.ADDITIVE and item.bottom > top and item.top < top + block.height
        )
        mirrored = (
            top - _WAVE < 2 * item.ground_y - item.top and item.ground_y < top + STRIP + _WAVE
        )
        first, stop = item.left - left - _WAVE, item.right - left + _WAVE
        shines = glows or (
            mirrored and len(waters) and item.flags & (ItemFlag.ADDITIVE | ItemFlag.FLAME)
        )
        if shines and stop > 0 and first < block.width:
            west, east = minimum(west, first), maximum(east, stop)
    west, east = maximum(west, 0) & -LANES, minimum(east + LANES - 1 & -LANES, block.width)
    if west >= east:
        return 0, 0
    own = start_offscreen(others, canvas, pixels, left + west, top, east - west, block.height)
    for i in range(len(items)):
        if items[i].flags & ItemFlag.ADDITIVE:
            paint_offscreen(items[i], canvas, own)
    for i in range(len(waters)):
        if waters[i].flags & ItemFlag.HIGHLIGHTS:
            call(waters[i].slot, (waters[i].batch, canvas.itself, own.itself))
    return west, west + (own.pitch >> 2) * (own.touched != 0)


@inline
def _unhidden(added: Vec, pixels: Vec) -> Vec:
    """A pixel that is darker than the light that was added to it has since been covered."""
    lack = subtract_saturating(view(added & RGB, uint8), view(pixels, uint8))
    lack = maximum(
        maximum(shuffle(lack, 4, "0000"), shuffle(lack, 4, "1111")), shuffle(lack, 4, "2222")
    )
    return view(subtract_saturating(view(added, uint8), add_saturating(lack, lack)), uint32)


@inline
def _lit(pixels: Vec, light: Vec, pallor: Vec, opaque: int) -> Vec:
    """Colours are first paled, or grass would stay green under both the moon and a fire."""
    lack = view(
        subtract_saturating(view(alphas(pixels | opaque), uint8), view(pixels, uint8)), uint16
    )
    own, gain, pale = view(pixels, uint16), view(light, uint16), view(pallor, uint16)
    low = multiply_high((own << 8 | 128) + (lack & 255) * (pale & 255), (gain & 255) << 1)
    high = multiply_high((own & 0xFF00 | 128) + (lack >> 8) * (pale >> 8), gain >> 8 << 1)
    return view(minimum(low, 255) | minimum(high, 255) << 8, uint32)


@inline
def _shine_all(shade: Record, canvas: Record, block: Record) -> Span:
    """Add the lights that reach a block. Returns the columns that they may have changed."""
    lights, west, east = array_at(shade.lights, shade.count, _LightStruct), block.width, 0
    for i in range(len(lights)):
        light = lights[i]
        x, y = light.x + (canvas.x - block.x), light.y + (canvas.y - block.y)
        reach = light.radius + light.length
        if -light.radius < y < block.height + light.radius and -reach < x < block.width + reach:
            _shine(light, block, x, y, shade.steps)
            west, east = minimum(west, math.floor(x - reach)), maximum(east, math.ceil(x + reach))
    return west, east


@inline
def _lay(
    canvas: Record, block: Record, lit: Span, added: Pixels, glowing: Span, levels: tuple[Vec, ...]
) -> None:
    """Multiply the canvas by a block's light, and leave the block clear."""
    sky, most, pallor = levels
    (start, end), width, whole = glowing, block.width, block.width & -LANES
    west, east = (minimum(lit[0], start), maximum(lit[1], end)) if start < end else lit
    west = minimum(maximum(west, 0) & -LANES, whole)
    left, top = block.x - canvas.x, block.y - canvas.y
    for y in range(block.height):
        row, x = array_at(pixel_address(canvas, left, top + y), width, uint32), 0
        light = array_at(pixel_address(block, 0, y), block.pitch >> 2, uint32)
        while x < width:
            stop = west if x < west else whole if x >= east else x
            while x < stop:  # most pixels have only the sky's light
                store(row, x, _lit(load(row, x, LANES), sky, pallor, canvas.opaque))
                x += LANES
            while x < width and (x < east or x >= whole):
                total, room = plus(load(light, x, LANES), sky), width - x
                store(light, x, splat(uint32(0), LANES))
                old = load(row, x, LANES) if room >= LANES else load_some(row, x, LANES, room)
                there = y * (end - start) + x - start
                if start <= x < end and nonzero(load(added, there, LANES)):
                    total = plus(total, _unhidden(load(added, there, LANES), old))
                total = view(minimum(view(total, uint8), view(most, uint8)), uint32)
                if room >= LANES:
                    store(row, x, _lit(old, total, pallor, canvas.opaque))
                else:
                    store_some(row, x, _lit(old, total, pallor, canvas.opaque), room)
                x += LANES


@Callback
def _paint(item_at: int, canvas_at: int, top: int, bottom: int) -> None:
    canvases = stack_array(1, Canvas)
    canvases[0] = array_at(canvas_at, 1, Canvas)[0]
    canvas, shade = (
        canvases[0],
        array_at(array_at(item_at, 1, DrawItem)[0].batch, 1, _ShadeStruct)[0],
    )
    canvas.itself = start_of(canvases)
    listed = array_at(canvas.items, canvas.count, DrawItem)
    items = array_at(canvas.items, (item_at - canvas.items) // _ITEM_BYTES, DrawItem)
    restrict_items(canvas, items, ItemFlag.HIGHLIGHTS, 0, canvas.height)
    waters = array_at(canvas.items, canvas.count, DrawItem)
    sky, most = splat(uint32(shade.sky), LANES), splat(uint32(shade.most), LANES)
    pallor = splat(uint32(shade.pallor), LANES)
    if canvas.bgr:
        sky, most = swap_red_and_blue(sky), swap_red_and_blue(most)
        pallor = swap_red_and_blue(pallor)
    blocks, others = stack_array(1, Canvas), stack_array(1, Canvas)
    pixels, added = stack_array(_BLOCK, uint32), stack_array(_BLOCK, uint32)
    emitted, saved = stack_array(_BLOCK, uint32), stack_array(_BLOCK, uint32)
    emissive = emission.emissive_range(listed, len(items), top, bottom)
    start_offscreen(blocks, canvas, pixels, 0, 0, CHUNK, STRIP)
    for first in range(top, bottom, STRIP):
        restrict_items(canvas, items, ItemFlag.ADDITIVE | ItemFlag.FLAME, first, first + STRIP)
        for left in range(0, canvas.width, CHUNK):
            width = minimum(CHUNK, canvas.width - left)
            block = start_offscreen(blocks, canvas, pixels, left, first, width, 0)  # it is clear
            block.height = minimum(STRIP, bottom - first)
            lit = _shine_all(shade, canvas, block)
            glowing = _glows(canvas, block, others, added, waters)
            found = emission.collect(canvas, block, listed, emissive, len(items), emitted)
            emission.save(canvas, block, (found[0], found[1]), saved)
            _lay(canvas, block, lit, added, glowing, (sky, most, pallor))
            emission.restore(canvas, block, found, emitted, saved, shade.stands_in != 0)


KERNELS = _gather, _paint


@functools.lru_cache(16)
def _levels(sky: Sky) -> tuple[int, ...]:
    """As pixels: the sky's light, the most that lights may bring it to, and the pallor."""
    most = [max(channel, min(_BRIGHTEST, 2 - channel)) for channel in sky]
    pallor = [max(1 - sum(sky) / 3, 0) * part for part in _PALLOR]
    return tuple(
        int.from_bytes([min(round(128 * channel), 255) for channel in light], "little")
        for light in ((*sky, 1), (*most, 1), pallor)
    )


class Shade:
    """The pass that every sky of a scene shares. The foremost sky lists it."""

    def __init__(self, steps: int) -> None:
        self._steps = steps
        self._shade, self._lights, self._lamp = (
            np.zeros(1, t) for t in (_ShadeStruct, _LightStruct, _LampStruct)
        )
        self._address, self._lights_address = address_of(self._shade), address_of(self._lights)

    def add_to(
        self,
        draw_list: DrawList,
        owner: tuple[Any, int],
        sort_key: int,
        depth: float,
        context: SimulationContext,
    ) -> None:
        """`owner` is the pool and slot of the sky that asks."""
        if owner != context.skies[-1]:
            return
        sky = context.sky(draw_list.time)
        if (levels := _levels(sky))[0] == 0x80808080:
            return
        needed = 1 + sum([len(pool.instances) for pool in context.light_pools])
        if len(self._lights) < needed:
            self._lights = np.zeros(2 * needed, _LightStruct)
            self._lights_address = address_of(self._lights)
        seen = (
            draw_list.x,
            draw_list.y,
            draw_list.width,
            draw_list.height,
            draw_list.time,
            owner[0].period,
        )
        manner = self._steps, context.over_backdrop
        self._shade[0] = self._lights_address, 0, *levels, *manner, *seen, *sky
        for pool in context.light_pools:
            self._lamp[0] = pool.plan.point_light
            own = pool.transforms, pool.instances, pool.burning()
            _gather.run(self._shade, self._lights, self._lamp, *own)
        draw_list.add(_paint.address, self._address, sort_key, depth, pixel_work=1.5)
