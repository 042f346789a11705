"""The optional movements: pushes, orbits, sway, jitter, turbulence, attractors, spin and trails."""

import math

from numpy import float32, uint32

from ...draw.primitives import CHUNK_SIZE, Record
from ...engine.loop_time import wrapped
from ...native.hashing import hash3
from ...native.jit import Callback, inline
from ...native.memory import array_at, stack_array
from ...native.simd import load, maximum, minimum, nonzero, square_root, store, view, where
from .records import (
    AGE,
    EDDIES,
    HISTORY,
    HOME_X,
    HOME_Y,
    ID,
    LANES,
    LAST_X,
    LAST_Y,
    ORBIT,
    ORBIT_RADIUS,
    PACE,
    PHASE,
    RADIAL,
    SPIN,
    TANGENTIAL,
    TURBULENCE,
    TURN,
    VX,
    VY,
    ChunkHeader,
    EmitterState,
    ParticleParams,
    X,
    Y,
    Z,
)
from .vector_math import TICK, Floats, add, between, elapsed, evaluate, origin, sine, uniform

_VALUES = (TURBULENCE + 1) * CHUNK_SIZE
_WAVE_X = tuple(math.cos(0.4 + 2.4 * wave) for wave in range(EDDIES))
_WAVE_Y = tuple(math.sin(0.4 + 2.4 * wave) for wave in range(EDDIES))


@inline
def _round_home(rules: Record, data: Floats, used: int, values: Floats) -> None:
    """Radial and tangential pushes, and orbits."""
    earlier = stack_array(_VALUES, float32)
    if rules.swings:
        evaluate(rules, ORBIT_RADIUS, data, used, TICK, earlier)
    for i in range(0, used, LANES):
        dt = elapsed(data, i)
        x = load(data, X + i, LANES) - load(data, HOME_X + i, LANES)
        y = load(data, Y + i, LANES) - load(data, HOME_Y + i, LANES)
        unit = dt / maximum(square_root(x * x + y * y), 1e-6)
        out = load(values, RADIAL * CHUNK_SIZE + i, LANES) * unit
        around = load(values, TANGENTIAL * CHUNK_SIZE + i, LANES) * unit
        add(data, VX + i, x * out - y * around)
        add(data, VY + i, y * out + x * around)

        turn = load(values, ORBIT * CHUNK_SIZE + i, LANES) * dt
        if rules.swings:
            phase, newborn = load(data, PHASE + i, LANES), load(data, AGE + i, LANES) <= TICK
            was = where(dt > 0, load(earlier, ORBIT_RADIUS * CHUNK_SIZE + i, LANES), 0)
            radius = where(dt > 0, load(values, ORBIT_RADIUS * CHUNK_SIZE + i, LANES), 0)
            store(data, PHASE + i, phase + turn)
            for axis in range(2):
                squash, ahead = (rules.squash, 0.0) if axis else (1.0, 0.25)
                old, new = sine(phase + ahead) * was, sine(phase + turn + ahead) * radius
                add(data, X + axis * CHUNK_SIZE + i, (new - where(newborn, 0, old)) * squash)
                add(data, LAST_X + axis * CHUNK_SIZE + i, where(newborn, old, 0) * squash)
        elif rules.used[ORBIT]:
            sin, half = sine(turn), sine(turn * 0.5)
            inward = half * half * -2  # cos - 1
            add(data, X + i, x * inward - y * sin)
            add(data, Y + i, y * inward + x * sin)


@inline
def _swirl(
    rules: Record, state: Record, left: float, top: float, data: Floats, used: int, values: Floats
) -> None:
    """Curl noise: each wave carries particles along its own crests, so they never bunch up."""
    for wave in range(EDDIES):
        along_x, along_y, density = _WAVE_X[wave], _WAVE_Y[wave], (0.5 + 0.33 * wave) / rules.eddy
        start = (left * along_x + top * along_y) / state.scale * density
        start += wrapped(state.ticks, rules.period) * rules.churn[wave] + 0.37 * wave
        start, slip = start - math.floor(start), rules.slip[wave]
        for i in range(0, used, LANES):
            x, y = load(data, LAST_X + i, LANES), load(data, LAST_Y + i, LANES)
            phase = x * (along_x * density) + y * (along_y * density) + start
            flow = sine(phase + load(data, AGE + i, LANES) * slip if slip else phase)
            flow *= load(values, TURBULENCE * CHUNK_SIZE + i, LANES) * elapsed(data, i) * 0.7
            add(data, X + i, flow * along_y)
            add(data, Y + i, flow * -along_x)
            if rules.deep:
                add(data, Z + i, flow * (state.scale * (0.7 - 1.4 * (wave & 1))))


