"""Fire and plasma, against the quickest ways to do them without pyrefx."""

import cv2
import numpy as np
from harness import display, playing, pygame, race, table, verdict

import pyrefx as fx

SIZES = (1920, 1080), (320, 200), (3840, 2160)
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
    run_in = 3 if effect.style == "flame" else size[1] / 40
    return playing(effect, target, [(size[0] // 2, size[1])], run_in)


def plasma(target, size, effect):
    return playing(effect.replace(size=size), target, [(size[0] // 2, size[1] // 2)])


def full_frames(size):
    screen, judged = display(size), size == SIZES[0]
    contestants = {
        "fill": lambda: screen.fill("navy"),
        "OpenCV fire": opencv_fire(screen),
        "NumPy plasma": numpy_plasma(screen),
        "Blur fire": fire(screen, size, style="blur", blend="copy"),
        "Scatter fire": fire(screen, size, style="scatter", blend="copy"),
        "Flame fire": fire(screen, size, blend="copy"),
        "Flame fire, transparent": fire(screen, size),
        "Plasma": plasma(screen, size, fx.Plasma()),
        "Plasma, all waves slanted": plasma(screen, size, fx.Plasma(waves=SLANTED)),
        "Polar plasma": plasma(screen, size, fx.load("plasma-polar")),
    }
    if judged:
        places = [(50 + i % 20 * 95, 80 + i // 20 * 105) for i in range(200)]
        contestants["200 torches"] = playing(fx.load("torch"), screen, places)
    ms = race(contestants)

    rows = [[name, ms[name], ms[name] / ms["fill"], "", ""] for name in list(ms)[1:3]]
    for name, rival, least in ("Blur fire", "OpenCV fire", 3), ("Plasma", "NumPy plasma", 2):
        ratio = ms[rival] / ms[name]
        target = verdict(ratio >= least, f"{least}×") if judged else ""
        rows.append(
            [name, ms[name], ms[name] / ms["fill"], f"{ratio:.1f}× as fast as {rival}", target]
        )
    for name in [name for name in list(ms)[4:] if name != "Plasma"]:
        kin = "Plasma" if "plasma" in name.lower() else "Blur fire"
        most = 1 if "torches" in name else 3
        ratio = ms[name] / ms[kin]
        target = verdict(ratio <= most, f"at most {most}×") if judged else ""
        rows.append(
            [
                name,
                ms[name],
                ms[name] / ms["fill"],
                f"{ratio:.2f}× the time of {kin.lower()}",
                target,
            ]
        )
    title = f"{size[0]}×{size[1]}, where `Surface.fill` takes {ms['fill']:.3g} ms"
    table(title, ["Work", "ms", "× fill", "Ratio", "Target"], rows)


def targets():
    size = SIZES[0]
    kinds = {
        "Display surface": display(size),
        "`SRCALPHA` surface": pygame.Surface(size, pygame.SRCALPHA),
        "24-bit surface": pygame.Surface(size, 0, 24),
        "16-bit surface": pygame.Surface(size, 0, 16),
        "8-bit surface": pygame.Surface(size, 0, 8),
        "RGB array": np.zeros((*size[::-1], 3), np.uint8),
        "RGBA array": np.zeros((*size[::-1], 4), np.uint8),
    }
    places = [(50 + i % 20 * 95, 80 + i // 20 * 105) for i in range(200)]
    rows = []
    for name, target in kinds.items():
        contestants = {
            "plasma": plasma(target, size, fx.Plasma()),
            "flame": fire(target, size),
            "torches": playing(fx.load("torch"), target, places),
        }
        rows.append([name, *race(contestants, rounds=8).values()])
    table(
        "Each kind of target at 1920×1080, in ms",
        ["Target", "Plasma", "Transparent flame", "200 torches"],
        rows,
    )


def run():
    for size in SIZES:
        full_frames(size)
    targets()
