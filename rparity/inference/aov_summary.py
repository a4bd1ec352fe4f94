"""The summary of an analysis of variance: its table."""

from collections.abc import Iterator
from typing import Any, Self

from rparity import generics
from rparity.arrays import Floats
from rparity.base.anova_table import AnovaTable
from rparity.base.labelled import name_index
from rparity.formula.missing import Omitted
from rparity.generics import Result, frozen
from rparity.inference.anova import sequential_rows
from rparity.models.aov import AnalysisOfVariance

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


def aov_table(labels: list[str], rows: Floats, has_intercept: bool) -> AovTable:
    """The table of sequential rows. Without residual degrees of freedom it has neither their row nor tests."""
    if not rows[-1, 0]:
        labels, rows = labels[:-1], rows[:-1, :3]
    table = AovTable.build(rows, name_index(labels), name_index(_COLUMNS[: rows.shape[1]]), ())
    vars(table)["widest_label"] = "(Intercept)" * has_intercept
    return table


@generics.summary.register(AnalysisOfVariance)
def _summary(fit: AnalysisOfVariance, intercept: bool = False) -> AovSummary:
    return AovSummary(aov_table(*sequential_rows(fit, intercept), fit.terms.intercept), fit.frame.omitted)
