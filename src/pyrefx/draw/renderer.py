"""The CPU renderer: draws an ordered list of instances with one kernel call.

The target is cut into bands of rows, which threads claim. Each band paints every instance that
reaches it, in order, so no locks are needed.
"""

import math
import weakref
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..native import threads
from ..native.jit import INT, array, helper, kernel
from ..native.memory import address_of, array_at, call, stack_array, start_of
from ..native.simd import load, maximum, minimum, store
from . import conversion, field_painter, scratch, sprite_painters, targets
from .blending import OPAQUE
from .canvas import CANVAS, ITEM
from .primitives import PLACE, RUN, Field, Primitive, Records
from .scratch import TILE_HEIGHT, Tiles, Words, carry_tiles, mark_tiles
from .targets import INDEXED, Target

_SPLIT = 8
"""Bands may add one part in this many to the work."""

_BAND_PIXELS = 1 << 16
"""A band this small stays in a core's cache."""

_PLACE_BYTES, _ITEM_BYTES = PLACE.itemsize, ITEM.itemsize
_CANVAS_WORDS = CANVAS.itemsize // 8

# A batch is a primitive as integers: its painter, its places, and then the painter's own record.
_batches: "weakref.WeakKeyDictionary[Primitive, tuple[int, Words]]" = weakref.WeakKeyDictionary()


@helper
def _edge(origin: float, offset: float, scale: float) -> int:
    """The one flooring rule: a position goes to the pixel that holds it, whatever the camera."""
    return math.floor(origin) + math.floor(offset * scale + 0.5)


@kernel(array(RUN), array(np.int64), INT, INT, INT, INT, array(ITEM))
def _survey(
    order: Records, batches: Words, x: int, y: int, width: int, height: int, items: Records
) -> tuple[int, int, int, float, float]:
    """List the instances that reach this part of the world.

    Returns their number, the rows that they lie between, the time to draw them, and the time that
    each band adds.
    """
    count, top, bottom, work, band_work = 0, height, 0, 0.0, 0.0
    for i in range(len(order)):
        batch, item = array_at(batches[order[i].batch], 2, np.int64), items[count]
        item.painter, item.batch, item.slot = batch[0], start_of(batch) + 16, order[i].slot
        item.place = batch[1] + item.slot * _PLACE_BYTES
        place = array_at(item.place, 1, PLACE)[0]
        item.left = _edge(place.x, place.left, place.scale) - x
        item.right = _edge(place.x, place.right, place.scale) - x
        item.top = _edge(place.y, place.top, place.scale) - y
        item.bottom = _edge(place.y, place.bottom, place.scale) - y
        across = minimum(item.right, width) - maximum(item.left, 0)
        down = minimum(item.bottom, height) - maximum(item.top, 0)
        if across > 0 and down > 0 and place.opacity > 0:
            count += 1
            top, bottom = minimum(top, item.top), maximum(bottom, item.bottom)
            work += (across + 64) * down * place.pixel_work + place.work
            band_work += place.band_work
    return count, maximum(top, 0) & -TILE_HEIGHT, minimum(bottom, height), work, band_work


@kernel(
    *threads.SHARED,
    INT,
    INT,
    array(ITEM),
    INT,
    array(np.int64),
    array(np.int64),
    array(np.uint8, 2),
)
def _draw_bands(
    job: threads.Job,
    thread: int,
    start: int,
    rows: int,
    items: Records,
    count: int,
    shared: Words,
    route: Words,
    tiles: Tiles,
) -> None:
    own = stack_array(_CANVAS_WORDS, np.int64)
    store(own, 0, load(shared, 0, _CANVAS_WORDS))
    canvas, items = array_at(start_of(own), 1, CANVAS)[0], array_at(start_of(items), count, ITEM)
    memory, canvas.itself = canvas.address, start_of(own)
    band = threads.first_part(job, thread)
    while band >= 0:
        top = start + band * rows
        bottom = minimum(top + rows, canvas.height)
        if len(route):
            canvas.address = memory + (thread * rows - top) * canvas.pitch
            mark_tiles(tiles, items, canvas.width, top, bottom)
            carry_tiles(route, tiles, canvas, top, bottom, 0)
        for i in range(count):
            first, stop = maximum(items[i].top, top), minimum(items[i].bottom, bottom)
            if first < stop:
                item_at = start_of(items) + i * _ITEM_BYTES
                call(items[i].painter, (item_at, start_of(own), first, stop))
        if len(route):
            carry_tiles(route, tiles, canvas, top, bottom, 1)
        band = threads.next_part(job, thread)


