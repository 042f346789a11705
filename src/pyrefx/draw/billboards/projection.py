"""What the CPU and OpenGL share in 3D: each sprite becomes squares, listed far to near.

The camera's own axes are right, down and forward.
"""

import math
from collections.abc import Callable, Sequence
from typing import Annotated, Any, NamedTuple

import numpy as np
import numpy.typing as npt
from numpy import float32, uint32

from ...core.errors import Error
from ...native.jit import INT, Kernel, array, inline, int64
from ...native.memory import array_at, stack_array, start_of
from ...native.simd import maximum, minimum
from ...native.structs import Array, Struct
from .. import renderer
from ..canvas import Data
from ..particles.batch import BatchStruct, data_at, first_group, group_at, shape_of, tail_share
from ..primitives import (
    CHUNK_SIZE,
    NOT_3D,
    TAIL,
    WIDTH,
    DrawOrderEntry,
    ParticleBatch,
    Primitive,
    Record,
    Records,
    Transform,
    X,
    Y,
)
from ..staging_buffer import Words

Floats = npt.NDArray[np.float64]
Vector = tuple[float, float, float]

NORMAL_COLOR = 0xFF40E0FF


class View(NamedTuple):
    eye: Floats
    facing: Floats
    axes: Floats
    focal: Floats
    centre: Floats
    near: float
    depths: tuple[float, float]
    """A depth buffer's value `d` means the depth `depths[0] / (d + depths[1])`; or, if 0, `d`."""


class _LensStruct(Struct):
    eye_x: float
    eye_y: float
    eye_z: float
    face_x: float
    face_y: float
    face_z: float
    focal_x: float
    focal_y: float
    centre_x: float
    centre_y: float
    near: float
    width: float
    height: float
    bgr: float
    axes: Annotated[Array, np.float64, 9]


_PLACE_BYTES = Transform.itemsize
_FEWEST = 64


@inline
def dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@inline
def turn(lens: Record, way: Vector) -> Vector:
    """From the world's axes to the camera's."""
    axes = lens.axes
    return (
        dot((axes[0], axes[1], axes[2]), way),
        dot((axes[3], axes[4], axes[5]), way),
        dot((axes[6], axes[7], axes[8]), way),
    )


@inline
def _piece(batch: Record, data: Data, i: int, piece: int, z: float) -> tuple[Any, ...]:
    """A sprite's square or a stretch of its tail, before any view.

    Returns its centre, what it is stretched along, its shape, and its share of the opacity.
    `z` is that of a sprite which has none of its own.
    """
    x, y, lean = data[X * CHUNK_SIZE + i] * 1.0, data[Y * CHUNK_SIZE + i] * 1.0, 0.0
    if batch.deep:
        z = data[(batch.rows - 2) * CHUNK_SIZE + i] * 1.0
        lean = data[(batch.rows - 1) * CHUNK_SIZE + i] * 1.0
    width, height, cos, sin, frame = shape_of(batch, data, i)
    share, along = 1.0, (0.0, 0.0, 0.0)
    if batch.points:  # the piece runs back to a point of the tail, from the one before it
        at, share = (TAIL + 2 * piece) * CHUNK_SIZE + i, tail_share(batch, piece)
        if piece:
            x, y = data[at - 2 * CHUNK_SIZE] * 1.0, data[at - CHUNK_SIZE] * 1.0
        along = x - data[at], y - data[at + CHUNK_SIZE], lean / batch.points
        x, y, z = x - along[0] / 2, y - along[1] / 2, z - along[2] * (piece + 0.5)
        width = height = data[WIDTH * CHUNK_SIZE + i] * share
    elif batch.shaped and batch.aligned:  # what it is stretched by lies along its movement
        extra = maximum(width - height * batch.width / batch.height, 1e-6 * width)
        along, width = (cos * extra, sin * extra, lean), width - extra
    return (x, y, z), along, (width, height, cos, sin, frame), share


@inline
def _faded(color: int, share: float) -> int:
    weight = int64(256 * share)
    low, high = (color & 0xFF00FF) * weight, (color >> 8 & 0xFF00FF) * weight
    return low >> 8 & 0xFF00FF | high & 0xFF00FF00


