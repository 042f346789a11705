"""Reads custom properties, and fills in the defaults of their classes."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

from ...core.errors import Error, error_context, quote
from . import schema
from .model import EnumNumber, Properties
from .parse import Table, property_list
from .project import CustomType, Types
from .schema import Property, convert


class PropertyReader:
    def __init__(self, types: Types) -> None:
        self._types = types
        self._defaults: dict[tuple[str, str], Properties] = {}
        self._unfinished: set[str] = set()
        """The classes whose defaults are being read, one inside another."""
        self._paths: dict[tuple[str, Path], Path] = {}

    def own(self, table: Table, folder: Path) -> Properties:
        """Those that the table itself holds."""
        if "properties" not in table:
            return {}
        return self._values(convert(property_list(table), list[Property]), folder)

    def with_defaults(self, own: Properties, name: str, use: str) -> Properties:
        """`own` over the members of the class `name`, if that class may be used for `use`."""
        if not name:
            return own
        if (name, use) not in self._defaults:
            self._defaults[name, use] = self._read_defaults(name, use)
        return self._defaults[name, use] | own

    def _read_defaults(self, name: str, use: str) -> Properties:
        if not (found := self._types.find(name, use)):
            return {}
        custom, folder = found
        outer = self._unfinished
        self._unfinished = outer | {name} if use == "property" else outer
        try:
            # As in Tiled, a member that would make a class contain itself is left out.
            members = [each for each in custom.members if each.custom not in self._unfinished]
            with error_context(f"class {quote(name)}"):
                return self._values(members, folder)
        finally:
            self._unfinished = outer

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
                return self._number(convert(value or 0, int), entry)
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
                return self.with_defaults(own, entry.custom, "property")
            case "list":
                return [self._value(item, folder) for item in convert(value or [], list[Property])]
        return value

    def _type_of(self, entry: Property) -> CustomType:
        found = self._types.find(entry.custom, "property") if entry.custom else None
        return found[0] if found else CustomType()

    def _members(self, entry: Property) -> list[Property]:
        """Those that a class's value sets. JSON leaves their types to the class."""
        if not isinstance(entry.value, dict):
            return convert(entry.value or [], list[Property])
        declared = {member.name: member for member in self._type_of(entry).members}
        return [
            msgspec.structs.replace(declared.get(name) or Property(name), value=value)
            for name, value in entry.value.items()
        ]

    def _number(self, number: int, entry: Property) -> int:
        if entry.custom:
            enum = self._type_of(entry)
            if 0 <= number < len(enum.values) and not enum.flags:
                number = EnumNumber(number)
                number.name = enum.values[number]
        return number

    def _path(self, text: str, folder: Path) -> Path:
        """If several files match, it stays as written: that is an error only if it is opened."""
        if (key := (text, folder)) not in self._paths:
            self._paths[key] = schema.written_path(text, folder)
            with suppress(Error):
                self._paths[key] = schema.path(text, folder)
        return self._paths[key]
