"""A stretch of an effect or a map, as finished frames."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
from PIL import Image

from ..assets.image import premultiplied
from ..core.color import RGBA
from ..core.geometry import Box, Size
from .encoders.frame_diff import Frame as Frame
from .encoders.frame_diff import box_of, cut, words
from .frame_times import play_through
from .pixel_art import PixelArt

CLEAR = 0, 0, 0, 0


@dataclass(frozen=True)
class Clip:
    """Frames are made afresh, and the same, each time that it is iterated."""

    start: Callable[[], Any]
    """Makes the scene."""
    times: Sequence[float]
    fps: float
    repeats: bool
    """Whether a game should play it again and again."""
    view: Size
    """What is drawn, before trimming and scaling."""
    camera: Callable[[float], Any]
    """The camera, at a share of the way through."""
    origin: tuple[float, float]
    """The effect's position in the view."""
    background: RGBA = CLEAR
    transition: Any = None
    """Its second half opens the clip, and its first half closes it."""
    cutout: PixelArt | None = None
    """What is done to the effect alone, before it is laid on the background."""
    finish: PixelArt | None = None
    premultiplied: bool = False
    crop: Box | None = None
    scale: int = 1
    cut_off: bool = False
    """Whether a view that was meant to hold all of the effect does not."""

    @property
    def box(self) -> Box:
        """The part of the scaled view that a frame holds."""
        left, top, right, bottom = (self.scale * edge for edge in self.crop or (0, 0, *self.view))
        return left, top, right, bottom

    @property
    def size(self) -> Size:
        return self.box[2] - self.box[0], self.box[3] - self.box[1]

    @property
    def reach(self) -> Box:
        """That part, about the effect's position."""
        (left, top, right, bottom), (x, y) = (
            self.box,
            (round(self.scale * at) for at in self.origin),
        )
        return left - x, top - y, right - x, bottom - y

    @property
    def alpha(self) -> Literal["straight", "premultiplied"] | None:
        """How its frames hold alpha, or `None` if they are opaque."""
        if self.background[3] == 255:
            return None
        return "premultiplied" if self.premultiplied else "straight"

    def __len__(self) -> int:
        return len(self.times)

    def __iter__(self) -> Iterator[Frame]:
        """RGBA. A frame is valid until the next is asked for."""
        scene = self.start()
        frame = np.empty((self.view[1], self.view[0], 4), np.uint8)
        for number in play_through(scene, self.times):
            words(frame)[:] = 0 if self.cutout else int.from_bytes(self.background, "little")
            scene.draw(frame, self.camera(number / len(self)))
            if self.transition:
                self._cover(frame, number)
            self._finish(frame)
            pixels = cut(words(frame), self.crop) if self.crop else words(frame)
            if self.scale > 1:
                pixels = pixels.repeat(self.scale, 1).repeat(self.scale, 0)
            yield np.ascontiguousarray(pixels).view(np.uint8).reshape(*pixels.shape, 4)

    def bounds(self) -> Box | None:
        """The least part of the view that holds all that the effect ever draws."""
        art = self.cutout or self.finish
        bare = replace(self, background=CLEAR, cutout=None, finish=art, crop=None, scale=1)
        bare = replace(bare, transition=None)
        seen = np.zeros(self.view[::-1], np.uint32)
        for frame in bare:
            seen |= words(frame)
        return box_of(seen >= 1 << 24)

    def _cover(self, frame: Frame, number: int) -> None:
        after = len(self) - 1 - number
        length = max(min(self.transition.duration * self.fps, len(self) - 1), 1e-9)
        progress = 0.5 + number / length if number < after else 0.5 - after / length
        if 0 < progress < 1:
            self.transition.draw(frame, frame, frame, progress)

    def _finish(self, frame: Frame) -> None:
        if self.cutout:
            self.cutout.apply(frame)
            under = Image.new("RGBA", self.view, self.background)
            frame[:] = np.asarray(Image.alpha_composite(under, Image.fromarray(frame)))
        elif self.background[3] == 255 and words(frame).min() < 0xFF000000:
            # `copy` replaces alpha too. An opaque target shows that over black.
            frame[:] = premultiplied(frame)
            frame[..., 3] = 255
        if self.finish:
            self.finish.apply(frame)
        if self.premultiplied:
            frame[:] = premultiplied(frame)
