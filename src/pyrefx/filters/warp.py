"""Running warps. One item copies what is behind, and another paints from the copy."""

import math
from typing import Annotated

import numpy as np
from numpy import float32, int32, uint32

from ..draw.blending import ALPHA, LANES, blend_at, premultiply, swap_red_and_blue, times
from ..draw.canvas import Canvas, DrawItem, ItemFlag, pixel_address
from ..draw.draw_list import DrawList
from ..engine.context import SimulationContext
from ..engine.filter_pool import FilterPool
from ..engine.pool import LoopNeeds, Pool, centred
from ..native.jit import Callback, Kernel
from ..native.memory import address_of, array_at, stack_array
from ..native.simd import counting, floor, gather, minimum, splat, square_root, store
from ..native.structs import Array, Struct
from . import Warp
from .base import BoxPlan, shown
from .pixel_math import (
    CHUNK,
    copy_pixels,
    mirrored,
    plasma,
    plasma_waves,
    put,
    ramp,
    taper,
    waves_in_row,
)


class _WarpStruct(Struct):
    # The pixels that it reads, their corner on the canvas, and for a picture its tint.
    pixels: int
    width: int
    height: int
    x: int
    y: int
    own: int
    tint: int
    # Its box, and how the waves die away towards the edge.
    left: int
    top: int
    across: int
    down: int
    oval: int
    feathering: float
    zoom_x: float
    zoom_y: float
    amplitude: float
    waves: Annotated[Array, np.int64, 9]


@Callback
def keep(item_at: int, canvas_at: int, first: int, stop: int) -> None:
    item, canvas = array_at(item_at, 1, DrawItem)[0], array_at(canvas_at, 1, Canvas)[0]
    warp = array_at(item.batch, 1, _WarpStruct)[0]
    for y in range(first, stop):
        copy = warp.pixels + 4 * (y - warp.y) * warp.width
        copy_pixels(pixel_address(canvas, warp.x, y), copy, warp.width)


@Callback
def paint(item_at: int, canvas_at: int, first: int, stop: int) -> None:
    item, canvas = array_at(item_at, 1, DrawItem)[0], array_at(canvas_at, 1, Canvas)[0]
    warp, right = array_at(item.batch, 1, _WarpStruct)[0], item.right
    width, height, own, oval = warp.width, warp.height, warp.own, warp.oval
    left, corner, box_width = warp.left, warp.x, float32(warp.across)
    gain, zoom_x, zoom_y = float32(warp.feathering), float32(warp.zoom_x), float32(warp.zoom_y)
    source, side = array_at(warp.pixels, width * height, uint32), (warp.across + warp.down) / 4
    places = stack_array(CHUNK, int32)
    for y in range(first, stop):
        row, waves = pixel_address(canvas, 0, y), waves_in_row(warp.waves, y)
        in_box, level = splat(float32(y - warp.top + 0.5), LANES), float32(y - warp.y + 0.5)
        reach, v = splat(float32(warp.amplitude), LANES), in_box * (2 / warp.down) - 1
        if gain and not oval:
            reach *= taper(in_box, warp.down, gain)
        for start in range(item.left, right, CHUNK):
            end = minimum(start + CHUNK, right)
            for x in range(start, end, LANES):
                across, down = plasma(waves, counting(int32, LANES) + x)
                push = reach
                if oval:
                    u = (ramp(x - left) + 0.5) * (2 / box_width) - 1
                    push *= taper((1 - square_root(u * u + v * v)) * side, 2 * side, gain)
                elif gain:
                    push *= taper(ramp(x - left) + 0.5, box_width, gain)
                # Rounding the push first gives the same pixel wherever the copy's corner is.
                columns = floor(across * push + 0.5) + (ramp(x - corner) + 0.5)
                rows = mirrored((floor(down * push + 0.5) + level) * zoom_y, height)
                store(places, x - start, rows * width + mirrored(columns * zoom_x, width))
            for x in range(start, end, LANES):
                pixels = gather(source, places, x - start, LANES, 1)
                if own:
                    pixels = premultiply(times(pixels, splat(uint32(warp.tint), LANES)))
                    pixels = swap_red_and_blue(pixels) if canvas.bgr else pixels
                    blend_at(canvas, ALPHA, pixels, row + 4 * x, end - x)
                else:
                    put(row + 4 * x, pixels, end - x)


class WarpPlan(BoxPlan):
    def __init__(self, effect: Warp) -> None:
        super().__init__(effect)
        if effect.picture is not None:
            self.box = self.box or centred(*effect.picture.size)
            self.pixels = np.ascontiguousarray(effect.picture.pixels)
            self.pixels_at = address_of(self.pixels)

    def kernels(self) -> list[Kernel]:
        return [paint] if self.effect.picture else [keep, paint]

    def new_pool(self) -> Pool:
        return _WarpPool(self.effect, self)

    def loop_needs(self) -> LoopNeeds:
        return LoopNeeds(2, drifts=[self.effect.speed])


class _WarpPool(FilterPool):
    effect: Warp
    plan: WarpPlan
    record = _WarpStruct

    def __init__(self, effect: Warp, plan: WarpPlan) -> None:
        super().__init__(effect, plan)
        self._copies: dict[int, tuple[np.ndarray, int]] = {}

    def add_to(
        self,
        draw_list: DrawList,
        slot: int,
        sort_key: int,
        depth: float,
        context: SimulationContext,
    ) -> None:
        effect, box, time = self.effect, self.box(slot, draw_list), draw_list.time
        scale, presence = self.transforms["scale"].item(slot), self.presence(slot, time)
        amplitude = min(effect.amplitude * scale * self.strength(slot, time), 1e5)
        seen = shown(box, draw_list)
        if not seen or not (presence if effect.picture else amplitude):
            return
        across, down = box[2] - box[0], box[3] - box[1]
        if effect.picture:
            width, height = effect.picture.size
            *rgb, alpha = self.tint(slot)
            tint = int.from_bytes([*rgb, round(alpha * presence)], "little")
            source = self.plan.pixels_at, width, height, *box[:2], True, tint
            zoom = width / across, height / down
        else:
            read = shown(box, draw_list, math.ceil(amplitude)) or seen
            width, height = read[2] - read[0], read[3] - read[1]
            source = self._memory(slot, width * height), width, height, *read[:2], False, 0
            zoom = 1, 1
        oval = effect.shape == "oval"
        feather = effect.feather * scale if self.plan.box or oval else 0
        edge = oval, 1 / max(feather, 1e-3) if feather or oval else 0
        corner = (-box[0], -box[1]) if self.plan.box else (draw_list.x, draw_list.y)
        cycles = self.age(slot, time) * effect.speed
        waves = plasma_waves(
            effect.wavelength * scale, cycles, *corner, self.period * abs(effect.speed)
        )
        batch = self.write(slot, *source, *box[:2], across, down, *edge, *zoom, amplitude, waves)
        if not effect.picture:
            draw_list.add(keep.address, batch, sort_key, depth, box=read, pixel_work=0.4)
        flags = 0 if effect.picture else ItemFlag.BARRIER
        draw_list.add(paint.address, batch, sort_key, depth, box=seen, pixel_work=3, flags=flags)

    def _memory(self, slot: int, count: int) -> int:
        if slot not in self._copies or len(self._copies[slot][0]) < count:
            memory = np.empty(count + count // 4, uint32)
            self._copies[slot] = memory, address_of(memory)
        return self._copies[slot][1]

    def release(self, slot: int) -> None:
        super().release(slot)
        self._copies.pop(slot, None)
