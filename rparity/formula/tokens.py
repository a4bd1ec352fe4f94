"""The text of an R expression, cut into tokens."""

import re
from typing import NamedTuple

from rparity.errors import FormulaError
from rparity.layout.text import display_width

# A letter or a period first; then also digits, underscores, and the marks of scripts that combine them.
NAME = r"(?:[^\W\d_]|\.(?!\d))[\w.\u0300-\u036f\u0900-\u0dff\u0e31-\u0e4e]*"
_TOKEN = re.compile(
    rf"""(?P<space>\s+|\#[^\n]*)
    |(?P<number>(?:0[xX][0-9a-fA-F]+|(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)L?)
    |(?P<name>{NAME})
    |(?P<quoted>`(?:[^`\\]|\\.)+`)
    |(?P<string>"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')
    |(?P<operator>%[^%\n]*%|\[\[|::|\*\*|<-|[<>=!]=|&&|\|\||[-+*/^:~!&|<>=$()\[\],])""",
    re.VERBOSE | re.DOTALL,
)
ESCAPES = dict(zip("abfnrtv\\", "\a\b\f\n\r\t\v\\", strict=True))
_ESCAPE = re.compile(r"\\(?:x([0-9a-fA-F]{1,2})|u\{?([0-9a-fA-F]{1,4})\}?|([0-3][0-7]{2})|(.))", re.DOTALL)
_CONTEXT = 60


class Token(NamedTuple):
    kind: str
    text: str
    span: tuple[int, int]


def point_at(text: str, span: tuple[int, int] | None) -> str:
    """Two lines to append to a message: the text, and carets under the place."""
    if span is None:
        return ""
    start, end = span[0], min(span[1], span[0] + _CONTEXT)
    before, place, after = (
        "".join(char if char.isprintable() else " " for char in piece)
        for piece in (text[max(start - _CONTEXT, 0) : start], text[start:end], text[end : end + _CONTEXT])
    )
    before = "..." * (start > _CONTEXT) + before
    after += "..." * (len(text) > end + _CONTEXT)
    carets = " " * display_width(before) + "^" * max(display_width(place), 1)
    return f"\n    {before}{place}{after}\n    {carets}"


def tokenise(text: str) -> list[Token]:
    """The tokens of `text`, and a last one of kind "end". Quoted text comes without its quotes."""
    tokens, position = [], 0
    while position < len(text):
        match = _TOKEN.match(text, position)
        if not match:
            raise FormulaError(_unreadable(text[position]) + point_at(text, (position, position + 1)))
        kind, word, position = str(match.lastgroup), match[0], match.end()
        if kind in ("quoted", "string"):
            word = _ESCAPE.sub(_unescape, word[1:-1])
        if kind != "space":
            tokens.append(Token(kind, "^" if (kind, word) == ("operator", "**") else word, match.span()))
    return [*tokens, Token("end", "", (len(text), len(text) + 1))]


def _unescape(match: re.Match[str]) -> str:
    if match[4] is not None:
        return ESCAPES.get(match[4], match[4])
    return chr(int(match[3], 8) if match[3] else int(match[1] or match[2], 16))


def _unreadable(char: str) -> str:
    if char in "`'\"%":
        return f"This {char} is not closed."
    return f"The character {char!r} cannot stand here. Put a name that holds it in backticks."
