"""Generated maps, against Tiled's own renderer."""

import numpy as np
import pytest
from map_files import (
    FLIPS,
    Folder,
    R,
    X,
    Y,
    animation,
    chunks,
    layer,
    noise,
    objects,
    tag,
    thing,
)
from map_views import LAYOUTS
from rasterizer import difference, needs_tiled, ours, theirs

import pyrefx as fx
from pyrefx.tiles.tiled.reader import ALIGNMENTS

pytestmark = [needs_tiled, pytest.mark.kernels]

CUT, SOFT = (0, 255, 255), (0, 70, 180, 255)
ROUNDING = 3


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path)


def differences(path, milliseconds=0):
    mine = ours(fx.TileMap.load(path), milliseconds)
    assert mine[..., 3].any()
    return difference(mine, theirs(path, path.parent, milliseconds))


def same(path, milliseconds=0, within=0):
    assert differences(path, milliseconds).max() <= within


def scattered(size, tiles, flips=(0,), seed=0):
    random = np.random.default_rng(seed)
    gids = random.integers(0, tiles + 1, size[::-1])
    return np.where(gids, gids | random.choice(flips, gids.shape), 0)


@pytest.mark.parametrize("tile", [(8, 8), (8, 14), (13, 6), (5, 3)])
@pytest.mark.parametrize("order", ["right-down", "right-up", "left-down", "left-up"])
def test_flips_of_tiles_of_any_size_in_each_render_order(folder, tile, order):
    art = folder.tileset(noise(2 * tile[0], 2 * tile[1], alphas=CUT), tile)
    layers = [layer(scattered((37, 19), 4, FLIPS, seed)) for seed in (1, 2)]
    same(folder.map((37, 19), (8, 8), art, *layers, renderorder=order))


@pytest.mark.parametrize("offset", [(3, -5), (-11, 9)])
def test_tile_offsets(folder, offset):
    moved = tag("tileoffset", x=offset[0], y=offset[1])
    art = folder.tileset(noise(24, 20, alphas=CUT), (12, 10), moved)
    same(folder.map((9, 9), (8, 8), art, layer(scattered((9, 9), 4, FLIPS))))


@pytest.mark.parametrize(
    ("layout", "cell"),
    [
        *((layout, cell) for layout in LAYOUTS[1:] for cell in [(16, 8), (14, 10)]),
        *((layout, (15, 9)) for layout in LAYOUTS[2:]),
    ],
)
def test_orientations(folder, layout, cell):
    flips = (0, X, Y, X | Y) if "hexsidelength" in layout else FLIPS
    art = folder.tileset(noise(36, 32, alphas=CUT), (18, 16))
    same(folder.map((35, 20), cell, art, layer(scattered((35, 20), 4, flips)), **layout))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_infinite_maps(folder, layout):
    art = folder.tileset(noise(32, 16, alphas=CUT), (16, 8))
    corners = [(-32, -16), (-16, -16), (16, 0)]
    if layout["orientation"] == "isometric":  # Tiled 1.8 crops any other
        corners = [(0, 0), (32, 0)]
    places = {place: scattered((16, 16), 4) for place in corners}
    places[32, 32] = np.zeros((16, 16), int)
    same(folder.map((7, 16), (16, 8), art, chunks(places), infinite=1, **layout))


@pytest.mark.parametrize("axis", "xy")
def test_hexagonal_turns(folder, axis):
    flips = [flip | turn for flip in FLIPS for turn in (0, R)]
    art = folder.tileset(noise(40, 36, alphas=CUT), (20, 18))
    layout = {"orientation": "hexagonal", "hexsidelength": 8, "staggeraxis": axis}
    path = folder.map((12, 12), (20, 18), art, layer(scattered((12, 12), 4, flips)), **layout)
    assert (differences(path) > 0).mean() < 0.0001


@pytest.mark.parametrize("size", [(31, 21), (33, 23), (40, 30)])
def test_margin_and_spacing_with_or_without_a_trailing_border(folder, size):
    art = folder.tileset(noise(*size), (8, 8), margin=3, spacing=2)
    same(folder.map((9, 9), (8, 8), art, layer(scattered((9, 9), 6))))


def test_a_colour_key_together_with_alpha(folder):
    pixels = noise(16, 16, alphas=SOFT)
    pixels[::3, :, :3] = 255, 0, 255
    art = folder.tileset(pixels, (8, 8), trans="ff00ff")
    same(folder.map((9, 9), (8, 8), art, layer(scattered((9, 9), 4))), within=1)


def test_tint_opacity_and_offsets_through_groups(folder):
    art = folder.tileset(noise(16, 16, alphas=CUT), (8, 8))
    picture = tag("imagelayer", folder.image(noise(20, 9, 1, CUT)), offsetx=30, offsety=4)
    inner = [
        layer(scattered((9, 9), 4, FLIPS, 1), offsetx=-7, offsety=2, tintcolor="#80ff40"),
        objects(thing(gid=2, x=20, y=30), offsety=-4, opacity=0.8),
        picture,
        layer(scattered((9, 9), 4), visible=0, offsety=20),
    ]
    group = tag("group", *inner, offsetx=3, offsety=-1, opacity=0.75, tintcolor="#c0ffc080")
    outer = tag("group", group, offsetx=1)
    same(folder.map((9, 9), (8, 8), art, layer(scattered((9, 9), 4)), outer), within=ROUNDING)


