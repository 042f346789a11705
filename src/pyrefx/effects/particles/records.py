"""The records and rows that the particle plan, pool and kernels pass one another.

Particles live in groups of `GROUP_SIZE`, each with a row of floats for each property. An instance
has a linked list of groups, in order of birth. A dead particle leaves a hole, so that survivors
keep their order and nothing is copied; sparse neighbours are merged.
"""

from numpy import float64, int64

from ...draw.primitives import GROUP_SIZE
from ...native.memory import record
from . import MAX_ATTRACTORS

LANES = 8
EDDIES = 4

(
    X, Y, VX, VY, LAST_X, LAST_Y, AGE, PACE, ID, TINT, HOME_X, HOME_Y, PHASE, TURN,
    Z, VZ, LAST_Z, HISTORY,
) = range(0, 18 * GROUP_SIZE, GROUP_SIZE)  # fmt: skip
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

RULES = record(
    # Addresses: of tables, and of the optional stages of a step, which are 0 if not needed.
    "curves ramp tints points stir collide shape deep wanes "
    "length tint_count point_count capacity repeats source even outward local attractors "
    "response has_floor solids history inherit_tint "
    # History gains `history_points` in each `history_step` ticks. A loop is `period` ticks, or 0.
    "history_points history_step period sparse "
    "swings ramps shades premultiplied turns align frames snap "
    # Whether some particles live for no more than a tick.
    "brief ",
    "rate burst_low burst_high interval spacing duration life_low life_high angle_low angle_high "
    "area_x area_y speed_low speed_high heading inherit delay "
    "offset_x offset_y offset_z "  # of a sub-emitter's births, from the event that sets them off
    "gravity_x gravity_y drag windage squash "
    "sway_x sway_y sway_low sway_high jitter_x jitter_y eddy floor_low floor_high "
    "left top right bottom bounce friction stretch aspect frame_rate cost "
    # These follow the scene.
    "wind_x wind_y wind_z grid_x grid_y cell",
    ("used", int64, CURVES),  # whether each curve is ever anything but zero
    ("varies", int64, CURVES),  # and whether it is ever anything but one number
    ("churn", float64, EDDIES),  # the cycles that each wave of turbulence makes in a tick
    ("slip", float64, EDDIES),  # in a loop, the cycles a second that a particle's age makes up
    ("grid", int64, 3),  # address, rows, columns
    ("pulls", float64, (MAX_ATTRACTORS, 5)),  # x, y, strength, 1 / reach, swallow
)
"""A description's settings. `length` is the floats in a group."""

STATE = record(
    "tail live ticks clock calls births dropped bursts parents over rests",
    "x y z scale left waning",
    ("owed", float64, 2),  # parts of a birth, by time and by distance
    ("children", int64, 3),  # the slots of its sub-emitters in their own pools
    ("pulls", float64, (MAX_ATTRACTORS, 3)),  # whether each has been moved, and where to
)
"""For each instance. `x`, `y` and `scale` are the emitter's in this tick, and `clock` counts the
ticks since its delay. `left` is the share of its duration that was left when the tick began, if
it wanes, and `waning` that over the share left now."""

HOLD = record("slot live", "x y", ("events", int64, 3))
"""For each group: its instance or -1, its origin in the world, and a bit for each event."""

ORDER = record("slot count done key tint", "x y across down start step vx vy z deeper vz")
"""Births to make: the first at `start` of the way through the tick, and one each `step` after it,
while the emitter goes from (x, y) by (across, down), and from z by `deeper`."""

SUPPLY = record("free high")
"""The first free group or -1, and how many have ever been used."""
