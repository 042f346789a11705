import numpy as np
import pytest
from helpers import block, changed, over, picture, solid, started

import pyrefx as fx

pytestmark = pytest.mark.kernels

RED, BLUE, WHITE = (255, 0, 0), (0, 0, 255), (255, 255, 255)
MEADOW = np.zeros((5, 8), bool)
MEADOW[1:4, 2:6] = True


def is_red(frame):
    return (frame == RED).all(axis=2)


def test_blades_grow_from_the_mask_in_the_palettes_colours():
    greens = fx.Palette(["#004000", "#008000", "#00c000"])
    scene, _ = started(fx.Grass(mask=MEADOW, cell=16, palette=greens, colors=3), 1)
    frame = picture(scene, (128, 80))
    ys, xs = np.nonzero(frame.any(axis=2))
    assert (
        16 - 11 <= ys.min() < 12
        and 60 <= ys.max() < 64
        and 22 < xs.min() < 34 < 94 < xs.max() < 106
    )
    assert np.unique(frame[..., 1]).tolist() == [0, 0x40, 0x80, 0xC0]
    assert frame[20:60, 36:92].any(axis=2).mean() > 0.8


@pytest.mark.parametrize("own", [False, True])
def test_blades_cover_the_feet_and_never_the_head(own):
    scene, _ = started(fx.Grass())
    before, art = np.zeros((80, 60, 3), np.uint8), solid(RED, (12, 30))
    if own:
        scene.sprites, before[20:50, 24:36] = [(art, (24, 20))], RED
    else:
        scene.add(art, (30, 50))
    body = is_red(over(before, scene))[20:50, 24:36]
    assert body[:18].all() and body[-4:].mean() < 0.5


def test_a_flame_stands_in_grass_at_its_own_y():
    scene, _ = started(fx.Grass())
    flame = scene.spawn(block(RED, (10, 40)), (30, 40))
    square = is_red(picture(scene, (60, 80)))[20:60, 25:35]
    assert square[:8].all() and square[-10:].mean() < 0.2
    flame.depth = 80
    assert is_red(picture(scene, (60, 80)))[20:60, 25:35].all()


def tips(scene):
    """The mean x of the topmost pixels of one tuft."""
    frame = picture(scene, (400, 20), camera=(-100, -14)).any(axis=2)
    return np.nonzero(frame[:11])[1].mean()


@pytest.mark.parametrize("storm", [False, True])
def test_the_one_wind_bends_grass(storm):
    leans = []
    for wind in -150, 0, 150:
        scene, _ = started(fx.Grass(mask=np.ones((1, 5))))
        if storm:
            scene.spawn(fx.Weather(wind=wind, amount=0, gloom=0))
        else:
            scene.wind = wind, 0
        scene.advance(1)
        leans.append(tips(scene))
    assert leans[0] + 1 < leans[1] < leans[2] - 1


def test_grass_parts_near_an_actor_and_rustles_after_it_has_gone():
    (calm, _), (trodden, _) = started(fx.Grass()), started(fx.Grass())
    actor = trodden.add(solid((0, 0, 0, 1), (10, 20)), (40, 50))

    def stirred():
        frames = (picture(scene, (160, 90)).astype(int) for scene in (calm, trodden))
        return np.abs(np.subtract(*frames)).max(axis=2) > 2

    assert stirred()[40:56, 28:52].any() and not stirred()[:, 70:].any()
    for step in range(40):
        actor.position = 40 + step, 50
        calm.update(1 / 60), trodden.update(1 / 60)
    actor.remove()
    assert stirred()[:, 50:90].any()
    calm.advance(1.3), trodden.advance(1.3)
    assert not stirred().any()


@pytest.mark.parametrize("from_map", [False, True])
def test_an_overlay_covers_only_feet_and_only_on_its_tiles(from_map):
    if from_map:
        tiles = np.hstack([solid(WHITE, (16, 16)), solid(WHITE, (16, 16)), solid(BLUE, (16, 16))])
        overlay = fx.TileMap.from_array(MEADOW.astype(int), tiles, 16).overlay({1: 2})
        grass = fx.Grass(overlay=overlay, height=6)
    else:
        grass = fx.Grass(mask=MEADOW, cell=16, overlay=solid(BLUE, (16, 16)), height=6)
    scene, _ = started(grass)
    actor = scene.add(solid(RED, (10, 24)))
    cases = {
        (56, 44): (51, 61, 38, 44),  # within one tile
        (64, 34): (59, 69, 28, 34),  # between four
        (33, 44): (32, 38, 38, 44),  # half out of the side
        (56, 19): (51, 61, 16, 19),  # just in at the top
        (56, 67): (0, 0, 0, 0),  # in front of it
    }
    for actor.position, (left, right, top, bottom) in cases.items():
        expected = np.zeros((80, 128), bool)
        expected[top:bottom, left:right] = True
        assert ((picture(scene, (128, 80)) == BLUE).all(axis=2) == expected).all(), actor.position


@pytest.mark.parametrize("style", ["ellipse", "cast"])
def test_shadows_side_by_side_merge_and_darken_once(style):
    scene, _ = started(fx.Shadows(style=style, color="#00000080"))
    for x in 30, 36:
        scene.add(solid(RED, (16, 20)), (x, 30))
    frame = picture(scene, (80, 60), WHITE)
    assert np.unique(frame[~is_red(frame)]).tolist() == [127, 255]


def test_an_ellipse_lies_under_the_feet_and_stays_there_in_a_jump():
    scene, _ = started(fx.Shadows(width=1, squash=0.4, color="black"))
    actor = scene.add(solid(RED, (20, 10)), (30, 40))
    actor.lift = 15
    y, x = np.ogrid[:60, :60]
    inside = np.hypot((x + 0.5 - 30) / 10, (y + 0.5 - 40) / 4) < 1
    assert ((picture(scene, (60, 60), WHITE)[..., 0] == 0) == inside).all()
    actor.shadow = False
    assert picture(scene, (60, 60), WHITE)[..., 0].all()


@pytest.mark.parametrize("angle", [45, -45, 90, 135])
def test_a_silhouette_is_the_picture_sheared_along_the_ground(angle):
    art = np.zeros((12, 8, 4), np.uint8)
    art[np.random.default_rng(angle + 90).random((12, 8)) < 0.6] = *RED, 255
    right, down = round(np.cos(np.radians(angle))), round(np.sin(np.radians(angle)))
    art[-1] = *RED, 255
    scene, _ = started(
        fx.Shadows(style="cast", angle=angle, length=np.hypot(right, down), color="black")
    )
    scene.add(art, (30, 30))
    frame, expected = picture(scene, (60, 60), WHITE), np.zeros((60, 60), bool)
    for y, x in np.argwhere(art[..., 3]):
        height = 11.5 - y
        expected[int(30 + height * down), 26 + x + int(np.floor(height * right + 0.5))] = True
    dark = frame[..., 0] == 0
    # Rows land half way between two pixels, so either will do.
    assert dark.any() and any(
        (dark == np.roll(expected, slip, 1) & ~is_red(frame)).all() for slip in (0, -1)
    )


def test_a_shadow_falls_into_the_view_from_outside():
    scene, _ = started(fx.Shadows(style="cast", angle=40, length=2))
    scene.add(solid(RED, (16, 40)), (-20, -5))
    before = np.full((50, 50, 3), 255, np.uint8)
    assert changed(before, over(before, scene)).sum() > 200
