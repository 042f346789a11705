"""The render passes in which one sorting layer of a scene is drawn."""

import enum


class RenderPass(enum.IntEnum):
    """Back to front."""

    GROUND = 0  # a map's flat layers
    WATER = 1
    SHADOWS = 2
    OBJECTS = 3  # effects, actors, scenery and grass, in order of depth
    ABOVE = 4  # a map's layers that are over everything, such as roofs
    HAZE = 5
    FOG = 6
    LIGHT = 7
    WEATHER = 8  # rain and snow
    POST_PROCESS = 9  # glow, recolouring and warps
    OVERLAY = 10  # fades, flashes and the palette lock


PASS_COUNT = 16
"""An item's sort key is its sorting layer's key times this, plus its render pass."""
