"""Particles, against `Surface.fblits` on a ready-made list, which does no simulation at all."""

import os
import subprocess
import sys
import tempfile
import tracemalloc
from pathlib import Path

import numpy as np
from harness import STEP, display, playing, pygame, race, table, verdict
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

ARCADE = """
import random, statistics, time, arcade
from arcade import particles
window = arcade.Window(1920, 1080)
texture = arcade.make_soft_circle_texture(8, (255, 160, 60))
def make(emitter):
    return particles.FadeParticle(texture, (random.uniform(-3, 3), random.uniform(-3, 3)), 60)
emitter = particles.Emitter((960, 540), particles.EmitBurst(20_000), make)
times = []
for _ in range(15):
    began = time.perf_counter()
    emitter.update()
    times.append(time.perf_counter() - began)
print(1000 * statistics.median(times), emitter.get_count())
"""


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
    for count, side, least in (100_000, 8, 6), (50_000, 16, 4), (5_000, 64, 4), (50_000, 13, None):
        sprite = {"texture": dot(side), "blend": "add"}
        contestants = {
            "fblits": fblits(screen, count, side),
            "ours": cloud(screen, count, **sprite),
            "imported": imported(screen, count, side),
            "faded": cloud(screen, count, opacity=fx.Curve(1, 0.1), **sprite),
        }
        baseline, ours, *others = race(contestants, 12, 5).values()
        ratios = [f"{baseline / ms:.1f}×" for ms in (ours, *others)]
        target = verdict(baseline / ours >= least, f"{least}×") if least else ""
        rows.append([f"{count:,} of {side}×{side}", baseline, ours, *ratios, target])
    header = [
        "Sprites",
        "`fblits`, ms",
        "pyrefx, ms",
        "Ratio",
        "From a `.pex`",
        "Each fading",
        "Target",
    ]
    table("Additive sprites at 1920×1080", header, rows)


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
    counts = 1_000, 10_000, 100_000, 1_000_000
    contestants = {count: cloud(screen, count, **PLAIN) for count in counts}
    ms = race(
        contestants | {"rich": rich(screen, 100_000), "fblits": fblits(screen, 100_000, 8)}, 12, 5
    )
    rows = [[f"{count:,}", ms[count], 1e6 * ms[count] / count, ""] for count in counts]
    ratio = ms[1_000_000] / ms["fblits"]
    rows[-1][-1] = f"{ratio:.2f}× the time of `fblits` for 100,000 8×8 sprites. " + verdict(
        ratio < 1, "Under 1×"
    )
    ratio = ms["rich"] / ms[100_000]
    note = f"{ratio:.2f}× the time of the plain ones. " + verdict(ratio <= 3, "At most 3×")
    rows.append(
        ["100,000 with three curves, turbulence and collisions", ms["rich"], 10 * ms["rich"], note]
    )
    peer = subprocess.run(
        [sys.executable, "-c", ARCADE],
        env=os.environ | {"ARCADE_HEADLESS": "1"},
        capture_output=True,
        check=False,
    )
    if peer.returncode == 0:
        took, count = map(float, peer.stdout.split()[-2:])
        rows.append(
            [
                f"arcade's emitter, {count:,.0f} fading",
                took,
                f"{1e6 * took / count:.0f}",
                "Update only, no drawing",
            ]
        )
    else:
        rows.append(
            ["arcade's emitter", "", "", "Not measured: arcade or headless OpenGL is missing"]
        )
    table(
        "One-pixel particles with gravity, drag and a colour ramp",
        ["Particles", "ms", "ns each", "Ratio"],
        rows,
    )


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
    counts = [sum(handle.count for handle in group) for group in (handles, one.scene._handles())]
    ratio = ms["many"] / ms["one"]
    rows = [
        [
            f"{len(scene)} live explosions, 5 spawned a frame",
            f"{counts[0]:,}",
            ms["many"],
            f"{ratio:.2f}×. " + verdict(ratio <= 2, "At most 2×"),
        ],
        ["The same layers, each as one emitter", f"{counts[1]:,}", ms["one"], ""],
    ]
    table("Many small effects", ["Work", "Particles", "ms", "Ratio"], rows)


def memory(screen):
    rows = []
    for count in 10_000, 1_000_000:
        tracemalloc.start()
        frame = cloud(screen, count, **PLAIN)
        frame()
        held = tracemalloc.get_traced_memory()[0]
        tracemalloc.reset_peak()
        for _ in range(100):
            frame()
        extra = tracemalloc.get_traced_memory()[1] - held
        tracemalloc.stop()
        rows.append(
            [
                f"{count:,}",
                held / count,
                f"{extra:,}",
                verdict(held / count <= 64, "64 bytes") * (count > 1e5),
            ]
        )
    table(
        "Memory of plain particles",
        [
            "Particles",
            "Bytes each, with drawing buffers",
            "Most bytes more in 100 frames",
            "Target",
        ],
        rows,
    )


def run():
    screen = display(SIZE)
    for suite in sprites, pixels, explosions, memory:
        suite(screen)
