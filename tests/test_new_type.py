"""A type of effect from outside the package works everywhere, once one line has registered it."""

import json

import numpy as np
import pytest
from beacon import Beacon
from PIL import Image

import pyrefx as fx
from pyrefx import composite

BLUE, RED = [0, 0, 255], [255, 0, 0]


@pytest.fixture(autouse=True)
def registered():
    composite.register("beacon", Beacon)
    yield
    del composite.TYPES["beacon"], composite.EffectControls.hold


def middle(scene):
    picture = np.zeros((16, 16, 3), np.uint8)
    scene.draw(picture, (-8, -8))
    assert np.count_nonzero(picture.any(axis=2)) == 64
    return picture[8, 8].tolist()


def test_it_loads_from_a_file_and_plays(tmp_path):
    (tmp_path / "b.toml").write_text('version = 2\ntype = "beacon"\nrate = 2\n')
    scene = fx.Scene()
    scene.spawn(fx.load(tmp_path / "b.toml"))
    seen = []
    for _ in range(4):
        seen.append(middle(scene))
        scene.advance(0.25)
    assert seen == [BLUE, RED, BLUE, RED]


def test_its_method_is_on_handles_and_outlasts_a_change():
    scene = fx.Scene()
    handle = scene.spawn(Beacon())
    handle.hold()
    assert middle(scene) == RED
    handle.change(Beacon(rate=3))
    assert middle(scene) == RED
    with pytest.raises(fx.Error, match="hold: does not apply"):
        scene.spawn(fx.load("torch")).hold()
    with pytest.raises(fx.Error, match="ignite: does not apply"):
        handle.ignite()


def test_it_exports_as_a_loop_of_its_own_length(tmp_path):
    fx.render(Beacon(rate=0.8), tmp_path / "b.png", sheet=True, loop=True, fps=8)
    frames = json.loads((tmp_path / "b.json").read_text())["frames"].values()
    with Image.open(tmp_path / "b.png") as sheet:
        pixels = np.asarray(sheet.convert("RGB"))
    boxes = [frame["frame"] for frame in frames]
    seen = [pixels[box["y"] + box["h"] // 2, box["x"] + box["w"] // 2].tolist() for box in boxes]
    assert seen == [BLUE] * 5 + [RED] * 5  # 1.25 s, at 8 frames a second


def test_the_editor_adds_it_shows_it_and_has_its_controls(request):
    editing = pytest.importorskip("editing", exc_type=ImportError)
    editor = request.getfixturevalue("editor").open("lava")
    editing.choose(editor.commands["add"], "beacon")
    editing.type_into(editing.sliders(editor.row("side"))[0], "20")
    editor.select(editor.effect.parts[0].name)
    editor.keys("Del")
    editor.settle()
    assert editor.document.state.entry.layer.side == 20
    seen = editor.seen()[..., :3]
    assert np.count_nonzero((seen == BLUE).all(axis=2) | (seen == RED).all(axis=2)) == 400


def test_editors_can_complete_the_methods_of_every_built_in_type():
    own = {kind.controls for kind in composite.TYPES.values() if kind is not Beacon} - {None}
    assert own == set(composite.EffectControls.__bases__)
