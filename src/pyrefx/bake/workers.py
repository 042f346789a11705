"""Shares jobs among this process and a helper process for each other core.

A helper is a fresh interpreter that imports only pyrefx, so a user's script needs no `__main__`
guard. It takes jobs only once it has started up; one that never does costs nothing but time.
"""

import collections
import contextlib
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from ..core.atomic_write import sweep
from ..core.errors import Error
from ..native import compiling, threads
from .job import Job, Progress, Written

Outcome = Written | Error
Report = Callable[[int, Outcome], object]

_HELPER = f"""
import atexit, gc, os, signal, sys
signal.signal(signal.SIGINT, signal.SIG_IGN)
sys.path[:] = sys.argv[1].split({os.pathsep!r})
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
atexit.register(gc.freeze)
gc.disable()
from {__name__} import _serve
gc.freeze()
gc.enable()
_serve()
"""
_MOST_PROCESSES = 32
_TELL_EVERY = 0.1
_PATIENCE = 3


def cores() -> int:
    count = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(count or 1, _MOST_PROCESSES)


def run(jobs: Sequence[Job], progress: Progress, report: Report) -> None:
    """Do every job, and report each by its number. Both functions are called on this thread."""
    waiting, shares = collections.deque(range(len(jobs))), [0.0] * len(jobs)
    news: queue.SimpleQueue[tuple[int, Any]] = queue.SimpleQueue()
    unfinished = set(waiting)

    def hear(number: int, item: Any) -> None:
        if isinstance(item, str):
            warnings.warn(item, stacklevel=1)
            return
        shares[number] = 1 if isinstance(item, Outcome) else item
        progress(sum(shares) / len(jobs))
        if isinstance(item, Outcome):
            unfinished.remove(number)
            report(number, item)

    def own_news(item: Any) -> None:
        while not news.empty():
            hear(*news.get())
        hear(number, item)

    with contextlib.ExitStack() as stack:
        for _ in range(min(cores(), len(jobs)) - 1 if compiling.can_start_python() else 0):
            # A description that holds a user's function may not pickle, and is then done here.
            with contextlib.suppress(OSError, pickle.PicklingError, AttributeError, TypeError):
                stack.enter_context(_helper(jobs, waiting, news.put))
        stack.callback(waiting.clear)
        for number in _taken(waiting):
            own_news(_attempt(jobs[number], own_news))
        while unfinished:
            with contextlib.suppress(queue.Empty):  # on Windows, only a timed wait hears Ctrl-C
                hear(*news.get(timeout=_TELL_EVERY))


def _taken(waiting: "collections.deque[int]") -> Iterator[int]:
    with contextlib.suppress(IndexError):
        while True:
            yield waiting.popleft()


def _attempt(job: Job, progress: Progress) -> Outcome:
    try:
        return job.run(progress)
    except Error as error:
        return error
    except MemoryError:
        return Error("out of memory. Try a smaller size.")


@contextlib.contextmanager
def _helper(
    jobs: Sequence[Job], waiting: "collections.deque[int]", tell: Callable[[Any], object]
) -> Iterator[None]:
    """Runs a helper process, and a thread that feeds it, until the block ends."""
    packed = pickle.dumps(jobs)
    process: Any = subprocess.Popen(
        [sys.executable, "-P", "-c", _HELPER, os.pathsep.join(map(str, sys.path))],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )

    def feed() -> None:
        number = None
        try:
            with process.stdin, process.stdout:
                process.stdin.write(packed)
                process.stdin.flush()
                identity = pickle.load(process.stdout)
                for number in _taken(waiting):
                    _send(process.stdin, number)
                    while not isinstance(item := pickle.load(process.stdout), Outcome):
                        tell((number, item))
                    tell((number, item))
                    number = None
        except (OSError, EOFError, pickle.UnpicklingError):
            if number is not None:
                process.wait()
                tell((number, Error("the process that was rendering it died. Try it alone.")))
                sweep(jobs[number].target.folder, identity)

    thread = threading.Thread(target=feed, name="pyrefx", daemon=True)
    thread.start()
    try:
        yield
    finally:
        process.terminate()
        thread.join(_PATIENCE)
        process.kill()
        thread.join()
        process.wait()


def _send(pipe: Any, item: Any) -> None:
    pipe.write(pickle.dumps(item))
    pipe.flush()


def _serve() -> None:
    """Answer each job's number with shares of progress, warnings' texts and then its outcome."""
    pipe, told = os.fdopen(os.dup(1), "wb"), 0.0
    os.dup2(2, 1)  # so that nothing printed comes among the answers

    def stop(*_: object) -> None:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        sys.exit(1)

    def progress(share: float) -> None:
        nonlocal told
        if time.monotonic() > told + _TELL_EVERY:
            told = time.monotonic()
            _send(pipe, share)

    threads.set_threads(1)
    warnings.showwarning = lambda message, *_, **__: _send(pipe, str(message))
    jobs = pickle.load(sys.stdin.buffer)
    signal.signal(signal.SIGTERM, stop)
    _send(pipe, os.getpid())
    while True:
        _send(pipe, _attempt(jobs[pickle.load(sys.stdin.buffer)], progress))
