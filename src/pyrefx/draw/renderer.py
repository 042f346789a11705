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
from ..native.simd import load, store
from . import conversion, field_painter, scratch, targets
from .blending import OPAQUE
from .canvas import CANVAS, ITEM
from .primitives import PLACE, RUN, Field, Records
from .scratch import TILE_HEIGHT, Tiles, Words, carry_tiles, mark_tiles
from .targets import INDEXED, Target

_BANDS_PER_THREAD = 18
_SCRATCH_PIXELS = 1 << 15
_PLACE_BYTES, _ITEM_BYTES = PLACE.itemsize, ITEM.itemsize
_CANVAS_WORDS = CANVAS.itemsize // 8

# A batch is a primitive as integers: its painter, its places, its cost in sixteenths, and then
# the painter's own record.
_batches: "weakref.WeakKeyDictionary[Field, tuple[int, Words]]" = weakref.WeakKeyDictionary()


def prepare() -> None:
    """Compile everything that drawing fields on any target needs."""
    for compiled in _survey, _draw_bands, conversion.carry, field_painter.paint:
        compiled.prepare()


@helper
def _edge(origin: float, offset: float, scale: float) -> int:
    """The one flooring rule: a position goes to the pixel that holds it, whatever the camera."""
    return math.floor(origin) + math.floor(offset * scale + 0.5)


@kernel(array(RUN), array(np.int64), INT, INT, INT, INT, array(ITEM))
def _survey(
    order: Records, batches: Words, x: int, y: int, width: int, height: int, items: Records
) -> tuple[int, int]:
    """List the instances that reach this part of the world. Returns their number and their work."""
    count = work = 0
    for i in range(len(order)):
        batch, item = array_at(batches[order[i].batch], 3, np.int64), items[count]
        item.painter, item.batch, item.slot = batch[0], start_of(batch) + 24, order[i].slot
        item.place = batch[1] + item.slot * _PLACE_BYTES
        place = array_at(item.place, 1, PLACE)[0]
        item.left = _edge(place.x, place.left, place.scale) - x
        item.right = _edge(place.x, place.right, place.scale) - x
        item.top = _edge(place.y, place.top, place.scale) - y
        item.bottom = _edge(place.y, place.bottom, place.scale) - y
        across = min(item.right, width) - max(item.left, 0)
        down = min(item.bottom, height) - max(item.top, 0)
        if across > 0 and down > 0 and place.opacity > 0:
            count += 1
            work += (across + 64) * down * batch[2] >> 4
    return count, work


@kernel(
    *threads.SHARED, INT, array(ITEM), INT, array(np.int64), array(np.int64), array(np.uint8, 2)
)
def _draw_bands(
    job: threads.Job,
    thread: int,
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
    memory = canvas.address
    band = threads.first_part(job, thread)
    while band >= 0:
        top, bottom = band * rows, min(band * rows + rows, canvas.height)
        if len(route):
            canvas.address = memory + (thread * rows - top) * canvas.pitch
            mark_tiles(tiles, items, canvas.width, top, bottom)
            carry_tiles(route, tiles, canvas, top, bottom, 0)
        for i in range(count):
            first, stop = max(items[i].top, top), min(items[i].bottom, bottom)
            if first < stop:
                item_at = start_of(items) + i * _ITEM_BYTES
                call(items[i].painter, (item_at, start_of(own), first, stop))
        if len(route):
            carry_tiles(route, tiles, canvas, top, bottom, 1)
        band = threads.next_part(job, thread)


class Renderer:
    """Draws primitives on surfaces and arrays. It keeps its buffers from frame to frame."""

    def __init__(self) -> None:
        self._items = np.zeros(0, ITEM)
        self._scratch = scratch.Scratch()

    def draw(
        self, onto: Any, primitives: Sequence[Field], order: Records, camera: tuple[float, float]
    ) -> None:
        """Draw the instances in `order`, with `camera` at the target's top left."""
        if len(self._items) < len(order):
            self._items = np.zeros(2 * len(order), ITEM)
        batches = np.array([_batch(primitive) for primitive in primitives], np.int64)
        target = targets.open_target(onto)
        try:
            x, y = math.floor(camera[0]) + target.left, math.floor(camera[1]) + target.top
            count, work = _survey.run(
                order, batches, x, y, target.width, target.height, self._items
            )
            if count:
                if target.format.layout == INDEXED:
                    _reserve_entries(target, primitives, order)
                self._paint(target, (x, y), count, work)
        finally:
            targets.close(target)

    def _paint(self, target: Target, origin: tuple[int, int], count: int, work: int) -> None:
        form, own = target.format, (target.address, target.pitch)
        if form.in_place:
            crew = threads.threads_for(work)
            rows = target.height // (crew * _BANDS_PER_THREAD if crew > 1 else 1) + 1
            memory, top_byte, route = own, (OPAQUE, form.spare), scratch.UNUSED
        else:
            crew = threads.threads_for(3 * work)
            rows = TILE_HEIGHT * max(2, _SCRATCH_PIXELS // (TILE_HEIGHT * target.width))
            memory, route = self._scratch.memory(target, crew * rows), self._scratch.route(target)
            top_byte = (0, 0) if form.has_alpha else (OPAQUE, OPAQUE)
        indices = own if form.layout == INDEXED else (0, 0)
        size = target.width, target.height
        canvas = np.array((*memory, *size, *origin, form.bgr, *top_byte, *indices), np.int64)
        bands = -(-target.height // rows)
        threads.share(_draw_bands, bands, crew, rows, self._items, count, canvas, *route)


def _batch(field: Field) -> int:
    """The address of a primitive's batch."""
    batch = _batches.get(field)
    if batch is None:
        head = field_painter.paint.address, address_of(field.places), 16 * field.cost
        record = np.array((*head, *field_painter.pack(field)), np.int64)
        batch = _batches[field] = address_of(record), record
    return batch[0]


def _reserve_entries(target: Target, primitives: Sequence[Field], order: Records) -> None:
    for number, field in enumerate(primitives):
        if field.reserved and len(slots := order["slot"][order["batch"] == number]):
            colors = field.palettes[slots[-1] % len(field.palettes)]
            scratch.reserve(target.surface, field.reserved, colors)
