import math

import numpy as np
import pygame
import pytest
from helpers import TICK, picture, still
from hypothesis import given
from hypothesis import strategies as st

import pyrefx as fx

pytestmark = pytest.mark.kernels

SIZE, MIDDLE = (150, 70), (75, 35)
Y, X = np.mgrid[: SIZE[1], : SIZE[0]]


def indices(seconds=0.0, **settings):
    effect = fx.Plasma(size=SIZE, palette="grey", **settings)
    return still(effect, SIZE, MIDDLE, seconds)[..., 0].astype(int)


def assert_close(actual, expected, within=1.3):
    """Equal modulo 256, given that `actual` was rounded down."""
    assert np.abs((actual + 0.5 - expected + 128) % 256 - 128).max() <= within


def test_the_textbook_plasma():
    waves = fx.load("plasma-cycle").waves
    expected = (
        256 * np.sin(np.pi * X / 270)
        + 32 * np.sin(np.pi * Y / 45)
        + 64 * np.sin(np.pi * (X + Y) / 90)
    )
    assert_close(indices(7, waves=waves), expected)


@pytest.mark.parametrize("frame", [0, 1, 77])
def test_the_simplest_moving_plasma(frame):
    wave = fx.Wave(amplitude=255, wavelength=128 / math.sqrt(2), angle=45, speed=60 / 128, phase=0)
    assert_close(indices(frame * TICK, waves=[wave]), 255 * np.sin(np.pi * (X + Y + frame) / 64))


WAVES = st.builds(
    fx.Wave().updated,
    kind=st.sampled_from(["straight", "radial", "angular"]),
    amplitude=st.floats(-100, 100),
    wavelength=st.floats(4, 500),
    angle=st.sampled_from([0, 90, 180, -90]) | st.floats(-360, 360),
    speed=st.floats(-2, 2),
    phase=st.floats(-360, 360),
    arms=st.integers(-6, 6),
    center=st.tuples(st.integers(-90, 90), st.integers(-90, 90)),
    feedback=st.sampled_from([0, 0, 0.25, -0.5]),
)


@given(st.lists(WAVES, max_size=4), st.integers(0, 255), st.integers(0, 600))
def test_any_waves_match_the_formula(waves, level, ticks):
    total, error = np.full(X.shape, float(level)), 0
    for wave in waves:
        x, y = X - 74.5 - wave.center[0], Y - 34.5 - wave.center[1]
        angle, turn = math.radians(wave.angle), wave.arms * np.arctan2(y, x) / (2 * np.pi)
        cycles = {
            "straight": (X * math.cos(angle) + Y * math.sin(angle)) / wave.wavelength,
            "radial": np.hypot(x, y) / wave.wavelength + turn,
            "angular": turn,
        }[wave.kind]
        cycles = cycles + wave.speed * ticks / 60 + wave.phase / 360 + wave.feedback * total / 256
        error += 0.3 + error * abs(wave.amplitude * wave.feedback) * 2 * np.pi / 256
        total += wave.amplitude * np.sin(2 * np.pi * cycles)
    assert_close(indices(ticks * TICK, waves=waves, level=level), total, 0.6 + error)


def test_an_angular_wave_has_no_seam():
    field = indices(waves=[fx.Wave(kind="angular", arms=3, phase=20)], level=128)
    assert np.abs(field[34, :40] - field[35, :40]).max() <= 6


def test_a_wandering_centre_stays_within_its_orbit():
    wave = fx.Wave(kind="radial", wavelength=600, amplitude=250, speed=0, phase=0, orbit=20)
    fields = [indices(seconds, waves=[wave]) for seconds in range(0, 40, 2)]
    centres = np.array([np.argwhere(field == field.min()).mean(axis=0) for field in fields])
    assert np.ptp(centres, axis=0).min() > 30
    assert np.abs(centres - (34.5, 74.5)).max() <= 20


def test_a_rotating_palette_over_still_and_moving_waves():
    for speed in 0, 0.3:
        waves = [fx.Wave(speed=speed, angle=30)]
        assert (
            indices(2, waves=waves, rotate=10 / 256) == (indices(2, waves=waves) - 20) % 256
        ).all()


