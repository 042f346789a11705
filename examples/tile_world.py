"""A Tiled map with a hero, drawn in one call. Point to walk, and click for a storm."""

from importlib.resources import files

import pygame

import pyrefx as fx

ART = files("pyrefx") / "demo/map"

screen = pygame.display.set_mode((480, 270), pygame.SCALED)
clock = pygame.time.Clock()

world = fx.World(ART / "village.tmx")
hero = world.add(fx.SpriteSheet.load(ART / "hero.json"), at=(420, 190))
world.hour = 18

while pygame.QUIT not in [event.type for event in pygame.event.get()]:
    dt, here = clock.tick(60) / 1000, pygame.Vector2(hero.position)
    camera = pygame.math.clamp(here.x - 240, 0, 800), pygame.math.clamp(here.y - 135, 0, 98)
    there = here.move_towards(pygame.Vector2(pygame.mouse.get_pos()) + camera, 60 * dt)
    if not world.map.marked("solid", there):
        hero.position, hero.flip = there, there.x < here.x
    hero.play("idle-down" if hero.position == here else "walk-right")
    if pygame.mouse.get_pressed()[0] and not world.weather:
        world.set_weather("storm")

    world.update(dt)
    world.draw(screen, camera)
    pygame.display.flip()
