"""A still picture of a waterfall, which flows because eight of its palette's entries rotate."""

import numpy as np
import pygame

import pyrefx as fx

y, x = np.mgrid[:180, :320]
strands = np.random.default_rng(1).integers(0, 8, 320)
water = 2 + (np.sqrt(y) * 3 + strands[x // 2]).astype(int) % 8
rock = (x // 9 + y // 5) % 3 == 0
picture = np.where(abs(x - 160) < 40 + y // 12, water, rock).astype(np.uint8)
blues = fx.Palette.gradient(["#1c50b4", "#3c96e6", "#e6faff"]).resized(8).colors
palette = fx.Palette(["#2c2838", "#383448", *blues])

screen = pygame.display.set_mode((320, 180), pygame.SCALED)
clock = pygame.time.Clock()

scene = fx.Scene()
flow = fx.CycleRange(first=2, last=9, speed=14, smooth=True)
scene.spawn(fx.Cycle(picture=picture, palette=palette, ranges=[flow]).prepare(), at=(160, 90))

while pygame.QUIT not in [event.type for event in pygame.event.get()]:
    scene.update(clock.tick(60) / 1000)
    scene.draw(screen)
    pygame.display.flip()
