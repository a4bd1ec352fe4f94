# mypy: allow-untyped-calls
"""DATA as a pattern of files, which Dask reads a partition at a time, here or on a cluster."""

import contextlib
import functools
import glob
import importlib.util
import os
import re
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from rparity.cli import reading
from rparity.cli.console import typed_text
from rparity.cli.reading import Data
from rparity.errors import InputError, NotFoundError, RparityError, RparityWarning, held_warnings

_WILDCARD = re.compile(r"[*?[]")


def add_arguments(parser: ArgumentParser) -> None:
    """For the commands that can fit in passes."""
    group = parser.add_argument_group(
        "large data", "DATA may be a pattern in quotes, such as 'sales/*.parquet' or 'sales/*.csv'."
    )
    group.add_argument("--scheduler", metavar="ADDRESS", help="a Dask cluster that can read the same files")


def is_wanted(arguments: Namespace) -> bool:
    """Whether the command is to read DATA in partitions."""
    return "scheduler" in arguments and (
        arguments.scheduler is not None
        or (bool(_WILDCARD.search(arguments.data)) and not os.path.exists(arguments.data))
    )


@contextlib.contextmanager
def computing(arguments: Namespace) -> Iterator[None]:
    """Run Dask's work where the arguments say. On a terminal, each pass shows a progress bar."""
    with contextlib.ExitStack() as stack:
        if is_wanted(arguments):
            if not importlib.util.find_spec("dask"):
                raise InputError("A pattern of files, or `--scheduler`, needs Dask: install rparity[dask].")
            _schedule(stack, arguments.scheduler, is_shown=bool(sys.stderr and sys.stderr.isatty()))
        yield


def _schedule(stack: contextlib.ExitStack, address: str | None, is_shown: bool) -> None:
    import dask
    from dask.diagnostics.progress import ProgressBar

    if address is None:
        if is_shown:
            stack.enter_context(ProgressBar(minimum=0.5, out=sys.stderr))
        return
    from distributed import Client, progress

    try:
        client = stack.enter_context(Client(address))
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at `{address}`: {str(error).rstrip('.')}.") from None

    def watched(graph: Any, keys: Any, **_: Any) -> Any:
        futures = client.get(graph, keys, sync=False)
        with contextlib.redirect_stdout(sys.stderr):
            progress(futures, notebook=False)
        return client.gather(futures)

    if is_shown:
        stack.enter_context(dask.config.set(scheduler=watched))


def read_data(arguments: Namespace, match: Callable[[Data], Data]) -> Data:
    """The files as one Dask frame, in the order of their names. `match` prepares a table for the formula."""
    import dask.dataframe as dd
    import pyarrow as pa
    from dask.dataframe.utils import clear_known_categories

    from rparity.base.names import make_names

    given = arguments.data
    found = [given] if os.path.isfile(given) else sorted(glob.glob(given, recursive=True))
    # Workers may have another working directory.
    if not (paths := [os.path.abspath(path) for path in found if os.path.isfile(path)]):
        raise NotFoundError(f"No file matches `{given}`.")
    if len(kinds := {reading.kind_of_file(arguments, path) or "text" for path in paths}) > 1:
        raise InputError(f"`{given}` matches files of several kinds: {', '.join(sorted(kinds))}.")
    stems = (
        _WILDCARD.split(part)[0].partition(".")[0].rstrip("-_ ") for part in Path(typed_text(given)).parts
    )
    name, kind = make_names([["data", *filter(None, stems)][-1]])[0], kinds.pop()
    settings = reading.reader_settings(arguments, kind)
    if kind == "parquet":
        try:
            return match(Data(dd.read_parquet(paths), name, kind))
        except (pa.ArrowException, OSError) as error:
            raise InputError(f"The files cannot be read as Parquet: {str(error).rstrip('.')}.") from None
    read = functools.partial(_read_file, kind, settings, match)
    first, told = read(paths[0])
    _warn_of(paths[0], told)
    if kind in ("text", "excel") and len(factors := first.select_dtypes("category").columns):
        raise InputError(f"Each file would order its own levels. Write factor({factors[0]}) in the formula.")
    meta = clear_known_categories(first.iloc[:0])
    partition = functools.partial(_partition, read, list(first.columns), told)
    return Data(dd.from_map(partition, paths, meta=meta, enforce_metadata=False), name, kind)


def _read_file(
    kind: str, settings: dict[str, Any], match: Callable[[Data], Data], path: str
) -> tuple[Any, list[str]]:
    """The table, and the reader's warnings."""
    from rparity.cli.formats import READERS

    try:
        with held_warnings() as messages:
            return match(Data(READERS[kind](path, **settings), "", kind)).frame, messages
    except RparityError as error:
        raise type(error)(f"In `{path}`: {error}") from None


def _partition(
    read: Callable[[str], tuple[Any, list[str]]], names: list[Any], told: list[str], path: str
) -> Any:
    """A file's table, with the first file's columns. What was `told` of that one is not said again."""
    table, messages = read(path)
    if odd := set(names) ^ set(table.columns):
        raise InputError(
            f"In `{path}`: Only one of this file and the first has a column `{min(map(str, odd))}`."
        )
    _warn_of(path, [message for message in messages if message not in told])
    return table[names]


def _warn_of(path: str, messages: list[str]) -> None:
    for message in messages:
        from distributed import warn  # From a worker, it reaches the client.

        warn(f"In `{path}`: {message}", RparityWarning)
