"""Reads Particle Designer's `.pex` (XML) and `.plist` files."""

import base64
import math
import plistlib
import warnings
import zlib
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from .. import picture
from ..clock import RATE
from ..curve import Curve, Ranged
from ..effects.particles import MAX_PARTICLES, Particles
from ..errors import Error, located, quote
from ..files import as_path, read_bytes

_MAX_FILE, _MAX_TEXTURE = 64 << 20, 256 << 20
_ZERO, _ONE, _SOURCE_COLOR, _NOT_SOURCE_COLOR, _SOURCE_ALPHA, _NOT_SOURCE_ALPHA = (
    0,
    1,
    *range(768, 772),
)
_TARGET_ALPHA, _NOT_TARGET_ALPHA, _TARGET_COLOR, _NOT_TARGET_COLOR = range(772, 776)
_BLENDS = {
    # OpenGL's factors: our blend, and whether colours are taken as premultiplied.
    (_SOURCE_ALPHA, _ONE): ("add", False),
    (_SOURCE_ALPHA, _NOT_SOURCE_ALPHA): ("alpha", False),
    (_ONE, _NOT_SOURCE_ALPHA): ("alpha", True),
    (_ONE, _ONE): ("add", True),
    (_ONE, _ZERO): ("copy", True),
    (_ONE, _NOT_SOURCE_COLOR): ("screen", True),
    (_NOT_TARGET_COLOR, _ONE): ("screen", True),
    (_TARGET_COLOR, _NOT_SOURCE_ALPHA): ("multiply", True),
}


class _Values:
    """A file's values, whatever the case of their keys. A missing number is 0."""

    def __init__(self, values: dict[str, Any]) -> None:
        self._values = {key.lower(): value for key, value in values.items()}

    def __contains__(self, key: str) -> bool:
        return key.lower() in self._values

    def raw(self, *keys: str) -> Any:
        return next(filter(None, (self._values.get(key.lower()) for key in keys)), None)

    def __getitem__(self, key: str) -> float:
        value = self._values.get(key.lower(), 0)
        try:
            if math.isfinite(float(value)):
                return float(value)
        except (TypeError, ValueError, OverflowError):
            pass
        raise Error(f"{key}: expected a number, not {quote(value)}.")

    def range(
        self, key: str, variance: str = "", times: float = 1, plus: float = 0
    ) -> tuple[float, float]:
        middle, spread = self[key] * times + plus, abs(self[variance or f"{key}Variance"])
        return round(middle - spread, 6), round(middle + spread, 6)


def read(path: Path, y_up: bool | None = None) -> Particles:
    """`y_up` overrides the guess at which way the file's y points."""
    data = read_bytes(path, _MAX_FILE).removeprefix(b"\xef\xbb\xbf").lstrip()
    is_plist = path.suffix.lower() == ".plist"
    values = _Values(_parse_plist(data) if is_plist else _parse_pex(data))
    if not 1 <= values["maxParticles"] <= MAX_PARTICLES:
        raise Error(
            f"maxParticles: a Particle Designer file has 1 to {MAX_PARTICLES:,}, "
            f"but this has {values['maxParticles']:,.0f}."
        )
    if y_up is None:
        y_up = (is_plist or "yCoordFlipped" in values) != (values["yCoordFlipped"] < 0)
    down = -1 if y_up else 1
    # cocos2d turns pictures clockwise although its y is up.
    settings = _emission(values) | _motion(values, down) | _look(values, 1 if is_plist else down)
    with located("texture"):
        settings |= _texture(values, path.parent)
    return Particles.from_table(settings, path.parent)


def _parse_plist(data: bytes) -> dict[str, Any]:
    try:
        return {str(key): value for key, value in plistlib.loads(data).items()}
    except Exception as error:  # plistlib raises many kinds
        raise Error(f"is not a property list of settings: {error}.") from None


def _parse_pex(data: bytes) -> dict[str, Any]:
    """As a `.plist` would name them: `<gravity x="1"/>` is `gravityx`."""
    try:
        root = ElementTree.fromstring(data)
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise Error(f"is not valid XML: {error}.") from None
    return {
        element.tag + ("" if name.lower() == "value" else name): value
        for element in root
        for name, value in element.attrib.items()
    }


def _emission(values: _Values) -> dict[str, Any]:
    capacity = int(values["maxParticles"])
    mean = values["particleLifespan"]
    life = values.range("particleLifespan")
    if life[1] <= 0:
        raise Error("particleLifespan: it and its variance are 0, so no particle would show.")
    duration = values["duration"] if values["duration"] >= 0 else None
    # With no mean life the rate is endless: each tick refills the pool, with those that do live.
    rate = capacity / (mean if mean > 0 else min(1 / RATE, duration or 1))
    return {
        "capacity": capacity,
        "rate": min(round(rate, 6), 1e9),
        "life": life if mean > 0 else (0, life[1]),
        "duration": duration,
    }


