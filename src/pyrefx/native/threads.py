"""Shares a kernel's work among threads.

A job is a number of parts, such as bands of rows. The calling thread starts on them at once, and
helpers join in when they wake, each claiming the next free part. So the caller never waits for a
helper to wake, a job finishes even if none does (as after a fork), and the result cannot depend on
who did which part. A shared kernel takes the job first and has this shape:

    part = first_part(job)
    while part >= 0:
        ...
        part = next_part(job)
"""

import os
import queue
import threading
from typing import Any

import numpy as np
import numpy.typing as npt

from .jit import Kernel, array, helper
from .memory import atomic_increment, atomic_read

Job = npt.NDArray[np.int64]
JOB = array(np.int64)
_PARTS, _CLAIMED, _FINISHED = range(3)

MAX_THREADS = 8
_WORK_PER_THREAD = 200_000
"""Work that repays waking a thread, in units of about the time that one pixel takes to draw."""


@helper
def first_part(job: Job) -> int:
    """Claim a part. When none is left, wait until all are finished and return -1."""
    part: int = atomic_increment(job, _CLAIMED)
    if part < job[_PARTS]:
        return part
    while atomic_read(job, _FINISHED) < job[_PARTS]:
        pass
    return -1


@helper
def next_part(job: Job) -> int:
    """Finish a part and claim another."""
    atomic_increment(job, _FINISHED)
    return first_part(job)


def _usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, 4)


class _Crew:
    def __init__(self) -> None:
        self.limit = _usable_cores()
        self.disband()

    def disband(self) -> None:
        self.calls: queue.SimpleQueue[tuple[Any, ...]] = queue.SimpleQueue()
        self.helpers = 0

    def hire(self, count: int) -> None:
        while self.helpers < count:
            self.helpers += 1
            threading.Thread(target=self._serve, name="pyrefx", daemon=True).start()

    def _serve(self) -> None:
        while True:
            _attempt(*self.calls.get())


def _attempt(kernel: Kernel, job: Job, arguments: tuple[Any, ...], errors: list[Exception]) -> None:
    try:
        kernel.run(job, *arguments)
    except Exception as error:  # only a failed bounds check: release whoever waits for this part
        errors.append(error)
        job[_PARTS] = 0


_crew = _Crew()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_crew.disband)


def set_limit(count: int | None) -> None:
    """Use at most `count` threads; `None` is the default."""
    _crew.limit = count or _usable_cores()


def threads_for(work: float) -> int:
    """How many threads this much work repays."""
    return max(1, min(_crew.limit, int(work // _WORK_PER_THREAD)))


def share(kernel: Kernel, parts: int, threads: int, *arguments: Any) -> None:
    """Run a shared kernel over `parts` parts, and return when all are finished."""
    job = np.array((parts, 0, 0), np.int64)
    errors: list[Exception] = []
    helpers = min(threads, parts) - 1
    _crew.hire(helpers)
    for _ in range(helpers):
        _crew.calls.put((kernel, job, arguments, errors))
    _attempt(kernel, job, arguments, errors)
    if errors:
        raise errors[0]
