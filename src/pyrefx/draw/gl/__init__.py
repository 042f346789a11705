"""The OpenGL renderer: draws the same primitives as the CPU does, in a game's own context."""