def _motion(values: _Values, down: int) -> dict[str, Any]:
    if values["emitterType"] not in (0, 1):
        raise Error(
            f"emitterType: expected 0 (gravity) or 1 (radial), not {values['emitterType']:g}."
        )
    if values["emitterType"] == 1:
        return {
            "space": "local",
            "speed": 0,
            "angle": values.range("angle", times=down, plus=180),
            "orbit": values.range("rotatePerSecond", times=down),
            "orbit_radius": _change(
                values.range("maxRadius"),
                values.range("minRadius"),
                stays=values["minRadius"] == -1,
            ),
        }
    area = tuple(2 * abs(values[f"sourcePositionVariance{axis}"]) for axis in "xy")
    return {
        "area": area if any(area) else None,
        "speed": values.range("speed"),
        "angle": values.range("angle", times=down),
        "gravity": (values["gravityx"], values["gravityy"] * down + 0.0),
        "radial": values.range("radialAcceleration", "radialAccelVariance"),
        "tangential": values.range("tangentialAcceleration", "tangentialAccelVariance", down),
    }


def _look(values: _Values, clockwise: int) -> dict[str, Any]:
    sizes = values.range("startParticleSize"), values.range("finishParticleSize")
    settings = {
        "size": _change(*sizes, stays=values["finishParticleSize"] == -1),
        "rotation": _change(
            *(values.range(key, times=clockwise) for key in ("rotationStart", "rotationEnd"))
        ),
        "sampling": "bilinear",
    }
    for channel, name in zip(
        ("Red", "Green", "Blue", "Alpha"), ("red", "green", "blue", "opacity"), strict=True
    ):
        ends = (
            values.range(f"{end}Color{channel}", f"{end}ColorVariance{channel}")
            for end in ("start", "finish")
        )
        settings[name] = _change(*ends)
    return settings | _blend(values)


def _change(
    start: tuple[float, float], end: tuple[float, float], *, stays: bool = False
) -> Ranged | Curve:
    """From one value at birth to another at death, each drawn on its own."""
    if stays or start == end == (start[0], start[0]):
        return start
    return Curve(start, end, independent=start[0] != start[1] and end[0] != end[1])


def _blend(values: _Values) -> dict[str, Any]:
    if "blendFuncSource" not in values and "blendFuncDestination" not in values:
        return {}
    given = int(values["blendFuncSource"]), int(values["blendFuncDestination"])
    # An opaque target's alpha is 1.
    source, target = (
        {_TARGET_ALPHA: _ONE, _NOT_TARGET_ALPHA: _ZERO}.get(factor, factor) for factor in given
    )
    if (source, target) in _BLENDS:
        blend, premultiplied = _BLENDS[source, target]
    else:
        darkens = source in (_ZERO, _TARGET_COLOR) and target != _ONE
        blend = (
            "multiply" if darkens else "alpha" if target in (_ZERO, _NOT_SOURCE_ALPHA) else "add"
        )
        premultiplied = source == _ONE
        warnings.warn(
            f"blend factors {given[0]}/{given[1]} are not supported; using {blend!r}", stacklevel=2
        )
    return {"blend": blend, "premultiplied": premultiplied}


def _texture(values: _Values, folder: Path) -> dict[str, Any]:
    embedded = values.raw("textureImageData", "textureData")
    name = values.raw("textureFileName", "textureName")
    if embedded:
        with located("the embedded image"):
            return {"texture": picture.decode(_unpack(embedded))}
    if not name:
        return {"shape": "glow"}
    # The name may be a path on someone else's machine, in another letter case.
    named = folder / as_path(name)
    beside = (path for path in sorted(folder.iterdir()) if path.name.lower() == named.name.lower())
    return {"texture": picture.as_picture(named if named.is_file() else next(beside, named))}


def _unpack(text: Any) -> bytes:
    """base64, then gzip."""
    try:
        packed = text if isinstance(text, bytes) else base64.b64decode(text)
        stream = zlib.decompressobj(zlib.MAX_WBITS | 32)
        data = stream.decompress(packed, _MAX_TEXTURE)
        if stream.eof:
            return data
    except (TypeError, ValueError, zlib.error):
        pass
    raise Error(f"is damaged, or over {_MAX_TEXTURE >> 20} MB. Export the file again.")
