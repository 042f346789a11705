"""Fog: two sheets of smooth noise that slide over each other and the world."""

import functools

import numpy as np
import numpy.typing as npt
from numpy import uint8, uint16, uint32

from ...draw.blending import ALPHA, LANES, blend_at, swap_red_and_blue, times
from ...draw.canvas import Canvas, DrawItem, pixel_address
from ...engine import noise
from ...native.jit import Callback
from ...native.memory import array_at, stack_array
from ...native.simd import convert, load, minimum, multiply_high, splat, store, subtract_saturating
from ...native.structs import Struct


class FogStruct(Struct):
    """Where the sheets add up to `clear` or less, there is none."""

    noise: int
    color: int
    clear: int
    first_x: int
    first_y: int
    second_x: int
    second_y: int


_ROWS, _COLUMNS, _RUN = 512, 1024, 32
_PITCH = _COLUMNS + _RUN
SIZE = _COLUMNS, _ROWS


@functools.cache
def sheet() -> npt.NDArray[uint8]:
    cells = noise.smooth(21, (_ROWS, _COLUMNS), (130, 380), (1, 0.55, 0.25))
    return np.pad(cells, ((0, 0), (0, _RUN)), "wrap")


@Callback
def paint(item_at: int, canvas_at: int, top: int, bottom: int) -> None:
    canvases, covers = stack_array(1, Canvas), stack_array(_RUN, uint8)
    canvases[0] = array_at(canvas_at, 1, Canvas)[0]
    canvas, fog = canvases[0], array_at(array_at(item_at, 1, DrawItem)[0].batch, 1, FogStruct)[0]
    cells, color = array_at(fog.noise, _ROWS * _PITCH, uint8), splat(uint32(fog.color), LANES)
    color, clear = swap_red_and_blue(color) if canvas.bgr else color, fog.clear
    for y in range(top, bottom):
        first = (canvas.y + y - fog.first_y & _ROWS - 1) * _PITCH
        second = (fog.second_y - canvas.y - y & _ROWS - 1) * _PITCH  # upside down, to differ
        for left in range(0, canvas.width, _RUN):
            a = load(cells, first + (canvas.x + left - fog.first_x & _COLUMNS - 1), _RUN)
            b = load(cells, second + (canvas.x + left - fog.second_x & _COLUMNS - 1), _RUN)
            thick = subtract_saturating(convert(a, uint16) + convert(b, uint16), clear)
            thin = 511 - minimum(thick, 511) << 3
            store(covers, 0, convert(255 - multiply_high(thin, thin), uint8))
            for x in range(left, minimum(left + _RUN, canvas.width), LANES):
                cover = convert(load(covers, x - left, LANES), uint32) * 0x01010101
                address = pixel_address(canvas, x, y)
                blend_at(canvas, ALPHA, times(color, cover), address, canvas.width - x)
