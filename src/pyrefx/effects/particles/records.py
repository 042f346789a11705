"""The records and rows that the particle plan, pool and kernels pass one another.

Particles live in groups of `CHUNK_SIZE`, each with a row of floats for each property. An instance
has a linked list of groups, in order of birth. A dead particle leaves a hole, so that survivors
keep their order and nothing is copied; sparse neighbours are merged.
"""

from typing import Annotated

import numpy as np

from ...draw.primitives import CHUNK_SIZE
from ...native.structs import Array, Struct

LANES = 8
EDDIES = 4

(
    X, Y, VX, VY, LAST_X, LAST_Y, AGE, PACE, ID, TINT, HOME_X, HOME_Y, PHASE, TURN,
    Z, VZ, LAST_Z, HISTORY,
) = range(0, 18 * CHUNK_SIZE, CHUNK_SIZE)  # fmt: skip
"""Where each row starts. A plan allocates only as many as it needs; the first nine are plain.

Positions are in the effect's own units, from the group's origin. `AGE` is in seconds, and negative
until birth; `PACE` is 1 over the life. `ID` holds the bits that all of a particle's random numbers
are hashed from; its top bit marks a stuck one. `HOME` is where the emitter was at its birth.
`PHASE` (of an orbit) and `TURN` (of its picture) are in turns. `Z` is in the world's own units.
From `HISTORY` on come pairs of
rows: a ring of earlier positions.
"""

STUCK = 0x80000000

(
    SPEED, SPIN, RADIAL, TANGENTIAL, ORBIT, ORBIT_RADIUS, TURBULENCE,
    ROTATION, SIZE, OPACITY, RED, GREEN, BLUE, CURVES,
) = range(14)  # fmt: skip
"""The numbers of the curves."""

POINT, LINE, RECTANGLE, DISC, RING, PICTURE = range(6)
DIE, BOUNCE, STICK = range(3)
BIRTH, DEATH, COLLISION = range(3)


class ParticleParams(Struct):
    """A description's settings. `length` is the floats in a group."""

    # Addresses: of tables, and of the optional stages of a step, which are 0 if not needed.
    curves: int
    ramp: int
    tints: int
    points: int
    stir: int
    collide: int
    shape: int
    deep: int
    wanes: int
    length: int
    tint_count: int
    point_count: int
    capacity: int
    repeats: int
    source: int
    even: int
    outward: int
    local: int
    attractors: int
    response: int
    has_floor: int
    solids: int
    history: int
    inherit_tint: int
    # History gains `history_points` in each `history_step` ticks. A loop is `period` ticks, or 0.
    history_points: int
    history_step: int
    period: int
    sparse: int
    swings: int
    ramps: int
    shades: int
    premultiplied: int
    turns: int
    align: int
    frames: int
    snap: int
    # Whether some particles live for no more than a tick.
    brief: int
    rate: float
    burst_low: float
    burst_high: float
    interval: float
    spacing: float
    duration: float
    life_low: float
    life_high: float
    angle_low: float
    angle_high: float
    area_x: float
    area_y: float
    speed_low: float
    speed_high: float
    heading: float
    inherit: float
    delay: float
    offset_x: float  # of a sub-emitter's births, from the event that sets them off
    offset_y: float
    offset_z: float
    gravity_x: float
    gravity_y: float
    drag: float
    windage: float
    squash: float
    sway_x: float
    sway_y: float
    sway_low: float
    sway_high: float
    jitter_x: float
    jitter_y: float
    eddy: float
    floor_low: float
    floor_high: float
    left: float
    top: float
    right: float
    bottom: float
    bounce: float
    friction: float
    stretch: float
    aspect: float
    frame_rate: float
    cost: float
    # These follow the scene.
    wind_x: float
    wind_y: float
    wind_z: float
    grid_x: float
    grid_y: float
    cell: float
    used: Annotated[Array, np.int64, 13]  # whether each curve is ever anything but zero
    varies: Annotated[Array, np.int64, 13]  # and whether it is ever anything but one number
    churn: Annotated[
        Array, np.float64, 4
    ]  # the cycles that each wave of turbulence makes in a tick
    slip: Annotated[
        Array, np.float64, 4
    ]  # in a loop, the cycles a second that a particle's age makes up
    grid: Annotated[Array, np.int64, 3]  # address, rows, columns
    pulls: Annotated[Array, np.float64, (8, 5)]  # x, y, strength, 1 / reach, swallow


class EmitterState(Struct):
    """For each instance. `x`, `y` and `scale` are the emitter's in this tick, and `clock` counts the
    ticks since its delay. `left` is the share of its duration that was left when the tick began, if
    it wanes, and `waning` that over the share left now."""

    tail: int
    live: int
    ticks: int
    clock: int
    calls: int
    births: int
    dropped: int
    bursts: int
    parents: int
    over: int
    asleep: int
    x: float
    y: float
    z: float
    scale: float
    left: float
    waning: float
    owed: Annotated[Array, np.float64, 2]  # parts of a birth, by time and by distance
    children: Annotated[Array, np.int64, 3]  # the slots of its sub-emitters in their own pools
    pulls: Annotated[Array, np.float64, (8, 3)]  # whether each has been moved, and where to


class ChunkHeader(Struct):
    """For each group: its instance or -1, its origin in the world, and a bit for each event."""

    slot: int
    live: int
    x: float
    y: float
    events: Annotated[Array, np.int64, 3]


class SpawnRequest(Struct):
    """Births to make: the first at `start` of the way through the tick, and one each `step` after it,
    while the emitter goes from (x, y) by (across, down), and from z by `deeper`."""

    slot: int
    count: int
    done: int
    key: int
    tint: int
    x: float
    y: float
    across: float
    down: float
    start: float
    step: float
    vx: float
    vy: float
    z: float
    deeper: float
    vz: float


class FreeList(Struct):
    """The first free group or -1, and how many have ever been used."""

    free: int
    high: int
