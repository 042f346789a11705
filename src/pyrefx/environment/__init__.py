"""Effects that belong to a place: water, grass, shadows, light and weather."""
