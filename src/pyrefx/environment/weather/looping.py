"""Weather in a scene that loops."""

import math
from typing import Any

from ...core.clock import RATE
from ...draw.draw_list import DrawList
from ...draw.primitives import Records
from ...engine.context import SimulationContext
from ...engine.loop_time import travel
from . import fog, precipitation
from .pool import FLASH, RETURN, WeatherPool

_FALLS = 4
"""Snow that kept falling would have to be one short pattern, over and over. So several falls take
turns: each thickens, lasts, thins out to nothing, and starts again."""

_FAINT = 0.18
"""Makes up for the flakes of each fall that only half show."""


class LoopingWeatherPool(WeatherPool):
    def begin(self, slot: int, context: SimulationContext) -> None:
        super().begin(slot, context)
        spell, ticks = self._spells[slot], round(self.period * RATE)
        count = round(min(self.plan.lightning * spell.easing[2] ** 2, 60) / 60 * self.period)
        count = min(count, ticks // RATE)  # or it would flash more often than is safe
        for number in range(count):
            tick = int((number + spell.chance.uniform(0.4, 0.6)) / count * ticks)
            spell.strokes += [tick / RATE, (tick + RETURN) / RATE]

    def _swell(self, time: float) -> tuple[float, float]:
        time = round(time * RATE) % round(self.period * RATE) / RATE
        slow = travel(0.9, time, math.tau, self.period, 0)
        return slow, travel(2.3, time, math.tau, self.period, 0.25)

    def flash(self, slot: int, time: float) -> float:
        ages = [(time - stroke + 1e-9) % self.period for stroke in self._spells[slot].strokes]
        return max([(1 - age / FLASH) ** 2 for age in ages if age < FLASH], default=0)

    def step(self, tick: int, left: int, context: SimulationContext) -> list[int]:
        phase = tick % round(self.period * RATE)
        for spell in self._spells.values():
            if phase / RATE in spell.strokes[::2]:
                spell.struck = phase
        return []

    def memory(self) -> bytes:
        return repr([spell.struck for spell in self._spells.values()]).encode()

    def _sheets(self, time: float, context: SimulationContext) -> tuple[float, ...]:
        right, down = context.mean_wind(time)
        speeds = right * 0.5 + 5, down * 0.5, right * 0.8 - 3, down * 0.8 + 1
        return tuple(
            travel(speed, time, side, self.period, lead)
            for speed, side, lead in zip(speeds, fog.SIZE * 2, (0, 0.25, 0.3, 0.55), strict=True)
        )

    def _fall(self, slot: int, draw_list: DrawList, look: Any, context: SimulationContext) -> int:
        if self.plan.rains:
            return super()._fall(slot, draw_list, look, context)
        (seed, color, time, amount), (right, down) = look, context.mean_wind(draw_list.time)

        def snow(specks: Records) -> int:
            for number in range(_FALLS):
                share = (time / self.period + number / _FALLS) % 1
                thickness = min(_FALLS * share, _FALLS * (1 - share), 1)
                age = share * self.period
                own = (amount + _FAINT * min(amount * 4, 1)) * thickness / (_FALLS - 1)
                count: int = precipitation.snow.run(
                    specks, seed + 3 * number, color, age, own, right * age, down * age
                )
            return count

        return self._spells[slot].specks.fill(draw_list, snow)
