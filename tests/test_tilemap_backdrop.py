"""What a map keeps from one frame or edit to the next never shows."""

import tracemalloc

import numpy as np
import pygame
import pytest
from hypothesis import given
from hypothesis import strategies as st
from map_files import Folder, animation, layer, noise, properties, tag
from map_views import LAYOUTS

import pyrefx as fx
from pyrefx.native import threads
from pyrefx.tiles.scroll_cache import MISSES_BEFORE_RESET

pytestmark = pytest.mark.kernels

MASKS = (0xFF0000, 0xFF00, 0xFF, 0), (0xFF, 0xFF00, 0xFF0000, 0)
SIZE = 70, 40


def write(path, cell, parallax=1):
    """Tiles 0 to 3 are opaque, 4 to 7 have hard edges, and 8 to 11 are translucent."""
    folder, random = Folder(path), np.random.default_rng(1)
    art = [noise(4 * cell[0], cell[1], 1, alphas) for alphas in ([255], [0, 255], [0, 90, 255])]
    animation_clips = {
        0: [(1, 100), (2, 100)],
        3: [(2, 70), (3, 130)],
        4: [(5, 310), (9, 50), (1, 90)],
    }
    tiles = (
        tag("tile", animation(*frames), id=number) for number, frames in animation_clips.items()
    )
    ground = random.choice([0, 1, 2, 3, 4, 9], SIZE[::-1], p=[0.02, 0.2, 0.3, 0.3, 0.16, 0.02])
    looks = {}, {"opacity": 0.6}, {"mode": "multiply"}
    place = {"offsetx": -5, "offsety": 3, "parallaxx": parallax}
    layers = [layer(ground, **place)] + [
        layer(random.integers(-20, 13, SIZE[::-1]).clip(0), **look, **place) for look in looks
    ]
    return folder.map(SIZE, cell, folder.tileset(np.vstack(art), cell, *tiles), *layers)


@pytest.fixture(scope="module")
def paths(tmp_path_factory):
    cases = ((8, 8), 1), ((16, 16), 1), ((5, 7), 0.5), ((32, 20), 1)
    return [write(tmp_path_factory.mktemp("map"), *case) for case in cases]


def drawn(tilemap, kind, size, camera, time):
    """On noise: a BGR or RGB surface with a clip rectangle, or an array with alpha."""
    under = noise(size[0] + 5, size[1] + 2, 7, (0, 100, 255))
    if kind == 2:
        tilemap.draw(under, camera, time)
        return under.tobytes()
    surface = pygame.Surface(under.shape[1::-1], 0, 32, MASKS[kind])
    pygame.surfarray.blit_array(surface, under[..., :3].swapaxes(0, 1))
    surface.set_clip((3, 1, *size))
    tilemap.draw(surface, camera, time)
    return surface.get_buffer().raw


def afresh(tilemap, *view):
    """Hiding a layer drops all that was kept."""
    tilemap.layers[0].visible = False
    tilemap.layers[0].visible = True
    return drawn(tilemap, *view)


moves = st.tuples(st.integers(-12, 12), st.integers(-12, 12), st.sampled_from([0, 0.06, -0.2, 9]))
edits = st.tuples(st.integers(0, 3), st.integers(0, 9), st.integers(0, 5), st.integers(-1, 11))


@given(
    st.integers(0, 3),
    st.tuples(st.integers(1, 300), st.integers(1, 120)),
    st.tuples(st.integers(-60, 300), st.integers(-40, 150)),
    st.lists(st.tuples(moves, st.none() | edits, st.integers(0, 2), st.booleans()), max_size=8),
)
def test_each_frame_is_as_if_it_were_the_first(paths, number, size, camera, frames):
    kept, fresh = (fx.TileMap.load(paths[number]) for _ in range(2))
    (x, y), time = camera, 0
    for _ in range(MISSES_BEFORE_RESET + 1):
        drawn(kept, 0, size, camera, time)
    for (dx, dy, dt), edit, kind, split in frames:
        x, y, time = x + dx, y + dy, time + dt
        for tilemap in (kept, fresh) if edit else ():
            cell = np.add(tilemap.cell_at((x, y)), edit[1:3]) % SIZE
            tilemap.set_tile(edit[0], cell, edit[3])
        for at in [(x + 50, y + 9)] * split + [(x, y)]:
            assert drawn(kept, kind, size, at, time) == afresh(fresh, kind, size, at, time)


