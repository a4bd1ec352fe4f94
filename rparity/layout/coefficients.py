"""Tables of estimates, test statistics and p-values."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from rparity.layout.matrices import matrix_lines
from rparity.layout.numbers import format_numbers, non_finite_text
from rparity.layout.pvalues import EPSILON, format_pval, legend_lines, stars
from rparity.layout.rounding import round_number, zapsmall
from rparity.layout.text import pad_all
from rparity.options import current_options


def coefficient_lines(
    values: ArrayLike,
    row_labels: Sequence[str] | None,
    column_labels: Sequence[str],
    digits: int | None = None,
    *,
    signif_stars: bool | None = None,
    signif_legend: bool = True,
    dig_tst: int | None = None,
    cs_ind: Sequence[int] | None = None,
    tst_ind: Sequence[int] | None = None,
    zap_ind: Sequence[int] = (),
    has_pvalue: bool | None = None,
    eps_pvalue: float = EPSILON,
    na_print: str = "NA",
) -> list[str]:
    """R's `printCoefmat`, with its arguments. Columns are counted from 0.

    >>> coefficient_lines([[1.5, 0.5, 3.0, 0.2]], ["x"], ["Estimate", "SE", "t", "Pr(>|t|)"])
    ['  Estimate  SE t Pr(>|t|)', 'x      1.5 0.5 3      0.2']
    """
    options = current_options()
    digits = max(options.digits - 2, 3) if digits is None else digits
    dig_tst = max(min(digits - 1, 5), 1) if dig_tst is None else dig_tst
    columns: list[list[float]] = np.asarray(values, dtype=np.float64).T.tolist()
    if has_pvalue is None:
        has_pvalue = len(columns) >= 4 and column_labels[-1].startswith(("Pr(", "p-v"))
    p_values = columns.pop() if has_pvalue else None
    if cs_ind is None:
        cs_ind = range(len(columns) - (1 if tst_ind is None else len(tst_ind)))
    if tst_ind is None:
        tst_ind = [len(cs_ind)]

    for index in zap_ind:
        columns[index] = zapsmall(columns[index], digits)
    cells = _number_cells(columns, cs_ind, tst_ind, digits, dig_tst, na_print)
    has_stars = False
    if p_values is not None:
        cells.append(_with_na(p_values, format_pval(p_values, dig_tst, eps_pvalue), na_print))
        wants_stars = options.show_signif_stars if signif_stars is None else signif_stars
        has_stars = wants_stars and any(value < 0.1 for value in p_values)
        if has_stars:
            cells.append(pad_all([stars(value) for value in p_values]))
            column_labels = [*column_labels, ""]
    lines = matrix_lines(row_labels, column_labels, cells)
    return lines + legend_lines() if has_stars and signif_legend else lines


def _number_cells(
    columns: list[list[float]],
    estimates: Sequence[int],
    statistics: Sequence[int],
    digits: int,
    statistic_decimals: int,
    na: str,
) -> list[list[str]]:
    """Estimates share one format and statistics another. Each other column has its own."""
    count = len(columns[0]) if columns else 0
    sizes = [abs(value) for index in estimates for value in columns[index] if 0 < abs(value) < math.inf]
    estimate_decimals = max(digits - 1 - math.floor(math.log10(min(sizes, default=1))), 1)
    shared: dict[int, list[str]] = {}
    for group, decimals in ((estimates, estimate_decimals), (statistics, statistic_decimals)):
        texts = format_numbers([round_number(v, decimals) for index in group for v in columns[index]], digits)
        shared.update((index, texts[at * count : (at + 1) * count]) for at, index in enumerate(group))
    cells = [shared.get(index) or format_numbers(column, digits) for index, column in enumerate(columns)]
    return [_with_na(column, texts, na) for column, texts in zip(columns, cells, strict=True)]


def _with_na(values: list[float], texts: list[str], na: str) -> list[str]:
    """Missing values take only the room of their own text."""
    return [
        text if value == value else non_finite_text(value, na)
        for value, text in zip(values, texts, strict=True)
    ]
