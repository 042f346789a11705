"""Parses a Particle Designer file into its keys and values, as tolerantly as its players do."""

import itertools
import math
import plistlib
import re
from typing import Any
from xml.etree import ElementTree

from ...core.errors import Error, quote
from ...effects.particles import Particles

_LEADING_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?")
_WORDS = {"": 0.0, "false": 0.0, "no": 0.0, "true": 1.0, "yes": 1.0}
_UNSET = "nan", "null", "undefined"
"""What editors that run in a browser write for an empty field."""


class Values:
    """A file's values, whatever the case of their keys. A missing number is 0."""

    def __init__(self, data: bytes) -> None:
        values, self.is_plist = _parse(data.removeprefix(b"\xef\xbb\xbf").lstrip())
        self._values = {str(key).lower(): value for key, value in values.items()}
        self.warnings: list[str] = []

    def __contains__(self, key: str) -> bool:
        return key.lower() in self._values

    def raw(self, *keys: str) -> Any:
        """The first of these keys' values that is not empty, or `None`."""
        return next(filter(None, (self._values.get(key.lower()) for key in keys)), None)

    def __getitem__(self, key: str) -> float:
        value = self._values.get(key.lower(), 0)
        text = str(value).strip().lower()
        if text in _WORDS:
            return _WORDS[text]
        found = _LEADING_NUMBER.match(text)
        if not (math.isfinite(float(found[0])) if found else text in _UNSET):
            raise Error(f"{key}: expected a number, not {quote(value)}.")
        number = float(found[0]) if found else 0.0
        if not found or found[0] != text:
            self.warnings.append(f"{key}: {quote(value)} is not a number; using {number:g}")
        return number

    def range(
        self, setting: str, key: str, variance: str = "", times: float = 1, plus: float = 0
    ) -> tuple[float, float]:
        """A key's value minus and plus its variance, for this setting of `Particles`."""
        middle, spread = self[key] * times + plus, abs(self[variance or f"{key}Variance"])
        return self.limit(setting, key, middle - spread), self.limit(setting, key, middle + spread)

    def limit(self, setting: str, key: str, value: float) -> float:
        """A value that came from `key`, kept within the bounds of this setting of `Particles`."""
        declared = Particles.settings()[setting]
        low, high = declared.low or 0, declared.high or 0
        if not low <= value <= high:
            self.warnings.append(f"{key}: is limited to {low:,.0f} to {high:,.0f}, as {setting} is")
        return round(min(max(value, low), high), 6) + 0.0  # adding 0.0 turns -0.0 into 0.0


def _parse(data: bytes) -> tuple[dict[str, Any], bool]:
    """The values as a `.plist` names them, and whether the file is one."""
    if data.startswith(b"bplist"):
        try:
            return dict(plistlib.loads(data).items()), True
        except Exception as error:  # plistlib raises many kinds
            raise Error(f"is not a property list of settings: {error}.") from None
    try:
        root = ElementTree.fromstring(data)
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise Error(f"is not valid XML: {error}.") from None
    if root.tag == "plist":
        # plistlib would refuse `<integer>770.0</integer>` and `<real/>`, which the players accept.
        items = root.findall("dict/*")
        return {
            (key.text or "").strip(): value.tag
            if value.tag in ("true", "false")
            else (value.text or "").strip()
            for key, value in itertools.pairwise(items)
            if key.tag == "key" and value.tag != "key"
        }, True
    return {  # `<gravity x="1"/>` is `gravityx`
        element.tag + ("" if name.lower() == "value" else name): value
        for element in root
        for name, value in element.attrib.items()
    }, False
