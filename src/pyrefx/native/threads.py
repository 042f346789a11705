"""Shares a kernel's work among threads.

A job is a number of parts, such as bands of rows. Each thread starts on its own stretch of them,
which keeps the same memory in the same core's cache from frame to frame, and then takes what is
left of the others'. So the caller never waits for a helper to wake, a job finishes even if none
does (as after a fork), and the result cannot depend on who did which part. A shared kernel takes
the job and its thread's number first, and has this shape:

    part = first_part(job, thread)
    while part >= 0:
        ...
        part = next_part(job, thread)
"""

import contextlib
import functools
import os
import queue
import threading
import time
from typing import Any

import numpy as np
import numpy.typing as npt

from ..core import validation
from .jit import INT, Kernel, array, inline
from .memory import atomic_increment, atomic_read

Job = npt.NDArray[np.int64]
SHARED = array(np.int64), INT
"""The types of a shared kernel's first two arguments."""

MAX_THREADS = 8
_PARTS, _THREADS, _FINISHED, _CLAIMED = range(4)
_SPINS = 200_000
_WORK_PER_THREAD = 200_000
"""Work that repays waking a thread, in units of about the time that one pixel takes to draw."""


@inline
def first_task(job: Job, thread: int) -> int:
    """Claim a part, or return -1 when none is left."""
    parts, threads = job[_PARTS], job[_THREADS]
    for turn in range(threads):
        owner = (thread + turn) % threads
        part: int = parts * owner // threads + atomic_increment(job, _CLAIMED + owner)
        if part < parts * (owner + 1) // threads:
            return part
    for _ in range(0 if thread else _SPINS):  # for the caller, quicker than sleeping
        if atomic_read(job, _FINISHED) == parts:
            break
    return -1


@inline
def next_task(job: Job, thread: int) -> int:
    """Finish a part and claim another."""
    atomic_increment(job, _FINISHED)
    return first_task(job, thread)


def _serve(calls: "queue.SimpleQueue[Any]", thread: int) -> None:
    while True:
        kernel, job, arguments, errors = calls.get()
        _work(kernel, job, thread, arguments, errors)
        del arguments


def _work(kernel: Kernel, job: Job, thread: int, arguments: Any, errors: list[Exception]) -> None:
    try:
        kernel.run(job, thread, *arguments)
    except (IndexError, TypeError, ValueError) as error:  # only with NUMBA_BOUNDSCHECK
        errors.append(error)


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, 4)


_limit = usable_cores()
_helpers: "dict[int, queue.SimpleQueue[Any]]" = {}
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_helpers.clear)


def set_threads(count: int | None) -> None:
    """Use at most `count` threads for large effects. `None`, the default, is one a core, up to 4.

    The pictures are the same with any number.
    """
    global _limit
    if count is not None:
        count = validation.whole_in("threads", count, 1, MAX_THREADS)
    _limit = count or usable_cores()


def threads_for(work: float) -> int:
    """How many threads this much work repays."""
    return 1 if work < 2 * _WORK_PER_THREAD else min(_limit, int(work // _WORK_PER_THREAD))


@functools.lru_cache(256)
def _unbegun(parts: int, threads: int) -> Job:
    job = np.zeros(_CLAIMED + threads, np.int64)
    job[_PARTS], job[_THREADS] = parts, threads
    return job


def run_parallel(kernel: Kernel, parts: int, threads: int, *arguments: Any) -> None:
    """Run a shared kernel over `parts` parts. It returns or raises only when all are finished."""
    job = _unbegun(parts, threads).copy()
    if threads == 1:
        kernel.run(job, 0, *arguments)
        return
    errors: list[Exception] = []
    try:
        for thread in range(1, threads):
            if thread not in _helpers:
                _helpers[thread] = _start(thread)
            _helpers[thread].put((kernel, job, arguments, errors))
        _finish(kernel, job, arguments, errors)
    except BaseException:
        # The other threads hold raw addresses, which the caller may free once it has the exception.
        while job[_FINISHED] < parts and not errors:
            with contextlib.suppress(BaseException):
                _finish(kernel, job, arguments, errors)
        raise
    if errors:
        raise errors[0]


def _start(thread: int) -> "queue.SimpleQueue[Any]":
    calls: queue.SimpleQueue[Any] = queue.SimpleQueue()
    threading.Thread(target=_serve, args=(calls, thread), name="pyrefx", daemon=True).start()
    return calls


def _finish(kernel: Kernel, job: Job, arguments: Any, errors: list[Exception]) -> None:
    """Do every part that is unclaimed, and wait for the others."""
    _work(kernel, job, 0, arguments, errors)
    while job[_FINISHED] < job[_PARTS] and not errors:  # a thread has lost its core: lend it this
        time.sleep(0)
