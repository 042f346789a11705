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
    """The layout of a sprite sheet: all that a game engine needs to find and play its frames."""

    image: str
    """The picture's file name."""
    tag: str
    """The animation's name."""
    count: int
    fps: float
    repeats: bool
    source_size: tuple[int, int]
    """A frame's size before it was trimmed."""
    trimmed_box: Box
    """The part of each frame that is stored."""
    pivot: tuple[float, float]
    """The anchor, from the top left of an untrimmed frame."""
    padding: int = 0
    """Clear pixels between frames."""
    extrude: int = 0
    """How many pixels each frame's edge is repeated outwards by."""
    columns: int = 1

    @property
    def cell_size(self) -> tuple[int, int]:
        return self.trimmed_box[2] - self.trimmed_box[0], self.trimmed_box[3] - self.trimmed_box[1]

    @property
    def stride(self) -> tuple[int, int]:
        """The pixels from one column to the next, and from one row to the next."""
        gap = 2 * self.extrude + self.padding
        return self.cell_size[0] + gap, self.cell_size[1] + gap

    @property
    def size(self) -> tuple[int, int]:
        rows = -(-self.count // self.columns)
        return self.columns * self.stride[0] - self.padding, rows * self.stride[1] - self.padding

    @property
    def squarest(self) -> int:
        """The number of columns that makes the sheet about square, within the limit if possible."""
        dx, dy = self.stride
        fewest = -(-self.count // max(1, (MAX_SIDE + self.padding) // dy))
        most = (MAX_SIDE + self.padding) // dx
        ideal = math.ceil(math.sqrt(self.count * dy / dx))
        return max(1, min(max(ideal, fewest), most, self.count))

    @property
    def durations(self) -> list[int]:
        """Each frame's length in milliseconds."""
        return [delay for _, delay in zip(range(self.count), delays(self.fps, 1000), strict=False)]

    def corner(self, number: int) -> tuple[int, int]:
        """The top left of a frame in the sheet."""
        row, column = divmod(number, self.columns)
        return column * self.stride[0] + self.extrude, row * self.stride[1] + self.extrude


def write_image(file: BinaryIO, atlas: Atlas, frames: Iterable[Frame]) -> None:
    sheet, edge = np.zeros((atlas.size[1], atlas.size[0], 4), np.uint8), atlas.extrude
    for number, frame in enumerate(frames):
        left, top = (coordinate - edge for coordinate in atlas.corner(number))
        extruded = np.pad(frame, ((edge, edge), (edge, edge), (0, 0)), "edge")
        sheet[top : top + extruded.shape[0], left : left + extruded.shape[1]] = extruded
    save_png(file, sheet)


def save_png(file: Path | BinaryIO, pixels: Frame) -> None:
    Image.fromarray(pixels).save(file, "PNG")


def as_json(atlas: Atlas, as_array: bool) -> bytes:
    """Frames are named by their numbers, which is how Phaser finds those of a tag."""
    (width, height), (x, y) = atlas.source_size, atlas.pivot
    frames = {
        str(number): {
            "frame": _box(*atlas.corner(number), *atlas.cell_size),
            "rotated": False,
            "trimmed": atlas.cell_size != atlas.source_size,
            "spriteSourceSize": _box(*atlas.trimmed_box[:2], *atlas.cell_size),
            "sourceSize": {"w": width, "h": height},
            "pivot": {"x": x / width, "y": y / height},  # TexturePacker's, which Phaser reads
            "duration": duration,
        }
        for number, duration in enumerate(atlas.durations)
    }
    tag = {"name": atlas.tag, "from": 0, "to": atlas.count - 1, "direction": "forward"}
    key = {"frame": 0, "bounds": _box(0, 0, width, height), "pivot": {"x": x, "y": y}}
    tree: dict[str, Any] = {
        "frames": [{"filename": name} | each for name, each in frames.items()]
        if as_array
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
