"""Collisions with the floor, the bounds and the scene's solids."""

import math

from numpy import float32, float64, uint8, uint32

from ...draw.primitives import CHUNK_SIZE, Record
from ...native.jit import Callback, inline, int64
from ...native.memory import array_at, stack_array
from ...native.simd import floor, load, lowest_bit, mask_bits, maximum, minimum, splat, store, view
from .records import (
    AGE,
    BOUNCE,
    COLLISION,
    DEATH,
    DIE,
    HOME_Y,
    ID,
    LANES,
    LAST_X,
    LAST_Y,
    PACE,
    STUCK,
    VX,
    VY,
    ChunkHeader,
    EmitterState,
    ParticleParams,
    X,
    Y,
)
from .vector_math import TICK, between, elapsed, origin

_MOST_CELLS = 16_384
_GAP = 0.02
"""How far short of a surface a particle stops, so that rounding cannot carry it in."""


@inline
def _solid(rules: Record, column: int, row: int) -> bool:
    rows, columns = rules.grid[1], rules.grid[2]
    inside = 0 <= column < columns and 0 <= row < rows
    return inside and array_at(rules.grid[0], rows * columns, uint8)[row * columns + column] != 0


@inline
def _trace(
    rules: Record, x: float, y: float, to_x: float, to_y: float, gap: float
) -> tuple[int, float, float]:
    """Walk a line through every cell that it crosses, so that no wall is too thin to stop it.

    Returns the axis (1 for x, 2 for y) along which it first enters a solid from open space, and the
    place just before that; or 0. All are in cells.
    """
    column, row, across, down = math.floor(x), math.floor(y), to_x - x, to_y - y
    next_x = (column + (across > 0) - x) / across if across else 2.0
    next_y = (row + (down > 0) - y) / down if down else 2.0
    free = not _solid(rules, column, row)
    for _ in range(
        minimum(abs(math.floor(to_x) - column) + abs(math.floor(to_y) - row), _MOST_CELLS)
    ):
        sideways, share = next_x < next_y, minimum(next_x, next_y)
        new_column = column + (1 if across > 0 else -1) * sideways
        new_row = row + (1 if down > 0 else -1) * (not sideways)
        solid = _solid(rules, new_column, new_row)
        if solid and free:
            x = minimum(maximum(x + across * share, column + gap), column + 1 - gap)
            return 2 - sideways, x, minimum(maximum(y + down * share, row + gap), row + 1 - gap)
        next_x, next_y = (
            (next_x + 1 / abs(across), next_y) if sideways else (next_x, next_y + 1 / abs(down))
        )
        column, row, free = new_column, new_row, not solid
    return 0, to_x, to_y


@Callback
def collide(rules_at: int, state_at: int, hold_at: int, data_at: int, used: int) -> None:
    rules, state = array_at(rules_at, 1, ParticleParams)[0], array_at(state_at, 1, EmitterState)[0]
    hold, data = array_at(hold_at, 1, ChunkHeader)[0], array_at(data_at, rules.length, float32)
    origin_x, origin_y = origin(rules, state, hold)
    emitter_x, emitter_y = (state.x - origin_x) / state.scale, (state.y - origin_y) / state.scale
    left, right, top = emitter_x + rules.left, emitter_x + rules.right - _GAP, emitter_y + rules.top
    # A place `p` of ours is at `p * zoom + shift` in the grid.
    zoom, gridded = state.scale / rules.cell, rules.solids and rules.grid[1] > 0
    shift_x = (origin_x - rules.grid_x) / rules.cell
    shift_y = (origin_y - rules.grid_y) / rules.cell

    # First pick out, with vectors, the few that may have hit something.
    bottoms, suspects = stack_array(CHUNK_SIZE, float32), 0
    for i in range(0, used, LANES):
        x, y = load(data, X + i, LANES), load(data, Y + i, LANES)
        bottom = splat(float32(emitter_y + rules.bottom - _GAP), LANES)
        if rules.has_floor:
            level = between(
                view(load(data, ID + i, LANES), uint32), 10, rules.floor_low, rules.floor_high
            )
            bottom = minimum(bottom, load(data, HOME_Y + i, LANES) + level - _GAP)
        store(bottoms, i, bottom)
        suspect = (x < left) | (x > right) | (y < top) | (y > bottom)
        for axis in range(2 * gridded):
            shift = shift_y - math.floor(shift_y) if axis else shift_x - math.floor(shift_x)
            now = load(data, X + axis * CHUNK_SIZE + i, LANES) * zoom + shift
            before = load(data, LAST_X + axis * CHUNK_SIZE + i, LANES) * zoom + shift
            suspect |= floor(minimum(now, before) - _GAP / 4 * zoom) != floor(
                maximum(now, before) + _GAP / 4 * zoom
            )
        suspects |= mask_bits(suspect & (elapsed(data, i) > 0)) << i

    suspects &= hold.events[DEATH]  # for now, those that were alive
    bounces = rules.response == BOUNCE
    resting = 15 + 2 * TICK * (abs(rules.gravity_x) + abs(rules.gravity_y))
    while suspects:
        i = lowest_bit(suspects)
        suspects &= suspects - 1
        from_x, from_y = data[LAST_X + i] * 1.0, data[LAST_Y + i] * 1.0
        across, down = data[X + i] - from_x, data[Y + i] - from_y
        x = minimum(maximum(float64(data[X + i]), left), right)
        y = minimum(maximum(float64(data[Y + i]), top), bottoms[i])
        axes = (x != data[X + i]) + 2 * (y != data[Y + i])
        if axes and not bounces:  # it ends where it touched, not where it would have slid to
            share = minimum(
                (x - from_x) / across if axes & 1 and across else 1.0,
                (y - from_y) / down if axes & 2 and down else 1.0,
            )
            share = minimum(maximum(share, 0.0), 1.0)
            x = minimum(maximum(from_x + across * share, left), right)
            y = minimum(maximum(from_y + down * share, top), bottoms[i])
        for _ in range(2 * gridded):  # a bounce slides along one wall, and may meet another
            ends = (
                from_x * zoom + shift_x,
                from_y * zoom + shift_y,
                x * zoom + shift_x,
                y * zoom + shift_y,
            )
            axis, from_x, from_y = _trace(
                rules, ends[0], ends[1], ends[2], ends[3], minimum(_GAP * zoom, 0.4)
            )
            if not axis:
                break
            from_x, from_y, axes = (from_x - shift_x) / zoom, (from_y - shift_y) / zoom, axes | axis
            x, y = x if bounces and axis == 2 else from_x, y if bounces and axis == 1 else from_y
        if not axes:
            continue

        impact = maximum(abs(across) * (axes & 1), abs(down) * (axes >> 1)) / TICK
        hold.events[COLLISION] |= int64(not bounces or impact > resting) << i
        if bounces:
            for row, hit, back in (
                (VX, axes & 1, x - data[X + i]),
                (VY, axes & 2, y - data[Y + i]),
            ):
                inward = data[row + i] * back < 0
                data[row + i] *= (-rules.bounce if inward else 1.0) if hit else 1 - rules.friction
        elif rules.response == DIE:
            data[PACE + i] = maximum(1.000001 / data[AGE + i], data[PACE + i])
        else:
            array_at(data_at, rules.length, uint32)[ID + i] |= STUCK
        data[X + i], data[Y + i] = x, y
