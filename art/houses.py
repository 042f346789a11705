"""Cottages, and the roofs, walls and windows that they are built from."""

import numpy as np
from canvas import Canvas, Prop, chance, shift, sprite, tones
from trees import foliage

WINDOW = """
    ..bbbbbbbbb.. 11bttubuttb11 12buuhbhuub12 12buhhbhhub12 12bbbbbbbbb12
    12buuubuuub12 12btuubuutb12 11btttbtttb11 ..bbbbbbbbb..
"""
FLOWER_BOX = ".G.3n.4G3.F4. 3F43G32F4nG23 .eeeeeeeeeed. .cddddddddcb. ..b.......b.."
ROUND_WINDOW = "..ccb.. .cubtb. cuhbuub bbbbbbb cuubutb .btbtb. ..bbb.."
DOOR = """
    ....mmlmll.... ..mmkbbbbklk.. .mlbbbbbbbblk. .lbb1212121bk. mlb12321232blk mkb32323232bkk
    llb32buub32blk mlb32btub32blk mkb32bbbb32bkj llb32323232blk mlbii323232blk mkb323232u2bkj
    llb323232t2blk mlb32323232blk mkb32323232bkj llbii323232blk mlb21212121blk mmmmmmmmmmmmll
    kkkkkkkkkkkkjj
"""
SHINGLE = sprite("122221 233222 232221 222221 022210").pixels.astype(int) - ord("2")


