"""Effects that rewrite the finished picture."""

from ..effects.base import Layer

TYPES: dict[str, type[Layer]] = {}
"""By their `type` in an effect file."""
