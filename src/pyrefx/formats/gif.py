"""Writes animated GIFs a frame at a time, with one palette for all frames."""

from collections.abc import Iterable
from typing import BinaryIO

import numpy as np
import numpy.typing as npt
from PIL import GifImagePlugin, Image

MAX_FPS = 50
"""Browsers slow any frame that is shorter than 20 ms down to 100 ms."""

_CLEAR = 1 << 24
_RESTORE_BACKGROUND, _LEAVE = 2, 1

Frame = npt.NDArray[np.uint8]


def _keys(frame: Frame) -> npt.NDArray[np.intp]:
    """Each pixel's colour as a number. Its alpha is taken as either clear or opaque."""
    pixels = frame.view(np.uint32)[..., 0]
    keys = (pixels & 0xFFFFFF).astype(np.intp)
    keys[pixels < 0x80000000] = _CLEAR
    return keys


class ColorTable:
    """The palette for some RGBA frames. It is exact if their colours fit."""

    def __init__(self, frames: Iterable[Frame]) -> None:
        counts = np.zeros(_CLEAR + 1, np.float32)
        for frame in frames:
            np.add.at(counts, _keys(frame).ravel(), np.float32(1))
        self.has_clear = bool(counts[_CLEAR])
        used = np.flatnonzero(counts[:_CLEAR] > 0)
        colors = used.astype("<u4").view(np.uint8).reshape(-1, 4)[:, :3]
        entries, room = np.arange(len(used)), 256 - self.has_clear
        if len(used) > room:
            # Common colours count for more, so that a flat background stays as it is.
            weights = np.sqrt(counts[used])
            repeats = 1 + (weights * (100_000 / weights.sum())).astype(np.intp)
            reduced = Image.fromarray(colors.repeat(repeats, 0)[None]).quantize(room)
            entries = np.asarray(reduced)[0, repeats.cumsum() - 1]
            colors = np.array(reduced.getpalette(), np.uint8)
        self.palette = bytes(3 * self.has_clear) + colors.tobytes()
        self._entries = np.zeros(_CLEAR + 1, np.uint8)
        self._entries[used] = entries + self.has_clear

    def indexed(self, frame: Frame) -> Image.Image:
        image = Image.fromarray(self._entries.take(_keys(frame)))
        image.putpalette(self.palette)
        return image


def write(
    file: BinaryIO, frames: Iterable[Frame], colors: ColorTable, fps: float, loop: bool = True
) -> None:
    """Write a looping GIF. Delays are whole hundredths, with the rounding carried on."""
    options = (
        {"disposal": _RESTORE_BACKGROUND, "transparency": 0}
        if colors.has_clear
        else {"disposal": _LEAVE}
    )
    for number, frame in enumerate(frames):
        image = colors.indexed(frame)
        if number == 0:
            file.writelines(GifImagePlugin.getheader(image, info={"loop": 0} if loop else {})[0])
        hundredths = round((number + 1) * 100 / fps) - round(number * 100 / fps)
        file.writelines(GifImagePlugin.getdata(image, (0, 0), duration=10 * hundredths, **options))
    file.write(b";")
