"""Tukey's honest significant differences between the means of a factor's levels."""

import itertools
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from rparity.arguments import one_number, r_function
from rparity.base.labelled import name_index, named_matrix
from rparity.distributions.tukey import ptukey, qtukey
from rparity.errors import InputError, LimitError
from rparity.formula.calls import ModelCall
from rparity.generics import Result, frozen
from rparity.inference.model_tables import (
    cell_variance,
    chosen_terms,
    is_categorical,
    one_aov,
    term_table,
    warn_of_covariates,
)
from rparity.models.aov import AnalysisOfVariance

MOST_MEANS = 2_000


@frozen
class TukeyDifferences(Result, Mapping[str, pd.DataFrame]):
    """For each term, a table with a row for each pair of its cells: `diff`, `lwr`, `upr` and `p adj`."""

    tables: Mapping[str, pd.DataFrame]
    conf_level: float
    ordered: bool
    call: ModelCall

    def __getitem__(self, term: str) -> pd.DataFrame:
        return self.tables[term].copy()

    def __getattr__(self, term: str) -> pd.DataFrame:
        if term not in vars(self).get("tables", ()):
            raise AttributeError(f"The differences have no term `{term}`.")
        return self[term]

    def __iter__(self) -> Iterator[str]:
        return iter(self.tables)

    def __len__(self) -> int:
        return len(self.tables)


@r_function
def TukeyHSD(x: Any, which: Any = None, ordered: bool = False, conf_level: float = 0.95) -> TukeyDifferences:
    """Simultaneous intervals and tests for all differences between the means of a term of an `aov` fit.

    R: `stats::TukeyHSD`.

    >>> r.TukeyHSD(r.aov("weight ~ group", r.data("PlantGrowth")))["group"].round(3)
                diff    lwr    upr  p adj
    trt1-ctrl -0.371 -1.062  0.320  0.391
    trt2-ctrl  0.494 -0.197  1.185  0.198
    trt2-trt1  0.865  0.174  1.556  0.012
    """
    fit, level = one_aov(x, "TukeyHSD"), one_number(conf_level, "conf_level", 0, 1)
    terms = [term for term in chosen_terms(fit, which, "which") if is_categorical(fit, term)]
    if not terms:
        raise InputError("There are no factors to compare. If numbers stand for groups, write factor(x).")
    if fit.df_residual < 2:
        raise InputError(
            f"Tukey's method needs 2 residual degrees of freedom; the fit has {fit.df_residual}."
        )
    warn_of_covariates(fit, range(len(fit.terms.terms)))
    tables = {fit.terms.term_labels[term]: _differences(fit, term, bool(ordered), level) for term in terms}
    return TukeyDifferences(tables, level, bool(ordered), fit.call)


def _differences(fit: AnalysisOfVariance, term: int, ordered: bool, level: float) -> pd.DataFrame:
    table, replications = term_table(fit, term, with_margins=True)
    means, counts = table.values.ravel(order="F"), replications.values.ravel(order="F")
    if len(means) > MOST_MEANS:
        raise LimitError(
            f"`{fit.terms.term_labels[term]}` has {len(means):,} means to compare, and the limit is "
            f"{MOST_MEANS:,}. Choose other terms with `which`."
        )
    names = [":".join(cell[::-1]) for cell in itertools.product(*table.levels[::-1])]
    order = np.argsort(means, kind="stable") if ordered else np.arange(len(means))
    first, second = order[np.array(np.triu_indices(len(means), 1))]
    shares = 1 / np.where(counts, counts, np.nan)
    difference = means[second] - means[first]
    error = np.sqrt(cell_variance(fit) / 2 * (shares[first] + shares[second]))
    reach = qtukey(level, len(means), fit.df_residual) * error
    with np.errstate(all="ignore"):
        p = ptukey(np.abs(difference) / error, len(means), fit.df_residual, lower_tail=False)
    rows = [f"{names[b]}-{names[a]}" for a, b in zip(first.tolist(), second.tolist(), strict=True)]
    values = np.column_stack([difference, difference - reach, difference + reach, p])
    return named_matrix(values, name_index(rows), name_index(("diff", "lwr", "upr", "p adj")))
