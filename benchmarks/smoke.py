"""Puffs against `rotozoom`, and a room against the same step in NumPy and SciPy."""

import sys
import tempfile
from pathlib import Path

import numpy as np
from harness import Row, compare, display, label, playing, pygame, race, verdict
from particles import MIDDLE, PEX, SIZE
from PIL import Image

import pyrefx as fx
from pyrefx.effects.particles.procedural_shapes import puffs

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from plain_room import PlainRoom

COUNT = 2000


def rotozoom(screen):
    picture = pygame.image.frombytes(puffs()[0].tobytes(), (64, 64), "RGBA").convert_alpha()
    low, high = (60, 60, 0, 0.75, 20), (1860, 1020, 360, 1.25, 255)
    each = np.random.default_rng(1).uniform(low, high, (COUNT, 5)).tolist()

    def frame():
        for x, y, angle, zoom, alpha in each:
            puff = pygame.transform.rotozoom(picture, angle, zoom)
            puff.set_alpha(int(alpha))
            screen.blit(puff, puff.get_rect(center=(x, y)))

    return frame


def plume(screen, **settings):
    """Puffs from 48 to 80 pixels wide, spread over the screen."""
    effect = fx.Smoke(
        radius=31,
        variation=0.25,
        expansion=1.15,
        dissipation=2,
        interval=2 / COUNT,
        spread=180,
        speed=250,
        **settings,
    )
    return playing(effect, screen, MIDDLE, 2.5)


def imported(screen):
    changes = (
        '<startParticleSizeVariance value="16"/><rotationStartVariance value="180"/>'
        '<rotationEndVariance value="180"/><finishColor red="1" green="1" blue="1" alpha="0.1"/>'
        '<blendFuncDestination value="771"/></particleEmitterConfig>'
    )
    with tempfile.TemporaryDirectory() as folder:
        Image.fromarray(puffs()[0]).save(Path(folder, "dot.png"))
        text = PEX.format(count=COUNT, side=64).replace("</particleEmitterConfig>", changes)
        Path(folder, "puffs.pex").write_text(text)
        return playing(fx.load(Path(folder, "puffs.pex")), screen, MIDDLE, 2.5)


def in_3d(screen, depths=None):
    scene = plume(screen, dimensions=3).scene
    camera = fx.Camera((960, 540, 1300), (960, 540, 0), 45)

    def frame():
        scene.update(1 / 60)
        scene.draw(screen, camera, depth_buffer=depths)

    return frame


def puff_rows(screen):
    contestants = {
        f"{COUNT:,} puffs of 64×64": plume(screen),
        "The same, from a `.pex`": imported(screen),
        "In 3D, sorted": in_3d(screen),
        "In 3D, with a depth buffer": in_3d(screen, np.full(SIZE[::-1], 1900, np.float32)),
    }
    ms = race(contestants | {"rival": rotozoom(screen)}, 8, 3)
    rows = [
        Row(name, "`rotozoom`", 10 * ("3D" not in name), charted=not number)
        for number, name in enumerate(contestants)
    ]
    return [row.add(label(SIZE), ms[row.work], ms["rival"]) for row in rows]


def vast_puff(screen):
    effect = fx.Particles(
        burst=1, life=999, speed=0, shape="puff", size=4000, rotation=30, snap=False
    )
    frame = playing(effect, screen, [], 0)
    frame.scene.spawn(effect, MIDDLE[0], scale=100)
    return Row("One puff 400,000 px wide").add(label(SIZE), race({0: frame}, 8, 3)[0])


def room(columns, rows):
    """Two rooms with a doorway, and a vent, after the fire has burnt for a while."""
    walls = np.ones((rows, columns), bool)
    walls[1:-1, 1:-1], walls[: rows // 3, columns // 2] = False, True
    walls[0, 3 * columns // 4 : 7 * columns // 8] = False
    fire = fx.Fixture(at=(columns / 5, rows - 8), size=(columns / 16, 6), smoke=columns)
    target = pygame.Surface((columns, rows))
    return playing(
        fx.Room(walls=walls, pixel=1, buoyancy=40, fixtures=[fire]),
        target,
        [(columns // 2, rows // 2)],
        rows / 20,
    )


def rooms():
    small, large = room(256, 144), room(810, 456)
    air = next(iter(small.scene.simulation.pools))._airs[0]
    rivals = {f"SciPy's `{solver}`": PlainRoom(air, solver).step for solver in ("cg", "splu")}
    steps = {
        "small": lambda: small.scene.update(1 / 60),
        "large": lambda: large.scene.update(1 / 60),
    }
    ms = race(steps | rivals, 12, 5)
    rows = [Row("A room's step", name, 10).add("256×144", ms["small"], ms[name]) for name in rivals]
    compare("A room", rows)
    ratio = ms["large"] / (810 * 456) / (ms["small"] / (256 * 144))
    target = verdict(ratio <= 2, "Target of 2×")
    print(f"\nIn a room ten times as large, a cell takes {ratio:.2f}× as long. {target}.")


def run():
    screen = display(SIZE)
    compare("Turned, scaled and faded puffs", [*puff_rows(screen), vast_puff(screen)])
    rooms()
