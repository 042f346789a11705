"""The hero and the other actors. Each is a dictionary from tag to frames and their durations."""

from canvas import Canvas, sprite

Tags = dict[str, list[tuple[Canvas, int]]]

HAT = """
    ........CCB....
    ......DDCCBB...
    .....DDCCB.Bu..
    .....DCCCB.....
    ....DDCCCBB....
    ....DCCCCBB....
    ...uuuhuttdd...
    .DDDCCCCCCCBBB.
    DDCCCCCCCCBBBBA
    .BBBAAAAAAAAAA.
"""
HEADS = {
    "down": "dcddsdssdcb dcIaIIIaIcb .cIaIIIaIb. ..GIIIIIG..",
    "up": "cccccccccbb dededdcdccb .ddcddcccb. ..ccbcbbb..",
    "right": "ccccdddsss. dedcIIIaII. .ddcIIIaIII ..cbIIGIII.",
}
ROBES = {
    "down": """
        ..rrqqqqp.. .DCqqppqBB. DDCCCuCqpBB DCBCCuCqABB IIBddhdcA.. ..CCCuCBB.. .DCCCuCBBA.
        .uuuuutttd.
    """,
    "up": """
        ..rrqqqqp.. .DCqqpppBB. DDCCqpCCBBB DCBCqpCBABB ..BdpddcAII ..CCCCCBB.. .DCCBCCBBA.
        .uuuuutttd.
    """,
    "right": """
        ..rrqqqqp.. rqqpCCpqB.. qp.DCDDCB.. ...DBCDCCB. ...ddABBBB. ..DCCCCBu.. ..DCCCBBu..
        .uuuuuttt..
    """,
}
GEM = ".J. JnJ DJD tDt .t."
FLARE = "...J... ...n... ..JnJ.. JnnnnnJ ..JnJ.. ...n... ...J..."

GARDENER = """
    ....ggggf.... ...ghggffe... ...yzzyyxx... ghhggggffffee .ffeeeeeeeed. ..ccdIIIdcb..
    ..cIaIIIaIb.. ..cIaIIIaIb.. ..dGIIIIIGc.. ..d.hhhhg.c.. ..thzhhhygt.. ..hhzzzyygg..
    ..IIzzuyyII.. ...zzzyyyx... ..zzhhhhgyx.. ..zzhhhggyx.. ..yyyyyxxxx.. ....cb.cb....
"""
ELDER = """
    ....IIIIs.... ...IhhIIIs... ..nIIIIIIsm.. ..nnnIIInnm.. ..mIaIIIaIm.. ..mIIIsIIsl..
    ...nnnnnnm... ..FnnnEnmmE.e .FFFnnnmmEEed .FFEFnnmEEEIs .IIEFFnEEEo.d ...ttuttdd..d
    ...FFFEEEo..d ..FFFFEEEoo.d ..FEFEEEooo.d ....cb.cb...d
"""
DUCK = """
    .......nnn... ......nnnnn.. ......nnanur. n.....nnnnrrq nn..nnnnnm... nnnnnmmnnnn..
    .nmnnnnmnnm.. .mnmmmmnnmm.. ..llmmmmml...
"""
DUCKLING = "...uu.. ..uuaur u.uuut. uuuttu. .tttt.."
SHEEP = """
    ...........nnn... ...nnn.nnnnnnnh.. .nnnnnnnnnjnhhgj. nnnnnhnnnnhkkkk.. nnnnnnnnnhhakka..
    nnhnnnnhnnhkkkj.. hnnnnhhnnhhgkj... hhhnhhhhhhggg.... .ghhgghhgggf..... ..ffgfffgff......
    ..kj.i..kj.i.....
"""
HEN = """
    .....qq.. ....hnq.. h...nanu. nh..nnq.. nnhnnnn.. hnnghnn.. .hghhng.. ..gggg... ...t.t...
"""
CAT = """
    .r....r.. .Gr..rG.. .srqrqr.. ssrrrrrq. sarrrarq. shhGhhrq. .ghhhrq.. .shhrrrq. .shhrqqrq
    .srhrrrqq .srqrqqrq .hhqhhqqp
"""
TAILS = ["..h. ..r. ..q. .rq. rq..", "...h ...r ..rq .rq. rq..", ".... .... ...h ..rq rqq."]


