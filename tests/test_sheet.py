import copy
import json
import pickle
import shutil

import numpy as np
import pygame
import pytest
from helpers import ROOT
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import pyrefx as fx
from pyrefx.assets.sprite_sheet import SpriteSheet

HERO = ROOT / "tests/files/hero.json"


def grey(rows):
    """RGBA in which 0 is transparent."""
    values = np.array(rows, np.uint8)
    return np.dstack([values, values, values, (values > 0) * np.uint8(255)])


def box(x, y, w, h):
    return {"x": x, "y": y, "w": w, "h": h}


@pytest.fixture
def written(tmp_path):
    def write(frames, rows=((1, 2, 3, 4),), **meta):
        Image.fromarray(grey(rows)).save(tmp_path / "art.png")
        (tmp_path / "art.json").write_text(json.dumps({"frames": frames, "meta": meta}))
        return tmp_path / "art.json"

    return write


FOUR = [{"frame": box(x, 0, 1, 1), "duration": 100} for x in range(4)]


def test_the_hero():
    sheet = SpriteSheet.load(HERO)
    assert (len(sheet), sheet.size, sheet.pivot) == (6, (16, 16), (8, 16))
    assert sheet.tags == {"idle": (0, 1), "walk": (2, 3, 4, 5)}
    assert sheet.durations == (0.6, 0.4, 0.12, 0.12, 0.12, 0.12)
    assert sheet.files == (HERO, HERO.with_suffix(".png"))
    assert np.array_equal(np.hstack(sheet.frames), Image.open(HERO.with_suffix(".png")))
    assert [sheet.frame_at(t, "idle") for t in (0, 0.59, 0.6, 1, -0.1, 3600.7)] == [
        0,
        0,
        1,
        0,
        1,
        1,
    ]
    assert pygame.image.tobytes(sheet.surfaces()[2], "RGBA") == sheet.frames[2].tobytes()


def test_a_sheet_cannot_be_changed_but_can_be_copied():
    sheet = SpriteSheet.load(HERO)
    with pytest.raises(ValueError, match="read-only"):
        sheet.frames[0][0, 0] = 1
    with pytest.raises(TypeError):
        sheet.tags["run"] = (0,)
    with pytest.raises(AttributeError):
        sheet.pivot = None
    assert pickle.loads(pickle.dumps(sheet)).tags == copy.deepcopy(sheet).tags == sheet.tags


@pytest.mark.parametrize(
    ("direction", "repeat", "cycle", "shown"),
    [
        ("forward", None, (1, 2, 3), "123123123"),
        ("reverse", "0", (3, 2, 1), "321321321"),
        ("pingpong", None, (1, 2, 3, 2), "123212321"),
        ("pingpong_reverse", None, (3, 2, 1, 2), "321232123"),
        ("Forward", "2", (1, 2, 3), "123123333"),
        ("reverse", 1, (3, 2, 1), "321111111"),
        ("pingpong", "1", (1, 2, 3, 2), "123333333"),
        ("pingpong", "2", (1, 2, 3, 2), "123211111"),
        ("pingpong_reverse", "3", (3, 2, 1, 2), "321232111"),
    ],
)
def test_directions_and_repeats(written, direction, repeat, cycle, shown):
    tag = {"name": "go", "from": 1, "to": 3, "direction": direction}
    sheet = SpriteSheet.load(
        written(FOUR, frameTags=[tag | ({"repeat": repeat} if repeat else {})])
    )
    assert sheet.tags["go"] == cycle
    assert "".join(str(sheet.frame_at(n / 10, "go")) for n in range(9)) == shown


def test_a_hash_keeps_the_order_of_the_file_and_frames_that_share_a_name(written):
    path = written({"b 10": FOUR[3], "b 9": FOUR[0], "a": FOUR[2]})
    path.write_text(path.read_text().replace('"a"', '"b 9"'))
    assert [frame[0, 0, 0] for frame in SpriteSheet.load(path).frames] == [4, 1, 3]


@pytest.mark.parametrize(
    ("stored", "frame"),
    [
        ([[1, 2, 3], [4, 5, 6]], {"frame": box(0, 0, 3, 2)}),
        ([[9, 4, 1], [9, 5, 2], [9, 6, 3]], {"frame": box(1, 0, 3, 2), "rotated": True}),
        ([[0] * 5, [0, 1, 2, 3, 0], [0, 4, 5, 6, 0], [0] * 5], {"frame": box(0, 0, 5, 4)}),
    ],
    ids=["trimmed", "rotated", "padded"],
)
def test_frames_come_back_untrimmed(written, stored, frame):
    frame |= {"spriteSourceSize": box(1, 0, 3, 2), "sourceSize": {"w": 4, "h": 3}}
    sheet = SpriteSheet.load(written([frame], stored), delay=0.25)
    assert np.array_equal(sheet.frames[0], grey([[0, 1, 2, 3], [0, 4, 5, 6], [0, 0, 0, 0]]))
    assert sheet.durations == (0.25,)


@pytest.mark.parametrize("named", ["", "G:\\Work\\Other.png", "/home/x/other.png", "sub/OTHER.PNG"])
def test_the_picture_is_looked_for_beside_the_json(written, named):
    path = written(FOUR, image=named)
    Image.fromarray(grey([[7, 7, 7, 7]])).save(path.with_name("other.png"))
    assert SpriteSheet.load(path).frames[0][0, 0, 0] == (7 if named else 1)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows(tmp_path, encoding):
    shutil.copy(HERO.with_suffix(".png"), tmp_path)
    (tmp_path / "HERO.JSON").write_text(HERO.read_text(), encoding, newline="\r\n")
    assert SpriteSheet.load(tmp_path / "HERO.JSON").tags == SpriteSheet.load(HERO).tags


