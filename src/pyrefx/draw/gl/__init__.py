"""The OpenGL renderer: a second consumer of the primitives, in a game's own context."""
