"""Generates the puff, flame and bolt shapes, each in several variants so that no repeat shows."""

import functools
from collections.abc import Iterator

import numpy as np
import numpy.typing as npt
from PIL import Image, ImageDraw, ImageFilter

from ...core.geometry import Point
from ...engine import noise

SIZE = 64
"""The width of a frame, in pixels."""
VARIANTS = 8

_BALLS = 13
"""The number of spheres in one billow of flame."""
_GOLDEN_ANGLE = 2.4

Values = npt.NDArray[np.float64]


def _clouds(seed: int) -> Iterator[tuple[Values, Values]]:
    """For each variant: the thickness of a cluster of lumps, and the noise that frays it."""
    x = (2 * np.arange(SIZE) + 1) / SIZE - 1
    y = x[:, None]
    grain = (noise.smooth(seed, (SIZE * VARIANTS, SIZE), (28, 28), (1, 0.65, 0.35)) - 128.0) / 40
    for number, roughness in enumerate(grain.reshape(VARIANTS, SIZE, SIZE)):
        thickness = np.zeros((SIZE, SIZE))
        # Eight Gaussian lumps stand in a ring, round a ninth.
        for lump, (jitter, offset, girth) in enumerate(
            noise.uniform(10 * seed + number, 27).reshape(9, 3)
        ):
            angle, distance = 2 * np.pi * (lump + jitter) / 8, (0.24 + 0.3 * offset) * (lump < 8)
            squared = (x - distance * np.cos(angle)) ** 2 + (y - distance * np.sin(angle)) ** 2
            thickness += np.exp(-squared / (0.2 + 0.1 * girth) ** 2)
        yield (
            (thickness * (1 + 0.26 * roughness) - 0.05).clip(0)
            * (4 * (0.97 - np.hypot(x, y))).clip(0, 1),
            roughness,
        )


def _billows(seed: int, roughness: Values) -> tuple[Values, Values]:
    """Shade a heap of spheres: how much each pixel faces the light, and how much the viewer."""
    x = (2 * np.arange(SIZE) + 1) / SIZE - 1
    x, y = x + 0.025 * roughness, x[:, None] + 0.025 * roughness.T
    top, lit, bulge = np.full((3, SIZE, SIZE), -1.0)
    for ball, (jitter, offset, girth) in enumerate(noise.uniform(seed, 3 * _BALLS).reshape(-1, 3)):
        angle, distance = _GOLDEN_ANGLE * ball + jitter, 0.7 * np.sqrt((ball + offset) / _BALLS)
        radius = 0.42 + 0.12 * girth - 0.22 * distance
        dx = (x - distance * np.cos(angle)) / radius
        dy = (y - distance * np.sin(angle)) / radius
        front = np.sqrt((1 - dx**2 - dy**2).clip(0))
        height = radius * front - 0.35 * distance**2
        is_nearest = (front > 0) & (height > top)
        top = np.where(is_nearest, height, top)
        lit = np.where(is_nearest, 0.5 * front - 0.8 * dy - 0.3 * dx, lit)
        bulge = np.where(is_nearest, front, bulge)
    return np.where(top > -1, lit, -0.6 * y), bulge.clip(0)


@functools.cache
def puffs() -> npt.NDArray[np.uint8]:
    """Frames of straight RGBA: billows of smoke, lit from above."""
    frames, height = [], np.linspace(-1, 1, SIZE)[:, None]
    for thickness, roughness in _clouds(3):
        light = (
            0.8
            + 2.6 * np.gradient(np.sqrt(thickness + 0.3), axis=0)
            + 0.02 * roughness
            - 0.3 * height
        )
        frames.append(np.dstack([*[light.clip(0.4, 1)] * 3, 1 - np.exp(-1.7 * thickness)]))
    return (255 * np.array(frames)).astype(np.uint8)


@functools.cache
def flames() -> npt.NDArray[np.uint8]:
    """Billows of fire: yellow where thick, with red creases and rims."""
    frames = []
    for number, (thickness, roughness) in enumerate(_clouds(5)):
        lit, bulge = _billows(200 + number, roughness)
        heat = np.tanh(1.5 * thickness) * (0.23 + 0.62 * bulge**2 + 0.26 * lit)
        frames.append(
            np.dstack(
                [
                    0.8 + 0.9 * heat,
                    0.16 + 0.9 * heat,
                    1.9 * (heat - 0.58),
                    1 - np.exp(-2.2 * thickness),
                ]
            )
        )
    return (255 * np.array(frames).clip(0, 1)).astype(np.uint8)


@functools.cache
def bolts() -> npt.NDArray[np.uint8]:
    """Forked lightning, twice as tall as wide, that strikes the middle of its bottom edge."""
    frames = []
    for number in range(VARIANTS):
        randoms = iter(2 * noise.uniform(30 + number, 400) - 1)
        image = Image.new("L", (SIZE, 2 * SIZE))
        trunk = _jagged((SIZE / 2 + 12 * next(randoms), 2), (SIZE / 2, 2 * SIZE - 2), 5, randoms)
        for fork, (x, y) in enumerate(trunk[4:24:5]):
            end = x + (-1) ** (fork + number) * (13 + 5 * next(randoms)), y + 27 + 9 * next(randoms)
            ImageDraw.Draw(image).line(_jagged((x, y), end, 3, randoms), 150)
        ImageDraw.Draw(image).line(trunk, 255, 2)
        core, halo = np.asarray(image), np.asarray(image.filter(ImageFilter.GaussianBlur(2.2)))
        rim = np.asarray(image.filter(ImageFilter.MaxFilter(3))) == 255
        alpha = np.where(rim | (core > 0), 255, np.minimum(halo * 1.6, 110)) * np.minimum(
            np.arange(2 * SIZE)[:, None] / 16, 1
        )
        red = np.interp(core, (0, 150, 255), (80, 110, 255))
        green = np.interp(core, (0, 150, 255), (100, 175, 255))
        frames.append(np.dstack([red, green, np.full_like(red, 255), alpha]))
    return np.array(frames).astype(np.uint8)


def _jagged(start: Point, end: Point, subdivisions: int, randoms: Iterator[float]) -> list[Point]:
    """The points of a line that is made jagged by midpoint displacement."""
    if not subdivisions:
        return [start, end]
    displacement = 1.25 * (end[1] - start[1]) ** 0.45 * next(randoms)
    middle = (start[0] + end[0]) / 2 + displacement, (start[1] + end[1]) / 2
    return _jagged(start, middle, subdivisions - 1, randoms)[:-1] + _jagged(
        middle, end, subdivisions - 1, randoms
    )


SHAPES = {"puff": puffs, "flame": flames, "bolt": bolts}
