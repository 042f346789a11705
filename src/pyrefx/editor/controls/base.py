"""What every control is given, and must do."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QWidget

from ...core.color import RGBA
from ...core.settings import Setting
from ..dialogs import ask_for_file

Put = Callable[[Any, bool], object]
"""Offers a value as a file would hold it, or `None` to reset, and says whether the drag is over."""


@dataclass(frozen=True)
class Context:
    """What a control may ask about the open effect."""

    folder: Callable[[], Path]
    """Where to look for files."""
    layer_names: Callable[[], list[str]]
    swatches: Callable[[], list[RGBA]]
    """Colours to offer first."""
    explain: Callable[[str], None]
    """Shows the help of the setting under the pointer."""
    cancel: Callable[[], None]
    """Takes back all that the present drag has changed."""


class Control(QWidget):
    """Edits one setting. It shows only what it is told to, so a refused value never appears."""

    below: QWidget | None = None
    """A part that needs the full width of the panel."""

    def __init__(self, declared: Setting, put: Put, context: Context) -> None:
        super().__init__()
        self.declared, self.put, self.context = declared, put, context
        self.build()

    def build(self) -> None:
        raise NotImplementedError

    def show_value(self, written: Any, value: Any) -> None:
        """Show the setting, which is given both as it is written and as it was read."""
        raise NotImplementedError

    def choose_file(self, title: str, endings: Iterable[str]) -> None:
        if name := ask_for_file(self, title, self.context.folder(), endings):
            self.put(name, True)
