"""Refuse the rows that people add to a table and that are not observations: units and totals."""

import math
import re
from collections.abc import Iterator
from typing import Any, NoReturn

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from rparity.arrays import Floats
from rparity.base.vectors import as_floats
from rparity.errors import InputError
from rparity.io.cells import Strings
from rparity.io.columns import Spelling, convert, is_text

_TOTAL = (
    r"(?i)^\s*((\w+ )?(sub-?)?totals?|sum|summe|gesamt|insgesamt|totale|totaal|totaux|suma|somme"
    r"|합\s*계|총\s*계|총합계?|소\s*계|合計|合计|总计|итого)\s*[:.]?\s*$"
)
_MEAN = re.compile(r"(?i)\s*(mean|average|avg|mittelwert|moyenne|평균)\s*[:.]?\s*")
_LAST_ROWS = 3  # Totals may be followed by means, or by a note.


def refuse_extra_rows(
    names: list[str],
    columns: list[Strings],
    converted: list[Any],
    undeclared: list[int],
    spelling: Spelling,
    ends_as_asked: bool,
) -> None:
    """Check the columns at the positions `undeclared`, given as text and as converted."""
    count = len(columns[0])
    if count < 3:
        return
    texts = [(names[j], columns[j]) for j in undeclared if is_text(converted[j])]
    numbers = [(names[j], _numbers(converted[j])) for j in undeclared if converted[j].dtype.kind in "if"]
    typed = [converted[j] for j in undeclared if not is_text(converted[j])]
    if all(pd.isna(values[0]) for values in typed):
        _refuse_units(texts, spelling, len(typed))
    if not ends_as_asked:
        _refuse_labelled_totals(texts, numbers, count)
        _refuse_sums(texts, numbers)


def _numbers(values: Any) -> Any:
    return values if isinstance(values, np.ndarray) else as_floats(values)


def _refuse(rows: list[int], what: str, evidence: str) -> NoReturn:
    listed = ", ".join(str(row + 1) for row in rows[:50])
    raise InputError(
        f"Row {rows[-1] + 1} looks like {what}, not like an observation: {evidence}. "
        f"Leave it out with `drop_rows=[{listed}]`, or keep every row with `drop_rows=[]`."
    )


def _refuse_units(texts: list[tuple[str, Strings]], spelling: Spelling, blank_count: int) -> None:
    """A first row with no number in it. One word among filled cells is a stray, for the model to refuse."""
    units = []
    for name, column in texts:
        first = column[0].as_py().strip()
        blank_count += not first
        is_word = first not in ("", *spelling.na_strings) and not _is_numeric(column[:1], spelling)
        if is_word and _is_numeric(column[1:50], spelling):
            units.append(f"`{name}` has {first!r} above its numbers")
    if units and len(units) + blank_count > 1:
        _refuse([0], "units or a second header", units[0])


def _is_numeric(column: Strings, spelling: Spelling) -> bool:
    # The words above the numbers may have hidden which decimal mark the file has.
    marks = (spelling._replace(dec=mark) for mark in ".,")
    return any(convert(column, each, "").dtype.kind in "if" for each in marks)


def _refuse_labelled_totals(
    texts: list[tuple[str, Strings]], numbers: list[tuple[str, Floats]], count: int
) -> None:
    start = max(count - _LAST_ROWS, 1)
    for name, column in texts:
        for row, label in [(0, column[0].as_py()), *enumerate(column[start:].to_pylist(), start)]:
            if re.match(_TOTAL, label):
                rows = np.flatnonzero(np.array(pc.match_substring_regex(column, _TOTAL))).tolist()
                # A label that recurs is a category, such as men, women and total in each year.
                if pc.sum(pc.equal(column, label)).as_py() == 1 or re.search("(?i)sub|소", label):
                    _refuse(sorted({*rows, row}), "totals", f"`{name}` has {label!r}")
            elif row >= start and _MEAN.fullmatch(label):
                means = (pd.Series(values[:row]).mean() for _, values in numbers)
                found = np.isclose([values[row] for _, values in numbers], list(means), rtol=0.01)
                if found.any() and pc.sum(pc.equal(column, label)).as_py() == 1:
                    _refuse([row], "means", f"`{name}` has {label!r}")


def _refuse_sums(texts: list[tuple[str, Strings]], numbers: list[tuple[str, Floats]]) -> None:
    with np.errstate(over="ignore", invalid="ignore"):
        sums = [(row, name, values[row]) for name, values in numbers for row in _rows_that_add_up(values)]
    for row, name, total in sums:
        lacks_label = any(not column[row].as_py().strip() for _, column in texts)
        lacks_number = any(np.isnan(values[row]) for _, values in numbers)
        # One short column can add up by chance: 1, 1, 2, 4, 8.
        is_unlikely = sum(found[0] == row for found in sums) > 1 or (row >= 8 and abs(total) >= 100)
        if lacks_label or lacks_number or is_unlikely:
            _refuse([row], "totals", f"`{name}` has {total:.15g}, the sum of the rows above")


def _rows_that_add_up(values: Floats) -> Iterator[int]:
    start = max(len(values) - _LAST_ROWS, 4)
    running = float(values[:start].sum())
    running = float(np.nansum(values[:start])) if math.isnan(running) else running
    for row, total in enumerate(values[start:].tolist(), start):
        if math.isclose(running, total, rel_tol=1e-7) and math.isfinite(total):
            signs = np.sign(values[:row])
            rises, falls = (signs > 0).sum(), (signs < 0).sum()
            # Small round numbers of both signs often add up to one of themselves.
            is_telling = not (rises and falls) or len(f"{abs(total):.6g}".strip("0.")) > 3
            if rises + falls >= 3 and is_telling and abs(total) > 1e-9:
                yield row
        running += 0 if math.isnan(total) else total
