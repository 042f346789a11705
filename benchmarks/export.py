"""Video against its encoder alone, memory against length, and a batch against one at a time."""

import subprocess
import sys
import tempfile
from pathlib import Path

from harness import race, table, verdict

import pyrefx as fx
from pyrefx.bake.options import Options
from pyrefx.bake.shooting import shoot
from pyrefx.bake.workers import cores
from pyrefx.formats import video

PEAK = """
import sys, pyrefx as fx
fx.render("campfire", sys.argv[1], format=sys.argv[2], seconds=float(sys.argv[3]), size=(320, 200))
print(open("/proc/self/status").read().partition("VmHWM:")[2].split()[0])
"""


def video_row(folder, name, kind, **options):
    """The encoder is handed frames that are already in its own pixel format."""
    effect, path = fx.load(name), folder / f"a.{kind}"
    clip = shoot(effect, Options(**options), kind)
    alpha = None if kind == "mp4" else "straight"
    settings = path, kind, clip.size, clip.fps, bool(alpha)
    with video.encoding(*settings) as stream:
        pictures = list(video.converted(clip, stream, alpha))

    def alone():
        with video.encoding(*settings) as stream:
            for picture in pictures:
                video.encode(stream, picture)

    ours, theirs = race({0: lambda: fx.render(effect, path, **options), 1: alone}, 3, 1).values()
    work = f"`{name}`, {clip.size[0]}×{clip.size[1]}, {len(clip)} frames, {kind}"
    return work, theirs / 1000, ours / 1000, ours / theirs, verdict(ours <= 1.3 * theirs, "1.3×")


def peak(folder, kind, seconds):
    command = [sys.executable, "-c", PEAK, folder / f"{kind}{seconds}", kind, str(seconds)]
    return int(subprocess.run(command, check=True, capture_output=True).stdout) / 1024


def batch(folder):
    names = ["campfire", "explosion", "fireworks", "portal", "steam", "blast", "lava", "heal"]
    options = {"format": "apng", "scale": 2}
    contestants = {
        "One at a time": lambda: [fx.render(name, folder, **options) for name in names],
        f"Together, on {cores()} cores": lambda: fx.render(names, folder, **options),
    }
    return [(name, time / 1000) for name, time in race(contestants, 2, 1).items()]


def run():
    with tempfile.TemporaryDirectory() as name:
        folder, kinds = Path(name), ("mp4", "webm", "mov")
        cases = [
            ("campfire", {"seconds": 4}),
            ("inferno", {"seconds": 2}),
            ("inferno", {"seconds": 0.4, "size": (1280, 720)}),
        ]
        rows = [video_row(folder, name, kind, **more) for name, more in cases for kind in kinds]
        table("Video", ["Work", "Encoder alone, s", "`fx.render`, s", "Ratio", "Target"], rows)
        if sys.platform == "linux":
            kinds = "gif", "apng", "webp", "frames", *kinds
            rows = [(kind, peak(folder, kind, 2), peak(folder, kind, 20)) for kind in kinds]
            table("Peak memory of an export, 320×200", ["Format", "2 s, MB", "20 s, MB"], rows)
        table("Eight presets as APNG", ["How", "Seconds"], batch(folder))
