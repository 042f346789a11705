"""Writes effect files, with only the settings that differ from the defaults."""

import io
import itertools
from pathlib import Path
from typing import Any

import tomlkit
from PIL import Image

from ..effects.base import Layer
from ..errors import Error, located
from ..files import replacing
from ..layers import TYPES
from ..picture import Picture
from ..settings import Description
from .effect_file import VERSION


def write(effect: Layer, path: Path) -> list[Path]:
    """Write a layer whose settings are numbers, words, curves and pictures. Returns the files.

    Each picture goes into a PNG beside it, under a name that no other picture has.
    """
    if path.suffix.lower() != ".toml":
        raise Error(f"{path}: an effect file's name must end in .toml.")
    kind = next(name for name, kind in TYPES.items() if type(effect) is kind)
    table: dict[str, Any] = {"version": VERSION, "type": kind}
    written = [path]
    with located(path), replacing(path) as file:
        for name, value in effect.changed().items():
            if isinstance(value, Picture):
                written.append(_save(value, path.with_name(f"{path.stem}-{name}.png")))
                value = written[-1].name
            table[name] = _plain(value)
        file.write(tomlkit.dumps(table).encode())
    return written


def _plain(value: Any) -> Any:
    if isinstance(value, Description):
        table = tomlkit.inline_table()
        table.update({name: _plain(inner) for name, inner in value.changed().items()})
        return table
    if isinstance(value, tuple):
        return [_plain(item) for item in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _save(picture: Picture, wanted: Path) -> Path:
    data = io.BytesIO()
    Image.fromarray(picture.pixels).save(data, "PNG")
    others = (wanted.with_stem(f"{wanted.stem}-{number}") for number in itertools.count(2))
    names = itertools.chain([wanted], others)
    path = next(name for name in names if not name.exists() or name.read_bytes() == data.getvalue())
    with replacing(path) as file:
        file.write(data.getvalue())
    return path
