"""Finishes frames as pixel art: the user's palette, crisp alpha and an outline."""

import functools
from typing import TYPE_CHECKING

import numpy as np
import numpy.typing as npt

from ..color import ColorLike, read_color, rgba
from ..errors import Error
from ..filters.lock_settings import DITHER_HELP, Alpha, least_alphas, read_palette
from ..formats.animation import Frame
from ..palette import PaletteLike
from ..settings import Description, setting

if TYPE_CHECKING:
    from ..filters.lock import Lock


class PixelArt(Description):
    """What is done to each frame before it is scaled. With no settings, nothing is."""

    palette: PaletteLike | None = setting(
        None, "The only colours to use, as a list or a palette file.", read=read_palette
    )
    dither: bool | float = setting(False, DITHER_HELP, 0, 1)
    alpha: Alpha | None = setting(
        None, "What becomes of part-clear pixels. If not set, `dither` with a palette."
    )
    outline: ColorLike | None = setting(
        None, "The colour of a line, one pixel wide, round what is solid.", read=read_color
    )

    def _validate(self) -> None:
        if self.dither and self.palette is None:
            raise Error("dither: mixes the colours of a palette. Give a palette too.")

    @property
    def margin(self) -> int:
        """The pixels that it may add on each side of a picture."""
        return int(self.outline is not None)

    def apply(self, frame: Frame) -> None:
        """Change a straight RGBA frame in place."""
        alpha = self.alpha or ("smooth" if self.palette is None else "dither")
        if alpha == "smooth" and self.palette is None and self.outline is None:
            return
        work = np.ascontiguousarray(frame)
        pixels = work.view(np.uint32)[..., 0]
        if self.palette is not None:
            self._lock.apply(work)
        if pixels.min() < 0xFF000000:
            alphas = work[..., 3].copy()
            if alpha != "smooth":
                pixels |= 0xFF000000
            pixels *= alphas >= _least_alphas(alpha, *pixels.shape)
            if self.outline is not None:
                pixels[_border(alphas >= 128)] = self._ink
        if work is not frame:
            frame[:] = work

    @functools.cached_property
    def _lock(self) -> "Lock":
        from ..filters import lock

        lock.paint.prepare()
        return lock.Lock(read_palette(self.palette), self.dither)

    @functools.cached_property
    def _ink(self) -> int:
        color = rgba(self.outline)[:3]
        shown = color if self.palette is None else self._lock.match(color)
        return int.from_bytes([*shown, 255], "little")


@functools.lru_cache(1)
def _least_alphas(alpha: Alpha, height: int, width: int) -> npt.NDArray[np.uint8]:
    return np.tile(least_alphas(alpha), (height // 4 + 1, width // 4 + 1))[:height, :width]


def _border(solid: npt.NDArray[np.bool_]) -> npt.NDArray[np.bool_]:
    """The pixels beside, above or below solid ones."""
    wide = np.pad(solid, 1)
    return (wide[1:-1, :-2] | wide[1:-1, 2:] | wide[:-2, 1:-1] | wide[2:, 1:-1]) & ~solid
