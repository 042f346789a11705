"""What all effects' descriptions share."""

import weakref
from typing import TYPE_CHECKING, Any, Self

from ..draw.primitives import Blend
from ..picture import MAX_SIDE
from ..settings import Description, setting

if TYPE_CHECKING:
    from .pool import Plan

MAX_SECONDS = 1_000_000

# Equal descriptions share one plan, and so one pool in a scene, for as long as any is in use.
_plans: "weakref.WeakValueDictionary[Any, Plan]" = weakref.WeakValueDictionary()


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
        for part in self.parts:
            part.plan()
        return self

    def fitted(self, size: tuple[int, int]) -> Self:
        """A copy in which whatever fills its box, such as a plasma, has this size."""
        return self


class Layer(Effect):
    """An effect of one kind. It plays alone, or as one of `Layers`."""

    name: str = setting("", "Names the layer, for `--set name.key=value`.")
    offset: tuple[float, float] = setting(
        (0, 0), "Where it sits, from the effect's position; y is down.", -MAX_SIDE, MAX_SIDE, "px"
    )
    delay: float = setting(0, "How long after the spawn it starts.", 0, MAX_SECONDS, "s")
    duration: float | None = setting(
        None, "How long it runs before it stops itself. Endless if not set.", 0, MAX_SECONDS, "s"
    )
    blend: Blend = setting("alpha", "How it mixes with what is behind it.")
    opacity: float = setting(1, "Multiplies its alpha.", 0, 1)

    @property
    def parts(self) -> tuple["Layer", ...]:
        return (self,)

    def plan(self) -> "Plan":
        """Everything that its instances share, with the kernels compiled."""
        plan: Plan | None = self.__dict__.get("_plan")
        if plan is None:
            key = type(self), *self.values().values()
            plan = self.__dict__["_plan"] = _plans[key] = _plans.get(key) or self._make_plan()
        return plan

    def _make_plan(self) -> "Plan":
        raise NotImplementedError


class FieldLayer(Layer):
    """An effect that is a grid of palette indices."""

    pixel: int = setting(1, "The side of one cell on screen.", 1, 64, "px")
    fade: float = setting(0.4, "How long it takes to go out once stopped.", 0, 3600, "s")
