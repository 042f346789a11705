"""What each kind of transition gives its rasterizer, at each moment."""

import copy
import functools
import math
import threading
from collections.abc import Callable
from typing import Any, ClassVar

import numpy as np
import numpy.typing as npt

from ..assets.palette import Palette, as_palette
from ..core.geometry import Size
from ..core.recovery import Recoverable, guarded
from ..draw import renderer, targets
from ..draw.blending import OPAQUE, RGB
from ..engine import noise
from ..filters.pixel_math import TURN, plasma_waves
from ..native import compiling
from ..native.jit import Callback, Kernel
from ..native.memory import address_of, packer
from ..native.structs import Struct
from . import inputs, kernels
from .kernels import NOISE, NOISE_PITCH
from .sampling import PairStruct
from .transition import HEADINGS, Pattern, Transition, scrolled

Values = tuple[float, ...]

_EMBERS = "#000000", "#7a1400", "#f04a00", "#ffa424", "#ffe9a0"
_GATE = "#0a0a3c", "#1b2fb4", "#2f8cf5", "#c8f4ff", "#3c9bf0", "#4628c8", "#1e0f6e"


class _Workspace(threading.local, Recoverable):
    """The buffers that a thread's transitions share."""

    def __init__(self) -> None:
        self._rebuild()

    @guarded
    def run(self, draw: Callable[..., None], *arguments: Any) -> None:
        draw(self, *arguments)

    def _rebuild(self) -> None:
        self.renderer = renderer.Renderer()
        self.readers = inputs.Reader("before"), inputs.Reader("after")
        self.batch = np.zeros(64, np.int64)
        self.batch_at = address_of(self.batch)


_workspace = _Workspace()


class Look:
    """Subclasses give the `values` of their rasterizer's `record`."""

    rasterizer: ClassVar[Callback]
    record: ClassVar[type[Struct]]
    moves = True
    """Whether a pixel may come from another place."""
    work = 1.0

    def __init__(self, transition: Transition) -> None:
        self.transition = copy.copy(transition)  # the original holds this, and a cycle holds memory

    def values(self, size: Size, share: float, back: bool) -> Values:
        raise NotImplementedError

    def reverses(self, back: bool) -> bool:
        """Whether it plays backwards, from the new picture to the old."""
        return False

    def center(self, size: Size, back: bool) -> tuple[float, float]:
        given = (back and self.transition.end_center) or self.transition.center
        return given or (size[0] / 2, size[1] / 2)

    def draw(self, onto: Any, before: Any, after: Any, share: float, back: bool) -> None:
        _workspace.run(self._draw, onto, before, after, share, back)

    def _draw(
        self, space: _Workspace, onto: Any, before: Any, after: Any, share: float, back: bool
    ) -> None:
        size = inputs.size_of("target", onto)
        if inputs.is_scattered(onto) and onto.flags.writeable and onto.size:
            self.draw(packed := np.empty(onto.shape, np.uint8), before, after, share, back)
            onto[...] = packed
            return
        target = targets.open_target(onto)
        try:
            moves = self.moves and 0 < share < 1
            old = space.readers[0].read(before, size, target, moves)
            new = space.readers[1].read(after, size, target, moves)
            if not (target.width and target.height):
                return
            if 0 < share < 1:
                if self.reverses(back):
                    old, new, share = new, old, 1 - share
                rasterizer, record, values = (
                    self.rasterizer,
                    self.record,
                    self.values(size, share, back),
                )
            else:
                old = new if share else old
                rasterizer, record, values = kernels.slide, kernels.SlideStruct, (0, 0, 0, size[1])
            form = target.format
            if inputs.is_plain(form) and form.has_alpha:
                writing = False, -1, 0
                target = target._replace(format=_without_alpha(form))
            elif form.has_alpha:
                writing = True, -1, 0
            else:
                writing = (
                    not old.solid & new.solid,
                    RGB,
                    (form.spare or 0) if form.in_place else OPAQUE,
                )
            packer(PairStruct, record)(  # type: ignore[arg-type]
                space.batch,
                0,
                *(old.address, old.pitch, old.bgr != form.bgr, old.solid),
                *(new.address, new.pitch, new.bgr != form.bgr, new.solid),
                *(*size, target.left, target.top, *writing, *values),
            )
            work = self.work * target.width * target.height
            space.renderer.cover(target, rasterizer.address, space.batch_at, work, 0)
        finally:
            for reader in space.readers:
                reader.close()
            targets.close(target)


@functools.cache
def _without_alpha(form: targets.PixelFormat) -> targets.PixelFormat:
    """The renderer paints in place on this, and leaves the straight alpha to us."""
    return targets.PixelFormat(form.layout, form.step, form.channels, False, 0)


class _Scroll(Look):
    rasterizer, record, work = kernels.slide, kernels.SlideStruct, 0.5

    def values(self, size: Size, share: float, back: bool) -> Values:
        x, y = HEADINGS[self.transition.direction or "right"]
        length = size[0] if x else size[1]
        moved = scrolled(length, share, self.transition.pixel)
        return -x * moved, -y * moved, x * (length - moved), y * (length - moved)


