"""The three rules by which heat rises. Each fills one row, `out`, from the grid `now`.

Random bytes come from a fixed table, at places hashed from the seed, the step and the row.
"""

import functools
import math

import numpy as np
import numpy.typing as npt
from numpy import int16, uint8, uint16, uint32

from ...assets.image import MAX_SIDE
from ...draw.primitives import Record
from ...engine import noise
from ...native.hashing import hash3
from ...native.jit import inline, int64
from ...native.memory import stack_array
from ...native.simd import (
    Vec,
    add_saturating,
    convert,
    counting,
    gather,
    load,
    maximum,
    minimum,
    multiply_high,
    nonzero,
    splat,
    store,
    subtract_saturating,
    view,
    where,
)
from .records import LANES, PAD, REACH

Bytes = npt.NDArray[np.uint8]
Drift = npt.NDArray[np.int16]

NOISE_PLACES = 1 << 15
_LINE = MAX_SIDE + 2 * REACH + 2 * LANES
_HALF = LANES // 2


@functools.cache
def white_noise() -> Bytes:
    """The `maps` of blur and scatter: `[0, 0]` is random bytes, `[0, 1]` picks of 0, 1 and 2."""
    length = NOISE_PLACES + MAX_SIDE + 2 * LANES
    return (noise.uniform(0, 2 * length).reshape(1, 2, length) * [[256], [3]]).astype(np.uint8)


@inline
def _pair(now: Bytes, y: int, x: int) -> tuple[Vec, Vec]:
    """The even and the odd cells of a stretch, widened to 16 bits."""
    cells = view(load(now, (y, x), LANES), uint16)
    return cells & 255, cells >> 8


@inline
def blur(
    rules: Record,
    state: Record,
    row: Record,
    y: int,
    now: Bytes,
    maps: Bytes,
    drift: Drift,
    out: Bytes,
    shade: Bytes,
) -> None:
    """The mean of the neighbours of the cell below, rounded down, less the cooling."""
    shift, start = state.shift, hash3(state.seed, state.steps, y) % NOISE_PLACES
    cooling, dither = minimum(int64(256 * rules.cooling / state.vigor), 65535), rules.dither
    eight = rules.neighbors == 8
    for x in range(0, rules.columns, LANES):
        at = PAD + x - shift
        # For the even cell e and the odd cell o after it, a row reads: left, e, o, right.
        left_0, even_0 = _pair(now, y, at - 1)
        odd_0, right_0 = _pair(now, y, at + 1)
        left_1, even_1 = _pair(now, y + 1, at - 1)
        odd_1, right_1 = _pair(now, y + 1, at + 1)
        left_2, even_2 = _pair(now, y + 2, at - 1)
        odd_2, right_2 = _pair(now, y + 2, at + 1)
        even, odd = even_0 + even_2, odd_0 + odd_2
        if eight:
            both = even + odd
            even = both + left_0 + left_1 + left_2 + odd_1 << 5
            odd = both + right_0 + right_1 + right_2 + even_1 << 5
        else:
            even, odd = even + left_1 + odd_1 << 6, odd + even_1 + right_1 << 6
        # Random rounding has no bias, so that the cooling alone decides the height.
        random = view(load(maps, (0, 0, start + x), LANES), uint16) & dither
        even = subtract_saturating(even + (random & 255), cooling)
        odd = subtract_saturating(odd + (random >> 8), cooling)
        store(out, PAD + x, view(even >> 8 | odd & 0xFF00, uint8))


@inline
def _decay_for(loss: float) -> float:
    """The `decay` at which a random whole amount below it has this mean."""
    whole = math.floor(2 * loss) + 1
    return minimum(whole * (whole + 1) / (2 * (whole - loss)), 255.99)


@inline
def scatter(
    rules: Record,
    state: Record,
    row: Record,
    y: int,
    now: Bytes,
    maps: Bytes,
    drift: Drift,
    out: Bytes,
    shade: Bytes,
) -> None:
    """Each cell below moves up, and by -1, 0 or 1 sideways, losing a random amount.

    Turned round for vectors: a cell takes from whichever of the three below it lands there, and
    keeps its heat if none does. Which side wins a tie is random, so neither is favoured.
    """
    chance = hash3(state.seed, state.steps, y)
    moves = 1 + chance % NOISE_PLACES
    losses = (chance >> 15) % NOISE_PLACES
    side = (chance >> 31) * 2 - 1
    shift, decay = state.shift, int64(256 * _decay_for(rules.cooling / state.vigor) + 0.5)
    for x in range(0, rules.columns, LANES):
        random = view(load(maps, (0, 0, losses + x), LANES), uint16)
        even, odd = multiply_high(random << 8, decay), multiply_high(random & 0xFF00, decay)
        loss = view(even >> 8 | odd & 0xFF00, uint8)
        cells = load(now, (y, PAD + x), LANES)
        for turn in range(-1, 2):
            move = turn * side
            lands = load(maps, (0, 1, moves + x - move), LANES) == move + 1
            arrivals = subtract_saturating(load(now, (y + 1, PAD + x - shift - move), LANES), loss)
            cells = where(lands, arrivals, cells)
        store(out, PAD + x, cells)


@inline
def _wide(cells: Bytes, y: int, x: int) -> Vec:
    return convert(load(cells, (y, x), _HALF), uint16)


