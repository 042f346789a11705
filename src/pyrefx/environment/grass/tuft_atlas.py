"""Draws the tufts that grass is made of, ahead of time, at each degree of bending."""

from typing import NamedTuple

import numpy as np
import numpy.typing as npt

from ...assets.image import premultiplied
from ...assets.palette import as_palette
from ...draw.blending import LANES
from ...draw.primitives import Records
from ...engine import noise
from ...native.memory import aligned_zeros
from ...native.structs import Int32, Struct
from . import Grass

BENDS = 10
"""There are this many steps from upright to flat, each way."""

KINDS, SIZES = 6, 3
"""Tufts differ at random, and come in sizes from short and dark to tall and bright."""

_BLADES = 3
_STEEPEST = 1.5
"""The radians by which the tip of a flattened blade leans."""


class StripStruct(Struct):
    """A part of a tuft, one vector wide, at `x` from its root. Its row y is the atlas's `start + y`."""

    x: Int32
    top: Int32
    bottom: Int32
    start: Int32


class Atlas(NamedTuple):
    pixels: npt.NDArray[np.uint32]
    """The rows of all strips, and a spare one."""
    strips: Records
    starts: npt.NDArray[np.int32]
    """Each tuft's first strip, and then the number of strips."""
    height: int
    work: int
    """To paint the mean tuft."""
    is_opaque: bool


def draw(effect: Grass) -> Atlas:
    """Every tuft. Its root lies on its last row."""
    tall, pixel = max(2, round(effect.height / effect.pixel)), effect.pixel
    colors = premultiplied(as_palette(effect.palette).resized(effect.colors).colors)
    chance = noise.uniform(3, 4 * SIZES * KINDS * _BLADES).reshape(4, SIZES, KINDS, 1, _BLADES, 1)
    size = np.linspace(0, 1, SIZES).reshape(-1, 1, 1, 1, 1)
    bend = np.linspace(-1, 1, 2 * BENDS + 1).reshape(-1, 1, 1)
    side = np.array([-1, 1, 0]).reshape(-1, 1)  # the middle blade is drawn last
    along = np.linspace(0, 1, 3 * tall)

    length = (tall - 1) * (0.68 + 0.32 * size) * (1 - abs(side) * (0.12 + 0.3 * chance[0]))
    splay = 0.42 * side + 0.5 * (chance[1] - 0.5)
    angle = (splay + bend * _STEEPEST * (0.85 + 0.3 * chance[2])) * (0.25 + 0.95 * along)
    step = length / len(along)
    middle = tall + 4
    x = np.rint(middle + side * (1 + tall / 12) + np.cumsum(np.sin(angle) * step, -1)).astype(int)
    root = tall - 1 - abs(side) * (chance[1] > 0.25)  # a ragged base hides the rows
    y = np.rint(root - np.cumsum(np.cos(angle) * step, -1)).astype(int).clip(0, tall - 1)
    # Bent blades catch the light, which is what shows a gust crossing a field.
    light = along * (0.7 + 0.24 * size - 0.14 * abs(side) + 0.12 * chance[3] + 0.3 * abs(bend))
    tone = (light * len(colors) + 0.25).astype(int).clip(0, len(colors) - 1)

    count = SIZES * KINDS * (2 * BENDS + 1)
    frames = np.zeros((count, tall, 2 * middle + 2), np.uint32)
    number = np.broadcast_to(np.arange(count).reshape(SIZES, KINDS, -1, 1, 1), x.shape)
    packed, thick = colors.view(np.uint32)[:, 0], np.broadcast_to(along < 0.72, x.shape)
    for blade in range(_BLADES):
        n, across, down, shade, wide = (each[..., blade, :] for each in (number, x, y, tone, thick))
        frames[n[wide], down[wide], across[wide] + 1] = packed[np.maximum(shade[wide] - 1, 0)]
        frames[n, down, across] = packed[shade]

    return _cut(frames, middle, pixel, bool(colors[:, 3].min() == 255))


def _cut(frames: npt.NDArray[np.uint32], root: int, pixel: int, is_opaque: bool) -> Atlas:
    """Enlarge the frames, whose roots are in column `root`, and keep what each strip needs."""
    pieces, strips, starts, rows = [], [], [0], 0
    for frame in frames:
        columns = np.flatnonzero(frame.any(axis=0))
        left, right = (columns[0], columns[-1] + 1) if len(columns) else (0, 0)
        whole = np.zeros((len(frame) * pixel, (right - left) * pixel + LANES), np.uint32)
        whole[:, :-LANES] = frame[:, left:right].repeat(pixel, 0).repeat(pixel, 1)
        for x in range(0, (right - left) * pixel, LANES):
            if len(used := np.flatnonzero(whole[:, x : x + LANES].any(axis=1))):
                top, bottom = used[0], used[-1] + 1
                pieces.append(whole[top:bottom, x : x + LANES])
                strips.append(((left - root) * pixel + x, top, bottom, rows - top))
                rows += bottom - top
        starts.append(len(strips))
    pixels = aligned_zeros((rows + 1, LANES), np.uint32)
    pixels[:rows] = np.concatenate([*pieces, pixels[:0]])
    work = LANES * (rows + 4 * len(strips)) // len(frames)
    tables = np.array(strips, StripStruct), np.array(starts, np.int32)
    return Atlas(pixels, *tables, frames.shape[1] * pixel, work, is_opaque)
