"""Training and test error as the training set grows."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from rparity.arguments import one_number, r_function
from rparity.base.vectors import as_floats
from rparity.distributions.sampling import sample_indexes
from rparity.errors import InputError, RparityError
from rparity.formula.design import encode
from rparity.formula.frame import build_frame
from rparity.generics import frozen
from rparity.studies.candidates import candidates_of
from rparity.studies.folds import hold_out
from rparity.studies.losses import Loss, mean_with_se
from rparity.studies.rows import Prepared, prepare
from rparity.studies.study import Study, reported_failures
from rparity.studies.trials import Trials

_DEFAULT_SIZES = 10


@frozen
class LearningCurve(Study):
    """The table has a row for each size, within each setting if there are several. `noise` is the floor."""

    measure: str
    noise: float | None


@r_function
def learning_curve(
    formula: Any,
    data: Any,
    sizes: Any = None,
    test: Any = None,
    folds: Any = 10,
    *,
    over: Mapping[str, Any] | None = None,
    method: Any = None,
    loss: Any = None,
    noise: float | None = None,
    shuffle: bool = True,
    n_jobs: int | None = None,
    env: Mapping[str, Any] | None = None,
    **settings: Any,
) -> LearningCurve:
    """Training and test error for growing training sets, each of which holds the one before.

    R has no counterpart. `sizes` are numbers of rows (rounded down), or shares of all that there are to train
    on. The rows are taken in a random order, unless `shuffle` is false. `over` gives a curve for each value.

    >>> r.learning_curve("dist ~ speed", r.data("cars"), sizes=[10, 45]).table.columns.tolist()
    ['train_error', 'test_error', 'test_se']
    """
    prepared = prepare(candidates_of(formula, over, method, settings, env), data, test)
    candidates, scorer = prepared.candidates, Loss(loss, prepared.classes)
    floor = None if noise is None else one_number(noise, "noise", 0)
    holdout, count = hold_out(prepared, folds), len(prepared.train.observed)
    most = holdout.training_size
    chosen = _default_sizes(prepared, most) if sizes is None else _given_sizes(sizes, most)
    order = sample_indexes(count, count) if shuffle else np.arange(count)
    splits = [split for size in chosen for split in holdout.splits(order, size)]
    outcomes = Trials(candidates, prepared.levels, scorer).run(splits, n_jobs, "learning_curve")
    rows, step = [], len(splits) // len(chosen)
    for at in range(len(candidates.each)):
        for start in range(0, len(splits), step):
            own = outcomes[start : start + step]
            errors = np.array([outcome.training[at].train_error for outcome in own])
            estimate = holdout.estimate(scorer, [outcome.predicted[at] for outcome in own])
            rows.append((mean_with_se(errors[~np.isnan(errors)]).value, *estimate))
    index: pd.Index[Any] = pd.Index(chosen, name="size")
    if len(candidates.each) > 1:
        index = pd.MultiIndex.from_product([candidates.index, index])
    return LearningCurve(
        pd.DataFrame(rows, index=index, columns=["train_error", "test_error", "test_se"]),
        candidates.description,
        holdout.description,
        reported_failures(candidates, outcomes, np.array(rows)[:, 1]),
        prepared.deleted,
        scorer.name,
        floor,
    )


def _given_sizes(sizes: Any, most: int) -> list[int]:
    values = as_floats(sizes, "sizes").ravel()
    if len(values) and 0 < values.min() < 1 and values.max() <= 1:
        values = np.ceil(values * most - 1e-9)
    if not len(values) or not ((values >= 1) & (values <= most)).all():
        raise InputError(
            f"`sizes` must be numbers from 1 to {most}, the rows that there are to train on, or "
            "shares of them between 0 and 1."
        )
    return sorted(set(values.astype(int).tolist()))


def _default_sizes(prepared: Prepared, most: int) -> list[int]:
    """Even steps, from a size that has rows to spare for the widest design."""
    least = most / _DEFAULT_SIZES
    for one in (prepared.candidates.each[0], prepared.candidates.each[-1]):
        try:
            width = encode(build_frame(one.formula, prepared.train.table, one.variables)).shape[1]
        except RparityError:  # The fits will report it.
            continue
        least = max(least, width + 3)
    return sorted(set(np.rint(np.linspace(min(least, most), most, _DEFAULT_SIZES)).astype(int).tolist()))
