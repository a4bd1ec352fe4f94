"""How a text file separates and quotes its fields."""

import io
import itertools
import re
from collections.abc import Iterator
from typing import NamedTuple

import pyarrow as pa

from rparity.errors import InputError
from rparity.io.source import Content

_SEPARATORS = ",;\t|"
_SAMPLE_LENGTH, _SAMPLE_LINES = 8192, 30
_SEP_LINE = re.compile(rb'"?sep=([\t -~])"?[,;\t ]*(?=[\r\n])', re.IGNORECASE)


class Dialect(NamedTuple):
    """One separator and at most one quote character, which is all that the parsers take."""

    sep: str
    quote: str
    space_before_quote: bool = False
    quotes_first_fields: bool = False


def lines_of(content: Content, skip: int = 0) -> Iterator[str]:
    """Each line with its ending, decoded only when it is reached."""
    return itertools.islice(
        io.TextIOWrapper(pa.BufferReader(content), encoding="utf-8", newline=""), skip, None
    )


def find_dialect(
    content: Content, sep: str | None, quotes: str, comment: str, skip: int
) -> tuple[Content, Dialect]:
    """The dialect, and the text rewritten to suit it, line for line. An empty `sep` is any white space."""
    for argument, value in {"sep": sep or "", "comment_char": comment}.items():
        if not isinstance(value, str) or len(value) > 1 or (value and value in f"\r\n{quotes}"):
            raise InputError(f"`{argument}` must be one character other than a quote, not {value!r}.")
    if content[:3] == b"```":  # Copied from a chat or a README, with its fence.
        content = re.sub(rb"(?m)^```\w*(?=\r?$)", b"", content)
    if declared := _SEP_LINE.match(content):
        content, sep = content[declared.end() :], declared[1].decode() if sep is None else sep
    if comment and content.find(comment.encode()) >= 0:
        separators = _SEPARATORS if sep is None else sep
        content = _without_comments(str(content, "utf-8"), comment, quotes, separators).encode()
    if sep == "":
        return _single_spaced(content, quotes), Dialect(" ", '"' if quotes else "")
    lines = _sample(content, skip)
    sample = "\n".join(lines)
    sep = sep or _likeliest_separator(lines)
    opening = (mark for mark in quotes if f"{sep}{mark}" in sample or f"\n{mark}" in sample)
    quote = next(opening, quotes[:1])
    spaced = bool(quote and re.search(f"{re.escape(sep)} +{re.escape(quote)}[^{re.escape(sep)}\n]", sample))
    return content, Dialect(sep, quote, spaced, bool(quote and lines) and lines[-1].startswith(quote))


def _sample(content: Content, skip: int) -> list[str]:
    lines, length = [], 0
    for line in filter(str.strip, lines_of(content, skip)):
        lines.append(line[:_SAMPLE_LENGTH].rstrip("\r\n"))
        length += len(line)
        if len(lines) == _SAMPLE_LINES or (length > _SAMPLE_LENGTH and len(lines) > 3):
            break
    return lines


def _likeliest_separator(lines: list[str]) -> str:
    # A mark in one line of many belongs to a title or to a value.
    candidates = [sep for sep in _SEPARATORS if sum(sep in line for line in lines) >= min(len(lines), 2) > 0]
    if candidates in ([], [","]):
        return ","
    import clevercsv

    found = clevercsv.Detector().detect("\n".join(lines).replace("\0", ""), delimiters=candidates)
    return (found and found.delimiter) or ","


def _without_comments(text: str, comment: str, quotes: str, separators: str) -> str:
    field_start = rf"(?<![^\s{re.escape(separators)}])"
    quoted = "|".join(rf"{field_start}{_quoted(mark)}" for mark in quotes) or "(?!)"
    return re.sub(rf"({quoted})|{re.escape(comment)}[^\r\n]*", lambda match: match[1] or "", text)


def _quoted(mark: str) -> str:
    mark = re.escape(mark)
    return rf"{mark}(?:[^{mark}\\\r\n]|\\.)*+{mark}"


def _single_spaced(content: Content, quotes: str) -> Content:
    """Fields between runs of white space, as fields between single spaces with a CSV file's quotes."""
    field = re.compile("".join(rf"({_quoted(mark)})(?![^ \t])|" for mark in quotes) + r"[^ \t]+")
    other_quotes = "".join(set(quotes) ^ {'"'})
    irregular = re.compile(rf"  |[\t\\{re.escape(other_quotes)}]")
    signs = (sign.encode() for sign in ("\t", "\\", *other_quotes, "\r ", "\n ", "  "))
    if content[:1] != b" " and all(content.find(sign) < 0 for sign in signs):
        return content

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

    return "\n".join(rewritten(line.rstrip("\r\n")) for line in lines_of(content)).encode()
