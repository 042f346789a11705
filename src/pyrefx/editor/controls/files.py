"""The control for a picture or a font."""

from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontDatabase, QIcon, QPixmap
from PySide6.QtWidgets import QInputDialog, QMenu

from ..dialogs import PICTURES
from ..widgets import Picker, add_action, hbox, to_qimage
from .base import Control

_SAMPLE = ["..#..", ".###.", "#####", ".###.", "..#.."]


class File(Control):
    def build(self) -> None:
        self._picker = Picker(self._fill)
        self._written: Any = None
        self.setLayout(hbox(self._picker))

    def show_value(self, written: Any, value: Any) -> None:
        self._written, icon = written, None
        if hasattr(value, "pixels"):
            step = max(1, max(value.size) // 64)
            image = to_qimage(value.pixels[::step, ::step])
            icon = QIcon(QPixmap(image.scaled(48, 48, Qt.AspectRatioMode.KeepAspectRatio)))
        if self._rows():
            text = "typed"
        elif isinstance(written, str):
            text = Path(written).name
        else:
            text = "none" if written is None else "built in"
        self._picker.show_choice(text, icon)

    def _rows(self) -> list[str]:
        """The rows of a picture that is typed as text. Empty for any other value."""
        written = self._written
        if isinstance(written, str) and "\n" in written:
            return written.split()
        return written if isinstance(written, list) and isinstance(written[0], str) else []

    def _fill(self, menu: QMenu) -> None:
        declared = self.declared
        if declared.default is None:
            add_action(menu, "none", self.put, None, True)
        for name in declared.names:
            add_action(menu, name, self.put, name, True)
        menu.addSeparator()
        if "font" in declared.forms:
            add_action(menu, "Font file…", self.choose_file, "Font", (".ttf", ".otf"))
        else:
            add_action(menu, "Picture file…", self.choose_file, "Picture", PICTURES)
        if "rows" in declared.forms:
            add_action(menu, "Type it…", self._type)

    def _type(self) -> None:
        dialog = QInputDialog(self)
        dialog.setWindowTitle("Type a picture")
        dialog.setOption(QInputDialog.InputDialogOption.UsePlainTextEditForTextInput)
        dialog.setLabelText("Rows of equal length, in which # is solid and . is clear.")
        dialog.setTextValue("\n".join(self._rows() or _SAMPLE))
        fixed = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family()
        dialog.setStyleSheet(f'QPlainTextEdit {{ font-family: "{fixed}"; }}')
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.textValueSelected.connect(lambda typed: self.put(typed.split() or None, True))
        dialog.open()
