"""A transition's pictures, as 32-bit pixels with straight alpha that its rasterizers can read."""

import functools
import sys
from typing import Any, NamedTuple

import numpy as np
from numpy import uint32

from ..core.color import RGBA, rgba
from ..core.errors import Error, error_context, quote
from ..core.recovery import unlock_surfaces
from ..draw import pixel_formats, targets
from ..draw.blending import LANES, OPAQUE, unpremultiply
from ..draw.staging_buffer import Scratch, Words
from ..draw.targets import PixelFormat, Target
from ..filters.pixel_math import copy_pixels, fetch, put
from ..native import threads
from ..native.jit import INT, array, kernel
from ..native.memory import address_of, aligned_zeros, call, start_of
from ..native.simd import minimum

_ROWS = 16
_NO_ROUTE = np.zeros(0, np.int64)


class Plane(NamedTuple):
    address: int
    pitch: int
    size: tuple[int, int]
    bgr: bool
    solid: int
    """The top byte's bits, if that byte is not alpha."""
    memory: Any = None


def is_plain(form: PixelFormat) -> bool:
    """Whether such pixels are a plane as they are."""
    straight = form.has_alpha and form.ordered and form.step == 4 and form.channels[3] == 3
    return form.in_place or straight


def size_of(name: str, picture: Any) -> tuple[int, int]:
    pygame = sys.modules.get("pygame")
    if isinstance(picture, np.ndarray):
        if picture.dtype == np.uint8 and picture.shape[2:] in ((3,), (4,)):
            return picture.shape[1], picture.shape[0]
    elif pygame and isinstance(picture, pygame.Surface):
        try:
            return picture.get_size()
        except pygame.error as error:
            raise Error(f"{name}: cannot use this surface: {error}.") from None
    raise Error(
        f"{name}: expected a pygame.Surface, or a uint8 array of shape (height, width, 3) or "
        f"(height, width, 4), not {quote(picture)}."
    )


def is_scattered(picture: Any) -> bool:
    """Whether it is an RGBA array that only NumPy can carry without rounding its colours."""
    rgba_array = isinstance(picture, np.ndarray) and picture.shape[2] == 4
    return rgba_array and picture.strides[1:] != (4, 1)


class Reader:
    """Gives one picture at a time as a plane. Its memory is kept from frame to frame."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._scratch = Scratch()
        self._copy = Plane(0, 0, (-1, -1), False, 0)
        self._locked: Any = None

    def read(self, picture: Any, size: tuple[int, int], target: Target, moves: bool) -> Plane:
        """It is copied if it shares memory with `target`, unless each pixel stays in its place."""
        if isinstance(picture, Plane):
            return picture
        if isinstance(picture, (str, tuple, list)) or hasattr(picture, "hsva"):
            with error_context(self._name):
                return _filled(rgba(picture), size)
        if (own := size_of(self._name, picture)) != size:
            raise Error(
                f"{self._name}: is {own[0]}x{own[1]}, but the target is {size[0]}x{size[1]}. "
                "Scale it first."
            )
        picture = picture.copy() if is_scattered(picture) else picture
        source = self.open(picture)
        address, pitch, form = source.address, source.pitch, source.format
        direct = is_plain(form) and not (moves and (pitch < 0 or pitch % 4))
        if direct and _overlap(source, target):
            corner = address + target.top * pitch + 4 * target.left
            direct = not moves and (corner, pitch, form) == (*target[:2], target.format)
        if direct:
            return Plane(address, pitch, size, form.bgr, 0 if form.has_alpha else OPAQUE, picture)
        return self.copy(source)

    def open(self, picture: Any) -> Target:
        """All of a picture, whatever its clip rectangle. It may be read-only."""
        whole = targets.open_picture(picture)
        self._locked = whole.surface
        return whole

    def close(self) -> None:
        if self._locked is not None:
            self._locked.unlock()
            self._locked = None

    def copy(self, source: Target) -> Plane:
        size, form = (source.width, source.height), source.format
        if self._copy.size != size:
            memory = aligned_zeros((source.height, -(-source.width // LANES) * LANES), uint32)
            self._copy = Plane(address_of(memory), 4 * memory.shape[1], size, False, 0, memory)
        address, pitch, *_, memory = self._copy
        route = _NO_ROUTE if is_plain(form) else self._scratch.route(source)[0]
        thread_count = threads.threads_for(
            source.width * source.height * (1 if len(route) else 0.4)
        )
        rows = *source[:2], form.step, form.has_alpha, address, pitch, *size
        threads.run_parallel(copy_rows, -(-source.height // _ROWS), thread_count, route, *rows)
        return Plane(address, pitch, size, form.bgr, OPAQUE * (not form.has_alpha), memory)


def snapshot(picture: Any) -> Plane:
    """A copy of a surface or array."""
    size_of("picture", picture)
    picture = picture.copy() if is_scattered(picture) else picture
    reader = Reader("picture")
    try:
        plane = reader.copy(reader.open(picture))
        reader.close()
    except BaseException:
        unlock_surfaces([picture])
        raise
    return plane


def _overlap(a: Target, b: Target) -> bool:
    (a_low, a_high), (b_low, b_high) = _extent(a), _extent(b)
    return a_low < b_high and b_low < a_high


def _extent(part: Target) -> tuple[int, int]:
    address, pitch, _, _, width, height, form, _ = part
    down, across = pitch * (height - 1), form.step * (width - 1)
    low = address + (down < 0) * down + (across < 0) * across
    return low, low + abs(down) + abs(across) + max(form.channels) + 1


@functools.lru_cache(16)
def _filled(color: RGBA, size: tuple[int, int]) -> Plane:
    row = np.full(size[0], int.from_bytes(color, "little"), uint32)
    return Plane(address_of(row), 0, size, False, OPAQUE * (color[3] == 255), row)


@kernel(*threads.SHARED, array(np.int64), *[INT] * 8)
def copy_rows(
    job: threads.Job,
    thread: int,
    route: Words,
    source: int,
    source_pitch: int,
    step: int,
    has_alpha: int,
    copy: int,
    pitch: int,
    width: int,
    height: int,
) -> None:
    band = threads.first_task(job, thread)
    while band >= 0:
        for y in range(band * _ROWS, minimum(band * _ROWS + _ROWS, height)):
            there, here = source + y * source_pitch, copy + y * pitch
            if not len(route):
                copy_pixels(there, here, width)
                continue
            for x in range(0, width, pixel_formats.SPAN):
                count = minimum(width - x, pixel_formats.SPAN)
                call(route[0], (start_of(route), there + x * step, here + 4 * x, count, 0))
            for at in range(here, here + pitch * has_alpha, 4 * LANES):
                put(at, unpremultiply(fetch(at, LANES)), LANES)
        band = threads.next_task(job, thread)
