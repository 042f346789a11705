"""Works out the specks of rain, snow and lightning in a view, and paints them outside roofs."""

import math

from numpy import int32, uint32

from ...draw.blending import LANES
from ...draw.canvas import Canvas, DrawItem
from ...draw.offscreen import paint_mask, start_offscreen
from ...draw.primitives import Record, Records
from ...native.hashing import hash3
from ...native.jit import FLOAT, INT, Callback, array, inline, int64, kernel
from ...native.memory import array_at, stack_array
from ...native.simd import maximum, minimum, splat, store
from ..raindrops import FALL, PLOT, drop
from ..streaks import (
    CHUNK,
    STRIP,
    SpecksStruct,
    SpeckStruct,
    add_speck,
    add_streak,
    faded,
    lay_speck,
)

_RAIN_SPEED = 300
_SPLASH = 0.21
_BLOCK = CHUNK * STRIP


@inline
def _splash(specks: Record, x: int, y: int, share: float, color: int) -> None:
    """A dash that throws up two droplets."""
    if share < 0.25:
        add_speck(specks, x - 1, y, 3, color)
        return
    out, up = 1 + int64(2.9 * share), 1 + int64(8 * share * (1 - share) + 0.3)
    for side in range(-1, 2, 2):
        add_speck(specks, x + side * out, y - up, 1, faded(color, 1.3 - share))


@kernel(array(SpecksStruct), INT, INT, *[FLOAT] * 3)
def rain(
    all_specks: Records, seed: int, color: int, time: float, amount: float, wind: float
) -> int:
    specks = all_specks[0]
    slant = maximum(minimum(wind / specks.pixel / 170, 1.0), -1.0)
    height = int64(FALL * _RAIN_SPEED) + 16
    aside = int64(slant * height)
    left, right = specks.left + minimum(aside, 0) - 4, specks.right + maximum(aside, 0) + 4
    for row in range(specks.top // PLOT, (specks.bottom + height) // PLOT + 1):
        for column in range(left // PLOT, right // PLOT + 1):
            x, y, age, bits = drop(seed, column, row, time, amount, specks.period)
            if bits and age < 0:
                near = (bits >> 8) / 255
                head, length = int64(-age * _RAIN_SPEED * (0.7 + 0.3 * near)), 7 + int64(8 * near)
                shade = faded(color, (0.5 + 0.5 * near) * minimum(4 * (age + FALL) / FALL, 1.0))
                add_streak(
                    specks, x - math.floor(slant * head + 0.5), y - head, 1, length, slant, shade
                )
            elif bits & 4 and age < _SPLASH:
                _splash(specks, x, y, age / _SPLASH, color)
    return specks.count


@kernel(array(SpecksStruct), INT, INT, *[FLOAT] * 4)
def snow(
    all_specks: Records,
    seed: int,
    color: int,
    time: float,
    amount: float,
    right: float,
    down: float,
) -> int:
    """Three sheets of flakes slide over the world. The nearest is the largest and fastest."""
    specks = all_specks[0]
    for sheet in range(3):
        side, pace = 13 + 7 * sheet * sheet, (0.5 + 0.25 * sheet) / specks.pixel
        east, south = right * pace, down * pace + time * (15 + 12 * sheet)
        left, top = math.floor((specks.left - east) / side), math.floor((specks.top - south) / side)
        for row in range(top - 1, top + (specks.bottom - specks.top) // side + 3):
            for column in range(left - 1, left + (specks.right - specks.left) // side + 3):
                bits = hash3(seed + sheet, row, column)
                shows = (amount * 0.4 - (bits >> 24) / 256) * 16
                if shows > 0:
                    turn = time * (0.8 + (bits >> 16 & 15) / 12) + (bits >> 20 & 15)
                    x = (column + (bits & 255) / 256) * side + math.sin(turn) * (3 + 2 * sheet)
                    y = math.floor((row + (bits >> 8 & 255) / 256) * side + south)
                    shade = faded(color, minimum(shows, 1.0) * (0.7 + 0.15 * sheet))
                    add_speck(specks, math.floor(x + east) - (sheet >> 1), y, 1 + sheet, shade)
                    for line in range(sheet):
                        add_speck(specks, math.floor(x + east), y + 1 - 2 * line, 3 - sheet, shade)
    return specks.count


@kernel(array(SpecksStruct), INT, INT)
def bolt(all_specks: Records, seed: int, color: int) -> int:
    """A jagged line down from the top of the view, with forks."""
    specks, bits = all_specks[0], hash3(seed, 0, 0)
    x = fork = specks.left + (specks.right - specks.left) * (0.15 + 0.7 * (bits & 255) / 255)
    rows = int64((specks.bottom - specks.top) * (0.45 + 0.35 * (bits >> 8 & 255) / 255))
    for row in range(rows):
        jag, bough, y = hash3(seed, row // 9, 1), hash3(seed, row // 41, 2), specks.top + row
        move = ((jag & 255) - 128) / 110 + ((bough & 255) - 128) / 330
        x += move
        width = 1 + (row < 0.8 * rows) + (abs(move) > 1)
        add_speck(specks, math.floor(x) - 1, y, width + 2, faded(color, 0.3))
        add_speck(specks, math.floor(x), y, width, color)
        fork = x if row % 67 == 30 else fork + ((jag >> 8 & 255) - 128) / 150 + (bough >> 31) - 0.5
        if row % 67 > 30:
            add_speck(specks, math.floor(fork), y, 1, faded(color, (67 - row % 67) / 40))
    return specks.count


@Callback
def paint(item_at: int, canvas_at: int, top: int, bottom: int) -> None:
    """The item's batch is a `SpecksStruct`, and its slot the stencil of the roofs, or 0."""
    canvases, item = stack_array(1, Canvas), array_at(item_at, 1, DrawItem)[0]
    canvases[0] = array_at(canvas_at, 1, Canvas)[0]
    canvas, specks = canvases[0], array_at(item.batch, 1, SpecksStruct)[0]
    blocks, pixels, roofs = stack_array(1, Canvas), stack_array(_BLOCK, uint32), item.slot
    chunk, soiled = CHUNK if roofs else canvas.width, _BLOCK if roofs else 0
    for first in range(top, bottom, STRIP):
        for left in range(0, canvas.width, chunk):
            width, rows = minimum(chunk, canvas.width - left), minimum(STRIP, bottom - first)
            for i in range(0, soiled, LANES):  # most blocks have no roof, and so stay clear
                store(pixels, i, splat(uint32(0), LANES))
            block = start_offscreen(blocks, canvas, pixels, left, first, width, 0)
            block.height = rows
            soiled = rows * block.pitch >> 2 if roofs and paint_mask(roofs, block) else 0
            number = array_at(specks.heads + 4 * (first >> 4), 1, int32)[0]
            while number >= 0:
                speck = array_at(specks.specks, specks.room, SpeckStruct)[number]
                lay_speck(speck, specks.pixel, canvas, block)
                number = speck.next
