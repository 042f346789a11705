"""Running water."""

import colorsys
import math
from typing import Any

import numpy as np

from ...assets.image import as_picture
from ...core.clock import RATE
from ...core.color import rgba
from ...draw.canvas import ItemFlag
from ...draw.draw_list import DrawList
from ...engine import noise
from ...engine.context import SimulationContext
from ...engine.loop_time import LONGEST_LOOP, travel
from ...engine.mask_region import Region, Repeat
from ...engine.pool import LoopNeeds, Plan, Pool
from ...native.jit import Kernel
from ...native.memory import address_of
from .. import footsteps
from ..streaks import packed
from . import MAX_SHIFT, Water, reflection
from .surface import LOOP_SIZE


def _ripples(effect: Water) -> Any:
    """Four flat tones of the colour, in streaks."""
    red, green, blue, alpha = rgba(effect.color)
    hue, light, saturation = colorsys.rgb_to_hls(red / 255, green / 255, blue / 255)
    tones = [
        (*colorsys.hls_to_rgb(hue - 0.008 * step, min(light * (1 + 0.07 * step), 1), saturation), 0)
        for step in (-1, 0, 1, 3)
    ]
    colors = np.rint(np.array(tones) * 255 + (0, 0, 0, alpha)).astype(np.uint8)
    heights = noise.smooth(5, (128, 192), (9, 52), (1, 0.45))
    pixels = colors[np.digitize(heights, (92, 158, 206))]
    return as_picture(pixels.repeat(min(effect.pixel, 8), 0).repeat(min(effect.pixel, 8), 1))


class WaterPlan(Plan):
    effect: Water

    def __init__(self, effect: Water) -> None:
        self.effect, wave = effect, reflection.WAVES.index(effect.wave)
        self.mask = effect.mask
        keys: Any = effect.key
        art = effect.surface
        self.texture = art and Repeat(_ripples(effect) if art == "ripples" else art)
        self.keys = np.array([packed(key) for key in keys], np.uint32)
        lengths = effect.effective_lengths()
        self.amplitude, self.wavelength = lengths["amplitude"], lengths["wavelength"]
        self.fixed = address_of(self.keys), len(self.keys), wave, effect.blur, effect.pixel

    def kernels(self) -> list[Kernel]:
        return [*reflection.KERNELS, footsteps.track, *Region.kernels(self.mask)]

    def new_pool(self) -> Pool:
        return WaterPool(self.effect, self)

    def loop_needs(self) -> LoopNeeds:
        texture = self.texture
        sides = texture.words(0)[1:] if texture else (np.inf, np.inf)
        flows = [
            flow for flow in np.divide(self.effect.flow, sides) if abs(flow) * LONGEST_LOOP >= 1
        ]
        beats = [1 / texture.length] if texture and texture.length else []
        return LoopNeeds(3, [self.effect.speed / self.wavelength, *flows], beats)


class WaterPool(footsteps.TroddenPool):
    effect: Water
    plan: WaterPlan
    record = reflection.WaterStruct
    _strides = 13, 75

    def __init__(self, effect: Water, plan: WaterPlan) -> None:
        super().__init__(effect, plan)
        self.needs_margin = effect.reflection > 0
        # A key is known only from the picture, so it cannot tell who is wading.
        self.tracks = effect.mask is not None or not (effect.key or effect.texture)
        self._tint = rgba(effect.reflection_tint)
        self._foam = rgba(effect.foam)

    def _flow(self, time: float, width: int, height: int) -> tuple[int, int]:
        """In a loop, how far a pattern of this size has drifted."""
        right = travel(self.effect.flow[0], time, width, self.period, 0.1)
        down = travel(self.effect.flow[1], time, height, self.period, 0.1)
        return math.floor(right), math.floor(down)

    def _travel(self, time: float) -> float:
        """How far the crests have moved; or for wandering bands, how many ticks have passed."""
        if self.effect.wave != "wander":
            return travel(self.effect.speed, time, self.plan.wavelength, self.period, 0)
        rate = RATE * self.effect.speed / Water.speed * 8 / self.plan.wavelength
        return travel(rate, time, reflection.WANDER_ROWS, self.period, 0)

    def add_to(
        self,
        draw_list: DrawList,
        slot: int,
        sort_key: int,
        depth: float,
        context: SimulationContext,
    ) -> None:
        effect, plan, time = self.effect, self.plan, draw_list.time
        if not (presence := self.presence(slot, time)):
            return
        _, seed, _, _, intensity, *_ = self.instances.item(slot)
        rain_seed, rain, roofs = context.rain(time)
        period, length = self.period, plan.wavelength
        texture = plan.texture.words(time, period) if plan.texture else (0, 1, 1)
        flow = drift = math.floor(effect.flow[0] * time), math.floor(effect.flow[1] * time)
        if period:
            flow = self._flow(time, *texture[1:])
            drift = self._flow(time, *(side * effect.pixel for side in LOOP_SIZE))
        address = self.write(
            slot,
            reflection.mirror.address,
            *(self.stencil(slot), context.has_host_sprites, *self._trails[slot].since(time)),
            *(packed(self.tinted(slot, self._foam), presence), seed, rain_seed, roofs),
            *(*texture, *flow, *drift),
            packed(self.tinted(slot, self._tint), effect.reflection**0.7),
            round(255 * effect.reflection**0.3 * presence) * 0x01010101,
            *plan.fixed,
            min(plan.amplitude * presence * intensity, MAX_SHIFT),
            *(length, self._travel(time)),
            travel(0.7 * effect.speed, time, 2.7 * length, period, 0.25),
            *(effect.sparkle * min(intensity, 2), rain, period),
        )
        paint, flags = reflection.paint.address, ItemFlag.HIGHLIGHTS * self.needs_margin
        gleam = reflection.gleam.address
        draw_list.add(paint, address, sort_key, depth, pixel_work=1.5, slot=gleam, flags=flags)
