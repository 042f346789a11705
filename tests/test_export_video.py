"""Video, as the ffmpeg program decodes it."""

import json
import sys

import numpy as np
import pytest
from exports import baked, needs, output_of, over
from helpers import block, image_effect

import pyrefx as fx

needs_ffmpeg = needs("ffmpeg", "PYREFX_NEEDS_FFMPEG")
KINDS = "mp4", "webm", "mov"


def probe(path):
    shown = "-show_streams", "-show_format", "-of", "json"
    found = json.loads(output_of("ffprobe", "-v", "error", *shown, path))
    return found["streams"][0] | {"duration": float(found["format"]["duration"])}


def decode(path):
    """ffmpeg's own VP9 decoder ignores alpha."""
    stream, decoder = probe(path), ["-c:v", "libvpx-vp9"] * (path.suffix == ".webm")
    exact = "-sws_flags", "neighbor+accurate_rnd+full_chroma_int", "-fps_mode", "passthrough"
    raw = "-f", "rawvideo", "-pix_fmt", "rgba", "-"
    data = output_of("ffmpeg", "-v", "error", *decoder, "-i", path, *exact, *raw)
    return np.frombuffer(data, np.uint8).reshape(-1, stream["height"], stream["width"], 4)


@needs_ffmpeg
@pytest.mark.parametrize(("kind", "error"), [("mp4", 22), ("webm", 14), ("mov", 0.5)])
def test_a_flame_of_odd_size_keeps_its_shape_and_time(tmp_path, kind, error):
    options = {"size": (65, 33), "seconds": 2, "fps": 24}
    (path,) = fx.render("torch", tmp_path / f"a.{kind}", **options)
    stream, frames, expected = probe(path), decode(path), baked("torch", tmp_path, **options)
    assert frames.shape == ((48, 33, 65, 4) if kind == "mov" else (48, 34, 66, 4))
    assert stream["duration"] == pytest.approx(2, abs=0.002)
    assert stream.get("sample_aspect_ratio", "1:1") == "1:1"
    for ground in [0] if kind == "mp4" else [0, 255]:
        wrong = abs(over(frames[:, :33, :65], ground) - over(expected, ground))
        assert wrong[expected[..., 3] > 0].mean() < error  # most is from colour at half resolution
        assert wrong[expected[..., 3] == 0].mean() < 1


@needs_ffmpeg
@pytest.mark.parametrize("kind", ["mp4", "webm"])
def test_at_an_even_scale_each_pixel_has_its_own_colour(tmp_path, kind):
    options = {"scale": 2, "seconds": 0.5}
    frames = decode(fx.render("torch", tmp_path / f"a.{kind}", **options)[0])
    expected = baked("torch", tmp_path, **options)
    assert abs(over(frames, 0) - over(expected, 0))[expected[..., 3] > 0].mean() < 5


@needs_ffmpeg
def test_a_lone_pixel_in_a_webm_is_not_greyed_by_the_clear_ones_round_it(tmp_path):
    (path,) = fx.render(block("red", (1, 1)), tmp_path / "a.webm", size=(14, 14), seconds=0.1)
    assert abs(decode(path)[:, 6, 6] - np.array([255, 0, 0, 255])).max() < 16


@needs_ffmpeg
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("scale", [16, 240])  # players guess the colours of each differently
def test_colours_are_true_and_tagged(tmp_path, kind, scale):
    colors = [
        [(255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255)],
        [(255, 128, 0, 255), (0, 0, 0, 255), (255, 255, 255, 255)],
        [(16, 16, 16, 255), (128, 128, 128, 255), (40, 180, 200, 255)],
    ]
    (path,) = fx.render(image_effect(colors), tmp_path / f"a.{kind}", seconds=0.1, scale=scale)
    middles = decode(path)[:, scale // 2 :: scale, scale // 2 :: scale]
    assert abs(middles - np.array(colors)).max() <= 3
    stream = probe(path)
    assert stream["color_space"] == ("smpte170m" if scale == 16 and kind != "mov" else "bt709")
    assert stream["color_primaries"] == "bt709"
    assert stream["color_range"] == "tv"
    assert stream["color_transfer"] == ("bt709" if kind == "mov" else "iec61966-2-1")
    assert stream["profile"] == {"mp4": "High", "webm": "Profile 0", "mov": "4444"}[kind]


@needs_ffmpeg
@pytest.mark.parametrize("kind", ["webm", "mov"])
@pytest.mark.parametrize(("premultiplied", "red"), [(False, 200), (True, 100)])
def test_alpha_is_straight_unless_asked(tmp_path, kind, premultiplied, red):
    veil = image_effect([[(200, 0, 0, 128), (0, 0, 0, 0), (0, 0, 200, 255)]])
    options = {"seconds": 0.1, "scale": 16, "premultiplied": premultiplied}
    (path,) = fx.render(veil, tmp_path / f"a.{kind}", **options)
    expected = [(red, 0, 0, 128), (0, 0, 0, 0), (0, 0, 200, 255)]
    assert abs(decode(path)[:, 8, 8::16] - np.array(expected)).max() <= 3


@needs_ffmpeg
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("size", "fps", "count"),
    [((1, 1), 30, 1), ((3, 5), 29.97, 7), ((8, 8), 0.5, 2), ((8, 8), 240, 9)],
)
def test_the_smallest_and_oddest_still_play(tmp_path, kind, size, fps, count):
    (path,) = fx.render("plasma", tmp_path / f"a.{kind}", size=size, fps=fps, seconds=count / fps)
    assert len(decode(path)) == count
    assert probe(path)["duration"] == pytest.approx(count / fps, abs=0.002)


def test_an_mp4_can_start_before_it_has_all_arrived(tmp_path):
    data = fx.render("torch", tmp_path / "a.mp4")[0].read_bytes()
    assert data.index(b"moov") < data.index(b"mdat")


def test_without_the_extra_the_remedy_is_named(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "av", None)
    with pytest.raises(fx.Error, match="pip install av"):
        fx.render("torch", tmp_path / "a.webm")
    assert not list(tmp_path.iterdir())
