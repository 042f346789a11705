"""The current OpenGL context, and the part of its state that drawing borrows.

moderngl can set state but not read it, so that goes straight to the driver.
"""

import ctypes
import functools
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from ...core.errors import Error

BLEND, DEPTH_TEST, SCISSOR_TEST, LEQUAL, FUNC_ADD = 0x0BE2, 0x0B71, 0x0C11, 0x0203, 0x8006
VIEWPORT, SCISSOR_BOX, DRAW_BINDING, DRAW_FRAMEBUFFER = 0x0BA2, 0x0C10, 0x8CA6, 0x8CA9
_RENDERER, _VERSION, _TEXTURE0, _UNPACK_BUFFER = 0x1F01, 0x1F02, 0x84C0, 0x88EC
MAX_TEXTURE_SIZE, _PROGRAM = 0x0D33, 0x8B8D
_UNITS = 2

_OFF = 0x0B44, 0x8DB9, 0x809E, DEPTH_TEST
"""Culling, conversion to sRGB, alpha to coverage, and the depth test."""
_ROWS = 0x0CF2, 0x0CF3, 0x0CF4
"""The length of unpacked rows, and the rows and pixels to skip."""

# A function, its first arguments, and the names of the state that makes up the rest.
_Setting = tuple[str, tuple[int, ...], tuple[int, ...]]
_SETTINGS: list[_Setting] = [
    ("glActiveTexture", (), (0x84E0,)),
    ("glBindVertexArray", (), (0x85B5,)),
    ("glBindBuffer", (0x8892,), (0x8894,)),
    ("glBindBuffer", (_UNPACK_BUFFER,), (0x88EF,)),
    ("glBindFramebuffer", (DRAW_FRAMEBUFFER,), (DRAW_BINDING,)),
    ("glBindFramebuffer", (0x8CA8,), (0x8CAA,)),
    ("glBlendFuncSeparate", (), (0x80C9, 0x80C8, 0x80CB, 0x80CA)),
    ("glBlendEquationSeparate", (), (0x8009, 0x883D)),
    ("glDepthFunc", (), (0x0B74,)),
    ("glDepthMask", (), (0x0B72,)),
    *(("glPixelStorei", (name,), (name,)) for name in (*_ROWS, 0x0CF5, 0x0D05)),
]

# A library, and its functions for the current context and for the address of a function.
_LIBRARIES = {
    "win32": [("opengl32", "wglGetCurrentContext", "wglGetProcAddress")],
    "darwin": [("/System/Library/Frameworks/OpenGL.framework/OpenGL", "CGLGetCurrentContext", "")],
}.get(
    sys.platform,
    [
        ("libEGL.so.1", "eglGetCurrentContext", "eglGetProcAddress"),
        ("libGL.so.1", "glXGetCurrentContext", "glXGetProcAddressARB"),
    ],
)
_FUNCTION = ctypes.CFUNCTYPE  # Numba is 64-bit, where Windows has no other convention


@functools.cache
def _systems() -> list[tuple[Any, Callable[[], int | None], Any]]:
    found: list[Any] = []
    for path, current, lookup in _LIBRARIES:
        with suppress(OSError):
            library = ctypes.CDLL(path)
            ask = _FUNCTION(ctypes.c_void_p)((current, library))
            find = lookup and _FUNCTION(ctypes.c_void_p, ctypes.c_char_p)((lookup, library))
            found.append((library, ask, find))
    return found


def has_context() -> bool:
    return any(ask() for _, ask, _ in _systems())


class GLContext:
    """The context that is current when it is made. Its functions of integers are attributes."""

    def __init__(self) -> None:
        current = [system for system in _systems() if system[1]()]
        if not current:
            raise Error("No OpenGL context is current. Open the window, then make the renderer.")
        self._library, self._ask, self._find = current[0]
        self._context = self._ask()
        self._numbers = (ctypes.c_int * 4)()
        text = _FUNCTION(ctypes.c_char_p, ctypes.c_uint)(self.load_opengl_function("glGetString"))
        self.name, version = (text(name).decode(errors="replace") for name in (_RENDERER, _VERSION))
        numbers = re.match(r"(\d+)\.(\d+)", version)
        self.version = (int(numbers[1]), int(numbers[2])) if numbers else (0, 0)
        if self.version < (3, 3):
            raise Error(
                f"OpenGL 3.3 is needed, and this context has {version}. Ask for a 3.3 core "
                "context when you open the window, or update the graphics driver."
            )

    def load_opengl_function(self, name: str) -> int:
        """Its address, or 0. This makes a driver a loader for moderngl."""
        address = ctypes.cast(getattr(self._library, name, 0), ctypes.c_void_p).value
        return address or (self._find and self._find(name.encode())) or 0

    def __getattr__(self, name: str) -> Any:
        if not name.startswith("gl"):
            raise AttributeError(name)
        result = ctypes.c_bool if name.startswith("glIs") else None
        setattr(self, name, _FUNCTION(result)(self.load_opengl_function(name)))
        return getattr(self, name)

    @property
    def is_current(self) -> bool:
        return self._ask() == self._context

    def number(self, name: int) -> int:
        self.glGetIntegerv(name, self._numbers)
        return self._numbers[0]

    def box(self, name: int) -> list[int]:
        self.glGetIntegerv(name, self._numbers)
        return self._numbers[:]

    @contextmanager
    def borrowed(self, starting: bool = False) -> Iterator[None]:
        """Plain state inside, and the host's again after, which keeps the host's caches true.

        Its scissor, stencil and colour mask stay in force. `starting` adds what moderngl sets when
        it meets a context: seamless cube maps and the restarting of primitives.
        """
        number, switches, settings = self.number, [*_OFF, BLEND, SCISSOR_TEST], _SETTINGS
        if starting:
            switches += [0x884F, 0x8F9D, *[0x8D69] * (self.version >= (4, 3))]
            settings = [*settings, ("glPrimitiveRestartIndex", (), (0x8F9E,))]
        calls = [(name, (*first, *map(number, state))) for name, first, state in settings]
        calls += [("glEnable" if self.glIsEnabled(on) else "glDisable", (on,)) for on in switches]
        calls += [("glViewport", (*self.box(VIEWPORT),)), ("glScissor", (*self.box(SCISSOR_BOX),))]
        program = number(_PROGRAM)
        try:
            for unit in range(_UNITS):
                self.glActiveTexture(_TEXTURE0 + unit)
                calls[:0] = [
                    ("glActiveTexture", (_TEXTURE0 + unit,)),
                    ("glBindTexture", (0x0DE1, number(0x8069))),
                    ("glBindSampler", (unit, number(0x8919))),
                ]
                self.glBindSampler(unit, 0)
            for switch in _OFF:
                self.glDisable(switch)
            for name in _ROWS:
                self.glPixelStorei(name, 0)
            self.glBindBuffer(_UNPACK_BUFFER, 0)
            self.glEnable(BLEND)
            self.glBlendEquation(FUNC_ADD)
            self.glDepthFunc(LEQUAL)
            self.glDepthMask(0)
            yield
            self._restore(calls, program)
        except BaseException:  # unlike `finally`, this also covers an interrupted `_restore`
            self._restore(calls, program)
            raise

    def _restore(self, calls: list[tuple[str, tuple[int, ...]]], program: int) -> None:
        for function, arguments in calls:
            getattr(self, function)(*arguments)
        # One that the host has deleted lasted only while it was in use.
        self.glUseProgram(program if self.glIsProgram(program) else 0)
