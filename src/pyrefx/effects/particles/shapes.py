"""The pictures of the built-in shapes, and sprites written as rows of text."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt

from ...assets.image import Picture, as_picture
from ...core.errors import Error, quote

Image = npt.NDArray[np.uint8]
Grid = npt.NDArray[np.float64]

_INK = {str(level): (round(25.5 * level),) * 3 + (255,) for level in range(10)}
_INK |= {"#": (255, 255, 255, 255), ".": (0, 0, 0, 0), " ": (0, 0, 0, 0)}


def read_texture(value: Any, folder: Path) -> Picture:
    if not isinstance(value, list | tuple):
        return as_picture(value, folder)
    for number, row in enumerate(value, 1):
        if not isinstance(row, str) or len(row) != len(value[0]) or not set(row) <= set(_INK):
            raise Error(
                f"row {number}: expected equally long rows of . # and 0-9, not {quote(row)}."
            )
    return as_picture(np.array([[_INK[letter] for letter in row] for row in value], np.uint8))


def _glow(x: Grid, y: Grid, _pixel: float) -> Grid:
    return np.asarray(
        (1 - (x * x + y * y)).clip(0) ** 2 * (0.45 + 0.55 * np.exp(-7 * (x * x + y * y)))
    )


def _star(x: Grid, y: Grid, pixel: float) -> Grid:
    inner = (np.abs(x) - pixel / 2).clip(0), (np.abs(y) - pixel / 2).clip(0)
    return np.asarray(inner[0] ** 0.4 + inner[1] ** 0.4 <= 1, float)


_SHAPES: dict[str, Callable[[Grid, Grid, float], Any]] = {
    # Each gives alpha from a place, from -1 to 1, and the width of a pixel.
    "disc": lambda x, y, pixel: np.hypot(x, y) <= 1 - 0.1 * pixel,
    "ring": lambda x, y, pixel: (
        np.abs(np.hypot(x, y) - 1 + 0.6 * max(pixel, 0.04)) <= max(pixel, 0.04) / 2
    ),
    "glow": _glow,
    "star": _star,
}


def shape(name: str, size: int) -> Image:
    """A white shape, `size` pixels across."""
    across = (2 * np.arange(size) + 1) / size - 1
    image = np.full((size, size, 4), 255, np.uint8)
    if size > 1:
        image[..., 3] = 255.49 * _SHAPES[name](across, across[:, None], 2 / size)
    return image


DRAWN_SHAPES = {name: functools.partial(shape, name) for name in _SHAPES}
"""By name, the function that draws each at a size."""


def debug_square() -> Image:
    """A faint square with a solid edge, and a dot where its normal is seen end on."""
    image = np.full((32, 32, 4), 255, np.uint8)
    image[1:-1, 1:-1, 3] = 40
    image[15:17, 15:17, 3] = 255
    return image
