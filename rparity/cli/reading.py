"""The DATA argument, and the readers' arguments as flags."""

import io
import os
import re
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import rparity as r
from rparity.cli.console import typed_text
from rparity.errors import InputError, NotFoundError, did_you_mean

if TYPE_CHECKING:
    import pandas as pd


class Data(NamedTuple):
    """`name` is what the `Call:` line calls the frame. `kind` is a choice of `--format`, or empty."""

    frame: "pd.DataFrame"
    name: str
    kind: str


def _separator(word: str) -> str:
    return {"tab": "\t", "\\t": "\t", "space": ""}.get(word, typed_text(word))


def _name_or_number(word: str) -> str | int:
    return int(word) if word.isdecimal() else typed_text(word)


def _names(word: str) -> list[str]:
    return [name.strip() for name in typed_text(word).split(",")]


def _row_numbers(word: str) -> list[int]:
    if word != "none" and not all(number.isdecimal() for number in _names(word)):
        raise ArgumentTypeError("expected row numbers such as 1,25 or the word none")
    return [] if word == "none" else [int(number) for number in _names(word)]


def _classes(word: str) -> dict[str, str]:
    if not all("=" in pair for pair in _names(word)):
        raise ArgumentTypeError("expected pairs such as dose=factor,day=Date")
    return {name: kind for name, _, kind in (pair.rpartition("=") for pair in _names(word))}


class _Flag(NamedTuple):
    name: str
    in_text: str | None  # The argument of read_csv() that it sets.
    in_excel: str | None  # That of read_excel().
    metavar: str
    read: Any
    help: str


# fmt: off
_FLAGS = (
    _Flag("--sep", "sep", None, "CHAR", _separator, "between fields: a character, tab, or space for any gap"),
    _Flag("--dec", "dec", "dec", "CHAR", typed_text, "the decimal mark"),
    _Flag("--thousands", "thousands", "thousands", "CHAR", typed_text, "the mark that groups digits"),
    _Flag("--quote", "quote", None, "CHAR", typed_text, "the quotation mark, or '' for none"),
    _Flag("--comment-char", "comment_char", None, "CHAR", typed_text, "the mark that starts a comment"),
    _Flag("--encoding", "fileEncoding", None, "NAME", str, "the file's encoding, such as cp1251"),
    _Flag("--skip", "skip", "skip", "N", int, "the number of lines above the header"),
    _Flag("--nrows", "nrows", "n_max", "N", int, "the number of rows to read"),
    _Flag("--drop-rows", "drop_rows", "drop_rows", "N,N", _row_numbers, "rows to leave out, or none"),
    _Flag("--col-names", "col_names", "col_names", "A,B", _names, "the names, for a table with no header"),
    _Flag("--col-classes", "colClasses", "col_types", "A=CLASS", _classes, "such as dose=factor,day=Date"),
    _Flag("--row-names", "row_names", "row_names", "COLUMN", _name_or_number, "the column of row labels"),
    _Flag("--na-strings", "na_strings", "na", "A,B", _names, "words for a missing value, besides NA"),
    _Flag("--date-format", "date_format", "date_format", "FORMAT", typed_text, "such as %%d/%%m/%%Y"),
    _Flag("--sheet", None, "sheet", "SHEET", _name_or_number, "a workbook's sheet, by name or number"),
    _Flag("--range", None, "range", "B3:F40", typed_text, "the cells that hold the table"),
)
# fmt: on
_SUFFIXES = {
    **dict.fromkeys((".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"), "excel"),
    **{".parquet": "parquet", ".pq": "parquet", ".rds": "rds", ".rda": "rdata", ".rdata": "rdata"},
}
_FIRST_BYTES = {b"PK\x03\x04": "excel", b"\xd0\xcf\x11\xe0": "excel", b"PAR1": "parquet"}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("data", metavar="DATA", help="a file, a bundled data set, or - for standard input")
    group = parser.add_argument_group("reading DATA", "What is not given is found from the file.")
    group.add_argument(
        "--format", choices=["text", *dict.fromkeys(_SUFFIXES.values())], help="the kind of file"
    )
    for flag in _FLAGS:
        group.add_argument(flag.name, dest=flag.name, metavar=flag.metavar, type=flag.read, help=flag.help)
    group.add_argument("--no-header", action="store_true", help="name the columns V1, V2, ...")
    group.add_argument(
        "--object", metavar="NAME", type=typed_text, help="the frame to take from an .RData file"
    )


def in_terms_of_flags(message: str) -> str:
    """A message with the readers' arguments spelled as the command takes them."""
    flags = {argument: flag.name for flag in _FLAGS for argument in (flag.in_text, flag.in_excel) if argument}

    def spelled(match: re.Match[str]) -> str:
        rows = "" if match[2] is None else " " + (match[2].replace(" ", "") or "none")
        return f"`{flags[match[1]]}{rows}`"

    # A column can have the name of an argument.
    argument = rf"(?<!column )(?<!column: )(?<!mean )`({'|'.join(flags)})(?:=\[([\d, ]*)\]|=)?`(?! has ')"
    return re.sub(argument, spelled, message)


def read_data(arguments: Namespace) -> Data:
    from rparity.base.names import make_names
    from rparity.cli.formats import READERS
    from rparity.datasets import NAMES

    given, path = arguments.data, Path(arguments.data)
    is_file = given == "-" or (os.path.exists(given) and not os.path.isdir(given))
    if not is_file and given in NAMES:
        reader_settings(arguments, "a bundled data set")
        return Data(r.data(given), given, "")
    if not is_file and re.fullmatch(r"\w*", given):
        raise NotFoundError(
            f"There is no file or bundled data set called `{given}`.{did_you_mean(given, NAMES)}"
        )

    source: Any = given
    kind = kind_of_file(arguments, given)
    if given == "-" or (
        is_file and not path.is_file()
    ):  # A pipe has no extension, and can be read only once.
        content = _standard_input() if given == "-" else path.read_bytes()
        source, kind = io.BytesIO(content), kind or _FIRST_BYTES.get(content[:4])
    kind = kind or "text"
    frame = READERS[kind](source, **reader_settings(arguments, kind))
    name = "stdin" if given == "-" else make_names([typed_text(path.name).partition(".")[0]])[0]
    return Data(frame, name, kind)


def kind_of_file(arguments: Namespace, path: str) -> str | None:
    """The kind that `--format` or the file's extension names."""
    return arguments.format or _SUFFIXES.get(Path(path).suffix.lower())


def _standard_input() -> bytes:
    if sys.stdin is None or sys.stdin.isatty():
        raise InputError("DATA is `-`, but nothing is piped to standard input.")
    return sys.stdin.buffer.read()


def reader_settings(arguments: Namespace, kind: str) -> dict[str, Any]:
    """The flags as arguments of this kind of file's reader. None of them is ignored."""
    has_header = not arguments.no_header and vars(arguments)["--col-names"] is None
    given: list[tuple[str, dict[str, str | None], Any]] = [
        ("--no-header", {"text": "header", "excel": "col_names"}, None if has_header else False),
        ("--object", {"rdata": "name"}, arguments.object),
        *((f.name, {"text": f.in_text, "excel": f.in_excel}, vars(arguments)[f.name]) for f in _FLAGS),
    ]
    settings: dict[str, Any] = {}
    for flag, by_kind, value in given:
        if value is not None:
            if not (argument := by_kind.get(kind)):
                raise InputError(f"`{flag}` does not apply to {kind if ' ' in kind else f'{kind} files'}.")
            settings[argument] = ["NA", *value] if flag == "--na-strings" else value
    return settings
