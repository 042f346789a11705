"""What the editor remembers from one run to the next, other than unsaved work."""

import json
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSettings

from .edits import Table

_RECENT = 40


class Memory(QSettings):
    """If its folder cannot be written, it lasts for this run."""

    def __init__(self, home: Path) -> None:
        super().__init__(str(home / "editor.ini"), QSettings.Format.IniFormat)

    @property
    def recent(self) -> dict[str, Any]:
        """Files, the latest first, each with the options that it was exported with."""
        try:
            return dict(json.loads(str(self.value("recent", "{}"))))
        except (ValueError, TypeError):
            return {}

    def note(self, source: str, export: Table) -> None:
        files = {source: export} | self.recent | {source: export}
        words = json.dumps(dict(list(files.items())[:_RECENT]))
        if words != self.value("recent"):  # each value that is set is written to the disk
            self.setValue("recent", words)

    @property
    def folder(self) -> Path:
        """Where the user was last working."""
        return next((Path(source).parent for source in self.recent), Path.cwd())
