"""A stretch of an effect or a map, as frames."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import numpy.typing as npt

from ..color import RGBA
from . import framing

Frame = npt.NDArray[np.uint8]

_BAYER = np.array([[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]], np.uint8)


@dataclass(frozen=True)
class Clip:
    """Frames are made afresh, and the same, each time that it is iterated."""

    start: Callable[[], Any]
    """Makes the scene."""
    size: framing.Size
    """Before scaling."""
    framed: framing.Framing
    times: Sequence[float]
    scale: int
    background: RGBA
    view: tuple[float, float, float]
    """For a 3D effect: the yaw and pitch at first, and the degrees turned by the end."""
    stippled: bool
    """Whether part-transparency becomes a pattern of clear and opaque pixels, as GIF needs."""

    def __iter__(self) -> Iterator[Frame]:
        """Straight RGBA. A frame is valid until the next is asked for."""
        scene, elapsed = self.start(), 0.0
        frame = np.empty((self.size[1], self.size[0], 4), np.uint8)
        y, x = np.ogrid[: self.size[1], : self.size[0]]
        least = (16 * _BAYER + 8)[y % 4, x % 4]
        for number, time in enumerate(self.times):
            scene.advance(time - elapsed)
            elapsed = time
            frame.view(np.uint32)[:] = int.from_bytes(self.background, "little")
            scene.draw(frame, self._camera(number / len(self.times)))
            if self.background[3] == 255:
                _flatten(frame)
            elif self.stippled:
                frame[..., 3] = (frame[..., 3] >= least) * np.uint8(255)
            yield frame if self.scale == 1 else frame.repeat(self.scale, 1).repeat(self.scale, 0)

    def _camera(self, share: float) -> object:
        yaw, pitch, turn = self.view
        if self.framed.z:
            return self.framed.orbit(self.size, yaw + turn * share, pitch)
        return self.framed.camera(self.size)


def _flatten(frame: Frame) -> None:
    """`copy` replaces alpha too. Show such pixels as an opaque target would: over black."""
    alpha = frame[..., 3:]
    if alpha.min() < 255:
        frame[..., :3] = (frame[..., :3] * alpha.astype(np.uint16) + 127) // 255
        alpha[:] = 255
