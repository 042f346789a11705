"""The table behind a scene's actors, and their pictures."""

import copy
import math
import weakref
from typing import Any

import numpy as np

from ..assets.image import MAX_SIDE, PictureLike
from ..assets.mask import as_art
from ..assets.sprite_sheet import SpriteSheet
from ..draw import renderer
from ..draw.canvas import ItemFlag
from ..draw.draw_list import DrawList
from ..draw.primitives import Records
from ..draw.sprites import animation
from ..draw.sprites.animation import PLAIN, AnimationClip, TrimmedFrame
from ..native.jit import FLOAT, INT, array, kernel

STANDING = PLAIN.copy()
STANDING["y_sorted"], STANDING["moved"] = 1, -math.inf
STANDING["flags"] = ItemFlag.REFLECTED | ItemFlag.CASTS_SHADOW | ItemFlag.FOOTSTEPS | ItemFlag.ACTOR

_KEPT_ANIMATION_CLIPS = 256
"""For each sheet. A game may make up a new list of frames each time that it plays one."""

_animation_clips: "weakref.WeakKeyDictionary[SpriteSheet, tuple[list[TrimmedFrame], dict[Any, AlignedAnimationClip]]]"
_animation_clips = weakref.WeakKeyDictionary()
_sheets: "weakref.WeakValueDictionary[Any, SpriteSheet]" = weakref.WeakValueDictionary()


@kernel(array(PLAIN.dtype), INT, FLOAT)
def frame_shown(table: Records, row: int, time: float) -> int:
    return animation.frame_number(table[row], time)


KERNELS = frame_shown, *animation.KERNELS, *renderer.KERNELS


def sheet_of(art: SpriteSheet | PictureLike) -> SpriteSheet:
    """A sheet itself, or that of a `.json`; or one of a picture, which equal pictures share."""
    read = as_art(art)
    if isinstance(read, SpriteSheet):
        return read
    return _sheets.get(read) or _sheets.setdefault(read, SpriteSheet.load(read))


class AlignedAnimationClip(AnimationClip):
    """Frames of a sheet, moved so that their pivots coincide at `pivot`."""

    def __init__(
        self, sheet: SpriteSheet, trimmed_frames: list[TrimmedFrame], frames: tuple[int, ...]
    ) -> None:
        pivots = [
            sheet.pivots[n] or (trimmed_frames[n].size[0] / 2, trimmed_frames[n].size[1])
            for n in frames
        ]
        self.pivot = x, y = max(x for x, _ in pivots), max(y for _, y in pivots)
        self.has_pivot = any(sheet.pivots[n] for n in frames)
        moved = [
            _moved(
                trimmed_frames[n], min(round(x - own_x), MAX_SIDE), min(round(y - own_y), MAX_SIDE)
            )
            for n, (own_x, own_y) in zip(frames, pivots, strict=True)
        ]
        super().__init__(moved, [sheet.durations[n] for n in frames])


def _moved(trimmed_frame: TrimmedFrame, dx: int, dy: int) -> TrimmedFrame:
    """A trimmed frame that shares these pixels, further right and down."""
    if not (dx or dy) or not trimmed_frame.pixels.size:
        return trimmed_frame
    moved, (left, top, right, bottom) = copy.copy(trimmed_frame), trimmed_frame.box
    moved.box = left + dx, top + dy, right + dx, bottom + dy
    moved.words = trimmed_frame.words[0], left + dx, top + dy, right - left, bottom - top
    return moved


def animation_clip_of(sheet: SpriteSheet, frames: tuple[int, ...]) -> AlignedAnimationClip:
    if sheet not in _animation_clips:
        trimmed_frames = {id(frame): TrimmedFrame(frame) for frame in sheet.frames}
        _animation_clips[sheet] = [trimmed_frames[id(frame)] for frame in sheet.frames], {}
    all_frames, animation_clips = _animation_clips[sheet]
    if frames not in animation_clips:
        if len(animation_clips) >= _KEPT_ANIMATION_CLIPS:
            animation_clips.clear()
        animation_clips[frames] = AlignedAnimationClip(sheet, all_frames, frames)
    return animation_clips[frames]


class ActorTable:
    """Actors keep their row of `sprites` for life. The other arrays are views of it."""

    def __init__(self) -> None:
        self.actors: dict[int, Any] = {}
        """By row, in the order that they came."""
        self.animation_clips: dict[int, AlignedAnimationClip] = {}
        """By row. They own the memory that `sprites` points to."""
        self.unfinished: dict[int, bool] = {}
        """The rows of actors that are half added or half removed, for `repair` to drop."""
        self._free: list[int] = []
        self._rows: Any = None
        self._hold(np.zeros(0, PLAIN.dtype))

    def _hold(self, table: Records) -> None:
        views = table, table["x"], table["y"], table["moved"], table[animation.ANIMATION_CLIP]
        self.sprites, self.x, self.y, self.moved, self._animation_clip_fields = views

    def show(self, row: int, animation_clip: AlignedAnimationClip) -> None:
        """One statement swaps the address and its owner, so no exception can come between them."""
        self._animation_clip_fields[row], self.animation_clips[row] = (
            animation_clip.words,
            animation_clip,
        )

    def claim(self, actor: Any) -> int:
        if not self._free:
            old = len(self.sprites)
            self._hold(np.concatenate([self.sprites, np.zeros(old + 1, PLAIN.dtype)]))
            self._free.extend(reversed(range(old, len(self.sprites))))
        row, self._rows = self._free.pop(), None
        self.unfinished[row] = True
        self.actors[row], self.sprites[row] = actor, STANDING
        return row

    def release(self, row: int) -> None:
        del self.actors[row]
        self.sprites["flags"][row], self._rows = 0, None
        self._free.append(row)
        self.unfinished.pop(row, None)
        self.animation_clips.pop(row, None)

    def repair(self) -> None:
        """After an exception, drop any actor that was half added or half removed."""
        self._rows = None
        for row in self.actors.keys() & self.unfinished.keys():
            self.release(row)
        self.unfinished.clear()
        self._free = [row for row in reversed(range(len(self.sprites))) if row not in self.actors]
        self.sprites["flags"][self._free] = 0

    def sort_positions(self) -> list[tuple[int, float]]:
        """Each actor's sort key and depth in the draw order."""
        rows = self.sprites[list(self.actors)]
        return list(
            zip(rows["sort_key"], rows["y"] + rows["ground_y"] + rows["depth"], strict=True)
        )

    def add_to(self, draw_list: DrawList) -> None:
        if self._rows is None:
            self._rows = np.fromiter(self.actors, np.int64)
        animation.add_sprites(draw_list, self.sprites, self._rows, 0)
