"""Link functions: from the mean to the linear predictor, and back."""

import functools
import math
from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from scipy import special

from rparity.arguments import one_number, r_function
from rparity.arrays import Floats
from rparity.errors import InputError, did_you_mean
from rparity.generics import frozen
from rparity.layout.labels import number_label

Curve: TypeAlias = Callable[[Floats], Floats]

# As in R, means stay this far from the ends of their range, and slopes from zero.
EPSILON = float(np.finfo(np.float64).eps)
_LOGIT_REACH = 30.0
_PROBIT_REACH = -float(special.ndtri(EPSILON))
_CAUCHIT_REACH = 1 / math.tan(math.pi * EPSILON)


@frozen
class Link:
    """A link. `mean_and_slope` gives its inverse, which stays between `low` and `high`, and the slope."""

    name: str
    linkfun: Curve
    mean_and_slope: Callable[[Floats], tuple[Floats, Floats]]
    low: float = -math.inf
    high: float = math.inf
    needs_positive: bool = False

    def __repr__(self) -> str:
        return f"<link {self.name}>"


def _logistic(eta: Floats) -> tuple[Floats, Floats]:
    odds = np.exp(eta)
    far = None if eta.dot(eta) <= _LOGIT_REACH**2 else np.abs(eta) > _LOGIT_REACH
    if far is not None and far.any():
        odds[far] = np.where(eta[far] > 0, 1 / EPSILON, EPSILON)
    total = odds + 1.0
    mean = odds / total
    return mean, mean / total


def _normal(eta: Floats) -> tuple[Floats, Floats]:
    density = np.exp(-0.5 * eta * eta) / math.sqrt(2 * math.pi)
    return special.ndtr(eta.clip(-_PROBIT_REACH, _PROBIT_REACH)), np.maximum(density, EPSILON)


def _cauchit(mean: Floats) -> Floats:
    return np.tan(np.pi * (mean - 0.5))


def _cauchy(eta: Floats) -> tuple[Floats, Floats]:
    mean = np.arctan2(1.0, -eta.clip(-_CAUCHIT_REACH, _CAUCHIT_REACH)) / np.pi
    return mean, np.maximum(1 / (np.pi * (1 + eta * eta)), EPSILON)


def _cloglog(mean: Floats) -> Floats:
    return np.log(-np.log1p(-mean))


def _gumbel(eta: Floats) -> tuple[Floats, Floats]:
    hazard = np.exp(np.minimum(eta, 700.0))
    return (-np.expm1(-hazard)).clip(EPSILON, 1 - EPSILON), np.maximum(hazard * np.exp(-hazard), EPSILON)


def _identity(eta: Floats) -> tuple[Floats, Floats]:
    return eta, np.ones(len(eta))


def _exponential(eta: Floats) -> tuple[Floats, Floats]:
    mean = np.maximum(np.exp(eta), EPSILON)
    return mean, mean


def _square(eta: Floats) -> tuple[Floats, Floats]:
    return eta * eta, 2 * eta


def _reciprocal(eta: Floats) -> tuple[Floats, Floats]:
    mean = 1 / eta
    return mean, -mean * mean


def _inverse_root(eta: Floats) -> tuple[Floats, Floats]:
    mean = 1 / np.sqrt(eta)
    return mean, -0.5 * mean / eta


def _raised(exponent: float, mean: Floats) -> Floats:
    return mean**exponent


def _root(exponent: float, eta: Floats) -> tuple[Floats, Floats]:
    return np.maximum(eta ** (1 / exponent), EPSILON), np.maximum(
        eta ** (1 / exponent - 1) / exponent, EPSILON
    )


_LINKS = {
    link.name: link
    for link in (
        Link("logit", special.logit, _logistic, 0, 1),
        Link("probit", special.ndtri, _normal, 0, 1),
        Link("cauchit", _cauchit, _cauchy, 0, 1),
        Link("cloglog", _cloglog, _gumbel, 0, 1),
        Link("identity", np.positive, _identity),
        Link("log", np.log, _exponential, 0),
        Link("sqrt", np.sqrt, _square, needs_positive=True),
        Link("inverse", np.reciprocal, _reciprocal),
        Link("1/mu^2", functools.partial(_raised, -2.0), _inverse_root, needs_positive=True),
    )
}


def as_link(link: object) -> Link:
    """A link, from its name."""
    if isinstance(link, Link):
        return link
    if not isinstance(link, str) or link not in _LINKS:
        names = ", ".join(f'"{name}"' for name in _LINKS)
        raise InputError(f"`link` must be one of {names}, not {link!r}.{did_you_mean(str(link), _LINKS)}")
    return _LINKS[link]


@r_function
def power(lambda_: float = 1) -> Link:
    """The link that raises the mean to a power. For 0 or less it is the log.

    R: `stats::power`.

    >>> r.quasi(link=r.power(1 / 3)).link
    'mu^0.333'
    """
    exponent = one_number(lambda_, "lambda_")
    if exponent <= 0 or exponent == 1:
        return _LINKS["identity" if exponent == 1 else "log"]
    name = f"mu^{number_label(round(exponent, 3))}"
    return Link(
        name, functools.partial(_raised, exponent), functools.partial(_root, exponent), 0, needs_positive=True
    )
