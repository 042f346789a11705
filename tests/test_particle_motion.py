"""Forces and collisions, read from the sprites that a scene would draw."""

import math

import numpy as np
import pygame
import pytest
from helpers import TICK, places, started
from hypothesis import given
from hypothesis import strategies as st

import pyrefx as fx

pytestmark = pytest.mark.kernels


def one(seconds, **settings):
    """Where a single particle, launched to the right, is after this long."""
    _, handle = started(
        fx.Particles(**{"burst": 1, "angle": 0, "speed": 0, "life": 99} | settings), seconds
    )
    return tuple(places(handle)[0])


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"speed": 30, "gravity": (0, 50)}, (60, 100)),
        ({"speed": 90, "drag": 1.5}, (60 * (1 - math.exp(-3)), 0)),
        ({"gravity": (0, 100), "drag": 2}, (0, 100 - 25 * (1 - math.exp(-4)))),
        ({"speed": fx.Curve(100, 0), "life": 4}, (150, 0)),
        ({"orbit": 45, "orbit_radius": fx.Curve(0, 40), "life": 4}, (0, 20)),
        ({"orbit": 135, "orbit_radius": 10, "orbit_squash": 0.5}, (0, -5)),
        ({"sway": (9, 4), "sway_rate": 1.5}, (0, 0)),
    ],
)
def test_motion_after_two_seconds_matches_its_formula(settings, expected):
    assert one(2, **settings) == pytest.approx(expected, abs=0.02)


@pytest.mark.parametrize(("radial", "tangential", "orbit"), [(40, 0, 0), (-90, 25, 0), (0, 0, 100)])
def test_pushes_round_the_emitter_match_a_plain_loop(radial, tangential, orbit):
    place, velocity = 0j, 50 + 0j
    for _ in range(90):
        place += velocity * TICK
        velocity += place / abs(place) * complex(radial, tangential) * TICK
        place *= np.exp(1j * math.radians(orbit) * TICK)
    actual = one(1.5, speed=50, radial=radial, tangential=tangential, orbit=orbit)
    assert actual == pytest.approx((place.real, place.imag), abs=0.02)


def test_wind_scale_and_sway():
    scene, handle = started(fx.Particles(burst=1, speed=10, angle=90, life=9, windage=0.5), scale=3)
    scene.wind = 40, 0
    scene.advance(1)
    assert places(handle)[0] == pytest.approx((20, 30), abs=1e-3)
    handle.scale = 6
    assert places(handle)[0] == pytest.approx((40, 60), abs=1e-3)
    path = [one(tick * TICK, sway=(9, 0), sway_rate=1)[0] for tick in range(1, 61)]
    assert np.ptp(path) == pytest.approx(18, abs=0.05)


def test_jitter_is_a_random_walk_on_each_axis():
    x, y = places(started(fx.Particles(burst=5000, speed=0, jitter=(3, 0), life=9), 1)[1]).T
    assert x.std() == pytest.approx(3 * math.sqrt(60 / 3), rel=0.04)
    assert not y.any()


def test_turbulence_stirs_without_bunching():
    effect = fx.Particles(burst=40_000, area=(400, 400), speed=0, turbulence=30, life=9)
    before, after = (places(started(effect, seconds)[1]) for seconds in (TICK, 1))
    density = np.histogram2d(*after.T, bins=10, range=[(-100, 100)] * 2)[0]
    assert 15 < np.hypot(*(after - before).T).mean() < 35
    assert density.std() < 13  # chance alone gives 10


def test_an_attractor_pulls_can_move_and_swallows():
    effect = fx.Particles(
        burst=1, speed=0, life=9, attractors=[{"offset": (500, 0), "strength": 100, "swallow": 1}]
    )
    assert places(started(effect, 1)[1])[0] == pytest.approx((50, 0), abs=1)
    scene, handle = started(effect)
    handle.attract((0, -200))
    scene.advance(1)
    assert places(handle)[0] == pytest.approx((0, -50), abs=1)
    scene.advance(1.2)
    assert handle.done
    with pytest.raises(fx.Error, match="no attractor 1"):
        handle.attract((0, 0), 1)


def test_floor_responses():
    fall = {"speed": 100, "angle": 45, "floor": 50}
    assert one(1, collide="stick", gravity=(0, 1e-3), **fall) == pytest.approx((50, 50), abs=0.05)
    rest = 100 / math.sqrt(2) - 50
    assert one(1, collide="bounce", bounce=0.5, friction=0.25, **fall) == pytest.approx(
        (50 + 0.75 * rest, 50 - 0.5 * rest), abs=0.6
    )
    assert one(9, collide="bounce", gravity=(0, 300), **fall)[1] == pytest.approx(50, abs=0.1)
    scene, handle = started(fx.Particles(burst=1, life=99, **fall), 0.7)
    assert handle.count == 1
    scene.advance(0.05)
    assert handle.done


@given(
    st.floats(10, 1e5), st.integers(1, 9), st.sampled_from(["bounce", "stick"]), st.floats(0.5, 4)
)
def test_nothing_tunnels_out_of_a_thin_diagonal_cage(speed, cell, collide, scale):
    y, x = np.mgrid[-12:13, -12:13]
    effect = fx.Particles(
        burst=200,
        speed=(1, speed),
        gravity=(30, 900),
        jitter=(2, 2),
        life=9,
        solids=True,
        collide="bounce",
        bounce=1,
    ).replace(collide=collide)
    scene, handle = started(effect, at=(1000.5, -300.5), scale=scale)
    corner = np.array([1000 - 12 * cell, -301 - 12 * cell])
    scene.set_solids(abs(x) + abs(y) == 11, cell, corner)
    scene.advance(1)
    cells = np.floor((places(handle) - corner) / cell) - 12
    assert len(cells) == 200
    assert abs(cells).sum(axis=1).max() < 11


def test_bounds_hold_fast_particles():
    effect = fx.Particles(
        burst=300, speed=(9, 9000), life=9, bounds=(-5, -9, 30, 12), collide="bounce", bounce=1
    )
    x, y = places(started(effect, 1)[1]).T
    assert (len(x), x.min() >= -5, x.max() < 30, y.min() >= -9, y.max() < 12) == (300, *[True] * 4)


def test_solids_from_a_mask_and_with_y_up():
    def landing(grid, y_up, at):
        scene = fx.Scene(1, y_up=y_up)
        scene.set_solids(grid, 10)
        handle = scene.spawn(
            fx.Particles(burst=1, speed=0, gravity=(0, 99), life=9, solids=True, collide="stick"),
            at,
        )
        scene.advance(2)
        return abs(places(handle)[0, 1])

    mask = pygame.Mask((2, 4))
    mask.set_at((1, 3))
    assert landing(mask, False, (15, 0)) == pytest.approx(30, abs=0.05)
    assert landing([[0, 1], [0, 0], [0, 0]], True, (15, 50)) == pytest.approx(10, abs=0.05)
    with pytest.raises(fx.Error, match=r"solids: .*one length"):
        fx.Scene().set_solids([[1], [1, 0]])
