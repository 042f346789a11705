"""The primitives and the renderer: the only code that puts an effect's pixels on a target."""
