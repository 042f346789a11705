"""Reads Particle Designer's `.pex` (XML) and `.plist` files.

A `.pex` plays as in Starling and Particle Designer itself, and a `.plist` as in cocos2d-x and
Cocos Creator.
"""

import math
import warnings
from pathlib import Path
from typing import Any

from ...core.clock import RATE
from ...core.curve import Curve, Ranged, extremes
from ...core.errors import Error, error_context
from ...core.files import read_bytes
from ...effects.particles import MAX_PARTICLES, Particles
from . import embedded_texture
from .parse import Values

_MAX_FILE = 64 << 20
_GRAVITY, _RADIAL = 0, 1  # emitterType
_GROUPED = 2  # positionType
_SHORTEST_PEX_LIFE = 0.01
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
_CREATOR_FACTORS = {
    # Cocos Creator 3 has its own numbers for the factors.
    2: _SOURCE_ALPHA,
    3: _TARGET_ALPHA,
    4: _NOT_SOURCE_ALPHA,
    5: _NOT_TARGET_ALPHA,
    6: _SOURCE_COLOR,
    7: _TARGET_COLOR,
    8: _NOT_SOURCE_COLOR,
    9: _NOT_TARGET_COLOR,
}


def read(path: Path, y_up: bool | None = None) -> Particles:
    """`y_up` overrides the guess at which way the file's y points."""
    values = Values(read_bytes(path, _MAX_FILE))
    if not 1 <= values["maxParticles"] <= MAX_PARTICLES:
        raise Error(
            f"maxParticles: a Particle Designer file has 1 to {MAX_PARTICLES:,}, "
            f"but this has {values['maxParticles']:,.0f}."
        )
    radial = _is_radial(values)
    if y_up is None:
        y_up = (values.is_plist or "yCoordFlipped" in values) != (values["yCoordFlipped"] < 0)
    down = -1 if y_up else 1
    settings = _emission(values) | _blend(values)
    settings |= _radial_motion(values, down) if radial else _gravity_motion(values, down)
    with error_context("texture"):
        texture = embedded_texture.read(values, path.parent)
    settings |= {"texture": texture} if texture else {"shape": "glow"}
    # In a .plist the size is the longer side. Ours is the width.
    narrow = min(texture.size[0] / texture.size[1], 1) if texture and values.is_plist else 1
    # cocos2d turns pictures clockwise although its y is up.
    settings |= _appearance(values, 1 if values.is_plist else down, narrow)
    if values["rotationIsDir"] and not radial:
        settings |= _facing_launch(values, settings)
    if "positionType" in values:
        settings["space"] = "local" if values["positionType"] == _GROUPED else "world"
    for message in dict.fromkeys(values.warnings):
        warnings.warn(f"{path}: {message}", stacklevel=2)
    return Particles.from_table(settings, path.parent)


def _is_radial(values: Values) -> bool:
    kind = int(values["emitterType"])
    if kind not in (_GRAVITY, _RADIAL):
        message = f"emitterType: expected 0 (gravity) or 1 (radial), not {kind:g}"
        if values.is_plist:  # cocos2d refuses it too
            raise Error(f"{message}.")
        values.warnings.append(f"{message}; using 0")
    return kind == _RADIAL


def _emission(values: Values) -> dict[str, Any]:
    capacity, mean = int(values["maxParticles"]), values["particleLifespan"]
    life = values.range("life", "particleLifespan")
    if life[1] <= 0:
        if values.is_plist:
            raise Error("particleLifespan: it and its variance are 0, so no particle would show.")
        mean, life = _SHORTEST_PEX_LIFE, (_SHORTEST_PEX_LIFE, _SHORTEST_PEX_LIFE)
    if values["emissionRate"] > 0:
        rate = values.limit("rate", "emissionRate", values["emissionRate"])
    elif mean > 0:
        rate = min(round(capacity / mean, 6), 1e9)
    else:  # the rate is endless: each tick refills the pool, with those that do live
        rate, life = capacity * RATE, (0, life[1])
    duration = None
    if values["duration"] >= 0 and (values.is_plist or "duration" in values):
        # The players emit for a whole frame before they check the duration.
        duration = max(values.limit("duration", "duration", values["duration"]), 1 / RATE)
    return {"capacity": capacity, "rate": rate, "life": life, "duration": duration}


def _radial_motion(values: Values, down: int) -> dict[str, Any]:
    def spread(setting: str, key: str, times: int = 1) -> tuple[float, float]:
        # cocos2d-x drops the fraction in Particle Designer 2's files, which have a configName.
        whole = values.is_plist and values.raw("configName")
        fraction = math.modf(values[key])[0] if whole else 0
        return values.range(setting, key, times=times, plus=-fraction * times)

    return {
        "space": "world" if values.is_plist else "local",
        "speed": 0,
        "angle": values.range("angle", "angle", times=down, plus=180),
        "orbit": spread("orbit", "rotatePerSecond", down),
        "orbit_radius": _change(
            spread("orbit_radius", "maxRadius"),
            spread("orbit_radius", "minRadius"),
            stays=values["minRadius"] == -1,
        ),
    }


