"""Actors: animated pictures that a scene draws among its effects."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from ..assets.sprite_sheet import SpriteSheet
from ..core import validation
from ..core.color import RGBA, ColorLike, rgba
from ..core.errors import Error, error_context, quote
from ..core.geometry import PointLike
from ..draw.canvas import ItemFlag
from ..draw.passes import PASS_COUNT, RenderPass
from .actor_table import ActorTable, AlignedAnimationClip, animation_clip_of, frame_shown

if TYPE_CHECKING:
    from .simulation import Simulation

Animation = str | Sequence[int] | int | None
"""A tag of the sheet, some of its frames' numbers, or one; `None` is all of its frames."""


class _Flag:
    """A property of an actor that is one of its `ItemFlag`s."""

    def __init__(self, flag: ItemFlag, meaning: str) -> None:
        self._bit, self.__doc__ = int(flag), meaning

    def __get__(self, actor: "Actor | None", _owner: type) -> Any:
        return self if actor is None else bool(actor._figure["flags"] & self._bit)  # noqa: SLF001

    def __set__(self, actor: "Actor", value: bool) -> None:
        sprite = actor._figure  # noqa: SLF001
        sprite["flags"] = sprite["flags"] & ~self._bit | self._bit * bool(value)


class Actor:
    """One actor, from `Scene.add`. Once it is removed, changing it shows nothing."""

    __slots__ = (
        *("__weakref__", "_flip", "_lift", "_playing", "_position", "_row", "_scale"),
        *("_simulation", "_actor_table", "sheet"),
    )

    shadow = _Flag(ItemFlag.CASTS_SHADOW, "Whether it casts a shadow.")
    reflection = _Flag(ItemFlag.REFLECTED, "Whether water mirrors it.")
    walks = _Flag(ItemFlag.FOOTSTEPS, "Whether it parts grass and makes rings.")

    def __init__(
        self,
        simulation: "Simulation",
        sheet: SpriteSheet,
        at: PointLike,
        animation: Animation,
        delay: float | None,
        phase: float,
        sorting_layer: int,
        depth: float,
    ) -> None:
        self.sheet, self._simulation, self._actor_table = sheet, simulation, simulation.actors
        self._flip, self._scale, self._lift = False, 1.0, 0.0
        self._position: tuple[float, float] = 0.0, 0.0
        self._playing: tuple[Any, ...] = ()
        self._row = self._actor_table.claim(self)
        try:
            self.position, self.depth = at, depth
            self.play(animation, delay=delay, phase=phase)
        except Error:
            self._actor_table.release(self._row)
            raise
        sprite = self._figure
        sprite["sort_key"] = sorting_layer * PASS_COUNT + RenderPass.OBJECTS
        sprite["moved"] = -math.inf
        if not sprite["once"]:
            sprite["start"] = -phase
        simulation.invalidate_draw_order()
        del self._actor_table.unfinished[self._row]

    @property
    def _figure(self) -> Any:
        return self._actor_table.sprites[self._row]

    def remove(self) -> None:
        """Take it out of the scene."""
        self._simulation.protected(self._leave)

    def _leave(self) -> None:
        """Move to a table of its own, which nothing draws."""
        shared, old, own = self._actor_table, self._row, ActorTable()
        row = own.claim(None)  # not `self`: a reference cycle would keep its pictures in memory
        own.sprites[row] = self._figure
        if old in shared.animation_clips:
            own.show(row, shared.animation_clips[old])
        # One statement, so that no exception can come between leaving the row and marking it.
        self._actor_table, self._row, shared.unfinished[old] = own, row, True
        shared.release(old)
        self._simulation.invalidate_draw_order()

    @property
    def _animation_clip(self) -> AlignedAnimationClip:
        return self._actor_table.animation_clips[self._row]

    @property
    def position(self) -> tuple[float, float]:
        """Where its feet are: its frame's pivot, or else the middle of its bottom edge."""
        return self._position

    @position.setter
    def position(self, position: PointLike) -> None:
        point, actor_table, row = (
            validation.pair("position", position),
            self._actor_table,
            self._row,
        )
        if point != self._position:
            self._position = point
            actor_table.x[row], actor_table.y[row] = point[0], point[1] * self._simulation.y_sign
            actor_table.moved[row] = self._simulation.time

    def play(
        self,
        animation: Animation = None,
        *,
        delay: float | None = None,
        phase: float = 0,
        loop: bool = True,
    ) -> None:
        """Start an animation, `phase` seconds into it, unless that one is still playing.

        `delay` is the seconds for each frame, in place of the sheet's own.
        """
        frames, loop = self._frames(animation, loop)
        if loop and (frames, delay, loop) == self._playing:
            return
        if delay is not None:
            delay = validation.number("delay", delay, 1e-4)
        start = self._simulation.time - validation.number("phase", phase)
        if (frames, delay, loop) != self._playing or self.done:
            self._actor_table.show(self._row, animation_clip_of(self.sheet, frames))
            figure = self._figure
            figure["start"], figure["delay"], figure["once"] = start, delay or 0, not loop
            self._pose()
            self._playing = frames, delay, loop

    def _frames(self, animation: Animation, loop: bool) -> tuple[tuple[int, ...], bool]:
        if animation is None or isinstance(animation, str):
            cycle = self.sheet.cycle(animation)
            if animation and animation in self.sheet.stops:
                return tuple(
                    cycle[i % len(cycle)] for i in range(self.sheet.stops[animation])
                ), False
            return tuple(cycle), bool(loop)
        numbers: Any = animation if hasattr(animation, "__len__") else [animation]
        if not 0 < len(numbers) <= 1 << 16 or not all(
            hasattr(number, "__index__") and 0 <= number < len(self.sheet) for number in numbers
        ):
            raise Error(
                f"animation: expected a tag, or frame numbers from 0 to {len(self.sheet) - 1}, "
                f"not {quote(animation)}."
            )
        return tuple(map(int, numbers)), bool(loop)

    @property
    def frame(self) -> int:
        """The number of the sheet's frame that it shows now."""
        frames = self._playing[0]
        number = frame_shown.run(self._actor_table.sprites, self._row, self._simulation.time)
        return frames[
            min(number, len(frames) - 1)
        ]  # an interrupted `play` leaves another animation clip

    @property
    def done(self) -> bool:
        """Whether an animation that does not loop has reached its end."""
        frames, delay, loop = self._playing
        length = delay * len(frames) if delay else self._animation_clip.frames["end"].item(-1)
        return not loop and self._simulation.time - self._figure["start"].item() + 1e-7 >= length

    @property
    def flip(self) -> bool:
        """Whether it is mirrored left to right."""
        return self._flip

    @flip.setter
    def flip(self, flip: bool) -> None:
        if bool(flip) != self._flip:
            self._flip = bool(flip)
            self._pose()

    @property
    def scale(self) -> float:
        """Enlarges it about its position, with hard pixels."""
        return self._scale

    @scale.setter
    def scale(self, scale: float) -> None:
        self._scale = validation.number("scale", scale, 0, 1000)
        self._pose()

    @property
    def lift(self) -> float:
        """How far above the ground it is drawn, as in a jump. Its shadow stays below."""
        return self._lift

    @lift.setter
    def lift(self, lift: float) -> None:
        self._lift = validation.number("lift", lift, 0, 1e6)
        self._pose()

    def _pose(self) -> None:
        width, scale, figure = (
            self._animation_clip.trimmed_frames[0].size[0],
            self._scale,
            self._figure,
        )
        x, y = self._animation_clip.pivot
        left = math.floor(-(width - x if self._flip else x) * scale + 0.5)
        figure["xx"], figure["x0"] = (-scale, left + width * scale) if self._flip else (scale, left)
        figure["yy"], figure["y0"] = scale, math.floor(-y * scale - self._lift + 0.5)
        figure["ground_y"] = (
            0
            if self._animation_clip.has_pivot
            else round((self._animation_clip.words[-1] - y) * scale)
        )

    @property
    def depth(self) -> float:
        """Added to its y, to give its place in the draw order."""
        return self._figure["depth"].item()

    @depth.setter
    def depth(self, depth: float) -> None:
        self._figure["depth"] = validation.number("depth", depth)

    @property
    def tint(self) -> RGBA:
        """A colour that multiplies its own, alpha included."""
        return rgba(self._figure["tint"].item().to_bytes(4, "little"))

    @tint.setter
    def tint(self, tint: ColorLike) -> None:
        with error_context("tint"):
            self._figure["tint"] = int.from_bytes(rgba(tint), "little")
