"""Splits valid TOML into pieces that join back into the same text, and formats new values.

Unlike in a tomlkit document, a piece owns the comments above it, so they move with it.
"""

import json
import re
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from ..core.settings import plain

WIDTH = 100
INDENT = "  "

_STRING = (
    r'"""(?:[^"\\]|\\.|"(?!""))*+"{3,5}'
    r"|'''(?:[^']|'(?!''))*+'{3,5}"
    r'|"(?:[^"\\]|\\.)*+"'
    r"|'[^']*+'"
)
_COMMENT = r"#[^\r\n]*+"
_TOKEN = re.compile(rf"{_STRING}|{_COMMENT}|[^\s\"'#,\[\]{{}}]+|.", re.DOTALL)
_KEY = re.compile(rf"(?:{_STRING}|[^=\"'])++=[ \t]*")
_SPACE = re.compile(rf"(?:\s|{_COMMENT})*+")
_LINE_END = rf"[ \t]*+(?:{_COMMENT})?\r?\n"
_AFTER_LINE = re.compile(_LINE_END)
_AFTER_ITEM = re.compile(rf"(?:{_SPACE.pattern},)?(?:{_LINE_END})?")
_TRAILING_COMMENTS = re.compile(rf"(?:[ \t]*{_COMMENT}\r?\n)++(?=[ \t]*\r?\n)")


@dataclass(frozen=True)
class Piece:
    """A `key = value`, a header, an item of an array, or only comments."""

    above: str = ""
    """Comments, blank lines and the indent."""
    head: str = ""
    """`key = `, or a header."""
    value: str = ""
    after: str = ""
    """Any comma, and the rest of the line if nothing else is on it."""
    keys: tuple[str, ...] = ()

    def __str__(self) -> str:
        return self.above + self.head + self.value + self.after

    @property
    def indent(self) -> str:
        return self.above.rpartition("\n")[2]


Section = list[Piece]
"""A header, which is empty at the top of a file, and the pieces under it."""


def sections(text: str) -> tuple[list[Section], str]:
    """The sections of a text that ends in a newline, and the comments at its end.

    Comments between two sections belong to the second, unless they touch the first alone.
    """
    found, at = [[Piece()]], 0
    while True:
        above = _match(_SPACE, text, at)
        at += len(above)
        if text[at : at + 1] in "[" and (trailing := _match(_TRAILING_COMMENTS, above, 0)):
            found[-1].append(Piece(trailing))
            above = above[len(trailing) :]
        if at == len(text):
            return found, above
        if text[at] == "[":
            head, value = _value(text, at), ""
            found.append([])
        else:
            head = _match(_KEY, text, at)
            value = _value(text, at + len(head))
        at += len(head) + len(value)
        after = _match(_AFTER_LINE, text, at)
        at += len(after)
        found[-1].append(Piece(above, head, value, after, _keys(head)))


def items(text: str) -> tuple[str, list[Piece], str]:
    """An array or an inline table, as its opening, its items and its closing."""
    opening = text[0] + _match(_AFTER_LINE, text, 1)
    found: list[Piece] = []
    at = len(opening)
    while at + len(above := _match(_SPACE, text, at)) < len(text) - 1:
        at += len(above)
        head = _match(_KEY, text, at) if text[0] == "{" else ""
        value = _value(text, at + len(head))
        at += len(head) + len(value)
        after = _match(_AFTER_ITEM, text, at)
        at += len(after)
        found.append(Piece(above, head, value, after, _keys(head)))
    return opening, found, text[at:]


def joined(pieces: Iterable[Piece]) -> str:
    return "".join(map(str, pieces))


def comments(text: str) -> list[str]:
    """Every comment in some pieces' text."""
    return [token for token in _TOKEN.findall(text) if token[0] == "#"] if "#" in text else []


def noted(piece: Piece, notes: Iterable[str]) -> Piece:
    """A copy of a piece with these comments added just above it."""
    return replace(piece, above=piece.above + "".join(f"{n}\n{piece.indent}" for n in notes))


def spell_key(key: str) -> str:
    """A key as TOML, in quotes if it needs them."""
    return key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else one_line(key)


def one_line(value: Any) -> str:
    """A value as one line of TOML. Each number is as short as it can be without changing."""
    if isinstance(value, Mapping):
        pairs = ", ".join(f"{spell_key(key)} = {one_line(item)}" for key, item in value.items())
        return f"{{ {pairs} }}" if pairs else "{}"
    if isinstance(value, list):
        return f"[{', '.join(map(one_line, value))}]"
    if isinstance(value, float):
        return repr(plain(value))
    return json.dumps(value, ensure_ascii=False).replace("\x7f", r"\u007f")


def spell(value: Any, column: int = 0, indent: str = "") -> str:
    """A value as TOML that starts at `column`, on several lines where a person would use them."""
    if isinstance(value, str) and "\n" in value and re.fullmatch(r"[\n !#-\[\]-~]*", value):
        return f'"""\n{value}"""'
    line = one_line(value)
    if not isinstance(value, list) or not (column + len(line) > WIDTH or _is_block(value)):
        return line
    inner = indent + INDENT
    rows = [f"{one_line(item)}," for item in value]
    if not _is_block(value) and not any(isinstance(item, list | Mapping) for item in value):
        words, rows = rows[1:], rows[:1]
        for word in words:
            if len(f"{inner}{rows[-1]} {word}") > WIDTH:
                rows.append(word)
            else:
                rows[-1] += f" {word}"
    return "[\n" + "".join(f"{inner}{row}\n" for row in rows) + f"{indent}]"


def _is_block(value: list[Any]) -> bool:
    """Whether it is several tables, or rows of text that draw a picture."""
    if len(value) < 2:
        return False
    if all(isinstance(item, str) and re.fullmatch(r"[#. 0-9]+", item) for item in value):
        return not all(re.fullmatch(r"#\d{3,8}", item) for item in value)
    return all(isinstance(item, Mapping) for item in value)


def _match(pattern: re.Pattern[str], text: str, at: int) -> str:
    return match[0] if (match := pattern.match(text, at)) else ""


def _value(text: str, start: int) -> str:
    """The text of the value or header that begins at `start`."""
    depth = 0
    for token in _TOKEN.finditer(text, start):
        depth += (token[0] in ("[", "{")) - (token[0] in ("]", "}"))
        if not depth:
            break
    return text[start : token.end()]


def _keys(head: str) -> tuple[str, ...]:
    """The parts of the dotted key in a piece's `head`."""
    table: Any = tomllib.loads(head if head[:1] in "[" else head + "0")
    keys = []
    while table and isinstance(table, dict):
        ((key, table),) = table.items()
        keys.append(key)
    return tuple(keys)
