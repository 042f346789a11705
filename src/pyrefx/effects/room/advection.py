"""Carries smoke, heat and momentum along with the air, applies the forces, and draws the cells.

Whatever leaves a cell through a side enters its neighbour, and nothing passes a closed side. So
smoke is conserved, and no wall leaks, however thin.
"""

import numpy as np
import numpy.typing as npt
from numpy import float32, int32, uint8

from ...draw.primitives import Records
from ...native.hashing import hash3
from ...native.jit import FLOAT, INT, array, inline, kernel
from ...native.memory import stack_array
from ...native.simd import Vec, absolute, convert, load, maximum, minimum, square_root, store, where
from ...native.structs import Struct
from .grid import (
    FIRST,
    HEAT,
    KEEP,
    LANES,
    OPEN_X,
    OPEN_Y,
    SECOND,
    SHADES,
    SHOWN,
    SMOKE,
    THIRD,
    LevelStruct,
    Planes,
    U,
    V,
)

FASTEST, HOTTEST = 0.9, 8
_TRACE = 1e-12
"""Less than this is dropped, before it decays into denormal numbers, which are slow."""


class RulesStruct(Struct):
    """In cells and steps."""

    buoyancy: float
    weight: float
    swirl: float
    keep_speed: float
    keep_heat: float
    keep_smoke: float


class FeedStruct(Struct):
    """What a running source or fan does to one cell in a step. `grip` is the share of the way that it
    takes the velocity to (u, v); cells of one `patch` are shaken alike."""

    cell: int
    patch: int
    smoke: float
    heat: float
    grip: float
    u: float
    v: float
    shake: float


@inline
def _tidy(value: Vec, least: float, most: float) -> Vec:
    return where(absolute(value) < _TRACE, 0, minimum(maximum(value, least), most))


@inline
def _carrier(planes: Planes, plane: int, i: int, stagger: int) -> Vec:
    speed = (load(planes, (plane, i), LANES) + load(planes, (plane, i - stagger), LANES)) * 0.5
    return minimum(maximum(speed, -FASTEST), FASTEST)


@inline
def _sweep(
    planes: Planes, plane: int, carrier: int, step: int, stagger: int, start: int, end: int
) -> None:
    """Move a quantity along one axis: upwind, with van Leer's limited slope to keep it sharp."""
    for i in range(start, end + step + LANES - 1, LANES):
        speed = _carrier(planes, carrier, i, stagger)
        before, after = load(planes, (plane, i - step), LANES), load(planes, (plane, i), LANES)
        near = after - before
        far = where(
            speed > 0,
            before - load(planes, (plane, i - 2 * step), LANES),
            load(planes, (plane, i + step), LANES) - after,
        )
        slope = where(near * far > 0, near * far / (near + far), 0) * (1 - absolute(speed))
        store(planes, (THIRD, i), speed * where(speed > 0, before + slope, after - slope))
    for i in range(start, end, LANES):
        value = load(planes, (plane, i), LANES)
        if stagger:  # velocity is not piled up by the squeeze of one axis alone
            value += value * (
                _carrier(planes, carrier, i + step, stagger) - _carrier(planes, carrier, i, stagger)
            )
        store(
            planes,
            (plane, i),
            value + (load(planes, (THIRD, i), LANES) - load(planes, (THIRD, i + step), LANES)),
        )