def test_a_checkerboard_is_still_unless_asked_to_swap():
    def holes(checker, ticks):
        effect = fx.Plasma(size=SIZE, checker=checker)
        return still(effect, SIZE, MIDDLE, ticks * TICK, background=(0, 0, 0, 0))[..., 3] == 0

    assert (holes("still", 0) == (X + Y) % 2).all()
    assert (holes("still", 1) == holes("still", 0)).all()
    assert (holes("swap", 1) == ~holes("swap", 0)).all()


def test_two_plasmas_truly_blended():
    back, front = (fx.Plasma(size=SIZE, waves=[fx.Wave(angle=angle, phase=0)]) for angle in (0, 70))
    both = fx.Layers(layers=[back, front.replace(opacity=0.5)])
    mean = (still(back, SIZE, MIDDLE) / 2) + still(front, SIZE, MIDDLE) / 2
    assert np.abs(still(both, SIZE, MIDDLE) - mean).max() <= 1.5


def test_an_oval():
    alpha = still(fx.Plasma(size=SIZE, shape="oval"), SIZE, MIDDLE, background=(0, 0, 0, 0))[..., 3]
    assert ((alpha == 255) == (np.hypot((X - 74.5) / 75, (Y - 34.5) / 35) < 1)).all()


@pytest.mark.parametrize("pixel", [1, 2])
def test_sixteen_colours_in_a_reserved_range(pixel):
    surface = pygame.Surface((160, 80), depth=8)
    before = [(i, 255 - i, 0) for i in range(256)]
    surface.set_palette(before)
    surface.fill(7)
    # The palette repeats colours, so indices cannot be guessed from them.
    twice = fx.Palette([(40 * (i % 4), 255 - 40 * (i % 4), 0) for i in range(16)])
    scene = fx.Scene(1)
    scene.spawn(
        fx.Plasma(size=SIZE, palette=twice, reserve=100, rotate=1 / 16, pixel=pixel), MIDDLE
    )
    scene.advance(1)
    scene.draw(surface)
    drawn = pygame.surfarray.array2d(surface).T
    after = [color[:3] for color in surface.get_palette()]
    assert (drawn[:70, :150] == 100 + indices(1, pixel=pixel) // 16).all()
    assert (drawn[70:] == 7).all()
    assert (drawn[:, 150:] == 7).all()
    assert after[:100] + after[116:] == before[:100] + before[116:]
    assert after[100:116] == list(map(tuple, twice.rotated(1).colors[:, :3]))


def test_a_formula_supplies_the_field():
    assert (indices(2, formula=lambda x, y, t: x * y - 10 * t) == (X * Y - 20) % 256).all()
    assert (indices(formula=lambda x, y, t: x.astype(int) + 200) == (X + 200) % 256).all()
    assert (
        indices(formula=lambda x, y, t: np.where(x > 3, np.nan, 9)) == np.where(X > 3, 0, 9)
    ).all()


@pytest.mark.parametrize("formula", [lambda x: x, lambda x, y, t: np.zeros(3), lambda x, y, t: "x"])
def test_a_faulty_formula_fails_when_prepared(formula):
    with pytest.raises(fx.Error, match="formula"):
        fx.Plasma(formula=formula).prepare()


def test_stop_fades_it_out():
    scene = fx.Scene()
    handle = scene.spawn(fx.Plasma(size=(2, 2), palette=["white"], fade=1), (1, 1))
    scene.advance(1)
    handle.stop()
    scene.advance(0.75)
    assert (picture(scene, (2, 2)) == 64).all()
    assert not handle.done
    scene.advance(0.25)
    assert handle.done


def test_it_is_as_smooth_after_72_hours():
    waves = [fx.Wave(speed=0.25, angle=20, phase=0)]
    for moment in 0.1, 0.105:
        assert_close(
            indices(72 * 3600 + moment, waves=waves), indices(moment, waves=waves) + 0.5, 1
        )


def test_slow_motion_moves_between_ticks():
    waves = [fx.Wave(speed=3, amplitude=200, phase=0)]
    assert (indices(0.1 / 144, waves=waves) != indices(0.2 / 144, waves=waves)).mean() > 0.5
