"""A user's picture, read once and kept immutable."""

import hashlib
import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt
from PIL import Image

from ..core.errors import Error, error_context, quote
from ..core.files import find_input, read_bytes
from .image_formats import load, open_image, to_8_bit

MAX_SIDE = 8192
"""The longest side of an effect, a tile or a texture, in pixels."""

MAX_PIXELS = MAX_SIDE * MAX_SIDE
"""The greatest area of any picture."""

MAX_CELLS = 1 << 28
"""The most cells in a mask or a collision grid."""
MAX_BYTES = 256 << 20
"""The size of the largest image file."""

PictureLike = Any
"""A path, a Pillow image, a `pygame.Surface` or an array."""


class Picture:
    """Straight RGBA `pixels`; for an indexed picture also its `indices` and palette `colors`."""

    def __init__(self, image: Image.Image, path: Path | None = None) -> None:
        self.path, image = path, to_8_bit(image)
        self.pixels: npt.NDArray[np.uint8] = np.asarray(image.convert("RGBA"))
        self.indices: npt.NDArray[np.uint8] | None = None
        self.colors: npt.NDArray[np.uint8] | None = None
        if image.mode == "P":
            image = image.copy()
            image.apply_transparency()
            self.indices = np.asarray(image)
            self.colors = np.array(image.getpalette("RGBA"), np.uint8).reshape(-1, 4)
        parts = [
            part.tobytes() for part in (self.pixels, self.indices, self.colors) if part is not None
        ]
        self._identity = self.size, hashlib.sha256(b"".join(parts)).digest()

    @property
    def size(self) -> tuple[int, int]:
        return self.pixels.shape[1], self.pixels.shape[0]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Picture) and self._identity == other._identity

    def __hash__(self) -> int:
        return hash(self._identity)

    def __repr__(self) -> str:
        return f"<picture {self.path or ''} {self.size[0]}x{self.size[1]}>"


def as_picture(value: PictureLike, folder: Path = Path(), *, any_side: bool = False) -> Picture:
    """Read a picture. A relative path starts from `folder`.

    With `any_side` only its area is limited. That suits a picture that is cut into smaller ones.
    """
    if isinstance(value, Picture):
        _check_size(value.size, any_side)
        return value
    if isinstance(value, str | os.PathLike):
        path = find_input(value, folder)
        with error_context(path):
            return decode(read_bytes(path, MAX_BYTES), path.absolute(), any_side=any_side)
    if has_no_pixels(value):  # a game's art may shrink to nothing, and that is no error
        value = np.zeros((1, 1, 4), np.uint8)
    if isinstance(value, np.ndarray):
        value = _from_array(value)
    elif hasattr(value, "get_bitsize"):
        value = _from_surface(value)
    if not isinstance(value, Image.Image):
        raise Error(
            f"expected a path, a Pillow image, a pygame Surface or an array, not {quote(value)}."
        )
    _check_size(value.size, any_side)
    with _decoding():  # Pillow reads an image's file only when its pixels are needed
        return Picture(value)


def has_no_pixels(value: PictureLike) -> bool:
    """Whether it is an array, image or surface with a side of 0."""
    if isinstance(value, np.ndarray):
        return value.ndim > 1 and 0 in value.shape[:2]
    if isinstance(value, Image.Image):
        return 0 in value.size
    return hasattr(value, "get_bitsize") and 0 in value.get_size()


def as_grid(value: Any) -> npt.NDArray[np.bool_] | None:
    """Where a `pygame.Mask`, or rows of numbers or booleans, are set. `None` for anything else."""
    if hasattr(value, "to_surface"):
        surface = value.to_surface(unsetcolor=(0, 0, 0, 0))
        return as_picture(surface, any_side=True).pixels[..., 3] != 0
    if not (isinstance(value, list | tuple) or getattr(value, "ndim", 0) == 2):
        return None
    try:
        cells = np.asarray(value)
    except ValueError:
        raise Error("the rows must all be of one length.") from None
    if not cells.size:
        return np.zeros((1, 1), np.bool_)
    if cells.ndim != 2 or cells.dtype.kind not in "biuf" or cells.size > MAX_CELLS:
        raise Error(f"expected rows of numbers or booleans, with at most {MAX_CELLS:,} in all.")
    return cells != 0


