"""R's readers of delimited text."""

import codecs
import io
from typing import Any

import pandas as pd

from rparity.arguments import r_function, whole_number
from rparity.errors import ArgumentError
from rparity.io.delimited import split_cells
from rparity.io.dialect import find_dialect
from rparity.io.source import Content, Source, utf8_of
from rparity.io.table import build_frame, spelling_of


@r_function
def read_table(
    file: Source | None = None,
    header: bool | None = None,
    sep: str | None = "",
    quote: str = "\"'",
    dec: str | None = None,
    *,
    row_names: Any = None,
    col_names: Any = None,
    as_is: Any = None,
    tryLogical: bool = True,
    na_strings: Any = "NA",
    colClasses: Any = None,
    nrows: int = -1,
    skip: int | None = None,
    check_names: bool = True,
    fill: bool = False,
    strip_white: bool = True,
    comment_char: str = "#",
    stringsAsFactors: bool = False,
    fileEncoding: str | None = None,
    encoding: str | None = None,
    text: Any = None,
    thousands: str | None = None,
    date_format: str | None = None,
    drop_rows: Any = None,
) -> pd.DataFrame:
    r"""Read a table whose fields are separated by white space, or by `sep`.

    R: `utils::read.table`. Not supported: `numerals`, `blank.lines.skip`, `allowEscapes`, `flush`, `skipNul`.
    `dec`, `skip` and `fileEncoding` are found from the file unless they are given, and so is `sep=None`.
    `row_names=False` is R's `NULL`. `thousands`, `date_format` and `drop_rows` are ours.

    >>> r.read_table(text="x y\n1 2.5\n2 NA", header=True)
       x    y
    1  1  2.5
    2  2  NaN
    """
    content = _content(file, text, fileEncoding or (None if encoding == "unknown" else encoding))
    skip = None if skip is None else whole_number(skip, "skip")
    limit = whole_number(nrows, "nrows", -float("inf"))
    spelling = spelling_of(
        na_strings, dec, thousands, date_format=date_format, strip_white=strip_white, try_logical=tryLogical
    )
    content, dialect = find_dialect(content, sep, quote or "", comment_char or "", skip or 0)
    # A column's type follows from its cells alone, unless it is declared or rows are left out.
    parse_as = spelling if colClasses is None and drop_rows is None and limit < 0 else None
    return build_frame(
        split_cells(content, dialect, header, skip, fill, None if limit < 0 else limit, parse_as),
        spelling,
        find_dec=dec is None,
        sep=dialect.sep,
        col_names=col_names,
        check_names=check_names,
        classes=colClasses,
        as_is=not stringsAsFactors if as_is is None else as_is,
        row_names=row_names,
        drop_rows=drop_rows,
        ends_as_asked=limit >= 0,
    )


def _content(file: Source | None, text: Any, encoding: str | None) -> Content:
    if (file is None) == (text is None):
        raise ArgumentError("Give either `file` or `text`.")
    if file is None:
        if not isinstance(text, str | list | tuple):
            raise ArgumentError(f"`text` must be a string or a list of lines, not a {type(text).__name__}.")
        file = io.StringIO(text if isinstance(text, str) else "\n".join(map(str, text)))
    content = utf8_of(file, encoding)
    return content[3:] if content[:3] == codecs.BOM_UTF8 else content


@r_function
def read_csv(
    file: Source | None = None,
    header: bool = True,
    sep: str | None = None,
    quote: str = '"',
    dec: str | None = None,
    fill: bool = True,
    comment_char: str = "",
    **others: Any,
) -> pd.DataFrame:
    r"""Read a CSV file, with commas, semicolons, tabs or bars between its fields.

    R: `utils::read.csv`. It also takes the arguments of `read_table`.

    >>> r.read_csv(text="coating;weeks outside\nNone;1,5\nWax;2")
      coating  weeks.outside
    1    None            1.5
    2     Wax            2.0
    """
    return read_table(file, header, sep, quote, dec, fill=fill, comment_char=comment_char, **others)


@r_function
def read_csv2(file: Source | None = None, header: bool = True, **others: Any) -> pd.DataFrame:
    r"""Read a file with semicolons and decimal commas.

    R: `utils::read.csv2`. It also takes the arguments of `read_csv`.

    >>> r.read_csv2(text="x;y\n1,234;2")["x"].tolist()
    [1.234]
    """
    return read_csv(file, header, **{"sep": ";", "dec": ",", **others})


@r_function
def read_delim(file: Source | None = None, header: bool = True, **others: Any) -> pd.DataFrame:
    r"""Read a file with tabs between its fields.

    R: `utils::read.delim`. It also takes the arguments of `read_csv`.

    >>> r.read_delim(text="x\ty\na, b\t2")["x"].tolist()
    ['a, b']
    """
    return read_csv(file, header, **{"sep": "\t", **others})
