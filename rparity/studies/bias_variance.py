"""A model's expected test error, split into bias, variance and noise."""

import functools
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rparity.arguments import r_function, whole_number
from rparity.arrays import Bools, Floats
from rparity.distributions.sampling import sample_indexes
from rparity.errors import ArgumentError
from rparity.formula.limits import check_matrix_size
from rparity.generics import frozen
from rparity.studies.candidates import Candidates, candidates_of
from rparity.studies.choice import choose
from rparity.studies.parts import class_parts, squared_parts
from rparity.studies.rows import Rows, prepare, response_label
from rparity.studies.simulation import Population, class_levels
from rparity.studies.study import Comparison, reported_failures
from rparity.studies.trials import Outcome, Split, Trials
from rparity.studies.truth import predictor_columns

# Data sets are drawn and fitted in batches of about this many rows, so that memory stays bounded.
_BATCH_ROWS = 1_000_000
MOST_REPS = 10_000_000
# By whether the response is a class, and whether its truth is known. The noise of data cannot be told apart.
_COLUMNS = {
    (False, True): ("bias2", "variance", "noise", "mse"),
    (False, False): ("bias2_plus_noise", "variance", None, "mse"),
    (True, True): ("bias", "variance", "bayes_rate", "error_rate"),
    (True, False): ("bias_plus_noise", "variance", None, "error_rate"),
}


@frozen
class BiasVariance(Comparison):
    """`predictions[setting, data set, point]` are made `at` rows of predictors, where the mean is `truth`.

    For classes, they are codes and `truth` has a column of probabilities for each. By the bootstrap, `truth`
    is what was observed.
    """

    at: pd.DataFrame
    truth: Floats
    predictions: Floats
    response: str
    is_simulated: bool

    @property
    def parts(self) -> list[str]:
        """The columns that add up to the error, and then that of the error."""
        return [name for name in _COLUMNS[self.truth.ndim > 1, self.is_simulated] if name]


class _Source(NamedTuple):
    """Where data sets come from. `left_out` collects, for each of them, the rows that count."""

    candidates: Candidates
    draw: Callable[[], Rows]
    size: int
    at: pd.DataFrame
    truth: Floats
    noise: Floats | None
    levels: tuple[str, ...] | None
    description: str
    drawn_points: int = 0
    deleted: int = 0
    left_out: list[Bools] | None = None


@r_function
def bias_variance(
    formula: Any,
    *,
    truth: Any = None,
    x: Any = None,
    n: int | None = None,
    sigma: Any = None,
    at: Any = None,
    data: Any = None,
    test: Any = None,
    reps: int = 200,
    over: Mapping[str, Any] | None = None,
    method: Any = None,
    n_jobs: int | None = None,
    env: Mapping[str, Any] | None = None,
    **settings: Any,
) -> BiasVariance:
    """Split the test error into bias, variance and noise, from fits to `reps` data sets.

    R has no counterpart. Give the `truth`, the predictors `x` (fixed, or a function that draws `n` rows) and
    the noise `sigma`; or give `data` to bootstrap. Without `sigma`, `truth` is the probability of a class.

    >>> r.set_seed(1)
    >>> grid = r.seq(0, 6, 0.2)
    >>> r.bias_variance("y ~ poly(x, d)", truth=np.sin, x=grid, sigma=1, over={"d": [1, 3, 9]}).best
    3
    """
    if "loss" in settings:
        raise ArgumentError("bias_variance() takes no `loss`: it splits the squared error or the error rate.")
    reps, candidates = (
        whole_number(reps, "reps", 2, MOST_REPS),
        candidates_of(formula, over, method, settings, env),
    )
    if data is None:
        if truth is None or x is None or test is not None:
            raise ArgumentError("bias_variance() needs `truth` and `x` to simulate, or `data` to bootstrap.")
        source = _simulated(candidates, Population(candidates, truth, x, n, sigma, env), at)
    elif any(value is not None for value in (truth, x, n, sigma, at)):
        raise ArgumentError(
            "With `data`, the study is a bootstrap, and takes no `truth`, `x`, `n`, `sigma` or `at`."
        )
    else:
        source = _resampled(candidates, data, test)
    candidates, is_simulated = source.candidates, data is None
    predictions, outcomes = _predict(source, reps, n_jobs)
    lost = np.isnan(predictions).sum(axis=(1, 2))
    if source.left_out is not None:
        predictions[:, ~np.array(source.left_out)] = np.nan
    estimates = np.array(
        [
            class_parts(own, source.truth, source.drawn_points)
            if source.noise is None
            else squared_parts(own, source.truth, source.noise, source.drawn_points)
            for own in predictions
        ]
    )
    names = _COLUMNS[source.noise is None, is_simulated]
    columns = {
        name + suffix: estimates[:, part, at]
        for at, suffix in enumerate(("", "_se"))
        for part, name in enumerate(names)
        if name
    }
    (errors, se), kind = estimates[:, 3].T, "simulated data sets" if is_simulated else "bootstrap samples"
    return BiasVariance(
        pd.DataFrame(columns, index=candidates.index),
        candidates.description,
        f"{reps:,} {kind} of {source.size:,} rows, {source.description}",
        reported_failures(candidates, outcomes, errors),
        source.deleted,
        candidates.values,
        choose(candidates, errors, se, estimates[:, 1, 0], lost),
        source.at[predictor_columns(candidates, source.at) or source.at.columns],
        source.truth,
        predictions,
        response_label(candidates),
        is_simulated,
    )


