"""Keeps a copy of unsaved work, for the next run to offer if this one crashes."""

import base64
import contextlib
import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from PySide6.QtCore import QLockFile, QObject, QTimer

from ..assets import image
from ..core.atomic_write import replacing
from ..core.errors import Error, error_context
from ..effect_files.document import EffectDocument, Entry
from .document import Document
from .edits import Table

_EVERY = 1000
"""The most milliseconds of work that a crash can take."""
_PICTURE = " picture"


class Left(NamedTuple):
    """The work that another run left."""

    draft: EffectDocument
    source: str | None
    export: Table
    digest: str | None
    file: Path
    lock: QLockFile

    def discard(self) -> None:
        self.file.unlink(missing_ok=True)
        self.lock.unlock()


class Recovery(QObject):
    """Each run has a file of its own, and a lock that tells others that it is still running."""

    def __init__(self, document: Document, home: Path) -> None:
        super().__init__(document)
        self._document, self._folder = document, home / "unsaved"
        self._file = self._folder / f"{os.urandom(6).hex()}.json"
        self._lock = _lock_for(self._file)
        self._has_failed = False
        self._timer = QTimer(self, interval=_EVERY, singleShot=True)
        self._timer.timeout.connect(self.write)
        document.changed.connect(self._note)

    def _note(self) -> None:
        if not self._document.is_modified:
            self.clear()
        elif not self._timer.isActive():
            self._timer.start()

    def write(self) -> bool:
        """Whether the work, if there is any, is now safe."""
        document, draft = self._document, self._document.state.draft
        if not document.is_modified:
            return True
        entries = [(entry.table, entry.origin) for entry in draft.entries]
        where = document.source, document.state.export, document.digest
        work = entries, draft.about, draft.text, *where
        try:
            with error_context(self._folder):
                self._folder.mkdir(parents=True, exist_ok=True)
                if not self._lock.isLocked():
                    self._lock.tryLock(0)
                with replacing(self._file) as file:
                    file.write(json.dumps(work, default=_packed).encode())
        except Error as error:
            if not self._has_failed:
                document.failed.emit(f"Unsaved work would not survive a crash. Save often. {error}")
            self._has_failed = True
            return False
        return True

    def clear(self) -> None:
        self._timer.stop()
        if self._lock.isLocked():
            self._file.unlink(missing_ok=True)
            self._lock.unlock()

    def left_behind(self) -> Iterator[Left]:
        """The newest first. No other run is offered one until its lock is let go."""
        for file in sorted(self._folder.glob("*.json"), key=os.path.getmtime, reverse=True):
            if (lock := _lock_for(file)).tryLock(0):
                with contextlib.suppress(OSError, ValueError, TypeError, Error):
                    work = json.loads(file.read_bytes(), object_hook=_unpacked)
                    entries, about, text, source, export, digest = work
                    draft = EffectDocument(tuple(Entry(*entry) for entry in entries), about, text)
                    yield Left(draft, source, export, digest, file, lock)


def _lock_for(file: Path) -> QLockFile:
    lock = QLockFile(str(file.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # only the death of its owner makes it stale
    return lock


def _packed(value: image.Picture) -> dict[str, str]:
    return {_PICTURE: base64.b64encode(image.encode(value)).decode()}


def _unpacked(table: dict[str, Any]) -> Any:
    return image.decode(base64.b64decode(table[_PICTURE])) if _PICTURE in table else table
