"""A World draws a game's sprites as pygame's groups do, and keeps the order of what it draws."""

import numpy as np
import pygame
import pytest
from helpers import block, changed, noise_picture, picture, solid

import pyrefx as fx

pytestmark = pytest.mark.kernels

SIZE = 32, 24
GROUND = noise_picture(SIZE)


def world_of(**options):
    return fx.World(fx.TileMap.from_array([[0]], GROUND, SIZE), **options)


def sprite(form="alpha", at=(5, 4), seed=1, **attributes):
    pixels = np.random.default_rng(seed).integers(0, 256, (13, 19, 4), np.uint8)
    pixels[:3, :6], pixels[-2:, :, :3] = (255, 0, 255, 255), 0
    pixels[5:7, :, 3] = 0
    made = pygame.sprite.DirtySprite()
    made.image = pygame.Surface((19, 13), pygame.SRCALPHA * ("alpha" in form), 32)
    pygame.surfarray.pixels3d(made.image)[:] = pixels[..., :3].swapaxes(0, 1)
    if "alpha" in form:
        pygame.surfarray.pixels_alpha(made.image)[:] = pixels[..., 3].T
    if "keyed" in form:
        made.image.set_colorkey((255, 0, 255))
    if "faded" in form:
        made.image.set_alpha(100)
    if "unblended" in form:
        made.image.set_alpha(None)
    made.rect = made.image.get_rect(topleft=at)
    for name, value in attributes.items():
        setattr(made, name, value)
    return made


def compare(group):
    world, surface = world_of(shadows=False), pygame.Surface(SIZE, depth=32)
    pygame.surfarray.blit_array(surface, GROUND.swapaxes(0, 1))
    group.draw(surface)
    world.sprites = group
    wanted = pygame.surfarray.array3d(surface).swapaxes(0, 1).astype(int)
    assert np.abs(picture(world, SIZE) - wanted).max() <= 3


FORMS = "plain", "alpha", "keyed", "faded", "alpha faded", "alpha keyed", "alpha unblended"
FLAGS = [f"BLEND_{a}_{b}" for a in ("RGB", "RGBA") for b in ("ADD", "SUB", "MULT", "MIN", "MAX")]


@pytest.mark.parametrize("flag", ["BLENDMODE_NONE", "BLEND_ALPHA_SDL2", *FLAGS])
@pytest.mark.parametrize("form", FORMS)
def test_blend_modes_are_pygames(flag, form):
    compare(pygame.sprite.LayeredDirty(sprite(form, blendmode=getattr(pygame, flag))))


@pytest.mark.parametrize("form", ["alpha", "alpha faded"])
def test_a_premultiplied_sprite(form):
    made = sprite(form, blendmode=pygame.BLEND_PREMULTIPLIED)
    made.image = made.image.premul_alpha()
    compare(pygame.sprite.LayeredDirty(made))


def test_an_unknown_blend_mode_is_refused():
    world = world_of()
    world.sprites = [sprite(blendmode=99)]
    with pytest.raises(fx.Error, match="blendmode"):
        picture(world, SIZE)


@pytest.mark.parametrize("form", ["keyed", "alpha faded", "alpha keyed", "alpha unblended"])
@pytest.mark.parametrize("area", [(2, 1, 9, 6), (12, 8, 30, 30), (-3, -2, 9, 9), (40, 0, 4, 4)])
def test_source_rect_shows_part_of_the_image(form, area):
    shown, hidden = sprite(form, source_rect=pygame.Rect(area)), sprite(visible=0)
    compare(pygame.sprite.LayeredDirty(shown, hidden))


@pytest.mark.parametrize("kind", [pygame.sprite.LayeredDirty, pygame.sprite.LayeredUpdates])
def test_a_higher_layer_is_in_front_whatever_its_y(kind):
    group = kind()
    for seed, (y, layer) in enumerate([(0, 5), (2, 5), (9, 1), (5, 3)]):
        group.add(sprite("plain", (3 * seed, y), seed), layer=layer)
    compare(group)


def test_added_light_casts_no_shadow():
    world = world_of()
    world.sprites = [sprite("plain", blendmode=pygame.BLEND_RGB_ADD)]
    assert (picture(world, SIZE) >= GROUND).all()


def test_map_objects_on_one_pixel_keep_the_order_of_their_layers(tmp_path):
    tiles = np.hstack([solid((0, 0, 255), (8, 8)), solid((255, 255, 0), (8, 8))])
    pygame.image.save(pygame.image.frombytes(tiles.tobytes(), (16, 8), "RGBA"), tmp_path / "t.png")
    layers = "".join(
        f'<objectgroup><object id="{gid}" gid="{gid}" x="0" y="{y}" width="8" height="8"/>'
        "</objectgroup>"
        for gid, y in ((1, 8.25), (2, 7.8))
    )
    (tmp_path / "map.tmx").write_text(
        '<map orientation="orthogonal" width="1" height="1" tilewidth="8" tileheight="8">'
        '<tileset firstgid="1" name="t" tilewidth="8" tileheight="8"><image source="t.png"/>'
        '</tileset><layer width="1" height="1"><data encoding="csv">1</data></layer>'
        f"{layers}</map>"
    )
    assert (picture(fx.World(tmp_path / "map.tmx"), (8, 8)) == (255, 255, 0)).all()


@pytest.mark.parametrize("kind", ["actor", "sprite", "effect"])
def test_things_on_one_pixel_keep_the_order_that_they_came_in(kind):
    world = world_of()
    things = [((0, 0, 255), 10.25), ((255, 255, 0), 10.2)]
    if kind == "sprite":
        world.sprites = [(solid(color, (4, 4)), (8, y - 2)) for color, y in things]
    for color, y in things:
        if kind == "actor":
            world.add(solid(color, (4, 4)), (10, y))
        elif kind == "effect":
            world.spawn(block(color), (10, y))
    assert picture(world, SIZE)[9, 10].tolist() == [255, 255, 0]


@pytest.mark.parametrize("size", [(8, 8), (12, 24), (16, 16), (32, 48), (64, 64)])
def test_the_default_shadow_shows_below_and_beside_a_solid_sprite(size):
    scene, width = fx.Scene(), size[0]
    scene.add(solid((200, 0, 0), size), (50, 70))
    before = picture(scene, (100, 100), (200, 200, 200))
    scene.spawn(fx.Shadows())
    rows, columns = np.nonzero(changed(before, picture(scene, (100, 100), (200, 200, 200))))
    assert np.ptp(columns) + 1 > width and rows.max() >= 71 and len(rows) >= 2 * width


@pytest.mark.parametrize("y", [8, 8.25, 8.5, 8.9])
def test_a_tiles_effect_is_in_front_of_it_at_any_fraction_of_a_pixel(tmp_path, y):
    pygame.image.save(pygame.Surface((8, 8)), tmp_path / "t.png")
    (tmp_path / "map.tmx").write_text(
        '<map orientation="orthogonal" width="1" height="1" tilewidth="8" tileheight="8">'
        '<tileset firstgid="1" name="t" tilewidth="8" tileheight="8"><image source="t.png"/>'
        f'</tileset><objectgroup><object id="1" gid="1" x="0" y="{y}" width="8" height="8">'
        '<properties><property name="effect" value="lava"/></properties></object></objectgroup>'
        "</map>"
    )
    assert picture(fx.World(tmp_path / "map.tmx"), (8, 8))[4, 4].any()
