"""Reads effect files: TOML that holds one effect, or a list of layers. They are data only."""

import re
import tomllib
from pathlib import Path
from typing import Any

from ..effects.base import Effect
from ..errors import Error, quote
from ..files import read_bytes
from ..layers import Layers, layer_from_table

VERSION = 1


def read(path: Path) -> Effect:
    """The effect in a file."""
    try:
        text = read_bytes(path, 1 << 20).decode("utf-8-sig")
        table = _tidy(tomllib.loads(text))
    except UnicodeDecodeError:
        raise Error("is not UTF-8 text. Save it as UTF-8.") from None
    except (ValueError, RecursionError) as error:
        number = re.search(r"at line (\d+)", str(error))
        line = quote(text.split("\n")[int(number[1]) - 1].rstrip("\r")) if number else ""
        raise Error(f"is not valid TOML: {error} {line}".strip()) from None
    version = table.pop("version", None)
    if version is None:
        raise Error(f"version: is missing. Begin the file with the line 'version = {VERSION}'.")
    if version != VERSION or version is True:
        newer = (
            "The file needs a newer pyrefx. " if type(version) is int and version > VERSION else ""
        )
        raise Error(f"version: {newer}Expected {VERSION}, not {quote(version)}.")
    if "layers" in table and "type" not in table:
        return Layers.from_table(table, path.parent)
    return layer_from_table(table, path.parent)


def key_for(written: str) -> str:
    """The setting that a key names, whatever its letter case or separator."""
    return written.strip().lower().replace("-", "_")


def _tidy(value: Any) -> Any:
    if isinstance(value, list):
        return [_tidy(item) for item in value]
    if not isinstance(value, dict):
        return value
    table: dict[str, Any] = {}
    for key, item in value.items():
        if key_for(key) in table:
            raise Error(f"{quote(key)} is given twice, in two spellings. Remove one.")
        table[key_for(key)] = _tidy(item)
    return table
