"""What all effects' descriptions share."""

import functools
import importlib
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NamedTuple, Self

import numpy as np
import numpy.typing as npt

from ..assets.image import MAX_SIDE
from ..assets.palette import Palette
from ..assets.sprite_sheet import SpriteSheet
from ..core import oklab
from ..core.color import ColorLike, read_color, rgba
from ..core.errors import Error, error_context
from ..core.settings import Description, Setting, setting
from ..draw.passes import RenderPass
from ..draw.primitives import Blend
from .controls import Controls, Pointer

if TYPE_CHECKING:
    from .pool import Plan

MAX_SECONDS = 1_000_000
MAX_LAYERS = 64


class Origin(NamedTuple):
    """The file that an effect was read from, and what has been done to it since."""

    file_versions: dict[Path, tuple[int, int]]
    """Of the file and those that it names, when they were read."""
    read: Callable[[], "Effect"]
    changes: dict[str, Any]
    """What `replace` has been given after that."""


class Effect(Description):
    """An immutable description of an effect, which a scene can spawn any number of times."""

    about: str = setting("", "A line that says what the effect is.")

    @property
    def parts(self) -> tuple["Layer", ...]:
        """The layers that it is made of, back to front."""
        raise NotImplementedError

    def prepare(self) -> Self:
        """Compile and precompute what it needs, so that playing it causes no pause.

        `fx.load` has done this already. Returns the effect itself.
        """
        self.plans()
        return self

    def plans(self) -> "tuple[Plan, ...]":
        """For each part, everything that its instances share, with the kernels compiled."""
        plans: tuple[Plan, ...] | None = self.__dict__.get("_plans")
        if plans is None:
            from .plan_cache import plans_for

            plans = self.__dict__["_plans"] = plans_for(self.parts)
        return plans

    def active(self) -> "list[tuple[Layer, Plan]]":
        """Each part that plays, and its plan. A hidden one plays only to set off one that shows."""
        return [each for each in zip(self.parts, self.plans(), strict=True) if each[1].plays]

    def files(self) -> list[Path]:
        """Every picture, font and palette file that it names, at any depth."""
        found: list[Path] = []
        for value in within(self):
            if isinstance(value, SpriteSheet):
                found += value.files
            elif isinstance(path := getattr(value, "path", value), Path):
                found.append(path)
        return list(dict.fromkeys(found))

    def updated(self, **changes: Any) -> Self:
        copy = self._replaced(changes)
        if origin := self.origin:
            copy.note_origin(origin._replace(changes=origin.changes | changes))
        return copy

    def _replaced(self, changes: dict[str, Any]) -> Self:
        return super().updated(**changes)

    def in_hue(self, color: ColorLike) -> Self:
        """A copy with its palettes and colours turned to this hue, as for a team.

        Unlike a tint, it darkens nothing: an orange flame can become a bright blue one.
        """
        with error_context("in_hue"):
            hue = np.array(rgba(color))
        return self.derived(lambda effect: effect._replaced(effect._in_hue(hue)))

    def _in_hue(self, hue: npt.NDArray[Any]) -> dict[str, Any]:
        changes: dict[str, Any] = {}
        for name, value in self.values().items():
            if isinstance(value, Palette):
                changes[name] = Palette(oklab.in_hue(value.colors, hue))
            elif value and self.settings()[name].read is read_color:
                changes[name] = oklab.in_hue(np.array([value]), hue)[0]
            elif value is not None and value == self.parts:
                changes[name] = [part._replaced(part._in_hue(hue)) for part in value]
        return changes

    def derived(self, make: Callable[[Any], Self]) -> Self:
        """The copy that `make` gives of it. When its file is reloaded, that is made again."""
        copy = make(self)
        if origin := self.origin:

            def again() -> Effect:
                return make(origin.read().updated(**origin.changes))

            copy.note_origin(origin._replace(read=again, changes={}))
        return copy

    @property
    def origin(self) -> Origin | None:
        """How to make it again, if it came from a file."""
        return self.__dict__.get("_origin")

    def note_origin(self, origin: Origin) -> None:
        self.__dict__["_origin"] = origin

    def fitted(self, size: tuple[int, int]) -> Self:
        """A copy in which whatever fills its box, such as a plasma, has this size."""
        return self

    def _repr_png_(self) -> bytes:
        """A notebook shows this animation."""
        # Imported by name, since nothing else here may depend on what bakes effects.
        return importlib.import_module("pyrefx.bake.notebook").preview(self)


