"""Lays out a clip as a sprite sheet, and writes the data files that describe it."""

import dataclasses
import re

from ..assets.image import MAX_SIDE
from ..core.errors import Error, quote
from .clip import Clip
from .encoders import atlas, godot, tiled_tileset
from .encoders.signature import Notes
from .options import Options
from .outputs import Target

_NOT_TEXT = re.compile("[\0-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def check_names(target: Target, options: Options) -> None:
    for context, name in (target, target.files(1)[0].name), ("--tag", _tag(target, options)):
        if not name.strip() or _NOT_TEXT.search(name):
            raise Error(f"{context}: {quote(name)} is empty or has control characters. Rename it.")


def lay_out(clip: Clip, target: Target, options: Options) -> atlas.Atlas:
    check_names(target, options)
    scale = clip.scale
    # A tile fills its cell from the bottom left.
    x, y = (0, clip.view[1]) if target.format == "tsx" else clip.origin
    sheet = atlas.Atlas(
        image=target.files(1)[0].name,
        tag=_tag(target, options),
        count=len(clip),
        fps=clip.fps,
        repeats=clip.repeats,
        source_size=(clip.view[0] * scale, clip.view[1] * scale),
        trimmed_box=clip.box,
        pivot=options.pivot or (x * scale, y * scale),
        padding=options.padding,
        extrude=options.extrude,
    )
    sheet = dataclasses.replace(sheet, columns=options.columns or sheet.squarest)
    if max(sheet.size) > MAX_SIDE:
        raise Error(
            f"{target}: a sheet of {sheet.size[0]}x{sheet.size[1]} is past the "
            f"{MAX_SIDE:,} pixels a side that engines load. "
            + "Change --columns. " * bool(options.columns)
            + "Lower --seconds, --fps, --scale or --size, or add --trim."
        )
    return sheet


def data(clip: Clip, target: Target, options: Options) -> bytes:
    """The contents of the target's data file."""
    sheet = lay_out(clip, target, options)
    if target.format == "json":
        return atlas.as_json(sheet, options.json == "array")
    return godot.as_resource(sheet) if target.format == "tres" else tiled_tileset.as_tsx(sheet)


def image_notes(sheet: atlas.Atlas) -> Notes:
    """The grid of frames. While this stays the same, any data file still fits the picture."""
    numbers = sheet.count, sheet.columns, *sheet.cell_size, sheet.padding, sheet.extrude
    return {"grid": "x".join(map(str, numbers))}


def data_notes(options: Options) -> Notes:
    """The options that belong to one data file, and not to the picture that it may share."""
    pivot = options.pivot and ",".join(f"{number:.9f}" for number in options.pivot)
    notes = {"tag": options.tag, "pivot": pivot, "json": options.json == "array" and "array"}
    return {name: value for name, value in notes.items() if value}


def with_notes(options: Options, notes: Notes) -> Options:
    """The options, with those that `data_notes` kept for another data file."""
    return options.replace(
        tag=notes.get("tag"), pivot=notes.get("pivot"), json=notes.get("json", "hash")
    )


def _tag(target: Target, options: Options) -> str:
    return target.head if options.tag is None else options.tag
