"""Flat tiles that lie on the terrain: flowers, crops, lily pads and planks."""

import numpy as np
from canvas import Canvas, chance, sprite, tones
from terrain import TILE

BLOOMS = {
    "daisy": ".nn. nuun ntun .nm.",
    "poppy": ".sr. rrur qrrq .qq.",
    "bluebell": ".D. DHC CDB .C.",
    "clover": ".HG. HuGF .GF.",
    "buttercup": ".hu. uutu .ut.",
}
SCRAPS = {
    "tuft": "..6.... 6.5..6. 5.5.5.. .4454.5 .23332.",
    "stones": ".mml.... mllkk... 2kkj2.ml .222..kj",
    "mushrooms": ".rnq.... rqqnp... .2h2.rq. ..g.qnpp .22...g.",
    "fern": "....5.... .5..4..5. 545.4.543 ..4343.2. 54.232.43 .2312132.",
    "petals": "GH...... .....G.. ........ ..G....H ......GF .HG.....",
    "fallen": "rs...... .q...u.. .....t.. ..q....r ......rq .sr.....",
    "trefoil": "56.56... 45545... .2562.56 ..45..45 ...2..2.",
}
CROPS = {
    "cabbage": "..3443.. .456654. 34677643 35676542 23455432 .122221.",
    "carrot": ".5..6.. 5.65.5. .4544.. ..33... ..sr... .brqb..",
    "pumpkin": "...32.45 .srr2rq4 srsrrqrq srrqrqqp rqrqqpqp .qpqppo.",
}
LILY = """
    ...66655... .666555554. 6655555444. 555544..... 4554444.33. .34444333x. ..xxxxxxx..
"""
LOTUS = "...n... .HGnHG. GHHuHGF .FGGFE."


def spots(count: int, variant: int) -> list[tuple[int, int]]:
    places = [
        [(3, 0), (9, 3), (1, 6), (6, 9)],
        [(8, 0), (2, 3), (10, 7), (4, 10)],
        [(5, 1), (10, 5), (5, 7), (1, 10)],
    ]
    order = np.random.default_rng(variant).permutation(4)[:count]
    return [places[variant // 2][at] for at in sorted(order)]


def flowers(kind: str, variant: int, frame: int) -> Canvas:
    tile = Canvas(TILE, TILE)
    for at, (x, y) in enumerate(spots(2 + variant % 3, variant)):
        tile.paste(sprite("5..2.5 352253 .2322."), x - 1, y + 2)
        tile.paste(sprite(BLOOMS[kind]), x + ((frame + at) % 4 == 0), y)
    return tile


def scrap(kind: str, variant: int) -> Canvas:
    tile = Canvas(TILE, TILE)
    shape = sprite(SCRAPS[kind])
    tile.paste(shape.flipped() if variant % 2 else shape, variant * 3 % 8, variant * 7 % 10)
    return tile


def lilies(variant: int, frame: int) -> Canvas:
    tile = Canvas(TILE, TILE)
    bob = (frame + variant) % 4 // 2
    pad = sprite(LILY)
    x, y = (0, 4, 1, 3)[variant % 4], 2 + variant % 2 * 6
    tile.paste(pad.flipped() if variant % 2 else pad, x + bob, y)
    if variant < 4:
        tile.paste(sprite(".6654. 655..3 .4433x ..xxx."), 9 - x * 2, (y + 8) % 14)
    if variant % 3 == 0:
        tile.paste(sprite(LOTUS), x + 2 + bob, y - 1)
    return tile


def soil(left: bool, right: bool, top: bool, bottom: bool, crop: str) -> Canvas:
    """A piece of a raised bed. The flags say which sides have a board."""
    tile = Canvas(TILE, TILE)
    tile.fill(tile.y >= 0, tones("bccdcccbbccdcccb", tile.y + (chance(tile.x // 3) > 0.6)))
    for on, x, color in ((left, 0, "e"), (right, 15, "d")):
        tile.fill((tile.x == x) & on, color)
    tile.fill((tile.y < 2) & top, tones("fd", tile.y))
    tile.fill((tile.y > 12) & bottom, tones("fdb", tile.y - 13))
    for x, y in ((0, 1), (8, 6 if bottom else 8)):
        tile.paste(sprite(CROPS[crop]), x, y)
    return tile


def wheat(
    rows: tuple[int, ...], variant: int, frame: int, sides: tuple[bool, bool], dense: bool
) -> Canvas:
    """Rows of stalks whose ears begin at the given heights. Unless `dense`, gaps show between."""
    tile = Canvas(TILE, TILE)
    for top in rows:
        row = top % TILE
        seed = variant if row == 0 else 0
        first = sides[0] * (1 + int(chance(row, variant) * 6))
        last = TILE - sides[1] * (1 + int(chance(variant, row) * 6))
        if dense:
            tile.fill(
                tile.box(first, top + 3, last - first, 8), tones("tttddddc", tile.y - top - 3)
            )
        for x in range(first + row // 8, last - 1, 2):
            y = top + (x // 2 % 2) * 2 + int(chance(x, row, seed) * 2.4)
            ear = (
                ".h uu ut t. t. t. e. d."
                if (frame - x // 4) % 4 == 0
                else "h. uu ut td t. t. e. d."
            )
            tile.paste(sprite(ear).swapped("h", "hu"[int(chance(x, row, seed, 1) > 0.35)]), x, y)
    return tile


def planks(upright: bool, first: bool, last: bool, variant: int) -> Canvas:
    """Boards that run up the tile or across it. `first` and `last` are the sides they end on."""
    tile = Canvas(TILE, TILE)
    along, across = (tile.y, tile.x) if upright else (tile.x, tile.y)
    luck = chance(across // 4, variant)
    tile.fill(along >= 0, tones("cdefg", np.where(across % 4 == 3, 0, 2 + (luck > 0.6))))
    tile.darken((across % 4 == 1) & (chance(along // 4, across, variant) > 0.7))
    for on, end, nail in ((first, 0, 3), (last, 15, 12)):
        if on:
            tile.fill((along == nail) & (across % 4 == 1), "b")
            tile.fill(along == end, "b")
    return tile


def piles(variant: int) -> Canvas:
    """The beam and posts below the south edge of a deck."""
    tile = Canvas(TILE, TILE)
    tile.fill(tile.y < 4, tones("dcba", tile.y))
    tile.paste(sprite("aeeda adcba adcba adcba acbba acbba a221a .aaa."), 1 + variant % 2 * 9, 0)
    return tile
