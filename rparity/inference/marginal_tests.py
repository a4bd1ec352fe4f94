"""Tests of each term after the others: all of them (type III), or all that do not contain it (type II)."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from rparity.arguments import match_arg, r_function
from rparity.arrays import Floats
from rparity.base.anova_table import AnovaTable
from rparity.base.labelled import name_index
from rparity.distributions.tails import chisq_upper, f_upper
from rparity.errors import ArgumentError, InputError, warn
from rparity.inference.hypotheses import check_not_aliased, given_covariance, wald_statistic
from rparity.inference.likelihood import one_fit
from rparity.inference.submodels import submodels_of
from rparity.inference.term_scope import Variables, labelled_terms
from rparity.models.fit import LinearFit
from rparity.models.glm import GeneralizedLinearModel
from rparity.numerics.column_changes import without_each

_INTERCEPT: Variables = frozenset()
_ESTIMATES = {"pearson": "Pearson residuals", "dispersion": "estimated dispersion", "deviance": "deviance"}


class _Tests:
    """The terms to test, each with the terms that are left out of its comparison."""

    def __init__(self, fit: LinearFit, kind: str, with_intercept: bool) -> None:
        self.fit, self.kind, self.models = fit, kind, submodels_of(fit)
        own = labelled_terms(fit.terms)
        self.terms = list(own)
        if with_intercept and kind == "III" and fit.terms.intercept:
            own = {_INTERCEPT: "(Intercept)"} | own
        self.labels = list(own.values())
        self.left_out = {term: [other for other in own if term < other and kind == "II"] for term in own}

    def by_comparison(self) -> Floats:
        """A row of degrees of freedom, and a row of deviances."""
        outermost = [term for term, others in self.left_out.items() if term and not others]
        found = dict(zip(outermost, self.models.dropping(self.terms, outermost).changes, strict=True))
        for term, others in self.left_out.items():
            if others:
                rest = [other for other in self.terms if other not in others]
                [found[term]] = self.models.dropping(rest, [term]).changes
            elif not term:
                [found[term]] = without_each(self.fit.solution, [[0]])
        return np.array([found[term] for term in self.left_out], dtype=np.float64).reshape(-1, 2).T

    def by_wald(self, covariance: Floats | None) -> Floats:
        """A row of degrees of freedom, and a row of chi-squared statistics."""
        fit, groups = self.fit, {_INTERCEPT: range(1)} | self.models.groups

        def jointly(terms: Sequence[Variables]) -> Floats:
            is_tested = np.isin(fit.solution.kept, [column for term in terms for column in groups[term]])
            matrix = np.eye(fit.rank)[is_tested]
            return np.array([len(matrix), wald_statistic(fit, matrix, 0.0, covariance)])

        rows = [jointly([term, *others]) - jointly(others) for term, others in self.left_out.items()]
        return np.array(rows).reshape(-1, 2).T

    def table(
        self, columns: dict[str, Floats], residuals: Sequence[float] = (), note: str = ""
    ) -> AnovaTable:
        """`residuals` start the last row, if there is one. A term without degrees of freedom is blank."""
        fit, values, labels = self.fit, np.array(list(columns.values())).T, self.labels
        is_blank = [name != "Df" and (name != "Sum Sq" or self.kind == "II") for name in columns]
        values[np.ix_(columns["Df"] == 0, is_blank)] = np.nan
        if residuals:
            last = [*residuals, *[np.nan] * (len(columns) - len(residuals))]
            values, labels = np.vstack([values, last]), [*labels, "Residuals"]
        is_anova = "Sum Sq" in columns and not isinstance(fit, GeneralizedLinearModel)
        heading = [
            f"{'Anova' if is_anova else 'Analysis of Deviance'} Table (Type {self.kind} tests)\n",
            f"Response: {fit.terms.variable_names[0]}",
            *([note] if note else []),
        ]
        return AnovaTable.build(values, name_index(labels), name_index(list(columns)), heading)

    def f_table(self, error: float, note: str = "") -> AnovaTable:
        """The tests of the terms' deviances against the sum of squares `error`."""
        (df, sums), df_error = self.by_comparison(), self.fit.df_residual
        f = sums / df / (np.float64(error) / df_error)
        # car's own spelling, where it has compared models for type III.
        name = (
            "F values" if self.kind == "III" and (note or self.fit.rank < len(self.fit.assign)) else "F value"
        )
        columns = {"Sum Sq": sums, "Df": df, name: f, "Pr(>F)": f_upper(f, df, df_error)}
        return self.table(columns, (error, df_error), note)


