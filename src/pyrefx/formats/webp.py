"""Writes lossless animated WebP a frame at a time. Each frame replaces the box that has changed."""

import io
import struct
from collections.abc import Iterable
from typing import BinaryIO

from PIL import Image

from ..errors import Error
from .animation import MAX_FPS as MAX_FPS
from .animation import Frame, changes, cut, delays

MAX_SIDE = 16_383
MAX_BYTES = (1 << 32) - 10

_ANIMATED_WITH_ALPHA = b"\x12\0\0\0"
_REPLACE = b"\x02"
_HEADER = 12
"""The bytes before a file's first chunk."""


def write(
    file: BinaryIO, frames: Iterable[Frame], count: int, fps: float, loop: bool = True
) -> None:
    """Write `count` frames to a file that can seek. Delays are whole milliseconds."""
    start, lengths = file.tell(), delays(fps, 1000)
    for number, (frame, box) in zip(range(count), changes(frames), strict=True):
        left, top, right, bottom = box[0] & ~1, box[1] & ~1, *box[2:]  # corners must be even
        if number == 0:
            if max(right, bottom) > MAX_SIDE:
                raise Error(f"WebP holds at most {MAX_SIDE:,} pixels a side. Use a smaller frame.")
            file.write(b"RIFF\0\0\0\0WEBP")
            file.write(_chunk(b"VP8X", _ANIMATED_WITH_ALPHA + _triples(right - 1, bottom - 1)))
            file.write(_chunk(b"ANIM", struct.pack("<IH", 0, not loop)))
        head = _triples(left // 2, top // 2, right - left - 1, bottom - top - 1, next(lengths))
        picture = _compressed(cut(frame, (left, top, right, bottom)))
        file.write(_chunk(b"ANMF", head + _REPLACE + picture))
        if file.tell() - start > MAX_BYTES:
            raise Error("a WebP file holds at most 4 GB. Use fewer or smaller frames, or video.")
    end = file.tell()
    file.seek(start + 4)
    file.write(struct.pack("<I", end - start - 8))
    file.seek(end)


def _triples(*numbers: int) -> bytes:
    return b"".join(number.to_bytes(3, "little") for number in numbers)


def _chunk(kind: bytes, data: bytes) -> bytes:
    """`data` is of even length."""
    return kind + struct.pack("<I", len(data)) + data


def _compressed(pixels: Frame) -> bytes:
    """The one chunk of a lossless still."""
    still = io.BytesIO()
    Image.fromarray(pixels).save(still, "WEBP", lossless=True, exact=True, method=1, quality=25)
    return still.getvalue()[_HEADER:]
