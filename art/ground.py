"""Fills the tile layers from the layout."""

from collections.abc import Iterator

import cliffs
import details
import layout
import numpy as np
import terrain
from canvas import Canvas, chance
from regions import inside, wobble
from terrain import TILE
from tiled import Tileset

NAMES = ["Ground", "Paths", "Meadow", "Water", "Banks", "Details", "Bridge", "Walls"]
FRAMES = range(4)
Y, X = np.indices((layout.ROWS + 1, layout.COLUMNS + 1)) * TILE
Layers = dict[str, np.ndarray]


def stepped(distance: np.ndarray) -> np.ndarray:
    """Four levels are enough for curves, and few enough for tiles to recur."""
    return np.clip(distance // 8, -2, 1) * 8 + 4


def corners(levels: np.ndarray, cell: tuple[int, int]) -> terrain.Corners:
    row, column = cell
    return tuple(levels[row : row + 2, column : column + 2].ravel())


def block(column: int, row: int, width: int, height: int) -> Iterator[tuple[int, int]]:
    for down, across in np.ndindex(height, width):
        yield row + down, column + across


def shade(trees: list[tuple[int, int]], wet: np.ndarray) -> np.ndarray:
    """The lawn's level: dark in the woods, light in the open."""
    level = 3.3 + wobble(X, Y, 70, 1) * 0.5
    level += np.clip(inside(layout.SUNLIT, X, Y) / 30 + 0.5, 0, 0.8)
    level -= np.clip(inside([(x, y - 10, 26, 22) for x, y in trees], X, Y) / 22 + 1.5, 0, 2.2)
    level -= np.clip((X - 640) / 800, 0, 0.3)
    level = np.clip(level, 3.2 + np.minimum(wet + 12, 0) / 12, 3.3 - np.minimum(wet + 12, 0) / 12)
    return np.clip(level * 2 // 1, 2, 8) / 2 + 0.25


def pick(levels: terrain.Corners, luck: float, count: int) -> int:
    """A variant. Plain and straight tiles come in runs, so only they need several."""
    straight = levels[:2] == levels[2:] or levels[::2] == levels[1::2]
    if not straight:
        return int(chance(*(round(level * 4) for level in levels)) * count)
    return int(luck * (count if np.ptp(levels) == 0 else 3))


def lay_terrain(tiles: Tileset, layers: Layers, trees: list[tuple[int, int]]) -> None:
    wet = inside(layout.WATER, X, Y) + wobble(X, Y, 40, 2) * 2.5
    ford = inside(layout.FORDS, X, Y)
    shore = stepped(wet)
    depth = np.clip((1.3 + wet / 15 + wobble(X, Y, 50, 3) * 0.4) // 1, 2, 4) + 0.5
    depth[wet < 8] = 1.5
    depth = np.minimum(depth, np.maximum(0, 1 - ford // 12) + 0.5)
    lawn = shade(trees, wet)
    paths = stepped(inside(layout.PATHS, X, Y) + 1)
    paving = stepped(inside(layout.PAVING, X, Y))
    cobbled = stepped(inside(layout.COBBLES, X, Y))
    meadows = stepped(inside(layout.MEADOWS, X, Y) + wobble(X, Y, 30, 4) * 4)
    for cell in np.ndindex(layout.ROWS, layout.COLUMNS):
        luck = chance(*cell)
        tone, track, edge, deep, tall = (
            corners(levels, cell) for levels in (lawn, paths, shore, depth, meadows)
        )
        land = terrain.lawn(tone, pick(tone, luck, 8) if max(edge) < 0 else 1)
        if min(edge) < 0:
            layers["Ground"][cell] = tiles.add([land])
            road = terrain.path(track, pick(track, luck, 12))
            stones = terrain.cobbles(corners(cobbled, cell), int(luck * 8))
            road.fill(stones.opaque & np.isin(road.pixels, list(b"fgh")), stones.pixels)
            road.paste(terrain.paving(corners(paving, cell), int(luck * 12)), 0, 0)
            layers["Paths"][cell] = tiles.add([road])
            land.paste(road, 0, 0)
        if max(edge) < 0:
            patch = terrain.meadow(tall, pick(tall, luck, 3))
            layers["Meadow"][cell] = tiles.add([patch], grass=True)
            continue
        bulge = pick(edge, luck, 3) - 1 if min(edge) < 0 else 0
        ripples = pick(deep, luck, 9) if min(edge) > 0 else 0
        frames = [terrain.water(deep, edge, bulge, ripples, at) for at in FRAMES]
        layers["Water"][cell] = tiles.add(frames, 320, water=True)
        if min(edge) < 0:
            layers["Banks"][cell] = tiles.add([terrain.bank(edge, bulge, land)])
        if np.mean(edge) > 0 and np.mean(corners(ford, cell)) < 0:
            layers["Walls"][cell] = wall(tiles)


def lay_cliff(tiles: Tileset, layers: Layers) -> None:
    feet = np.interp(X[0], *np.transpose(layout.CLIFF)).astype(int) // 4 * 4
    whole = Canvas(layout.COLUMNS * TILE, cliffs.ROWS * TILE)
    for column in range(layout.COLUMNS):
        whole.paste(cliffs.cliff(column, feet[column], feet[column + 1]), column * TILE, 0)
        layers["Walls"][: (feet[column] + 8) // TILE, column] = wall(tiles)
    frames = [Canvas.of(whole.pixels) for _ in FRAMES]
    for at, frame in enumerate(frames):
        for column in layout.FALLS:
            frame.paste(cliffs.fall(feet[column + 2], at), column * TILE, 0)
    for row, column in np.ndindex(cliffs.ROWS, layout.COLUMNS):
        square = np.s_[row * TILE : (row + 1) * TILE, column * TILE : (column + 1) * TILE]
        pieces = [Canvas.of(frame.pixels[square]) for frame in frames]
        if any(piece.opaque.any() for piece in pieces):
            layers["Details"][row, column] = tiles.add(pieces, 110)


def wall(tiles: Tileset) -> int:
    cross = Canvas(TILE, TILE)
    cross.fill((cross.x == cross.y) | (cross.x + cross.y == TILE - 1), "q")
    return tiles.add([cross])


def lay_details(tiles: Tileset, layers: Layers) -> None:
    for cell in np.ndindex(layout.ROWS, layout.COLUMNS):
        place = cell[1] * TILE + 8, cell[0] * TILE + 8
        variant = int(chance(*cell, 1) * 6)
        luck = chance(*cell, 2)
        blooms = [kind for kind, beds in layout.FLOWERS.items() if inside(beds, *place) > -3]
        litter = [kind for kind, beds in layout.LITTER.items() if inside(beds, *place) > 0]
        frames = []
        if layers["Water"][cell]:
            if not layers["Banks"][cell] and inside(layout.LILIES, *place) > 0 and luck < 0.8:
                frames = [details.lilies(variant, at) for at in FRAMES]
        elif litter:
            frames = [details.scrap(litter[0], variant)]
        elif layers["Meadow"][cell] or inside(layout.PATHS + layout.PAVING, *place) > -4:
            continue
        elif blooms and luck < 0.85:
            frames = [details.flowers(blooms[0], variant, at) for at in FRAMES]
        elif luck < 0.3:
            kinds = [
                "tuft",
                "tuft",
                "trefoil",
                "tuft",
                "stones",
                "trefoil",
                "fern",
                "fern",
                "mushrooms",
            ]
            frames = [
                details.scrap(kinds[int(chance(*cell, 3) * (9 if place[0] > 640 else 6))], variant)
            ]
        if frames:
            layers["Details"][cell] = tiles.add(frames, 400)


def lay_fields(tiles: Tileset, layers: Layers) -> None:
    left, top, width, height = layout.GARDEN
    for row, column in block(*layout.GARDEN):
        across, down = column - left, row - top
        crop = list(details.CROPS)[down * (1 + across // 2)]
        bed = details.soil(across == 0, across == width - 1, down == 0, down == height - 1, crop)
        layers["Details"][row, column] = tiles.add([bed])
    field = {cell for part in layout.WHEAT for cell in block(*part)}
    for row, column in sorted(field):
        sides = (row, column - 1) not in field, (row, column + 1) not in field
        variant = int(chance(row, column) * 3)
        rows = (-8,) * ((row - 1, column) in field) + (0,) + (8,) * ((row + 1, column) in field)
        front = [details.wheat(rows, variant, at, sides, dense=False) for at in FRAMES]
        whole = [details.wheat(rows, variant, at, sides, dense=True) for at in FRAMES]
        layers["Details"][row, column] = tiles.add(whole, 300, overlay=tiles.add(front, 300) - 1)


def lay_decks(tiles: Tileset, layers: Layers) -> None:
    for deck in [*layout.BRIDGES, layout.JETTY]:
        left, top, width, height = deck
        for row, column in block(*deck):
            if width > height:
                boards = details.planks(True, row == top, row == top + height - 1, column % 4)
            else:
                boards = details.planks(False, column == left, column == left + width - 1, row % 4)
            layers["Bridge"][row, column] = tiles.add([boards])
            layers["Walls"][row, column] = 0
    left, top, width, height = layout.JETTY
    for cell in block(left, top + height, width, 1):
        layers["Bridge"][cell] = tiles.add([details.piles(cell[1] - left)])


def lay(tiles: Tileset, trees: list[tuple[int, int]]) -> Layers:
    layers = {name: np.zeros((layout.ROWS, layout.COLUMNS), int) for name in NAMES}
    lay_terrain(tiles, layers, trees)
    lay_details(tiles, layers)
    lay_cliff(tiles, layers)
    lay_fields(tiles, layers)
    lay_decks(tiles, layers)
    walls = layers["Walls"]
    walls[-2:] = walls[:, :1] = walls[:, -1:] = wall(tiles)
    return layers
