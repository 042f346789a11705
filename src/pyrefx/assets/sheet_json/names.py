"""Reads the names of a sprite sheet's frames.

A name such as `hero (body) #walk 3.aseprite` is the only record of the file, layer, tag and frame
number that a frame came from. Users choose the format, so each part is optional.
"""

import functools
import re
from collections import Counter, defaultdict
from collections.abc import Container, Sequence
from typing import NamedTuple

from .schema import Meta

_EXTENSION = re.compile(r"\.(ase|aseprite|png|gif|jpe?g|webp|bmp|tga|tiff?|psd|svg)$", re.I)
_LAST_NUMBER = re.compile(r"(?<!\d)\d{1,9}(?=\D*$)")
_WORD = re.compile(r"[^\W\d_]+|\d+|.", re.DOTALL)
_DEFAULT_LAYER = re.compile(r" \(([^()]+)\)")
_SEPARATORS = " _-./#:()"
_MAX_WORDS = 24


class Name(NamedTuple):
    stem: str
    """The name without its number and extension."""
    number: int | None
    title: str
    """The stem without its layer and tag, which leaves the name of the file."""
    layer: str
    tag: str
    """One of the sheet's tags, if the stem has its name."""


def _split(name: str) -> tuple[str, int | None]:
    """A name's stem and number."""
    name = _EXTENSION.sub("", name)
    if found := _LAST_NUMBER.search(name):
        return name[: found.start()] + name[found.end() :], int(found[0])
    return name, None


def find(text: str, known: Container[str]) -> str:
    """The known name that `text` has as whole words, or "". The last wins, then the longest."""
    words = _WORD.findall(text)[-_MAX_WORDS:] if known else []
    for end in range(len(words), 0, -1):
        for start in range(end):
            if (phrase := "".join(words[start:end])) in known:
                return phrase
    return ""


def parse(names: Sequence[str], meta: Meta) -> list[Name]:
    tags, layers = {tag.name for tag in meta.tags}, {layer.name for layer in meta.layers}

    @functools.cache
    def parts(stem: str) -> tuple[str, str, str]:
        bracketed = _DEFAULT_LAYER.search(stem)
        if bracketed and (bracketed[1] in layers or not layers):
            layer, rest = bracketed[1], stem.replace(bracketed[0], "", 1)
        else:
            layer, rest = "", stem
        tag = find(rest, tags)
        rest = _without(rest, tag)
        if not layer:
            layer = find(rest, layers)
            rest = _without(rest, layer)
        return rest.strip(_SEPARATORS), layer, tag

    split = [_split(name) for name in names]
    numbers_of_stem = Counter(stem for stem, _ in set(split))
    counts_from_zero = any(number == 0 for _, number in split)
    parsed = []
    for name, (stem, number) in zip(names, split, strict=True):
        # Aseprite does not number a lone frame. The 2 of `enemy2.aseprite` belongs to its title,
        # and the 1 of `hero #hit1.aseprite` to its tag.
        whole, (_, layer, tag) = _EXTENSION.sub("", name), parts(stem)
        in_word = stem[-1:].isalpha() or (counts_from_zero and number != 0 and not layer)
        in_title = numbers_of_stem[stem] == 1 and in_word and not tag
        in_tag = number is not None and find(whole, tags) != find(stem, tags)
        if in_title or (in_tag and not find(whole, tags).isdigit()):
            parsed.append(Name(whole, None, *parts(whole)))
        else:
            parsed.append(Name(stem, number, *parts(stem)))
    return parsed


def _without(text: str, part: str) -> str:
    return "".join(text.rsplit(part, 1)) if part else text


def numeric_order(names: Sequence[str], has_tags: bool, from_aseprite: bool) -> list[int]:
    """The indices of `names`, in an order that undoes a sort as text: 1, 10, 2 becomes 1, 2, 10.

    Aseprite's tags count frames by their numbers, so its one timeline is put back however a tool
    has shuffled the keys. Frames in any other order keep it.
    """
    order, split = list(range(len(names))), [_split(name) for name in names]
    numbers = [-1 if number is None else number for _, number in split]
    one_timeline = sorted(numbers) == order  # such as `idle 2`, `walk 0`, `walk 1`
    if has_tags and one_timeline and (from_aseprite or _sorted_as_text(names)):
        return sorted(order, key=numbers.__getitem__)
    for indices in _by_stem(split).values():
        if _sorted_as_text([names[index] for index in indices]):
            for place, index in zip(indices, sorted(indices, key=numbers.__getitem__), strict=True):
                order[place] = index
    return order


def _sorted_as_text(names: Sequence[str]) -> bool:
    """Tools sort with the extension or without it."""
    bare = [_EXTENSION.sub("", name) for name in names]
    return list(names) == sorted(set(names)) or bare == sorted(set(bare))


def sequences(names: Sequence[str]) -> dict[str, tuple[int, ...]]:
    """The animations that numbered names make: `walk_1.png` and `walk_2.png` are `walk`."""
    split = [_split(name) for name in names]
    return {
        stem.strip(_SEPARATORS): tuple(sorted(indices, key=lambda index: split[index][1] or 0))
        for stem, indices in _by_stem(split).items()
        if len(indices) > 1 and stem.strip(_SEPARATORS)
    }


def _by_stem(split: Sequence[tuple[str, int | None]]) -> dict[str, list[int]]:
    groups = defaultdict(list)
    for index, (stem, number) in enumerate(split):
        if number is not None:
            groups[stem].append(index)
    return groups
