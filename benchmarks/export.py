"""Video against its encoder alone, memory against length, and a batch against one at a time."""

import subprocess
import sys
import tempfile
from pathlib import Path

from harness import figure, label, race, table, verdict

import pyrefx as fx
from pyrefx.bake.encoders import video
from pyrefx.bake.options import Options
from pyrefx.bake.timing import plan_clip
from pyrefx.bake.workers import cores

VIDEO = "mp4", "webm", "mov"
PEAK = """
import sys, pyrefx as fx
fx.render("campfire", sys.argv[1], format=sys.argv[2], seconds=float(sys.argv[3]), size=(320, 200))
print(open("/proc/self/status").read().partition("VmHWM:")[2].split()[0])
"""


def video_cell(folder, name, kind, **options):
    """The encoder is handed frames that are already in its own pixel format."""
    effect, path = fx.load(name), folder / f"a.{kind}"
    clip = plan_clip(effect, Options(**options), kind)
    alpha = None if kind == "mp4" else "straight"
    settings = path, kind, clip.size, clip.fps, bool(alpha)
    with video.encoding(*settings) as stream:
        pictures = list(video.converted(clip, stream, alpha))

    def alone():
        with video.encoding(*settings) as stream:
            for picture in pictures:
                video.encode(stream, picture)

    ours, theirs = race({0: lambda: fx.render(effect, path, **options), 1: alone}, 2, 1).values()
    return f"`{name}`, {label(clip.size)}, {len(clip)} frames", ours, ours / theirs


def video_row(folder, name, options):
    works, times, ratios = zip(
        *(video_cell(folder, name, kind, **options) for kind in VIDEO), strict=True
    )
    cells = [f"{figure(ms)} ({ratio:.2f})" for ms, ratio in zip(times, ratios, strict=True)]
    return [works[0], *cells, verdict(max(ratios) <= 1.3, "1.3")]


def peak(folder, kind, seconds):
    command = [sys.executable, "-c", PEAK, folder / f"{kind}{seconds}", kind, str(seconds)]
    return int(subprocess.run(command, check=True, capture_output=True).stdout) / 1024


def batch(folder):
    names = ["campfire", "explosion", "fireworks", "portal", "steam", "blast", "lava", "heal"]
    options = {"format": "apng", "scale": 2}
    contestants = {
        "apart": lambda: [fx.render(name, folder, **options) for name in names],
        "together": lambda: fx.render(names, folder, **options),
    }
    apart, together = (figure(ms / 1000) for ms in race(contestants, 2, 1).values())
    print(
        f"\nEight presets as APNG take {apart} s one by one, and {together} s on {cores()} cores."
    )


def run():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        cases = [
            ("campfire", {"seconds": 4}),
            ("inferno", {"seconds": 2}),
            ("inferno", {"seconds": 0.4, "size": (1280, 720)}),
        ]
        rows = [video_row(folder, *case) for case in cases]
        table("Video, and its time over the encoder's alone", ["Work", *VIDEO, "Target"], rows)
        if sys.platform == "linux":
            kinds = "gif", "apng", "webp", "frames", *VIDEO
            rows = [[f"{n} s", *(peak(folder, kind, n) for kind in kinds)] for n in (1, 10)]
            table("Peak memory of an export of 320×200, in MB", ["Length", *kinds], rows)
        batch(folder)
