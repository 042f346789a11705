"""Tile maps: reading them, drawing them, and finding their water, grass, walls and roofs.

The manual and the public methods say *mark* (`TileMap.mark`, `marked`, `--mark`). A mark is a tag,
such as "water" or "solid", on a tile, layer, object, area or colour. The code says *tag*.

From a file to pixels:

1. `tiled` or `from_arrays` makes a `tiled.model.Map`. In it, a *gid* is a tile's number in the
   map, counted from 1, with its flips in the top bits.
2. `layers` folds each group into its members, and `chunks` stores their cells.
3. `layer_roles` decides from the `tags` how each tile and object is drawn. `draw_commands` packs
   the result into the structs of `records`.
4. For a picture, `culling` turns the commands into the draw items that a view needs, and
   `rasterize` or `scroll_cache` paints them. For a mask, `masks` runs the commands off screen.

`tilemap.TileMap` holds all of this together.
"""
