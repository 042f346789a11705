"""Writes a sprite sheet: frames in a grid, and JSON about them as Aseprite writes it."""

import json
import math
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from PIL import Image

from ... import __version__
from ...assets.image import MAX_SIDE
from ...core.geometry import Box
from .frame_diff import Frame, delays


@dataclass(frozen=True)
class Atlas:
    """What an engine has to know about a sheet."""

    image: str
    """The picture's file name."""
    tag: str
    count: int
    fps: float
    repeats: bool
    whole: tuple[int, int]
    """A frame's size before it was trimmed."""
    kept: Box
    """The part of each frame that is stored."""
    pivot: tuple[float, float]
    """From the top left of a whole frame."""
    padding: int = 0
    extrude: int = 0
    columns: int = 1

    @property
    def cell(self) -> tuple[int, int]:
        return self.kept[2] - self.kept[0], self.kept[3] - self.kept[1]

    @property
    def step(self) -> tuple[int, int]:
        """From one frame to the next, across and down."""
        gap = 2 * self.extrude + self.padding
        return self.cell[0] + gap, self.cell[1] + gap

    @property
    def size(self) -> tuple[int, int]:
        rows = -(-self.count // self.columns)
        return self.columns * self.step[0] - self.padding, rows * self.step[1] - self.padding

    @property
    def squarest(self) -> int:
        """The number of columns that makes it about square, and within the limit if any does."""
        across, down = self.step
        fewest = -(-self.count // max(1, (MAX_SIDE + self.padding) // down))
        most = (MAX_SIDE + self.padding) // across
        ideal = math.ceil(math.sqrt(self.count * down / across))
        return max(1, min(max(ideal, fewest), most, self.count))

    @property
    def milliseconds(self) -> list[int]:
        return [delay for _, delay in zip(range(self.count), delays(self.fps, 1000), strict=False)]

    def corner(self, number: int) -> tuple[int, int]:
        row, column = divmod(number, self.columns)
        return column * self.step[0] + self.extrude, row * self.step[1] + self.extrude


def write_image(file: BinaryIO, atlas: Atlas, frames: Iterable[Frame]) -> None:
    sheet, edge = np.zeros((atlas.size[1], atlas.size[0], 4), np.uint8), atlas.extrude
    for number, frame in enumerate(frames):
        left, top = (place - edge for place in atlas.corner(number))
        wide = np.pad(frame, ((edge, edge), (edge, edge), (0, 0)), "edge")
        sheet[top : top + wide.shape[0], left : left + wide.shape[1]] = wide
    save_png(file, sheet)


def save_png(file: Path | BinaryIO, pixels: Frame) -> None:
    Image.fromarray(pixels).save(file, "PNG")


def as_json(atlas: Atlas, listed: bool) -> bytes:
    """Frames are named by their numbers, which is how Phaser finds those of a tag."""
    (width, height), (x, y) = atlas.whole, atlas.pivot
    frames = {
        str(number): {
            "frame": _box(*atlas.corner(number), *atlas.cell),
            "rotated": False,
            "trimmed": atlas.cell != atlas.whole,
            "spriteSourceSize": _box(*atlas.kept[:2], *atlas.cell),
            "sourceSize": {"w": width, "h": height},
            "pivot": {"x": x / width, "y": y / height},  # TexturePacker's, which Phaser reads
            "duration": duration,
        }
        for number, duration in enumerate(atlas.milliseconds)
    }
    tag = {"name": atlas.tag, "from": 0, "to": atlas.count - 1, "direction": "forward"}
    key = {"frame": 0, "bounds": _box(0, 0, width, height), "pivot": {"x": x, "y": y}}
    tree: dict[str, Any] = {
        "frames": [{"filename": name} | each for name, each in frames.items()]
        if listed
        else frames,
        "meta": {
            "app": "pyrefx",
            "version": __version__,
            "image": atlas.image,
            "format": "RGBA8888",
            "size": {"w": atlas.size[0], "h": atlas.size[1]},
            "scale": "1",
            "frameTags": [tag if atlas.repeats else tag | {"repeat": "1"}],
            "layers": [],
            "slices": [{"name": "pivot", "color": "#0000ffff", "keys": [key]}],
        },
    }
    return json.dumps(tree, indent=1).encode() + b"\n"


def _box(x: int, y: int, width: int, height: int) -> dict[str, int]:
    return {"x": x, "y": y, "w": width, "h": height}
