"""Running heat haze. It moves pixels only along their row, so it needs no copy of the picture."""

import numpy as np
from numpy import int32, uint32

from ..core.clock import RATE
from ..draw.blending import LANES
from ..draw.canvas import Canvas, DrawItem, pixel_address
from ..draw.draw_list import DrawList, shown_pixels
from ..draw.passes import PASS_COUNT
from ..draw.primitives import Records
from ..engine.context import SimulationContext
from ..engine.filter_pool import FilterPool
from ..engine.loop_time import travel
from ..engine.pool import NEVER, LoopNeeds, Pool
from ..native.jit import INT, Callback, Kernel, array, int64, kernel
from ..native.memory import array_at, stack_array, start_of
from ..native.simd import convert, counting, gather, load, maximum, minimum, shuffle, store
from ..native.structs import Struct
from . import Haze
from .base import BoxPlan
from .pixel_math import TURN, clamp, copy_pixels, mix, put, ramp, sine, taper


class _HazeStruct(Struct):
    smooth: int
    boxed: int
    amplitude: float
    wavelength: float
    speed: float
    period: float


_CHUNK, _MARGIN = 1024, 64
_HELD = _CHUNK + 2 * _MARGIN + LANES
_FURTHEST = _MARGIN - 2
_EVERYWHERE = -(1 << 40), -(1 << 40), 1 << 40, 1 << 40


@Callback
def paint(item_at: int, canvas_at: int, first: int, stop: int) -> None:
    item, canvas = array_at(item_at, 1, DrawItem)[0], array_at(canvas_at, 1, Canvas)[0]
    haze = array_at(item.batch, 1, _HazeStruct)[0]
    left, right = maximum(item.left, 0), minimum(item.right, canvas.width)
    width, height = item.right - item.left, item.bottom - item.top
    smooth, boxed = haze.smooth, haze.boxed
    step, risen = TURN / haze.wavelength, travel(haze.speed, canvas.time, 1.0, haze.period, 0.0)
    slower = travel(0.43 * haze.speed, canvas.time, 1.0, haze.period, 0.25)
    down, lean, bend = int64(step), int64(step * 0.047), int64(step * 0.23)
    held, places = stack_array(_HELD, uint32), stack_array(_CHUNK, int32)
    shares, world_x = stack_array(_CHUNK, int32), canvas.x
    lanes, corner = counting(int32, LANES), item.left
    for y in range(first, stop):
        row, world_y = pixel_address(canvas, 0, y), y + canvas.y
        main = world_y * down + int64(risen % 1 * TURN)
        other = world_y * int64(step * 0.29) + int64(slower % 1 * TURN)
        reach = 256 * haze.amplitude
        if boxed:  # strongest low down, and dying away towards the top
            up = (item.bottom - y - 0.5) / height
            reach *= minimum(minimum(8 * up, 1.6 * (1 - up)), 1.0)
        for start in range(left, right, _CHUNK):
            # `held` has this chunk and its margins as they were, from `base` on.
            base, end = start - _MARGIN, minimum(start + _CHUNK, right)
            for x in range(0, _MARGIN if start > left else 0, LANES):
                store(held, x, load(held, _CHUNK + x, LANES))
            count = minimum(end + _MARGIN, right) - start
            copy_pixels(row + 4 * start, start_of(held) + 4 * _MARGIN, count)
            low, high = (left - base) << 8, (minimum(right, end + _MARGIN) - 1 - base) << 8
            for x in range(start, end, LANES):
                xs = lanes + (x + world_x)
                bent = convert(sine(xs * bend + other, TURN / 5), int32)
                store(places, x - start, xs * lean + main + bent)
            for x in range(start, end, LANES):
                push = sine(load(places, x - start, LANES), reach)
                if boxed:
                    push *= taper(ramp(x - corner) + 0.5, width, 2.6 / width)
                exact = clamp(convert(push, int32) + (lanes + (x - base) << 8), low, high)
                store(places, x - start, exact + 128 * (1 - smooth) >> 8)
                store(shares, x - start, exact & 255)
            for i in range(0, end - start, LANES):
                if smooth:
                    pairs, share = gather(held, places, i, LANES, 2), load(shares, i, LANES)
                    pixels = mix(shuffle(pairs, 2, "0"), shuffle(pairs, 2, "1"), share)
                else:
                    pixels = gather(held, places, i, LANES, 1)
                put(row + 4 * (start + i), pixels, end - start - i)