def decode(
    data: bytes, path: Path | None = None, *, any_side: bool = False, guess_alpha: bool = True
) -> Picture:
    """The picture in the bytes of an image file. `image_formats.load` explains `guess_alpha`."""
    with _decoding(), open_image(data) as image:
        _check_size(image.size, any_side)
        return Picture(load(image, data, guess_alpha), path)


def size_of(data: bytes) -> tuple[int, int]:
    """The size that an image file states, if its area is within the limit. Nothing is decoded."""
    with _decoding(), open_image(data) as image:
        _check_size(image.size, any_side=True)
        return image.size


@contextmanager
def _decoding() -> Iterator[None]:
    """Turn Pillow's exceptions into ours."""
    try:
        yield
    except (Error, MemoryError):
        raise
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise Error(f"has more than the limit of {MAX_PIXELS:,} pixels. Split it.") from None
    except Exception:  # Pillow's decoders raise many kinds
        raise Error("is not a picture, or is damaged. Save it again as PNG.") from None


def premultiplied(pixels: npt.NDArray[np.uint8]) -> npt.NDArray[np.uint8]:
    """A contiguous copy of any array of straight RGBA, with the colours multiplied by alpha."""
    if not pixels.size:
        return pixels.copy()
    row = Image.fromarray(pixels.reshape(1, -1, 4))
    return np.array(row.convert("RGBa")).reshape(pixels.shape)


def encode(picture: Picture) -> bytes:
    """A PNG file that decodes to the same picture."""
    image = Image.fromarray(picture.pixels if picture.indices is None else picture.indices)
    if picture.colors is not None:
        # Pillow 11 would pad an RGBA palette with more entries.
        image.putpalette(picture.colors[:, :3].tobytes())
        image.info["transparency"] = picture.colors[:, 3].tobytes()
    data = io.BytesIO()
    image.save(data, "PNG")
    return data.getvalue()


def _check_size(size: tuple[int, int], any_side: bool) -> None:
    """Raise an `Error` if a picture is too large. With `any_side`, only its area is limited."""
    width, height = size
    if min(size) < 1 or (max(size) > MAX_SIDE and not any_side):
        raise Error(f"is {width}x{height}; each side must be 1 to {MAX_SIDE} pixels.")
    if width * height > MAX_PIXELS:
        raise Error(f"is {width}x{height}, more than the limit of {MAX_PIXELS:,} pixels. Split it.")


def _from_array(array: npt.NDArray[Any]) -> Image.Image:
    if array.dtype == bool:
        array = array.astype(np.uint8) * 255
    if array.dtype != np.uint8 or array.ndim < 2 or array.shape[2:] not in ((), (3,), (4,)):
        raise Error(
            f"an array must be uint8 or bool of shape (h, w), (h, w, 3) or (h, w, 4), "
            f"not {array.dtype} of shape {array.shape}."
        )
    image = Image.fromarray(np.ascontiguousarray(array))
    if array.ndim == 2:  # serves both as palette indices and as a mask
        image.putpalette(bytes(c for alpha in range(256) for c in (255, 255, 255, alpha)), "RGBA")
    return image


def _from_surface(surface: Any) -> Image.Image:
    import pygame

    if surface.get_bitsize() != 8:
        copy = pygame.Surface(surface.get_size(), pygame.SRCALPHA)
        copy.blit(surface, (0, 0))  # turns a colour key into alpha
        return Image.frombytes("RGBA", copy.get_size(), pygame.image.tobytes(copy, "RGBA"))
    image = Image.fromarray(np.ascontiguousarray(pygame.surfarray.array2d(surface).T, np.uint8))
    image.putpalette(bytes(channel for color in surface.get_palette() for channel in color[:3]))
    if (key := surface.get_colorkey()) is not None:
        image.info["transparency"] = surface.map_rgb(key)
    return image
