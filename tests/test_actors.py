import gc
import weakref
from types import SimpleNamespace

import numpy as np
import pygame
import pytest
from helpers import ROOT, block, changed, noise_picture, over, picture, solid
from hypothesis import given
from hypothesis import strategies as st

import pyrefx as fx

pytestmark = pytest.mark.kernels

RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)


def numbered(count=8, **options):
    """A sheet of one-pixel frames whose red is ten times their number."""
    art = np.full((1, count, 4), 255, np.uint8)
    art[0, :, 0] = 10 * np.arange(count)
    return fx.SpriteSheet.load(art, (1, 1), **options)


def shown(scene, count=1):
    return (picture(scene, (count, 1))[0, :, 0] // 10).tolist()


def test_each_of_a_thousand_objects_has_its_own_frames_and_delay():
    rng, sheet, scene = np.random.default_rng(1), numbered(20), fx.Scene()
    objects = [(rng.integers(12), rng.integers(1, 8), rng.integers(1, 30)) for _ in range(1000)]
    for x, (tile, count, delay) in enumerate(objects):
        scene.add(sheet, (x, 1), range(tile, tile + count), delay=delay / 60)
    frames, waited = [0] * 1000, [0] * 1000
    for _ in range(70):
        assert shown(scene, 1000) == [
            o[0] + frame for o, frame in zip(objects, frames, strict=True)
        ]
        scene.update(1 / 60)
        for i, (_, count, delay) in enumerate(objects):
            waited[i] += 1
            if waited[i] == delay:
                frames[i], waited[i] = (frames[i] + 1) % count, 0


def test_latecomers_are_in_step_unless_given_a_phase():
    sheet, scene = numbered(delay=0.1), fx.Scene()
    scene.add(sheet, (0, 1))
    scene.advance(0.35)
    scene.add(sheet, (1, 1))
    scene.add(sheet, (2, 1), phase=0.2)
    assert shown(scene, 3) == [3, 3, 5]


def test_play_restarts_only_for_another_animation_and_can_end():
    scene = fx.Scene()
    sheet = numbered(delay=[0.1, 0.3, *[0.1] * 6], tags={"a": [0, 1, 2], "b": [5, 6]})
    actor = scene.add(sheet, (0, 1), "a")
    scene.advance(0.35)
    actor.play("a")
    assert shown(scene) == [actor.frame] == [1]
    actor.play("b", loop=False)
    assert (shown(scene), actor.done) == ([5], False)
    scene.advance(5)
    assert (shown(scene), actor.done) == ([6], True)
    actor.play("b", loop=False)
    assert shown(scene) == [5]


@given(
    size=st.tuples(st.integers(1, 21), st.integers(1, 9)),
    at=st.tuples(st.floats(-12, 45), st.floats(-5, 45)),
    flip=st.booleans(),
    scale=st.integers(1, 3),
    depth=st.sampled_from([24, 32]),
)
def test_an_actor_is_drawn_as_pygame_would_blit_it(size, at, flip, scale, depth):
    art = np.random.default_rng(2).integers(0, 256, (size[1], size[0], 4), np.uint8)
    art[..., 3] = np.where(art[..., 3] < 80, 0, 255)
    scene = fx.Scene()
    actor = scene.add(art, at)
    actor.flip, actor.scale = flip, scale
    ours, theirs = pygame.Surface((37, 30), 0, depth), pygame.Surface((37, 30), 0, depth)
    scene.draw(ours)
    image = pygame.transform.flip(pygame.image.frombytes(art.tobytes(), size, "RGBA"), flip, False)
    image = pygame.transform.scale_by(image, scale)
    theirs.blit(image, np.floor(at) - (image.get_width() // 2, image.get_height()))
    assert pygame.image.tobytes(ours, "RGB") == pygame.image.tobytes(theirs, "RGB")


def test_actors_are_sorted_by_y_among_effects_by_depth():
    scene = fx.Scene()
    near, far = scene.add(solid(RED, (8, 20)), (4, 12)), scene.add(solid(GREEN, (8, 20)), (4, 10))
    assert tuple(picture(scene, (8, 8))[4, 4]) == RED
    far.position = 4, 13
    assert tuple(picture(scene, (8, 8))[4, 4]) == GREEN
    near.depth = 5
    square = scene.spawn(block(BLUE), (4, 4), depth=16)
    assert tuple(picture(scene, (8, 8))[4, 4]) == RED
    square.depth = 18
    assert tuple(picture(scene, (8, 8))[4, 4]) == BLUE
    assert tuple(picture(scene, (8, 8), depth=(0, 15))[4, 4]) == GREEN
    assert not picture(scene, (8, 8), layer=1).any()


def test_tint_lift_and_y_up():
    scene = fx.Scene(y_up=True)
    actor = scene.add(solid((200, 100, 50), (2, 2)), (1, 3))
    actor.tint, actor.lift = (255, 0, 255, 255), 1
    frame = picture(scene, (2, 8), camera=(0, 8))
    assert np.flatnonzero(frame[:, 0, 0]).tolist() == [2, 3]
    assert tuple(frame[2, 0]) == (200, 0, 50) and actor.position == (1, 3)


def test_a_removed_actor_is_freed_and_cannot_move_its_successor():
    scene = fx.Scene()
    gone = scene.add(solid(RED, (1, 1)), (0, 1))
    gone.remove()
    kept = scene.add(solid(GREEN, (1, 1)), (0, 1))
    gone.position, gone.tint = (9, 9), "black"
    gone.remove()
    assert tuple(picture(scene, (1, 1))[0, 0]) == GREEN and scene.actors == [kept]
    scene.clear()
    kept = weakref.ref(kept)
    gc.collect()
    assert kept() is None and not picture(scene, (1, 1)).any()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"animation": "wlak"}, "Did you mean 'walk'"),
        ({"animation": [0, 99]}, "frame numbers from 0 to"),
        ({"animation": []}, "frame numbers"),
        ({"delay": 0}, "delay"),
        ({"at": (float("nan"), 0)}, "position"),
        ({"phase": "soon"}, "phase"),
    ],
)
def test_a_bad_actor_is_refused_and_leaves_nothing(arguments, words):
    scene = fx.Scene()
    with pytest.raises(fx.Error, match=words):
        scene.add(ROOT / "tests/files/hero.json", **arguments)
    assert scene.actors == []


