"""Which files an export may replace or remove."""

import json
import re
import shutil
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from exports import contents, read
from helpers import ROOT
from PIL import Image, PngImagePlugin
from test_particle_designer import pex

import pyrefx as fx
from pyrefx import cli

KINDS = "gif", "apng", "webp", "mp4", "webm", "mov", "frames", "json", "tres", "tsx"


@pytest.fixture(autouse=True)
def _here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def command(line):
    cli.app(line.split(), result_action="return_value")


def paint_over(path):
    """As an editor that keeps a PNG's text."""
    with Image.open(path) as image:
        info = PngImagePlugin.PngInfo()
        for key, text in image.text.items():
            info.add_text(key, text)
        image.putpixel((0, 0), (1, 2, 3, 255))
        image.save(path, pnginfo=info)


def assert_refused(name, act):
    before = contents(".")
    with pytest.raises(fx.Error, match=re.escape(name)):
        act()
    assert contents(".") == before


@pytest.mark.parametrize(
    ("options", "theirs"),
    [
        ("-o t.tsx", "t.png t.tsx"),
        ("-o t.png --sheet", "t.json t.png"),
        ("-o . --sheet", "torch.png torch.json"),
        ("-o .", "torch.gif"),
        ("-o . --format mp4", "torch.mp4"),
        ("-o t-##.png", "t-01.png"),
        ("-o t.png --format frames", "t-0000.png"),
        ("-o t.webp --variants 1", "t-seed0.webp"),
    ],
)
def test_a_file_that_was_not_named_is_replaced_only_by_force(capsys, options, theirs):
    names, line = theirs.split(), f"render torch --frames 2 {options}"
    for name in names:
        Path(name).write_text("mine")
    with pytest.raises(fx.Error) as caught:
        command(line)
    assert f"{names[0]}: would be replaced" in f"{caught.value}{capsys.readouterr().err}"
    assert contents(".") == dict.fromkeys(names, b"mine")
    command(f"{line} --force")
    assert all(Path(name).read_bytes() != b"mine" for name in names)


@pytest.mark.parametrize("name", ["t.gif", "t.png", "t.tsx"])
def test_a_file_that_was_named_is_replaced(name):
    Path(name).write_text("mine")
    fx.render("torch", name, seconds=0.1)
    assert Path(name).read_bytes() != b"mine"


@pytest.mark.parametrize("kind", KINDS)
def test_our_own_files_are_replaced_until_they_are_edited(kind):
    def render(seed):
        return fx.render("torch", ".", format=kind, frames=2, seed=seed)

    first = render(0)[0].read_bytes()
    files = render(1)
    assert files[0].read_bytes() != first
    for path in files:
        data = path.read_bytes()
        middle = len(data) // 2
        path.write_bytes(data[:middle] + bytes([data[middle] ^ 1]) + data[middle + 1 :])
        assert_refused(path.name, lambda: render(2))
        path.write_bytes(data)


def test_a_picture_that_was_painted_over_is_the_users():
    paint_over(fx.render("torch", "t.tres", frames=2)[0])
    assert_refused("t.png", lambda: fx.render("torch", "t.tres", frames=2))


def test_line_endings_that_git_changed_are_no_edit():
    data = fx.render("torch", ".", format="tsx", frames=2, tag="a--b")[1]
    data.write_bytes(data.read_bytes().replace(b"\n", b"\r\n"))
    assert ElementTree.parse(data).getroot().get("name") == "a--b"
    fx.render("torch", ".", format="tsx", frames=3)
    assert len(ElementTree.parse(data).findall(".//frame")) == 3


@pytest.mark.parametrize(
    ("kind", "old", "new"),
    [
        ("json", b"forward", b"pingpong"),
        ("tres", b"format=3", b'format=3 uid="uid://b"'),
        ("tsx", b"  <animation>", b"  <properties/>\n  <animation>"),
    ],
)
def test_a_sheet_from_before_checksums_is_ours_unless_edited(kind, old, new):
    for name in "torch.png", f"torch.{kind}":
        shutil.copy(ROOT / "tests/files/unsigned_sheet" / name, name)
    data = (path := Path(f"torch.{kind}")).read_bytes()
    path.write_bytes(data.replace(old, new))
    assert_refused(path.name, lambda: fx.render("torch", ".", format=kind, frames=3))
    path.write_bytes(data)
    fx.render("torch", ".", format=kind, frames=3)
    assert path.read_bytes() != data


