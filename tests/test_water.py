import math

import numpy as np
import pygame
import pytest
from helpers import block, changed, noise_picture, over, picture, solid, started
from hypothesis import given
from hypothesis import strategies as st

import pyrefx as fx
from pyrefx.native.hashing import hash3

pytestmark = pytest.mark.kernels

RED = 255, 0, 0
MIRROR = fx.Water(amplitude=0, sparkle=0, reflection=1, reflection_tint="white")


def classic_shift(y, seconds, speed=7):
    return 2 if (math.floor(y + 0.5 - speed * seconds) // 4) % 2 == 0 else -2


@pytest.mark.parametrize("width", [5, 64, 513, 1100])
@pytest.mark.parametrize("seconds", [0, 0.4, 72 * 3600])
def test_the_classic_wave_rolls_bands_of_four_rows_by_two_pixels(width, seconds):
    scene, _ = started(fx.Water(wave="bands", sparkle=0))
    scene.simulation.clock.add(seconds)
    before = noise_picture((width, 37))
    rolled = [np.roll(row, classic_shift(y - 9, seconds), 0) for y, row in enumerate(before)]
    assert (over(before, scene, (3, -9)) == rolled).all()


def test_wandering_bands_equal_rows_rolled_in_place_tick_by_tick():
    scene, _ = started(fx.Water(wave="wander", sparkle=0))
    before = noise_picture((40, 256))
    rolled, shifts, seen, place = before.copy(), np.zeros(256, int), set(), 0
    for _ in range(600):
        with np.errstate(over="ignore"):
            top = place ^ int(hash3(0, place >> 2, 0)) & 3
        for first, by in (top, 2), (top + 10, -2):
            for y in np.arange(first, first + 4) % 256:
                rolled[y] = np.roll(rolled[y], by, 0)
                shifts[y] += by
        place = (place + 17) % 256
        seen.update(shifts.tolist())
        scene.update(1 / 60)
        assert (over(before, scene) == rolled).all()
    assert seen == set(range(-8, 9, 2))
    assert all((np.roll(shifts, rows) != shifts).mean() > 0.2 for rows in range(1, 64))
    scene.simulation.clock.add(256 * 60_000 / 60)
    assert (over(before, scene, (0, -512)) == rolled).all()


@given(cell=st.sampled_from([1, 3, 16, (5, 2)]), camera=st.tuples(*[st.integers(-40, 40)] * 2))
def test_only_water_moves_and_only_water_is_drawn_in(cell, camera):
    across, down = cell if isinstance(cell, tuple) else (cell, cell)
    grid = np.random.default_rng(3).random((70 // down, 560 // across)) < 0.7
    scene, _ = started(fx.Water(mask=grid, cell=cell, wave="bands", sparkle=0), at=(4, 2))
    before = noise_picture((540, 34))
    wet = np.pad(grid.repeat(down, 0).repeat(across, 1), 100)
    wet = wet[98 + camera[1] :, 96 + camera[0] :][:34, :540]
    expected = before.copy()
    for y, x in np.argwhere(wet):
        source = x - classic_shift(y + camera[1], 0)
        if 0 <= source < 540 and wet[y, source]:
            expected[y, x] = before[y, source]
    assert (over(before, scene, camera) == expected).all()


def test_the_smooth_wave_is_gentle_and_moves():
    scene, _ = started(fx.Water(amplitude=6, wavelength=60, sparkle=0))
    before = np.zeros((200, 40, 3), np.uint8)
    before[:, 20] = 255
    first = over(before, scene)[..., 0].argmax(axis=1) - 20
    assert np.abs(np.diff(first)).max() == 1 and first.max() >= 4 and -6 <= first.min() <= -4
    scene.advance(1)
    assert (over(before, scene)[..., 0].argmax(axis=1) - 20 != first).any()


@pytest.mark.parametrize("key", ["#ff00ff", "transparent"])
def test_a_texture_flows_through_key_pixels_alone(key):
    tile, before = (
        noise_picture((5, 7), 4),
        np.dstack([noise_picture((600, 20)), np.full((20, 600), 255, np.uint8)]),
    )
    holes = np.random.default_rng(5).random((20, 600)) < 0.5
    before[holes] = (0, 0, 0, 0) if key == "transparent" else (255, 0, 255, 255)
    water = fx.Water(key=key, texture=tile, flow=(6, -2), wave="bands", speed=0, sparkle=0)
    scene, _ = started(water, 0.5)
    expected = before.copy()
    for y, x in np.argwhere(holes):
        expected[y, x] = *tile[(y + 10 + 1) % 7, (x + 30 - 3 - classic_shift(y + 10, 0)) % 5], 255
    assert (over(before, scene, (30, 10)) == expected).all()


def test_a_magenta_key_needs_no_art():
    before = solid((255, 0, 255), (90, 60))[..., :3]
    after = over(before, started(fx.Water(key="magenta", sparkle=0))[0])
    assert (after[..., 2] > after[..., 0]).all() and len(np.unique(after[..., 1])) > 2


def test_reflections_hang_below_the_feet_on_water_only_even_from_above_the_view():
    art = np.dstack([noise_picture((9, 30)), np.full((30, 9), 255, np.uint8)])
    y, x = np.ogrid[:80, :60]
    pond = (np.hypot(x - 20, y - 55) < 22) & (abs(y - 50) > 2)  # curved, with a bridge
    scene, _ = started(MIRROR.replace(mask=pond))
    scene.add(art, (10, 35))
    expected = np.zeros((80, 60, 3), np.uint8)
    expected[35:65, 6:15] = art[::-1, :, :3]
    expected[~pond] = 0
    expected[5:35, 6:15] = art[..., :3]
    assert (picture(scene, (60, 80)) == expected).all()
    assert (picture(scene, (50, 30), camera=(8, 40)) == expected[40:70, 8:58]).all()


def test_a_flame_is_mirrored_even_when_drawn_in_another_call():
    scene, _ = started(MIRROR, layer="ground")
    scene.spawn(fx.load("torch"), (20, 30))
    scene.spawn(block(RED), (4, 28))  # neither a flame nor a light
    scene.advance(1)
    flame, water = picture(scene, (40, 60), layer=0), picture(scene, (40, 60), layer="ground")
    flame[:, :8] = 0
    assert flame.any() and (water == flame[::-1]).all()


@pytest.mark.parametrize("blur", [0, 2])
def test_a_flames_reflection_stays_bright_at_night_far_from_its_light(blur):
    def seen(hour, fire=True, **view):
        scene = fx.Scene(1)
        scene.spawn(fx.Water(mask=[[1]], cell=(40, 99), sparkle=0, blur=blur), (0, 50))
        scene.spawn(fx.Daylight(hour=hour))
        scene.spawn(fx.load("torch").replace(light=0), (40, 40), intensity=fire)
        scene.advance(1)
        frame = np.full((*view.get("shape", (90, 80)), 3), 60, np.uint8)
        scene.draw(frame, view.get("camera", (0, 0)))
        return frame.astype(int)

    day, night, dark = seen(12), seen(23), seen(23, fire=False)
    bright = day[50:, :, 0] > 150
    assert bright.sum() > 4 and (night[50:, :, 0] > 0.9 * day[50:, :, 0])[bright].all()
    assert (night[41:50] == dark[41:50]).all() and (night[41:, 40:] == dark[41:, 40:]).all()
    assert (seen(23, shape=(20, 60), camera=(9, 53)) == night[53:73, 9:69]).all()


def test_reflections_are_tinted_and_wave_and_can_be_turned_off():
    scene, _ = started(
        MIRROR.replace(reflection=0.5, reflection_tint="#ff8000", wave="bands", amplitude=2)
    )
    actor = scene.add(solid((200, 200, 200), (1, 16)), (10, 16))
    frame = picture(scene, (20, 32)).astype(int)
    assert frame[16:, :, 0].argmax(axis=1).tolist() == ([12] * 4 + [8] * 4) * 2
    assert np.abs(frame[16, 12] - (100, 50, 0)).max() <= 1
    actor.reflection = False
    assert not picture(scene, (20, 32))[16:].any()


@pytest.mark.parametrize("blur", [1, 3])
def test_blur_is_a_box_mean(blur):
    art = np.dstack([noise_picture((540, 30)), np.full((30, 540), 255, np.uint8)])
    scene, _ = started(MIRROR.replace(blur=blur))
    scene.add(art, (280, 0))
    sharp = np.pad(
        art[::-1, :, :3].astype(float), ((blur, 10 + blur), (10 + blur, 10 + blur), (0, 0))
    )
    windows = np.lib.stride_tricks.sliding_window_view(sharp, (2 * blur + 1,) * 2, (0, 1))
    assert np.abs(picture(scene, (560, 40)) - windows.mean(axis=(3, 4))).max() < 1.6


def ring_pixels(scene):
    return picture(scene, (120, 60))[..., 2] > 0


def test_a_wader_leaves_rings_that_spread_and_die_but_one_ashore_does_not():
    pond = np.zeros((60, 120), bool)
    pond[:, 60:] = True
    scene, _ = started(fx.Water(mask=pond, sparkle=0, reflection=0))
    actor = scene.add(solid(RED, (2, 2)), (57, 30))
    for step in range(60):
        actor.position = 57, 30 + step % 2
        scene.update(1 / 60)
    assert not ring_pixels(scene).any()
    for step in range(60):
        actor.position = 64, 30 + step % 2
        scene.update(1 / 60)
    rings = ring_pixels(scene)
    assert rings[:, 74:].any() and not rings[~pond].any()
    actor.remove()
    scene.advance(1.3)
    assert not ring_pixels(scene).any()


def test_a_games_own_sprite_wades_while_others_come_and_go():
    scene, _ = started(fx.Water(sparkle=0, reflection=0))
    hero, group = pygame.sprite.Sprite(), pygame.sprite.Group()
    hero.image, hero.rect = pygame.Surface((2, 2)), pygame.Rect(10, 30, 2, 2)
    scene.sprites = group
    for _ in range(60):
        other = pygame.sprite.Sprite()
        other.image, other.rect = hero.image, pygame.Rect(900, 0, 2, 2)
        group.empty()
        group.add(other, hero)
        hero.rect.x += 1
        scene.update(1 / 60)
    rings = ring_pixels(scene)
    assert all(rings[:, x : x + 10].any() for x in range(20, 70, 10)) and not rings[:, 85:].any()


def test_disturb_makes_a_flat_ring_round_its_point():
    scene, water = started(fx.Water(sparkle=0))
    water.disturb((50, 30), 2)
    scene.advance(0.5)
    ys, xs = np.nonzero(ring_pixels(scene))
    assert (xs.mean(), ys.mean()) == (50, 30) and 2 < np.ptp(xs) / np.ptp(ys) < 2.5
    assert np.hypot(xs - 50, (ys - 30) / 0.45).min() > np.ptp(xs) / 2 - 3


def test_rain_makes_rings_on_water_but_not_under_a_roof():
    scene, _ = started(fx.Water(sparkle=0))
    scene.spawn(fx.Weather(color="transparent", gloom=0, roofs=[[1]], cell=60))
    rings = ring_pixels(scene)
    for _ in range(10):
        scene.advance(0.3)
        rings |= ring_pixels(scene)
    assert rings[:, 60:].sum() > 100 and not rings[5:54, 9:50].any()


def test_y_up_counts_a_masks_rows_upwards():
    scene = fx.Scene(y_up=True)
    scene.spawn(
        fx.Water(mask=[[1, 0], [0, 0], [0, 1]], cell=2, texture=solid(RED, (1, 1)), sparkle=0)
    )
    frame = picture(scene, (4, 6), camera=(0, 6))[::2, ::2, 0]
    assert frame.tolist() == [[0, 255], [0, 0], [255, 0]]


def test_every_kind_of_mask_gives_the_same_water():
    cells = np.random.default_rng(1).random((20, 30)) < 0.5
    image = pygame.image.frombytes(np.repeat(cells * np.uint8(255), 4).tobytes(), (30, 20), "RGBA")
    masks = cells.tolist(), image, pygame.mask.from_surface(image), cells.astype(np.uint8) * 7
    assert {fx.Water(mask=mask) for mask in masks} == {fx.Water(mask=cells)}


def test_stopped_water_calms_and_ends():
    scene, water = started(fx.Water(amplitude=8, fade=1), 0.5)
    before = noise_picture((40, 40))
    water.stop()
    assert changed(before, over(before, scene)).any()
    scene.advance(1)
    assert water.done and not changed(before, over(before, scene)).any()
