import pickle

import numpy as np
import pygame
import pytest
from helpers import ROOT, block, noise_picture, over, solid, started, still
from hypothesis import given
from hypothesis import strategies as st

import pyrefx as fx
from pyrefx.bake.pixel_art import PixelArt
from pyrefx.core.oklab import FROM_ROOTS, oklab
from pyrefx.filters import PaletteLock
from pyrefx.filters.palette_lock import lookup_table

pytestmark = pytest.mark.kernels

SIXTEEN = [
    *[(20, 16, 28), (70, 66, 78), (128, 126, 134), (190, 190, 194), (250, 248, 240)],
    *[(110, 28, 36), (200, 60, 36), (240, 140, 40), (252, 216, 96), (112, 76, 52)],
    *[(28, 70, 48), (70, 150, 64), (30, 44, 110), (50, 110, 200), (110, 200, 230), (140, 70, 160)],
]
PALETTES = {
    "one": [(9, 99, 199)],
    "sixteen": SIXTEEN,
    "scattered": noise_picture((256, 1), 5)[0].tolist(),
    "greys": [(level, level, level) for level in range(256)],
    "crowded": (noise_picture((40, 1), 6)[0] % 7).tolist(),
}
PLAIN, DITHERED = PaletteLock(palette=SIXTEEN), PaletteLock(palette=SIXTEEN, dither=True)


def plain_oklab(colors):
    levels = np.array(colors)[..., :3] / 255
    linear = np.where(levels <= 0.04045, levels / 12.92, ((levels + 0.055) / 1.055) ** 2.4)
    r, g, b = np.moveaxis(linear, -1, 0)
    long = (0.4122214708 * r + 0.5363325363 * g + 0.0514459929 * b) ** (1 / 3)
    medium = (0.2119034982 * r + 0.6806995451 * g + 0.1073969566 * b) ** (1 / 3)
    short = (0.0883024619 * r + 0.2817188376 * g + 0.6299787005 * b) ** (1 / 3)
    axes = [
        0.2104542553 * long + 0.7936177850 * medium - 0.0040720468 * short,
        1.9779984951 * long - 2.4285922050 * medium + 0.4505937099 * short,
        0.0259040371 * long + 0.7827717662 * medium - 0.8086757660 * short,
    ]
    return np.stack(axes, -1)


def searched(picture, colors):
    wanted = plain_oklab(picture)
    distances = [((wanted - entry) ** 2).sum(axis=-1) for entry in plain_oklab(colors)]
    return np.array(colors, np.uint8)[np.argmin(distances, axis=0)]


def locked(effect, picture, camera=(0, 0), seconds=0, **options):
    return over(np.array(picture, np.uint8), started(effect, seconds, **options)[0], camera)


def finished(frame, **settings):
    PixelArt(**settings).apply(frame := np.array(frame, np.uint8))
    return frame


def colors_in(picture):
    return set(map(tuple, picture.reshape(-1, picture.shape[-1]).tolist()))


def veiled(size=(45, 31)):
    return np.dstack([noise_picture(size), noise_picture(size, 1)[..., 0]])


def test_oklab_gives_the_values_that_css_does():
    primaries = 255 * np.array([[1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 1]])
    known = [[0.628, 0.225, 0.126], [0.866, -0.234, 0.179], [0.452, -0.032, -0.312], [1, 0, 0]]
    assert oklab(primaries) == pytest.approx(np.array(known), abs=6e-4)


@pytest.mark.parametrize("name", PALETTES)
def test_each_pixel_takes_exactly_the_nearest_colour_and_an_entry_stays_itself(name):
    colors, effect = PALETTES[name], PaletteLock(palette=PALETTES[name])
    picture = noise_picture((1031, 40))
    picture[:8] //= 16
    assert np.array_equal(locked(effect, picture), searched(picture, colors))
    flats = np.array([colors], np.uint8).repeat(4, 0).repeat(4, 1)
    assert np.array_equal(locked(effect, flats), flats)
    assert np.array_equal(locked(effect.replace(dither=True), flats), flats)


def test_no_colour_lies_outside_the_bound_of_its_block():
    blocks = lookup_table.blocks().reshape(32, 32, 32, 4)
    for blue in 0, 1, 13, 31:
        levels = np.mgrid[8 * blue : 8 * blue + 8, :256, :256][::-1].transpose(1, 2, 3, 0)
        bounds = blocks[blue].repeat(8, 0).repeat(8, 1)
        away = np.linalg.norm(plain_oklab(levels) - bounds[..., :3] @ FROM_ROOTS.T, axis=-1)
        assert (away < bounds[..., 3]).all()


