import numpy as np
import pygame
import pytest
from helpers import block, changed, noise_picture, over, picture, solid, started
from hypothesis import given
from hypothesis import strategies as st

import pyrefx as fx

pytestmark = pytest.mark.kernels

GREY = 160, 160, 160
KINDS = "rain", "storm", "snow", "fog"


def lively(seed=1):
    """A scene with one of everything."""
    scene, pond = fx.Scene(seed), np.random.default_rng(0).random((12, 50)) < 0.6
    scene.spawn(fx.Water(mask=pond, cell=16, texture="ripples", blur=1), (-30, -30))
    scene.spawn(fx.Grass(mask=~pond, cell=16), (-30, -30))
    scene.spawn(fx.Shadows(style="cast"))
    scene.spawn(fx.Daylight(hour=19.5, day=100))
    for kind in KINDS:
        scene.spawn(
            fx.Weather(lightning=0, roofs=[[1]], cell=20).replace(kind=kind),
            (40, 40),
            intensity=0.4,
        )
    for x in range(10, 700, 70):
        scene.spawn(fx.load("torch"), (x, 20 + x % 50))
        scene.add(solid((200, x % 256, 40), (13, 21)), (x + 25, 10 + x % 80))
    scene.spawn(fx.load("fireflies"), (90, 40))
    return scene


@pytest.fixture(scope="module")
def whole():
    scene = lively()
    scene.advance(1.005)
    return scene, picture(scene, (760, 160), GREY, camera=(-40, -40))


@given(
    x=st.integers(0, 200),
    y=st.integers(0, 100),
    width=st.integers(1, 560),
    height=st.integers(1, 60),
)
def test_all_is_fixed_to_the_world_so_any_view_is_a_crop(whole, x, y, width, height):
    scene, frame = whole
    part = picture(scene, (width, height), GREY, camera=(x - 39.7, y - 39.2))
    assert (part == frame[y : y + height, x : x + width]).all()


@pytest.mark.parametrize("depth", [24, 32])
@pytest.mark.parametrize("threads", [1, 3])
def test_surfaces_clips_and_threads_give_the_same_picture(whole, depth, threads):
    scene, frame = whole
    surface = pygame.Surface((760, 160), 0, depth)
    surface.fill(GREY)
    surface.set_clip((5, 7, 741, 150))
    fx.set_threads(threads)
    try:
        scene.draw(surface, (-40, -40))
    finally:
        fx.set_threads(None)
    expected = np.full_like(frame, 160)
    expected[7:157, 5:746] = frame[7:157, 5:746]
    assert (pygame.surfarray.array3d(surface).swapaxes(0, 1) == expected).all()


@pytest.mark.parametrize("rate", [30, 144])
def test_the_frame_rate_and_drawing_change_nothing(rate):
    first, second = lively(), lively()
    first.advance(1.5)
    for _ in range(round(1.5 * rate)):
        second.update(1 / rate)
        picture(second, (30, 30))
    assert (picture(first, (200, 100), GREY) == picture(second, (200, 100), GREY)).all()


@pytest.mark.parametrize("kind", KINDS)
def test_one_intensity_runs_from_nothing_to_more_and_leaves_no_trace(kind):
    scene, weather = started(fx.Weather(kind=kind, gloom=0, lightning=0), 1)
    before, amounts = np.zeros((150, 200, 3), np.uint8), []
    for weather.intensity in 0, 0.3, 1:
        amounts.append(int(over(before, scene).sum()))
    assert 0 == amounts[0] < amounts[1] < amounts[2] / 1.5
    scene, weather = started(fx.Weather(kind=kind), 1)
    weather.stop()
    scene.advance(1)
    before = noise_picture((50, 50))
    assert weather.done and (over(before, scene) == before).all()


