"""The open effect, and its history."""

import functools
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any, Self

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from ..bake.options import Options
from ..core.errors import Error
from ..effect_files.document import EffectDocument, Entry
from ..engine.effect import Effect
from . import edits, export_options
from .edits import Table

_CARRIED = "format", "palette", "dither"


@dataclass(frozen=True)
class State:
    """All that undo brings back."""

    draft: EffectDocument
    export: Table = field(default_factory=dict)
    """The options of `fx.render` that have been given. Their seed is the preview's too."""
    selected: int = 0
    solo: int | None = None

    @functools.cached_property
    def options(self) -> Options:
        return Options.read(self.export)

    @functools.cached_property
    def options_in_use(self) -> Options:
        """Those that apply to this format and effect."""
        names = export_options.in_use(self.export, self.shown)
        return Options(**{name: getattr(self.options, name) for name in names})

    @functools.cached_property
    def shown(self) -> Effect:
        """What the preview plays."""
        draft = self.draft
        if self.solo is not None:
            for number in range(len(draft.entries)):
                draft = edits.with_setting(draft, number, "hidden", number != self.solo)
        return draft.effect

    def changed(self, **changes: Any) -> Self:
        """A copy. Unless its export changes, it does not read a palette that may have gone."""
        state = replace(self, **changes)
        if "export" not in changes:
            vars(state)["options"] = self.options
        return state

    def checked(self) -> Self:
        """Itself, or the `Error` that its effect or its options raise."""
        _ = self.draft.effect, self.shown, self.options
        return self

    @property
    def entry(self) -> Entry:
        return self.draft.entries[self.selected]


class _Step(QUndoCommand):
    def __init__(self, document: "Document", after: State, text: str, gesture: int) -> None:
        super().__init__(text)
        self._document, self._gesture = document, gesture
        self._before, self._after = document.state, after
        self._is_new = True

    def id(self) -> int:
        return self._gesture

    def mergeWith(self, other: QUndoCommand) -> bool:
        assert isinstance(other, _Step)
        self._after = other._after
        self.setObsolete(self._after == self._before)
        return True

    def redo(self) -> None:
        self._document.show(self._after, reread=not self._is_new)
        self._is_new = False

    def undo(self) -> None:
        self._document.show(self._before, reread=True)


