"""Makes the records that kernels read out of planes and their pictures."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..draw.blending import ALPHA
from ..draw.primitives import BLENDS, Records
from ..draw.sprites import animation, blit
from ..native.memory import address_of
from . import masks, rasterize, records
from .layers import Plane
from .records import (
    APART,
    AREAS,
    CELLS,
    COVERS,
    EDGES,
    FIGURES,
    MARKS,
    MAX_RUN,
    PLAIN,
    SHOWS,
    MapDrawCommand,
)
from .tile_images import Artwork
from .transforms import Affine, Outline

UNTINTED = 0xFFFFFFFF

_LATTICE = "x", "y", "across", "down", "shift", "lag_x", "lag_y", "sort_key"
_PLACING = ["x", "y", *Affine._fields]
_MANNER = ["tint", "blend", "sort_key", "flags", "y_sorted", "ground_y"]


class Look(NamedTuple):
    """A picture, and how it is shown: in a cell, from its bottom left; or else in the world."""

    artwork: Artwork
    place: Affine
    tint: int = UNTINTED
    blend: int = ALPHA
    sort_key: int = 0
    flags: int = 0
    ground_y: float | None = None
    """Where it stands, if it does."""
    traits: int = SHOWS


class Step(NamedTuple):
    fields: dict[str, Any]
    """Those of its `MapDrawCommand`."""
    keep: object
    """Whatever owns the memory that they point to."""
    marking: Sequence[int] = ()
    """Of a step of cells, the figures that have the trait `MARKS`."""
    covering: int = 0
    """How many of its cells had the trait `COVERS` when it was made."""
    clocks: Mapping[bytes, int] = {}
    """For each timing that its animations have, the address of a figure with that timing."""


def tinted(look: Look, plane: Plane, opacity: float = 1) -> Look:
    red, green, blue, alpha = plane.tint
    tint = round(255 * red) | round(255 * green) << 8 | round(255 * blue) << 16
    tint |= round(255 * alpha * opacity) << 24
    return Look(look.artwork, look.place, tint, BLENDS.index(plane.blend))


def _shows(look: Look | None) -> bool:
    return look is not None and look.artwork.animation_clip.words[4] > 0 and look.tint >> 24 > 0


def _figures(looks: Sequence[Look]) -> tuple[Records, Any]:
    """A table of figures, and the left, top, right and bottom of each."""
    table = np.full(len(looks), animation.PLAIN)
    table[animation.ANIMATION_CLIP] = [look.artwork.animation_clip.words for look in looks]
    table["edges"] = [look.artwork.edges for look in looks]
    places, manners = [], []
    for _, (xx, xy, x0, yx, yy, y0), *manner, ground_y, _ in looks:
        x, y = math.floor(x0 + 0.5), math.floor(y0 + 0.5)
        places.append((x, y, xx, xy, x0 - x, yx, yy, y0 - y))
        manners.append(
            (
                *manner,
                ground_y is not None,
                0 if ground_y is None else math.floor(ground_y + 0.5) - y,
            )
        )
    table[_PLACING], table[_MANNER] = places, manners
    corners = [(table[u], table[v]) for u in ("left", "right") for v in ("top", "bottom")]
    xs, ys = (
        [table[a] + table[f"{a}0"] + table[f"{a}x"] * u + table[f"{a}y"] * v for u, v in corners]
        for a in "xy"
    )
    return table, np.column_stack([np.min(xs, 0), np.min(ys, 0), np.max(xs, 0), np.max(ys, 0)])


def _common(kind: int, table: Records, plane: Plane | None) -> dict[str, Any]:
    lag_x, lag_y = plane.lag if plane else (0, 0)
    paint = masks.fill_area if kind == AREAS else blit.paint
    fields = {"kind": kind, "sprites": address_of(table), "count": len(table)}
    return fields | {"lag_x": lag_x, "lag_y": lag_y, "rasterizer": paint.address}


def of_cells(plane: Plane, looks: Sequence[Look | None], sort_key: int = 0) -> Step | None:
    """`looks` has one for each of the plane's gids."""
    numbers = [number for number, look in enumerate(looks) if _shows(look)]
    shown = [look for look in looks if look is not None and _shows(look)]
    if not shown:
        return None
    table, traits = np.full(len(looks), animation.PLAIN), np.zeros(len(looks), np.uint8)
    table[numbers], boxes = _figures(shown)
    boxes = np.column_stack([np.floor(boxes[:, :2]), np.ceil(boxes[:, 2:])])
    lattice, cell = plane.layout.lattice, (0, -plane.layout.size[1], plane.layout.size[0], 0)
    fill = (boxes == cell).all(axis=1) & plane.layout.square
    traits[numbers] = [_traits(*pair) for pair in zip(shown, fill.tolist(), strict=True)]
    left, top = np.minimum(boxes[:, :2].min(axis=0), cell[:2]).astype(int).tolist()
    right, bottom = np.maximum(boxes[:, 2:].max(axis=0), cell[2:]).astype(int).tolist()
    fits = plane.layout.square and (left, top, right, bottom) == cell
    marking = np.flatnonzero(traits & MARKS).tolist()
    fields = _common(CELLS, table, plane) | plane.cells.words | vars(lattice)
    fields |= {
        "x": lattice.x + plane.shift[0],
        "y": lattice.y + plane.shift[1],
        **{"left": left, "top": top, "right": right, "bottom": bottom},
        **{"wrap_x": plane.repeat[0] - 1, "wrap_y": plane.repeat[1] - 1},
        **{"rising": plane.rising, "leftward": plane.leftward and not fits, "fits": fits},
        **{"traits": address_of(traits), "stacks": (traits & records.STACKS).any()},
        **{"sort_key": sort_key, "run": 1, "marks": bool(marking), "work": plane.cells.density},
        "hides": len(marking) < len(numbers),
        "line_rasterizer": rasterize.paint_line.address,
    }
    covering = sum(plane.cells.counts[number] for number in np.flatnonzero(traits & COVERS))
    animation_clips = (look.artwork.animation_clip for look in shown)
    clocks = {
        animation_clip.frames["end"].tobytes(): address_of(table[number:])
        for number, animation_clip in zip(numbers, animation_clips, strict=True)
        if len(animation_clip.frames) > 1
    }
    return Step(fields, (table, traits, shown), marking, covering, clocks)


