"""Draws sprites through a 3D camera on the CPU: each square is turned to face the eye, and the
squares of all instances are painted together, far to near."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy import float32

from ...core.errors import Error
from ...native.jit import Callback, inline, int64
from ...native.memory import address_of, array_at, call, prefetch
from ...native.simd import maximum, minimum
from ...native.structs import Struct
from .. import renderer, targets
from ..canvas import DrawItem
from ..particles import textured_quad
from ..particles.textured_quad import QuadStruct
from ..primitives import Primitive, Record, Records
from . import projection
from .projection import Vector, dot, turn
from .projection import View as View


class _ListStruct(Struct):
    quads: int
    numbers: int
    rows: int
    count: int
    paint_quad: int


_QUAD_BYTES = QuadStruct.itemsize


@inline
def _mix(a: Vector, times_a: float, b: Vector, times_b: float) -> Vector:
    return (
        a[0] * times_a + b[0] * times_b,
        a[1] * times_a + b[1] * times_b,
        a[2] * times_a + b[2] * times_b,
    )


@inline
def _cross(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@inline
def _unit(a: Vector) -> Vector:
    return _mix(a, 1 / maximum(math.sqrt(dot(a, a)), 1e-30), a, 0.0)


@inline
def _form(lens: Record, along: Vector) -> Vector:
    """`along · ray` as a linear form of a pixel's x and y."""
    x, y = along[0] / lens.focal_x, along[1] / lens.focal_y
    return x, y, along[2] - x * lens.centre_x - y * lens.centre_y


@inline
def _square(
    quad: Record,
    lens: Record,
    centre: Vector,
    normal: Vector,
    side: Vector,
    half_u: float,
    half_v: float,
) -> bool:
    """Set the geometry of a square with `side` along its width. Returns whether it may show."""
    other = _cross(side, normal)
    reach, away = half_u + half_v, dot(normal, centre)
    top, bottom, left, right = 1e9, -1e9, 1e9, -1e9
    for corner in range(4):
        x, y, z = _mix(
            centre,
            1.0,
            _mix(side, half_u * (2 * (corner & 1) - 1), other, half_v * ((corner & 2) - 1)),
            1.0,
        )
        x = x / z * lens.focal_x + lens.centre_x
        y = y / z * lens.focal_y + lens.centre_y
        behind = 1e9 * (z <= 0)
        left, right = minimum(left, x - behind), maximum(right, x + behind)
        top, bottom = minimum(top, y - behind), maximum(bottom, y + behind)
    if not (
        centre[2] > lens.near and abs(away) > 1e-9 * reach and left < lens.width + 1 and right > -1
    ):
        return False
    quad.top = int64(minimum(maximum(top - 1, 0.0), 1e9))
    quad.bottom = int64(maximum(minimum(bottom + 2, lens.height), 0.0))
    pixels, plane = lens.focal_x / centre[2], _mix(normal, 1 / away, normal, 0.0)
    quad.w_x, quad.w_y, quad.w = _form(lens, plane)
    quad.u_x, quad.u_y, quad.u = _form(lens, _mix(side, pixels, plane, -pixels * dot(side, centre)))
    quad.v_x, quad.v_y, quad.v = _form(
        lens, _mix(other, pixels, plane, -pixels * dot(other, centre))
    )
    quad.half_u, quad.half_v, quad.rim, quad.projective = half_u * pixels, half_v * pixels, 0.5, 1
    return quad.top < quad.bottom and half_u * half_v > 0