class Document(QObject):
    """Each edit either succeeds, or raises an `Error` and changes nothing."""

    opened = Signal()
    changed = Signal()
    settled = Signal()
    """A drag or another edit has ended."""
    said = Signal(str)
    """News, which may go unread."""
    failed = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.history = QUndoStack(self)
        self.state = State(EffectDocument((Entry({"type": "fire"}),)))
        self.is_open = False
        self.name = ""
        self.path: Path | None = None
        """The effect file that saving writes."""
        self.source: str | None = None
        """What loads `kept`: a path, or a preset's name."""
        self.kept: EffectDocument | None = self.state.draft
        """The draft that closing would not lose."""
        self.digest: str | None = None
        """Of the file, when it was last read or written. Anything else there is someone's work."""
        self._gesture, self._text, self._origin = 0, "", self.state
        """The number and name of the step that is being made, and the state before it."""
        self._variation: tuple[EffectDocument, EffectDocument] | None = None

    @property
    def is_modified(self) -> bool:
        return self.state.draft != self.kept

    @property
    def is_mid_edit(self) -> bool:
        return bool(self._text)

    def attempt(self, act: Callable[..., object], *arguments: Any) -> bool:
        """Whether it succeeded. If not, the user is told why."""
        try:
            act(*arguments)
        except Error as error:
            self.failed.emit(str(error))
            return False
        return True

    def open(self, draft: EffectDocument, source: str | None, export: Table | None = None) -> None:
        """With no `export` options of its own, it keeps the last effect's format and palette."""
        state = State(
            edits.valid(draft), export_options.suggested(draft.effect), _main_layer(draft)
        )
        last = {name: value for name, value in self.state.export.items() if name in _CARRIED}
        wanted, trouble = export or {**state.export, **last}, ""
        for options in wanted, edits.without(wanted, "palette"):  # its file may have gone
            try:
                state = state.changed(export=options).checked()
                break
            except Error as error:
                trouble = trouble or str(error)
        self.history.clear()
        self.state, self.is_open = state, True
        self.keep(draft, source)
        self.opened.emit()
        if trouble:
            self.failed.emit(f"The export is not as it was last time. {trouble}")

    def keep(self, draft: EffectDocument | None, source: str | None) -> None:
        """Note that `source` now holds this draft."""
        path = Path(source or "untitled")
        self.kept, self.source, self.name = draft, source, path.stem
        self.path = path if path.suffix.lower() == ".toml" else None
        self.changed.emit()

    def show(self, state: State, reread: bool = False) -> None:
        """Change the state, with no step in the history."""
        if reread:
            try:
                draft = edits.reread(state.draft)
                if any(entry.stand_ins for entry in draft.entries):
                    draft = draft.with_stand_ins()  # a file may have come back
                state = replace(state, draft=draft).checked()
            except Error as error:
                self.failed.emit(str(error))
        self.state = state
        self.changed.emit()
        if reread:
            self.settle()

    def commit(self, text: str, final: bool = True, **changes: Any) -> None:
        """Change the state. Until one is `final`, changes with the same text are one step."""
        state = self.state.changed(**changes)
        if text != self._text:
            self._gesture, self._text, self._origin = self._gesture + 1, text, self.state
        try:
            if state != self.state:
                self.history.push(_Step(self, state.checked(), text, self._gesture))
        finally:
            if final:
                self.settle()

    def settle(self) -> None:
        """End the step that a drag has been adding to."""
        self._text = ""
        self.settled.emit()

    def cancel(self) -> None:
        """Take back the step that a drag has been adding to."""
        if self._text:
            self.commit(
                self._text,
                **{each.name: getattr(self._origin, each.name) for each in fields(State)},
            )

    def select(self, number: int) -> None:
        if number != self.state.selected:
            self.settle()
            self.show(self.state.changed(selected=number))

    def put(self, name: str, value: Any, final: bool = True, number: int | None = None) -> None:
        """Change a setting of a layer, by default the selected one. `None` resets it."""
        number = self.state.selected if number is None else number
        draft = edits.with_setting(self.state.draft, number, name, value)
        try:
            edits.valid(draft)
        except Error as error:
            if self.state.draft.entries[number].layer.settings()[name].low is not None:
                if final:
                    self.settle()
                raise
            draft, other = edits.making_way(draft, number, name, error)
            self.said.emit(f"{label(other)} was reset, to make way for {label(name).lower()}.")
        self.commit(f"change {label(name).lower()}", final, draft=draft)

    def put_option(self, name: str, value: Any, final: bool = True) -> None:
        export = edits.with_value(self.state.export, name, value, Options.settings()[name])
        self.commit(f"change {label(name).lower()} of export", final, export=export)

    def add(self, entries: Sequence[Entry], text: str = "add layer") -> None:
        """Put layers in front of the selected one."""
        place = self.state.selected + 1
        draft = edits.inserted(self.state.draft, place, entries)
        self.commit(text, draft=draft, selected=place + len(entries) - 1, solo=None)

    def duplicate(self) -> None:
        self.add([self.state.entry], "duplicate layer")

    def delete(self) -> None:
        draft = edits.removed(self.state.draft, self.state.selected)
        self.commit(
            "delete layer", draft=draft, selected=max(self.state.selected - 1, 0), solo=None
        )

    def move(self, place: int) -> None:
        """Move the selected layer to this place in the order."""
        state, order = self.state, list(range(len(self.state.draft.entries)))
        if place in order:
            order.insert(place, order.pop(state.selected))
            draft = edits.with_entries(state.draft, [state.draft.entries[old] for old in order])
            solo = None if state.solo is None else order.index(state.solo)
            self.commit("move layer", draft=draft, selected=place, solo=solo)

    def toggle_hidden(self, number: int) -> None:
        self.put("hidden", not self.state.draft.entries[number].layer.hidden, number=number)

    def toggle_solo(self, number: int) -> None:
        self.commit("solo", solo=None if self.state.solo == number else number)

    def reroll(self) -> None:
        self.put_option("seed", (self.state.options.seed + random.randrange(1, 1000)) % 1000)

    def resize(self, scale: float) -> None:
        self.commit("resize", draft=edits.resized(self.state.draft, scale))

    def vary(self) -> None:
        """Asked again, it varies the same original, so that it does not wander off."""
        original, last = self._variation or (None, None)
        if original is None or last != self.state.draft:
            original = self.state.draft
        self._variation = original, edits.varied(original)
        if self._variation[1] == original:
            raise Error("This effect sets no numbers that can be varied. Try a new seed.")
        self.commit("vary", draft=self._variation[1])


def label(name: str) -> str:
    """A setting's name, for people."""
    return name.upper() if name in ("fps", "json") else name.replace("_", " ").capitalize()


def _main_layer(draft: EffectDocument) -> int:
    """The likeliest to be edited: the first that is not a trimming of smoke."""
    kinds = [str(entry.table["type"]).lower() for entry in draft.entries]
    return next((number for number, kind in enumerate(kinds) if kind != "smoke"), 0)
