"""Compiles a list of kernels, on several cores when many are missing from the cache.

Numba compiles on one thread. So helper processes run this module too, and every process takes the
next kernel that none has claimed, leaving it in the cache. A helper that fails costs only time:
what it did not leave there is compiled here.
"""

import contextlib
import gc
import importlib
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from . import cache, threads
from .jit import KERNELS, Kernel

_KERNELS_PER_PROCESS = 3
_PATIENCE = 60
_HELPER = f"""
import sys
sys.path[:] = sys.argv[1].split({os.pathsep!r})
from {__name__} import _help
_help(*sys.argv[2:])
"""


def prepare(kernels: Iterable[Kernel]) -> None:
    """Make these kernels ready to run."""
    needed = [kernel for kernel in dict.fromkeys(kernels) if not kernel.ready]
    if not needed:
        return
    missing = [kernel for kernel in needed if not kernel.cache.is_current()]
    helpers = min(threads.usable_cores(), len(missing) // _KERNELS_PER_PROCESS) - 1
    with _without_collection():
        if helpers > 0 and can_start_python():
            with contextlib.suppress(OSError, RuntimeError, subprocess.TimeoutExpired):
                _share(missing, helpers)
        for kernel in needed:
            kernel.prepare()


def can_start_python() -> bool:
    """In a frozen or embedded program, `sys.executable` is the program itself."""
    return Path(sys.executable or "").name.lower().startswith("python") and not hasattr(
        sys, "frozen"
    )


def _share(kernels: list[Kernel], helpers: int) -> None:
    cache.folder().mkdir(parents=True, exist_ok=True)
    with contextlib.ExitStack() as stack:
        claims = stack.enter_context(tempfile.TemporaryDirectory(dir=cache.folder()))
        names = [kernel.name for kernel in kernels]
        command = [
            sys.executable,
            "-P",
            "-c",
            _HELPER,
            os.pathsep.join(map(str, sys.path)),
            claims,
            *names,
        ]
        processes = []
        for _ in range(helpers):
            processes.append(stack.enter_context(_start(command)))
            stack.callback(processes[-1].kill)
        for kernel in _claimed(kernels, claims):
            kernel.prepare()
        for process in processes:
            process.wait(_PATIENCE)


def _start(command: list[str]) -> "subprocess.Popen[bytes]":
    quiet, windowless = subprocess.DEVNULL, getattr(subprocess, "CREATE_NO_WINDOW", 0)
    return subprocess.Popen(
        command, stdin=quiet, stdout=quiet, stderr=quiet, creationflags=windowless
    )


def _claimed(kernels: Iterable[Kernel], claims: str) -> Iterator[Kernel]:
    for kernel in kernels:
        try:
            Path(claims, kernel.name).touch(exist_ok=False)
        except FileExistsError:
            continue
        yield kernel


def _help(claims: str, *names: str) -> None:
    gc.disable()
    for name in names:
        importlib.import_module(name.rpartition(".")[0])
    for kernel in _claimed((KERNELS[name] for name in names), claims):
        kernel.prepare()
    os._exit(0)  # all is saved, and tidying up takes a while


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
