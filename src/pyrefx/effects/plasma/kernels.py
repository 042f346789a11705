"""Sums a plasma's waves.

Phases are 16-bit, with 65,536 to a cycle, and sums are in sixteenths of a palette entry, so both
wrap round for nothing. A straight wave is `sin(a + b) = sin a · cos b + cos a · sin b`, with `a`
from a table along the row and `b` fixed for the row. Any other reads its phase from a map.
"""

import math

import numpy as np
import numpy.typing as npt
from numpy import int16, int64, uint8, uint16

from ...draw.primitives import Record, Records
from ...native import threads
from ...native.hashing import hash3
from ...native.jit import FLOAT, INT, array, helper, kernel
from ...native.memory import stack_array
from ...native.simd import Vec, convert, load, maximum, multiply_high, splat, store, view
from ..pool import LIFE
from . import MAX_WAVES

LANES = 64
BAND = 32

WAVE = np.dtype(
    [
        ("table", int64),  # where its data starts in `tables`
        ("pitch", int64),  # from one row of its data to the next
        ("mapped", int64),  # a map of phases, or else the two rows amplitude · (sin a, cos a)
        ("amplitude", int64),  # times 32
        ("feedback", int64),
        ("orbit", int64),  # in cells
        ("per_row", np.float64),  # in cycles
        ("speed", np.float64),
        ("phase", np.float64),  # in cycles, or NaN for the instance's own
    ]
)

_SINES = np.rint(32767 * np.sin((np.arange(4096) + 0.5) * 2 * np.pi / 4096)).astype(int16)


@helper
def _sine(phase: Vec) -> Vec:
    """16,384 · sin(phase), to one part in a thousand: a parabola, then a correction."""
    rough = multiply_high(phase, 32767 - maximum(phase, phase ^ -1)) << 2
    excess = multiply_high(rough, (16384 - maximum(rough, 0 - rough)) << 1)
    return rough - multiply_high(excess, 29491)


@helper
def _sample(cycles: float) -> int:
    return _SINES[int64(cycles * 4096) & 4095]  # type: ignore[no-any-return]


@helper
def _start(wave: Record, number: int, seed: int, age: float) -> tuple[float, int]:
    """A wave's phase in the first row at this age, and where that row of its data is."""
    own = hash3(seed, 0, number) / 2**32
    cycles = (own if math.isnan(wave.phase) else wave.phase) + wave.speed * age
    x = wave.orbit * (1 + _sample(own * 7 + age * (0.047 + 0.009 * number)) / 32768)
    y = wave.orbit * (1 + _sample(own * 13 + age * (0.071 - 0.007 * number)) / 32768)
    return cycles - math.floor(cycles), wave.table + int64(y) * wave.pitch + int64(x)


@kernel(
    threads.JOB,
    array(LIFE),
    array(np.float64),
    array(WAVE),
    array(int16),
    FLOAT,
    INT,
    array(uint8, 3),
)
def sum_waves(
    job: threads.Job,
    lives: Records,
    ages: npt.NDArray[np.float64],
    waves: Records,
    tables: npt.NDArray[np.int16],
    level: float,
    colors: int,
    cells: npt.NDArray[np.uint8],
) -> None:
    """Fill `cells[slot]` for each live instance. A part is one band of one instance."""
    phases, starts = stack_array(MAX_WAVES, np.float64), stack_array(MAX_WAVES, int64)
    cosines, sines = stack_array(MAX_WAVES, int16), stack_array(MAX_WAVES, int16)
    _, rows, columns = cells.shape
    bands = (rows + BAND - 1) // BAND
    part = threads.first_part(job)
    while part >= 0:
        slot, top = part // bands, part % bands * BAND
        for k in range(len(waves)):
            phases[k], starts[k] = _start(waves[k], k, lives[slot].seed, ages[slot])
        for y in range(top, min(top + BAND, rows) if lives[slot].alive else 0):
            for k in range(len(waves)):
                cycles = phases[k] + y * waves[k].per_row
                cosines[k] = _sample(cycles + 0.25)
                sines[k] = int64(cycles * 65536) if waves[k].mapped else _sample(cycles)
            for x in range(0, columns, LANES):
                total = splat(int16(level * 16 + len(waves)), LANES)  # each wave rounds down by one
                for k in range(len(waves)):
                    wave = waves[k]
                    if wave.mapped:
                        phase = load(tables, starts[k] + y * wave.pitch + x, LANES) + sines[k]
                        sine = _sine(phase + total * wave.feedback)
                        total += multiply_high(sine, wave.amplitude) << 1
                    else:
                        total += multiply_high(load(tables, starts[k] + x, LANES), cosines[k])
                        total += multiply_high(
                            load(tables, starts[k] + columns + x, LANES), sines[k]
                        )
                store(
                    cells,
                    (slot, y, x),
                    convert(multiply_high(view(total << 4, uint16), colors), uint8),
                )
        part = threads.next_part(job)
