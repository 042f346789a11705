"""A torch that follows the mouse."""

import pygame

import pyrefx as fx

screen = pygame.display.set_mode((320, 180), pygame.SCALED)
clock = pygame.time.Clock()

scene = fx.Scene()
torch = scene.spawn(fx.load("torch"), at=(160, 120))

while pygame.QUIT not in [event.type for event in pygame.event.get()]:
    torch.position = pygame.mouse.get_pos()
    scene.update(clock.tick(60) / 1000)
    screen.fill("#161422")
    scene.draw(screen)
    pygame.display.flip()
