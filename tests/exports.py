"""Frames to compare exports with."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pytest
from helpers import picture, started
from PIL import Image

import pyrefx as fx


def read(path):
    with Image.open(path) as image:
        return np.array(image.convert("RGBA"))


def baked(source, scratch, **options):
    """The frames of a render, by way of numbered PNGs."""
    folder = Path(tempfile.mkdtemp(dir=scratch))
    return np.array([read(path) for path in fx.render(source, folder / "####.png", **options)])


def live(effect, size, at, start, count, fps, seed=0, background=(0, 0, 0, 0)):
    """What a game would draw, with the effect `at` a point of its screen."""
    scene, frames = started(effect, start, seed=seed)[0], []
    for _ in range(count):
        frames.append(picture(scene, size, background, camera=(-at[0], -at[1])))
        scene.advance(1 / fps)
    return np.array(frames)


def over(frames, ground):
    """Straight RGBA laid on a grey level, as floats."""
    alpha = frames[..., 3:] / 255
    return frames[..., :3] * alpha + ground * (1 - alpha)


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir() if path.is_file()}


def needs(program, variable):
    """Skips without the program, unless the variable says that it must be there."""
    missing = not shutil.which(program) and variable not in os.environ
    return pytest.mark.skipif(missing, reason=f"{program} is not installed")


def output_of(*command, **options):
    command = list(map(str, command))
    return subprocess.run(command, check=True, capture_output=True, timeout=120, **options).stdout
