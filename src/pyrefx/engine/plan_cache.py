"""Makes the plans for an effect's layers, and compiles what they need."""

import weakref
from collections.abc import Sequence
from typing import Any

from ..core.errors import OutOfMemory
from ..draw import renderer
from ..native import compiling
from ..native.jit import Kernel
from . import memory_budget
from .effect import Effect, Layer
from .pool import Plan
from .sub_emitters import linked_layers, resolve

# Equal descriptions share one plan, and so one pool in a scene, for as long as any is in use.
_plans: "weakref.WeakValueDictionary[Any, Plan]" = weakref.WeakValueDictionary()


class _LeftOut(Plan):
    """That of a hidden layer which sets off nothing that shows."""

    plays = False

    def __init__(self) -> None:
        self.links = {}

    def kernels(self) -> list[Kernel]:
        return []


_LEFT_OUT = _LeftOut()


def plans_for(layers: Sequence[Layer]) -> tuple[Plan, ...]:
    plans = uncompiled(layers)
    compiling.prepare(kernels_of(plans))
    return plans


def prepare_all(effects: Sequence[Effect], others: Sequence[Kernel] = ()) -> None:
    """Prepare several effects, and other kernels. Compiling them together keeps more cores busy."""
    plans = [plan for effect in effects for plan in uncompiled(effect.parts)]
    compiling.prepare([*kernels_of(plans), *others])
    for effect in effects:
        effect.prepare()


def kernels_of(plans: Sequence[Plan]) -> list[Kernel]:
    """All that playing and drawing these plans needs."""
    return [*(kernel for plan in plans for kernel in plan.kernels()), *renderer.KERNELS]


def uncompiled(layers: Sequence[Layer]) -> tuple[Plan, ...]:
    """The plans, whose kernels may not be ready yet."""
    memory_budget.check(layers)
    links, generations = resolve(layers)
    plays = [not layer.hidden for layer in layers]
    for number in sorted(range(len(layers)), key=lambda number: -generations[number]):
        links[number] = {event: child for event, child in links[number].items() if plays[child]}
        plays[number] |= bool(links[number])
    keys, plans = [layer.identity for layer in layers], list[Plan]()
    for number, layer in enumerate(layers):
        if not plays[number]:
            plans.append(_LEFT_OUT)
            continue
        # Layers that set one another off are shared only as a whole, in the same places.
        kin = linked_layers(links, number)
        key = (number, kin, *(keys[each] for each in kin)) if len(kin) > 1 else keys[number]
        plan = _plans.get(key) or _new_plan(layer)
        plan.links, plan.sub_emitter_depth = links[number], generations[number]
        plans.append(_plans.setdefault(key, plan))
    return tuple(plans)


def _new_plan(layer: Layer) -> Plan:
    """A description keeps its plans, so the plan gets a copy of it.

    If each held the other, their memory would wait for Python's cycle collector.
    """
    twin = object.__new__(type(layer))
    vars(twin).update((k, v) for k, v in vars(layer).items() if k not in ("_plans", "_origin"))
    try:
        return twin._make_plan()
    except MemoryError as error:
        raise OutOfMemory from error
