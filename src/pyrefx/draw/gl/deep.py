"""Lists the quads of a 3D view, with the keys that sort them far to near. Shaders turn them."""

import math
from typing import Any

import numpy as np
from numpy import float32, uint32

from ...native.jit import array, helper, int64, kernel
from ...native.memory import array_at, stack_array, start_of
from ...native.simd import maximum, minimum
from ..canvas import Data
from ..perspective import _LENS, Floats, _dot, _turn, piece_of
from ..primitives import (
    COLOR,
    GROUP,
    GROUP_SIZE,
    PLACE,
    RUN,
    Record,
    Records,
)
from ..sprite_painters import BATCH
from .records import ADDRESS, DEEP, NORMAL, QUAD, STYLE

_GROUP_BYTES, _PLACE_BYTES = GROUP.itemsize, PLACE.itemsize


@helper
def _piece(quad: Record, lens: Record, of: Any, data: Data, i: int, piece: int) -> float:
    """A sprite's square, a stretch of its tail, or its normal. Returns its distance, or 0."""
    batch, style, place, group = of
    color = int64(array_at(start_of(data), len(data), uint32)[COLOR * GROUP_SIZE + i])
    if not color:
        return 0.0
    (x, y, z), along, width, height, cos, sin, share, frame = piece_of(
        batch, data, i, piece, place.z
    )
    quad.cos, quad.sin, quad.is_tail = cos, sin, batch.points > 0
    frame = minimum(maximum(frame, 0), batch.frames - 1)

    centre = _turn(lens, group.x + x - lens.eye_x, group.y + y - lens.eye_y, z - lens.eye_z)
    along = _turn(lens, along[0], along[1], along[2])
    for axis in range(3):
        quad.centre[axis], quad.along[axis] = centre[axis], along[axis]
    distance, lift = math.sqrt(_dot(centre, centre)), batch.lift * place.unit
    quad.width, quad.height, quad.lift = width, height, lift
    if piece and not batch.points:
        quad.color, quad.look = 0xFF40E0FF, NORMAL
        return 0.999 * distance
    share *= minimum(maximum((distance - lift - lens.near) / maximum(lift, 1e-20), 0.0), 1.0)
    weight = int64(256 * share)
    low, high = (color & 0xFF00FF) * weight, (color >> 8 & 0xFF00FF) * weight
    quad.color = low >> 8 & 0xFF00FF | high & 0xFF00FF00
    quad.look = QUAD | style.flags | style.levels + frame * style.frame_words << ADDRESS
    return distance if quad.color and centre[2] + abs(lift) > lens.near else 0.0


@kernel(
    *(array(RUN), array(int64), array(STYLE), array(np.float64)),
    *(array(DEEP), array(int64), array(int64)),
)
def list_quads(
    order: Records,
    batches: Any,
    styles: Records,
    lens_words: Floats,
    out: Records,
    keys: Any,
    blends: Any,
) -> int:
    """Returns their number, which is more than `out` holds if that is too short.

    A key's low half is its quad's number, and `blends` has each quad's blend function.
    """
    lens, count, bits = array_at(start_of(lens_words), 1, _LENS)[0], 0, stack_array(1, float32)
    for run in range(len(order)):
        owner, slot = order[run].batch, order[run].slot
        head = array_at(batches[owner], 2, int64)
        batch = array_at(start_of(head) + 16, 1, BATCH)[0]
        place = array_at(head[1] + slot * _PLACE_BYTES, 1, PLACE)[0]
        number, length = array_at(batch.heads + 8 * slot, 1, int64)[0], batch.rows * GROUP_SIZE
        pieces = maximum(batch.points, 1 + batch.normals)
        while number >= 0:
            group = array_at(batch.groups + number * _GROUP_BYTES, 1, GROUP)[0]
            data = array_at(batch.data + 4 * number * length, length, float32)
            of = batch, styles[owner], place, group
            for i in range(group.used):
                for piece in range(pieces):
                    at = minimum(count, len(out) - 1)
                    bits[0] = _piece(out[at], lens, of, data, i, piece)
                    keys[at] = count - (int64(array_at(start_of(bits), 1, uint32)[0]) << 32)
                    blends[at] = 0 if out[at]["look"] == NORMAL else styles[owner].blend
                    count += bits[0] > 0
            number = group.next
    return count
