"""Draws the preview's pictures, in a worker. It uses a scene as a game would."""

import collections
import functools
import statistics
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from ..assets.image import as_picture
from ..bake import framing, outputs, timing
from ..bake.clip import Clip, Frame
from ..bake.frame_times import frame_at
from ..bake.options import Options
from ..bake.pointer_input import send_pointer
from ..core.clock import RATE
from ..core.files import file_versions
from ..core.geometry import Pixel, Size
from ..engine.effect import Effect
from ..scene.handle import Handle
from ..scene.scene import Scene
from .protocol import Backdrop, Extent, Picture, Wish

_SQUARES = np.array([(38, 37, 50, 255), (47, 46, 61, 255)], np.uint8)
_SQUARE = 8
_AROUND = 18, 17, 25, 255
_MOST_KEPT = 256 << 20
"""The bytes of exported frames that are kept, so that playing them again costs nothing."""
_SEEN_FOR, _SHORTEST = 4, 12
"""The seconds of an endless effect's timeline: after it is in full swing, and at least."""


class Stage:
    def __init__(self) -> None:
        self._effect: Effect | None = None
        self._live: _Live | None = None
        self._baked: _Baked | None = None

    def show(self, wish: Wish) -> Picture:
        self._effect = effect = wish.effect or self._effect
        assert effect is not None
        frame = _backdrop(wish.backdrop, wish.size, wish.corner).copy()
        if wish.options:
            if not (self._baked and self._baked.will_do(effect, wish)):
                self._baked = _Baked(effect, wish.options)
            return self._baked.show(effect, wish, frame)
        self._baked = None
        if not self._live:
            self._live, wish = _Live(effect, wish), replace(wish, measure=False)  # it just has
        return self._live.show(effect, wish, frame)


class _Live:
    _scene: Scene
    _handle: Handle

    def __init__(self, effect: Effect, wish: Wish) -> None:
        self._framing = self._aimed = framing.measure(effect, wish.seed)
        self._take: Any = None
        self._costs = collections.deque[float](maxlen=31)

    def show(self, effect: Effect, wish: Wish, frame: Frame) -> Picture:
        if wish.measure:
            self._framing = framing.measure(effect, wish.seed)
        starts = (wish.take, wish.seed) != self._take or wish.time < self._scene.time - 1e-3
        if starts or not (self._aimed.z and self._framing.z):
            self._aimed = self._framing  # a camera that followed every change would hide it
        if starts:
            scene = Scene(wish.seed)
            self._handle = scene.spawn(effect, wish.at)  # if it is refused, the old scene stays
            self._scene, self._take = scene, (wish.take, wish.seed)
        elif effect is not self._handle.effect:
            self._handle.change(effect)
        scene, handle, aimed = self._scene, self._handle, self._aimed
        handle.position = wish.at
        for at, moved in wish.pokes:
            send_pointer(handle, at, moved, aimed.size, is_left=True)

        deep = aimed.z and framing.is_deep(effect)
        camera: Any = aimed.orbit(wish.size, *wish.orbit) if deep else wish.corner
        before, began = scene.time, time.perf_counter()
        scene.advance(max(wish.time - before, 0))
        stepped = time.perf_counter()
        scene.draw(frame[..., :3], camera)
        if (ticks := (scene.time - before) * RATE) > 0.5 and not starts:
            self._costs.append((stepped - began) / ticks + time.perf_counter() - stepped)

        framed = self._framing
        ends = framed.lifetime is not None
        seconds = (
            max(framed.lifetime or 0, 1 / RATE)
            if ends
            else max(framed.warm_up + _SEEN_FOR, _SHORTEST)
        )
        box = (0, 0, *framed.size) if deep else framed.box
        return Picture(
            *(frame.tobytes(), wish.size, wish.corner),
            extent=Extent(box, seconds, ends, bool(deep)),
            count=handle.count,
            cost=statistics.median(self._costs or [0]),
            done=handle.done,
            ground=aimed.ground(camera, wish.size) if deep else [],
        )


