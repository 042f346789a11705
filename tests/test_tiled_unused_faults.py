"""A fault in a part of a map is an error only when something uses that part."""

import re

import numpy as np
import pytest
from map_files import Folder, animation, layer, noise, objects, properties, tag, thing
from map_views import view, whole

import pyrefx as fx

PIXELS = noise(8, 4)
GONE = tag("image", source="gone.png")
GOOD = tag("image", source="art1.png")


def linked(source):
    return tag("tileset", firstgid=9, source=source)


def embedded(*children, **attributes):
    attributes = {"tilewidth": 4, "tileheight": 4} | attributes
    return tag("tileset", *children, firstgid=9, name="b", **attributes)


def first_tile(*children, **attributes):
    return tag("tile", *children, id=0, **attributes)


BAD_NUMBER = tag("properties", tag("property", name="n", type="int", value="x"))
FAULTS = {
    "gone.tsx: no such file": linked("gone.tsx"),
    "art1.png: is not a Tiled tileset": linked("art1.png"),
    "refers back to itself": linked("map.tmx"),
    "gone.png: no such file": embedded(GONE),
    "cut.png: is not a picture": embedded(tag("image", source="cut.png")),
    "tileset 'b': tilewidth": embedded(GOOD, tilewidth=0),
    "tile 0: image": embedded(first_tile(GONE)),
    "outside its image": embedded(first_tile(GOOD, x=99)),
    "tile 0: animation: tileset 'b' has no tile 7": embedded(GOOD, first_tile(animation((7, 9)))),
    "tile 1: image": embedded(tag("tile", GONE, id=1), first_tile(GOOD, animation((1, 9)))),
    "animation[0].duration": embedded(GOOD, first_tile(animation((1, -9)))),
    "property 'n'": embedded(GOOD, first_tile(BAD_NUMBER, type="water")),
    "gone.tx": embedded(GOOD, first_tile(objects(thing(template="gone.tx")))),
}


@pytest.fixture
def folder(tmp_path):
    folder = Folder(tmp_path)
    art = folder.tileset(PIXELS, (4, 4))
    folder.write("cut.png", (tmp_path / "art1.png").read_bytes()[:60])
    folder.load = lambda *more: fx.TileMap.load(
        folder.map((2, 1), (4, 4), art, layer([[1, 2]]), *more)
    )
    return folder


@pytest.mark.parametrize("message", FAULTS)
def test_an_unused_fault_waits_until_the_tile_is_set(folder, message):
    with pytest.warns(UserWarning, match=re.escape(message)):
        tilemap = folder.load(FAULTS[message])
    with pytest.raises(fx.Error, match=re.escape(message)):
        tilemap.set_tile("ground", (0, 0), 8)
    assert (whole(tilemap) == PIXELS).all() and not tilemap.has("water")
    assert all(path.exists() for path in tilemap.files)


@pytest.mark.parametrize("user", [layer([[0, 9]], name="top"), objects(thing(gid=9), name="top")])
@pytest.mark.parametrize("message", FAULTS)
def test_a_used_fault_is_an_error_that_names_the_layer_and_the_cause(folder, message, user):
    with pytest.raises(fx.Error, match=f"map.tmx: layer 'top'.*number 9.*{re.escape(message)}"):
        folder.load(FAULTS[message], user)


def test_the_sound_tiles_of_a_faulty_tileset_are_drawn(folder):
    """The one in use has a frame whose picture is sound, though its own animation is not."""
    tiles = first_tile(animation((1, 9))), tag("tile", animation((7, 9)), id=1), tag("tile", id="x")
    terrains = tag("wangsets", tag("wangset", tag("wangcolor"), tag("wangtile", wangid="x")))
    with pytest.warns(UserWarning, match="unused part"):
        tilemap = folder.load(embedded(GOOD, *tiles, terrains), layer([[9, 0]]))
    assert (whole(tilemap)[:, :4] == PIXELS[:, 4:]).all()


def test_a_templates_missing_tileset_matters_only_if_an_object_keeps_its_tile(folder):
    folder.write("a.tx", tag("template", linked("gone.tsx"), thing(gid=9, name="oak")))
    with pytest.warns(UserWarning, match="gone.tsx"):
        (item,) = folder.load(objects(thing(template="a.tx", gid=2))).objects
    assert (item.name, item.tile) == ("oak", 1)
    with pytest.raises(fx.Error, match=r"object '3'.*gone\.tsx: no such file"):
        folder.load(objects(thing(template="a.tx", id=3)))


def test_a_hidden_image_may_be_missing_until_it_is_shown_or_marked(folder):
    with pytest.warns(UserWarning, match="gone.png"):
        tilemap = folder.load(tag("group", tag("imagelayer", GONE, name="a"), name="g", visible=0))
    with pytest.raises(fx.Error, match=r"layer 'a'.*gone\.png"):
        tilemap.layer("g").visible = True
    with pytest.raises(fx.Error, match=r"layer 'a'.*gone\.png"):
        tilemap.mark("solid", layers="g")
    assert not tilemap.layer("g").visible and (whole(tilemap) == PIXELS).all()
    with pytest.raises(fx.Error, match=r"gone\.png"), pytest.warns(UserWarning):
        folder.load(tag("imagelayer", GONE, visible=0, class_="solid"))


def test_a_faulty_overlay_matters_only_on_a_tile_in_use(folder):
    art = embedded(GOOD, first_tile(properties(overlay=7)))
    assert folder.load(art).overlay() is None
    with pytest.raises(fx.Error, match="tile 0: overlay"):
        folder.load(art, layer([[9, 0]])).overlay()


@pytest.mark.parametrize("wide", [False, True])
def test_tilesets_and_image_layers_are_limited_by_area(tmp_path, wide):
    folder, strip = Folder(tmp_path), noise(*(70_000, 4)[:: 1 if wide else -1])
    x, y = (69_996, 0) if wide else (0, 69_996)
    maps = [
        (folder.tileset(strip, (4, 4)), layer([[17_500]])),
        (embedded(first_tile(folder.image(strip), x=x, y=y, width=4, height=4)), layer([[9]])),
        (tag("imagelayer", folder.image(strip), offsetx=-x, offsety=-y),),
    ]
    tilemaps = [fx.TileMap.load(folder.map((1, 1), (4, 4), *parts)) for parts in maps]
    for tilemap in *tilemaps, fx.TileMap.from_array([[17_499]], strip, 4):
        assert (view(tilemap, 0, 0, 4, 4) == strip[y:, x:]).all()
    with pytest.raises(fx.Error, match="67,108,864 pixels"):
        fx.TileMap.from_array([[0]], np.zeros((8193, 8192), bool), 4)
    with pytest.raises(fx.Error, match="side may be 8192"):
        fx.TileMap.load(
            folder.map((1, 1), (4, 4), embedded(first_tile(folder.image(strip))), layer([[9]]))
        )
