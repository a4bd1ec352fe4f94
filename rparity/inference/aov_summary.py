"""The summary of an analysis of variance: its table."""

from collections.abc import Iterator, Mapping
from typing import Any, Self

import numpy as np

from rparity import generics
from rparity.arrays import Floats
from rparity.base.anova_table import AnovaTable
from rparity.base.labelled import name_index
from rparity.distributions.tails import f_upper
from rparity.formula.missing import Omitted
from rparity.generics import Result, frozen
from rparity.inference.anova import sequential_rows, sums_by_term
from rparity.models.aov import AnalysisOfVariance
from rparity.models.strata import StratifiedAnalysis

_COLUMNS = ("Df", "Sum Sq", "Mean Sq", "F value", "Pr(>F)")


class AovTable(AnovaTable):
    """R pads these tables' row names with spaces. Here they are padded only in print."""

    _metadata = ["heading", "widest_label"]  # noqa: RUF012  (pandas pickles these attributes.)
    # R pads to the width of the intercept's row even where it leaves that out.
    widest_label = ""

    def copy(self, deep: bool = True) -> Self:  # type: ignore[misc]
        table = super().copy(deep)
        table.widest_label = self.widest_label
        return table


@frozen
class AovSummary(Result):
    """R's list of one table, which `[0]` gives. A column's name gives that column."""

    table: AovTable
    omitted: Omitted | None = None

    def __getitem__(self, key: int | str) -> Any:
        return self.table[key] if isinstance(key, str) else (self.table.copy(),)[key]

    def __iter__(self) -> Iterator[AovTable]:
        yield self[0]

    def __len__(self) -> int:
        return 1


@frozen
class StrataSummary(Result):
    """A summary for each stratum, by R's name for it ("Error: Within") or by its position from 0."""

    summaries: Mapping[str, AovSummary]

    def __getitem__(self, key: int | str) -> AovSummary:
        return self.summaries[key if isinstance(key, str) else list(self.summaries)[key]]

    def __len__(self) -> int:
        return len(self.summaries)


@np.errstate(all="ignore")
def stratum_rows(fit: StratifiedAnalysis, name: str) -> tuple[list[str], Floats]:
    """The labels and the five columns of a stratum's table. The last row is the residuals'."""
    columns, solution, df_residual = fit.strata[name]
    sums = sums_by_term(solution, [fit.spec.assign[at] for at in columns])
    df, totals = np.array([*sums.values(), (df_residual, solution.rss)]).T
    means = totals / df
    f = np.append(means[:-1] / means[-1], np.nan)
    labels = [*(fit.spec.terms.term_labels[term - 1] for term in sums), "Residuals"]
    return labels, np.column_stack([df, totals, means, f, f_upper(f, df, df_residual)])


def aov_table(labels: list[str], rows: Floats, has_intercept: bool) -> AovTable:
    """The table of these rows. Without residual degrees of freedom it has neither their row nor tests."""
    if not rows[-1, 0]:
        labels, rows = labels[:-1], rows[:-1, :3]
    table = AovTable.build(rows, name_index(labels), name_index(_COLUMNS[: rows.shape[1]]), ())
    vars(table)["widest_label"] = "(Intercept)" * has_intercept
    return table


@generics.summary.register(AnalysisOfVariance)
def _summary(fit: AnalysisOfVariance, intercept: bool = False) -> AovSummary:
    return AovSummary(aov_table(*sequential_rows(fit, intercept), fit.terms.intercept), fit.frame.omitted)


@generics.summary.register(StratifiedAnalysis)
def _summary_by_stratum(fit: StratifiedAnalysis) -> StrataSummary:
    names = [name for name in fit.strata if name != "(Intercept)"]
    return StrataSummary(
        {f"Error: {name}": AovSummary(aov_table(*stratum_rows(fit, name), False)) for name in names}
    )
