"""The scene, which plays effects and actors, and the handles that a game holds.

Start at `scene.py`. A `Scene` validates the game's calls and passes them to its `Simulation`, which
owns the clock and the pools. To draw, it takes the simulation's `DrawOrder`, and gives a renderer
each pool's primitive, along with the functions that add actors and filters to the draw list.
"""
