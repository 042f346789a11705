"""The live palette lock against `Image.quantize`, and writing a GIF against Pillow's own save."""

import io
import tempfile
from pathlib import Path

import numpy as np
from harness import SIZES, STEP, Row, compare, display, label, pygame, race
from PIL import Image, ImageSequence

import pyrefx as fx
from pyrefx.bake.encoders import gif
from pyrefx.bake.options import Options
from pyrefx.bake.render import render
from pyrefx.bake.timing import plan_clip

VILLAGE = Path(fx.__file__).parent / "demo/map/village.tmx"
FIRES = {
    "blur fire": fx.Fire(size=(320, 200), style="blur", blend="copy"),
    "the default fire": fx.Fire(size=(320, 200)),
    "`doom-fire`": fx.load("doom-fire").fitted((320, 200)),
}


def pictures(size):
    width, height = size
    effects = {
        "Fire": (fx.Fire(size=size), (width / 2, height)),
        "Plasma": (fx.Plasma(size=size), (width / 2, height / 2)),
    }
    frames = {name: np.zeros((height, width, 3), np.uint8) for name in effects}
    for name, (effect, place) in effects.items():
        scene = fx.Scene(1)
        scene.spawn(effect, place)
        scene.advance(4)
        scene.draw(frames[name])
    world = fx.World(VILLAGE, 1)
    world.hour = 22
    world.set_weather("rain", ease=0)
    world.advance(2)
    view = np.zeros((360, 1280, 3), np.uint8)
    world.draw(view, (0, 0))
    frames["Village at night"] = np.tile(view, (3, 2, 1))[:height, :width].copy()
    return frames


def locking(screen, picture, count):
    """The palette is the one that Pillow picks for the picture."""
    image = Image.fromarray(picture)
    reduced = image.quantize(count)
    colors = np.reshape(reduced.getpalette(), (-1, 3)).tolist()
    source = pygame.surfarray.make_surface(picture.swapaxes(0, 1)).convert()

    def ours(dither):
        scene = fx.Scene(1)
        scene.spawn(fx.filters.PaletteLock(palette=colors, dither=dither).prepare())
        return lambda: (screen.blit(source, (0, 0)), scene.update(STEP), scene.draw(screen))

    contestants = {
        "blit": lambda: screen.blit(source, (0, 0)),
        "plain": ours(False),
        "dither": ours(True),
        "Pillow plain": lambda: image.quantize(palette=reduced, dither=Image.Dither.NONE),
        "Pillow": lambda: image.quantize(palette=reduced),
    }
    ms = race(contestants, rounds=6, calls=4)
    return ms | {name: ms[name] - ms["blit"] for name in ("plain", "dither")}


def locks():
    quantize = "Pillow's `quantize`"
    rows = {
        ("plain", "Pillow"): Row("Palette lock", quantize, 10, "or 3 blits", charted=True),
        ("dither", "Pillow"): Row("Dithered lock", quantize, 10, "or 3 blits"),
        ("plain", "Pillow plain"): Row("Palette lock", "Pillow's undithered `quantize`"),
    }
    for size in SIZES:
        screen = display(size)
        cases = [locking(screen, each, n) for each in pictures(size).values() for n in (16, 256)]
        for (ours, theirs), row in rows.items():
            ms = min(cases, key=lambda ms: ms[theirs] / ms[ours])
            row.add(label(size), ms[ours], ms[theirs], excused=ms[ours] <= 3 * ms["blit"])
    compare("The palette lock: the worst of three pictures, in 16 and 256 colours", rows.values())


def writing(name, fire, folder):
    options = {"size": (320, 200), "seconds": 4, "fps": 30, "background": "black"}

    def export():
        return render(fire, folder / "fire.gif", **options)[0]

    frames = [frame.copy() for frame in plan_clip(fire, Options.read(options), "gif")]
    with Image.open(export()) as image:
        decoded = [np.array(each.convert("RGBA")) for each in ImageSequence.Iterator(image)]
    assert np.array_equal(decoded, frames), "the GIF is not exact"
    first, *rest = (Image.fromarray(frame).convert("RGB") for frame in frames)
    contestants = {
        "Pillow": lambda: first.save(io.BytesIO(), "GIF", save_all=True, append_images=rest),
        "write": lambda: gif.write(io.BytesIO(), lambda: frames, len(frames), 30),
        "export": export,
    }
    ms = race(contestants, rounds=3, calls=1)
    row = Row(f"A GIF of {name}", "Pillow's `save`", 5, "for the same frames")
    row.add("The same frames", ms["write"], ms["Pillow"])
    return row.add("The whole export", ms["export"], ms["Pillow"], excused=True)


def run():
    locks()
    with tempfile.TemporaryDirectory() as folder:
        rows = [writing(name, fire, Path(folder)) for name, fire in FIRES.items()]
    compare("120 frames of 320×200", rows)
