"""Helper processes that compile kernels, since Numba compiles on one thread.

Every process takes the next kernel that none has claimed. A helper leaves its results in a private
temporary folder, so it is of use even where the cache cannot be written. One that fails costs only
time: what it did not leave there is compiled by the caller.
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
from ..core.worker_process import can_start_python as can_start_python
from .jit import KERNELS, Kernel


def _command() -> list[str] | None:
    """The command line of a worker, or `None` if it would only start the game again."""
    if flag := getattr(sys, "_pyrefx_helper_flag", None):  # set by our hook for PyInstaller
        return [sys.executable, flag]
    return worker_process.command(__name__) if can_start_python() else None


class Crew:
    """The helpers at work on one list of kernels. There may be none."""

    def __init__(self) -> None:
        self.folder = Path()
        self.processes: list[subprocess.Popen[bytes]] = []

    @property
    def working(self) -> bool:
        return any(process.poll() is None for process in self.processes)

    def claim(self, kernel: Kernel) -> bool:
        """Whether the caller is to compile it, because no helper has started on it."""
        with contextlib.suppress(OSError):
            return not self.processes or _claim(self.folder, kernel.name)
        return True

    def collect(self, kernel: Kernel) -> bool:
        """Whether a helper has finished it. If so, it will now load without compiling."""
        with contextlib.suppress(OSError):
            if self.processes:
                kernel.cache.take((self.folder / kernel.cache.file_name).read_bytes())
                return True
        return False


@contextlib.contextmanager
def hired(kernels: Sequence[Kernel], helpers: int) -> Iterator[Crew]:
    """Start up to this many helpers on the kernels, in order. None outlives the block."""
    crew, command = Crew(), _command()
    with contextlib.ExitStack() as stack:
        if command and helpers > 0:
            with contextlib.suppress(OSError):
                folder = tempfile.TemporaryDirectory(prefix="pyrefx-", ignore_cleanup_errors=True)
                crew.folder = Path(stack.enter_context(folder))
                command += [folder.name, *(kernel.name for kernel in kernels)]
                for _ in range(helpers):
                    crew.processes.append(stack.enter_context(worker_process.start(command)))
                    stack.callback(crew.processes[-1].kill)
        yield crew


def _claim(folder: Path, name: str) -> bool:
    try:
        (folder / name).touch(exist_ok=False)
    except FileExistsError:
        return False
    return True


def serve(folder: str, *names: str) -> None:
    """All that a helper does."""
    gc.disable()
    os.environ["NUMBA_CACHE_DIR"] = folder
    for name in names:
        if _claim(Path(folder), name):
            importlib.import_module(name.rpartition(".")[0])
            KERNELS[name].prepare()
    os._exit(0)  # all is saved, and tidying up takes a while
