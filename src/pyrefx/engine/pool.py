"""The running state of all instances of one description in one scene."""

import contextlib
import enum
import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
import numpy.typing as npt

from ..core.clock import RATE
from ..core.color import RGBA
from ..core.geometry import Bounds
from ..draw.primitives import IndexedImage, Primitive, Transform
from ..native.jit import Kernel
from ..native.memory import aligned_zeros
from ..native.structs import Struct
from .context import SimulationContext
from .effect import Filter, IndexedLayer, Layer

NEVER = 1 << 62


class Timing(enum.IntEnum):
    """How a pool follows the clock."""

    STATELESS = 0  # its picture is a function of time, so one step reaches the latest tick
    STEPPED = 1  # stepped to each tick, once that tick has come
    INTERPOLATED = 2  # stepped one tick ahead of the clock, so that drawing can interpolate


class InstanceState(Struct):
    """What every pool keeps for each of its instances."""

    alive: int = 1  # 0 for a free slot
    seed: int
    born: int  # the tick at which it starts, after its delay
    stop: int = NEVER  # the tick at which it is stopped
    intensity: float = 1
    last_x: float = 0  # its position at the last tick
    last_y: float = 0
    last_z: float = 0
    layer: int  # its sorting layer's key, by which it is drawn first
    depth: float  # then by this
    serial: int  # then by this: its effect's number in order of spawning, and its layer's number
    asleep: int = 0  # whether it is far from every view, and so is not stepped


_FIRST_STEPS = 2
"""The most steps that a simulated grid stays blank for: its source is lit, and then heat rises."""

_ALL = np.zeros(0, np.float32)


class PointLight(NamedTuple):
    """The light that each instance of a plan gives in the dark."""

    radius: float
    length: float
    """It is as bright for this far to each side."""
    lift: float
    """Of its centre, above the instance's position."""
    red: float
    green: float
    blue: float
    flicker: float
    fade: float
    """The ticks that it takes to go out, once the instance is stopped."""


class LoopNeeds(NamedTuple):
    """What a layer asks of a seamless loop's length. Rates are in cycles a second."""

    min_seconds: float = 0.5
    """The shortest loop in which the repeat is not obvious."""
    drifts: Sequence[float] = ()
    """Steady motions, whose speed may be changed noticeably to fit the loop."""
    beats: Sequence[float] = ()
    """Rhythms, whose speed should hardly change."""


class Plan:
    """What is worked out once from a description, and shared by all of its instances."""

    effect: Layer
    plays = True
    box: Bounds | None = None
    """For an effect that always fills the same box, about an instance's position."""
    warm_up = 0.0
    """The seconds from its start until it is in full swing."""
    history_seconds: float | None = None
    """The seconds of its past that bear on its picture. `None` if that is a function of time."""
    prewarm_ticks = 0
    """The ticks that it runs at once when it is spawned."""
    links: dict[str, int]
    """The numbers of the effect's layers that it sets off, by the setting that names each."""
    sub_emitter_depth = 0
    """Above 0, it emits only when an earlier generation sets it off."""

    point_light: PointLight | None = None
    is_flame = False
    """Whether it is a flame, which water mirrors as it does added light."""

    margin = 0
    """How far a filter spreads light beyond its box, or beyond what else is drawn."""
    wind = 0.0
    """The wind that it adds to the scene's, in pixels a second."""
    needs_frame_pixels = False
    """Whether it matches exact colours, so that an OpenGL host cannot draw it over its own art."""

    def kernels(self) -> list[Kernel]:
        """What must be compiled before it plays."""
        raise NotImplementedError

    def new_pool(self) -> "Pool":
        raise NotImplementedError

    def looping_pool(self, period: float) -> "Pool":
        """The pool for a scene that repeats after these seconds, a whole number of ticks."""
        pool = self.new_pool()
        pool.period = period
        return pool

    @property
    def loop_tick_multiple(self) -> int:
        """A loop's length in ticks must be a multiple of this."""
        return 1

    def loop_needs(self) -> LoopNeeds:
        return LoopNeeds()

    def check_loop(self, seconds: float) -> None:
        """Raise an `Error` if it cannot be made to repeat after this long."""

    def steady_changes(self, period: float, seconds: float, kept: float) -> dict[str, Any]:
        """The settings that make its description play as if it had run for ever, in a loop.

        `period` is the loop's length on the scene's clock, a whole number of ticks, and these are
        played in `seconds`. `kept` is the fraction of its births that `may_drop_births` spares.
        """
        return {"delay": self.effect.delay % period}

    @property
    def may_drop_births(self) -> bool:
        """Whether a capacity may limit it. `Pool.tally` then says by how much."""
        return False

    @property
    def settling_time(self) -> float:
        """The seconds of simulation after which its steady form has reached its steady state."""
        return 0

    def ticks_until_periodic(self, period_ticks: int) -> int:
        """How long its steady form runs before it repeats, once what triggers it does."""
        return math.ceil(self.warm_up * RATE)


