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
        self.now = 0.0
        """The time in ticks, rounded so that every frame rate agrees on it."""
        self._remainder = 0.0

    def add(self, seconds: float) -> None:
        """Advance by these seconds. A fraction of a tick is carried over to the next call."""
        total = self._remainder + seconds * RATE
        # Steps that add up to a whole tick must reach it, whatever their rounding errors.
        ticks = math.floor(total + 0.5 / PHASES)
        tick, remainder = self.tick + ticks, total - ticks
        fraction = round(remainder * PHASES) / PHASES if remainder > 0 else 0.0
        self.tick, self.now, self._remainder = tick, tick + fraction, remainder

    def jump(self, ticks: int) -> None:
        """Move forwards or backwards by whole ticks, without anything being stepped."""
        self.tick += ticks
        self.add(0)
