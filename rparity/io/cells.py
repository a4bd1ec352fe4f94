"""A table as text cells, whether they come from a text file or from a sheet, and where its header is."""

import itertools
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, TypeAlias

import pyarrow as pa
import pyarrow.compute as pc

from rparity.errors import LimitError

Row: TypeAlias = Sequence[str]
Strings: TypeAlias = Any  # An Arrow array of `STRING`, in one piece or in chunks.

STRING = pa.large_string()
EMPTY = pa.scalar("", STRING)
MOST_PADDING = 50_000_000
HEAD_ROWS = 40  # A file's layout is judged from this many rows.

_VALUE = re.compile(r"\s*(?:[-+]?[.,]?\d[\d.,]*(?:[eE][-+]?\d+)?|NA)\s*")


class Cells(NamedTuple):
    """Columns of text. `names` is as long as `columns`, or `None` if there is no header.

    In a long table, a column of numbers or logicals may be parsed already.
    """

    names: list[str] | None
    columns: list[Strings]
    starts_with_row_names: bool = False


def filled_count(row: Row) -> int:
    return sum(1 for cell in row if cell and not cell.isspace())


def header_position(head: Sequence[Row]) -> int:
    """Which of the first rows, none of them blank, is the header. The rows above it are a title."""
    if not head:
        return 0
    # The corner above a column of row names is left blank.
    counts = [filled_count(head[0]) + (not head[0][0].strip())]
    if counts[0] >= max(map(len, head)):
        return 0
    counts += map(filled_count, head[1:])
    usual = sorted(counts)[len(counts) * 3 // 4]

    def has_values(row: Row) -> bool:
        return any(map(_VALUE.fullmatch, row))

    for position, row in enumerate(head):
        has_corner = len(row) > 2 and not row[0].strip() and position > 0
        if counts[position] + has_corner >= usual:
            names_then_values = not has_values(row) and any(map(has_values, head[position + 1 :]))
            under_one_cell_lines = usual >= 3 and max(counts[:position], default=0) <= 1
            return position if names_then_values or under_one_cell_lines else 0
    return 0


def to_columns(rows: Sequence[Row]) -> list[Strings]:
    """Rows as columns, with blanks for the cells that a short row lacks."""
    width = max(map(len, rows), default=0)
    check_padding(width * len(rows) - sum(map(len, rows)))
    whole_rows = (row if len(row) == width else [*row, *[""] * (width - len(row))] for row in rows)
    cells = list(itertools.chain.from_iterable(whole_rows))
    return [pa.array(cells[position::width], STRING) for position in range(width)]


def check_padding(count: int) -> None:
    """One long row among many short ones would make a small file into a huge table."""
    if count > MOST_PADDING:
        raise LimitError(
            f"The rows differ so much in length that {count:,} blank cells would be added; "
            f"the limit is {MOST_PADDING:,}. Check `sep` and `skip`."
        )


def is_parsed(column: Strings) -> bool:
    return bool(column.type != STRING)


def stored_text(column: Strings) -> Iterator[str]:
    """Pieces of text that hold every cell. Searching them is ten times faster than a pass over the cells."""
    for chunk in [] if is_parsed(column) else getattr(column, "chunks", [column]):
        yield str(chunk.buffers()[2] or b"", "utf-8", "ignore")


def blanks(count: int) -> Strings:
    return pa.repeat(EMPTY, count)


def is_blank(column: Strings) -> Any:
    """Among parsed values, a blank cannot be told from `NA`."""
    if is_parsed(column):
        return column.is_null()
    return pc.or_(pc.equal(column, EMPTY), pc.utf8_is_space(column))


def all_blank(column: Strings) -> bool:
    return bool(pc.all(is_blank(column), min_count=0).as_py())


def without_blank_rows(columns: list[Strings]) -> list[Strings]:
    blank = None
    for column in sorted(columns, key=is_parsed, reverse=True):  # The quickest to rule rows out go first.
        blank = is_blank(column) if blank is None else pc.and_(blank, is_blank(column))
        if not pc.any(blank).as_py():
            return columns
    return [column.filter(pc.invert(blank)) for column in columns]
