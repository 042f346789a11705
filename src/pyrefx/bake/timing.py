"""Decides which moments of an effect or a map are shown, and in what frame."""

import dataclasses
import functools
import math
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from ..core.clock import RATE
from ..core.errors import Error, error_context
from ..core.geometry import Size
from ..engine import plan_cache
from ..engine.effect import Effect
from ..scene.scene import Scene
from . import framing
from .clip import CLEAR, Clip
from .encoders import frame_diff, gif, lzw, webp
from .frame_times import frame_times
from .framing import ENDLESS_SECONDS, Framing
from .options import MAX_FRAMES, Options
from .pixel_art import PixelArt

if TYPE_CHECKING:
    from .maps import MapShow

MAX_SIDE = 16_384
MAX_FRAME_PIXELS = 1 << 26
MAX_PIXELS = 10_000_000_000

MAX_FPS = {"gif": gif.MAX_FPS, "apng": frame_diff.MAX_FPS, "webp": frame_diff.MAX_FPS}


def shoot(subject: Any, options: Options, kind: str, max_pixels: float = MAX_PIXELS) -> Clip:
    """The clip that the options ask for of an effect, a map or footage, for this format."""
    fps = min(options.fps, MAX_FPS.get(kind, math.inf))
    asked = 1 if kind == "png" else options.frames or round((options.seconds or 0) * fps)
    check_work(options.size or (1, 1), options.scale, asked, kind, max_pixels)
    if kind == "gif" and isinstance(subject, Effect) and not lzw.encode.ready:
        plan_cache.prepare_all([subject], [lzw.encode])  # so that one core does not compile it last
    effect, framed, start = _stage(subject, options)
    if options.frames:
        options, fps = _with_frames(options, framed, fps, kind)
    if not framed.z:
        options.refuse("yaw pitch turn", "camera angles need a 3D effect. Try --set dimensions=3.")
    if kind == "png" and (effect is None or options.start is not None):
        options.refuse("seconds", "a still shows one moment. Choose it with --start alone.")
    if options.loop:
        if options.turn % 360:
            raise Error("--turn: a loop needs whole turns, such as 360.")
        from . import looping  # it brings in all of tile worlds

        loop = looping.plan(effect or subject, options.seed, options.seconds, fps)
        start, fps = loop.start, loop.count / loop.seconds
        times: Sequence[float] = [(options.start or 0) + time for time in loop.times]
    else:
        times = _times(framed, options, fps, kind == "png", effect is not None)
    view = options.size or framed.size
    check_work(view, options.scale, len(times), kind, max_pixels)

    background, cutout, finish = _look(options, kind)
    margin = (cutout or finish).margin
    if effect and not options.size and not framed.z:
        framed = framing.widened(framed, effect, start, times, margin)
        view = framed.size
    clip = Clip(start, times, fps, framed.lifetime is None, *_aim(framed, view, view, options))
    if framed.z and not options.size:
        clip = _widened_in_3d(clip, framed, options, margin)
    check_work(clip.view, options.scale, len(times), kind, max_pixels)
    clip = dataclasses.replace(clip, background=background, cutout=cutout, finish=finish)
    crop = (clip.bounds() or frame_diff.ONE_PIXEL) if options.trim else None
    return dataclasses.replace(
        clip,
        crop=crop,
        scale=options.scale,
        transition=options.transition,
        premultiplied=options.premultiplied,
        cut_off=framed.cut_off,
    )


def _stage(
    subject: "Effect | MapShow", options: Options
) -> tuple[Effect | None, Framing, Callable[[], Any]]:
    """The effect if it is one, how it is framed, and the function that starts it."""
    if isinstance(subject, Effect):
        if not options.size or framing.is_deep(subject):
            options.refuse("camera", "is only for a map, or for a 2D effect with a --size.")
        with error_context("--size"):
            effect = subject.fitted(options.size) if options.size else subject

        def start() -> Scene:
            scene = Scene(options.seed)
            scene.spawn(effect)
            return scene

        return effect, _placed(framing.measure(effect, options.seed), options), start
    subject.whole = not (options.size or options.camera)
    return None, _placed(subject.framing, options), functools.partial(subject.start, options.seed)


def _placed(framed: Framing, options: Options) -> Framing:
    if not options.camera:
        return framed
    width, height = options.size or framed.size
    left, top = map(math.floor, options.camera)
    return dataclasses.replace(framed, box=(left, top, left + width, top + height))


