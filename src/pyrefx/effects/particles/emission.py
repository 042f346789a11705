"""Decides how many particles each instance gives in a tick, and gives birth to them."""

import math

import numpy as np
import numpy.typing as npt
from numpy import float32, int32, uint32

from ...draw.blending import times
from ...draw.primitives import CHUNK_SIZE, ParticleChunk, Record, Records, Transform
from ...engine.pool import InstanceState
from ...native.hashing import hash3
from ...native.jit import FLOAT, INT, array, inline, int64, kernel
from ...native.memory import array_at, stack_array
from ...native.simd import (
    Vec,
    convert,
    counting,
    floor,
    gather,
    load,
    maximum,
    minimum,
    shuffle,
    splat,
    square_root,
    store,
    store_some,
    view,
    where,
)
from .records import (
    AGE,
    DISC,
    LANES,
    LINE,
    PACE,
    PICTURE,
    RING,
    STUCK,
    ChunkHeader,
    EmitterState,
    FreeList,
    ParticleParams,
    SpawnRequest,
)
from .vector_math import TICK, Floats, between, mixed, origin, sine, uniform

Heads = npt.NDArray[np.int64]
_NEAR, _FAR = 1024, 32_768
"""To keep floats precise, a new group gets a new origin once the emitter is `_NEAR` from the last,
and a group is closed early once it is `_FAR`."""

_AGE_AND_PACE = 2 * CHUNK_SIZE
_STRIDES = tuple(
    int(2**32 * (root % 1)) for root in (13**0.5 / 2 + 0.5, 5**0.5 / 2 + 0.5, 2**0.5, 3**0.5)
)
"""Steps that go round a circle without coming near an earlier one."""

STORE = array(FreeList), array(int64), array(ParticleChunk), array(ChunkHeader), array(float32, 2)
"""The types of a pool's `supply`, `heads`, `groups`, `holds` and `data`."""


@inline
def _merge(into: Floats, other: Floats) -> None:
    """Close up the holes of one group, and move the next one's living in behind them."""
    count = 0
    for i in range(2 * CHUNK_SIZE):
        source, at = into if i < CHUNK_SIZE else other, i & CHUNK_SIZE - 1
        if source[AGE + at] * source[PACE + at] < 1:
            for row in range(0, len(into), CHUNK_SIZE):
                store(into, row + count, load(source, row + at, 1))
            count += 1
    for i in range(count, CHUNK_SIZE):
        into[AGE + i] = into[PACE + i] = 2


@inline
def burst_size(rules: Record, key: int) -> int:
    """From the description's range, by a 32-bit random `key`."""
    low, high = int64(rules.burst_low + 0.5), int64(rules.burst_high + 0.5)
    return low + ((high - low + 1) * key >> 32)


@kernel(
    array(ParticleParams),
    array(InstanceState),
    array(Transform),
    array(EmitterState),
    *STORE,
    array(SpawnRequest),
    INT,
    FLOAT,
    INT,
)
def tend(
    all_rules: Records,
    lives: Records,
    places: Records,
    states: Records,
    supply: Records,
    heads: Heads,
    groups: Records,
    holds: Records,
    data: Floats,
    orders: Records,
    tick: int,
    share: float,
    only: int,
) -> tuple[int, int]:
    """Tidy each instance's groups, and order its births. Returns the orders and instances over.

    `share` is the part of each instance's last move that falls in this tick. `only` picks one slot.
    """
    rules, ordered, over = all_rules[0], 0, 0
    for slot in range(maximum(only, 0), len(lives) if only < 0 else only + 1):
        life, place, state = lives[slot], places[slot], states[slot]
        state.asleep = life.asleep
        if life.asleep or not life.alive:
            continue
        scale = maximum(place.scale, 1e-3)
        number, last, zoom = heads[slot], -1, scale / state.scale
        state.live = 0
        while number >= 0:
            hold, after = holds[number], groups[number].next
            state.live += hold.live
            if zoom != 1 and not rules.local:
                hold.x = state.x + (hold.x - state.x) * zoom
                hold.y = state.y + (hold.y - state.y) * zoom
            if hold.live and last >= 0 and hold.live + holds[last].live <= CHUNK_SIZE // 2:
                kept = holds[last]
                if kept.x == hold.x and kept.y == hold.y:
                    _merge(data[last], data[number])
                    groups[last].used = kept.live = kept.live + hold.live
                    hold.live = 0
            if hold.live:
                last = number
            else:
                if last >= 0:
                    groups[last].next = after
                else:
                    heads[slot] = after
                hold.slot, groups[number].next, supply[0].free = -1, supply[0].free, number
            number = after

        across, down = (place.x - life.last_x) * share, (place.y - life.last_y) * share
        life.last_x, life.last_y = life.last_x + across, life.last_y + down
        state.tail, state.x, state.y, state.scale = last, life.last_x, life.last_y, scale
        deeper = (place.z - life.last_z) * share
        state.z = life.last_z = life.last_z + deeper
        state.ticks += 1
        began, state.left, state.waning, thinning = state.clock * TICK, 1, 1, 1.0
        if rules.wanes and tick > life.born:
            state.left = maximum(1 - began / rules.duration, 1e-6)
            after = maximum(1 - (began + TICK) / rules.duration, 1e-6)
            state.waning, thinning = state.left / after, (state.left + after) / 2
        span = minimum(rules.duration - began, TICK) if tick <= life.stop else 0.0
        bursting = state.bursts < rules.repeats and life.stop >= tick - (
            state.clock == 0 == rules.duration
        )
        emitting = (span > 1e-9 or bursting) and (
            rules.rate or rules.spacing or bursting or not rules.repeats
        )
        state.over = last < 0 and not (emitting or state.parents)
        over += state.over
        state.clock += tick > life.born
        # By time, by distance, and in a burst.
        for kind in range(3 if emitting and tick > life.born else 0):
            key, start, step = hash3(life.seed, state.clock, kind), 0.0, 0.0
            if kind < 2:
                way = (
                    math.sqrt(across * across + down * down + deeper * deeper)
                    / scale
                    * rules.spacing
                )
                pace = (way if kind else rules.rate * TICK * thinning) * life.intensity
                owed = state.owed[kind] + pace * maximum(span, 0.0) / TICK
                count, step = int64(owed), 1 / maximum(pace, 1e-12)
                start, state.owed[kind] = (1 - state.owed[kind]) * step, owed - count
            else:
                start = (state.bursts * rules.interval - began) / TICK
                due = bursting and start < 1 - 1e-6
                count = int64(burst_size(rules, key) * life.intensity + 0.5) if due else 0
                state.bursts += due
            if count:
                order = orders[ordered]
                order.slot, order.count, order.done, order.key, order.tint = slot, count, 0, key, -1
                order.x = state.x - across
                order.y = state.y - down
                order.across = across
                order.down = down
                order.start, order.step = start, step
                order.vx, order.vy = across / (TICK * scale), down / (TICK * scale)
                order.z, order.deeper, order.vz = state.z - deeper, deeper, deeper / (TICK * scale)
                ordered += 1
    return ordered, over