@kernel(array(DrawItem), array(DrawItem), *[INT] * 5)
def list_in_view(
    hazes: Records, items: Records, count: int, x: int, y: int, width: int, height: int
) -> tuple[int, int, int, int]:
    """Move items from the world to the canvas. Returns the new count, their pixels, their rows."""
    pixels, top, bottom = int64(0), height, int64(0)
    for i in range(len(hazes)):
        items[count] = hazes[i]
        item = items[count]
        item.left, item.right = item.left - x, item.right - x
        item.top, item.bottom = item.top - y, item.bottom - y
        area = shown_pixels(item, width, height)
        pixels += area
        if area:
            count += 1
            top, bottom = minimum(top, item.top), maximum(bottom, item.bottom)
    return count, pixels, top, bottom


class HazePlan(BoxPlan):
    def __init__(self, effect: Haze) -> None:
        super().__init__(effect)
        if self.box and effect.size:
            self.box = self.box[0], -effect.size[1], self.box[2], 0

    def kernels(self) -> list[Kernel]:
        return [paint, list_in_view]

    def new_pool(self) -> Pool:
        return _HazePool(self.effect, self)

    def loop_needs(self) -> LoopNeeds:
        return LoopNeeds(1, drifts=[self.effect.rise / self.effect.wavelength])


class _HazePool(FilterPool):
    """There may be hundreds, so one call lists them all, from items that it keeps."""

    effect: Haze
    record = _HazeStruct

    def __init__(self, effect: Haze, plan: HazePlan) -> None:
        super().__init__(effect, plan)
        self._items = np.zeros(0, DrawItem)
        self._made_for: tuple[bytes, bytes] | None = None

    def add_to(
        self,
        draw_list: DrawList,
        slot: int,
        sort_key: int,
        depth: float,
        context: SimulationContext,
    ) -> None:
        if slot != next(iter(self.owners)):
            return
        if (state := (self.transforms.tobytes(), self.instances.tobytes())) != self._made_for:
            items = (self._item(each, draw_list) for each in self.owners)
            self._items, lives = (
                np.array([*filter(None, items)], DrawItem),
                self.instances[[*self.owners]],
            )
            steady = lives["stop"].min() == NEVER and lives["born"].max() <= draw_list.time * RATE
            self._made_for = state if steady else None
        draw_list.reserve(len(self._items))
        view = draw_list.x, draw_list.y, draw_list.width, draw_list.height
        count, pixels, *rows = list_in_view.run(
            self._items, draw_list.items, draw_list.count, *view
        )
        draw_list.added(count, 2 * pixels, *rows)

    def _item(self, slot: int, draw_list: DrawList) -> tuple[float, ...] | None:
        effect, scale, box = self.effect, self.transforms["scale"].item(slot), _EVERYWHERE
        amplitude = min(effect.amplitude * scale * self.strength(slot, draw_list.time), _FURTHEST)
        if effect.size:
            left, top, right, bottom = self.box(slot, draw_list)
            box = left + draw_list.x, top + draw_list.y, right + draw_list.x, bottom + draw_list.y
        waves = max(effect.wavelength * scale, 2), effect.rise / effect.wavelength, self.period
        batch = self.write(slot, effect.smooth, effect.size is not None, amplitude, *waves)
        sort_key = self.instances["layer"].item(slot) * PASS_COUNT + effect.render_pass
        order = sort_key, self.instances["depth"].item(slot)
        return (paint.address, batch, 0, 0, *box, *order, 0, 0) if amplitude else None
