"""Makes the air incompressible, by conjugate gradients with a multigrid cycle as preconditioner.

Multigrid keeps the cost of a cell the same at any size. Alone it would stall at thin walls, which
its coarse levels cannot see; conjugate gradients make up for that.
"""

from numpy import float32

from ...draw.primitives import Record, Records
from ...native.jit import array, inline, kernel
from ...native.simd import Vec, lane, load, shuffle, splat, store, where
from .grid import (
    DIAGONAL,
    DIRECTION,
    FIRST,
    GUESS,
    INVERSE,
    LANES,
    LINK_X,
    LINK_Y,
    OPEN_X,
    OPEN_Y,
    PRESSURE,
    RESIDUAL,
    SPARE,
    LevelStruct,
    Planes,
    U,
    V,
)

REDUCTION = 30
"""A projection cuts the root-mean-square divergence by at least this factor."""

_STILL = 1e-7
"""Divergence, in cells a step, below which floats have no more to give."""

_MOST_ROUNDS = 60
_GENTLE, _STRONG = 0.562, 1.39
"""Two Jacobi sweeps with these weights damp the upper half of the spectrum best."""


@inline
def _apply(planes: Planes, plane: int, i: int, pitch: int) -> Vec:
    """The Laplacian, negated."""
    result = load(planes, (DIAGONAL, i), LANES) * load(planes, (plane, i), LANES)
    across = load(planes, (LINK_X, i), LANES) * load(planes, (plane, i - 1), LANES)
    across += load(planes, (LINK_X, i + 1), LANES) * load(planes, (plane, i + 1), LANES)
    down = load(planes, (LINK_Y, i), LANES) * load(planes, (plane, i - pitch), LANES)
    down += load(planes, (LINK_Y, i + pitch), LANES) * load(planes, (plane, i + pitch), LANES)
    return result - across - down


@inline
def _sum(vector: Vec) -> float:
    total = 0.0
    for i in range(LANES):
        total += lane(vector, i)
    return total


@inline
def _smooth(planes: Planes, level: Record, source: int, into: int, weight: float) -> None:
    pitch = level.pitch
    for i in range(level.start, level.start + level.rows * pitch, LANES):
        wrong = load(planes, (RESIDUAL, i), LANES) - _apply(planes, source, i, pitch)
        store(
            planes,
            (into, i),
            load(planes, (source, i), LANES) + wrong * load(planes, (INVERSE, i), LANES) * weight,
        )


@inline
def _cycle(planes: Planes, levels: Records) -> None:
    """`GUESS` at the pressure that would undo `RESIDUAL`."""
    for number in range(len(levels)):
        level = levels[number]
        for i in range(level.start, level.start + level.rows * level.pitch, LANES):
            store(
                planes,
                (SPARE, i),
                load(planes, (RESIDUAL, i), LANES) * load(planes, (INVERSE, i), LANES) * _GENTLE,
            )
        _smooth(planes, level, SPARE, GUESS, _STRONG)
        if number + 1 == len(levels):
            break
        coarse, pitch = levels[number + 1], level.pitch
        for y in range(coarse.rows):
            fine = level.start + 2 * y * pitch
            for i in range(fine, fine + pitch - LANES, LANES):
                upper = load(planes, (RESIDUAL, i), LANES) - _apply(planes, GUESS, i, pitch)
                both = (
                    upper
                    + load(planes, (RESIDUAL, i + pitch), LANES)
                    - _apply(planes, GUESS, i + pitch, pitch)
                )
                at = coarse.start + y * coarse.pitch + (i - fine >> 1)
                store(planes, (RESIDUAL, at), shuffle(both, 2, "0") + shuffle(both, 2, "1"))
    for number in range(len(levels) - 1, -1, -1):
        level, coarse = levels[number], levels[number + 1 if number + 1 < len(levels) else number]
        for y in range(level.rows if number + 1 < len(levels) else 0):
            fine, rough = level.start + y * level.pitch, coarse.start + (y >> 1) * coarse.pitch
            for x in range(0, level.columns, LANES):
                fix = shuffle(load(planes, (GUESS, rough + (x >> 1)), 4), 1, "00")
                fix = where(load(planes, (INVERSE, fine + x), LANES) > 0, fix, 0)
                store(planes, (GUESS, fine + x), load(planes, (GUESS, fine + x), LANES) + fix)
        _smooth(planes, level, GUESS, SPARE, _STRONG)
        _smooth(planes, level, SPARE, GUESS, _GENTLE)


@kernel(array(float32, 2), array(LevelStruct))
def project(planes: Planes, levels: Records) -> None:
    """Take the divergence out of `U` and `V`, from the last pressure."""
    start, pitch = levels[0].start, levels[0].pitch
    end, zero = start + levels[0].rows * pitch, splat(float32(0), LANES)
    before = left = zero
    for i in range(start, end, LANES):
        inflow = load(planes, (U, i), LANES) - load(planes, (U, i + 1), LANES)
        inflow += load(planes, (V, i), LANES) - load(planes, (V, i + pitch), LANES)
        inflow = where(load(planes, (INVERSE, i), LANES) > 0, inflow, 0)
        residual = inflow - _apply(planes, PRESSURE, i, pitch)
        store(planes, (RESIDUAL, i), residual)
        before, left = before + inflow * inflow, left + residual * residual

    enough = _sum(before) / (1.1 * REDUCTION**2) + (end - start) * _STILL**2
    agreement = 0.0
    rounds = 0
    while _sum(left) > enough and rounds < _MOST_ROUNDS:
        _cycle(planes, levels)
        total = zero
        for i in range(start, end, LANES):
            total += load(planes, (RESIDUAL, i), LANES) * load(planes, (GUESS, i), LANES)
        carried, agreement, total = _sum(total) / agreement if rounds else 0.0, _sum(total), zero
        for i in range(start, end, LANES):
            store(
                planes,
                (DIRECTION, i),
                load(planes, (GUESS, i), LANES) + load(planes, (DIRECTION, i), LANES) * carried,
            )
        for i in range(start, end, LANES):
            effect = _apply(planes, DIRECTION, i, pitch)
            store(planes, (FIRST, i), effect)
            total += effect * load(planes, (DIRECTION, i), LANES)
        if not (_sum(total) > 0 and agreement > 0):
            break
        stride, left, rounds = agreement / _sum(total), zero, rounds + 1
        for i in range(start, end, LANES):
            store(
                planes,
                (PRESSURE, i),
                load(planes, (PRESSURE, i), LANES) + load(planes, (DIRECTION, i), LANES) * stride,
            )
            residual = load(planes, (RESIDUAL, i), LANES) - load(planes, (FIRST, i), LANES) * stride
            store(planes, (RESIDUAL, i), residual)
            left += residual * residual

    for i in range(start, end + pitch, LANES):
        here = load(planes, (PRESSURE, i), LANES)
        across = here - load(planes, (PRESSURE, i - 1), LANES)
        down = here - load(planes, (PRESSURE, i - pitch), LANES)
        store(
            planes, (U, i), load(planes, (U, i), LANES) - across * load(planes, (OPEN_X, i), LANES)
        )
        store(planes, (V, i), load(planes, (V, i), LANES) - down * load(planes, (OPEN_Y, i), LANES))