def _simulated(candidates: Candidates, population: Population, at: Any) -> _Source:
    points, drawn = population.typical_points() if at is None else (population.chosen_points(at), 0)
    values, spread = population.expected(points)
    noise, levels = (None, class_levels(values)) if spread is None else (spread * spread, None)
    count = len(values)
    description = f"compared at {count:,} point{'s' * (count > 1)}"
    return _Source(
        candidates,
        population.draw,
        population.size,
        points.table,
        np.array(values),
        noise,
        levels,
        description,
        drawn,
    )


def _resampled(candidates: Candidates, data: Any, test: Any) -> _Source:
    """Without a test set, each sample is judged on the rows that it leaves out."""
    prepared = prepare(candidates, data, test)
    train, judged, levels = prepared.train, prepared.test or prepared.train, prepared.levels
    count, left_out = len(train.observed), list[Bools]() if test is None else None

    def draw() -> Rows:
        rows = sample_indexes(count, count, replace=True)
        if left_out is not None:
            left_out.append(np.bincount(rows, minlength=count) == 0)
        return train.take(rows)

    observed = judged.observed
    return _Source(
        prepared.candidates,
        draw,
        count,
        judged.table,
        observed if levels is None else np.eye(len(levels))[observed.astype(int)],
        np.zeros(len(observed)) if levels is None else None,
        levels,
        "compared on the rows that each leaves out"
        if test is None
        else f"compared on {len(observed):,} test rows",
        deleted=prepared.deleted,
        left_out=left_out,
    )


def _predict(source: _Source, reps: int, n_jobs: int | None) -> tuple[Floats, list[Outcome]]:
    """All predictions, and the outcomes that have failures."""
    shape = len(source.candidates.each), reps, len(source.at)
    check_matrix_size(shape[0] * reps, shape[2], "The predictions")
    predictions, troubled = np.empty(shape), []
    trials, step = (
        Trials(source.candidates, source.levels, None),
        max(_BATCH_ROWS // max(source.size, shape[2], 100), 4),
    )
    for start in range(0, reps, step):
        numbers = range(start, min(start + step, reps))
        splits = [
            Split(f"draw {at + 1}", functools.partial(_pair, source.draw(), source.at)) for at in numbers
        ]
        for at, outcome in zip(numbers, trials.run(splits, n_jobs, "bias_variance"), strict=True):
            predictions[:, at] = outcome.predicted
            if outcome.failures:
                troubled.append(outcome._replace(predicted=predictions[:, at]))
    return predictions, troubled


def _pair(train: Rows, test: pd.DataFrame) -> tuple[Rows, pd.DataFrame]:
    return train, test
