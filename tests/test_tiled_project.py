"""The defaults that a `.tiled-project` gives to classes."""

import json

import pytest
from map_files import Folder, layer, noise, objects, properties, tag, thing

import pyrefx as fx
from pyrefx.bake.maps import MapSource
from pyrefx.world.map_properties import MapProperties

USES = ["map", "tileset", "tile", "layer", "object"]


def member(name, value, type=None, custom=None):
    type = type or {bool: "bool", int: "int", str: "string", dict: "class"}[value.__class__]
    return {"name": name, "type": type, "value": value} | (
        {"propertyType": custom} if custom else {}
    )


def class_(name, uses, *members, **values):
    members = [*members, *(member(*pair) for pair in values.items())]
    return {"name": name, "type": "class", "useAs": uses, "members": members}


@pytest.fixture
def folder(tmp_path):
    def project(*types, name="game.tiled-project", **more):
        return folder.write(name, json.dumps({"folders": ["."], "propertyTypes": types} | more))

    def pond(name="map.tmx"):
        return folder.map((1, 1), (4, 4), name=name, class_="Pond")

    folder = Folder(tmp_path)
    folder.project, folder.pond = project, pond
    return folder


@pytest.mark.parametrize("word", ["type", "class"])
@pytest.mark.parametrize("use", USES)
def test_a_class_gives_defaults_only_where_it_may_be_used(folder, use, word):
    project = folder.project(class_("Pond", [use], water=True, deep=1))
    tile, own = tag("tile", id=0, **{word: "Pond"}), properties(deep=2)
    art = folder.tileset(noise(8, 4), (4, 4), tile, class_="Pond")
    parts = layer([[1, 2]], own, class_="Pond"), objects(thing(own, **{word: "Pond"}))
    tilemap = fx.TileMap.load(folder.map((2, 1), (4, 4), own, art, *parts, class_="Pond"))
    holders = {"map": tilemap, "layer": tilemap.layers[0], "object": tilemap.objects[0]}
    for kind, holder in holders.items():
        assert holder.properties == ({"water": True, "deep": 2} if kind == use else {"deep": 2})
    assert tilemap.tile_properties(0) == ({"water": True, "deep": 1} if use == "tile" else {})
    wet = {"tile": [True, False], "tileset": [True, True], "layer": [True, True]}
    assert [tilemap.marked("water", (x, 1)) for x in (1, 5)] == wet.get(use, [False, False])
    assert project in tilemap.files


def test_an_object_overrides_its_template_then_its_tile_then_its_class(folder):
    folder.project(
        class_("Tree", ["tile"], tile_only=1),
        class_("Tree", ["object"], a="class", b="class", c="class", d="class"),
        class_("Rock", ["object"], a="rock", b="rock"),
    )
    tile = tag("tile", properties(b="tile", c="tile", d="tile"), id=0, type="Tree")
    art = folder.tileset(noise(4, 4), (4, 4), tile)
    folder.write("a.tx", tag("template", thing(properties(c="template", d="template"))))
    things = objects(thing(properties(d="own"), gid=1, template="a.tx"), thing(gid=1, type="Rock"))
    tree, rock = fx.TileMap.load(folder.map((1, 1), (4, 4), art, things)).objects
    assert tree.properties == {"a": "class", "b": "tile", "c": "template", "d": "own"}
    assert rock.properties == {"a": "rock", "b": "tile", "c": "tile", "d": "tile"}


@pytest.mark.parametrize("syntax", ["xml", "json"])
def test_nested_classes_have_their_defaults_and_their_members_types(folder, syntax):
    color, file = member("color", "#ff000000", "color"), member("file", "a.toml", "file")
    inner, itself = member("inner", {"size": 5}, custom="Inner"), member("x", {}, custom="Outer")
    folder.project(
        class_("Outer", ["property"], inner, itself, color, file),
        class_("Inner", ["property"], size=1, on=True),
    )
    if syntax == "xml":
        own = tag("properties", tag("property", name="color", type="color", value="#80102030"))
        value = tag("property", own, name="look", type="class", propertytype="Outer")
        text = tag("map", tag("properties", value), tilewidth=4, tileheight=4)
    else:
        value = member("look", {"color": "#80102030"}) | {"propertytype": "Outer"}
        text = json.dumps({"tilewidth": 4, "tileheight": 4, "layers": [], "properties": [value]})
    assert fx.TileMap.load(folder.write("maps/a.tmx", text)).properties["look"] == {
        "inner": {"size": 5, "on": True},
        "color": (16, 32, 48, 128),
        "file": folder.path / "a.toml",
    }


