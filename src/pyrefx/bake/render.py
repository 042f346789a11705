"""Checks a request for a picture file, and writes the file."""

import dataclasses
import functools
import math
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PIL import Image

from .. import checks
from ..color import ColorLike, rgba
from ..effects.base import Effect
from ..errors import Error, located, quote, suggest
from ..files import replacing
from ..formats import gif
from ..scene import Scene
from . import framing
from .clip import Clip, Frame
from .framing import ENDLESS_SECONDS, MAX_SECONDS

if TYPE_CHECKING:
    from .maps import MapShow

MAX_SIDE = 16_384
MAX_FRAME_PIXELS = 1 << 26
MAX_FRAMES = 36_000
MAX_PIXELS = 10_000_000_000
ENDINGS = ".png", ".gif"


def render(
    subject: "Effect | MapShow",
    out: Path,
    *,
    size: framing.Size | None = None,
    start: float | None = None,
    seconds: float | None = None,
    fps: float = 30,
    seed: int = 0,
    scale: int = 1,
    background: ColorLike = "transparent",
    yaw: float = framing.YAW,
    pitch: float = framing.PITCH,
    turn: float = 0,
    camera: tuple[float, ...] | None = None,
    progress: Callable[[float], object] = lambda _share: None,
) -> Clip:
    """Write one still as PNG, or an animation as GIF. Returns what was written."""
    ending = out.suffix.lower()
    if ending not in ENDINGS:
        raise Error(f"{out}: cannot write {quote(ending)} files. {suggest(ending, ENDINGS)}")
    if out.is_dir() or not out.parent.is_dir():
        raise Error(f"{out}: is a folder, or is in a folder that does not exist.")
    with located("--background"):
        color = rgba(background)
    fps = min(checks.number("--fps", fps, 0.1, 1000), gif.MAX_FPS)
    for name, angle, most in ("--yaw", yaw, 360), ("--pitch", pitch, 90), ("--turn", turn, 36_000):
        checks.number(name, angle, -most, most)
    checks.number("--scale", scale, 1, 256)
    if start is not None:
        checks.number("--start", start, 0, MAX_SECONDS)
    if seconds is not None:
        checks.number("--seconds", seconds, 0.001, MAX_SECONDS)
    if size:
        _check_work(size, scale, round((seconds or 0) * fps) if ending == ".gif" else 1)
    framed, scene = _stage(subject, size, camera, seed)
    if not framed.z and (yaw, pitch, turn) != (framing.YAW, framing.PITCH, 0):
        raise Error("--yaw, --pitch and --turn need a 3D effect. Try --set dimensions=3.")
    size, first = size or framed.size, framed.run_in if start is None else start
    if seconds is None:
        seconds = ENDLESS_SECONDS if framed.lifetime is None else framed.lifetime - first
    if ending == ".png" and start is None and isinstance(subject, Effect):
        first += seconds / 3
    count = 1 if ending == ".png" else max(1, round(seconds * fps))
    _check_work(size, scale, count)
    checks.number("--start", first, 0, MAX_SECONDS)
    times = [first + number / fps for number in range(count)]
    clip = Clip(scene, size, framed, times, scale, color, (yaw, pitch, turn), ending == ".gif")

    def watched(frames: Iterable[Frame], before: float, share: float) -> Iterator[Frame]:
        for number, frame in enumerate(frames, 1):
            yield frame
            progress(before + share * number / count)

    with located(out), replacing(out) as file:
        if ending == ".png":
            for frame in watched(clip, 0, 1):
                Image.fromarray(frame).save(file, "PNG")
        else:
            gif.write(file, lambda: clip, count, fps, True, progress)
    return clip


def _stage(
    subject: "Effect | MapShow", size: framing.Size | None, camera: Any, seed: int
) -> tuple[framing.Framing, Callable[[], Any]]:
    """How it is framed, and the function that starts it."""
    if isinstance(subject, Effect):
        if camera:
            raise Error("--camera: is only for a map. An effect is centred in the frame.")
        with located("--size"):
            effect = subject.fitted(size) if size else subject

        def start() -> Scene:
            scene = Scene(seed)
            scene.spawn(effect)
            return scene

        return framing.measure(effect, seed), start
    framed, subject.whole = subject.framing, not (size or camera)
    if camera:
        width, height = size or framed.size
        left, top = map(math.floor, camera)
        framed = dataclasses.replace(framed, box=(left, top, left + width, top + height))
    return framed, functools.partial(subject.start, seed)


def _check_work(size: framing.Size, scale: int, frames: int) -> None:
    width, height = size[0] * scale, size[1] * scale
    if min(size) < 1 or max(width, height) > MAX_SIDE or width * height > MAX_FRAME_PIXELS:
        raise Error(
            f"a frame of {width}x{height} is outside the limits: 1 to {MAX_SIDE:,} a side, and "
            f"{MAX_FRAME_PIXELS:,} pixels. Change --size or --scale."
        )
    if frames > MAX_FRAMES or frames * width * height > MAX_PIXELS:
        raise Error(
            f"{frames:,} frames of {width}x{height} pass the limit of {MAX_FRAMES:,} frames or "
            f"{MAX_PIXELS:,} pixels in all. Lower --seconds, --fps or --size."
        )
