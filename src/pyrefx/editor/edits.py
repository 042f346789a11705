"""Changes to a draft. Each gives a new one, which may not be valid."""

import contextlib
import io
import itertools
import random
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from PIL import Image

from ..assets.image import MAX_SIDE, Picture, encode
from ..core.errors import Error
from ..core.settings import Description, ListOf, Setting, unused_error
from ..effect_files.document import EffectDocument, Entry, as_written

Table = Mapping[str, Any]
Factor = Callable[[Description, str], float]
"""What to multiply a setting's numbers by."""

_POWERS = {"px": 1, "px/s": 1, "px/s²": 1, "px²/s": 2, "cells": 1, "a cell": -1}
"""How each unit grows with an effect's size."""
_NEVER_VARIED = {"offset", "delay", "duration", "z", "at", "bounds"}


def with_value(table: Table, name: str, value: Any, declared: Setting) -> dict[str, Any]:
    """`None` and the default both take the setting out."""
    if value is None or value == as_written(declared.default):
        return without(table, name)
    return {**table, name: value}


def with_entries(draft: EffectDocument, entries: Sequence[Entry]) -> EffectDocument:
    return replace(draft, entries=tuple(entries))


def with_setting(draft: EffectDocument, number: int, name: str, value: Any) -> EffectDocument:
    """Whatever sets the layer off follows a change of its name."""
    entries, old = list(draft.entries), draft.entries[number]
    table = with_value(old.table, name, value, old.layer.settings()[name])
    entries[number] = old.with_table(table)
    if name == "name":
        entries = _relinked(draft, entries, old.layer.name, value or None)
    changed = with_entries(draft, entries)
    _refuse_unused(changed, number, name)
    return changed


def _refuse_unused(draft: EffectDocument, number: int, name: str) -> None:
    try:
        unused = draft.effect.unused()
    except Error:  # the caller reports an invalid draft, or mends it
        return
    if needs := unused.get((name,)) or unused.get(("layers", str(number + 1), name)):
        raise unused_error((name,), needs)


def making_way(
    draft: EffectDocument, number: int, name: str, error: Error
) -> tuple[EffectDocument, str]:
    """Reset the one other setting that `error` blames, such as a shape that rules out a texture.

    Gives that setting's name too. Raises `error` if no such reset helps.
    """
    entry = draft.entries[number]
    for other in re.findall(r"\w+", str(error)):
        if other in entry.table and other not in (name, "type"):
            entries = list(draft.entries)
            entries[number] = replace(entry, table=without(entry.table, other))
            with contextlib.suppress(Error):
                return valid(with_entries(draft, entries)), other
    raise error


def valid(draft: EffectDocument) -> EffectDocument:
    """The draft itself, or the `Error` that loading it would raise."""
    _ = draft.effect
    return draft


def reread(draft: EffectDocument) -> EffectDocument:
    """A copy that reads its pictures and palettes afresh."""
    return with_entries(draft, [replace(entry) for entry in draft.entries])


def inserted(draft: EffectDocument, place: int, added: Sequence[Entry]) -> EffectDocument:
    """With more layers, which are numbered where their names are taken."""
    there = {entry.layer.name.lower() for entry in draft.entries} - {""}
    addition = EffectDocument(tuple(added))
    for number, entry in enumerate(added):
        if entry.layer.name.lower() in there:
            taken = there | {each.layer.name.lower() for each in addition.entries}
            stem = re.sub(r"-\d+$", "", entry.layer.name)
            names = (f"{stem}-{count}" for count in itertools.count(2))
            free = next(name for name in names if name.lower() not in taken)
            addition = with_setting(addition, number, "name", free)
    return with_entries(draft, [*draft.entries[:place], *addition.entries, *draft.entries[place:]])


def removed(draft: EffectDocument, number: int) -> EffectDocument:
    if len(draft.entries) == 1:
        raise Error("An effect needs a layer. Add another before you delete this one.")
    rest = [entry for place, entry in enumerate(draft.entries) if place != number]
    return with_entries(draft, _relinked(draft, rest, draft.entries[number].layer.name, None))


def without(table: Table, *names: str) -> dict[str, Any]:
    return {key: table[key] for key in table if key not in names}


