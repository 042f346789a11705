"""Rasterizes particles: rectangles, lines, pre-scaled sprites and textured quads."""