def _traits(look: Look, fills: bool) -> int:
    xx, xy, _, yx, yy, _ = look.place
    traits = look.traits | MARKS * look.artwork.marks
    if (xx, xy, yx, yy) == (1, 0, 0, 1) and look.tint == UNTINTED and look.blend == ALPHA:
        traits |= PLAIN | EDGES * look.artwork.edges
        if fills and look.artwork.edges == blit.NONE and look.traits & SHOWS:
            traits |= COVERS
    return traits


def apart(step: Step) -> Step:
    """The step that lists the lifted cells of a step of cells."""
    return step._replace(fields=step.fields | {"kind": APART, "work": 0})


def of_figures(plane: Plane, looks: Iterable[Look]) -> Step | None:
    if not (shown := [look for look in looks if _shows(look)]):
        return None
    table, boxes = _figures(shown)
    artworks = {id(look.artwork): look.artwork for look in shown}.values()
    marks = any(each.marks for each in artworks)
    return _indexed(_common(FIGURES, table, plane) | {"marks": marks}, boxes, (table, artworks))


def of_areas(outlines: Sequence[Outline]) -> Step | None:
    if not outlines:
        return None
    table, points = masks.areas(outlines)
    boxes = np.column_stack([table[side] for side in ("left", "top", "right", "bottom")])
    return _indexed(_common(AREAS, table, None) | {"marks": True}, boxes, (table, points))


def _indexed(fields: dict[str, Any], boxes: Any, keep: object) -> Step:
    keys, rows = records.index(boxes)
    arrays = {"keys": keys, "rows": rows, "found": np.zeros_like(rows)}
    return Step(fields | {name: address_of(a) for name, a in arrays.items()}, (keep, arrays))


def joined(steps: Iterable[Step], origin: tuple[float, float] = (0, 0)) -> Records:
    """One table, in which layers that lie exactly on one another make runs."""
    rows: list[dict[str, Any]] = []
    first = -1
    for step in steps:
        fields = step.fields | {"origin_x": origin[0], "origin_y": origin[1]}
        head = (
            rows[first] if first >= 0 and fields.get("fits") and fields["kind"] == CELLS else None
        )
        if head and head["run"] < MAX_RUN and all(head[k] == fields[k] for k in _LATTICE):
            rows.insert(first + head["run"], fields | {"run": 0})
            head["run"] += 1
            head["marks"] |= fields["marks"]
            head["hides"] |= fields["hides"]
            continue
        if fields["kind"] != APART:
            first = len(rows) if fields.get("fits") else -1
        rows.append(fields)
    return np.array(
        [tuple(row.get(name, 0) for name in MapDrawCommand.dtype.names or ()) for row in rows],
        MapDrawCommand,
    )
