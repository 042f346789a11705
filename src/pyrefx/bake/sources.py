"""What can be rendered, and the files that it is read from."""

import contextlib
import os
import warnings
from pathlib import Path
from typing import TYPE_CHECKING

from ..core.errors import Error, quote
from ..core.files import StrPath, as_path
from ..effect_files import loading, overrides
from ..engine.effect import Effect
from .options import Options

if TYPE_CHECKING:
    from .maps import MapSource

Source = Effect | StrPath


def is_map(source: Source, marks: tuple[str, ...], places: tuple[str, ...]) -> bool:
    """Whether the source is a Tiled map. If not, `marks` and `places` are refused."""
    found = not isinstance(source, Effect) and as_path(source).suffix.lower() in loading.MAPS
    if (marks or places) and not found:
        raise Error("--mark and --place are only for a Tiled map.")
    return found


def name_of(source: Source) -> str:
    """The name of a source's output, when that goes into a folder."""
    if isinstance(source, Effect):
        return type(source).__name__.lower()
    if not isinstance(source, str | os.PathLike):
        hint = " Record what you draw with fx.Recorder." * hasattr(source, "draw")
        raise Error(f"expected an effect, a preset's name or a path, not {quote(source)}.{hint}")
    return as_path(source).stem.strip() or "effect"


def load(source: Source, options: Options) -> "tuple[Effect | MapSource, list[Path]]":
    """The effect or map with the options' changes, and the files that must not be written over."""
    if is_map(source, options.mark, options.place):
        from ..world.map_properties import MapProperties
        from .maps import MapSource

        show = MapSource(str(source), options.set, options.mark, options.place)
        properties = MapProperties(show.map)
        placed = [each.effect for each in properties.spawn_points()]
        files = [*show.files, *properties.files, *_files(*show.effects, *dict.fromkeys(placed))]
        # A property such as water.palette may name a file.
        return show, files + [files[0].parent / str(each) for each in show.map.properties.values()]
    effect = source if isinstance(source, Effect) else loading.read(source)
    changed = overrides.apply(effect, options.set)
    if options.size:
        _check_size_keeps_changes(effect, changed, options.set, options.size)
    return changed, _files(effect, changed)


def _check_size_keeps_changes(
    effect: Effect, changed: Effect, changes: tuple[str, ...], size: tuple[int, int]
) -> None:
    """Resizing a plasma or a wall of fire would undo a `--set` of its size."""
    for change in changes:
        try:
            without = overrides.apply(effect, tuple(each for each in changes if each != change))
            is_undone = without != changed and without.fitted(size) == changed.fitted(size)
        except Error:  # the other changes depend on this one, or the size is refused later
            continue
        if is_undone:
            raise Error(f"--set: {quote(change)} would be undone by --size. Give only one of them.")


def _files(*effects: Effect) -> list[Path]:
    return [path for effect in effects for path in effect.files()]


def own_files(source: Source) -> list[Path]:
    """The files that a source uses, as far as they can be found when it fails to load."""
    with contextlib.suppress(Error), warnings.catch_warnings(action="ignore"):
        return load(source, Options())[1]
    return [] if isinstance(source, Effect) else [as_path(source)]
