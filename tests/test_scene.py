"""The clock, handles and draw order."""

import gc
import itertools
import math
import weakref

import numpy as np
import pytest
from helpers import TICK, block, picture, still

import pyrefx as fx
from pyrefx.core.oklab import oklab

SIZE = 160, 120


def mixed(seed=7):
    scene = fx.Scene(seed)
    scene.spawn(fx.load("plasma"), (80, 60))
    for x, name in enumerate(["campfire", "torch", "candle"]):
        scene.spawn(fx.load(name), (30 + 50 * x, 100))
    scene.spawn(fx.Fire(style="scatter", rate=25), (80, 60))
    return scene


@pytest.mark.parametrize(
    "steps", [[1 / 30] * 60, [1 / 60] * 120, [1 / 144] * 288, [0.017, 0.016, 0.017] * 40]
)
def test_the_frame_rate_does_not_change_the_picture(steps):
    scene, reference = mixed(), mixed()
    for step in steps:
        scene.update(step)
        picture(scene, (8, 8))
    reference.advance(2)
    assert scene.time == 2
    assert (picture(scene, SIZE) == picture(reference, SIZE)).all()


def test_a_stall_is_not_made_up():
    scene = mixed()
    scene.update(60)
    assert scene.time == 0.25
    scene.update(0)
    assert scene.time == 0.25


def test_a_stall_brings_no_burst_and_leaves_no_backlog():
    scene = fx.Scene()
    handle = scene.spawn(fx.Particles(rate=600, life=99))
    scene.update(60)
    assert handle.count == pytest.approx(150, abs=1)
    scene.update(1 / 60)
    assert handle.count == pytest.approx(160, abs=1)


@pytest.mark.parametrize("name", ["campfire", "fireworks", "explosion", "fireball", "portal"])
def test_after_72_hours_slow_motion_and_a_pause_are_as_at_the_start(name):
    shots = []
    for hours in 0, 72:
        scene = fx.Scene(1)
        scene.advance(hours * 3600)
        scene.spawn(fx.load(name), (100, 150))
        scene.advance(0.4)
        for _ in range(8):
            scene.update(0.4 / 144)
            shots.append(picture(scene, (200, 200)))
        assert all((picture(scene, (200, 200)) == shots[-1]).all() for _ in range(100))
    assert (shots[0] != shots[7]).any()
    assert np.array_equal(shots[:8], shots[8:])


def test_drawing_changes_nothing():
    scene = mixed()
    scene.advance(1.003)
    first = picture(scene, SIZE)
    assert all((picture(scene, SIZE) == first).all() for _ in range(100))


def test_seeds():
    def frame(seed):
        return still(fx.load("campfire"), SIZE, (80, 100), seed=seed)

    assert (frame(1) == frame(1)).all()
    assert (frame(1) != frame(2)).any()
    assert (frame(None) != frame(None)).any()


def test_one_thread_and_several_give_one_picture():
    def frame(threads):
        fx.set_threads(threads)
        scene = fx.Scene(1)
        scene.spawn(fx.Plasma(size=(1000, 700), pixel=3), (500, 350))
        for style in "flame", "blur", "scatter":
            scene.spawn(fx.Fire(style=style, size=(1600, 700), start="lit", rate=240), (500, 700))
        scene.advance(0.6)
        return picture(scene, (1000, 700))

    try:
        assert (frame(1) == frame(2)).all()
        assert (frame(1) == frame(5)).all()
    finally:
        fx.set_threads(None)


def test_an_effect_does_not_depend_on_others_or_on_its_slot():
    torch, scene = fx.load("torch"), fx.Scene()
    others = [scene.spawn(torch, (500, 0)) for _ in range(5)]
    scene.advance(0.35)
    others[2].remove()
    scene.spawn(torch, (8, 24), seed=9)
    scene.advance(0.5)
    for _ in range(20):
        scene.spawn(torch, (500, 0))
    scene.advance(0.5)
    alone = fx.Scene()
    alone.spawn(torch, (8, 24), seed=9)
    alone.advance(1)
    assert (picture(scene, (16, 24)) == picture(alone, (16, 24))).all()


def test_thirty_torches_differ_and_share_one_pool():
    scene = fx.Scene(1)
    for number in range(30):
        scene.spawn(fx.load("torch").replace(), (8 + 16 * number, 24))
    scene.advance(1)
    assert len({part.tobytes() for part in np.split(picture(scene, (480, 24)), 30, axis=1)}) == 30
    assert len(scene.simulation.pools) == 1


def test_overrides_stay_with_their_instance():
    scene, white = fx.Scene(), block("white", (1, 1))
    handles = [
        scene.spawn(white, (x, 0), tint=tint) for x, tint in enumerate(["red", "lime", "blue"])
    ]
    handles[1].intensity, handles[1].scale = 0.2, 5
    handles[1].remove()
    scene.spawn(white, (3, 0))
    assert picture(scene, (4, 1)).tolist() == [
        [[255, 0, 0], [0, 0, 0], [0, 0, 255], [255, 255, 255]]
    ]


@pytest.mark.parametrize("spawn_order", list(itertools.permutations(range(3))))
def test_order_is_layer_then_depth(spawn_order):
    ranks = [{"layer": -1, "depth": 9}, {"depth": -5}, {"depth": 2}]
    scene = fx.Scene()
    for number in spawn_order:
        scene.spawn(block((number + 1, 0, 0), (6 - 2 * number, 1)), (0, 0), **ranks[number])
    assert picture(scene, (3, 1))[0, :, 0].tolist() == [3, 2, 1]


