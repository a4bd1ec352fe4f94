"""Tests of proportions: by the chi-squared approximation, and exactly."""

import bisect
import math
from typing import Any

import numpy as np
from scipy import special

from rparity.arguments import one_number, r_function
from rparity.arrays import Floats, Ints
from rparity.distributions.tails import chisq_upper
from rparity.errors import InputError
from rparity.inference.htest.counts import MOST_COUNT, Counts, pearson_statistic
from rparity.inference.htest.hypotheses import level_of, normal_p, side_of, sided_interval, tail_share
from rparity.inference.htest.result import HTest
from rparity.inference.htest.samples import data_name, numbers, typed_names
from rparity.numerics.contingency import AS_LIKELY


def _successes_and_trials(x: Any, n: Any) -> tuple[Floats, Floats]:
    if n is None:
        counts = Counts(x).values
        if counts.shape[-1] != 2:
            raise InputError("Give `n`, or let `x` have two columns: the successes and the failures.")
        counts = counts.reshape(-1, 2)
        return counts[:, 0], counts.sum(axis=1)
    successes, trials = numbers(x, "x"), numbers(n, "n")
    if len(successes) != len(trials):
        raise InputError(f"The lengths must be equal, but `x` has {len(successes)}, `n` has {len(trials)}.")
    return successes, trials


def _complete_groups(successes: Floats, trials: Floats) -> Ints:
    groups = np.isfinite(successes + trials).nonzero()[0]
    if not len(groups):
        raise InputError("There is no group with both its successes and its trials.")
    if (trials <= 0).any() or (successes < 0).any() or (successes > trials).any():
        raise InputError("Each group needs at least one trial, and from 0 to that many successes.")
    return groups


def _null_proportions(p: Any, count: int) -> Floats:
    nulls = numbers(p, "p")
    if len(nulls) != count:
        raise InputError(f"`p` must have one probability for each of {count} groups, not {len(nulls)}.")
    if not (nulls.min() > 0 and nulls.max() < 1):
        raise InputError("The probabilities `p` must lie strictly between 0 and 1.")
    return nulls


def _score_limit(share: float, trials: float, z: float) -> float:
    """One end of Wilson's interval."""
    if not 0 < share < 1 and (share <= 0) == (z < 0):
        return float(share > 0)
    margin = z * math.sqrt(max(share * (1 - share) / trials + (z / (2 * trials)) ** 2, 0))
    return (share + z * z / (2 * trials) + margin) / (1 + z * z / trials)


def _prop_name(x: Any, n: Any, p: Any, count: int) -> str:
    names = typed_names("prop_test", x=x, n=n, p=p)
    name = names[0] if n is None else f"{names[0]} out of {names[1]}"
    if count == 1:
        return f"{name}, null probability {'0.5' if p is None else names[2]}"
    return name if p is None else f"{name}, null probabilities {names[2]}"


@r_function
def prop_test(
    x: Any,
    n: Any = None,
    p: Any = None,
    alternative: str = "two.sided",
    conf_level: float = 0.95,
    correct: bool = True,
) -> HTest:
    """Test that the proportions of `x` successes in `n` trials are equal, or that they equal `p`.

    R: `stats::prop.test`.

    >>> round(r.prop_test([34, 21], [60, 58]).p_value, 5)
    0.04108
    """
    side, level = side_of(alternative), level_of(conf_level)
    successes, trials = _successes_and_trials(x, n)
    groups = _complete_groups(successes, trials)
    count, given = len(groups), None if p is None else _null_proportions(p, len(trials))[groups]
    successes, trials = successes[groups], trials[groups]
    shares, nulls = successes / trials, np.array([0.5]) if given is None and count == 1 else given
    correction, z = 0.5 if correct and count <= 2 else 0.0, -float(special.ndtri(tail_share(side, level)))
    interval = None
    if nulls is not None and count == 1:
        share, size = shares.item(), trials.item()
        lead, correction = share - nulls.item(), min(correction, abs(successes.item() - size * nulls.item()))
        low, high = (_score_limit(share + sign * correction / size, size, sign * z) for sign in (-1, 1))
        interval = sided_interval(side, low, high, least=0.0, most=1.0)
    elif nulls is None and count == 2:
        lead, step = shares[0] - shares[1], 1 / trials[0] + 1 / trials[1]
        correction = min(correction, abs(lead) / step)
        margin = z * math.sqrt((shares * (1 - shares) / trials).sum()) + correction * step
        interval = sided_interval(side, max(lead - margin, -1), min(lead + margin, 1), -1.0, 1.0)
    else:
        side = "two.sided"
    chance = successes.sum() / trials.sum() if nulls is None else nulls
    observed, expected = (
        np.array([successes, trials - successes]),
        np.array([trials * chance, trials * (1 - chance)]),
    )
    statistic, df = pearson_statistic(observed, expected, correction), count - (nulls is None)
    if side == "two.sided":
        p_value = float(chisq_upper(statistic, df))
    else:
        p_value = normal_p(side, math.copysign(math.sqrt(statistic), lead))
    kind = (
        "proportions test"
        if count == 1
        else f"test for {'equality of' if nulls is None else 'given'} proportions"
    )
    names = ["p"] if count == 1 else [f"prop {group + 1}" for group in groups.tolist()]
    return HTest(
        f"{count}-sample {kind} {'with' if correction else 'without'} continuity correction",
        _prop_name(x, n, p, count),
        p_value,
        statistics={"X-squared": statistic},
        parameters={"df": df},
        estimates=dict(zip(names, shares.tolist(), strict=True)),
        null_values={} if nulls is None else dict(zip(names, nulls.tolist(), strict=True)),
        alternative=side,
        interval=interval,
        conf_level=level,
    )


