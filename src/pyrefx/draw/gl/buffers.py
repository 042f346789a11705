"""Memory on the GPU. It grows at once, and is given back when it has long been idle."""

import math
import weakref
from collections.abc import Sequence
from typing import Any

import numpy as np

from ...core.errors import Error
from ..blending import Pixels
from ..particles.texture import Texture
from ..primitives import ParticleBatch, Primitive, Records
from . import records
from .records import ADDRESS, EDGED, ROW_BITS, SMALLEST, SMOOTH, THRESHOLD, StyleStruct

PATIENCE = 120
"""The draws for which memory that is not needed is kept, in case it is needed again."""

ROW = 1 << ROW_BITS
_NEAREST = 0x2600
_FLAGS = {"add": records.ADDS, "multiply": records.MULTIPLIES}
_KINDS = {"block": records.BLOCK, "line": records.LINE, "stamp": records.STAMP}

_Key = tuple[weakref.ref[Texture], float]
"""A texture and its threshold. The reference is weak, so a texture is freed with its effect."""


class Words:
    """A list of 32-bit words in a texture, and a copy of it to write in."""

    def __init__(self, context: Any, most_rows: int) -> None:
        self._context, self._buffer = context, context.buffer(reserve=4, dynamic=True)
        self._most = min(most_rows * ROW, 1 << 32 - ADDRESS)
        self.texture: Any = None
        self._idle = 0
        self.resize(0)

    def resize(self, count: int) -> None:
        """Make room for this many and some more. What it held is lost."""
        if count > self._most:
            raise Error(
                f"This view needs {count >> 18:,} MB of textures, and the most is "
                f"{self._most >> 18:,}. Zoom in, or draw it a layer at a time."
            )
        rows = min(3 * count // 2 // ROW + 1, self._most // ROW)
        if self.texture:
            self.texture.release()
        self.texture = self._context.texture((ROW, rows), 1, dtype="u4")
        self.texture.filter = _NEAREST, _NEAREST
        self.words: Pixels = np.zeros(rows * ROW, np.uint32)
        self._idle = 0

    def is_wasted(self, needed: int) -> bool:
        """Call it once a draw."""
        self._idle = self._idle + 1 if len(self.words) > 4 * needed + ROW else 0
        return self._idle > PATIENCE

    def send(self, start: int, end: int) -> None:
        """Through fresh memory, so that nothing waits for the draws that read the old words."""
        first, stop = start // ROW, -(-end // ROW)
        if stop > first:
            self._buffer.orphan(4 * ROW * (stop - first))
            self._buffer.write(self.words[first * ROW : stop * ROW])
            self.texture.write(self._buffer, (0, first, ROW, stop - first))
            self._buffer.orphan(4)

    def release(self) -> None:
        self.texture.release()
        self._buffer.release()


class Art(Words):
    """The textures of all running effects, end to end, so that one draw call can use them all."""

    def __init__(self, context: Any, most_rows: int) -> None:
        super().__init__(context, most_rows)
        self._draws = 0
        self.empty()

    def empty(self) -> None:
        """Forget every texture."""
        self._places: dict[_Key, int] = {}
        self._seen: dict[_Key, int] = {}
        self._end = 0
        self.resize(0)

    def styles(self, primitives: Sequence[Primitive]) -> Records:
        """Call it once a draw. It sends the textures that are new, and drops those long unused."""
        self._draws += 1
        keys = [_key(each) for each in primitives if isinstance(each, ParticleBatch)]
        self._seen |= dict.fromkeys(keys, self._draws)
        textures: dict[_Key, Texture] = {}
        for key, draw in list(self._seen.items()):
            if draw >= self._draws - PATIENCE and (texture := key[0]()):
                textures[key] = texture
            else:
                del self._seen[key]
                self._places.pop(key, None)
        sizes = {key: _length(texture) for key, texture in textures.items()}
        new, needed = [key for key in sizes if key not in self._places], sum(sizes.values())
        if self.is_wasted(needed) or self._end + sum(map(sizes.__getitem__, new)) > len(self.words):
            self.resize(needed + 1)
            new, self._end = list(sizes), 0
        start = self._end
        for key in new:
            self._add(textures[key], key[1])
        if new:
            self.send(start, self._end)
        return np.array([self._style(each) for each in primitives], StyleStruct)

    def _add(self, texture: Texture, threshold: float) -> None:
        self.words[0] = 0xFFFFFFFF  # the texel of a normal
        start, levels = max(self._end, 1), texture.levels
        traits = SMOOTH * texture.smooth | math.ceil(255 * threshold) << THRESHOLD
        sides = levels["width"] | levels["height"].astype(np.int32) << 16
        columns = start + levels["start"], sides, levels["pitch"], traits | EDGED * levels["edged"]
        table = np.stack(columns, axis=-1).astype(np.uint32)
        table[:, -1, 3] |= SMALLEST
        self._places[weakref.ref(texture), threshold] = start
        self._end = start + _length(texture)
        self.words[start : self._end] = np.concatenate([texture.texels[0], table.ravel()])

    def _style(self, primitive: Primitive) -> tuple[int, ...]:
        blend, flags = records.BLENDS[primitive.blend], _FLAGS.get(primitive.blend, 0)
        if not isinstance(primitive, ParticleBatch):
            return records.FIELD, blend, flags, 0, 0, 0, 0
        texture, kind = primitive.texture, _KINDS.get(primitive.form, records.QUAD)
        start = self._places[_key(primitive)]
        levels = start + texture.texels.shape[1], 4 * texture.levels.shape[1]
        return kind, blend, flags | records.SNAPS * primitive.snap, start, *levels, 0


def _key(sprites: ParticleBatch) -> _Key:
    return weakref.ref(sprites.texture), sprites.threshold


def _length(texture: Texture) -> int:
    return texture.texels.shape[1] + 4 * texture.levels.size
