"""Turns the layout's ovals and strokes into distances."""

from itertools import pairwise

import numpy as np


def inside(region: list, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """About how many pixels inside the region each place is; negative outside."""
    parts = []
    for shape in region:
        if len(shape) == 4:
            dx, dy = (x - shape[0] + 0.01) / shape[2], (y - shape[1]) / shape[3]
            far = np.hypot(dx, dy)
            parts.append((1 - far) * far / np.hypot(dx / shape[2], dy / shape[3]))
            continue
        for (x0, y0), (x1, y1) in pairwise(shape[1]):
            dx, dy = x1 - x0, y1 - y0
            along = np.clip(((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy), 0, 1)
            parts.append(shape[0] - np.hypot(x - x0 - along * dx, y - y0 - along * dy))
    return np.max(parts, axis=0)


def wobble(x: np.ndarray, y: np.ndarray, size: float, seed: int) -> np.ndarray:
    """Smooth noise, mostly between -1 and 1, with bumps about `size` pixels across."""
    rng = np.random.default_rng(seed)
    waves = rng.normal(0, 2.2 / size, (8, 2))
    return sum(np.sin(x * a + y * b * 1.4 + rng.uniform(0, 7)) for a, b in waves) / 3


def walk(points: list[tuple[int, int]], step: float) -> np.ndarray:
    """Evenly spaced places along a line."""
    line = np.array(points, float)
    far = np.r_[0, np.cumsum(np.hypot(*np.diff(line, axis=0).T))]
    stops = np.linspace(0, far[-1], round(far[-1] / step) + 1)
    return np.column_stack([np.interp(stops, far, axis) for axis in line.T])
