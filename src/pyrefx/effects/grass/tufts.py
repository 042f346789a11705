"""Draws the tufts that grass is made of, ahead of time, at each degree of bending."""

import numpy as np
import numpy.typing as npt

from ...draw.figures import premultiplied
from ...palette import as_palette
from .. import noise
from . import Grass

BENDS = 10
"""There are this many steps from upright to flat, each way."""

KINDS, SIZES = 6, 3
"""Tufts differ at random, and come in sizes from short and dark to tall and bright."""

_BLADES = 3
_STEEPEST = 1.5
"""The radians by which the tip of a flattened blade leans."""


def draw(effect: Grass) -> tuple[npt.NDArray[np.uint32], npt.NDArray[np.int32]]:
    """Every tuft's pixels, moved to the left of its frame; and its left, first row and width.

    The left is from the tuft's root, which lies on the last row. Rows end in a clear vector.
    """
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

    used = frames.max(axis=1) > 0
    lefts = used.argmax(axis=1)
    widths = (used.shape[1] - used[:, ::-1].argmax(axis=1) - lefts) * pixel
    atlas = np.zeros((count, tall * pixel, int(widths.max()) + 7), np.uint32)
    for frame, out, left, width in zip(frames, atlas, lefts, widths, strict=True):
        out[:, :width] = frame[:, left : left + width // pixel].repeat(pixel, 0).repeat(pixel, 1)
    tops = frames.any(axis=2).argmax(axis=1)
    return atlas, np.column_stack([(lefts - middle) * pixel, tops * pixel, widths]).astype(np.int32)
