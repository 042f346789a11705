"""A number that is dragged or typed."""

import math
import re
from dataclasses import dataclass, replace
from typing import Self

from PySide6.QtCore import QEvent, QObject, QRectF, QSize, Qt
from PySide6.QtGui import (
    QColor,
    QFocusEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPainterPath,
    QPaintEvent,
)
from PySide6.QtWidgets import QLineEdit, QSizePolicy, QWidget

from ...core.settings import Setting
from .. import theme
from ..edits import is_whole
from .base import Put

_REACH = {"px": 400, "px/s": 400, "px/s²": 800, "°": 360, "°/s": 720, "s": 5, "Hz": 60}
"""How far from zero a slider goes, by its unit, unless the declaration says."""
_SHORT = {"a second": "/s"}
_NUMBER = re.compile(r"\s*([-+−]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d+)?)(?!\d|[.,]\d)[^\d]*", re.I)
_STEPS = 200
_CLICK = 3
"""A press that moves fewer pixels than this is a click."""


@dataclass(frozen=True)
class Span:
    """How a slider's travel, from 0 to 1, maps to numbers. Typing may go past its ends."""

    low: float
    high: float
    unit: str = ""
    whole: bool = False
    power: float = 1
    """Above 1, there is more travel near zero."""
    bounds: tuple[float, float] = -math.inf, math.inf

    @classmethod
    def of(cls, declared: Setting) -> Self:
        least = 0 if declared.low is None else declared.low
        most = 100 if declared.high is None else declared.high
        reach = _REACH.get(declared.unit, math.inf)
        low, high = declared.usual or (max(least, -reach), min(most, reach))
        is_part = most - least > 2 * (high - low) and declared.unit != "°"
        unit = _SHORT.get(declared.unit, declared.unit)
        return cls(
            low,
            high,
            unit,
            is_whole(declared),
            1.7 if is_part else 1,
            (least, declared.high or math.inf),
        )

    def holding(self, number: float) -> Self:
        """If the number is past an end, that end moves out to leave room beyond it."""
        far = min(
            max(number + math.copysign(number, number - self.low), self.bounds[0]), self.bounds[1]
        )
        if self.low <= number <= self.high:
            return self
        return replace(self, low=min(self.low, number, far), high=max(self.high, number, far))

    def share(self, number: float) -> float:
        low, here, high = (_bent(each, 1 / self.power) for each in (self.low, number, self.high))
        return (here - low) / (high - low)

    def number(self, share: float, steps: int = _STEPS) -> float:
        """A round number at about this share."""
        if not 0 < share < 1:
            return self.low if share <= 0 else self.high
        low, high = _bent(self.low, 1 / self.power), _bent(self.high, 1 / self.power)
        exact, beside = (
            _bent(low + (high - low) * s, self.power) for s in (share, share + 1 / steps)
        )
        grain = max(beside - exact, (self.high - self.low) / steps / 10)
        digits = 0 if self.whole else -math.floor(math.log10(grain) + 0.3)
        number = round(exact, digits) if digits > 0 else round(exact)
        return min(max(number or 0, self.low), self.high)


def _bent(number: float, power: float) -> float:
    return math.copysign(abs(number) ** power, number)


