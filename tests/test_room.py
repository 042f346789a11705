import numpy as np
import pytest
from helpers import TICK, picture, started
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from plain_room import PlainRoom

import pyrefx as fx
from pyrefx.effects.room import grid, pressure
from pyrefx.effects.room.grid import Field

pytestmark = pytest.mark.kernels

FIRE = fx.Fixture(name="fire", at=(30, 72), size=(10, 6), smoke=120)
DOOR = fx.Fixture(kind="door", name="door", at=(61, 50), size=(2, 56), on=False)


def two_rooms(*fixtures, **settings):
    walls = np.ones((40, 61), bool)
    walls[1:-1, 1:-1], walls[:, 30] = False, True
    return fx.Room(**{"walls": walls, "tile": 2, "fixtures": [FIRE, *fixtures]} | settings)


def air_of(handle):
    pool, slot = handle._running.layers[0]
    return pool.air(slot)


def smoke_of(handle):
    return air_of(handle).cells(Field.SMOKE)


def test_a_step_matches_plain_numpy_and_scipy():
    fan = fx.Fixture(kind="fan", at=(90, 30), velocity=(-40, 10))
    vent = fx.Fixture(kind="vent", at=(100, 1), size=(12, 2))
    scene, handle = started(two_rooms(DOOR.replace(on=True), fan, vent, weight=9, clearing=0.1), 4)
    air = air_of(handle)
    for _ in range(2):
        plain = PlainRoom(air, "splu", seed=handle._running.layers[0][0].instances["seed"][0])
        before = plain.v.copy()
        plain.step()
        scene.update(TICK)
        for name in "smoke", "heat":
            assert air.cells(Field[name.upper()]) == pytest.approx(
                getattr(plain, name)[3:-3, 3:-3], abs=2e-5
            )
        assert (
            np.abs(air.cells(Field.V) - plain.v[3:-3, 3:-3]).max()
            < 0.1 * np.abs(plain.v - before).max()
        )


def test_a_sealed_room_holds_all_that_was_emitted():
    assert started(two_rooms(), 30)[1].density() == pytest.approx(120 * 30, rel=0.002)
    assert started(fx.Room(size=(60, 80), sealed=True, fixtures=[FIRE]), 30)[
        1
    ].density() == pytest.approx(3600, rel=0.002)


@pytest.mark.parametrize("diagonal", [False, True])
def test_nothing_crosses_a_one_cell_wall(diagonal):
    y, x = np.mgrid[:40, :61]
    wall = 25 + y * diagonal - x
    fan = fx.Fixture(kind="fan", at=(36, 30), size=(20, 30), velocity=(9000, 0))
    scene, handle = started(fx.Room(walls=wall == 0, tile=2, sealed=True, fixtures=[FIRE, fan]), 10)
    handle.stir((-10, 0), (9000, -9000), 40)
    scene.advance(5)
    assert smoke_of(handle)[wall == 1].max() > 0.01
    assert not smoke_of(handle)[wall <= 0].any()


def test_a_layer_forms_at_the_ceiling_and_descends():
    scene, handle = started(
        fx.Room(size=(200, 100), sealed=True, fixtures=[FIRE.replace(at=(100, 92))]), 6
    )
    depths = []
    for _ in range(3):
        rows = 0
        for _ in range(80):
            scene.advance(0.1)
            rows += smoke_of(handle).mean(axis=1)
        assert rows[:15].mean() > 3 * rows[-15:].mean()
        depths.append(np.count_nonzero(rows / 80 > 0.06))
    assert depths[0] + 3 < depths[1] < depths[2] - 3


def test_smoke_reaches_the_next_room_only_once_the_door_opens():
    scene, handle = started(two_rooms(DOOR), 10, at=(61, 40))
    assert handle.density((20, 10)) > 0.1
    assert not smoke_of(handle)[:, 31:].any()
    handle.open("door")
    scene.advance(12)
    assert handle.is_open("door")
    assert smoke_of(handle)[:, 31:].sum() > 0.1 * smoke_of(handle).sum()
    handle.close("door")
    scene.update(TICK)
    shut_in = smoke_of(handle)[:, 31:].sum()
    scene.advance(3)
    assert smoke_of(handle)[:, 31:].sum() == pytest.approx(shut_in, rel=1e-3)


def test_a_timed_vent_lets_smoke_out_and_a_source_can_be_turned_off():
    vents = [
        fx.Fixture(kind="vent", at=at, size=size, on=False, switches=[5])
        for at, size in (((30, 1), (16, 2)), ((1, 70), (2, 12)))
    ]
    scene, handle = started(two_rooms(*vents), 4)
    handle.close("fire")
    scene.advance(0.9)
    assert handle.density() == pytest.approx(480, rel=0.002)
    scene.advance(15)
    assert handle.density() < 240


def test_a_timed_opening_leaves_an_opened_door_open():
    scene, handle = started(two_rooms(DOOR.replace(switches=[1, 2])))
    handle.open("door")
    scene.advance(1.5)
    assert handle.is_open("door")
    scene.advance(1)
    assert not handle.is_open("door")


