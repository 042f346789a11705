"""Paths that differ from a file's own only in letter case or Unicode form."""

import unicodedata

import pytest
from map_files import Folder, layer, noise, objects, properties, tag, thing
from map_views import whole
from PIL import Image, ImageFont

import pyrefx as fx
from pyrefx.bake.maps import MapSource
from pyrefx.world.map_properties import MapProperties

COMPOSED, DECOMPOSED = (unicodedata.normalize(form, "é") for form in ("NFC", "NFD"))
PIXELS = noise(4, 4)


@pytest.fixture
def folder(tmp_path):
    def picture(name):
        Image.fromarray(PIXELS).save(path := folder.write(name, ""), "PNG")
        return path

    folder = Folder(tmp_path)
    if folder.write("probe", "").with_name("PROBE").exists():
        pytest.skip("this file system ignores letter case itself")
    folder.picture = picture
    return folder


def test_every_file_that_a_map_names(folder):
    image = folder.picture(f"Art/caf{DECOMPOSED}.png")
    source = tag("image", source=f"..\\ART\\CAF{COMPOSED.upper()}.PNG")
    tileset = folder.write("Sets/a.tsx", tag("tileset", source, tilewidth=4, tileheight=4))
    template = folder.write("Lamp.tx", tag("template", thing(properties(effect="fx/GLOW.toml"))))
    effect = folder.write("FX/glow.toml", 'version = 1\ntype = "fire"')
    texture, sound = folder.picture("Waves.png"), folder.write("Drip.wav", "")
    own = (
        tag("property", name="water.texture", value="waves.PNG"),
        tag("property", name="sound", type="file", value="drip.wav"),
    )
    parts = tag("tileset", source="sets/A.TSX"), layer([[1]]), objects(thing(template="lamp.tx"))
    path = folder.map((1, 1), (4, 4), tag("properties", *own), *parts)
    show = MapSource(str(path.with_name("MAP.tmx")))
    assert (whole(show.map) == PIXELS).all() and show.map.properties["sound"] == sound
    assert show.files == [path, tileset, image, template, texture]
    told = MapProperties(show.map)
    assert len(told.spawn_points()) == 1 and told.files == [effect]


def test_an_effect_files_own_path_and_those_in_it(folder):
    picture, palette = folder.picture("Art/Sea.png"), folder.write("Blues.hex", "0000ff")
    text = 'version = 1\ntype = "grass"\nmask = "art/sea.PNG"\npalette = "blues.hex"'
    path = folder.write("sea.toml", text)
    effect = fx.load(path.with_name("Sea.toml"))
    assert set(effect.files()) == {picture, palette}
    assert set(effect.origin.file_versions) == {path, picture, palette}


def test_several_matches_are_refused_unless_one_is_exact_or_they_are_one_file(folder):
    first, second = folder.picture("art/a.png"), folder.picture("Art/A.png")
    with pytest.raises(fx.Error, match=r"letter case.*Art/A\.png, .*art/a\.png"):
        fx.SpriteSheet.load(folder.path / "art/A.PNG")
    assert fx.SpriteSheet.load(second).files == (second,)
    second.unlink()  # two folders still match, but only one file
    assert fx.SpriteSheet.load(folder.path / "Art/A.PNG").files == (first,)
    second.symlink_to(first)
    assert fx.SpriteSheet.load(folder.path / "Art/A.PNG").files[0].samefile(first)


def test_an_input_is_not_written_over_and_an_output_is_not_redirected(folder):
    picture = folder.picture("tiles.png")
    before = picture.read_bytes()
    art = tag("tileset", tag("image", source="Tiles.PNG"), tilewidth=4, tileheight=4)
    path = folder.map((1, 1), (4, 4), art, layer([[1]]))
    with pytest.raises(fx.Error, match=r"tiles\.png"):
        fx.render(path, picture, scale=2)
    fx.render(path, folder.path / "TILES.png", scale=2)
    assert picture.read_bytes() == before and (folder.path / "TILES.png").exists()


def test_a_sheets_json_and_a_font(folder):
    picture = folder.picture("Art/hero.png")
    frames = '{"frames": [{"frame": {"x": 0, "y": 0, "w": 4, "h": 4}}]'
    sheet = folder.write("hero.json", frames + ', "meta": {"image": "art/Hero.png"}}')
    assert fx.SpriteSheet.load(folder.path / "HERO.json").files == (sheet, picture)
    font = folder.write("Fonts/a.ttf", ImageFont.load_default(10).font_bytes)
    assert fx.Fire(text="a", font=folder.path / "fonts/A.TTF").files() == [font.resolve()]
