"""Particles, against `Surface.fblits` on a ready-made list, which does no simulation at all."""

import tempfile
import tracemalloc
from pathlib import Path

import numpy as np
from harness import STEP, Row, compare, display, label, playing, pygame, race, table, verdict
from PIL import Image

import pyrefx as fx

SIZE = 1920, 1080
MIDDLE = [(960, 540)]
LIFE = 2

PEX = """<particleEmitterConfig><texture name="dot.png"/><maxParticles value="{count}"/>
<sourcePositionVariance x="900" y="480"/><speed value="20"/><angleVariance value="180"/>
<particleLifeSpan value="2"/><duration value="-1"/>
<startParticleSize value="{side}"/><finishParticleSize value="-1"/>
<startColor red="1" green="0.6" blue="0.2" alpha="1"/>
<finishColor red="1" green="0.6" blue="0.2" alpha="1"/>
<blendFuncSource value="770"/><blendFuncDestination value="1"/></particleEmitterConfig>"""


def dot(side):
    """A soft, opaque dot on black, as additive sprites are."""
    across = np.linspace(-1, 1, side)
    light = (1.2 - np.hypot(across, across[:, None])).clip(0, 1)
    return (light[..., None] * (60, 30, 10)).astype(np.uint8)


def fblits(screen, count, side):
    surface = pygame.surfarray.make_surface(dot(side)).convert()
    places = np.random.default_rng(1).uniform((60, 60), (1860, 1020), (count, 2)) - side / 2
    sequence = [(surface, (int(x), int(y))) for x, y in places]
    return lambda: screen.fblits(sequence, pygame.BLEND_RGB_ADD)


def cloud(screen, count, **settings):
    """`count` live particles all over the screen, with births and deaths in every frame."""
    effect = fx.Particles(
        **{"rate": count / LIFE, "life": LIFE, "area": (1800, 960), "speed": (5, 25)} | settings
    )
    return playing(effect, screen, MIDDLE, LIFE + 0.5)


def imported(screen, count, side):
    with tempfile.TemporaryDirectory() as folder:
        Image.fromarray(dot(side)).save(Path(folder, "dot.png"))
        Path(folder, "dots.pex").write_text(PEX.format(count=count, side=side))
        return playing(fx.load(Path(folder, "dots.pex")), screen, MIDDLE, LIFE + 0.5)


def sprites(screen):
    rows = []
    for count, side, least in (100_000, 8, 6), (50_000, 16, 4), (5_000, 64, 4), (50_000, 13, 0):
        sprite = {"texture": dot(side), "blend": "add"}
        contestants = {
            "fblits": fblits(screen, count, side),
            label(SIZE): cloud(screen, count, **sprite),
            "From a `.pex`": imported(screen, count, side),
            "Each fading": cloud(screen, count, opacity=fx.Curve(1, 0.1), **sprite),
        }
        ms = race(contestants, 12, 5)
        row = Row(f"{count:,} sprites of {side}×{side}", "`fblits`", least, charted=side in (8, 64))
        for column in list(ms)[1:]:
            row.add(column, ms[column], ms["fblits"], excused=column != label(SIZE))
        rows.append(row)
    compare("Additive sprites; the target is for the first column", rows)


PLAIN = {"shape": "pixel", "gravity": (0, 12), "drag": 0.3, "color": ["yellow", "red", "navy"]}


def rich(screen, count):
    frame = cloud(
        screen,
        count,
        **PLAIN,
        speed=fx.Curve((5, 25), 40, 10),
        size=fx.Curve(1, 1.4, 1),
        opacity=fx.Curve(0.2, 1, 1, 0.1),
        turbulence=30,
        solids=True,
        floor=470,
        collide="bounce",
    )
    frame.scene.set_solids(np.random.default_rng(1).random((68, 120)) < 0.1, cell=16)
    return frame


def pixels(screen):
    counts = 1_000, 100_000, 1_000_000
    contestants = {count: cloud(screen, count, **PLAIN) for count in counts}
    ms = race(
        contestants | {"rich": rich(screen, 100_000), "fblits": fblits(screen, 100_000, 8)}, 12, 5
    )
    rows = [[f"{count:,} of one pixel", ms[count], ""] for count in counts]
    rows[-1][-1] = verdict(ms[counts[-1]] < ms["fblits"], "Less than `fblits` of 100,000 8×8")
    target = verdict(ms["rich"] <= 3 * ms[100_000], "3× the time of plain ones")
    return [*rows, ["100,000 with three curves, turbulence and collisions", ms["rich"], target]]


def explosions(screen):
    """Explosions of every age, against one instance whose layers give as many particles by rate."""
    boom, scene, random = fx.load("explosion"), fx.Scene(1), np.random.default_rng(1)
    places, handles = random.uniform((60, 60), (1860, 1020), (4096, 2)).tolist(), []

    def many():
        for _ in range(5):
            handles.append(scene.spawn(boom, places[len(handles) % 4096]))
        scene.update(STEP)
        scene.draw(screen)

    layers = [getattr(layer, "particles", layer) for layer in boom.parts]
    spread = {
        "burst": None,
        "duration": None,
        "source": "rectangle",
        "area": (1800, 960),
        "floor": None,
    }
    # For the timed plume: the puffs that it gives in all, and their mean life.
    rates = [layer.burst or layer.rate * layer.duration / 2 for layer in layers]
    lives = [
        layer.life
        if layer.burst
        else layer.life * layer.duration / (layer.life + layer.duration) * 2 / 3
        for layer in layers
    ]
    steady = [
        layer.replace(rate=300 * rate, life=life, **spread)
        for layer, rate, life in zip(layers, rates, lives, strict=True)
    ]
    one = playing(fx.Layers(layers=steady), screen, MIDDLE, 3)
    for _ in range(200):
        many()
    ms = race({"many": many, "one": one}, 12, 5)
    in_one = sum(pool.count(slot) for pool in one.scene.simulation.pools for slot in pool.owners)
    counts = sum(handle.count for handle in handles), in_one
    target = verdict(ms["many"] <= 2 * ms["one"], "2× the time of the next")
    return [
        [f"{counts[0]:,} in {len(scene)} explosions, 5 spawned a frame", ms["many"], target],
        [f"{counts[1]:,} in one instance of the same layers", ms["one"], ""],
    ]


def memory(screen, count=1_000_000):
    tracemalloc.start()
    frame = cloud(screen, count, **PLAIN)
    frame()
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.reset_peak()
    for _ in range(100):
        frame()
    extra = tracemalloc.get_traced_memory()[1] - held
    tracemalloc.stop()
    target = verdict(held <= 64 * count, "Target of 64")
    print(f"\nA plain particle takes {held / count:.1f} bytes, with drawing buffers. {target}.")
    print(f"In 100 frames, a million of them take at most {extra:,} bytes more.")


def run():
    screen = display(SIZE)
    sprites(screen)
    rows = [*pixels(screen), *explosions(screen)]
    table(f"Particles at {label(SIZE)}", ["Particles", "ms", "Target"], rows)
    memory(screen)
