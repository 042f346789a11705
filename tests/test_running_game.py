"""What a running game does and a demonstration does not: hit-stops, new colours, empty art."""

import gc
import tracemalloc
import weakref

import hosts
import numpy as np
import pygame
import pytest
from helpers import ROOT, TICK, picture, places, started
from PIL import Image

import pyrefx as fx
from pyrefx import filters
from pyrefx.composite import TYPES

pytestmark = pytest.mark.kernels

SIZE, MIDDLE = (64, 64), (32, 32)
INDICES = np.arange(64, dtype=np.uint8).reshape(8, 8)
DOTS = {"speed": 0, "size": 2, "color": ["white"]}
BURST = fx.Particles(burst=5, life=1, speed=60, size=2, color=["white"])
TRIGGER = fx.Particles(burst=1, speed=0, hidden=True, on_birth="spark")


def lit(scene):
    """The x and y of the top left of what shows."""
    rows, columns = np.nonzero(picture(scene, SIZE).any(axis=2))
    return (columns.min(), rows.min()) if len(rows) else None


# Hit-stops


@pytest.mark.parametrize("phase", [0, 0.3, 0.99])
@pytest.mark.parametrize(
    "effect",
    [
        BURST,
        BURST.replace(space="local"),
        fx.Particles(rate=3, shape="line"),
        fx.Particles(burst=3000, shape="glow"),
        fx.Particles(burst=1, life=0.001),
        fx.Layers(layers=[TRIGGER, BURST.replace(name="spark")]),
        fx.Smoke(),
        fx.Fire(),
        fx.Fire(rate=15),
        fx.Room(size=(40, 40)),
        fx.Plasma(),
        filters.Flash(),
        "hit-spark",
        "muzzle-flash",
    ],
    ids=str,
)
def test_what_is_spawned_while_time_stands_still_shows_and_then_plays_as_ever(effect, phase):
    effect = fx.load(effect) if isinstance(effect, str) else effect
    drawn, undrawn = fx.Scene(1), fx.Scene(1)
    for scene in drawn, undrawn:
        scene.advance((10 + phase) * TICK)
        scene.spawn(effect, MIDDLE)
    frozen = picture(drawn, SIZE)
    drawn.update(0)
    assert frozen.any() and np.array_equal(picture(drawn, SIZE), frozen)
    for scene in drawn, undrawn:
        scene.update(0.1)
    assert np.array_equal(picture(drawn, SIZE), picture(undrawn, SIZE))


def test_a_burst_shows_where_it_is_born_and_a_delayed_one_does_not():
    scene, handle = started(BURST, at=(10, 20))
    assert lit(scene) == (9, 19) and handle.count == 0
    handle.teleport((40, 30))
    assert lit(scene) == (39, 29)
    assert lit(started(BURST.replace(delay=0.1), at=MIDDLE)[0]) is None


def test_emitted_particles_show_at_once_beside_the_older_ones_and_are_born_once():
    scene, handle = started(fx.Particles(rate=0, life=9, **DOTS))
    handle.emit(70, (40, 40))
    scene.update(0.5)
    handle.emit(3, (10, 20))
    scene.update(0)
    shown = picture(scene, SIZE).any(axis=2)
    assert shown[19:21, 9:11].all() and shown[39:41, 39:41].all() and shown.sum() == 8
    scene.update(TICK)
    assert handle.count == 73


def test_births_set_off_their_sub_emitters_during_a_hit_stop():
    layers = [
        TRIGGER.replace(offset=(-10, 0)),
        TRIGGER.replace(offset=(10, 0)),
        fx.Particles(name="spark", burst=1, offset=(0, 5), on_birth="glint", **DOTS),
        fx.Particles(name="glint", burst=70, offset=(0, 5), **DOTS),
    ]
    scene, handle = started(fx.Layers(layers=layers), at=MIDDLE)
    frozen = picture(scene, SIZE)
    assert frozen.any(axis=2).sum() == 4 * 4 and handle.count == 0
    scene.update(TICK)
    assert np.array_equal(picture(scene, SIZE), frozen) and handle.count == 2 + 140
    handle.emit(1, (32, 10))
    assert picture(scene, SIZE).any(axis=2).sum() == 8 * 4


def test_a_burst_that_is_started_again_shows_at_once():
    scene, handle = started(BURST.replace(speed=6000), 0.5, MIDDLE)
    assert lit(scene) is None
    handle.start()
    assert lit(scene) == (31, 31)


def test_opengl_shows_a_spawn_at_once():
    with hosts.opened(hosts.Moderngl) as host:
        scene, _ = started(BURST, at=MIDDLE)
        assert (host.show(scene)[31:33, 31:33] == 255).all()
        scene.add(INDICES)  # the scene is now sent as the CPU's picture
        assert (host.show(scene)[31:33, 31:33] == 255).all()


