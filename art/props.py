"""The small things of the village."""

import numpy as np
from canvas import Canvas, Prop, chance, shift, sprite, tones

BARREL = """
    ..eeeeee.. .ecccccced ecdeedeedd ededdeddcd .feeeeeed. deedddccbb llllkkkjjj efedecdccb
    efedecdccb eeedecdccb llllkkkjjj .eededccb. ..ddcccb..
"""
CRATE = """
    ffffffffffe feeeeeeeeed fdddddddddd feeeeeeeeed eeeeeeeeeed eccccccccdc ecdddddeedc
    ecdddeeccdc ecdeeccdddc eeeccdddddc ddddddddddc
"""
APPLES = """
    ...rq.rq... .rqqprqprq. fqprqqpqppe frqqprqrqpe ffffffffffe edddddddddc ebbbbbbbbbc
    eeeeeeeeedc ddddddddddc
"""
SACK = "..g.gf.. ...cc... ..ggff.. .ghggfe. ghggffee gggfffee fggffeed .feeedd."
SIGN = """
    ......ed....... fffffffffffff.. feeeeeeeeeeeed. febbebebbbebeed feeeeeeeeeeeeed
    febebbbebbeeed. dddddddddddcc.. ......bb....... ......dc....... ......ec.......
    ......ec....... ......ec....... .....3ec3......
"""
LAMP = """
    ....k.... ...kji... ..kkjji.. kkkjjjiii .ihhiuti. .ihniuti. .iuhiuti. .iuuitti. ..jjjii..
    ...kji... ....j.... ...kji... ...kji... ...kji... ...kji... ...kji... ...kji... ...kji...
    ..kkjii.. ...kji... ...kji... ...kji... ...kji... ...kji... ...kji... ...kji... ..kkjii..
    ..kjjii.. .mmlllkk. .lllkkjj.
"""
TORCH = """
    kbqqbi kkjjji .kjji. ..ji.. ..dc.. ..ec.. ..ec.. ..fe.. ..ec.. ..ec.. ..ec.. ..dc.. ..ec..
    ..ec.. .ldck. mllkkj
"""
BENCH = """
    .ed..............ed. ffffffffffffffffffff eeeeddeeeeeeeeddeeed .cb..............cb.
    eeeeeeeeeddeeeeeeeed .cb..............cb. gggggffffggggfffffff ffffffffffffffeeeffe
    dddddddddddddddddddc .cb..............cb. .dc..............dc.
"""
STUMP = """
    ...ffffff... .ffgeeeegfe. .fgegffgege. .dfgeeeegec. .ddeffeeccb. .edcddcdcbb. .edcdcccbcb.
    eddcdccbbccb dc.ddc..cb.b
"""
POT = "..G.n.. .GFGuG. .3F4n3. ..343.. srrrrqq .qqppp. .rrqqp. ..rqp.."
SCARECROW = """
    .......eedd....... ......eeeddc...... ......qqqppp...... ...ffeeeeedddcc... ......eeeeee......
    ......gaggae...... ......ggggfe...... .......gbbe....... u.....uutut......u
    tuDDCCCCuCBCCBBBut u.CCBCCCCCBBBBAA.t ....t.CqqCBB.t.... ......CqpCBB......
    ......CCCBBA...... ......ffeedd...... ......CBCBBA...... ......u.dct....... ........dc........
    ........dc........ ........dc........ ........dc........ ........dc........ ........dc........
"""
HIVE = """
    ....uut.... ..uuuuttd.. ..tddddcc.. .uuuuutttd. .ttddddccc. uuuuuttttdd ttddaadcccc
    uuutaatttdd eeeeeeeeddd .cb.....cb. .dc.....dc.
"""


def plain(text: str, footprint: tuple[int, int] | None = None, shadow: bool = True) -> Prop:
    return Prop(sprite(text).outlined(), footprint, shadow)