def _with_frames(options: Options, framed: Framing, fps: float, kind: str) -> tuple[Options, float]:
    """The length and the rate that give just the frames that were asked for."""
    if framed.lifetime and options.start is None:
        options = options.replace(start=1 / RATE)  # before its first tick, an effect shows nothing
    count, rest = options.frames or 1, (framed.lifetime or 0) - (options.start or 0)
    seconds = options.seconds or (rest if rest > 0 else count / fps)
    if count / seconds > (most := MAX_FPS.get(kind, math.inf)) + 1e-9:
        raise Error(
            f"--frames: {count} in {seconds:.2f} s is more than the {most} a second that this "
            "format holds. Ask for fewer."
        )
    with error_context("--frames"):
        return options.replace(seconds=seconds), count / seconds


def _times(
    framed: Framing, options: Options, fps: float, is_still: bool, is_effect: bool
) -> list[float]:
    first, seconds = framed.warm_up if options.start is None else options.start, options.seconds
    if seconds is None:
        seconds = ENDLESS_SECONDS if framed.lifetime is None else framed.lifetime - first
    if is_still:
        return [first + seconds / 3 if options.start is None and is_effect else first]
    count = max(1, round(seconds * fps))
    check_work((1, 1), 1, count, "")
    return frame_times(first, count, fps)


def _look(options: Options, kind: str) -> tuple[Any, PixelArt | None, PixelArt]:
    """A clip's background, trimmed frame and finish."""
    background = options.background or ((0, 0, 0, 255) if kind == "mp4" else CLEAR)
    needed: Any = "dither" if kind == "gif" and background[3] < 255 else None
    art = PixelArt(
        palette=options.palette,
        dither=options.dither,
        alpha=options.alpha or needed,
        outline=options.outline,
    )
    if background[3] and (options.outline or options.alpha):
        return background, art, PixelArt(palette=options.palette, alpha=needed)
    return background, None, art


def _aim(
    framed: Framing, fitted: Size, view: Size, options: Options
) -> tuple[Size, Callable[[float], Any], tuple[float, float]]:
    """A clip's view, camera and origin. In 3D, the effect is as large as suits `fitted`."""
    if not framed.z:
        left, top = framed.camera(view)
        return view, lambda _share: (left, top), (-left, -top)

    def camera(share: float) -> Any:
        yaw = options.yaw + options.turn * share
        return framed.orbit(fitted, yaw, options.pitch, taller=view[1] / fitted[1])

    x, y, _ = camera(0).project([(0, 0, 0)], view)[0]
    return view, camera, (round(x), round(y))


def _widened_in_3d(clip: Clip, framed: Framing, options: Options, margin: int) -> Clip:
    """Perspective makes near puffs large, so look at the frames through a wider window."""

    def seen_in(width: int, height: int) -> Clip:
        view, camera, origin = _aim(framed, clip.view, (width, height), options)
        return dataclasses.replace(clip, view=view, camera=camera, origin=origin)

    width, height = clip.view
    left, top, right, bottom = seen_in(2 * width, 2 * height).bounds() or (width, height) * 2
    across, down = max(width - left, right - width), max(height - top, bottom - height)
    return seen_in(max(width, 2 * (across + margin)), max(height, 2 * (down + margin)))


def check_work(
    size: Size, scale: int, frames: int, kind: str, max_pixels: float = MAX_PIXELS
) -> None:
    width, height = size[0] * scale, size[1] * scale
    side = webp.MAX_SIDE if kind == "webp" else MAX_SIDE
    if min(size) < 1 or max(width, height) > side or width * height > MAX_FRAME_PIXELS:
        raise Error(
            f"a frame of {width}x{height} is outside the limits: 1 to {side:,} a side, and "
            f"{MAX_FRAME_PIXELS:,} pixels. Change --size or --scale."
        )
    if frames > MAX_FRAMES:
        raise Error(
            f"{frames:,} frames pass the limit of {MAX_FRAMES:,} frames. Lower --seconds or --fps."
        )
    if frames * width * height > max_pixels:
        raise Error(
            f"{frames:,} frames of {width}x{height} pass the limit of {MAX_PIXELS:,} pixels in "
            "all. Lower --seconds, --fps or --size."
        )
