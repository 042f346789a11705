"""Flat tiles that lie on the terrain: flowers, crops, lily pads and planks."""

import numpy as np
from canvas import Canvas, chance, shift, sprite, tones
from terrain import TILE

BLOOMS = {
    "daisy": ".n. nun .m.",
    "poppy": "rq. qbq .qp",
    "bluebell": ".D. DnC .C.",
    "clover": ".H. GuG .F.",
    "buttercup": "hu ut",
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
LILY = "..5554.. .566544. 5654444. 4544..33 .34433.. ..222..."
LOTUS = "..n.. GHnHG FGuGF .FFE."


def spots(count: int, variant: int) -> list[tuple[int, int]]:
    places = [(1, 1), (9, 3), (4, 8), (11, 9)]
    order = np.random.default_rng(variant).permutation(4)[:count]
    return [(places[at][0] + variant % 2, places[at][1] + variant // 2 % 2) for at in sorted(order)]


def flowers(kind: str, variant: int, frame: int) -> Canvas:
    tile = Canvas(TILE, TILE)
    for at, (x, y) in enumerate(spots(2 + variant % 3, variant)):
        tile.paste(sprite("..2. 6.26 .22."), x - 1, y + 3)
        tile.paste(sprite(BLOOMS[kind]), x + ((frame + at) % 4 == 0), y + (kind == "buttercup"))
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
    x, y = (1, 7, 3, 6)[variant % 4], 2 + variant % 2 * 6
    tile.paste(pad.flipped() if variant % 2 else pad, x + bob, y)
    tile.paste(sprite(".554. 564.3 .432."), 11 - x, (y + 8) % 14)
    if variant % 3 == 0:
        tile.paste(sprite(LOTUS), x + 1 + bob, y - 1)
    return tile


def soil(left: bool, right: bool, crop: str) -> Canvas:
    tile = Canvas(TILE, TILE)
    bed = tile.box(left * 2, 1, TILE - left * 2 - right * 2, 14)
    bed &= (shift(bed, 0, 1) & shift(bed, 0, -1)) | (abs(tile.x - 7.5 - 4 * (left - right)) < 8)
    tile.fill(bed, tones("bbcddddcccdddccb", tile.y + (chance(tile.x // 3) > 0.6)))
    for x, y in ((0, 1), (8, 7)):
        tile.paste(sprite(CROPS[crop]), x, y)
    return tile


def wheat(rows: tuple[int, ...], variant: int, frame: int, sides: tuple[bool, bool]) -> Canvas:
    """Rows of stalks whose ears begin at the given heights, back to front."""
    tile = Canvas(TILE, TILE)
    for top in rows:
        row = top % TILE
        first = sides[0] * (1 + int(chance(row, variant) * 4))
        last = TILE - sides[1] * (2 + int(chance(variant, row) * 4))
        tile.rect(first, top + 5, last - first, 4, "d")
        for x in range(first + row % 2, last - 1, 3):
            seed = variant if 0 <= top < 8 else 0
            y = top + int(chance(x, row, seed) * 3)
            lean = (frame - x // 4) % 4 == 0
            ear = ".h uu ut t. t. e. d. c." if lean else "h. uu ut tt t. e. d. c."
            tile.paste(sprite(ear).swapped("h", "hu"[int(chance(x, row, seed, 1) > 0.4)]), x, y)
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
