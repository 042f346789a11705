"""The live palette lock against `Image.quantize`, and writing a GIF against Pillow's own save."""

import io
import tempfile
from pathlib import Path

import numpy as np
from harness import STEP, display, pygame, race, table, verdict
from PIL import Image, ImageSequence

import pyrefx as fx
from pyrefx.bake.options import Options
from pyrefx.bake.render import render
from pyrefx.bake.shooting import shoot
from pyrefx.formats import gif

SIZES = (320, 180), (640, 360), (1920, 1080)
VILLAGE = Path(fx.__file__).parent / "demo/map/village.tmx"
FIRES = {
    "Blur fire": fx.Fire(size=(320, 200), style="blur", blend="copy"),
    "Default fire": fx.Fire(size=(320, 200)),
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
    """One row. The palette is the one that Pillow picks for the picture."""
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
    plain, dithered = ms["plain"] - ms["blit"], ms["dither"] - ms["blit"]

    def figures(own):
        speed, blits = ms["Pillow"] / own, own / ms["blit"]
        return own, blits, f"{speed:.1f}×", "met" if speed >= 10 or blits <= 3 else "MISSED"

    return [str(count), *figures(plain), f"{ms['Pillow plain'] / plain:.1f}×", *figures(dithered)]


def writing(fire, folder):
    options = {"size": (320, 200), "seconds": 4, "fps": 30, "background": "black"}

    def export():
        return render(fire, folder / "fire.gif", **options)[0]

    frames = [frame.copy() for frame in shoot(fire, Options.read(options), "gif")]
    with Image.open(export()) as image:
        decoded = [np.array(each.convert("RGBA")) for each in ImageSequence.Iterator(image)]
    exact = np.array_equal(decoded, frames)
    first, *rest = (Image.fromarray(frame).convert("RGB") for frame in frames)
    contestants = {
        "Pillow": lambda: first.save(io.BytesIO(), "GIF", save_all=True, append_images=rest),
        "write": lambda: gif.write(io.BytesIO(), lambda: frames, len(frames), 30),
        "export": export,
    }
    ms = race(contestants, rounds=3, calls=1)
    speed, whole = ms["Pillow"] / ms["write"], ms["Pillow"] / ms["export"]
    figures = f"{ms['Pillow']:.0f}", ms["write"], f"{speed:.1f}×", ms["export"], f"{whole:.1f}×"
    return [*figures, verdict(speed >= 5 and exact, "5×, exact")]


def run():
    each = ["× blit", "Against `quantize`", "10× or 3 blits"]
    header = ["Picture", "Colours", "ms", *each, "Against it undithered", "Dithered, ms", *each]
    for size in SIZES:
        screen = display(size)
        rows = [
            [name, *locking(screen, picture, count)]
            for name, picture in pictures(size).items()
            for count in (16, 256)
        ]
        table(f"Palette lock at {size[0]}×{size[1]}", header, rows)
    with tempfile.TemporaryDirectory() as folder:
        rows = [[name, *writing(fire, Path(folder))] for name, fire in FIRES.items()]
    header = ["Fire", "Pillow, ms", "Same frames, ms", "Speed", "Whole export, ms", "Speed"]
    table("A GIF of 120 frames of 320×200", [*header, "Target"], rows)


if __name__ == "__main__":
    run()
