"""Reads custom properties, and fills in the defaults of their classes."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

from ...core.errors import Error, error_context, quote
from . import schema
from .model import EnumNumber, Properties
from .parse import Table, property_list
from .project import CustomType, ProjectTypes
from .schema import Property, convert


class PropertyReader:
    def __init__(self, types: ProjectTypes) -> None:
        self._types = types
        self._defaults: dict[tuple[str, str], Properties] = {}
        self._in_progress: set[str] = set()
        """The classes whose defaults are being read, one inside another."""
        self._paths: dict[tuple[str, Path], Path] = {}

    def read_own(self, table: Table, folder: Path) -> Properties:
        """The properties that a table itself holds, without its class's defaults."""
        if "properties" not in table:
            return {}
        return self._values(convert(property_list(table), list[Property]), folder)

    def with_defaults(self, own: Properties, name: str, use: str) -> Properties:
        """Add the defaults of the class `name`, if it may be used on this kind of thing.

        `use` is that kind, as in `CustomType.use_as`.
        """
        if not name:
            return own
        if (name, use) not in self._defaults:
            self._defaults[name, use] = self._read_defaults(name, use)
        return self._defaults[name, use] | own

    def _read_defaults(self, name: str, use: str) -> Properties:
        if not (found := self._types.find(name, use)):
            return {}
        custom, folder = found
        outer = self._in_progress
        self._in_progress = outer | {name} if use == "property" else outer
        try:
            # As in Tiled, a member that would make a class contain itself is left out.
            members = [each for each in custom.members if each.custom_type not in self._in_progress]
            with error_context(f"class {quote(name)}"):
                return self._values(members, folder)
        finally:
            self._in_progress = outer

    def _values(self, entries: list[Property], folder: Path) -> Properties:
        found = {}
        for entry in entries:
            with error_context(f"property {quote(entry.name)}"):
                found[entry.name] = self._value(entry, folder)
        return found

    def _value(self, entry: Property, folder: Path) -> Any:
        value = entry.value
        match entry.type:
            case "int" | "object":
                return self._int_or_enum(convert(value or 0, int), entry)
            case "float":
                return convert(value or 0, float)
            case "bool":
                return convert(value or False, bool)
            case "color":
                return schema.color(convert(value, str))
            case "file":
                return self._path(convert(value, str), folder) if value else None
            case "class":
                own = self._values(self._members(entry), folder)
                return self.with_defaults(own, entry.custom_type, "property")
            case "list":
                return [self._value(item, folder) for item in convert(value or [], list[Property])]
        return value

    def _type_of(self, entry: Property) -> CustomType:
        found = self._types.find(entry.custom_type, "property") if entry.custom_type else None
        return found[0] if found else CustomType()

    def _members(self, entry: Property) -> list[Property]:
        """The members that a value of a class sets. In JSON, only the class has their types."""
        if not isinstance(entry.value, dict):
            return convert(entry.value or [], list[Property])
        declared = {member.name: member for member in self._type_of(entry).members}
        return [
            msgspec.structs.replace(declared.get(name) or Property(name), value=value)
            for name, value in entry.value.items()
        ]

    def _int_or_enum(self, number: int, entry: Property) -> int:
        if entry.custom_type:
            enum = self._type_of(entry)
            if 0 <= number < len(enum.values) and not enum.flags:
                number = EnumNumber(number)
                number.name = enum.values[number]
        return number

    def _path(self, text: str, folder: Path) -> Path:
        """A file's path. An ambiguous one stays as written, and is an error only once opened."""
        if (key := (text, folder)) not in self._paths:
            self._paths[key] = schema.written_path(text, folder)
            with suppress(Error):
                self._paths[key] = schema.path(text, folder)
        return self._paths[key]
