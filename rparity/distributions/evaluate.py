"""The `d`, `p` and `q` functions of any family: ends of the support, limiting cases and invalid input."""

from collections.abc import Callable
from typing import Any

import numpy as np

from rparity.distributions.counts import tabulated
from rparity.distributions.family import Family
from rparity.distributions.piecewise import Real, choose, patch, select
from rparity.distributions.recycling import Values, elementwise
from rparity.errors import warn
from rparity.layout.missing import NAN

# R's allowance for rounding in a number that should be whole.
_WHOLE = 1e-7


def is_whole(x: Real) -> Any:
    return abs(x - np.rint(x)) <= 1e-9 * np.maximum(abs(x), 1.0)


class _Function:
    """One call. Its blocks may run in other threads, so it gathers its warnings and gives them at the end."""

    argument: str

    def __init__(self, family: Family, log: bool, lower: bool = True) -> None:
        self.family, self.log, self.lower = family, bool(log), bool(lower)
        self.warnings: set[str] = set()

    def __call__(self, *given: Any) -> Values:
        values = elementwise(self._anywhere, (self.argument, *self.family.parameters), given)
        for message in self.warnings:
            warn(message)
        return values

    @np.errstate(all="ignore")
    def _anywhere(self, x: Real, *parameters: Real) -> Real:
        return select(self.family.is_regular(*parameters), self.regular, self._irregular, x, *parameters)

    def _irregular(self, x: Real, *parameters: Real) -> Real:
        atom = self.family.atom(*parameters) + np.zeros(np.shape(x))[()]
        point = self.keep_ends(x, atom, *self.family.support(*parameters))
        values = choose(np.isnan(atom), NAN, self.at_atom(x, point))
        for given in (*parameters, x):
            values = choose(np.isnan(given), given, values)
            atom = choose(np.isnan(given), 0.0, atom)
        if np.isnan(atom).any():
            self.warnings.add(f"NaNs produced: {self.family.requirement}.")
        return values

    def regular(self, x: Real, *parameters: Real) -> Real:
        raise NotImplementedError

    def at_atom(self, x: Real, atom: Real) -> Real:
        """The value for a distribution that has all its mass at one point."""
        raise NotImplementedError

    def keep_ends(self, x: Real, atom: Real, low: Real, high: Real) -> Real:
        """The point to use, so that a limit of distributions has their values at the ends."""
        return atom

    def _scaled(self, x: Real, value: Real) -> Real:
        """A plain density or probability on the scale asked for, but missing where `x` is."""
        return choose(x != x, x, np.log(value) if self.log else value)


class Density(_Function):
    argument = "x"

    def regular(self, x: Real, *parameters: Real) -> Real:
        low, high = self.family.support(*parameters)
        inside: Callable[..., Real] = self.family.log_density if self.log else self.family.density
        if not self.family.is_discrete:
            return patch(inside(x, *parameters), ~((low < x) & (x < high)), self._outside, x, *parameters)
        counts = np.rint(x)
        counts = patch(counts, abs(x - counts) > 0, self._nearly_whole, x)
        is_inside = (low < counts) & (counts < high)
        values = tabulated(inside, choose(is_inside, counts, 1.0), *parameters)
        return patch(values, ~is_inside, self._outside, counts, *parameters)

    def _nearly_whole(self, x: Real) -> Real:
        if not np.all(is_whole(x)):
            self.warnings.add("`x` has a value that is not a whole number, so its probability is 0.")
        return choose(is_whole(x) & (x > 0), np.rint(x), -1.0)

    def _outside(self, x: Real, *parameters: Real) -> Real:
        edge = self.family.edge_log_density if self.log else self.family.edge_density
        low, high = self.family.support(*parameters)
        return patch(self._scaled(x, 0.0), ((x == low) | (x == high)) & np.isfinite(x), edge, x, *parameters)

    def at_atom(self, x: Real, atom: Real) -> Real:
        return self._scaled(x, choose(x - atom == 0, 1.0 if self.family.is_discrete else np.inf, 0.0))


class Probability(_Function):
    argument = "q"

    def regular(self, x: Real, *parameters: Real) -> Real:
        low, high = self.family.support(*parameters)
        tail: Callable[..., Real] = self.family.log_tail if self.log else self.family.tail
        if self.family.is_discrete:
            x = choose(x < 0, x, np.floor(x + _WHOLE))
            is_inside = (low <= x) & (x < high)
            values = tabulated(tail, choose(is_inside, x, 0.0), self.lower, *parameters)
        else:
            is_inside, values = (low < x) & (x < high), tail(x, self.lower, *parameters)
        return patch(values, ~is_inside, self.at_atom, x, high)

    def at_atom(self, x: Real, atom: Real) -> Real:
        return self._scaled(x, choose((x >= atom) == self.lower, 1.0, 0.0))

    def keep_ends(self, x: Real, atom: Real, low: Real, high: Real) -> Real:
        return atom if self.family.is_discrete else choose(x == low, high, atom)


class Quantile(_Function):
    argument = "p"

    def __init__(self, family: Family, log: bool, lower: bool) -> None:
        super().__init__(family, log, lower)
        self._never, self._always = (-np.inf, 0.0) if log else (0.0, 1.0)

    def regular(self, p: Real, *parameters: Real) -> Real:
        inside: Callable[..., Real] = self.family.log_quantile if self.log else self.family.guarded_quantile
        return select(
            (self._never < p) & (p < self._always), inside, self._outside, p, self.lower, *parameters
        )

    def _outside(self, p: Real, lower: bool, *parameters: Real) -> Real:
        return self.at_atom(p, self.keep_ends(p, np.nan, *self.family.support(*parameters)))

    def keep_ends(self, x: Real, atom: Real, low: Real, high: Real) -> Real:
        never, always = (low, high) if self.lower else (high, low)
        return choose(x == self._always, always, choose(x == self._never, never, atom))

    def at_atom(self, x: Real, atom: Real) -> Real:
        is_invalid = (x < self._never) | (x > self._always)
        if is_invalid.any():
            span = "at most 0 with `log_p`" if self.log else "between 0 and 1"
            self.warnings.add(f"NaNs produced: `p` must be {span}.")
        return choose(is_invalid, NAN, choose(x != x, x, atom))
