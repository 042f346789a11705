"""The tables behind a scene's actors, and behind the sprites that a game keeps for itself."""

import functools
import math
import sys
import weakref
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from . import checks
from .draw import figures
from .draw.canvas import ACTS, DRAWN, MIRRORED, SHADOWED, UNSEEN, WALKS
from .draw.figures import PLAIN, Cutout, Reel
from .draw.listing import Listing
from .draw.primitives import Records
from .draw.stages import THINGS
from .errors import Error, located, quote
from .native.jit import FLOAT, INT, array, kernel
from .picture import PictureLike, as_picture
from .sheet import SpriteSheet

_STANDING = PLAIN.copy()
_STANDING["stands"], _STANDING["moved"] = 1, -math.inf
_STANDING["flags"] = MIRRORED | SHADOWED | WALKS | ACTS

_reels: "weakref.WeakKeyDictionary[SpriteSheet, tuple[list[Cutout], dict[Any, Reel]]]"
_reels = weakref.WeakKeyDictionary()
_sheets: "weakref.WeakValueDictionary[Any, SpriteSheet]" = weakref.WeakValueDictionary()


@kernel(array(PLAIN.dtype), INT, FLOAT)
def frame_shown(table: Records, row: int, time: float) -> int:
    return figures.frame_number(table[row], time)


KERNELS = frame_shown, *figures.KERNELS


def sheet_of(art: SpriteSheet | PictureLike) -> SpriteSheet:
    """A sheet itself, or that of a `.json`; or one of a picture, which equal pictures share."""
    if isinstance(art, SpriteSheet):
        return art
    if str(getattr(art, "suffix", art if isinstance(art, str) else "")).lower().endswith(".json"):
        return SpriteSheet.load(art)
    picture = as_picture(art)
    return _sheets.get(picture) or _sheets.setdefault(picture, SpriteSheet.load(picture))


def reel_of(sheet: SpriteSheet, frames: tuple[int, ...]) -> Reel:
    if sheet not in _reels:
        cutouts = {id(frame): Cutout(frame) for frame in sheet.frames}
        _reels[sheet] = [cutouts[id(frame)] for frame in sheet.frames], {}
    all_frames, reels = _reels[sheet]
    if frames not in reels:
        reels[frames] = Reel([all_frames[n] for n in frames], [sheet.durations[n] for n in frames])
    return reels[frames]


class Troupe:
    """Actors keep their row of `figures` for life. The other arrays are views of it."""

    def __init__(self) -> None:
        self.actors: dict[int, Any] = {}
        """By row, in the order that they came."""
        self._free: list[int] = []
        self._rows: Any = None
        self._hold(np.zeros(0, PLAIN.dtype))

    def _hold(self, table: Records) -> None:
        self.figures, self.x, self.y, self.moved = table, table["x"], table["y"], table["moved"]
        self.reels = table[figures.REEL]

    def claim(self, actor: Any) -> int:
        if not self._free:
            old = len(self.figures)
            self._hold(np.concatenate([self.figures, np.zeros(old + 1, PLAIN.dtype)]))
            self._free.extend(reversed(range(old, len(self.figures))))
        row, self._rows = self._free.pop(), None
        self.actors[row], self.figures[row] = actor, _STANDING
        return row

    def release(self, row: int) -> None:
        del self.actors[row]
        self.figures["flags"][row], self._rows = 0, None
        self._free.append(row)

    def add_to(self, listing: Listing) -> None:
        if self._rows is None:
            self._rows = np.fromiter(self.actors, np.int64)
        figures.add_figures(listing, self.figures, self._rows, 0)


@functools.lru_cache(512)
def _small_reel(size: tuple[int, int], pixels: bytes) -> Reel:
    return Reel([Cutout(np.frombuffer(pixels, np.uint8).reshape(size[1], size[0], 4))])


def _reel_of_image(image: Any) -> tuple[Reel, int]:
    """Its pixels as they are now, since a game may draw on its sprites, and its alpha."""
    pygame, alpha = sys.modules.get("pygame"), None
    if pygame and isinstance(image, pygame.Surface):
        size, pixels, alpha = (
            image.get_size(),
            pygame.image.tobytes(image, "RGBA"),
            image.get_alpha(),
        )
    else:
        with located("sprites"):
            picture = as_picture(image)
        size, pixels = picture.size, picture.pixels.tobytes()
    read = _small_reel if len(pixels) <= 1 << 18 else _small_reel.__wrapped__
    return read(size, pixels), 255 if alpha is None else alpha


class Guests:
    """A game's own sprites. They are read afresh for each update and each draw."""

    def __init__(self, down: float, drawn: bool) -> None:
        """`drawn` says that the game draws them itself."""
        self.sprites: Iterable[Any] = ()
        self._down, self._plain = down, _STANDING.copy()
        self._plain["rank"] = THINGS
        self._plain["flags"] |= (DRAWN | UNSEEN) * drawn
        self._seen: dict[int, tuple[float, float, float]] = {}
        """Where each last stood, and when it last moved."""
        self._kept: Any = None

    def _each(self) -> Iterator[tuple[int, Any, float, float, int, int]]:
        """Each sprite's identity, image, left, top, width and height."""
        for number, sprite in enumerate(self.sprites):
            try:
                own = hasattr(sprite, "image")
                image, corner = (sprite.image, sprite.rect) if own else sprite
                width, height = (
                    image.get_size() if hasattr(image, "get_size") else image.shape[1::-1]
                )
                x, y = corner[0], corner[1]
            except (AttributeError, TypeError, ValueError, IndexError):
                raise Error(
                    "sprites: each must have an image and a rect, or be a pair of a surface or "
                    f"array and its top left, not {quote(sprite)}."
                ) from None
            if getattr(sprite, "visible", True):
                x, y = checks.pair("sprites", (x, y))
                yield id(sprite) if own else number, image, x, y * self._down, width, height

    def feet(self, time: float) -> Records:
        """Figures that say only where each stands, and when it last moved."""
        seen = {}
        for key, _, x, y, width, height in self._each():
            foot = x + width / 2, y + height
            before = self._seen.get(key, (*foot, -math.inf))
            seen[key] = before if before[:2] == foot else (*foot, time)
        self._seen, table = seen, np.repeat(self._plain, len(seen))
        table["x"], table["y"], table["moved"] = np.reshape(list(seen.values()), (-1, 3)).T
        return table

    def add_to(self, listing: Listing) -> None:
        reels, rows = [], []
        for _, image, x, y, width, height in self._each():
            margin = min(listing.reach, 2 * height + 64) + 1
            across = -margin - width < x - listing.x < listing.width + margin
            if across and -margin - height < y - listing.y < listing.height + margin:
                reel, alpha = _reel_of_image(image)
                reels.append(reel)
                rows.append((*reel.words, x, y, reel.words[-1], alpha << 24 | 0xFFFFFF))
        table = np.repeat(self._plain, len(rows))
        if rows:
            table[[*figures.REEL, "x", "y", "foot", "tint"]] = rows
        self._kept = reels, table
        figures.add_figures(listing, table, np.arange(len(table)), 0)
