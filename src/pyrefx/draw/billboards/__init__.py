"""Draws particles in 3D, as sorted quads that face the camera."""
