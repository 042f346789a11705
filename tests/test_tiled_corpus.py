"""Other projects' maps, against Tiled's own renderer. docs/maps.md lists the same exceptions."""

import os
import warnings
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from rasterizer import difference, needs_tiled, ours, run, theirs

import pyrefx as fx

ROOT = Path(os.environ.get("PYREFX_CORPUS", "no corpus")) / "tiled"
MAPS = sorted(p.relative_to(ROOT).as_posix() for k in ("*.tmx", "map.json") for p in ROOT.rglob(k))
LAYERS = "pytiled_parser/test_data/layer_tests"

REFUSED = {
    f"{LAYERS}/b64_zstd/map.tmx": "layer 'Image Layer 1'.*no such file",
    f"{LAYERS}/b64_zstd/map.json": "layer 'Image Layer 1'.*no such file",
    "rs-tiled/tiled_oblique.tmx": "orientation 'oblique' is not supported",
}
WARNED = {
    "rs-tiled/tiled_text_object.tmx": "layer 'Object Layer 1': text objects are not drawn",
    "rs-tiled/tiled_image_layers.tmx": "layer 'Image Layer 2': tintcolor does not start with #",
}
STRAY_PIXELS = {"tiled/sticker-knight/map/sandbox.tmx": 40}
"""Samples that fall on the line between two pixels of a turned or flipped object."""

TWINS = {f"{LAYERS}/all_layer_types/map.json": f"{LAYERS}/all_layer_types/map.tmx"}
"""Tiled 1.8 does not read `repeatx` or `repeaty` from JSON, so it draws the same map's TMX."""

RESORTED = {"tiled/perspective_walls.tmx": 800}
"""Pixels that a world changes, as it sorts the tall tiles of two layers by their feet."""

ROUNDING = 2
"""Of 255, where something is translucent or tinted."""


def without_shapes(path, scratch):
    """Tiled's own export, with templates applied, and without the shapes that it would outline."""
    flat = scratch / "flat.tmx"
    run(
        scratch,
        "tiled",
        "--export-map",
        "tmx",
        "--detach-templates",
        "--embed-tilesets",
        path,
        flat,
    )
    tree = ElementTree.parse(flat)
    for group in tree.iter("objectgroup"):
        group[:] = [each for each in group if each.get("gid")]
    tree.write(flat)
    return flat


def with_tiles_cut_out(path, scratch):
    """Tiled 1.8 predates sub-rectangles, so each becomes an image of its own."""
    tree = ElementTree.parse(path.with_suffix(".tsx"))
    for tile in tree.iter("tile"):
        x, y, width, height = (int(tile.get(key)) for key in ("x", "y", "width", "height"))
        with Image.open(path.parent / tile.find("image").get("source")) as image:
            image.crop((x, y, x + width, y + height)).save(scratch / f"{tile.get('id')}.png")
        tile.find("image").attrib = {"source": f"{tile.get('id')}.png"}
    tree.write(scratch / path.with_suffix(".tsx").name)
    (scratch / path.name).write_bytes(path.read_bytes())
    return scratch / path.name


def test_the_corpus_has_the_maps_that_are_named_here(corpus):
    assert {*REFUSED, *WARNED, *STRAY_PIXELS, *TWINS, *RESORTED} < set(MAPS)


@needs_tiled
@pytest.mark.parametrize("name", MAPS)
def test_a_map_is_drawn_as_tiled_draws_it(name, tmp_path):
    if name in REFUSED:
        with pytest.raises(fx.Error, match=REFUSED[name]):
            fx.TileMap.load(ROOT / name)
        return
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        tilemap = fx.TileMap.load(ROOT / name)
    assert [WARNED[name] in str(each.message) for each in caught] == [True] * (name in WARNED)
    path, hidden = ROOT / TWINS.get(name, name), ()
    if name == "tiled/forest/forest.tmx":
        path = with_tiles_cut_out(path, tmp_path)
    elif any(each.shape == "tile" for each in tilemap.objects):
        path = without_shapes(path, tmp_path)
    else:
        hidden = {each.layer.name for each in tilemap.objects}
    moves = any(b"animation" in file.read_bytes() for file in tilemap.files)
    for milliseconds in (0, 251, 1130) if moves else (251,):
        found = difference(
            ours(tilemap, milliseconds), theirs(path, tmp_path, milliseconds, hidden)
        )
        assert (found > ROUNDING).sum() <= STRAY_PIXELS.get(name, 0)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", sorted({*MAPS} - {*REFUSED}))
def test_a_world_with_nothing_in_it_is_the_plain_map(name):
    tilemap = fx.TileMap.load(ROOT / name)
    left, top, width, height = tilemap.bounds
    plain, found = np.zeros((2, min(height, 2048), min(width, 4096), 4), np.uint8)
    tilemap.draw(plain, (left, top))
    world = fx.World(tilemap, water=False, grass=False, shadows=False, effects=False)
    world.draw(found, (left, top))
    assert (found != plain).any(axis=2).sum() == RESORTED.get(name, 0)
