"""Writes a Tiled tileset for a sprite sheet. Its first tile plays all the frames."""

from xml.etree import ElementTree

from .atlas import Atlas


def as_tsx(atlas: Atlas) -> bytes:
    """The pivot comes at the bottom left of a cell, or at a tile object's position."""
    tileset = ElementTree.Element("tileset", version="1.8", name=atlas.tag)
    numbers = {
        "tilewidth": atlas.cell_size[0],
        "tileheight": atlas.cell_size[1],
        "spacing": atlas.stride[0] - atlas.cell_size[0],
        "margin": atlas.extrude,
        "tilecount": atlas.columns * -(-atlas.count // atlas.columns),
        "columns": atlas.columns,
    }
    tileset.attrib |= {name: str(number) for name, number in numbers.items()}
    x = atlas.trimmed_box[0] - round(atlas.pivot[0])
    y = atlas.trimmed_box[3] - round(atlas.pivot[1])
    if x or y:
        _add(tileset, "tileoffset", x=x, y=y)
    # Tiled would take what comes before a colon as the scheme of a URL.
    source = f"./{atlas.image}" if ":" in atlas.image else atlas.image
    _add(tileset, "image", source=source, width=atlas.size[0], height=atlas.size[1])
    animation = _add(_add(tileset, "tile", id=0), "animation")
    for number, duration in enumerate(atlas.durations):
        _add(animation, "frame", tileid=number, duration=duration)
    ElementTree.indent(tileset, " ")
    return ElementTree.tostring(tileset, "UTF-8", xml_declaration=True) + b"\n"


def _add(parent: ElementTree.Element, tag: str, **values: object) -> ElementTree.Element:
    return ElementTree.SubElement(parent, tag, {name: str(each) for name, each in values.items()})