def _all_alike(n: int, p: float) -> float:
    """p^n, as the first term of the beta series, so that halfway values such as 0.015625 round as R's do."""
    return min(math.exp(n * math.log(p) + math.log(n)) / n, 1.0) if p else 0.0


def _at_least(x: int, n: int, p: float) -> float:
    if not 0 < x < n:
        return _all_alike(n, p) if x == n else float(x <= 0)
    return float(special.betainc(x, n - x + 1, p))


def _at_most(x: int, n: int, p: float) -> float:
    if x == 0 and p >= 0.5:
        return _all_alike(n, 1 - p)
    return float(special.betaincc(x + 1, n - x, p) if 0 <= x < n else x >= n)


def _no_more_likely(x: int, n: int, p: float) -> float:
    """The probability of all outcomes that are at most as likely as `x`."""
    if x == n * p:
        return 1.0
    if p in (0, 1):
        return 0.0
    log_odds = math.log(p / (1 - p))

    def is_extreme(k: int) -> bool:
        return (k - x) * log_odds + (factorials - (math.lgamma(k + 1) + math.lgamma(n - k + 1))) <= AS_LIKELY

    factorials = math.lgamma(x + 1) + math.lgamma(n - x + 1)
    if x < n * p:
        low, high = x, bisect.bisect_left(range(n + 1), True, math.ceil(n * p), key=is_extreme)
    else:
        low, high = n - bisect.bisect_left(range(n, -1, -1), True, n - math.floor(n * p), key=is_extreme), x
    return min(_at_most(low, n, p) + _at_least(high, n, p), 1.0)


def _binomial_counts(x: Any, n: Any) -> tuple[int, int]:
    counts = numbers(x, "x").tolist()
    if len(counts) != (2 if n is None else 1):
        raise InputError("Give one number `x` with `n`, or the successes and the failures as `x` alone.")
    successes, trials = counts[0], sum(counts) if n is None else one_number(n, "n")
    in_range = 0 <= successes <= trials and 1 <= trials <= MOST_COUNT
    if not in_range or max(abs(count - round(count)) for count in (successes, trials)) > 1e-7:
        raise InputError(
            f"The trials must be a whole number from 1 to {MOST_COUNT:,}, and the successes one from 0 to "
            f"that; not {successes:g} successes in {trials:g} trials."
        )
    return round(successes), round(trials)


@r_function
def binom_test(
    x: Any, n: Any = None, p: float = 0.5, alternative: str = "two.sided", conf_level: float = 0.95
) -> HTest:
    """Test a probability of success exactly, with the interval of Clopper and Pearson.

    R: `stats::binom.test`.

    >>> round(r.binom_test(9, 31, p=0.45).p_value, 4)
    0.1027
    """
    side, level, p = side_of(alternative), level_of(conf_level), one_number(p, "p", 0, 1)
    successes, trials = _binomial_counts(x, n)
    p_value = {"two.sided": _no_more_likely, "less": _at_most, "greater": _at_least}[side](
        successes, trials, p
    )
    tail, failures = tail_share(side, level), trials - successes
    low = special.betaincinv(successes, failures + 1, tail) if successes else 0.0
    high = special.betainccinv(successes + 1, failures, tail) if failures else 1.0
    return HTest(
        "Exact binomial test",
        data_name("binom_test", x=x) if n is None else data_name("binom_test", x=x, n=n),
        p_value,
        statistics={"number of successes": successes},
        parameters={"number of trials": trials},
        estimates={"probability of success": successes / trials},
        null_values={"probability of success": p},
        alternative=side,
        interval=sided_interval(side, low, high, 0.0, 1.0),
        conf_level=level,
    )
