"""Draws lists of quads, with one instanced call for each run of a blend function."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ...core.recovery import Recoverable, guarded
from ...native import compiling
from ...native.memory import address_of
from .. import renderer
from ..billboards import projection
from ..billboards.projection import Floats, View
from ..draw_list import DrawList
from ..primitives import Primitive, Records
from . import quads_2d, quads_3d, shaders, viewport
from .buffers import PATIENCE, Art, Words
from .context import DEPTH_TEST, MAX_TEXTURE_SIZE, GLContext
from .records import BACKDROPS, LIGHT, SHADE, STAMP, DeepStruct, FlatStruct, StyleStruct
from .viewport import Plane

KERNELS = quads_2d.list_quads, quads_3d.list_quads, *renderer.KERNELS

_ZERO, _ONE, _SOURCE, _NOT_SOURCE, _NOT_ALPHA, _UNDER = 0, 1, 0x300, 0x301, 0x303, 0x306
_FUNCTIONS = [
    (_ONE, _NOT_ALPHA, _ONE, _NOT_ALPHA),
    (_UNDER, _ZERO, _ZERO, _ONE),
    (_ONE, _NOT_SOURCE, _ZERO, _ONE),
    (_ONE, _ZERO, _ONE, _ZERO),
    (_ZERO, _SOURCE, _ONE, _NOT_ALPHA),
    (_UNDER, _ONE, _ZERO, _ONE),
]
"""One for each number in `records.BLENDS`, and then two for a `SHADE`."""
_DIMS, _BRIGHTENS = 4, 5

_FLAT_INPUTS = {"in_box": "4f", "in_more": "2f", "in_style": "2u"}
_DEEP_INPUTS = {"in_centre": "4f", "in_along": "4f", "in_shape": "4f", "in_style": "2u"}

_FEWEST = 1024
_MOST = 1 << 16
"""The quads in one call. A driver is slow to find fresh memory for many more."""
_TRIANGLE_STRIP = 5


class GLRenderer(Recoverable):
    """Owns the GPU's objects. It is made, used and released inside `GLContext.borrowed`."""

    def __init__(self, driver: GLContext) -> None:
        compiling.prepare(KERNELS)
        self._driver, self._context = driver, (context := _own_context(driver))
        rows = driver.number(MAX_TEXTURE_SIZE)
        self._art, self._stream = Art(context, rows), Words(context, rows)
        self._buffer = context.buffer(reserve=DeepStruct.itemsize, dynamic=True)
        self._arrays = {name: self._array(name) for name in shaders.PROGRAMS}
        self.calls = 0
        """The draw calls so far."""
        self._new_lists()

    def _new_lists(self) -> None:
        self._draw_list = DrawList()
        self._flats, self._deeps = (
            np.zeros(_FEWEST, FlatStruct),
            projection.Squares(quads_3d.list_quads, DeepStruct),
        )
        self._used = self._idle = 0

    def _rebuild(self) -> None:
        self._new_lists()
        self._art.empty()
        self._stream.resize(0)

    def _array(self, name: str) -> Any:
        program = self._context.program(*shaders.PROGRAMS[name])
        if (stream := program.get("stream", None)) is not None:
            stream.value = 1
        inputs = _DEEP_INPUTS if name == "deep" else _FLAT_INPUTS
        # A driver may drop an input that a program has no use for. It is then padding.
        used = [each for each in inputs if program.get(each, None) is not None]
        layout = " ".join(kind if each in used else f"{kind[0]}x4" for each, kind in inputs.items())
        return self._context.vertex_array(program, [(self._buffer, f"{layout}/i", *used)])

    @property
    def is_whole(self) -> bool:
        """Not so if a new context has taken the place of its own."""
        return bool(self._driver.glIsVertexArray(self._arrays["flat"].glo))

    @property
    def memory(self) -> int:
        """The bytes of its textures and buffers."""
        return self._art.words.nbytes + self._stream.words.nbytes + int(self._buffer.size)

    def release(self) -> None:
        programs = [array.program for array in self._arrays.values()]
        for each in *self._arrays.values(), *programs, self._buffer, self._art, self._stream:
            each.release()

    @guarded
    def draw_2d(self, primitives: Sequence[Primitive], order: Records, plane: Plane) -> None:
        styles, draw_list, stream = self._begin(primitives), self._draw_list, self._stream
        draw_list.clear()
        draw_list.x, draw_list.y, draw_list.width, draw_list.height = box = plane[:4]
        draw_list.reach = 0
        renderer.survey(primitives, order, draw_list)
        items, addresses = draw_list.items[: draw_list.count], renderer.batch_addresses(primitives)
        rising = addresses.argsort()
        owners = rising[addresses[rising].searchsorted(items["batch"]) - 1]
        styles, ends = styles.take(owners), np.zeros(len(items), np.int64)
        while True:
            count, used = quads_2d.list_quads.run(
                items, styles, self._flats, stream.words, ends, *box
            )
            if count < 0:
                self._flats = np.zeros(2 * len(self._flats), FlatStruct)
            elif used > len(stream.words):
                stream.resize(used)
            else:
                break
        is_plain = (styles["kind"] <= STAMP).all() and not styles["turned"].any()
        array = self._flat_array("plain" if is_plain else "flat", plane, used)
        self._render(array, self._flats[:count], styles["blend"], ends)

    @guarded
    def draw_picture(self, paint: Callable[[Any], None], plane: Plane) -> None:
        """Show what `paint` does to an array of RGB.

        It paints over black, which gives the light that it adds, and over grey, which gives how
        much of each channel it lets through. So night darkens a frame that it never reads.
        """
        self._begin([])
        shape = 2, plane.height, plane.width, 3
        length = 6 * plane.height * plane.width
        if length > self._stream.words.nbytes:
            self._stream.resize(length // 4 + 1)
        pictures = self._stream.words.view(np.uint8)[:length].reshape(shape)
        for picture, backdrop in zip(pictures, BACKDROPS, strict=True):
            picture.fill(backdrop)
            paint(picture)
        array = self._flat_array("picture", plane, -(-length // 4))
        whole = 0, 0, plane.width, plane.height, BACKDROPS[1]
        quads = np.array(
            [(*whole, 0, 0, SHADE), (*whole, 1, 0, SHADE), (*whole, 0, 0, LIGHT)], FlatStruct
        )
        self._render(array, quads, np.array([_DIMS, _BRIGHTENS, 0]), np.array([1, 2, 3]))

    @guarded
    def draw_3d(
        self, primitives: Sequence[Primitive], order: Records, view: View, size: tuple[int, int]
    ) -> None:
        projection.check_sprites(primitives, order)
        styles = self._begin(primitives)
        owns = address_of(styles) + StyleStruct.itemsize * np.arange(len(styles))
        numbers, blends, _ = self._deeps.list(primitives, order, owns, view, (*size, False))
        program = (array := self._arrays["deep"]).program
        program["projection"].write(_columns(viewport.projection(view, size)))
        program["face"] = tuple(view.axes @ (view.facing - view.eye))
        program["lens"] = view.focal[0], view.near
        if view.depths[0]:
            self._driver.glEnable(DEPTH_TEST)
        self._render(array, self._deeps.records.take(numbers), blends, np.arange(len(blends)) + 1)

    def _begin(self, primitives: Sequence[Primitive]) -> Records:
        if self._stream.is_wasted(self._used):
            self._stream.resize(self._used)
        if self._idle > PATIENCE:
            self._flats, self._idle = np.zeros(_FEWEST, FlatStruct), 0
            self._deeps.resize(_FEWEST)
        self._used = 0
        return self._art.styles(primitives)

    def _flat_array(self, name: str, plane: Plane, words: int) -> Any:
        """Ready to draw, with this many words of the stream."""
        self._used, array = words, self._arrays[name]
        self._stream.send(0, words)
        array.program["to_clip"].write(_columns(plane.to_clip))
        array.program["to_world"].write(_columns(plane.to_world))
        return array

    def _render(self, array: Any, quads: Records, blends: Any, ends: Any) -> None:
        """`blends` and `ends` have an entry for each stretch of the quads."""
        room = max(len(self._flats), len(self._deeps.records))
        self._idle = self._idle + 1 if room > 8 * len(quads) + _FEWEST else 0
        if not len(quads):
            self._buffer.orphan(DeepStruct.itemsize)
            return
        self._art.texture.use(0)
        self._stream.texture.use(1)
        start, raw = 0, quads.view(np.uint8).reshape(len(quads), -1)
        for last in *np.flatnonzero(blends[1:] != blends[:-1]).tolist(), -1:
            while len(run := raw[start : min(ends[last], start + _MOST)]):
                self._buffer.orphan(run.nbytes)
                self._buffer.write(run)
                self._driver.glBlendFuncSeparate(*_FUNCTIONS[blends[last]])
                array.render(_TRIANGLE_STRIP, 4, instances=len(run))
                start, self.calls = start + len(run), self.calls + 1


def _own_context(driver: GLContext) -> Any:
    """A second wrapper of the current context, which leaves alone any that the game has."""
    import moderngl

    store = moderngl._store
    default = store.default_context
    try:
        moderngl.init_context(driver)
        context: Any = moderngl.get_context()
    finally:
        store.default_context = default
    driver.glGetError()  # from moderngl's probing; pyglet would raise it at its next call
    context.default_texture_unit = 0
    return context


def _columns(matrix: Floats) -> bytes:
    return matrix.astype(np.float32).tobytes("F")
