"""The order of text in an English locale, the same on every machine."""

import functools
from collections.abc import Callable, Sequence
from typing import Any

# Printable ASCII by primary weight; a capital has the weight of its small letter.
_ASCII_ORDER = "\t\n\v\f\r _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$0123456789abcdefghijklmnopqrstuvwxyz"
_PRIMARY: dict[int, int | None] = dict.fromkeys(range(128)) | {
    ord(form): weight for weight, char in enumerate(_ASCII_ORDER) for form in (char, char.upper())
}


def _ascii_key(text: str) -> tuple[str, str]:
    return text.translate(_PRIMARY), text.swapcase()


@functools.cache
def _unicode_key() -> Callable[[str], Any]:
    from pyuca import Collator  # Reading its table takes a while.

    key: Callable[[str], Any] = Collator().sort_key
    return key


def text_order(texts: Sequence[str]) -> list[int]:
    """The positions that sort `texts`.

    >>> text_order(["b", "A", "a", "B"])
    [2, 1, 0, 3]
    """
    key = _ascii_key if all(map(str.isascii, texts)) else _unicode_key()
    return sorted(range(len(texts)), key=list(map(key, texts)).__getitem__)
