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
from ..draw.draw_list import Listing
from ..draw.primitives import Records
from ..draw.sprites import animation
from ..draw.sprites.animation import PLAIN, Cutout, Reel
from ..native.jit import FLOAT, INT, array, kernel

STANDING = PLAIN.copy()
STANDING["stands"], STANDING["moved"] = 1, -math.inf
STANDING["flags"] = ItemFlag.REFLECTED | ItemFlag.CASTS_SHADOW | ItemFlag.FOOTSTEPS | ItemFlag.ACTOR

_KEPT_REELS = 256
"""For each sheet. A game may make up a new list of frames each time that it plays one."""

_reels: "weakref.WeakKeyDictionary[SpriteSheet, tuple[list[Cutout], dict[Any, AlignedReel]]]"
_reels = weakref.WeakKeyDictionary()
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


class AlignedReel(Reel):
    """Frames of a sheet, moved so that their pivots coincide at `pivot`."""

    def __init__(self, sheet: SpriteSheet, cutouts: list[Cutout], frames: tuple[int, ...]) -> None:
        pivots = [sheet.pivots[n] or (cutouts[n].size[0] / 2, cutouts[n].size[1]) for n in frames]
        self.pivot = x, y = max(x for x, _ in pivots), max(y for _, y in pivots)
        self.has_pivot = any(sheet.pivots[n] for n in frames)
        moved = [
            _moved(cutouts[n], min(round(x - own_x), MAX_SIDE), min(round(y - own_y), MAX_SIDE))
            for n, (own_x, own_y) in zip(frames, pivots, strict=True)
        ]
        super().__init__(moved, [sheet.durations[n] for n in frames])


def _moved(cutout: Cutout, dx: int, dy: int) -> Cutout:
    """A cutout that shares these pixels, further right and down."""
    if not (dx or dy) or not cutout.pixels.size:
        return cutout
    moved, (left, top, right, bottom) = copy.copy(cutout), cutout.box
    moved.box = left + dx, top + dy, right + dx, bottom + dy
    moved.words = cutout.words[0], left + dx, top + dy, right - left, bottom - top
    return moved


def reel_of(sheet: SpriteSheet, frames: tuple[int, ...]) -> AlignedReel:
    if sheet not in _reels:
        cutouts = {id(frame): Cutout(frame) for frame in sheet.frames}
        _reels[sheet] = [cutouts[id(frame)] for frame in sheet.frames], {}
    all_frames, reels = _reels[sheet]
    if frames not in reels:
        if len(reels) >= _KEPT_REELS:
            reels.clear()
        reels[frames] = AlignedReel(sheet, all_frames, frames)
    return reels[frames]


class Troupe:
    """Actors keep their row of `figures` for life. The other arrays are views of it."""

    def __init__(self) -> None:
        self.actors: dict[int, Any] = {}
        """By row, in the order that they came."""
        self.reels: dict[int, AlignedReel] = {}
        """By row. They own the memory that `figures` points to."""
        self._free: list[int] = []
        self._rows: Any = None
        self._hold(np.zeros(0, PLAIN.dtype))

    def _hold(self, table: Records) -> None:
        views = table, table["x"], table["y"], table["moved"], table[animation.REEL]
        self.figures, self.x, self.y, self.moved, self._reel_fields = views

    def show(self, row: int, reel: AlignedReel) -> None:
        """One statement swaps the address and its owner, so no exception can come between them."""
        self._reel_fields[row], self.reels[row] = reel.words, reel

    def claim(self, actor: Any) -> int:
        if not self._free:
            old = len(self.figures)
            self._hold(np.concatenate([self.figures, np.zeros(old + 1, PLAIN.dtype)]))
            self._free.extend(reversed(range(old, len(self.figures))))
        row, self._rows = self._free.pop(), None
        self.actors[row], self.figures[row] = actor, STANDING
        return row

    def release(self, row: int) -> None:
        del self.actors[row]
        self.figures["flags"][row], self._rows = 0, None
        self._free.append(row)
        self.reels.pop(row, None)

    def repair(self) -> None:
        """After an exception, drop any actor that was half added or half removed."""
        self._rows = None
        for row, actor in list(self.actors.items()):
            if actor._troupe is not self or not actor._playing:
                self.release(row)
        self._free = [row for row in reversed(range(len(self.figures))) if row not in self.actors]
        self.figures["flags"][self._free] = 0

    def places(self) -> list[tuple[int, float]]:
        """Each actor's rank and depth in the draw order."""
        rows = self.figures[list(self.actors)]
        return list(zip(rows["rank"], rows["y"] + rows["foot"] + rows["depth"], strict=True))

    def add_to(self, listing: Listing) -> None:
        if self._rows is None:
            self._rows = np.fromiter(self.actors, np.int64)
        animation.add_figures(listing, self.figures, self._rows, 0)