def wizard(
    facing: str, stride: int = 0, bob: int = 0, lift: int = 0, flare: bool = False
) -> Canvas:
    canvas = Canvas(21, 28)
    staff_x = {"down": 17, "up": 3, "right": 16 + stride}[facing]
    staff = Canvas(21, 28)
    staff.rect(staff_x, 15 - lift + bob, 1, 12, "e")
    staff.paste(sprite(GEM), staff_x - 1, 11 - lift + bob)
    staff.paste(sprite("II"), staff_x - (facing != "up"), 20 - lift // 2 + bob)
    for side in (-1, 1):
        if facing == "right":
            canvas.paste(sprite("cc. ddc"), 9 + side * (1 + abs(stride) * 2), 26 - (side == stride))
        else:
            canvas.paste(
                sprite("cb. dcb" if side > 0 else ".cb dcb"),
                9 + side * 2,
                26 - 2 * (side == stride),
            )
    canvas.paste(sprite(ROBES[facing]), 5, 18 + min(bob, 0))
    canvas.paste(sprite(HEADS[facing]), 5, 14 + bob)
    hat = sprite(HAT)
    if facing != "down":
        hat = mirrored_tip(hat)
    canvas.paste(hat, 3, 4 + bob)
    canvas.paste(staff, 0, 0)
    result = canvas.outlined("a")
    if flare:
        result.paste(sprite(FLARE), staff_x - 2, 10 - lift + bob)
    return result


def mirrored_tip(hat: Canvas) -> Canvas:
    result = Canvas.of(hat.pixels)
    result.pixels[:3] = sprite("....DDC........ ...DDCCCB...... ..uC.DCCCB.....").pixels
    return result


def hero() -> Tags:
    tags: Tags = {}
    for facing in HEADS:
        tags[f"idle-{facing}"] = [(wizard(facing), 700), (wizard(facing, bob=1), 500)]
    for facing in HEADS:
        tags[f"walk-{facing}"] = [(wizard(facing, step, -abs(step)), 120) for step in (1, 0, -1, 0)]
    tags["cast"] = [
        (wizard("down", bob=1), 90),
        (wizard("down", lift=4), 70),
        (wizard("down", bob=-1, lift=7, flare=True), 220),
        (wizard("down", lift=4), 100),
    ]
    return tags


def breathing(text: str, waist: int, duration: int) -> Tags:
    """Two frames; in the second, all above the waist sinks by a pixel."""
    upright = sprite(text)
    sunk = Canvas.of(upright.pixels)
    sunk.pixels[1 : waist + 1] = upright.pixels[:waist]
    sunk.pixels[0] = 0
    return {"idle": [(upright.outlined("a"), duration), (sunk.outlined("a"), duration * 2 // 3)]}


def cat() -> Tags:
    frames = []
    for tail, duration in ((0, 600), (1, 200), (2, 500), (1, 200)):
        canvas = Canvas(13, 12)
        canvas.paste(sprite(CAT), 0, 0)
        canvas.paste(sprite(TAILS[tail]), 9, 7)
        frames.append((canvas.outlined("b"), duration))
    return {"idle": frames}


def cast() -> dict[str, Tags]:
    return {
        "hero": hero(),
        "gardener": breathing(GARDENER, 12, 750),
        "elder": breathing(ELDER, 7, 900),
        "duck": breathing(DUCK, 4, 600),
        "duckling": breathing(DUCKLING, 2, 420),
        "sheep": breathing(SHEEP, 8, 1100),
        "hen": breathing(HEN, 4, 380),
        "cat": cat(),
    }
