"""How a description looks in a notebook."""

import dataclasses
import io

from ..engine.effect import Effect
from . import framing
from .encoders import apng
from .options import Options
from .timing import shoot

_FPS = 20
_LONGEST = 5
_LARGEST = 640, 400
_SMALL = 200
_MOST_PIXELS = 4_000_000
"""In all the frames, which are saved in the notebook."""


def preview(effect: Effect) -> bytes:
    """A few seconds as an animated PNG, on a dark ground so that light shows in any theme."""
    framed = framing.measure(effect)
    width, height = min(framed.size[0], _LARGEST[0]), min(framed.size[1], _LARGEST[1])
    wanted = framed.lifetime or framing.ENDLESS_SECONDS
    options = Options(
        size=None if (width, height) == framed.size else (width, height),
        seconds=min(wanted, _LONGEST, _MOST_PIXELS / (width * height * _FPS)),
        fps=_FPS,
        background="#12101c",
    )
    clip = shoot(effect, options, "apng")
    clip = dataclasses.replace(clip, scale=min(max(1, _SMALL // max(clip.view)), 6))
    file = io.BytesIO()
    apng.write(file, clip, len(clip), clip.fps)
    return file.getvalue()
