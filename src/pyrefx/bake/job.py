"""One source to one target: checks all that can be checked, and only then writes."""

import contextlib
import dataclasses
import os
import re
import stat
import warnings
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ..atomic_write import staged
from ..effects.base import Effect
from ..errors import Error, located, quote
from ..formats import apng, atlas, gif, godot, tileset, webp
from ..picture import MAX_SIDE
from . import sources
from .clip import Clip, Frame
from .framing import FURTHEST_BAKED
from .options import Options
from .shooting import shoot
from .targets import SHEETS, VIDEOS, Target

Progress = Callable[[float], object]

_NOT_TEXT = re.compile("[\0-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


class Written(NamedTuple):
    files: list[Path]
    summary: str


@dataclasses.dataclass(frozen=True)
class Job:
    source: sources.Source
    target: Target
    options: Options
    inputs: Sequence[Path] = ()
    """Other files than the source's own that must not be written over."""

    @property
    def name(self) -> str:
        source = self.source
        return f"fx.{type(source).__name__}" if isinstance(source, Effect) else str(source)

    def run(self, progress: Progress) -> Written:
        return self.write(*sources.load(self.source, self.options), progress)

    def write(self, subject: Any, inputs: Sequence[Path], progress: Progress) -> Written:
        """`subject` is the source, loaded; or anything else that can be shot."""
        kind, inputs = self.target.format, [*inputs, *self.inputs]
        _check_files(self.target.files(1), inputs)
        self._check_companion()
        clip = shoot(subject, self.options, kind)
        if clip.cut_off:
            warnings.warn(
                f"{self.name}: particles fly more than {FURTHEST_BAKED:,} pixels away, and are cut "
                "off there. Give a size, or shorten their life.",
                stacklevel=1,
            )
        files = self.target.files(len(clip))
        _check_files(files, inputs)
        sheet = self._lay_out(clip, files[0].name) if kind in SHEETS else None
        with located(self.target):
            self.target.folder.mkdir(parents=True, exist_ok=True)
            with staged(files) as parts:
                if sheet:
                    self._write_sheet(parts, sheet, _watched(clip, progress))
                else:
                    _write(parts, kind, clip, progress)
            if kind == "frames" and (stale := self.target.frame(len(clip))).exists():
                warnings.warn(f"{stale} and any after it are from an earlier render.", stacklevel=1)
        return Written(files, self._summary(files, clip))

    def _check_companion(self) -> None:
        """A sheet has a second file, which the user did not name and may not expect."""
        files = self.target.files(1)
        there = [path for path in files if path.exists()]
        if len(files) == 2 and len(there) == 1 and str(there[0]) != str(self.target):
            with located(there[0]):
                if not atlas.is_ours(there[0]):
                    raise Error(f"would be replaced along with {self.target}. Choose another name.")

    def _lay_out(self, clip: Clip, image: str) -> atlas.Atlas:
        options, scale = self.options, clip.scale
        tag = self.target.head if options.tag is None else options.tag
        for place, name in (self.target, image), ("--tag", tag):
            if not name.strip() or _NOT_TEXT.search(name):
                raise Error(
                    f"{place}: {quote(name)} is empty or has control characters. Rename it."
                )
        whole = clip.view[0] * scale, clip.view[1] * scale
        # A tile fills its cell from the bottom left.
        x, y = (0, clip.view[1]) if self.target.format == "tsx" else clip.origin
        sheet = atlas.Atlas(
            image,
            tag,
            len(clip),
            clip.fps,
            clip.repeats,
            whole,
            clip.box,
            options.pivot or (x * scale, y * scale),
            options.padding,
            options.extrude,
        )
        sheet = dataclasses.replace(
            sheet, columns=min(options.columns or sheet.squarest, len(clip))
        )
        if max(sheet.size) > MAX_SIDE:
            raise Error(
                f"{self.target}: a sheet of {sheet.size[0]}x{sheet.size[1]} is past the "
                f"{MAX_SIDE:,} pixels a side that engines load. "
                + "Change --columns. " * bool(options.columns)
                + "Lower --seconds, --fps, --scale or --size, or add --trim."
            )
        return sheet

    def _write_sheet(self, parts: list[Path], sheet: atlas.Atlas, frames: Iterator[Frame]) -> None:
        with parts[0].open("xb") as file:
            atlas.write_image(file, sheet, frames)
        if self.target.format == "tres":
            parts[1].write_bytes(godot.as_resource(sheet))
        elif self.target.format == "tsx":
            parts[1].write_bytes(tileset.as_tsx(sheet))
        else:
            parts[1].write_bytes(atlas.as_json(sheet, self.options.json == "array"))

    def _summary(self, files: list[Path], clip: Clip) -> str:
        names = f"{files[0]} to {files[-1].name}" if self.target.digits else files[0]
        size = clip.size
        if self.target.format in SHEETS:
            names = f"{files[0]} and {files[1].name}"
        elif self.target.format in VIDEOS:
            from ..formats import video

            size = video.stored_size(self.target.format, size)
        return f"{names} ({size[0]}x{size[1]}{f', {len(clip)} frames' * (len(clip) > 1)})"


def _watched(clip: Clip, progress: Progress) -> Iterator[Frame]:
    for number, frame in enumerate(clip, 1):
        yield frame
        progress(number / len(clip))


def _write(parts: list[Path], kind: str, clip: Clip, progress: Progress) -> None:
    frames = _watched(clip, progress)
    if kind in ("png", "frames"):
        for part, frame in zip(parts, frames, strict=True):
            atlas.save_png(part, frame)
    elif kind in VIDEOS:
        from ..formats import video

        alpha: video.Alpha = "premultiplied" if clip.premultiplied else "straight"
        opaque = clip.background[3] == 255
        video.write(parts[0], frames, kind, clip.size, clip.fps, None if opaque else alpha)
    else:
        with parts[0].open("xb") as file:
            if kind == "gif":
                gif.write(file, lambda: clip, len(clip), clip.fps, progress=progress)
            else:
                (apng if kind == "apng" else webp).write(file, frames, len(clip), clip.fps)


def _check_files(files: Sequence[Path], inputs: Sequence[Path]) -> None:
    def identity(path: Path) -> tuple[int, int]:
        return path.stat().st_dev, path.stat().st_ino

    kept = {identity(path) for path in inputs if os.path.exists(path)}  # noqa: PTH110 (never raises)
    for path in files:
        # From Python 3.14, `exists` would hide a name that is too long.
        with located(path), contextlib.suppress(FileNotFoundError):
            if not stat.S_ISREG(path.stat().st_mode):
                raise Error("is a folder or a device, not a file. Choose another name.")
            if identity(path) in kept:
                raise Error("is one of the inputs, and would be lost. Choose another name.")
