"""The list of layers, front first, with the selected one's place and timing."""

from typing import Any

from PySide6.QtCore import QModelIndex, QRect, QSize, Qt, QTimer
from PySide6.QtGui import QAction, QColor, QMouseEvent, QPainter
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QStyle, QStyledItemDelegate, QWidget

from ..effect_files.document import Entry
from ..engine.effect import Layer
from . import theme
from .controls.base import Context
from .document import Document
from .form import Form
from .widgets import across, down, holding, text, tip, tool_for

TIMING = "offset", "delay", "duration"
_SIDE = 26
"""Of a row, and of the switch at each of its ends."""


def kind_of(entry: Entry) -> str:
    return str(entry.table["type"]).strip().lower()


def title_of(entry: Entry) -> str:
    return entry.layer.name or kind_of(entry)


class _Painter(QStyledItemDelegate):
    def __init__(self, view: "_View") -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: Any, index: Any) -> QSize:
        return QSize(100, _SIDE)

    def paint(self, painter: QPainter, option: Any, index: Any) -> None:
        state, box = self._view.document.state, option.rect
        number = self._view.flipped(index.row())
        entry, is_solo = state.draft.entries[number], state.solo == number
        shows = not entry.layer.hidden if state.solo is None else is_solo
        if number == state.selected:
            painter.fillRect(box, QColor(theme.HOVER))
            painter.fillRect(QRect(box.left(), box.top(), 2, box.height()), QColor(theme.ACCENT))
        elif option.state & QStyle.StateFlag.State_MouseOver:
            painter.fillRect(box, QColor(theme.BAR))
        eye = theme.icon("eye-shut" if entry.layer.hidden else "eye", theme.DIM)
        eye.paint(painter, QRect(box.left() + 8, box.top() + 5, 16, 16))
        solo = theme.icon("solo", theme.ACCENT if is_solo else theme.FILL)
        solo.paint(painter, QRect(box.right() - 22, box.top() + 5, 16, 16))
        words, middle = box.adjusted(_SIDE + 6, 0, -_SIDE - 4, 0), Qt.AlignmentFlag.AlignVCenter
        kind = kind_of(entry) if entry.layer.name else ""
        painter.setPen(QColor(theme.DIM))
        painter.drawText(words, middle | Qt.AlignmentFlag.AlignRight, kind)
        room = words.width() - option.fontMetrics.horizontalAdvance(f"{kind} ")
        title = option.fontMetrics.elidedText(title_of(entry), Qt.TextElideMode.ElideRight, room)
        painter.setPen(QColor(theme.TEXT if shows else theme.DIM))
        painter.drawText(words, middle, title)

    def setModelData(self, editor: Any, model: Any, index: Any) -> None:
        document, number = self._view.document, self._view.flipped(index.row())
        if editor.isModified():
            document.attempt(document.put, "name", editor.text().strip(), True, number)


class _View(QListWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.setMouseTracking(True)
        self.setAccessibleName("Layers")
        self.document = document
        self.setItemDelegate(_Painter(self))
        self.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self.setToolTip(tip("The eye hides a layer, and the ring shows it alone. Drag to reorder."))
        self.currentRowChanged.connect(lambda row: document.select(self.flipped(row)))
        self.model().rowsMoved.connect(self._moved)

    def flipped(self, number: int) -> int:
        """Between a row and a layer's number."""
        return len(self.document.state.draft.entries) - 1 - number

    def show_layers(self) -> None:
        entries = self.document.state.draft.entries
        self.blockSignals(True)
        while self.count() > len(entries):
            self.takeItem(0)
        while self.count() < len(entries):
            item = QListWidgetItem(self)
            item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
        for row, entry in enumerate(entries[::-1]):
            self.item(row).setText(title_of(entry))
        self.setCurrentRow(self.flipped(self.document.state.selected))
        self.blockSignals(False)
        self.viewport().update()

    def _moved(
        self, _from: QModelIndex, old: int, _end: int, _to: QModelIndex, before: int
    ) -> None:
        place = self.flipped(before - (before > old))
        QTimer.singleShot(0, self, lambda: self.document.attempt(self.document.move, place))

    def _switch(self, event: QMouseEvent) -> bool:
        """Whether the press was on a switch, which it has now thrown."""
        row, x = self.indexAt(event.position().toPoint()).row(), event.position().x()
        if row < 0 or _SIDE + 2 < x < self.viewport().width() - _SIDE:
            return False
        toggle = self.document.toggle_hidden if x <= _SIDE + 2 else self.document.toggle_solo
        self.document.attempt(toggle, self.flipped(row))
        return True

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if not self._switch(event):
            super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if not self._switch(event):
            super().mouseDoubleClickEvent(event)


class LayerList(QWidget):
    def __init__(self, document: Document, context: Context, actions: list[QAction]) -> None:
        super().__init__()
        self._document = document
        self.view = _View(document)
        self.view.addActions(actions)
        self.view.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.view.setMinimumHeight(3 * _SIDE)
        self.timing = Form(Layer, TIMING, document.put, context)
        tools = across(
            text("Layers", "title"), None, *map(tool_for, actions), gap=0, margins=(8, 5)
        )
        self.setLayout(
            down(holding(tools, "bar"), self.view, down(self.timing, margins=(8, 6)), gap=0)
        )
        document.changed.connect(self._show)

    def _show(self) -> None:
        entry = self._document.state.entry
        self.view.show_layers()
        self.timing.show_table(entry.table, entry.layer)