def _linear(fit: LinearFit, kind: str, covariance: Floats | None) -> AnovaTable:
    if not fit.df_residual:
        raise InputError("The fit has no residual degrees of freedom, so nothing can be tested.")
    if covariance is None:
        return _Tests(fit, kind, fit.rank == fit.design.shape[1]).f_table(fit.solution.rss)
    tests = _Tests(fit, kind, with_intercept=True)
    df, statistics = tests.by_wald(covariance)
    f = statistics / df
    return tests.table({"Df": df, "F": f, "Pr(>F)": f_upper(f, df, fit.df_residual)}, (fit.df_residual,))


def _generalized(
    fit: GeneralizedLinearModel, kind: str, covariance: Floats | None, statistic: str, estimate: str
) -> AnovaTable:
    tests = _Tests(fit, kind, with_intercept=statistic == "Wald")
    if statistic == "Wald":
        df, chisq = tests.by_wald(covariance)
        return tests.table({"Df": df, "Chisq": chisq, "Pr(>Chisq)": chisq_upper(chisq, df)})
    if covariance is not None:
        raise ArgumentError('`vcov_` applies to Wald tests. Pass test_statistic="Wald" as well.')
    if statistic == "LR":
        df, deviances = tests.by_comparison()
        chisq = deviances / fit.dispersion
        return tests.table({"LR Chisq": chisq, "Df": df, "Pr(>Chisq)": chisq_upper(chisq, df)})
    if estimate == "dispersion" and fit.has_fixed_dispersion:
        warn("The dispersion is estimated from the Pearson residuals, not taken as 1.")
        estimate = "pearson"
    errors = {
        "pearson": float(np.square(fit.residuals_of("pearson")).sum()),
        "dispersion": fit.dispersion * fit.df_residual,
        "deviance": fit.deviance,
    }
    return tests.f_table(errors[estimate], f"Error estimate based on {_ESTIMATES[estimate]} \n")


@r_function
def Anova(
    mod: Any,
    *,
    type: int | str = "II",
    test_statistic: str | None = None,
    error_estimate: str = "pearson",
    white_adjust: bool | str = False,
    vcov_: Any = None,
    singular_ok: bool | None = None,
    test: str | None = None,
) -> AnovaTable:
    """Type II or type III tests of the terms of a fit. Those of type III depend on the contrasts.

    R: `car::Anova`. Not supported: `error`, several responses, `error.df`. For a glm, `test_statistic` (or
    `test`) is "LR", "Wald" or "F". `white_adjust` and `vcov_` give Wald tests with another covariance.

    >>> r.Anova(r.lm("mpg ~ wt * factor(am)", r.data("mtcars")))["Sum Sq"].round(3).tolist()
    [442.577, 0.002, 90.312, 188.008]
    """
    fit = one_fit(mod, "Anova")
    kind = {"2": "II", "3": "III"}.get(str(type)) or match_arg(type, ("II", "III"), "type")
    if kind == "II" and not fit.terms.terms:
        warn("The model has only an intercept, so the test is of type III.")
        kind = "III"
    if not (kind == "II" if singular_ok is None else singular_ok):
        check_not_aliased(fit)
    covariance, statistic = given_covariance(fit, vcov_, white_adjust), test_statistic or test
    with np.errstate(all="ignore"):
        if not isinstance(fit, GeneralizedLinearModel):
            match_arg(statistic or "F", ("F",), "test_statistic")
            return _linear(fit, kind, covariance)
        statistic = match_arg(statistic or "LR", ("LR", "Wald", "F"), "test_statistic")
        estimate = match_arg(error_estimate, list(_ESTIMATES), "error_estimate")
        return _generalized(fit, kind, covariance, statistic, estimate)
