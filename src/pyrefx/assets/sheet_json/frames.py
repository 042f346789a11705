"""Cuts a sprite sheet's frames out of its picture, undoing rotation, trimming and padding."""

import math
from typing import NamedTuple

import numpy as np
import numpy.typing as npt
from PIL import Image, ImageDraw

from ...core.errors import Error
from .schema import Box, Frame

Pixels = npt.NDArray[np.uint8]


class Layout(NamedTuple):
    """Where a frame's pixels are stored and where they go. Equal layouts give equal frames."""

    stored: tuple[int, int, int, int]
    """Left, top, width and height in the picture."""
    rotated: bool
    offset: tuple[int, int]
    """Where the stored pixels go in the result."""
    size: tuple[int, int]
    """The result's width and height."""
    source: tuple[int, int, int, int]
    """The untrimmed frame's box in the result. The result is larger if pixels lie outside it."""
    triangles: tuple[tuple[tuple[float, float], ...], ...]
    """If there are any, only the pixels inside them belong to this frame."""


def layout_of(frame: Frame) -> Layout:
    box = frame.frame
    x, y, width, height = (math.floor(value) for value in (box.x, box.y, box.w, box.h))
    kept, whole = frame.sprite_source_size or Box(width, height), frame.source_size or box
    # Aseprite counts its inner padding, equal on all sides, in `frame` alone.
    padding = int(width - kept.w) // 2 if width - kept.w == height - kept.h > 0 else 0
    if frame.trimmed is False and frame.duration is None:  # not Aseprite's, so it has no padding
        padding = 0
    x, y, width, height = x + padding, y + padding, width - 2 * padding, height - 2 * padding

    left, top = math.floor(kept.x), math.floor(kept.y)
    full_width, full_height = math.floor(whole.w), math.floor(whole.h)
    # Aseprite's Split Grid gives a whole cell the offset that it had in the sprite.
    if frame.trimmed is False or (width, height) == (full_width, full_height):
        left, top, full_width, full_height = 0, 0, width, height
    if min(full_width, full_height) < 1:
        raise Error("has no width or no height. Export the sheet again.")
    extra_left, extra_top = max(-left, 0), max(-top, 0)
    return Layout(
        (x, y, height, width) if frame.rotated else (x, y, width, height),
        frame.rotated,
        (left + extra_left, top + extra_top),
        (extra_left + max(full_width, left + width), extra_top + max(full_height, top + height)),
        (extra_left, extra_top, full_width, full_height),
        _triangles(frame),
    )


def _triangles(frame: Frame) -> tuple[tuple[tuple[float, float], ...], ...]:
    if not frame.vertices:
        return ()
    if not all(0 <= index < len(frame.vertices) for each in frame.triangles for index in each):
        raise Error("triangles: names a vertex that verticesUV lacks. Export the sheet again.")
    return tuple(tuple(frame.vertices[index] for index in each) for each in frame.triangles)


def cut(layout: Layout, sheet: Pixels, sheet_name: str) -> Pixels:
    x, y, width, height = layout.stored
    if not (0 <= x <= sheet.shape[1] - width and 0 <= y <= sheet.shape[0] - height):
        raise Error(
            f"{width}x{height} at ({x}, {y}) reaches outside {sheet_name}, which is "
            f"{sheet.shape[1]}x{sheet.shape[0]}. Export the JSON and the picture together."
        )
    pixels = sheet[y : y + height, x : x + width]
    if layout.triangles and pixels.size:
        mask = Image.new("L", (width, height))
        draw = ImageDraw.Draw(mask)
        for corners in layout.triangles:
            draw.polygon([(u - x, v - y) for u, v in corners], fill=1)
        pixels = pixels * np.asarray(mask)[..., None]
    if layout.rotated:
        pixels = np.rot90(pixels)
    left, top = layout.offset
    result = np.zeros((layout.size[1], layout.size[0], 4), np.uint8)
    result[top : top + pixels.shape[0], left : left + pixels.shape[1]] = pixels
    return result
