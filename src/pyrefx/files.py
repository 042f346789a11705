"""Finds a user's file, and reads it within a size limit."""

import os
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice
from pathlib import Path

from .errors import Error, quote, suggest

StrPath = str | os.PathLike[str]


def as_path(value: object) -> Path:
    """A user's path, with `~` expanded. Windows' backslashes work everywhere."""
    if not isinstance(value, str | os.PathLike) or "\0" in str(value):
        raise Error(f"expected the path of a file, not {quote(value)}.")
    typed = str(value).replace("\\", "/") if isinstance(value, str) else value
    return Path(os.path.expanduser(typed))  # noqa: PTH111 (Path's raises for an unknown user)


def read_bytes(path: Path, limit: int) -> bytes:
    """The contents of a file of at most `limit` bytes."""
    if not path.is_file():
        if path.is_dir():
            raise Error("is a folder, not a file.")
        siblings = [other.name for other in islice(path.parent.glob("*"), 2000)]
        raise Error(f"no such file. {suggest(path.name, siblings, 'Check the path.')}")
    if path.stat().st_size > limit:
        raise Error(f"is larger than the limit of {limit >> 20} MB for this kind of file.")
    return path.read_bytes()


def stamps(paths: Iterable[Path]) -> dict[Path, tuple[int, int]]:
    """The time of last change and the size of each file that is there. A save changes them."""
    found = {}
    for path in paths:
        with suppress(OSError):
            status = path.stat()
            found[path] = status.st_mtime_ns, status.st_size
    return found
