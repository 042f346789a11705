"""The memory layout that the particle plan, pool and kernels share.

Particles are stored in chunks of `CHUNK_SIZE`; see `chunks`. A chunk's data is one flat array of
32-bit floats with a `Row` for each property, so `data[Row.AGE + i]` is the age of its particle `i`.

Lengths are in the effect's own units, which its scale turns into world pixels, unless a comment
says "world". Angles are in turns: 1 is a full circle.
"""

import enum
from typing import Annotated

import numpy as np
import numpy.typing as npt

from ...draw.primitives import CHUNK_SIZE
from ...native.structs import Address, Array, Struct
from .limits import MAX_ATTRACTORS

Floats = npt.NDArray[np.float32]
Heads = npt.NDArray[np.int64]
"""By slot, the index of each instance's first chunk, or -1."""

LANES = 8
"""The number of particles in one SIMD vector."""

TURBULENCE_WAVES = 4
"""The number of sine waves that add up to turbulence."""

ALL_SLOTS = -1
"""In place of one instance's slot: every instance."""


class Row(enum.IntEnum):
    """Where each row starts in a chunk's data.

    A plan allocates only as far as the last row that it needs, and at least up to `ID`.
    A particle is alive while `AGE * INVERSE_LIFE < 1`.
    """

    X = 0 * CHUNK_SIZE  # the position, from the chunk's origin
    Y = 1 * CHUNK_SIZE
    VX = 2 * CHUNK_SIZE  # the velocity, a second
    VY = 3 * CHUNK_SIZE
    LAST_X = 4 * CHUNK_SIZE  # the position one tick ago
    LAST_Y = 5 * CHUNK_SIZE
    AGE = 6 * CHUNK_SIZE  # in seconds; negative until birth
    INVERSE_LIFE = 7 * CHUNK_SIZE  # 1 / lifetime
    ID = 8 * CHUNK_SIZE  # not a float: the bits that seed its random numbers, and `STUCK`
    TINT = 9 * CHUNK_SIZE  # not a float: the bytes R, G, B, A
    HOME_X = 10 * CHUNK_SIZE  # where the emitter was at the particle's birth
    HOME_Y = 11 * CHUNK_SIZE
    ORBIT_PHASE = 12 * CHUNK_SIZE  # its angle on the circle of `orbit_radius`
    SPIN_ANGLE = 13 * CHUNK_SIZE  # how far `spin` has rotated its sprite
    Z = 14 * CHUNK_SIZE  # in world pixels
    VZ = 15 * CHUNK_SIZE  # the velocity along z, a second
    LAST_Z = 16 * CHUNK_SIZE  # `Z` one tick ago
    HISTORY = 17 * CHUNK_SIZE  # a trail's ring buffer of past positions: pairs of x and y rows


STUCK = 0x80000000
"""The bit of `Row.ID` that is set once a particle has stuck to a surface."""

DEAD = 2
"""An age and inverse life that mark an empty place, since their product is above 1."""

JUST_EXPIRED = 1.000001
"""Dividing this by a particle's age gives an inverse life that kills it now."""


class CurveId(enum.IntEnum):
    """The settings that may vary over a particle's life. Kernels rely on their order."""

    SPEED = 0  # multiplies the velocity, from 0 to 1
    # Read by the forces stage.
    SPIN = 1  # in turns a second
    RADIAL = 2  # the acceleration away from home
    TANGENTIAL = 3  # the acceleration round home
    ORBIT = 4  # in turns a second
    ORBIT_RADIUS = 5  # the distance at which it circles its own path
    TURBULENCE = 6  # the speed of the eddies
    # Read when sprites are built.
    ROTATION = 7  # in turns
    SIZE = 8  # the sprite's width
    OPACITY = 9  # these four multiply the colour's channels, from 0 to 1
    RED = 10
    GREEN = 11
    BLUE = 12


CURVE_COUNT = len(CurveId)


class Source(enum.IntEnum):
    """The choices of the `source` setting: where particles are born."""

    POINT = 0  # at the emitter
    LINE = 1  # on the area's diagonal
    RECTANGLE = 2  # anywhere in the area
    DISC = 3  # inside the ellipse that fits the area
    RING = 4  # on that ellipse
    PICTURE = 5  # at a picture's visible pixels


class Spread(enum.IntEnum):
    """How launch angles are spread over their range."""

    RANDOM = 0  # each is drawn independently
    FAN = 1  # evenly, with one at each end of the range
    CIRCLE = 2  # evenly round a full circle, whose two ends are the same angle