def test_intensity_eases():
    scene, weather = started(fx.Weather(amount=0, gloom=0.5, ease=2))
    levels = []
    for step in range(5):
        levels.append(int(picture(scene, (1, 1), (255, 255, 255))[0, 0, 1]))
        weather.intensity = 1 if step < 2 else 0
        scene.advance(1)
    assert levels[0] == levels[4] == 255 and abs(levels[1] - levels[3]) <= 2
    assert abs(levels[0] + levels[2] - 2 * levels[1]) <= 4 < levels[1] - levels[2]


@pytest.mark.parametrize("kind", ["rain", "snow"])
def test_it_is_dry_under_a_roof_and_wet_up_to_its_edge(kind):
    roof = np.zeros((100, 600), bool)
    roof[30:70, 490:540] = True
    scene, _ = started(fx.Weather(kind=kind, gloom=0, roofs=roof, amount=2.5))
    scene.wind, wet = (50, 0), np.zeros((100, 600), bool)
    for _ in range(150):
        scene.update(0.1)
        wet |= picture(scene, (600, 100)).any(axis=2)
    assert not wet[roof].any() and wet[29:71, 489:541][~roof[29:71, 489:541]].mean() > 0.4


@pytest.mark.parametrize("wind", [-120, 0, 120])
def test_rain_slants_with_the_wind(wind):
    scene, _ = started(fx.Weather(gloom=0))
    scene.wind = wind, 0
    scene.advance(1)
    drops = picture(scene, (300, 200)).any(axis=2)
    matches = [(drops[6:] & np.roll(drops[:-6], shift, 1)).sum() for shift in range(-6, 7)]
    assert np.argmax(matches) - 6 == wind // 30


def test_a_storms_wind_reaches_smoke_and_then_drops():
    scene, storm = started(fx.Weather(kind="storm", amount=0, gloom=0, lightning=0))
    scene.spawn(fx.load("chimney"), (100, 150))
    scene.advance(3)
    assert np.nonzero(picture(scene, (400, 160)).any(axis=2))[1].mean() > 140
    storm.remove()
    scene.advance(6)
    assert np.nonzero(picture(scene, (400, 160)).any(axis=2))[1].mean() < 130 and scene.wind == (
        0,
        0,
    )


def flashes(scene, ticks):
    levels = []
    for _ in range(ticks):
        scene.update(1 / 60)
        levels.append(int(np.median(picture(scene, (9, 9), GREY))))
    return np.flatnonzero(np.diff(levels) > 20)


def test_lightning_never_flashes_more_than_three_times_a_second_and_has_a_switch():
    scene = fx.Scene(1)
    for _ in range(6):
        scene.spawn(fx.Weather(kind="storm", amount=0, gloom=0.1, lightning=60), intensity=2)
    starts = flashes(scene, 600)
    assert len(starts) > 12 and (starts[3:] - starts[:-3]).min() >= 60
    scene.flashes = False
    scene.update(0.1)
    assert len(flashes(scene, 200)) == 0


def test_a_default_storm_has_lightning_and_rain_has_none():
    assert 4 <= len(flashes(started(fx.load("storm"))[0], 1500)) <= 14
    assert len(flashes(started(fx.Weather(amount=0))[0], 600)) == 0


def test_rain_is_heard_while_it_lasts():
    pygame.mixer.init()
    try:
        scene, rain = started(fx.Weather(), 0.1)
        assert pygame.mixer.get_busy()
        rain.remove()
        scene.spawn(fx.Weather(volume=0))
        scene.spawn(fx.Weather(kind="snow"))
        scene.advance(0.1)
        assert not pygame.mixer.get_busy()
    finally:
        pygame.mixer.quit()


def test_noon_changes_nothing_even_by_a_fire_and_night_is_dark_and_blue():
    scene, day = started(fx.Daylight())
    scene.spawn(fx.Light(), (20, 20))
    before = noise_picture((300, 40))
    assert (over(before, scene) == before).all()
    day.hour = 23
    red, green, blue = picture(scene, (300, 40), GREY)[20, 290]
    assert red < 70 and green < 70 and 80 < blue < 130


