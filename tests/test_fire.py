"""What a fire does, seen through its pictures."""

import numpy as np
import pygame
import pytest
from helpers import TICK, picture, still
from PIL import Image

import pyrefx as fx

pytestmark = pytest.mark.kernels

STYLES = pytest.mark.parametrize("style", ["flame", "blur", "scatter"])
CLEAR = 0, 0, 0, 0
SIZE, BASE = (240, 160), (120, 150)


def lit(effect, seconds=3, **options):
    scene = fx.Scene(5)
    handle = scene.spawn(effect, BASE, **options)
    scene.advance(seconds)
    return scene, handle


def alpha(scene):
    return picture(scene, SIZE, CLEAR)[..., 3]


def film(scene, frames=100, step=0.1):
    """The alpha of many frames."""
    result = []
    for _ in range(frames):
        scene.advance(step)
        result.append(alpha(scene))
    return np.array(result)


def reach(frames):
    """The usual height of the highest flame."""
    return BASE[1] - np.median((frames > 0).any(axis=2).argmax(axis=1))


def centre(frames):
    return np.average(np.arange(SIZE[0]) + 0.5, weights=frames.sum(axis=(0, 1)))


@STYLES
@pytest.mark.parametrize("height", [24, 100])
@pytest.mark.parametrize("pixel", [1, 2])
def test_flames_reach_about_their_height(style, height, pixel):
    scene, _ = lit(fx.Fire(style=style, height=height, width=100, pixel=pixel))
    assert 0.75 * height < reach(film(scene)) <= 1.25 * height


@STYLES
@pytest.mark.parametrize(
    "settings",
    [{}, {"size": (40, 50)}, {"wind": 70}, {"source": "disc", "size": (16, 24)}, {"text": "Hi"}],
)
def test_no_flame_touches_the_top_or_sides_of_its_box(style, settings):
    effect = fx.Fire(style=style, **settings)
    scene, handle = lit(effect)
    calm = film(scene, 50)
    scene.wind, handle.intensity = (-300, 0), 4
    seen = np.concatenate([calm, film(scene, 50)]).max(axis=0)
    left, top, right, _ = effect.plans()[0].box
    assert seen.max() == 255
    assert not seen[: BASE[1] + top + 1].any()
    assert not seen[:, : max(0, BASE[0] + left + 1)].any()
    assert not seen[:, BASE[0] + right - 1 :].any()
    assert not seen[BASE[1] :].any()


@STYLES
def test_the_mean_of_windless_fire_is_symmetric(style):
    scene, _ = lit(fx.Fire(style=style, width=60))
    frames = film(scene, 1000)
    profile = frames.mean(axis=(0, 1))
    assert centre(frames) == pytest.approx(BASE[0], abs=0.6)
    assert np.abs(profile - profile[::-1]).max() < 0.1 * profile.max()


@STYLES
def test_a_tiled_fire_has_no_seam(style):
    scene, _ = lit(fx.Fire(style=style, size=(50, 60), tile=True, wind=10))
    frames = film(scene, 1000)[:, 90:150, 95:145].astype(int)
    steps = np.abs(frames - np.roll(frames, 1, axis=2)).mean(axis=(0, 1))
    profile = frames.mean(axis=(0, 1))
    assert steps[0] < 1.15 * steps[1:].max()
    assert profile.min() > 0.85 * profile.max()


@STYLES
def test_wind_leans_the_flames(style):
    assert centre(film(lit(fx.Fire(style=style, wind=30))[0])) > BASE[0] + 2
    scene, _ = lit(fx.Fire(style=style))
    scene.wind = -30, 0
    assert centre(film(scene)) < BASE[0] - 2


def test_flames_trail_a_moving_fire_but_not_a_teleported_one():
    def leaning(move):
        scene, handle = lit(fx.Fire())
        frames = []
        for x in range(300):
            move(handle, (BASE[0] + x, BASE[1]))
            scene.update(TICK)
            frames.append(picture(scene, SIZE, CLEAR, camera=(x, 0))[..., 3])
        return np.array(frames)

    assert centre(leaning(lambda handle, to: setattr(handle, "position", to))) < BASE[0] - 2
    assert (leaning(fx.Handle.teleport) == film(lit(fx.Fire())[0], 300, TICK)).all()


@STYLES
def test_intensity_sets_the_height(style):
    effect = fx.Fire(style=style, size=(100, 140), height=50)
    low, usual, high = (reach(film(lit(effect, intensity=value)[0])) for value in (0.5, 1, 2))
    assert 1.2 * low < usual < high / 1.2
    assert not alpha(lit(effect, intensity=0)[0]).any()


