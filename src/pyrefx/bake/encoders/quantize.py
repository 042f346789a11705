"""Chooses a GIF's one palette, and turns frames into its entries."""

import heapq
from collections.abc import Iterable

import numpy as np
import numpy.typing as npt

from .frame_diff import Frame, words

Entries = npt.NDArray[np.uint8]
Keys = npt.NDArray[np.intp]
Points = npt.NDArray[np.float32]

_RGB, _SOLID = 0xFFFFFF, 0x80000000
_STRIDE = 13
"""While colours fit, one pixel in this many is counted."""

_SAMPLES, _ROUNDS = 8000, 6
_FAVOUR = 0.8
"""A colour's weight is its count to this power, so that small bright things get entries too."""
_FLAT = 0.02
"""A colour that fills this share of all frames is kept exactly."""
_AXES = np.array([[0.42, 0.82, 0.16], [0.5, -0.42, -0.08], [-0.14, -0.27, 0.41]], np.float32)
"""Brightness and two axes of hue. Oklab would spend entries on shades of black."""


class ColorTable:
    """It takes colours in as they appear. A pixel is clear if its alpha is under half."""

    def __init__(self) -> None:
        self.spare = True
        """Whether entry 0 is transparent."""
        self._keys = np.zeros(1, np.intp)
        self._entries = np.zeros(_RGB + 1, np.uint8)
        self._counts = np.zeros(256)
        self._has_clear = self._settled = False

    def __len__(self) -> int:
        return len(self._keys)

    @property
    def palette(self) -> Entries:
        return _channels(self._keys)

    def entries(self, frame: Frame) -> Entries | None:
        """The frame as entries, or `None` if there is no room for its colours."""
        pixels = words(frame)
        keys = pixels & _RGB
        entries, shown = self._entries.take(keys), None
        if pixels.min() < _SOLID:
            shown, self._has_clear = pixels >= _SOLID, True
            entries *= shown
        if self._settled:
            return entries
        if np.count_nonzero(entries) < (keys.size if shown is None else np.count_nonzero(shown)):
            new = np.unique(keys[entries == 0 if shown is None else shown & (entries == 0)])
            if len(self._keys) + len(new) > 256:
                return None
            self._entries[new] = len(self._keys) + np.arange(len(new))
            self._keys = np.append(self._keys, new)
            return self.entries(frame)
        self._counts += np.bincount(entries.ravel()[::_STRIDE], minlength=256)
        return entries

    def reset_motion(self, frames: Iterable[Frame]) -> None:
        """Choose afresh, for the colours so far and those of these frames."""
        counts = np.zeros(_RGB + 1, np.float32)
        counts[self._keys[1:]] = 1 + _STRIDE * self._counts[1 : len(self._keys)]
        for frame in frames:
            pixels = words(frame).ravel()
            if pixels.min() < _SOLID:
                pixels, self._has_clear = pixels[pixels >= _SOLID], True
            np.add.at(counts, np.bitwise_and(pixels, _RGB, dtype=np.intp), np.float32(1))
        used = np.flatnonzero(counts > 0)
        self._settled, self.spare = True, self._has_clear or len(used) > 256
        if not self.spare:
            self._keys, self._entries[used] = used, range(256)
            return
        chosen = _choose(used, counts[used].astype(float), 255)
        self._keys = np.append(0, chosen)
        self._entries[used] = 1 + _nearest(_points(used), _points(chosen))


def _channels(keys: Keys) -> Entries:
    return keys.astype("<u4").view(np.uint8).reshape(-1, 4)[:, :3]


def _points(keys: Keys) -> Points:
    return _channels(keys) @ _AXES.T


def _nearest(points: Points, centres: Points) -> Entries:
    half_squares, found = (centres * centres).sum(axis=1) / 2, np.empty(len(points), np.uint8)
    for start in range(0, len(points), 256):
        scores = points[start : start + 256] @ centres.T
        scores -= half_squares
        found[start : start + 256] = scores.argmax(axis=1)
    return found


def _choose(keys: Keys, counts: npt.NDArray[np.float64], room: int) -> Keys:
    """Up to `room` colours that stand for these: k-means, on an even sample of their weight."""
    flat = keys[counts >= _FLAT * counts.sum()]
    weights = counts**_FAVOUR
    draws = np.diff(np.floor(weights.cumsum() * (_SAMPLES / weights.sum())), prepend=0)
    sampled = np.flatnonzero(draws) if len(keys) > _SAMPLES else slice(None)
    points = _points(keys[sampled])
    weights = np.maximum(weights[sampled], weights.sum() / _SAMPLES * (len(keys) > _SAMPLES))
    centres = np.vstack([_points(flat), _split(points, weights, room - len(flat))])
    for _ in range(_ROUNDS):
        owners = _nearest(points, centres)
        totals = np.bincount(owners, weights, len(centres))
        moves = (totals > 0) & (np.arange(len(centres)) >= len(flat))
        for axis in range(3):
            sums = np.bincount(owners, weights * points[:, axis], len(centres))
            centres[moves, axis] = sums[moves] / totals[moves]
    colors = np.rint(centres @ np.linalg.inv(_AXES).T).clip(0, 255).astype(np.intp)
    return np.unique(colors @ np.array([1, 1 << 8, 1 << 16]))


def _split(points: Points, weights: npt.NDArray[np.float64], count: int) -> Points:
    """The means of `count` groups, made by cutting the most spread group in two, over and over."""

    def group(members: Keys) -> tuple[float, int, Points, int, Keys]:
        mean = weights[members] @ points[members] / weights[members].sum()
        spread = weights[members] @ (points[members] - mean) ** 2 * (len(members) > 1)
        return -spread.sum(), members[0], mean, spread.argmax(), members

    groups = [group(np.arange(len(points)))]
    while len(groups) < count and groups[0][0] < 0:
        *_, mean, axis, members = heapq.heappop(groups)
        above = points[members, axis] > mean[axis]
        heapq.heappush(groups, group(members[above]))
        heapq.heappush(groups, group(members[~above]))
    return np.array([mean for _, _, mean, *_ in groups], np.float32)
