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


class KernelCache:
    """The cache of one kernel, with the two methods that Numba calls on its own."""

    def __init__(self, name: str) -> None:
        self._name = name
        self.cache_path = None  # Numba's statistics read this.

    def _path(self, codegen: Any) -> Path:
        folder = os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("pyrefx", False)
        setup = _PACKAGE, sys.version, numba.__version__, numba.config.BOUNDSCHECK
        key = hashlib.sha256(repr((setup, codegen.magic_tuple())).encode()).hexdigest()[:16]
        return Path(folder, f"{self._name}-{key}.kernel")

    def load_overload(self, _signature: Any, context: Any) -> Any:
        try:
            stored = self._path(context.codegen()).read_bytes()
            if stored.startswith(stamp := _source_stamp()):
                parts = pickle.loads(zlib.decompress(stored[len(stamp) :]))
                return CompileResult._rebuild(context, *parts)
        except Exception:
            _log.debug("No usable cache for %s", self._name, exc_info=True)
        _log.info("Compiling %s", self._name)
        return None

    def save_overload(self, _signature: Any, result: Any) -> None:
        with contextlib.suppress(OSError, RuntimeError):  # read-only disk; no home folder
            path = self._path(result.codegen)
            path.parent.mkdir(parents=True, exist_ok=True)
            with replacing(path) as file:
                file.write(_source_stamp() + zlib.compress(pickle.dumps(result._reduce())))
