"""Writes animated PNGs a frame at a time. Each frame replaces the box that has changed."""

import itertools
import struct
import zlib
from collections.abc import Iterable
from typing import BinaryIO

import numpy as np

from .animation import MAX_FPS as MAX_FPS
from .animation import Frame, changes, cut, delays

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_LEAVE = _REPLACE = 0


def write(
    file: BinaryIO, frames: Iterable[Frame], count: int, fps: float, loop: bool = True
) -> None:
    """Write `count` frames. Delays are whole milliseconds, as browsers cut off any fraction."""

    def put(kind: bytes, data: bytes) -> None:
        check = zlib.crc32(data, zlib.crc32(kind))
        file.writelines([struct.pack(">I", len(data)), kind, data, struct.pack(">I", check)])

    serials, lengths = itertools.count(), delays(fps, 1000)
    for number, (frame, box) in zip(range(count), changes(frames), strict=True):
        part = cut(frame, box)
        size = part.shape[1], part.shape[0]
        if number == 0:
            file.write(_SIGNATURE)
            put(b"IHDR", struct.pack(">IIBBBBB", *size, 8, 6, 0, 0, 0))
            put(b"acTL", struct.pack(">II", count, not loop))
        control = next(serials), *size, *box[:2], next(lengths), 1000, _LEAVE, _REPLACE
        put(b"fcTL", struct.pack(">5IHHBB", *control))
        # Rows are not filtered: effects and pixel art repeat colours, and come out smaller so.
        data = zlib.compress(np.pad(part.reshape(len(part), -1), ((0, 0), (1, 0))).tobytes())
        if number == 0:
            put(b"IDAT", data)
        else:
            put(b"fdAT", struct.pack(">I", next(serials)) + data)
    put(b"IEND", b"")
