"""The editor's Resize and Fit effect scale every length, those that are not set included."""

import numpy as np
import pytest
from helpers import still

from pyrefx.assets.image import as_picture
from pyrefx.editor import edits
from pyrefx.effect_files import document

SQUARE = as_picture(np.full((10, 10, 4), 255, np.uint8))
AT_REST = {"type": "particles", "burst": 200, "speed": 0, "life": 9}
WALLS = ["######", *["#....#"] * 4, "######"]
CASES = {
    "sprite": AT_REST | {"texture": SQUARE},
    "flipbook": AT_REST | {"texture": SQUARE, "frames": [2, 1]},
    "disc": AT_REST | {"shape": "disc"},
    "block": AT_REST,
    "source": AT_REST | {"source": "ring"},
    "crumbs": {"type": "particles", "picture": SQUARE, "speed": 0, "life": 9},
    "fire": {"type": "fire", "style": "blur", "seeds": "solid", "rate": 240},
    "cooling": {"type": "fire", "style": "blur", "seeds": "solid", "cooling": 12, "rate": 240},
    "decay": {"type": "fire", "style": "scatter", "decay": 25, "flicker": 0, "rate": 240},
    "text": {"type": "fire", "text": "HI", "height": 6},
    "burning picture": {"type": "fire", "picture": SQUARE, "height": 2},
    "cycle": {
        "type": "cycle",
        "picture": as_picture(np.ones((6, 8), np.uint8)),
        "palette": ["red", "blue"],
    },
    "warp": {"type": "warp", "picture": SQUARE, "amplitude": 0},
}


def resized(table, scale):
    draft = document.EffectDocument((document.Entry(table),))
    return edits.resized(draft, scale).effect


def extent(effect):
    y, x = np.nonzero(still(effect, (300, 300), (150, 220), 0.6).max(axis=2) > 60)
    return np.ptp(x) + 1, np.ptp(y) + 1


@pytest.mark.parametrize("table", CASES.values(), ids=CASES)
def test_three_times_the_size_covers_three_times_the_width_and_height(table):
    small, large = (extent(resized(table, scale)) for scale in (1, 3))
    assert np.divide(large, small) == pytest.approx((3, 3), rel=0.17)


def test_waves_and_rooms_that_are_not_set_are_scaled():
    water = resized({"type": "water", "wave": "bands"}, 2)
    assert (water.amplitude, water.wavelength) == (4, 16)
    assert resized({"type": "room"}, 0.5).box_size == (80, 100)


def test_fixtures_keep_their_place_among_walls_of_whole_pixels():
    table = {"type": "room", "walls": WALLS, "tile": 4, "size": [24, 24]}
    room = resized(table | {"fixtures": [{"at": [12, 16]}]}, 1.3)
    assert (room.box_size, room.fixtures[0].at) == ((30, 30), (15, 20))


def test_a_small_block_does_not_vanish():
    assert extent(resized(AT_REST, 0.1)) == (1, 1)
