"""Finding the rows that stand out from a fit, or that it leans on."""

import functools
import math
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from rparity import generics
from rparity.arguments import one_number, r_function
from rparity.arrays import Bools, Floats
from rparity.base.abbreviation import abbreviate
from rparity.base.labelled import name_index, named_matrix, named_vector
from rparity.base.vectors import as_vector, to_labels
from rparity.distributions.tails import t_two_sided
from rparity.errors import InputError
from rparity.formula.calls import ModelCall
from rparity.generics import Result, as_method, frozen
from rparity.inference.deletion import Deletion
from rparity.inference.influence import padded_rows
from rparity.inference.likelihood import one_fit
from rparity.models.glm import GeneralizedLinearModel


@frozen
class InfluenceMeasures(Result):
    """`infmat` has the measures for each row, and `is_inf` says which pass their usual limits."""

    call: ModelCall
    coefficient_names: tuple[str, ...]
    labels: "pd.Index[Any]"
    values: Floats
    flags: Bools

    summary = as_method(generics.summary)

    @functools.cached_property
    def names(self) -> list[str]:
        terms = abbreviate(["1_" if name == "(Intercept)" else name for name in self.coefficient_names])
        return [*(f"dfb.{term}" for term in terms), "dffit", "cov.r", "cook.d", "hat"]

    @property
    def infmat(self) -> pd.DataFrame:
        return named_matrix(self.values.copy(order="K"), self.labels, name_index(self.names))

    @property
    def is_inf(self) -> pd.DataFrame:
        return named_matrix(self.flags.copy(order="K"), self.labels, name_index(self.names))


@frozen
class InfluentialRows(InfluenceMeasures):
    """The measures for only those rows that pass a limit."""


@r_function
def influence_measures(model: Any) -> InfluenceMeasures:
    """`dfbetas`, `dffits`, `covratio`, Cook's distance and leverage, with a star for each influential row.

    R: `stats::influence.measures`. Not supported: `infl`. Its `summary` keeps the starred rows.

    >>> r.summary(r.influence_measures(r.lm("dist ~ speed", r.data("cars")))).infmat.index.tolist()
    [1, 2, 23, 49, 50]
    """
    fit = one_fit(model, "influence_measures")
    rank, df = fit.rank, fit.df_residual
    if not rank or not df:
        raise InputError("influence_measures() needs a fit with coefficients, and with more rows than those.")
    deletion = Deletion(fit)
    others = deletion.dffits(), deletion.covratio(), deletion.cooks_distance(), deletion.hat
    measures = np.vstack([deletion.coefficient_changes(scaled=True).T, *others]).T
    # A row that the fit lacks changes nothing.
    values, labels = padded_rows(deletion, measures, np.array([*[0.0] * rank, np.nan, 1.0, np.nan, 0.0]))
    limits = 3 * math.sqrt(rank / df), 3 * rank / df, special.fdtri(rank, df, 0.5), 3 * rank / (rank + df)
    distances = np.abs(values)
    distances[:, -3] = np.abs(1 - values[:, -3])
    flags = distances > np.array([*[1.0] * rank, *limits])
    return InfluenceMeasures(fit.call, tuple(fit.kept_names), labels, values, flags)


@generics.summary.register(InfluenceMeasures)
def _influential_rows(measures: InfluenceMeasures) -> InfluentialRows:
    rows = np.flatnonzero(measures.flags.any(axis=1))
    chosen = measures.labels[rows], measures.values[rows], measures.flags[rows]
    return InfluentialRows(measures.call, measures.coefficient_names, *chosen)


@frozen
class OutlierTest(Result):
    """The rows whose `bonf_p` is within `cutoff`; or, if none is `signif`, the most extreme one."""

    labels: "pd.Index[Any]"
    values: Floats
    signif: bool
    cutoff: float

    def _column(self, place: int) -> "pd.Series[float]":
        return named_vector(self.values[:, place].copy(), self.labels.view())

    @property
    def rstudent(self) -> "pd.Series[float]":
        return self._column(0)

    @property
    def p(self) -> "pd.Series[float]":
        return self._column(1)

    @property
    def bonf_p(self) -> "pd.Series[float]":
        return self._column(2)


@r_function
def outlierTest(
    model: Any, cutoff: float = 0.05, n_max: float = 10, order: bool = True, labels: Any = None
) -> OutlierTest:
    """Test the largest studentized residuals, with Bonferroni's correction for looking at them all.

    R: `car::outlierTest`.

    >>> r.outlierTest(r.lm("mpg ~ wt", r.data("mtcars")))
    No Studentized residuals with Bonferroni p < 0.05
    Largest |rstudent|:
             rstudent unadjusted p-value Bonferroni p
    Fiat 128 2.537801           0.016788       0.5372
    """
    fit, cutoff = one_fit(model, "outlierTest"), one_number(cutoff, "cutoff", 0)
    deletion = Deletion(fit)
    residuals, names = padded_rows(deletion, deletion.studentized())
    if labels is not None:
        names = name_index(list(to_labels(as_vector(labels, "labels"))))
        if len(names) != len(residuals):
            raise InputError(f"`labels` has {len(names)} values, but there are {len(residuals)} residuals.")
    sizes = np.abs(residuals)
    if not (count := int(np.count_nonzero(sizes >= 0))):
        raise InputError("The fit has too few residual degrees of freedom to studentize its residuals.")
    df = math.inf if isinstance(fit, GeneralizedLinearModel) else fit.df_residual - 1
    rows = (sizes >= -special.stdtrit(df, min(cutoff / count, 1) / 2)).nonzero()[0]
    is_significant = len(rows) > 0
    if not is_significant:
        rows = np.array([np.fmax(sizes, -1).argmax()])
    elif order:
        rows = rows[np.argsort(-sizes[rows], kind="stable")]
    rows = rows[: int(min(one_number(n_max, "n_max", 1), count))]
    p = t_two_sided(residuals[rows], df)
    return OutlierTest(names.take(rows), np.array([residuals[rows], p, count * p]).T, is_significant, cutoff)
