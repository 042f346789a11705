"""Trees and bushes: round clumps of small leaf shapes, each leaf one flat colour."""

from collections.abc import Sequence

import numpy as np
from canvas import Canvas, Prop, chance, shift, sprite, tones

LEAVES = [
    ".111. 11111 11.11 1....",
    "..11. 11111 .1111 .1..1",
    ".11.. 11111 1111. 1.1..",
    ".111. 11111 .111. ..1..",
]
FERN = """
    ..........6 .........65 ...66....54 ..65666.654 ..5.5556.43 .....454543 .6666.44333 6555556.332
    5.4.4455322 ....3.34422 ..6555533.2 .654444322. .5.3.3.221. ...........
"""
SMALL_FERN = """
    .......6 ..66..65 .6556.54 .5.45543 ....4432 .6655332 65444322 5.3.3.21 ........
"""
Clump = tuple[float, float, float]


def sunlight(local: Sequence, whole: Sequence) -> np.ndarray:
    """From 0 to 1, at a place given within its clump and within the whole crown."""
    rim = 0.14 * (local[0] ** 2 + local[1] ** 2)
    return 0.53 - 0.17 * local[0] - 0.36 * local[1] - 0.15 * whole[0] - 0.2 * whole[1] - rim


def foliage(canvas: Canvas, clumps: list[Clump], ramp: str, seed: int) -> np.ndarray:
    """Paint clumps, given as x, y and radius, in order. Returns the pixels painted."""
    rng = np.random.default_rng(seed)
    layer = Canvas(canvas.width, canvas.height)
    shapes = [[sprite(leaf).swapped("1", color) for leaf in LEAVES] for color in ramp]
    spots = np.array(clumps)
    middle = spots[:, :2].mean(axis=0)
    reach = np.ptp(spots[:, :2], axis=0) / 2 + spots[:, 2].mean()
    for x, y, radius in clumps:
        layer.darken(layer.oval(x + 1, y + 3, radius + 1, radius * 0.85 + 1))
        under = sunlight(
            ((layer.x - x) / radius, (layer.y - y) / radius / 0.85),
            ((layer.x - middle[0]) / reach[0], (layer.y - middle[1]) / reach[1]),
        )
        level = np.maximum(-0.1 + under * (len(ramp) - 1), 1)
        layer.fill(layer.oval(x, y, radius, radius * 0.85), tones(ramp, level))
        leaves = []
        for row, dy in enumerate(np.arange(-radius, radius, 3.1)):
            for dx in np.arange(-radius + row % 2 * 2.3, radius, 4.6):
                offset = np.array([dx, dy]) + rng.uniform(-0.9, 0.9, 2)
                local = offset / (radius, radius * 0.85)
                if local @ local > 0.95:
                    continue
                whole = (offset + np.array([x, y]) - middle) / reach
                light = sunlight(local, whole)
                level = 1 + (light + rng.uniform(-0.08, 0.08)) * (len(ramp) - 1)
                leaves.append((int(np.clip(level, 1, len(ramp) - 1)), *offset))
        for level, dx, dy in sorted(leaves):
            shape = rng.integers(len(LEAVES))
            beneath = max(level - 1 - (shape < 2 and level > 2), 0 if shape == 0 else 1)
            layer.paste(shapes[beneath][shape], round(x + dx) - 2, round(y + dy) - 1)
            layer.paste(shapes[level][shape], round(x + dx) - 2, round(y + dy) - 2)
    mask = layer.opaque
    layer.fill((shift(mask, 0, -1) | shift(mask, -1, 0)) & ~mask, ramp[1])
    layer.fill((shift(mask, 0, 1) | shift(mask, 1, 0)) & ~mask, ramp[0])
    layer.fill(mask & ~np.isin(layer.pixels, list(ramp.encode())), ramp[0])
    canvas.paste(layer, 0, 0)
    return layer.opaque


def crown(x: float, y: float, rx: float, ry: float, seed: int) -> list[Clump]:
    rng = np.random.default_rng(seed)
    size = min(10 + rx / 18, rx * 0.44)
    clumps = []
    for ring in (1.0, 0.5) if rx < 40 else (1.0, 0.64, 0.3):
        count = round(ring * (rx + ry - size * 2) * 2.35 / size)
        start = rng.uniform(0, 6)
        for angle in start + np.arange(count) * 2 * np.pi / count:
            far = ring * rng.uniform(0.88, 1.14)
            dx = np.cos(angle) * (rx - size) * far * (1 + 0.18 * np.sin(angle))
            dy = min(np.sin(angle), 0.8) * (ry - size) * far
            clumps.append((x + dx, y + dy, size * rng.uniform(0.85, 1.15)))
    return [(x, y, ry * 0.7), *sorted(clumps, key=lambda clump: -clump[1])]


