"""Keeps the latest good version of each description that a scene has been given."""

import logging
import time
import weakref
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ..assets.sprite_sheet import SpriteSheet
from ..core.errors import Error
from ..core.file_watcher import FileWatcher
from ..core.files import file_versions
from ..core.settings import Description
from ..engine.effect import Effect, Origin, within

INTERVAL = 0.25
"""The seconds from one look at the files to the next."""

_RETRY = 4
"""A faulty effect is read again at one look in so many, as it may await a file not yet known."""

_log = logging.getLogger("pyrefx")


class _Watched:
    """It lasts as long as the game or a handle holds the description."""

    def __init__(self, given: Effect) -> None:
        self.given = weakref.ref(given)
        self.latest: Effect | None = None
        self.files = FileWatcher(_files(given))
        self.faults: set[str] = set()


class Watcher:
    def __init__(self) -> None:
        self.report: Callable[[Error], object] | None = None
        self._watched: dict[int, _Watched] = {}
        self._good: weakref.WeakKeyDictionary[Any, Effect] = weakref.WeakKeyDictionary()
        """By each origin's `read`, what it last gave."""
        self._reported: set[str] = set()
        self._due, self._looks = 0.0, 0

    def latest(self, given: Effect) -> Effect:
        """The description as its files have it, or last had it without fault."""
        watched = self._watched.get(id(given))
        if not watched or watched.given() is not given:
            watched = self._watched[id(given)] = _Watched(given)
            if any(
                file_versions(origin.file_versions) != origin.file_versions
                for origin in _origins(given)
            ):
                self._reload(watched, given)
        return watched.latest or given

    def poll(self) -> bool:
        """Look at the files if it is time to. Returns whether any effect may have changed."""
        if (now := time.monotonic()) < self._due:
            return False
        self._due, self._looks = now + INTERVAL, self._looks + 1
        self._watched = {key: each for key, each in self._watched.items() if each.given()}
        found = file_versions(
            {path for each in self._watched.values() for path in each.files.paths}
        )
        stale = self._looks == 1  # those that were spawned before are not known yet
        for watched in list(self._watched.values()):
            saved = watched.files.poll(found)
            retried = watched.faults and self._looks % _RETRY == 0
            if (saved or retried) and (given := watched.given()):
                stale |= self._reload(watched, given)
        self._reported &= {fault for each in self._watched.values() for fault in each.faults}
        return stale

    def _reload(self, watched: _Watched, given: Effect) -> bool:
        watched.files.poll()  # before reading, so that a save during the read is noticed later
        faults: list[Error] = []
        try:
            watched.latest = self._remade(given, faults).prepare()
            watched.files.watch(_files(watched.latest))
        except Error as error:
            faults.append(error)
        watched.faults = set(map(str, faults))
        for fault in faults:
            if str(fault) not in self._reported:
                self._reported.add(str(fault))
                (self.report or _log.warning)(fault)
        return watched.latest is not None

    def _remade(self, value: Any, faults: list[Error]) -> Any:
        """A value with all that came from files read again."""
        if isinstance(value, Effect) and (origin := value.origin):
            try:
                self._good[origin.read] = origin.read()
            except Error as error:
                if origin.read not in self._good:
                    raise
                faults.append(error)
            changes = {name: self._remade(each, faults) for name, each in origin.changes.items()}
            return self._good[origin.read].updated(**changes)
        if isinstance(value, Description):
            table = {name: self._remade(each, faults) for name, each in value.values().items()}
            return value.from_table(table, Path())
        if isinstance(value, list | tuple) and value and isinstance(value[0], Description):
            return [self._remade(each, faults) for each in value]
        if isinstance(value, SpriteSheet):
            return next((path for path in value.files if path.suffix.lower() == ".json"), value)
        return getattr(value, "path", None) or value


def _origins(effect: Effect) -> list[Origin]:
    return [each.origin for each in within(effect) if isinstance(each, Effect) and each.origin]


def _files(effect: Effect) -> list[Path]:
    return [
        *(path for origin in _origins(effect) for path in origin.file_versions),
        *effect.files(),
    ]
