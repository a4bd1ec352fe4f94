"""The print-out of a classical test."""

import math
from collections.abc import Mapping

from rparity.generics import render
from rparity.inference.htest.independence import TableSummary
from rparity.inference.htest.multiple import PairwiseTests
from rparity.inference.htest.result import HTest, NamedNumber
from rparity.layout.matrices import matrix_lines
from rparity.layout.numbers import format_number, format_numbers
from rparity.layout.pvalues import format_pval
from rparity.layout.rounding import round_number
from rparity.layout.text import escape_controls, strwrap
from rparity.layout.vectors import named_vector_lines, vector_lines
from rparity.options import current_options

_RELATIONS = {"two.sided": "not equal to", "less": "less than", "greater": "greater than"}


@render.register(HTest)
def _test_text(value: HTest, digits: int | None = None) -> str:
    digits = current_options().digits if digits is None else digits
    lines = ["", *(f"\t{line}" for line in strwrap(value.method)), "", f"data:  {value.data_name}"]
    lines += strwrap(_findings(value, digits))
    lines += _hypothesis_lines(value, digits)
    if value.interval is not None and value.conf_level is not None:
        lines.append(f"{format_number(100 * value.conf_level)} percent confidence interval:")
        lines.append(" " + " ".join(format_numbers(value.interval, digits)))
    if value.estimates:
        lines += ["sample estimates:", *_named_lines(value.estimates, digits)]
    return escape_controls("\n".join([*lines, ""]))


@render.register(NamedNumber)
def _number_text(value: NamedNumber, digits: int | None = None) -> str:
    return "\n".join(_named_lines({value.name: float(value)}, digits))


@render.register(PairwiseTests)
def _pairwise_text(value: PairwiseTests, digits: int | None = None) -> str:
    digits = max(1, current_options().digits - 5) if digits is None else digits
    cells, count = format_pval(value.triangle.ravel(order="F"), digits, na="-"), len(value.triangle)
    columns = [cells[start : start + count] for start in range(0, len(cells), count)]
    lines = ["", f"\tPairwise comparisons using {value.method} ", "", f"data:  {value.data_name} ", ""]
    lines += matrix_lines(value.levels[1:], value.levels[:-1], columns, right=False)
    return escape_controls("\n".join([*lines, "", f"P value adjustment method: {value.p_adjust_method} "]))


@render.register(TableSummary)
def _table_summary_text(value: TableSummary, digits: int | None = None) -> str:
    lines = [] if value.call is None else [escape_controls(f"Call: {value.call!r}")]
    lines += [
        f"Number of cases in table: {format_number(value.n_cases)} ",
        f"Number of factors: {value.n_vars} ",
    ]
    if value.statistic is not None and value.p_value is not None:
        digits = max(1, current_options().digits - 3) if digits is None else digits
        # R rounds the logarithm, so a statistic gets a digit more up to 3.16 times a power of ten.
        decimals = round(digits - math.log10(value.statistic)) if value.statistic > 0 else 0
        statistic = format_number(round_number(value.statistic, max(decimals, 0)))
        (p_value,) = format_pval([value.p_value], digits, eps=0)
        lines.append("Test for independence of all factors:")
        lines.append(f"\tChisq = {statistic}, df = {value.parameter}, p-value = {p_value}")
        if not value.approx_ok:
            lines.append("\tChi-squared approximation may be incorrect")
    return "\n".join(lines)


def _findings(test: HTest, digits: int) -> str:
    parts = []
    for numbers in filter(None, (test.statistics, test.parameters)):
        cells = format_numbers(list(numbers.values()), max(1, digits - 2))
        parts += [f"{name} = {cell}" for name, cell in zip(numbers, cells, strict=True)]
    (p_value,) = format_pval([test.p_value], max(1, digits - 3))
    return ", ".join([*parts, f"p-value {p_value}" if p_value.startswith("<") else f"p-value = {p_value}"])


def _hypothesis_lines(test: HTest, digits: int) -> list[str]:
    if test.alternative is None:
        return []
    if len(test.null_values) == 1:
        ((name, null),) = test.null_values.items()
        relation = _RELATIONS[test.alternative]
        return [f"alternative hypothesis: true {name} is {relation} {format_number(null)}"]
    nulls = ["null values:", *_named_lines(test.null_values, digits)] if test.null_values else []
    return [f"alternative hypothesis: {test.alternative}", *nulls]


def _named_lines(numbers: Mapping[str, float], digits: int | None) -> list[str]:
    cells = format_numbers(list(numbers.values()), digits)
    return named_vector_lines(list(numbers), cells) if any(numbers) else vector_lines(cells)
