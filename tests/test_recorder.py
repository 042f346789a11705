"""Recording what a game draws."""

import contextlib
import shutil
import sys
import tempfile
import time
from pathlib import Path

import av
import numpy as np
import pygame
import pytest
from helpers import python
from PIL import Image, ImageSequence

import pyrefx as fx


def grey(level, size=(6, 4)):
    return np.full((size[1], size[0], 3), level, np.uint8)


def levels(files):
    return [int(np.asarray(Image.open(path))[0, 0, 0]) for path in files]


def frames_of(*files):
    """RGB frames, as Pillow or FFmpeg reads them."""
    if files[0].suffix in (".mp4", ".webm", ".mov"):
        with av.open(files[0]) as video:
            return [frame.to_ndarray(format="rgb24") for frame in video.decode()]
    if files[-1].suffix == ".json":
        return [frame[..., :3] for frame in fx.SpriteSheet.load(files[-1]).frames]
    frames = []
    for path in files:
        with Image.open(path) as image:
            frames += [np.array(each.convert("RGB")) for each in ImageSequence.Iterator(image)]
    return frames


def shades(files):
    return [frame[0, 0, 0] for frame in frames_of(*files)]


def by_ending(folder):
    return sorted(Path(folder).iterdir(), key=lambda path: (path.suffix != ".png", path.name))


NAMES = "a.gif", "a.apng", "a.webp", "a.mp4", "a.webm", "a.mov", "a.json", "a-###.png"


@pytest.mark.parametrize(
    ("steps", "kept"),
    [
        ([None] * 3, [0, 1, 2]),
        ([1 / 60] * 13, [0, 6, 12]),
        ([0.05, 0.3, 0, 0.04, 0.02], [0, 1, 1, 1, 4]),
    ],
)
def test_each_frame_is_what_showed_at_its_time(tmp_path, steps, kept):
    clip = fx.Recorder(tmp_path / "f-##.png", fps=10)
    for number, dt in enumerate(steps):
        clip.add(grey(number), dt)
    assert levels(clip.close()) == kept and clip.close() == []
    with pytest.raises(fx.Error, match="closed"):
        clip.add(grey(0))


def test_a_surface_is_copied_and_enlarged_and_a_fast_gif_keeps_its_length(tmp_path):
    screen = pygame.Surface((6, 4))
    with pytest.warns(UserWarning, match="50 frames a second and not 100"):
        clip = fx.Recorder(tmp_path / "a.gif", fps=100, scale=2)
    with clip:
        for color in ["red"] * 50 + ["blue"] * 50:
            screen.fill(color)
            clip.add(screen)
    seen = {}
    with Image.open(tmp_path / "a.gif") as image:
        for number in range(image.n_frames):
            image.seek(number)
            color = image.convert("RGB").getpixel((11, 7))
            seen[color] = seen.get(color, 0) + image.info["duration"]
    assert seen == {(255, 0, 0): 500, (0, 0, 255): 500}


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("ending", [SystemExit, KeyboardInterrupt, ZeroDivisionError])
def test_the_recording_is_written_however_the_game_ends(tmp_path, name, ending):
    with pytest.raises(ending), fx.Recorder(tmp_path / name) as clip:
        for level in 0, 100, 200:
            clip.add(grey(level, (16, 16)))
        raise ending
    assert shades(by_ending(tmp_path)) == pytest.approx([0, 100, 200], abs=3)


def test_a_recorder_that_is_never_closed_is_written_at_exit(tmp_path):
    script = f"""
import numpy as np, os, pyrefx as fx
os.chdir({str(tmp_path)!r})
clip = fx.Recorder("a.gif")
clip.add(np.full((4, 4, 3), 7, np.uint8))
os.chdir("..")
1 / 0
"""
    assert "ZeroDivisionError" in python("-c", script).stderr
    assert shades(by_ending(tmp_path)) == [7]


@pytest.mark.parametrize("name", ["a.apng", "a.gif"])
def test_a_resized_window_is_fitted_to_the_first_frame(tmp_path, name):
    with fx.Recorder(tmp_path / name) as clip:
        for level, size in (10, (6, 4)), (20, (12, 8)), (30, (2, 2)), (40, (12, 4)):
            clip.add(grey(level, size))
        clip.add(pygame.Surface((0, 0)))  # minimised: the last picture stays
    assert [frame[..., 0].tolist() for frame in frames_of(tmp_path / name)] == [
        [[10] * 6] * 4,
        [[20] * 6] * 4,
        [[0, 30, 30, 30, 30, 0]] * 4,
        *[[[0] * 6, [40] * 6, [40] * 6, [0] * 6]] * 2,
    ]


