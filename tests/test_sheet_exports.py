"""Sprite sheets in the forms that Aseprite and texture packers export."""

import base64
import json
import warnings

import numpy as np
import pytest
from helpers import picture
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from test_sheet import box, grey

import pyrefx as fx

ASEPRITE = {"app": "https://www.aseprite.org/", "version": "1.3.7-x64"}
DEFAULT = "{title} {frame}.aseprite"


def load(folder, tree, rows=(range(1, 200),)):
    Image.fromarray(grey(rows)).save(folder / "art.png")
    (folder / "art.json").write_text(json.dumps(tree))
    return fx.SpriteSheet.load(folder / "art.json")


def dots(names, **more):
    """A hash in which the frame of the nth name is one pixel of value n + 1."""
    return {name: {"frame": box(x, 0, 1, 1)} | more for x, name in enumerate(names)}


def tags(*spans):
    return [{"name": name, "from": first, "to": last} for name, first, last in spans]


def aseprite(folder, names, *spans, **meta):
    frames = [{"filename": n, "frame": box(x, 0, 1, 1)} for x, n in enumerate(names)]
    return load(folder, {"frames": frames, "meta": ASEPRITE | {"frameTags": tags(*spans)} | meta})


def numbered(pattern, numbers):
    return [pattern.format(number) for number in numbers]


def values(sheet, tag=None):
    return [int(sheet.frames[number][0, 0, 0]) for number in sheet.cycle(tag)]


@given(
    files=st.lists(st.lists(st.integers(1, 12), min_size=1, max_size=3), min_size=1, max_size=4),
    pattern=st.sampled_from(
        [
            DEFAULT,
            "{title}_{frame1:03}",
            "{title}-{tag} {frame}",
            "{title}/{tag}{tagframe}",
            "{title} #{tag} {tagframe}.ase",
            "{tag}_{tagframe}",
            "{frame}",
            "{title}",
        ]
    ),
    shared_names=st.booleans(),
    form=st.sampled_from(["array", "hash", "sorted hash"]),
)
def test_every_tag_plays_its_own_file(tmp_path_factory, files, pattern, shared_names, form):
    """Each file is a list of tag lengths. This follows what Aseprite's exporter writes."""
    frames, spans, expected = [], [], []
    for title, lengths in zip(["bat", "cat", "enemy2", "fox"], files, strict=False):
        start = 0
        for tag, length in zip(["walk", "idle", "hit"], lengths, strict=False):
            tag = tag if shared_names else f"{title}{tag}"
            spans.append((tag, start, start + length - 1))
            expected.append((title, tag, [len(frames) + n + 1 for n in range(length)]))
            for n in range(length):
                parts = {"frame": start + n, "frame1": start + n + 1, "tagframe": n}
                name = pattern.format(title=title, tag=tag, **parts)
                frames.append({"filename": name, "frame": box(len(frames), 0, 1, 1)})
            start += length
    if form != "array" and len({frame["filename"] for frame in frames}) == len(frames):
        pairs = [(frame["filename"], frame) for frame in frames]
        frames = dict(sorted(pairs) if form == "sorted hash" else pairs)
    tree = {"frames": frames, "meta": ASEPRITE | {"frameTags": tags(*spans)}}
    sheet = load(tmp_path_factory.getbasetemp(), tree)
    found = [values(sheet, name) for name in sheet.tags]
    for title, tag, shown in expected:
        assert shown in found
        if sum(name == tag for name, _, _ in spans) == 1:
            assert values(sheet, tag) == shown
        elif "{title}" in pattern:
            assert values(sheet, f"{title}/{tag}") == shown


def test_untagged_files_and_nested_tags(tmp_path):
    names = ["rock2.aseprite", *numbered("sky {}.ase", range(3)), *numbered("cat {}.ase", range(4))]
    names += numbered("dog {}.ase", range(6))
    spans = ("all", 0, 3), ("sit", 0, 1), ("purr", 2, 3), ("bark", 0, 5)
    assert aseprite(tmp_path, names, *spans).tags == {
        "all": (4, 5, 6, 7),
        "sit": (4, 5),
        "purr": (6, 7),
        "bark": (8, 9, 10, 11, 12, 13),
    }


def test_a_tag_that_fits_two_files_goes_by_its_name_or_is_reported(tmp_path):
    names = numbered("cat {}.ase", range(2)) + numbered("dog {}.ase", range(2))
    assert aseprite(tmp_path, names, ("Dog run", 0, 1)).tags == {"Dog run": (2, 3)}
    with pytest.warns(UserWarning, match="art.json: frameTags: .*'run'"):
        assert aseprite(tmp_path, names, ("run", 0, 1)).tags == {"run": (0, 1)}


def test_tags_that_count_from_the_start_of_the_sheet_still_do(tmp_path):
    names = numbered("a {}.ase", range(2)) + numbered("b {}.ase", range(2))
    assert aseprite(tmp_path, names, ("x", 0, 1), ("y", 2, 3)).tags == {"x": (0, 1), "y": (2, 3)}


