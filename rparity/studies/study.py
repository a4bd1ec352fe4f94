"""What every study's result has."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from rparity import generics
from rparity.arrays import Array
from rparity.base.frames import row_numbers
from rparity.generics import Result, as_method, frozen
from rparity.inference.broom.table import one_row
from rparity.studies.candidates import Candidates
from rparity.studies.choice import Choice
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


@frozen
class Comparison(Study):
    """A study with a row for each of the `settings`."""

    settings: tuple[Any, ...]
    choice: Choice

    @property
    def best(self) -> Any:
        """The setting with the least test error."""
        return self.settings[self.choice.best]

    @property
    def best_1se(self) -> Any:
        """The least flexible setting whose error is within one standard error of the least."""
        return self.settings[self.choice.best_1se]

    @property
    def chosen_labels(self) -> list[Any]:
        """The labels of those two in the table."""
        return self.table.index.take([self.choice.best, self.choice.best_1se]).tolist()


@generics.glance.register(Comparison)
def _glance(study: Comparison) -> pd.DataFrame:
    best, simplest = study.chosen_labels
    return one_row({"best": best, "best_1se": simplest, "failures": len(study.failed.each)})
