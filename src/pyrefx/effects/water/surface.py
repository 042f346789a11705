"""What lies on water: glints, and rings from rain and from feet."""

import math

from ...draw.primitives import Record, Records
from ...draw.stencil import is_set
from ...native.hashing import hash3
from ...native.jit import FLOAT, INT, array, helper, int64, kernel
from ...native.simd import maximum
from ..footsteps import LASTS, STEP
from ..rainfall import FALL, PERIOD, PLOT, drop
from ..specks import SPECKS, add_speck, faded

_SQUASH = 0.45
"""A ring's height over its width."""


@helper
def _ring(specks: Record, x: int, y: int, radius: float, color: int) -> None:
    """The outline of an ellipse, one cell thick."""
    rows, inner = int64(radius * _SQUASH + 0.5), 0
    for row in range(rows, -1, -1):
        height = maximum(row - 0.25, 0.0) / (rows + 0.01)
        outer = int64(radius * math.sqrt(1 - height * height) + 0.5)
        start = inner if inner <= outer else outer
        for side in range(2 if row else 1):
            line = y + row - 2 * row * side
            add_speck(specks, x + start, line, outer - start + 1, color)
            add_speck(specks, x - outer, line, outer - start + (start > 0), color)
        inner = outer + 1


@helper
def _glints(
    specks: Record, seed: int, time: float, color: int, amount: float, right: int, down: int
) -> None:
    """Dashes that open and close, at most one in each plot of 16 by 8 cells."""
    for row in range(specks.top - down >> 3, (specks.bottom - down >> 3) + 1):
        for column in range((specks.left - right >> 4) - 1, (specks.right - right >> 4) + 2):
            own = hash3(seed, row, column)
            turns = time * 0.6 + own / 2**32
            turn = math.floor(turns)
            bits = hash3(own, turn, 1)
            if bits >> 24 < amount * 128:
                shine = 4 * (turns - turn) * (1 - turns + turn)
                width = 1 + int64(shine * shine * (1.5 + (bits >> 8 & 3)))
                x, y = 16 * column + right + (bits & 15), 8 * row + down + (bits >> 4 & 7)
                add_speck(specks, x - (width >> 1), y, width, faded(color, shine * shine))


@kernel(array(SPECKS), array(STEP), INT, FLOAT, INT, INT, *[FLOAT] * 3, INT, FLOAT, INT)
def mark(
    all_specks: Records,
    steps: Records,
    stencil: int,
    time: float,
    color: int,
    seed: int,
    sparkle: float,
    right: float,
    down: float,
    rain_seed: int,
    rain: float,
    roofs: int,
) -> int:
    specks = all_specks[0]
    pixel = specks.pixel
    if sparkle:
        right, down = math.floor(right / pixel), math.floor(down / pixel)
        _glints(specks, seed, time, color, sparkle, int64(right), int64(down))
    top, left = (specks.top - 4) // PLOT, (specks.left - 8) // PLOT
    columns, rows = (specks.right + 8) // PLOT + 1 - left, (specks.bottom + 4) // PLOT + 1 - top
    row = column = 0
    for number in range(len(steps) + (columns * rows if rain else 0)):
        if number < len(steps):
            step = steps[number]
            x, y = math.floor(step.x / pixel), math.floor(step.y / pixel)
            share, first, last = (time - step.time) / LASTS, 4 * step.size, 15 * step.size
            shows = specks.left - last < x < specks.right + last
            shows &= specks.top - last < y < specks.bottom + last
        else:
            x, y, age, bits = drop(rain_seed, left + column, top + row, time, rain)
            column += 1
            if column == columns:
                row, column = row + 1, 0
            share, first, last = age / (PERIOD - FALL), 1.0, 4.0 + (bits >> 14)
            shows = bits & 6 == 2 and age >= 0
            shows = shows and (not stencil or is_set(stencil, x * pixel, y * pixel, time))
            shows = shows and not (roofs and is_set(roofs, x * pixel, y * pixel, time))
        if shows and 0 <= share < 1:
            radius = first + (last - first) * share * (2 - share)
            _ring(specks, x, y, radius, faded(color, 0.9 * (1 - share)))
    return specks.count
