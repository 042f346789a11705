"""Reads the particle settings that may be written in more than one form."""

from pathlib import Path
from typing import Any

import numpy as np

from ...assets.image import Picture, as_picture
from ...assets.palette import Palette, as_palette
from ...core.errors import Error, quote

_LETTER_COLORS = {str(level): (round(25.5 * level),) * 3 + (255,) for level in range(10)}
_LETTER_COLORS |= {"#": (255, 255, 255, 255), ".": (0, 0, 0, 0), " ": (0, 0, 0, 0)}


def read_color_ramp(value: Any, folder: Path) -> Palette:
    """One colour, or anything that makes a palette."""
    if _is_channel_list(value) or _is_color_name(value):
        return Palette([value])
    return as_palette(value, folder)


def _is_channel_list(value: Any) -> bool:
    """Whether it is three or four integers, and so one colour, not a list of colours."""
    if not hasattr(value, "__len__") or isinstance(value, dict | Palette):
        return False
    return len(value) in (3, 4) and all(
        hasattr(channel, "__index__") and not hasattr(channel, "__len__") for channel in value
    )


def _is_color_name(value: Any) -> bool:
    """Whether it is text that names neither a file nor a palette. "grey" is taken as a colour."""
    if not isinstance(value, str) or "." in value:
        return False
    return value.lower() not in set(Palette.names()) - {"grey"}


def read_texture(value: Any, folder: Path) -> Picture:
    """A picture, or a sprite written as rows of text."""
    if not isinstance(value, list | tuple):
        return as_picture(value, folder)
    for number, row in enumerate(value, 1):
        if (
            not isinstance(row, str)
            or len(row) != len(value[0])
            or not set(row) <= set(_LETTER_COLORS)
        ):
            raise Error(
                f"row {number}: expected equally long rows of . # and 0-9, not {quote(row)}."
            )
    return as_picture(
        np.array([[_LETTER_COLORS[letter] for letter in row] for row in value], np.uint8)
    )