HUGE = [{"frame": box(x, 0, 1, 1), "sourceSize": {"w": 8192, "h": 8192 - x}} for x in range(5)]


@pytest.mark.parametrize(
    ("frames", "meta", "message"),
    [
        ([], {}, "length >= 1"),
        ([{"frame": box(3, 0, 2, 1)}], {}, r"frame 0: 2x1 at \(3, 0\) reaches outside art.png"),
        ([{"frame": box(0, 0, 0, 1)}], {}, "no width"),
        ([{"frame": box(0, 0, 1, 1), "duration": -1}], {}, "duration"),
        (HUGE, {}, "pixels in all"),
        (FOUR, {"frameTags": [{"name": "a", "from": 2, "to": 4}]}, "tag 'a': runs from frame 2"),
        (FOUR, {"frameTags": [{"name": "a", "from": 0, "to": 1, "direction": "up"}]}, "direction"),
    ],
)
def test_bad_files_are_named(written, frames, meta, message):
    with pytest.raises(fx.Error, match=f"art.json: .*{message}"):
        SpriteSheet.load(written(frames, **meta))


def test_a_missing_picture_and_a_damaged_file(written):
    path = written(FOUR, image="gone.png")
    path.with_suffix(".png").unlink()
    with pytest.raises(fx.Error, match=r"'gone\.png' is missing"):
        SpriteSheet.load(path)
    path.write_text('{"frames": [')
    with pytest.raises(fx.Error, match="is not JSON"):
        SpriteSheet.load(path)


@given(*[st.integers(1, 4)] * 4, st.integers(0, 1), st.integers(0, 3), st.booleans())
def test_a_grid_gives_back_what_was_laid_out(columns, rows, width, height, margin, gap, by_grid):
    frames = np.random.default_rng(1).integers(0, 256, (rows, columns, height, width, 4), np.uint8)
    shape = rows * (height + gap) - gap + 2 * margin, columns * (width + gap) - gap + 2 * margin
    picture = np.zeros((*shape, 4), np.uint8)
    for row, column in np.ndindex(rows, columns):
        corner = picture[margin + row * (height + gap) :, margin + column * (width + gap) :]
        corner[:height, :width] = frames[row, column]
    if by_grid:
        sheet = SpriteSheet.load(picture, grid=(columns, rows), margin=margin, spacing=gap)
    else:
        picture = picture[: shape[0] - margin, : shape[1] - margin]
        sheet = SpriteSheet.load(picture, (width, height), margin=margin, spacing=gap)
    assert np.array_equal(sheet.frames, frames.reshape(-1, height, width, 4))


def test_a_plain_picture_with_delays_and_tags():
    assert SpriteSheet.load(grey([[1, 2, 3]])).size == (3, 1)
    sheet = SpriteSheet.load(grey([[1, 2, 3]]), (1, 1), delay=[1, 0, 2], tags={"back": [2, 0]})
    assert [sheet.frame_at(t) for t in range(4)] == [0, 2, 2, 0]
    assert [sheet.frame_at(t, "back") for t in range(4)] == [2, 2, 0, 2]
    with pytest.raises(fx.Error, match="Did you mean 'back'"):
        sheet.frame_at(0, "Bak")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"size": (4, 1)}, "too small"),
        ({"size": (0, 1)}, "size"),
        ({"size": 16}, "size"),
        ({"grid": (2, 1)}, "does not divide"),
        ({"margin": -1}, "margin"),
        ({"delay": [1, 2]}, "delay"),
        ({"delay": float("nan")}, "delay"),
        ({"tags": {"a": [1]}}, "tags: a"),
        ({"tags": {"a": []}}, "tags"),
    ],
)
def test_bad_grids(options, message):
    with pytest.raises(fx.Error, match=message):
        SpriteSheet.load(grey([[1, 2, 3]]), **options)


def test_recolouring_swaps_all_at_once_and_leaves_the_art_alone():
    art = [[255, 0, 0, 255], [0, 0, 255, 100], [254, 0, 0, 255], [255, 0, 0, 0]]
    sheet = SpriteSheet.load(np.array([art], np.uint8))
    expected = [[0, 0, 255, 255], [255, 0, 0, 50], [254, 0, 0, 255], [255, 0, 0, 0]]
    assert sheet.recolored({"red": "blue", "blue": "#ff000080"}).frames[0].tolist() == [expected]
    swapped = sheet.recolored(fx.Palette(["red", "blue"]), ["blue", "#ff000080"])
    assert swapped.frames[0].tolist() == [expected]
    assert sheet.frames[0].tolist() == [art]
    with pytest.raises(fx.Error, match="of one length"):
        sheet.recolored(["red"], ["red", "blue"])


def test_other_projects_sheets_match_crops_of_their_pictures(corpus):
    paths = sorted((corpus / "aseprite").rglob("*.json"))
    assert paths
    for path in paths:
        listed = json.loads(path.read_text())["frames"]
        listed = listed.values() if isinstance(listed, dict) else listed
        picture = Image.open(path.with_suffix(".png")).convert("RGBA")
        for frame, entry in zip(SpriteSheet.load(path).frames, listed, strict=True):
            x, y, w, h = (entry["frame"][key] for key in "xywh")
            assert np.array_equal(frame, picture.crop((x, y, x + w, y + h)))