@inline
def _fill(quad: Record, lens: Record, batch: Record, _: int, seen: Any) -> tuple[bool, int, float]:
    """A square's note is its rows: the top in the low half, and the bottom in the high."""
    centre, along, (width, height, cos, sin, frame), lift, color, is_normal = seen
    face = turn(
        lens, (lens.face_x - lens.eye_x, lens.face_y - lens.eye_y, lens.face_z - lens.eye_z)
    )
    normal = _unit(_mix(face, 1.0, centre, -1.0))
    centre = _mix(centre, 1.0, normal, lift)
    quad.style, quad.frame = batch.style, frame
    quad.softness = 1 / maximum(batch.soft * height, 1e-20)
    quad.color = color & 0xFF00FF00 | color >> 16 & 255 | (color & 255) << 16 if lens.bgr else color
    if is_normal:
        centre, along = _mix(centre, 1.0, normal, height / 4), _mix(normal, height / 2, normal, 0.0)
        normal = _mix(_unit(centre), -1.0, normal, 0.0)
        width = height = 2 * centre[2] / lens.focal_x
        quad.style, quad.frame = batch.plain_style, 0
    whole, along = dot(along, along), _mix(along, 1.0, normal, -dot(along, normal))
    length = math.sqrt(dot(along, along)) * (dot(along, along) > 1e-12 * whole)  # 0 if end on
    # The camera's right, laid into the square's plane, is never along a line of sight.
    side = _unit(_mix((1.0, 0.0, 0.0), 1.0, normal, -normal[0]))
    side = _unit(along) if length else _mix(side, cos, _cross(side, normal), sin)
    width = maximum(length, width) if batch.points else width + length
    shows = _square(quad, lens, centre, normal, side, width / 2, height / 2)
    work = (quad.bottom - quad.top) * (minimum(10 * quad.half_u, 5 * lens.width) + 60)
    return shows, quad.top | quad.bottom << 32, work


@Callback
def _paint_list(item_at: int, canvas_at: int, top: int, bottom: int) -> None:
    listed = array_at(array_at(item_at, 1, DrawItem)[0].batch, 1, _ListStruct)[0]
    numbers = array_at(listed.numbers, listed.count, int64)
    rows, waiting = array_at(listed.rows, listed.count, int64), 0
    for i in range(listed.count + 1):  # each waits a turn, while its record is fetched
        if i < listed.count and (rows[i] & 0xFFFFFFFF >= bottom or rows[i] >> 32 <= top):
            continue
        found = listed.quads + numbers[minimum(i, listed.count - 1)] * _QUAD_BYTES
        for line in range(0, _QUAD_BYTES + 63, 64):
            prefetch(found + line)
        if waiting:
            call(listed.paint_quad, (waiting, canvas_at, top, bottom))
        waiting = found


_list_squares = projection.lister(QuadStruct, _fill)
KERNELS = _list_squares, _paint_list, textured_quad.paint, *renderer.KERNELS


class Projector:
    """Draws through a renderer."""

    def __init__(self, through: renderer.Renderer) -> None:
        self._renderer = through
        self._squares = projection.Squares(_list_squares, QuadStruct)

    def draw(
        self,
        onto: Any,
        primitives: Sequence[Primitive],
        order: Records,
        view_of: Callable[[tuple[int, int]], View],
        depths: Any,
    ) -> None:
        """`view_of` gives the `View` for a target's size. `depths` is a depth buffer, or `None`."""
        projection.check_sprites(primitives, order)
        target = targets.open_target(onto)
        try:
            size = onto.get_size() if target.surface else (target.width, target.height)
            view, depths = view_of(size), _checked(depths, size)
            view = view._replace(centre=view.centre - (target.left, target.top))
            canvas = target.width, target.height, target.format.bgr
            owns = np.zeros(len(primitives), np.int64)
            numbers, rows, work = self._squares.list(primitives, order, owns, view, canvas)
            if count := len(numbers):
                lists = map(address_of, (self._squares.records, numbers, rows))
                listed = np.array([*lists, count, textured_quad.paint.address])
                buffer = 0, 0
                if depths is not None:
                    buffer = address_of(depths[target.top :, target.left :]), depths.strides[0]
                self._renderer.cover(
                    target,
                    _paint_list.address,
                    address_of(listed),
                    work,
                    2 * count,
                    (*buffer, *view.depths),
                )
        finally:
            targets.close(target)


def _checked(depths: Any, size: tuple[int, int]) -> Any:
    if depths is None:
        return None
    if not isinstance(depths, np.ndarray) or depths.dtype.kind != "f" or depths.shape != size[::-1]:
        found = (
            f"{depths.dtype} of shape {depths.shape}"
            if isinstance(depths, np.ndarray)
            else type(depths).__name__
        )
        raise Error(
            f"depth_buffer: expected an array of floats of shape {size[::-1]}, not {found}."
        )
    return (
        depths
        if depths.dtype == float32 and depths.strides[1] == 4
        else np.ascontiguousarray(depths, float32)
    )