class _Dissolve(Look):
    """A fade is a dissolve in which every pixel has the same turn."""

    rasterizer, record, moves = kernels.pattern, kernels.PatternStruct, False

    def __init__(self, transition: Transition) -> None:
        super().__init__(transition)
        pattern = None if transition.kind == "fade" else transition.pattern
        self._table = _turns(pattern, transition.pixel, transition.seed)
        self._fixed = address_of(self._table), *self._table.shape[::-1], transition.pixel

    def values(self, size: Size, share: float, back: bool) -> Values:
        if self.transition.kind == "fade":
            return *self._fixed, 16 * round(256 * share), 1
        if self.transition.softness < 1 / 256:
            return *self._fixed, round(256 * share), 0
        gain = round(16 / self.transition.softness)
        return *self._fixed, round(share * (255 * gain + 4096)), gain


@functools.lru_cache(8)
def _turns(pattern: Pattern | None, pixel: int, seed: int) -> npt.NDArray[np.uint8]:
    """When each pixel changes, evenly from 0 to 255. Each row runs on for one more vector."""
    y, x = np.mgrid[:16, :16]
    order: Any = 0 * x
    if pattern == "noise":
        order = noise.uniform(seed, 256 * 256).reshape(256, 256)
    elif pattern == "clouds":
        order = _fractal(seed)[:NOISE, :NOISE]
    elif pattern == "ordered":
        order = sum((2 * ((x ^ y) >> bit & 1) + (y >> bit & 1)) << 4 - 2 * bit for bit in range(3))
    elif pattern:
        order = abs(x - 7.5) + abs(y - 7.5) if pattern == "diamonds" else y
    turns = np.searchsorted(np.sort(order, None), order) * 256 // order.size
    wide = turns.astype(np.uint8).repeat(pixel, 1)
    return np.ascontiguousarray(np.hstack([wide, wide[:, :8]]))


@functools.lru_cache(4)
def _fractal(seed: int) -> npt.NDArray[np.float32]:
    """Noise from -1 to 1, ragged at every scale, as `changes.front` reads it."""
    cycles = np.hypot(np.fft.fftfreq(NOISE)[:, None], np.fft.rfftfreq(NOISE)) * NOISE
    strength = cycles**2 / (cycles**2 + 9) ** 2.12 * np.exp(-((cycles / 170) ** 2))
    phases = noise.uniform(seed, cycles.size).reshape(cycles.shape)
    field = np.fft.irfft2(strength * np.exp(2j * np.pi * phases))
    field /= np.abs(field).max()
    return np.pad(field, (0, NOISE_PITCH - NOISE), "wrap").astype(np.float32)


class _Front(Look):
    """An iris or a wipe."""

    rasterizer, record, moves, work = kernels.front, kernels.FrontStruct, False, 0.5

    def __init__(self, transition: Transition) -> None:
        super().__init__(transition)
        wipes = transition.kind == "wipe"
        self.heading = HEADINGS.get(transition.direction or "right" * wipes, (0, 0))
        shares = np.linspace(1, 0, 256)
        self.colors = np.zeros((256, 2, 4), np.uint8)
        self.colors[:, 1, 3] = np.rint(255 * shares**2 * (3 - 2 * shares))
        self.colors_at = address_of(self.colors)

    def reverses(self, back: bool) -> bool:
        if self.transition.kind == "iris" and self.transition.color is not None:
            return not back
        return self.transition.direction == "close"

    def values(self, size: Size, share: float, back: bool) -> Values:
        (x, y), (across, down) = self.center(size, back), self.heading
        if across or down:
            low, high = sorted((0.0, across * size[0] + down * size[1]))
        else:
            low = math.hypot(max(-x, x - size[0], 0), max(-y, y - size[1], 0))
            high = math.hypot(max(x, size[0] - x), max(y, size[1] - y))
        width = max(self.transition.softness * min(size), 1e-4)
        level = low - width + share * (high - low + width)
        shape = x, y, not (across or down), across, down
        return self.colors_at, 0, 0, 0, self.transition.pixel, *shape, 0, 0, level, width


