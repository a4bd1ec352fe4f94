"""The bias, variance and mean squared error of estimators, by simulation."""

import functools
import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from rparity.arguments import never_entered, r_function, whole_number
from rparity.arrays import Floats
from rparity.base.vectors import as_floats
from rparity.errors import ArgumentError, InputError
from rparity.formula.scope import snapshot
from rparity.generics import frozen
from rparity.inference.repetition import repeat
from rparity.studies.bias_variance import MOST_REPS
from rparity.studies.failures import Failure, Failures, failure_from
from rparity.studies.losses import mean_with_se
from rparity.studies.side_stream import side_stream
from rparity.studies.study import Study

# Samples are drawn in batches of about this many numbers, and a worker is handed at most a block of them.
_BATCH_NUMBERS, _BLOCKS = 4_000_000, 32
_COLUMNS = ["bias", "variance", "mse", "bias_se", "variance_se", "mse_se"]


@frozen
class EstimatorBias(Study):
    """`values[estimator, sample, parameter]` estimate the `truth`, whose `parameters` are named."""

    values: Floats
    truth: Floats
    parameters: tuple[str, ...]

    @property
    def estimates(self) -> pd.DataFrame:
        """A row for each sample, and a column for each row of the table."""
        by_sample = np.hstack(list(self.values))
        return pd.DataFrame(by_sample, index=pd.RangeIndex(1, len(by_sample) + 1), columns=self.table.index)

    @property
    def best(self) -> str:
        """The estimator with the least mean squared error, summed over the parameters."""
        totals = self.table["mse"].to_numpy().reshape(len(self.values), -1).sum(axis=1)
        return str(self.failed.labels[int(np.nanargmin(totals))])


@r_function
def estimator_bias(
    estimators: Mapping[str, Callable[[Any], Any]],
    draw: Callable[..., Any],
    truth: Any,
    reps: int = 2000,
    *,
    n: int | None = None,
    n_jobs: int | None = None,
) -> EstimatorBias:
    """Apply each estimator to the same `reps` samples, and compare the estimates with the `truth`.

    R has no counterpart. `draw()` gives a sample, or `draw(n)` if `n` is given. `truth` is a number, or a
    list or dict of several that are estimated together.

    >>> r.set_seed(1)
    >>> r.estimator_bias({"mean": np.mean, "median": np.median}, draw=r.rnorm, n=9, truth=0, reps=500).best
    'mean'
    """
    if not isinstance(estimators, Mapping) or not estimators or not all(map(callable, estimators.values())):
        raise ArgumentError('`estimators` must map names to functions of a sample, as in {"mean": np.mean}.')
    if not callable(draw):
        raise ArgumentError("`draw` must be a function that draws a sample, such as `lambda: r.rnorm(10)`.")
    reps, (target, parameters) = whole_number(reps, "reps", 2, MOST_REPS), _parameters(truth)
    sampler = draw if n is None else functools.partial(draw, whole_number(n, "n", 1))
    apply = functools.partial(_estimates, list(estimators.values()), len(target))
    blocks, done = list[tuple[Floats, list[Failure]]](), 0
    while done < reps:
        samples = [snapshot(_first_sample(sampler))]
        count = min(reps - done, max(_BATCH_NUMBERS // max(getattr(samples[0], "size", 1000), 100), 4))
        samples += [snapshot(sampler()) for _ in range(count - 1)]
        step = math.ceil(count / _BLOCKS)
        tasks = [(done + at, samples[at : at + step]) for at in range(0, count, step)]
        with side_stream():
            blocks += repeat(apply, tasks, n_jobs, label="estimator_bias", seeded=True)
        done += count
    values, names = np.concatenate([block for block, _ in blocks], axis=1), list(map(str, estimators))
    labels = pd.Index(names, name="estimator")
    failures = Failures([one for _, own in blocks for one in own], labels, names, "estimate")
    failures.report(has_results=not np.isnan(values).all())
    index = (
        labels
        if len(target) == 1
        else pd.MultiIndex.from_product([names, parameters], names=["estimator", "parameter"])
    )
    rows = [_summary(column - true) for own in values for column, true in zip(own.T, target, strict=True)]
    table = pd.DataFrame(rows, index=index, columns=_COLUMNS)
    subject = f"{len(names)} estimator{'s' * (len(names) > 1)}"
    return EstimatorBias(
        table, subject, f"{reps:,} simulated samples", failures, 0, values, target, parameters
    )


def _first_sample(sampler: Callable[[], Any]) -> Any:
    try:
        return sampler()
    except TypeError as error:
        if never_entered(error):
            raise ArgumentError("`draw` must take no argument or, if `n` is given, only that.") from None
        raise


def _parameters(truth: Any) -> tuple[Floats, tuple[str, ...]]:
    named = dict(truth.items()) if isinstance(truth, Mapping | pd.Series) else None
    values = np.array(as_floats(truth if named is None else list(named.values()), "truth")).ravel()
    if not len(values) or not np.isfinite(values).all():
        raise InputError("`truth` must be the finite number, or numbers, that the estimators aim at.")
    return values, tuple(map(str, named or range(1, len(values) + 1)))


def _estimates(
    estimators: Sequence[Callable[[Any], Any]], width: int, task: tuple[int, Sequence[Any]]
) -> tuple[Floats, list[Failure]]:
    start, samples = task
    values, failures = np.full((len(estimators), len(samples), width), np.nan), []
    for place, sample in enumerate(samples):
        for at, estimator in enumerate(estimators):
            try:
                values[at, place] = _checked(estimator(snapshot(sample)), width)
            except Exception as error:  # An estimator is anyone's, and may raise anything.
                failures.append(failure_from(error, at, f"draw {start + place + 1}"))
    return values, failures


def _checked(estimate: Any, width: int) -> Any:
    if width == 1 and isinstance(estimate, float) and math.isfinite(estimate):
        return estimate
    values = as_floats(estimate, "the estimate").ravel()
    if len(values) != width:
        raise InputError(f"The estimator gave {len(values)} numbers, but `truth` has {width}.")
    if not np.isfinite(values).all():
        raise InputError("The estimate is missing or infinite.")
    return values


def _summary(errors: Floats) -> list[float]:
    errors = errors[~np.isnan(errors)]
    with np.errstate(all="ignore"):
        bias = mean_with_se(errors)
        parts = [bias, mean_with_se(np.square(errors - bias.value)), mean_with_se(np.square(errors))]
    return [*(part.value for part in parts), *(part.se for part in parts)]
