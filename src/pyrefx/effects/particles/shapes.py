"""Draws the built-in shapes that are a simple formula, at any size."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np
import numpy.typing as npt

Image = npt.NDArray[np.uint8]
Values = npt.NDArray[np.float64]


def _disc(x: Values, y: Values, pixel: float) -> Any:
    return np.hypot(x, y) <= 1 - 0.1 * pixel


def _ring(x: Values, y: Values, pixel: float) -> Any:
    thickness = max(pixel, 0.04)
    return np.abs(np.hypot(x, y) - 1 + 0.6 * thickness) <= thickness / 2


def _glow(x: Values, y: Values, _pixel: float) -> Any:
    """A halo that falls to 0 at the edge, with a brighter Gaussian core."""
    squared = x * x + y * y
    return (1 - squared).clip(0) ** 2 * (0.45 + 0.55 * np.exp(-7 * squared))


def _star(x: Values, y: Values, pixel: float) -> Any:
    """A concave superellipse, whose four arms are at least a pixel wide."""
    x, y = (np.abs(x) - pixel / 2).clip(0), (np.abs(y) - pixel / 2).clip(0)
    return x**0.4 + y**0.4 <= 1


_ALPHA_FUNCTIONS: dict[str, Callable[[Values, Values, float], Any]] = {
    "disc": _disc,
    "ring": _ring,
    "glow": _glow,
    "star": _star,
}
"""Each takes x and y, from -1 to 1, and the width of a pixel in those units."""


def draw_shape(name: str, size: int) -> Image:
    """A white shape, `size` pixels a side."""
    centers = (2 * np.arange(size) + 1) / size - 1
    image = np.full((size, size, 4), 255, np.uint8)
    if size > 1:
        image[..., 3] = 255.49 * _ALPHA_FUNCTIONS[name](centers, centers[:, None], 2 / size)
    return image


DRAWN_SHAPES = {name: functools.partial(draw_shape, name) for name in _ALPHA_FUNCTIONS}
"""By name, the function that draws each shape at a given size."""


def debug_square() -> Image:
    """A faint square with a solid edge, and a dot where its normal is seen end on."""
    image = np.full((32, 32, 4), 255, np.uint8)
    image[1:-1, 1:-1, 3] = 40
    image[15:17, 15:17, 3] = 255
    return image
