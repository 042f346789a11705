"""Fire and plasma, against the quickest ways to do them without pyrefx."""

import cv2
import numpy as np
from harness import (
    SIZES,
    Row,
    compare,
    display,
    label,
    playing,
    pygame,
    race,
    table,
    targets,
    verdict,
)

import pyrefx as fx

SLANTED = [fx.Wave(angle=angle) for angle in (10, 55, 115)]


def indexed_surface(cells, palette):
    surface = pygame.image.frombuffer(cells, cells.shape[::-1], "P")
    surface.set_palette(fx.Palette.named(palette).colors[:, :3].tolist())
    return surface


def opencv_fire(screen):
    """`filter2D` between two buffers, then an 8-bit SDL blit straight from the buffer."""
    width, height = screen.get_size()
    grids = [np.zeros((height + 2, width), np.uint8) for _ in range(2)]
    surfaces = [indexed_surface(grid[:height], "classic") for grid in grids]
    weights = np.array([[1, 1, 1], [1, 0, 1], [1, 1, 1]], np.float32) / 8
    random = np.random.default_rng(1)

    def frame():
        grids[0][height:] = random.integers(0, 2, (2, width), np.uint8) * 255
        cv2.filter2D(grids[0], -1, weights, dst=grids[1], anchor=(1, 0), delta=-0.44)
        screen.blit(surfaces[1], (0, 0))
        grids.reverse()
        surfaces.reverse()

    return frame


def numpy_plasma(screen):
    """Three `uint8` tables added in place, the diagonal one as a view; then an 8-bit SDL blit."""
    width, height = screen.get_size()
    cells = np.zeros((height, width), np.uint8)
    surface = indexed_surface(cells, "plasma")
    places = np.arange(width + height + 256)
    tables = [(42 + 42 * np.sin(places / length)).astype(np.uint8) for length in (49, 30, 21)]
    diagonals = np.lib.stride_tricks.sliding_window_view(tables[2], width)
    clock = iter(range(10**9))

    def frame():
        t = next(clock) % 256
        np.add(tables[0][t : t + width], tables[1][t : t + height, None], out=cells)
        np.add(cells, diagonals[t : t + height], out=cells)
        screen.blit(surface, (0, 0))

    return frame


def fire(target, size, **settings):
    effect = fx.Fire(size=size, **settings)
    warm_up = 3 if effect.style == "flame" else size[1] / 40
    return playing(effect, target, [(size[0] // 2, size[1])], warm_up)


def plasma(target, size, effect):
    return playing(effect.replace(size=size), target, [(size[0] // 2, size[1] // 2)])


def torches(target):
    places = [(50 + i % 20 * 95, 80 + i // 20 * 105) for i in range(200)]
    return playing(fx.load("torch"), target, places)


def full_frames(size):
    screen = display(size)
    contestants = {
        "OpenCV": opencv_fire(screen),
        "NumPy": numpy_plasma(screen),
        "Blur fire": fire(screen, size, style="blur", blend="copy"),
        "Scatter fire": fire(screen, size, style="scatter", blend="copy"),
        "Flame fire": fire(screen, size, blend="copy"),
        "Transparent flame fire": fire(screen, size),
        "Plasma": plasma(screen, size, fx.Plasma()),
        "Slanted plasma": plasma(screen, size, fx.Plasma(waves=SLANTED)),
        "Polar plasma": plasma(screen, size, fx.load("plasma-polar")),
    }
    return race(contestants | ({"200 torches": torches(screen)} if size == SIZES[-1] else {}))


def each_target():
    size, columns = SIZES[-1], {}
    for name, target in targets(size).items():
        contestants = {
            "Plasma": plasma(target, size, fx.Plasma()),
            "Transparent flame": fire(target, size),
            "200 torches": torches(target),
        }
        columns[name] = race(contestants, rounds=8)
    rows = [[work, *(ms[work] for ms in columns.values())] for work in contestants]
    table(f"Each kind of target at {label(size)}", ["Work", *columns], rows)


def run():
    times = {label(size): full_frames(size) for size in SIZES}
    rows = [
        Row("Blur fire", "OpenCV", 3, f"at {label(SIZES[-1])}", charted=True),
        Row("Plasma", "NumPy", 2, charted=True),
    ]
    for column, ms in times.items():
        rows[0].add(column, ms["Blur fire"], ms["OpenCV"], excused=column != label(SIZES[-1]))
        rows[1].add(column, ms["Plasma"], ms["NumPy"])
    compare("Fire and plasma", rows)

    rows, large = [], times[label(SIZES[-1])]
    for name in [name for name in large if name not in ("OpenCV", "NumPy", "Blur fire", "Plasma")]:
        kin, most = "Plasma" if "plasma" in name else "Blur fire", 1 if "torches" in name else 3
        target = verdict(large[name] <= most * large[kin], f"{most}× the time of {kin.lower()}")
        rows.append([name, *(ms.get(name, "") for ms in times.values()), target])
    table("Other fires and plasmas", ["Work", *times, "Target, at the largest"], rows)
    each_target()