def _gravity_motion(values: Values, down: int) -> dict[str, Any]:
    area = tuple(
        values.limit("area", key, 2 * abs(values[key]))
        for key in ("sourcePositionVariancex", "sourcePositionVariancey")
    )
    return {
        "area": area if any(area) else None,
        "speed": values.range("speed", "speed"),
        "angle": values.range("angle", "angle", times=down),
        "gravity": (
            values.limit("gravity", "gravityx", values["gravityx"]),
            values.limit("gravity", "gravityy", values["gravityy"] * down),
        ),
        "radial": values.range("radial", "radialAcceleration", "radialAccelVariance"),
        "tangential": values.range(
            "tangential", "tangentialAcceleration", "tangentialAccelVariance", down
        ),
    }


def _appearance(values: Values, clockwise: int, size_scale: float) -> dict[str, Any]:
    sizes = (
        (low * size_scale, high * size_scale)
        for low, high in (values.range("size", f"{end}ParticleSize") for end in ("start", "finish"))
    )
    rotations = (
        values.range("rotation", key, times=clockwise) for key in ("rotationStart", "rotationEnd")
    )
    settings = {
        "size": _change(*sizes, stays=values["finishParticleSize"] == -1),
        "rotation": _change(*rotations),
        "sampling": "bilinear",
    }
    for channel, name in zip(
        ("Red", "Green", "Blue", "Alpha"), ("red", "green", "blue", "opacity"), strict=True
    ):
        ends = (
            values.range(name, f"{end}Color{channel}", f"{end}ColorVariance{channel}")
            for end in ("start", "finish")
        )
        settings[name] = _change(*ends)
    return settings


def _facing_launch(values: Values, settings: dict[str, Any]) -> dict[str, Any]:
    """For `rotationIsDir`: a particle starts out facing the way that it is launched.

    It then turns by the difference between `rotationEnd` and `rotationStart`.
    """
    low, high = settings["angle"]
    one_direction = low == high and settings["speed"][0] > 0
    start = values.limit("rotation", "angle", low * one_direction)
    turn = values["rotationEnd"] - values["rotationStart"]
    spread = math.hypot(values["rotationStartVariance"], values["rotationEndVariance"])
    first, last = (
        values.limit("rotation", "rotationEnd", start + turn + each) for each in (-spread, spread)
    )
    forces = *settings["gravity"], *extremes(settings["radial"]), *extremes(settings["tangential"])
    if any(forces) and not one_direction:
        values.warnings.append(
            "rotationIsDir: particles face the way that they move, so they turn as forces bend "
            "their path. In cocos2d they keep the direction of their launch"
        )
    return {"align": not one_direction, "rotation": _change((start, start), (first, last))}


def _change(
    start: tuple[float, float], end: tuple[float, float], *, stays: bool = False
) -> Ranged | Curve:
    """From one value at birth to another at death, each drawn on its own."""
    if stays or start == end == (start[0], start[0]):
        return start
    return Curve(start, end, independent=start[0] != start[1] and end[0] != end[1])


def _blend(values: Values) -> dict[str, Any]:
    defaults = {"blendFuncSource": _SOURCE_ALPHA, "blendFuncDestination": _NOT_SOURCE_ALPHA}
    given = [int(values[key]) if key in values else factor for key, factor in defaults.items()]
    factors = [_CREATOR_FACTORS.get(factor, factor) for factor in given]
    from_creator = any(key in values for key in embedded_texture.UUID_KEYS)
    if given == [_ONE, _NOT_SOURCE_ALPHA] and values.is_plist and not from_creator:
        return {"blend": "alpha"}  # for this pair, cocos2d-x multiplies colours by their alpha
    # An opaque target's alpha is 1.
    source, target = (
        {_TARGET_ALPHA: _ONE, _NOT_TARGET_ALPHA: _ZERO}.get(factor, factor) for factor in factors
    )
    if (source, target) in _BLENDS:
        blend, premultiplied = _BLENDS[source, target]
    else:
        darkens = source in (_ZERO, _TARGET_COLOR) and target != _ONE
        blend = (
            "multiply" if darkens else "alpha" if target in (_ZERO, _NOT_SOURCE_ALPHA) else "add"
        )
        premultiplied = source == _ONE
        values.warnings.append(
            f"blendFuncSource, blendFuncDestination: blend factors {given[0]}/{given[1]} are not "
            f"supported; using {blend!r}"
        )
    return {"blend": blend, "premultiplied": premultiplied}
