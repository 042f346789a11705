"""Blend modes, placement and pixel formats."""

import numpy as np
import pygame
import pytest
from helpers import block, image_effect, picture, still
from hypothesis import given
from hypothesis import strategies as st

import pyrefx as fx

pytestmark = pytest.mark.kernels

BLENDS = ["alpha", "add", "multiply", "screen", "copy"]
RANDOM = np.random.default_rng(1)
ART = RANDOM.integers(0, 256, (6, 41, 4), np.uint8)
ART[0, :20, 3], ART[1, :20, 3] = 0, 255
UNDER = RANDOM.integers(0, 256, (6, 41, 4), np.uint8)
SIZE = 101, 67


def busy_scene():
    scene = fx.Scene(2)
    scene.spawn(fx.load("portal"), (20, 20))
    scene.spawn(fx.load("campfire"), (70, 70))
    scene.spawn(fx.load("torch").replace(blend="add"), (98, 30), scale=2.5)
    scene.spawn(fx.Plasma(size=(45, 9), blend="copy"), (60, 2))
    scene.advance(1)
    return scene


def rgb(surface):
    return pygame.surfarray.array3d(surface).swapaxes(0, 1)


@pytest.mark.parametrize("blend", BLENDS)
def test_blend_modes_on_an_opaque_target(blend):
    source, alpha, under = ART[..., :3] / 255, ART[..., 3:] / 255, UNDER[..., :3] / 255
    expected = {
        "alpha": source * alpha + under * (1 - alpha),
        "add": np.minimum(under + source * alpha, 1),
        "multiply": under * (source * alpha + 1 - alpha),
        "screen": 1 - (1 - under) * (1 - source * alpha),
        "copy": source * alpha,
    }[blend]
    scene, target = fx.Scene(), UNDER[..., :3].copy()
    scene.spawn(image_effect(ART, blend=blend), (20, 3))
    scene.draw(target)
    assert np.abs(target - 255 * expected).max() <= 1


def test_alpha_over_a_translucent_target_matches_pillow():
    from PIL import Image

    scene, target = fx.Scene(), UNDER.copy()
    scene.spawn(image_effect(ART), (20, 3))
    scene.draw(target)
    expected = np.asarray(Image.alpha_composite(Image.fromarray(UNDER), Image.fromarray(ART)))
    assert np.abs(target[..., 3].astype(int) - expected[..., 3]).max() <= 1
    assert (np.abs(target.astype(int) - expected) * (expected[..., 3:] / 255)).max() <= 2
    assert (target[0, :20] == UNDER[0, :20]).all()


@pytest.mark.parametrize("grey", [255, 128, 0])
def test_white_and_added_light_on_a_clear_target_have_no_dark_fringe(grey):
    def laid_on_grey(effect):
        pixel = still(effect, (1, 1), (0, 0), background=(0, 0, 0, 0))[0, 0] / 255
        return 255 * pixel[:3] * pixel[3] + grey * (1 - pixel[3])

    assert laid_on_grey(block((255, 255, 255, 40))) == pytest.approx(
        grey + (255 - grey) * 40 / 255, abs=1
    )
    red, _, blue = laid_on_grey(block((128, 64, 0), blend="add"))
    assert red >= max(grey, 128) - 1
    assert red - blue > 100


SURFACES = {
    "32": {"depth": 32},
    "32 RGB": {"depth": 32, "masks": (0xFF, 0xFF00, 0xFF0000, 0)},
    "32 with a low spare byte": {"depth": 32, "masks": (0xFF000000, 0xFF0000, 0xFF00, 0)},
    "32 with alpha": {"depth": 32, "flags": pygame.SRCALPHA},
    "32 with low alpha": {
        "depth": 32,
        "flags": pygame.SRCALPHA,
        "masks": (0xFF000000, 0xFF0000, 0xFF00, 0xFF),
    },
    "24": {"depth": 24},
    "24 RGB": {"depth": 24, "masks": (0xFF, 0xFF00, 0xFF0000, 0)},
}


def surface_of(size, flags=0, depth=32, masks=None):
    return pygame.Surface(size, flags, depth, *([masks] if masks else []))


