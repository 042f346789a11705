"""Oklab: Björn Ottosson's colour space, in which distance is close to perceived difference."""

from typing import Any

import numpy as np
import numpy.typing as npt

Floats = npt.NDArray[np.float64]

TO_CONES = np.array(
    [
        [0.4122214708, 0.5363325363, 0.0514459929],
        [0.2119034982, 0.6806995451, 0.1073969566],
        [0.0883024619, 0.2817188376, 0.6299787005],
    ]
)
"""From linear RGB to the responses of the eye's cones (LMS)."""
FROM_ROOTS = np.array(
    [
        [0.2104542553, 0.7936177850, -0.0040720468],
        [1.9779984951, -2.4285922050, 0.4505937099],
        [0.0259040371, 0.7827717662, -0.8086757660],
    ]
)
"""From the cube roots of the cones' responses to Oklab."""

_LEVELS = np.arange(256) / 255
LINEAR = np.where(_LEVELS <= 0.04045, _LEVELS / 12.92, ((_LEVELS + 0.055) / 1.055) ** 2.4)
"""The linear intensity of each sRGB level."""

_FULL_CHROMA = 0.08
"""A target colour with less chroma than this gives a paler result, in proportion."""
_MAX_CLIPPING = 0.12
"""How far outside 0 to 1 a linear channel may be and still be clipped, not desaturated. Some
clipping keeps bright colours strong."""


def oklab(colors: npt.NDArray[Any]) -> Floats:
    """Lightness and the two axes of hue, for whole sRGB levels along the last axis."""
    lab: Floats = np.cbrt(LINEAR[colors[..., :3]] @ TO_CONES.T) @ FROM_ROOTS.T
    return lab


def in_hue(colors: npt.NDArray[Any], color: npt.NDArray[Any]) -> npt.NDArray[np.uint8]:
    """RGBA colours turned to the hue of `color`. Each keeps its lightness, so greys stay grey."""
    lab, hue = oklab(colors), oklab(color)[1:]
    lab[:, 1:] = np.hypot(lab[:, 1:2], lab[:, 2:]) * hue / max(np.hypot(*hue), _FULL_CHROMA)
    # A screen cannot show every hue at every lightness, so try ever paler ones.
    candidates = (
        lab
        * np.array([(1, saturation, saturation) for saturation in np.linspace(1, 0, 21)])[:, None]
    )
    linear = (candidates @ np.linalg.inv(FROM_ROOTS).T) ** 3 @ np.linalg.inv(TO_CONES).T
    first_in_gamut = (np.abs(linear - 0.5) < 0.5 + _MAX_CLIPPING).all(axis=2).argmax(axis=0)
    levels = np.interp(linear[first_in_gamut, np.arange(len(lab))], LINEAR, np.arange(256))
    return np.column_stack([np.rint(levels), colors[:, 3]]).astype(np.uint8)
