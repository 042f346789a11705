"""How particles are drawn."""

import numpy as np
import pygame
import pytest
from helpers import TICK, image_effect, picture, places, started, still
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw

import pyrefx as fx

pytestmark = pytest.mark.kernels

SIZE, MIDDLE = (60, 40), (30, 20)
ART = np.random.default_rng(2).integers(0, 256, (7, 13, 4), np.uint8)
SOLID = np.dstack([ART[..., :3], np.full((7, 13), 255, np.uint8)])


def single(seconds=TICK, at=MIDDLE, background=(0, 0, 0), **settings):
    effect = fx.Particles(**{"burst": 1, "speed": 0, "angle": 0, "life": 1} | settings)
    return still(effect, SIZE, at, seconds, background).astype(int)


def extent(frame):
    y, x = np.nonzero(frame.any(axis=2))
    return x.min(), y.min(), x.max() + 1, y.max() + 1


@pytest.mark.parametrize("blend", ["alpha", "add", "multiply", "screen"])
@pytest.mark.parametrize("at", [MIDDLE, (1, 1), (58, 39)])
def test_a_sprite_blends_as_a_field_of_the_same_pixels(blend, at):
    under = 90, 140, 200
    expected = still(image_effect(ART, blend=blend), SIZE, at, background=under)
    assert (single(at=at, background=under, texture=ART, blend=blend) == expected).all()


def test_copy_replaces_only_where_the_sprite_shows():
    frame = single(background=(9, 9, 9, 255), texture=["#.#"], blend="copy", opacity=0.5)
    assert frame[20, 29:32].tolist() == [[255, 255, 255, 128], [9, 9, 9, 255], [255, 255, 255, 128]]