@pytest.mark.parametrize("offset", [0.25, 0.5, -0.5, -2.7])
def test_fractional_offsets(folder, offset):
    art = folder.tileset(noise(16, 16, alphas=CUT), (8, 8))
    moved = layer(scattered((9, 9), 4), offsetx=offset, offsety=offset)
    things = objects(
        thing(gid=1, x=20 + offset, y=30 + offset), thing(gid=1 | X | Y, x=40.3, y=30.6)
    )
    same(folder.map((9, 9), (8, 8), art, moved, things))


@pytest.mark.parametrize("milliseconds", [50, 150, 320, 1010, 86_400_130])
def test_animations_in_all_flips_on_cells_and_objects(folder, milliseconds):
    tiles = [
        tag("tile", animation((1, 100), (2, 200), (0, 40)), id=0),
        tag("tile", animation((3, 70), (2, 70)), id=1),
        tag("tile", animation((0, 100), (1, 0), (2, 100)), id=2),
    ]
    art = folder.tileset(noise(16, 16, alphas=CUT), (8, 8), *tiles)
    things = objects(*(thing(gid=1 | flip, x=9 * i, y=20) for i, flip in enumerate(FLIPS)))
    layers = [layer(scattered((9, 9), 4, FLIPS, seed)) for seed in (1, 2)]
    same(folder.map((9, 9), (8, 8), art, *layers, things), milliseconds)


def test_a_collection_with_gaps_and_frames_of_another_size(folder):
    tiles = [
        tag("tile", folder.image(noise(8, 8)), id=0),
        tag("tile", folder.image(noise(12, 20, 1, CUT)), id=3),
        tag("tile", folder.image(noise(16, 16, 2)), animation((0, 100)), id=7),
    ]
    art = tag("tileset", *tiles, firstgid=1, tilewidth=16, tileheight=20)
    gids = np.random.default_rng(1).choice([0, 0, 1, 4, 8], (9, 9))
    same(folder.map((9, 9), (8, 8), art, layer(gids)), 50)


@pytest.mark.parametrize("orientation", ["orthogonal", "isometric", "staggered"])
@pytest.mark.parametrize("alignment", ["unspecified", *ALIGNMENTS])
def test_object_alignment_with_flips_scaling_and_quarter_turns(folder, orientation, alignment):
    moved = tag("tileoffset", x=2, y=-1)
    art = folder.tileset(noise(10, 6, alphas=CUT), (10, 6), moved, objectalignment=alignment)
    things = [
        thing(gid=1 | flip, x=30 + 34 * i, y=30 + 34 * j, width=w, height=h, rotation=angle)
        for i, flip in enumerate([0, X, Y, X | Y])
        for j, (w, h, angle) in enumerate([(10, 6, 0), (20, 18, 0), (10, 12, 90), (30, 6, -180)])
    ]
    same(folder.map((12, 24), (16, 16), art, objects(*things), orientation=orientation))


@pytest.mark.parametrize("order", ["topdown", "index"])
def test_the_order_of_objects(folder, order):
    random = np.random.default_rng(1)
    places = random.integers([1, -20, -20], [5, 400, 300], (600, 3)).tolist()
    things = [thing(gid=gid, x=x, y=y // 4 * 4, visible=int(x % 9 > 0)) for gid, x, y in places]
    art = folder.tileset(noise(64, 64, alphas=CUT), (32, 32))
    same(folder.map((24, 18), (16, 16), art, objects(*things, draworder=order)))


@pytest.mark.parametrize("kind", ["half", "odd", "real", "turned"])
def test_objects_at_any_scale_and_angle(folder, kind):
    random = np.random.default_rng(1)
    things = []
    for i in range(36):
        x, y, width, height, angle = random.uniform([0, 0, 5, 5, 0], [9, 9, 50, 50, 360]).tolist()
        if kind == "odd":
            x, y, width, height = map(round, (x, y, width, height))
        if kind == "half":
            x, y, width, height = 0, 0, 12 * (1 + i % 3), 8 * (1 + i // 3 % 3)
        place = {
            "x": 10 + i % 6 * 60 + x,
            "y": 55 + i // 6 * 60 + y,
            "rotation": angle * (kind == "turned"),
        }
        things.append(thing(gid=1 | (0, X, Y, X | Y)[i // 9], width=width, height=height, **place))
    art = folder.tileset(noise(24, 16), (24, 16))
    found = differences(folder.map((24, 24), (16, 16), art, objects(*things)))
    assert (found > 0).mean() <= (0.0005 if kind == "turned" else 0)


@pytest.mark.parametrize("repeat", [(0, 0), (1, 0), (0, 1), (1, 1)])
def test_repeating_image_layers(folder, repeat):
    image = folder.image(noise(13, 7, alphas=CUT))
    sky = tag("imagelayer", image, repeatx=repeat[0], repeaty=repeat[1], offsetx=25, offsety=-3)
    same(folder.map((40, 30), (8, 8), sky))
