"""Each preset against its reference picture. Set PYREFX_NEW_REFERENCES=1 to accept a new look."""

import os

import numpy as np
import pytest
from helpers import ROOT
from PIL import Image

import pyrefx as fx
from pyrefx.bake.render import render


@pytest.mark.parametrize("name", fx.preset_names())
def test_preset_looks_as_it_did(name, tmp_path):
    reference = ROOT / f"tests/references/{name}.png"
    out = reference if os.environ.get("PYREFX_NEW_REFERENCES") else tmp_path / "out.png"
    render(fx.load(name), out, size=(160, 120), background="#202030")
    with Image.open(out) as first, Image.open(reference) as second:
        actual, expected = (np.asarray(image.convert("RGB"), int) for image in (first, second))
    difference = np.abs(actual - expected)
    painted = np.count_nonzero((expected != (0x20, 0x20, 0x30)).any(axis=2))
    wrong = np.count_nonzero(difference.max(axis=2) > 12)
    if wrong > painted / 50:
        (ROOT / "tests/failures").mkdir(exist_ok=True)
        sides = np.hstack([expected, actual, difference]).astype(np.uint8)
        Image.fromarray(sides).save(ROOT / f"tests/failures/{name}.png")
    assert painted > 20
    assert wrong <= painted / 50, f"see tests/failures/{name}.png"
    assert fx.load(name).about
