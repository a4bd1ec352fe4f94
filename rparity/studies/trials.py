"""Fit every candidate to every training set, and predict the rows that go with it."""

import math
import warnings
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from rparity.arrays import Bools, Floats
from rparity.base.vectors import Factor, to_factor
from rparity.errors import InputError
from rparity.formula.evaluate import evaluate_text
from rparity.formula.syntax import function_name
from rparity.generics import summary
from rparity.inference.repetition import repeat
from rparity.models.lm import LinearModel
from rparity.studies.candidates import Candidate, Candidates
from rparity.studies.failures import Failure, failure_from
from rparity.studies.losses import Loss, sample_variance
from rparity.studies.methods import Fitted
from rparity.studies.nested import nested_polynomials
from rparity.studies.rows import Rows, predicted_codes
from rparity.studies.side_stream import side_stream

# With fewer training sets than this, workers are kept busy by giving each fit to one of them.
_FEW_SPLITS = 8


class Split(NamedTuple):
    """`rows()` gives the rows to fit and those to predict, only when they are needed."""

    where: str
    rows: Callable[[], tuple[Rows, pd.DataFrame]]


class Training(NamedTuple):
    """How a fit does on its own rows. The last two are for least squares."""

    train_error: float = math.nan
    train_var: float = math.nan
    adj_r_squared: float = math.nan
    residual_ms: float = math.nan


class Outcome(NamedTuple):
    """What one split gives: for each candidate, a row of predictions and an item of `training`."""

    predicted: Floats
    training: list[Training]
    failures: list[Failure]


class Trials:
    """The fits of a study. Given a `loss`, each is also scored on its training rows."""

    def __init__(self, candidates: Candidates, levels: tuple[str, ...] | None, loss: Loss | None) -> None:
        self.candidates, self.levels, self.loss = candidates, levels, loss
        self.polynomials = nested_polynomials(candidates) if levels is None else None

    def run(self, splits: Sequence[Split], n_jobs: int | None, label: str) -> list[Outcome]:
        everyone = range(len(self.candidates.each))
        is_shared = self.polynomials or len(splits) >= _FEW_SPLITS
        groups = [everyone] if is_shared else [everyone[at : at + 1] for at in everyone]
        tasks = [(split, group) for split in splits for group in groups]
        with side_stream():
            parts = repeat(self, tasks, n_jobs, label=label, seeded=self.candidates.method.own != "lm")
        return [_joined(parts[at : at + len(groups)]) for at in range(0, len(parts), len(groups))]

    def __call__(self, task: tuple[Split, range]) -> Outcome:
        split, group = task
        train, test = split.rows()
        if self.polynomials and (found := self.polynomials.fit(train, test, self.loss is not None)):
            predicted, fitted = found
            pairs = [] if fitted is None else zip(fitted, self.polynomials.degrees, strict=True)
            return Outcome(predicted, [self._of_polynomial(train, *pair) for pair in pairs], [])
        return _joined([self._refit(at, split.where, train, test) for at in group])

    def _refit(self, at: int, where: str, train: Rows, test: pd.DataFrame) -> Outcome:
        candidate = self.candidates.each[at]
        try:
            fitted = self.candidates.fit(candidate, train.table)
            predicted, reason = (
                self._predict(fitted, candidate, test) if len(test.index) else (np.empty(0), "")
            )
            own = self._predict(fitted, candidate, train.table)[0] if self.loss else None
        except Exception as error:  # A method may be anyone's, and raise anything.
            return Outcome(np.full((1, len(test)), np.nan), [Training()], [failure_from(error, at, where)])
        is_lost = np.isnan(predicted)
        failures = [Failure(at, where, test.index[is_lost].tolist(), reason)] if is_lost.any() else []
        return Outcome(predicted[None], [] if own is None else [self._of_fit(train, own, fitted)], failures)

    def _predict(self, fitted: Fitted, candidate: Candidate, table: pd.DataFrame) -> tuple[Floats, str]:
        """The predictions, and why some may be missing."""
        try:
            predicted = predicted_codes(fitted.predict(table), self.levels, len(table.index))
        except InputError:
            is_new, reason = _new_levels(fitted, candidate, table)
            if not is_new.any():
                raise
            predicted = np.full(len(table), np.nan)
            if not is_new.all():
                predicted[~is_new] = self._predict(fitted, candidate, table[~is_new])[0]
            return predicted, reason
        if self.candidates.method.own == "loess":
            return predicted, 'loess() predicts only within its training range, unless surface="direct".'
        return predicted, "The prediction is missing or infinite."

    def _scored(self, train: Rows, fitted: Floats) -> Training:
        assert self.loss is not None
        spread = sample_variance(fitted) if self.levels is None else math.nan
        return Training(self.loss.error(train.observed, fitted), spread)

    def _of_fit(self, train: Rows, own: Floats, fitted: Fitted) -> Training:
        scores = self._scored(train, own)
        if not isinstance(fit := fitted.fit, LinearModel) or not fit.df_residual:
            return scores
        with warnings.catch_warnings(
            action="ignore"
        ):  # Its warnings are about the tests, which are not used.
            return scores._replace(adj_r_squared=summary(fit).adj_r_squared, residual_ms=fit.dispersion)

    def _of_polynomial(self, train: Rows, own: Floats, degree: int) -> Training:
        scores, residuals = self._scored(train, own), train.observed - own
        df, total = len(own) - degree - 1, sample_variance(train.observed)
        if not (df and total):
            return scores
        mean_square = float(residuals @ residuals) / df
        return scores._replace(
            adj_r_squared=1 - mean_square / total if degree else 0.0, residual_ms=mean_square
        )


def _joined(parts: Sequence[Outcome]) -> Outcome:
    if len(parts) == 1:
        return parts[0]
    return Outcome(
        np.vstack([part.predicted for part in parts]),
        [one for part in parts for one in part.training],
        [one for part in parts for one in part.failures],
    )


def _new_levels(fitted: Fitted, candidate: Candidate, table: pd.DataFrame) -> tuple[Bools, str]:
    """The rows that have a level which the fit has not seen, and a sentence about one of them."""
    is_new, reason, frame = np.zeros(len(table), dtype=bool), "", fitted.frame
    if frame is None:
        return is_new, reason
    for at in frame.terms.predictors:
        known, label = frame.values[at], frame.terms.variable_labels[at]
        # On other rows, cut() would find other breaks.
        if isinstance(known, Factor) and function_name(frame.terms.variables[at]) != "cut":
            factor = to_factor(evaluate_text(label, table, candidate.variables))
            if (rows := (factor.with_levels(known.levels).codes < 0) & (factor.codes >= 0)).any():
                level = factor.levels[factor.codes[rows.argmax()]]
                is_new, reason = is_new | rows, f"The training rows lack the level {level!r} of `{label}`."
    return is_new, reason
