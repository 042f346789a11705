"""What the rasterizers of filters and transitions share."""

import functools
import math
from typing import Any

import numpy as np
from numpy import float32, int32, uint16, uint32

from ..draw.blending import LANES, Pixels
from ..draw.canvas import DrawItem
from ..engine.loop_time import travel
from ..native.jit import inline
from ..native.memory import array_at, stack_array
from ..native.simd import (
    Vec,
    absolute,
    convert,
    counting,
    gather,
    load,
    load_some,
    maximum,
    minimum,
    store,
    store_some,
    view,
)

CHUNK = 256
"""One loop to work out this many places and another to fetch them beat a single loop."""

TURN = 1 << 32
"""A whole cycle of a wave. Phases are integers that wrap, so they are exact anywhere."""

WAVES = "waves", np.int64, 9
"""A record's field for `plasma_waves`."""

_PLASMA = (1.0, 78, 1.0), (1.23, -9, -0.83), (0.71, 41, 0.61)
"""Each wave's length, angle and speed. The first pushes sideways, the next up, the last both."""


@inline
def batch_of(item_at: int) -> int:
    return array_at(item_at, 1, DrawItem)[0].batch


@inline
def fetch(address: int, count: int) -> Vec:
    """The pixels at `address`, reading no more than `count`."""
    pixels = array_at(address, count, uint32)
    return load(pixels, 0, LANES) if count >= LANES else load_some(pixels, 0, LANES, count)


@inline
def put(address: int, pixels: Vec, count: int) -> None:
    """Write no more than `count` pixels at `address`."""
    if count >= LANES:
        store(array_at(address, count, uint32), 0, pixels)
    else:
        store_some(array_at(address, count, uint32), 0, pixels, count)


@inline
def copy_pixels(source: int, target: int, count: int) -> None:
    for x in range(0, count, LANES):
        put(target + 4 * x, fetch(source + 4 * x, count - x), count - x)


@inline
def pick(table: Pixels, places: Vec) -> Vec:
    """`table[place]` for each lane."""
    spilled = stack_array(LANES, int32)
    store(spilled, 0, places)
    return gather(table, spilled, 0, LANES, 1)


@inline
def mix(a: Vec, b: Vec, share: Vec) -> Vec:
    """From `a` to `b` in each byte, as each lane's `share` goes from 0 to 256."""
    a, b, part = view(a, uint16), view(b, uint16), view(share | share << 16, uint16)
    low = (a & 255) * (256 - part) + (b & 255) * part + 128
    high = (a >> 8) * (256 - part) + (b >> 8) * part + 128
    return view(low >> 8 | high & 0xFF00, uint32)


@inline
def clamp(values: Vec, low: float, high: float) -> Vec:
    return minimum(maximum(values, low), high)


@inline
def ramp(start: int) -> Vec:
    """`start`, `start + 1` and so on, as floats."""
    return convert(counting(int32, LANES) + start, float32)


@inline
def sine(phases: Vec, height: float) -> Vec:
    """Two parabolas that stay within 6% of a sine wave."""
    turned = convert(phases, float32)
    return turned * (TURN / 2 - absolute(turned)) * (16 * height / TURN / TURN)


@inline
def waves_in_row(waves: np.ndarray, y: int) -> tuple[int, ...]:
    """Each wave's step along a row, and then each one's phase at its start."""
    phases = y * waves[1] + waves[2], y * waves[4] + waves[5], y * waves[7] + waves[8]
    return waves[0], waves[3], waves[6], phases[0], phases[1], phases[2]


@inline
def plasma(waves: tuple[int, ...], xs: Vec) -> tuple[Vec, Vec]:
    """A push across and a push down, each from -1 to 1."""
    both = sine(xs * waves[2] + waves[5], 0.35)
    return sine(xs * waves[0] + waves[3], 0.65) + both, sine(xs * waves[1] + waves[4], 0.65) - both


@functools.lru_cache(64)
def _steps(wavelength: float) -> list[tuple[int, int, float, float]]:
    """Each wave's step across and down, its speed, and its lead in a loop."""
    steps = []
    for length, angle, speed in _PLASMA:
        step, turn = TURN / max(length * wavelength, 2), math.radians(angle)
        steps.append(
            (round(step * math.cos(turn)), round(step * math.sin(turn)), speed, angle / 300)
        )
    return steps


def plasma_waves(
    wavelength: float, cycles: float, x: int = 0, y: int = 0, period: float = 0
) -> list[int]:
    """The waves after this many `cycles`, for a picture whose pixel (0, 0) is at (x, y).

    In a loop, `period` is the cycles that pass in it.
    """
    waves: list[int] = []
    for across, down, speed, lead in _steps(wavelength):
        turns = travel(speed, cycles, 1, period, lead)
        waves += across, down, (round(turns % 1 * TURN) + across * x + down * y) % TURN
    return waves


@inline
def mirrored(places: Vec, length: Any) -> Vec:
    """The pixel that holds each place, in a row that is mirrored at both of its ends."""
    inside = length - absolute(length - absolute(places))
    return convert(clamp(inside, 0, length - 1), int32)


@inline
def taper(places: Vec, length: Any, gain: Any) -> Vec:
    """0 at the ends of a row, rising smoothly to 1 at `1 / gain` from them."""
    share = clamp(minimum(places, length - places) * gain, 0, 1)
    return share * share * (3 - 2 * share)
