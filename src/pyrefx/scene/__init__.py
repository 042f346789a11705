"""The scene, which plays effects and actors, and the handles that a game holds."""
