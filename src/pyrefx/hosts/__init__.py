"""Draw scenes in OpenGL games. `arcade`, `pyglet` and `moderngl` here each have a `Renderer`."""

import importlib.util

from ..core.errors import Error


def require(host: str) -> None:
    """Raise an error that says what to install, if the host or moderngl is missing."""
    for module in host, "moderngl":
        if importlib.util.find_spec(module) is None:
            raise Error(f"Drawing in {host} needs {module}. Run: pip install {module}")
