"""Picks, from a description's settings, the quickest way that its particles can be drawn."""

import math
import weakref
from typing import Any

import numpy as np

from ...assets.palette import as_palette
from ...core.curve import Varying, extremes
from ...draw import primitives as sprite
from ...draw.billboards import rasterize
from ...draw.particles import rasterize as sprite_rasterizers
from ...draw.particles import textured_quad
from ...draw.particles.texture import MAX_STAMP, WHITE, Frames, Texture
from ...native.jit import Kernel
from . import Particles, build_sprites, procedural_shapes, shapes

_LARGEST_DRAWN = 128
_SMALL_TEXTURE = 1 << 16

_textures: "weakref.WeakValueDictionary[Any, Texture]" = weakref.WeakValueDictionary()
"""Those in use. Most changes to particles leave theirs as it is."""


class Appearance:
    form: sprite.Form

    def __init__(self, effect: Particles) -> None:
        shape = effect.shape_kind
        palette = as_palette(effect.color)
        self.ramp = palette.resized(effect.colors or len(palette)).resized(256).colors
        self.shades: tuple[Varying, ...] = effect.red, effect.green, effect.blue, effect.opacity
        if effect.debug:
            self.ramp, self.shades = np.full_like(self.ramp, 255), (1.0, 1.0, 1.0, 0.7)
        self.snap = effect.snap or shape in ("line", "trail")
        self.frame_rate = (
            (0 if shape in procedural_shapes.SHAPES else -1)
            if effect.frame_rate is None
            else effect.frame_rate
        )
        self.size = effect.drawn_size
        self.texture, self.deep = WHITE, effect.dimensions == 3
        self.stage: Any = None
        self.cost = 0.5
        """The time to draw one pixel of a sprite's square."""

        upright = effect.is_upright
        if shape in ("line", "trail"):
            self.form, self.stage = "line", build_sprites.shape_lines
        elif effect.is_plain_block:
            self.form = "block"
        else:
            self.form = "stamp" if upright and self.snap and not effect.threshold else "quad"
            self.texture = self._texture(effect, self.form == "stamp")
            if not upright or len(self.texture.levels) > 1:
                self.stage = build_sprites.shape_quads

    def kernels(self) -> list[Kernel]:
        """What drawing needs, the slowest to compile first."""
        textured = [textured_quad.paint] * (self.form in ("stamp", "quad"))
        return [
            *textured,
            *rasterize.KERNELS * self.deep,
            sprite_rasterizers.RASTERIZERS[self.form],
        ]

    def rows(self, tail_points: int) -> int:
        """How many rows a group of its sprites has."""
        if self.form == "line":
            return sprite.TAIL + 2 * (tail_points + self.deep)
        return (sprite.FRAME if self.stage else sprite.REACH) + 1 + 2 * self.deep

    def _texture(self, effect: Particles, stamped: bool) -> Texture:
        shape, (low, high) = effect.shape_kind, extremes(self.size)
        hard = self.snap and shape not in ("glow", "puff", "flame")
        smooth = effect.sampling == "bilinear" if effect.sampling else not hard
        widths = (
            range(max(1, math.floor(low)), min(math.ceil(high), MAX_STAMP) + 1)
            if stamped
            else range(0)
        )
        self.cost = 0.4 if stamped else 5
        side = _LARGEST_DRAWN if smooth else min(max(1, round(high)), _LARGEST_DRAWN)
        source = "debug" if effect.debug else effect.texture or shape
        key = source, effect.frames, side * (source in shapes.DRAWN_SHAPES), smooth, widths
        if (texture := _textures.get(key)) is None:
            draw = shapes.DRAWN_SHAPES.get(source)
            texture = Texture(_frames(effect, side), smooth or effect.debug, widths, draw)
            _textures[key] = texture
        return self._with_constant_color(texture, effect)

    def _with_constant_color(self, texture: Texture, effect: Particles) -> Texture:
        """Multiply by a colour that never changes once, ahead of time, where that pays.

        The texture is copied in that colour if it is small, or if each frame draws more pixels than
        it has. Otherwise all colours share it, and it is tinted as it is drawn.
        """
        if (self.ramp != self.ramp[0]).any() or not all(
            isinstance(shade, float) for shade in self.shades
        ):
            return texture
        color = self.ramp[0] * np.clip(np.array(self.shades), 0, 1)
        self.ramp, self.shades = np.full_like(self.ramp, 255), (1, 1, 1, 1)
        drawn = effect.population * extremes(self.size)[1] ** 2
        if texture.texels.shape[1] > max(_SMALL_TEXTURE, drawn):
            self.ramp[:] = np.rint(color)
            return texture
        color[:3] *= 1 if effect.premultiplied else color[3] / 255
        return texture.tinted(tuple(map(round, color.tolist())))


def _frames(effect: Particles, side: int) -> Frames:
    """`side` is the size at which to draw a built-in shape."""
    shape = effect.shape_kind
    if effect.debug:
        return shapes.debug_square()[None]
    if shape in shapes.DRAWN_SHAPES:
        return shapes.shape(shape, side)[None]
    if shape == "sprite":
        (columns, rows), (width, height) = effect.frames, effect.texture.size
        if width % columns or height % rows:  # only an empty picture is allowed to be so
            return np.zeros((1, 1, 1, 4), np.uint8)
        cut = effect.texture.pixels.reshape(rows, height // rows, columns, width // columns, 4)
        return np.asarray(cut.swapaxes(1, 2).reshape(-1, height // rows, width // columns, 4))
    if shape in procedural_shapes.SHAPES:
        return procedural_shapes.SHAPES[shape]()
    return np.full((1, 1, 1, 4), 255, np.uint8)
