"""Tiled's own renderer, as the independent answer for pictures of maps."""

import os
import shutil
import subprocess

import numpy as np
import pytest
from PIL import Image

needs_tiled = pytest.mark.skipif(
    not shutil.which("tmxrasterizer") and "PYREFX_NEEDS_TILED" not in os.environ,
    reason="Tiled is not installed",
)


def run(scratch, *command):
    homes = {f"XDG_{name}": str(scratch) for name in ("CONFIG_HOME", "DATA_HOME", "RUNTIME_DIR")}
    environment = os.environ | homes | {"QT_QPA_PLATFORM": "offscreen"}
    subprocess.run(list(map(str, command)), env=environment, check=True, capture_output=True)


def theirs(path, scratch, milliseconds=0, hidden=()):
    hide = [word for name in hidden for word in ("--hide-layer", name)]
    options = "--no-smoothing", "--advance-animations", milliseconds, *hide
    run(scratch, "tmxrasterizer", *options, path, scratch / "theirs.png")
    with Image.open(scratch / "theirs.png") as image:
        return np.asarray(image.convert("RGBA"))


def ours(tilemap, milliseconds=0, **options):
    left, top, width, height = tilemap.bounds
    target = np.zeros((height, width, 4), np.uint8)
    tilemap.draw(target, (left, top), milliseconds / 1000, **{"parallax": False} | options)
    return target


def difference(a, b):
    """For each pixel, the most that a channel differs once it is weighted by alpha."""
    assert a.shape == b.shape
    result = abs(a[..., 3].astype(np.int16) - b[..., 3])
    for channel in range(3):
        x, y = (p[..., channel] * p[..., 3].astype(np.uint16) // 255 for p in (a, b))
        result = np.maximum(result, abs(x.astype(np.int16) - y.astype(np.int16)))
    return result
