"""The settings that the palette lock filter shares with the exporter's palette quantisation."""

from pathlib import Path
from typing import Any, Literal

import numpy as np
import numpy.typing as npt

from ...assets.palette import Colors, Palette, exact_palette
from ...core.errors import Error
from ...core.oklab import oklab
from ...core.settings import setting

Alpha = Literal["smooth", "hard", "dither"]

MAX_COLORS = 256

BAYER = np.array([[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]], np.uint8)
"""The order in which the pixels of each 4x4 square turn on."""


def read_palette(value: Any, folder: Path = Path()) -> Palette:
    palette = exact_palette(value, folder)
    count = len(shown_colors(palette))
    if not count:
        raise Error("has only transparent colours. Give at least one that shows.")
    if count > MAX_COLORS:
        raise Error(f"has {count:,} different colours, and the limit is {MAX_COLORS}. Use fewer.")
    return palette


def palette_setting() -> Any:
    return setting(
        None,
        "The only colours to use, as a list or a palette file.",
        read=read_palette,
        forms=("colors", "palette"),
    )


def dither_setting() -> Any:
    about = "Mixes neighbouring colours in a fixed pattern. A fraction narrows the mixed bands."
    return setting(False, about, 0, 1)


def shown_colors(palette: Palette) -> Colors:
    """A palette's distinct RGB colours, darkest first, leaving out transparent entries."""
    colors: Colors = np.unique(palette.colors[palette.colors[:, 3] > 0, :3], axis=0)
    return colors[oklab(colors)[:, 0].argsort(kind="stable")]


def least_alphas(alpha: Alpha) -> npt.NDArray[np.uint8]:
    """For each pixel of a 4x4 square, the least alpha at which it shows."""
    if alpha == "dither":
        return 16 * BAYER + 8
    return np.full((4, 4), 128 if alpha == "hard" else 1, np.uint8)
