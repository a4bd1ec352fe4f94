"""The choice of a smoothing spline's λ: for given degrees of freedom, or by cross-validation."""

import math

import numpy as np

from rparity.errors import InputError
from rparity.generics import frozen
from rparity.numerics.brent import minimize
from rparity.numerics.smoothing_spline import SplineProblem, inverse_band

_HOPELESS = 1e100
# Nearer to interpolation, a cross-validation score is rounding noise, which could lure the search.
_LEAST_UNUSED = 1e-6


@frozen
class Criterion:
    """What the choice minimises. `within` is the sum of squares among points with the same x."""

    problem: SplineProblem
    within: float
    df: float | None
    leaves_one_out: bool
    df_offset: float
    penalty: float

    def __call__(self, lambda_: float) -> float:
        problem = self.problem
        factor = problem.factor(lambda_)
        inverse = inverse_band(factor)
        if self.df is not None:
            return 3 + (self.df - problem.trace(inverse)) ** 2
        residuals = problem.y - problem.fitted(problem.coefficients(factor))
        if self.leaves_one_out:
            rest = 1 - problem.leverages(inverse)
            if rest.max() < _LEAST_UNUSED:
                return math.nan
            residuals /= rest
            return float((residuals * problem.weights) @ residuals / len(residuals))
        unused = 1 - (self.df_offset + self.penalty * problem.trace(inverse)) / problem.total_weight
        if abs(unused) < _LEAST_UNUSED:
            return math.nan
        squares = self.within + (residuals * problem.weights) @ residuals
        return float(squares / problem.total_weight / (unused * unused))

    @np.errstate(all="ignore")
    def search(self, low: float, high: float, tol: float, eps: float, most: int) -> tuple[float, float, int]:
        """The best `spar`, λ and the number of trials. As in R, λ is that of the last trial."""
        last = math.nan

        def at(spar: float) -> float:
            nonlocal last
            try:
                value = self(lambda_ := self.problem.lambda_at(spar))
            except InputError:
                return _HOPELESS
            last = lambda_
            return value if math.isfinite(value) else _HOPELESS

        spar, trials = minimize(at, low, high, tol, eps, most)
        return spar, self.problem.lambda_at(spar) if math.isnan(last) else last, trials
