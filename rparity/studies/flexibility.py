"""Training and test error along a setting that makes a model more or less flexible."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from rparity.arguments import one_number, r_function
from rparity.errors import ArgumentError
from rparity.generics import frozen
from rparity.studies.candidates import candidates_of
from rparity.studies.choice import choose
from rparity.studies.folds import hold_out
from rparity.studies.leave_one_out import held_out_outcomes
from rparity.studies.losses import Loss, sample_variance
from rparity.studies.rows import Prepared, prepare
from rparity.studies.study import Comparison, reported_failures
from rparity.studies.trials import Split, Trials
from rparity.studies.truth import OfRows, probabilities, truth_on


@frozen
class FlexibilityCurve(Comparison):
    """`noise` is the least `measure` that any model can expect, if known: for classes, the Bayes rate."""

    measure: str
    noise: float | None
    is_classes: bool

    @property
    def bayes_rate(self) -> float | None:
        return self.noise if self.is_classes else None


@r_function
def flexibility_curve(
    formula: Any,
    data: Any,
    over: Mapping[str, Any] | None = None,
    test: Any = None,
    folds: Any = 10,
    *,
    method: Any = None,
    loss: Any = None,
    noise: float | None = None,
    truth: Any = None,
    n_jobs: int | None = None,
    env: Mapping[str, Any] | None = None,
    **settings: Any,
) -> FlexibilityCurve:
    """Training and test error for each value of `over`, or for each of a list of formulas.

    R has no counterpart. Without `test`, all values share the same `folds`. The floor of the error is
    `noise`, or is worked out from `truth`: the true mean, or the true probabilities of classes.

    >>> curve = r.flexibility_curve("mpg ~ poly(hp, d)", r.data("mtcars"), {"d": [1, 2, 3]}, folds="loo")
    >>> curve.best
    2
    """
    if over is None and not isinstance(formula, list | tuple | Mapping):
        raise ArgumentError(
            'flexibility_curve() needs `over`, as in {"degree": range(1, 11)}, or several formulas.'
        )
    prepared = prepare(candidates_of(formula, over, method, settings, env), data, test)
    candidates, train, scorer = prepared.candidates, prepared.train, Loss(loss, prepared.classes)
    floor = _floor(prepared, scorer, noise, truth, env)
    holdout = hold_out(prepared, folds)
    on_all_rows = holdout.splits() if prepared.test else [Split("all rows", lambda: (train, train.table[:0]))]
    whole = Trials(candidates, prepared.levels, scorer).run(on_all_rows, n_jobs, "flexibility_curve")
    parts = [] if prepared.test else held_out_outcomes(prepared, holdout, n_jobs, "flexibility_curve")
    predicted = list(zip(*(outcome.predicted for outcome in parts or whole), strict=True))
    errors, se = np.array([holdout.estimate(scorer, own) for own in predicted]).T
    joined = [np.concatenate(own) for own in predicted]
    train_error, train_var, adj_r_squared, residual_ms = np.array(whole[0].training).T
    columns = {
        "train_error": train_error,
        "test_error": errors,
        "test_se": se,
        "train_var": train_var,
        "test_var": [np.nan if prepared.levels else sample_variance(own) for own in joined],
    }
    if candidates.method.own in ("lm", "aov") or not np.isnan(residual_ms).all():
        columns |= {"adj_r_squared": adj_r_squared, "residual_ms": residual_ms}
    return FlexibilityCurve(
        pd.DataFrame(columns, index=candidates.index),
        candidates.description,
        holdout.description,
        reported_failures(candidates, whole + parts, errors),
        prepared.deleted,
        candidates.values,
        choose(candidates, errors, se, -train_error, np.isnan(joined).sum(axis=1)),
        scorer.name,
        floor,
        prepared.levels is not None,
    )


def _floor(prepared: Prepared, loss: Loss, noise: Any, truth: Any, env: Any) -> float | None:
    """The error of the truth itself, on the rows that are predicted."""
    if truth is None:
        return None if noise is None else one_number(noise, "noise", 0)
    if noise is not None or (prepared.levels and loss.function):
        raise ArgumentError("`truth` cannot be combined with `noise`, nor with a `loss` for classes.")
    rows = prepared.test or prepared.train
    values = truth_on(OfRows(truth, "truth", env), prepared.candidates, rows.table)
    if prepared.levels is None:
        return loss.error(rows.observed, values)
    return float(1 - probabilities(values, prepared.levels).max(axis=1).mean())
