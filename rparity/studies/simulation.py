"""Data sets drawn from a known truth."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rparity.arguments import whole_number
from rparity.arrays import Floats
from rparity.base.frames import as_frame, is_table, row_numbers
from rparity.base.labelled import frame_of
from rparity.base.vectors import Factor, as_vector, to_python
from rparity.distributions.stream import current_stream
from rparity.errors import ArgumentError, InputError
from rparity.formula.syntax import Name, function_name, variable_names
from rparity.studies.candidates import Candidates
from rparity.studies.rows import Rows
from rparity.studies.side_stream import side_stream
from rparity.studies.truth import OfRows, probabilities

# Where `at` is not given, the points are drawn: this many, or for one predictor these quantiles of a pool.
_POINTS, _QUANTILES, _POOL = 1000, 200, 10_000
_NOT_PREDICTORS = (".", "T", "F", "pi")


class Points(NamedTuple):
    """Rows of predictors. `array` is the vector or the matrix that they were given as."""

    table: pd.DataFrame
    array: Any = None


class Population:
    """Predictors, fixed or drawn, and a response that is the truth plus normal noise, or else a class."""

    def __init__(
        self, candidates: Candidates, truth: Any, x: Any, n: Any, sigma: Any, env: Mapping[str, Any] | None
    ) -> None:
        self.response, self.names = _response_name(candidates), _predictor_names(candidates)
        self.varied = candidates.name if candidates.name in candidates.names else None
        self.truth = OfRows(truth, "truth", env)
        self.sigma = None if sigma is None else OfRows(sigma, "sigma", env)
        if sigma is None and not candidates.method.can_classify(candidates.first.settings):
            raise ArgumentError("A numeric response needs `sigma`, the standard deviation of its noise.")
        if sigma is not None and candidates.method.is_classifier:
            raise ArgumentError("For classes, `truth` gives the probabilities, and there is no `sigma`.")
        if callable(x) and n is None:
            raise ArgumentError("When `x` is a function, `n` must say how many rows it is to draw.")
        self.x, self.fixed = x, None if callable(x) else self.points(x, "x")
        self.size = len(self.fixed.table) if self.fixed and n is None else whole_number(n, "n", 1, 10**8)
        if self.fixed and len(self.fixed.table) != self.size:
            raise InputError(
                f"`n` is {self.size}, but the fixed design `x` has {len(self.fixed.table)} rows."
            )
        self.at_fixed = self.fixed and self.expected(self.fixed)

    def points(self, given: Any, argument: str) -> Points:
        if is_table(given):
            points = Points(as_frame(given, argument).copy(deep=False))
        else:
            values = to_python(as_vector(given, argument)).copy()
            columns = list(values.T) if values.ndim == 2 else [values]
            points = Points(
                frame_of(self._column_names(len(columns), argument), columns, row_numbers(len(values))),
                values,
            )
        if not len(points.table.index):
            raise InputError(f"`{argument}` has no rows.")
        if self.varied in points.table.columns:
            raise InputError(
                f"`over` names `{self.varied}`, but a column of `{argument}` hides it. Rename one."
            )
        return points

    def _column_names(self, count: int, argument: str) -> list[str]:
        if count == 1 and ("x" in self.names or not self.names):
            return ["x"]
        numbered = [f"x{number}" for number in range(1, count + 1)]
        if set(self.names) <= set(numbered):
            return numbered
        if len(self.names) != count:
            raise InputError(
                f"The formula reads {', '.join(self.names)}, but `{argument}` has {count} unnamed "
                f"column{'s' * (count > 1)}. Give a frame or a dict."
            )
        return self.names

    def expected(self, points: Points) -> tuple[Floats, Floats | None]:
        """The true means and the noise's standard deviations, or the classes' probabilities."""
        values = self.truth(*points)
        if self.sigma is None:
            return probabilities(values), None
        spread = self.sigma(*points)
        if values.ndim > 1 or spread.ndim > 1 or spread.min() < 0:
            raise InputError(
                "`truth` and `sigma` must give one number for each row, and `sigma` none below 0."
            )
        return values, spread

    def chosen_points(self, at: Any) -> Points:
        return self.points(at(self.size) if callable(at) else at, "at")

    def _drawn(self) -> Points:
        points = self.points(self.x(self.size), "x")
        if len(points.table.index) != self.size:
            raise InputError(f"`x` was asked for {self.size} rows, but drew {len(points.table)}.")
        return points

    def draw(self) -> Rows:
        """As a loop in R would: `x`, and then `truth(x) + rnorm(n, sd = sigma)`, or a class by `runif(n)`."""
        points, stream = self.fixed or self._drawn(), current_stream()
        values, spread = self.at_fixed or self.expected(points)
        if spread is not None:
            y = observed = values + spread * stream.normals(self.size)
        else:
            # With two classes, this is `runif(n) < p`.
            above = np.cumsum(values[:, :0:-1], axis=1)
            codes = (stream.uniforms(self.size)[:, None] < above).sum(axis=1)
            y, observed = Factor(codes, class_levels(values)).to_pandas(), codes.astype(float)
        names = map(str, points.table.columns.tolist())
        columns = dict(zip(names, points.table._iter_column_arrays(), strict=True))  # type: ignore[operator]
        columns[self.response] = y
        return Rows(frame_of(list(columns), list(columns.values()), points.table.index), observed)

    def typical_points(self) -> tuple[Points, int]:
        """Points that stand for the distribution of `x`, and the number of draws behind them."""
        if self.fixed:
            return self.fixed, 0
        with side_stream():
            first = self._drawn()
            is_numbers = getattr(first.array, "ndim", 0) == 1 and first.array.dtype.kind in "fiu"
            count = -(-(_POOL if is_numbers else _POINTS) // self.size)
            drawn = [self.x(self.size) for _ in range(count - 1)]
        if first.array is None:
            joined: Any = pd.concat([first.table, *map(as_frame, drawn)])[:_POINTS]
            return Points(joined.set_axis(row_numbers(_POINTS))), _POINTS
        joined = np.concatenate([first.array, *drawn])
        if not is_numbers:
            return self.points(joined[:_POINTS], "x"), _POINTS
        places = ((np.arange(_QUANTILES) + 0.5) * len(joined) / _QUANTILES).astype(int)
        return self.points(np.sort(joined)[places], "x"), len(joined)


def class_levels(chances: Floats) -> tuple[str, ...]:
    return tuple(map(str, range(chances.shape[1])))


def _response_name(candidates: Candidates) -> str:
    node = candidates.first.formula.node.children()[0]
    node = node.children()[-1] if function_name(node) in ("factor", "as.factor") else node
    if not isinstance(node, Name):
        raise InputError(
            'A simulated response needs a bare name, as in "y ~ x". Put any transformation in `truth`.'
        )
    return node.text


def _predictor_names(candidates: Candidates) -> list[str]:
    """The formulas' names, but for those that the caller holds a constant in."""
    names = dict.fromkeys(name for one in candidates.each for name in variable_names(one.formula.predictors))
    open_names = [name for name in names if name not in _NOT_PREDICTORS and name != candidates.name]
    variables = candidates.first.variables
    unknown = [name for name in open_names if name not in variables or name == "x"]
    return unknown or [name for name in open_names if np.size(variables[name]) > 1]
