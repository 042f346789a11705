"""Space opens and shuts the door, and the mouse stirs the air. The alarm reads the smoke."""

import pygame

import pyrefx as fx

screen = pygame.display.set_mode((384, 216), pygame.SCALED)
clock = pygame.time.Clock()

scene = fx.Scene()
room = scene.spawn(fx.load("smoke-room"), at=(192, 108))
alarm = (290, 12)

running = True
while running:
    for event in pygame.event.get():
        if event.type == pygame.QUIT:
            running = False
        elif event.type == pygame.KEYDOWN and event.key == pygame.K_SPACE:
            (room.close if room.is_open("door") else room.open)("door")
        elif event.type == pygame.MOUSEMOTION:
            room.stir(event.pos, 60 * pygame.Vector2(event.rel))
    scene.update(clock.tick(60) / 1000)
    screen.fill("#161422")
    scene.draw(screen)
    pygame.draw.circle(screen, "red" if room.density(alarm) > 0.05 else "darkgreen", alarm, 4)
    pygame.display.flip()
