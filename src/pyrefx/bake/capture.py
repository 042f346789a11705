"""Copies a game's picture as quickly as possible, and converts the copy to a frame later."""

import functools
import sys
import weakref
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from ..assets.image import MAX_SIDE, as_picture
from ..core.geometry import Size
from .clip import Frame


class Capture(NamedTuple):
    size: Size
    frame: Callable[[], Frame]
    """Converts the copy to RGBA. It may be called on any thread."""


def capture(picture: Any, free_buffers: list[Frame]) -> Capture | None:
    """A copy of the picture, or `None` if it has no pixels, as when a window is minimised.

    `free_buffers` holds the memory of finished captures, for reuse. Copying into new memory is many
    times slower, as the system has to map each page.
    """
    is_surface, is_array = hasattr(picture, "get_bitsize"), isinstance(picture, np.ndarray)
    size: Any = picture.get_size() if is_surface else picture.shape[1::-1] if is_array else ()
    if len(size) == 2 and min(size) == 0:
        return None
    if len(size) == 2 and max(size) <= MAX_SIDE:
        if is_surface and (channels := _channel_offsets(picture)):
            packed = np.asarray(picture.get_view("2")).T
            return _copy(packed[..., None].view(np.uint8), channels, free_buffers)
        if is_array and picture.dtype == np.uint8 and picture.shape[2:] in ((3,), (4,)):
            return _copy(picture, list(range(picture.shape[2])), free_buffers)
    converted = as_picture(picture)
    return Capture(converted.size, lambda: converted.pixels)


def letterboxed(frame: Frame, size: Size) -> Frame:
    """The frame scaled to fit `size` and centred. Any bars are black, or clear if it has alpha."""
    height, width = frame.shape[:2]
    if (width, height) == size:
        return frame
    scale = min(size[0] / width, size[1] / height)
    inner = max(round(width * scale), 1), max(round(height * scale), 1)
    method = Image.Resampling.NEAREST if scale >= 1 else Image.Resampling.BOX
    canvas = Image.new("RGBA", size, (0, 0, 0, 255 if frame[..., 3].min() == 255 else 0))
    corner = (size[0] - inner[0]) // 2, (size[1] - inner[1]) // 2
    canvas.paste(Image.fromarray(frame).resize(inner, method), corner)
    return np.asarray(canvas)


def _copy(pixels: Frame, channels: list[int], free_buffers: list[Frame]) -> Capture:
    """The buffer goes back into `free_buffers` when the capture is no longer referred to."""
    copy = free_buffers.pop() if free_buffers else None
    if copy is None or copy.shape != pixels.shape:
        copy = np.empty_like(pixels)
    copy[:] = pixels
    convert = functools.partial(_as_rgba, copy, channels)
    weakref.finalize(convert, free_buffers.append, copy).atexit = False
    return Capture((copy.shape[1], copy.shape[0]), convert)


def _channel_offsets(surface: Any) -> list[int]:
    """Which byte of a pixel holds red, green, blue and any alpha.

    Empty for a surface that is not plain 32-bit, such as one with a colour key.
    """
    is_plain = surface.get_colorkey() is None and surface.get_alpha() in (None, 255)
    if surface.get_bitsize() != 32 or not is_plain:
        return []
    masks = (mask & 0xFFFFFFFF for mask in surface.get_masks() if mask)
    return [mask.to_bytes(4, sys.byteorder).index(255) for mask in masks]


def _as_rgba(pixels: Frame, channels: list[int]) -> Frame:
    if channels == [0, 1, 2, 3]:
        return pixels.copy()
    frame = np.full((*pixels.shape[:2], 4), 255, np.uint8)
    for channel, source in enumerate(channels):
        frame[..., channel] = pixels[..., source]
    return frame