@pytest.mark.parametrize("kind", SURFACES)
def test_every_true_colour_subsurface_gets_the_same_picture(kind):
    parent = surface_of((121, 80), **SURFACES[kind])
    parent.fill((30, 60, 90))
    scene = busy_scene()
    scene.draw(parent.subsurface((7, 5, *SIZE)))
    expected = np.full((80, 121, 3), (30, 60, 90))
    expected[5:72, 7:108] = picture(scene, SIZE, (30, 60, 90))
    assert (rgb(parent) == expected).all()
    assert not parent.get_locked()


@pytest.mark.parametrize("depth", [16, 15])
def test_a_16_bit_surface_gets_the_nearest_colours(depth):
    surface, scene = pygame.Surface(SIZE, 0, depth), busy_scene()
    scene.draw(surface)
    raw, wanted = pygame.surfarray.array2d(surface).T.astype(int), picture(scene, SIZE)
    for channel, (mask, shift) in enumerate(
        list(zip(surface.get_masks(), surface.get_shifts(), strict=True))[:3]
    ):
        assert (
            (raw & mask) >> shift == np.rint(wanted[..., channel] / 255 * (mask >> shift))
        ).all()


@pytest.mark.parametrize(
    "masks", [(0xF800, 0x7E0, 0x1F, 0), (0x1F, 0x3E0, 0x7C00, 0x8000), (0xF00, 0xF0, 0xF, 0xF000)]
)
def test_every_16_bit_value_is_read_as_its_nearest_bytes(masks):
    surface = pygame.Surface((257, 256), pygame.SRCALPHA * bool(masks[3]), 16, masks)
    values = np.resize(np.arange(1 << 16), (256, 257)) | masks[3]
    pygame.surfarray.pixels2d(surface).T[:] = values
    read = np.zeros((256, 257, 3), np.uint8)
    fx.Transition().draw(read, surface, "black", 0)
    assert (read == np.dstack([np.rint((values & m) * 255 / m) for m in masks[:3]])).all()


def test_an_8_bit_surface_gets_the_nearest_colours_and_keeps_other_indices():
    surface, scene = pygame.Surface(SIZE, 0, 8), busy_scene()
    for seed in 1, 2:  # a new palette must not be served from the old one's cache
        colors = np.random.default_rng(seed).integers(0, 256, (256, 3))
        colors[200] = colors[100]
        surface.set_palette(colors.tolist())
        surface.fill(200)
        scene.draw(surface)
        wanted = picture(scene, SIZE, tuple(colors[200])).astype(int)
        nearest = ((wanted[:, :, None] - colors) ** 2).sum(axis=3).argmin(axis=2)
        untouched = (wanted == colors[200]).all(axis=2)
        assert untouched.any()
        assert (np.where(untouched, 200, nearest) == pygame.surfarray.array2d(surface).T).all()


@pytest.mark.parametrize("depth", [3, 4])
@pytest.mark.parametrize(
    "view",
    [
        lambda memory, depth: memory[:134:2, :202:2, :depth],
        lambda memory, depth: memory[70:3:-1, 105:4:-1, :depth],
        lambda memory, depth: memory[:67, :101, depth - 1 :: -1],
        lambda memory, depth: memory[:101, :67, :depth].swapaxes(0, 1),
        lambda memory, depth: memory.reshape(4, 210, 210).transpose(1, 2, 0)[:67, :101, :depth],
    ],
)
def test_strided_arrays(view, depth):
    memory, scene = np.full((210, 210, 4), 77, np.uint8), busy_scene()
    scene.draw(view(memory, depth))
    assert (view(memory, depth) == picture(scene, SIZE, (77,) * depth)).all()
    view(memory, depth)[:] = 77
    assert (memory == 77).all()


def test_an_unused_alpha_byte_is_not_taken_for_transparency():
    surface, scene = pygame.Surface(SIZE, pygame.SRCALPHA), busy_scene()
    surface.fill((30, 60, 90, 0))
    surface.set_alpha(None)  # as a macOS display: an alpha mask, but no blending
    scene.draw(surface)
    assert (rgb(surface) == picture(scene, SIZE, (30, 60, 90))).all()