def test_another_tool_s_tags_count_from_the_start_of_the_sheet(tmp_path):
    names = ["a_0", *numbered("b_{}", range(4))]
    sheet = aseprite(tmp_path, names, ("x", 0, 0), ("y", 1, 3), app="other")
    assert sheet.tags == {"x": (0,), "y": (1, 2, 3)}


def test_split_layers(tmp_path):
    names = [f"{t} ({each}) {n}.ase" for t in "ab" for each in ("body", "hat") for n in range(2)]
    assert aseprite(tmp_path, names, ("run", 0, 1), ("fly", 0, 1)).tags == {
        "run": (0, 1),
        "body/run": (0, 1),
        "hat/run": (2, 3),
        "fly": (4, 5),
        "body/fly": (4, 5),
        "hat/fly": (6, 7),
    }


def test_split_tags_leave_out_untagged_frames_and_repeat_shared_ones(tmp_path):
    names = [*numbered("a #run {}.ase", range(3)), "a #hit1.ase"]
    sheet = aseprite(tmp_path, names, ("run", 2, 4), ("hit1", 3, 3))
    assert sheet.tags == {"run": (0, 1, 2), "hit1": (3,)}


def test_only_one_tag_was_exported(tmp_path):
    with pytest.warns(UserWarning, match="lacks .*'idle'"):
        sheet = aseprite(tmp_path, ["a #run 0.ase", "a #run 1.ase"], ("idle", 0, 1), ("run", 2, 3))
    assert sheet.tags == {"run": (0, 1)}


def test_an_outer_tag_moves_with_the_inner_one_that_names_its_frames(tmp_path):
    names = ["a-sit-0", "a-sit-1", "b-all-0", "b-hit-0", "b-hit-1", "b-all-3"]
    sheet = aseprite(tmp_path, names, ("sit", 0, 1), ("all", 0, 3), ("hit", 1, 2))
    assert sheet.tags == {"sit": (0, 1), "all": (2, 3, 4, 5), "hit": (3, 4)}


@pytest.mark.parametrize("numbers", [(0, 2, 3, 5), (1, 2, 3, 4)])
def test_ignore_empty(tmp_path, numbers):
    with pytest.warns(UserWarning, match="Ignore Empty"):
        sheet = aseprite(tmp_path, numbered("a {}.ase", numbers), ("x", 0, 2), ("y", 3, 5))
    assert sheet.tags == {"x": (0, 1), "y": (2, 3)}


def test_an_old_aseprite_moves_its_tags_past_empty_frames_itself(tmp_path):
    names = numbered("a {}.ase", (0, 2, 3, 5))
    sheet = aseprite(tmp_path, names, ("x", 0, 1), ("y", 2, 3), version="1.2.25-x64")
    assert sheet.tags == {"x": (0, 1), "y": (2, 3)}


@pytest.mark.parametrize("pattern", ["{}", "walk_{}", "walk {}.aseprite", "{}-hero.png"])
@pytest.mark.parametrize("start", [0, 1])
def test_numbered_keys_that_were_sorted_as_text(tmp_path, pattern, start):
    frames = dict(sorted(dots(numbered(pattern, range(start, start + 12))).items()))
    sheet = load(tmp_path, {"frames": frames, "meta": {"frameTags": tags(("go", 1, 3))}})
    assert (values(sheet), values(sheet, "go")) == (list(range(1, 13)), [2, 3, 4])


def test_a_packed_atlas_has_a_tag_for_each_numbered_name(tmp_path):
    names = ["run_10.png", "logo.png", "cat/sit2.png", "run_9.png", "cat/sit1.png", "run_8.png"]
    sheet = load(tmp_path, {"frames": dots(names)})
    assert sheet.tags == {"run": (5, 3, 0), "cat/sit": (4, 2)}
    assert sheet.names == tuple(names)


def test_a_phaser_atlas_of_two_pictures(tmp_path):
    Image.fromarray(grey([[7], [8]])).save(tmp_path / "more.png")
    one = {"filename": "a", "frame": box(2, 0, 1, 1)}
    two = {"filename": "b", "frame": box(0, 0, 2, 1), "rotated": True}
    pages = [{"image": "art.png", "frames": [one]}, {"image": "more.png", "frames": [two]}]
    sheet = load(tmp_path, {"textures": pages})
    assert [frame[..., 0].tolist() for frame in sheet.frames] == [[[3]], [[7, 8]]]
    assert [path.name for path in sheet.files] == ["art.json", "art.png", "more.png"]
    (tmp_path / "more.png").unlink()
    with pytest.raises(fx.Error, match=r"'more\.png' is missing"):
        load(tmp_path, {"textures": pages})


def test_pixi_animations_across_related_packs(tmp_path):
    Image.fromarray(grey([[77]])).save(tmp_path / "x.png")
    embedded = (
        "data:image/png;base64," + base64.b64encode((tmp_path / "x.png").read_bytes()).decode()
    )
    other = {"frames": dots("c"), "meta": {"image": embedded, "related_multi_packs": ["art.json"]}}
    (tmp_path / "two.json").write_text(json.dumps(other))
    tree = {"frames": dots("ab"), "meta": {"related_multi_packs": ["two.json"], "image": None}}
    assert values(load(tmp_path, tree | {"animations": {"go": list("cbab")}}), "go") == [
        77,
        2,
        1,
        2,
    ]
    with pytest.warns(UserWarning, match="animations: .*'z'"):
        assert load(tmp_path, tree | {"animations": {"go": list("za")}}).tags == {"go": (0,)}


