"""Running weather."""

import math
import random
from dataclasses import dataclass, field
from typing import Any, Self

from ...core.clock import RATE
from ...core.color import rgba
from ...draw.draw_list import DrawList
from ...draw.passes import RenderPass
from ...engine.context import SimulationContext, Sky
from ...engine.filter_pool import FilterPool
from ...engine.mask_region import Region
from ...engine.pool import LoopNeeds, Plan, Pool, Timing
from ...native.jit import Kernel
from ...native.memory import address_of
from ...sound import RainSound
from ..light import lightmap
from ..raindrops import PERIOD
from ..streaks import Specks, packed
from . import Weather, fog, precipitation

_KINDS: dict[str, dict[str, Any]] = {
    "rain": {"amount": 1, "color": "#d2e4ffb4", "gloom": 0.25, "wind": 0, "lightning": 0},
    "storm": {"amount": 2, "color": "#d8e6ffc0", "gloom": 0.52, "wind": 75, "lightning": 10},
    "snow": {"amount": 1, "color": "#ffffff", "gloom": 0.08, "wind": 0, "lightning": 0},
    "fog": {"amount": 1, "color": "#dde4ee", "gloom": 0.08, "wind": 0, "lightning": 0},
}
_GLOOM = 0.86, 0.78, 0.6
"""The share of red, green and blue that the deepest gloom takes."""

FLASH = 0.3
"""The seconds for which a stroke of lightning lights the view."""

RETURN = 11
"""The ticks from a strike's first stroke to its second."""


class WeatherPlan(Plan):
    effect: Weather

    def __init__(self, effect: Weather) -> None:
        self.effect, self.warm_up = effect, effect.ease + 0.5
        self.history_seconds = 0
        own = {key: getattr(effect, key) for key in _KINDS["rain"]}
        own = {key: _KINDS[effect.kind][key] if own[key] is None else own[key] for key in own}
        self.amount, self.gloom, self.wind = own["amount"], own["gloom"], own["wind"]
        self.color, self.lightning = rgba(own["color"]), own["lightning"]
        self.rains = effect.kind in ("rain", "storm")
        self.fall = precipitation.rain if self.rains else precipitation.snow
        self.fog = address_of(fog.sheet()) if effect.kind == "fog" else 0
        self.sounds = effect.volume > 0 and (self.rains or self.lightning > 0)
        if self.sounds:
            RainSound().prepare()

    def kernels(self) -> list[Kernel]:
        own = [fog.paint] if self.fog else [self.fall]
        own += [precipitation.bolt] * (self.lightning > 0)
        return [*own, precipitation.paint, *lightmap.KERNELS, *Region.kernels(self.effect.roofs)]

    def new_pool(self) -> Pool:
        return WeatherPool(self.effect, self)

    def looping_pool(self, period: float) -> Pool:
        from .looping import LoopingWeatherPool

        pool = LoopingWeatherPool(self.effect, self)
        pool.period = period
        return pool

    def loop_needs(self) -> LoopNeeds:
        drifts = [self.rains / PERIOD, self.lightning / 60]
        return LoopNeeds(1.5 if self.rains else 4, drifts)

    def steady_changes(self, period: float, seconds: float, kept: float) -> dict[str, Any]:
        return super().steady_changes(period, seconds, kept) | {"ease": 0, "volume": 0}


@dataclass
class _Spell:
    """One instance."""

    roofs: Region
    specks: Specks
    bolt: Specks
    chance: random.Random
    sound: RainSound | None
    easing: tuple[float, float, float]
    """The level that it left, when it did, and the level that it is going to."""
    ease: float
    ends: float = math.inf
    charge: float = 0.7
    """Lightning strikes when this reaches 1."""
    charged: int = -(1 << 40)
    """The last tick that has added to it."""
    struck: int = -(1 << 40)
    strokes: list[float] = field(default_factory=list)
    """The times of the last strike's flashes."""