class _Burn(_Front):
    work = 2.0

    def __init__(self, transition: Transition) -> None:
        super().__init__(transition)
        self._noise = _fractal(transition.seed)
        self._noise_at = address_of(self._noise)
        self._rough = 0.16 * transition.amount
        self._spans: dict[tuple[Size, float, float], tuple[float, float]] = {}
        embers = as_palette(transition.palette or _EMBERS).resized(256).colors

        def across(*stops: tuple[float, float]) -> npt.NDArray[np.float64]:
            return np.interp(
                np.linspace(0, 1, 256), [at for at, _ in stops], [to for _, to in stops]
            )

        # From the hole outwards: light on the new picture, embers, char, then a scorch.
        edge = 0.22
        self.colors[:, 1, 3] = 255 * (np.linspace(0, 1, 256) < edge)
        dark = across((0, 0), (edge - 0.01, 0.3), (edge, 1), (0.5, 0.97), (0.68, 0.6), (1, 0))
        brown = across((edge, 0), (0.45, 0.1), (0.7, 0.9), (1, 1))
        heat = across((0, 0), (edge - 0.02, 0.36), (edge, 1), (0.27, 0.8), (0.33, 0.4), (0.42, 0))
        self.colors[:, 0] = (
            np.column_stack([np.outer(dark * brown, (104, 56, 16)), 255 * dark]) + 0.5
        )
        lit = embers[np.rint(255 * heat).astype(int)]
        self.colors[:, 1, :3] = lit[:, :3] * (lit[:, 3] / 255 * np.minimum(8 * heat, 1))[:, None]

    def _span(self, size: Size, x: float, y: float) -> tuple[float, float]:
        """The least and the most of the field."""
        cell, (across, down) = max(size) / NOISE, self.heading
        rows, columns = np.ogrid[: int(size[1] / cell) + 1 : 3, : int(size[0] / cell) + 1 : 3]
        field = cell * (across * columns + down * rows)
        if not (across or down):
            field = np.hypot(cell * columns - x, cell * rows - y)
        field = 0.6 * field + self._rough * max(size) * self._noise[rows, columns]
        return float(field.min()), float(field.max())

    def values(self, size: Size, share: float, back: bool) -> Values:
        (x, y), (across, down) = self.center(size, back), self.heading
        if (size, x, y) not in self._spans:
            self._spans = {(size, x, y): self._span(size, x, y)}
        (low, high), side = self._spans[size, x, y], max(size)
        width = 0.085 * side
        hurried = share + 0.08 * math.sin(math.tau * share)  # little burns at first and at last
        level = low - width + hurried * (high - low + width)
        shape = x, y, 0.6 * (not (across or down)), 0.6 * across, 0.6 * down
        patches = round(TURN * 17 / side), round(TURN * 1.5 * share * self.transition.duration)
        fixed = self.colors_at, self._noise_at, *patches, self.transition.pixel
        return *fixed, *shape, self._rough * side, NOISE / side, level, width


class _Mosaic(Look):
    rasterizer, record = kernels.mosaic, kernels.MosaicStruct

    def values(self, size: Size, share: float, back: bool) -> Values:
        pixel = self.transition.pixel
        largest = max(self.transition.amount * max(size) / (14 * pixel), 1)
        block = pixel * round(1 + (largest - 1) * (1 - abs(2 * share - 1)) ** 1.5)
        x, y = (side // 2 // pixel * pixel % block - block for side in size)
        return block, x, y, round(256 * min(max((share - 0.35) / 0.3, 0), 1))


class _Gate(Look):
    rasterizer, record, work = kernels.gate, kernels.GateStruct, 4.0

    def __init__(self, transition: Transition) -> None:
        super().__init__(transition)
        palette = as_palette(transition.palette or Palette.gradient(_GATE, cyclic=True))
        self._colors = palette.resized(256).colors | np.array([0, 0, 0, 255], np.uint8)
        self._colors_at = address_of(self._colors)
        self._light = int(self._colors[self._colors.sum(1).argmax()].view(np.uint32)[0])

    def values(self, size: Size, share: float, back: bool) -> Values:
        (x, y), side, amount = self.center(size, back), max(size), self.transition.amount
        swell = math.sin(math.pi * share)
        push, wobble, edge = (
            0.04 * side * amount * swell,
            0.055 * side * amount * swell,
            0.022 * side,
        )
        near = math.hypot(max(-x, x - size[0], 0), max(-y, y - size[1], 0))
        far = math.hypot(max(x, size[0] - x), max(y, size[1] - y))
        outer = near + (far - near + 2 * edge) * (share / 0.62) ** 1.5
        inner = near - edge + (far - near + edge) * (1.75 * share - 0.75)
        seconds = share * self.transition.duration  # so that a quick gate does not strobe
        rings = 1500 / math.sqrt(side), 512 - 300 * seconds % 256
        waves = plasma_waves(0.3 * side, 0.7 * seconds)
        shape = x, y, push, wobble, *rings, outer, inner, 256 / edge
        return self._colors_at, self._light, self.transition.pixel, *shape, *waves


_LOOKS: dict[str, type[Look]] = {
    "fade": _Dissolve,
    "dissolve": _Dissolve,
    "scroll": _Scroll,
    "wipe": _Front,
    "iris": _Front,
    "burn": _Burn,
    "mosaic": _Mosaic,
    "warp": _Gate,
}


def look_of(transition: Transition) -> Look:
    compiling.prepare(kernels_of(transition))
    return _LOOKS[transition.kind](transition)


def kernels_of(transition: Transition) -> list[Kernel]:
    return [_LOOKS[transition.kind].rasterizer, kernels.slide, inputs.copy_rows, *renderer.KERNELS]