def test_an_unsigned_animation_is_replaced_only_by_the_same_one():
    (path,) = fx.render("torch", ".", frames=2)
    path.write_bytes(path.read_bytes().rpartition(b"!\xfe")[0] + b";")
    assert_refused("torch.gif", lambda: fx.render("torch", ".", frames=3))
    assert fx.render("torch", ".", frames=2) == [path]


def test_a_file_that_is_saved_during_the_render_is_kept():
    with pytest.raises(fx.Error, match=r"t\.png: would be replaced"):
        fx.render("torch", "t.json", frames=2, progress=lambda _: Path("t.png").write_text("mine"))
    assert contents(".") == {"t.png": b"mine"}


def test_our_other_data_files_follow_the_picture_that_they_share():
    own = {"tres": {"tag": "burn", "pivot": (1, 2.5)}, "tsx": {}}
    for kind, options in own.items():
        fx.render("torch", f"t.{kind}", frames=2, **options)
    files = fx.render("torch", "t.json", frames=5, scale=2)
    assert [path.name for path in files] == ["t.png", "t.json", "t.tres", "t.tsx"]
    for kind, options in own.items():
        Path(kind).mkdir()
        fx.render("torch", f"{kind}/t.{kind}", frames=5, scale=2, **options)
        assert contents(kind).items() <= contents(".").items()


def test_a_data_file_with_a_capital_ending_follows_its_picture():
    fx.render("torch", "t[1].JSON", frames=2)
    fx.render("torch", "t[1].tres", frames=5)
    assert len(fx.SpriteSheet.load("t[1].JSON")) == 5


def test_an_edited_data_file_keeps_a_picture_that_fits_it():
    data = fx.render("torch", "t.tres", frames=2)[1]
    data.write_text(edited := data.read_text().replace('"loop": true', '"loop": false'))
    fx.render("torch", "t.json", frames=2, seed=1)
    assert_refused("t.tres: uses t.png", lambda: fx.render("torch", "t.json", frames=5))
    with pytest.warns(UserWarning, match="t.tres uses t.png, and no longer matches"):
        fx.render("torch", "t.json", frames=5, force=True)
    assert data.read_text() == edited


def test_a_still_does_not_take_the_place_of_a_sheet_unasked():
    fx.render("torch", ".", sheet=True, frames=2)
    assert_refused("torch.json: uses", lambda: fx.render("torch", ".", format="png"))


def test_a_shorter_run_removes_only_our_own_stale_frames():
    fx.render("torch", "f##.png", frames=7)
    fx.render("torch", "f##.png", frames=6)
    assert not Path("f06.png").exists()
    paint_over("f03.png")
    Path("f04.png").chmod(0o444)
    shutil.copy("f00.png", "f08.png")
    fx.render("torch", "f20.png")
    with pytest.warns(UserWarning, match=r"f03\.png and 3 more"):
        fx.render("torch", "f##.png", frames=2, force=True)
    assert sorted(contents(".")) == [f"f{number:02}.png" for number in (0, 1, 3, 4, 8, 20)]


def test_a_read_only_file_is_never_replaced():
    Path("t.gif").write_text("mine")
    Path("t.gif").chmod(0o444)
    for line in "render torch -o t.gif --force", "demo --record t.gif --seconds 0.1":
        assert_refused("t.gif: is read-only", lambda line=line: command(line))


@pytest.mark.parametrize(("out", "theirs"), [(".", "clip.gif"), ("##.png", "57.png")])
def test_a_recorder_refuses_before_the_game_is_played(out, theirs):
    Path(theirs).write_text("mine")
    assert_refused(theirs, lambda: fx.Recorder(out))
    with fx.Recorder(out, force=True) as clip:
        clip.add(np.full((2, 2, 3), 9, np.uint8), 2)
    assert read(theirs)[0, 0, 0] == 9


def test_convert_replaces_only_what_it_would_write(tmp_path):
    line = f"convert {pex(tmp_path).name} a.toml"
    command(line)
    command(line)
    converted = Path("a.toml").read_text()
    Path("a.toml").write_text(converted + "# tuned by hand\n")
    assert_refused("a.toml: exists, and differs", lambda: command(line))
    command(f"{line} --force")
    assert Path("a.toml").read_text() == converted


def test_a_signed_json_is_still_json_with_its_other_keys():
    meta = json.loads(fx.render("torch", "t.json", frames=2)[1].read_text())["meta"]
    assert meta["app"] == "pyrefx" and meta["signature"].startswith("pyrefx checksum=")


def test_the_demo_refuses_a_recordings_options_without_one(monkeypatch):
    monkeypatch.setattr("pyrefx.cli.demo_window.run", lambda *_: None)
    with pytest.raises(fx.Error, match="--fps: is only for a recording"):
        command("demo --fps 9")
