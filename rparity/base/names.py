"""Names that R can read without backticks."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

RESERVED_WORDS = frozenset(
    {"if", "else", "repeat", "while", "function", "for", "in", "next", "break", "TRUE", "FALSE", "NULL"}
    | {"Inf", "NaN", "NA", "NA_integer_", "NA_real_", "NA_character_", "NA_complex_"}
)


def make_names(names: Iterable[str], unique: bool = True) -> list[str]:
    """R's `make.names`. Names that are valid as they stand have the first claim to their spelling.

    >>> make_names(["a b", "a.b", "1st", "if", "점수"])
    ['a.b.1', 'a.b', 'X1st', 'if.', '점수']
    """
    given = list(names)
    valid = [_valid_name(name) for name in given]
    if not unique or len(set(valid)) == len(valid):
        return valid
    order = sorted(range(len(valid)), key=lambda position: valid[position] != given[position])
    for position, name in zip(order, make_unique([valid[position] for position in order]), strict=True):
        valid[position] = name
    return valid


def _valid_name(name: str) -> str:
    if not (name[:1].isalpha() or (name[:1] == "." and not name[1:2].isdigit())):
        name = f"X{name}"
    name = re.sub(r"[^A-Za-z0-9_.]", lambda match: match[0] if _is_letter(match[0]) else ".", name)
    return f"{name}." if name in RESERVED_WORDS else name


def _is_letter(char: str) -> bool:
    # Scripts such as Devanagari and Thai write their vowels as marks.
    return char.isalpha() or unicodedata.category(char) in ("Mc", "Mn", "Nd", "Nl")


def make_unique(names: Sequence[str], sep: str = ".") -> list[str]:
    """R's `make.unique`.

    >>> make_unique(["a", "a", "a.1"])
    ['a', 'a.2', 'a.1']
    """
    taken, unique = set(names), []
    last_suffix: dict[str, int] = {}
    for name in names:
        candidate = name
        while name in last_suffix and candidate in taken:
            last_suffix[name] += 1
            candidate = f"{name}{sep}{last_suffix[name]}"
        last_suffix.setdefault(name, 0)
        taken.add(candidate)
        unique.append(candidate)
    return unique
