"""Turns an XML or JSON file into the tables of Tiled's current JSON format.

Nothing is interpreted here. Values from XML stay text, and `schema` converts them.
"""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from ...core.errors import Error

Table = dict[str, Any]

_MAX_ELEMENTS = 1 << 23
_POINTS = re.compile(rb'points="[^"]*')

_LAYER_TYPES = {
    "layer": "tilelayer",
    "objectgroup": "objectgroup",
    "imagelayer": "imagelayer",
    "group": "group",
}


def parse(data: bytes, kind: str) -> Table:
    """The table of a file, which must hold this `kind`: "map", "tileset" or "template"."""
    with _parsed(data, kind) as root:
        if isinstance(root, Element):
            found, table = root.tag, _to_table(root)
        else:
            found, table = _kind_of(root), root
    if found != kind:
        known = found in ("map", "tileset", "template")
        raise Error(f"is a Tiled {found}, not a {kind}." if known else f"is not a Tiled {kind}.")
    return table


def parse_project(data: bytes) -> Table:
    with _parsed(data, "project") as root:
        if not isinstance(root, dict):
            raise Error("is not a Tiled project.")
        return root


def parse_object_types(data: bytes) -> list[Table]:
    """The object types file of Tiled 1.8 and before, as the classes of a project."""
    with _parsed(data, "object types file") as root:
        if isinstance(root, Element):
            root = [
                kind.attrib
                | {"properties": [p.attrib | {"value": p.get("default", "")} for p in kind]}
                for kind in root
            ]
        if not (isinstance(root, list) and all(isinstance(kind, dict) for kind in root)):
            raise Error("is not a Tiled object types file.")
    uses = {"type": "class", "useAs": ["object", "tile"]}
    return [kind | uses | {"members": kind.get("properties", [])} for kind in root]


@contextmanager
def _parsed(data: bytes, kind: str) -> Iterator[Any]:
    """The root element of XML, or the value of JSON."""
    data = data.removeprefix(b"\xef\xbb\xbf").lstrip()
    is_xml = b"<" in data[:4]
    _check_count(data.count(b"<") - data.count(b"</") if is_xml else data.count(b"{"))
    _check_count(sum(data.count(b",", *line.span()) for line in _POINTS.finditer(data)))
    try:
        yield _parse_xml(data) if is_xml else json.loads(data)
    except (ValueError, LookupError, expat.ExpatError) as error:
        raise Error(f"is not a Tiled {kind}, or is damaged ({error}). Save it again.") from None
    except RecursionError:
        raise Error("is nested too deeply to be a Tiled file.") from None


def _check_count(count: int) -> None:
    """Refuse a huge file before parsing it, as each element then takes hundreds of bytes."""
    if count > _MAX_ELEMENTS:
        raise Error(
            f"has more than the limit of {_MAX_ELEMENTS:,} elements or points. "
            "Split it, or save its layers as CSV or Base64."
        )


def _kind_of(table: Any) -> str:
    """What a JSON file holds, by its keys. Old files have no `type`; a tileset's may be a class."""
    keys = {"layers": "map", "object": "template", "tilewidth": "tileset"}
    return next((keys[key] for key in keys if isinstance(table, dict) and key in table), "")


def _parse_xml(data: bytes) -> Element:
    def doctype(_name: str, _system: str | None, _public: str | None, declares: bool) -> None:
        if declares:
            raise Error("declares XML entities or defaults, as Tiled never does. Remove them.")

    builder, parser = TreeBuilder(), expat.ParserCreate()
    parser.buffer_text = True
    parser.StartDoctypeDeclHandler = doctype
    parser.StartElementHandler, parser.EndElementHandler = builder.start, builder.end
    parser.CharacterDataHandler = builder.data
    parser.Parse(data, True)
    return builder.close()


def _to_table(element: Element) -> Table:
    """An XML element, as the JSON format would have it."""
    table: Table = dict(element.attrib)
    members: dict[str, list[Table]] = {}
    for child in element:
        tag = child.tag
        if tag == "properties":
            table[tag] = [_property(each) for each in child.iterfind("property")]
        elif tag in _LAYER_TYPES and element.tag != "tile":
            members.setdefault("layers", []).append(_to_table(child) | {"type": _LAYER_TYPES[tag]})
        elif element.tag != "template" and tag in ("tileset", "tile", "object"):
            members.setdefault(f"{tag}s", []).append(_to_table(child))
        elif tag in ("tileset", "object", "objectgroup", "tileoffset", "grid"):
            table[tag] = _to_table(child)
        elif tag == "wangsets":
            table[tag] = [_terrain_set(each) for each in child]
        elif tag == "animation":
            table[tag] = [frame.attrib for frame in child]
        elif tag == "image":
            table |= {"image": child.get("source", ""), "transparentcolor": child.get("trans", "")}
            table["imagedata"] = child.findtext("data", "")
        elif tag == "data":
            table |= _cell_data(child, child.get("encoding", ""))
        elif tag in ("ellipse", "capsule", "point"):
            table[tag] = True
        elif tag in ("polygon", "polyline"):
            pairs = (pair.partition(",") for pair in child.get("points", "").split())
            table[tag] = [{"x": x, "y": y} for x, _, y in pairs]
        elif tag == "text":
            table[tag] = {"text": child.text or ""}
    return table | members


def _cell_data(element: Element, encoding: str) -> Table:
    if chunks := element.findall("chunk"):
        return element.attrib | {"chunks": [_cell_data(chunk, encoding) for chunk in chunks]}
    if encoding:
        return element.attrib | {"data": element.text or ""}
    return element.attrib | {"data": [tile.get("gid", 0) for tile in element]}


def _terrain_set(element: Element) -> Table:
    colors = [color.attrib for color in element.iterfind("wangcolor")]
    tiles = [
        tile.attrib | {"wangid": tile.get("wangid", "").replace(",", " ").split()}
        for tile in element.iterfind("wangtile")
    ]
    return element.attrib | {"colors": colors, "wangtiles": tiles}


def _property(element: Element) -> Table:
    value: Any = element.get("value", element.text or "")
    if element.get("type") == "class":
        value = [_property(each) for each in element.iterfind("properties/property")]
    elif element.get("type") == "list":
        value = [_property(each) for each in element.iterfind("item")]
    return element.attrib | {"value": value}


def property_list(table: Table) -> Any:
    """A table's properties as a list. Before Tiled 1.2, JSON had tables of values and of types."""
    values, types = table.get("properties") or [], table.get("propertytypes")
    if not isinstance(values, dict):
        return values
    types = types if isinstance(types, dict) else {}
    return [{"name": k, "type": types.get(k, ""), "value": v} for k, v in values.items()]


def tile_list(tileset: Table) -> Any:
    """A tileset's tiles as a list. Before Tiled 1.2, JSON had up to three tables by tile id."""
    tiles = tileset.get("tiles") or {}
    if not isinstance(tiles, dict):
        return tiles
    merged = {id: tile | {"id": id} for id, tile in tiles.items() if isinstance(tile, dict)}
    for key in "properties", "propertytypes":
        if isinstance(tables := tileset.get(f"tile{key}"), dict):
            for id, value in tables.items():
                merged.setdefault(id, {"id": id})[key] = value
    return list(merged.values())
