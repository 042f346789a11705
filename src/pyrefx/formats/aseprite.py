"""The JSON that Aseprite and TexturePacker write beside a sprite sheet."""

import json
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import msgspec
import numpy as np
import numpy.typing as npt

from ..errors import Error, located, quote, suggest
from ..files import as_path, read_bytes
from ..picture import MAX_CELLS, MAX_SIDE, as_picture

MAX_FRAMES = 65536
MAX_TAGGED = 1 << 22
"""The most frames in all of a sheet's tags together."""

DIRECTIONS = ("forward", "reverse", "pingpong", "pingpong_reverse")

Pixels = npt.NDArray[np.uint8]
_Side = Annotated[int, msgspec.Meta(ge=0, le=MAX_SIDE)]
_Place = Annotated[float, msgspec.Meta(ge=-1e9, le=1e9)]


class _Size(msgspec.Struct, frozen=True):
    w: _Side
    h: _Side


class _Box(_Size, frozen=True):
    x: int
    y: int


class _Point(msgspec.Struct):
    x: _Place
    y: _Place


class _Frame(msgspec.Struct, rename="camel"):
    frame: _Box
    rotated: bool = False
    sprite_source_size: _Box | None = None
    source_size: _Size | None = None
    duration: Annotated[float, msgspec.Meta(ge=0, le=1e9)] | None = None


class _Tag(msgspec.Struct, rename={"first": "from", "last": "to"}):
    name: str
    first: int
    last: int
    direction: str = "forward"
    repeat: Annotated[int, msgspec.Meta(ge=0, le=65535)] = 0


class _Key(msgspec.Struct):
    bounds: _Point
    pivot: _Point | None = None


class _Slice(msgspec.Struct):
    keys: list[_Key] = []


class _Meta(msgspec.Struct, rename="camel"):
    image: str = ""
    frame_tags: list[_Tag] = []
    slices: list[_Slice] = []


class _File(msgspec.Struct):
    frames: Annotated[list[_Frame], msgspec.Meta(min_length=1, max_length=MAX_FRAMES)]
    meta: _Meta = msgspec.field(default_factory=_Meta)


class Contents(NamedTuple):
    """What a file holds. `SpriteSheet` describes each part."""

    frames: list[Pixels]
    durations: list[float]
    tags: dict[str, tuple[int, ...]]
    stops: dict[str, int]
    pivot: tuple[float, float] | None
    files: tuple[Path, ...]


def read(path: Path, delay: float) -> Contents:
    """The sheet that a JSON file describes. A frame with no duration lasts `delay` seconds."""
    file = _parse(read_bytes(path, 64 << 20))
    image = _find_image(path, file.meta.image)
    frames = _cut_all(file.frames, as_picture(image).pixels, image.name)
    durations = [delay if f.duration is None else f.duration / 1000 for f in file.frames]
    if sum(max(tag.last - tag.first + 1, 0) for tag in file.meta.frame_tags) > MAX_TAGGED:
        raise Error(f"its tags hold more than {MAX_TAGGED:,} frames in all. Split the sheet.")
    tags: dict[str, tuple[int, ...]] = {}
    stops = {}
    for tag in file.meta.frame_tags:
        if tag.name not in tags:
            with located(f"tag {quote(tag.name)}"):
                tags[tag.name], steps = _unroll(tag, len(frames))
            if tag.repeat:
                stops[tag.name] = steps
    pivots = (
        (key.bounds.x + key.pivot.x, key.bounds.y + key.pivot.y)
        for part in file.meta.slices
        for key in part.keys
        if key.pivot
    )
    files = path.absolute(), image.absolute()
    return Contents(frames, durations, tags, stops, next(pivots, None), files)


def _parse(data: bytes) -> _File:
    try:
        tree = json.loads(data, object_pairs_hook=_listing_frames)
    except (ValueError, RecursionError) as error:
        raise Error(f"is not JSON ({error}). Export it again, in UTF-8.") from None
    try:
        return msgspec.convert(tree, _File, strict=False)  # `repeat` is written as text
    except (msgspec.ValidationError, UnicodeError) as error:
        raise Error(
            f"is not a sprite sheet's data: {error}. "
            "In Aseprite, use File > Export > Export Sprite Sheet, with JSON Data."
        ) from None


