"""A plasma from a NumPy formula, with a portal in front of it."""

import numpy as np
import pygame

import pyrefx as fx


def ripples(x, y, t):
    return 60 * np.sin(x / 40 + np.sin(y / 30 + t)) + 60 * np.cos(y / 25 - t)


screen = pygame.display.set_mode((320, 180), pygame.SCALED)
clock = pygame.time.Clock()

scene = fx.Scene()
scene.spawn(fx.Plasma(size=(320, 180), formula=ripples, palette="ocean").prepare(), at=(160, 90))
scene.spawn(fx.load("portal"), at=(160, 90))

while pygame.QUIT not in [event.type for event in pygame.event.get()]:
    scene.update(clock.tick(60) / 1000)
    scene.draw(screen)
    pygame.display.flip()
