"""The decorators that turn Python functions into kernels.

Kernels never allocate, so they are compiled without Numba's reference counting. Each has one fixed
signature and is compiled only by `prepare`, so none can compile in the middle of a game.
"""

import functools
import inspect
from collections.abc import Callable
from typing import Any, TypeVar

import numba
import numpy as np
import numpy.typing as npt
from numba import types
from numba.core import compiler
from numba.core.ccallback import CFunc
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin

from .cache import KernelCache
from .numba_pipeline import Pipeline, remembering_types

_Function = TypeVar("_Function", bound=Callable[..., Any])
_OPTIONS = {"_nrt": False, "error_model": "numpy"}

KERNELS: "dict[str, Kernel]" = {}
"""Every kernel of the modules imported so far, by name."""

_INLINE_FUNCTIONS: set[Callable[..., Any]] = set()

int64: Any = np.int64
"""For casts in kernels, where its result is a plain integer."""

INT = types.int64
FLOAT = types.float64


def array(dtype: npt.DTypeLike, dimensions: int = 1) -> Any:
    """The type of a contiguous array argument."""
    return types.Array(numba.from_dtype(np.dtype(dtype)), dimensions, "C")


def inline(function: _Function) -> _Function:
    """Mark a function that kernels call. It is inlined into them."""

    @functools.cache
    def compiled(arguments: tuple[Any, ...]) -> Any:
        flags = compiler.Flags()
        flags.forceinline = flags.no_compile = flags.no_cpython_wrapper = True
        flags.no_cfunc_wrapper, flags.nrt, flags.error_model = True, False, "numpy"
        contexts = cpu_target.typing_context, cpu_target.target_context
        return compiler.compile_extra(
            *contexts, function, arguments, None, flags, {}, pipeline_class=Pipeline
        )

    class Typing(AbstractTemplate):  # type: ignore[misc]
        key = staticmethod(function)

        def generic(self, arguments: tuple[Any, ...], _keywords: Any) -> Any:
            return compiled(tuple(map(types.unliteral, arguments))).signature

    infer_global(function, types.Function(Typing))

    @lower_builtin(function, types.VarArg(types.Any))
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        result = compiled(signature.args)
        context.add_linking_libs([result.library])
        return context.call_internal(builder, result.fndesc, signature, values)

    _INLINE_FUNCTIONS.add(function)
    return function


def _reached(function: Callable[..., Any], found: set[Callable[..., Any]]) -> None:
    """Add a function to `found`, with every inline function that it calls at any depth."""
    found.add(function)
    names = function.__code__.co_names
    values = [function.__globals__.get(name) for name in names]
    values += [vars(home).get(name) for home in values if inspect.ismodule(home) for name in names]
    for value in *values, *(cell.cell_contents for cell in function.__closure__ or ()):
        if inspect.isfunction(value) and value in _INLINE_FUNCTIONS and value not in found:
            _reached(value, found)


class Kernel:
    """A compiled function. After `prepare`, call `run` from Python, without the GIL."""

    run: Callable[..., Any]

    def __init__(self, function: Callable[..., Any], arguments: tuple[Any, ...]) -> None:
        self._function, self._arguments = function, arguments
        self.name = f"{function.__module__}.{function.__name__}"
        self.cache = KernelCache(self.name)
        self._compiled: Any = None
        KERNELS[self.name] = self

    @property
    def ready(self) -> bool:
        return self._compiled is not None

    @functools.cached_property
    def size(self) -> int:
        """The bytes of its bytecode, with all that it inlines. Compile time is in proportion."""
        found: set[Callable[..., Any]] = set()
        _reached(self._function, found)
        return sum(len(function.__code__.co_code) for function in found)

    def prepare(self) -> None:
        """Compile, or load from the cache, on the calling thread."""
        if self._compiled is None:
            with remembering_types():
                self._compiled = self._compiled or self._compile()

    def _compile(self) -> Any:
        options = {"nogil": True, "no_cfunc_wrapper": True, "pipeline_class": Pipeline, **_OPTIONS}
        dispatcher = numba.njit(**options)(self._function)
        dispatcher._cache = self.cache  # noqa: SLF001
        entry = dispatcher.compile(self._arguments)
        dispatcher.disable_compile()
        # The dispatcher's check of the arguments' types takes longer than a small kernel does.
        self.run = dispatcher if numba.config.BOUNDSCHECK else entry
        return dispatcher


class Callback(Kernel):
    """A kernel that takes only integers, and that other kernels `call` by its `address`.

    Rasterizers are callbacks, so that one loop can draw any mix of them.
    """

    address: int

    def __init__(self, function: Callable[..., None]) -> None:
        super().__init__(function, (INT,) * function.__code__.co_argcount)

    def _compile(self) -> Any:
        callback = CFunc(
            self._function, (self._arguments, types.void), {}, dict(_OPTIONS), Pipeline
        )
        callback._cache = self.cache  # noqa: SLF001
        callback.compile()
        self.address, self.run = callback.address, callback.ctypes
        return callback


def kernel(*arguments: Any) -> Callable[[Callable[..., Any]], Kernel]:
    """Declare a kernel with these argument types."""
    return lambda function: Kernel(function, arguments)
