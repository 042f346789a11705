"""Start-up time, and memory over a long run. Each figure comes from a new process."""

import os
import statistics
import subprocess
import sys
import tempfile
import time

from harness import table, verdict

FIRST_FRAME = """
import pygame, pyrefx as fx
screen, scene = pygame.display.set_mode((640, 360)), fx.Scene()
scene.spawn(fx.load({!r}), at=(320, 180))
scene.update(1 / 60)
scene.draw(screen)
"""

SOAK = """
import mmap, numpy as np, pyrefx as fx
target, scene = np.zeros((200, 320, 3), np.uint8), fx.Scene()
puff = fx.load("torch").replace(duration=0.5)
scene.spawn(fx.load("plasma"), at=(160, 100))
scene.spawn(fx.load("campfire"), at=(160, 180))
for frame in range(1, 100_001):
    if frame % 10 == 0:
        scene.spawn(puff, at=(frame % 320, 100))
    scene.update(1 / 60)
    scene.draw(target)
    if frame in (5_000, 100_000):
        print(int(open("/proc/self/statm").read().split()[1]) * mmap.PAGESIZE / 2**20)
"""


def seconds(arguments, cache):
    began = time.perf_counter()
    environment = os.environ | {"NUMBA_CACHE_DIR": cache}
    subprocess.run([sys.executable, *arguments], env=environment, check=True, capture_output=True)
    return time.perf_counter() - began


def run():
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        commands = {
            f"A pygame game's first frame of `{name}`": ["-c", FIRST_FRAME.format(name)]
            for name in ("torch", "campfire", "plasma")
        }
        commands["`pyrefx render campfire -o fire.gif`"] = [
            "-m",
            "pyrefx",
            "render",
            "campfire",
            "-o",
            f"{folder}/fire.gif",
        ]
        for number, (name, arguments) in enumerate(commands.items()):
            cold = statistics.median(seconds(arguments, f"{folder}/{number}-{i}") for i in range(3))
            warm = statistics.median(seconds(arguments, f"{folder}/{number}-0") for _ in range(5))
            rows.append([name, cold, warm, verdict(cold < 6 and warm < 1, "6 s and 1 s")])
    table("From starting Python to exit, in seconds", ["Work", "Cold", "Warm", "Target"], rows)

    if sys.platform == "linux":
        early, late = map(float, subprocess.check_output([sys.executable, "-c", SOAK]).split())
        row = [
            "Two lasting effects, and a short one every 10 frames",
            f"{early:.1f}",
            f"{late:.1f}",
        ]
        header = ["Work", "5,000 frames", "100,000 frames", "Target"]
        table("Resident memory, in MB", header, [[*row, verdict(late < early + 1, "flat")]])
