"""What every study's result has, and the choice of the best of its settings."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rparity import generics
from rparity.arrays import Array, Floats
from rparity.base.frames import row_numbers
from rparity.generics import Result, as_method, frozen
from rparity.inference.broom.table import one_row
from rparity.studies.candidates import Candidates
from rparity.studies.failures import Failures
from rparity.studies.trials import Outcome


@frozen
class Study(Result):
    """`subject` says what was studied, and `design` how. `deleted` rows had missing values."""

    table: pd.DataFrame
    subject: str
    design: str
    failed: Failures
    deleted: int

    plot = as_method(generics.plot)

    @property
    def failures(self) -> pd.DataFrame:
        """Each fit that failed, and each that could not predict some `rows`, with its setting."""
        return self.failed.table()


@generics.tidy.register(Study)
def _tidy(study: Study) -> pd.DataFrame:
    return study.table.reset_index().set_axis(row_numbers(len(study.table)))


def reported_failures(candidates: Candidates, outcomes: Iterable[Outcome], errors: Array) -> Failures:
    """The failures among these outcomes, once the user has been told of them."""
    each = [failure for outcome in outcomes for failure in outcome.failures]
    failures = Failures(each, candidates.index, [one.title for one in candidates.each])
    failures.report(has_results=not np.isnan(errors).all())
    return failures


class Choice(NamedTuple):
    """The setting with the least error, and the simplest within a standard error of it."""

    best: Any
    best_1se: Any
    rises: bool
    """Whether larger values of the setting are more flexible."""


def choose(labels: "pd.Index[Any]", errors: Floats, se: Floats, flexibility: Floats, lost: Array) -> Choice:
    """A setting that has `lost` more predictions than another was spared hard rows, so cannot win."""
    is_known, values = ~np.isnan(errors), labels.tolist()
    if not is_known.any():
        return Choice(None, None, True)
    eligible = np.flatnonzero(is_known & (lost == lost[is_known].min()))
    rises = True
    if labels.dtype.kind in "iuf":
        # The setting orders the models exactly, and the measured flexibility only tells which way.
        both = is_known & ~np.isnan(flexibility)
        order = flexibility[both][np.argsort(labels[both])]
        rises = bool(
            (np.arange(len(order)) - (len(order) - 1) / 2) @ np.argsort(np.argsort(order, stable=True)) >= 0
        )
        flexibility = np.array(values) * (1 if rises else -1)
    best = eligible[np.lexsort((flexibility[eligible], errors[eligible]))[0]]
    near = eligible[errors[eligible] <= errors[best] + np.nan_to_num(se[best])]
    return Choice(values[best], values[near[flexibility[near].argmin()]], rises)


@frozen
class Comparison(Study):
    """A study with a row for each setting."""

    choice: Choice

    @property
    def best(self) -> Any:
        """The setting with the least test error."""
        return self.choice.best

    @property
    def best_1se(self) -> Any:
        """The least flexible setting whose error is within one standard error of the least."""
        return self.choice.best_1se


@generics.glance.register(Comparison)
def _glance(study: Comparison) -> pd.DataFrame:
    return one_row({"best": study.best, "best_1se": study.best_1se, "failures": len(study.failed.each)})
