"""Turns particles into sprites, as they are at one moment between two ticks."""

import math

import numpy as np
from numpy import float32, int32, uint32

from ...draw import primitives as sprite
from ...draw.blending import premultiply, times
from ...draw.primitives import CHUNK_SIZE, ParticleChunk, Record, Records, Transform
from ...native import threads
from ...native.jit import FLOAT, INT, Callback, array, inline, int64, kernel
from ...native.memory import array_at, call, stack_array, start_of
from ...native.simd import (
    Vec,
    absolute,
    convert,
    floor,
    gather,
    greatest,
    load,
    maximum,
    minimum,
    splat,
    square_root,
    store,
    view,
    where,
)
from ...native.structs import Struct
from .emission import Heads
from .integrate import GROUPS_PER_PART
from .records import (
    AGE,
    BLUE,
    CURVES,
    GREEN,
    HISTORY,
    ID,
    LANES,
    LAST_X,
    LAST_Y,
    LAST_Z,
    OPACITY,
    PACE,
    RED,
    ROTATION,
    SIZE,
    SPIN,
    TINT,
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
from .vector_math import TICK, Floats, elapsed, evaluate, fetch_next, lag, sine, uniform

_VALUES = CURVES * CHUNK_SIZE
_STATE_BYTES = EmitterState.itemsize
_FAR, _LONGEST = 1e9, 16_384
_X, _Y, _COLOR, _REACH, _WIDTH, _HEIGHT, _COS, _SIN, _FRAME, _TAIL = (
    row * CHUNK_SIZE
    for row in (
        *(sprite.X, sprite.Y, sprite.COLOR, sprite.REACH, sprite.WIDTH, sprite.HEIGHT),
        *(sprite.COS, sprite.SIN, sprite.FRAME, sprite.TAIL),
    )
)


class MomentStruct(Struct):
    earlier: float
    scale: float


@inline
def _color(rules: Record, data: Floats, values: Floats, i: int, t: Vec) -> Vec:
    ramp, steps = array_at(rules.ramp, 256, uint32), stack_array(LANES, int32)
    color = splat(ramp[0], LANES)
    if rules.ramps:
        store(steps, 0, convert(minimum(maximum(t * 256, 0), 255), int32))
        color = gather(ramp, steps, 0, LANES, 1)
    if len(data) > TINT:
        color = times(color, view(load(data, TINT + i, LANES), uint32))
    if rules.shades:
        shade = splat(int32(0), LANES)
        for curve in OPACITY, BLUE, GREEN, RED:
            shade = shade << 8 | convert(
                load(values, curve * CHUNK_SIZE + i, LANES) * 255 + 0.5, int32
            )
        color = times(color, view(shade, uint32))
    return color if rules.premultiplied else premultiply(color)


@inline
def _velocity(data: Floats, i: int) -> tuple[Vec, Vec]:
    """Of all that moved each particle in this tick."""
    pace = 1 / maximum(elapsed(data, i), 1e-6)
    across = load(data, X + i, LANES) - load(data, LAST_X + i, LANES)
    return across * pace, (load(data, Y + i, LANES) - load(data, LAST_Y + i, LANES)) * pace


@Callback
def shape_quads(
    rules_at: int, state_at: int, moment_at: int, data_at: int, out_at: int, used: int
) -> None:
    """The size, turn and frame of textured sprites. `REACH` holds half of each width so far."""
    rules, moment = (
        array_at(rules_at, 1, ParticleParams)[0],
        array_at(moment_at, 1, MomentStruct)[0],
    )
    data = array_at(data_at, rules.length, float32)
    out = array_at(out_at, _FRAME + CHUNK_SIZE, float32)
    values = stack_array(_VALUES, float32)
    for curve in SPIN, ROTATION:
        if rules.turns:
            evaluate(rules, curve, data, used, moment.earlier, values)
    for i in range(0, used, LANES):
        width, earlier = load(out, _REACH + i, LANES) * 2, lag(rules, data, i, moment.earlier)
        height, cos, sin = width * rules.aspect, splat(float32(1), LANES), splat(float32(0), LANES)
        if rules.turns:
            turn = load(values, ROTATION * CHUNK_SIZE + i, LANES)
            if rules.used[SPIN]:
                back = minimum(elapsed(data, i), earlier)
                turn += (
                    load(data, TURN + i, LANES) - load(values, SPIN * CHUNK_SIZE + i, LANES) * back
                )
            cos, sin = sine(turn + 0.25), where(turn == 0, 0, sine(turn))
        if rules.align:
            vx, vy = _velocity(data, i)
            extra = minimum(
                square_root(vx * vx + vy * vy) * (rules.stretch * moment.scale), _LONGEST
            )
            still = vx * vx + vy * vy < 1e-6  # as when stuck: it keeps the way that it was going
            vx = where(still, load(data, VX + i, LANES) + 1e-9, vx)
            vy = where(still, load(data, VY + i, LANES), vy)
            unit = 1 / maximum(square_root(vx * vx + vy * vy), 1e-12)
            vx, vy, width = vx * unit, vy * unit, width + extra
            cos, sin = cos * vx - sin * vy, sin * vx + cos * vy
            store(out, _X + i, load(out, _X + i, LANES) - vx * extra * 0.5)
            store(out, _Y + i, load(out, _Y + i, LANES) - vy * extra * 0.5)
        frame = splat(float32(0), LANES)
        if rules.frames > 1:
            age = load(data, AGE + i, LANES) - earlier
            frame = age * load(data, PACE + i, LANES)
            if rules.frame_rate >= 0:
                frame = uniform(view(load(data, ID + i, LANES), uint32), 11) + age * (
                    rules.frame_rate / rules.frames
                )
                frame -= floor(frame)
            frame = minimum(maximum(frame * rules.frames, 0), rules.frames - 1)
        reach = maximum(
            absolute(cos) * width + absolute(sin) * height,
            absolute(sin) * width + absolute(cos) * height,
        )
        store(out, _REACH + i, reach * 0.5)
        store(out, _WIDTH + i, width)
        store(out, _HEIGHT + i, height)
        store(out, _COS + i, cos)
        store(out, _SIN + i, sin)
        store(out, _FRAME + i, frame)


@Callback
def shape_lines(
    rules_at: int, state_at: int, moment_at: int, data_at: int, out_at: int, used: int
) -> None:
    """The tails of lines and trails. `REACH` holds half of each one's width so far."""
    rules, moment = (
        array_at(rules_at, 1, ParticleParams)[0],
        array_at(moment_at, 1, MomentStruct)[0],
    )
    points = maximum(rules.history, 1)
    newest = (
        array_at(state_at, 1, EmitterState)[0].ticks * rules.history_points // rules.history_step
    )
    data = array_at(data_at, rules.length, float32)
    out = array_at(out_at, _TAIL + 2 * points * CHUNK_SIZE, float32)
    for i in range(0, used, LANES):
        half, reach = load(out, _REACH + i, LANES), splat(float32(0), LANES)
        store(out, _WIDTH + i, half * 2)
        earlier = lag(rules, data, i, moment.earlier)
        for number in range(2 * points):
            axis = (number & 1) * CHUNK_SIZE
            velocity = _velocity(data, i)[number & 1]
            if rules.history:
                row = HISTORY + (newest - (number >> 1)) % points * 2 * CHUNK_SIZE
                head = load(data, X + axis + i, LANES) - velocity * minimum(
                    elapsed(data, i), earlier
                )
                offset = load(data, row + axis + i, LANES) - head
            else:  # no further back than where it was born
                offset = 0 - velocity * minimum(load(data, AGE + i, LANES) - earlier, rules.stretch)
            offset = minimum(maximum(offset * moment.scale, -_LONGEST), _LONGEST)
            store(out, _TAIL + number * CHUNK_SIZE + i, load(out, _X + axis + i, LANES) + offset)
            reach = maximum(reach, absolute(offset))
        store(out, _REACH + i, reach + half)


@kernel(
    *(
        *threads.SHARED,
        array(ParticleParams),
        array(Transform),
        array(EmitterState),
        array(ParticleChunk),
        array(ChunkHeader),
    ),
    *(array(float32, 2), array(float32, 2), INT, FLOAT),
)
def look(
    job: threads.Job,
    thread: int,
    all_rules: Records,
    places: Records,
    states: Records,
    groups: Records,
    holds: Records,
    particles: Floats,
    sprites: Floats,
    high: int,
    earlier: float,
) -> None:
    """Fill each group's sprites and its box, for `earlier` seconds before the latest tick."""
    rules, values, moment = all_rules[0], stack_array(_VALUES, float32), stack_array(2, np.float64)
    least = 0.5 if rules.snap else 0.01
    half = 0.5 if rules.shape else 0.5 * maximum(rules.aspect, 1.0)
    part = threads.first_task(job, thread)
    while part >= 0:
        for number in range(part * GROUPS_PER_PART, minimum((part + 1) * GROUPS_PER_PART, high)):
            hold = holds[number]
            group = groups[number]
            data = particles[number]
            out = sprites[number]
            if hold.slot < 0 or states[hold.slot].asleep:
                continue
            place, state, used = places[hold.slot], states[hold.slot], group.used
            scale, left, top = place.scale, place.x, place.y
            if not rules.local:  # a change of scale since the tick is about the emitter
                zoom = scale / state.scale
                left = hold.x + (hold.x - state.x) * (zoom - 1)
                top = hold.y + (hold.y - state.y) * (zoom - 1)
            group.x, group.y = math.floor(left), math.floor(top)
            tint = premultiply(splat(uint32(place.tint if scale else 0), LANES))
            for curve in range(SIZE, CURVES if rules.shades else SIZE + 1):
                evaluate(rules, curve, data, used, earlier, values)
            for i in range(0, used, LANES):
                fetch_next(data, i)
                fetch_next(out, i)
                behind = lag(rules, data, i, earlier)
                age = load(data, AGE + i, LANES) - behind
                t = age * load(data, PACE + i, LANES)
                size = load(values, SIZE * CHUNK_SIZE + i, LANES)
                color = _color(rules, data, values, i, t)
                color = color if place.tint == 0xFFFFFFFF and scale else times(color, tint)
                store(
                    out,
                    _COLOR + i,
                    view(where((age > 0) & (t < 1) & (size >= least), color, 0), float32),
                )
                store(out, _REACH + i, size * (scale * half))
                back = behind / minimum(maximum(age + behind, 1e-6), TICK)
                for axis, shift in (0, left - group.x), (CHUNK_SIZE, top - group.y):
                    at = load(data, X + axis + i, LANES)
                    at += (load(data, LAST_X + axis + i, LANES) - at) * back
                    store(out, _X + axis + i, minimum(maximum(at * scale + shift, -_FAR), _FAR))
                if rules.deep:
                    z = load(data, Z + i, LANES)
                    moved = z - load(data, LAST_Z + i, LANES)
                    store(
                        out, len(out) - 2 * CHUNK_SIZE + i, z - moved * back + place.z * rules.local
                    )
                    store(
                        out,
                        len(out) - CHUNK_SIZE + i,
                        moved * minimum(age, rules.stretch) * (1 / TICK),
                    )
            if rules.shape:
                moment[0], moment[1] = earlier, scale
                state_at = start_of(states) + hold.slot * _STATE_BYTES
                call(
                    rules.shape,
                    (
                        start_of(all_rules),
                        state_at,
                        start_of(moment),
                        start_of(data),
                        start_of(out),
                        used,
                    ),
                )

            west = north = east = south = splat(float32(-4 * _FAR), LANES)
            work = splat(float32(0), LANES)
            for i in range(0, used, LANES):
                shows = view(load(out, _COLOR + i, LANES), uint32) != 0
                x = load(out, _X + i, LANES)
                y = load(out, _Y + i, LANES)
                reach = load(out, _REACH + i, LANES)
                west = where(shows, maximum(west, reach - x), west)
                east = where(shows, maximum(east, reach + x), east)
                north = where(shows, maximum(north, reach - y), north)
                south = where(shows, maximum(south, reach + y), south)
                work += where(shows, minimum(reach * reach, 1e6) * (4 * rules.cost) + 12, 0)
            group.left, group.right = -greatest(west), greatest(east)
            group.top = -greatest(north)
            group.bottom = greatest(south)
            group.work = greatest(work) * minimum(used, LANES)
        part = threads.next_task(job, thread)


@kernel(array(int64), array(ParticleChunk), array(Transform), array(Transform))
def enclose(heads: Heads, groups: Records, places: Records, boxes: Records) -> None:
    """Give each instance the box and the costs of all its groups."""
    for slot in range(len(heads)):
        box, number, work, count = boxes[slot], heads[slot], 0.0, 0
        left, top, right, bottom = 9 * _FAR, 9 * _FAR, -9 * _FAR, -9 * _FAR
        while number >= 0:
            group = groups[number]
            if group.work:
                left = minimum(left, group.x + group.left)
                right = maximum(right, group.x + group.right)
                top = minimum(top, group.y + group.top)
                bottom = maximum(bottom, group.y + group.bottom)
            number, work, count = group.next, work + group.work, count + 1
        box.left, box.top, box.right, box.bottom = left - 2, top - 2, right + 2, bottom + 2
        box.z, box.unit, box.ground = places[slot].z, places[slot].scale, places[slot].ground
        box.scale, box.opacity, box.work, box.band_work = 1, work > 0, work, 300 * count
