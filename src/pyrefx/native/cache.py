"""Keeps compiled kernels on disk, in place of Numba's own cache.

Numba's cache misses edits to inlined functions in other files, raises where it cannot write, and
trusts a damaged file. Here a file's name is a hash of all that went into it, and does not depend on
where the package lies. So games and versions share a folder without clashing, and a game may move
or be unpacked anew for each launch. zlib checksums each file, and every failure is a cache miss.
"""

import contextlib
import functools
import hashlib
import logging
import os
import pickle
import re
import sys
import zlib
from pathlib import Path
from typing import Any

import llvmlite
import numba
import numpy as np
import platformdirs
from numba.core.compiler import CompileResult
from numba.core.registry import cpu_target

from .. import __version__
from ..core.atomic_write import replacing

MAX_BYTES = 64 << 20
"""Past this, the kernels that have gone unused for longest are deleted."""

_CACHE_FILE = re.compile(r".+-[0-9a-f]{16}\.kernel|\.[0-9a-f]{12}\.part")
_PACKAGE = Path(__file__).parent.parent
_CLIENTS = {"bake", "cli", "demo", "editor", "hosts"}
"""Packages whose code no kernel reaches, so that an edit there need recompile nothing. The
exception is `bake/encoders`, which has GIF's kernel."""
_log = logging.getLogger("pyrefx.compile")


def folder() -> Path:
    return Path(os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("pyrefx", False))


@functools.cache
def _build_hash() -> str:
    """A hash of the package's code, what compiles it, and the CPU."""
    versions = __version__, sys.version, numba.__version__, llvmlite.__version__, np.__version__
    machine = cpu_target.target_context.codegen().magic_tuple()
    digest = hashlib.sha256(repr((versions, numba.config.BOUNDSCHECK, machine)).encode())
    # A frozen game has only bytecode; without our hook, that is inside its executable.
    code = [*_PACKAGE.rglob("*.py")] or [*_PACKAGE.rglob("*.pyc")] or [Path(sys.executable)]
    for path in sorted(code):
        inside = path.parts[len(_PACKAGE.parts) :]
        if _CLIENTS.isdisjoint(inside) or "encoders" in inside:
            digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


@functools.cache
def _prune(cache_folder: Path) -> None:
    """Delete the least recently used files past `MAX_BYTES`. Runs once, when a file is saved."""
    found = [
        (path.stat(), path) for path in cache_folder.iterdir() if _CACHE_FILE.fullmatch(path.name)
    ]
    total = 0
    for status, path in sorted(found, key=lambda pair: -pair[0].st_mtime):
        total += status.st_size
        if total > MAX_BYTES and _build_hash() not in path.name:
            path.unlink(missing_ok=True)


def _ignoring_disk_errors() -> contextlib.suppress:
    return contextlib.suppress(OSError, RuntimeError)  # a read-only disk; no home folder


class KernelCache:
    """The cache of one kernel, with the two methods that Numba calls on its own."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._received: bytes | None = None
        self.cache_path = None  # Numba's statistics read this.

    @property
    def file_name(self) -> str:
        return f"{self._name}-{_build_hash()}.kernel"

    def is_saved(self) -> bool:
        """Whether the kernel has a file in the cache. That file may still be damaged."""
        with _ignoring_disk_errors():
            return (folder() / self.file_name).is_file()
        return False

    def take(self, data: bytes) -> None:
        """Accept the kernel from a worker process. It loads even if it cannot be saved."""
        _log.info("Compiling %s", self._name)
        self._received = data
        self._save(data)

    def load_overload(self, _signature: Any, context: Any) -> Any:
        data, self._received = self._received or self._read(), None
        if data:
            try:
                return CompileResult._rebuild(context, *pickle.loads(zlib.decompress(data)))
            except Exception:
                _log.debug("The cache of %s is damaged", self._name, exc_info=True)
        _log.info("Compiling %s", self._name)
        return None

    def save_overload(self, _signature: Any, result: Any) -> None:
        self._save(zlib.compress(pickle.dumps(result._reduce())))

    def _read(self) -> bytes | None:
        data = None
        with _ignoring_disk_errors():
            path = folder() / self.file_name
            data = path.read_bytes()
            os.utime(path)  # marks it as in use
        return data

    def _save(self, data: bytes) -> None:
        with _ignoring_disk_errors():
            folder().mkdir(parents=True, exist_ok=True)
            with replacing(folder() / self.file_name) as file:
                file.write(data)
            _prune(folder())
