"""Births, sub-emitters and time, read from the sprites that a scene would draw."""

import math

import numpy as np
import pytest
from helpers import TICK, picture, places, started

import pyrefx as fx

pytestmark = pytest.mark.kernels


def run(scene, seconds, step):
    for _ in range(round(seconds / step)):
        scene.update(step)


@pytest.mark.parametrize(("rate", "births"), [(0.5, 5), (5000, 50_000)])
def test_rates_are_exact(rate, births):
    assert started(fx.Particles(rate=rate, life=20), 10)[1].count == pytest.approx(births, abs=1)


@pytest.mark.parametrize(("settings", "births"), [({"burst": 30}, 30), ({"rate": 3000}, 30)])
def test_a_10_ms_emitter_fires_once_under_100_ms_steps(settings, births):
    scene, handle = started(fx.Particles(duration=0.01, life=9, **settings))
    run(scene, 1, 0.1)
    assert handle.count == births


def test_timed_and_repeated_bursts():
    scene, handle = started(fx.Particles(burst=10, delay=0.5, interval=0.25, repeats=3, life=2))
    counts = []
    for _ in range(7):
        scene.advance(0.2)
        counts.append(handle.count)
    assert counts == [0, 0, 10, 20, 20, 30, 30]
    scene.advance(2)
    assert handle.done


def test_a_range_of_burst_sizes_includes_both_ends():
    effect = fx.Particles(burst=(2, 4))
    assert {started(effect, TICK, seed=seed)[1].count for seed in range(40)} == {2, 3, 4}


def test_no_births_are_saved_up_while_the_intensity_is_zero():
    scene, handle = started(fx.Particles(rate=60, life=99, speed=0, area=(50, 50)), 1)
    before = places(handle)
    handle.intensity = 0
    scene.advance(30)
    assert (places(handle) == before).all()
    handle.intensity = 2
    scene.advance(0.5)
    assert handle.count == len(before) + 60


@pytest.mark.parametrize("settings", [{"rate": 600}, {"spacing": 1}])
def test_a_moving_emitter_leaves_an_even_trail_but_none_across_a_jump(settings):
    scene, handle = started(fx.Particles(speed=0, life=9, **settings))
    for frame in range(1, 16):
        handle.position = 40 * frame, 0
        scene.update(1 / 15)
    assert np.diff(places(handle)[:, 0]) == pytest.approx(1, abs=0.01)
    assert handle.count == pytest.approx(600, abs=1)
    handle.teleport((2600, 0))
    scene.update(1 / 15)
    x = places(handle)[:, 0]
    assert not ((x > 601) & (x < 2599)).any()


def test_births_are_spread_through_the_tick():
    _, handle = started(fx.Particles(rate=600, speed=600, angle=0, life=9), 0.5)
    assert np.diff(places(handle)[:, 0]) == pytest.approx(-1, abs=0.01)


def test_a_call_emits_where_it_is_told():
    scene, handle = started(fx.Particles(rate=0, speed=0, life=1), 5, at=(3, 4))
    handle.emit(2)
    handle.emit(3000, at=(90_000, 7))
    scene.update(TICK)
    assert places(handle).tolist() == [[3, 4]] * 2 + [[90_000, 7]] * 3000
    scene.advance(2)
    assert (handle.count, handle.done) == (0, False)


def test_a_full_pool_drops_the_newcomers():
    scene, handle = started(fx.Particles(rate=60, capacity=10, speed=60, angle=0, life=1), 0.5)
    assert places(handle)[:, 0] == pytest.approx(np.arange(30, 20, -1))
    scene.advance(0.9)
    assert handle.count == 10


def test_prewarming_equals_having_run():
    effect = fx.Particles(rate=50, gravity=(0, 40), jitter=(1, 1), life=(1, 2))
    assert (
        places(started(effect.replace(prewarm=3), 0.5)[1]) == places(started(effect, 3.5)[1])
    ).all()


def test_stop_lets_the_living_finish():
    scene, handle = started(fx.Particles(rate=60, life=1), 2)
    handle.stop()
    scene.advance(0.5)
    assert handle.count == pytest.approx(30, abs=1)
    scene.advance(0.6)
    assert handle.done