class Response(enum.IntEnum):
    """The choices of the `collide` setting: what a particle does at a surface."""

    DIE = 0  # it ends there
    BOUNCE = 1  # it is reflected, and loses speed
    STICK = 2  # it stays there for the rest of its life


class Event(enum.IntEnum):
    """What can trigger a sub-emitter, in the order of the settings in `EVENTS`."""

    BIRTH = 0  # on_birth
    DEATH = 1  # on_death
    COLLISION = 2  # on_collision


class AttractorParams(Struct):
    """One `Attractor`."""

    x: float  # its offset from the emitter
    y: float
    strength: float  # the acceleration at its centre
    falloff: float  # 1 / the distance at which the pull ends, or 0 if it never does
    kill_radius: float  # particles that pass this near die


class SolidGrid(Struct):
    """The scene's grid of solid cells."""

    cells: Address  # one byte a cell, which is not 0 where it is solid
    rows: int  # 0 if the scene has no solids
    columns: int
    x: float  # its top left corner in the world
    y: float
    cell_size: float  # in world pixels


class ParticleParams(Struct):
    """A description's settings, as the kernels read them. `ParticlePlan` fills it.

    Each particle draws its own value from a pair of `_low` and `_high` fields.
    """

    chunk_length: int  # the number of floats in a chunk's data
    is_3d: int  # whether particles move along z too
    is_local: int  # whether particles move with the emitter
    period: int  # the length of the scene's loop in ticks, or 0 if it does not loop

    # The optional stages: function pointers, each 0 if the description does not need it.
    forces_stage: Address  # `forces.apply_forces`
    collision_stage: Address  # `collisions.collide`
    shape_stage: Address  # `build_sprites.shape_quads` or `shape_lines`

    # Curves.
    curves: Address  # a `CurveTable` for each `CurveId`
    is_nonzero: Annotated[Array, np.int64, CURVE_COUNT]  # whether each is ever anything but 0
    varies: Annotated[Array, np.int64, CURVE_COUNT]  # whether each takes more than one value

    # When particles are born.
    rate: float  # births a second
    births_per_pixel: float  # for each pixel that the emitter moves
    burst_low: float  # the births in one burst
    burst_high: float
    burst_interval: float  # in seconds
    burst_limit: int  # the number of bursts in all
    duration: float  # the seconds for which it emits; may be infinite
    wanes: int  # whether the rate and all lifetimes shrink to 0 over the duration
    capacity: int  # the most particles that one instance keeps alive

    # Where they are born.
    source: int  # a `Source`
    area_width: float  # the size of the source
    area_height: float
    points: Address  # a picture's visible pixels: three 32-bit values each, for x, y and colour
    point_count: int  # the number of those pixels
    quasi_random: int  # whether steady births cover their ranges evenly, to avoid clumps

    # What they are born with.
    life_low: float  # in seconds
    life_high: float
    angle_low: float  # the direction of launch
    angle_high: float
    spread: int  # a `Spread`
    outward: int  # whether they are launched away from the source's centre
    heading: float  # in radians: the 3D cone's rotation about the vertical
    speed_low: float  # at launch
    speed_high: float
    inherit_velocity: float  # the fraction of the emitter's velocity that they take
    tints: Address  # the RGBA colours from which each picks one
    tint_count: int  # the number of those colours

    # Only for a sub-emitter.
    delay: float  # the seconds from the triggering event to the births
    offset_x: float  # of the births, from the event
    offset_y: float
    offset_z: float
    inherit_tint: int  # whether they take the tint of the particle that triggered them

    # Basic motion.
    gravity_x: float  # the acceleration, adjusted so that one tick's step with drag is exact
    gravity_y: float
    drag: float  # a second, adjusted in the same way
    windage: float  # the fraction of the wind that carries them
    wind_x: float  # the scene's wind, in world pixels a second; the pool keeps it up to date
    wind_y: float
    wind_z: float

    # The forces stage.
    has_orbit_radius: int  # whether `orbit` circles each particle's own path, instead of its home
    orbit_squash: float  # that circle's height over its width
    sway_x: float  # the amplitude
    sway_y: float
    sway_rate_low: float  # in cycles a second
    sway_rate_high: float
    jitter_x: float  # the largest random move in a tick
    jitter_y: float
    eddy_size: float  # the length scale of turbulence
    wave_rates: Annotated[Array, np.float64, TURBULENCE_WAVES]  # each wave's cycles a tick
    # In a loop: the cycles that each wave gains for each second of a particle's age.
    wave_age_rates: Annotated[Array, np.float64, TURBULENCE_WAVES]
    attractors: Annotated[Array, AttractorParams, MAX_ATTRACTORS]
    attractor_count: int  # how many of those are in use
    history_length: int  # the positions in a trail's ring buffer, or 0 if there is no trail
    history_samples: int  # the ring buffer gains this many positions...
    history_ticks: int  # ...in this many ticks

    # The collision stage.
    has_floor: int  # whether the next two apply
    floor_low: float  # how far the floor is below a particle's home
    floor_high: float
    wall_left: float  # the bounds, from the emitter
    wall_top: float
    wall_right: float
    wall_bottom: float
    hits_solids: int  # whether they collide with `solids`
    solids: SolidGrid  # the pool keeps it up to date
    response: int  # a `Response`
    bounce: float  # the fraction of the speed into a surface that a bounce gives back
    friction: float  # the fraction of the speed along a surface that a bounce takes away

    # Sprites.
    ramp: Address  # 256 RGBA colours, from birth to death
    ramp_varies: int  # whether those colours differ
    has_multipliers: int  # whether any of the opacity, red, green and blue curves is not 1
    premultiplied: int  # whether colours are used as they are, without multiplying by alpha
    rotates: int  # whether there is a rotation or spin
    align: int  # whether sprites face the way that they move
    stretch: float  # the seconds of movement by which a sprite or line is lengthened
    snap: int  # whether sprites keep to whole pixels
    aspect: float  # a frame's height over its width
    frame_count: int  # of the flipbook
    frame_rate: float  # in frames a second, or negative to play once over a particle's life
    has_brief_lives: int  # whether some particles live for no more than a tick
    pixel_cost: float  # an estimate of the time to draw one pixel of a sprite


