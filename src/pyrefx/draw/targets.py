"""Finds out how a target's pixels lie in memory."""

import functools
import sys
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import numpy.typing as npt

from ..core.errors import Error, quote
from ..native.memory import address_of

BYTES, BITS, INDEXED = range(3)
"""Layouts: a byte for each channel; channels packed into 16 bits; an 8-bit index."""


@dataclass(frozen=True)
class PixelFormat:
    layout: int
    step: int
    """Bytes from one pixel to the next."""
    channels: tuple[int, ...]
    """Red, green, blue and alpha: byte offsets, or for `BITS`, masks."""
    has_alpha: bool
    spare: int | None = None
    """What a fourth byte that is not alpha must hold, or `None` if it is not ours to write."""

    @functools.cached_property
    def ordered(self) -> bool:
        """Whether a pixel starts with the bytes R, G, B or B, G, R."""
        return self.layout == BYTES and self.channels[:3] in ((0, 1, 2), (2, 1, 0))

    @functools.cached_property
    def bgr(self) -> bool:
        return self.ordered and self.channels[0] == 2

    @functools.cached_property
    def in_place(self) -> bool:
        """Whether rasterizers can work on such pixels as they are."""
        return self.ordered and self.step == 4 and self.spare is not None


class Target(NamedTuple):
    """The part of a surface or array that may be drawn on. Give it to `close` when done."""

    address: int
    pitch: int
    left: int
    top: int
    width: int
    height: int
    format: PixelFormat
    surface: Any = None


def open_target(target: Any) -> Target:
    """Hold a surface or array still, and describe it."""
    pygame = sys.modules.get("pygame")
    if isinstance(target, np.ndarray):
        return _open_array(target)
    if not (pygame and isinstance(target, pygame.Surface)):
        raise Error(f"target: expected a pygame.Surface or a NumPy array, not {quote(target)}.")
    try:
        # On macOS the display's format has an alpha byte, though the window is opaque.
        blends = target.get_flags() & pygame.SRCALPHA != 0
        blends = blends and target.get_abs_parent() is not pygame.display.get_surface()
        form = _surface_format(target.get_bitsize(), target.get_masks(), blends)
        left, top, width, height = target.get_clip()
        target.lock()
    except pygame.error as error:
        raise Error(f"target: cannot draw on this surface: {error}.") from None
    pitch = target.get_pitch()
    address = target._pixels_address + top * pitch + left * form.step
    # Calling `Target` would add a third to this function's time.
    return tuple.__new__(Target, (address, pitch, left, top, width, height, form, target))


def open_picture(picture: Any) -> Target:
    """All of a surface, whatever its clip rectangle; or of an array, which may be read-only."""
    if isinstance(picture, np.ndarray):
        return _array_target(picture)
    part = open_target(picture)
    if part[4:6] == (size := picture.get_size()):
        return part
    address = picture._pixels_address
    return Target(address, part.pitch, 0, 0, size[0], size[1], part.format, picture)


def close(target: Target) -> None:
    if target.surface is not None:
        target.surface.unlock()


def _open_array(array: npt.NDArray[Any]) -> Target:
    if array.dtype != np.uint8 or array.ndim != 3 or array.shape[2] not in (3, 4):
        raise Error(
            "target: an array must be uint8 of shape (height, width, 3) or (height, width, 4), "
            f"not {array.dtype} of shape {array.shape}."
        )
    if not array.flags.writeable:
        raise Error("target: the array is read-only. Draw on a copy of it.")
    return _array_target(array)


def _array_target(array: npt.NDArray[Any]) -> Target:
    height, width, depth = array.shape
    pitch, step, across = array.strides
    form = _array_format(step, across, depth)
    return Target(address_of(array) - form.channels[0], pitch, 0, 0, width, height, form)


@functools.lru_cache
def _array_format(step: int, across: int, depth: int) -> PixelFormat:
    lowest = min(0, across * (depth - 1))
    return PixelFormat(BYTES, step, tuple(across * i - lowest for i in range(4)), depth == 4)


@functools.cache
def _surface_format(bits: int, masks: tuple[int, ...], blends: bool) -> PixelFormat:
    masks, step = tuple(mask & 0xFFFFFFFF for mask in masks), (bits + 7) // 8
    has_alpha = blends and masks[3] != 0
    if bits < 8 or (step > 2 and masks[0].bit_count() != 8):
        raise Error("target: this surface's pixel format is not supported. Draw on its .convert().")
    if step < 3:
        return PixelFormat(INDEXED if step == 1 else BITS, step, masks, has_alpha)
    channels = tuple((mask.bit_length() - 1) // 8 for mask in masks)
    return PixelFormat(BYTES, step, channels, has_alpha, None if has_alpha else masks[3])
