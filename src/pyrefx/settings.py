"""Descriptions: frozen records whose settings are each declared once.

A declaration gives a setting's type, default, range, unit and help. Validation, effect files,
`--set` and the reference page are all read from it.
"""

import dataclasses
import functools
import types
import typing
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, Literal, Self

import msgspec

from .errors import Error, located, quote, suggest

Reader = Callable[[Any, Path], Any]
"""Turns what a user wrote, and the folder that paths start from, into a setting's value."""


@dataclasses.dataclass(frozen=True)
class Setting:
    """One setting's declaration. `low` and `high` bound every number in its value."""

    default: Any
    help: str
    low: float | None = None
    high: float | None = None
    unit: str = ""
    read: Reader | None = None
    words: str = ""
    """What `read` accepts, if it is made of numbers."""
    kind: Any = None

    @functools.cached_property
    def choices(self) -> list[str]:
        """The words that the setting accepts."""
        words = [part for part in _parts(self.kind) if typing.get_origin(part) is Literal]
        return [word for part in words for word in typing.get_args(part) if isinstance(word, str)]

    @property
    def is_text(self) -> bool:
        """Whether its value is free text."""
        return self.read is None and str in _parts(self.kind)

    @property
    def expects(self) -> str:
        """What the setting accepts, in words."""
        bounds = "" if self.low is None else f" from {self.low:g} to {self.high:g}"
        return (self.words or " or ".join(filter(None, map(_in_words, _parts(self.kind))))) + bounds

    def check(self, value: Any, folder: Path = Path()) -> Any:
        """`value` in the form that the engine uses, or an `Error`."""
        if value is None and self.default is None:
            return None
        if self.read:
            return self.read(value, folder)
        if self.choices and isinstance(value, str):
            if value.strip().lower() not in self.choices:
                raise Error(f"{quote(value)} is not a choice. {suggest(value, self.choices)}")
            return value.strip().lower()
        try:
            checked = msgspec.convert(plain(value), self.kind)
            if all(self.low is None or self.low <= n <= self.high for n in _numbers(checked)):
                return checked
        except (msgspec.ValidationError, TypeError, OverflowError, RecursionError):
            pass
        raise Error(f"expected {self.expects}, not {quote(value)}.")


def setting(
    default: Any,
    help: str,
    low: float | None = None,
    high: float | None = None,
    unit: str = "",
    *,
    read: Reader | None = None,
    words: str = "",
) -> Any:
    """Declare a setting of a `Description`."""
    declared = Setting(default, help, low, high, unit, read, words)
    return dataclasses.field(default=default, metadata={Setting: declared})


@typing.dataclass_transform(frozen_default=True, kw_only_default=True)
class Description:
    """Base of everything that a user describes with settings. Instances are always valid."""

    def __init_subclass__(cls) -> None:
        dataclasses.dataclass(cls, init=False, repr=False, eq=False)

    def __init__(self, *positional: Any, **values: Any) -> None:
        with located(type(self).__name__):
            if positional:
                raise Error(f"settings are given by name: {', '.join(self.settings())}.")
            self._fill(values, Path())

    @classmethod
    def from_table(cls, table: Mapping[str, Any], folder: Path) -> Self:
        """Build one from a table of an effect file, whose paths start from `folder`."""
        description = cls.__new__(cls)
        description._fill(table, folder)
        return description

    def _fill(self, values: Mapping[str, Any], folder: Path) -> None:
        declared = self.settings()
        for name in values:
            if name not in declared:
                raise Error(f"there is no setting {quote(name)}. {suggest(name, declared)}")
        for name, declaration in declared.items():
            with located(name):
                self.__dict__[name] = declaration.check(
                    values.get(name, declaration.default), folder
                )
        self._validate()

    def _validate(self) -> None:
        """Check how the settings fit together."""

    @classmethod
    @functools.cache
    def settings(cls) -> dict[str, Setting]:
        """Every setting's declaration, by name, this class's own first."""
        fields = {field.name: field for field in dataclasses.fields(cls)}  # type: ignore[arg-type]
        names = [name for base in cls.__mro__[:-1] for name in base.__annotations__]
        return {
            name: dataclasses.replace(fields[name].metadata[Setting], kind=fields[name].type)
            for name in names
            if name in fields
        }

    def values(self) -> dict[str, Any]:
        """Every setting's value, by name."""
        return {name: getattr(self, name) for name in self.settings()}

    def replace(self, **changes: Any) -> Self:
        """A copy with some settings changed."""
        return self.from_table(self.values() | changes, Path())

    def __setattr__(self, name: str, value: Any) -> None:
        raise AttributeError(f"descriptions are immutable; use .replace({name}=...) for a copy")

    def __getstate__(self) -> dict[str, Any]:
        return self.values()

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and self.values() == other.values()

    def __hash__(self) -> int:
        return hash(tuple(self.values().values()))

    def changed(self) -> dict[str, Any]:
        """The settings that differ from their defaults."""
        return {
            name: getattr(self, name)
            for name, declared in self.settings().items()
            if getattr(self, name) != declared.check(declared.default)
        }

    def __repr__(self) -> str:
        settings = (f"{name}={value!r}" for name, value in self.changed().items())
        return f"{type(self).__name__}({', '.join(settings)})"


def list_of(kind: type[Description], most: int, build: Reader | None = None) -> Reader:
    """The reader of a setting that holds descriptions, or tables for `build` to make them from."""

    def read(items: Any, folder: Path) -> tuple[Description, ...]:
        if not isinstance(items, list | tuple) or len(items) > most:
            raise Error(f"expected a list of up to {most} tables, not {quote(items)}.")
        result = []
        for number, item in enumerate(items, 1):
            with located(f"number {number}"):
                if not isinstance(item, kind | Mapping):
                    raise Error(f"expected a {kind.__name__} or a table, not {quote(item)}.")
                make = build or kind.from_table
                result.append(make(item, folder) if isinstance(item, Mapping) else item)
        return tuple(result)

    return read


def plain(value: Any) -> Any:
    """NumPy values, pygame vectors and the like as Python's own, and 3.0 as 3."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        return int(value)
    if hasattr(value, "__getitem__") and not isinstance(value, str | bytes | Mapping):
        return [plain(item) for item in value]
    return value


def _numbers(value: Any) -> Iterator[Any]:
    if isinstance(value, tuple):
        for item in value:
            yield from _numbers(item)
    elif isinstance(value, int | float):
        yield value


def _parts(kind: Any) -> tuple[Any, ...]:
    is_union = typing.get_origin(kind) in (typing.Union, types.UnionType)
    return typing.get_args(kind) if is_union else (kind,)


def _in_words(kind: Any) -> str:
    arguments = typing.get_args(kind)
    if typing.get_origin(kind) is Literal:
        return "one of " + ", ".join(map(str, arguments))
    if typing.get_origin(kind) is tuple:
        count = "a pair of" if len(arguments) == 2 else len(arguments)
        return f"{count} {_in_words(arguments[0])[2:]}s"
    words = {float: "a number", int: "a whole number", bool: "true or false", str: "text"}
    return words.get(kind, "")
