"""Fits water and grass to a map: its marks give their masks, and its art their colours."""

import colorsys

from ..environment.grass import Grass
from ..environment.water import Water
from ..tiles.tilemap import TileMap

_HUES = 0.12, 0.48
"""From straw to blue-green, in turns. Ground of another hue is no guide to its grass."""

_BLADE = (-0.1, 0.7), (-0.05, 0.88), (0.06, 1.1), (0.2, 1.3), (0.4, 1.55)
"""From root to tip: how far the ground's hue turns to yellow, and what multiplies its lightness."""


def water_on(tilemap: TileMap, water: Water) -> Water:
    water = water.updated(mask=water.mask or tilemap.mask("water"))
    if tilemap.has_bare_water:
        water = water.updated(texture=water.texture or "ripples")
    elif water.texture and water.color == Water().color and (tone := tilemap.tone("water")):
        water = water.updated(color=tone)
    return water


def grass_on(tilemap: TileMap, grass: Grass) -> Grass:
    if grass.palette == Grass().palette and (tone := tilemap.tone("grass")):
        grass = grass.updated(palette=_blade_colors(tone) or grass.palette)
    return grass.updated(mask=grass.mask or tilemap.mask("grass"))


def _blade_colors(ground: tuple[int, int, int]) -> list[tuple[int, ...]]:
    hue, light, saturation = colorsys.rgb_to_hls(*(channel / 255 for channel in ground))
    if not _HUES[0] <= hue <= _HUES[1] or saturation < 0.1:
        return []
    light, way = min(light, 0.42), 1 / 6 - hue
    colors = (
        colorsys.hls_to_rgb(hue + way * turn, light * gain, saturation) for turn, gain in _BLADE
    )
    return [tuple(round(255 * channel) for channel in color) for color in colors]
