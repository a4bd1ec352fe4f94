"""The parts of the expected error, from many fits' predictions at the same points.

Predictions have a row for each fit and a column for each point, with `nan` where there is none.
"""

import math

import numpy as np

from rparity.arrays import Floats
from rparity.studies.losses import Estimate, jackknife_se, sample_variance

_GROUPS = 20


def _estimate(by_point: Floats, se: float, drawn: int) -> Estimate:
    """The mean over the points. If they stand for `drawn` random ones, that adds to its error."""
    between = np.nan_to_num(sample_variance(by_point)) / drawn if drawn else 0.0
    return Estimate(float(by_point.mean()), math.sqrt(se * se + between))


def squared_parts(predicted: Floats, truth: Floats, noise: Floats, drawn: int) -> list[Estimate]:
    """The squared bias, the variance, the noise, and their sum."""
    is_known = ~np.isnan(predicted)
    counts = is_known.sum(axis=0)
    if not (is_used := counts > 1).all():
        if not is_used.any():
            return [Estimate(math.nan, math.nan)] * 4
        return squared_parts(predicted[:, is_used], truth[is_used], noise[is_used], drawn)
    with np.errstate(all="ignore"):
        means = np.where(is_known, predicted, 0).sum(axis=0) / counts
        deviations, bias = np.where(is_known, predicted - means, 0), means - truth
        squares = np.square(deviations)
        variance, shares = squares.sum(axis=0) / counts, 1 / (counts * len(counts))
        # Each fit's pull on the two estimates. The fits are independent, so the squares of these add up.
        on_bias, on_variance = (
            deviations @ (2 * bias * shares),
            squares @ shares - is_known @ (variance * shares),
        )
        pulls = (on_bias, on_variance, np.zeros(1), on_bias + on_variance)
        by_point = (bias * bias, variance, noise, bias * bias + variance + noise)
        correction = len(predicted) / (len(predicted) - 1)
        return [
            _estimate(values, math.sqrt(correction * (pull @ pull)), drawn)
            for values, pull in zip(by_point, pulls, strict=True)
        ]


def class_parts(predicted: Floats, chances: Floats, drawn: int) -> list[Estimate]:
    """The effects of bias and of variance on the error rate (James, 2003), the Bayes rate, and their sum.

    Bias is what the fits' most common vote loses against the best class, and variance is what a single fit
    loses against that vote.
    """
    is_used = (~np.isnan(predicted)).any(axis=0)
    if not is_used.any():
        return [Estimate(math.nan, math.nan)] * 4
    predicted, chances = predicted[:, is_used], chances[is_used]
    is_vote = predicted[:, :, None] == np.arange(chances.shape[1])
    all_votes, bayes = is_vote.sum(axis=0), 1 - chances.max(axis=1)

    def parts(votes: Floats) -> Floats:
        votes = np.where(votes.any(axis=1, keepdims=True), votes, all_votes)
        is_top = votes == votes.max(axis=1, keepdims=True)
        error, of_vote = (1 - (own * chances).sum(axis=1) / own.sum(axis=1) for own in (votes, is_top))
        return np.array([of_vote - bayes, error - of_vote, bayes, error])

    errors = jackknife_se(
        lambda kept: parts(all_votes - is_vote[~kept].sum(axis=0)).mean(axis=1), len(predicted), _GROUPS
    )
    errors[2] = 0  # The Bayes rate depends on no fit, whatever rounding says.
    return [_estimate(values, se, drawn) for values, se in zip(parts(all_votes), errors, strict=True)]
