"""The shrine, and the other old things in the glade."""

import numpy as np
from canvas import Canvas, Prop, chance, shift, sprite, tones
from houses import masonry
from props import plain
from trees import foliage

RUNES = ["J.J JJJ .J. .J.", "JJ. J.J JJ. J.J", ".J. J.J .J. JJJ", "J.. JJ. J.J J.."]
BRAZIER = """
    .uuuuuuuuutt. uabpqbqpbbatd uuuuuttttttdd .ttttdddddcc. ..tdddccccb.. ....dccbb....
    ..mmmmmlllk.. ..llkkkkjjj.. ...mlllkkj... ...mllklkj... ...mlllkkj... ...ml4lkkj...
    ..m454llkkj.. .mm3mlllkkkj. .lllkkkkkjjj.
"""
TOADSTOOL = """
    .....srrrq..... ...srnnrqqqp... ..srrnhqqqhqp.. .srrrqqqqqhgpp. .rnhqqqnhqqppp. rqhqqqqhgqppgpo
    qqqqqqppppppppo .oppeeeeeeeooo. .....feeed..... .....hhgfe..... .....hhgfe..... ....hhhgffe....
    ....ghggfee....
"""
GLOWCAPS = """
    ...JJD...... ..JnJDC..... .JJDDDCB.... .DCCCBBB.... ....ml...JD. .JD.ml..JnDC JDCBml..DCCB
    .m..ml...ml. .m.mmlk..ml.
"""