@kernel(
    array(float32, 2),
    array(LevelStruct),
    array(RulesStruct),
    array(FeedStruct),
    INT,
    INT,
    FLOAT,
    FLOAT,
    FLOAT,
)
def move(
    planes: Planes,
    levels: Records,
    all_rules: Records,
    feeds: Records,
    seed: int,
    step: int,
    strength: float,
    wind_x: float,
    wind_y: float,
) -> None:
    """All of a step but the projection."""
    own = stack_array(1, RulesStruct)  # a copy, which LLVM can see that the loops do not change
    own[0], rules, pitch = all_rules[0], own[0], levels[0].pitch
    start, end = levels[0].start, levels[0].start + (levels[0].rows + 1) * pitch
    for i in range(start - 2 * pitch, end + 2 * pitch, LANES):
        store(planes, (FIRST, i), load(planes, (U, i), LANES))
        store(planes, (SECOND, i), load(planes, (V, i), LANES))
    for turn in range(8):
        plane, down = turn >> 1, (turn ^ step) & 1  # the axes take turns to go first
        stagger = 1 if plane == U else pitch if plane == V else 0
        _sweep(planes, plane, FIRST + down, pitch if down else 1, stagger, start, end)

    for number in range(len(feeds)):
        feed = feeds[number]
        cell, chance = feed.cell, hash3(seed, step >> 3, feed.patch)
        planes[SMOKE, cell] += feed.smoke * strength
        planes[HEAT, cell] += feed.heat * strength
        planes[U, cell] += (feed.u - planes[U, cell]) * feed.grip + (
            (chance & 255) - 127.5
        ) * feed.shake * strength
        planes[V, cell] += (feed.v - planes[V, cell]) * feed.grip + (
            (chance >> 24) - 127.5
        ) * feed.shake * strength

    # Vorticity confinement, at the cells' top left corners: a push round each eddy's centre.
    for i in range(start - pitch, end + pitch, LANES):
        curl = load(planes, (V, i), LANES) - load(planes, (V, i - 1), LANES)
        store(
            planes,
            (THIRD, i),
            curl - load(planes, (U, i), LANES) + load(planes, (U, i - pitch), LANES),
        )
        keep = load(planes, (KEEP, i), LANES)
        store(
            planes,
            (SMOKE, i),
            _tidy(load(planes, (SMOKE, i), LANES) * keep * rules.keep_smoke, 0.0, 1e9),
        )
        store(
            planes,
            (HEAT, i),
            _tidy(
                load(planes, (HEAT, i), LANES) * keep * rules.keep_heat,
                -1.0 * HOTTEST,
                1.0 * HOTTEST,
            ),
        )
    for i in range(start, end, LANES):
        across = absolute(load(planes, (THIRD, i + 1), LANES)) - absolute(
            load(planes, (THIRD, i - 1), LANES)
        )
        down = absolute(load(planes, (THIRD, i + pitch), LANES)) - absolute(
            load(planes, (THIRD, i - pitch), LANES)
        )
        push = (
            load(planes, (THIRD, i), LANES)
            * rules.swirl
            / (square_root(across * across + down * down) + 1e-4)
        )
        store(planes, (FIRST, i), down * push)
        store(planes, (SECOND, i), across * push)
    drift_x, drift_y = wind_x * (1 - rules.keep_speed), wind_y * (1 - rules.keep_speed)
    for i in range(start, end, LANES):
        heat = load(planes, (HEAT, i), LANES) + load(planes, (HEAT, i - pitch), LANES)
        smoke = load(planes, (SMOKE, i), LANES) + load(planes, (SMOKE, i - pitch), LANES)
        u = load(planes, (U, i), LANES) * rules.keep_speed + drift_x
        v = load(planes, (V, i), LANES) * rules.keep_speed + drift_y
        u += (load(planes, (FIRST, i), LANES) + load(planes, (FIRST, i + pitch), LANES)) * 0.5
        v -= (load(planes, (SECOND, i), LANES) + load(planes, (SECOND, i + 1), LANES)) * 0.5
        v += minimum(smoke * 0.5, HOTTEST) * rules.weight - heat * (0.5 * rules.buoyancy)
        store(planes, (U, i), _tidy(u, -FASTEST, FASTEST) * load(planes, (OPEN_X, i), LANES))
        store(planes, (V, i), _tidy(v, -FASTEST, FASTEST) * load(planes, (OPEN_Y, i), LANES))


@kernel(array(float32, 2), array(LevelStruct), FLOAT, array(uint8, 2))
def shade(planes: Planes, levels: Records, glow: float, cells: npt.NDArray[np.uint8]) -> None:
    """Each cell's palette entry. Smoke or heat of 1 gets three quarters of its share."""
    for y in range(levels[0].rows):
        for x in range(0, levels[0].columns, LANES):
            i = levels[0].start + y * levels[0].pitch + x
            shown = load(planes, (SHOWN, i), LANES)
            smoke = 1 + load(planes, (SMOKE, i), LANES) * maximum(shown, 0)
            heat = 1 + maximum(load(planes, (HEAT, i), LANES), 0) * maximum(shown, 0)
            share = 1 - (1 - glow) / (smoke * smoke) - glow / (heat * heat)
            entry = where(shown < 0, 0 - shown, minimum(maximum(share * SHADES, 0), SHADES - 1))
            store(cells, (y, x), convert(convert(entry, int32), uint8))
