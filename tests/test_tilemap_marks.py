"""Marks, and the masks that they make. Expected masks are drawn as text, a letter for a pixel."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from map_files import FLIPS, Folder, animation, layer, noise, objects, properties, tag, thing
from map_views import LAYOUTS, block, mask, whole

import pyrefx as fx

pytestmark = pytest.mark.kernels

COLORS = {
    ".": (0, 0, 0, 0),
    "g": (0, 160, 0, 255),
    "b": (0, 0, 200, 255),
    "c": (0, 200, 200, 255),
    "w": (120, 80, 0, 255),
    "s": (0, 0, 0, 100),
}
LAND, WATER, RIPPLE, SHORE, BRIDGE, SHADE, TUFT = range(1, 8)
ART = """
gggg bbbb cccc bbgg .... ssss ....
gggg bbbb cbbc cggg wwww ssss .g..
gggg bbbb cbbc cggg w..w ssss .gg.
gggg bbbb cccc gggg .... ssss ....
"""


def pixels(text):
    rows = [row.replace(" ", "") for row in text.strip().splitlines()]
    return np.array([[COLORS[letter] for letter in row] for row in rows], np.uint8)


def drawn(text):
    rows = [row.replace(" ", "") for row in text.strip().splitlines()]
    return [[letter == "#" for letter in row] for row in rows]


@pytest.fixture
def load(tmp_path):
    def load(size, *children, tiles=None, **attributes):
        folder = Folder(tmp_path)
        if tiles is None:
            tiles = (
                tag("tile", animation((1, 100), (2, 100)), id=1, type="Water"),
                tag("tile", properties(shore=True), id=3),
            )
        art = folder.tileset(pixels(ART), (4, 4), *tiles)
        return fx.TileMap.load(folder.map(size, (4, 4), art, *children, **attributes))

    return load


def test_a_shore_is_water_in_the_colours_of_all_frames_and_a_bridge_hides_it(load):
    pond = load((4, 1), layer([[WATER, SHORE, WATER, WATER]]), layer([[0, 0, BRIDGE, SHADE]]))
    assert mask(pond, "water").tolist() == drawn("""
        #### ##.. #### ####
        #### #... .... ####
        #### #... .##. ####
        #### .... #### ####""")
    assert pond.has("water") and not pond.has("grass")


def test_a_hidden_bridge_hides_nothing_and_the_stencil_follows(load):
    pond = load((1, 1), layer([[WATER]]), layer([[BRIDGE]], name="bridge"))
    stencil = pond.mask("water")
    address = stencil.address
    assert not block(stencil, 0, 1, 4, 1).any()
    pond.layer("bridge").visible = False
    assert block(stencil, 0, 1, 4, 1).all() and stencil.address == address


def test_a_layer_above_or_a_standing_thing_does_not_hide_water(load):
    bridge = thing(gid=BRIDGE, x=4, y=4)
    flat = thing(properties(flat=True), gid=BRIDGE, x=8, y=4)
    pond = load((3, 1), layer([[WATER] * 3]), objects(bridge, flat), layer([[LAND, 0, 0]]))
    assert mask(pond, "water")[1].tolist() == [True] * 8 + [False] * 4


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_mask_is_where_the_picture_has_waters_colours(load, layout):
    random = np.random.default_rng(1)
    flips = [*FLIPS, 1 << 28] if "hexsidelength" in layout else FLIPS
    ground = random.choice([LAND, WATER, SHORE], (20, 20)) | random.choice(flips, (20, 20))
    over = random.choice([0, BRIDGE, TUFT], (20, 20)) | random.choice(flips, (20, 20))
    pond = load((20, 20), layer(ground), layer(over, offsetx=1, offsety=-2), **layout)
    for time in 0.05, 0.15:
        expected = whole(pond, time)[..., 2] == 200
        assert expected.any() and not expected.all()
        assert (mask(pond, "water", time) == expected).all()
        assert (pond.grid("water", time=time)[0] == expected).all()


@pytest.mark.parametrize("flip", FLIPS)
def test_a_flipped_tile_object_still_counts_as_water(load, flip):
    things = objects(thing(gid=WATER | flip, x=0, y=4), thing(gid=SHORE | flip, x=4, y=4))
    pond = load((3, 1), layer([[LAND] * 3]), things)
    assert (whole(pond, 0.05) != whole(pond, 0.15)).any()
    for time in 0.05, 0.15:
        expected = whole(pond, time)[..., 2] == 200
        assert expected[:, :4].all() and 0 < expected[:, 4:8].sum() < 16
        assert (mask(pond, "water", time) == expected).all()


