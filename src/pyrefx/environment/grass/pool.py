"""Growing grass."""

import math

import numpy as np

from ...assets.mask import is_stencil
from ...draw.draw_list import Listing
from ...draw.primitives import Records
from ...engine import noise
from ...engine.context import Surroundings
from ...engine.loop_time import travel
from ...engine.mask_region import Region, Repeat
from ...engine.pool import Plan, Pool
from ...native.jit import Kernel
from ...native.memory import address_of
from .. import footsteps
from ..streaks import packed
from . import Grass, blades, overlay, tuft_atlas

_WHITE = 255, 255, 255, 255
_FLATTENING = 170
"""The wind, in pixels a second, that bends grass most of the way."""


class GrassPlan(Plan):
    def __init__(self, effect: Grass) -> None:
        self.effect, art = effect, effect.overlay
        self.mask = art if is_stencil(art) else effect.mask
        self.texture = None if art is None or is_stencil(art) else Repeat(art)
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


class BladesPool(footsteps.TroddenPool):
    effect: Grass
    plan: GrassPlan
    looks_round = True
    record = blades.GrassStruct
    _strides = 5, 0

    def __init__(self, effect: Grass, plan: GrassPlan) -> None:
        super().__init__(effect, plan)
        self._tufts: dict[int, tuple[Records, int]] = {}

    def _start(self, slot: int) -> None:
        self._tufts[slot] = np.zeros(0, blades.TuftStruct), 0

    def add_to(
        self, listing: Listing, slot: int, rank: int, depth: float, world: Surroundings
    ) -> None:
        effect, plan, time = self.effect, self.plan, listing.time
        if not (tint := packed(self.tinted(slot, _WHITE), self.strength(slot, time))):
            return
        rows = (listing.height + plan.height) // plan.spacing[1] + 2
        columns = (listing.width + 2 * plan.height + 8 * effect.pixel) // plan.spacing[0] + 2
        if len(self._tufts[slot][0]) < rows * columns:
            more = np.zeros(rows * columns, blades.TuftStruct)
            self._tufts[slot] = more, address_of(more)
        found, address = self._tufts[slot]
        right, down = world.drift_at(time)
        gusts = 1.3 * right + 16 * effect.pixel * time, 1.3 * down
        if period := self.period:
            (right, down), side = world.mean_wind(time), blades.NOISE * 6 * effect.pixel
            right = travel(1.3 * right + 16 * effect.pixel, time, side, period, 0)
            gusts = right, travel(1.3 * down, time, side, period, 0)
        lean = math.tanh(world.breeze[0] / _FLATTENING / effect.pixel) * 0.7 * min(effect.sway, 1.5)
        grass = self.write(
            slot,
            *plan.fixed,
            *(blades.paint.address, self.stencil(slot), self.lives["seed"].item(slot)),
            *(world.has_drawn, tint, address, rank, *self._trails[slot].since(time)),
            *(listing.x, listing.y, listing.width, listing.height, depth, time),
            *(travel(0.7, time, 1, period, 0.25), lean, effect.sway, *gusts, effect.push),
        )
        listing.room(rows)
        listing.added(*blades.gather.run(grass, found, listing.items, listing.count))


class OverlayPool(footsteps.TroddenPool):
    effect: Grass
    plan: GrassPlan
    tracks = False
    record = overlay.OverlayStruct

    def add_to(
        self, listing: Listing, slot: int, rank: int, depth: float, world: Surroundings
    ) -> None:
        if tint := packed(self.tinted(slot, _WHITE), self.strength(slot, listing.time)):
            texture = self.plan.texture
            own = overlay.paint.address, self.stencil(slot), round(self.effect.height), tint
            art = texture.words(listing.time, self.period) if texture else (0, 1, 1)
            record = self.write(slot, *own, *art)
            listing.room(listing.count + 1)
            view = listing.count, listing.width, listing.height
            listing.added(overlay.gather.run(record, listing.items, *view), 0)
