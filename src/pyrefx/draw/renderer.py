"""The CPU renderer: paints an ordered list of items with one kernel call.

The target is cut into bands of rows, which threads claim. Each band paints every item that
reaches it, in order, so no locks are needed.
"""

import functools
import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from ..native import threads
from ..native.jit import INT, array, inline, kernel
from ..native.memory import address_of, array_at, call, stack_array, start_of
from ..native.simd import load, maximum, minimum, store
from ..native.structs import packer
from . import indexed_image, pixel_formats, staging_buffer, targets
from .blending import OPAQUE
from .canvas import Canvas, DrawItem, ItemFlag
from .draw_list import DrawList, Source, is_near, shown_pixels
from .particles import rasterize
from .primitives import DrawOrderEntry, IndexedImage, Primitive, Records, Transform
from .staging_buffer import TILE_HEIGHT, Tiles, Words, carry_tiles, mark_tiles
from .targets import INDEXED, Target

_SPLIT = 8
"""Bands may add one part in this many to the work."""

_BAND_PIXELS = 1 << 16
"""A band this small stays in a core's cache."""

DepthBuffer = tuple[Any, ...]
"""The address and pitch of a 3D host's depth buffer, and the gain and shift of its values."""

_NO_DEPTHS = 0, 0, 0, 0
_PLACE_BYTES, _ITEM_BYTES = Transform.itemsize, DrawItem.itemsize
_CANVAS_WORDS = Canvas.itemsize // 8
_pack_canvas = packer(Canvas)


@inline
def _edge(origin: float, offset: float, scale: float) -> int:
    """The one flooring rule: a position goes to the pixel that holds it, whatever the camera."""
    return math.floor(origin) + math.floor(offset * scale + 0.5)


@kernel(array(DrawOrderEntry), array(np.int64), array(DrawItem), *[INT] * 6)
def _survey(
    order: Records,
    batches: Words,
    items: Records,
    count: int,
    x: int,
    y: int,
    width: int,
    height: int,
    reach: int,
) -> tuple[int, float, int, int, float]:
    """List the instances that this part of the world needs, after the first `count` items.

    Returns the new count, the time to draw them, the rows that they lie between, and the time that
    each band adds.
    """
    top, bottom, work, band_work = height, 0, 0.0, 0.0
    for i in range(len(order)):
        run, item = order[i], items[count]
        batch = array_at(batches[run.batch], 2, np.int64)
        item.rasterizer, item.batch, item.slot = batch[0], start_of(batch) + 16, run.slot
        item.place = batch[1] + item.slot * _PLACE_BYTES
        place = array_at(item.place, 1, Transform)[0]
        item.left = _edge(place.x, place.left, place.scale) - x
        item.right = _edge(place.x, place.right, place.scale) - x
        item.top = _edge(place.y, place.top, place.scale) - y
        item.bottom = _edge(place.y, place.bottom, place.scale) - y
        ground = math.floor(place.ground) + run.depth * run.y_sorted
        item.sort_key, item.depth = run.sort_key, ground if run.y_sorted else run.depth
        item.ground_y, item.flags = math.floor(ground) - y, run.flags
        shown = shown_pixels(item, width, height)
        if place.opacity > 0 and shown:
            count += 1
            top, bottom = minimum(top, item.top), maximum(bottom, item.bottom)
            work += shown * place.pixel_work + place.work
            band_work += place.band_work
        elif place.opacity > 0 and is_near(item, width, height, reach):
            count += 1
    return count, work, top, bottom, band_work


