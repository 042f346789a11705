"""How many flashes are shown, by their places and areas."""

import numpy as np
import pytest
from helpers import picture
from hypothesis import given
from hypothesis import strategies as st

import pyrefx as fx

SIZE = 320, 180


def flash(scene, size=None, at=(0, 0), delay=0, **options):
    effect = fx.filters.Flash(size=size, start=1, time=0.03, delay=delay)
    scene.spawn(effect, at, **options)


def lit(scene, seconds=0.05):
    """The share of the view that is flashing. The flashes are then left to die away."""
    share = picture(scene, SIZE).any(axis=2).mean()
    scene.advance(seconds)
    return share


def tile(scene):
    for x in range(10, 320, 20):
        for y in range(10, 180, 20):
            flash(scene, (20, 20), (x, y))


@pytest.mark.parametrize("apart", [0, 40])
@pytest.mark.parametrize("delay", [0, 0.05])
def test_sprite_sized_flashes_all_show_and_leave_room_for_a_whole_one(apart, delay):
    scene = fx.Scene()
    for number in range(6):
        flash(scene, (16, 24), (20 + apart * number, 50), delay)
        scene.advance(delay)
        assert lit(scene) == 16 * 24 / (320 * 180)
    flash(scene)
    assert lit(scene) == 1


def test_small_flashes_that_cover_the_view_count_as_one():
    scene, shares = fx.Scene(), []
    for start in tile, flash, tile, flash, tile:
        start(scene)
        shares.append(lit(scene))
    assert shares == [1, 1, 1, 0, 40 * 40 / (320 * 180)]
    scene.advance(1)
    flash(scene)
    assert lit(scene) == 1


def test_a_scaled_flash_counts_at_its_size():
    scene, shares = fx.Scene(), []
    for _ in range(4):
        flash(scene, (16, 10), (160, 90), scale=20)
        shares.append(lit(scene))
    assert shares == [1, 1, 1, 0]


@given(st.lists(st.tuples(st.integers(20, 90), st.integers(20, 70)), min_size=20, max_size=40))
def test_small_flashes_never_strobe_a_large_area(places):
    scene, counts = fx.Scene(), np.zeros(SIZE[::-1], int)
    for at in places:
        scene.spawn(fx.filters.Flash(size=(36, 36), start=1, time=0.01), at)
        counts += picture(scene, SIZE).any(axis=2)
        scene.advance(1 / 60)
    assert counts.any() and (counts > 3).sum() <= 40 * 40
