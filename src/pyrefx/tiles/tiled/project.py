"""Finds the `.tiled-project` that a map belongs to, and reads its classes and enums."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import msgspec
from msgspec import Struct

from ...core.errors import Error, error_context, quote
from ...core.files import as_path
from . import parse, schema
from .parse import Table

_Read = Callable[[Path], bytes]


class CustomType(Struct):
    """A class or an enum."""

    name: str = ""
    type: str = "enum"
    use_as: list[str] = msgspec.field(name="useAs", default_factory=lambda: ["property"])
    """What may have it as its class: property, map, layer, object, tile or tileset."""
    members: list[schema.Property] = []
    values: list[str] = []
    flags: bool = msgspec.field(name="valuesAsFlags", default=False)


class _ProjectFile(Struct, rename="camel"):
    folders: list[str] = []
    property_types: list[Table] = []
    object_types_file: str = ""
    """Before Tiled 1.9, the classes of objects and tiles were in a file of their own."""


Definition = tuple[CustomType, Path]
"""A type, and the folder from which the paths in its defaults start."""


@dataclass
class _Project:
    path: Path
    folders: list[Path] = field(default_factory=list)
    types: dict[tuple[str, str], Definition] = field(default_factory=dict)
    """By name and use. Two classes may share a name if their uses differ."""
    fault: str = ""
    """Why it could not be read. This is an error only if a class is then not found."""


class ProjectTypes:
    """The custom types that one map may use. The search for a project waits until one is needed."""

    def __init__(self, map_path: Path, project: Path | None, read: _Read) -> None:
        self._folder, self._read = Path(os.path.normpath(map_path.absolute())).parent, read
        self._projects: list[_Project] | None = None
        if project:
            self._projects = [_read_project(project.absolute(), read)]
            if fault := self._projects[0].fault:
                raise Error(fault)

    def find(self, name: str, use: str) -> Definition | None:
        if self._projects is None:
            self._projects = self._nearest()
        defining = [project for project in self._projects if (name, use) in project.types]
        if not defining:
            if fault := next((each.fault for each in self._projects if each.fault), ""):
                raise Error(f"class {quote(name)}: {fault}")
            return None
        first, *others = (project.types[name, use] for project in defining)
        if any(other != first for other in others):
            raise Error(
                f"class {quote(name)} differs between the projects "
                f"{' and '.join(str(project.path) for project in defining)}. "
                "Keep only one there, or choose with TileMap.load(..., project=...)."
            )
        return first

    def _nearest(self) -> list[_Project]:
        """A map does not name its project, so look in its folder and then in each one above.

        Of the projects in one folder, those that list the map's folder are preferred. A project
        further up that lists only other folders is a last resort.
        """
        last_resort: list[_Project] = []
        for folder in self._folder, *self._folder.parents:
            paths = sorted(folder.glob("*.[Tt][Ii][Ll][Ee][Dd]-[Pp][Rr][Oo][Jj][Ee][Cc][Tt]"))
            # macOS leaves a "._" file of attributes beside each file on other systems' disks.
            paths = [path for path in paths if path.is_file() and not path.name.startswith("._")]
            projects = [_read_project(path, self._read) for path in paths]
            containing = [each for each in projects if any(map(self._is_within, each.folders))]
            possible = [each for each in projects if not each.folders or folder == self._folder]
            if containing or possible:
                return containing or possible
            last_resort = last_resort or projects
        return last_resort

    def _is_within(self, folder: Path) -> bool:
        return Path(str(self._folder).casefold()).is_relative_to(str(folder).casefold())


def _read_project(path: Path, read: _Read) -> _Project:
    project = _Project(path)
    try:
        with error_context(f"project: {path}"):
            given = schema.convert(parse.parse_project(read(path)), _ProjectFile)
            folders = (path.parent / as_path(name) for name in given.folders)
            project.folders = [Path(os.path.normpath(folder)) for folder in folders]
            sources = [(given.property_types, path.parent)]
            older = given.object_types_file and schema.path(given.object_types_file, path.parent)
            if older and older.is_file():
                with error_context(older):
                    sources.insert(0, (parse.parse_object_types(read(older)), older.parent))
            for tables, folder in sources:
                for custom in schema.convert(tables, list[CustomType]):
                    for use in custom.use_as:
                        project.types.setdefault((custom.name, use), (custom, folder))
    except Error as error:
        project.fault = str(error)
    return project
