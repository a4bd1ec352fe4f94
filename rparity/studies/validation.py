"""The cross-validated error of one model."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from rparity.arguments import r_function
from rparity.errors import ArgumentError
from rparity.generics import frozen, glance
from rparity.inference.broom.table import one_row
from rparity.studies.candidates import candidates_of
from rparity.studies.folds import hold_out, pooled
from rparity.studies.leave_one_out import held_out_outcomes
from rparity.studies.losses import Loss
from rparity.studies.rows import prepare
from rparity.studies.study import Study, reported_failures


@frozen
class Validation(Study):
    """`error` is the `measure` over all held-out rows, and `se` comes from its spread between folds."""

    measure: str
    error: float
    se: float


@glance.register(Validation)
def _glance(study: Validation) -> pd.DataFrame:
    return one_row({"error": study.error, "se": study.se, "failures": len(study.failed.each)})


@r_function
def cross_validate(
    formula: Any,
    data: Any,
    folds: Any = 10,
    *,
    method: Any = None,
    loss: Any = None,
    n_jobs: int | None = None,
    env: Mapping[str, Any] | None = None,
    **settings: Any,
) -> Validation:
    """Estimate a model's test error by fitting it without each fold of the rows in turn.

    R has no counterpart. `folds` is their number, "loo" to leave one row out, or each row's fold. `method`
    is `lm` by default, and takes the other `settings`. `loss(observed, predicted)` replaces the error.

    >>> round(r.cross_validate("dist ~ speed", r.data("cars"), folds="loo").error, 2)
    246.41
    """
    prepared = prepare(candidates_of(formula, None, method, settings, env), data)
    candidates, scorer = prepared.candidates, Loss(loss, prepared.classes)
    if len(candidates.each) > 1:
        raise ArgumentError(
            "cross_validate() takes one formula. To compare several, use flexibility_curve()."
        )
    holdout = hold_out(prepared, folds)
    outcomes = held_out_outcomes(prepared, holdout, n_jobs, "cross_validate")
    counts, errors = holdout.fold_errors(scorer, [outcome.predicted[0] for outcome in outcomes])
    return Validation(
        pd.DataFrame({"n": counts, "error": errors}, index=pd.Index(holdout.labels, name="fold")),
        candidates.description,
        holdout.description,
        reported_failures(candidates, outcomes, errors),
        prepared.deleted,
        scorer.name,
        *pooled(counts, errors),
    )
