"""Opens and saves the document, and follows its files on disk."""

import functools
import hashlib
from pathlib import Path

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QWidget

from ..core.errors import Error
from ..core.file_watcher import FileWatcher
from ..core.files import StrPath, as_path, read_bytes
from ..effect_files import document as drafts
from ..effect_files import loading, reader
from ..effect_files.document import EffectDocument, Entry
from . import edits
from .banners import Answers, Banners
from .dialogs import Button, ask, ask_for_file, ask_for_path, confirm
from .document import Document
from .preferences import Memory
from .recovery import Left, Recovery

ENDINGS = ".toml", *loading.IMPORTED
_CHECK_EVERY = 400


class Filing(QObject):
    """A failure is shown as a banner, and leaves the open work as it was."""

    def __init__(self, window: QWidget, document: Document, banners: Banners, home: Path) -> None:
        super().__init__(window)
        self._window, self._document, self._banners = window, document, banners
        self.memory, self.recovery = Memory(home), Recovery(document, home)
        self._gone: EffectDocument | None = None
        """What the file held, while it is missing."""
        self._source_watcher, self._asset_watcher = FileWatcher(), FileWatcher()
        """One watches the effect file, and the other the pictures and palettes that it uses."""
        self._must_compare = True
        """Whether the next check reads the effect file, even if it seems not to have changed."""
        self._checking = QTimer(self, interval=_CHECK_EVERY)
        self._checking.timeout.connect(self.check)
        self._checking.start()
        for signal in document.opened, document.settled:
            signal.connect(self._note_files)
        document.settled.connect(self._remember)

    @property
    def folder(self) -> Path:
        source = self._document.source
        return Path(source).parent if source and Path(source).is_absolute() else self.memory.folder

    def ask_open(self) -> None:
        if name := ask_for_file(self._window, "Effect", self.folder, ENDINGS):
            self.open(name)

    def open(self, source: StrPath) -> bool:
        """A preset's name, or a file."""
        try:
            path = as_path(source)
            name = str(path.absolute()) if path.suffix else str(source)
            drafts.read(source)  # a bad file is refused before the user is asked anything
            if not self.may_close():
                return False
            digest = _digest(path)
            self._start(drafts.read(source), name, self.memory.recent.get(name), digest)
        except Error as error:
            self._document.failed.emit(str(error))
            return False
        self._remember()
        return True

    def new(self, entry: Entry) -> None:
        draft = edits.valid(EffectDocument((entry,)))
        if self.may_close():
            self._start(draft)

    def _start(
        self,
        draft: EffectDocument,
        source: str | None = None,
        export: edits.Table | None = None,
        digest: str | None = None,
    ) -> None:
        self._agree(digest)
        self._document.open(draft, source, export)

    def _agree(self, digest: str | None) -> None:
        """The file is known to have held this. The next check says if it still does."""
        self._document.digest, self._must_compare, self._gone = digest, True, None
        for topic in "failure", "disk":
            self._banners.drop(topic)

    def may_close(self) -> bool:
        """Ask about unsaved work, and say whether it may now be let go."""
        document = self._document
        if document.is_modified:
            question = f"Save your changes to {document.name}?"
            answer = ask(self._window, question, Button.Save | Button.Discard | Button.Cancel)
            if not (answer == Button.Discard or (answer == Button.Save and self.save())):
                return False
        self._remember()
        return True

    def close(self) -> None:
        self._checking.stop()
        self.recovery.clear()

    def save(self) -> bool:
        path = self._document.path
        if not path:
            return self.ask_save()
        if path.exists() and _digest(path) != self._document.digest:
            question = f"{path.name} has been changed by another program. Save over those changes?"
            if not confirm(self._window, question):
                return False
        return self.save_as(path)

    def ask_save(self) -> bool:
        start = self._document.path or self.folder / f"{self._document.name}.toml"
        path = ask_for_path(self._window, "Save", start, "Effect", ".toml")
        return self.save_as(path) if path else False

    def save_as(self, path: Path) -> bool:
        document, draft = self._document, self._document.state.draft
        try:
            written = drafts.write(draft, path)
        except Error as error:
            document.failed.emit(f"Could not save. {error}")
            return False
        self._agree(_digest(path))
        document.keep(draft, str(path.absolute()))
        self._remember()
        document.said.emit(f"Saved {' and '.join(map(str, written))}")
        return True

    def saved_source(self) -> str | None:
        """What other programs can load to get this effect. The user is asked to save if need be."""
        document = self._document
        if document.is_modified or not document.source:
            question = "Other programs read the effect from its file. Save it first?"
            if ask(self._window, question, Button.Save | Button.Cancel) != Button.Save:
                return None
            if not self.save():
                return None
        return document.source

    def _remember(self) -> None:
        source = self._document.source
        if source and Path(source).is_absolute():
            self.memory.note(source, self._document.state.export)

    def _note_files(self) -> None:
        """A file that is new to the effect has only just been read."""
        state = self._document.state
        palette = state.options.palette and state.options.palette.path
        paths = [*state.draft.effect.files(), *filter(None, [palette])]
        for entry in state.draft.entries:
            lost = (entry.table.get(key) for key in entry.stand_ins)
            paths += [Path(name) for name in lost if isinstance(name, str)]
        self._asset_watcher.watch(paths)

    def check(self) -> None:
        """Look for files that have changed on disk."""
        document, path = self._document, self._document.path
        if changed := self._asset_watcher.poll():
            self._banners.drop("failure")
            document.said.emit(f"{changed[0].name} has changed on disk.")
            document.show(document.state, reread=True)
        self._source_watcher.watch([path] if path else [])
        if path and (self._source_watcher.poll() or self._must_compare):
            self._must_compare = False
            self._follow(path)

    def _follow(self, path: Path) -> None:
        document = self._document
        self._banners.drop("disk")
        if not path.exists():
            self._gone = self._gone or document.kept
            document.keep(None, document.source)
            self._banners.say("disk", f"{path.name} has gone from the disk. Save to put it back.")
            return
        if self._gone:
            kept, self._gone = self._gone, None
            document.keep(kept, document.source)
        if _digest(path) == document.digest:
            return
        if document.is_modified:
            answers = {
                "Reload": lambda: self._reload(path),
                "Keep mine": lambda: self._ignore(path),
            }
            words = f"{path.name} has changed on disk, and you have unsaved changes."
            self._banners.say("disk", words, answers)
        else:
            self._reload(path)

    def _reload(self, path: Path) -> None:
        """It is a step that can be undone."""
        document, digest = self._document, _digest(path)  # first, in case it changes again
        try:
            draft = drafts.read(path)
            selected = min(document.state.selected, len(draft.entries) - 1)
            document.commit("reload", draft=draft, selected=selected, solo=None)
        except Error as error:
            self._banners.say("disk", f"{error} The last good version is still open here.")
            return
        self._agree(digest)
        document.keep(draft, document.source)
        document.said.emit(f"Reloaded {path.name}, which had changed on disk.")

    def _ignore(self, path: Path) -> None:
        self._agree(_digest(path))
        self._document.keep(None, self._document.source)

    def offer_recovery(self) -> None:
        for left in self.recovery.left_behind():
            name = Path(left.source or "an untitled effect").stem
            restore = functools.partial(self._restore, left)
            answers: Answers = {"Restore": restore, "Discard": left.discard}
            self._banners.say(
                str(left.file), f"The editor closed with unsaved work on {name}.", answers
            )

    def _restore(self, left: Left) -> None:
        """If that fails, the work stays on offer."""
        draft = left.draft.with_stand_ins()
        if self._document.attempt(edits.valid, draft) and self.may_close():
            self._start(draft, left.source, left.export, left.digest)
            self._document.keep(None, left.source)
            try:
                draft.complete()
            except Error as error:
                self._document.failed.emit(
                    f"Your work is restored, but a file that it uses cannot be read. {error} "
                    "Put the file back, or choose another."
                )
            if self.recovery.write():
                left.discard()
        else:
            left.lock.unlock()
            self.offer_recovery()


def _digest(path: Path) -> str | None:
    try:
        return hashlib.sha256(read_bytes(path, reader.MAX_BYTES)).hexdigest()
    except (Error, OSError):
        return None
