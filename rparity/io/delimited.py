"""Split delimited text into cells."""

import csv
import itertools
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import pyarrow as pa
from pyarrow import csv as arrow_csv

from rparity.errors import InputError, LimitError
from rparity.io import cells
from rparity.io.cells import Cells, Strings
from rparity.io.columns import FALSE, TRUE, Spelling
from rparity.io.dialect import Dialect, lines_of
from rparity.io.parsed_types import parsed_types
from rparity.io.source import Content

# Below this many rows, stopping early saves more than Arrow's speed does.
_FEW_ROWS = 10_000
# Types are judged from a sample of this many bytes, in a table that is long enough to repay it.
_SAMPLE_LENGTH, _LONG_TABLE = 2**17, 20_000
_END_MARK = "\ufffe"


class _Record(NamedTuple):
    line: int
    fields: list[str]


def split_cells(
    content: Content,
    dialect: Dialect,
    header: bool | None,
    skip: int | None,
    fill: bool,
    nrows: int | None,
    parse_as: Spelling | None,
) -> Cells:
    """The table below `skip` lines, or if that is `None`, below any title.

    With `header=None`, the first row is a header if it is one field short, as in R.
    With `parse_as`, a long table's numbers may be parsed on the way.
    """
    head = list(itertools.islice(_records(content, dialect, skip or 0), cells.HEAD_ROWS))
    if header and skip is None:
        head = head[cells.header_position([record.fields for record in head]) :]
    if not head:
        raise InputError(f"The file has no data{f' after line {skip}' if skip else ''}: it is empty.")
    if header is None:
        header = len(head) > 1 and len(head[0].fields) == len(head[1].fields) - 1
    names, body = (head[0].fields, head[1:]) if header else (None, head)
    if not body or nrows == 0:
        return Cells(names, [cells.blanks(0) for _ in head[0].fields])

    first, has_row_names = body[0], names is not None and _has_row_names(names, body[:nrows], dialect)
    if names is not None and has_row_names:
        names = ["row.names", *names]
    most = None if names is None else len(names)
    least = 0 if fill else most or len(first.fields)

    columns = None
    if least <= len(first.fields) and (nrows is None or nrows > _FEW_ROWS):
        columns = _regular_columns(content, dialect, first, None if has_row_names else parse_as)
    if columns is None or (most and not all(map(cells.all_blank, columns[most:]))):
        records = itertools.islice(_records(content, dialect, first.line - 1), nrows)
        rows = list(_checked_rows(records, least, most or least or None))
        columns = cells.without_blank_rows(cells.to_columns(rows))
    columns = [column[:nrows] for column in columns[:most]]
    cells.check_padding(len(columns[0]) * ((most or 0) - len(columns)))
    columns += [cells.blanks(len(columns[0])) for _ in range(len(columns), most or 0)]
    return Cells(names, columns, has_row_names)


def _records(content: Content, dialect: Dialect, skip: int) -> Iterator[_Record]:
    """The rows that are not blank, each with the number of its first line."""
    # The parser takes the end of the file to close a quote, so see whether one swallows a last mark.
    lines = itertools.chain(lines_of(content, skip), [_END_MARK])
    reader = csv.reader(
        lines,
        delimiter=dialect.sep,
        quotechar=dialect.quote or None,
        quoting=csv.QUOTE_MINIMAL if dialect.quote else csv.QUOTE_NONE,
        skipinitialspace=dialect.space_before_quote,
    )
    line, remedy = skip + 1, "If quotation marks are part of the values, set `quote` to an empty string."
    try:
        for fields in reader:
            if fields and fields[-1].endswith(_END_MARK):
                if fields != [_END_MARK]:
                    raise InputError(f"A quote in the row at line {line} is never closed. {remedy}")
            elif any(fields) and not "".join(fields).isspace():
                yield _Record(line, fields)
            line = skip + reader.line_num + 1
    except csv.Error:
        limit = csv.field_size_limit()
        raise LimitError(
            f"A field in the row at line {line} is over {limit:,} characters long, "
            f"or its quote is never closed. {remedy}"
        ) from None