def test_a_scale_is_reported(tmp_path):
    with pytest.warns(UserWarning, match="scale: .*scale of 2"):
        load(tmp_path, {"frames": dots("a"), "meta": {"scale": "0.5"}})
    with warnings.catch_warnings(action="error"):
        load(tmp_path, {"frames": dots("a"), "meta": {"scale": "1"}})


def trimmed(x, y, w, h):
    return {"spriteSourceSize": box(x, y, 2, 2), "sourceSize": {"w": w, "h": h}}


MESH = {"verticesUV": [[0, 0], [1, 0], [0, 1]], "triangles": [[0, 1, 2]]}


@pytest.mark.parametrize(
    ("more", "expected"),
    [
        (trimmed(1, 1, 9, 9) | {"trimmed": False}, [[1, 2], [3, 4]]),
        (trimmed(4, 0, 2, 2), [[1, 2], [3, 4]]),
        (trimmed(-1, 1, 2, 3), [[0, 0, 0], [1, 2, 0], [3, 4, 0]]),
        ({"frame": box(1.5, 0.5, 1.5, 2.0)}, [[2], [4]]),
        (MESH, [[1, 2], [3, 0]]),
    ],
    ids=["not trimmed", "split grid", "overhang", "fractions", "polygon"],
)
def test_a_frame_has_the_pixels_that_the_players_draw(tmp_path, more, expected):
    sheet = load(tmp_path, {"frames": [{"frame": box(0, 0, 2, 2)} | more]}, [[1, 2], [3, 4]])
    assert np.array_equal(sheet.frames[0], grey(expected))


def test_a_packer_s_pivots(tmp_path):
    def pivots(*keys):
        frames = [{"frame": box(0, 0, 1, 1), "sourceSize": {"w": 8, "h": 4}} | k for k in keys]
        return load(tmp_path, {"frames": frames}).pivots

    centre, foot = {"x": 0.5, "y": 0.5}, {"x": 0.25, "y": 1}
    assert pivots({"pivot": centre}, {"pivot": foot}, {}) == ((4, 2), (2, 4), None)
    assert pivots({"anchor": centre, "pivot": foot}) == ((4, 2),)
    assert pivots({"pivot": centre}, {"pivot": centre}) == (None, None)


def test_a_slice_s_pivot_follows_its_keys_and_stays_with_its_file(tmp_path):
    def slice_(name, *keys):
        listed = [
            {"frame": n, "bounds": box(x, 1, 2, 2), "pivot": {"x": 1, "y": 0}} for n, x in keys
        ]
        return {"name": name, "keys": listed}

    names = numbered("cat {}.ase", range(3)) + numbered("dog {}.ase", range(1))
    both = [slice_("feet", (0, 1), (2, 4)), slice_("feet", (0, 7))]
    assert aseprite(tmp_path, names, slices=both).pivots == ((2, 1), (2, 1), (5, 1), (8, 1))
    one = [slice_("dog-feet", (0, 7))]
    assert aseprite(tmp_path, names, slices=one).pivots == (None, None, None, (8, 1))
    with pytest.warns(UserWarning, match="slices: .*'feet'"):
        assert aseprite(tmp_path, names, slices=both[1:]).pivots == ((8, 1),) * 4


@pytest.mark.parametrize(("flip", "expected"), [(False, [3, 1, 5]), (True, [4, 6, 2])])
def test_an_actor_stands_on_the_pivot_of_each_frame(tmp_path, flip, expected):
    anchors = [{"x": x, "y": y} for x, y in ((0.25, 1), (0.75, 1), (-0.25, 1))]
    frame = {"frame": box(0, 0, 1, 1), "sourceSize": {"w": 4, "h": 2}}
    sheet = load(tmp_path, {"frames": [frame | {"anchor": each} for each in anchors]}, [[255]])
    scene = fx.Scene()
    scene.add(sheet, (4, 4)).flip = flip
    scene.advance(0.05)
    for x in expected:
        assert np.argwhere(picture(scene, (8, 8))[..., 0]).tolist() == [[2, x]]
        scene.advance(0.1)


@pytest.mark.parametrize("order", [(4, 3, 2, 1, 0), (2, 0, 4, 1, 3)])
def test_tags_play_their_frames_after_a_tool_shuffles_the_keys(tmp_path, order):
    frames = list(dots(numbered("hero {}.aseprite", range(5))).items())
    meta = ASEPRITE | {"frameTags": tags(("idle", 0, 1), ("walk", 2, 4))}
    sheet = load(tmp_path, {"frames": dict(frames[n] for n in order), "meta": meta})
    assert (values(sheet, "idle"), values(sheet, "walk")) == ([1, 2], [3, 4, 5])
