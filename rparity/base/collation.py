"""The order of text in an English locale, the same on every machine."""

import functools
from collections.abc import Callable, Sequence
from typing import Any

# Printable ASCII by primary weight; a capital has the weight of its small letter.
_ASCII_ORDER = "\t\n\v\f\r _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$0123456789abcdefghijklmnopqrstuvwxyz"
_PRIMARY: dict[int, int | None] = dict.fromkeys(range(128)) | {
    ord(form): weight for weight, char in enumerate(_ASCII_ORDER) for form in (char, char.upper())
}
# Since pyuca's table was made, typographic quotes have come to sort as accented forms of the plain ones.
_QUOTES = {
    ord(quote): plain + accent
    for plain, quotes in (("'", "‘’‚‛"), ('"', "“”„‟"))
    for quote, accent in zip(quotes, "\u0301\u0300\u0306\u0302", strict=True)
}


def _ascii_key(text: str) -> tuple[str, str]:
    return text.translate(_PRIMARY), text.swapcase()


@functools.cache
def _unicode_key() -> Callable[[str], Any]:
    from pyuca import Collator  # Reading its table takes a while.

    sort_key = Collator().sort_key
    return lambda text: sort_key(text.translate(_QUOTES))


def text_order(texts: Sequence[str]) -> list[int]:
    """The positions that sort `texts`.

    >>> text_order(["b", "A", "a", "B"])
    [2, 1, 0, 3]
    """
    key = _ascii_key if all(map(str.isascii, texts)) else _unicode_key()
    return sorted(range(len(texts)), key=list(map(key, texts)).__getitem__)
