"""Figures: animated pictures that stand anywhere, such as actors and a map's tile objects."""

import math
from collections.abc import Sequence

import numpy as np
import numpy.typing as npt

from ...assets.image import premultiplied
from ...native.jit import FLOAT, INT, array, inline, int64, kernel
from ...native.memory import address_of, array_at, start_of
from ...native.simd import maximum, minimum
from ..canvas import DrawItem
from ..draw_list import DrawList, is_near, shown_pixels
from ..primitives import Record, Records
from . import blit
from .blit import Sprite, SpriteFrame, extent

_FIGURE_BYTES, _FRAME_BYTES = Sprite.itemsize, SpriteFrame.itemsize


class TrimmedFrame:
    """An RGBA picture, ready to paint: premultiplied, and without its clear border."""

    def __init__(self, pixels: npt.NDArray[np.uint8], is_premultiplied: bool = False) -> None:
        shown = pixels.max(axis=2) if is_premultiplied else pixels[..., 3]
        rows, columns = (np.flatnonzero(shown.any(axis=axis)) for axis in (1, 0))
        self.size = pixels.shape[1], pixels.shape[0]
        self.box = (0, 0, 0, 0)
        if len(rows):
            self.box = int(columns[0]), int(rows[0]), int(columns[-1]) + 1, int(rows[-1]) + 1
        left, top, right, bottom = self.box
        trimmed = pixels[top:bottom, left:right]
        self.pixels = trimmed.copy() if is_premultiplied else premultiplied(trimmed)
        self.words = address_of(self.pixels), left, top, right - left, bottom - top


class AnimationClip:
    """Pictures that show in turn, each for its own seconds. Keep it while a figure shows it."""

    def __init__(
        self, trimmed_frames: Sequence[TrimmedFrame], durations: Sequence[float] = (1,)
    ) -> None:
        self.trimmed_frames = trimmed_frames
        self.frames = np.array([(*each.words, 0) for each in trimmed_frames], SpriteFrame)
        self.frames["end"] = np.cumsum(durations)
        boxes = [each.box for each in trimmed_frames if each.box[2]] or [(0, 0, 0, 0)]
        lefts, tops, rights, bottoms = zip(*boxes, strict=True)
        box = min(lefts), min(tops), max(rights), max(bottoms)
        self.words = address_of(self.frames), len(trimmed_frames), *box
        """For the fields of a figure that `ANIMATION_CLIP` names."""


ANIMATION_CLIP = list(Sprite.dtype.names or ())[:6]

PLAIN = np.zeros((), Sprite)
"""A figure to start from: untinted, upright, and with its picture's top left at its position."""
PLAIN["tint"], PLAIN["speed"], PLAIN["xx"], PLAIN["yy"] = 0xFFFFFFFF, 1, 1, 1


@inline
def frame_number(figure: Record, time: float) -> int:
    """Which of its animation clip's frames a figure shows."""
    frames, last = array_at(figure.frames, figure.count, SpriteFrame), figure.count - 1
    length = figure.delay * figure.count if figure.delay else frames[last].end
    elapsed = (time - figure.start) * figure.speed + 1e-7
    if length <= 0 or (figure.once and elapsed >= length):
        return last if figure.once else 0
    elapsed -= math.floor(elapsed / length) * length
    if figure.delay:
        return minimum(int64(elapsed / figure.delay), last)
    low, high = 0, last
    while low < high:
        middle = low + high >> 1
        if frames[middle].end <= elapsed:
            low = middle + 1
        else:
            high = middle
    return low


@inline
def place_item(figure: Record, item: Record, x: int, y: int) -> None:
    """Give an item a figure's box, on a canvas whose top left is at (x, y)."""
    west, north, east, south = extent(figure)
    x, y = math.floor(figure.x) - x, math.floor(figure.y) - y
    item.left, item.right = x + west, x + east
    item.top, item.bottom = y + north, y + south
    item.ground_y, item.flags = y + math.floor(figure.ground_y), figure.flags


@kernel(array(Sprite), array(np.int64), array(DrawItem), *[INT] * 8, FLOAT)
def _list(
    figures: Records,
    rows: npt.NDArray[np.int64],
    items: Records,
    count: int,
    rasterizer: int,
    sort_key: int,
    x: int,
    y: int,
    width: int,
    height: int,
    reach: int,
    time: float,
) -> tuple[int, int]:
    work = 0
    for i in range(len(rows)):
        figure, item = figures[rows[i]], items[count]
        place_item(figure, item, x, y)
        shown = shown_pixels(item, width, height)
        if figure.tint >> 24 and figure.right and (shown or is_near(item, width, height, reach)):
            item.rasterizer, item.place = rasterizer, start_of(figures) + rows[i] * _FIGURE_BYTES
            item.batch = figure.frames + frame_number(figure, time) * _FRAME_BYTES
            item.sort_key = sort_key + figure.sort_key
            item.depth = (math.floor(figure.y) + figure.ground_y) * figure.y_sorted + figure.depth
            count, work = count + 1, work + shown
    return count, work


def add_sprites(
    draw_list: DrawList, figures: Records, rows: npt.NDArray[np.int64], sort_key: int
) -> None:
    """List those of these rows that the view needs, in this order."""
    draw_list.reserve(len(rows))
    view = (
        draw_list.x,
        draw_list.y,
        draw_list.width,
        draw_list.height,
        draw_list.reach,
        draw_list.time,
    )
    rasterizer = blit.paint.address
    draw_list.added(
        *_list.run(figures, rows, draw_list.items, draw_list.count, rasterizer, sort_key, *view)
    )


@kernel(array(Sprite))
def keep_order(figures: Records) -> None:
    """Raise the depths of upright figures until each is drawn over the earlier ones that it
    overlaps."""
    for i in range(len(figures)):
        own = figures[i]
        x, y = math.floor(own.x), math.floor(own.y)
        for j in range(i):
            other = figures[j]
            dx, dy = math.floor(other.x) - x, math.floor(other.y) - y
            across = dx + other.left < own.right and dx + other.right > own.left
            if across and dy + other.top < own.bottom and dy + other.bottom > own.top:
                own.depth = maximum(own.depth, dy + other.ground_y + other.depth - own.ground_y)


KERNELS = _list, keep_order, blit.paint