@inline
def _attract(
    rules: Record, state: Record, left: float, top: float, data: Floats, used: int
) -> None:
    for number in range(rules.attractors):
        at_x = (state.x - left) / state.scale + rules.pulls[number, 0]
        at_y = (state.y - top) / state.scale + rules.pulls[number, 1]
        if state.pulls[number, 0]:
            at_x = (state.pulls[number, 1] - left) / state.scale
            at_y = (state.pulls[number, 2] - top) / state.scale
        strength = rules.pulls[number, 2]
        falloff = rules.pulls[number, 3]
        swallow = rules.pulls[number, 4]
        for i in range(0, used, LANES):
            x = at_x - load(data, X + i, LANES)
            y = at_y - load(data, Y + i, LANES)
            dt = elapsed(data, i)
            distance = square_root(x * x + y * y)
            pull = maximum(1 - distance * falloff, 0) * dt * strength / maximum(distance, 1e-3)
            add(data, VX + i, x * pull)
            add(data, VY + i, y * pull)
            if swallow:  # at the nearest point of the whole step, so that none jumps over it
                across = load(data, LAST_X + i, LANES) - load(data, X + i, LANES)
                down = load(data, LAST_Y + i, LANES) - load(data, Y + i, LANES)
                share = (x * across + y * down) / maximum(across * across + down * down, 1e-9)
                share = minimum(maximum(share, 0), 1)
                x, y = x - across * share, y - down * share
                age, pace = load(data, AGE + i, LANES), load(data, PACE + i, LANES)
                gone = (x * x + y * y < swallow * swallow) & (dt > 0)
                store(data, PACE + i, where(gone, maximum(1.000001 / age, pace), pace))


@Callback
def stir(rules_at: int, state_at: int, hold_at: int, data_at: int, used: int) -> None:
    rules, state = array_at(rules_at, 1, ParticleParams)[0], array_at(state_at, 1, EmitterState)[0]
    data, values = array_at(data_at, rules.length, float32), stack_array(_VALUES, float32)
    left, top = origin(rules, state, array_at(hold_at, 1, ChunkHeader)[0])
    homing = rules.used[RADIAL] | rules.used[TANGENTIAL] | rules.used[ORBIT] | rules.swings
    for curve in range(SPIN, TURBULENCE + 1):
        if rules.used[curve] or homing:
            evaluate(rules, curve, data, used, 0.0, values)
    if homing:
        _round_home(rules, data, used, values)
    if rules.used[TURBULENCE]:
        _swirl(rules, state, left, top, data, used, values)
    for axis in range(2):
        sway, jitter = (rules.sway_y, rules.jitter_y) if axis else (rules.sway_x, rules.jitter_x)
        shake = hash3(wrapped(state.ticks, rules.period), axis, 0)
        for i in range(0, used if sway or jitter else 0, LANES):
            ids, dt = view(load(data, ID + i, LANES), uint32), elapsed(data, i)
            rate = between(ids, 6 + axis, rules.sway_low, rules.sway_high)
            phase = uniform(ids, 8 + axis) + rate * load(data, AGE + i, LANES)
            swing = (sine(phase) - sine(phase - rate * dt)) * sway
            add(
                data,
                X + axis * CHUNK_SIZE + i,
                swing + between(ids, shake, -jitter, jitter) * dt * (1 / TICK),
            )
    _attract(rules, state, left, top, data, used)
    for i in range(0, used if rules.used[SPIN] else 0, LANES):
        add(data, TURN + i, load(values, SPIN * CHUNK_SIZE + i, LANES) * elapsed(data, i))
    if rules.history:
        points = state.ticks * rules.history_points
        row = HISTORY + points // rules.history_step % rules.history * 2 * CHUNK_SIZE
        for i in range(0, 2 * CHUNK_SIZE, LANES):
            before = load(data, row + i, LANES)
            fresh = points % rules.history_step < rules.history_points
            newborn = load(data, AGE + (i & CHUNK_SIZE - 1), LANES) <= TICK
            store(data, row + i, load(data, LAST_X + i, LANES) if fresh else before)
            for older in range(HISTORY + i, len(data) if nonzero(newborn) else 0, 2 * CHUNK_SIZE):
                store(
                    data,
                    older,
                    where(newborn, load(data, LAST_X + i, LANES), load(data, older, LANES)),
                )
