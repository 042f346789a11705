"""What lies on water: glints, and rings from rain and from feet. Each is painted within a mask."""

import math

from ...draw.offscreen import is_set
from ...draw.primitives import Record
from ...engine.loop_time import recurrence, wrapped
from ...native.hashing import hash3
from ...native.jit import inline, int64
from ...native.memory import array_at
from ...native.simd import maximum, minimum
from ..footsteps import LASTS, Footstep
from ..raindrops import FALL, PERIOD, PLOT, drop
from ..streaks import faded, lay_run

_SQUASH = 0.45
"""A ring's height over its width."""

LOOP_SIZE = 192, 128
"""In a loop the glints repeat after this many cells across and down, so that they can flow."""

Cells = tuple[int, int, int, int]
"""The left, top, right and bottom of a part of the world, in cells of the water's `pixel`."""


@inline
def _dash(
    water: Record, canvas: Record, mask: Record, x: int, y: int, width: int, color: int
) -> None:
    left, top = x * water.pixel - canvas.x, y * water.pixel - canvas.y
    north = mask.y - canvas.y
    for row in range(maximum(top, north), minimum(top + water.pixel, north + mask.height)):
        lay_run(canvas, mask, left, left + width * water.pixel, row, color, mask.touched != 0)


@inline
def _ring(
    water: Record, canvas: Record, mask: Record, x: int, y: int, radius: float, color: int
) -> None:
    """The outline of an ellipse, one cell thick."""
    rows, inner = int64(radius * _SQUASH + 0.5), 0
    for row in range(rows, -1, -1):
        height = maximum(row - 0.25, 0.0) / (rows + 0.01)
        outer = int64(radius * math.sqrt(1 - height * height) + 0.5)
        start = minimum(inner, outer)
        for quarter in range(4 if row else 2):
            left, width = x - outer if quarter & 1 else x + start, outer - start + 1
            line = y - row if quarter & 2 else y + row
            _dash(water, canvas, mask, left, line, width - (quarter & 1 and start == 0), color)
        inner = outer + 1


@inline
def _glints(water: Record, canvas: Record, mask: Record, cells: Cells) -> None:
    """Dashes that open and close, at most one in each plot of 16 by 8 cells."""
    right, down = water.glints_right // water.pixel, water.glints_down // water.pixel
    period = water.period
    columns, rows = (LOOP_SIZE[0] >> 4, LOOP_SIZE[1] >> 3) if period else (0, 0)
    for row in range(cells[1] - down >> 3, (cells[3] - 1 - down >> 3) + 1):
        for column in range(cells[0] - right - 4 >> 4, (cells[2] - right + 4 >> 4) + 1):
            own = hash3(water.seed, wrapped(row, rows), wrapped(column, columns))
            turn, share = recurrence(0.6, canvas.time, own / 2**32, period)
            bits = hash3(own, turn, 1)
            if bits >> 24 < water.sparkle * 128:
                shine = (4 * share * (1 - share)) ** 2
                width = 1 + int64(shine * (1.5 + (bits >> 8 & 3)))
                x, y = 16 * column + right + (bits & 15), 8 * row + down + (bits >> 4 & 7)
                _dash(water, canvas, mask, x - (width >> 1), y, width, faded(water.foam, shine))


@inline
def paint_marks(water: Record, canvas: Record, mask: Record, west: int, east: int) -> None:
    """Paint all that lies on the mask's block between two columns of the world."""
    pixel, time = water.pixel, canvas.time
    cells = (
        west // pixel,
        mask.y // pixel,
        east // pixel + 1,
        (mask.y + mask.height - 1) // pixel + 1,
    )
    if water.sparkle:
        _glints(water, canvas, mask, cells)
    steps = array_at(water.steps, water.step_count, Footstep)
    left, top = (cells[0] - 8) // PLOT, (cells[1] - 4) // PLOT
    columns, rows = (cells[2] + 8) // PLOT + 1 - left, (cells[3] + 3) // PLOT + 1 - top
    row = column = 0
    for number in range(len(steps) + (columns * rows if water.rain else 0)):
        if number < len(steps):
            step = steps[number]
            x, y = math.floor(step.x / pixel), math.floor(step.y / pixel)
            share, first, last = (time - step.time) / LASTS, 4 * step.size, 15 * step.size
        else:
            x, y, age, bits = drop(
                water.rain_seed, left + column, top + row, time, water.rain, water.period
            )
            row, column = (row + 1, 0) if column + 1 == columns else (row, column + 1)
            share = age / (PERIOD - FALL) if bits & 6 == 2 else 1.0
            first, last = 1.0, 4.0 + (bits >> 14)
        radius = first + (last - first) * share * (2 - share)
        across, down = radius + 1, radius * _SQUASH + 1
        if (
            0 <= share < 1
            and cells[0] - across < x < cells[2] + across
            and cells[1] - down < y < cells[3] + down
        ):
            sheltered = number >= len(steps) and water.roofs != 0
            if not (sheltered and is_set(water.roofs, x * pixel, y * pixel, time)):
                _ring(water, canvas, mask, x, y, radius, faded(water.foam, 0.9 * (1 - share)))