@pytest.mark.parametrize(
    ("source", "inside", "spread"),
    [
        ("point", lambda x, y: (x == 0) & (y == 0), 0),
        ("line", lambda x, y: (abs(x - 2 * y) < 1e-3) & (abs(x) <= 20), 40 / math.sqrt(12)),
        ("rectangle", lambda x, y: (abs(x) <= 20) & (abs(y) <= 10), 40 / math.sqrt(12)),
        ("disc", lambda x, y: np.hypot(x / 20, y / 10) <= 1.0001, 10),
        ("ring", lambda x, y: abs(np.hypot(x / 20, y / 10) - 1) < 1e-4, 20 / math.sqrt(2)),
    ],
)
def test_sources_are_filled_evenly(source, inside, spread):
    area = None if source == "point" else (40, 20)
    x, y = places(started(fx.Particles(burst=20_000, source=source, area=area, speed=0), TICK)[1]).T
    assert inside(x, y).all()
    assert (x.mean(), y.mean(), x.std(), y.std()) == pytest.approx(
        (0, 0, spread, spread / 2), abs=0.3
    )


@pytest.mark.parametrize(
    ("angle", "expected"), [((0, 360), [0, 90, 180, -90]), ((-90, 0), [-90, -60, -30, 0])]
)
def test_an_even_fan(angle, expected):
    x, y = places(started(fx.Particles(burst=4, even=True, angle=angle, speed=10, life=2), 1)[1]).T
    assert x + 1j * y == pytest.approx(10 * np.exp(1j * np.radians(expected)), abs=1e-3)


def test_outward_from_a_ring():
    effect = fx.Particles(burst=50, source="ring", area=(20, 20), outward=True, speed=5, life=2)
    assert np.hypot(*places(started(effect, 1)[1]).T) == pytest.approx(15, abs=1e-3)


def test_a_picture_crumbles_into_its_own_pixels():
    art = np.random.default_rng(1).integers(1, 256, (9, 12, 4), np.uint8)
    art[..., 3] = 255 * (art[..., 3] > 100)
    scene, _ = started(fx.Particles(picture=art, speed=0), TICK, at=(6, 4))
    assert (picture(scene, (12, 9), (0, 0, 0, 0)) == art * (art[..., 3:] > 0)).all()


@pytest.mark.parametrize(("space", "x"), [("world", 0), ("local", 50)])
def test_space(space, x):
    _, handle = started(fx.Particles(burst=1, speed=0, space=space), 0.1)
    handle.position = 50, 0
    assert places(handle).tolist() == [[x, 0]]


def test_inherited_velocity():
    scene, handle = started(fx.Particles(burst=1, speed=0, inherit=0.5, life=9))
    handle.position = 2, 0
    scene.update(TICK)
    scene.advance(1 - TICK)
    assert places(handle)[0] == pytest.approx((60, 0), abs=1e-3)


@pytest.mark.parametrize(
    ("event", "x"), [("on_birth", 0), ("on_death", 25.5), ("on_collision", 40)]
)
def test_a_sub_emitter_bursts_where_it_happened(event, x):
    life = 0.255 if event == "on_death" else 1
    parent = fx.Particles(
        burst=2,
        speed=100,
        angle=0,
        life=life,
        bounds=(-9, -9, 40, 9),
        tints=["red"],
        **{event: "child"},
    )
    child = fx.Particles(name="Child", burst=3, speed=0, life=3, inherit_tint=True)
    scene, handle = started(fx.Layers(layers=[child, parent]), 1.5)
    assert places(handle) == pytest.approx(np.array([[x, 0]] * 6), abs=0.05)
    assert picture(scene, (50, 1)).max(axis=1).tolist() == [[255, 0, 0]]
    scene.advance(2)
    assert handle.done


def chain(length, burst=1):
    layers = [
        fx.Particles(name=f"n{i}", burst=burst, life=1, on_birth=f"n{i + 1}") for i in range(length)
    ]
    return fx.Layers(layers=[*layers, fx.Particles(name=f"n{length}", burst=burst, life=1)])