def _relinked(
    draft: EffectDocument, entries: list[Entry], old: str, new: str | None
) -> list[Entry]:
    """The entries, with links that `draft` has to the layer `old` now to `new`."""
    links = {
        setting
        for entry in draft.entries
        for setting, name in entry.layer.links.items()
        if name.lower() == old.lower()
    }

    def relink(entry: Entry) -> Entry:
        own = [key for key in links if str(entry.table.get(key, "")).lower() == old.lower()]
        table = {**entry.table, **dict.fromkeys(own, new)} if new else without(entry.table, *own)
        return replace(entry, table=table) if own else entry

    return [relink(entry) for entry in entries]


def resized(draft: EffectDocument, scale: float) -> EffectDocument:
    """With every length, speed and pull scaled, and pixels the size that they were."""
    return with_entries(draft, [_resized(entry, scale) for entry in draft.entries])


def _resized(entry: Entry, scale: float) -> Entry:
    layer, values, own_scale = entry.layer, entry.layer.values(), scale
    if values.get("walls") is not None:  # walls grow by whole pixels, and what is in them follows
        own_scale = _times(values["tile"], scale, layer.settings()["tile"]) / values["tile"]

    def factor(description: Description, name: str) -> float:
        if description is layer and name in ("pixel", "offset"):
            return 1 if name == "pixel" else scale
        return own_scale ** _POWERS.get(description.settings()[name].unit, 0)

    lengths = layer.effective_lengths() if scale != 1 else {}
    unset = {name: as_written(value) for name, value in lengths.items() if name not in entry.table}
    table = _multiplied(layer, {**entry.table, **unset}, factor)
    if "size" in unset and isinstance(table["size"], float):
        table["size"] = max(table["size"], 1)  # a particle under a pixel wide would vanish
    if values.get("picture") is not None and scale != 1 and not _is_stretched(layer, lengths):
        table["picture"] = _resampled(values["picture"], scale)
    return replace(entry, table=table)


def _is_stretched(layer: Description, lengths: Table) -> bool:
    """Whether its picture fills a box, whose `size` therefore scales it."""
    return "size" in lengths and is_whole(layer.settings()["size"])


def _resampled(picture: Picture, scale: float) -> Picture:
    width, height = (min(max(round(side * scale), 1), MAX_SIDE) for side in picture.size)
    with Image.open(io.BytesIO(encode(picture))) as image:  # this keeps an indexed palette
        return Picture(image.resize((width, height), Image.Resampling.NEAREST))


def varied(draft: EffectDocument) -> EffectDocument:
    """A valid draft whose numbers differ a little at random, or else the draft itself."""

    def factor(description: Description, name: str) -> float:
        declared = description.settings()[name]
        fixed = name in _NEVER_VARIED or declared.unit == "°" or is_whole(declared)
        return 1 if fixed else random.lognormvariate(0, 0.22)

    for _ in range(20):
        with contextlib.suppress(Error):
            entries = [
                replace(
                    entry,
                    table=_multiplied(entry.layer, entry.table, factor, only_main_defaults=True),
                )
                for entry in draft.entries
            ]
            return valid(with_entries(draft, entries))
    return draft


def is_whole(declared: Setting) -> bool:
    return all(kind in (int, tuple[int, int]) for kind in declared.kinds)


def _multiplied(
    description: Description, table: Table, factor: Factor, only_main_defaults: bool = False
) -> dict[str, Any]:
    """A description's table with its numbers multiplied, and also the defaults that it uses."""
    result, settings = dict(table), description.settings()
    defaults = next(iter(description.groups().values())) if only_main_defaults else settings
    changed = table.keys() | (set(defaults) - description.inactive().keys())
    for name, declared in settings.items():
        value = table.get(name, as_written(declared.default))
        if isinstance(declared.read, ListOf):
            pairs = zip(getattr(description, name), value, strict=True)
            value = [_multiplied(item, own, factor, only_main_defaults) for item, own in pairs]
        elif declared.low is not None and name in changed:
            value = _times(value, factor(description, name), declared)
        result = with_value(result, name, value, declared)
    return result


def _times(value: Any, factor: float, declared: Setting) -> Any:
    if isinstance(value, Mapping):
        return {**value, "curve": _times(value["curve"], factor, declared)}
    if isinstance(value, list):
        return [_times(item, factor, declared) for item in value]
    if value is None or isinstance(value, bool) or factor == 1:
        return value
    # A loss for each cell is none at the setting's lower bound, so it scales from there.
    zero = (declared.low or 0) if declared.unit == "a cell" else 0
    exact = zero + (value - zero) * factor
    number = round(exact) if is_whole(declared) or abs(exact) >= 10 else float(f"{exact:.2g}")
    return min(max(number, declared.low or 0), declared.high or 0)
