"""A scene that reloads effects when their files are saved."""

import gc
import itertools
import os
import shutil

import numpy as np
import pytest
from helpers import ROOT, picture, started
from PIL import Image, ImageFont

import pyrefx as fx
from pyrefx.core import files
from pyrefx.scene import hot_reload

DOT = 'version = 1\ntype = "particles"\nburst = 1\nspeed = 0\nlife = 99\nsize = 4\n'
RED, GREEN, BLUE = [255, 0, 0], [0, 255, 0], [0, 0, 255]
_saves = itertools.count(1)


@pytest.fixture(autouse=True)
def at_every_update(monkeypatch, tmp_path):
    monkeypatch.setattr(hot_reload, "INTERVAL", 0)
    monkeypatch.chdir(tmp_path)


def save(path, content):
    if isinstance(content, str):
        path.write_text(content)
    else:
        Image.new("RGB", (4, 4), tuple(content)).save(path)
    os.utime(path, (next(_saves),) * 2)
    return path


def colour(scene, x=0):
    scene.update(0.05)
    return picture(scene, (1, 1), camera=(x, 0))[0, 0].tolist()


def watched(effect, **options):
    scene, handle = started(effect)
    scene.watch(**options)
    return scene, handle


def test_running_instances_and_later_spawns_take_the_saved_version(tmp_path, monkeypatch):
    save(tmp_path / "dot.toml", DOT + 'color = "red"')
    scene, handle = watched(dot := fx.load("dot.toml"))
    moved = dot.replace(offset=(20, 0))
    assert colour(scene) == RED
    monkeypatch.chdir(ROOT)
    save(tmp_path / "dot.toml", DOT + 'color = "lime"')
    assert colour(scene) == GREEN
    scene.spawn(dot, (10, 0))
    scene.spawn(moved)
    scene.spawn(fx.Layers(layers=[dot]), (30, 0))
    assert [colour(scene, x) for x in (10, 20, 30)] == [GREEN] * 3
    handle.remove()
    save(tmp_path / "dot.toml", DOT + 'color = "blue"')
    handle.start()
    assert [colour(scene, x) for x in (0, 0, 10, 20, 30)] == [BLUE] * 5
    scene.watch(False)
    save(tmp_path / "dot.toml", DOT + 'color = "red"')
    assert colour(scene) == BLUE


def test_pictures_and_palettes_are_followed_from_files_and_from_code(tmp_path):
    save(tmp_path / "dot.png", RED)
    save(tmp_path / "dot.hex", "ff0000")
    plain = fx.load(save(tmp_path / "plain.toml", DOT))
    scene, _ = watched(fx.load(save(tmp_path / "dot.toml", DOT + 'texture = "dot.png"')))
    scene.spawn(fx.Particles(burst=1, speed=0, life=99, color="dot.hex"), (10, 0))
    scene.spawn(plain.replace(texture="dot.png"), (20, 0))
    assert [colour(scene, x) for x in (0, 10, 20)] == [RED] * 3
    save(tmp_path / "dot.png", GREEN)
    save(tmp_path / "dot.hex", "0000ff")
    assert [colour(scene, x) for x in (0, 10, 20)] == [GREEN, BLUE, GREEN]


def test_an_effect_that_its_file_hid_comes_back_unless_the_game_has_ended_it(tmp_path):
    endless = DOT.replace("burst = 1", "rate = 9") + 'color = "red"\n'
    scene, _ = watched(dot := fx.load(path := save(tmp_path / "dot.toml", endless)))
    save(path, endless + "hidden = true")
    assert colour(scene) == [0, 0, 0]
    scene.spawn(dot, (10, 0))
    scene.spawn(dot, (20, 0)).remove()
    save(path, endless)
    assert [colour(scene, x) for x in (0, 10, 20)] == [RED, RED, [0, 0, 0]]


def test_a_team_colour_is_given_to_each_new_version(tmp_path):
    path = save(tmp_path / "dot.toml", DOT + 'color = "white"')
    scene, _ = watched(fx.load(path).in_hue("lime").replace(offset=(10, 0)))
    assert colour(scene, 10) == [255] * 3
    save(path, DOT + 'color = "red"')
    red, green, blue = colour(scene, 10)
    assert green > 3 * max(red, blue)