class Slider(QWidget):
    """A drag changes it from where it was, finely with Shift. A click or a digit starts typing."""

    def __init__(self, span: Span, put: Put, name: str = "") -> None:
        super().__init__(focusPolicy=Qt.FocusPolicy.TabFocus, accessibleName=name)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setCursor(Qt.CursorShape.SizeHorCursor)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self._usual = self.span = span
        self._put, self.name = put, name
        self.number: float | None = None
        self._drag: tuple[float, float] | None = None
        """The pointer's last x, and the share that it has reached."""
        self._has_moved = False
        self._entry: QLineEdit | None = None

    def sizeHint(self) -> QSize:
        return QSize(40, theme.ROW)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def show_number(self, number: float | None) -> None:
        self.number = number
        if number is not None and not self._drag:
            self.span = self._usual.holding(number)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        box, number = QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), self.number
        outline = QPainterPath()
        outline.addRoundedRect(box, 4, 4)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillPath(outline, QColor(theme.HOVER if self.underMouse() else theme.FIELD))
            if number is not None:
                zero = min(max(0, self.span.low), self.span.high)
                left, right = sorted(self.span.share(each) * box.width() for each in (zero, number))
                painter.setClipRect(QRectF(left, 0, right - left + (left < right), self.height()))
                painter.fillPath(outline, QColor(theme.WARM if self._drag else theme.FILL))
                painter.setClipping(False)
            if self.hasFocus():
                painter.strokePath(outline, QColor(theme.ACCENT))
            self._paint_words(painter, box.adjusted(6, 0, -6, 0))

    def _paint_words(self, painter: QPainter, box: QRectF) -> None:
        """The unit, and then the name, are left out where there is no room."""
        figure = "auto" if self.number is None else f"{self.number:.5g}"
        unit = "" if self.number is None else f" {self.span.unit}".rstrip().replace(" °", "°")
        width, middle = self.fontMetrics().horizontalAdvance, Qt.AlignmentFlag.AlignVCenter
        name = self.name if width(f"{self.name} {figure}") <= box.width() else ""
        if width(f"{name} {figure}{unit}") > box.width():
            unit = ""
        painter.setPen(QColor(theme.DIM))
        painter.drawText(box, middle, name)
        painter.drawText(box, middle | Qt.AlignmentFlag.AlignRight, unit)
        painter.setPen(QColor(theme.DIM if self.number is None else theme.TEXT))
        box = box.adjusted(-6, 0, -width(unit), 0)
        painter.drawText(box, middle | Qt.AlignmentFlag.AlignRight, figure)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            x = event.position().x()
            self._drag = (
                x,
                x / self.width() if self.number is None else self.span.share(self.number),
            )
            self._has_moved = False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        x = event.position().x()
        if self._drag and (self._has_moved or abs(x - self._drag[0]) >= _CLICK):
            fine = 10 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1
            share = self._drag[1] + (x - self._drag[0]) / max(self.width(), 120) / fine
            self._drag, self._has_moved = (x, share), True
            self._put(self.span.number(share, _STEPS * fine), False)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._drag and event.button() == Qt.MouseButton.LeftButton:
            self._drag = None
            if self._has_moved:
                self._put(self.number, True)
                self.update()
            else:
                self._type("")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key
        steps: dict[int, float] = {
            key.Key_Left: -1,
            key.Key_Right: 1,
            key.Key_Down: -1,
            key.Key_Up: 1,
        }
        steps |= {key.Key_Home: -math.inf, key.Key_End: math.inf}
        if event.key() in steps:
            step, here = steps[event.key()], self.span.low if self.number is None else self.number
            number = self.span.number(self.span.share(here) + step / 50)
            if number == here and self.span.whole and self.number is not None:
                number = min(max(here + step, self.span.low), self.span.high)
            self._put(number, True)
        elif event.key() in (key.Key_Return, key.Key_Enter):
            self._type("")
        elif re.fullmatch(r"[-\d.]", event.text()):
            self._type(event.text())
        else:
            super().keyPressEvent(event)

    def _type(self, start: str) -> None:
        entry = self._entry = QLineEdit(self, alignment=Qt.AlignmentFlag.AlignRight)
        entry.setGeometry(self.rect())
        entry.setText(start or ("" if self.number is None else f"{self.number:.10g}"))
        if not start:
            entry.selectAll()
        entry.installEventFilter(self)
        entry.show()
        entry.setFocus()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if watched is not self._entry:
            return False
        if isinstance(event, QFocusEvent) and event.lostFocus():
            if event.reason() != Qt.FocusReason.PopupFocusReason:
                self._end_typing(accept=True)
        elif isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            key, pressed = Qt.Key, event.key()
            if pressed in (key.Key_Return, key.Key_Enter, key.Key_Escape, key.Key_Tab):
                self._end_typing(accept=pressed != key.Key_Escape, refocus=True)
                if pressed == key.Key_Tab:
                    self.focusNextChild()
                return True
        return False

    def _end_typing(self, accept: bool, refocus: bool = False) -> None:
        assert self._entry
        entry, self._entry = self._entry, None
        if refocus:
            self.setFocus()
        entry.hide()
        entry.deleteLater()
        typed = entry.text().strip()
        if accept and typed != ("" if self.number is None else f"{self.number:.10g}"):
            self._put(_number(typed), True)


def _number(typed: str) -> float | str | None:
    """A unit may follow. What is not a number is passed on, for the setting to explain."""
    if not (match := _NUMBER.fullmatch(typed)) or re.search(r"[1-9]\d*,\d{3}$", match[1]):
        return None if typed.lower() in ("", "auto") else typed  # 1,000 could be one or a thousand
    number = float(match[1].replace(",", ".").replace("−", "-"))
    return int(number) if number.is_integer() and abs(number) < 1e15 else number
