"""The scene: what a game calls to start effects, move them on and draw them."""

import functools
import math
import os
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from ..assets.image import PictureLike
from ..assets.sprite_sheet import SpriteSheet
from ..core import validation
from ..core.attributes import FixedAttributes
from ..core.clock import MAX_CATCH_UP, RATE
from ..core.color import ColorLike
from ..core.errors import Error, quote
from ..core.geometry import PointLike
from ..core.recovery import guarded
from ..draw.draw_list import DrawList, Source
from ..draw.passes import PASS_COUNT, RenderPass
from ..draw.primitives import NOT_3D
from ..draw.renderer import Renderer
from ..engine.effect import Effect
from ..engine.pool import Timing
from ..native import compiling
from . import actor_table
from .actor import Actor, Animation
from .draw_order import DrawOrder
from .handle import Handle, check_effect
from .host_sprites import HostSprites
from .hot_reload import Watcher
from .simulation import Runner
from .sorting_layers import DrawFilter, SortingLayers, hide_others


class Scene(Runner, FixedAttributes):
    """Holds running effects. The game calls `update` and `draw` from its own loop.

    With a `seed`, the same calls give the same pictures. With `y_up`, every position and direction
    that the game gives or reads has y pointing up. A scene belongs to one thread at a time.
    """

    def __init__(self, seed: int | None = None, y_up: bool = False) -> None:
        super().__init__(bool(y_up))
        self._seed = (
            int.from_bytes(os.urandom(8)) if seed is None else validation.whole("seed", seed)
        )
        self._down = -1.0 if y_up else 1.0
        self._wind: tuple[float, ...] = 0.0, 0.0
        self._projector: Any = None
        self._renderer = Renderer()
        self._spawned = 0
        self._sorting_layers = SortingLayers()
        self._host_sprites: HostSprites | None = None

    @property
    def time(self) -> float:
        """The seconds that the scene has run."""
        return self._clock.now / RATE

    @property
    def wind(self) -> tuple[float, ...]:
        """One wind for all effects, in pixels a second. Fire feels its x; z is optional."""
        return self._wind

    @wind.setter
    def wind(self, wind: PointLike) -> None:
        x, y, z = validation.triple("wind", wind, 1e5)
        self._wind, self._context.steady_wind = (x, y, z)[: len(wind)], (x, y * self._down, z)
        self._context.wind = self._context.steady_wind

    @property
    def flashes(self) -> bool:
        """Set it to `False` to turn off lightning, flashes and strobing colours."""
        return self._context.flashes

    @flashes.setter
    def flashes(self, allowed: bool) -> None:
        self._context.flashes = bool(allowed)

    def set_solids(self, grid: Any, cell: float = 1, at: PointLike = (0, 0)) -> None:
        """Give the world that particles with `solids=True` collide with, or `None` for none.

        `grid` is rows of cells that are true where solid, a `pygame.Mask`, or a picture that is
        opaque there. It is copied. `cell` is a cell's side, and `at` the grid's first corner.
        """
        self._context.set_solids(grid, cell, self._inward(validation.pair("at", at)))

    @guarded
    def __len__(self) -> int:
        """How many effects are running."""
        return len(self._handles())

    def __bool__(self) -> bool:
        return True

    def spawn(
        self,
        effect: Effect,
        at: PointLike = (0, 0),
        *,
        layer: int | str = 0,
        depth: float = 0,
        intensity: float = 1,
        tint: ColorLike | None = None,
        scale: float = 1,
        seed: int | None = None,
    ) -> Handle:
        """Start an effect. `at` is the base of a flame, and the centre of anything else.

        Effects are drawn by `layer`, then `depth`, then in the order that they were spawned. With
        a `seed`, this one plays the same whatever else was spawned before it.
        """
        check_effect("spawn", effect)
        origin = (self._seed, self._spawned) if seed is None else validation.whole("seed", seed)
        handle = Handle(
            self, effect, origin, self._sorting_layers.of(layer, add=True), self._spawned
        )
        handle.position, handle.depth, handle.scale, handle.intensity = at, depth, scale, intensity
        if tint is not None:
            handle.tint = tint
        try:
            self._start(handle)
            self._spawned += 1
            return handle
        except BaseException:
            handle._removed = True  # the game never gets it, so could not remove it
            self._interrupted |= not handle.done
            raise

    def watch(self, on: bool = True, *, report: Callable[[Error], object] | None = None) -> None:
        """From now on, change effects when their files are saved. `update` looks for that.

        A fault is passed to `report` once, or else logged, and the last good version plays on.
        """
        if not isinstance(on, bool) or not (report is None or callable(report)):
            raise Error("watch: expected watch(), watch(False) or watch(report=a_function).")
        if on:
            self._watcher = self._watcher or Watcher()
            self._watcher.report = report
        else:
            self._watcher = None

    @guarded
    def add(
        self,
        art: SpriteSheet | PictureLike,
        at: PointLike = (0, 0),
        animation: Animation = None,
        *,
        delay: float | None = None,
        phase: float = 0,
        layer: int | str = 0,
        depth: float = 0,
    ) -> Actor:
        """Add an actor or an animated object: a sheet or a picture, with its feet `at` a point.

        It plays `animation`, a tag or some frames' numbers, in step with all others that play the
        same, or `phase` seconds ahead of them. `delay` is the seconds for each frame, in place of
        the sheet's own. Within a layer, actors are drawn in order of their y plus `depth`.
        """
        if isinstance(art, Effect):
            raise Error("add: is for pictures and sprite sheets. To start an effect, use spawn.")
        compiling.prepare(actor_table.KERNELS)
        sort_key, actor = (
            self._sorting_layers.of(layer, add=True),
            Actor(self, actor_table.sheet_of(art)),
        )
        try:
            actor.position, actor.depth = at, depth
            actor.play(animation, delay=delay, phase=phase)
            self._reorder()
            figure = actor._figure
            figure["sort_key"], figure["moved"] = (
                sort_key * PASS_COUNT + RenderPass.OBJECTS,
                -math.inf,
            )
            if not figure["once"]:
                figure["start"] = -phase
            return actor
        except BaseException:
            actor.remove()
            raise

    @guarded
    def _remove_actor(self, actor: Actor) -> None:
        actor._leave()
        self._reorder()

    @property
    @guarded
    def actors(self) -> list[Actor]:
        """Those from `add`, oldest first."""
        return list(self._actor_table.actors.values())

    @property
    def sprites(self) -> Iterable[Any] | None:
        """The game's own sprites, for water, grass and shadows to work round.

        Set it once, to a `pygame.sprite.Group` or any list of things with an `image` and a `rect`
        in the world, or of `(image, top_left)` pairs. It is read again at each update and draw.
        """
        return self._host_sprites.sprites if self._host_sprites else None

    @sprites.setter
    def sprites(self, sprites: Iterable[Any] | None) -> None:
        if sprites is not None and (
            not hasattr(sprites, "__iter__") or hasattr(sprites, "__next__")
        ):
            raise Error(f"sprites: expected a group or a list, not {quote(sprites)}.")
        compiling.prepare(actor_table.KERNELS)
        self._context.has_host_sprites = drawn = sprites is not None and not self._y_sorted
        if sprites is None:
            self._host_sprites = None
        else:
            self._host_sprites = self._host_sprites or HostSprites(self._down, drawn)
            self._host_sprites.sprites = sprites

    def _rebuild(self) -> None:
        self._renderer, self._projector = Renderer(), None
        if self._host_sprites:
            guests = HostSprites(self._down, self._context.has_host_sprites)
            guests.sprites, self._host_sprites = self._host_sprites.sprites, guests
        super()._rebuild()

    def update(self, dt: float) -> None:
        """Move on by `dt` seconds. After a stall, at most a quarter of a second is made up."""
        self.advance(min(validation.number("dt", dt, 0, math.inf), MAX_CATCH_UP))

    @guarded
    def advance(self, seconds: float) -> None:
        """Move on by all of `seconds`, however long that takes."""
        if self._watcher and self._watcher.poll():
            self._reload(self._watcher)
        before = self._clock.now
        self._clock.add(validation.number("seconds", seconds, 0))
        now, context = self._clock.now, self._context
        if context.tracks_footsteps and math.floor(now) > math.floor(before):
            context.walkers = [self._actor_table.sprites] if self._actor_table.actors else []
            context.walkers += (
                [self._host_sprites.feet(before / RATE)] if self._host_sprites else []
            )
        timings = {pool.timing for pool in self._pools.values()}
        if Timing.STATELESS in timings:
            self._step(Timing.STATELESS, math.floor(now) - 1, math.floor(now))
        if Timing.STEPPED in timings:
            self._step(Timing.STEPPED, math.floor(before), math.floor(now))
        if Timing.INTERPOLATED in timings:
            self._step(Timing.INTERPOLATED, math.ceil(before), math.ceil(now))

    def draw(
        self,
        target: Any,
        camera: PointLike = (0, 0),
        *,
        layer: int | str | None = None,
        depth: tuple[float, float] | None = None,
        depth_buffer: Any = None,
    ) -> None:
        """Draw on a `pygame.Surface`, or a `uint8` array of RGB or straight-alpha RGBA.

        `camera` is the world position of the target's top left. Give `layer` to draw only that
        layer, or `depth=(low, high)` for the effects with `low <= depth < high`.

        With an `fx.Camera`, particles and smoke are drawn in 3D, behind what `depth_buffer` holds.
        """
        self._show(self._draw, target, camera, layer, depth, depth_buffer)

    def _draw(
        self, target: Any, camera: Any, layer: int | str | None, depth: Any, depth_buffer: Any
    ) -> None:
        draw_order, now = self._draw_order(), self._clock.now
        primitives, order = [pool.primitive(now) for pool in draw_order.pools], draw_order.order
        chosen = self._sorting_layers.draw_filter(layer, depth)
        sources = self._sources(draw_order)
        is_3d = hasattr(camera, "view") and hasattr(camera, "eye")
        if chosen and (is_3d or not sources):
            order = order.compress(chosen(order))
        if is_3d:
            from ..draw.billboards.rasterize import Projector

            if self._has_filters_or_actors(chosen):
                raise Error(NOT_3D)
            self._projector = self._projector or Projector(self._renderer)
            view_of = functools.partial(camera.view, y_up=self._down < 0)
            self._projector.draw(target, primitives, order, view_of, depth_buffer)
            return
        if depth_buffer is not None:
            raise Error("depth_buffer: needs an fx.Camera as the camera.")
        if sources:
            sources.append(DrawList.sort)
            if chosen:
                sources.append(functools.partial(hide_others, chosen))
        sources.insert(0, functools.partial(self._renderer.add_instances, primitives, order))
        corner = self._inward(validation.pair("camera", camera))
        self._renderer.compose(target, corner, now / RATE, sources, draw_order.reach)

    def _sources(self, draw_order: DrawOrder) -> list[Source]:
        """What lists the items that are not instances of a primitive."""
        sources: list[Source] = [self._actor_table.add_to] if self._actor_table.actors else []
        if self._host_sprites and (draw_order.filters or self._y_sorted):
            sources.append(self._host_sprites.add_to)
        return [*sources, *draw_order.filters.values()]

    def _has_filters_or_actors(self, chosen: DrawFilter | None) -> bool:
        filters = self._draw_order().filters
        if not (chosen and (filters or self._actor_table.actors)):
            return bool(filters or self._actor_table.actors)
        places = [each[:2] for each in (*filters, *self._actor_table.transforms())]
        return bool(chosen(np.array(places, [("sort_key", np.int64), ("depth", float)])).any())

    def clear(self) -> None:
        """Remove every effect and actor at once."""
        self._clear(set())

    def _clear(self, kept: set[Any]) -> None:
        handles = (self._handles() | self._dormant) - kept
        for handle in handles:
            handle._removed = True  # so that a rebuild that is due leaves them all out
        for handle in handles:
            handle.remove()
        for actor in self.actors:
            actor.remove()

    def _inward(self, point: tuple[float, float]) -> tuple[float, float]:
        """Between the game's axes and ours, in which y points down."""
        return point[0], point[1] * self._down
