"""The types into which the parser can read a long table directly, which saves a pass over text."""

from typing import Any

import pandas as pd
import pyarrow as pa

from rparity.io.cells import STRING, Strings
from rparity.io.columns import NUMBER, Spelling, convert
from rparity.io.decimals import starts_with_numbers

_PARSED = {"i": pa.int64(), "f": pa.float64(), "b": pa.bool_()}


def parsed_types(sample: list[Strings], spelling: Spelling, sep: str) -> list[Any] | None:
    """A type for each column, judged from its first rows; `None` if the numbers will be needed as text."""
    if sep == ";" or spelling.dec != "." or spelling.thousands or not spelling.try_logical:
        return None
    # The parser looks for a missing value before it strips spaces, so it would take " -99" for a number.
    if any(map(NUMBER.fullmatch, spelling.na_strings)):
        return None
    types = [_parsed_type(convert(column, spelling, "")) for column in sample]
    texts = (column for column, kind in zip(sample, types, strict=True) if kind == STRING)
    # Text that looks like numbers has a say in the decimal mark, and the numbers are then looked at again.
    return None if any(map(starts_with_numbers, texts)) else types


def _parsed_type(values: Any) -> Any:
    return STRING if pd.isna(values).all() else _PARSED.get(values.dtype.kind, STRING)
