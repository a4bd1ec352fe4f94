"""The parts of the expected error, from many fits' predictions at the same points.

Predictions have a row for each fit and a column for each point, with `nan` where there is none.
"""

import math
from collections.abc import Callable
from statistics import NormalDist

import numpy as np

from rparity.arrays import Bools, Floats
from rparity.studies.losses import Estimate, Loss, jackknife_se, sample_variance

_GROUPS = 20
# The user's loss is averaged over this many quantiles of the normal noise.
_QUANTILES = 200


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


def loss_parts(predicted: Floats, truth: Floats, noise: Floats, drawn: int, loss: Loss) -> list[Estimate]:
    """The same for any loss (James, 2003): the steps from the truth to the mean fit, and on to each fit."""
    is_used = (~np.isnan(predicted)).sum(axis=0) > 1
    if not is_used.any():
        return [Estimate(math.nan, math.nan)] * 4
    predicted, shifts = predicted[:, is_used], _standard_noise() if noise.any() else np.zeros(1)
    responses = truth[is_used, None] + np.sqrt(noise[is_used, None]) * shifts

    def expected(fit: Floats) -> Floats:
        risks, is_known = np.full(len(fit), np.nan), ~np.isnan(fit)
        if is_known.any():
            losses = loss.losses(responses[is_known].ravel(), fit[is_known].repeat(len(shifts)))
            risks[is_known] = losses.reshape(-1, len(shifts)).mean(axis=1) if len(losses) > 1 else losses
        return risks

    of_truth, of_fits = expected(truth[is_used]), np.array([expected(fit) for fit in predicted])

    def parts(kept: Bools) -> Floats:
        counted = kept[:, None] | np.isnan(predicted[kept]).all(axis=0)
        mean_fit, error = (np.nanmean(own, axis=0, where=counted) for own in (predicted, of_fits))
        of_mean = expected(mean_fit)
        return np.array([of_mean - of_truth, error - of_mean, of_truth, error])

    return _jackknifed(parts, len(predicted), drawn)


def _standard_noise() -> Floats:
    """Equally likely values, whose variance is exactly 1."""
    values = np.array([NormalDist().inv_cdf((at + 0.5) / _QUANTILES) for at in range(_QUANTILES)])
    values /= values.std()
    return values


def class_parts(predicted: Floats, chances: Floats, drawn: int, loss: Loss) -> list[Estimate]:
    """The effects of bias and of variance on the error rate (James, 2003), the Bayes rate, and their sum.

    Bias is what the fits' most common vote loses against the best class, and variance is what a single fit
    loses against that vote.
    """
    is_used = (~np.isnan(predicted)).any(axis=0)
    if not is_used.any():
        return [Estimate(math.nan, math.nan)] * 4
    predicted, chances = predicted[:, is_used], chances[is_used]
    is_vote = predicted[:, :, None] == np.arange(chances.shape[1])
    all_votes, risks = is_vote.sum(axis=0), chances @ loss.of_classes()
    bayes = risks.min(axis=1)

    def parts(kept: Bools) -> Floats:
        votes = all_votes - is_vote[~kept].sum(axis=0)
        votes = np.where(votes.any(axis=1, keepdims=True), votes, all_votes)
        is_top = votes == votes.max(axis=1, keepdims=True)
        error, of_vote = ((own * risks).sum(axis=1) / own.sum(axis=1) for own in (votes, is_top))
        return np.array([of_vote - bayes, error - of_vote, bayes, error])

    return _jackknifed(parts, len(predicted), drawn)


def _jackknifed(parts: Callable[[Bools], Floats], fits: int, drawn: int) -> list[Estimate]:
    """`parts(kept)` has the four parts at each point, from the fits that are kept."""
    errors = jackknife_se(lambda kept: parts(kept).mean(axis=1), fits, _GROUPS)
    errors[2] = 0  # The noise depends on no fit, whatever rounding says.
    by_point = parts(np.ones(fits, dtype=bool))
    return [_estimate(values, se, drawn) for values, se in zip(by_point, errors, strict=True)]
