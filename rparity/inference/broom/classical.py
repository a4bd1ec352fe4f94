"""`tidy`, `glance` and `augment` of the classical tests."""

import numpy as np
import pandas as pd

from rparity.base.tables import Table
from rparity.generics import augment, glance, tidy
from rparity.inference.broom.table import one_row, tidy_table
from rparity.inference.htest.counts import ChiSquaredTest
from rparity.inference.htest.multiple import PairwiseTests
from rparity.inference.htest.result import HTest


def _estimates(test: HTest) -> dict[str, float]:
    values = list(test.estimates.values())
    if len(values) == 1:
        return {"estimate": values[0]}
    numbered = {f"estimate{number}": value for number, value in enumerate(values, 1)}
    return {"estimate": values[0] - values[1], **numbered} if test.method.endswith("t-test") else numbered


@tidy.register(HTest)
@glance.register(HTest)
def _test(test: HTest) -> pd.DataFrame:
    parameters = test.parameters
    several = {name.replace("denom", "den").replace(" ", "."): value for name, value in parameters.items()}
    low, high = test.interval or (None, None)
    return one_row(
        {
            **_estimates(test),
            **(several if len(parameters) > 1 else {}),
            "statistic": next(iter(test.statistics.values()), None),
            "p.value": test.p_value,
            "parameter": next(iter(parameters.values())) if len(parameters) == 1 else None,
            "conf.low": low,
            "conf.high": high,
            "method": test.method,
            "alternative": test.alternative,
        }
    )


@tidy.register(PairwiseTests)
def _pairs(tests: PairwiseTests) -> pd.DataFrame:
    rows, columns = np.nonzero(~np.isnan(tests.triangle))
    return tidy_table(
        {
            "group1": [tests.levels[row + 1] for row in rows.tolist()],
            "group2": [tests.levels[column] for column in columns.tolist()],
            "p.value": tests.triangle[rows, columns],
        }
    )


@augment.register(ChiSquaredTest)
@np.errstate(all="ignore")
def _cells(test: ChiSquaredTest) -> pd.DataFrame:
    counts = test.observed
    observed = np.asarray(counts)
    if not isinstance(counts, Table):
        axes = getattr(counts, "axes", None) or [range(1, size + 1) for size in observed.shape]
        counts = Table(observed, tuple(tuple(map(str, axis)) for axis in axes), ("",) * observed.ndim)
    columns = {".observed": observed, ".prop": observed / observed.sum()}
    if observed.ndim == 2:
        columns[".row.prop"] = observed / observed.sum(axis=1, keepdims=True)
        columns[".col.prop"] = observed / observed.sum(axis=0)
    columns |= {".expected": test.expected, ".resid": test.residuals, ".std.resid": test.stdres}
    cells: pd.DataFrame = counts.as_data_frame().iloc[:, :-1]
    return cells.assign(**{name: np.asarray(values).flatten("F") for name, values in columns.items()})