def trunk(canvas: Canvas, top: int, girth: float, ramp: str, seed: int) -> None:
    foot = canvas.height - 1
    rise = foot - canvas.y
    middle = canvas.width / 2 + np.sin(rise / 8 + seed) * np.minimum(rise / 12, 1.5)
    half = girth * (1 + 0.95 * np.exp(-rise / 3.5))
    across = (canvas.x + 0.5 - middle) / half
    mask = (abs(across) < 1) & (canvas.y >= top)
    mask &= rise >= np.where(abs(across) > 0.6, 1, np.where(abs(across) > 0.3, 3, 0))
    for side in (-1, 1):
        fork = (canvas.width / 2 + side * girth * 3, top)
        canvas.fill(canvas.line((canvas.width / 2, top + 16), fork, width=4), ramp[1])
    grain = chance(np.floor(across * girth), (canvas.y + canvas.x * 3) // 6, seed) > 0.72
    canvas.fill(mask, tones(ramp, np.maximum(3.1 - across * 1.5 - grain, 1)))
    canvas.fill(mask & ~(shift(mask, 1, 0) & shift(mask, -1, 0) & shift(mask, 0, -1)), ramp[0])


def broadleaf(rx: int, ry: int, ramp: str, seed: int, bark: str = "abcde", fruit: str = "") -> Prop:
    girth = rx / 6.2
    canvas = Canvas(rx * 2 + 24, ry * 2 + 10 + rx // 3)
    trunk(canvas, ry * 2 - 14, girth, bark, seed)
    canvas.darken(canvas.y < ry * 2 + 6 + canvas.x % 3)
    foliage(canvas, crown(canvas.width / 2, ry + 6, rx, ry, seed), ramp, seed)
    if fruit:
        for at in range(1, 11):
            far = (at / 11) ** 0.5 * 0.75
            x = canvas.width / 2 + np.cos(at * 2.4) * rx * far
            canvas.paste(sprite(fruit), int(x), int(ry + 5 + np.sin(at * 2.4) * ry * far))
    return Prop(upright(canvas), (round(girth * 3), 7))


def upright(canvas: Canvas) -> Canvas:
    """Trim, keeping the trunk in the middle."""
    rows, columns = np.nonzero(canvas.pixels)
    side = min(columns.min(), canvas.width - 1 - columns.max())
    return Canvas.of(canvas.pixels[rows.min() : rows.max() + 1, side : canvas.width - side])


def willow(seed: int) -> Prop:
    canvas = Canvas(84, 80)
    trunk(canvas, 30, 4.5, "abcde", seed)
    canvas.darken(canvas.y < 62)
    rng = np.random.default_rng(seed)
    for spread, y, length, base in ((33, 30, 30, 1.4), (29, 22, 22, 2.6), (19, 12, 16, 3.6)):
        if base > 2:
            lobes = [(42 + dx * spread * 0.7, y + abs(dx) * 6, 9) for dx in (1, -1, 0.4, -0.4, 0)]
            foliage(canvas, lobes, "1234567", seed)
        for dx in sorted(range(-spread, spread + 1, 3), key=lambda dx: -abs(dx)):
            top = y - 6 + int(12 * (dx / spread) ** 2) + rng.integers(4)
            drop = length + rng.integers(-5, 6) - int(10 * np.exp(-((dx / 10) ** 2)) * (base < 2))
            along = (canvas.y - top) / drop
            x = 42 + dx * (0.84 + 0.2 * np.sqrt(np.clip(along, 0, 1)))
            strand = (abs(canvas.x - x) < 1.9 - along) & (along >= 0) & (along < 1)
            level = base + 1.2 - dx / 30 - along * 1.5 + ((canvas.y + dx) % 4 == 0) * 0.7
            canvas.darken(shift(strand, 1, 1) & ~strand & (along > 0.3))
            canvas.fill(strand, tones("1234567", level))
    mask = canvas.opaque
    canvas.fill(shift(mask, 1, 0) & ~mask & (canvas.y < 66), "1")
    return Prop(upright(canvas), (14, 7))


def pine(height: int, seed: int) -> Prop:
    canvas = Canvas(height // 3 * 2 + 8, height)
    trunk(canvas, height - 22, 2.4, "abcd", seed)
    canvas.darken(canvas.y < height - 5)
    dx = canvas.x + 0.5 - canvas.width / 2
    count = height // 13
    for tier in reversed(range(count)):
        part = (tier + 1) / count
        half = 3 + part * (height / 3 - 3)
        hem = 4 + part * (height - 14)
        tall = 13 + part * 11
        bough = dx / (3.5 + part * 2) + chance(tier, seed) * 3
        point = abs(bough % 1 - 0.5) * 2
        bottom = hem + 2 - point * 4 - (dx / half) ** 2 * 4 + chance(np.floor(bough), tier) * 2
        down = (canvas.y - hem + tall) / (tall - 4)
        mask = (canvas.y < bottom) & (abs(dx) < half * np.clip(down, 0, 1) ** 1.25 + 0.3)
        canvas.darken(shift(mask, 1, 3) & ~mask)
        level = 1.5 - dx / half * 1.4 + np.clip(down, 0, 1) * 1.9 - point * 0.8 - part * 0.4
        canvas.fill(mask, tones("0xyz5", np.maximum(level, 1)))
        canvas.fill(shift(mask, 0, 1) & ~mask, "0")
    return Prop(upright(canvas), (9, 6))


def bush(rx: int, ramp: str, seed: int, bloom: str = "") -> Prop:
    canvas = Canvas(rx * 2 + 10, rx + 16)
    x, y = canvas.width / 2, canvas.height - rx * 0.5 - 3
    size = rx * 0.55
    clumps = [(x + 1, y - size * 0.9, size), (x + rx * 0.5, y, size), (x - rx * 0.5, y, size)]
    foliage(canvas, [*clumps, (x, y + 1, size)], ramp, seed)
    for at in range(1, 8 if bloom else 0):
        far = (at / 8) ** 0.5 * rx
        spot = x - 1 + np.cos(at * 2.4) * far * 0.8, y - 4 + np.sin(at * 2.4) * far * 0.5
        canvas.paste(sprite(bloom), int(spot[0]), int(spot[1]))
    return Prop(canvas.trimmed(), (rx * 2 - 4, 6))


def fern(half: str) -> Prop:
    """Mirrors the sunny half, a shade darker."""
    left = sprite(half)
    canvas = Canvas(left.width * 2 - 1, left.height)
    canvas.paste(left.flipped().swapped("6543", "5432"), left.width - 1, 0)
    canvas.paste(left, 0, 0)
    canvas.lighten(~shift(canvas.opaque, 0, 1) & (canvas.x < left.width))
    canvas.fill((shift(canvas.opaque, 0, 1) | shift(canvas.opaque, 1, 1)) & ~canvas.opaque, "1")
    return Prop(canvas, shadow=False)


def catalogue() -> dict[str, Prop]:
    return {
        "oak": broadleaf(29, 26, "0123456", 1),
        "oak-broad": broadleaf(34, 27, "0123456", 2),
        "oak-dark": broadleaf(30, 27, "0xyz5", 3),
        "elm": broadleaf(26, 27, "012345", 8),
        "oak-ancient": broadleaf(50, 38, "0123456", 4),
        "apple": broadleaf(21, 19, "1234567", 5, fruit=".r. rsq .qp"),
        "cherry": broadleaf(28, 23, "EFFGHHn", 12),
        "maple": broadleaf(26, 24, "opqrsu", 7),
        "birch": broadleaf(18, 24, "1234567", 9, bark="jklmn"),
        "aspen": broadleaf(19, 24, "cdtuuh", 11, bark="jklmn"),
        "willow": willow(3),
        "pine": pine(68, 1),
        "pine-tall": pine(84, 2),
        "pine-small": pine(46, 3),
        "bush": bush(12, "0123456", 1),
        "fern": fern(FERN),
        "fern-small": fern(SMALL_FERN),
        "thicket": bush(18, "012345", 7),
        "bush-dark": bush(14, "0xyz5", 2),
        "bush-rose": bush(10, "012345", 3, ".G. GHF .F."),
        "bush-blue": bush(11, "012345", 4, ".D. DnC .C."),
        "bush-berry": bush(9, "0123456", 5, "r. qp"),
    }