# Short lives


@pytest.mark.parametrize("fps", [24, 30, 60, 75, 144])
@pytest.mark.parametrize("life", [TICK, 0.004])
def test_one_brief_particle_a_tick_is_one_in_every_frame(fps, life):
    effect = fx.Particles(rate=60, life=life, **DOTS | {"opacity": fx.Curve(1, 0)})
    scene, handle = started(effect, 1, MIDDLE)
    for _ in range(30):
        scene.update(1 / fps)
        assert len(places(handle)) == 1
        assert picture(scene, SIZE).max() == pytest.approx(128, abs=1)  # halfway through its fade


@pytest.mark.parametrize("phase", [0, 0.5])
@pytest.mark.parametrize("shape", ["block", "line", "puff"])
def test_a_brief_burst_shows_for_one_tick(shape, phase):
    scene = fx.Scene(1)
    scene.advance(phase * TICK)
    scene.spawn(fx.Particles(burst=4, life=0.002, shape=shape, color=["white"]), MIDDLE)
    shown = [scene.update(TICK) or lit(scene) is not None for _ in range(3)]
    assert shown == [True, False, False]


# Sub-emitters


@pytest.mark.parametrize("space", ["world", "local"])
@pytest.mark.parametrize("scale", [1, 2])
def test_a_sub_emitter_is_offset_from_its_event(space, scale):
    layers = [
        fx.Particles(burst=1, life=0.1, speed=0, offset=(2, 0), on_death="child"),
        fx.Particles(name="child", burst=1, life=1, speed=0, offset=(7, -3), space=space),
    ]
    _, handle = started(fx.Layers(layers=layers), 0.5, (20, 30), scale=scale)
    assert places(handle).tolist() == [[20 + 9 * scale, 30 - 3 * scale]]


# Memory


@pytest.fixture
def no_collector():
    gc.collect()
    gc.disable()
    yield
    gc.enable()


NEEDS = {
    "cycle": {"picture": INDICES},
    "recolor": {"swap": {"red": "blue"}},
    "palette-lock": {"palette": ["red", "blue"]},
}


@pytest.mark.parametrize("kind", TYPES)
def test_an_effect_is_freed_without_the_cycle_collector(kind, no_collector):
    scene = fx.Scene(1)
    effect = TYPES[kind](about="unlike any other", **NEEDS.get(kind, {}))
    handle = scene.spawn(effect)
    scene.update(0.1)
    picture(scene, SIZE)
    held = [weakref.ref(each) for each in (effect, *effect.plans(), handle._running.layers[0][0])]
    handle.remove()
    del effect, handle
    assert [each() for each in held] == [None] * 3


def test_actors_and_transitions_are_freed_without_the_cycle_collector(no_collector):
    scene, transition = fx.Scene(1), fx.Transition(kind="burn")
    actor = scene.add(INDICES + 7)
    transition.draw(np.zeros((8, 8, 3), np.uint8), "red", "blue", 0.5)
    held = [weakref.ref(each) for each in (actor, actor.sheet, transition, transition._plan())]
    actor.remove()
    del actor, transition
    assert [each() for each in held] == [None] * 4


def test_large_rings_of_many_colours_share_their_texture():
    def ring(color):
        size = fx.Curve(9, 128)
        return fx.Particles(burst=1, life=1, shape="ring", speed=0, size=size, color=[color])

    scene, _ = started(ring("white"), at=(-999, 0))
    tracemalloc.start()
    for level in range(12):
        scene.spawn(ring((200, 100, level)), MIDDLE)
    used = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert used < 1 << 20
    scene.update(0.1)
    assert set(map(tuple, picture(scene, SIZE).reshape(-1, 3))) == {(0, 0, 0), (200, 100, 11)}


@pytest.mark.parametrize(
    "layer",
    [
        lambda: fx.Fire(size=(8192, 8192)),
        lambda: fx.Plasma(size=(8192, 8192)),
        lambda: fx.Room(size=(2048, 2048), pixel=2),
    ],
    ids=["fire", "plasma", "room"],
)
def test_too_many_large_boxes_are_refused(layer):
    with pytest.raises(fx.Error, match="past the limit of 1,024 MB"):
        fx.Layers(layers=[layer()] * 64)


def test_a_file_stops_loading_pictures_at_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr("pyrefx.engine.memory_budget.MAX_BYTES", 2 * 12 * 64 * 64)
    Image.new("RGBA", (64, 64), "red").save(tmp_path / "a.png")
    layer = '[[layers]]\ntype = "particles"\ntexture = "a.png"\n'
    (tmp_path / "many.toml").write_text("version = 1\n" + layer * 64)
    with pytest.raises(fx.Error, match=r"many\.toml: layers: number 3: .* past the limit"):
        fx.load(tmp_path / "many.toml")
    shared = fx.Particles(texture=tmp_path / "a.png")
    assert len(fx.Layers(layers=[shared] * 64).parts) == 64


