"""`ParticleBatch` as kernels read them, on the CPU and for OpenGL."""

import numpy as np
from numpy import float32, uint32

from ...native.jit import inline, int64
from ...native.memory import array_at
from ...native.simd import maximum, minimum
from ...native.structs import Struct
from ..blending import Pixels
from ..canvas import Data
from ..primitives import (
    CHUNK_SIZE,
    COLOR,
    COS,
    FRAME,
    HEIGHT,
    REACH,
    SIN,
    WIDTH,
    ParticleChunk,
    Record,
)


class BatchStruct(Struct):
    heads: int
    groups: int
    data: int
    rows: int
    mode: int
    snap: int
    shaped: int
    points: int
    deep: int
    aligned: int
    normals: int
    paint_quad: int
    style: int
    plain_style: int
    texels: int
    texel_count: int
    stamps: int
    stamp_count: int
    frames: int
    width: float  # the first two are of an upright sprite whose reach is 1
    height: float
    lift: float
    soft: float


_GROUP_BYTES = ParticleChunk.itemsize


@inline
def first_group(batch: Record, slot: int) -> int:
    """The number of an instance's first group, or -1."""
    return array_at(batch.heads + 8 * slot, 1, np.int64)[0]


@inline
def group_at(batch: Record, number: int) -> Record:
    return array_at(batch.groups + number * _GROUP_BYTES, 1, ParticleChunk)[0]


@inline
def data_at(batch: Record, number: int) -> tuple[Data, Pixels]:
    """A group's data, and its row of colours as pixels."""
    length = batch.rows * CHUNK_SIZE
    address = batch.data + 4 * number * length
    colors = array_at(address + 4 * COLOR * CHUNK_SIZE, CHUNK_SIZE, uint32)
    return array_at(address, length, float32), colors


@inline
def shape_of(batch: Record, data: Data, i: int) -> tuple[float, float, float, float, int]:
    """A textured sprite's width, height, cosine, sine and frame."""
    if not batch.shaped:
        reach = data[REACH * CHUNK_SIZE + i]
        return reach * batch.width, reach * batch.height, 1.0, 0.0, int64(0)
    width, height = data[WIDTH * CHUNK_SIZE + i] * 1.0, data[HEIGHT * CHUNK_SIZE + i] * 1.0
    cos, sin = data[COS * CHUNK_SIZE + i] * 1.0, data[SIN * CHUNK_SIZE + i] * 1.0
    frame = minimum(maximum(int64(data[FRAME * CHUNK_SIZE + i]), 0), batch.frames - 1)
    return width, height, cos, sin, frame


@inline
def snapped(pixel: int, length: float) -> tuple[float, float]:
    """Along one axis, the middle and the whole length of a sprite that lies about this pixel."""
    whole = maximum(int64(length + 0.5), 1)
    return pixel + (whole & 1) / 2, whole * 1.0


@inline
def tail_share(batch: Record, point: int) -> float:
    """How much of its width and opacity a tail has on its way to this point."""
    return 1 - (point / batch.points) ** 2
