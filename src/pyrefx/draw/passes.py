"""The stages in which one layer of a scene is drawn."""

GROUND, WATER, SHADOWS, THINGS, ABOVE, HAZE, FOG, LIGHT, WEATHER, LENS, COVER = range(11)
"""Back to front."""

STAGES = 16
"""An item's rank is its layer's rank times this, plus its stage."""
