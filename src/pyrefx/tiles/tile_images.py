"""Makes the pictures that stand for a tile: itself, or its part in a mask."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import numpy.typing as npt
from PIL import Image

from ..draw.sprites.animation import AnimationClip, TrimmedFrame
from ..draw.sprites.blit import HARD, NONE, SOFT
from . import masks, transforms
from .tiled.model import NUMBER, Pixels, Tilesets

Turn = tuple[float, float, float, float]
"""The xx, xy, yx and yy of a flip or a quarter turn."""

UPRIGHT = 1, 0, 0, 1

HIDING_ALPHA = 240
"""Ground this opaque hides water and grass."""

_WHITE, _BLACK = np.uint32(0xFFFFFFFF), np.uint32(0xFF000000)


class Recipe(NamedTuple):
    sets: str
    """Where a mask is set: "nothing", all "pixels", the tile's "shapes" or "box", or the name of a
    set of colours. "picture" is no mask, but the tile itself."""
    hides: bool = False
    """Whether its other opaque pixels are black."""


PICTURE = Recipe("picture")


class Artwork(NamedTuple):
    animation_clip: AnimationClip
    marks: bool
    """Whether it does more than hide."""
    edges: int
    """`NONE` only if each frame is opaque in all of the animation clip's box."""


class Art:
    def __init__(self) -> None:
        self._colors: dict[str, npt.NDArray[np.uint32]] = {}
        self._made: dict[tuple[Tilesets, int, Recipe, Turn], Artwork] = {}

    def set_colors(self, name: str, colors: Iterable[int]) -> None:
        self._colors[name] = np.array(sorted(colors), np.uint32)
        self._made = {key: made for key, made in self._made.items() if key[2].sets != name}

    def get(self, tilesets: Tilesets, gid: int, recipe: Recipe, turn: Turn = UPRIGHT) -> Artwork:
        if (key := (tilesets, gid & NUMBER, recipe, turn)) not in self._made:
            self._made[key] = self._make(*key)
        return self._made[key]

    def _make(self, tilesets: Tilesets, gid: int, recipe: Recipe, turn: Turn) -> Artwork:
        size = tilesets.tile(gid).size
        if recipe.sets == "shapes":
            pictures, seconds = [masks.filled(transforms.collision(tilesets, gid), size)], [1.0]
        elif recipe.sets == "box":
            pictures, seconds = [np.full((size[1], size[0], 4), 255, np.uint8)], [1.0]
        else:
            pictures, seconds = frames(tilesets, gid)
        distinct = {id(pixels): pixels for pixels in pictures}
        if recipe != PICTURE:
            distinct = {key: self._mask(pixels, recipe) for key, pixels in distinct.items()}
        trimmed_frames = {
            key: TrimmedFrame(_turned(pixels, turn)) for key, pixels in distinct.items()
        }
        return artwork(
            [trimmed_frames[id(pixels)] for pixels in pictures], seconds, recipe == PICTURE
        )

    def _mask(self, pixels: Pixels, recipe: Recipe) -> Pixels:
        alpha = pixels[..., 3]
        white = (alpha > 0) & (recipe.sets != "nothing")
        if recipe.sets in self._colors:
            white &= np.isin(_colors_of(pixels), self._colors[recipe.sets])
        black = (alpha >= HIDING_ALPHA) * (_BLACK * recipe.hides)
        return np.where(white, _WHITE, black).astype(np.uint32)[..., None].view(np.uint8)


def artwork(trimmed_frames: list[TrimmedFrame], seconds: list[float], is_picture: bool) -> Artwork:
    animation_clip, distinct = AnimationClip(trimmed_frames, seconds), set(trimmed_frames)
    marks = is_picture or any(each.pixels[..., 0].any() for each in distinct)
    edges = NONE if all(each.box == animation_clip.words[2:] for each in distinct) else HARD
    for each in distinct:
        if (alpha := each.pixels[..., 3]).min(initial=255) < 255:
            edges = min(edges, HARD if (alpha + np.uint8(1)).max() <= 1 else SOFT)
    return Artwork(animation_clip, marks, edges)


def frames(tilesets: Tilesets, gid: int) -> tuple[list[Pixels], list[float]]:
    """A tile's frames, at its own size, and their seconds. A repeated frame is the same array."""
    tileset, tile = tilesets.find(gid)[0], tilesets.tile(gid)
    pictures, shown, seconds = {}, [], []
    for number, milliseconds in tile.frames:
        if number not in pictures:
            pictures[number] = pixels = tileset.frame(number).pixels
            if pixels.shape != tile.pixels.shape:
                resized = Image.fromarray(pixels).resize(tile.size, Image.Resampling.NEAREST)
                pictures[number] = np.asarray(resized)
        shown.append(pictures[number])
        seconds.append(milliseconds / 1000 or 1e15)  # Tiled stops at a frame of no length
    return shown or [tile.pixels], seconds or [1.0]


def colors(tilesets: Tilesets, gid: int) -> set[int]:
    """Those that show in any frame of a tile."""
    found: set[int] = set()
    for pixels in frames(tilesets, gid)[0]:
        found.update(np.unique(_colors_of(pixels)[pixels[..., 3] > 0]).tolist())
    return found


def tone(tilesets: Tilesets, gid: int) -> tuple[int, int, int] | None:
    """The median of a tile's colours, if it has any."""
    pixels = tilesets.tile(gid).pixels
    if not len(shown := pixels[pixels[..., 3] > 0]):
        return None
    red, green, blue = np.median(shown[:, :3], 0).astype(int).tolist()
    return red, green, blue


def _colors_of(pixels: Pixels) -> npt.NDArray[np.uint32]:
    return np.ascontiguousarray(pixels).view(np.uint32)[..., 0] & np.uint32(0xFFFFFF)


def _turned(pixels: Pixels, turn: Turn) -> Pixels:
    xx, xy, yx, yy = map(int, turn)
    return (pixels if xx else pixels.swapaxes(0, 1))[:: yx + yy, :: xx + xy]