def _has_row_names(names: list[str], body: list[_Record], dialect: Dialect) -> bool:
    """Whether the header is one field short because the rows start with their names."""
    longer = [record.fields for record in body if len(record.fields) == len(names) + 1]
    if 2 * len(longer) <= len(body) or not any(fields[-1].strip() for fields in longer):
        return False
    labels = [record.fields[0] for record in body]
    # Decimal commas among commas that separate give the same shape.
    could_be_whole_parts = dialect.sep == "," and all(re.fullmatch(r"-?\d+", label) for label in labels)
    counts_rows = labels == [str(number) for number in range(1, len(labels) + 1)]
    return not could_be_whole_parts or counts_rows or dialect.quotes_first_fields


def _regular_columns(
    content: Content, dialect: Dialect, first: _Record, parse_as: Spelling | None
) -> list[Strings] | None:
    """The columns from the row `first` on, without blank rows, if all have its length. The fast way."""
    if dialect.space_before_quote or not (dialect.sep + dialect.quote).isascii():
        return None
    start = sum(len(line.encode()) for line in itertools.islice(lines_of(content), first.line - 1))
    body, as_text = pa.py_buffer(content)[start:], [cells.STRING] * len(first.fields)
    is_quoted = bool(dialect.quote) and content.find(dialect.quote.encode(), start) >= 0
    if parse_as and len(body) > _LONG_TABLE * sum(len(field) + 1 for field in first.fields):
        sample = content[start : content.rfind(b"\n", start, start + _SAMPLE_LENGTH) + 1]
        head = _parse(pa.py_buffer(sample), dialect, is_quoted, as_text)
        types = head and parsed_types(cells.without_blank_rows(head), parse_as, dialect.sep)
        columns = types and _parse(body, dialect, is_quoted, types, parse_as.na_strings)
        # Only the text tells a blank row from a row of `NA`.
        if columns and cells.without_blank_rows(columns) is columns:
            return columns
    columns = _parse(body, dialect, is_quoted, as_text)
    return columns and cells.without_blank_rows(columns)


def _parse(
    body: Any, dialect: Dialect, is_quoted: bool, types: list[Any], missing: tuple[str, ...] = ()
) -> list[Strings] | None:
    """The columns by Arrow's parser, or `None` if a row or a value does not fit their types."""
    named = {str(position): kind for position, kind in enumerate(types)}
    # Each block costs time for each column, so a wide table has large blocks.
    block = max(2**20, min(4096 * len(types), 2**26))
    reading = arrow_csv.ReadOptions(column_names=list(named), use_threads=len(body) > block, block_size=block)
    converting = arrow_csv.ConvertOptions(
        check_utf8=False, column_types=named, null_values=[*missing, ""], true_values=TRUE, false_values=FALSE
    )
    # Told that no value has a line break, Arrow is faster, but loses rows without a word if one does.
    parsing = arrow_csv.ParseOptions(
        delimiter=dialect.sep, quote_char=dialect.quote or False, newlines_in_values=is_quoted
    )
    try:
        columns = list(arrow_csv.read_csv(body, reading, parsing, converting).columns)
    except pa.ArrowInvalid:
        return None
    # A quote that is never closed swallows the rows after it into a last field.
    stored = cells.stored_text(columns[-1]) if is_quoted else ()
    return None if any("\n" in text or "\r" in text for text in stored) else columns


def _checked_rows(records: Iterator[_Record], least: int, most: int | None) -> Iterator[list[str]]:
    for line, fields in records:
        if len(fields) < least:
            raise InputError(
                f"Line {line} has {len(fields)} of the {least} fields. Set `fill` to leave the rest blank."
            )
        if most and len(fields) > most and (extra := "".join(fields[most:]).strip()):
            raise InputError(
                f"Line {line} has {len(fields)} fields for {most} columns: {extra[:40]!r} is left over. "
                "Put values that hold the separator in quotes, or name the right `sep`, or give the "
                "number of lines above the header as `skip`."
            )
        yield fields[:most] if most and len(fields) > most else fields
