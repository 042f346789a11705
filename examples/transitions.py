"""Day and night, changed by each kind of transition in turn."""

import itertools

import pygame

import pyrefx as fx

TRANSITIONS = [
    fx.Transition(kind="burn", duration=2).prepare(),
    fx.Transition(kind="warp", duration=2).prepare(),
    fx.Transition(kind="iris", color="black", center=(240, 45), duration=1.6).prepare(),
    fx.Transition(kind="scroll", direction="right").prepare(),
    fx.Transition(kind="mosaic").prepare(),
    fx.Transition(kind="dissolve", pattern="diamonds").prepare(),
    fx.Transition(kind="wipe", direction="down", softness=0.4).prepare(),
    fx.Transition(kind="fade").prepare(),
]
DAY = "#8cd2f0", "#fff0a0", "#6ea0b4", "#5aaa50", "#3c823c"
NIGHT = "#141432", "#e6ebff", "#232850", "#1e3c46", "#14282d"

screen = pygame.display.set_mode((320, 180), pygame.SCALED)
clock = pygame.time.Clock()


def draw_landscape(sky, sun, *hills):
    screen.fill(sky)
    pygame.draw.circle(screen, sun, (240, 45), 18)
    for row, color in enumerate(hills):
        for x in range(-50 * row, 380, 130):
            pygame.draw.circle(screen, color, (x, 180 + 30 * row), 90)


shows = zip(itertools.cycle(TRANSITIONS), itertools.cycle([NIGHT, DAY]))
draw_landscape(*DAY)
running = None

while pygame.QUIT not in [event.type for event in pygame.event.get()]:
    if running is None or running.done:
        transition, colors = next(shows)
        running = transition.start(screen)
    draw_landscape(*colors)
    running.update(clock.tick(60) / 1000)
    running.draw(screen)
    pygame.display.flip()
