"""Hidden layers, and running effects that take a new description."""

import numpy as np
import pytest
from helpers import TICK, block, noise_picture, over, places, started

import pyrefx as fx
from pyrefx.bake import framing, looping
from pyrefx.effects.particles.pool import ParticlePool

pytestmark = pytest.mark.kernels

BACK = noise_picture((240, 200)) // 4
CORNER = -120, -130
LOOK = {"tint": "#ffe0c0", "scale": 1.5, "intensity": 1.3, "at": (3.5, 7)}

ROCKETS = fx.Particles(rate=3, life=(0.4, 0.7), speed=90, jitter=(1, 1), on_death="stars")
STARS = fx.Particles(name="stars", burst=(5, 9), life=0.5, color="red", on_death="ash")
ASH = fx.Particles(name="ash", burst=2, life=0.4, delay=0.1, turbulence=20, color="blue")
SHOW = fx.Layers(layers=[ASH, ROCKETS, STARS])


def seen(scene):
    return over(BACK, scene, CORNER)


def same(one, other):
    return np.array_equal(seen(one), seen(other))


def other_than(effect):
    """Every layer differs, and those that end do so sooner."""
    layers = [
        part.updated(offset=(9, 9), duration=0.05 if part.ends else None) for part in effect.parts
    ]
    return fx.Layers(layers=effect.parts).updated(layers=layers)


def with_layer(effect, number, **changes):
    layers = list(effect.parts)
    layers[number] = layers[number].replace(**changes)
    return fx.Layers(layers=layers)


@pytest.mark.parametrize("name", fx.preset_names())
def test_a_changed_preset_is_as_if_it_had_always_been_so(name):
    effect = fx.load(name)
    for age in 0, 0.31, 2.9:
        scene, handle = started(other_than(effect), age, **LOOK)
        handle.change(effect)
        fresh, twin = started(effect, age, **LOOK)
        for _ in range(2):
            assert same(scene, fresh)
            assert (handle.count, handle.done) == (twin.count, twin.done)
            scene.advance(0.2)
            fresh.advance(0.2)


@pytest.mark.parametrize(
    "effect",
    [
        fx.Particles(rate=37.3, turbulence=30, even=True, prewarm=0.5, delay=0.3),
        fx.Particles(burst=(3, 9), interval=0.37, shape="trail"),
        fx.Particles(burst=9, interval=0.5, repeats=10**5, rate=2),
        fx.Particles(picture=np.eye(9, dtype=bool), rate=50),
        fx.Smoke(duration=100),
        with_layer(SHOW, 1, prewarm=1),
        fx.Fire(height=40, width=30, wind=20),
        fx.Fire(height=40, width=30, rate=24, delay=0.4, start="match"),
        fx.Fire(style="blur", size=(60, 50), wind=7.31),
        fx.Fire(style="scatter", size=(60, 50), flicker=0),
        fx.Weather(kind="rain", lightning=60),
        fx.Plasma(size=(40, 40)),
    ],
    ids=repr,
)
def test_an_old_effect_shows_the_same_particles_and_flames_after_a_change(effect):
    scene, handle = started(effect, 60.4)
    fresh, _ = started(effect, 60.4)
    for _ in range(3):
        handle.change(effect.updated(offset=(0, 1)))
        handle.change(effect)
        assert (seen(scene) != BACK).any()
        assert np.abs(seen(scene).astype(int) - seen(fresh)).mean() < 0.01
        scene.advance(0.13)
        fresh.advance(0.13)


def test_the_replay_is_as_long_as_the_memory_and_not_the_age(monkeypatch):
    scene, handle = started(SHOW)
    scene.simulation.clock.jump(72 * 3600 * 60)
    ticks, replay = set(), ParticlePool.replay
    monkeypatch.setattr(ParticlePool, "replay", lambda *all: ticks.add(all[2]) or replay(*all))
    handle.change(with_layer(SHOW, 2, color="green"))
    assert (0.7 + 0.5 + 0.5) * 60 <= len(ticks) <= 2 * 60
    assert handle.count > 10


def test_equal_layers_and_other_instances_run_on_untouched():
    trail, flame = fx.Particles(spacing=3, speed=0, life=9), fx.Fire(height=30)
    before, after = (fx.Layers(layers=[trail, each, *SHOW.parts]) for each in (block("red"), flame))
    scenes = []
    for first in before, after:
        scene, handle = started(first, 0.1)
        scene.spawn(after, (50, 20))
        handle.position = 0, -60
        scene.advance(1 + TICK)
        handle.change(after)
        scenes.append(scene)
    assert same(*scenes)


def test_a_changed_instance_joins_others_of_its_new_description():
    effect, scenes = fx.Layers(layers=[fx.Fire(height=30), *SHOW.parts]), []
    for first in other_than(effect), effect:
        scene, _ = started(effect, 0.35, at=(-50, 0))
        handle = scene.spawn(first, (50, 0))
        scene.advance(61 * TICK)
        handle.change(effect)
        scene.advance(0.2)
        scenes.append(scene)
    assert same(*scenes)
    assert len(scenes[0].simulation.pools) == 4


@pytest.mark.parametrize("order", [(0,), (2, 1, 0), (1, 2), (0, 1, 2, 0)])
def test_layers_may_be_added_removed_and_reordered(order):
    layers = fx.Fire(height=30), fx.Smoke(), block("green", (20, 20))
    scene, handle = started(fx.Layers(layers=layers), 1)
    handle.change(effect := fx.Layers(layers=[layers[number] for number in order]))
    assert same(scene, started(effect, 1)[0])


