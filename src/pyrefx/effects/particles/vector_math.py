"""Vector arithmetic for particles: random numbers, sines and curves."""

import numpy as np
import numpy.typing as npt
from numpy import float32, int32, uint32

from ...core.clock import RATE
from ...core.curve import MAX_KEYS, Curve, Varying, keys
from ...draw.primitives import CHUNK_SIZE, Record
from ...native.jit import inline, int64
from ...native.memory import array_at, prefetch, start_of
from ...native.simd import (
    Vec,
    absolute,
    convert,
    floor,
    load,
    maximum,
    minimum,
    splat,
    store,
    view,
    where,
)
from .records import AGE, ID, LANES, PACE, STUCK

Floats = npt.NDArray[np.float32]

TICK = 1 / RATE
BRIEF_PACE = 0.9999 * RATE
"""A particle whose `PACE` is at least this lives for no more than a tick, give or take rounding."""

CURVE_LENGTH = 4 + 4 * MAX_KEYS


@inline
def mixed(bits: Vec) -> Vec:
    bits = (bits ^ bits >> 16) * 0x7FEB352D
    bits = (bits ^ bits >> 15) * 0x846CA68B
    return bits ^ bits >> 16


@inline
def uniform(ids: Vec, salt: int) -> Vec:
    """From 0 up to 1: each particle's own number for this `salt`."""
    return (
        convert(view(mixed((ids & STUCK - 1) + salt * 0x9E3779B9) >> 8, int32), float32) * 2.0**-24
    )


@inline
def between(ids: Vec, salt: int, low: float, high: float) -> Vec:
    return uniform(ids, salt) * (high - low) + low


@inline
def sine(turns: Vec) -> Vec:
    """The sine of an angle in whole turns, to one part in a million."""
    shifted = turns + 0.25
    x = 0.25 - absolute(shifted - floor(shifted) - 0.5)
    s = x * x
    return x * (
        6.28318516 + s * (-41.3416550 + s * (81.6010040 + s * (-76.5497828 + s * 39.5367060)))
    )


def curve_table(value: Varying, unit: float, bounds: tuple[float, float]) -> Floats:
    """What `evaluate` reads: the count, the bounds and the power, which is negative for an
    independent curve; and then four numbers for each key."""
    points, table = keys(value), np.zeros((MAX_KEYS + 1, 4), float32)
    table[0] = (
        len(points),
        *bounds,
        value.power * (-1 if value.independent else 1) if isinstance(value, Curve) else 1,
    )
    for number, (time, least, most) in enumerate(points):
        before = points[number - 1][0] if number else -1.0
        table[number + 1] = (
            before,
            1 / max(time - before, 1e-6),
            unit * least,
            unit * (most - least),
        )
    return table.ravel()


@inline
def lag(rules: Record, data: Floats, i: int, earlier: float) -> Vec:
    """How long before the latest tick each particle is shown: usually `earlier`.

    Every frame could miss one that lives for no more than a tick. So it is shown for all of the
    tick in which it is born, as it is halfway through its life, and as long dead after that.
    """
    seconds = splat(float32(earlier), LANES)
    if rules.brief:
        age, pace = load(data, AGE + i, LANES), load(data, PACE + i, LANES)
        own = where(age <= TICK, maximum(age - 0.5 / pace, 0), -1)
        seconds = where(pace >= BRIEF_PACE, own, seconds)
    return seconds


@inline
def evaluate(
    rules: Record, curve: int, data: Floats, used: int, earlier: float, out: Floats
) -> None:
    """A curve's value for a group's particles, `earlier` seconds ago, in its row of `out`."""
    table = array_at(rules.curves + 4 * curve * CURVE_LENGTH, CURVE_LENGTH, float32)
    low, high, row = table[1], table[2], curve * CHUNK_SIZE
    for i in range(0, used, LANES):
        value = splat(minimum(maximum(table[6], low), high), LANES)
        if rules.varies[curve]:
            age = load(data, AGE + i, LANES) - lag(rules, data, i, earlier)
            t = age * load(data, PACE + i, LANES)
            once = t = maximum(t, 0)
            for _ in range(1, int64(abs(table[3]))):
                t *= once
            ids, last = view(load(data, ID + i, LANES), uint32), value
            chance = uniform(ids, 32 * curve + 32)
            for key in range(4, 4 + 4 * int64(table[0]), 4):
                if table[3] < 0:
                    chance = uniform(ids, 32 * curve + 32 + (key >> 2))
                target = minimum(maximum(chance * table[key + 3] + table[key + 2], low), high)
                reached = minimum(maximum((t - table[key]) * table[key + 1], 0), 1)
                value = value + (target - last) * reached if key > 4 else target
                last = target
        store(out, row + i, value)


@inline
def elapsed(data: Floats, i: int) -> Vec:
    """How long each particle moves for in this tick: less if newborn, and not at all if stuck."""
    seconds = minimum(maximum(load(data, AGE + i, LANES), 0), TICK)
    return where(view(load(data, ID + i, LANES), int32) < 0, 0, seconds)


@inline
def origin(rules: Record, state: Record, hold: Record) -> tuple[float, float]:
    """Where in the world a group's positions are measured from."""
    return (state.x, state.y) if rules.local else (hold.x, hold.y)


@inline
def add(data: Floats, at: int, amounts: Vec) -> None:
    store(data, at, load(data, at, LANES) + amounts)


@inline
def fetch_next(data: Floats, i: int) -> None:
    """Start on the memory of the group after this one: an eighth of it for each vector `i`."""
    size = 4 * len(data)
    for offset in range(0, size // LANES, 64):
        prefetch(start_of(data) + size + size * i // CHUNK_SIZE + offset)
