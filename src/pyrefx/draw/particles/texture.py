"""Textures as rasterizers read them: premultiplied, with mipmaps and ready-scaled stamps."""

import copy
import functools
import math
import weakref
from collections.abc import Callable, Iterable
from typing import Annotated

import numpy as np
import numpy.typing as npt
from PIL import Image

from ...assets.image import premultiplied
from ...native.memory import address_of, aligned_zeros
from ...native.structs import Int32, Struct

Frames = npt.NDArray[np.uint8]
"""`(frames, height, width, 4)`, straight RGBA."""


class ImageStruct(Struct):
    """Where one picture lies among the texels. A width of 0 means that there is no such picture.
    Nothing shows further from its centre than `radius`, in 1,024ths of a texel. It is `edged` if
    anything shows in its outermost texels.
    """

    start: Int32
    width: Annotated[int, np.int16]
    height: Annotated[int, np.int16]
    pitch: Annotated[int, np.int16]
    edged: Annotated[int, np.int16]
    radius: Int32


_Padded = tuple[npt.NDArray[np.uint8], tuple[int, ...]]
"""A picture's texels, and its `ImageStruct` but for the start."""


class StyleStruct(Struct):
    """How quads are textured and blended."""

    mode: int
    threshold: int
    smooth: int
    texels: int
    texel_count: int
    levels: int
    level_count: int


MAX_STAMP = 256
_STAMP_TEXELS = 1 << 21
_KEPT_TEXELS = 128 * 128


