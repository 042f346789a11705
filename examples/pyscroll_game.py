"""A pyscroll game gains water, grass and rain. pyscroll still draws the map and the sprites.

It needs `pip install pyscroll pytmx`. The arrow keys walk.
"""

from importlib.resources import files

import pygame
import pyscroll
import pytmx

import pyrefx as fx

ART = files("pyrefx") / "demo/map"

# The game as it was.
screen = pygame.display.set_mode((480, 270), pygame.SCALED)
clock = pygame.time.Clock()
tmx = pytmx.load_pygame(str(ART / "village.tmx"))
renderer = pyscroll.BufferedRenderer(pyscroll.TiledMapData(tmx), screen.get_size())
group = pyscroll.PyscrollGroup(renderer)


def add_sprite(image, **place):
    sprite = pygame.sprite.Sprite()
    sprite.image, sprite.rect = image, image.get_rect(**place)
    group.add(sprite, layer=1000 + sprite.rect.bottom)
    return sprite


for thing in tmx.get_layer_by_name("Scenery"):
    add_sprite(thing.image, topleft=(thing.x, thing.y))
hero = add_sprite(
    pygame.image.load(ART / "hero.png").subsurface(0, 0, 23, 30), midbottom=(380, 186)
)

# What pyrefx adds. A mask is the map's own marks, exact to the pixel, or any grid of cells.
marks = fx.TileMap.load(ART / "village.tmx")
scene = fx.Scene()
scene.sprites = group
scene.spawn(fx.Water(mask=marks.mask("water")))
scene.spawn(fx.Grass(mask=marks.mask("grass")))
scene.spawn(fx.Weather(kind="rain", roofs=marks.mask("roof")))

while pygame.QUIT not in [event.type for event in pygame.event.get()]:
    held = pygame.key.get_pressed()
    hero.rect.x += held[pygame.K_RIGHT] - held[pygame.K_LEFT]
    hero.rect.y += held[pygame.K_DOWN] - held[pygame.K_UP]
    group.change_layer(hero, 1000 + hero.rect.bottom)
    group.center(hero.rect.center)
    group.draw(screen)

    scene.update(clock.tick(60) / 1000)
    scene.draw(screen, camera=renderer.view_rect.topleft)
    pygame.display.flip()
