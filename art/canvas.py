"""A small picture whose pixels are palette letters; 0 is transparent."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from palette import DARKER, LIGHTER, RGBA
from PIL import Image, ImageDraw

Point = tuple[float, float]
Box = tuple[int, int, int, int]


def chance(*keys: np.ndarray | int) -> np.ndarray:
    """A repeatable number from 0 to 1 for each combination of whole numbers."""
    mixed = np.int64(12345)
    for key in keys:
        mixed = ((mixed ^ np.int64(key)) * 1540483477 + 97) & 0x7FFFFFFF
        mixed = ((mixed ^ (mixed >> 15)) * 668265261) & 0x7FFFFFFF
        mixed ^= mixed >> 13
    return mixed / 2**31


def shift(mask: np.ndarray, dx: int, dy: int) -> np.ndarray:
    height, width = mask.shape
    pad = max(abs(dx), abs(dy))
    return np.pad(mask, pad)[pad - dy : pad - dy + height, pad - dx : pad - dx + width]


def tones(ramp: str, level: np.ndarray) -> np.ndarray:
    return np.frombuffer(ramp.encode(), np.uint8)[np.clip(level, 0, len(ramp) - 1).astype(int)]


class Canvas:
    def __init__(self, width: int, height: int) -> None:
        self.width = width
        self.height = height
        self.pixels = np.zeros((height, width), np.uint8)
        self.y, self.x = np.indices((height, width))

    @classmethod
    def of(cls, pixels: np.ndarray) -> "Canvas":
        canvas = cls(pixels.shape[1], pixels.shape[0])
        canvas.pixels[:] = pixels
        return canvas

    @property
    def opaque(self) -> np.ndarray:
        return self.pixels > 0

    def box(self, x: int, y: int, width: int, height: int) -> np.ndarray:
        return (self.x >= x) & (self.x < x + width) & (self.y >= y) & (self.y < y + height)

    def oval(self, x: float, y: float, rx: float, ry: float) -> np.ndarray:
        return np.hypot((self.x + 0.5 - x) / rx, (self.y + 0.5 - y) / ry) <= 1

    def polygon(self, *points: Point) -> np.ndarray:
        image = Image.new("1", (self.width, self.height))
        ImageDraw.Draw(image).polygon(points, fill=1)
        return np.array(image)

    def line(self, *points: Point, width: int = 1) -> np.ndarray:
        image = Image.new("1", (self.width, self.height))
        ImageDraw.Draw(image).line(points, fill=1, width=width)
        return np.array(image)

    def fill(self, mask: np.ndarray, color: str | np.ndarray) -> None:
        self.pixels[mask] = ord(color) if isinstance(color, str) else color[mask]

    def rect(self, x: int, y: int, width: int, height: int, color: str) -> None:
        self.fill(self.box(x, y, width, height), color)

    def bevel(self, mask: np.ndarray, ramp: str) -> None:
        """Fill with the middle of three colours, lit on the upper left."""
        self.fill(mask, ramp[1])
        self.fill(mask & ~(shift(mask, 1, 0) & shift(mask, 0, 1)), ramp[2])
        self.fill(mask & ~(shift(mask, -1, 0) & shift(mask, 0, -1)), ramp[0])

    def darken(self, mask: np.ndarray) -> None:
        self.pixels[mask] = DARKER[self.pixels[mask]]

    def lighten(self, mask: np.ndarray) -> None:
        self.pixels[mask] = LIGHTER[self.pixels[mask]]

    def paste(self, other: "Canvas", x: int, y: int) -> None:
        rows, columns = np.nonzero(other.pixels)
        inside = (rows + y >= 0) & (rows + y < self.height)
        inside &= (columns + x >= 0) & (columns + x < self.width)
        rows, columns = rows[inside], columns[inside]
        self.pixels[rows + y, columns + x] = other.pixels[rows, columns]

    def swapped(self, old: str, new: str) -> "Canvas":
        table = np.frombuffer(bytes.maketrans(old.encode(), new.encode()), np.uint8)
        return Canvas.of(table[self.pixels])

    def flipped(self) -> "Canvas":
        return Canvas.of(self.pixels[:, ::-1])

    def outlined(self, color: str = "") -> "Canvas":
        """One pixel larger all round. With no colour, the line is a shade of what it touches."""
        inner = np.pad(self.pixels, 1)
        result = Canvas.of(inner)
        for dx, dy in ((0, 1), (1, 0), (-1, 0), (0, -1)):
            beside = shift(inner, dx, dy)
            shade = DARKER[DARKER[DARKER[beside]]]
            result.fill((beside > 0) & ~result.opaque, color or shade)
        return result

    def trimmed(self) -> "Canvas":
        rows, columns = np.nonzero(self.pixels)
        return Canvas.of(
            self.pixels[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]
        )

    def image(self) -> Image.Image:
        return Image.fromarray(RGBA[self.pixels])


def sprite(text: str) -> Canvas:
    """Rows of palette letters, parted by white space; a dot is transparent."""
    rows = text.split()
    width = max(map(len, rows))
    codes = [list(row.ljust(width, ".").replace(".", "\0").encode()) for row in rows]
    return Canvas.of(np.array(codes, np.uint8))


def sheet(pictures: Sequence[Canvas], columns: int) -> Canvas:
    width, height = pictures[0].width, pictures[0].height
    result = Canvas(width * columns, height * -(-len(pictures) // columns))
    for at, picture in enumerate(pictures):
        result.paste(picture, at % columns * width, at // columns * height)
    return result


@dataclass
class Prop:
    """A piece of scenery. It is placed by the middle of its bottom edge."""

    picture: Canvas
    footprint: tuple[int, int] | None = None  # The width and depth of the solid part.
    shadow: bool = True
    effects: list[tuple[str, int, int]] = field(default_factory=list)  # In picture pixels.
    later_frames: list[Canvas] = field(default_factory=list)