def _listing_frames(pairs: list[tuple[str, Any]]) -> Any:
    """A hash of frames becomes a list, which also keeps frames that share a name."""
    if pairs and all(isinstance(value, dict) and "frame" in value for _, value in pairs):
        return [value for _, value in pairs]
    return dict(pairs)


def _find_image(path: Path, named: str) -> Path:
    """The picture as named or, since that may be a path on another machine, beside the JSON."""
    places = [path.with_suffix(".png")]
    if named:
        places = [path.parent / as_path(named), path.parent / as_path(named).name, *places]
    if places[0].is_file():
        return places[0]
    beside = {other.name.casefold(): other for other in path.parent.iterdir()}
    for place in places[-2:]:
        if place.is_file():
            return place
        if place.name.casefold() in beside:
            return beside[place.name.casefold()]
    raise Error(f"its picture {quote(named or places[0].name)} is missing. Put it beside the JSON.")


def _cut_all(frames: list[_Frame], sheet: Pixels, name: str) -> list[Pixels]:
    """Frames that differ only in their duration share one array."""
    keys = [(f.frame, f.rotated, f.sprite_source_size, f.source_size) for f in frames]
    sizes = [whole or box for box, _, _, whole in set(keys)]
    if sum(size.w * size.h for size in sizes) > MAX_CELLS:
        raise Error(f"its frames hold more than {MAX_CELLS:,} pixels in all. Split the sheet.")
    cut = {}
    for number, (key, frame) in enumerate(zip(keys, frames, strict=True)):
        if key not in cut:
            with located(f"frame {number}"):
                cut[key] = _untrimmed(_stored(frame, sheet, name), frame)
    return [cut[key] for key in keys]


def _stored(frame: _Frame, sheet: Pixels, name: str) -> Pixels:
    box = frame.frame
    width, height = (box.h, box.w) if frame.rotated else (box.w, box.h)
    if not (0 <= box.x <= sheet.shape[1] - width and 0 <= box.y <= sheet.shape[0] - height):
        raise Error(
            f"{width}x{height} at ({box.x}, {box.y}) reaches outside {name}, which is "
            f"{sheet.shape[1]}x{sheet.shape[0]}. Export the JSON and the picture together."
        )
    pixels = sheet[box.y : box.y + height, box.x : box.x + width]
    return np.rot90(pixels) if frame.rotated else pixels  # stored a quarter turn clockwise


def _untrimmed(pixels: Pixels, frame: _Frame) -> Pixels:
    box = frame.frame
    kept = frame.sprite_source_size or _Box(box.w, box.h, 0, 0)
    whole = frame.source_size or box
    if min(whole.w, whole.h) < 1:
        raise Error("has no width or no height. Export the sheet again.")
    # Aseprite counts its inner padding, equal on all sides, in `frame` alone.
    padding = (box.w - kept.w) // 2 if box.w - kept.w == box.h - kept.h > 0 else 0
    left, top = kept.x - padding, kept.y - padding
    restored = np.zeros((whole.h, whole.w, 4), np.uint8)
    x0, x1 = max(left, 0), min(left + box.w, whole.w)
    y0, y1 = max(top, 0), min(top + box.h, whole.h)
    if x0 < x1 and y0 < y1:
        restored[y0:y1, x0:x1] = pixels[y0 - top : y1 - top, x0 - left : x1 - left]
    return restored


def _unroll(tag: _Tag, count: int) -> tuple[tuple[int, ...], int]:
    """One cycle of a tag, and how many frames its repeats show."""
    direction = tag.direction.strip().lower()
    if direction not in DIRECTIONS:
        raise Error(f"{quote(tag.direction)} is not a direction. {suggest(direction, DIRECTIONS)}")
    if not 0 <= tag.first <= tag.last < count:
        raise Error(
            f"runs from frame {tag.first} to {tag.last}, but the frames are 0 to {count - 1}. "
            "Export all frames, without Ignore Empty."
        )
    run = tuple(range(tag.first, tag.last + 1))[:: -1 if direction.endswith("reverse") else 1]
    if direction.startswith("pingpong") and len(run) > 1:  # each way counts as one repeat
        return run + run[-2:0:-1], 1 + tag.repeat * (len(run) - 1)
    return run, tag.repeat * len(run)
