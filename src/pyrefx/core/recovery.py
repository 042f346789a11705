"""Keeps an exception, such as Ctrl-C, from leaving a kernel with a stale address.

Kernels read arrays through raw addresses. An exception can come between any two lines, so also
after an array has been replaced and before its address has been. An object that owns such memory
therefore notes that a call did not finish, and rebuilds its buffers at the start of the next.
"""

import functools
from collections.abc import Callable, Iterable
from typing import Any, TypeVar, cast

from .errors import Error, OutOfMemory

_Method = TypeVar("_Method", bound=Callable[..., Any])


class Recoverable:
    """An object that rebuilds its buffers after a call to it was cut short by an exception.

    Decorate with `guarded` each method that changes the buffers or passes them to kernels.
    """

    _interrupted = False

    def _detach(self) -> None:
        """Called as soon as a call fails, to disconnect anything else that reads the buffers."""

    def _rebuild(self) -> None:
        """Replace all that may be inconsistent. If this is interrupted too, it runs again."""
        raise NotImplementedError

    def _recover(self) -> None:
        if self._interrupted:
            try:
                self._interrupted = False  # so that `_rebuild` can call guarded methods
                self._rebuild()
            except BaseException:
                self._interrupted = True
                raise


def guarded(method: _Method) -> _Method:
    """Rebuild first if an earlier call failed, and note it if this one does.

    An `Error` needs no rebuild: it is raised on purpose, at a point where all is consistent.
    """

    @functools.wraps(method)
    def call(self: Recoverable, *arguments: Any, **options: Any) -> Any:
        try:
            if self._interrupted:
                self._recover()
            return method(self, *arguments, **options)
        except BaseException as error:
            # Set the flag before calling anything: Python delivers a second Ctrl-C at a call.
            before, self._interrupted = self._interrupted, True
            if isinstance(error, Error) and not isinstance(error, MemoryError):
                self._interrupted = before
                raise
            self._detach()
            unlock_surfaces([*arguments, *options.values()])
            if isinstance(error, MemoryError):
                raise OutOfMemory from error
            raise

    return cast(_Method, call)


def unlock_surfaces(values: Iterable[Any]) -> None:
    """An unfinished draw may leave a `pygame.Surface` locked, and pygame cannot blit on that."""
    for value in values:
        if hasattr(value, "get_locks") and value in value.get_locks():
            value.unlock()