class WeatherPool(FilterPool):
    timing = Timing.STEPPED
    record = fog.FogStruct
    effect: Weather
    plan: WeatherPlan

    def __init__(self, effect: Weather, plan: WeatherPlan) -> None:
        super().__init__(effect, plan)
        self._spells: dict[int, _Spell] = {}
        self._shade, self._stepped = lightmap.Shade(0), 0.0

    def begin(self, slot: int, context: SimulationContext) -> None:
        effect, (_, seed, born, _, intensity, *_) = self.effect, self.instances.item(slot)
        self._spells[slot] = _Spell(
            Region(effect.roofs or context.roofs, effect.cell, context.y_up),
            Specks(effect.pixel, self.period),
            Specks(effect.pixel),
            random.Random(seed),
            RainSound() if self.plan.sounds else None,
            (0, born / RATE, intensity),
            effect.ease,
        )

    def migrate_state(self, slot: int, old: Self, old_slot: int, whole: bool) -> None:
        spell, was = self._spells[slot], old._spells[old_slot]
        if was.easing[1] > old.instances["born"].item(old_slot) / RATE:
            spell.easing = was.easing
        if was.ends < math.inf:
            spell.easing, spell.ease, spell.ends = was.easing, was.ease, was.ends
        if spell.sound and was.sound:
            spell.sound, was.sound = was.sound, spell.sound
        if not whole:
            spell.chance, spell.charge, spell.struck = was.chance, was.charge, was.struck
            spell.strokes, spell.charged = was.strokes, was.charged

    def replay(self, slot: int, tick: int, context: SimulationContext) -> bool:
        """Only its lightning has a past."""
        spell, time = self._spells[slot], tick / RATE
        self._stepped = time
        if tick > spell.charged:
            spell.charged, level = tick, self.strength(slot, time)
            spell.charge += min(self.plan.lightning * level * level, 60) / 60 / RATE
            if spell.charge >= 1:
                spell.charge, spell.struck = spell.chance.uniform(-0.6, 0.6), tick
                spell.strokes = []
            if tick - spell.struck in (0, RETURN) and context.may_flash(tick):
                spell.strokes.append(time)
        return spell.ends <= time or self.instances["stop"].item(slot) + self._fade <= tick

    def set_intensity(self, slot: int, intensity: float) -> None:
        super().set_intensity(slot, intensity)
        if slot in self._spells and intensity != self._spells[slot].easing[2]:
            now = max(self._stepped, self.instances["born"].item(slot) / RATE)
            self._spells[slot].easing = self._eased(slot, now), now, intensity

    def end(self, slot: int, time: float, seconds: float) -> None:
        """Die away over this long, whatever the effect's own `ease` and `fade`."""
        spell = self._spells[slot]
        spell.easing, spell.ease = (self._eased(slot, time), time, 0), seconds
        spell.ends = time + seconds

    def release(self, slot: int) -> None:
        super().release(slot)
        if sound := self._spells.pop(slot).sound:
            sound.close()

    def _eased(self, slot: int, time: float) -> float:
        spell = self._spells[slot]
        start, then, end = spell.easing
        share = min(max(time - then, 0) / spell.ease, 1) if spell.ease else 1
        return start + (end - start) * share

    def strength(self, slot: int, time: float) -> float:
        return self.presence(slot, time) * self._eased(slot, time)

    def gust(self, slot: int, time: float) -> float:
        """What it adds to the wind."""
        if not self.plan.wind:
            return 0
        slow, quick = self._swell(time)
        return self.wind(slot, time) * (1 + 0.3 * math.sin(slow) + 0.15 * math.sin(quick + 1))

    def wind(self, slot: int, time: float) -> float:
        """The mean of its gusts."""
        return float(self.plan.wind * min(self.strength(slot, time), 3))

    def _swell(self, time: float) -> tuple[float, float]:
        return 0.9 * time, 2.3 * time

    def rain(self, slot: int, time: float) -> tuple[int, float, int]:
        """Its seed, how hard it rains, and the stencil of its roofs."""
        amount = self.plan.rains * self.plan.amount * self.strength(slot, time)
        return self.instances["seed"].item(slot), amount, self._roofs(slot)

    def _roofs(self, slot: int) -> int:
        return self._spells[slot].roofs.at(self.place(slot))

    def flash(self, slot: int, time: float) -> float:
        """How bright its lightning is, from 0 to 1."""
        ages = [time - stroke + 1e-9 for stroke in self._spells[slot].strokes]
        return max([(1 - age / FLASH) ** 2 for age in ages if 0 <= age < FLASH], default=0)

    def sky(self, slot: int, time: float) -> Sky:
        gloom = min(self.plan.gloom * self.strength(slot, time), 1)
        return 1 - gloom * _GLOOM[0], 1 - gloom * _GLOOM[1], 1 - gloom * _GLOOM[2]

    def step(self, tick: int, left: int, context: SimulationContext) -> list[int]:
        plan, time = self.plan, tick / RATE
        ended = [slot for slot in self._spells if self.replay(slot, tick, context)]
        for slot, spell in self._spells.items():
            if spell.sound and left == 1:
                level = self.strength(slot, time)
                loudness = plan.rains * min(math.sqrt(plan.amount * level / 2), 1)
                spell.sound.set_volume(self.effect.volume * loudness)
            if spell.sound and tick == spell.struck + RATE // 3 and left < RATE:
                spell.sound.thunder(self.effect.volume)
        return ended

    def _sheets(self, time: float, context: SimulationContext) -> tuple[float, ...]:
        """How far right and down each sheet of fog has slid."""
        right, down = context.drift_at(time)
        return right * 0.5 + 5 * time, down * 0.5, right * 0.8 - 3 * time, down * 0.8 + time

    def _fall(self, slot: int, draw_list: DrawList, look: Any, context: SimulationContext) -> int:
        """Work out the drops or flakes in view, and return how many specks they make."""
        wind = context.breeze[:1] if self.plan.rains else context.drift_at(draw_list.time)
        return self._spells[slot].specks.fill(draw_list, self.plan.fall.run, *look, *wind)

    def add_to(
        self,
        draw_list: DrawList,
        slot: int,
        sort_key: int,
        depth: float,
        context: SimulationContext,
    ) -> None:
        plan, spell, time = self.plan, self._spells[slot], draw_list.time
        amount, seed = plan.amount * self.strength(slot, time), self.instances["seed"].item(slot)
        own = self.tinted(slot, plan.color)
        if amount and plan.fog:
            sheets = (math.floor(each) + seed % 1024 for each in self._sheets(time, context))
            color, clear = packed(own, 0.9 * math.sqrt(amount)), max(200 - 90 * amount, 0)
            address = self.write(slot, plan.fog, color, clear, *sheets)
            draw_list.add(
                fog.paint.address, address, sort_key + RenderPass.FOG - RenderPass.WEATHER, depth
            )
        elif amount:
            # What falls is drawn after the light, and only half dimmed, or night would hide it.
            dimmed = zip(
                own, (1, 1, 1) if self.effect.emissive else context.sky(time), strict=False
            )
            red, green, blue = (round(part * min(0.5 + 0.5 * sky, 1)) for part, sky in dimmed)
            look = seed, packed((red, green, blue, own[3])), time, amount
            if self._fall(slot, draw_list, look, context):
                rasterizer, roofs = precipitation.paint.address, self._roofs(slot)
                draw_list.add(
                    rasterizer, spell.specks.address, sort_key, depth, pixel_work=0.2, slot=roofs
                )
        self._shade.add_to(
            draw_list,
            (self, slot),
            sort_key + RenderPass.LIGHT - RenderPass.WEATHER,
            depth,
            context,
        )
        if (flash := self.flash(slot, time) * context.flashes) > 0.3:
            color = packed((245, 245, 255, 255), 1.5 * flash)
            spell.bolt.fill(draw_list, precipitation.bolt.run, seed + spell.struck, color)
            draw_list.add(
                precipitation.paint.address, spell.bolt.address, sort_key, depth, pixel_work=0
            )
