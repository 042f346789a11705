"""Sparks trail from the mouse and bounce off a ledge. A click sets off an explosion."""

import pygame

import pyrefx as fx

screen = pygame.display.set_mode((480, 270), pygame.SCALED)
clock = pygame.time.Clock()

ledge = pygame.Rect(60, 200, 360, 10)
boom = fx.load("explosion")
sparks = fx.load("sparks").replace(floor=None, solids=True, spacing=4, inherit=0.3).prepare()

scene = fx.Scene()
scene.set_solids(pygame.Mask(ledge.size, fill=True), at=ledge.topleft)
wand = scene.spawn(sparks, at=pygame.mouse.get_pos())

running = True
while running:
    for event in pygame.event.get():
        if event.type == pygame.QUIT:
            running = False
        elif event.type == pygame.MOUSEBUTTONDOWN:
            scene.spawn(boom, at=event.pos)  # it leaves the scene when it is over
            wand.emit(60)
    wand.position = pygame.mouse.get_pos()
    scene.update(clock.tick(60) / 1000)
    screen.fill("#161422")
    screen.fill("#4a4660", ledge)
    scene.draw(screen)
    pygame.display.flip()
