"""The water wave, each tile-world effect alone, and the whole village."""

import fields
import numpy as np
import pygame
from harness import SIZES, STEP, Row, compare, display, label, race, table, verdict

import pyrefx as fx
from pyrefx.demo.village import SIZE, Village


def noisy(screen):
    pixels = np.random.default_rng(0).integers(0, 256, (*screen.get_size(), 3))
    pygame.surfarray.blit_array(screen, pixels)


def frames(scene, screen):
    def frame():
        scene.update(STEP)
        scene.draw(screen)

    return frame


def rolling(screen):
    def frame():
        rows = pygame.surfarray.pixels2d(screen).T
        for y, row in enumerate(rows):
            rows[y] = np.roll(row, 2 if y // 4 % 2 else -2)

    return frame


def wave():
    row = Row("The water wave", "`numpy.roll`", 15, charted=True)
    for size in SIZES:
        screen, contestants = display(size), {}
        noisy(screen)
        for name in "bands", "smooth":
            scene = fx.Scene(1)
            scene.spawn(fx.Water(wave=name, sparkle=0))
            contestants[name] = frames(scene, screen)
        times = race({"roll": rolling(screen)} | contestants, rounds=15, calls=6)
        row.add(label(size), max(times["bands"], times["smooth"]), times["roll"])
    return row


def alone():
    """With an actor for every 4,000 pixels, and a torch for every 40,000."""
    sheet = fx.SpriteSheet.load(np.full((24, 64, 4), 255, np.uint8), (16, 24))
    effects = {
        "Actors and torches only": None,
        "Water with reflections": fx.Water(),
        "Water, blurred": fx.Water(blur=2, texture="ripples"),
        "Grass": fx.Grass(),
        "Shadows, ellipses": fx.Shadows(),
        "Shadows, cast": fx.Shadows(style="cast"),
        "Night": fx.Daylight(hour=23),
    } | {kind.title(): fx.Weather(kind=kind) for kind in ("rain", "storm", "snow", "fog")}
    rows = {name: Row(name) for name in ("One plain blit", *effects)}
    for size in SIZES:
        screen, rng = display(size), np.random.default_rng(1)
        backdrop = screen.copy()
        contestants = {"One plain blit": lambda s=screen, b=backdrop: s.blit(b, (0, 0))}
        places = rng.random((size[0] * size[1] // 4000, 2)) * size
        for name, effect in effects.items():
            scene = fx.Scene(1)
            for place in places:
                scene.add(sheet, place)
            for place in places[::10]:
                scene.spawn(fx.load("torch"), place)
            if effect:
                scene.spawn(effect)
            scene.advance(1)
            contestants[name] = frames(scene, screen)
        for name, time in race(contestants, rounds=8, calls=6).items():
            rows[name].add(label(size), time)
    return rows.values()


def village():
    large = display((1920, 1080))
    contestants, screen = {"fire": fields.opencv_fire(large)}, pygame.Surface(SIZE, 0, large)
    for name, stormy in ("By day", False), ("A stormy night, with a spell", True):
        game = Village(1)
        game.hero.position = 470, 180
        if stormy:
            game.toggle_weather("storm")
            game.skip_time()
        for _ in range(300):
            game.update(STEP, (0, 0))

        def frame(game=game, stormy=stormy):
            if stormy and game.world.time % 2 < STEP:
                game.cast()
            game.update(STEP, (1 if game.world.time % 2 < 1 else -1, 0))
            game.draw(screen)

        contestants[name] = frame
    times = race(contestants)
    fire = times.pop("fire")
    target = f"Less than OpenCV's fire at {label(SIZES[-1])}"
    rows = [[name, time, verdict(time < fire, target)] for name, time in times.items()]
    table(f"The whole village at {label(SIZE)}", ["Work", "ms", "Target"], rows)


def run():
    compare("Tile-world effects, each over the whole view", [wave(), *alone()])
    village()