def test_a_runaway_chain_is_bounded():
    assert started(chain(4, burst=1000), 0.05)[1].count == 1000 + 4 * 100_000


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: fx.Particles(name="a", on_death="A"), "names itself"),
        (
            lambda: fx.Layers(layers=[fx.Particles(name=a, on_death=b) for a, b in ("ab", "ba")]),
            "circle",
        ),
        (
            lambda: fx.Layers(
                layers=[fx.Particles(on_death="spalsh"), fx.Particles(name="splash")]
            ),
            "Did you mean 'splash'",
        ),
        (lambda: fx.Particles(on_death="x").prepare(), "on_death: no layer"),
        (lambda: chain(5), "may be 4 long"),
        (lambda: fx.Particles(rate=1e7, life=1), "limit of 4,000,000"),
        (lambda: fx.Particles(burst=10**9), "burst"),
        (lambda: fx.Particles(life=0), "life"),
        (lambda: fx.Particles(life=math.nan), "life"),
        (lambda: fx.Particles(burst=1, interval=0), "interval"),
        (lambda: fx.Particles(size=(8, 0)), r"size: a range .*curve = "),
        (lambda: fx.Particles(life=fx.Curve(1, 2)), "cannot be a curve"),
        (lambda: fx.Curve(1, 2, times=(0.5, 0.2)), "times"),
        (lambda: fx.Particles(color="oragne"), "Did you mean 'orange'"),
        (lambda: fx.Particles(texture=["##", "#"]), "texture: row 2"),
        (lambda: fx.Particles(texture=["###"], frames=(2, 1)), "frames"),
        (lambda: fx.Particles(shape="sprite"), "texture"),
        (lambda: started(fx.Particles())[1].emit(10**8), "count"),
        (lambda: started(fx.Fire())[1].emit(1), "emit"),
    ],
)
def test_bad_particles(make, words):
    with pytest.raises(fx.Error, match=words):
        make()


def test_survivors_keep_their_order_and_memory_follows_the_living():
    effect = fx.Particles(rate=6000, speed=600, angle=0, life=(-30, 3))
    _, handle = started(effect, 6)
    assert (np.diff(places(handle)[:, 0]) < 0).all()
    store = handle._running.layers[0][0]._store
    headers = store.headers[: store.free_list["high_water"][0]]
    assert 0 < np.count_nonzero(headers["slot"] == 0) * 16 < handle.count + 200


def test_a_removed_instance_gives_its_memory_back_and_disturbs_no_other():
    effect, scene = fx.Particles(rate=900, life=1), fx.Scene(1)
    kept = scene.spawn(effect, seed=5)
    for _ in range(40):
        other = scene.spawn(effect)
        scene.advance(0.25)
        other.remove()
    alone = fx.Scene()
    reference = alone.spawn(effect, seed=5)
    alone.advance(10)
    assert (places(kept) == places(reference)).all()
    assert len(kept._running.layers[0][0]._store.chunks) < 40


def test_slow_motion_is_smooth_a_million_pixels_out():
    scene, handle = started(fx.Particles(burst=1, speed=60, angle=0, life=9), 0.5, at=(1e6, -1e6))
    path = []
    for _ in range(60):
        scene.update(0.1 / 144)
        path.append(places(handle)[0, 0])
    assert np.diff(path) == pytest.approx(6 / 144, abs=0.005)


@pytest.mark.parametrize("name", ["fireworks", "explosion", "snow"])
def test_one_seed_gives_one_picture_at_any_frame_rate(name):
    def frame(rate):
        scene, _ = started(fx.load(name), at=(150, 200))
        run(scene, 0.5 if name == "explosion" else 2, 1 / rate)
        return picture(scene, (300, 300))

    assert frame(60).any()
    assert (frame(30) == frame(60)).all()
    assert (frame(144) == frame(60)).all()


@pytest.mark.parametrize(
    "look",
    [
        {"shape": "pixel"},
        {"shape": "line"},
        {"shape": "puff", "spin": 9},
        {"shape": "glow", "size": (9, 40), "blend": "add", "opacity": 0.02},
    ],
)
def test_one_thread_and_several_give_one_picture(look):
    def frame(threads):
        fx.set_threads(threads)
        effect = fx.Particles(
            rate=90_000, area=(900, 700), turbulence=9, color=["red", "#00f8"], **look
        )
        return picture(started(effect, 0.6, at=(400, 300))[0], (800, 600))

    try:
        assert (frame(1) == frame(2)).all()
    finally:
        fx.set_threads(None)


def test_off_screen_effects_go_on():
    scene, boom = started(fx.load("explosion"), at=(-5000, 0))
    scene.spawn(fx.Particles(angle=0, speed=50), (-20, 4))
    for _ in range(120):
        scene.update(TICK)
        frame = picture(scene, (8, 8))
    assert boom.done
    assert frame.any()
