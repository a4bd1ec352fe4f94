"""`tidy` and `glance` of the tables that test terms, compare models or compare means."""

import re

import numpy as np
import pandas as pd

from rparity.arrays import Floats
from rparity.base.anova_table import AnovaTable
from rparity.generics import glance, summary, tidy
from rparity.inference.aov_summary import AovSummary
from rparity.inference.broom.table import one_row, tidy_table
from rparity.inference.tukey import TukeyDifferences
from rparity.models.aov import AnalysisOfVariance

_NAMES = {
    "Df": "df",
    "Res.Df": "df.residual",
    "Resid. Df": "df.residual",
    "Sum Sq": "sumsq",
    "Sum of Sq": "sumsq",
    "Mean Sq": "meansq",
    "RSS": "rss",
    "Deviance": "deviance",
    "Resid. Dev": "residual.deviance",
    **dict.fromkeys(("F", "F value", "F values", "Chisq", "LR Chisq"), "statistic"),
}
_MODEL = re.compile(r"^Model +\d+: (.*(?:\n +.*)*)", re.MULTILINE)


def anova_columns(table: AnovaTable) -> dict[str, Floats]:
    """The table's columns under broom's names."""
    names = [
        "p.value" if name.startswith("Pr(") else _NAMES.get(name, name.replace(" ", "."))
        for name in table.columns.tolist()
    ]
    return dict(zip(names, table.to_numpy().T, strict=True))


@tidy.register(AnovaTable)
def _table(table: AnovaTable) -> pd.DataFrame:
    # The rows of a comparison are only numbered: its heading has their formulas.
    models = [re.sub(r" *\n +", " ", text) for text in _MODEL.findall("\n".join(table.heading))]
    terms = models if len(models) == len(table) else [str(row) for row in table.index.tolist()]
    return tidy_table({"term": terms, **anova_columns(table)})


@glance.register(AnovaTable)
def _last_model(table: AnovaTable) -> pd.DataFrame:
    columns = anova_columns(table)
    if "df.residual" in columns:
        deviances, row = (
            columns.get("rss", columns.get("residual.deviance")),
            np.argmin(columns["df.residual"]),
        )
        deviance = None if deviances is None else deviances[row]
        return one_row({"deviance": deviance, "df.residual": columns["df.residual"][row]})
    if len(table) and table.index[-1] == "Residuals":
        return one_row({"deviance": columns["sumsq"][-1], "df.residual": columns["df"][-1]})
    return tidy_table({})


@tidy.register(AovSummary)
def _aov_summary(result: AovSummary) -> pd.DataFrame:
    return _table(result.table)


@tidy.register(AnalysisOfVariance)
def _aov(fit: AnalysisOfVariance, intercept: bool = False) -> pd.DataFrame:
    return _table(summary(fit, intercept=intercept).table)


@tidy.register(TukeyDifferences)
def _differences(result: TukeyDifferences) -> pd.DataFrame:
    tables = result.tables
    values = np.vstack([table.to_numpy() for table in tables.values()])
    return tidy_table(
        {
            "term": [term for term, table in tables.items() for _ in range(len(table))],
            "contrast": [pair for table in tables.values() for pair in table.index.tolist()],
            "null.value": np.zeros(len(values)),
            **dict(zip(("estimate", "conf.low", "conf.high", "adj.p.value"), values.T, strict=True)),
        }
    )
