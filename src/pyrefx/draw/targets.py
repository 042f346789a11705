"""Finds out how a target's pixels lie in memory."""

import contextlib
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import numpy.typing as npt

from ..errors import Error, quote
from ..native.memory import address_of

BYTES, BITS, INDEXED = range(3)
"""Layouts: a byte for each channel; channels packed into 16 bits; an 8-bit index."""


@dataclass(slots=True)
class Target:
    """The part of a target that may be drawn on. Valid only inside `opened`."""

    address: int
    pitch: int
    step: int
    """Bytes from one pixel to the next."""
    left: int
    top: int
    width: int
    height: int
    layout: int
    channels: tuple[int, int, int, int]
    """Red, green, blue and alpha: byte offsets, or for `BITS`, masks."""
    has_alpha: bool
    spare: int = 0
    """Bits that must stay set: an alpha channel that the target has but does not use."""
    surface: Any = None

    @property
    def ordered(self) -> bool:
        """Whether a pixel starts with the bytes R, G, B or B, G, R."""
        return self.layout == BYTES and self.channels[:3] in ((0, 1, 2), (2, 1, 0))

    @property
    def in_place(self) -> bool:
        """Whether painters can work on it as it is."""
        return self.ordered and self.step == 4 and self.surface is not None and not self.has_alpha


@contextlib.contextmanager
def opened(target: Any) -> Iterator[Target]:
    """Hold a surface or array still, and describe it."""
    pygame = sys.modules.get("pygame")
    if isinstance(target, np.ndarray):
        yield _describe_array(target)
    elif pygame and isinstance(target, pygame.Surface):
        try:
            target.lock()
        except pygame.error as error:
            raise Error(f"target: cannot draw on this surface: {error}.") from None
        try:
            yield _describe_surface(target, pygame)
        finally:
            target.unlock()
    else:
        raise Error(f"target: expected a pygame.Surface or a NumPy array, not {quote(target)}.")


def _describe_array(array: npt.NDArray[Any]) -> Target:
    if array.dtype != np.uint8 or array.ndim != 3 or array.shape[2] not in (3, 4):
        raise Error(
            "target: an array must be uint8 of shape (height, width, 3) or (height, width, 4), "
            f"not {array.dtype} of shape {array.shape}."
        )
    if not array.flags.writeable:
        raise Error("target: the array is read-only. Draw on a copy of it.")
    height, width, depth = array.shape
    pitch, step, across = array.strides
    lowest = min(0, across * (depth - 1))
    red, green, blue, alpha = (across * channel - lowest for channel in range(4))
    channels = red, green, blue, alpha
    address = address_of(array) + lowest
    return Target(address, pitch, step, 0, 0, width, height, BYTES, channels, depth == 4)


def _describe_surface(surface: Any, pygame: Any) -> Target:
    left, top, width, height = surface.get_clip()
    pitch, step = surface.get_pitch(), surface.get_bytesize()
    masks = tuple(mask & 0xFFFFFFFF for mask in surface.get_masks())
    # On macOS the display's format has an alpha byte, though the window is opaque.
    has_alpha = (
        masks[3] != 0
        and surface.get_flags() & pygame.SRCALPHA != 0
        and surface.get_abs_parent() is not pygame.display.get_surface()
    )
    layout, channels = INDEXED if step == 1 else BITS, masks
    if step > 2:
        layout, channels = BYTES, tuple((mask.bit_length() - 1) // 8 for mask in masks)
    if surface.get_bitsize() < 8 or (step > 2 and masks[0].bit_count() != 8):
        raise Error("target: this surface's pixel format is not supported. Draw on its .convert().")
    address = surface._pixels_address + top * pitch + left * step
    spare = 0 if has_alpha else masks[3]
    return Target(
        address, pitch, step, left, top, width, height, layout, channels, has_alpha, spare, surface
    )