@inline
def _chance(ids: Vec, salt: int, turn: int) -> Vec:
    """From 0 up to 1: at random, or if the first newcomer's `turn` is given, most evenly."""
    if turn < 0:
        return uniform(ids, salt)
    return (
        convert(view((counting(uint32, LANES) + turn) * _STRIDES[salt] >> 8, int32), float32)
        * 2.0**-24
    )


@inline
def _source(
    rules: Record, order: Record, ids: Vec, numbers: Vec, births: int
) -> tuple[Vec, Vec, Vec, Vec]:
    """Each newcomer's offset from the emitter, its angle in turns, and its tint."""
    turn = births if rules.sparse and order.step else -1
    chance, tint = _chance(ids, 0, turn), splat(uint32(order.tint), LANES)
    if rules.even and order.step:  # one at a time: the golden ratio fills a range most evenly
        chance = counting(float32, LANES) * 0.618034 + (births * 40_503 & 65_535) / 65_536
        chance -= floor(chance)
    elif rules.even:  # a fan has one at each end; a full circle does not
        gaps = order.count - (rules.even == 1)
        chance = numbers * (1 / gaps) if gaps else numbers + 0.5
    angle = chance * (rules.angle_high - rules.angle_low) + rules.angle_low

    x = _chance(ids, 1, turn) - 0.5
    y = x if rules.source == LINE else _chance(ids, 2, turn) - 0.5
    if rules.source == DISC or rules.source == RING:
        radius = square_root(y + 0.5) * 0.5 if rules.source == DISC else splat(float32(0.5), LANES)
        turns = angle if rules.outward else x
        x, y = radius * sine(turns + 0.25), radius * sine(turns)
    x, y = x * rules.area_x, y * rules.area_y

    picks = stack_array(LANES, int32)
    if rules.source == PICTURE:  # the points are shuffled, so taking them in turn covers it evenly
        points = array_at(rules.points, 3 * rules.point_count, float32)
        for i in range(LANES):
            picks[i] = (births + i) % rules.point_count * 3
        found = gather(points, picks, 0, LANES, 3)
        x, y = shuffle(found, 3, "0"), shuffle(found, 3, "1")
        tint = times(tint, view(shuffle(found, 3, "2"), uint32))
    if rules.tint_count:
        store(picks, 0, convert(_chance(ids, 3, turn) * (rules.tint_count - 0.01), int32))
        tint = times(
            tint, gather(array_at(rules.tints, rules.tint_count, uint32), picks, 0, LANES, 1)
        )
    return x, y, angle, tint


