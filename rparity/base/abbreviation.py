"""R's `abbreviate`, for headings that must be short."""

from collections import Counter
from collections.abc import Callable, Sequence

_VOWELS = frozenset("aeiouàáâãäåèéêëìíîïòóôõöøùúûü")
# What is dropped, in turn, given a character and whether it ends a word.
_RULES: tuple[Callable[[str, bool], bool], ...] = (
    lambda char, is_last: is_last and char in _VOWELS,
    lambda char, _: char in _VOWELS,
    lambda char, is_last: is_last and char.islower(),
    lambda char, _: char.islower(),
    lambda char, _: True,
)


def abbreviate(names: Sequence[str], length: int = 4) -> list[str]:
    """The names at `length` characters, or as many more as tell them apart.

    >>> abbreviate(["horsepower", "Speciesversicolor", "Speciesvirginica"])
    ['hrsp', 'Spcsvrs', 'Spcsvrg']
    """
    short: dict[str, str] = {}
    clashing, longest = list(dict.fromkeys(names)), max(map(len, names), default=0)
    while clashing:
        short.update((name, _shortened(name, length)) for name in clashing)
        counts = Counter(short.values())
        clashing = [name for name, text in short.items() if counts[text] > 1 and length < longest]
        length += 1
    return [short[name] for name in names]


def _shortened(name: str, length: int) -> str:
    """Characters go from the right, but never a word's first. Spaces do not count, and go last."""
    chars = list(name.strip())
    excess = len(chars) - chars.count(" ") - length
    for applies in _RULES:
        for at in range(len(chars) - 1, 0, -1):
            if excess <= 0:
                break
            if " " not in chars[at - 1 : at + 1] and applies(
                chars[at], chars[at + 1 : at + 2] in ([], [" "])
            ):
                del chars[at]
                excess -= 1
    for at in range(len(chars) - 1, 0, -1):
        if len(chars) > length and chars[at] == " ":
            del chars[at]
    return "".join(chars)
