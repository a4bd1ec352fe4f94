"""The arguments of `glmnet`, checked and turned into a penalty for the solver."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from rparity.arguments import match_arg, one_number, whole_number
from rparity.arrays import Floats
from rparity.base.vectors import as_floats
from rparity.errors import ArgumentError, InputError, did_you_mean
from rparity.models.observations import one_column
from rparity.numerics.penalised import Penalty

_STOPPING_RULES = ("fdev", "devmax", "mnlam", "dfmax")
# These ask R to go on for longer. Our solutions have always converged.
_TOLERANCES = ("thresh", "maxit")
_MOST_LAMBDAS = 100_000


def penalties(values: Any, name: str) -> Floats:
    """Values of lambda, in the order given."""
    lambdas = as_floats(values, name).ravel()
    if not (0 < len(lambdas) <= _MOST_LAMBDAS and lambdas.min() >= 0 and lambdas.max() < math.inf):
        raise InputError(f"`{name}` must hold 1 to {_MOST_LAMBDAS:,} finite numbers that are not negative.")
    return lambdas


def _factors(penalty_factor: Any, exclude: Any, count: int) -> Floats:
    factors = (
        np.ones(count) if penalty_factor is None else one_column(penalty_factor, "penalty_factor").copy()
    )
    if len(factors) != count or not factors.min() >= 0:
        raise InputError(f"`penalty_factor` must hold {count} numbers, one for each column, none negative.")
    for number in () if exclude is None else as_floats(exclude, "exclude").tolist():
        if number == 0:
            raise InputError("`exclude` counts the columns from 1, as in R.")
        factors[whole_number(number, "exclude", 1, count) - 1] = math.inf
    return factors


def _stopping_rules(control: Any) -> dict[str, float]:
    if not isinstance(control, Mapping):
        raise ArgumentError('`control` must be a dict, such as {"dfmax": 10}.')
    known = _STOPPING_RULES + _TOLERANCES
    for key in control.keys() - set(known):
        raise ArgumentError(f"`{key}` is not supported in `control`.{did_you_mean(str(key), known)}")
    values = {key: one_number(value, key, 0) for key, value in control.items() if value is not None}
    return {key: value for key, value in values.items() if key in _STOPPING_RULES}


def checked_penalty(count: int, given: Mapping[str, Any]) -> Penalty:
    """From the arguments of `glmnet`, for `count` columns."""
    if getattr(given["family"], "__name__", given["family"]) != "gaussian":
        match_arg(given["family"], ("gaussian",), "family")
    ratio, lambdas = given["lambda_min_ratio"], given["lambda_"]
    if ratio is not None and (ratio := one_number(ratio, "lambda_min_ratio", 0, 1)) == 1:
        raise InputError("`lambda_min_ratio` must be less than 1.")
    rules = _stopping_rules({key: given[key] for key in ("thresh", "maxit", "dfmax")})
    return Penalty(
        one_number(given["alpha"], "alpha", 0, 1),
        _factors(given["penalty_factor"], given["exclude"], count),
        bool(given["standardize"]),
        bool(given["intercept"]),
        None if lambdas is None else np.sort(penalties(lambdas, "lambda_"))[::-1],
        whole_number(given["nlambda"], "nlambda", 1, _MOST_LAMBDAS),
        ratio,
        **rules | ({} if given["control"] is None else _stopping_rules(given["control"])),
    )
