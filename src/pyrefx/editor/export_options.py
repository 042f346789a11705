"""What an export is called, which options apply to it, and the code that does the same."""

import os
import re
import shlex
from pathlib import Path
from typing import Any

from ..bake import effect_traits
from ..bake.options import Options
from ..bake.outputs import SHEETS
from ..core.color import as_hex, rgba
from ..engine.effect import Effect
from .edits import Table

FORMATS = {
    "json": ("Sheet with JSON", ".png"),
    "tres": ("Sheet for Godot", ".tres"),
    "tsx": ("Sheet for Tiled", ".tsx"),
    "frames": ("Numbered PNGs", ".png"),
    "png": ("One still PNG", ".png"),
    "gif": ("GIF", ".gif"),
    "webp": ("WebP", ".webp"),
    "apng": ("APNG", ".apng"),
    "mp4": ("MP4 video", ".mp4"),
    "webm": ("WebM video", ".webm"),
    "mov": ("ProRes video", ".mov"),
}
"""The name and the file ending of each."""


def suggested(effect: Effect) -> dict[str, Any]:
    ends = any(part.ends for part in effect.parts)
    return {"format": "json", "fps": 20} | ({} if ends else {"loop": True})


def unused(export: Table, effect: Effect) -> set[str]:
    """The options that mean nothing for this format or effect. They keep their values."""
    groups, kind = Options.groups(), export.get("format", "gif")
    is_one_shot, is_3d = effect_traits.is_one_shot(effect), effect_traits.is_3d(effect)
    names = set(groups["Maps and batches"])
    if kind not in SHEETS:
        names.update(groups["Sheet"])
    if kind != "json":
        names.add("json")
    if "palette" not in export:
        names.add("dither")
    if kind == "png":
        names.update(["loop", "frames", "fps", "turn"])
        if "start" in export:
            names.add("seconds")
    if is_one_shot:
        names.add("loop")
    # A number of frames over a known length leaves no choice of rate.
    if "frames" in export and (is_one_shot or "seconds" in export):
        names.add("fps")
    if not is_3d:
        names.update(groups["3D"])
    if is_3d or "size" not in export:
        names.add("camera")
    return names


def in_use(export: Table, effect: Effect) -> dict[str, Any]:
    left_out = unused(export, effect)
    return {name: value for name, value in export.items() if name not in left_out}


def command(source: str, out: Path, export: Table) -> str:
    """The `pyrefx render` that writes the same files."""
    words = ["pyrefx", "render", source, "-o", str(out)]
    for name, value in export.items():
        if value is True:
            words.append(f"--{name}")
        elif value is not False:
            words.append(f"--{name}={_typed(name, value)}")
    return " ".join(map(_for_powershell, words)) if os.name == "nt" else shlex.join(words)


def _typed(name: str, value: Any) -> str:
    if name == "palette" and isinstance(value, list):
        return ",".join(as_hex(rgba(color)) for color in value) + "," * (len(value) == 1)
    if isinstance(value, list):
        return ("x" if name == "size" else ",").join(map(str, value))
    return str(value)


def _for_powershell(word: str) -> str:
    if re.fullmatch(r"[\w:\\/.=-]+", word):
        return word
    return "'" + re.sub("['\u2018-\u201b]", r"\g<0>\g<0>", word) + "'"


def python(source: str) -> str:
    """The lines that play it in a game, which follows the file as it is saved."""
    watch = "scene.watch()  # while you work: saving in the editor changes the game\n"
    return (
        f"import pyrefx as fx\n\nscene = fx.Scene()\n{watch * source.lower().endswith('.toml')}"
        f"effect = scene.spawn(fx.load({source!r}), at=(160, 120))\n\n"
        "# in the game's loop:\nscene.update(dt)\nscene.draw(screen)\n"
    )
