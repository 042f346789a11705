"""Colours as users write them."""

from collections.abc import Sequence
from typing import Any

from PIL import ImageColor

from .errors import Error, quote, suggest

RGBA = tuple[int, int, int, int]
ColorLike = str | Sequence[int]
"""A CSS name, `#rgb`, `#rrggbb`, `#rrggbbaa`, or three or four numbers from 0 to 255."""


def rgba(color: Any) -> RGBA:
    """A colour as red, green, blue and straight alpha."""
    if isinstance(color, str):
        channels = _parse(color.strip().lower())
    else:
        channels = tuple(color) if hasattr(color, "__iter__") else ()
    if len(channels) not in (3, 4) or not all(
        hasattr(channel, "__index__") and 0 <= channel <= 255 for channel in channels
    ):
        raise Error(
            f"{quote(color)} is not a colour. Use a CSS name, hex such as '#ff8000', "
            "or three or four whole numbers from 0 to 255."
        )
    red, green, blue, alpha, *_ = (*map(int, channels), 255)
    return red, green, blue, alpha


def as_hex(color: RGBA) -> str:
    """`#rrggbb`, with `aa` if it is not opaque."""
    return "#" + bytes(color if color[3] < 255 else color[:3]).hex()


def read_color(color: Any, _folder: object) -> RGBA:
    """`rgba`, as the reader of a setting."""
    return rgba(color)


def _parse(text: str) -> tuple[Any, ...]:
    if text == "transparent":
        return 0, 0, 0, 0
    try:
        return ImageColor.getrgb(text)
    except ValueError:
        hint = suggest(text, [*ImageColor.colormap, "transparent"], otherwise="")
        if hint:
            raise Error(f"{quote(text)} is not a colour. {hint}") from None
        return ()