@pytest.mark.parametrize("count", [1, 3])
def test_a_long_walk_with_a_jump_on_any_number_of_threads(paths, count):
    kept, fresh = (fx.TileMap.load(paths[1]) for _ in range(2))
    threads.set_threads(count)
    try:
        for frame in range(4 * MISSES_BEFORE_RESET):
            camera = 37 * frame - 100 - 900 * (frame > 2 * MISSES_BEFORE_RESET), 200 - 11 * frame
            view = frame % 3, (900, 700), camera, frame / 25
            assert drawn(kept, *view) == afresh(fresh, *view)
    finally:
        threads.set_threads(None)


def test_memory_follows_the_view_that_lasts(paths):
    tilemap, small, large = fx.TileMap.load(paths[0]), (200, 100), (2000, 1000)

    def held(size, frames):
        for _ in range(frames):
            tilemap.draw(pygame.Surface(size, 0, 32))
        return tracemalloc.get_traced_memory()[0] / 4

    tracemalloc.start()
    try:
        assert 20_000 < held(small, MISSES_BEFORE_RESET) < 60_000
        assert held(large, 1) < 60_000
        assert 2_000_000 < held(large, MISSES_BEFORE_RESET) < 2_400_000
        assert held(small, MISSES_BEFORE_RESET) < 60_000
    finally:
        tracemalloc.stop()


def walls(path, **layout):
    """Tile 0 is not solid, tile 1 is, and tile 2 is solid and reaches well out of its cell."""
    folder, solid = Folder(path), properties(solid=True)
    small = folder.tileset(noise(16, 8), (8, 8), tag("tile", solid, id=1))
    large = folder.tileset(noise(19, 27), (19, 27), tag("tileoffset", x=-6, y=4), solid, firstgid=3)
    cells = layer(np.ones((9, 9), int), offsetx=3.5)
    return fx.TileMap.load(folder.map((9, 9), (8, 8), small, large, cells, **layout))


@pytest.mark.parametrize("layout", [*LAYOUTS[:2], LAYOUTS[-1]])
@pytest.mark.parametrize("side", [1, 3, 16])
def test_a_mended_grid_equals_a_new_one(tmp_path, layout, side):
    tilemap, random = walls(tmp_path, **layout), np.random.default_rng(side)
    grid = tilemap.grid(cell=side)
    for _ in range(30):
        since = tilemap.changes
        for x, y, tile in random.integers([0, 0, -1], [9, 9, 3], (3, 3)).tolist():
            tilemap.set_tile(0, (x, y), tile, random.choice(["", "x", "d"]))
        tilemap.layers[0].visible ^= True
        assert tilemap.mend_solids(grid, since)
        area = *grid[2], *(side * n for n in grid[0].shape[::-1])
        assert (grid[0] == tilemap.grid(cell=side, area=area)[0]).all()
    assert grid[0].any()


def test_a_grid_is_not_mended_after_new_marks_or_very_many_edits(tmp_path):
    tilemap = walls(tmp_path)
    grid, since = tilemap.grid(), tilemap.changes
    tilemap.mark("solid", tiles=0)
    assert not tilemap.mend_solids(grid, since)
    since = tilemap.changes
    assert tilemap.mend_solids(grid, since)
    for turn in range(5000):
        tilemap.set_tile(0, (0, 0), turn % 2)
    assert not tilemap.mend_solids(grid, since)
