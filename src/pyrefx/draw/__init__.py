"""The primitives and the renderers: the only code that puts an effect's pixels on a target.

Effects describe themselves as `primitives`. For each view, the visible ones become items of a
`draw_list`. The CPU `renderer` then calls each item's rasterizer on a `canvas`, and `gl` draws the
same primitives with OpenGL.
"""
