"""Finds a file that another file names, such as a sprite sheet's picture."""

from pathlib import Path

from ..files import as_path


def find_linked(folder: Path, name: str) -> Path:
    """The file as named or, since that may be a path on another machine, directly in `folder`.

    If it is in neither place, the path is returned as named.
    """
    named = folder / as_path(name)
    beside = (path for path in sorted(folder.iterdir()) if path.name.lower() == named.name.lower())
    return next((path for path in (named, folder / named.name, *beside) if path.is_file()), named)