# Empty art

EMPTY = {
    "clear surface": pygame.Surface((8, 8), pygame.SRCALPHA),
    "no surface": pygame.Surface((0, 0)),
    "thin surface": pygame.Surface((8, 0), depth=8),
    "clear array": np.zeros((8, 8, 4), np.uint8),
    "no array": np.zeros((0, 8, 4), np.uint8),
    "no image": Image.new("RGBA", (0, 0)),
}
NO_CELLS = {"no rows": [], "no columns": [[]], "no mask": pygame.Mask((0, 0))}


def unchanged(scene):
    for _ in range(2):
        scene.update(0.1)
    return (picture(scene, SIZE, (9, 90, 200)) == (9, 90, 200)).all()


@pytest.mark.parametrize("art", EMPTY.values(), ids=EMPTY)
def test_empty_art_shows_nothing(art):
    scene = fx.Scene(1)
    crumbs = scene.spawn(fx.Particles(picture=art), MIDDLE)
    scene.spawn(fx.Particles(picture=art, rate=50), MIDDLE).emit(5)
    scene.spawn(fx.Particles(texture=art, frames=(2, 2)), MIDDLE)
    scene.spawn(fx.Smoke(texture=art), MIDDLE)
    scene.spawn(fx.Fire(picture=art), MIDDLE).ignite()
    scene.spawn(fx.Cycle(picture=art), MIDDLE)
    scene.spawn(fx.Cycle(picture=art, palette="fire"), MIDDLE)
    scene.spawn(fx.Grass(overlay=art))
    scene.spawn(filters.Warp(picture=art), MIDDLE)
    scene.spawn(fx.Shadows())
    scene.add(art, MIDDLE)
    scene.add(fx.SpriteSheet.load(art), MIDDLE)
    scene.add(fx.SpriteSheet.load(art, (4, 4), margin=1), MIDDLE)
    scene.add(fx.SpriteSheet.load(art, grid=(2, 2), tags={"walk": [2, 3]}), MIDDLE, "walk")
    scene.sprites = [] if isinstance(art, Image.Image) else [(art, MIDDLE)]
    assert unchanged(scene) and crumbs.done
    for effect in fx.Water(texture=art), fx.Room(walls=art):
        handle = scene.spawn(effect)
        unchanged(scene)
        assert not handle.done


@pytest.mark.parametrize("mask", (EMPTY | NO_CELLS).values(), ids=EMPTY | NO_CELLS)
def test_an_empty_mask_covers_nothing(mask):
    scene = fx.Scene(1)
    scene.spawn(fx.Water(mask=mask, texture="ripples"))
    scene.spawn(fx.Grass(mask=mask))
    assert unchanged(scene)
    scene.set_solids(mask)
    falling = scene.spawn(fx.Particles(burst=1, life=1, solids=True, collide="die"))
    scene.spawn(fx.Weather(roofs=mask, ease=0, volume=0))
    assert not unchanged(scene) and falling.count == 1


# Misspelt attributes


def test_a_misspelt_attribute_is_refused_with_a_suggestion():
    tilemap = fx.TileMap.from_array([[0]], INDICES, 8)
    for thing, wrong, right in (
        (fx.Scene(), "wnid", "wind"),
        (fx.World(tilemap), "huor", "hour"),
        (tilemap, "backgrund", "background"),
        (tilemap.layers[0], "visable", "visible"),
        (fx.Palette(["red"]), "colours", "colors"),
        (fx.Camera((0, 0, 9)), "traget", "target"),
        (fx.Transition().start(picture(tilemap, SIZE)), "progres", "progress"),
    ):
        with pytest.raises(fx.Error, match=f"no attribute '{wrong}'. Did you mean '{right}'") as e:
            setattr(thing, wrong, 1)
        assert isinstance(e.value, AttributeError) and not hasattr(thing, wrong)


def test_a_map_object_refuses_any_attribute():
    item = fx.TileMap.load(ROOT / "tests/files/meadow.tmx").objects[0]
    for name in "visible", "visable":
        with pytest.raises(AttributeError, match=name):
            setattr(item, name, False)


def test_a_games_own_subclass_can_set_anything():
    class Level(fx.Scene):
        pass

    class Boss(Level):
        pass

    for level in Level(), Boss():
        level.score, level.wind = 7, (3, 0)
        assert level.score == 7 and level.wind == (3, 0)