class Pool:
    """Instances keep their slot for life. The arrays named in `per_slot_arrays` have a row a slot."""

    timing = Timing.STATELESS
    period = 0.0
    """For the functions of `periodic`, in seconds."""
    per_slot_arrays: tuple[str, ...] = ("transforms", "instances")

    def __init__(self, effect: Layer, plan: Plan) -> None:
        self.effect, self.plan = effect, plan
        self.transforms = np.zeros(0, Transform)
        self.instances = np.zeros(0, InstanceState)
        self.owners: dict[int, Any] = {}
        self._free: list[int] = []
        self._primitives: list[Primitive] = []

    def tick_at(self, now: float) -> int:
        """The tick that the pool has reached at this time."""
        return math.ceil(now) if self.timing == Timing.INTERPOLATED else math.floor(now)

    def add(self, owner: Any, seed: int, now: float, layer: int, depth: float, serial: int) -> int:
        """Add an instance, and return its slot. The owner sets its place, then calls `begin`."""
        if not self._free:
            self._grow()
        slot = self._free.pop()
        self.owners[slot] = owner
        left, top, right, bottom = self.plan.box or (0, 0, 0, 0)
        self.transforms[slot] = Transform(left=left, top=top, right=right, bottom=bottom)
        born = self.tick_at(now) + round(self.effect.delay * RATE)
        self.instances[slot] = InstanceState(
            seed=seed, born=born, layer=layer, depth=depth, serial=serial
        )
        self._start(slot)
        self._time(slot, born)
        return slot

    def _time(self, slot: int, start: int) -> None:
        if self.effect.duration is not None:
            self.stop(slot, start + math.ceil(self.effect.duration * RATE - 1e-6))

    def resume(self, slot: int, now: float) -> None:
        """Undo a stop: its duration, if it has one, starts again."""
        self.instances["stop"][slot] = NEVER
        self._time(slot, max(self.tick_at(now), self.instances["born"][slot]))

    def begin(self, slot: int, context: SimulationContext) -> None:
        """Called once an instance is in place."""

    def apply_overrides(self, slot: int, overrides: Mapping[str, Any]) -> None:
        """Give a new instance the values that its type's `Controls` have set on the effect."""

    def tally(self, slot: int) -> tuple[int, int]:
        """An instance's births so far, and those that its capacity has dropped."""
        return 0, 0

    def link(self, slot: int, number: int, parts: "dict[int, RunningLayer]") -> None:
        """Join an instance, which is this one of an effect's `parts`, to those that it sets off."""

    def migrate_state(self, slot: int, old: Self, old_slot: int, whole: bool) -> None:
        """Keep what a replay cannot give of the instance that this one replaces.

        `whole` says that the replay will be of all of its past.
        """

    def skip(self, slot: int, since: int, tick: int, context: SimulationContext) -> None:
        """Set a new instance's counters as if it had been stepped from `since` to `tick`."""

    def replay(self, slot: int, tick: int, context: SimulationContext) -> bool:
        """Step one instance alone to a tick, and say whether it has finished.

        Only the pools of plans that have a `history_seconds` need it.
        """
        raise NotImplementedError

    @property
    def ticks_to_show(self) -> int:
        """The ticks that a new instance needs to have a picture. Until then it is previewed."""
        if self.timing != Timing.STEPPED or not isinstance(self.effect, IndexedLayer):
            return 0
        return math.ceil(_FIRST_STEPS * RATE / getattr(self.effect, "rate", RATE))

    @contextlib.contextmanager
    def preview(self, now: float, context: SimulationContext) -> Iterator[None]:
        """Within this, instances that have no picture yet have the first that they will have.

        So an effect shows at once, even while time stands still. Nothing of it lasts.
        """
        tick, born, wait = self.tick_at(now), self.instances["born"], self.ticks_to_show
        slots = np.flatnonzero(
            self.instances["alive"] & (born <= tick) & (tick < born + wait)
        ).tolist()
        with contextlib.ExitStack() as saved:
            for slot in slots:
                saved.enter_context(self._saved(slot))
                for later in range(tick + 1, born[slot] + wait + 1):
                    if (
                        isinstance(field := self.primitive(now), IndexedImage)
                        and field.cells[slot].any()
                    ):
                        break
                    self.replay(slot, later, context)
            yield

    @contextlib.contextmanager
    def _saved(self, slot: int) -> Iterator[None]:
        """Put an instance's state back afterwards."""
        rows = [getattr(self, name)[slot : slot + 1] for name in self.per_slot_arrays]
        copies = [row.copy() for row in rows]
        try:
            yield
        finally:
            for row, copy in zip(rows, copies, strict=True):
                row[:] = copy

    def _grow(self) -> None:
        old = len(self.transforms)
        new = max(1, 2 * old)
        for name in self.per_slot_arrays:
            setattr(self, name, grown(getattr(self, name), new))
        self._free.extend(reversed(range(old, new)))
        self._primitives = self._describe()

    def move(self, slot: int, x: float, y: float, z: float, scale: float) -> None:
        """Put an instance's effect at (x, y, z); the instance keeps its offset from there."""
        place, (right, down) = self.transforms[slot], self.effect.offset
        place["x"], place["y"], place["scale"] = x + right * scale, y + down * scale, scale
        place["z"], place["ground"] = z + self.effect.z_offset * scale, y

    def reset_motion(self, slot: int) -> None:
        """Forget that an instance has moved since the last tick."""
        place, life = self.transforms[slot], self.instances[slot]
        life["last_x"], life["last_y"], life["last_z"] = place["x"], place["y"], place["z"]

    def stop(self, slot: int, now: float) -> None:
        """Let an instance finish, from this time on."""
        self.instances["stop"][slot] = min(self.tick_at(now), self.instances["stop"][slot])

    def set_intensity(self, slot: int, intensity: float) -> None:
        self.instances["intensity"][slot] = intensity

    def set_tint(self, slot: int, tint: RGBA) -> None:
        self.transforms["tint"][slot] = int.from_bytes(tint, "little")

    def release(self, slot: int) -> None:
        """Forget an instance."""
        del self.owners[slot]
        self.instances["alive"][slot] = 0
        self._free.append(slot)

    def count(self, slot: int) -> int:
        """An instance's live particles."""
        return 0

    def burning(self) -> npt.NDArray[np.float32]:
        """For a plan with a lamp: how much of each instance is alight, or nothing for all."""
        return _ALL

    def memory(self) -> bytes:
        """In a loop, any state that takes an unknown time to start repeating."""
        return b""

    def _start(self, slot: int) -> None:
        """Reset a slot's own state for a new instance."""

    def step(self, tick: int, left: int, context: SimulationContext) -> list[int]:
        """Move on to `tick`, and return the slots that have finished.

        The game's last moves are to be spread over `left` ticks, of which this is the first.
        """
        raise NotImplementedError

    def _describe(self) -> list[Primitive]:
        """The primitives that `primitive` picks from. They last until the arrays next grow."""
        raise NotImplementedError

    def primitive(self, now: float) -> Primitive:
        """What to draw at this time, in ticks."""
        raise NotImplementedError