def test_the_draw_order_is_kept():
    scene, first = started(block("red"))
    scene.spawn(block("blue"))
    first.change(block("green", (8, 8)))
    assert seen(scene)[130, [120, 123]].tolist() == [[0, 0, 255], [0, 128, 0]]


def test_a_stopped_effect_stays_stopped_and_a_removed_one_gone():
    effect, scenes = fx.Layers(layers=[fx.Fire(height=30), fx.Smoke(), fx.Plasma(size=(9, 9))]), []
    for first in other_than(effect), effect:
        scene, handle = started(first, 1)
        handle.stop()
        scene.advance(0.2)
        handle.change(effect)
        scenes.append(scene)
    assert same(*scenes)
    handle.remove()
    handle.change(green := block("green"))
    assert handle.done
    handle.start()
    assert same(scene, started(green)[0])


def test_a_one_shot_that_ended_long_ago_stays_ended():
    _, handle = started(fx.load("explosion"), 30)
    handle.change(fx.load("explosion").replace(offset=(1, 1)))
    assert handle.done


@pytest.mark.parametrize("age", [1, 20])
def test_a_fire_stays_lit_or_out_as_the_game_left_it(age):
    for start, verb in ("cold", "ignite"), ("lit", "douse"):
        scene, handle = started(fire := fx.Fire(height=30, start=start))
        getattr(handle, verb)()
        scene.advance(age)
        for width in 30, 50:
            handle.change(fire.replace(width=width))
            assert (seen(scene) != BACK).any() == (verb == "ignite")


def test_a_drag_does_not_hurry_a_spreading_fire():
    _, handle = started(fire := fx.Fire(size=(200, 40), start="match", fuel=0.1), 4)
    alight = handle._running.layers[0][0].lit_fractions()[0]
    for step in range(10):
        handle.change(fire.replace(curl=step / 10))
    assert 0 < handle._running.layers[0][0].lit_fractions()[0] == alight < 0.5


def test_a_room_keeps_its_smoke_and_switches():
    door = {"kind": "door", "name": "door", "at": (8, 8)}
    room = fx.Room(size=(48, 48), sealed=True, fixtures=[{}, door, door | {"name": "hatch"}])
    _, handle = started(room, 9)
    handle.close("door")
    smoke = handle.density()
    handle.change(room.replace(buoyancy=10, palette="fire"))
    assert handle.density() == pytest.approx(smoke, rel=0.01)
    assert (handle.is_open("door"), handle.is_open("hatch")) == (False, True)
    handle.change(room.replace(pixel=4))
    assert handle.density() == pytest.approx(4 / 9 * smoke, rel=0.1)
    assert not handle.is_open("door")


def test_the_hour_and_attractors_that_the_game_has_set_are_kept():
    pulled = fx.Particles(speed=0, attractors=[{}])
    _, handle = started(effect := fx.Layers(layers=[fx.Daylight(), pulled]), 1)
    handle.hour = 3
    handle.attract((500, 0))
    handle.change(effect.replace(offset=(0, 1)))
    assert handle.hour == 3
    handle.change(pulled)
    assert places(handle)[:, 0].max() > 50


def test_a_bad_change_leaves_the_effect_as_it_was():
    scene, handle = started(SHOW, 1)
    with pytest.raises(fx.Error, match=r"change: expected an effect, such as fx.load\('torch'\)"):
        handle.change("torch")
    assert same(scene, started(SHOW, 1)[0])


def test_prewarm_runs_through_sub_emitters():
    warmed, handle = started(with_layer(SHOW, 1, prewarm=2))
    assert handle.count > 20
    assert same(warmed, started(SHOW, 2)[0])


@pytest.mark.parametrize(
    "layer",
    [fx.Fire(), fx.Smoke(), fx.Weather(kind="storm", ease=0), fx.Daylight(hour=0), fx.Light()],
    ids=repr,
)
def test_a_hidden_layer_has_no_influence_and_keeps_its_place(layer):
    burst = fx.Particles(burst=30)
    effect = fx.Layers(layers=[layer.replace(hidden=True), burst])
    plain = fx.Layers(layers=[block("transparent", (1, 1), duration=0, fade=0), burst])
    scenes = [started(each, 0.5)[0] for each in (effect, plain)]
    for scene in scenes:
        scene.spawn(fx.Daylight(hour=1))
    assert same(*scenes)
    assert framing.measure(effect).lifetime == framing.measure(plain).lifetime
    with pytest.raises(fx.Error, match="ends by itself"):
        looping.plan(effect, 0, None, 30)


@pytest.mark.parametrize("hidden", [(1,), (2,), (1, 2), (0,), (0, 2)])
def test_a_hidden_layer_still_sets_off_its_sub_emitters(hidden):
    effect = clear = SHOW
    for number in hidden:
        effect, clear = (
            with_layer(effect, number, hidden=True),
            with_layer(clear, number, opacity=0),
        )
    scene, handle = started(effect, 2)
    assert same(scene, started(clear, 2)[0])
    assert 0 < handle.count <= started(SHOW, 2)[1].count
    assert looping.plan(effect, 0, None, 30).count > 1
    handle.change(SHOW)
    assert same(scene, started(SHOW, 2)[0])


@pytest.mark.parametrize("options", [{}, {"loop": True}, {"trim": True}])
def test_an_effect_that_is_all_hidden_draws_nothing(tmp_path, options):
    effect = fx.Layers(layers=[*SHOW.parts, fx.Fire(), fx.filters.Glow()]).replace(hidden=True)
    scene, handle = started(effect, 1)
    handle.ignite()
    assert handle.done
    assert np.array_equal(seen(scene), BACK)
    assert fx.render(effect, tmp_path / "none.gif", **options)[0].exists()
