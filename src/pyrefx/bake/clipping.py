"""Finds out whether the frame that `--size` asks for cuts off part of an effect."""

import math
from dataclasses import replace

from ..composite import Layers
from ..core.errors import Error
from ..core.geometry import Box
from ..engine.effect import Effect, Filter
from ..scene.camera import Camera
from .clip import CLEAR, Clip
from .encoders.frame_diff import cut, words
from .options import Options
from .timing import shoot

_MARGIN_IN_3D = 32


def is_clipped(effect: Effect, clip: Clip, options: Options, kind: str) -> bool:
    """Whether any frame would have a visible pixel outside the clip's view."""
    assert options.size
    if isinstance(clip.camera(0), Camera):
        margin = _MARGIN_IN_3D
        window = margin, margin, margin + clip.view[0], margin + clip.view[1]
        return _draws_outside(_widened_in_3d(clip), window)
    # Weather and the like fill any view, so they are never cut off.
    fitted = effect.fitted(options.size)
    layers = [
        part.replace(hidden=True)
        if isinstance(part, Filter) and not plan.box and not plan.margin
        else part
        for part, plan in zip(fitted.parts, fitted.plans(), strict=True)
    ]
    if all(layer.hidden for layer in layers):
        return False
    bounded = fitted if tuple(layers) == fitted.parts else Layers(layers=layers)
    try:
        whole = shoot(bounded, options.replace(size=None, scale=1, trim=False, outline=None), kind)
    except Error:  # all of it is past the limits, unlike the part that was asked for
        return True
    left, top = (round(whole.origin[axis] - clip.origin[axis]) for axis in range(2))
    window = max(left, 0), max(top, 0), max(left + clip.view[0], 0), max(top + clip.view[1], 0)
    if window[:2] == (0, 0) and window[2] >= whole.view[0] and window[3] >= whole.view[1]:
        return False
    return _draws_outside(whole, window)


def _draws_outside(clip: Clip, window: Box) -> bool:
    for frame in replace(clip, background=CLEAR, cutout=None, finish=None, transition=None):
        pixels = words(frame)
        cut(pixels, window)[:] = 0
        if pixels.max() >> 24:
            return True
    return False


def _widened_in_3d(clip: Clip) -> Clip:
    """The same picture at the same scale, with a margin on each side."""
    width, height = (side + 2 * _MARGIN_IN_3D for side in clip.view)

    def camera(share: float) -> Camera:
        narrow = clip.camera(share)
        slope = math.tan(math.radians(narrow.fov / 2)) * height / clip.view[1]
        return Camera(narrow.eye, narrow.target, min(2 * math.degrees(math.atan(slope)), 170))

    return replace(clip, view=(width, height), camera=camera, crop=None, scale=1)
