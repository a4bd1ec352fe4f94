"""Families with a non-centrality parameter, `ncp`, on `scipy.stats`."""

from abc import abstractmethod
from typing import Any

import numpy as np

from rparity.distributions.family import Family
from rparity.distributions.piecewise import Real, patch, select


def scipy_family(name: str) -> Any:
    from scipy import stats

    return getattr(stats, name)


class Noncentral(Family):
    """The parameters are those of the central family, and then `ncp`."""

    central: Family

    @abstractmethod
    def compute(self, method: str, x: Real, *parameters: Any, **_: Any) -> Real:
        """What SciPy's method of this name gives."""

    def _compute(self, method: str, central: Any, x: Real, *parameters: Real) -> Real:
        return select(
            parameters[-1] == 0,
            lambda *given: central(*given[:-1]),
            lambda *given: self.compute(method, *given),
            x,
            *parameters,
        )

    def support(self, *parameters: Real) -> tuple[Real, Real]:
        return self.central.support(*parameters[:-1])

    def density(self, x: Real, *parameters: Real) -> Real:
        return self._compute("pdf", self.central.density, x, *parameters)

    def log_density(self, x: Real, *parameters: Real) -> Real:
        logs = np.log(self.density(x, *parameters))
        return patch(logs, parameters[-1] == 0, self.central.log_density, x, *parameters[:-1])

    def edge_log_density(self, x: Real, *parameters: Real) -> Real:
        # At 0, only the first term of the Poisson mixture counts.
        return self.central.edge_log_density(x, *parameters[:-1]) - parameters[-1] / 2

    def tail(self, x: Real, lower: bool, *parameters: Real) -> Real:
        method = "cdf" if lower else "sf"
        return self._compute(method, lambda x, *rest: self.central.tail(x, lower, *rest), x, *parameters)

    def far_log_tail(self, x: Real, lower: bool, *parameters: Real) -> Real:
        logs = np.log(self.tail(x, lower, *parameters))
        return patch(logs, parameters[-1] == 0, self.central.far_log_tail, x, lower, *parameters[:-1])

    def quantile(self, p: Real, lower: bool, *parameters: Real) -> Real:
        method = "ppf" if lower else "isf"
        return self._compute(method, lambda p, *rest: self.central.quantile(p, lower, *rest), p, *parameters)