@pytest.mark.parametrize(
    "said",
    [
        {"tiles": [tag("tile", id=0, class_="SOLID")]},
        {"tiles": [tag("tile", properties(Solid="true"), id=0)]},
        {"layer": {"class_": "solid"}},
        {"layer": {"class_": "solid", "visible": 0}},
        {"group": {"class_": "Solid"}},
    ],
)
def test_ways_to_mark(load, said):
    walls = tag("group", layer([[0, LAND]], **said.get("layer", {})), **said.get("group", {}))
    room = load((2, 1), walls, tiles=said.get("tiles", ()))
    assert mask(room, "solid").tolist() == drawn("....####\n" * 4)


def test_a_false_property_is_no_mark_and_an_object_overrides_its_tile(load):
    tiles = tag("tile", properties(solid="false"), id=0), tag("tile", id=1, type="solid")
    ghost = thing(properties(solid=False), gid=WATER, x=0, y=4)
    assert not load((1, 1), layer([[LAND]]), objects(ghost), tiles=tiles).has("solid")


def test_collision_shapes_narrow_solid_through_flips_and_scaling(load):
    trunk = tag("tile", objects(thing(x=0, y=2, width=1, height=2)), id=0, type="solid")
    big = thing(gid=LAND, x=12, y=4, width=8, height=4)
    cells = layer([[LAND, LAND | 1 << 31, LAND | 1 << 29, 0, 0]])
    assert mask(load((5, 1), cells, objects(big), tiles=[trunk]), "solid").tolist() == drawn("""
        .... .... ..## .... ....
        .... .... .... .... ....
        #... ...# .... ##.. ....
        #... ...# .... ##.. ....""")


def test_a_solid_isometric_tile_is_its_diamond(load):
    room = load((1, 1), layer([[TUFT]], class_="solid"), orientation="isometric")
    assert mask(room, "solid").sum() == 8
    assert room.marked("solid", (2, 2)) and not room.marked("solid", (0, 0))


def test_shapes_mark_the_pixels_whose_centres_they_hold(load):
    shapes = objects(
        thing(x=1, y=1, width=2, height=2),
        thing(tag("polygon", points="0,0 4.1,0 0,4.1"), x=4, y=0),
        thing(tag("ellipse"), x=8, y=0, width=4, height=4),
        thing(x=14, y=0, width=3, height=1, rotation=90),
        thing(tag("polyline", points="0,0 0,1"), x=18, y=1),
        thing(tag("point"), x=0, y=0),
        class_="roof",
    )
    assert mask(load((5, 1), shapes), "roof").tolist() == drawn("""
        .... #### .##. .#.. .##.
        .##. ###. #### .#.. .##.
        .##. ##.. #### .#.. .##.
        .... #... .##. .... ....""")


def test_a_large_ellipse_is_round(load):
    pond = load((80, 50), objects(thing(tag("ellipse"), width=320, height=200, type="water")))
    y, x = np.mgrid[:200, :320] + 0.5
    radius = np.hypot(x / 160 - 1, y / 100 - 1)
    found = mask(pond, "water")
    assert found[radius < 0.999].all() and not found[radius > 1].any()


@pytest.mark.parametrize("key", ["#0000c8", "0000C8", "#ff0000c8", "red, #0000c8"])
def test_the_water_key_marks_ground_of_that_colour(load, key):
    pond = load((2, 1), properties(water_key=key), layer([[RIPPLE, SHORE]]), tiles=())
    assert mask(pond, "water").tolist() == drawn(".... ##..\n.##. ....\n.##. ....\n.... ....")


def test_transparent_means_holes_inside_the_map(load):
    pond = load((3, 1), layer([[LAND, 0, BRIDGE]]), tiles=())
    pond.mark("water", colors="transparent")
    assert mask(pond, "water")[2].tolist() == drawn(".... #### .##.")[0]
    assert not pond.marked("water", (5, -1)) and not pond.marked("water", (12, 0))


def test_marking_from_python_changes_a_stencil_already_given(load):
    field = load((3, 1), layer([[LAND, WATER, 0]]), layer([[0, 0, TUFT]], name="Tufts"), tiles=())
    stencil = field.mask("grass")
    for said, row in [
        ({"layers": "tufts"}, ".... .... .##."),
        ({"areas": (5, 0, 1, 4)}, ".... .#.. .##."),
        ({"colors": (0, 160, 0)}, "#### .#.. .##."),
        ({"areas": [[(11, 0), (12, 0), (12, 4), (11, 4)]]}, "#### .#.. .###"),
        ({"tiles": ("art", 1)}, "#### #### .###"),
    ]:
        field.mark("grass", **said)
        assert (block(stencil, 0, 2, 12, 1)[..., 0] == 255).tolist() == drawn(row)