class AttractorTarget(Struct):
    """Where the game has put one attractor of one instance."""

    is_set: int  # until it is, the attractor follows the emitter
    x: float  # in the world
    y: float


class EmitterState(Struct):
    """What the particle kernels keep for each instance."""

    tail: int  # the index of its last chunk, or -1
    live: int  # the number of its living particles
    ticks: int  # how many times it has been stepped
    clock: int  # the ticks since its delay ended; a loop or a resume sets it back to 0
    emit_calls: int  # how often the game has called `emit`, which seeds those births
    births: int  # the particles born so far
    dropped: int  # the births that its capacity has refused
    bursts: int  # the bursts made so far
    parents: int  # the number of running emitters that can still trigger it
    finished: int  # whether it has no particles, and will emit no more
    asleep: int  # a copy of `InstanceState.asleep`, for the kernels that see only this struct
    x: float  # the emitter's world position at the latest tick
    y: float
    z: float
    scale: float  # its scale at the latest tick; never 0
    remaining: float  # if it wanes, the fraction of its duration left when the tick began; else 1
    wane_factor: float  # by which this tick divides every lifetime
    owed: Annotated[Array, np.float64, 2]  # the fraction of a birth carried over, by `Trigger`
    child_slots: Annotated[Array, np.int64, len(Event)]  # each sub-emitter's slot in its own pool
    attractor_targets: Annotated[Array, AttractorTarget, MAX_ATTRACTORS]


class Trigger(enum.IntEnum):
    """What makes an emitter give birth of its own accord."""

    TIME = 0  # its `rate`
    DISTANCE = 1  # its `spacing`
    BURST = 2  # its `burst`


class ChunkHeader(Struct):
    """What the simulation keeps for each chunk. The renderer's part is a `ParticleChunk`."""

    slot: int  # the instance that owns it, or -1 if it is free
    live: int  # the number of its living particles
    x: float  # its origin in the world
    y: float
    events: Annotated[Array, np.int64, len(Event)]  # by `Event`: a bit for each particle, this tick


class FreeList(Struct):
    """The chunks that no instance owns."""

    first: int = -1  # the first of a linked list of freed chunks, or -1
    high_water: int = 0  # chunks from this index on have never been used


NO_TINT = -1
"""Opaque white, once it is cut to 32 bits."""


class SpawnRequest(Struct):
    """Births that one instance is to make in this tick."""

    slot: int  # the instance
    count: int  # how many to make
    done: int = 0  # how many have been made, so that spawning can resume once there are more chunks
    seed: int  # for the particles' IDs
    tint: int = NO_TINT  # the bytes R, G, B, A
    x: float  # the emitter's world position at the start of the tick
    y: float
    z: float
    dx: float = 0  # how far it moves during the tick, in world pixels
    dy: float = 0
    dz: float = 0
    vx: float = 0  # its velocity, for the particles to inherit
    vy: float = 0
    vz: float = 0
    start: float = 0  # when the first birth happens, as a fraction of the tick
    interval: float = 0  # from one birth to the next, in ticks; 0 for a burst
