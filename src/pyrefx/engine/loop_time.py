"""How an effect's inputs are made to repeat, in a scene that loops.

A `period` of 0 means that the scene does not loop, and then each of these changes nothing. Kernels
and Python both call them.
"""

import math

from ..native.jit import inline, int64

LONGEST_LOOP = 12
"""The most seconds that are chosen for a loop whose length is not given."""

LEAST_CYCLES = 0.4
"""What would make fewer cycles in a period is not hurried up to a whole one."""


@inline
def wrapped(count: int, period: int) -> int:
    """A count of ticks, steps or turns, for hashing."""
    return count % period if period else count


@inline
def cycles_in(rate: float, period: float) -> int:
    """The whole number of times that something with this rate happens in a period, at least 1."""
    cycles: int = int64(abs(rate) * period + 0.5)
    return cycles + (cycles == 0) if period else 0


@inline
def fitted(rate: float, period: float) -> float:
    """The nearest rate that makes whole cycles in a period, and does not stand still."""
    return math.copysign(cycles_in(rate, period) / period, rate) if period and rate else rate


@inline
def travel(speed: float, time: float, cycle: float, period: float, lead: float) -> float:
    """How far a pattern has moved, which looks the same again after each `cycle` of distance.

    In a loop it makes whole cycles. If it is too slow for that, it swings to and fro at its own
    mean speed; swings with different `lead`s, in periods, do not come to rest together.
    """
    if not period:
        return speed * time
    if abs(speed) * period >= LEAST_CYCLES * cycle:
        return fitted(speed / cycle, period) * cycle * time
    return speed * period / 4 * math.sin(2 * math.pi * (time / period + lead))


@inline
def recurrence(rate: float, time: float, lead: float, period: float) -> tuple[int, float]:
    """For something that happens again and again: its number, for hashing, and how far on it is."""
    turns = time * fitted(rate, period) + lead
    turn = math.floor(turns)
    return wrapped(turn, cycles_in(rate, period)), turns - turn