def fence() -> Prop:
    post = sprite(".g. gfe fed fed eed fed fdd fed eed edc ddc")
    canvas = Canvas(16, 13)
    for y in (3, 8):
        canvas.paste(sprite("ffggggffffgggfff eeedeeeedeeeeeee bbbbbbbbbbbbbbbb"), 0, y)
    canvas.paste(post.outlined("b"), 5, 0)
    return Prop(canvas, (16, 5))


def rail() -> Prop:
    """One side of a humped bridge."""
    canvas = Canvas(66, 18)
    hump = np.round(5 * ((canvas.x - 32.5) / 32) ** 2).astype(int)
    for x in (12, 22, 32, 42, 52):
        canvas.fill(canvas.box(x, 0, 2, 16) & (canvas.y > hump), tones("qp", canvas.x - x))
    canvas.fill((canvas.y >= hump) & (canvas.y < hump + 2), tones("rq", canvas.y - hump))
    canvas.fill(canvas.y >= 13 + hump // 2, tones("qpo", canvas.y - 13 - hump // 2))
    canvas.fill(canvas.y > 15 + hump // 2, "\0")
    for x in (0, 62):
        canvas.paste(sprite(".ut. uutd .td. " + "rqqp " * 14), x, 1)
    canvas.fill(shift(canvas.opaque, 0, 1) & ~canvas.opaque, "o")
    return Prop(canvas, (66, 3))


def rock(rx: int, ry: int, seed: int, mossy: bool = False) -> Prop:
    """Flat facets: each pixel takes the light of the nearest of a few points."""
    canvas = Canvas(rx * 2, ry * 2)
    rng = np.random.default_rng(seed)
    angles = np.arange(8) * np.pi / 4 + rng.uniform(0.1, 0.6, 8)
    mask = canvas.polygon(*zip(rx + np.cos(angles) * rx, ry + np.sin(angles) * ry, strict=True))
    mask &= canvas.y < ry * 1.75
    facets = np.array([(-0.2, -0.45), (0.5, -0.3), (-0.65, 0.2), (0, 0.4), (0.65, 0.4)])
    facets += rng.uniform(-0.12, 0.12, facets.shape)
    far = [np.hypot(canvas.x / rx - 1 - x, canvas.y / ry - 1 - y) for x, y in facets]
    nearest = np.argmin(far, axis=0)
    canvas.fill(mask, tones("mllkj", nearest))
    canvas.darken(mask & ~shift(mask, 0, -1))
    if mossy:
        moss = canvas.oval(rx * 0.7, 1 + chance(canvas.x // 2, seed) * 3, rx * 0.75, ry * 0.6)
        canvas.bevel(moss & mask, "356")
    return Prop(canvas.trimmed().outlined(), (rx * 2 - 2, ry), shadow=ry > 5)


def log(length: int) -> Canvas:
    canvas = Canvas(length, 7)
    grain = chance((canvas.x + canvas.y * 3) // 5, canvas.y) > 0.7
    canvas.fill(
        canvas.oval(length - 3, 3.5, 3, 3.9) | (abs(canvas.x - length / 2) < length / 2 - 2),
        tones("deddccb", canvas.y),
    )
    canvas.darken(grain)
    canvas.paste(sprite(".fff. fgggf fgegf fgege fgege fggfe .eee."), 0, 0)
    return canvas


def woodpile() -> Prop:
    canvas = Canvas(20, 16)
    piece = sprite(".ddc. dedcb bgffb gfeeb .eeb.").outlined()
    for row in range(3):
        for at in range(3 - row):
            canvas.paste(piece, at * 6 + row * 3, 9 - row * 4)
    return Prop(canvas.trimmed(), (18, 8))


def fire_ring() -> Prop:
    canvas = Canvas(28, 17)
    canvas.fill(canvas.oval(14, 9, 11, 6), "b")
    canvas.fill(canvas.oval(14, 9, 8, 4), "a")
    canvas.bevel(canvas.line((8, 11), (18, 6), width=3), "bcd")
    canvas.bevel(canvas.line((9, 6), (19, 11), width=3), "bcd")
    stones = [sprite(".mm. mllk lkkj").outlined(), sprite("mml lkj").outlined()]
    for at in sorted(range(11), key=lambda at: np.sin(at * 0.571)):
        x, y = 11.5 + np.cos(at * 0.571) * 10.5, 6.5 + np.sin(at * 0.571) * 5.5
        canvas.paste(stones[at % 3 == 1], round(x), round(y))
    return Prop(canvas.trimmed(), (24, 12), shadow=False)


def tent() -> Prop:
    canvas = Canvas(46, 32)
    side = canvas.polygon((15, 5), (33, 1), (45, 24), (30, 31))
    stripe = (canvas.x - canvas.y * 0.54) // 4 % 2
    canvas.fill(side, tones("fp", stripe))
    canvas.fill(canvas.polygon((15, 5), (30, 31), (0, 31)), "h")
    canvas.fill(canvas.polygon((15, 5), (30, 31), (16, 31)), "g")
    canvas.fill(canvas.polygon((15, 13), (22, 31), (8, 31)), "b")
    canvas.fill(canvas.polygon((15, 16), (21, 31), (13, 31)), "a")
    canvas.fill(canvas.polygon((14, 14), (7, 31), (5, 26)), "r")
    canvas.fill(canvas.polygon((16, 14), (23, 31), (25, 26)), "q")
    canvas.lighten(canvas.line((16, 5), (33, 1), width=2))
    canvas.rect(15, 2, 1, 5, "d")
    return Prop(canvas.trimmed().outlined(), (40, 14))


def banner(frame: int) -> Canvas:
    canvas = Canvas(20, 42)
    cloth = sprite("""
        uuuuuuuuut rqqqqqqqqp rqqqquqqqp rqqquuqqqp rqqquuuqqp rqquuhuqqp rqquhhuuqp rqquhhhuqp
        rqqquhuqqp rqqqqqqqqp rqqqqqqqqp rqqqqqqqpp rqqquuqqpp rqqu..tqpp rqu....tpp uu......tt
    """)
    for y, row in enumerate(cloth.pixels):
        sway = round(np.sin(y / 3.5 - frame * np.pi / 2) * min(y / 9, 1.2))
        canvas.paste(Canvas.of(row[None]), 5 + sway, 6 + y)
    canvas.fill(canvas.box(9, 2, 2, 40) & ~canvas.opaque, tones("ec", canvas.x - 9))
    canvas.paste(sprite("ueeeeeeeeeeeet"), 3, 5)
    canvas.paste(sprite("hu ut"), 9, 0)
    canvas.paste(sprite(".mllk. mllkkj"), 7, 40)
    return canvas.outlined()


def washing(frame: int) -> Canvas:
    canvas = Canvas(46, 24)
    canvas.fill(canvas.line((1, 2), (12, 4), (33, 4), (44, 2)), "g")
    sheets = [(6, 11, 13, "mnn"), (20, 8, 9, "CDD"), (31, 8, 11, "FGH")]
    for left, width, drop, ramp in sheets:
        sway = np.sin(canvas.y / 4 - frame * np.pi / 2 + left) * (canvas.y - 4) / 10
        across = canvas.x - left - np.round(sway)
        cloth = (across >= 0) & (across < width) & (canvas.y >= 4) & (canvas.y < 4 + drop)
        canvas.bevel(cloth, ramp)
        canvas.fill(cloth & (across == width // 2) & (canvas.y > 7), ramp[0])
    for x in (0, 44):
        canvas.fill(canvas.box(x, 0, 2, 24), tones("ec", canvas.x - x))
    return canvas.outlined()


def haystack() -> Prop:
    canvas = Canvas(24, 21)
    mask = canvas.oval(12, 16, 12, 16) & (canvas.y < 19 + chance(canvas.x // 2) * 2)
    tier = (canvas.y + chance(canvas.x, 2) * 3 + (canvas.x - 12) ** 2 / 50) % 7
    canvas.fill(mask, tones("cdtuh", 4.1 - canvas.x / 13 - canvas.y / 22 - (tier < 2) * 0.9))
    return Prop(canvas.outlined(), (22, 9))


def sunflower() -> Prop:
    head = ".u.hu.u. .huuuuu. uudccbut hucbcbut uuccbbtt .uubbtt. .u.tt.t."
    stem = "...42... 56.42... 445426.. .3342554 ...4243. .5642... 54432... .3.32... ...21..."
    return Prop(sprite(f"{head} {stem}").outlined())


def reeds(count: int, tallest: int, seed: int) -> Prop:
    canvas = Canvas(count * 2 + 10, tallest + 2)
    rng = np.random.default_rng(seed)
    for at in rng.permutation(count):
        x = 5 + at * 2
        lean = (at - count / 2) * 0.7
        top = 2 + rng.integers(tallest // 3) + abs(lean) * 1.5
        blade = canvas.line(
            (x, tallest + at % 2), (x + lean / 3, (top + tallest) / 2), (x + lean, top)
        )
        canvas.fill(shift(blade, 1, 0), "1" if at % 2 else "2")
        canvas.fill(blade, tones("66554432", (canvas.y - top) * 8 / (tallest - top + 2)))
        if at % 3 == 1:
            canvas.paste(sprite("g. dc ec dc cb"), round(x + lean), int(top) - 2)
    return Prop(canvas.trimmed(), shadow=False)


def boat() -> Prop:
    canvas = Canvas(38, 16)
    half = 5.8 * np.clip(np.minimum((canvas.x + 1) / 15, (58 - canvas.x) / 30), 0, 1) ** 0.6
    deck = abs(canvas.y - 5.5) < half
    for drop, color in ((4, "b"), (3, "c"), (2, "q"), (1, "d")):
        canvas.fill(shift(deck, 0, drop) & (canvas.x >= drop), color)
    canvas.bevel(deck, "ffg")
    hold = deck & shift(deck, 2, 1) & shift(deck, -2, -1) & shift(deck, 0, 1) & shift(deck, 0, -1)
    canvas.fill(hold, tones("dc", canvas.y % 3 == 0))
    canvas.fill(hold & ~shift(hold, 0, 3), "b")
    for x in (13, 26):
        canvas.fill(hold & canvas.box(x, 2, 4, 9), tones("feec", canvas.x - x))
    canvas.fill(canvas.line((8, 6), (30, 3)) | canvas.box(29, 2, 5, 2), "g")
    return Prop(canvas.trimmed().outlined(), shadow=False)


def catalogue() -> dict[str, Prop]:
    return {
        "barrel": plain(BARREL, (12, 7)),
        "crate": plain(CRATE, (12, 7)),
        "apples": plain(APPLES, (12, 6)),
        "sack": plain(SACK, (8, 5)),
        "sign": plain(SIGN, (6, 4)),
        "bench": plain(BENCH, (22, 6)),
        "stump": plain(STUMP, (12, 6)),
        "pot": plain(POT, shadow=False),
        "scarecrow": plain(SCARECROW, (4, 4)),
        "hive": plain(HIVE, (12, 6)),
        "boat": boat(),
        "reeds": reeds(7, 19, 1),
        "reeds-low": reeds(4, 13, 2),
        "lamp": Prop(sprite(LAMP).outlined("a"), (7, 4), effects=[("lamplight", 5, 7)]),
        "torch": Prop(sprite(TORCH).outlined(), (6, 4), effects=[("torch", 4, 2)]),
        "rail": rail(),
        "fence": fence(),
        "shelter-post": Prop(sprite("eddc " * 18).outlined(), (6, 5)),
        "rock": rock(8, 7, 1),
        "rock-small": rock(5, 4, 2),
        "rock-mossy": rock(11, 9, 5, mossy=True),
        "boulder": rock(16, 13, 4, mossy=True),
        "log": Prop(log(26).outlined(), (26, 6), shadow=False),
        "woodpile": woodpile(),
        "fire-ring": fire_ring(),
        "tent": tent(),
        "haystack": haystack(),
        "sunflower": sunflower(),
        "banner": Prop(banner(0), (6, 4), later_frames=[banner(at) for at in (1, 2, 3)]),
        "washing": Prop(washing(0), later_frames=[washing(at) for at in (1, 2, 3)]),
    }
