"""Compiles a list of kernels, on several cores when many are missing from the cache."""

import contextlib
import gc
import itertools
import time
from collections.abc import Callable, Iterable, Iterator

from . import compile_workers, threads
from .jit import Kernel

_KERNELS_PER_PROCESS = 3
_LOAD_WORK = 100
"""The work of loading a kernel from the cache, in the units of `Kernel.size`."""
_POLL_SECONDS = 0.02
_MAX_IDLE_POLLS = 3000
"""After this many polls with no result, this process compiles the rest by itself."""


def work(kernels: Iterable[Kernel]) -> int:
    """Roughly in proportion to the time that preparing these would take."""
    return sum(_work(kernel) for kernel in set(kernels) if not kernel.ready)


def _work(kernel: Kernel) -> int:
    return _LOAD_WORK if kernel.cache.is_saved() else _LOAD_WORK + kernel.size


def prepare(kernels: Iterable[Kernel], progress: Callable[[float], object] | None = None) -> None:
    """Make these kernels ready to run.

    `progress` is called often, with the fraction that is done. So that it can be, this process then
    leaves all the compiling to worker processes, if it can start them.
    """
    needed = {kernel: _work(kernel) for kernel in kernels if not kernel.ready}
    if not needed:
        return
    # The slowest go first, so that all processes finish together.
    missing = [kernel for kernel in needed if needed[kernel] > _LOAD_WORK]
    missing.sort(key=lambda kernel: -needed[kernel])
    processes = min(threads.usable_cores(), len(missing) // _KERNELS_PER_PROCESS)
    done, total = 0, sum(needed.values())
    with (
        _gc_disabled(),
        compile_workers.start_workers(missing, processes - (not progress)) as workers,
    ):
        saved = [kernel for kernel in needed if kernel not in missing]
        for kernel in itertools.chain(saved, _as_available(missing, workers, not progress)):
            if kernel:
                kernel.prepare()
                done += needed[kernel]
            if progress:
                progress(done / total)


def _as_available(
    missing: list[Kernel], workers: compile_workers.CompileWorkers, may_compile: bool
) -> Iterator[Kernel | None]:
    """Yield each kernel once a worker has compiled it, or this process has claimed it.

    Yields `None` while waiting. If the workers stop or stall, the rest are yielded uncompiled.
    """
    waiting, polls = list(missing), 0
    while waiting and polls < _MAX_IDLE_POLLS and workers.working:
        kernel = next(filter(workers.collect, waiting), None)
        if kernel is None and may_compile:
            kernel = next(filter(workers.claim, waiting), None)
        if kernel:
            waiting.remove(kernel)
        else:
            time.sleep(_POLL_SECONDS)
        polls = 0 if kernel else polls + 1
        yield kernel
    for kernel in waiting:
        workers.collect(kernel)
        yield kernel


@contextlib.contextmanager
def _gc_disabled() -> Iterator[None]:
    """Pause the cycle collector. Compiling makes so many objects that it would add a tenth."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()