def lister(square: type[Struct], fill: Callable[..., tuple[bool, int, float]]) -> Kernel:
    """The kernel for `Squares`, with a helper that fills in one record of this type.

    That is given the record, the lens, the batch, the primitive's own word, and the piece in the
    camera's axes: its centre, what it is stretched along, its shape, its lift, its colour, and
    whether it stands for a normal. It returns whether it may show, a note, and its work.
    """

    def list_squares(
        order: Records,
        batches: Words,
        owns: Words,
        lens_words: Floats,
        out: Records,
        keys: Words,
        notes: Words,
        room: int,
    ) -> tuple[int, float]:
        lens, bits = array_at(start_of(lens_words), 1, _LensStruct)[0], stack_array(1, float32)
        count, work = 0, 0.0
        for run in range(len(order)):
            owner, slot = order[run].batch, order[run].slot
            batch = array_at(batches[owner] + 16, 1, BatchStruct)[0]
            place = array_at(
                array_at(batches[owner], 2, int64)[1] + slot * _PLACE_BYTES, 1, Transform
            )
            number, pieces = first_group(batch, slot), maximum(batch.points, 1 + batch.normals)
            lift = batch.lift * place[0].unit
            while number >= 0:
                group = group_at(batch, number)
                data, colors = data_at(batch, number)
                number = group.next
                for i in range(group.used):
                    for piece in range(pieces if colors[i] else 0):
                        (x, y, z), along, shape, share = _piece(batch, data, i, piece, place[0].z)
                        way = group.x + x - lens.eye_x, group.y + y - lens.eye_y, z - lens.eye_z
                        centre, is_normal = turn(lens, way), piece > 0 and not batch.points
                        distance, at = math.sqrt(dot(centre, centre)), minimum(count, room)
                        # It fades as the eye comes into it, or it would fill the view and vanish.
                        clear = (distance - lift - lens.near) / maximum(lift, 1e-20)
                        color = _faded(int64(colors[i]), share * minimum(maximum(clear, 0.0), 1.0))
                        if is_normal:
                            color, distance = NORMAL_COLOR, 0.999 * distance
                        seen = centre, turn(lens, along), shape, lift, color, is_normal
                        shows, notes[at], cost = fill(out[at], lens, batch, owns[owner], seen)
                        bits[0] = distance
                        if shows and color and bits[0] > 0:
                            keys[at] = count - (int64(array_at(start_of(bits), 1, uint32)[0]) << 32)
                            count, work = count + 1, work + cost
        return count, work

    list_squares.__module__ = fill.__module__
    words = array(int64)
    lists = array(square), words, words
    return Kernel(
        list_squares, (array(DrawOrderEntry), words, words, array(np.float64), *lists, INT)
    )


def check_sprites(primitives: Sequence[Primitive], order: Records) -> None:
    if any(
        not isinstance(primitives[number], ParticleBatch) for number in set(order["batch"].tolist())
    ):
        raise Error(NOT_3D)


class Squares:
    """The squares of one view. It keeps its buffers from frame to frame."""

    def __init__(self, kernel: Kernel, square: type[Struct]) -> None:
        self._kernel = kernel
        self.records = np.zeros(0, square)
        self.resize(_FEWEST)

    def resize(self, count: int) -> None:
        self.records = np.zeros(count, self.records.dtype)
        self._keys, self._notes = np.zeros((2, count), np.int64)

    def list(
        self,
        primitives: Sequence[Primitive],
        order: Records,
        owns: Words,
        view: View,
        canvas: tuple[int, int, bool],
    ) -> tuple[Words, Words, float]:
        """Fill `records`, for a canvas of this width, height and order of colours.

        Returns the numbers of those that may show, far to near; their notes; and all their work.
        """
        front = view.eye, view.facing, view.focal, view.centre, (view.near, *canvas)
        given = (
            order,
            renderer.batch_addresses(primitives),
            owns,
            np.concatenate([*front, *view.axes]),
        )
        while True:
            room = len(self.records) - 1  # the last record takes those that do not fit
            count, work = self._kernel.run(*given, self.records, self._keys, self._notes, room)
            if count <= room:
                break
            self.resize(2 * count)
        numbers = self._keys[:count]
        numbers.sort()
        numbers &= 0xFFFFFFFF
        return numbers, self._notes.take(numbers), work
