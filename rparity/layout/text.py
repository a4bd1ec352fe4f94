"""Text as a terminal shows it: its width, padding, escapes and wrapping."""

import re
import unicodedata
from collections.abc import Sequence

from rparity.options import current_options

_ESCAPES = dict(zip("\a\b\f\n\r\t\v", (r"\a", r"\b", r"\f", r"\n", r"\r", r"\t", r"\v"), strict=True))
# Controls, line and paragraph separators, surrogates and unassigned code points.
_UNPRINTABLE = ("Cc", "Zl", "Zp", "Cs", "Cn")
_WORD = re.compile(r"""[^ ]*[.?!][)"']?  |[^ ]+""")


def display_width(text: str) -> int:
    """The columns that the text fills.

    >>> display_width("abc"), display_width("점수")
    (3, 4)
    """
    if text.isascii():
        return len(text)
    from wcwidth import wcwidth

    return sum(max(wcwidth(character), 0) for character in text)


def widest(texts: Sequence[str]) -> int:
    """The greatest display width."""
    return max(map(len if "".join(texts).isascii() else display_width, texts), default=0)


def pad(text: str, width: int, right: bool = False) -> str:
    """The text filled to `width` columns, aligned left or right."""
    fill = " " * (width - display_width(text))
    return fill + text if right else text + fill


def pad_all(texts: Sequence[str], width: int | None = None, right: bool = False) -> list[str]:
    """The texts filled to `width` columns or, as by R's `format`, to the widest of them."""
    if not "".join(texts).isascii():
        width = widest(texts) if width is None else width
        return [pad(text, width, right) for text in texts]
    lengths = set(map(len, texts))
    width = max(lengths, default=0) if width is None else width
    if lengths == {width}:
        return list(texts)
    return [text.rjust(width) for text in texts] if right else [text.ljust(width) for text in texts]


def escape(text: str) -> str:
    r"""The text as R's `print` shows it, so that no control character reaches a terminal.

    >>> print(escape("a\tb\x1b[0m"))
    a\tb\033[0m
    """
    text = text.replace("\\", "\\\\")
    return text if text.isprintable() else "".join(map(_escape_character, text))


def escape_all(texts: Sequence[str]) -> Sequence[str]:
    """Each text escaped."""
    joined = "".join(texts)
    return texts if joined.isprintable() and "\\" not in joined else [escape(text) for text in texts]


def escape_controls(text: str) -> str:
    """For text that R writes raw, such as a heading: tabs, line breaks and backslashes stay as they are."""
    if text.isprintable():
        return text
    return "".join(each if each in "\n\t" else _escape_character(each) for each in text)


def quote(text: str) -> str:
    """The text escaped, in double quotes."""
    return '"' + escape(text).replace('"', '\\"') + '"'


def _escape_character(character: str) -> str:
    if unicodedata.category(character) not in _UNPRINTABLE:
        return character
    code = ord(character)
    if code < 0x80:
        return _ESCAPES.get(character, f"\\{code:03o}")
    return f"\\u{code:04x}" if code <= 0xFFFF else f"\\U{{{code:06x}}}"


def strwrap(
    text: str, width: float | None = None, indent: int = 0, exdent: int = 0, prefix: str = ""
) -> list[str]:
    """R's `strwrap`: lines narrower than `width`. Two spaces after the end of a sentence are kept.

    >>> strwrap("one two three four", 10, exdent=2)
    ['one two', '  three', '  four']
    """
    width = (0.9 * current_options().width if width is None else width) - display_width(
        prefix.replace("\t", "")
    )
    lines: list[str] = []
    for paragraph in re.split(r"\n[ \t\n]*\n", text.rstrip(" \t\n")):
        line, is_empty = " " * indent, True
        for word in _WORD.findall(re.sub(r"[\t\n]", " ", paragraph)):
            if not is_empty and display_width(line + word.rstrip(" ")) + 1 > width:
                lines.append(line.rstrip(" "))
                line = " " * exdent
            line, is_empty = line + (word if word.endswith(" ") else word + " "), False
        lines += [line.rstrip(" "), ""]
    return [prefix + line for line in lines[:-1]]
