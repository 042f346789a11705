"""Growing grass."""

import math

import numpy as np

from ...assets.mask import is_mask_source
from ...draw.draw_list import DrawList
from ...draw.primitives import Records
from ...engine import noise
from ...engine.context import SimulationContext
from ...engine.loop_time import travel
from ...engine.mask_region import Region, Repeat
from ...engine.pool import LoopNeeds, Plan, Pool
from ...native.jit import Kernel
from ...native.memory import address_of
from .. import footsteps
from ..streaks import packed
from . import Grass, blades, overlay, tuft_atlas

_WHITE = 255, 255, 255, 255
_FLATTENING = 170
"""The wind, in pixels a second, that bends grass most of the way."""


class GrassPlan(Plan):
    effect: Grass

    def __init__(self, effect: Grass) -> None:
        self.effect, art = effect, effect.overlay
        self.mask = art if is_mask_source(art) else effect.mask
        self.texture = None if art is None or is_mask_source(art) else Repeat(art)
        if art is None:
            self._atlas = atlas = tuft_atlas.draw(effect)
            gusts = noise.smooth(11, (blades.NOISE, blades.NOISE), (26, 30), (1, 0.3))
            self._noise = np.pad(gusts, ((0, 0), (0, 1)), "wrap")
            apart = math.sqrt(effect.height / effect.pixel / 11 / effect.density)
            self.spacing = [max(2, round(side * apart)) * effect.pixel for side in (5.6, 3.6)]
            self.height = atlas.height
            tables = map(address_of, (atlas.pixels, atlas.strips, atlas.starts, self._noise))
            looks = atlas.height, atlas.work, atlas.is_opaque
            self.fixed = *tables, *looks, *self.spacing, effect.pixel

    def kernels(self) -> list[Kernel]:
        own = overlay if self.effect.overlay is not None else blades
        return [own.gather, own.paint, footsteps.track, *Region.kernels(self.mask)]

    def new_pool(self) -> Pool:
        return (BladesPool if self.effect.overlay is None else OverlayPool)(self.effect, self)

    def loop_needs(self) -> LoopNeeds:
        return LoopNeeds(3)


class BladesPool(footsteps.TroddenPool):
    effect: Grass
    plan: GrassPlan
    needs_margin = True
    record = blades.GrassStruct
    _strides = 5, 0

    def __init__(self, effect: Grass, plan: GrassPlan) -> None:
        super().__init__(effect, plan)
        self._tufts: dict[int, tuple[Records, int]] = {}

    def _start(self, slot: int) -> None:
        self._tufts[slot] = np.zeros(0, blades.TuftStruct), 0

    def add_to(
        self,
        draw_list: DrawList,
        slot: int,
        sort_key: int,
        depth: float,
        context: SimulationContext,
    ) -> None:
        effect, plan, time = self.effect, self.plan, draw_list.time
        if not (tint := packed(self.tinted(slot, _WHITE), self.strength(slot, time))):
            return
        rows = (draw_list.height + plan.height) // plan.spacing[1] + 2
        columns = (draw_list.width + 2 * plan.height + 8 * effect.pixel) // plan.spacing[0] + 2
        if len(self._tufts[slot][0]) < rows * columns:
            more = np.zeros(rows * columns, blades.TuftStruct)
            self._tufts[slot] = more, address_of(more)
        found, address = self._tufts[slot]
        right, down = context.drift_at(time)
        gusts = 1.3 * right + 16 * effect.pixel * time, 1.3 * down
        if period := self.period:
            (right, down), side = context.mean_wind(time), blades.NOISE * 6 * effect.pixel
            right = travel(1.3 * right + 16 * effect.pixel, time, side, period, 0)
            gusts = right, travel(1.3 * down, time, side, period, 0)
        lean = (
            math.tanh(context.breeze[0] / _FLATTENING / effect.pixel) * 0.7 * min(effect.sway, 1.5)
        )
        grass = self.write(
            slot,
            *plan.fixed,
            *(blades.paint.address, self.stencil(slot), self.instances["seed"].item(slot)),
            *(context.has_host_sprites, tint, address, sort_key, *self._trails[slot].since(time)),
            *(draw_list.x, draw_list.y, draw_list.width, draw_list.height, depth, time),
            *(travel(0.7, time, 1, period, 0.25), lean, effect.sway, *gusts, effect.push),
        )
        draw_list.reserve(rows)
        draw_list.added(*blades.gather.run(grass, found, draw_list.items, draw_list.count))


class OverlayPool(footsteps.TroddenPool):
    effect: Grass
    plan: GrassPlan
    tracks = False
    record = overlay.OverlayStruct

    def add_to(
        self,
        draw_list: DrawList,
        slot: int,
        sort_key: int,
        depth: float,
        context: SimulationContext,
    ) -> None:
        if tint := packed(self.tinted(slot, _WHITE), self.strength(slot, draw_list.time)):
            texture = self.plan.texture
            own = overlay.paint.address, self.stencil(slot), round(self.effect.height), tint
            art = texture.words(draw_list.time, self.period) if texture else (0, 1, 1)
            record = self.write(slot, *own, *art)
            draw_list.reserve(draw_list.count + 1)
            view = draw_list.count, draw_list.width, draw_list.height
            draw_list.added(overlay.gather.run(record, draw_list.items, *view), 0)
