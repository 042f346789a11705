"""Turns a description of particles into the rules and tables that the kernels read."""

import math
from typing import Any

import numpy as np
import numpy.typing as npt

from ...assets.palette import as_palette
from ...core.clock import RATE
from ...core.curve import Curve, Varying, extremes
from ...draw.primitives import CHUNK_SIZE
from ...engine import noise
from ...engine.pool import LoopNeeds, Plan, Pool
from ...native.jit import Kernel
from ...native.memory import address_of
from . import (
    MAX_PARTICLES,
    Particles,
    build_sprites,
    collisions,
    emission,
    forces,
    integrate,
    records,
    steady_state,
)
from .looping import LoopingParticlePool
from .pool import ParticlePool
from .render_mode import Appearance
from .vector_math import BRIEF_PACE, TICK, curve_table

MAX_TRIGGERED = 100_000
"""The capacity of a sub-emitter that does not set its own."""

_SOURCES = "point", "line", "rectangle", "disc", "ring", "picture"
_RESPONSES = "die", "bounce", "stick"
_TRAIL_POINTS = 24
_WALLS = -1e30, -1e30, 1e30, 1e30


class ParticlePlan(Plan):
    effect: Particles

    def __init__(self, effect: Particles) -> None:
        self.effect, self.look = effect, Appearance(effect)
        self.warm_up = max(0, extremes(effect.life)[1] - effect.prewarm)
        self.history_seconds, self.prewarm_ticks = (
            extremes(effect.life)[1],
            round(effect.prewarm * RATE),
        )
        self._rules = np.zeros(1, records.ParticleParams)
        self._tables: list[
            npt.NDArray[Any]
        ] = []  # kept alive, since the rules hold their addresses
        self._plan_births()
        self._plan_motion()
        self._plan_curves()
        self._plan_looks()

        rules, used = self._rules[0], self._rules[0]["used"]
        homing = rules["swings"] or used[records.RADIAL : records.ORBIT + 1].any()
        wobbles = any(effect.sway) or any(effect.jitter) or used[records.TURBULENCE]
        self._stages: dict[str, Any] = {"shape": self.look.stage}
        if homing or wobbles or effect.attractors or used[records.SPIN] or rules["history"]:
            self._stages["stir"] = forces.stir
        if effect.collides:
            self._stages["collide"] = collisions.collide
        if rules["deep"] or rules["history"]:
            self.length = records.HISTORY + 2 * CHUNK_SIZE * int(rules["history"])
        elif homing or rules["has_floor"] or used[records.SPIN]:
            self.length = records.Z
        else:
            tinted = effect.tints is not None or effect.picture or effect.inherit_tint
            self.length = records.HOME_X if tinted else records.TINT
        self._set(length=self.length)

    def kernels(self) -> list[Kernel]:
        always = (
            emission.tend,
            emission.emit,
            integrate.move,
            build_sprites.look,
            build_sprites.enclose,
        )
        optional = *self._stages.values(), integrate.report if self.links else None
        return [*self.look.kernels(), *always, *filter(None, optional)]

    def new_pool(self) -> Pool:
        return ParticlePool(self)

    def looping_pool(self, period: float) -> Pool:
        return LoopingParticlePool(self, period)

    def new_rules(self) -> npt.NDArray[Any]:
        """A pool's own copy, into which it writes its scene's wind and solids."""
        rules, effect = self._rules.copy(), self.effect
        for name, stage in self._stages.items():
            rules[name] = stage.address if stage else 0
        if self.sub_emitter_depth:  # it has no clock of its own
            rules["rate"] = rules["spacing"] = rules["duration"] = rules["repeats"] = 0
            rules["delay"], rules["capacity"] = effect.delay, effect.capacity or MAX_TRIGGERED
            rules["burst_low"], rules["burst_high"] = extremes(effect.burst_count or 1)
            rules["offset_x"], rules["offset_y"], rules["offset_z"] = *effect.offset, effect.z
        if (
            effect.picture and not rules["point_count"][0]
        ):  # it is clear, so has nowhere to emit from
            rules["rate"] = rules["spacing"] = rules["capacity"] = 0
            rules["burst_low"] = rules["burst_high"] = 0
        return rules

    def _set(self, **rules: Any) -> None:
        for name, value in rules.items():
            if isinstance(value, np.ndarray):
                self._tables.append(value)
            self._rules[name] = address_of(value) if isinstance(value, np.ndarray) else value

    def _set_range(self, name: str, value: Varying, unit: float = 1) -> None:
        low, high = extremes(value)
        self._set(**{f"{name}_low": low * unit, f"{name}_high": high * unit})

    def _plan_births(self) -> None:
        effect, kind = self.effect, self.effect.source_kind
        area = effect.source_area
        low, high = extremes(effect.angle)
        bursts = effect.repeats or (1 << 62 if effect.interval else 1)
        self._set(
            rate=effect.steady_rate,
            repeats=bursts if effect.burst_count else 0,
            interval=effect.interval or 0,
            spacing=1 / effect.spacing if effect.spacing else 0,
            duration=math.inf if effect.duration is None else effect.duration,
            capacity=effect.capacity or MAX_PARTICLES,
            source=_SOURCES.index(kind),
            area_x=0 if kind == "point" else area[0],
            area_y=0 if kind == "point" else area[1],
            even=effect.even * (2 if high - low >= 360 else 1),
            outward=effect.outward,
            deep=effect.dimensions == 3,
            heading=math.radians(effect.heading),
            wanes=effect.wane and bool(effect.duration),
            local=effect.space == "local",
            inherit=effect.inherit,
            inherit_tint=effect.inherit_tint,
        )
        self._set_range("burst", effect.burst_count)
        self._set_range("life", effect.life)
        self._set_range("angle", effect.angle, 1 / 360)
        self._set_range("speed", self._peak_speed or effect.speed)
        if effect.tints is not None:
            tints = as_palette(effect.tints).colors
            self._set(tints=tints, tint_count=len(tints))
        if effect.picture:
            points = _points(effect.picture.pixels)
            self._set(points=points, point_count=len(points))

    @property
    def _peak_speed(self) -> float:
        """If speed is a curve, particles are launched at this, and then held back by the curve."""
        speed = self.effect.speed
        return max(map(abs, extremes(speed))) if isinstance(speed, Curve) else 0

    def _plan_motion(self) -> None:
        effect = self.effect
        # Over a whole tick, `(gravity - v · drag) · dt` is then exact. The small addition keeps
        # speeds from decaying into denormal numbers, which are slow.
        eased = -math.expm1(-effect.drag * TICK) / (effect.drag * TICK) if effect.drag > 1e-9 else 1
        left, top, right, bottom = effect.bounds or _WALLS
        self._set(
            gravity_x=effect.gravity[0] * eased + 1e-12 * bool(effect.drag),
            gravity_y=effect.gravity[1] * eased + 1e-12 * bool(effect.drag),
            drag=effect.drag * eased,
            windage=effect.windage,
            swings=effect.orbit_radius is not None,
            squash=effect.orbit_squash,
            sway_x=effect.sway[0],
            sway_y=effect.sway[1],
            jitter_x=effect.jitter[0],
            jitter_y=effect.jitter[1],
            eddy=effect.eddy,
            churn=[0.0031 + 0.0017 * wave for wave in range(records.EDDIES)],
            attractors=len(effect.attractors),
            has_floor=effect.floor is not None,
            left=left,
            top=top,
            right=right,
            bottom=bottom,
            solids=effect.solids,
            response=_RESPONSES.index(effect.collide),
            bounce=effect.bounce,
            friction=effect.friction,
        )
        self._set_range("sway", effect.sway_rate)
        self._set_range("floor", effect.floor or 0)
        for number, pull in enumerate(effect.attractors):
            falloff = 1 / pull.reach if pull.reach else 0
            self._rules["pulls"][0, number] = *pull.offset, pull.strength, falloff, pull.swallow

    def _plan_curves(self) -> None:
        effect, free, turns = self.effect, (-1e9, 1e9), 1 / 360
        curves: dict[int, tuple[Varying, float, tuple[float, float]]] = {
            records.SPEED: (effect.speed, 1 / self._peak_speed, free)
            if self._peak_speed > 1e-9
            else (1, 1, free),
            records.SPIN: (effect.spin, turns, free),
            records.RADIAL: (effect.radial, 1, free),
            records.TANGENTIAL: (effect.tangential, 1, free),
            records.ORBIT: (effect.orbit, turns, free),
            records.ORBIT_RADIUS: (effect.orbit_radius or 0, 1, free),
            records.TURBULENCE: (effect.turbulence, 1, free),
            records.SIZE: (self.look.size, 1, (0, 1e9)),
            records.ROTATION: (effect.rotation, turns, free),
        }
        for number, shade in zip(
            (records.RED, records.GREEN, records.BLUE, records.OPACITY),
            self.look.shades,
            strict=True,
        ):
            curves[number] = shade, 1, (0, 1)
        self._set(
            curves=np.array([curve_table(*curves[number]) for number in range(records.CURVES)])
        )
        for number, (value, _, _) in curves.items():
            low, high = extremes(value)
            self._rules["used"][0, number], self._rules["varies"][0, number] = (
                bool(low or high),
                low != high,
            )

    def _plan_looks(self) -> None:
        effect, look = self.effect, self.look
        ticks = round(effect.trail * RATE) if effect.shape_kind == "trail" else 0
        step = max(1, math.ceil(ticks / _TRAIL_POINTS))
        self.points = max(1, ticks // step) * (look.form == "line")
        self.sprite_rows = look.rows(self.points)
        self._set(
            history=ticks // step,
            history_points=1,
            history_step=step,
            brief=extremes(effect.life)[0] * BRIEF_PACE <= 1,
            ramp=look.ramp,
            ramps=(look.ramp != look.ramp[0]).any(),
            shades=any(shade != 1 for shade in look.shades),
            premultiplied=effect.premultiplied,
            turns=effect.rotation != 0 or effect.spin != 0,
            align=effect.align or bool(effect.stretch),
            stretch=ticks * TICK
            or (TICK * (look.form == "line") if effect.stretch is None else effect.stretch),
            snap=look.snap,
            aspect=look.texture.aspect,
            frames=len(look.texture.levels),
            frame_rate=look.frame_rate,
            cost=look.cost,
        )

    def loop_needs(self) -> LoopNeeds:
        effect = self.effect
        rate, life = effect.steady_rate, sum(extremes(effect.life)) / 2
        interval = effect.burst_count and not effect.repeats and effect.interval
        least = min(max(1, life, 6 / rate), 8) if rate else 0.5
        return LoopNeeds(least, drifts=[rate], beats=[1 / interval] if interval else [])

    def steady_changes(self, period: float, seconds: float, kept: float) -> dict[str, Any]:
        if self.sub_emitter_depth:
            return steady_state.of_sub_emitter(self.effect, kept)
        return steady_state.of_emitter(self.effect, period, kept)

    @property
    def may_drop_births(self) -> bool:
        return bool(self.effect.links or self.effect.capacity)

    @property
    def settling_time(self) -> float:
        return self.warm_up + self.effect.prewarm

    def ticks_until_periodic(self, period_ticks: int) -> int:
        effect = self.effect
        ticks = super().ticks_until_periodic(period_ticks) + math.ceil(effect.prewarm * RATE) + 3
        if self.sub_emitter_depth:
            # `even` and `picture` read its count of births, which is right from the next period on.
            counts_births = bool(effect.even or effect.picture)
            ticks += math.ceil(effect.delay * RATE) + period_ticks * counts_births
        return ticks


def _points(pixels: npt.NDArray[np.uint8]) -> npt.NDArray[np.float32]:
    """The x, y and colour bits of each pixel that shows, shuffled."""
    y, x = np.nonzero(pixels[..., 3])
    points = np.empty((len(x), 3), np.float32)
    points[:, 0], points[:, 1] = x + 0.5 - pixels.shape[1] // 2, y + 0.5 - pixels.shape[0] // 2
    points.view(np.uint32)[:, 2] = pixels[y, x].view(np.uint32)[:, 0]
    return points[noise.uniform(4, len(x)).argsort()]
