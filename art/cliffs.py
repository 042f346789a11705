"""The cliff that closes the north of the map, and the falls that pour over it."""

import numpy as np
from canvas import Canvas, chance, shift, sprite, tones
from terrain import TILE

HEIGHT = 32
ROWS = 6
REPEAT = 4  # The rock's pattern comes round after this many tiles.


def rock_face() -> Canvas:
    """Upright blocks, each the pixels nearest to a point, drawn three times over to wrap."""
    period = REPEAT * TILE
    canvas = Canvas(period * 3, HEIGHT)
    rng = np.random.default_rng(5)
    points = [
        (column * period / 6 + row * 5 + rng.uniform(-3, 3), row * 12 + 5 + rng.uniform(-5, 5))
        for row in range(3)
        for column in range(6)
    ]
    points = [(x + turn * period, y) for x, y in points for turn in range(3)]
    far = [(abs(canvas.x - x) ** 3 + abs((canvas.y - y) * 0.7) ** 3) for x, y in points]
    nearest = np.argmin(far, axis=0)
    for at in range(len(points)):
        block = nearest == at
        ramp = "ijjk" if points[at][1] > 24 or chance(at // 3) < 0.2 else "ijkl"
        canvas.fill(block, ramp[2])
        canvas.fill(block & ~shift(block, 1, 2), ramp[3])
        canvas.fill(block & ~shift(block, -3, -2), ramp[1])
        canvas.fill(block & ~shift(block, -1, -1), ramp[0])
        if chance(at // 3, 1) < 0.35:
            canvas.fill(block & ~shift(block, 0, 3), "2")
            canvas.fill(block & ~shift(block, 0, 2), "3")
    return Canvas.of(canvas.pixels[:, period : period * 2])


FACE = rock_face()


def cliff(column: int, left: int, right: int) -> Canvas:
    """One column of tiles. The foot of the cliff runs from y = `left` to y = `right`."""
    strip = Canvas(TILE, ROWS * TILE)
    x = strip.x + column % REPEAT * TILE
    down = strip.y - (left + (right - left) * (strip.x // 4 * 4 + 2) // TILE - HEIGHT)
    foot = HEIGHT - (chance(x // 4, 2) * 3).astype(int)
    strip.fill((down >= 0) & (down < foot), FACE.pixels[down % HEIGHT, x])
    turf = 2 + (chance(x // 4) * 3).astype(int) + x % 2
    strip.darken((down >= 0) & (down < turf + 3))
    strip.fill((down >= -2 - x % 3 // 2) & (down < turf), tones("4432", down + 4 - turf))
    strip.fill(down == turf, "0")
    strip.fill((down >= foot - chance(x, 7) * 3) & (down <= foot), "1")
    return strip


def fall(foot: int, frame: int) -> Canvas:
    """Four columns of tiles, with the falling water in the middle two."""
    canvas = Canvas(4 * TILE, ROWS * TILE)
    down = canvas.y - foot + HEIGHT
    side = abs(canvas.x - 31.5)
    sheet = (side < 20 + down // 20) & (down >= side // 6 - 6) & (down < HEIGHT)
    flow = (canvas.y - frame * 4 + (chance(canvas.x // 3) * 16).astype(int)) % 16
    level = (
        0.7
        + chance(canvas.x // 3, 1) * 1.7
        + (flow > 7)
        + (flow > 10) * (canvas.x % 3 == 0) * 2
        - (side > 17)
    )
    level += (abs(down - side // 6 + 1) < 2) * 2.4 + (down > 22)
    canvas.fill(sheet, tones("LMNOPn", level))
    for color, drop, size in (("O", 4, 4.5), ("P", 1, 4), ("n", -1, 2.8)):
        for at in range(8):
            swell = np.sin(frame * np.pi / 2 + at * 2.3)
            y = foot + drop - abs(at - 3.5) * 0.7
            canvas.fill(canvas.oval(12.5 + at * 5.5, y, size + swell * 0.8, size + swell), color)
    for at in range(5):
        canvas.paste(sprite("n"), 14 + at * 9, foot - 6 - (frame + at * 3) % 4 * 2)
    return canvas
