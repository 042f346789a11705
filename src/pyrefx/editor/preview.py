"""The preview's clock and point of view. It keeps a worker drawing what they ask for."""

import time
from pathlib import Path

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from ..bake.options import PITCH, YAW, Options
from ..core.clock import RATE
from ..core.errors import Error
from ..core.geometry import Point, Size
from ..engine.effect import Effect, Filter
from .document import Document
from .protocol import Backdrop, Extent, Picture, Wish
from .worker_client import Remote

VILLAGE = Path(__file__).with_name("gallery") / "backdrop.png"
ZOOMS = 1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 24, 32
_PATIENCE = 1.5
"""The seconds after which a worker that is busy with an outdated effect is replaced."""
_LONGEST_STEP = 0.1
_REST = 0.35
"""The seconds between one play of an effect that ends and the next."""
_MEASURE_AFTER = 150
_UNMEASURED = Extent((0, 0, 1, 1), 1)


class Preview(QObject):
    drawn = Signal()
    """There is a new picture, or something new to say in place of one."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._document = document
        self.picture: Picture | None = None
        self.pictured: tuple[Effect, Options | None] | None = None
        """What the latest answer, a picture or a problem, was for."""
        self.problem = ""
        self.extent = _UNMEASURED
        self.time, self.speed = 0.0, 1.0
        self.is_playing, self.is_baked = True, False
        self.backdrop: Backdrop = None
        self.zoom = self.picture_zoom = 1
        """In the screen's own pixels."""
        self.at: Point = 0, 0
        self._room = 1, 1
        self._size = document.state.options.size
        self._focus: Point = 0, 0
        self._orbit: tuple[float, float, float] = YAW, PITCH, 1
        self._pokes: list[tuple[Point, Point]] = []
        self._take = 0
        self._is_stale = self._must_measure = self._must_fit = self._is_fitted = False
        self._ticked = time.monotonic()

        self._remote = Remote(self, self._receive)
        self._asked: tuple[Wish, Effect, int] | None = None
        self._clock = QTimer(self, interval=1000 // RATE, timerType=Qt.TimerType.PreciseTimer)
        self._clock.timeout.connect(self._tick)
        self._measuring = QTimer(self, interval=_MEASURE_AFTER, singleShot=True)
        self._measuring.timeout.connect(self._measure)
        document.opened.connect(self._open)
        document.changed.connect(self._follow)
        document.settled.connect(self._measuring.start)

    @property
    def is_current(self) -> bool:
        """Whether what is shown is all that has been asked for."""
        return not self._is_stale and self._remote.asked_at is None

    @property
    def delay(self) -> str:
        """Why there is no new picture, if it is long in coming."""
        if self._remote.is_compiling:
            return "Compiling for this CPU. This happens once."
        return "Working…" if self._remote.waited > 0.3 else ""

    @property
    def moment(self) -> float:
        """The time, on the timeline."""
        seconds = self.extent.seconds
        if self.extent.ends and not self.is_baked:
            return min(self.time, seconds)
        return (self.time + 1e-6) % seconds

    @property
    def frame(self) -> int:
        return int(self.moment / self._frame_time + 1e-4)

    @property
    def _frame_time(self) -> float:
        return self.extent.seconds / self.extent.frames if self.extent.frames else 1 / RATE

    def set_running(self, running: bool) -> None:
        """It does no work while it is not seen."""
        self._ticked = time.monotonic()
        (self._clock.start if running else self._clock.stop)()

    def close(self) -> None:
        self._clock.stop()
        self._measuring.stop()
        for remote in self.findChildren(Remote):
            remote.dismiss(at_once=True)
            remote.waitForFinished()

    def play(self, playing: bool) -> None:
        self.is_playing = playing
        self.drawn.emit()

    def set_speed(self, speed: float) -> None:
        self.speed = speed
        self.drawn.emit()

    def seek(self, seconds: float) -> None:
        """Go to the frame at this time."""
        last = self.extent.seconds - self._frame_time * (self.is_baked or not self.extent.ends)
        self.time = round(min(max(seconds, 0), last) / self._frame_time) * self._frame_time
        self.refresh()

    def step(self, frames: int) -> None:
        self.is_playing = False
        if frames > 0 and not (self.is_baked or self.extent.ends):
            self.time += frames / RATE
            self.refresh()
        else:
            frame, count = self.frame + frames, self.extent.frames
            self.seek((frame % count if count else frame) * self._frame_time)

    def restart(self) -> None:
        self.time, self._take = 0, self._take + 1
        self.refresh()

    def set_baked(self, baked: bool) -> None:
        """Show the export's frames, or the effect as a game plays it."""
        if baked != self.is_baked:
            self.is_baked, self.time, self._take = baked, 0, self._take + 1
            self.fit()

    def set_backdrop(self, backdrop: Backdrop) -> None:
        self.backdrop = backdrop
        self.refresh()

    def set_room(self, size: Size) -> None:
        """The view's size, in the screen's own pixels."""
        self._room = size
        if self._is_fitted:
            self._fit()
        self.refresh()

    def fit(self) -> None:
        """Put the effect back in the middle, at the greatest zoom that shows all of it."""
        self.at, self._orbit = (0, 0), (YAW, PITCH, 1)
        self._must_measure = self._must_fit = True
        self.refresh()

    def zoom_by(self, steps: int) -> None:
        if self.extent.is_3d:
            yaw, pitch, zoom = self._orbit
            self._orbit = yaw, pitch, min(max(zoom * 1.15**steps, 0.1), 30)
            self.refresh()
        else:
            self.set_zoom(ZOOMS[min(max(ZOOMS.index(self.zoom) + steps, 0), len(ZOOMS) - 1)])

    def set_zoom(self, zoom: int) -> None:
        self.zoom, self._is_fitted = zoom, False
        self.refresh()

    def pan(self, moved: Point) -> None:
        self._focus = self._focus[0] - moved[0], self._focus[1] - moved[1]
        self._is_fitted = False
        self.refresh()

    def drag(self, moved: Point) -> None:
        """Move the effect, or in 3D go round it."""
        if self.extent.is_3d:
            yaw, pitch, zoom = self._orbit
            right, down = (0.5 * self.zoom * part for part in moved)
            self._orbit = yaw - right, min(max(pitch + down, -90), 90), zoom
        else:
            self.at = self.at[0] + moved[0], self.at[1] + moved[1]
        self.refresh()

    def poke(self, at: Point, moved: Point) -> None:
        self._pokes.append((at, moved))
        self.refresh()

    def refresh(self) -> None:
        self._is_stale = True
        self._ask()

    def _follow(self) -> None:
        """The view is fitted to each new size of the export's frame."""
        was, self._size = self._size, self._document.state.options.size
        self.fit() if self.is_baked and self._size != was else self.refresh()

    def _open(self) -> None:
        only_filters = all(isinstance(part, Filter) for part in self._document.state.shown.parts)
        if self.backdrop in (None, VILLAGE):
            self.backdrop = VILLAGE if only_filters else None
        self.picture, self.is_playing, self.is_baked = None, True, False
        self.extent, self.problem = _UNMEASURED, ""
        self.time, self._take = 0, self._take + 1
        self.fit()
        self.drawn.emit()

    def _measure(self) -> None:
        self._must_measure |= not self.is_baked
        self.refresh()

    def _fit(self) -> None:
        left, top, right, bottom = self.extent.box
        most = 0.96 * min(self._room[0] / (right - left), self._room[1] / (bottom - top))
        self.zoom = max(zoom for zoom in ZOOMS[:-2] if zoom <= max(most, 1))
        self._focus, self._is_fitted = ((left + right) / 2, (top + bottom) / 2), True

    def _tick(self) -> None:
        if self._remote.asked_at is not None:
            if self.delay:
                self.drawn.emit()
            self._ask()
            return
        now, frame = time.monotonic(), self.frame
        passed, self._ticked = min(now - self._ticked, _LONGEST_STEP), now
        if self.is_playing and self.picture and not self.problem:
            self.time += passed * self.speed
            over = self.extent.ends and self.picture.done and not self.is_baked
            if over and self.time > self.extent.seconds + _REST * self.speed:
                self.time = 0
            self._is_stale |= not self.is_baked or self.frame != frame
        self._ask()

    def _ask(self) -> None:
        if not (self._is_stale and self._clock.isActive() and self._document.is_open):
            return
        state, remote = self._document.state, self._remote
        options = state.options_in_use if self.is_baked else None
        if remote.asked_at is not None:
            assert self._asked
            wish, effect, _ = self._asked
            outdated = (effect, wish.options, wish.take) != (state.shown, options, self._take)
            busy = remote.is_ready and not remote.is_compiling and remote.waited > _PATIENCE
            if not (busy and outdated):
                return
        if remote.asked_at is not None or not remote.is_alive:
            remote.dismiss(at_once=True)
            self._remote, self._asked = Remote(self, self._receive), None
        if not self._asked or self._asked[0].seed != state.options.seed:
            self.time = self.moment  # it is played again up to here

        width, height = (-(-side // self.zoom) for side in self._room)
        wish = Wish(
            effect=None if self._asked and self._asked[1] is state.shown else state.shown,
            seed=state.options.seed,
            take=self._take,
            time=self.time,
            size=(width, height),
            corner=(round(self._focus[0] - width / 2), round(self._focus[1] - height / 2)),
            at=self.at,
            orbit=self._orbit,
            backdrop=self.backdrop,
            pokes=self._pokes,
            options=options,
            measure=self._must_measure or self._must_fit,
            is_hurried=self.is_playing and self._document.is_mid_edit,
        )
        self._asked, self._pokes = (wish, state.shown, self.zoom), []
        self._is_stale = self._must_measure = False
        self._remote.ask(wish)

    def _receive(self, answer: Picture | Error) -> None:
        if not self._asked:
            return  # it died unasked, and the next wish starts another
        wish, effect, zoom = self._asked
        if wish.take == self._take:
            self.pictured = effect, wish.options
            self.problem = str(answer) if isinstance(answer, Error) else ""
            if isinstance(answer, Picture):
                is_3d, self.extent = self.extent.is_3d, answer.extent
                if (self._must_fit and wish.measure) or is_3d != answer.extent.is_3d:
                    self._fit()
                    self._must_fit, self._is_stale = self._must_measure, True
                elif not (self._must_fit and self.picture is None):
                    self.picture, self.picture_zoom = answer, zoom
            self.drawn.emit()
        self._ask()
