"""Writes small Tiled files, and the pictures for them."""

from xml.sax.saxutils import quoteattr

import numpy as np
from PIL import Image

X, Y, D, R = 1 << 31, 1 << 30, 1 << 29, 1 << 28
FLIPS = [x | y | d for x in (0, X) for y in (0, Y) for d in (0, D)]


def tag(element, /, *children, **attributes):
    """An XML element. A trailing underscore is dropped from an attribute's name."""
    pairs = "".join(f" {k.rstrip('_')}={quoteattr(str(v))}" for k, v in attributes.items())
    return f"<{element}{pairs}>{''.join(children)}</{element}>"


def properties(**values):
    types = {bool: "bool", int: "int", float: "float", str: "string"}
    return tag(
        "properties",
        *(
            tag("property", name=k, type=types[type(v)], value=str(v).lower() if v in (0, 1) else v)
            for k, v in values.items()
        ),
    )


def csv(gids):
    return ",\n".join(",".join(map(str, row)) for row in np.asarray(gids).tolist())


def layer(gids, *children, name="ground", **attributes):
    height, width = np.shape(gids)
    data = tag("data", csv(gids), encoding="csv")
    return tag("layer", *children, data, name=name, width=width, height=height, **attributes)


def chunks(places, name="ground"):
    """An infinite map's layer, from {(x, y): gids}."""
    parts = [
        tag("chunk", csv(gids), x=x, y=y, width=len(gids[0]), height=len(gids))
        for (x, y), gids in places.items()
    ]
    return tag("layer", tag("data", *parts, encoding="csv"), name=name, width=1, height=1)


def objects(*items, name="things", **attributes):
    return tag("objectgroup", *items, name=name, **attributes)


def thing(*children, **attributes):
    return tag("object", *children, **attributes)


def animation(*frames):
    return tag("animation", *(tag("frame", tileid=n, duration=ms) for n, ms in frames))


def noise(width, height, seed=0, alphas=(255,)):
    """A picture in which no two neighbours are alike, so that any misplaced pixel shows."""
    random = np.random.default_rng(seed)
    pixels = random.integers(0, 256, (height, width, 4), np.uint8)
    pixels[..., 3] = random.choice(alphas, (height, width))
    return pixels


class Folder:
    def __init__(self, path):
        self.path, self._count = path, 0

    def write(self, name, text):
        path = self.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    def image(self, pixels, **attributes):
        self._count += 1
        Image.fromarray(np.asarray(pixels, np.uint8)).save(self.path / f"art{self._count}.png")
        return tag("image", source=f"art{self._count}.png", **attributes)

    def tileset(self, pixels, size, *children, firstgid=1, name="art", trans=None, **attributes):
        image = self.image(pixels, **({"trans": trans} if trans else {}))
        attributes |= {"tilewidth": size[0], "tileheight": size[1]}
        return tag("tileset", image, *children, firstgid=firstgid, name=name, **attributes)

    def map(self, size, tile_size, *children, name="map.tmx", **attributes):
        attributes = {"orientation": "orthogonal", "width": size[0], "height": size[1]} | attributes
        text = tag("map", *children, tilewidth=tile_size[0], tileheight=tile_size[1], **attributes)
        return self.write(name, f'<?xml version="1.0" encoding="UTF-8"?>\n{text}\n')
