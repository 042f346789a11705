"""The CPU renderer: draws an ordered list of instances with one kernel call.

The target is cut into bands of rows, which threads claim. Each band paints every instance that
reaches it, in order, so no locks are needed.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..native import threads
from ..native.jit import INT, array, helper, kernel
from ..native.memory import address_of, array_at, call, start_of
from . import conversion, field_painter, scratch, targets
from .blending import OPAQUE
from .canvas import CANVAS, ITEM
from .primitives import PLACE, RUN, Field, Records
from .scratch import TILE_HEIGHT, Tiles, Words, carry_tiles, mark_tiles
from .targets import INDEXED, Target

_BANDS_PER_THREAD = 12
_BATCH_WORDS = 32
"""Each batch is a row of integers: its painter, its places, and then the painter's own record."""

_PLACE_BYTES, _ITEM_BYTES = PLACE.itemsize, ITEM.itemsize


def prepare() -> None:
    """Compile everything that drawing fields on any target needs."""
    for compiled in _survey, _draw_bands, conversion.carry, field_painter.paint:
        compiled.prepare()


@helper
def _edge(origin: float, offset: float, scale: float) -> int:
    """The one flooring rule: a position goes to the pixel that holds it, whatever the camera."""
    return math.floor(origin) + math.floor(offset * scale + 0.5)


@kernel(array(RUN), array(np.int64, 2), array(np.int64), array(ITEM))
def _survey(order: Records, batches: Words, canvas_words: Words, items: Records) -> tuple[int, int]:
    """List the instances that reach the canvas. Returns their number and the work to draw them."""
    canvas = array_at(start_of(canvas_words), 1, CANVAS)[0]
    count = work = 0
    for i in range(len(order)):
        batch, item = order[i].batch, items[count]
        item.painter, item.slot = batches[batch, 0], order[i].slot
        item.batch = start_of(batches) + 8 * (batch * _BATCH_WORDS + 2)
        item.place = batches[batch, 1] + item.slot * _PLACE_BYTES
        place = array_at(item.place, 1, PLACE)[0]
        item.left = _edge(place.x, place.left, place.scale) - canvas.x
        item.right = _edge(place.x, place.right, place.scale) - canvas.x
        item.top = _edge(place.y, place.top, place.scale) - canvas.y
        item.bottom = _edge(place.y, place.bottom, place.scale) - canvas.y
        width = min(item.right, canvas.width) - max(item.left, 0)
        height = min(item.bottom, canvas.height) - max(item.top, 0)
        if width > 0 and height > 0 and place.opacity > 0:
            count += 1
            work += (width + 64) * height
    return count, work


@kernel(threads.JOB, INT, array(ITEM), array(np.int64), array(np.int64), array(np.uint8, 2))
def _draw_bands(
    job: threads.Job, rows: int, items: Records, canvas_words: Words, route: Words, tiles: Tiles
) -> None:
    canvas = array_at(start_of(canvas_words), 1, CANVAS)[0]
    band = threads.first_part(job)
    while band >= 0:
        top, bottom = band * rows, min(band * rows + rows, canvas.height)
        if len(route):
            mark_tiles(tiles, items, canvas.width, top, bottom)
            carry_tiles(route, tiles, canvas, top, bottom, 0)
        for i in range(len(items)):
            first, stop = max(items[i].top, top), min(items[i].bottom, bottom)
            if first < stop:
                item_at = start_of(items) + i * _ITEM_BYTES
                call(items[i].painter, (item_at, start_of(canvas_words), first, stop))
        if len(route):
            carry_tiles(route, tiles, canvas, top, bottom, 1)
        band = threads.next_part(job)


class Renderer:
    """Draws primitives on surfaces and arrays. It keeps its buffers from frame to frame."""

    def __init__(self) -> None:
        self._items = np.zeros(0, ITEM)
        self._scratch = scratch.Scratch()

    def draw(
        self, onto: Any, primitives: Sequence[Field], order: Records, camera: tuple[float, float]
    ) -> None:
        """Draw the instances in `order`, with `camera` at the target's top left."""
        with targets.opened(onto) as target:
            if not len(order):
                return
            if len(self._items) < len(order):
                self._items = np.zeros(2 * len(order), ITEM)
            batches, canvas = _batches(primitives), self._canvas(target, camera)
            count, work = _survey.run(order, batches, canvas, self._items)
            if not count:
                return
            if target.layout == INDEXED:
                _reserve_entries(target, primitives, order)
            route = scratch.UNUSED if target.in_place else self._scratch.route(target)
            crew = threads.threads_for(work if target.in_place else 3 * work)
            bands = crew * _BANDS_PER_THREAD if crew > 1 else 1
            rows = -(-target.height // (bands * TILE_HEIGHT)) * TILE_HEIGHT
            bands = -(-target.height // rows)
            threads.share(_draw_bands, bands, crew, rows, self._items[:count], canvas, *route)

    def _canvas(self, target: Target, camera: tuple[float, float]) -> Words:
        """The `CANVAS` record for a target."""
        own = target.address, target.pitch
        if target.in_place:
            memory, top_byte = own, (OPAQUE, target.spare)
        else:
            memory = self._scratch.memory(target)
            top_byte = (0, 0) if target.has_alpha else (OPAQUE, OPAQUE)
        origin = math.floor(camera[0]) + target.left, math.floor(camera[1]) + target.top
        bgr = target.ordered and target.channels[0] == 2
        indices = own if target.layout == INDEXED else (0, 0)
        record = *memory, target.width, target.height, *origin, bgr, *top_byte, *indices
        return np.array(record, np.int64)


def _batches(primitives: Sequence[Field]) -> Words:
    batches = np.empty((len(primitives), _BATCH_WORDS), np.int64)
    for number, field in enumerate(primitives):
        words = field_painter.paint.address, address_of(field.places), *field_painter.pack(field)
        batches[number, : len(words)] = words
    return batches


def _reserve_entries(target: Target, primitives: Sequence[Field], order: Records) -> None:
    for number, field in enumerate(primitives):
        if field.reserved and len(slots := order["slot"][order["batch"] == number]):
            colors = field.palettes[slots[-1] % len(field.palettes)]
            scratch.reserve(target.surface, field.reserved, colors)
