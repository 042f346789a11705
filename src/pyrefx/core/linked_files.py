"""Finds a file that another file names, such as a sprite sheet's picture."""

from pathlib import Path

from .files import as_path, find_input


def find_linked(folder: Path, name: str) -> Path:
    """The file as named or, since that may be a path on another machine, directly in `folder`.

    If it is in neither place, the path is returned as named.
    """
    named = find_input(name, folder)
    if named.is_file():
        return named
    beside = find_input(as_path(name).name, folder)
    return beside if beside.is_file() else named
