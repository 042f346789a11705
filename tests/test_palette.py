import numpy as np
import pytest
from helpers import picture
from hypothesis import given
from hypothesis import strategies as st

import pyrefx as fx

FIVE = fx.Palette([(value, 0, 0) for value in (0, 10, 20, 30, 40)])


def reds(palette):
    return palette.colors[:, 0].tolist()


def test_halfway_between_stops_is_half():
    colors = fx.Palette.gradient({0: (0, 0, 0), 100: (100, 200, 0)}).colors
    assert colors.shape == (256, 4)
    assert colors[50].tolist() == [50, 100, 0, 255]
    assert colors[255].tolist() == [100, 200, 0, 255]


def test_stops_may_be_a_list_pairs_or_a_table_in_any_order():
    even = fx.Palette.gradient(["black", "red", "yellow", "white"])
    pairs = [(255, "WHITE"), (0, "#000"), (85, " red "), (170, (255, 255, 0))]
    assert even == fx.Palette.gradient(pairs) == fx.Palette.gradient(dict(pairs))
    assert even == fx.Palette.named("classic")


def test_a_transparent_stop_does_not_darken_its_neighbour():
    colors = fx.Palette.gradient(["transparent", "white"]).colors
    assert colors[100].tolist() == [255, 255, 255, 100]


@pytest.mark.parametrize("name", ["plasma", "rainbow", "ocean", "sunset", "neon", "lava", "sines"])
def test_cyclic_ramps_have_no_jump_at_the_join(name):
    colors = fx.Palette.named(name).colors.astype(int)
    assert np.abs(colors[0] - colors[-1]).max() <= np.abs(np.diff(colors, axis=0)).max()


def test_sines_have_four_two_and_one_cycles():
    spectrum = np.abs(np.fft.rfft(fx.Palette.sines().colors[:, :3] - 127.5, axis=0))
    assert spectrum.argmax(axis=0).tolist() == [4, 2, 1]


def test_rotating_a_range_leaves_the_rest():
    assert reds(FIVE.rotated(1, 1, 3)) == [0, 30, 10, 20, 40]
    assert reds(FIVE.rotated(1.9, 1, 3)) == [0, 30, 10, 20, 40]
    assert reds(FIVE.rotated(-1)) == [10, 20, 30, 40, 0]
    assert reds(FIVE.rotated(0.5, 1, 3, blend=True)) == [0, 20, 15, 25, 40]


@given(st.integers(-999, 999), st.integers(-999, 999))
def test_rotations_add_up(a, b):
    assert FIVE.rotated(a).rotated(b) == FIVE.rotated(a + b)


def test_a_transparent_end():
    assert FIVE.transparent().colors[:, 3].tolist() == [0, 255, 255, 255, 255]
    assert FIVE.transparent(3).colors[:, 3].tolist() == [0, 85, 170, 255, 255]


def test_resizing_mixes_no_new_colours():
    assert reds(FIVE.resized(3)) == [0, 20, 40]
    assert reds(FIVE.resized(10)) == [0, 0, 10, 10, 20, 20, 30, 30, 40, 40]
    assert reds(FIVE.reversed()) == [40, 30, 20, 10, 0]


def test_colours_cannot_be_changed():
    with pytest.raises(ValueError, match="read-only"):
        FIVE.colors[0] = 1


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: fx.Palette.named("fier"), "Did you mean 'fire'"),
        (lambda: fx.Palette(["oragne"]), "Did you mean 'orange'"),
        (lambda: fx.Palette([(0, 0, 256)]), "not a colour"),
        (lambda: fx.Palette([]), "1 to"),
        (lambda: fx.Palette.gradient({300: "red"}), "0 to 255"),
        (lambda: FIVE.rotated(1, 3, 9), "last"),
        (lambda: FIVE.rotated(float("nan")), "steps"),
    ],
)
def test_bad_palettes(make, words):
    with pytest.raises(fx.Error, match=words):
        make()


def test_cycling_keeps_indices_where_two_entries_are_equal(tmp_path):
    from PIL import Image

    image = Image.fromarray(np.array([[0, 1, 2, 3]], np.uint8))
    image.putpalette([9, 9, 9, 9, 9, 9, 200, 0, 0, 0, 0, 200])
    image.save(tmp_path / "art.png")
    scene = fx.Scene()
    spans = [fx.CycleRange(first=1, last=3, speed=2)]
    scene.spawn(fx.Cycle(picture=tmp_path / "art.png", ranges=spans), at=(2, 0))
    assert picture(scene, (4, 1)).tolist() == [[[9, 9, 9], [9, 9, 9], [200, 0, 0], [0, 0, 200]]]
    scene.advance(0.5)
    assert picture(scene, (4, 1)).tolist() == [[[9, 9, 9], [0, 0, 200], [9, 9, 9], [200, 0, 0]]]


def test_cycling_refuses_a_true_colour_picture():
    with pytest.raises(fx.Error, match="indexed"):
        fx.Cycle(picture=np.zeros((2, 2, 3), np.uint8))
