"""The export's options, and the worker that writes it."""

import contextlib
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QProgressBar, QWidget

from ..bake import outputs, overwrite
from ..bake.options import Options, as_keywords
from ..core.errors import Error
from ..core.geometry import Box
from . import edits, export_options
from .controls.base import Context
from .controls.text import Choice, Toggle
from .dialogs import ask_for_path, confirm
from .document import Document
from .form import Groups
from .preview import Preview
from .protocol import Done, Export, Reach
from .widgets import across, button, down, holding, scrolling, text, tip
from .worker_client import Remote

_FILLS = 0.96
"""The share of its frame that a fitted effect takes. The rest allows for rounding and chance."""


class _Format(Choice):
    def options(self) -> list[Any]:
        return list(export_options.FORMATS)

    def words(self, option: Any) -> str:
        return export_options.FORMATS[option or "gif"][0]


class ExportPanel(QWidget):
    def __init__(self, document: Document, preview: Preview, context: Context) -> None:
        super().__init__()
        self._document, self._preview, self._context = document, preview, context
        self._remote: Remote | None = None
        self._task: Export | Reach | None = None
        self._written: Path | None = None
        self.groups = Groups(Options, self.put, context, 1, {"format": _Format, "dither": Toggle})
        self.fit = button("Fit effect", lambda: document.attempt(self._fit))
        self.fit.setToolTip(tip("Resize the effect's lengths and speeds, so that it fills Size."))
        self._start = button("Export…", self.ask, "main")
        self.progress = QProgressBar(textVisible=False)
        self.cancel_button = button("Cancel", self.cancel)
        head = holding(across(text("Export", "title"), margins=(8, 8)), "bar")
        foot = across(self.fit, self._start, self.progress, self.cancel_button, margins=(8, 6))
        self.setLayout(down(head, scrolling(self.groups), foot, gap=0))
        document.changed.connect(self._show)
        document.opened.connect(self._forget)
        self._show_work()

    @property
    def is_busy(self) -> bool:
        return self._task is not None

    @property
    def is_writing(self) -> bool:
        return isinstance(self._task, Export)

    @property
    def path(self) -> Path:
        """Where the last export went, or where the next would."""
        document = self._document
        ending = export_options.FORMATS[document.state.options.format or "gif"][1]
        if self._written:
            return self._written.with_suffix(ending)
        return self._context.folder() / f"{document.name}{ending}"

    def put(self, name: str, value: Any, final: bool = True) -> None:
        self._document.put_option(name, value, final)
        self._preview.set_baked(True)

    def ask(self) -> None:
        """Ask where to write, and start."""
        words, ending = export_options.FORMATS[self._document.state.options.format or "gif"]
        if self.is_busy:
            self._document.said.emit("Wait for the bar under Export to end, or cancel it.")
        elif path := ask_for_path(self, "Export", self.path, words, ending):
            question = self._question(path)
            if not question or confirm(self, question):
                self.start(path, force=bool(question))

    def _question(self, path: Path) -> str:
        """The dialog has asked about its own file. This asks about any other of the user's."""
        questions = []
        with contextlib.suppress(Error, OSError):  # the export will say the same
            (target,) = outputs.choose(path, [path.stem], self._document.state.options_in_use)
            files = [*target.existing_frames().values()] if target.digits else target.files(1)
            if theirs := overwrite.users_files(target, files):
                more = f" and {len(theirs) - 1} more" * (len(theirs) > 1)
                questions.append(
                    f"Replace {theirs[0].name}{more}, which pyrefx did not make, or which you have "
                    "edited since?"
                )
            questions += [
                f"{other.name} uses {files[0].name} too, and may no longer match it. Export anyway?"
                for other in overwrite.other_data_files(target)
                if not overwrite.can_rewrite(other)
            ]
        return "\n".join(questions)

    def start(self, path: Path, force: bool = False) -> None:
        state, self._written = self._document.state, path
        if self._document.attempt(state.draft.complete):
            self._hire(Export(state.shown, path, state.options_in_use.replace(force=force)))

    def _hire(self, task: Export | Reach) -> None:
        self._remote, self._task = Remote(self, self._receive), task
        self._remote.ask(task)
        self.progress.setMaximum(0)
        self._show_work()

    def cancel(self) -> None:
        if self._task:
            self._document.said.emit(f"The {self._verb} was cancelled.")
            self._end()

    @property
    def _verb(self) -> str:
        return "export" if self.is_writing else "fit"

    def close_workers(self) -> None:
        """They get a moment to remove what they had begun."""
        self.cancel()
        for remote in self.findChildren(Remote):
            remote.waitForFinished()

    def _receive(self, answer: float | Done | Box | Error) -> None:
        if isinstance(answer, Done):
            self._document.said.emit(answer.summary)
        elif isinstance(answer, tuple):
            if self._remote and self._task != (now := self._reach()):
                self._task = now  # the effect has changed since it was measured
                self._remote.ask(now)
                return
            self._document.attempt(self._resize, answer)
        elif isinstance(answer, Error):
            self._document.failed.emit(f"Could not {self._verb}. {as_keywords(str(answer))}")
        else:
            self.progress.setMaximum(1000)
            self.progress.setValue(round(1000 * answer))
            return
        self._end()

    def _end(self) -> None:
        assert self._remote
        self._remote.dismiss()
        self._remote = self._task = None
        self._show_work()

    def _forget(self) -> None:
        self._written = None
        if not self.is_writing:
            self.cancel()

    def _fit(self) -> None:
        if not self._document.state.options.size:
            raise Error("Give the export a size first. The effect is then resized to fill it.")
        self._hire(self._reach())

    def _reach(self) -> Reach:
        return Reach(self._document.state.shown, self._document.state.options_in_use)

    def _resize(self, reach: Box) -> None:
        state, (left, top, right, bottom) = self._document.state, reach
        if (right - left) * (bottom - top) <= 1:
            raise Error("The export shows nothing that could be fitted. Are its layers hidden?")
        if size := state.options.size:
            scale = _FILLS * min(size[0] / (right - left), size[1] / (bottom - top))
            middle = (left + right) / 2, (top + bottom) / 2
            camera = [round(middle[axis] * scale - size[axis] / 2) for axis in range(2)]
            draft, export = edits.resized(state.draft, scale), {**state.export, "camera": camera}
            self._document.commit("fit effect", draft=draft, export=export)

    def _show(self) -> None:
        state = self._document.state
        left_out = {"seed", *export_options.unused(state.export, state.shown)}
        self.groups.show_table(state.export, state.options, left_out)

    def _show_work(self) -> None:
        for widget in self.fit, self._start, self.progress, self.cancel_button:
            widget.setVisible(self.is_busy == (widget in (self.progress, self.cancel_button)))
