"""Finds and reads effects: presets by name, and files by path."""

import functools
from pathlib import Path

from .effects.base import Effect
from .errors import Error, located, quote, suggest
from .files import StrPath, as_path
from .formats import effect_file

_PRESETS = Path(__file__).with_name("presets")
_READERS = {".toml": effect_file.read}


def preset_names() -> list[str]:
    """The name of every built-in effect."""
    return sorted(path.stem for path in _PRESETS.glob("*.toml"))


def load(source: StrPath) -> Effect:
    """A preset by name, or an effect file by path, ready to play without a pause."""
    return read(source).prepare()


def read(source: StrPath) -> Effect:
    """As `load`, but nothing is compiled."""
    path = as_path(source)
    if isinstance(source, str) and not path.suffix and len(path.parts) < 2:
        return _preset(source.strip().lower().replace("_", "-"))
    with located(path):
        ending = path.suffix.lower()
        if ending not in _READERS:
            raise Error(
                f"{quote(ending)} is not an effect file's ending. {suggest(ending, _READERS)}"
            )
        return _READERS[ending](path)


@functools.cache
def _preset(name: str) -> Effect:
    if name not in preset_names():
        raise Error(f"no preset is called {quote(name)}. {suggest(name, preset_names())}")
    return read(_PRESETS / f"{name}.toml")