def test_a_colour_key_still_works_round_the_effect():
    surface, screen = pygame.Surface((16, 24), 0, 32), pygame.Surface((16, 24), 0, 32)
    surface.fill("magenta")
    surface.set_colorkey("magenta", pygame.RLEACCEL)
    screen.blit(surface, (0, 0))
    scene = fx.Scene(1)
    scene.spawn(fx.load("torch"), (8, 24))
    scene.advance(1)
    scene.draw(surface)
    screen.blit(surface, (0, 0))
    assert rgb(screen).any()
    assert not (rgb(screen) == (255, 0, 255)).all(axis=2).any()


@given(
    st.integers(-110, 110),
    st.integers(-80, 80),
    st.integers(1, 70),
    st.integers(1, 40),
    st.sampled_from([24, 32]),
)
def test_a_clipped_draw_is_a_crop_of_a_larger_one(x, y, width, height, depth):
    scene, surface = busy_scene(), pygame.Surface((80, 50), 0, depth)
    surface.set_clip((5, 3, width, height))
    scene.draw(surface, camera=(x, y))
    expected = np.zeros((50, 80, 3), np.uint8)
    whole = picture(scene, (400, 300), camera=(-150, -100))
    expected[3 : 3 + height, 5 : 5 + width] = whole[103 + y :, 155 + x :][:height, :width]
    assert (rgb(surface) == expected).all()


def test_a_target_wider_than_a_rasterizer_chunk():
    frame = still(image_effect(ART, pixel=64), (2624, 384), (1312, 192))
    assert (frame == still(image_effect(ART), (41, 6), (20, 3)).repeat(64, 0).repeat(64, 1)).all()


def test_effects_stay_glued_to_tiles_while_the_camera_pans_across_zero():
    scene = fx.Scene()
    scene.spawn(block("white", (1, 1)), (5.7, -0.2))
    for camera in np.arange(-2, 2, 0.3):
        frame = picture(scene, (12, 3), camera=(camera, -2.5))
        assert np.argwhere(frame[..., 0]).tolist() == [[2, 5 - np.floor(camera)]]


def test_a_million_pixels_from_the_origin():
    scene, far = fx.Scene(1), 1_000_000
    scene.spawn(fx.load("torch"), (far + 8, 24 - far))
    scene.advance(1)
    assert (
        picture(scene, (16, 24), camera=(far, -far)) == still(fx.load("torch"), (16, 24), (8, 24))
    ).all()


def test_scale_and_tint():
    plain = still(fx.load("torch"), (16, 24), (8, 24))
    assert (
        still(fx.load("torch"), (48, 72), (24, 72), scale=3) == plain.repeat(3, 0).repeat(3, 1)
    ).all()
    assert still(block("white"), (1, 1), (0, 0), tint="#ff800080").tolist() == [[[128, 64, 0]]]


def test_the_window_can_be_resized_and_closed():
    scene = busy_scene()
    pygame.display.init()
    for size in (50, 40), SIZE:
        screen = pygame.display.set_mode(size)
        screen.fill(0)
        scene.draw(screen)
        assert (rgb(screen) == picture(scene, size)).all()
    pygame.display.quit()
    with pytest.raises(fx.Error, match="target"):
        scene.draw(screen)


def test_no_lock_outlives_an_exception(monkeypatch):
    from pyrefx.native import threads

    scene, surface = busy_scene(), pygame.Surface(SIZE)
    monkeypatch.setattr(threads, "run_parallel", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        scene.draw(surface)
    assert not surface.get_locked()


@pytest.mark.parametrize(
    ("target", "words"),
    [
        (np.frombuffer(bytes(12), np.uint8).reshape(2, 2, 3), "read-only"),
        (np.zeros((2, 2), np.uint8), "shape"),
        (np.zeros((2, 2, 3)), "float64"),
        (None, "Surface"),
    ],
)
def test_bad_targets(target, words):
    with pytest.raises(fx.Error, match=words):
        fx.Scene().draw(target)


def test_an_empty_target_is_fine():
    assert picture(busy_scene(), (0, 0)).size == 0