def shingles(across: np.ndarray, down: np.ndarray, light: np.ndarray, ramp: str) -> np.ndarray:
    row = down // 5
    across = across + row * 3
    luck = chance(across // 6, row)
    level = np.floor(light + (luck - 0.5) * 0.9) + np.maximum(SHINGLE[down % 5, across % 6], -1.5)
    return tones(ramp, level)


def thatch(across: np.ndarray, down: np.ndarray, light: np.ndarray, ramp: str) -> np.ndarray:
    ragged = down + (chance(across // 2, 3) * 2.6).astype(int)
    along = ragged % 10
    straw = chance(across, ragged // 10)
    level = light - 1.1 * (along < 2) + 0.6 * (along > 6)
    return tones(ramp, level - 0.8 * (straw < 0.2) * (along < 6) + 0.5 * (straw > 0.85))


def masonry(canvas: Canvas, mask: np.ndarray, size: tuple[int, int] = (7, 4)) -> None:
    row = canvas.y // size[1]
    across = canvas.x + (chance(row) * 3).astype(int) + row * (size[0] // 2)
    level = 2 + (chance(across // size[0], row) > 0.35)
    level += (canvas.y % size[1] == 0) & (across % size[0] < size[0] - 2)
    joint = (canvas.y % size[1] == size[1] - 1) | (across % size[0] == size[0] - 1)
    canvas.fill(mask, tones("ijklm", np.where(joint, 1 + (canvas.y % size[1] < 2), level)))


def wall(canvas: Canvas, mask: np.ndarray, left: int, right: int, stone: bool) -> None:
    foot = canvas.height
    if stone:
        masonry(canvas, mask)
    else:
        canvas.fill(mask, "h")
        canvas.fill(mask & (chance(canvas.x // 4, canvas.y // 2) > 0.87), "g")
        beams = canvas.box(left, foot - 29, right - left, 2)
        for x in (left, right - 3):
            beams |= canvas.box(x, 0, 3, foot)
        braces = canvas.line((left + 2, foot - 20), (left + 9, foot - 28), width=2)
        braces |= canvas.line((right - 3, foot - 20), (right - 10, foot - 28), width=2)
        canvas.fill(braces & mask, "d")
        canvas.darken(shift(beams, 1, 1) & mask)
        canvas.bevel(beams & mask, "bcd")
        masonry(canvas, mask & (canvas.y >= foot - 6))
        canvas.fill(mask & (canvas.y == foot - 7), "c")
    canvas.darken(mask & (canvas.x > right - 3))


def lay_roof(canvas: Canvas, mask: np.ndarray, colors: np.ndarray, edge: str) -> None:
    canvas.darken(shift(mask, 2, 6) & ~mask)
    canvas.darken(shift(mask, 1, 4) & ~mask)
    canvas.fill(mask, colors)
    canvas.fill(shift(mask, 0, 1) & ~mask, edge)


def chimney(canvas: Canvas, x: int, top: int, height: int) -> None:
    stack = canvas.box(x - 5, top + 4, 10, height - 4)
    canvas.darken(shift(stack, 3, 2))
    masonry(canvas, stack, (5, 3))
    canvas.darken(stack & ((canvas.x > x + 2) | (canvas.y < top + 7)))
    cap = ".mmmmmmmmml. mmiaaaaaaill mmiaaaaaaill mmmmmmmlllll lllllkkkkkkj kkkkkkjjjjjj"
    canvas.paste(sprite(cap), x - 6, top)


def cottage(
    width: int,
    height: int,
    ramp: str,
    gable: int,
    windows: list[int],
    flue: int,
    paint: str,
    straw: bool = False,
    stone: bool = False,
) -> Prop:
    """`gable`, `windows` and `flue` are x positions; `paint` colours the door and shutters."""
    canvas = Canvas(width, height)
    x, y = canvas.x, canvas.y
    eaves = height - 30
    cover = thatch if straw else shingles
    wall(canvas, canvas.box(5, eaves - 4, width - 10, 34), 5, width - 5, stone)

    down = np.clip((y - 9) / (eaves - 9), 0, 1)
    inset = 15 * (1 - down) ** 2.2 + 4 * down**14 if straw else 7 * (1 - down) ** 1.3
    hem = eaves + (chance(x // 2) > 0.5 if straw else (x % 6 > 0) * 1)
    roof = (y >= 9) & (y < hem) & (x >= inset) & (x < width - inset)
    light = 4.3 - down * 0.8 - x / width * 0.8
    lay_roof(canvas, roof, cover(x, y - eaves + 99, light, ramp), ramp[0])
    canvas.lighten(roof & ~shift(roof, 2, 0))
    canvas.darken(roof & ~shift(roof, -3, 0))
    if not straw:
        for dx, dy in ((9, 13), (15, 8), (6, 7), (width - 19, 8)):
            canvas.paste(sprite("..565.. .56544. 5444332 .32.22."), dx, eaves - dy)
    ridge = roof & (y < (14 + abs(x % 8 - 4) // 2 if straw else 13))
    canvas.darken(shift(ridge, 0, 1) & roof)
    canvas.bevel(ridge, ramp[1] + ramp[3:5])
    canvas.fill(ridge & ((abs(x % 8 - 4) == y - 10) if straw else (x % 7 == 0)), ramp[2])

    side = np.abs(x - gable + 0.5).astype(int)
    verge = eaves - 18 + (side**2 // 26 + 4 if straw else side * 7 // 8)
    wall(canvas, (side < 19) & (y >= verge), gable - 19, gable + 19, stone)
    back = eaves - 27 + side**2 // 20 if straw else np.maximum(verge - 17, eaves - 31 + side * 1.2)
    wing = (side < 23) & (y < verge) & (y >= back)
    canvas.darken(shift(wing, 4, 0) & roof & ~wing & (y < verge))
    if straw:
        colors = cover(x, y - verge + 98, 4.0 - (x - gable) / 18, ramp)
    else:
        colors = cover(y - verge + 99, side, np.where(x < gable, 4.3, 2.3), ramp)
    lay_roof(canvas, wing, colors, ramp[0])
    if straw:
        canvas.fill(shift(wing, 0, -1) & ~wing, "d")
        canvas.fill(wing & (y >= verge - 2), tones("dt", verge - y - 1))
    else:
        canvas.fill(wing & (side == 0), tones(ramp, np.where(x < gable, 5, 1)))
        board = (side < 23) & (y >= verge - 2) & (y <= verge)
        canvas.fill(board, tones("bcdef", verge - y + (x < gable) * 2))
    canvas.paste(sprite(ROUND_WINDOW), gable - 4, eaves - 8)
    canvas.paste(sprite(DOOR).swapped("123", paint), gable - 7, height - 19)
    effects = [("chimney", flue + 1, 2)]
    for at in windows:
        canvas.paste(sprite(WINDOW).swapped("123", paint), at - 6, height - 22)
        canvas.paste(sprite(FLOWER_BOX), at - 6, height - 14)
        effects.append(("lamplight", at + 1, height - 17))
    chimney(canvas, flue, 0, 23)
    ivy = [(width - 9, height - 20, 3), (width - 7, height - 13, 4), (width - 9, height - 5, 5)]
    foliage(canvas, ivy, "123456", width)
    return Prop(canvas.outlined(), (width - 8, 40), effects=effects)


def well() -> Prop:
    canvas = Canvas(30, 42)
    masonry(canvas, canvas.oval(15, 37, 12, 5) | canvas.box(3, 29, 24, 8), (5, 4))
    canvas.darken(canvas.x > 20)
    canvas.bevel(canvas.oval(15, 28, 12, 6), "lmm")
    canvas.fill(canvas.oval(15, 28, 8.5, 3.6), "j")
    canvas.fill(canvas.oval(15, 29.5, 7, 2.2), "A")
    for x in (3, 24):
        canvas.bevel(canvas.box(x, 10, 3, 20), "bde")
    canvas.bevel(canvas.box(6, 16, 18, 3), "bcd")
    canvas.paste(sprite("fgfe fgfe .f.. .f.."), 13, 16)
    canvas.paste(sprite(".k.k. eeedc lllkj eddcb"), 12, 20)
    roof = canvas.polygon((3, 0), (26, 0), (29, 11), (0, 11))
    lay_roof(canvas, roof, shingles(canvas.x, canvas.y + 3, 4 - canvas.x / 22, "opqrs"), "o")
    return Prop(canvas.outlined(), (24, 13))


def shelter() -> Prop:
    """The roof and front posts. The posts that stop actors are separate."""
    canvas = Canvas(76, 66)
    for x in (8, 64):
        canvas.bevel(canvas.box(x, 30, 4, 36), "cde")
    canvas.bevel(canvas.line((11, 46), (19, 37), width=3), "bcd")
    canvas.bevel(canvas.line((64, 46), (56, 37), width=3), "bcd")
    canvas.bevel(canvas.box(6, 34, 64, 4), "bde")
    down = np.clip((canvas.y - 6) / 27, 0, 1)
    across = (canvas.x - 37.5) / (22 + 15 * down**1.3)
    roof = (abs(across) < 1) & (canvas.y >= 6) & (canvas.y < 33 + (canvas.x % 6 > 0))
    light = 3.9 - down * 0.6 + (across < -0.72) * 0.8 - (across > 0.72) * 1.2
    lay_roof(canvas, roof, shingles(canvas.x, canvas.y + 1, light, "oopqrs"), "o")
    canvas.bevel(canvas.box(15, 4, 46, 4), "pqr")
    for x in (14, 59):
        canvas.paste(sprite(".u. uut .t."), x, 1)
    canvas = canvas.outlined()
    vine = [(16, 24, 5), (10, 31, 6), (21, 33, 5), (30, 36, 3), (10, 43, 4), (11, 53, 3)]
    foliage(canvas, vine, "1234567", 4)
    foliage(canvas, [(68, 33, 4), (61, 36, 3), (67, 44, 3)], "123456", 4)
    for x, y in ((5, 33), (13, 25), (16, 36), (23, 35), (30, 38), (8, 45), (59, 38), (68, 35)):
        canvas.paste(sprite("HHG GHF GGF .GF .F."), x, y)
    return Prop(canvas)


def catalogue() -> dict[str, Prop]:
    return {
        "cottage-tile": cottage(116, 82, "oopqrs", 58, [23, 92], 94, "xyz"),
        "cottage-thatch": cottage(98, 78, "bcdtuu", 34, [64, 80], 70, "opq", straw=True),
        "cottage-slate": cottage(78, 74, "aABCCD", 51, [19], 20, "bcd", stone=True),
        "well": well(),
        "shelter": shelter(),
    }