@pytest.mark.parametrize("effect", [PLAIN, DITHERED, DITHERED.replace(size=(33, 21))])
@given(
    st.tuples(st.integers(-30, 90), st.integers(-30, 70)),
    st.sampled_from([(32, 0), (32, pygame.SRCALPHA), (24, 0)]),
    st.integers(1, 70),
)
def test_every_target_shows_the_same_and_nothing_outside_it_changes(effect, at, form, width):
    padded = noise_picture((80, 50))
    parent = pygame.Surface((80, 50), form[1], form[0])
    parent.blit(pygame.surfarray.make_surface(padded.swapaxes(0, 1)), (0, 0))
    scene, _ = started(effect, at=at)
    parent.set_clip(5, 9, width, 30)
    scene.draw(parent)
    padded[9:39, 5 : 5 + width] = over(padded, scene)[9:39, 5 : 5 + width]
    assert np.array_equal(pygame.surfarray.array3d(parent).swapaxes(0, 1), padded)
    assert (pygame.surfarray.array_alpha(parent) == 255).all()


@pytest.mark.parametrize("bits", [8, 16])
def test_a_shallow_surface_gets_the_nearest_colours_that_it_has(bits):
    colors = [(0, 0, 0), (255, 0, 0), (0, 0, 255), (255, 255, 255)]
    wanted = np.array(colors, np.uint8)[noise_picture((20, 37))[..., 0] % 4]
    surface = pygame.Surface((37, 20), 0, bits)
    surface.blit(pygame.surfarray.make_surface(wanted ^ noise_picture((20, 37), 1) % 40), (0, 0))
    assert not np.array_equal(pygame.surfarray.array3d(surface), wanted)
    started(PaletteLock(palette=colors))[0].draw(surface)
    assert np.array_equal(pygame.surfarray.array3d(surface), wanted)


@given(st.integers(0, 20), st.integers(0, 20), st.sampled_from([0, -7, 10**6]), st.floats(0, 0.9))
def test_the_dither_stays_on_the_world_as_the_camera_pans_and_time_passes(x, y, far, part):
    world = noise_picture((60, 40))
    seen = locked(DITHERED, world[y:, x:], (far + x + part, far + y + part), seconds=x)
    assert np.array_equal(seen, locked(DITHERED, world, (far, far))[y:, x:])


def test_a_dithered_ramp_keeps_its_shades_and_a_weaker_dither_mixes_less():
    ramp = np.arange(256, dtype=np.uint8).repeat(4)[None, :, None].repeat(4, 0).repeat(3, 2)
    means = {}
    for dither in 1, 0.5:
        seen = locked(PaletteLock(palette=["black", "gray", "white"], dither=dither), ramp)
        means[dither] = seen.reshape(4, 256, 4, 3).mean(axis=(0, 2, 3))
        assert (np.diff(means[dither]) >= 0).all()
    assert abs(means[1] - np.arange(256)).max() <= 16
    assert np.isin(means[0.5], [0, 128, 255]).sum() > 120 > np.isin(means[1], [0, 128, 255]).sum()


def test_a_grey_is_mixed_from_the_two_greys_beside_it():
    greys = SIXTEEN[:5]
    for level in range(76, 245, 7):
        above = next(number for number, grey in enumerate(greys) if grey[1] >= level)
        seen = colors_in(locked(DITHERED, np.full((4, 4, 3), level)))
        assert seen <= {greys[above - 1], greys[above]}
    assert colors_in(locked(DITHERED, np.full((4, 4, 3), 100))) == {greys[1], greys[2]}


def test_it_comes_after_all_else_in_its_layer_and_goes_once_stopped():
    scene, handle = started(PLAIN)
    scene.spawn(fx.filters.Fade(color="orange", start=0.5, end=0.5))
    scene.spawn(block((1, 2, 3)), (2, 2), layer=1)
    picture = noise_picture((40, 30))
    seen = over(picture, scene)
    assert colors_in(seen) - set(SIXTEEN) == {(1, 2, 3)}
    scene, handle = started(PLAIN.replace(fade=1), 0.5)
    handle.stop()
    scene.advance(0.5)
    halfway = (picture.astype(int) + locked(PLAIN, picture)) / 2
    assert abs(over(picture, scene) - halfway).max() < 6
    scene.advance(0.6)
    assert handle.done
    assert np.array_equal(over(picture, scene), picture)


def test_threads_do_not_change_it():
    picture = noise_picture((700, 400))
    try:
        fx.set_threads(1)
        alone = locked(DITHERED, picture)
        fx.set_threads(3)
        assert np.array_equal(locked(DITHERED, picture), alone)
    finally:
        fx.set_threads(None)


