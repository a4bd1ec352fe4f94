"""A model's expected test error, split into bias, variance and noise."""

import functools
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rparity.arguments import r_function, whole_number
from rparity.arrays import Array, Bools, Floats
from rparity.distributions.sampling import sample_indexes
from rparity.errors import ArgumentError
from rparity.formula.limits import check_matrix_size
from rparity.generics import frozen
from rparity.studies.candidates import Candidates, candidates_of
from rparity.studies.choice import choose
from rparity.studies.losses import Estimate, Loss
from rparity.studies.parts import class_parts, loss_parts, squared_parts
from rparity.studies.rows import Rows, prepare, response_label
from rparity.studies.simulation import Population, class_levels
from rparity.studies.study import Comparison, reported_failures
from rparity.studies.trials import Outcome, Split, Trials
from rparity.studies.truth import predictor_columns

# Data sets are drawn and fitted in batches of about this many rows, so that memory stays bounded.
_BATCH_ROWS = 1_000_000
MOST_REPS = 10_000_000
# The noise of data cannot be told from the bias, so by the bootstrap the first column holds both.
_SQUARED_COLUMNS = ("bias2", "variance", "noise", "mse")
_CLASS_COLUMNS = ("bias", "variance", "bayes_rate", "error_rate")
_LOSS_COLUMNS = ("bias", "variance", "noise", "error")


@frozen
class BiasVariance(Comparison):
    """`predictions[setting, data set, point]` are made `at` rows of predictors, where the mean is `truth`.

    For classes, they are codes and `truth` has a column of probabilities for each. By the bootstrap, `truth`
    is what was observed. `parts` name the columns that add up to the `measure`, and then its own.
    """

    at: pd.DataFrame
    truth: Floats
    predictions: Floats
    response: str
    is_simulated: bool
    measure: str
    parts: list[str]


class _Source(NamedTuple):
    """Where data sets come from. `left_out` collects, for each of them, the rows that count."""

    candidates: Candidates
    draw: Callable[[], Rows]
    size: int
    at: pd.DataFrame
    truth: Floats
    noise: Floats | None
    levels: tuple[str, ...] | None
    classes: Array | None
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
    loss: Any = None,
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
    reps = whole_number(reps, "reps", 2, MOST_REPS)
    candidates = candidates_of(formula, over, method, settings, env)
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
    candidates, is_simulated, scorer = source.candidates, data is None, Loss(loss, source.classes)
    predictions, outcomes = _predict(source, reps, n_jobs)
    lost = np.isnan(predictions).sum(axis=(1, 2))
    if source.left_out is not None:
        predictions[:, ~np.array(source.left_out)] = np.nan
    estimates = np.array([_parts(own, source, scorer) for own in predictions])
    names = _LOSS_COLUMNS if loss else _CLASS_COLUMNS if source.levels else _SQUARED_COLUMNS
    places = (
        dict(enumerate(names)) if is_simulated else {0: f"{names[0]}_plus_noise", 1: names[1], 3: names[3]}
    )
    columns = {
        name + suffix: estimates[:, place, at]
        for at, suffix in enumerate(("", "_se"))
        for place, name in places.items()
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
        scorer.name,
        list(places.values()),
    )


def _parts(predicted: Floats, source: _Source, loss: Loss) -> list[Estimate]:
    if source.noise is None:
        return class_parts(predicted, source.truth, source.drawn_points, loss)
    if loss.function is None:
        return squared_parts(predicted, source.truth, source.noise, source.drawn_points)
    return loss_parts(predicted, source.truth, source.noise, source.drawn_points, loss)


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
        None if levels is None else np.arange(len(levels)),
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
        prepared.classes,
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
