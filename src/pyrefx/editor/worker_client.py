"""The window's end of a worker process."""

import time
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject, QProcess

from ..core import worker_process
from ..core.errors import Error
from ..core.worker_process import HEADER_BYTES
from .protocol import Compiling


class Remote(QProcess):
    """Gives `answer` each message, and an `Error` if the worker dies. Nothing here waits."""

    def __init__(self, parent: QObject, answer: Callable[[Any], None]) -> None:
        super().__init__(parent)
        self._answer = answer
        self._length = 0
        self._is_wanted = True
        self.asked_at: float | None = None
        """When the question that it has not yet answered was put."""
        self.is_ready = self.is_compiling = False
        self.setProcessChannelMode(QProcess.ProcessChannelMode.ForwardedErrorChannel)
        self.readyReadStandardOutput.connect(self._read)
        self.stateChanged.connect(self._end)
        program, *arguments = worker_process.command(f"{__package__}.worker")
        self.start(program, arguments)

    @property
    def is_alive(self) -> bool:
        return self.state() != QProcess.ProcessState.NotRunning

    @property
    def waited(self) -> float:
        """The seconds that it has spent on its question."""
        return 0 if self.asked_at is None else time.monotonic() - self.asked_at

    def ask(self, message: Any) -> None:
        self.asked_at = time.monotonic()
        self.write(worker_process.encode(message))
        self.waitForBytesWritten(0)

    def dismiss(self, at_once: bool = False) -> None:
        """It says no more, and is deleted. Unless stopped `at_once`, it removes its part files."""
        self._is_wanted = False
        self.finished.connect(self.deleteLater)
        if not self.is_alive:
            self.deleteLater()
        self.closeWriteChannel()
        if at_once:
            self.kill()

    def _read(self) -> None:
        while self._is_wanted and self.bytesAvailable() >= (self._length or HEADER_BYTES):
            data = self.read(self._length or HEADER_BYTES).data()
            if not self._length:
                self._length = worker_process.body_length(data)
                continue
            self._length, message = 0, worker_process.decode(data)
            self.is_compiling = isinstance(message, Compiling)
            if message is None:
                self.is_ready = True
                self.asked_at = self.asked_at and time.monotonic()
            elif not self.is_compiling:
                self.asked_at = None
                self._answer(message)

    def _end(self) -> None:
        if self._is_wanted and not self.is_alive:
            self._is_wanted, self.asked_at = False, None
            self._answer(
                Error("The engine stopped, perhaps for lack of memory. Undo, or try again.")
            )