def within(value: Any) -> Iterator[Any]:
    """A value, and all the values of the descriptions and tuples in it."""
    yield value
    if isinstance(value, Description | tuple):
        for item in value if isinstance(value, tuple) else value.values().values():
            yield from within(item)


class Layer(Effect):
    """An effect of one kind. It plays alone, or as one of `Layers`."""

    name: str = setting("", "Names the layer, for `--set name.key=value`.")
    offset: tuple[float, float] = setting(
        (0, 0),
        "Where it sits, from the effect's position; y is down.",
        -MAX_SIDE,
        MAX_SIDE,
        "px",
        usual=(-128, 128),
    )
    delay: float = setting(0, "How long after the spawn it starts.", 0, MAX_SECONDS, "s")
    duration: float | None = setting(
        None, "How long it runs before it stops itself. Endless if not set.", 0, MAX_SECONDS, "s"
    )
    hidden: bool = setting(False, "It is left out, but still sets off its sub-emitters.")
    emissive: bool | Literal["bright"] | None = setting(
        None,
        "Whether its pixels keep their colour in the dark of daylight and weather. With `bright`, "
        "only its bright colours do, as for fire that cools to soot. If not set, only the blends "
        "`add` and `screen` shine.",
    )

    headings: ClassVar = {"Layer": "name offset delay duration hidden about"}

    controls: ClassVar[type[Controls] | None] = None
    """The methods that it adds to handles."""
    pointer_help: ClassVar[str] = ""
    """What the mouse does to it in `pyrefx play`, if it has `on_pointer`."""
    pointer_priority: ClassVar[int] = 0
    """Of an effect's layers, the one with the highest gets the mouse. With 0, it takes none."""

    def _fill(self, values: Mapping[str, Any], folder: Path) -> None:
        super()._fill(values, folder)
        if self.emissive and (conflict := self._emissive_conflict()):
            raise Error(f"emissive: {conflict}")

    def _emissive_conflict(self) -> str:
        """Why its other settings rule out `emissive`, with the remedy; or nothing."""
        return ""

    @property
    def parts(self) -> tuple["Layer", ...]:
        return (self,)

    @property
    def ends(self) -> bool:
        """Whether it finishes without being stopped."""
        return self.duration is not None

    @property
    def is_3d(self) -> bool:
        return False

    @property
    def z_offset(self) -> float:
        """Where it sits along z, from the effect's position."""
        return 0

    @property
    def uses_solids(self) -> bool:
        """Whether it collides with the scene's solid ground."""
        return False

    @property
    def switch_names(self) -> list[str]:
        """The parts of it that `Handle.open` and `Handle.close` can switch."""
        return []

    def on_pointer(self, handle: Any, pointer: Pointer) -> None:
        """React to the mouse, through the handle of the effect that this layer is in."""

    @property
    def links(self) -> dict[str, str]:
        """The names of the layers that it sets off, by the setting that names each."""
        return {}

    def unused_in_role(self, is_sub_emitter: bool) -> dict[str, str]:
        """The settings that have no effect because another layer sets it off, or none does."""
        return {}

    @property
    def identity(self) -> tuple[Any, ...]:
        """Equal for layers that can share a plan."""
        return type(self), *self.values().values()

    def _make_plan(self) -> "Plan":
        raise NotImplementedError


class BlendedLayer(Layer):
    """An effect that is laid over the picture."""

    blend: Blend = setting("alpha", "How it mixes with what is behind it.")

    def _emissive_conflict(self) -> str:
        darkens = self.blend == "multiply"
        return "the blend multiply only darkens. Change one of the two." if darkens else ""


class IndexedLayer(BlendedLayer):
    """An effect that is a grid of palette indices."""

    opacity: float = setting(1, "Multiplies its alpha.", 0, 1)
    pixel: int = setting(1, "The side of one cell on screen.", 1, 64, "px", usual=(1, 8))
    fade: float = setting(0.4, "How long it takes to go out once stopped.", 0, 3600, "s")


class Filter(Layer):
    """An effect that works on what has been drawn before it."""

    render_pass: ClassVar[int] = RenderPass.POST_PROCESS
    """When in its layer it is drawn: one of `draw.stages`."""

    fade: float = setting(0.4, "How long it takes to go once stopped.", 0, 3600, "s")

    @classmethod
    @functools.cache
    def settings(cls) -> dict[str, Setting]:
        """Only water, grass and weather have pixels that darkness dims, and so have `emissive`."""
        declared = dict(super().settings())
        if cls.render_pass not in (RenderPass.WATER, RenderPass.OBJECTS, RenderPass.WEATHER):
            del declared["emissive"]
        return declared
