"""The families of a generalized linear model: a link, a variance function and, unless quasi, a likelihood."""

import functools
import math
from collections.abc import Callable
from typing import Any

import numpy as np

from rparity.arguments import r_function
from rparity.arrays import Floats
from rparity.base.vectors import as_floats
from rparity.errors import ArgumentError, InputError, did_you_mean
from rparity.generics import Result, frozen
from rparity.models import variances
from rparity.models.links import Link, as_link
from rparity.models.variances import VARIANCES, Likelihood, Variance


@frozen
class Family(Result):
    """R's family object. `dispersion` is 1 if it is known, and `nan` if it is estimated."""

    family: str
    curve: Link
    spread: Variance
    likelihood: Likelihood | None = None
    dispersion: float = math.nan

    @property
    def link(self) -> str:
        return self.curve.name

    @property
    def is_binomial(self) -> bool:
        return self.family in ("binomial", "quasibinomial")

    @functools.cached_property
    def slope_is_variance(self) -> bool:
        """Whether the link is the canonical one, with no constant factor."""
        return (self.link, self.spread.name) in (
            ("logit", "mu(1-mu)"),
            ("log", "mu"),
            ("identity", "constant"),
        )

    @property
    def is_least_squares(self) -> bool:
        return self.link == "identity" and self.spread.name == "constant"

    def allows(self, eta: Floats, mean: Floats) -> bool:
        """Whether these values are in range. The usual links see to that themselves."""
        curve, spread = self.curve, self.spread
        return bool(
            (spread.low <= curve.low or spread.low < mean.min())
            and (curve.high <= spread.high or mean.max() < spread.high)
            and not (curve.needs_positive and eta.min() <= 0)
        )

    @np.errstate(all="ignore")
    def linkfun(self, mu: Any) -> Floats:
        return self.curve.linkfun(as_floats(mu, "mu"))

    @np.errstate(all="ignore")
    def linkinv(self, eta: Any) -> Floats:
        return self._mean_and_slope(eta)[0].copy()

    @np.errstate(all="ignore")
    def mu_eta(self, eta: Any) -> Floats:
        return self._mean_and_slope(eta)[1]

    def _mean_and_slope(self, eta: Any) -> list[Floats]:
        values = as_floats(eta, "eta")
        return [part.reshape(values.shape) for part in self.curve.mean_and_slope(values.ravel())]

    @np.errstate(all="ignore")
    def variance(self, mu: Any) -> Floats:
        return self.spread.function(as_floats(mu, "mu"))

    @np.errstate(all="ignore")
    def dev_resids(self, y: Any, mu: Any, wt: Any) -> Floats:
        return 2 * as_floats(wt, "wt") * self.spread.half_deviance(as_floats(y, "y"), as_floats(mu, "mu"))


@r_function
def gaussian(link: str | Link = "identity") -> Family:
    """The family for a constant variance.

    R: `stats::gaussian`.

    >>> r.gaussian().link
    'identity'
    """
    return Family("gaussian", as_link(link), VARIANCES["constant"], variances.normal_likelihood)


@r_function
def binomial(link: str | Link = "logit") -> Family:
    """The family for successes and failures.

    R: `stats::binomial`.

    >>> r.binomial("probit").linkinv([0])
    array([0.5])
    """
    return Family("binomial", as_link(link), VARIANCES["mu(1-mu)"], variances.binomial_likelihood, 1.0)


@r_function
def poisson(link: str | Link = "log") -> Family:
    """The family for counts.

    R: `stats::poisson`.

    >>> r.poisson().variance([3])
    array([3.])
    """
    return Family("poisson", as_link(link), VARIANCES["mu"], variances.poisson_likelihood, 1.0)


@r_function
def Gamma(link: str | Link = "inverse") -> Family:
    """The family for positive values with a constant coefficient of variation.

    R: `stats::Gamma`.

    >>> r.Gamma().linkfun([4])
    array([0.25])
    """
    return Family("Gamma", as_link(link), VARIANCES["mu^2"], variances.gamma_likelihood)


@r_function
def inverse_gaussian(link: str | Link = "1/mu^2") -> Family:
    """The family for positive values whose variance grows with the cube of the mean.

    R: `stats::inverse.gaussian`.

    >>> r.inverse_gaussian().variance([2])
    array([8.])
    """
    return Family("inverse.gaussian", as_link(link), VARIANCES["mu^3"], variances.wald_likelihood)


@r_function
def quasibinomial(link: str | Link = "logit") -> Family:
    """The binomial family with an estimated dispersion.

    R: `stats::quasibinomial`.

    >>> r.quasibinomial().dispersion
    nan
    """
    return Family("quasibinomial", as_link(link), VARIANCES["mu(1-mu)"])


@r_function
def quasipoisson(link: str | Link = "log") -> Family:
    """The Poisson family with an estimated dispersion.

    R: `stats::quasipoisson`.

    >>> r.quasipoisson().link
    'log'
    """
    return Family("quasipoisson", as_link(link), VARIANCES["mu"])


@r_function
def quasi(link: str | Link = "identity", variance: str = "constant") -> Family:
    """A family from a link and a variance: "constant", "mu(1-mu)", "mu", "mu^2" or "mu^3".

    R: `stats::quasi`. Not supported: a variance given as a list of functions.

    >>> r.quasi("log", "mu^2").variance([3])
    array([9.])
    """
    name = str(variance).replace(" ", "")
    if name not in VARIANCES:
        raise InputError(f"`variance` must be one of {', '.join(VARIANCES)}, not {variance!r}.")
    return Family("quasi", as_link(link), VARIANCES[name])


_FAMILIES: dict[str, Callable[[], Family]] = {
    make.__name__: make
    for make in (gaussian, binomial, poisson, Gamma, inverse_gaussian, quasibinomial, quasipoisson, quasi)
}


def as_family(family: Any) -> Family:
    """A family, from itself, its function or its name."""
    if isinstance(family, str):
        if (name := family.replace(".", "_")) not in _FAMILIES:
            hint = did_you_mean(name, _FAMILIES)
            raise InputError(f"`family` must be one of {', '.join(_FAMILIES)}, not {family!r}.{hint}")
        family = _FAMILIES[name]
    if callable(family) and family in _FAMILIES.values():
        family = family()
    if not isinstance(family, Family):
        raise ArgumentError(
            f"`family` must be a family such as r.binomial, not a {type(family).__name__}. "
            "It is the second argument of glm(), so pass the data as `data=`."
        )
    return family