def test_effects_follow_enums_and_ignore_members_that_are_not_filled_in(folder):
    water = member("water", {}, custom="Wet")
    blank = member("tint", "", "color"), member("effect.palette", "", "file")
    folder.project(
        {"name": "Kind", "type": "enum", "storageType": "int", "values": ["torch", "snow"]},
        class_("Wet", ["property"], member("texture", "", "file"), color="", pixel=3),
        class_("Pond", ["map"], member("weather", 1, custom="Kind"), water),
        class_("Lamp", ["object"], member("effect", 0, custom="Kind"), *blank),
        class_("Post", ["object"], member("effect", "", "file")),
    )
    things = objects(thing(type="Lamp"), thing(type="Post"))
    tilemap = fx.TileMap.load(folder.map((1, 1), (4, 4), things, class_="Pond"))
    told = MapProperties(tilemap)
    assert (tilemap.properties["weather"], told.weather(["rain", "snow"])) == (1, "snow")
    assert told.styled("water", fx.Water()) == fx.Water(pixel=3)
    assert [each.effect for each in told.spawn_points()] == [fx.load("torch")]


@pytest.mark.parametrize(
    ("projects", "chosen"),
    [
        ({"a": ["."], "game/b": ["maps"]}, "game/b"),
        ({"a": ["game"], "game/b": ["art"]}, "a"),
        ({"a": ["."], "game/maps/b": []}, "game/maps/b"),
        ({"game/a": ["art"], "game/b": ["MAPS"]}, "game/b"),
        ({"game/a": ["art"]}, "game/a"),
        ({"game/._a": ["."], "game/a": ["."]}, "game/a"),
    ],
)
def test_which_project_a_map_belongs_to(folder, projects, chosen):
    for name, folders in projects.items():
        folder.project(class_("Pond", USES, of=name), name=f"{name}.tiled-project", folders=folders)
    folder.write("game/maps/a.tmx", "")
    assert fx.TileMap.load(folder.pond("game/maps/a.tmx")).properties == {"of": chosen}


def test_projects_that_disagree_must_be_chosen_between(folder):
    for name in "ab":
        path = folder.project(class_("Pond", USES, of=name), name=f"{name}.tiled-project")
    with pytest.raises(fx.Error, match=r"'Pond' differs.*a\.tiled-project and .*b\.tiled-project"):
        fx.TileMap.load(folder.pond())
    assert fx.TileMap.load(folder.pond(), project=path).properties == {"of": "b"}


def test_a_damaged_project_stops_only_a_map_that_has_classes(folder):
    folder.write("game.tiled-project", "{")
    assert fx.TileMap.load(folder.map((1, 1), (4, 4))).properties == {}
    with pytest.raises(fx.Error, match=r"game\.tiled-project: is not a Tiled project"):
        fx.TileMap.load(folder.pond())


@pytest.mark.parametrize(
    "text",
    [
        '<objecttypes><objecttype name="Pond"><property name="n" type="int" default="3"/>'
        "</objecttype></objecttypes>",
        json.dumps([{"name": "Pond", "properties": [member("n", 3)]}]),
    ],
)
def test_the_object_types_file_of_an_older_project(folder, text):
    types = folder.write("types", text)
    folder.project(objectTypesFile="types")
    show = MapSource(str(folder.map((1, 1), (4, 4), objects(thing(type="Pond")))))
    assert show.map.objects[0].properties == {"n": 3} and types in show.files
