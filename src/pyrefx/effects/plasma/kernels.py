"""Sums a plasma's waves.

Phases are 16-bit, with 65,536 to a cycle, and sums are in sixteenths of a palette entry, so both
wrap round for nothing. A straight wave is `sin(a + b) = sin a · cos b + cos a · sin b`, with `a`
from a table along the row and `b` fixed for the row. Any other reads its phase from a map.
"""

import math

import numpy as np
import numpy.typing as npt
from numpy import int16, uint8, uint16

from ...assets.image import MAX_SIDE
from ...core.clock import RATE
from ...draw.primitives import Record
from ...engine.loop_time import travel
from ...engine.pool import InstanceState
from ...native.hashing import hash3
from ...native.jit import Callback, inline, int64
from ...native.memory import array_at, stack_array
from ...native.simd import Vec, convert, load, maximum, multiply_high, splat, store, view
from ...native.structs import Struct
from . import MAX_WAVES

LANES = 64


class WaveStruct(Struct):
    table: int  # where its data starts in `tables`
    pitch: int  # from one row of its data to the next
    # A MAP's data is phases; any other's, vectors of amplitude · sin a, cos a in turn.
    kind: int
    amplitude: int  # times 32
    feedback: int
    number: int  # its place in the user's list
    orbit: int  # in cells
    per_row: float  # in cycles
    speed: float
    phase: float  # in cycles, or NaN for the instance's own


class PlasmaStruct(Struct):
    instances: int  # addresses
    cells: int
    waves: int
    tables: int
    count: int
    length: int
    rows: int
    columns: int
    colors: int
    # Waves are sorted by kind. These say where each kind after the first, `UPRIGHT`, starts.
    bands: int
    slants: int
    maps: int
    level: float
    now: float
    period: float


UPRIGHT, BAND, SLANT, MAP = range(4)
"""Kinds of wave: the same in every row; the same along a row; any other straight one; the rest."""

_SINES = np.rint(32767 * np.sin((np.arange(4096) + 0.5) * 2 * np.pi / 4096)).astype(int16)


@inline
def _sine(phase: Vec) -> Vec:
    """16,384 · sin(phase), to one part in a thousand: a parabola, then a correction."""
    rough = multiply_high(phase, 32767 - maximum(phase, phase ^ -1)) << 2
    excess = multiply_high(rough, (16384 - maximum(rough, 0 - rough)) << 1)
    return rough - multiply_high(excess, 29491)


@inline
def _straight(tables: npt.NDArray[np.int16], at: int, sine: int, cosine: int) -> Vec:
    sines, cosines = load(tables, at, LANES), load(tables, at + LANES, LANES)
    return multiply_high(sines, cosine) + multiply_high(cosines, sine)


@inline
def _sample(cycles: float) -> int:
    return _SINES[int64(cycles * 4096) & 4095]


@inline
def _start(wave: Record, seed: int, age: float, period: float) -> tuple[float, int]:
    """A wave's phase in the first row at this age, and where that row of its data is."""
    number = wave.number
    own = hash3(seed, 0, number) / 2**32
    lead = 0.25 + 0.31 * number
    cycles = own if math.isnan(wave.phase) else wave.phase
    cycles += travel(wave.speed, age, 1.0, period, lead)
    across = travel(0.047 + 0.009 * number, age, 1.0, period, lead)
    down = travel(0.071 - 0.007 * number, age, 1.0, period, lead + 0.25)
    x = wave.orbit * (1 + _sample(own * 7 + across) / 32768)
    y = wave.orbit * (1 + _sample(own * 13 + down) / 32768)
    return cycles - math.floor(cycles), wave.table + int64(y) * wave.pitch + int64(x)


@Callback
def sum_waves(plasma_at: int, slot: int, top: int, bottom: int) -> None:
    """Fill some rows of one instance."""
    plasma = array_at(plasma_at, 1, PlasmaStruct)[0]
    life = array_at(plasma.instances, slot + 1, InstanceState)[slot]
    waves = array_at(plasma.waves, plasma.count, WaveStruct)
    tables, columns = array_at(plasma.tables, plasma.length, int16), plasma.columns
    phases, starts = stack_array(MAX_WAVES, np.float64), stack_array(MAX_WAVES, int64)
    cosines, sines = stack_array(MAX_WAVES, int16), stack_array(MAX_WAVES, int16)
    upright = stack_array(MAX_SIDE, int16)
    age = (plasma.now - life.born) / RATE
    for k in range(len(waves)):
        phases[k], starts[k] = _start(waves[k], life.seed, age, plasma.period)

    colors, bands, slants, maps = plasma.colors, plasma.bands, plasma.slants, plasma.maps
    for y in range(top, bottom):
        cells = array_at(plasma.cells + (slot * plasma.rows + y) * columns, columns, uint8)
        level = plasma.level * 16 + len(waves)  # each wave rounds down by one
        for k in range(len(waves)):
            cycles = phases[k] + y * waves[k].per_row
            cosines[k] = _sample(cycles + 0.25)
            sines[k] = int64(cycles * 65536) if k >= maps else _sample(cycles)
            if bands <= k < slants:
                level += waves[k].amplitude * sines[k] >> 16
        for x in range(0, columns, LANES):
            if y == top:
                total = splat(int16(0), LANES)
                for k in range(bands):
                    total += _straight(tables, starts[k] + 2 * x, sines[k], cosines[k])
                store(upright, x, total)
            total = load(upright, x, LANES) + int16(level)
            for k in range(slants, maps):
                total += _straight(tables, starts[k] + 2 * x, sines[k], cosines[k])
            for k in range(maps, len(waves)):
                wave = waves[k]
                phase = load(tables, starts[k] + y * wave.pitch + x, LANES) + sines[k]
                total += multiply_high(_sine(phase + total * wave.feedback), wave.amplitude) << 1
            store(cells, x, convert(multiply_high(view(total << 4, uint16), colors) & 255, uint8))
