"""Moves every particle on by one tick, and reports what happened to them."""

import numpy as np
from numpy import float32, uint32

from ...draw.primitives import CHUNK_SIZE, ParticleChunk, Records
from ...engine.loop_time import wrapped
from ...native import threads
from ...native.hashing import hash3
from ...native.jit import INT, array, int64, kernel
from ...native.memory import array_at, call, stack_array, start_of
from ...native.simd import bit_count, load, lowest_bit, mask_bits, maximum, minimum, splat, store
from .emission import STORE, Heads, burst_size
from .records import (
    AGE,
    BIRTH,
    COLLISION,
    DEATH,
    ID,
    LANES,
    LAST_X,
    LAST_Y,
    LAST_Z,
    PACE,
    SPEED,
    TINT,
    VX,
    VY,
    VZ,
    ChunkHeader,
    EmitterState,
    ParticleParams,
    SpawnRequest,
    X,
    Y,
    Z,
)
from .vector_math import TICK, Floats, elapsed, evaluate, fetch_next, origin

GROUPS_PER_PART = 64
_STATE_BYTES, _HOLD_BYTES = EmitterState.itemsize, ChunkHeader.itemsize


@kernel(
    *threads.SHARED,
    array(ParticleParams),
    array(EmitterState),
    array(ParticleChunk),
    array(ChunkHeader),
    array(float32, 2),
    INT,
    INT,
)
def move(
    job: threads.Job,
    thread: int,
    all_rules: Records,
    states: Records,
    groups: Records,
    holds: Records,
    data: Floats,
    high: int,
    only: int,
) -> None:
    """Gravity, drag and wind here; then the optional stages, which are compiled only if used."""
    rules, speeds = all_rules[0], stack_array(CHUNK_SIZE, float32)
    drag, paced = float32(rules.drag), rules.varies[SPEED]
    gravity_x, gravity_y = float32(rules.gravity_x), float32(rules.gravity_y)
    part = threads.first_task(job, thread)
    while part >= 0:
        for number in range(part * GROUPS_PER_PART, minimum((part + 1) * GROUPS_PER_PART, high)):
            hold, group, used = holds[number], data[number], groups[number].used
            if hold.slot < 0 or 0 <= only != hold.slot or states[hold.slot].asleep:
                continue
            state = states[hold.slot]
            carried = rules.windage / state.scale
            wind_x, wind_y = float32(rules.wind_x * carried), float32(rules.wind_y * carried)
            if paced:
                evaluate(rules, SPEED, group, used, -TICK / 2, speeds)
            lived = born = alive = 0
            for i in range(0, used, LANES):
                fetch_next(group, i)
                age = load(group, AGE + i, LANES)
                lived |= mask_bits(age * load(group, PACE + i, LANES) < 1) << i
                born |= mask_bits((age <= 0) & (age > -TICK)) << i
                store(group, AGE + i, age + TICK)
                if rules.wanes:
                    store(
                        group, PACE + i, minimum(load(group, PACE + i, LANES) * state.waning, 1e30)
                    )
                dt = elapsed(group, i)
                x, vx = load(group, X + i, LANES), load(group, VX + i, LANES)
                y, vy = load(group, Y + i, LANES), load(group, VY + i, LANES)
                gain_x, gain_y = (gravity_x - vx * drag) * dt, (gravity_y - vy * drag) * dt
                store(group, VX + i, vx + gain_x)
                store(group, VY + i, vy + gain_y)
                vx, vy = vx + gain_x * 0.5, vy + gain_y * 0.5
                if paced:
                    vx, vy = vx * load(speeds, i, LANES), vy * load(speeds, i, LANES)
                store(group, LAST_X + i, x)
                store(group, LAST_Y + i, y)
                store(group, X + i, x + (vx + wind_x) * dt)
                store(group, Y + i, y + (vy + wind_y) * dt)
                if rules.deep:
                    z, vz = load(group, Z + i, LANES), load(group, VZ + i, LANES)
                    gain_z = vz * -drag * dt
                    store(group, VZ + i, vz + gain_z + 1e-12)
                    vz = (vz + gain_z * 0.5) * (
                        load(speeds, i, LANES) if paced else splat(float32(1), LANES)
                    )
                    store(group, LAST_Z + i, z)
                    store(group, Z + i, z + (vz * state.scale + rules.wind_z * rules.windage) * dt)

            hold.events[BIRTH], hold.events[DEATH], hold.events[COLLISION] = born, lived, 0
            state_at = start_of(states) + hold.slot * _STATE_BYTES
            hold_at = start_of(holds) + number * _HOLD_BYTES
            arguments = start_of(all_rules), state_at, hold_at, start_of(group), used
            if rules.stir:
                call(rules.stir, arguments)
            if rules.collide:
                call(rules.collide, arguments)
            for i in range(0, used, LANES):
                alive |= (
                    mask_bits(load(group, AGE + i, LANES) * load(group, PACE + i, LANES) < 1) << i
                )
            hold.live, hold.events[DEATH] = bit_count(alive), lived & ~alive
        part = threads.next_task(job, thread)


@kernel(
    array(ParticleParams),
    array(EmitterState),
    *STORE,
    INT,
    array(ParticleParams),
    array(SpawnRequest),
)
def report(
    all_rules: Records,
    states: Records,
    supply: Records,
    heads: Heads,
    groups: Records,
    holds: Records,
    data: Floats,
    event: int,
    child_rules: Records,
    orders: Records,
) -> int:
    """Order a sub-emitter's burst for each event of this kind in this tick.

    Returns the number of events, of which only those that fit in `orders` are written.
    """
    rules, child, count = all_rules[0], child_rules[0], 0
    for slot in range(len(heads)):
        state, number = states[slot], heads[slot]
        while number >= 0 and not state.asleep:
            group, bits = data[number], holds[number].events[event]
            words, (left, top) = (
                array_at(start_of(group), len(group), uint32),
                origin(rules, state, holds[number]),
            )
            while bits:
                i = lowest_bit(bits)
                bits &= bits - 1
                count += 1
                if count > len(orders):
                    continue
                # How long before the end of the tick it happened.
                age, order = group[AGE + i], orders[count - 1]
                ago = (
                    age if event == BIRTH else age - 1 / group[PACE + i] if event == DEATH else 0.0
                )
                ago = minimum(maximum(ago, 0.0), TICK)
                moving = minimum(maximum(np.float64(age), 1e-6), TICK)
                across, down = group[X + i] - group[LAST_X + i], group[Y + i] - group[LAST_Y + i]
                order.vx, order.vy = across / moving, down / moving
                order.x = left + (group[X + i] - order.vx * ago + child.offset_x) * state.scale
                order.y = top + (group[Y + i] - order.vy * ago + child.offset_y) * state.scale
                order.across = order.down = order.deeper = order.step = order.vz = 0
                order.z = state.z
                if rules.deep:
                    order.z = group[Z + i] + state.z * rules.local
                    order.vz = (group[Z + i] - group[LAST_Z + i]) / (moving * state.scale)
                order.z += child.offset_z * state.scale
                order.slot, order.start, order.done = state.children[event], 1 - ago / TICK, 0
                order.key = hash3(int64(words[ID + i]), wrapped(state.ticks, rules.period), event)
                order.count = burst_size(child, order.key)
                order.tint = words[TINT + i] if child.inherit_tint and len(group) > TINT else -1
            number = groups[number].next
    return count
