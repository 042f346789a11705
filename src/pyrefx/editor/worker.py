"""A process that plays or exports effects for the window, and ends when its input does."""

import _thread
import contextlib
import logging
import os
import queue
import sys
import threading
import time
import warnings
from typing import Any, BinaryIO

from ..bake import render, timing
from ..core import worker_process
from ..core.errors import Error
from .preview_renderer import Stage
from .protocol import Compiling, Done, Export, Reach, Wish

_GRACE = 0.5, 3
"""The seconds that work has to notice the end of input, and then to tidy up once interrupted."""


class _Worker(logging.Handler):
    def __init__(self, source: BinaryIO, sink: BinaryIO) -> None:
        super().__init__()
        self._source, self._sink = source, sink
        self._asked = queue.SimpleQueue[Wish | Export | Reach | None]()
        self._dismissed = False
        self._stage = Stage()

    def emit(self, record: logging.LogRecord) -> None:
        self._send(Compiling())

    def _send(self, message: Any) -> None:
        if self._dismissed:
            raise KeyboardInterrupt
        worker_process.send(self._sink, message)

    def listen(self) -> None:
        with contextlib.suppress(EOFError):
            while True:
                self._asked.put(worker_process.receive(self._source))
        self._dismissed = True
        self._asked.put(None)
        time.sleep(_GRACE[0])
        _thread.interrupt_main()
        time.sleep(_GRACE[1])
        os._exit(1)

    def answer_requests(self) -> None:
        self._send(None)
        while asked := self._asked.get():
            try:
                self._send(self._answer(asked))
            except Error as error:
                self._send(error)
            except MemoryError:
                self._send(Error("There is not enough memory. Try a smaller size or rate."))

    def _answer(self, asked: Wish | Export | Reach) -> Any:
        if isinstance(asked, Wish):
            return self._stage.show(asked)
        if isinstance(asked, Reach):
            options = asked.options.replace(size=None, camera=None, scale=1, trim=True)
            return timing.shoot(asked.effect, options, options.format or "gif").reach
        with warnings.catch_warnings(record=True, action="always") as caught:
            (outcome,) = render.run([asked.effect], asked.path, asked.options, self._send)
        if isinstance(outcome, Error):
            raise outcome
        return Done(
            " ".join([f"Wrote {outcome.summary}.", *(str(each.message) for each in caught)])
        )


def serve() -> None:
    """The worker's main function."""
    worker = _Worker(*worker_process.open_parent_pipes())
    log = logging.getLogger("pyrefx.compile")
    log.setLevel(logging.INFO)
    log.addHandler(worker)
    threading.Thread(target=worker.listen, daemon=True).start()
    try:
        worker.answer_requests()
    except (KeyboardInterrupt, BrokenPipeError):
        pass
    except Exception:
        sys.excepthook(*sys.exc_info())
    os._exit(0)
