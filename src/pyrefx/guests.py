"""The sprites that a game keeps for itself. They are read afresh for each update and each draw."""

import functools
import sys
import weakref
from collections.abc import Iterable
from typing import Any

import numpy as np
import numpy.typing as npt

from .checks import FAR
from .draw import figures
from .draw.canvas import DRAWN, UNSEEN
from .draw.figures import Cutout, Reel
from .draw.listing import Listing
from .draw.primitives import Records
from .draw.stages import THINGS
from .errors import Error, located, quote
from .picture import as_picture
from .troupe import STANDING

_Sizes = npt.NDArray[np.float64]

_surfaces: "weakref.WeakKeyDictionary[Any, tuple[Any, Reel]]" = weakref.WeakKeyDictionary()
"""What each surface held when it was last converted."""


@functools.lru_cache(256)
def _small_reel(size: tuple[int, int], pixels: bytes) -> Reel:
    """Many games flip or turn a sprite into a new surface on every frame."""
    return Reel([Cutout(np.frombuffer(pixels, np.uint8).reshape(size[1], size[0], 4))])


def _reel(size: tuple[int, int], pixels: bytes) -> Reel:
    return (_small_reel if len(pixels) <= 1 << 16 else _small_reel.__wrapped__)(size, pixels)


def _look(image: Any) -> tuple[Reel, int]:
    """Its pixels as they are now, since a game may draw on its sprites, and its alpha."""
    pygame = sys.modules.get("pygame")
    if not (pygame and isinstance(image, pygame.Surface)):
        with located("sprites"):
            picture = as_picture(image)
        return _reel(picture.size, picture.pixels.tobytes()), 255
    colors = image.get_palette() if image.get_bitsize() == 8 else None
    holds = np.asarray(image.get_view("2")).T.tobytes(), image.get_colorkey(), colors
    known, alpha = _surfaces.get(image), image.get_alpha()
    if not known or known[0] != holds:
        pixels = pygame.image.tobytes(image, "RGBA")
        known = _surfaces[image] = holds, _reel(image.get_size(), pixels)
    return known[1], 255 if alpha is None else alpha


class Guests:
    def __init__(self, down: float, drawn: bool) -> None:
        """`drawn` says that the game draws them itself."""
        self.sprites: Iterable[Any] = ()
        self._down, self._plain = down, STANDING.copy()
        self._plain["rank"] = THINGS
        self._plain["flags"] |= (DRAWN | UNSEEN) * drawn
        self._keys: list[int] = []
        self._feet = np.repeat(self._plain, 0)
        self._kept: Any = None

    def _read(self) -> tuple[list[int], list[Any], _Sizes]:
        """Each one's identity and image; and rows of their lefts, tops, widths and heights."""
        boxes: list[float] = []
        keys, images, sprite = [], [], None
        try:
            for number, sprite in enumerate(self.sprites):
                own = hasattr(sprite, "image")
                if own and not getattr(sprite, "visible", True):
                    continue
                image, corner = (sprite.image, sprite.rect) if own else sprite
                size = image.get_size() if hasattr(image, "get_size") else image.shape[1::-1]
                boxes += corner[0] + 0.0, corner[1] * self._down, size[0], size[1]
                keys.append(id(sprite) if own else number)
                images.append(image)
        except (AttributeError, TypeError, ValueError, IndexError):
            raise Error(
                "sprites: each must have an image and a rect, or be a pair of a surface or array "
                f"and its top left, not {quote(sprite)}."
            ) from None
        rows = np.array(boxes, np.float64).reshape(-1, 4).T
        if not np.abs(rows).max(initial=0) <= FAR:
            raise Error(f"sprites: each position must be a number from {-FAR:g} to {FAR:g}.")
        return keys, images, rows

    def feet(self, time: float) -> Records:
        """Figures that say only where each stands, and when it last moved."""
        keys, _, (left, top, width, height) = self._read()
        x, y, feet = left + width / 2, top + height, self._feet
        if keys != self._keys:
            rows = {key: row for row, key in enumerate(self._keys)}
            fresh = np.repeat(self._plain, len(keys))
            fresh["x"], fresh["y"] = x, y
            places = [rows.get(key, len(feet) + row) for row, key in enumerate(keys)]
            self._keys, feet = keys, np.concatenate([feet, fresh])[places]
        feet["moved"][(feet["x"] != x) | (feet["y"] != y)] = time
        feet["x"], feet["y"], self._feet = x, y, feet
        return feet

    def add_to(self, listing: Listing) -> None:
        _, images, (x, y, width, height) = self._read()
        margin = np.minimum(listing.reach, 2 * height + 64) + 1
        near = (x + width + margin > listing.x) & (x - margin < listing.x + listing.width)
        near &= (y + height + margin > listing.y) & (y - margin < listing.y + listing.height)
        near &= width * height > 0
        chosen = [images[row] for row in np.flatnonzero(near).tolist()]
        looks = {key: _look(image) for key, image in {id(each): each for each in chosen}.items()}
        rows = {
            key: (*reel.words, reel.words[-1], alpha << 24 | 0xFFFFFF)
            for key, (reel, alpha) in looks.items()
        }
        table = np.repeat(self._plain, len(chosen))
        if chosen:
            table[[*figures.REEL, "foot", "tint"]] = [rows[id(image)] for image in chosen]
            table["x"], table["y"] = x[near], y[near]
        self._kept = looks, table
        figures.add_figures(listing, table, np.arange(len(table)), 0)
