"""Writes files so that a failure leaves the earlier ones as they were."""

import errno
import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Open a temporary file. If the block succeeds, it is flushed to disk and replaces `path`."""
    with staged([path]) as (part,), part.open("xb") as file:
        yield file
        file.flush()
        os.fsync(file.fileno())


@contextmanager
def staged(paths: Sequence[Path]) -> Iterator[list[Path]]:
    """Yield a temporary path for each file. They replace the files only if the block succeeds."""
    finals = [path.resolve() for path in paths]
    for final in finals:
        check_not_read_only(final)
    prefix = f".pyrefx-{os.getpid()}-{os.urandom(4).hex()}"
    parts = [path.with_name(f"{prefix}-{number}.part") for number, path in enumerate(finals)]
    try:
        yield parts
        for part, final in zip(parts, finals, strict=True):
            with suppress(OSError):  # there is no earlier file, or the disk has no permissions
                shutil.copymode(final, part)
        _swap(parts, finals)
    finally:
        for part in parts:
            part.unlink(missing_ok=True)


def is_read_only(path: Path) -> bool:
    """A file with no write permission counts even for an administrator, who could ignore that."""
    return path.exists() and not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK))


def check_not_read_only(path: Path) -> None:
    """Renaming a new file over a read-only one would succeed on most systems, so check first."""
    if is_read_only(path):
        raise PermissionError(errno.EACCES, "is read-only. Make it writable, or use another name.")


def sweep(folder: Path, process: int) -> None:
    """Remove the temporary files that a killed process has left in a folder."""
    for part in folder.glob(f".pyrefx-{process}-*.part"):
        part.unlink(missing_ok=True)


def _swap(parts: list[Path], finals: list[Path]) -> None:
    """Move each temporary file into place. If any move fails, restore all the earlier files."""
    begun = []
    try:
        for part, final in zip(parts[:-1], finals, strict=False):
            begun.append((part, final, part.with_suffix(".old")))
            if final.exists():
                final.replace(begun[-1][2])
            part.replace(final)
        parts[-1].replace(finals[-1])
    finally:
        failed = parts[-1].exists()
        for part, final, old in begun:
            if not failed:
                old.unlink(missing_ok=True)
            elif old.exists():
                old.replace(final)
            elif not part.exists():
                final.unlink()