@STYLES
def test_stop_lets_it_die_down(style):
    scene, handle = lit(fx.Fire(style=style))
    handle.stop()
    amounts = film(scene, 40).sum(axis=(1, 2), dtype=int)
    assert amounts[0] > 0
    assert np.count_nonzero(amounts) > 4
    assert amounts[-1] == 0
    assert handle.done
    assert len(scene) == 0


def test_the_classic_rule_dies_down_too():
    scene, handle = lit(fx.Fire(style="blur", cooling=0, seeds="solid", tile=True))
    handle.stop()
    scene.advance(5)
    assert handle.done


def burning_width(scene):
    return np.count_nonzero(film(scene, 8, 0.03)[:, BASE[1] - 2].any(axis=0))


@STYLES
def test_fire_spreads_from_a_match_as_fast_as_its_fuel_allows(style):
    def width_after(fuel):
        scene, handle = lit(fx.Fire(style=style, width=200, height=20, start="cold"))
        assert not alpha(scene).any()
        handle.fuel = fuel
        handle.ignite((BASE[0] - 40, BASE[1]), radius=3)
        scene.advance(1.5)
        assert not alpha(scene)[:, BASE[0] + 45 :].any()
        return burning_width(scene)

    wood, petrol = width_after(0.2), width_after(1)
    assert 10 < wood < petrol / 1.6


@STYLES
def test_water_makes_a_gap_that_burns_again(style):
    scene, handle = lit(fx.Fire(style=style, width=200, height=20, fuel=0.3))
    handle.douse(BASE, radius=30)
    assert not alpha(scene)[130:150, 105:135].any()
    scene.advance(0.2)
    assert not alpha(scene)[145:150, 110:130].any()
    scene.advance(5)
    assert burning_width(scene) > 190


def test_a_doused_fire_stays_out_until_it_is_lit():
    scene, handle = lit(fx.load("torch"))
    handle.douse()
    scene.advance(3)
    assert not alpha(scene).any()
    assert not handle.done
    handle.ignite()
    scene.advance(0.5)
    assert alpha(scene).any()


def test_a_spark_in_the_air_does_not_light_the_source():
    scene, handle = lit(fx.Fire(start="cold"))
    handle.ignite((BASE[0] + 5, BASE[1] - 20), radius=4)
    assert alpha(scene)[BASE[1] - 20, BASE[0] + 5] == 255
    scene.advance(2)
    assert not alpha(scene).any()


def test_without_fuel_it_burns_out():
    scene, handle = lit(fx.Fire())
    handle.fuel = 0
    scene.advance(3)
    assert not alpha(scene).any()


def test_a_picture_burns_where_it_is_opaque_whatever_its_form(tmp_path):
    pixels = np.zeros((20, 60, 4), np.uint8)
    pixels[12:, :10] = 255, 255, 255, 255
    Image.fromarray(pixels).save(tmp_path / "logo.png")
    keyed = pygame.Surface((60, 20))
    keyed.fill("white", (0, 12, 10, 8))
    keyed.set_colorkey("black")
    forms = pixels, pixels[..., 3] > 0, tmp_path / "logo.png", Image.fromarray(pixels), keyed
    first, *others = (alpha(lit(fx.Fire(picture=form))[0]) for form in forms)
    assert (first[142:150, 90:100] == 255).all()
    assert not first[:, 112:].any()
    assert all((other == first).all() for other in others)


def test_text_burns_in_the_shape_of_its_letters():
    seen = alpha(lit(fx.Fire(text="I  I", font_size=60, height=6, curl=0))[0])
    columns = seen[125:145].any(axis=0).astype(int)
    assert np.count_nonzero(np.diff(columns) == 1) == 2


def test_pixel_size_makes_blocks():
    frame = still(fx.Fire(size=(60, 45), pixel=3), (60, 45), (30, 45))
    assert frame.any()
    assert (frame == frame[::3, ::3].repeat(3, 0).repeat(3, 1)).all()


def test_a_slower_rate_holds_each_picture():
    frames = film(lit(fx.Fire(rate=15))[0], 40, TICK)
    assert np.count_nonzero((frames[1:] != frames[:-1]).any(axis=(1, 2))) == 10


def test_an_opaque_palette_is_made_transparent_unless_copied():
    colors = fx.Palette(["navy", "red", "yellow"])
    frame = still(fx.Fire(palette=colors), SIZE, BASE, background=(9, 9, 9))
    assert set(map(tuple, frame.reshape(-1, 3))) == {(9, 9, 9), (255, 0, 0), (255, 255, 0)}
    assert (0, 0, 128) in map(tuple, still(fx.Fire(palette=colors, blend="copy"), SIZE, BASE)[100])