def test_a_font_is_followed(tmp_path):
    font = ImageFont.load_default(20).font_bytes
    (path := tmp_path / "a.ttf").write_bytes(font)
    scene, handle = watched(fire := fx.Fire(text="HI", font=path))
    assert fire.files() == [path]
    scene.update(0)
    head = int.from_bytes(font[font.index(b"head") + 8 :][:4])
    path.write_bytes(font[: head + 18] + (500).to_bytes(2) + font[head + 20 :])  # units in an em
    os.utime(path, (1, 1))
    scene.update(0)
    assert handle.effect.plans()[0].box[2] > 1.3 * fire.plans()[0].box[2]


@pytest.mark.parametrize(
    ("text", "message"),
    [(DOT + "colr = 1", "colr"), (DOT + 'color = "li', "TOML"), ("", "version"), (None, "no such")],
)
def test_a_fault_is_reported_once_and_the_last_good_version_plays_on(tmp_path, text, message):
    path, faults = save(tmp_path / "dot.toml", DOT + 'color = "red"'), []
    scene, _ = watched(dot := fx.load(path), report=faults.append)
    save(path, DOT + 'color = "lime"')
    assert colour(scene) == GREEN
    for count in 1, 2:
        path.unlink() if text is None else save(path, text)
        scene.spawn(dot.replace(offset=(10 * count, 0)))
        assert [colour(scene, x) for x in [0, 10 * count] * 6] == [GREEN] * 12
        assert len(faults) == count
        assert isinstance(faults[-1], fx.Error)
        assert message in str(faults[-1])
        save(path, DOT + 'color = "lime"')
        colour(scene)


def test_a_picture_that_is_named_before_it_exists_is_waited_for(tmp_path, caplog):
    scene, _ = watched(fx.load(path := save(tmp_path / "dot.toml", DOT + 'color = "red"')))
    save(path, DOT + 'texture = "new.png"')
    assert [colour(scene) for _ in range(9)] == [RED] * 9
    assert [(each.name, "new.png" in each.getMessage()) for each in caplog.records] == [
        ("pyrefx", True)
    ]
    save(tmp_path / "new.png", BLUE)
    assert [colour(scene) for _ in range(5)][-1] == BLUE


def test_a_world_reloads_what_its_map_places(tmp_path):
    save(tmp_path / "dot.toml", DOT.replace("burst = 1", "rate = 9") + 'color = "red"')
    thing = (
        '<objectgroup><object id="1" x="0" y="0"><properties>'
        '<property name="effect" value="dot.toml"/><property name="effect.size" value="30"/>'
        "</properties><point/></object></objectgroup>"
    )
    sizes = 'width="2" height="2" tilewidth="16" tileheight="16"'
    save(tmp_path / "a.tmx", f'<map orientation="orthogonal" {sizes}>{thing}</map>')
    world = fx.World("a.tmx", 1, daylight=False)
    world.watch()
    assert colour(world, 12) == RED
    save(tmp_path / "dot.toml", DOT + 'color = "blue"')
    assert colour(world, 12) == BLUE


def test_files_are_looked_at_only_now_and_then_and_nothing_is_kept_for_ever(monkeypatch):
    monkeypatch.setattr(hot_reload, "INTERVAL", 1e6)
    scene, _ = watched(fx.load("torch"))
    for number in range(20):
        scene.spawn(fx.Fire(height=10 + number)).remove()
    gc.collect()
    scene.update(0)
    assert len(scene.simulation.watcher._watched) == 1
    monkeypatch.setattr(hot_reload, "file_versions", None)
    scene.update(0.1)


def test_an_effect_lists_its_files_at_any_depth(tmp_path):
    for name in "ember.hex", "hero.json", "hero.png", "water.png":
        shutil.copy(ROOT / "tests/files" / name, tmp_path)
    layers = [
        fx.Fire(palette="ember.hex"),
        fx.Plasma(palette="ember.hex"),
        fx.Particles(texture=np.ones((2, 2), bool)),
        fx.Water(mask="water.png", texture="hero.json"),
    ]
    found = fx.Layers(layers=layers).files()
    assert sorted(found) == sorted(tmp_path.iterdir())
    save(found[0], "ff0000")
    assert files.file_versions([found[0], tmp_path / "none"]) == {
        found[0]: (found[0].stat().st_mtime_ns, 6)
    }
