"""Compiles a list of kernels, on several cores when many are missing from the cache."""

import contextlib
import gc
import itertools
import time
from collections.abc import Callable, Iterable, Iterator

from . import compile_workers, threads
from .compile_workers import can_start_python as can_start_python
from .jit import Kernel

_KERNELS_PER_PROCESS = 3
_LOADING = 100
"""The work of loading a kernel from the cache, in the units of `Kernel.size`."""
_POLL = 0.02
_PATIENCE = 3000
"""After this many polls with no result, the helpers are given up on."""


def work(kernels: Iterable[Kernel]) -> int:
    """Roughly in proportion to the time that preparing these would take."""
    return sum(_work(kernel) for kernel in set(kernels) if not kernel.ready)


def _work(kernel: Kernel) -> int:
    return _LOADING if kernel.cache.is_saved() else _LOADING + kernel.size


def prepare(kernels: Iterable[Kernel], progress: Callable[[float], object] | None = None) -> None:
    """Make these kernels ready to run.

    `progress` is called often, with the share that is done. To keep it so, this process then leaves
    all the compiling to helpers, if it can.
    """
    needed = {kernel: _work(kernel) for kernel in kernels if not kernel.ready}
    if not needed:
        return
    # The slowest go first, so that all processes finish together.
    missing = [kernel for kernel in needed if needed[kernel] > _LOADING]
    missing.sort(key=lambda kernel: -needed[kernel])
    processes = min(threads.usable_cores(), len(missing) // _KERNELS_PER_PROCESS)
    done, total = 0, sum(needed.values())
    with (
        _without_collection(),
        compile_workers.hired(missing, processes - (not progress)) as helpers,
    ):
        saved = [kernel for kernel in needed if kernel not in missing]
        for kernel in itertools.chain(saved, _turns(missing, helpers, not progress)):
            if kernel:
                kernel.prepare()
                done += needed[kernel]
            if progress:
                progress(done / total)


def _turns(
    missing: list[Kernel], helpers: compile_workers.Crew, join_in: bool
) -> Iterator[Kernel | None]:
    """Each kernel when it is this process's to load or compile, and `None` while waiting."""
    waiting, polls = list(missing), 0
    while waiting and polls < _PATIENCE and helpers.working:
        kernel = next(filter(helpers.collect, waiting), None)
        if kernel is None and join_in:
            kernel = next(filter(helpers.claim, waiting), None)
        if kernel:
            waiting.remove(kernel)
        else:
            time.sleep(_POLL)
        polls = 0 if kernel else polls + 1
        yield kernel
    for kernel in waiting:
        helpers.collect(kernel)
        yield kernel


@contextlib.contextmanager
def _without_collection() -> Iterator[None]:
    """Compiling makes millions of objects, and searching them for cycles takes a tenth of it."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()