def own_sprite(kind):
    image = pygame.Surface(
        (4, 6), *{"alpha": (pygame.SRCALPHA,), "8": (0, 8), "24": (0, 24)}.get(kind, ())
    )
    if kind != "alpha":
        image.fill((255, 0, 255))
        image.set_colorkey((255, 0, 255))
    image.fill(RED, (0, 0, 2, 6))
    return image


@pytest.mark.parametrize("kind", ["alpha", "key", "8", "24"])
@pytest.mark.parametrize("form", ["group", "pair", "object"])
def test_a_games_own_sprites_are_mirrored_but_not_drawn(kind, form):
    scene, image, sprite = fx.Scene(), own_sprite(kind), pygame.sprite.Sprite()
    scene.spawn(fx.Water(amplitude=0, sparkle=0, reflection=1, reflection_tint="white"))
    sprite.image, sprite.rect = image, pygame.Rect(3, 2, 4, 6)
    scene.sprites = {
        "group": pygame.sprite.Group(sprite),
        "pair": [(image, (3, 2))],
        "object": [SimpleNamespace(image=image, rect=pygame.Vector2(3.7, 2.2))],
    }[form]
    expected = np.zeros((20, 10, 3), np.uint8)
    expected[8:14, 3:5] = RED
    assert (picture(scene, (10, 20)) == expected).all()
    image.fill(BLUE, (0, 0, 2, 6))  # the game draws on its sprite
    assert (picture(scene, (10, 20)) == expected[..., ::-1]).all()


@pytest.mark.parametrize("effect", [fx.Water(amplitude=5), fx.Shadows(width=2, squash=1)])
def test_filters_go_round_sprites_that_the_game_has_drawn(effect):
    scene, before = fx.Scene(1), noise_picture((60, 40))
    scene.spawn(effect)
    scene.sprites = [(solid(RED, (10, 12)), (20, 10))]
    before[10:22, 20:30] = RED
    after = over(before, scene)
    assert changed(before, after)[22:25].any() and not changed(before, after)[10:22, 20:30].any()
    assert ((after[:22] == RED).all(axis=2)).sum() == 120


@pytest.mark.parametrize(
    "sprites", [3, iter([]), [3], [("x.png", (0, 0))], [(solid(RED, (1, 1)), "ab")]]
)
def test_bad_sprites_are_named(sprites):
    scene = fx.Scene()
    scene.spawn(fx.Shadows())
    with pytest.raises(fx.Error, match="sprites"):
        scene.sprites = sprites
        picture(scene, (9, 9))
