"""Refuses misspelt attributes, which Python would accept and the engine would ignore."""

import inspect
from typing import TYPE_CHECKING, Any

from .errors import Error, quote, suggest


class UnknownAttribute(Error, AttributeError):
    """An attribute was set that the class does not have."""


class FixedAttributes:
    """Only public attributes that the class defines or annotates can be set.

    A subclass from outside this package can set any.
    """

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        is_ours = cls.__module__.partition(".")[0] == __name__.partition(".")[0]
        if not is_ours and cls.__setattr__ is FixedAttributes.__setattr__:
            cls.__setattr__ = _set_any  # type: ignore[method-assign,assignment]

    if not TYPE_CHECKING:  # type checkers would take this to mean that any name is allowed

        def __setattr__(self, name: str, value: Any) -> None:
            if name[:1] != "_" and not hasattr(type(self), name) and name not in self.__dict__:
                _check(type(self), name)
            super().__setattr__(name, value)


def _set_any(self: FixedAttributes, name: str, value: Any) -> None:
    super(FixedAttributes, self).__setattr__(name, value)


def _check(kind: type, name: str) -> None:
    """Raise `UnknownAttribute` unless the class, or one of its bases, annotates this name."""
    annotated = [each for base in kind.__mro__ for each in inspect.get_annotations(base)]
    if name not in annotated:
        known = [each for each in (*annotated, *dir(kind)) if not each.startswith("_")]
        hint = suggest(name, known, "To keep data of your own on it, make a subclass.")
        raise UnknownAttribute(f"{kind.__name__} has no attribute {quote(name)}. {hint}")
