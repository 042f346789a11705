"""What the OpenGL hosts share: a context's lifetime, cameras, and the choice of who paints."""

import functools
from typing import Any, Self

import numpy as np

from ..core import validation
from ..core.errors import Error, quote
from ..draw.gl import context
from ..draw.gl import viewport as views
from ..draw.gl.renderer import GLRenderer
from ..draw.primitives import NOT_3D
from ..scene.camera import Camera, Floats, as_matrix
from ..scene.scene import Scene
from ..scene.view import SceneView, with_view
from ..world.world import World

Layer = int | str | None
Depth = tuple[float, float] | None


class _HostCamera(Camera):
    """For `from_matrices`. It compiles nothing, as the CPU does not draw with it."""

    def __init__(self, eye: Any, target: Any, fov: float, *, near: float) -> None:
        self.eye, self.near, self.facing = eye, near, None


class BaseRenderer:
    """It belongs to the context that is current when it is made, and can draw any scenes there."""

    _REMEDY = "Make the renderer's own context current, or make a renderer for each context."

    def __init__(self) -> None:
        self._driver = context.GLContext()
        with self._driver.borrowed(starting=True):
            self._gl_renderer: GLRenderer | None = GLRenderer(self._driver)

    @property
    def driver(self) -> str:
        """The name of the GPU, or of the software that stands in for one."""
        return self._driver.name

    def close(self) -> None:
        """Free all that it holds on the GPU. If its context has gone, so has all that."""
        if self._gl_renderer and self._is_open() and context.has_context():
            if not self._driver.is_current:
                raise Error(f"close: another OpenGL context is current. {self._REMEDY}")
            if self._gl_renderer.is_whole:
                self._gl_renderer.release()
        self._gl_renderer = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _is_open(self) -> bool:
        """Whether the host still has the context."""
        raise NotImplementedError

    def _ready(self, scene: Scene) -> GLRenderer:
        if not isinstance(scene, Scene):
            raise Error(f"draw: expected an fx.Scene or an fx.World, not {quote(scene)}.")
        if not self._gl_renderer:
            raise Error("draw: this renderer is closed. Make a new one.")
        if self._is_open() and not self._driver.is_current:
            raise Error(f"draw: the renderer's OpenGL context is not current. {self._REMEDY}")
        if not (self._is_open() and self._gl_renderer.is_whole):
            raise Error("draw: the renderer's OpenGL context has gone. Make a new renderer.")
        return self._gl_renderer

    def _draw(
        self, gl_renderer: GLRenderer, scene: Scene, eye: Any, layer: Layer, depth: Depth
    ) -> None:
        """Call it inside `borrowed`.

        `eye` is a `Camera`, or a function from a viewport's size to a world-to-screen matrix.
        """
        viewport = self._driver.box(context.VIEWPORT)
        size, y_sign = (viewport[2], viewport[3]), scene.simulation.y_sign

        def draw(view: SceneView) -> None:
            if not all(size):
                return
            if isinstance(eye, Camera):
                if view.has_filters_or_actors:
                    raise Error(NOT_3D)
                gl_renderer.draw_3d(*view.instances(), eye.view(size, y_sign < 0), size)
                return
            plane = views.plane(eye(*size), viewport)
            if not view.needs_cpu:
                gl_renderer.draw_2d(*view.instances(), plane)
                return
            if refused := view.filter_needing_frame():
                raise Error(
                    f"draw: this {type(refused).__name__} must read the game's own pixels, and "
                    "in OpenGL it cannot. Use it in an fx.World that fills the view, draw its "
                    "scene on an array, or give the effects a palette of their own."
                )
            corner = plane.x, plane.y * y_sign
            paint = functools.partial(scene.draw, camera=corner, layer=layer, depth=depth)
            view.over_backdrop(lambda: gl_renderer.draw_picture(paint, plane))

        with_view(scene.simulation, layer, depth, draw)


def from_corner(scene: Scene, camera: Any, zoom: float, ratio: float = 1) -> Any:
    """The eye for a camera as `Scene.draw` takes it."""
    if isinstance(camera, Camera):
        return camera
    zoom = ratio * validation.number("zoom", zoom, 1e-3, 1e3)
    x, y = np.floor(
        np.multiply(validation.pair("camera", camera), (zoom, zoom * scene.simulation.y_sign))
    )
    return lambda _width, _height: np.array([(zoom, 0, -x), (0, zoom, -y), (0, 0, 1)])


def from_matrices(scene: Scene, view: Any, projection: Any, top: float | None = None) -> Any:
    """The eye for a host's matrices.

    If the scene's y runs against the host's, it is kept upright. The bottom of its map lies at the
    host's y = 0; or with no map, its own y = 0 lies at `top`, by default the projection's height.
    """
    view, projection = as_matrix("view", view), as_matrix("projection", projection)
    if projection[3, :3].any():
        return _HostCamera.from_matrices(view, projection)
    both = projection @ view
    if both[3, :3].any() or not both[3, 3]:
        raise Error(
            "view: its last row must be 0 0 0 1, as must the projection's. Is it transposed?"
        )
    to_clip: Floats = both[[0, 1, 3]][:, [0, 1, 3]] / both[3, 3]
    host_down = -1 if to_clip[0, 0] * to_clip[1, 1] > to_clip[0, 1] * to_clip[1, 0] else 1
    if host_down == scene.simulation.y_sign:
        top = 0
    elif isinstance(scene, World):
        top = sum(scene.map.bounds[1::2])
    elif top is None:
        top = 2 / (abs(projection[1, 1]) or 1)
    to_clip = to_clip @ [(1, 0, 0), (0, host_down, top), (0, 0, 1)]
    return lambda w, h: np.array([(w / 2, 0, w / 2), (0, -h / 2, h / 2), (0, 0, 1)]) @ to_clip