def test_the_day_passes_smoothly_and_comes_round():
    scene, day = started(fx.Daylight(hour=15, day=24))
    greens = []
    for _ in range(241):
        greens.append(int(picture(scene, (1, 1), GREY)[0, 0, 1]))
        scene.advance(0.1)
    assert day.hour == pytest.approx(15.1) and greens[0] == greens[-1] == 160
    assert min(greens) < 70 and np.abs(np.diff(greens)).max() < 9


def test_a_light_is_round_falls_off_to_its_radius_and_takes_its_tint():
    scene, _ = started(fx.Daylight(palette=["black"]))
    light = scene.spawn(fx.Light(radius=30, color="white"), (540, 40))
    frame = picture(scene, (600, 80), GREY)[:, 500:580, 1].astype(int)
    assert (frame == frame.T).all() and (frame == frame[::-1]).all()
    assert frame[40, 40] >= 160 and (np.diff(frame[40, 40:]) <= 0).all()
    assert frame[40, 64] > 0 == frame[40, 70]
    light.tint = "red"
    assert picture(scene, (600, 80), GREY)[40, 540].astype(bool).tolist() == [True, False, False]
    light.stop()
    scene.advance(0.5)
    assert not picture(scene, (600, 80), GREY).any()


def test_fires_light_the_dark_with_their_own_flicker_until_doused():
    scene, _ = started(fx.Daylight(palette=["black"]))
    torches = [scene.spawn(fx.load("torch"), (x, -2)) for x in (60, 260)]  # both out of view
    scene.spawn(fx.load("torch").replace(light=0), (460, -2))
    levels = []
    for _ in range(90):
        scene.update(1 / 30)
        levels.append(picture(scene, (520, 20), GREY)[18, [60, 260, 460]])
    first, second, third = np.moveaxis(np.array(levels, float), 1, 0)
    assert (first[:, 0] > first[:, 2]).all() and first[:, 0].min() > 50 and not third.any()
    assert first[:, 0].std() > 2 and np.corrcoef(first[:, 0], second[:, 0])[0, 1] < 0.7
    torches[0].douse()
    assert not picture(scene, (130, 20), GREY).any()


def test_added_light_shines_in_the_dark_and_other_effects_do_not():
    scene, _ = started(fx.Daylight(palette=["black"]))
    scene.spawn(block("white", blend="add"), (2, 2))
    scene.spawn(block("white"), (10, 2))
    frame = picture(scene, (12, 4))
    assert frame[:, :4].min() == 255 and not frame[:, 4:].any()
    scene.add(solid((120, 90, 40), (4, 4)), (2, 4))
    assert not picture(scene, (12, 4)).any()


def test_night_keeps_transparency():
    before = np.zeros((4, 20, 4), np.uint8)
    before[:, 10:] = 200, 200, 200, 128
    after = over(before, started(fx.Daylight(hour=23))[0])
    assert (after[..., 3] == before[..., 3]).all() and (
        changed(before, after) == (before[..., 3] > 0)
    ).all()


@pytest.mark.parametrize(
    "effect",
    [fx.Water(sparkle=1), fx.Grass(), fx.Weather(gloom=0), fx.Weather(kind="fog", gloom=0)],
)
def test_a_tint_multiplies_its_own_colours(effect):
    frame = picture(started(effect, 0.5, tint="lime")[0], (90, 60))
    assert frame[..., 1].any() and not frame[..., ::2].any()


def test_a_3d_camera_refuses_filters_unless_they_are_on_another_layer():
    scene, _ = started(fx.Weather(), layer=1)
    scene.spawn(fx.load("chimney"))
    scene.advance(1)
    camera = fx.Camera((0, -30, 200))
    with pytest.raises(fx.Error, match="3D camera"):
        picture(scene, (80, 80), camera=camera)
    assert picture(scene, (80, 80), camera=camera, layer=0).any()
    scene.add(solid(GREY, (2, 2)))
    with pytest.raises(fx.Error, match="3D camera"):
        picture(scene, (80, 80), camera=camera, layer=0)
