"""Corner autotiles. A tile follows from the levels at its four corners and a variant number."""

from functools import cache

import numpy as np
from canvas import Canvas, chance, sprite, tones
from palette import WATER

TILE = 16
Corners = tuple[float, ...]  # Upper left, upper right, lower left, lower right.
Y, X = np.indices((TILE, TILE))

TUFTS = ["1.1 .1.", "..1.. 1.1.1 .1.1.", "1.. .1.1 .1.1", "...1 1.1. 1.1.", "1 1", "1..1 .1.1"]
PEBBLES = ["gg. gfe .ee", "ml kk", "ee", "g e", ".ggg gg..", "eee. ..ee", "ggg", "hg. ffe .e."]
WEAR = [".1111.. 1111111 ..111..", "..111 11111 .11..", "111... .11111"]
SLABS = [
    [(0, 0, 9, 8), (9, 0, 7, 8), (0, 8, 6, 8), (6, 8, 10, 8)],
    [(0, 0, 16, 9), (0, 9, 8, 7), (8, 9, 8, 7)],
    [(0, 0, 7, 7), (7, 0, 9, 10), (0, 7, 7, 9), (7, 10, 9, 6)],
    [(0, 0, 10, 10), (10, 0, 6, 6), (10, 6, 6, 10), (0, 10, 10, 6)],
]


def blend(corners: Corners, x: np.ndarray = X, y: np.ndarray = Y) -> np.ndarray:
    across = (x + 0.5) / TILE
    down = (y + 0.5) / TILE
    top = corners[0] + (corners[1] - corners[0]) * across
    bottom = corners[2] + (corners[3] - corners[2]) * across
    return top + (bottom - top) * down


@cache
def tuft_roots(variant: int) -> tuple[np.ndarray, np.ndarray]:
    """Where each pixel's tuft grows from. An edge that follows tufts looks like grass."""
    x, y = X.copy(), Y.copy()
    blades = np.argwhere(sprite("..1.. 1.1.1 11111 11111 .111.").pixels) - 2
    for row in range(4):
        for column in range(4):
            seed = variant if 0 < row < 3 and 0 < column < 3 else 0
            root_x = column * 4 + row % 2 * 2 + int(chance(row, column, seed) * 2)
            root_y = row * 4 + int(chance(column, row, seed, 1) * 4)
            for dy, dx in blades:
                at = (root_y + dy) % TILE, (root_x + dx) % TILE
                x[at] = at[1] - dx
                y[at] = at[0] - dy
    return x, y


