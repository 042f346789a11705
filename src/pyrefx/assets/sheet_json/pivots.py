"""Finds the pivot of each frame of a sprite sheet."""

import bisect
from collections import Counter

from ...core.errors import quote
from .frames import Layout
from .names import Name, find
from .schema import Frame, Point, Slice
from .tag_owners import Warn

Pivot = tuple[float, float]


def frame_pivots(frames: list[Frame], layouts: list[Layout]) -> list[Pivot | None]:
    """The pivots that a packer gives its frames, in pixels."""
    # Packers write a `pivot` at the centre of every frame when the artist has set none.
    if all(not frame.anchor and frame.pivot in (None, Point(0.5, 0.5)) for frame in frames):
        return [None] * len(frames)
    pivots: list[Pivot | None] = []
    for frame, layout in zip(frames, layouts, strict=True):
        point, (left, top, width, height) = frame.anchor or frame.pivot, layout.source
        pivots.append(
            (round(left + point.x * width, 3), round(top + point.y * height, 3)) if point else None
        )
    return pivots


def slice_pivots(slices: list[Slice], names: list[Name], warn: Warn) -> list[Pivot | None]:
    """Each frame's pivot, from the first slice of its file that has one. Empty if none has."""
    slices = [each for each in slices if any(key.pivot for key in each.keys)]
    if not slices:
        return []
    titles = dict.fromkeys(name.title or name.tag for name in names)
    owned = {find(each.name, titles): each for each in slices[::-1]}
    if len({name.title for name in names}) == 1:
        owned = dict.fromkeys(titles, slices[0])
    elif "" in owned and len(slices) == len(titles):
        owned = dict(zip(titles, slices, strict=True))
    elif "" in owned:
        owned = dict.fromkeys(titles, owned[""]) | owned
        warn(
            f"slices: it does not say which file has {quote(owned[''].name)}; using its pivot for "
            "each file that has none. Put the file's title in the slice's name."
        )
    keys = {
        id(each): sorted(
            (key.frame, (key.bounds.x + key.pivot.x, key.bounds.y + key.pivot.y))
            for key in each.keys
            if key.pivot
        )
        for each in slices
    }
    pivots: list[Pivot | None] = []
    seen: Counter[tuple[str, str]] = Counter()  # frames so far, of each layer of each file
    for name in names:
        own = keys.get(id(owned.get(name.title or name.tag)))
        if own:
            reached = bisect.bisect_right(own, seen[name.title, name.layer], key=lambda key: key[0])
            pivots.append(own[max(reached - 1, 0)][1])
        else:
            pivots.append(None)
        seen[name.title, name.layer] += 1
    return pivots