@kernel(
    *threads.SHARED,
    INT,
    INT,
    array(DrawItem),
    INT,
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
    begin: int,
    end: int,
    shared: Words,
    route: Words,
    tiles: Tiles,
) -> None:
    own = stack_array(_CANVAS_WORDS, np.int64)
    store(own, 0, load(shared, 0, _CANVAS_WORDS))
    canvas = array_at(start_of(own), 1, Canvas)[0]
    canvas.items = start_of(items)
    items = array_at(start_of(items) + begin * _ITEM_BYTES, end - begin, DrawItem)
    memory, canvas.itself = canvas.address, start_of(own)
    band = threads.first_task(job, thread)
    while band >= 0:
        top = start + band * rows
        bottom = minimum(top + rows, canvas.height)
        if len(route):
            canvas.address = memory + (thread * rows - top) * canvas.pitch
            mark_tiles(tiles, items, canvas.width, top, bottom)
            carry_tiles(route, tiles, canvas, top, bottom, 0)
        for i in range(len(items)):
            item = items[i]
            first, stop = maximum(item.top, top), minimum(item.bottom, bottom)
            shows = item.right > 0 and item.left < canvas.width and not item.flags & ItemFlag.HIDDEN
            if first < stop and shows:
                call(
                    item.rasterizer, (start_of(items) + i * _ITEM_BYTES, start_of(own), first, stop)
                )
        if len(route):
            carry_tiles(route, tiles, canvas, top, bottom, 1)
        band = threads.next_task(job, thread)


KERNELS = _survey, _draw_bands, pixel_formats.carry
"""What drawing on any target needs, besides rasterizers."""


