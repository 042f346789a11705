"""The stages in which one layer of a scene is drawn."""

GROUND, WATER, SHADOWS, THINGS, ABOVE, HAZE, WEATHER, LIGHT, LENS, COVER = range(10)
"""Back to front."""

STAGES = 16
"""An item's rank is its layer's rank times this, plus its stage."""
