"""Worker processes that compile kernels, since Numba compiles on one thread.

Every process takes the next kernel that no other has claimed. A worker leaves its results in a
private temporary folder, so it is useful even where the cache cannot be written. A worker that
fails costs only time, as the caller compiles whatever is missing from that folder.
"""

import contextlib
import gc
import importlib
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..core import worker_process
from .jit import KERNELS, Kernel


def _command() -> list[str] | None:
    """The command line of a worker, or `None` if it would only start the game again."""
    if flag := getattr(sys, "_pyrefx_helper_flag", None):  # set by our hook for PyInstaller
        return [sys.executable, flag]
    return worker_process.command(__name__) if worker_process.can_start_python() else None


class CompileWorkers:
    """The worker processes that are compiling one list of kernels. There may be none."""

    def __init__(self) -> None:
        self.folder = Path()
        self.processes: list[subprocess.Popen[bytes]] = []

    @property
    def working(self) -> bool:
        return any(process.poll() is None for process in self.processes)

    def claim(self, kernel: Kernel) -> bool:
        """Reserve a kernel for the caller to compile. Returns `False` if a worker has it."""
        with contextlib.suppress(OSError):
            return not self.processes or _claim(self.folder, kernel.name)
        return True

    def collect(self, kernel: Kernel) -> bool:
        """Copy a kernel that a worker has finished into its cache. Returns whether it was ready."""
        with contextlib.suppress(OSError):
            if self.processes:
                kernel.cache.take((self.folder / kernel.cache.file_name).read_bytes())
                return True
        return False


@contextlib.contextmanager
def start_workers(kernels: Sequence[Kernel], count: int) -> Iterator[CompileWorkers]:
    """Start up to `count` workers on the kernels, in order. They are killed when the block ends."""
    workers, command = CompileWorkers(), _command()
    with contextlib.ExitStack() as stack:
        if command and count > 0:
            with contextlib.suppress(OSError):
                folder = tempfile.TemporaryDirectory(prefix="pyrefx-", ignore_cleanup_errors=True)
                workers.folder = Path(stack.enter_context(folder))
                command += [folder.name, *(kernel.name for kernel in kernels)]
                for _ in range(count):
                    workers.processes.append(stack.enter_context(worker_process.start(command)))
                    stack.callback(workers.processes[-1].kill)
        yield workers


def _claim(folder: Path, name: str) -> bool:
    """Creating a file is atomic, so only one process can succeed in claiming each name."""
    try:
        (folder / name).touch(exist_ok=False)
    except FileExistsError:
        return False
    return True


def serve(folder: str, *names: str) -> None:
    """A worker's main function: compile each of the named kernels that is still unclaimed."""
    gc.disable()
    os.environ["NUMBA_CACHE_DIR"] = folder
    for name in names:
        if _claim(Path(folder), name):
            importlib.import_module(name.rpartition(".")[0])
            KERNELS[name].prepare()
    os._exit(0)  # everything is saved, and a normal exit is slow
