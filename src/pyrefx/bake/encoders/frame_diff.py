"""What the writers of animated images share."""

import itertools
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import numpy.typing as npt

from ...core.geometry import Box

Frame = npt.NDArray[np.uint8]
"""Straight RGBA. It need last only until the next is asked for."""


ONE_PIXEL = 0, 0, 1, 1
"""What a frame holds when nothing has changed: no format has empty ones."""

MAX_FPS = 90
"""Browsers slow any frame of 10 ms or less down to 100 ms."""


def delays(fps: float, per_second: int) -> Iterator[int]:
    """Each frame's length in whole units, with the rounding carried on."""
    starts = (round(number * per_second / fps) for number in itertools.count())
    return (end - start for start, end in itertools.pairwise(starts))


def words(frame: Frame) -> npt.NDArray[np.uint32]:
    """Each pixel as one number, with alpha in the top byte."""
    return np.ascontiguousarray(frame).view(np.uint32)[..., 0]


def box_of(marked: npt.NDArray[np.bool_]) -> Box | None:
    """The least box that holds all marked pixels."""
    rows = np.flatnonzero(marked.any(axis=1))
    if not len(rows):
        return None
    top, bottom = int(rows[0]), int(rows[-1]) + 1
    columns = np.flatnonzero(marked[top:bottom].any(axis=0))
    return int(columns[0]), top, int(columns[-1]) + 1, bottom


def cut(pixels: npt.NDArray[Any], box: Box) -> npt.NDArray[Any]:
    return pixels[box[1] : box[3], box[0] : box[2]]


def changes(frames: Iterable[Frame]) -> Iterator[tuple[Frame, Box]]:
    """Each frame, with the box in which it differs from the one before."""
    before = None
    for frame in frames:
        pixels = words(frame)
        if before is None:
            yield frame, (0, 0, frame.shape[1], frame.shape[0])
        else:
            yield frame, box_of(pixels != before) or ONE_PIXEL
        before = pixels.copy()