@pytest.mark.parametrize("push", ["fan", "stir", "wind"])
def test_fans_stirring_and_wind_move_the_smoke(push):
    fan = fx.Fixture(kind="fan", name="fan", at=(50, 40), size=(50, 30), velocity=(40, 0), on=False)
    blob = fx.Fixture(at=(50, 40), heat=0, switches=[0.2])
    scene, handle = started(fx.Room(size=(160, 80), swirl=0, fixtures=[fan, blob]), 1, at=(80, 40))
    if push == "fan":
        handle.open("fan")
    elif push == "stir":
        handle.stir((50, 40), (90, 0), 25)
    scene.wind = 200 * (push == "wind"), 0
    scene.advance(1)
    assert np.average(np.arange(80) * 2 + 1, weights=smoke_of(handle).sum(axis=0)) > 62


@given(
    st.integers(1, 90), st.integers(1, 90), st.floats(0, 0.45), st.booleans(), st.integers(0, 99)
)
def test_projection_cuts_divergence_by_the_stated_factor(rows, columns, crowding, sealed, seed):
    random = np.random.default_rng(seed)
    walls = random.random((rows, columns)) < crowding
    walls[:, columns // 2], walls[0] = True, False
    air = air_of(started(fx.Room(walls=walls, pixel=1, sealed=sealed, fixtures=[]))[1])
    for field, opening in (Field.U, Field.OPEN_X), (Field.V, Field.OPEN_Y):
        air.fields[field] = air.fields[opening] * random.normal(0.1, 0.1, air.plan.field_length)

    def divergence():
        u, v = (
            grid.cells(air.fields[field], air.plan.levels[0], 1) for field in (Field.U, Field.V)
        )
        return np.linalg.norm((u[1:-1, 2:] - u[1:-1, 1:-1] + v[2:, 1:-1] - v[1:-1, 1:-1])[~walls])

    before = divergence()
    pressure.project.run(air.fields, air.plan.levels)
    assert divergence() <= before / 30


def test_it_stays_bounded_for_100_000_steps():
    fan = fx.Fixture(kind="fan", at=(20, 10), velocity=(9000, 9000))
    effect = fx.Room(
        size=(40, 32),
        sealed=True,
        swirl=1,
        drag=0,
        cooling=0,
        buoyancy=5000,
        fixtures=[fan, fx.Fixture(smoke=1, heat=99)],
    )
    _, handle = started(effect, 100_000 * TICK)
    air = air_of(handle)
    assert air.steps == 100_000
    assert np.abs(air.fields[[Field.U, Field.V]]).max() < 3
    assert np.abs(air.fields[Field.HEAT]).max() <= 8
    assert handle.density() == pytest.approx(100_000 * TICK, rel=0.02)


def test_walls_in_each_form_and_how_they_are_drawn(tmp_path):
    text = ["###", "#..", "###"]
    array = np.array([[letter == "#" for letter in row] for row in text])
    Image.fromarray(~array).save(tmp_path / "black-on-white.png")
    door = fx.Fixture(kind="door", at=(10, 6), size=(4, 4), on=False)
    typed, tiles = "\n  " + "\r\n  ".join(text), array * np.uint8(5)
    for walls in text, typed, array, tiles, tiles.tolist(), tmp_path / "black-on-white.png":
        effect = fx.Room(walls=walls, tile=4, wall_color="red", door_color="blue", fixtures=[door])
        frame = picture(started(effect, at=(6, 6))[0], (12, 12))
        assert ((frame[..., 0] == 255) == array.repeat(4, 0).repeat(4, 1)).all()
        assert (frame[4:8, 8:] == (0, 0, 255)).all()


def test_density_follows_position_scale_and_y_up():
    scene = fx.Scene(1, y_up=True)
    handle = scene.spawn(two_rooms(), (1000, 500), scale=2)
    scene.advance(0.2)
    assert handle.density((1000 + 2 * (30 - 61), 500 - 2 * (72 - 40))) > 0.3
    assert (
        handle.density((1000 + 2 * (30 - 61), 500 + 2 * (72 - 40))) == handle.density((0, 0)) == 0
    )


def test_stop_fades_it_out():
    scene, handle = started(two_rooms(fade=1), 1)
    handle.stop()
    scene.advance(0.9)
    assert handle.density() == pytest.approx(120, rel=0.002)
    scene.advance(0.2)
    assert handle.done


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: fx.Room(walls=["###", "#.", "###"]), "walls: row 2: is 2 long, but row 1 is 3"),
        (lambda: fx.Room(walls=["#x#"]), "walls: row 1"),
        (lambda: fx.Room(walls=["##", "##"], tile=20), "inside a wall"),
        (
            lambda: two_rooms(fx.Fixture(at=(61, 40), size=(1, 9))),
            "number 2: at: the source is inside a wall",
        ),
        (lambda: two_rooms(fx.Fixture(at=(500, 40))), "outside the room"),
        (lambda: fx.Room(size=(8000, 8000), pixel=1), "limits"),
        (lambda: started(two_rooms(DOOR))[1].open("dor"), "Did you mean 'door'"),
        (lambda: started(fx.Smoke())[1].density(), "density"),
    ],
)
def test_bad_rooms(make, words):
    with pytest.raises(fx.Error, match=words):
        make()
