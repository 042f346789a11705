"""Ways to look at a loaded map."""

import numpy as np

from pyrefx.draw.canvas import Canvas
from pyrefx.native.memory import address_of

STAGGERS = [
    {"staggeraxis": axis, "staggerindex": index} for axis in "xy" for index in ("odd", "even")
]
LAYOUTS = [
    {"orientation": "orthogonal"},
    {"orientation": "isometric"},
    *({"orientation": "staggered"} | each for each in STAGGERS),
    *({"orientation": "hexagonal", "hexsidelength": 2} | each for each in STAGGERS),
]


def view(tilemap, left, top, width, height, time=0.0, **options):
    target = np.zeros((height, width, 4), np.uint8)
    tilemap.draw(target, (left, top), time, **options)
    return target


def whole(tilemap, time=0.0, **options):
    return view(tilemap, *tilemap.bounds, time, **options)


def block(stencil, left, top, width, height, time=0.0, touched=False):
    """What a stencil paints on a block, as a kernel would ask it to; or whether it says it has."""
    pixels, canvas = np.zeros((height, width + 7 & -8, 4), np.uint8), np.zeros(1, Canvas)
    fields = ["address", "pitch", "width", "height", "x", "y", "time", "itself"]
    place = width, height, left, top, time
    canvas[fields] = address_of(pixels), pixels.strides[0], *place, address_of(canvas)
    stencil.rasterizer.run(stencil.address, address_of(canvas))
    assert not pixels[:, width:].any()
    assert canvas["touched"][0] or not pixels.any()
    return bool(canvas["touched"][0]) if touched else pixels[:, :width]


def mask(tilemap, kind, time=0.0):
    pixels = block(tilemap.mask(kind), *tilemap.bounds, time).view(np.uint32)[..., 0]
    assert np.isin(pixels, (0, 0xFFFFFFFF)).all()
    return pixels != 0
