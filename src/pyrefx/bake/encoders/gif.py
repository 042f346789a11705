"""Writes animated GIFs a frame at a time, with one palette for all frames."""

import itertools
import shutil
import struct
import tempfile
from collections.abc import Callable, Iterable, Iterator
from typing import IO, BinaryIO

import numpy as np

from .frame_diff import ONE_PIXEL, Frame, box_of, cut, delays
from .lzw import Compressor
from .quantize import ColorTable, Entries

MAX_FPS = 50
"""Browsers slow any frame that is shorter than 20 ms down to 100 ms."""

_LEAVE, _ERASE = 1, 2
_FOR_EVER = b"!\xff\x0bNETSCAPE2.0\x03\x01\0\0\0"
_IN_MEMORY = 1 << 20


def write(
    file: BinaryIO,
    play: Callable[[], Iterable[Frame]],
    count: int,
    fps: float,
    loop: bool = True,
    progress: Callable[[float], object] = lambda _share: None,
) -> None:
    """Write the `count` frames that `play` gives, at no more than `MAX_FPS`.

    It is called a second time, for the same frames, if they have more than 255 colours.
    `progress` is told the share of the work that is done.
    """
    colors, frames = ColorTable(), iter(play())
    # The palette comes first in the file, but is known last.
    with tempfile.SpooledTemporaryFile(_IN_MEMORY) as body:
        animation_clip = _AnimationClip(body, colors, fps)
        for number, frame in enumerate(frames):
            if not animation_clip.add(frame):
                done, turn = number / count, (number / count * 2 + 1) / 3
                rest = itertools.chain([frame], frames)
                colors.reset_motion(_watched(rest, count - number, progress, done, turn))
                body.seek(0)
                body.truncate()
                animation_clip = _AnimationClip(body, colors, fps)
                for again in _watched(play(), count, progress, turn, 1):
                    animation_clip.add(again)
                break
            progress((number + 1) / count)
        animation_clip.finish(loop)
        height, width = animation_clip.first.shape
        bits = _bits(len(colors))
        file.write(b"GIF89a" + struct.pack("<HHBBB", width, height, 0xF0 | bits - 1, 0, 0))
        file.write(colors.palette.tobytes().ljust(3 << bits, b"\0") + _FOR_EVER * loop)
        body.seek(0)
        shutil.copyfileobj(body, file)
    file.write(b";")


def _watched(
    frames: Iterable[Frame], count: int, progress: Callable[[float], object], low: float, top: float
) -> Iterator[Frame]:
    for number, frame in enumerate(frames, 1):
        yield frame
        progress(low + (top - low) * number / count)


def _bits(entries: int) -> int:
    return max((entries - 1).bit_length(), 2)


def _runs(entries: Entries) -> int:
    sample = entries[::5]
    return int(np.count_nonzero(sample[:, 1:] != sample[:, :-1]))


class _AnimationClip:
    """Writes what changes. It runs a frame behind, as a frame erases what the next has clear."""

    first: Entries
    _waiting: Entries
    _shown: Entries
    """What a decoder has, before it draws the waiting frame."""

    def __init__(self, file: IO[bytes], colors: ColorTable, fps: float) -> None:
        self._file, self._colors, self._delays = file, colors, delays(fps, 100)
        self._added = self._written = 0
        self._compress = Compressor()

    def add(self, frame: Frame) -> bool:
        """Returns whether the palette has room for it."""
        entries = self._colors.entries(frame)
        if entries is None:
            return False
        if self._added:
            self._write(entries)
        else:
            self.first, self._shown = entries, np.zeros_like(entries)
        self._waiting = entries
        self._added += 1
        return True

    def finish(self, loop: bool) -> None:
        self._write(self.first if loop else self._waiting)

    def _write(self, following: Entries) -> None:
        entries, spare = self._waiting, self._colors.spare
        changed = marked = entries != self._shown
        disposal = _LEAVE
        if spare and not following.min() and (gone := (following == 0) & (entries != 0)).any():
            marked, disposal = changed | gone, _ERASE
        whole = 0, 0, entries.shape[1], entries.shape[0]
        box = (box_of(marked) or ONE_PIXEL) if self._written else whole
        part = cut(entries, box)
        if spare:  # what has not changed may show through, if that makes for longer runs
            part = min(part, part * cut(changed, box), key=_runs)
        data = self._compress(part, _bits(len(self._colors)))
        control = struct.pack("<BHBB", disposal << 2 | spare, next(self._delays), 0, 0)
        place = struct.pack("<4HB", *box[:2], *part.shape[::-1], 0)
        self._file.write(b"!\xf9\x04" + control + b"," + place + data)
        self._written += 1
        self._shown = entries
        if disposal == _ERASE:
            self._shown = entries.copy()
            cut(self._shown, box)[:] = 0
