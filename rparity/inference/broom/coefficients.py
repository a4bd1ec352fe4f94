"""`tidy` of fits and their summaries: a row for each coefficient."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from rparity.arrays import Floats
from rparity.generics import confint, summary, tidy
from rparity.inference.broom.table import tidy_table
from rparity.inference.coeftest import CoefficientTests
from rparity.inference.lm_summary import FitSummary
from rparity.models.fit import LinearFit
from rparity.models.lm import MultipleLinearModel


def coefficient_table(
    names: Sequence[str], tests: Floats, limits: Floats | None = None, exponentiate: bool = False
) -> pd.DataFrame:
    """R's four columns under broom's names, then the limits. Errors stay on the scale of the fit."""
    columns: dict[str, Any] = dict(
        zip(("estimate", "std.error", "statistic", "p.value"), tests.T, strict=True)
    )
    if limits is not None:
        columns["conf.low"], columns["conf.high"] = limits.T
    if exponentiate:
        with np.errstate(over="ignore"):
            for name in columns.keys() & {"estimate", "conf.low", "conf.high"}:
                columns[name] = np.exp(columns[name])
    return tidy_table({"term": list(names), **columns})


def _limits(fit: LinearFit | CoefficientTests, level: float) -> Floats:
    return np.reshape(np.asarray(confint(fit, level=level)), (-1, 2))


@tidy.register(LinearFit)
def _fit(
    fit: LinearFit, conf_int: bool = False, conf_level: float = 0.95, exponentiate: bool = False
) -> pd.DataFrame:
    tests = fit.solution.spread(summary(fit).tests)
    limits = _limits(fit, conf_level) if conf_int else None
    return coefficient_table(fit.design.spec.names, tests, limits, exponentiate)


@tidy.register(FitSummary)
def _summary(
    result: FitSummary, conf_int: bool = False, conf_level: float = 0.95, exponentiate: bool = False
) -> pd.DataFrame:
    limits = _limits(result.fit, conf_level)[result.fit.solution.kept] if conf_int else None
    return coefficient_table(result.fit.kept_names, result.tests, limits, exponentiate)


@tidy.register(CoefficientTests)
def _tests(tests: CoefficientTests, conf_int: bool = False, conf_level: float = 0.95) -> pd.DataFrame:
    limits = _limits(tests, conf_level) if conf_int else None
    return coefficient_table(tests.index.tolist(), tests.to_numpy(), limits)


def by_response(fit: MultipleLinearModel, tables: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """The tables of a fit's responses, one below another, after a column that names them."""
    given = fit.response_names or [""] * len(tables)
    names = [name or f"Y{number}" for number, name in enumerate(given, 1)]
    whole = pd.concat(tables)
    whole.insert(0, "response", np.repeat(names, len(tables[0])))
    return whole.set_axis(pd.RangeIndex(1, len(whole) + 1))


@tidy.register(MultipleLinearModel)
def _several(fit: MultipleLinearModel, conf_int: bool = False, conf_level: float = 0.95) -> pd.DataFrame:
    return by_response(fit, [_fit(one, conf_int, conf_level) for one in fit.fits])
