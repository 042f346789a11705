"""Draws the small map that the manual's snippets and some tests load. Run it to save it again."""

from pathlib import Path

import numpy as np
from map_files import D, X, Y, animation, layer, objects, properties, tag, thing
from PIL import Image, ImageDraw

FOLDER = Path(__file__).parent / "files"
GRASS, FLOWERS, TALL, TUFTS, WATER, RIPPLE, EDGE, CORNER, BRIDGE, WALL, ROOF, TREE = range(1, 13)
GREEN, LIGHT, DARK = "#5fa548", "#86c455", "#37753c"
BLUE, GLINT, SAND, WOOD, BARK = "#3f7fc4", "#7db8e6", "#d9c58b", "#b5834f", "#6b4630"


def tile(number):
    ground = {TUFTS: 0, BRIDGE: 0, WATER: BLUE, RIPPLE: BLUE, WALL: "#e3d3b0", ROOF: "#b8503c"}
    image = Image.new("RGBA", (16, 16), ground.get(number, GREEN))
    pen = ImageDraw.Draw(image)
    if number in (GRASS, FLOWERS):
        pen.point([(3, 4), (4, 3), (11, 10), (12, 9), (7, 13)], LIGHT)
    if number == FLOWERS:
        pen.point([(9, 4), (11, 4), (10, 3), (10, 5)], "white")
        pen.point((10, 4), "gold")
    if number in (TALL, TUFTS):
        for x, y in (3, 7), (11, 7), (7, 15), (14, 15), (1, 15):
            pen.line([(x - 2, y - 4), (x, y), (x + 2, y - 4)], DARK)
            pen.line([(x, y - 6), (x, y - 1)], LIGHT)
    if number in (WATER, RIPPLE):
        for x, y in (2, 4), (9, 11):
            pen.line([(x + number - WATER, y), (x + 3, y)], GLINT)
    if number in (EDGE, CORNER):
        for inset, color in (3, SAND), (6, BLUE):
            left = inset if number == CORNER else -40
            pen.rounded_rectangle((left, inset, 60, 60), 15 - inset, color)
    if number == BRIDGE:
        pen.rectangle((0, 2, 15, 13), WOOD)
        for x in range(3, 16, 4):
            pen.line([(x, 2), (x, 13)], BARK)
        pen.line([(0, 14), (15, 14)], BARK)
    if number == WALL:
        pen.rectangle((0, 14, 15, 15), BARK)
        pen.rectangle((5, 4, 10, 9), GLINT, BARK)
    if number == ROOF:
        for y in range(3, 16, 4):
            pen.line([(0, y), (15, y)], "#873a33")
    return image


def tree():
    image = Image.new("RGBA", (32, 48))
    pen = ImageDraw.Draw(image)
    pen.rectangle((13, 28, 18, 47), BARK)
    for box, color in ((1, 2, 30, 35), "#24563a"), ((2, 2, 27, 29), DARK), ((6, 5, 17, 15), GREEN):
        pen.ellipse(box, color)
    return image


def grids():
    ground = np.where(np.random.default_rng(3).random((13, 20)) < 0.1, FLOWERS, GRASS)
    ground[6:11, 2:9] = WATER
    ground[6, 2:9], ground[10, 2:9] = EDGE, EDGE | Y
    ground[6:11, 2], ground[6:11, 8] = EDGE | D, EDGE | D | X
    ground[6:11:4, 2:9:6] = [[CORNER, CORNER | X], [CORNER | Y, CORNER | X | Y]]
    ground[8:11, 12:17] = TALL
    bridge, house, roof = np.zeros((3, 13, 20), int)
    bridge[9, 2:9], house[4, 13:17], roof[2:4, 13:17] = BRIDGE, WALL, ROOF
    return ground, bridge, house, roof


def text():
    described = [
        tag("tile", properties(grass=True, overlay=TUFTS - 1), id=TALL - 1),
        tag("tile", animation((WATER - 1, 400), (RIPPLE - 1, 400)), id=WATER - 1, type="water"),
        *(tag("tile", id=gid - 1, type="shore") for gid in (EDGE, CORNER)),
        tag("tile", id=WALL - 1, type="solid"),
    ]
    trunk = tag("tile", objects(thing(x=12, y=42, width=8, height=6)), id=0, type="solid")
    ground, bridge, house, roof = grids()
    parts = [
        tileset("meadow", 1, (16, 16), TREE - 1, *described),
        tileset("meadow-tree", TREE, (32, 48), 1, trunk),
        layer(ground),
        layer(bridge, name="bridge"),
        layer(house, properties(scenery=True), name="house"),
        objects(
            thing(id=1, name="oak", gid=TREE, x=64, y=98, width=32, height=48),
            thing(tag("point"), id=2, name="start", x=168, y=104),
        ),
        layer(roof, properties(roof=True), name="roof"),
    ]
    sizes = {"width": 20, "height": 13, "tilewidth": 16, "tileheight": 16}
    whole = tag("map", *parts, version="1.8", orientation="orthogonal", **sizes)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{whole}\n'.replace("><", ">\n<")


def tileset(name, first, size, count, *tiles):
    image = tag("image", source=f"{name}.png", width=count * size[0], height=size[1])
    sizes = {"tilewidth": size[0], "tileheight": size[1], "tilecount": count, "columns": count}
    return tag("tileset", image, *tiles, firstgid=first, name=name, **sizes)


if __name__ == "__main__":
    Image.fromarray(np.hstack([tile(gid) for gid in range(1, TREE)])).save(FOLDER / "meadow.png")
    tree().save(FOLDER / "meadow-tree.png")
    (FOLDER / "meadow.tmx").write_text(text())