def moss(canvas: Canvas, seed: int, amount: float = 0.5) -> None:
    """Moss on the surfaces that face the sky."""
    stone = canvas.opaque
    depth = (chance(canvas.x // 5, seed) < amount) * (1.5 + chance(canvas.x // 2, seed + 1) * 3)
    for down, color in ((4, "2"), (3, "3"), (2, "4"), (1, "5")):
        canvas.fill(stone & ~shift(stone, 0, down) & (depth >= down), color)


def vine(canvas: Canvas, x: int, y: int, length: int) -> None:
    for at in range(0, length, 3):
        canvas.paste(sprite("54. .32" if at % 2 else ".54 32."), x + at // 3 % 2, y + at)


def column(height: int, seed: int, broken: bool = False) -> Prop:
    canvas = Canvas(16, height)
    top = (chance(canvas.x // 2, seed) * 3 + abs(canvas.x - 5) * 0.6) * broken
    shaft = canvas.box(2, 0, 12, height) & (canvas.y >= top)
    canvas.fill(shaft, tones("lllmmlmlklkjkj", canvas.x))
    canvas.darken(shaft & ((canvas.y + seed * 3) % 13 == 0))
    canvas.fill(shaft & (canvas.y < top + 3), "m")
    if not broken:
        canvas.darken(canvas.y < 10)
        canvas.bevel(canvas.box(0, 0, 16, 8), "jkl")
        canvas.bevel(canvas.box(0, 0, 16, 5), "lmm")
    canvas.bevel(canvas.box(1, height - 8, 14, 3), "klm")
    canvas.bevel(canvas.box(0, height - 5, 16, 5), "jkl")
    moss(canvas, seed)
    vine(canvas, 3 + seed * 3 % 7, 5, height // 2)
    return Prop(canvas.outlined(), (16, 9))


def shrine(frame: int) -> Canvas:
    """A round gate of stone on three steps, with a crystal floating in it."""
    canvas = Canvas(96, 92)
    for half, y, depth in ((47, 78, 14), (41, 71, 15), (35, 64, 16)):
        step = canvas.box(48 - half, y, half * 2, depth)
        canvas.fill(step, "l")
        canvas.fill(step & (canvas.y >= y + depth - 4), "k")
        canvas.fill(step & (canvas.y == y + depth - 5), "m")
        canvas.fill(step & (canvas.y == y + depth - 1), "j")
        canvas.darken(step & ((canvas.x + half * 2) % 15 == 0))
        canvas.fill(step & ~(shift(step, 1, 0) & shift(step, -1, 0)), "i")
    canvas.fill(canvas.opaque & (canvas.y == 91), "i")
    gate = Canvas(96, 92)
    dx, dy = canvas.x - 47.5, np.minimum(canvas.y - 37, 0)
    radius = np.hypot(dx, dy)
    ring = (radius > 18) & (radius < 31) & (canvas.y < 72)
    block = np.where(dy < 0, np.round(np.arctan2(dx, -dy) / 0.37), 9 + (canvas.y - 37) // 9)
    void = (radius < 20) & (canvas.y < 68)
    glow = (
        np.hypot(dx * 1.25, canvas.y - 45) + (canvas.x + canvas.y) % 2 * 1.2 + (0, 1, 2, 1)[frame]
    )
    canvas.fill(void, tones("CBAA", (glow - 4) / 8))
    for at, (x, y) in enumerate(((35, 32), (56, 27), (59, 55), (43, 24), (34, 57), (60, 40))):
        canvas.rect(x, y, 1, 1, "JDCD"[(at + frame) % 4])
    gate.fill(shift(ring, 0, -4) | shift(ring, 0, -2), "m")
    gate.fill(shift(ring, 3, -2) & (radius <= 18), "j")
    for at in np.unique(block):
        gate.bevel(ring & (block == at), "jlm" if chance(int(at) + 9) > 0.3 else "jkl")
    gate.bevel(gate.polygon((41, 0), (54, 0), (52, 21), (43, 21)), "klm")
    gate.paste(sprite("..J.. .JnJ. JnnJD .JJD. ..D..").outlined("j"), 44, 8)
    for left in (15, 64):
        gate.bevel(gate.box(left, 35, 17, 5), "jlm")
        gate.bevel(gate.box(left, 67, 17, 7), "jkl")
        for at in range(3):
            rune = sprite(RUNES[(at + left) % 4])
            gate.paste(rune.swapped("J", "j"), left + 7, 44 + at * 8)
            gate.paste(rune.swapped("J", "Jn"[at == frame]), left + 7, 43 + at * 8)
    moss(gate, 3, 0.7)
    canvas.paste(gate.outlined("i"), -1, -1)
    for x, y, length in ((22, 22, 24), (32, 14, 20), (37, 12, 15), (61, 14, 17), (73, 26, 14)):
        vine(canvas, x, y, length)
    foliage(canvas, [(32, 11, 6), (24, 17, 6), (19, 25, 4), (69, 16, 4)], "123456", 2)
    foliage(canvas, [(12, 73, 6), (7, 81, 5), (85, 76, 6), (89, 84, 4)], "123456", 5)
    altar = (
        ".mmmmmmmmmmmml. mmmJJJJJJJJmmll lllllllllkkkkkj ..jjjjjjjjjjj.. " + "...mlllJlkkj... " * 4
    )
    canvas.paste(sprite(altar + ".mmmmlllllkkkj. .llkkkkkkkjjjj.").outlined(), 39, 62)
    crystal = Canvas(13, 22)
    for points, color in (
        (((6, 0), (12, 8), (6, 21), (0, 8)), "C"),
        (((6, 0), (12, 8), (6, 10)), "D"),
        (((6, 21), (0, 8), (6, 10)), "D"),
        (((6, 1), (8, 9), (6, 19), (3, 9)), "J"),
        (((6, 0), (0, 8), (4, 9)), "J"),
        (((5, 2), (2, 7), (4, 8)), "n"),
    ):
        crystal.fill(crystal.polygon(*points), color)
    canvas.paste(crystal.outlined("B"), 40, 34 + (0, 1, 2, 1)[frame])
    return canvas


def broken_wall(width: int, seed: int) -> Prop:
    canvas = Canvas(width, 32)
    steps = abs(canvas.x // 8 * 8 - width * 0.35) // 7 + (chance(canvas.x // 8, seed) > 0.6)
    face = canvas.y >= np.minimum(5 + steps * 5, 25)
    canvas.fill(shift(face, 0, -4), "m")
    masonry(canvas, face, (8, 5))
    moss(canvas, seed, 0.7)
    vine(canvas, width // 3, 5, 18)
    foliage(canvas, [(width - 10, 26, 4), (7, 27, 3)], "123456", seed)
    return Prop(canvas.trimmed().outlined(), (width, 8))


def menhir(seed: int) -> Prop:
    canvas = Canvas(14, 27)
    stone = canvas.polygon((4, 0), (9, 1), (12, 8), (13, 26), (0, 26), (1, 7))
    canvas.fill(stone, tones("mmmllllllkkjjj", canvas.x + (canvas.y > 6) - canvas.y // 14))
    for at in range(2):
        rune = sprite(RUNES[(seed + at) % 4])
        canvas.paste(rune.swapped("J", "j"), 4, 9 + at * 7)
        canvas.paste(rune, 4, 8 + at * 7)
    moss(canvas, seed, 0.6)
    return Prop(canvas.outlined(), (14, 7))


def catalogue() -> dict[str, Prop]:
    frames = [shrine(frame) for frame in range(4)]
    return {
        "shrine": Prop(frames[0], (92, 28), True, [("lamplight", 48, 46)], frames[1:]),
        "column": column(50, 1),
        "column-broken": column(32, 2, broken=True),
        "column-stub": column(20, 4, broken=True),
        "wall": broken_wall(48, 1),
        "wall-short": broken_wall(32, 4),
        "menhir": menhir(1),
        "brazier": Prop(sprite(BRAZIER).outlined(), (12, 6), effects=[("torch", 7, 3)]),
        "toadstool": plain(TOADSTOOL, (8, 4)),
        "glowcaps": plain(GLOWCAPS, shadow=False),
    }
