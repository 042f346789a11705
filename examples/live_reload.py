"""Edit the effect's file while this runs: each save shows at once, and a typo is reported."""

import tempfile
from pathlib import Path

import pygame

import pyrefx as fx

screen = pygame.display.set_mode((320, 180), pygame.SCALED)
clock = pygame.time.Clock()

with tempfile.TemporaryDirectory() as folder:
    path = Path(folder, "flame.toml")
    path.write_text('version = 2\ntype = "fire"\nsource = "disc"\nheight = 60\npalette = "fire"\n')
    print(f"Open {path}, change its height, and save.")

    flame = fx.load(path)
    scene = fx.Scene()
    scene.watch(report=print)
    for x in 80, 160, 240:
        scene.spawn(flame, at=(x, 150))

    while pygame.QUIT not in [event.type for event in pygame.event.get()]:
        scene.update(clock.tick(60) / 1000)
        screen.fill("#161422")
        scene.draw(screen)
        pygame.display.flip()