@inline
def _scroll(rules: Record, state: Record, row: Record, reading: int) -> tuple[int, int]:
    """Where this row starts in a map, for one of the `PACES`. Its rows are a power of two."""
    y = int64(state.map_y[reading] - row.travel + 2**20) & rules.map_rows - 1
    x = int64(state.map_x[reading] - state.lean * row.bent)
    return y, int64(uint32(x) % uint32(rules.period))


@inline
def _map_vector(maps: Bytes, plane: int, y: int, x: int, period: int) -> tuple[Vec, int]:
    """The next stretch of a map, and where the one after it starts."""
    after = x + _HALF
    return convert(load(maps, (plane, y, x), _HALF), uint16), after - period * (after >= period)


@inline
def flame(
    rules: Record,
    state: Record,
    row: Record,
    y: int,
    now: Bytes,
    maps: Bytes,
    drift: Drift,
    out: Bytes,
    shade: Bytes,
) -> None:
    """Blur the heat below, warp it sideways, and subtract a cooling map that rises with it."""
    line = stack_array(_LINE, uint8)
    places, shares = stack_array(MAX_SIDE, uint16), stack_array(MAX_SIDE, uint16)
    columns, period = rules.columns, rules.period

    # The blur: between the two rows that the heat comes from, and their neighbours.
    whole = int(row.rise)
    near, far = minimum(y + whole, rules.rows), minimum(y + whole + 1, rules.rows)
    sides = rules.softness // 4
    far_share = int64((row.rise - whole) * (256 - 4 * sides) + 0.5)
    near_share = 256 - 4 * sides - far_share
    for x in range(PAD, PAD + columns, _HALF):
        beside = _wide(now, near, x - 1) + _wide(now, near, x + 1)
        beside += _wide(now, far, x - 1) + _wide(now, far, x + 1)
        mixed = _wide(now, near, x) * near_share + _wide(now, far, x) * far_share + beside * sides
        store(line, REACH - PAD + x, convert(mixed + 128 >> 8, uint8))
    if rules.tile:
        for x in range(0, REACH - _HALF, minimum(columns, _HALF)):
            store(line, REACH + columns + x, load(line, REACH + x, _HALF))
            store(line, REACH - _HALF - x, load(line, REACH - _HALF - x + columns, _HALF))
    else:
        store(line, 0, splat(uint8(0), REACH))
        store(line, REACH + columns, splat(uint8(0), REACH))

    # The warp: where along the line each cell's heat comes from, in 256ths of a cell.
    warp_y, warp_x = _scroll(rules, state, row, 2)
    warp, rise = minimum(int64(row.warp * 1638), 32767), minimum(int64(row.rise * 512), 32767)
    lean = maximum(-32000, minimum(int64(-256 * state.lean * row.bend), 32000))
    axis = columns - maximum(-columns, minimum(math.floor(state.lean * row.bent + 0.5), columns))
    place = counting(uint16, _HALF) + REACH
    for x in range(0, columns, _HALF):
        push, warp_x = _map_vector(maps, 1, warp_y, warp_x, period)
        move = multiply_high(view(push << 8 ^ 0x8000, int16), warp)
        move = add_saturating(move, multiply_high(load(drift, axis + x, _HALF), rise))
        move = add_saturating(move, lean)
        store(places, x, view(move >> 8, uint16) + place)
        store(shares, x, view(move, uint16) & 255)
        place += _HALF

    # The cooling: two readings of one map, which slide over each other so that it never repeats.
    main_y, main_x = _scroll(rules, state, row, 0)
    slow_y, slow_x = _scroll(rules, state, row, 1)
    main_gain, slow_gain = rules.ragged * 85 >> 8, rules.ragged * 50 >> 8
    cooling = minimum(int64(256 * row.cooling / state.vigor), 65535)
    rounding, flank = state.steps * 7 & 15, int64(row.flank)
    shaded = y >= minimum(rules.source_top, rules.rows - 1)
    for x in range(0, columns, _HALF):
        main, main_x = _map_vector(maps, 0, main_y, main_x, period)
        slow, slow_x = _map_vector(maps, 0, slow_y, slow_x, period)
        first = places[x] - 8
        strays = subtract_saturating(load(places, x, _HALF) - first, LANES - 2)
        if not (shaded or nonzero(strays) or nonzero(load(line, first, LANES))):
            store(out, PAD + x, splat(uint8(0), _HALF))  # all that it would read is cold
            continue
        # The map has mean 128, so `rough` has mean 1.0 = 8,192. Its square cools the gaps fast,
        # and lets the tongues last. Heat and loss are in sixteenths.
        rough = main * main_gain + slow * slow_gain + 8192
        rough = subtract_saturating(rough, 128 * (main_gain + slow_gain))
        inward = load(drift, axis + x, _HALF)
        rough += multiply_high(view(maximum(inward, 0 - inward), uint16), flank)
        rough = minimum(rough, 32000)
        loss = multiply_high(multiply_high(rough, rough) + 285 << 2, cooling)

        pairs, share = view(gather(line, places, x, _HALF, 2), uint16), load(shares, x, _HALF)
        heat = (pairs << 8) + ((pairs >> 8) - (pairs & 255)) * share >> 4
        store(out, PAD + x, convert(subtract_saturating(heat + rounding, loss) >> 4, uint8))
        if shaded:
            store(shade, x, convert(subtract_saturating(rough, 6144) >> 7, uint8))
