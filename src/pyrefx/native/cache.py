"""Keeps compiled kernels on disk, in place of Numba's own cache.

Numba's cache misses edits to helpers in other files, raises where it cannot write, and trusts a
damaged file. This one is stamped with all of the package's source, is checksummed by zlib, and
treats every failure as a miss.
"""

import contextlib
import functools
import hashlib
import logging
import os
import pickle
import sys
import zlib
from pathlib import Path
from typing import Any

import numba
import platformdirs
from numba.core.compiler import CompileResult
from numba.core.registry import cpu_target

from .. import __version__
from ..files import replacing

_PACKAGE = Path(__file__).parent.parent
_log = logging.getLogger("pyrefx.compile")


@functools.cache
def _source_stamp() -> bytes:
    digest = hashlib.sha256(__version__.encode())
    for path in sorted(_PACKAGE.rglob("*.py")):
        digest.update(path.read_bytes())
    return digest.digest()


def folder() -> Path:
    return Path(os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("pyrefx", False))


@functools.cache
def _setup() -> str:
    """Tells apart the installs, Pythons and CPUs that may share one folder."""
    machine = cpu_target.target_context.codegen().magic_tuple()
    setup = _PACKAGE, sys.version, numba.__version__, numba.config.BOUNDSCHECK, machine
    return hashlib.sha256(repr(setup).encode()).hexdigest()[:16]


class KernelCache:
    """The cache of one kernel, with the two methods that Numba calls on its own."""

    def __init__(self, name: str) -> None:
        self._name = name
        self.cache_path = None  # Numba's statistics read this.

    @property
    def _path(self) -> Path:
        return folder() / f"{self._name}-{_setup()}.kernel"

    def is_current(self) -> bool:
        """Whether it was saved from this source. It may still be damaged."""
        with contextlib.suppress(OSError, RuntimeError), self._path.open("rb") as file:
            return file.read(len(_source_stamp())) == _source_stamp()
        return False

    def load_overload(self, _signature: Any, context: Any) -> Any:
        if self.is_current():
            try:
                parts = pickle.loads(
                    zlib.decompress(self._path.read_bytes()[len(_source_stamp()) :])
                )
                return CompileResult._rebuild(context, *parts)
            except Exception:
                _log.debug("The cache of %s is damaged", self._name, exc_info=True)
        _log.info("Compiling %s", self._name)
        return None

    def save_overload(self, _signature: Any, result: Any) -> None:
        with contextlib.suppress(OSError, RuntimeError):  # read-only disk; no home folder
            folder().mkdir(parents=True, exist_ok=True)
            with replacing(self._path) as file:
                file.write(_source_stamp() + zlib.compress(pickle.dumps(result._reduce())))
