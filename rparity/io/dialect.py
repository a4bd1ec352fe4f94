"""How a text file separates and quotes its fields."""

import re
from typing import NamedTuple

from rparity.errors import InputError

_SEPARATORS = ",;\t|"
_SAMPLE_LENGTH, _SAMPLE_LINES = 8192, 30
_SEP_LINE = re.compile(r'"?sep=([^\r\n])"?[,;\t ]*(?=[\r\n])', re.IGNORECASE)


class Dialect(NamedTuple):
    """One separator and at most one quote character, which is all that the parsers take."""

    sep: str
    quote: str
    space_before_quote: bool = False
    quotes_first_fields: bool = False


def find_dialect(text: str, sep: str | None, quotes: str, comment: str, skip: int) -> tuple[str, Dialect]:
    """The dialect, and the text rewritten to suit it, line for line. An empty `sep` is any white space."""
    for argument, value in {"sep": sep or "", "comment_char": comment}.items():
        if not isinstance(value, str) or len(value) > 1 or (value and value in f"\r\n{quotes}"):
            raise InputError(f"`{argument}` must be one character other than a quote, not {value!r}.")
    if declared := _SEP_LINE.match(text):
        text, sep = text[declared.end() :], declared[1] if sep is None else sep
    if comment and comment in text:
        text = _without_comments(text, comment, quotes, _SEPARATORS if sep is None else sep)
    if sep == "":
        return _single_spaced(text, quotes), Dialect(" ", '"' if quotes else "")
    lines = _sample(text, skip)
    sample = "\n".join(lines)
    sep = sep or _likeliest_separator(lines)
    opening = (mark for mark in quotes if f"{sep}{mark}" in sample or f"\n{mark}" in sample)
    quote = next(opening, quotes[:1])
    spaced = bool(quote and re.search(f"{re.escape(sep)} +{re.escape(quote)}[^{re.escape(sep)}\n]", sample))
    return text, Dialect(sep, quote, spaced, bool(quote and lines) and lines[-1].startswith(quote))


def _sample(text: str, skip: int) -> list[str]:
    lines, length = [], 0
    for number, line in enumerate(re.finditer(r"([^\r\n]*)(?:\r\n?|\n|\Z)", text)):
        if number >= skip and line[1].strip():
            lines.append(line[1][:_SAMPLE_LENGTH])
            length += len(line[1])
            if len(lines) == _SAMPLE_LINES or (length > _SAMPLE_LENGTH and len(lines) > 3):
                break
    return lines


def _likeliest_separator(lines: list[str]) -> str:
    # A mark in one line of many belongs to a title or to a value.
    candidates = [sep for sep in _SEPARATORS if sum(sep in line for line in lines) >= min(len(lines), 2) > 0]
    if candidates in ([], [","]):
        return ","
    import clevercsv

    found = clevercsv.Detector().detect("\n".join(lines), delimiters=candidates)
    return (found and found.delimiter) or ","


def _without_comments(text: str, comment: str, quotes: str, separators: str) -> str:
    field_start = rf"(?<![^\s{re.escape(separators)}])"
    quoted = "|".join(rf"{field_start}{_quoted(mark)}" for mark in quotes) or "(?!)"
    return re.sub(rf"({quoted})|{re.escape(comment)}[^\r\n]*", lambda match: match[1] or "", text)


def _quoted(mark: str) -> str:
    mark = re.escape(mark)
    return rf"{mark}(?:[^{mark}\\\r\n]|\\.)*+{mark}"


def _single_spaced(text: str, quotes: str) -> str:
    """Fields between runs of white space, as fields between single spaces with a CSV file's quotes."""
    field = re.compile("".join(rf"({_quoted(mark)})(?![^ \t])|" for mark in quotes) + r"[^ \t]+")
    other_quotes = "".join(set(quotes) ^ {'"'})
    irregular = re.compile(rf"  |[\t\\{re.escape(other_quotes)}]")

    def requoted(match: re.Match[str]) -> str:
        if not quotes:
            return match[0]
        mark = match[0][0]
        value = match[0][1:-1].replace(f"\\{mark}", mark) if match.lastindex else match[0]
        return '"' + value.replace('"', '""') + '"'

    def rewritten(line: str) -> str:
        if not irregular.search(line):
            return line.strip(" ")
        if not any(mark in line for mark in f'{quotes}"'):
            return " ".join(filter(None, line.replace("\t", " ").split(" ")))
        return " ".join(map(requoted, field.finditer(line)))

    return "\n".join(map(rewritten, text.replace("\r\n", "\n").replace("\r", "\n").split("\n")))