class _Baked:
    """The very frames that an export writes, before they are enlarged."""

    def __init__(self, effect: Effect, options: Options) -> None:
        self._effect, self._options = effect, options
        self._sketch: _Sketch | None = None
        kind = options.format or "gif"
        outputs.check_options(kind, options)
        self._clip: Clip = timing.shoot(effect, options.replace(scale=1), kind)
        self._kept: list[Image.Image] = []
        self._frames: Iterator[tuple[int, Frame]] = iter(())
        self._reached = len(self._clip)

    def will_do(self, effect: Effect, wish: Wish) -> bool:
        is_deep = framing.is_deep
        may_sketch = wish.is_hurried and is_deep(effect) == is_deep(self._effect)
        return wish.options == self._options and (may_sketch or effect == self._effect)

    def show(self, effect: Effect, wish: Wish, frame: Frame) -> Picture:
        clip, view = self._clip, Image.fromarray(frame)
        reached = frame_at(wish.time, clip.fps)
        if effect == self._effect:
            image = self._frame(reached % len(clip))
        else:
            self._sketch = self._sketch or _Sketch(clip, self._effect, self._options, reached)
            image = _as_image(self._sketch.frame(effect, reached), clip)
        left, top = (-(side // 2) for side in clip.size)
        box = left, top, left + clip.size[0], top + clip.size[1]
        pixels = _centred_on(view, image, wish.corner).tobytes()
        extent = Extent(
            box, len(clip) / clip.fps, not clip.repeats, frames=len(clip), origin=clip.origin
        )
        return Picture(pixels, wish.size, wish.corner, extent)

    def _frame(self, number: int) -> Image.Image:
        if number < len(self._kept):
            return self._kept[number]
        if number < self._reached:
            self._frames, self._reached = enumerate(self._clip), -1
        while self._reached < number:
            self._reached, pixels = next(self._frames)
            self._last = _as_image(pixels, self._clip)
            if self._reached == len(self._kept) < _MOST_KEPT // pixels.nbytes:
                self._kept.append(self._last)
        return self._last


class _Sketch:
    """Stands in for an export during a drag: a changing effect in the same frame, with no loop."""

    def __init__(self, clip: Clip, effect: Effect, options: Options, first: int) -> None:
        self._clip, self._options, self._first = clip, options, first
        self._start = max(clip.times[0], framing.measure(effect).warm_up * options.loop)
        self._scene: Scene | None = None

    def frame(self, effect: Effect, reached: int) -> Frame:
        """`reached` counts the frames since the preview began."""
        clip, size, number = self._clip, self._options.size, reached % len(self._clip)
        wanted = (
            self._start + (max(reached - self._first, 0) if clip.repeats else number) / clip.fps
        )
        effect = effect.fitted(size) if size else effect
        if self._scene and self._scene.time < wanted + 1e-3:
            self._handle.change(effect)
        else:
            self._scene = Scene(self._options.seed)
            self._handle: Handle = self._scene.spawn(effect)
        scene, camera = self._scene, clip.camera(number / len(clip))
        times = [max(wanted - scene.time, 0)]
        one = replace(
            clip, start=lambda: scene, times=times, camera=lambda _: camera, transition=None
        )
        return next(iter(one))


def _as_image(pixels: Frame, clip: Clip) -> Image.Image:
    mode = "RGBa" if clip.premultiplied else "RGBA"
    return Image.frombytes(mode, clip.size, pixels.tobytes()).convert("RGBA")


def _centred_on(view: Image.Image, image: Image.Image, corner: Pixel) -> Image.Image:
    """The view, with the image laid over it about the world's origin."""
    layer = Image.new("RGBA", view.size)
    layer.paste(image, (-corner[0] - image.width // 2, -corner[1] - image.height // 2))
    return Image.alpha_composite(view, layer)


def _backdrop(backdrop: Backdrop, size: Size, corner: Pixel) -> Frame:
    stamp = file_versions([backdrop]).get(backdrop) if isinstance(backdrop, Path) else None
    return _painted(backdrop, stamp, size, corner)


@functools.lru_cache(1)
def _painted(backdrop: Backdrop, stamp: Any, size: Size, corner: Pixel) -> Frame:
    if backdrop is None:
        x, y = ((np.arange(size[axis]) + corner[axis]) // _SQUARE for axis in range(2))
        return _SQUARES[(x + y[:, None]) % 2]
    view = Image.new("RGBA", size, _AROUND if isinstance(backdrop, Path) else (*backdrop[:3], 255))
    if isinstance(backdrop, Path):
        view = _centred_on(view, _read(backdrop, stamp), corner)
    return np.asarray(view)


@functools.lru_cache(1)
def _read(path: Path, _stamp: Any) -> Image.Image:
    return Image.fromarray(as_picture(path).pixels)
