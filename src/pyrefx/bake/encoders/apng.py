"""Writes animated PNGs a frame at a time. Each frame replaces the box that has changed."""

import itertools
import struct
import zlib
from collections.abc import Iterable, Iterator
from typing import BinaryIO

import numpy as np

from .frame_diff import MAX_FPS as MAX_FPS
from .frame_diff import Frame, changes, cut, delays

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_LEAVE = _REPLACE = 0
_COUNT_PLACE = 33
"""Where the chunk with the number of frames starts."""


def write(
    file: BinaryIO, frames: Iterable[Frame], count: int, fps: float, loop: bool = True
) -> None:
    """Write `count` frames to a new file that can seek."""
    for _, data in zip(range(count), encoded(frames, fps), strict=True):
        file.write(data)
    finish(file, count, loop)


def encoded(frames: Iterable[Frame], fps: float, level: int = 6) -> Iterator[bytes]:
    """The bytes of each frame, at a level of zlib. The first has the file's header too.

    Delays are whole milliseconds, as browsers cut off any fraction.
    """
    serials, lengths = itertools.count(), delays(fps, 1000)
    for number, (frame, box) in enumerate(changes(frames)):
        part = cut(frame, box)
        size = part.shape[1], part.shape[0]
        fields = next(serials), *size, *box[:2], next(lengths), 1000, _LEAVE, _REPLACE
        control = chunk(b"fcTL", struct.pack(">5IHHBB", *fields))
        # Rows are not filtered: effects and pixel art repeat colours, and come out smaller so.
        data = zlib.compress(np.pad(part.reshape(len(part), -1), ((0, 0), (1, 0))).data, level)
        if number == 0:
            header = _SIGNATURE + chunk(b"IHDR", struct.pack(">IIBBBBB", *size, 8, 6, 0, 0, 0))
            yield header + _count(1, True) + control + chunk(b"IDAT", data)
        else:
            yield control + chunk(b"fdAT", struct.pack(">I", next(serials)) + data)


def finish(file: BinaryIO, count: int, loop: bool = True) -> None:
    """End a file to which `count` encoded frames have been written."""
    file.write(chunk(b"IEND", b""))
    file.seek(_COUNT_PLACE)
    file.write(_count(count, loop))


def decoded(file: BinaryIO) -> Iterator[Frame]:
    """The frames of a file that this module wrote. It is no reader for other APNGs."""
    place = len(_SIGNATURE)
    while True:
        file.seek(place)
        length, kind = struct.unpack(">I4s", file.read(8))
        data, place = file.read(length), place + 12 + length
        if kind == b"IHDR":
            frame = np.empty((*struct.unpack_from(">II", data)[::-1], 4), np.uint8)
        elif kind == b"fcTL":
            width, height, left, top = struct.unpack_from(">4I", data, 4)
        elif kind in (b"IDAT", b"fdAT"):
            rows = np.frombuffer(zlib.decompress(data[4 * (kind == b"fdAT") :]), np.uint8)
            part = rows.reshape(height, -1)[:, 1:].reshape(height, width, 4)
            frame[top : top + height, left : left + width] = part
            yield frame
        elif kind == b"IEND":
            return


def chunk(kind: bytes, data: bytes) -> bytes:
    check = zlib.crc32(data, zlib.crc32(kind))
    return b"".join([struct.pack(">I", len(data)), kind, data, struct.pack(">I", check)])


def _count(count: int, loop: bool) -> bytes:
    return chunk(b"acTL", struct.pack(">II", count, not loop))