class FadingPool(Pool):
    """Its instances are over once their effect's `fade` has passed since they were stopped."""

    def __init__(self, effect: IndexedLayer | Filter, plan: Plan) -> None:
        super().__init__(effect, plan)
        self._fade, self._next_end = effect.fade * RATE, math.inf

    def stop(self, slot: int, now: float) -> None:
        super().stop(slot, now)
        self._next_end = min(self._next_end, self.tick_at(now) + self._fade)

    def step(self, tick: int, left: int, context: SimulationContext) -> list[int]:
        if tick < self._next_end:
            return []
        stops = self.instances["stop"]
        ends = np.where(self.instances["alive"] & (stops != NEVER), stops + self._fade, math.inf)
        self._next_end = float(ends.min(where=ends > tick, initial=math.inf))
        return np.flatnonzero(ends <= tick).tolist()


RunningLayer = tuple[Pool, int]
"""One running layer: its pool, and its slot there."""


def grown(rows: npt.NDArray[Any], count: int) -> npt.NDArray[Any]:
    """A copy with `count` rows, the new ones zero."""
    larger = aligned_zeros((count, *rows.shape[1:]), rows.dtype)
    larger[: len(rows)] = rows
    return larger


def centred(width: int, height: int) -> Bounds:
    """The box of this size whose centre is the instance's position."""
    return -(width // 2), -(height // 2), width - width // 2, height - height // 2


def palette_table(colors: npt.NDArray[np.uint8]) -> npt.NDArray[np.uint8]:
    """Up to 256 colours as the `palettes` of a `IndexedImage` whose instances share them."""
    table = np.zeros((1, 256, 4), np.uint8)
    table[0, : len(colors)] = colors
    return table