@inline
def _cone(rules: Record, ids: Vec) -> tuple[Vec, Vec, Vec]:
    """Directions spread evenly round the middle of `angle`, and then turned to the `heading`."""
    middle = splat(float32((rules.angle_low + rules.angle_high) / 2), LANES)
    widest = splat(float32(minimum((rules.angle_high - rules.angle_low) / 2, 0.5)), LANES)
    forward = 1 - uniform(ids, 0) * (1 - sine(widest + 0.25))
    aside, turn = square_root(maximum(1 - forward * forward, 0)), uniform(ids, 12)
    left = aside * sine(turn + 0.25)
    out = aside * sine(turn)
    cos = sine(middle + 0.25)
    sin = sine(middle)
    x, y = forward * cos - left * sin, forward * sin + left * cos
    cos, sin = math.cos(rules.heading), math.sin(rules.heading)
    return x * cos - out * sin, y, x * sin + out * cos


@inline
def _bear(
    rules: Record, state: Record, order: Record, hold: Record, group: Floats, at: int, count: int
) -> None:
    """Up to a vector of newcomers, from place `at` in a group."""
    numbers = counting(int32, LANES) + order.done
    ids = mixed(mixed(view(numbers, uint32)) + order.key) & STUCK - 1
    numbers = convert(numbers, float32)
    x, y, angle, tint = _source(rules, order, ids, numbers, state.births)
    across, down, z = sine(angle + 0.25), sine(angle), splat(float32(0), LANES)
    deep = z
    if rules.deep:  # the source lies on the ground, and the range of angles is turned into a cone
        y, z = z, y
        across, down, deep = _cone(rules, ids)
    if rules.outward:
        distance = square_root(x * x + y * y + z * z)
        deep = where(distance > 0, z / distance, deep)
        across = where(distance > 0, x / distance, across)
        down = where(distance > 0, y / distance, down)
    speed = between(ids, 4, rules.speed_low, rules.speed_high)
    life = between(ids, 5, rules.life_low, rules.life_high) * state.left

    when, unit = numbers * order.step + order.start, 1 / state.scale
    origin_x, origin_y = origin(rules, state, hold)
    when_moved = splat(float32(1), LANES) if rules.local else when
    home_x = when_moved * (order.across * unit) + (order.x - origin_x) * unit
    home_y = when_moved * (order.down * unit) + (order.y - origin_y) * unit
    x, y = x + home_x, y + home_y
    z = z * state.scale + when_moved * order.deeper + (order.z - state.z * rules.local)
    rows = (
        x,
        y,
        across * speed + order.vx * rules.inherit,
        down * speed + order.vy * rules.inherit,
        x,
        y,
        where(life > 0, when * -TICK - rules.delay, 2),
        where(life > 0, 1 / maximum(life, 1e-6), 2),
        view(ids, float32),
        view(tint, float32),
        home_x,
        home_y,
        angle,
        splat(float32(0), LANES),
        z,
        deep * speed + order.vz * rules.inherit,
        z,
    )
    for row in range(len(group) // CHUNK_SIZE):
        store_some(
            group,
            row * CHUNK_SIZE + at,
            rows[row if row < len(rows) else row - len(rows) & 1],
            count,
        )


@kernel(array(ParticleParams), array(EmitterState), *STORE, array(SpawnRequest), INT)
def emit(
    all_rules: Records,
    states: Records,
    supply: Records,
    heads: Heads,
    groups: Records,
    holds: Records,
    data: Floats,
    orders: Records,
    ordered: int,
) -> bool:
    """Carry out the orders. Returns false if the groups run out; call again when there are more."""
    rules = all_rules[0]
    for number in range(ordered):
        order = orders[number]
        state = states[order.slot]
        while order.done < order.count and state.live < rules.capacity:
            tail, x, y, away = state.tail, order.x, order.y, 0.0
            if rules.period:  # rounding must not depend on which group a particle is in
                x, y = state.x, state.y
            if tail >= 0 and not rules.local:
                away = maximum(abs(x - holds[tail].x), abs(y - holds[tail].y))
            if tail < 0 or groups[tail].used == CHUNK_SIZE or away > _FAR:
                fresh = supply[0].free
                if fresh >= 0:
                    supply[0].free = groups[fresh].next
                elif supply[0].high < len(groups):
                    fresh = supply[0].high
                    supply[0].high += 1
                else:
                    return False
                if tail >= 0:
                    groups[tail].next = fresh
                    x, y = (holds[tail].x, holds[tail].y) if away < _NEAR else (x, y)
                else:
                    heads[order.slot] = fresh
                hold, groups[fresh].next, groups[fresh].used = holds[fresh], -1, 0
                hold.slot, hold.live, hold.x, hold.y = order.slot, 0, x, y
                store(data, (fresh, AGE), splat(float32(2), _AGE_AND_PACE))  # all are dead
                tail = state.tail = fresh
            group = groups[tail]
            count = minimum(order.count - order.done, rules.capacity - state.live)
            count = minimum(count, minimum(CHUNK_SIZE - group.used, LANES))
            _bear(rules, state, order, holds[tail], data[tail], group.used, count)
            group.used, holds[tail].live = group.used + count, holds[tail].live + count
            order.done += count
            state.live += count
            state.births += count
        state.dropped += order.count - order.done
        order.done = order.count
    return True
