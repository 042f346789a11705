"""The fixed-step clock."""

import math

RATE = 60
"""Ticks a second."""

MAX_CATCH_UP = 0.25
"""The most seconds that one `Scene.update` simulates."""

PHASES = 256
"""`Clock.now` is rounded to this many steps a tick."""


class Clock:
    """Counts whole ticks exactly, so it is as precise after days as at the start."""

    def __init__(self) -> None:
        self.tick = 0
        self._remainder = 0.0

    def add(self, seconds: float) -> None:
        """Advance by these seconds. A fraction of a tick is carried over to the next call."""
        total = self._remainder + seconds * RATE
        # Steps that add up to a whole tick must reach it, whatever their rounding errors.
        ticks = math.floor(total + 0.5 / PHASES)
        self.tick += ticks
        self._remainder = total - ticks

    @property
    def now(self) -> float:
        """The time in ticks, rounded so that every frame rate agrees on it."""
        return self.tick + max(0, round(self._remainder * PHASES)) / PHASES
