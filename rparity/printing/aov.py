"""An analysis of variance and its summary."""

import math
import sys
from collections.abc import Sequence

import numpy as np

from rparity.arrays import Floats
from rparity.base.anova_table import AnovaTable
from rparity.base.labelled import name_index
from rparity.generics import render
from rparity.inference.anova import sequential_rows
from rparity.inference.aov_summary import AovSummary, AovTable, StrataSummary, stratum_rows
from rparity.layout.matrices import matrix_lines
from rparity.layout.numbers import format_number, format_numbers
from rparity.layout.rounding import zapsmall
from rparity.layout.text import escape_controls, pad_all
from rparity.models.aov import AnalysisOfVariance
from rparity.models.strata import StratifiedAnalysis
from rparity.numerics.least_squares import Solution
from rparity.printing.anova_table import render_anova_table
from rparity.printing.fits import model_digits

_BALANCE_TOLERANCE = math.sqrt(sys.float_info.epsilon)


@render.register(AnalysisOfVariance)
def _fit(fit: AnalysisOfVariance, digits: int | None = None) -> str:
    lines = ["Call:", "   " + "\n".join(fit.call.lines()), ""]
    lines += _term_lines(*sequential_rows(fit), fit.solution)
    return "\n".join([*lines, fit.frame.omitted.message] if fit.frame.omitted else lines)


@render.register(StratifiedAnalysis)
def _strata(fit: StratifiedAnalysis, digits: int | None = None) -> str:
    lines, strata = ["", "Call:", *fit.call.lines()], dict(fit.strata)
    if overall := strata.pop("(Intercept)", None):
        lines += ["", f"Grand Mean: {format_number(overall.solution.estimates[0])}"]
    for number, (name, stratum) in enumerate(strata.items(), 1):
        lines += ["", f"Stratum {number}: {escape_controls(name)}", ""]
        lines += _term_lines(*stratum_rows(fit, name), stratum.solution)
    return "\n".join(lines)


def _term_lines(labels: Sequence[str], rows: Floats, solution: Solution) -> list[str]:
    """The sums of squares, and what is known of the effects. The last row is the residuals'."""
    df, rss = rows[-1, :2].tolist()
    shown = len(labels) - (not df)
    cells = zip(format_numbers(zapsmall(rows[:shown, 1])), format_numbers(rows[:shown, 0]), strict=True)
    lines = ["Terms:", *matrix_lines(("Sum of Squares", "Deg. of Freedom"), labels[:shown], list(cells)), ""]
    if df:
        lines.append(f"Residual standard error: {format_number(math.sqrt(rss / df))}")
    if len(labels) == 1:
        return lines
    if (width := solution.triangle.shape[1] - 1) > solution.rank:
        lines.append(f"{width - solution.rank} out of {width} effects not estimable")
    sizes = np.abs(solution.factor)
    is_balanced = np.triu(sizes, 1).sum() <= _BALANCE_TOLERANCE * sizes.trace()
    return [*lines, f"Estimated effects {'are balanced' if is_balanced else 'may be unbalanced'}"]


@render.register(AovTable)
def _table(table: AovTable, digits: int | None = None) -> str:
    labels = pad_all([*map(str, table.index.tolist()), table.widest_label])[:-1]
    padded = AnovaTable.build(table.to_numpy(), name_index(labels), table.columns, ())
    return render_anova_table(padded, digits)


@render.register(AovSummary)
def _summary(summary: AovSummary, digits: int | None = None) -> str:
    text = _table(summary.table, model_digits(digits))
    return f"{text}\n{summary.omitted.message}" if summary.omitted else text


@render.register(StrataSummary)
def _summary_by_stratum(summary: StrataSummary, digits: int | None = None) -> str:
    parts = summary.summaries.items()
    return "\n".join(f"\n{escape_controls(name)}\n{_summary(own, digits)}" for name, own in parts)