KERNELS = _survey, _draw_bands, conversion.carry
"""What drawing on any target needs, besides painters."""


class Renderer:
    """Draws primitives on surfaces and arrays. It keeps its buffers from frame to frame."""

    def __init__(self) -> None:
        self._items = np.zeros(0, ITEM)
        self._scratch = scratch.Scratch()

    def draw(
        self,
        onto: Any,
        primitives: Sequence[Primitive],
        order: Records,
        camera: tuple[float, float],
    ) -> None:
        """Draw the instances in `order`, with `camera` at the target's top left."""
        if len(self._items) < len(order):
            self._items = np.zeros(2 * len(order), ITEM)
        batches = batch_addresses(primitives)
        target = targets.open_target(onto)
        try:
            x, y = math.floor(camera[0]) + target.left, math.floor(camera[1]) + target.top
            count, *survey = _survey.run(
                order, batches, x, y, target.width, target.height, self._items
            )
            if count:
                if target.format.layout == INDEXED:
                    _reserve_entries(target, primitives, order)
                self._paint(target, (x, y), count, *survey)
        finally:
            targets.close(target)

    def cover(
        self,
        target: Target,
        painter: int,
        batch: Words,
        work: float,
        band_work: float,
        depths: tuple[float, ...],
    ) -> None:
        """Call one painter for all of an open target."""
        if not len(self._items):
            self._items = np.zeros(1, ITEM)
        self._items[0] = painter, address_of(batch), 0, 0, 0, 0, target.width, target.height
        self._paint(target, (0, 0), 1, 0, target.height, work, band_work, depths)

    def _paint(
        self,
        target: Target,
        origin: tuple[int, int],
        count: int,
        top: int,
        bottom: int,
        work: float,
        band_work: float,
        depths: tuple[float, ...] = (0, 0, 0, 0),
    ) -> None:
        form, own, height = target.format, (target.address, target.pitch), bottom - top
        crew = threads.threads_for(work if form.in_place else 3 * work)
        each = max(target.width * height / (_BAND_PIXELS * crew), 4 if crew > 1 else 1)
        each = int(min(each, max(work / (_SPLIT * crew * band_work + 1), 1)))
        rows = math.ceil(height / (each * crew * TILE_HEIGHT)) * TILE_HEIGHT
        if form.in_place:
            memory, top_byte, route = own, (OPAQUE, form.spare), scratch.UNUSED
        else:
            memory, route = self._scratch.memory(target, crew * rows), self._scratch.route(target)
            top_byte = (0, 0) if form.has_alpha else (OPAQUE, OPAQUE)
        indices = own if form.layout == INDEXED else (0, 0)
        size = target.width, target.height
        canvas = np.array(
            (*memory, *size, *origin, form.bgr, *top_byte, *indices, 0, *depths[:2], 0, 0), np.int64
        )
        if depths[2]:
            canvas.view(np.float64)[-2:] = depths[2:]
        bands = -(-height // rows)
        threads.share(_draw_bands, bands, crew, top, rows, self._items, count, canvas, *route)


def batch_addresses(primitives: Sequence[Primitive]) -> Words:
    return np.array([(_batches.get(each) or _new_batch(each))[0] for each in primitives], np.int64)


def _new_batch(primitive: Primitive) -> tuple[int, Words]:
    if isinstance(primitive, Field):
        painter, words = field_painter.paint, list(field_painter.pack(primitive))
    else:
        painter, words = sprite_painters.PAINTERS[primitive.form], sprite_painters.pack(primitive)
    record = np.array((painter.address, address_of(primitive.places), *words), np.int64)
    _batches[primitive] = address_of(record), record
    return _batches[primitive]


def _reserve_entries(target: Target, primitives: Sequence[Primitive], order: Records) -> None:
    for number, field in enumerate(primitives):
        if (
            isinstance(field, Field)
            and field.reserved
            and len(slots := order["slot"][order["batch"] == number])
        ):
            colors = field.palettes[slots[-1] % len(field.palettes)]
            scratch.reserve(target.surface, field.reserved, colors)
