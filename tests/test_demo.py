import itertools

import numpy as np
import pygame
import pytest
from helpers import python
from PIL import Image

from pyrefx import cli
from pyrefx.cli import demo_window
from pyrefx.demo import tour
from pyrefx.demo.village import Village

STEP = 1 / 60


def test_the_tour_visits_everything_and_comes_home():
    village, frame = Village(1), np.zeros((36, 64, 3), np.uint8)
    world, seen = village.world, set()
    for direction in itertools.islice(tour.walk_directions(village), 40 * 60):
        village.update(STEP, direction)
        village.draw(frame)
        (x, y), weather = village.hero.position, world.weather
        seen |= {kind for kind in ("water", "grass", "solid") if world.map.marked(kind, (x, y - 1))}
        seen |= {weather and weather.effect.kind, "night" * (world.hour > 20), "shrine" * (x > 980)}
        seen.add("home" * ("shrine" in seen and x < 100))
    assert seen - {None, ""} == {"water", "grass", "storm", "night", "shrine", "home"}


def test_the_hero_cannot_walk_into_the_deep_or_off_the_map():
    for direction in (0, 1), (-1, 0), (0, -1):
        village = Village(1)
        village.hero.position = 200, 170
        for _ in range(400):
            village.update(STEP, direction)
        x, y = village.hero.position
        assert 0 < x <= 200 and 100 < y < 200 and (x, y) != (200, 170)


def test_keys_play_it_in_a_window(monkeypatch):
    villages, shots = [], []

    def make(seed):
        villages.append(Village(seed))
        return villages[0]

    def flip():
        shots.append(pygame.surfarray.array3d(pygame.display.get_surface())[::4, ::4].mean())
        for key in {2: ["2", "n", "l", "space"], 40: ["escape"]}.get(len(shots), ()):
            pygame.event.post(pygame.event.Event(pygame.KEYDOWN, key=pygame.key.key_code(key)))

    monkeypatch.setattr(demo_window, "Village", make)
    monkeypatch.setattr(pygame.display, "flip", flip)
    cli.app(["demo", "--auto"], result_action="return_value")
    world = villages[0].world
    assert world.weather.effect.kind == "storm" and world.hour > 11 and not world.flashes
    assert shots[-1] < shots[1] > 60


def test_it_records_the_same_gif_each_time(tmp_path):
    for name in "a.gif", "b.gif":
        arguments = ["demo", "--record", str(tmp_path / name), "--seconds", "0.4", "--fps", "10"]
        cli.app(arguments, result_action="return_value")
    assert (tmp_path / "a.gif").read_bytes() == (tmp_path / "b.gif").read_bytes()
    with Image.open(tmp_path / "a.gif") as image:
        assert (image.size, image.n_frames) == ((640, 360), 4)


@pytest.mark.parametrize("arguments", ["--record a.mov", "--record a.gif --seconds 0"])
def test_a_bad_recording_is_refused(arguments, tmp_path):
    result = python("-m", "pyrefx", "demo", *arguments.split(), cwd=tmp_path)
    assert result.returncode == 1 and "Traceback" not in result.stderr
    assert list(tmp_path.iterdir()) == []