@pytest.mark.parametrize(
    "surface",
    [
        pygame.Surface((3, 2), pygame.SRCALPHA),
        pygame.Surface((3, 2), 0, 32, (0xFF, 0xFF00, 0xFF0000, 0)),
        pygame.Surface((3, 2), 0, 24),
        pygame.Surface((9, 9), 0, 32).subsurface((4, 4, 3, 2)),
    ],
)
def test_every_kind_of_surface_gives_pygames_own_pixels(tmp_path, surface):
    surface.fill((10, 20, 30, 40))
    surface.set_at((2, 0), (200, 100, 50, 255))
    with fx.Recorder(tmp_path / "a.apng") as clip:
        clip.add(surface)
    with Image.open(tmp_path / "a.apng") as image:
        expected = [[list(surface.get_at((x, y))) for x in range(3)] for y in range(2)]
        assert np.asarray(image).tolist() == expected


def test_a_recording_may_pass_the_pixels_of_a_render(tmp_path, monkeypatch):
    monkeypatch.setattr("pyrefx.bake.timing.plan_clip.__defaults__", (100,))
    monkeypatch.setattr("pyrefx.bake.timing.check_work.__defaults__", (100,))
    monkeypatch.setattr("pyrefx.bake.timing.MAX_PIXELS", 100)
    with fx.Recorder(tmp_path / "a.gif") as clip:
        for level in range(9):
            clip.add(grey(level))
    assert shades([tmp_path / "a.gif"]) == list(range(9))


@pytest.mark.parametrize(
    ("name", "options"), [("a.gif", {"scale": 200}), ("a.json", {"columns": 90})]
)
def test_a_limit_that_the_first_frame_passes_is_reported_at_once(tmp_path, name, options):
    with pytest.raises(fx.Error, match=r"frame 0: .*limit"):
        fx.Recorder(tmp_path / name, **options).add(grey(0, (100, 2)))
    assert not list(tmp_path.iterdir())


def test_a_full_sheet_is_reported_by_add_and_written(tmp_path):
    recorder = fx.Recorder(tmp_path / "a.json", columns=1)
    with pytest.raises(fx.Error, match="frame 2: 3 frames of 1x4000"), recorder as clip:
        for level in range(5):
            clip.add(grey(level, (1, 4000)))
    assert shades(by_ending(tmp_path)) == [0, 1]


def test_a_trimmed_sheet_that_turns_out_too_large_is_kept_as_an_animation(tmp_path):
    recorder = fx.Recorder(tmp_path / "a.json", columns=1, trim=True)
    with pytest.raises(fx.Error, match=r"saved as .*apng") as caught, recorder as clip:
        for level in range(3):
            clip.add(grey(level, (1, 4000)))
    (kept,) = tmp_path.iterdir()
    assert str(kept) in str(caught.value) and shades([kept]) == [0, 1, 2]


@pytest.mark.skipif(sys.platform == "win32", reason="an open file cannot be removed there")
@pytest.mark.parametrize("name", NAMES)
def test_a_recording_whose_folder_has_gone_is_saved_elsewhere(tmp_path, monkeypatch, name):
    (folder := tmp_path / "out").mkdir()
    monkeypatch.chdir(tmp_path)
    clip = fx.Recorder(folder / name)
    for level in 0, 100:
        clip.add(grey(level, (16, 16)))
    shutil.rmtree(folder)
    folder.write_text("now a file")
    with pytest.raises(fx.Error, match=r"saved as .*a-recovered"):
        clip.close()
    folder.unlink()
    assert shades(by_ending(tmp_path)) == pytest.approx([0, 100], abs=3)


def test_a_file_that_appears_during_the_recording_is_kept_too(tmp_path):
    clip = fx.Recorder(tmp_path / "a.json")
    clip.add(grey(5))
    (tmp_path / "a.png").write_text("mine")
    with pytest.raises(fx.Error, match=r"a\.png: would be replaced.*saved as"):
        clip.close()
    assert (tmp_path / "a.png").read_text() == "mine"
    assert shades(list(tmp_path.glob("a-recovered-*.json"))) == [5]


@pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX limit")
@pytest.mark.parametrize("name", NAMES)
def test_a_write_that_fails_keeps_the_frames_before_it(tmp_path, monkeypatch, name):
    import resource

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    pictures = np.random.default_rng(1).integers(0, 256, (120, 48, 48, 3), np.uint8)
    pictures &= 0xC0 if name == "a.gif" else 0xFF  # few enough colours to stay exact
    pictures[:, :16, :16] = np.arange(0, 240, 2)[:, None, None, None]
    clip, limits = fx.Recorder(name, fps=10), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, limits[1]))  # writes past this size fail
    try:
        with pytest.raises(fx.Error, match="File too large"), clip:
            for picture in pictures:
                clip.add(picture)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    kept = [int(frame[4:12, 4:12].mean()) for frame in frames_of(*by_ending(tmp_path))]
    assert 5 <= len(kept) < 120
    assert kept == pytest.approx(list(range(0, 2 * len(kept), 2)), abs=4)


def test_recording_stops_while_there_is_room_to_finish(tmp_path, monkeypatch):
    usage = shutil.disk_usage(tmp_path)
    free = iter([usage.free] * 2 + [0] * 9)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage._replace(free=next(free)))
    with pytest.raises(fx.Error, match="nearly full"), fx.Recorder(tmp_path / "a.webp") as clip:
        for level in range(9):
            clip.add(grey(level))
    assert shades(by_ending(tmp_path)) == [0, 1, 2]


@pytest.mark.parametrize(
    ("name", "options", "words"),
    [
        ("a.png", {}, "one still. Add sheet"),
        ("a.gfi", {}, "Did you mean '.gif'"),
        ("no/a.gif", {}, "folder that does not exist"),
        ("a.gif", {"seconds": 2}, "^seconds: does not apply"),
        ("a.gif", {"frames": 4, "fps": 9}, "Give only one"),
        ("a.json", {"tag": " "}, "^tag: .* is empty"),
        ("a.gif", {"transition": "irs"}, "Did you mean 'iris'"),
    ],
)
def test_bad_options_are_refused_before_the_game_is_played(tmp_path, name, options, words):
    with pytest.raises(fx.Error, match=words):
        fx.Recorder(tmp_path / name, **options)


def test_a_bad_frame_is_refused_and_the_rest_are_kept(tmp_path):
    with pytest.raises(fx.Error, match="nothing was recorded"):
        fx.Recorder(tmp_path / "a.gif").close()
    clip = fx.Recorder(tmp_path / "f-##.png")
    clip.add(grey(7))
    with pytest.raises(fx.Error, match="frame 1: an array must be uint8"):
        clip.add(np.zeros((3, 3, 3)))
    with pytest.raises(fx.Error, match="limit"):
        clip.add(grey(0), 3000)
    assert levels(clip.close()) == [7]


def test_a_count_of_frames_from_a_short_recording_repeats_none(tmp_path):
    clip = fx.Recorder(tmp_path / "a.json", frames=12)
    for number in range(12):
        clip.add(grey(number), 1 / 60)
    assert shades(clip.close()) == list(range(12))


@pytest.mark.parametrize("name", ["a.gif", "a.webp"])
def test_the_work_so_far_plays_if_the_game_never_closes_it(tmp_path, name):
    with fx.Recorder(tmp_path / name) as clip:
        for level in 10, 20, 30:
            clip.add(grey(level))
        (unfinished,), found = tmp_path.glob("recording-*"), []
        deadline = time.monotonic() + 10
        while len(found) < 3 and time.monotonic() < deadline:
            time.sleep(0.01)
            with contextlib.suppress(OSError, SyntaxError, EOFError):  # a frame is half written
                found = shades([unfinished])
        assert found == [10, 20, 30]


def test_a_recording_too_short_for_its_frames_is_kept_at_its_own_speed(tmp_path):
    clip = fx.Recorder(tmp_path / "a.gif", frames=99)
    clip.add(grey(0), 0.5)
    with pytest.raises(fx.Error, match="saved as"):
        clip.close()
    with Image.open(*tmp_path.iterdir()) as image:
        assert sum(each.info["duration"] for each in ImageSequence.Iterator(image)) == 500