class Texture:
    """`levels[frame, level]` halve in size. `stamps[frame, width]` can be blended as they are.

    A stamp is made for each of `widths` that fits a memory budget: by `draw`, or else by scaling.
    `texels[0]` is in RGB order, and `texels[1]` in BGR.
    """

    _original: "Texture"

    def __init__(
        self,
        frames: Frames,
        smooth: bool,
        widths: Iterable[int] = (),
        draw: Callable[[int], npt.NDArray[np.uint8]] | None = None,
    ) -> None:
        self.smooth, self.aspect = smooth, frames.shape[1] / frames.shape[2]
        self._parts: list[npt.NDArray[np.uint8]] = []
        self._length = 0
        self._styles: dict[tuple[int, float], npt.NDArray[np.void]] = {}
        self._tinted = weakref.WeakValueDictionary[tuple[int, ...], Texture]()
        images = [_as_image(frame) for frame in frames]
        self.levels = np.array([self._add_levels(image) for image in images], ImageStruct)

        wanted: list[int] = []
        budget = _STAMP_TEXELS
        for width in widths:
            budget -= len(frames) * (width + 8) * self._height(width)
            if 1 <= width <= MAX_STAMP and (
                budget >= 0 or (not wanted and width == frames.shape[2])
            ):
                wanted.append(width)
        self.stamps = np.zeros((len(frames), max(wanted, default=0) + 1), ImageStruct)
        how = Image.Resampling.BILINEAR if smooth else Image.Resampling.NEAREST
        for width in wanted:
            if draw:
                stamps = [_drawn_stamp(draw, width)]
            else:
                stamps = [_stamp(each.resize((width, self._height(width)), how)) for each in images]
            self.stamps[:, width] = [self._add(*stamp) for stamp in stamps]

        self.texels = aligned_zeros((2, -(-(self._length + 8) // 16) * 16), np.uint32)
        np.concatenate(self._parts, out=self._channels()[0, : self._length])
        self._parts.clear()
        self._fill_bgr()

    def _channels(self) -> npt.NDArray[np.uint8]:
        return self.texels.view(np.uint8).reshape(2, -1, 4)

    def _fill_bgr(self) -> None:
        rgb, bgr = self._channels()
        self.texels[1] = self.texels[0]
        bgr[:, 0], bgr[:, 2] = rgb[:, 2], rgb[:, 0]

    def tinted(self, tint: tuple[int, ...]) -> "Texture":
        """A copy that is multiplied by a premultiplied colour, which painting then need not do."""
        if (tinted := self._tinted.get(tint)) is None:
            tinted = copy.copy(self)
            tinted.texels, tinted._styles = aligned_zeros(self.texels.shape, np.uint32), {}
            tinted._original = self  # kept alive for the next colour
            for channel, factor in enumerate(tint):
                product = self._channels()[0, :, channel].astype(np.uint16) * factor
                tinted._channels()[0, :, channel] = (product + 127) // 255
            tinted._fill_bgr()
            self._tinted[tint] = tinted
        return tinted

    def style(self, mode: int, threshold: float) -> int:
        """The address of a `StyleStruct` record that lasts as long as the texture."""
        tables = (
            n for table in (self.texels, self.levels) for n in (address_of(table), table.shape[1])
        )
        style = np.array([(mode, math.ceil(255 * threshold), self.smooth, *tables)], StyleStruct)
        return address_of(self._styles.setdefault((mode, threshold), style))

    def _height(self, width: int) -> int:
        return max(1, int(width * self.aspect + 0.5))

    def _add_levels(self, image: Image.Image) -> list[tuple[int, ...]]:
        # The last row and column are repeated, so that the texel after any texel can be read.
        levels = [self._add(*_texels(image, 1, 1, "edge"))]
        while self.smooth and max(image.size) > 1:
            image = image.resize(
                (max(1, image.width // 2), max(1, image.height // 2)), Image.Resampling.BOX
            )
            levels.append(self._add(*_texels(image, 1, 1, "edge")))
        return levels

    def _add(self, texels: npt.NDArray[np.uint8], entry: tuple[int, ...]) -> tuple[int, ...]:
        self._parts.append(texels)
        self._length += len(texels)
        return self._length - len(texels), *entry


@functools.lru_cache(MAX_STAMP)
def _drawn_stamp(draw: Callable[[int], npt.NDArray[np.uint8]], width: int) -> _Padded:
    """These are kept, since shapes of different sizes need mostly the same stamps."""
    return _stamp(_as_image(draw(width)))


def _stamp(image: Image.Image) -> _Padded:
    """Clear texels, which blend as if not there, fill each row out to whole vectors."""
    return _texels(image, 0, -image.width % 8, "constant")


def _texels(image: Image.Image, rows: int, columns: int, fill: str) -> _Padded:
    make = _padded if image.width * image.height <= _KEPT_TEXELS else _padded.__wrapped__
    return make(image.tobytes(), image.size, rows, columns, fill)


@functools.lru_cache(256)
def _padded(data: bytes, size: tuple[int, int], rows: int, columns: int, fill: str) -> _Padded:
    """These are kept, since a size that is being dragged needs much the same for every frame."""
    width, height = size
    pixels = np.frombuffer(data, np.uint8).reshape(height, width, 4)
    count = (height + rows) * (width + columns)
    texels = np.zeros((count + -count % 8, 4), np.uint8)
    padded = texels[:count].reshape(height + rows, -1, 4)
    padded[:height, :width] = pixels
    if fill == "edge":
        padded[-1, :-1], padded[:, -1] = pixels[-1], padded[:, -2]
        padded[-1, -1] = pixels[-1, -1]
    x, y = (np.abs(np.arange(side) - (side - 1) / 2) + 1 for side in size)
    shows = pixels.view(np.uint32)[..., 0] != 0
    radius = np.hypot((shows * x).max(axis=1), y * shows.any(axis=1)).max()
    edged = shows[[0, -1]].any() or shows[:, [0, -1]].any()
    return texels, (width, height, padded.shape[1], edged, int(1024 * radius))


def _as_image(frame: npt.NDArray[np.uint8]) -> Image.Image:
    """Straight RGBA as a premultiplied image, which scales with no dark fringe."""
    return Image.frombytes("RGBa", (frame.shape[1], frame.shape[0]), premultiplied(frame).tobytes())


WHITE = Texture(np.full((1, 1, 1, 4), 255, np.uint8), smooth=False)
