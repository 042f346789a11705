"""Colour quantisation: chooses a GIF's one palette, and converts frames to palette indices."""

import heapq
from collections.abc import Iterable
from typing import Any

import numpy as np
import numpy.typing as npt

from .frame_diff import Frame, packed_pixels

Indices = npt.NDArray[np.uint8]
Packed = npt.NDArray[np.intp]
"""Colours, each as one integer with red in the low byte."""
Points = npt.NDArray[np.float32]
"""Colours in the space of `_AXES`."""

_RGB, _HALF_ALPHA = 0xFFFFFF, 0x80000000
_STRIDE = 13
"""While the palette is exact, one pixel in this many is counted towards a colour's weight."""

_MAX_SAMPLES, _ROUNDS = 8000, 6
_WEIGHT_POWER = 0.8
"""A colour's weight is its count to this power, so that small bright things get entries too."""
_EXACT_FRACTION = 0.02
"""A colour that fills this fraction of all frames is kept exactly."""
_AXES = np.array([[0.42, 0.82, 0.16], [0.5, -0.42, -0.08], [-0.14, -0.27, 0.41]], np.float32)
"""Brightness and two axes of hue. Oklab would spend entries on shades of black."""


class ColorTable:
    """A palette that gains exact colours as they appear, until it is full and is quantised.

    A pixel is transparent if its alpha is under half.
    """

    def __init__(self) -> None:
        self.has_transparent = True
        """Whether index 0 is reserved for transparent pixels."""
        self._colors = np.zeros(1, np.intp)
        self._index_of = np.zeros(_RGB + 1, np.uint8)
        """The palette index of every RGB colour, or 0 for one not yet seen."""
        self._counts = np.zeros(256)
        self._has_clear = self._is_quantized = False

    def __len__(self) -> int:
        return len(self._colors)

    @property
    def palette(self) -> npt.NDArray[np.uint8]:
        return _channels(self._colors)

    def to_indices(self, frame: Frame) -> Indices | None:
        """The frame as palette indices, or `None` if there is no room for its colours."""
        pixels = packed_pixels(frame)
        colors = pixels & _RGB
        indices, opaque = self._index_of.take(colors), None
        if pixels.min() < _HALF_ALPHA:
            opaque, self._has_clear = pixels >= _HALF_ALPHA, True
            indices *= opaque
        if self._is_quantized:
            return indices
        opaque_count = colors.size if opaque is None else np.count_nonzero(opaque)
        if np.count_nonzero(indices) < opaque_count:  # some colours are new
            new = np.unique(colors[indices == 0 if opaque is None else opaque & (indices == 0)])
            if len(self._colors) + len(new) > 256:
                return None
            self._index_of[new] = len(self._colors) + np.arange(len(new))
            self._colors = np.append(self._colors, new)
            return self.to_indices(frame)
        self._counts += np.bincount(indices.ravel()[::_STRIDE], minlength=256)
        return indices

    def quantize(self, frames: Iterable[Frame]) -> None:
        """Choose a final palette, for the colours seen so far and those of these frames."""
        counts = np.zeros(_RGB + 1, np.float32)
        counts[self._colors[1:]] = 1 + _STRIDE * self._counts[1 : len(self._colors)]
        for frame in frames:
            pixels = packed_pixels(frame).ravel()
            if pixels.min() < _HALF_ALPHA:
                pixels, self._has_clear = pixels[pixels >= _HALF_ALPHA], True
            np.add.at(counts, np.bitwise_and(pixels, _RGB, dtype=np.intp), np.float32(1))
        used = np.flatnonzero(counts > 0)
        self._is_quantized, self.has_transparent = True, self._has_clear or len(used) > 256
        if not self.has_transparent:
            self._colors, self._index_of[used] = used, range(256)
            return
        chosen = _k_means(used, counts[used].astype(float), 255)
        self._colors = np.append(0, chosen)
        self._index_of[used] = 1 + _nearest(_points(used), _points(chosen))


def _channels(colors: Packed) -> npt.NDArray[np.uint8]:
    return colors.astype("<u4").view(np.uint8).reshape(-1, 4)[:, :3]


def _points(colors: Packed) -> Points:
    return _channels(colors) @ _AXES.T


def _nearest(points: Points, centres: Points) -> Indices:
    """The index of each point's nearest centre, which has the greatest `p·c - c·c / 2`."""
    half_squares, found = (centres * centres).sum(axis=1) / 2, np.empty(len(points), np.uint8)
    for start in range(0, len(points), 256):
        scores = points[start : start + 256] @ centres.T
        scores -= half_squares
        found[start : start + 256] = scores.argmax(axis=1)
    return found


def _k_means(colors: Packed, counts: npt.NDArray[np.float64], max_colors: int) -> Packed:
    """Up to `max_colors` colours that represent these: k-means, on a weighted sample."""
    exact = colors[counts >= _EXACT_FRACTION * counts.sum()]
    weights = counts**_WEIGHT_POWER
    draws = np.diff(np.floor(weights.cumsum() * (_MAX_SAMPLES / weights.sum())), prepend=0)
    sampled = np.flatnonzero(draws) if len(colors) > _MAX_SAMPLES else slice(None)
    points = _points(colors[sampled])
    weights = np.maximum(
        weights[sampled], weights.sum() / _MAX_SAMPLES * (len(colors) > _MAX_SAMPLES)
    )
    others = _initial_centres(points, weights, max_colors - len(exact))
    centres = np.vstack([_points(exact), others])
    for _ in range(_ROUNDS):
        nearest = _nearest(points, centres)
        totals = np.bincount(nearest, weights, len(centres))
        moves = (totals > 0) & (np.arange(len(centres)) >= len(exact))
        for axis in range(3):
            sums = np.bincount(nearest, weights * points[:, axis], len(centres))
            centres[moves, axis] = sums[moves] / totals[moves]
    channels = np.rint(centres @ np.linalg.inv(_AXES).T).clip(0, 255).astype(np.intp)
    return np.unique(channels @ np.array([1, 1 << 8, 1 << 16]))


def _initial_centres(points: Points, weights: npt.NDArray[np.float64], count: int) -> Points:
    """The means of `count` clusters, made by repeatedly halving the most spread one."""

    def cluster(members: npt.NDArray[np.intp]) -> tuple[float, int, Points, int, Any]:
        """A heap entry: minus the spread, a tie-breaker, the mean, the widest axis, the members."""
        mean = weights[members] @ points[members] / weights[members].sum()
        spread = weights[members] @ (points[members] - mean) ** 2 * (len(members) > 1)
        return -spread.sum(), members[0], mean, spread.argmax(), members

    clusters = [cluster(np.arange(len(points)))]
    while len(clusters) < count and clusters[0][0] < 0:
        *_, mean, axis, members = heapq.heappop(clusters)
        above = points[members, axis] > mean[axis]
        heapq.heappush(clusters, cluster(members[above]))
        heapq.heappush(clusters, cluster(members[~above]))
    return np.array([mean for _, _, mean, *_ in clusters], np.float32)