@pytest.mark.parametrize("side", [3, 8, 13, 21, 50])
def test_additive_sprites_match_pygame(side):
    art = np.random.default_rng(side).integers(0, 30, (side, side, 3), np.uint8)
    scene, handle = started(
        fx.Particles(burst=1500, area=(330, 230), texture=art // (side // 8 + 1), blend="add"),
        0.1,
        at=(150, 100),
    )
    ours, theirs = pygame.Surface((300, 200), 0, 32), pygame.Surface((300, 200), 0, 32)
    scene.draw(ours)
    sprite = pygame.surfarray.make_surface((art // (side // 8 + 1)).swapaxes(0, 1))
    for place in np.floor(places(handle)) - side // 2:
        theirs.blit(sprite, place, special_flags=pygame.BLEND_RGB_ADD)
    assert (pygame.surfarray.array3d(ours) == pygame.surfarray.array3d(theirs)).all()


def test_later_sprites_cover_earlier_ones_whichever_way_each_is_painted():
    effect = fx.Particles(burst=900, area=(70, 50), speed=0, texture=SOLID)
    scene, handle = started(effect, 0.1, at=MIDDLE)
    expected = Image.new("RGB", SIZE)
    for x, y in np.floor(places(handle)).astype(int).tolist():
        expected.paste(Image.fromarray(SOLID), (x - 6, y - 3))
    assert (picture(scene, SIZE) == np.asarray(expected)).all()


@pytest.mark.parametrize("size", [1, 2, 5, 12])
def test_blocks_go_to_the_pixel_that_holds_them(size):
    low = size // 2
    assert extent(single(at=(30.9, 20.1), size=size)) == (
        30 - low,
        20 - low,
        30 - low + size,
        20 - low + size,
    )


def test_sub_pixel_placement_shares_a_pixel_out():
    frame = single(at=(30.25, 20.5), shape="pixel", snap=False)[..., 0]
    assert (frame[20, 29], frame[20, 30], frame.sum()) == pytest.approx((64, 191, 255), abs=1)


def test_round_shapes():
    assert single(shape="disc", size=21)[..., 0].sum() / 255 == pytest.approx(
        np.pi * 10.5**2, rel=0.03
    )
    ring = single(shape="ring", size=21)[20, :, 0]
    glow = single(shape="glow", size=21)[20, 30:42, 0]
    assert np.flatnonzero(ring).tolist() == [20, 40]
    assert (glow[0], glow[-1], (np.diff(glow) <= 0).all()) == (255, 0, True)


def test_nearest_scaling_and_quarter_turns_keep_pixels_exact():
    rgb = SOLID[..., :3]
    assert (single(texture=SOLID, size=39)[10:31, 11:50] == rgb.repeat(3, 0).repeat(3, 1)).all()
    assert (
        single(texture=SOLID[:, :7], rotation=90)[17:24, 27:34] == np.rot90(rgb[:, :7], -1)
    ).all()
    assert (
        single(0.5, texture=SOLID[:, :7], spin=360)[17:24, 27:34] == np.rot90(rgb[:, :7], 2)
    ).all()


@given(st.floats(-180, 180), st.floats(12, 45), st.floats(28, 32))
def test_a_turned_sprite_matches_pillow(angle, width, x):
    frame = single(at=(x, 20), texture=SOLID, size=width, rotation=angle, snap=False)
    cos, sin = np.array([np.cos(np.radians(angle)), np.sin(np.radians(angle))]) * 13 / width
    matrix = cos, sin, 6.5 - x * cos - 20 * sin, -sin, cos, 3.5 + x * sin - 20 * cos
    expected = np.asarray(
        Image.fromarray(SOLID).transform(SIZE, Image.AFFINE, matrix, Image.BILINEAR)
    )
    shown = expected[..., 3] == 255
    inner = np.logical_and.reduce(
        [np.roll(shown, (y, x), (0, 1)) for y in (-1, 0, 1) for x in (-1, 0, 1)]
    )
    assert np.abs(frame - expected[..., :3])[1:-1, 1:-1][inner[1:-1, 1:-1]].max() <= 4
    white = single(at=(x, 20), texture=["#" * 13] * 7, size=width * 0.7, rotation=angle, snap=False)
    assert white[..., 0].sum() / 255 == pytest.approx((width * 0.7) ** 2 * 7 / 13, rel=0.03)


def test_a_shrunken_texture_does_not_shimmer():
    checks = np.indices((64, 64)).sum(axis=0) % 2 * 255
    art = np.dstack([checks] * 3).astype(np.uint8)
    assert single(texture=art, size=9.3, rotation=10, snap=False)[18:22, 28:32] == pytest.approx(
        127.5, abs=2
    )


def test_colour_opacity_and_size_over_life():
    frame = single(0.25, color=["red", "blue"], opacity=fx.Curve(1, 0.6, 0), size=fx.Curve(2, 18))
    assert frame[20, 30] == pytest.approx(np.array([191, 0, 64]) * 0.8, abs=1.5)
    assert extent(frame) == (27, 17, 33, 23)
    assert (
        single(0.7, size=fx.Curve(0, 10, 10, 0, times=(0, 0.1, 0.6, 0.8)))[20, :, 0].sum()
        == 5 * 255
    )
    assert single(0.4, color=["red", "blue"], colors=2)[20, 30].tolist() == [255, 0, 0]
    assert single(color=(200, 100, 0, 0), premultiplied=True, background=(9, 9, 9))[
        20, 30
    ].tolist() == [209, 109, 9]


def test_a_range_is_drawn_once_for_each_particle_unless_independent():
    def reds(seconds, **curve):
        effect = fx.Particles(
            burst=50,
            area=(60, 40),
            speed=0,
            life=1,
            shape="pixel",
            red=fx.Curve((0, 1), (0, 1), **curve),
        )
        return still(effect, SIZE, MIDDLE, seconds)[..., 0].astype(int)

    assert len(np.unique(reds(0.1))) > 35
    assert (reds(0.1) == reds(0.9)).all()
    assert np.abs(reds(0.1, independent=True) - reds(0.9, independent=True)).max() > 100


def test_flipbooks():
    book = {"texture": ["12", "34"], "frames": (2, 2)}
    assert [single(t, **book)[20, 30, 0] for t in (0.1, 0.3, 0.6, 0.9)] == [26, 51, 76, 102]
    assert len({single(t, frame_rate=10, **book)[20, 30, 0] for t in (0.1, 0.2, 0.3, 0.4)}) == 4
    assert len({single(t, frame_rate=0, **book)[20, 30, 0] for t in (0.1, 0.5, 0.9)}) == 1


def test_align_and_stretch_follow_the_motion():
    assert single(0.1, texture=["1.#"], align=True, speed=52, angle=90)[24:27, 30, 0].tolist() == [
        26,
        0,
        255,
    ]
    assert extent(single(0.1, size=2, stretch=0.1, speed=102, angle=90)) == (29, 19, 31, 31)


@pytest.mark.parametrize("angle", [0, 27, 90, 135, 200, 290])
def test_a_line_from_the_previous_position_matches_pillow(angle):
    step = 900 * TICK * np.array([np.cos(np.radians(angle)), np.sin(np.radians(angle))])
    start = np.array([30.4, 20.4])
    expected = Image.new("L", SIZE)
    ImageDraw.Draw(expected).line(np.floor([*start, *(start + step)]).tolist(), 255)
    frame = single(2 * TICK, at=start - step, shape="line", speed=900, angle=angle)[..., 0]
    assert np.count_nonzero(frame) == np.count_nonzero(expected)
    assert np.count_nonzero(frame != np.asarray(expected)) <= 2  # a tie may round either way


def test_a_trail_follows_the_path_and_fades():
    frame = single(0.75, at=(30.5, 20.5), shape="trail", trail=0.5, orbit=360, orbit_radius=15)[
        ..., 0
    ]
    y, x = np.nonzero(frame)
    assert np.hypot(x - 30, y - 20) == pytest.approx(15, abs=1.2)
    assert x.max() <= 31
    assert frame[5, 30] == 255 > frame[20, 15] > frame[34:36, 26].max() > 0


LOOKS = [
    {"size": (1, 14)},
    {"shape": "disc", "size": (1, 30)},
    {"shape": "glow", "size": (3, 20), "blend": "add", "opacity": (0, 1)},
    {"shape": "trail", "size": 3, "speed": 200},
    {"texture": ART, "blend": "screen"},
    {"shape": "puff", "size": 25, "rotation": (0, 90), "snap": False},
]


@given(
    st.sampled_from(LOOKS),
    st.integers(-60, 40),
    st.integers(-50, 30),
    st.integers(1, 50),
    st.sampled_from([24, 32]),
)
def test_sprites_over_an_edge_are_a_crop_of_a_larger_picture(look, x, y, width, depth):
    scene, _ = started(
        fx.Particles(burst=60, area=(90, 70), tints=["red", "#0f08", "white"], **look), 0.2
    )
    surface = pygame.Surface((64, 40), 0, depth)
    scene.draw(surface.subsurface((6, 5, width, 30)), camera=(x, y))
    expected = np.zeros((40, 64, 3), int)
    expected[5:35, 6 : 6 + width] = picture(scene, (300, 200), camera=(-150, -100))[
        100 + y :, 150 + x :
    ][:30, :width]
    assert np.abs(pygame.surfarray.array3d(surface).swapaxes(0, 1) - expected).max() <= (
        not look.get("snap", 1)
    )
    assert not pygame.surfarray.array3d(surface)[6 + width :].any()


def test_fields_and_particles_keep_their_order_and_tint():
    scene = fx.Scene()
    dot = fx.Particles(burst=1, speed=0, size=3)
    scene.spawn(dot, (1, 0), tint="red")
    scene.spawn(fx.Plasma(size=(2, 2), palette=["blue"]), (2, 0))
    front = scene.spawn(dot, (3, 0))
    scene.update(TICK)
    assert picture(scene, (3, 1)).tolist() == [[[255, 0, 0], [0, 0, 255], [255, 255, 255]]]
    front.tint = "lime"
    assert picture(scene, (3, 1))[0, 2].tolist() == [0, 255, 0]