@pytest.mark.parametrize("name", ["campfire", "explosion", "glowing-wisps", "fireflies"])
def test_live_and_baked_have_only_the_palettes_colours_on_a_clear_frame(name):
    effect = fx.load(name)
    frame = still(effect, (160, 160), (80, 110), 0.3 if effect.parts[0].ends else 3, (0, 0, 0, 0))
    live, baked = locked(DITHERED, frame), finished(frame, palette=SIXTEEN, dither=True)
    allowed = {(0, 0, 0, 0), *((*color, 255) for color in SIXTEEN)}
    assert {(0, 0, 0, 0)} < colors_in(baked) <= allowed
    assert np.array_equal(live, baked)
    assert baked[..., 3].mean() == pytest.approx(frame[..., 3].mean(), rel=0.3)


@pytest.mark.parametrize("palette", [None, SIXTEEN])
def test_each_kind_of_alpha(palette):
    frame = veiled()
    colors = frame[..., :3] if palette is None else searched(frame, palette)
    alphas = frame[..., 3]
    order = np.tile([[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]], (8, 12))
    stipple = alphas / 256 >= (order[:31, :45] + 0.5) / 16
    wanted = {"smooth": alphas, "hard": 255 * (alphas > 127), "dither": 255 * stipple}
    wanted[None] = wanted["smooth" if palette is None else "dither"]
    for alpha, expected in wanted.items():
        seen, shows = finished(frame, palette=palette, alpha=alpha), expected > 0
        assert np.array_equal(seen[..., 3], expected)
        assert np.array_equal(seen[shows, :3], colors[shows])
        if palette:
            assert not seen[~shows].any()
            live = locked(PLAIN.replace(alpha=alpha or "dither"), frame)
            assert np.array_equal(live[..., 3], expected)


def test_an_outline_goes_round_what_is_solid_in_a_palette_colour():
    frame = np.zeros((4, 6, 4), np.uint8)
    frame[1, 1:3], frame[2, 2], frame[3, 5] = (200, 60, 36, 255), (200, 60, 36, 130), 120
    seen = finished(frame, palette=SIXTEEN, outline="black")
    letters = {(0, 0, 0, 0): ".", (200, 60, 36, 255): "#", (20, 16, 28, 255): "o"}
    rows = ["".join(letters[tuple(pixel)] for pixel in row) for row in seen]
    assert rows == [".oo...", "o##o..", ".o#o..", "..o..."]
    free = finished(frame, outline="#010203")
    assert free[0, 1].tolist() == [1, 2, 3, 255]
    assert free[3, 5].tolist() == [120] * 4
    assert (PixelArt().margin, PixelArt(outline="red").margin) == (0, 1)


def test_clear_entries_are_not_colours_and_faint_ones_are_solid():
    palette = [(255, 0, 255, 0), (0, 0, 0, 255), (255, 255, 255, 40), (0, 0, 0, 255)]
    frame = [[(255, 0, 255, 255), (5, 5, 5, 255), (255, 0, 255, 0)]]
    assert finished(frame, palette=palette).tolist() == [[[255] * 4, [0, 0, 0, 255], [0] * 4]]


def test_a_view_of_a_frame_is_changed_in_place_and_the_settings_travel():
    art = PixelArt(palette=SIXTEEN, dither=0.5, outline="black")
    whole, expected = veiled(), veiled()
    expected[3:20, 5:18] = finished(whole[3:20, 5:18], **art.values())
    art.apply(solid((0, 0, 0), (1, 1)))
    pickle.loads(pickle.dumps(art)).apply(whole[3:20, 5:18])
    assert np.array_equal(whole, expected)


def test_a_lock_in_an_effect_file(tmp_path):
    palette = (ROOT / "tests/files/ember.hex").read_text()
    (tmp_path / "ember.hex").write_text(palette)
    text = 'version = 1\ntype = "palette-lock"\npalette = "ember.hex"\ndither = true\n'
    (tmp_path / "lock.toml").write_text(text)
    seen = locked(fx.load(tmp_path / "lock.toml"), noise_picture((40, 40)))
    assert colors_in(seen) == {tuple(bytes.fromhex(line)) for line in palette.split()}


@pytest.mark.parametrize(
    ("kind", "settings", "message"),
    [
        (PaletteLock, {}, "palette: is missing"),
        (PaletteLock, {"palette": ["transparent"]}, "palette: has only transparent"),
        (PixelArt, {"palette": noise_picture((257, 1))[0].tolist()}, "257 .* limit is 256"),
        (PixelArt, {"palette": SIXTEEN, "dither": 2}, "dither: expected"),
        (PixelArt, {"dither": True}, "dither: .* Give a palette"),
        (PixelArt, {"alpha": "dithered"}, "Did you mean 'dither'"),
        (PixelArt, {"outline": "blak"}, "Did you mean 'black'"),
        (PixelArt, {"outline": "transparent"}, "outline: .* opaque"),
    ],
)
def test_bad_settings(kind, settings, message):
    with pytest.raises(fx.Error, match=message):
        kind(**settings)
