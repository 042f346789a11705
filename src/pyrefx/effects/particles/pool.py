"""Running particles."""

import contextlib
import math
import zlib
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
import numpy.typing as npt

from ...core.clock import RATE
from ...core.color import RGBA
from ...draw.primitives import (
    CHUNK_SIZE,
    ParticleBatch,
    ParticleChunk,
    Primitive,
    Records,
    Transform,
)
from ...engine.context import SimulationContext
from ...engine.pool import Pool, Timing, grown
from ...native import threads
from ...native.memory import address_of
from . import EVENTS, Particles, build_sprites, emission, integrate
from .records import AGE, ChunkHeader, EmitterState, FreeList, SpawnRequest

if TYPE_CHECKING:
    from .plan import ParticlePlan

_WORK_PER_GROUP = 700

_INSTANT = 1e-6
"""In seconds: the age at which a preview shows a particle."""

AT_ONCE = 1 - 1e-9, 0
"""What an instance is `owed` at first, so that a birth comes at once."""


class ParticlePool(Pool):
    """All instances take their groups of particles from one supply; see `records`."""

    timing = Timing.INTERPOLATED
    effect: Particles
    plan: "ParticlePlan"
    per_slot_arrays = (*Pool.per_slot_arrays, "_states", "_heads", "_boxes")

    def __init__(self, plan: "ParticlePlan") -> None:
        super().__init__(plan.effect, plan)
        self._rules = plan.new_rules()
        self._states = np.zeros(0, EmitterState)
        self._heads = np.zeros(0, np.int64)
        self._boxes = np.zeros(0, Transform)
        self._supply = np.array([(-1, 0)], FreeList)
        self._high = self._supply["high"]
        self._groups, self._holds = np.zeros(0, ParticleChunk), np.zeros(0, ChunkHeader)
        self._data = np.zeros((0, plan.length), np.float32)
        self._sprites = np.zeros((0, plan.sprite_rows * CHUNK_SIZE), np.float32)
        self._orders = np.zeros(0, SpawnRequest)
        self._calls: list[tuple[Any, ...]] = []
        self._sources: dict[tuple[int, int], ParticlePool] = {}
        """The pools that set this one off, by their layer's number and the event."""
        self._children: dict[int, list[tuple[ParticlePool, int]]] = {}
        self._parents: dict[tuple[ParticlePool, int], int] = {}
        """By such a pool and a slot of this one, the slot there that sets it off."""
        self._wind = self._rules[["wind_x", "wind_y", "wind_z"]]
        self._solids: Any = None
        self._solids_place: tuple[float, ...] = ()
        self._counts: npt.NDArray[Any] | None = None
        self._shown_at: float | None = None

    def _describe(self) -> list[Primitive]:
        self._orders = np.zeros(max(len(self._orders), 3 * len(self.instances)), SpawnRequest)
        self._heads[self.instances["alive"] == 0] = -1
        self._counts = self._shown_at = None
        plan, effect = self.plan, self.effect
        data = self._sprites.reshape(-1, plan.sprite_rows, CHUNK_SIZE)
        sprites = ParticleBatch(
            *(self._boxes, self._heads, self._groups, data, plan.look.form, effect.blend),
            texture=plan.look.texture,
            snap=plan.look.snap,
            shaped=plan.look.stage is build_sprites.shape_quads,
            points=plan.points,
            threshold=effect.threshold,
            deep=plan.look.deep,
            aligned=bool(self._rules["align"][0]),
            lift=effect.lift,
            soft=effect.soft,
            normals=effect.debug,
        )
        return [sprites]

    def _make_room(self, groups: int) -> None:
        count = max(groups, math.ceil(1.2 * len(self._groups)) + 4)
        for name in "_groups", "_holds", "_data", "_sprites":
            setattr(self, name, grown(getattr(self, name), count))
        self._primitives = self._describe()

    @property
    def _store(self) -> tuple[npt.NDArray[Any], ...]:
        return self._supply, self._heads, self._groups, self._holds, self._data

    def _start(self, slot: int) -> None:
        self._states[slot] = self._boxes[slot] = 0
        self._states["owed"][slot] = AT_ONCE
        self._states["tail"][slot] = -1

    def begin(self, slot: int, context: SimulationContext) -> None:
        state, place = self._states[slot], self.transforms[slot]
        state["x"], state["y"], state["scale"] = place["x"], place["y"], max(place["scale"], 1e-3)
        state["z"], state["left"] = place["z"], 1
        if self.plan.sub_emitter_depth:
            return
        expected = min(self.effect.population, self._rules["capacity"][0]) / CHUNK_SIZE
        if len(self._groups) < expected:
            self._make_room(math.ceil(1.05 * expected) + 2)

    def link(self, slot: int, number: int, parts: dict[int, Any]) -> None:
        self._children[slot] = [parts[child] for child in self.plan.links.values()]
        for event, (child, child_slot) in zip(self.plan.links, self._children[slot], strict=True):
            self._states["children"][slot, EVENTS.index(event)] = child_slot
            child._sources[number, EVENTS.index(event)] = self
            child._states["parents"][child_slot] += 1
            child._parents[self, child_slot] = slot

    def skip(self, slot: int, since: int, tick: int, context: SimulationContext) -> None:
        rules, state, life = self._rules[0], self._states[slot], self.instances[slot]
        if self.plan.sub_emitter_depth:
            state["ticks"] = tick - since
            return
        state["ticks"] = self.plan.prewarm_ticks + tick - self._spawned(slot)
        state["clock"] = clock = self.plan.prewarm_ticks + max(tick - life["born"], 0)
        seconds = min(clock / RATE, rules["duration"])
        if rules["wanes"]:
            seconds -= seconds**2 / (2 * rules["duration"])
        born, state["owed"][0] = divmod(AT_ONCE[0] + rules["rate"] * life["intensity"] * seconds, 1)
        due = (clock - 1e-6) / RATE / rules["interval"] if rules["interval"] else clock
        state["bursts"] = bursts = min(math.ceil(due) if clock else 0, rules["repeats"])
        each = int(int(rules["burst_low"] + 0.5) * life["intensity"] + 0.5)
        state["births"] = born + bursts * each

    def _spawned(self, slot: int) -> int:
        return self.instances["born"].item(slot) - round(self.effect.delay * RATE)

    def replay(self, slot: int, tick: int, context: SimulationContext) -> bool:
        self._follow(context)
        if (early := self._spawned(slot) - tick) < 0:
            return bool(self._advance(tick, 1, slot)) and self._heads[slot] < 0
        if self.plan.sub_emitter_depth or early < self.plan.prewarm_ticks:
            self._advance(self.instances["born"].item(slot) + 1, 1, slot)
        return False

    def resume(self, slot: int, now: float) -> None:
        super().resume(slot, now)
        self._states["clock"][slot] = self._states["bursts"][slot] = 0

    def release(self, slot: int) -> None:
        super().release(slot)
        for child, child_slot in self._children.pop(slot, ()):
            child._states["parents"][child_slot] -= 1
            child._parents.pop((self, child_slot), None)
        self._calls = [call for call in self._calls if call[0] != slot]
        if self._heads[slot] >= 0:
            self._holds["slot"][self._holds["slot"] == slot] = -1
            self._groups["next"][self._states["tail"][slot]] = self._supply["free"][0]
            self._supply["free"], self._heads[slot], self._counts = self._heads[slot], -1, None

    def move(self, slot: int, x: float, y: float, z: float, scale: float) -> None:
        super().move(slot, x, y, z, scale)
        self._shown_at = None

    def set_tint(self, slot: int, tint: RGBA) -> None:
        super().set_tint(slot, tint)
        self._shown_at = None

    def emit(self, slot: int, count: int, at: tuple[float, float, float]) -> None:
        """Order births for the next tick."""
        if not self.plan.sub_emitter_depth:
            state, scale = self._states[slot], self.transforms["scale"][slot]
            x, y = at[0] + self.effect.offset[0] * scale, at[1] + self.effect.offset[1] * scale
            state["calls"] += 1
            key = zlib.crc32(np.array([self.instances["seed"][slot], state["calls"]]).tobytes())
            self._calls.append(
                (
                    slot,
                    count,
                    0,
                    key,
                    -1,
                    x,
                    y,
                    0,
                    0,
                    0,
                    0,
                    0,
                    0,
                    at[2] + self.effect.z * scale,
                    0,
                    0,
                )
            )

    def attract(self, slot: int, number: int, at: tuple[float, float]) -> None:
        self._states["pulls"][slot, number] = 1, *at

    def count(self, slot: int) -> int:
        if self._counts is None:
            holds = self._holds[: self._high[0]]
            self._counts = np.bincount(holds["slot"] + 1, holds["live"], len(self.instances) + 1)
        return int(self._counts[slot + 1])

    def tally(self, slot: int) -> tuple[int, int]:
        """An instance's births so far, and those that its capacity has dropped."""
        return self._states["births"].item(slot), self._states["dropped"].item(slot)

    def step(self, tick: int, left: int, context: SimulationContext) -> list[int]:
        self._follow(context)
        if not self._advance(tick, 1 / left, -1):
            return []
        over = self._states["over"] & self.instances["alive"] & (self._heads < 0)
        return np.flatnonzero(over).tolist()

    def _follow(self, context: SimulationContext) -> None:
        self._wind[0] = context.wind
        if context.solids is not self._solids or context.solids_place != self._solids_place:
            self._solids, self._solids_place, rules = (
                context.solids,
                context.solids_place,
                self._rules[0],
            )
            rules["grid_x"], rules["grid_y"], rules["cell"] = context.solids_place
            rules["grid"] = address_of(context.solids), *context.solids.shape

    def _advance(self, tick: int, share: float, only: int) -> int:
        """One tick, of every instance or of `only` one. Returns how many may be over."""
        rules, states = self._rules, self._states
        ordered, over = emission.tend.run(
            rules,
            self.instances,
            self.transforms,
            states,
            *self._store,
            self._orders,
            tick,
            share,
            only,
        )
        self._emit(self._orders, ordered, states, self._heads)
        if self._calls and only < 0:
            self._emit(np.array(self._calls, SpawnRequest), len(self._calls), states, self._heads)
            self._calls.clear()
        for (_, event), parent in sorted(self._sources.items()):
            if only < 0:
                whose = slice(None)
            elif (first := self._parents.get((parent, only))) is not None:
                whose = slice(first, first + 1)
            else:
                continue
            supply, heads, *store = parent._store
            arguments = (
                parent._rules,
                parent._states[whose],
                supply,
                heads[whose],
                *store,
                event,
                rules,
            )
            while (ordered := integrate.report.run(*arguments, self._orders)) > len(self._orders):
                self._orders = np.zeros(2 * ordered, SpawnRequest)
            self._emit(self._orders, ordered, states, self._heads)
        self._share(integrate.move, rules, states, self._groups, self._holds, self._data, last=only)
        self._counts = self._shown_at = None
        return int(over)

    @property
    def ticks_to_show(self) -> int:
        return 0 if self.plan.sub_emitter_depth or self.effect.hidden else 1

    @contextlib.contextmanager
    def preview(self, now: float, context: SimulationContext) -> Iterator[None]:
        """Show the first births of new instances, and those that `emit` has ordered.

        They are made with a copy of the emitters' state, in groups of their own. Those are joined
        to the end of each instance's list while it is drawn, and then freed.
        """
        heads, tails = self._make_due_births(self.tick_at(now)), self._states["tail"]
        next_group, ages = self._groups["next"], self._data[:, AGE : AGE + CHUNK_SIZE]
        slots, numbers = np.flatnonzero(heads >= 0).tolist(), []
        for slot in slots:
            self._join(slot, tails[slot], number := heads[slot])
            while number >= 0:
                numbers.append(number)
                number = next_group[number]
        due = ages[numbers]
        due[abs(due) < _INSTANT] = (math.ceil(now) - now) / RATE + _INSTANT
        ages[numbers], self._shown_at = due, None
        try:
            yield
        finally:
            for slot in slots:
                self._join(slot, tails[slot], -1)
            if numbers:
                next_group[numbers] = *numbers[1:], self._supply["free"][0]
                self._supply["free"], self._holds["slot"][numbers] = numbers[0], -1
            self._counts = self._shown_at = None

    def _make_due_births(self, tick: int) -> npt.NDArray[np.int64]:
        """For `preview`. Returns each instance's first new group, or -1."""
        lives, states, heads = (
            self.instances.copy(),
            self._states.copy(),
            np.full_like(self._heads, -1),
        )
        lives["asleep"] |= states["clock"] > 0  # those that have begun make no births of their own
        states["tail"] = -1
        store = self._supply, heads, self._groups, self._holds, self._data
        ordered, _ = emission.tend.run(
            self._rules, lives, self.transforms, states, *store, self._orders, tick + 1, 1.0, -1
        )
        self._emit(self._orders, ordered, states, heads)
        self._emit(np.array(self._calls, SpawnRequest), len(self._calls), states, heads)
        return heads

    def _join(self, slot: int, tail: int, group: int) -> None:
        """Make `group` follow an instance's last group, or be its first if it has none."""
        if tail >= 0:
            self._groups["next"][tail] = group
        else:
            self._heads[slot] = group

    def _emit(self, orders: Records, count: int, states: Records, heads: emission.Heads) -> None:
        while count:
            store = self._supply, heads, self._groups, self._holds, self._data
            if emission.emit.run(self._rules, states, *store, orders, count):
                return
            owed = (orders["count"][:count] - orders["done"][:count]).clip(
                max=self._rules["capacity"][0]
            )
            self._make_room(len(self._groups) + int(owed.max()) // CHUNK_SIZE)

    def _share(self, kernel: Any, *arguments: Any, last: float) -> None:
        high = int(self._high[0])
        thread_count = threads.threads_for(high * _WORK_PER_GROUP)
        threads.run_parallel(
            kernel, -(-high // integrate.GROUPS_PER_PART), thread_count, *arguments, high, last
        )

    def primitive(self, now: float) -> Primitive:
        if now != self._shown_at:
            arrays = (
                self._rules,
                self.transforms,
                self._states,
                self._groups,
                self._holds,
                self._data,
                self._sprites,
            )
            self._share(build_sprites.look, *arrays, last=(math.ceil(now) - now) / RATE)
            build_sprites.enclose.run(self._heads, self._groups, self.transforms, self._boxes)
            self._shown_at = now
        return self._primitives[0]

    def apply_overrides(self, slot: int, overrides: Mapping[str, Any]) -> None:
        for number, point in overrides.get("attractors", {}).items():
            self.attract(slot, number, point)
