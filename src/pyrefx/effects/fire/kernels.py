"""One step of every instance of a fire: `tend` the sources, then let the heat rise, row by row."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import numpy.typing as npt
from numpy import float32, int16, uint8, uint16

from ...assets.image import MAX_SIDE
from ...draw.primitives import Record, Records, Transform
from ...engine.loop_time import wrapped
from ...engine.pool import InstanceState
from ...native import threads
from ...native.hashing import hash3
from ...native.jit import FLOAT, INT, Kernel, array, inline, int64, kernel
from ...native.memory import stack_array
from ...native.simd import (
    convert,
    load,
    maximum,
    minimum,
    nonzero,
    splat,
    store,
    subtract_saturating,
)
from . import propagation
from .propagation import Bytes, Drift
from .records import (
    HIDDEN,
    LANES,
    MIXED,
    PACES,
    PAD,
    RANDOM,
    STEADY,
    FireParams,
    FireRow,
    FireState,
)

BAND = 24
COLD, BURNING = 0.05, 0.25
"""A root cell, from 0 to 1, stays as it is up to `COLD`, catches up to `BURNING`, then flickers."""

Root = npt.NDArray[np.float32]


@inline
def _patch(rules: Record, state: Record, x: int) -> int:
    """A random byte for the patch of the source that holds column `x`.

    A patch keeps its byte for longer the wider it is, and so makes a tall tongue.
    """
    patch = x // rules.grain
    spell = wrapped(state.steps + hash3(state.seed, -1, patch), rules.lap) // rules.spell
    return hash3(state.seed + 1, spell, patch) & 255


@inline
def _smolder(rules: Record, state: Record, root: Root) -> None:
    """One step of the root line: each cell burns on, and then shares heat with its neighbours."""
    left, right = rules.source_left, rules.source_right
    wraps = rules.tile and right - left == rules.columns
    for x in range(left, right):
        value = root[x]
        if state.fuel == 0:
            value -= 0.012
        elif value > COLD and (value < 1 or rules.flicker):
            chance = hash3(state.seed, state.steps, -2 - x) / 2**32
            if value < BURNING:
                value += chance * state.fuel * state.fuel * 0.6
            elif rules.flicker:
                aim = 1 - rules.flicker * (_patch(rules, state, x) - 50) / 255
                value += 0.1 * (aim - value) + rules.flicker * (chance - 0.5) * 0.15
            else:
                value += 0.02
        root[x] = 0 if value < 1e-4 else minimum(value, 1)
    before, beyond = root[right - 1 if wraps else left], root[left if wraps else right - 1]
    for x in range(left, right):
        value = root[x]
        root[x] = (before + 2 * value + (root[x + 1] if x + 1 < right else beyond)) / 4
        before = value


@inline
def _feed(rules: Record, state: Record, root: Root, strength: float, feed: Bytes) -> None:
    """The heat that each column of the source gives: its root, times the seed pattern.

    `feed[0]` is for the bottom row and every second one above it, and `feed[1]` for the others.
    """
    x = rules.source_left
    while x < rules.source_right:
        seed, end = 255, rules.source_right
        if rules.seeds != STEADY:
            seed, end = _patch(rules, state, x), minimum(end, (x // rules.grain + 1) * rules.grain)
            if rules.seeds in (RANDOM, MIXED):
                seed = 255 * (seed >> 7)
        bottom = 255 if rules.seeds == MIXED else seed
        while x < end:
            feed[0, x] = int64(bottom * strength * root[x] + 0.5)
            feed[1, x] = int64(seed * strength * root[x] + 0.5)
            x += 1


@inline
def _scroll_maps(rules: Record, state: Record) -> None:
    distance = state.steps * rules.rise
    for reading in range(len(PACES)):
        own = hash3(state.seed, 0, reading)
        # Wandering sideways keeps the map's features from returning to the same columns.
        turn = (distance * (0.043 + 0.011 * reading) + own) / (2 * rules.period)
        state.map_x[reading] = (abs(2 * (turn - math.floor(turn)) - 1) + 20_000) * rules.period
        turn = (own + distance * PACES[reading]) / rules.map_rows
        state.map_y[reading] = (turn - math.floor(turn)) * rules.map_rows


@kernel(
    *(array(FireParams), array(InstanceState), array(Transform), array(FireState)),
    *(array(float32, 2), array(uint8, 3), array(uint8, 3), INT, FLOAT, FLOAT, FLOAT),
)
def tend(
    all_rules: Records,
    lives: Records,
    places: Records,
    states: Records,
    roots: Root,
    feeds: Bytes,
    warm: Bytes,
    side: int,
    tick: float,
    wind: float,
    share: float,
) -> tuple[int, int]:
    """Get each instance ready for a step. Returns how many are over, and how many rows need work.

    `wind` is a lean. `share` is the part of each instance's last move that falls in this step.
    """
    rules, over, work = all_rules[0], 0, 0
    for slot in range(len(lives)):
        life, place, state = lives[slot], places[slot], states[slot]
        state.first = -1
        moved = (place.x - life.last_x) * share
        life.last_x += moved
        if life.asleep or not life.alive:
            continue
        top = 0
        while top < rules.rows + HIDDEN and not warm[slot, side, top]:
            top += 1
        left = 1 - maximum(tick - life.stop, 0) / rules.fade if life.stop > life.born else 0.0
        state.over = left <= 0 and tick >= life.stop and top == rules.rows + HIDDEN
        over += state.over
        if tick <= life.born:
            continue

        lean = wind - rules.drag * moved / maximum(place.scale, 1e-3)
        lean = maximum(-rules.max_lean, minimum(lean, rules.max_lean))
        state.lean += (lean - state.lean) * (0.15 if state.steps else 1)
        if state.steps == rules.lap:
            state.steps = state.blown = 0
        state.shift = math.floor(state.blown + state.lean + 0.5)
        state.blown += state.lean - state.shift
        state.steps += 1
        state.vigor = maximum(life.intensity, 1)
        state.first = maximum(0, minimum(top - int64(2 * rules.rise) - 2, rules.source_top))
        place.opacity = rules.opacity
        work += rules.rows + HIDDEN - state.first
        if rules.period:
            _scroll_maps(rules, state)
        _smolder(rules, state, roots[slot])
        _feed(rules, state, roots[slot], maximum(left, 0) * minimum(life.intensity, 1), feeds[slot])
    return over, work


def _stepper(rise: Callable[..., None]) -> Kernel:
    """The kernel that steps fires of one style. A part is one band of rows of one instance."""

    def step(
        job: threads.Job,
        thread: int,
        all_rules: Records,
        rows: Records,
        maps: Bytes,
        drift: Drift,
        source: Bytes,
        caps: Bytes,
        states: Records,
        feeds: Bytes,
        heat: Bytes,
        warm: Bytes,
        side: int,
    ) -> None:
        rules, bands = all_rules[0], (len(rows) + BAND - 1) // BAND
        columns, shade = rules.columns, stack_array(MAX_SIDE, uint8)
        for x in range(0, columns, LANES):
            store(shade, x, splat(uint8(0), LANES))
        part = threads.first_task(job, thread)
        while part >= 0:
            slot, top = part // bands, part % bands * BAND
            state, now = states[slot], heat[slot, side]
            for y in range(top, minimum(top + BAND, len(rows)) if state.first >= 0 else 0):
                if y < state.first and not warm[slot, 1 - side, y]:
                    continue
                out, risen = heat[slot, 1 - side, y], state.first <= y < rules.rows
                if risen or y == rules.rows:
                    rise(
                        rules,
                        state,
                        rows[y],
                        minimum(y, rules.rows - 1),
                        now,
                        maps,
                        drift,
                        out,
                        shade,
                    )
                kept, cap = 255 * risen, rows[y].cap
                any_heat, source_row = splat(uint8(0), LANES), y - rules.source_top
                feed_row = (len(rows) - 1 - y) & 1
                for x in range(0, columns, LANES):
                    cells = load(out, PAD + x, LANES) & kept
                    if source_row >= 0:
                        fed = convert(load(feeds, (slot, feed_row, x), LANES), uint16) + 1
                        fresh = convert(load(source, (source_row, x), LANES), uint16) * fed >> 8
                        fresh = subtract_saturating(convert(fresh, uint8), load(shade, x, LANES))
                        cells = maximum(cells, fresh)
                    cells = minimum(minimum(cells, load(caps, x, LANES)), cap)
                    store(out, PAD + x, cells)
                    any_heat |= cells
                warm[slot, 1 - side, y] = nonzero(any_heat)
                for x in range(PAD if rules.tile else 0):
                    out[PAD + columns + x] = out[PAD + x]
                    out[PAD - 1 - x] = out[PAD - 1 - x + columns]
            part = threads.next_task(job, thread)

    step.__name__ = f"step_{rise.__name__}"
    arguments: tuple[Any, ...] = (
        *(*threads.SHARED, array(FireParams), array(FireRow), array(uint8, 3), array(int16)),
        *(array(uint8, 2), array(uint8), array(FireState), array(uint8, 3)),
        *(array(uint8, 4), array(uint8, 3), INT),
    )
    return Kernel(step, arguments)


STEPS = {
    rise.__name__: _stepper(rise)
    for rise in (propagation.flame, propagation.blur, propagation.scatter)
}
