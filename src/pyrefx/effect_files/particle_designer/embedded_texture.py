"""Finds a Particle Designer file's texture: embedded, named, or in a Cocos Creator project."""

import base64
import json
import zlib
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from ...assets.image import Picture, as_picture, decode
from ...core.errors import Error, error_context, quote
from ...core.files import find_linked, read_bytes
from .parse import Values

UUID_KEYS = "spriteFrameUuid", "textureUuid"
"""Cocos Creator names an asset of its project with one of these."""

_MAX_TEXTURE, _MAX_META = 256 << 20, 1 << 20
_IMAGE_ENDINGS = ".png", ".jpg", ".jpeg", ".webp", ".bmp", ".tga", ".tif", ".tiff"


def read(values: Values, folder: Path) -> Picture | None:
    """The first usable texture, in the order that the file's own players try them."""
    for key in UUID_KEYS:
        if uuid := values.raw(key):
            if found := _from_project(str(uuid), folder):
                return found
            values.warnings.append(
                f"{key}: no picture's .meta file has {quote(uuid)}. Keep the effect in its Cocos "
                "Creator project, or name the picture in textureFileName"
            )
    name = values.raw("textureFileName", "textureName")
    embedded = values.raw("textureImageData", "textureData")
    readers = [
        (name, partial(_from_file, str(name), folder)),
        (embedded, partial(_from_embedded, embedded)),
    ]
    problems = []
    for given, reader in readers if values.is_plist else readers[::-1]:
        if given:
            try:
                return reader()
            except Error as error:
                problems.append(str(error))
    if problems:
        raise Error(" Also, ".join(reversed(problems)))
    return None


def _from_file(name: str, folder: Path) -> Picture:
    try:
        return as_picture(find_linked(folder, name))
    except OSError as error:  # such as a name that is too long for this system
        raise Error(f"{quote(name)}: {error.strerror}.") from None


def _from_embedded(value: Any) -> Picture:
    """An image file in base64. It may be compressed with gzip or zlib."""
    with error_context("the embedded image"):
        try:
            # Some editors leave out the padding, and extra padding does no harm.
            data = value if isinstance(value, bytes) else base64.b64decode(f"{value}==")
            if not data.startswith((b"\x1f\x8b", b"\x78")):
                return decode(data)
            stream = zlib.decompressobj(zlib.MAX_WBITS | 32)
            data = stream.decompress(data, _MAX_TEXTURE)
            if stream.eof:
                return decode(data)
        except (ValueError, zlib.error):
            pass
        raise Error(f"is damaged, or over {_MAX_TEXTURE >> 20} MB. Export the file again.")


def _from_project(uuid: str, folder: Path) -> Picture | None:
    """Creator keeps the ids of `dot.png` in `dot.png.meta`, somewhere under the `assets` folder."""
    folder = folder.absolute()
    roots = [each for each in (folder, *folder.parents) if each.name == "assets"]
    for meta in sorted(roots[0].rglob("*.meta") if roots else folder.glob("*.meta")):
        image = meta.with_suffix("")
        if image.suffix.lower() not in _IMAGE_ENDINGS:
            continue
        # A damaged .meta file, or one of another program's, is not the one that we want.
        with suppress(Error, OSError, ValueError, LookupError, TypeError, AttributeError):
            tree = json.loads(read_bytes(meta, _MAX_META))
            for asset in (tree, *tree.get("subMetas", {}).values()):
                if asset.get("uuid") == uuid:
                    return _trimmed(as_picture(image), asset.get("userData", asset))
    return None


def _trimmed(picture: Picture, frame: dict[str, Any]) -> Picture:
    """Creator draws a sprite frame without its transparent border."""
    if "trimX" not in frame or (frame["width"], frame["height"]) == picture.size:
        return picture
    x, y, width, height = (int(frame[key]) for key in ("trimX", "trimY", "width", "height"))
    return as_picture(picture.pixels[y : y + height, x : x + width])
