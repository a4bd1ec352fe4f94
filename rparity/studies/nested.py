"""Polynomials of several degrees in one variable, fitted from a single orthogonal basis."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from rparity.arrays import Floats
from rparity.errors import InputError
from rparity.formula.scope import read_column
from rparity.formula.syntax import Call, Keyword, Name, Node, Number, function_name
from rparity.numerics.least_squares import TOLERANCE
from rparity.numerics.polynomials import OrthogonalBasis, learn_orthogonal
from rparity.studies.candidates import Candidate, Candidates
from rparity.studies.rows import Rows

# A plain power that is this near to the span of the lower ones may be one that lm() drops.
_NEARLY_ALIASED = 100 * TOLERANCE


class Polynomials(NamedTuple):
    """Each candidate's degree in `column`. Powers up to `raw_degree` are also used as they are."""

    column: str
    degrees: list[int]
    raw_degree: int

    def fit(self, train: Rows, test: pd.DataFrame, with_fitted: bool) -> tuple[Floats, Floats | None] | None:
        """Each candidate's predictions and fitted values, as rows; or `None` if refitting might differ."""
        x, new = _numbers(train.table, self.column), _numbers(test, self.column)
        if x is None or new is None:
            return None
        with np.errstate(all="ignore"):
            try:
                basis, values = learn_orthogonal(x, max(self.degrees))
            except InputError:
                return None
            if not basis.is_stable or self._may_alias(basis, x):
                return None
            mean = train.observed.mean()
            # The basis is orthonormal, so a lower degree has the leading coefficients of a higher one.
            is_used = np.arange(values.shape[1]) < np.array(self.degrees)[:, None]
            coefficients = is_used * ((train.observed - mean) @ values)
            predicted = coefficients @ basis.evaluate(new).T + mean
            fitted = coefficients @ values.T + mean if with_fitted else None
        return (predicted, fitted) if np.isfinite(predicted).all() else None

    def _may_alias(self, basis: OrthogonalBasis, x: Floats) -> bool:
        if not self.raw_degree:
            return False
        remainders = np.cumprod(basis.norms[: self.raw_degree + 1])[1:]
        sizes = np.linalg.norm(np.vander(x, self.raw_degree + 1, increasing=True)[:, 1:], axis=0)
        return not (remainders > _NEARLY_ALIASED * sizes).all()


def nested_polynomials(candidates: Candidates) -> Polynomials | None:
    """The short cut, if each candidate is a plain lm() of `1`, `x` or `poly(x, degree)`."""
    if candidates.method.own != "lm" or any(one.settings for one in candidates.each):
        return None
    shapes = [shape for one in candidates.each if (shape := _shape(one))]
    columns = {column for column, _, _ in shapes} - {""}
    if len(shapes) < len(candidates.each) or len(columns) != 1:
        return None
    raw_degree = max(degree * is_raw for _, degree, is_raw in shapes)
    return Polynomials(columns.pop(), [degree for _, degree, _ in shapes], raw_degree)


def _shape(candidate: Candidate) -> tuple[str, int, bool] | None:
    """The variable, the degree, and whether the powers are plain."""
    node = candidate.formula.predictors
    if node == Number(1):
        return "", 0, False
    if isinstance(node, Name):
        return (node.text, 1, True) if node != candidate.formula.response else None
    if not isinstance(node, Call) or function_name(node) != "poly" or "poly" in candidate.variables:
        return None
    match [(name, value) for value, name in node.arguments]:
        case [(None, Name(column)), (None | "degree", given), *rest] if degree := _degree(given, candidate):
            if rest in ([], [("raw", Keyword("TRUE"))]):
                return column, degree, bool(rest)
    return None


def _degree(node: Node | None, candidate: Candidate) -> int | None:
    value = candidate.variables.get(node.text) if isinstance(node, Name) else getattr(node, "value", None)
    is_whole = isinstance(value, int | float | np.integer) and value >= 1 and float(value).is_integer()
    return int(value) if is_whole and value is not None else None


def _numbers(table: pd.DataFrame, column: str) -> Floats | None:
    values = read_column(table, column)
    if type(values) is not np.ndarray or values.dtype.kind not in "fiu":
        return None
    return np.ascontiguousarray(values, dtype=np.float64)