def strew(shapes: list[str], count: int, seed: int) -> Canvas:
    """A tile with up to four small shapes, each in a quarter of its own."""
    tile = Canvas(TILE, TILE)
    rng = np.random.default_rng(seed)
    for quarter in rng.permutation(4)[:count]:
        shape = sprite(shapes[rng.integers(len(shapes))])
        x = quarter % 2 * 8 + rng.integers(9 - shape.width)
        tile.paste(shape, x, quarter // 2 * 8 + rng.integers(9 - shape.height))
    return tile


def lawn(corners: Corners, variant: int) -> Canvas:
    """Levels run from the forest floor, 0, to sunlit turf, 4."""
    tile = Canvas.of(tones("12345", blend(corners, *tuft_roots(variant % 2))))
    tile.darken(strew(TUFTS, variant % 3, variant).opaque)
    tile.lighten(strew(TUFTS, (variant + 1) % 4, variant + 50).opaque)
    return tile


def path(corners: Corners, variant: int) -> Canvas:
    """Levels are pixels from the edge, positive inside; so too for the tiles below."""
    tile = Canvas(TILE, TILE)
    level = blend(corners, *tuft_roots(variant % 2))
    tile.fill(level > -1.2, "3")
    tile.fill(level > 0, "e")
    tile.fill((level > 0) & (blend(corners, X - 1, Y - 1) > 1.6), "f")
    tile.fill(strew(WEAR, variant % 3, variant + 9).opaque & (level > 3), "g")
    marks = strew(PEBBLES, 1 + variant % 3, variant)
    tile.fill(marks.opaque & (level > 2), marks.pixels)
    return tile


def cobbles(corners: Corners, variant: int) -> Canvas:
    """Worn stones sunk in a path. They thin out towards the edge."""
    tile = Canvas(TILE, TILE)
    for row in range(4):
        x = 0
        for width in ((5, 6, 5), (3, 5, 4, 4), (6, 4, 6), (4, 7, 5))[(row + variant) % 4]:
            luck = chance(row, x, variant)
            if blend(corners)[row * 4 + 2, x + width // 2] > luck * 18 - 6 and luck < 0.8:
                face = "gm"[int(chance(x, row, variant, 1) > 0.7)]
                tile.rect(x + 1, row * 4 + 1, width - 1, 3, "e")
                tile.rect(x, row * 4 + 1, width - 1, 2, face)
                tile.rect(x + 1, row * 4, max(width - 3, 1), 1, "g")
            x += width
    return tile


def meadow(corners: Corners, variant: int) -> Canvas:
    tile = Canvas(TILE, TILE)
    level = blend(corners, *tuft_roots(0))
    tile.fill(level > 0, "3")
    tile.fill(level > 3, "2")
    tile.fill(strew(TUFTS, 4, variant % 3).opaque & (level > 3), "3")
    return tile


def paving(corners: Corners, variant: int) -> Canvas:
    tile = Canvas(TILE, TILE)
    for at, (x, y, width, height) in enumerate(SLABS[variant % 4]):
        level = blend(corners)[y + height // 2, x + width // 2]
        luck = chance(at, variant)
        if level < luck * 8 - 5:
            continue
        slab = tile.box(x, y, width - 1, height - 1)
        slab[[y, y, y + height - 2], [x, x + width - 2, x + width - 2]] = False
        tile.rect(x, y, width, height, "k" if level > 8 and luck > 0.4 else "2")
        tile.bevel(slab, "lmm" if luck > 0.35 else "llm")
    tile.darken(strew(["11. ..1", "1. .1 .1", "11"], variant % 3, variant).opaque)
    return tile


def shoreline(corners: Corners, bulge: int, dy: int = 0) -> np.ndarray:
    """The level `dy` pixels below each pixel. The bulge fades out towards the tile's sides."""
    middle = np.sin((X + 0.5) * np.pi / TILE) * np.sin(
        np.clip(Y + dy + 0.5, 0, TILE) * np.pi / TILE
    )
    return blend(corners, X, Y + dy) + bulge * 2.4 * middle**2


def bank(corners: Corners, bulge: int, land: Canvas) -> Canvas:
    """The land beside water, with an earth face where it looks south. Paths slope in as sand."""

    def dry(dy: int, margin: float = 0) -> np.ndarray:
        return shoreline(corners, bulge, dy) < margin

    tile = Canvas(TILE, TILE)
    sand = np.isin(land.pixels, list(b"efgh"))
    clods = np.array([0, 1, 1, 1, 0, 2, 2, 1, 1, 0, 1, 2, 2, 2, 1, 0])[X]
    tile.fill(dry(0, 0.5), "x")
    tile.fill(dry(-2), "b")
    tile.fill(dry(-1) & (clods > 0), "c")
    tile.fill(dry(0) & (clods > 1), "d")
    tile.fill(dry(1) & (chance(X, 4) > 0.4) & ~sand, "2")
    top = dry(2, -0.5) & dry(0, -0.5)
    tile.fill(top, land.pixels)
    tile.lighten(top & ~dry(-1, -2) & ~sand)
    tile.fill(top & ~dry(3, -0.5) & ~sand, "3")
    tile.fill(tile.opaque & sand & ~dry(3, -2), "e")
    tile.fill(tile.opaque & sand & ~dry(-1, -0.5), "d")
    blades = strew(["5.6 454 .3.", "6. 45 3."], 4, bulge + 3)
    tile.fill(blades.opaque & dry(2) & ~dry(-2, -4) & ~sand, blades.pixels)
    return tile


def water(depths: Corners, shore: Corners, bulge: int, variant: int, frame: int) -> Canvas:
    """Depths run from a ford, 0, to the middle of a pond, 4."""
    sway = (0, 1, 1, 0)[frame]
    streaks = np.array([0, 0, 3, 3, -2, -2, 1, 1, -3, -3, 2, 2, -1, -1, 3, 3])[Y]
    wave = np.sin((X + sway + Y // 2 * 5) * np.pi / 8)
    depth = blend(depths, X + streaks, Y + wave * 1.6)
    tile = Canvas.of(tones("ONMLK", depth))
    rng = np.random.default_rng(variant)
    for at in range(variant % 3):
        x, y = rng.integers(4, 12), at * 8 + rng.integers(1, 6)
        reach = (1, 2, 3, 2)[(frame + variant + at * 2) % 4]
        tile.lighten(tile.box(x - reach, y + 1, reach * 2, 1))
        if reach > 1:
            tile.lighten(tile.box(x - reach - 1, y, 1, 1) | tile.box(x + reach, y, 1, 1))
    bed = strew([".11. 1111", "11", "111 .11"], 3, variant).opaque
    tile.darken(bed & (depth < 0.9))
    edge = np.minimum(shoreline(shore, bulge, -2), shoreline(shore, bulge))
    lap = np.sin((X + Y) * np.pi / 8 + frame * np.pi / 2)
    tile.fill(edge < 2.8 + lap * 0.5 + sway * 0.7, WATER[4])
    tile.fill(edge < 1.2 + lap * 0.3 + sway * 0.3, WATER[5])
    return tile