def test_instances_of_one_pool_keep_their_own_places_in_the_order():
    scene, white, blue = fx.Scene(), block("white", (2, 1)), block("blue", (2, 1))
    first = scene.spawn(white, (1, 0), tint="red")
    scene.spawn(blue, (2, 0))
    scene.spawn(white, (3, 0), tint="lime")
    assert picture(scene, (4, 1))[0].argmax(axis=1).tolist() == [0, 2, 1, 1]
    first.depth = 1
    assert picture(scene, (4, 1))[0].argmax(axis=1).tolist() == [0, 0, 1, 1]


def test_drawing_one_layer_or_depth_range():
    scene = fx.Scene()
    for x, rank in enumerate([{"layer": "back"}, {"depth": 5}, {"depth": 10}]):
        scene.spawn(block("white", (1, 1)), (x, 0), **rank)

    def shown(**options):
        return np.flatnonzero(picture(scene, (3, 1), **options)[0, :, 0]).tolist()

    assert shown(layer="back") == [0]
    assert shown(layer=0) == [1, 2]
    assert shown(layer="none") == []
    assert shown(depth=(-math.inf, 10)) == [0, 1]
    assert shown(layer=0, depth=(10, math.inf)) == [2]


def test_y_up_gives_the_same_picture_from_mirrored_numbers():
    def frame(y_up):
        scene, flip = fx.Scene(1, y_up=y_up), np.array([1, -1 if y_up else 1])
        fire = scene.spawn(fx.load("campfire"), flip * (40, 10))
        fire.teleport(flip * (50, 90))
        scene.wind = flip * (20, 5)
        scene.advance(1)
        fire.douse(flip * (50, 70), 8)
        assert (fire.position, scene.wind) == (tuple(flip * (50, 90)), tuple(flip * (20, 5)))
        return picture(scene, SIZE, camera=flip * (3, 7))

    assert frame(True).any()
    assert (frame(True) == frame(False)).all()


def test_layers_have_offsets_delays_and_durations():
    effect = fx.Layers(
        layers=[
            block("red", (1, 1), duration=1, fade=0),
            block("blue", (1, 1), offset=(2, 0), delay=0.5, duration=1, fade=0),
        ]
    )
    scene, seen = fx.Scene(), []
    handle = scene.spawn(effect)
    for _ in range(4):
        seen.append((np.flatnonzero(picture(scene, (3, 1)).any(axis=2)).tolist(), handle.done))
        scene.advance(0.5)
    assert seen == [([0], False), ([0, 2], False), ([2], False), ([], True)]


@pytest.mark.parametrize("effect", [fx.Fire(delay=1, blend="copy"), fx.Plasma(delay=1)])
def test_an_effect_stopped_during_its_delay_never_shows(effect):
    scene = fx.Scene()
    handle = scene.spawn(effect, (4, 8))
    handle.stop()
    for _ in range(100):
        assert (picture(scene, (8, 8), (9, 9, 9)) == 9).all()
        scene.update(TICK)
    assert handle.done


def test_finished_effects_leave_nothing_behind():
    scene = fx.Scene()
    handle = scene.spawn(fx.Fire(duration=0.2, height=31), (-900, 0))
    picture(scene, (8, 8))
    pool = weakref.ref(handle._running.layers[0][0])
    scene.advance(3)
    assert handle.done
    handle.position, handle.intensity = (1, 1), 2
    handle.ignite()
    handle.stop()
    gc.collect()
    assert pool() is None
    assert len(scene) == 0


def test_clear():
    scene = mixed()
    assert len(scene) == 5
    scene.clear()
    assert len(scene) == 0
    assert not picture(scene, SIZE).any()


@pytest.mark.parametrize("value", [math.nan, -1, math.inf, "1", None])
def test_bad_numbers_name_their_field(value):
    scene, torch = fx.Scene(), fx.load("torch")
    handle = scene.spawn(torch)
    for name in "intensity", "scale", "fuel":
        with pytest.raises(fx.Error, match=name):
            setattr(handle, name, value)
    with pytest.raises(fx.Error, match="dt"):
        scene.update(value)
    with pytest.raises(fx.Error, match="radius"):
        handle.ignite((0, 0), value)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"effect": "torch"}, r"fx.load\('torch'\)"),
        ({"at": (1, math.nan)}, "position"),
        ({"at": 3}, "position"),
        ({"tint": "nope"}, "tint"),
        ({"layer": 1.5}, "layer"),
    ],
)
def test_a_bad_spawn_leaves_the_scene_empty(arguments, words):
    scene = fx.Scene()
    with pytest.raises(fx.Error, match=words):
        scene.spawn(**{"effect": fx.load("torch")} | arguments)
    assert len(scene) == 0


def test_fire_verbs_on_a_plasma_are_refused():
    with pytest.raises(fx.Error, match="ignite"):
        fx.Scene().spawn(fx.Plasma()).ignite()


@pytest.mark.parametrize("name", ["explosion", "campfire", "plasma"])
def test_a_team_colour_changes_the_hue_and_keeps_the_lightness(name):
    effect = fx.load(name)
    plain, blue, grey = (
        oklab(still(each, (200, 200), (100, 150), 0.3)).reshape(-1, 3)
        for each in (effect, effect.in_hue("dodgerblue"), effect.in_hue("grey"))
    )
    assert blue[:, 0].sum() == pytest.approx(plain[:, 0].sum(), rel=0.05)
    a, b = blue[:, 1:].sum(axis=0)
    assert math.degrees(math.atan2(b, a)) % 360 == pytest.approx(253, abs=15)
    assert np.abs(grey[:, 1:]).max() < 0.01
    with pytest.raises(fx.Error, match=r"in_hue.*not a colour"):
        effect.in_hue("bleu")