def test_a_shore_follows_water_that_is_marked_later(load):
    pond = load((1, 1), layer([[SHORE]]), tiles=())
    pond.mark("shore", tiles=SHORE - 1)
    assert not pond.has("water") and not mask(pond, "water").any()
    pond.mark("water", tiles=[WATER - 1])
    assert mask(pond, "water").sum() == 2
    pond.mark("water", tiles=range(1, 3))
    assert mask(pond, "water").sum() == 4


def test_has_follows_the_last_tile(load):
    pond = load((1, 1), layer([[WATER]]))
    for tile, wet in (LAND, False), (WATER, True), (0, False):
        pond.set_tile("ground", (0, 0), tile - 1)
        assert pond.has("water") == pond.marked("water", (1, 1)) == wet


def test_a_stencil_says_when_it_painted_nothing(load):
    pond = load((40, 1), layer([[LAND] * 39 + [WATER]]), layer([[BRIDGE] * 40]))
    assert block(pond.mask("water"), 0, 0, 150, 4, touched=True) is False
    assert block(pond.mask("water"), 150, 0, 10, 1, touched=True) is True


@pytest.fixture(scope="module")
def islands():
    grid = np.random.default_rng(2).choice([-1, 0, 1], (30, 30), p=[0.96, 0.02, 0.02])
    tilemap = fx.TileMap.from_array(grid, noise(14, 7, alphas=(0, 0, 255)), 7)
    tilemap.mark("roof", tiles=1, areas=[(-20, 100.5, 50, 3), (150, -300, 2, 900)])
    return tilemap, tilemap.grid("roof", area=(-50, -50, 400, 400))[0]


@given(*[st.floats(-50, 220)] * 2, *[st.floats(0.01, 100)] * 2)
def test_a_rectangle_is_marked_if_any_pixel_that_it_touches_is(islands, x, y, width, height):
    tilemap, grid = islands
    left, top = int(np.floor(x)) + 50, int(np.floor(y)) + 50
    right, bottom = int(np.ceil(x + width)) + 50, int(np.ceil(y + height)) + 50
    assert tilemap.marked("roof", (x, y)) == grid[top, left]
    assert tilemap.marked("roof", (x, y, width, height)) == grid[top:bottom, left:right].any()


def test_the_grid_is_bounded_and_suits_set_solids():
    tilemap = fx.TileMap.from_array(np.eye(100, dtype=int) - 1, noise(64, 64), 64)
    tilemap.mark("solid", tiles=0)
    grid, cell, corner = tilemap.grid()
    assert (grid.shape, cell, corner) == ((1600, 1600), 4, (0, 0))
    assert (tilemap.grid(cell=64)[0] == np.eye(100)).all()
    fx.Scene().set_solids(grid, cell, corner)


def test_the_overlay_is_the_other_tile_in_the_cells_flip(load):
    tiles = [tag("tile", properties(overlay=TUFT - 1), id=0)]
    field = load((3, 1), layer([[LAND, WATER, LAND | 1 << 31]]), tiles=tiles)
    stencil = field.overlay()
    assert (block(stencil, 0, 1, 12, 1) == pixels(".g.. .... ..g.")).all()
    field.set_tile(0, (1, 0), LAND - 1)
    assert (block(stencil, 0, 1, 12, 1) == pixels(".g.. .g.. ..g.")).all()
    assert (block(field.overlay({0: 4}), 0, 2, 4, 1) == pixels("w..w")).all()
    assert load((1, 1), layer([[LAND]])).overlay() is None


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda m: m.mark("watr", tiles=0), "Did you mean 'water'"),
        (lambda m: m.mark("water", tiles=7), "no tile 7"),
        (lambda m: m.mark("water", tiles=("arts", 0)), "Did you mean 'art'"),
        (lambda m: m.mark("water", layers="grund"), "Did you mean 'ground'"),
        (lambda m: m.mark("solid", colors="red"), "only water and grass"),
        (lambda m: m.mark("flat", areas=(0, 0, 1, 1)), "by area"),
        (lambda m: m.mark("roof", areas=[(0, 0, 1)]), "areas: expected"),
        (lambda m: m.marked("solid", (float("nan"), 0)), "place: expected"),
        (lambda m: m.marked("solid", (0, 0, 1e6, 1e6)), "16,384"),
        (lambda m: m.grid(cell=1, area=(0, 0, 1e6, 1e6)), "larger cell"),
        (lambda m: m.overlay({0: 99}), "no tile 99"),
    ],
)
def test_bad_arguments(load, call, message):
    with pytest.raises(fx.Error, match=message):
        call(load((1, 1), layer([[LAND]])))