class Renderer:
    """Draws on surfaces and arrays. It keeps its buffers from frame to frame.

    In a small view its Python takes as long as the painting, so it has conditions in place of
    `min` and `max`, and spells out lists of arguments.
    """

    def __init__(self) -> None:
        self._draw_list = DrawList()
        self._scratch = staging_buffer.Scratch()
        self._bytes = bytearray(Canvas.itemsize)
        self._canvas = np.frombuffer(self._bytes, np.int64)
        self._target: Target | None = None

    def compose(
        self,
        onto: Any,
        camera: tuple[float, float],
        time: float,
        sources: Iterable[Source],
        reach: int = 0,
    ) -> None:
        """Paint what the sources list, in their order, with `camera` at the target's top left.

        A last source may sort the list.
        """
        draw_list = self._draw_list
        target = self._target = targets.open_target(onto)
        try:
            _, _, left, top, width, height, _, surface = target
            if not (width and height):
                return
            across, down = (width, height) if surface is None else surface.get_size()
            draw_list.clear()
            draw_list.x, draw_list.y = math.floor(camera[0]) + left, math.floor(camera[1]) + top
            draw_list.width, draw_list.height = width, height
            draw_list.frame = -left, -top, across - left, down - top
            draw_list.time, draw_list.reach = time, reach
            for source in sources:
                source(draw_list)
            self._paint(target)
        finally:
            self._target = None
            targets.close(target)

    def add_instances(
        self, primitives: Sequence[Primitive], order: Records, draw_list: DrawList
    ) -> None:
        """With its first two arguments given, a source for `compose`."""
        if primitives:
            before, target = draw_list.count, self._target
            survey(primitives, order, draw_list)
            if target and target.format.layout == INDEXED and draw_list.count > before:
                _reserve_entries(target, primitives, order)

    def cover(
        self,
        target: Target,
        rasterizer: int,
        batch: int,
        work: float,
        band_work: float,
        depths: DepthBuffer = _NO_DEPTHS,
    ) -> None:
        """Call one rasterizer for all of an open target."""
        draw_list = self._draw_list
        draw_list.clear()
        draw_list.x, draw_list.y, draw_list.time = 0, 0, 0
        draw_list.width, draw_list.height = target.width, target.height
        draw_list.add(rasterizer, batch, 0)
        draw_list.work, draw_list.band_work = work, band_work
        self._paint(target, depths)

    def _paint(self, target: Target, depths: DepthBuffer = _NO_DEPTHS) -> None:
        address, pitch, _, _, width, height, form, _ = target
        draw_list = self._draw_list
        top = draw_list.top & -TILE_HEIGHT if draw_list.top > 0 else 0
        painted = (draw_list.bottom if draw_list.bottom < height else height) - top
        work, count = draw_list.work, draw_list.count
        if painted <= 0 or not count:
            return
        thread_count = threads.threads_for(work if form.in_place else 3 * work)
        if thread_count == 1 and width * painted < 2 * _BAND_PIXELS:
            rows = painted + TILE_HEIGHT - 1 & -TILE_HEIGHT
        else:
            most = work // (_SPLIT * thread_count * draw_list.band_work + 1)
            rows = _band_rows(width, painted, thread_count, most if most < painted else painted)
        indices = address if form.layout == INDEXED else 0
        if form.in_place:
            memory, step, opaque, spare = address, pitch, OPAQUE, form.spare
            route, tiles = staging_buffer.UNUSED
        else:
            memory, step = self._scratch.memory(width, thread_count * rows)
            route, tiles = self._scratch.route(target)
            opaque = spare = 0 if form.has_alpha else OPAQUE
        buffer, buffer_pitch, gain, shift = depths
        _pack_canvas(
            self._bytes,
            0,
            address=memory,
            pitch=step,
            width=width,
            height=height,
            x=draw_list.x,
            y=draw_list.y,
            bgr=form.bgr,
            opaque=opaque,
            spare=spare or 0,
            indices=indices,
            indices_pitch=pitch,
            depths=buffer,
            depths_pitch=buffer_pitch,
            count=count,
            time=draw_list.time,
            depth_gain=gain,
            depth_shift=shift,
        )
        begin, items, canvas, bands = 0, draw_list.items, self._canvas, -(-painted // rows)
        for end in (count,) if bands == 1 and form.in_place else (*draw_list.waiting(), count):
            threads.run_parallel(
                _draw_bands, bands, thread_count, top, rows, items, begin, end, canvas, route, tiles
            )
            begin = end


def survey(primitives: Sequence[Primitive], order: Records, draw_list: DrawList) -> None:
    """List the instances that the view needs."""
    draw_list.reserve(len(order))
    count, work, top, bottom, band_work = _survey.run(
        order, batch_addresses(primitives), draw_list.items, draw_list.count,
        draw_list.x, draw_list.y, draw_list.width, draw_list.height, draw_list.reach,
    )  # fmt: skip
    draw_list.added(count, work, top, bottom)
    draw_list.band_work += band_work


@functools.lru_cache(256)
def _band_rows(width: int, height: int, thread_count: int, most: float) -> int:
    """The height of a band, if each thread may have at `most` this many."""
    each = max(width * height / (_BAND_PIXELS * thread_count), 4 if thread_count > 1 else 1)
    return (
        math.ceil(height / (int(min(each, max(most, 1))) * thread_count * TILE_HEIGHT))
        * TILE_HEIGHT
    )


def batch_addresses(primitives: Sequence[Primitive]) -> Words:
    return np.array([(each.batch or _new_batch(each))[0] for each in primitives], np.int64)


def _new_batch(primitive: Primitive) -> list[Any]:
    """A batch is a primitive as integers: its rasterizer, its places, and the rasterizer's own record."""
    if isinstance(primitive, IndexedImage):
        rasterizer, words = indexed_image.paint, list(indexed_image.pack(primitive))
    else:
        rasterizer, words = rasterize.RASTERIZERS[primitive.form], rasterize.pack(primitive)
    record = np.array((rasterizer.address, address_of(primitive.transforms), *words), np.int64)
    primitive.batch[:] = address_of(record), record
    return primitive.batch


def _reserve_entries(target: Target, primitives: Sequence[Primitive], order: Records) -> None:
    for number, field in enumerate(primitives):
        if (
            isinstance(field, IndexedImage)
            and field.reserved
            and len(slots := order["slot"][order["batch"] == number])
        ):
            colors = field.palettes[slots[-1] % len(field.palettes)]
            staging_buffer.reserve(target.surface, field.reserved, colors)
