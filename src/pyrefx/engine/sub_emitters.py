"""Checks and orders the layers that set one another off."""

import graphlib
from collections.abc import Sequence

from ..core.errors import Error, quote, suggest
from .effect import Layer

MAX_CHAIN = 4


def resolve(layers: Sequence[Layer]) -> tuple[list[dict[str, int]], list[int]]:
    """For each layer, the numbers of those that it sets off, and its place in its chain."""
    links = [
        {setting: _find(layers, layer, setting, name) for setting, name in layer.links.items()}
        for layer in layers
    ]
    graph = {number: list(own.values()) for number, own in enumerate(links)}
    try:
        order = list(graphlib.TopologicalSorter(graph).static_order())
    except graphlib.CycleError as error:
        names = " sets off ".join(quote(layers[number].name) for number in reversed(error.args[1]))
        raise Error(f"sub-emitters go round in a circle, so would never end: {names}.") from None
    generations = [0] * len(layers)
    for parent in reversed(order):
        for child in graph[parent]:
            generations[child] = max(generations[child], generations[parent] + 1)
    if max(generations) > MAX_CHAIN:
        raise Error(f"a chain of sub-emitters may be {MAX_CHAIN} long, not {max(generations)}.")
    return links, generations


def linked_layers(links: Sequence[dict[str, int]], number: int) -> tuple[int, ...]:
    """The numbers of a layer, and of all that are joined to it by links either way."""
    found, size = {number}, 0
    while size < len(found):
        size = len(found)
        for parent, own in enumerate(links):
            if own and not found.isdisjoint(joined := {parent, *own.values()}):
                found |= joined
    return tuple(sorted(found))


def _find(layers: Sequence[Layer], parent: Layer, setting: str, name: str) -> int:
    kin = {number: layer.name for number, layer in enumerate(layers) if setting in layer.settings()}
    found = [number for number in kin if kin[number].lower() == name.lower()]
    if len(found) > 1:
        raise Error(f"{setting}: {len(found)} layers are called {quote(name)}. Rename one.")
    if not found:
        others = [other for other in kin.values() if other not in ("", parent.name)]
        hint = suggest(name, others) if others else "Add one to the effect's layers."
        raise Error(f"{setting}: no layer of particles is called {quote(name)}. {hint}")
    return found[0]
