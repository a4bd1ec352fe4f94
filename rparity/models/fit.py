"""What `lm`, `aov` and `glm` have in common: a design, and coefficients for it."""

import functools
from collections.abc import Callable, Mapping
from typing import Any, ClassVar, NamedTuple

import numpy as np
import pandas as pd
from scipy.linalg import lapack

from rparity import generics
from rparity.arrays import Floats, Ints
from rparity.base.labelled import name_index, named_vector
from rparity.errors import InputError
from rparity.formula.calls import ModelCall
from rparity.formula.coding import LOGICAL_LEVELS
from rparity.formula.design import Design, encode
from rparity.formula.formula import Formula
from rparity.formula.frame import ModelFrame, build_frame
from rparity.formula.tables import frame_table
from rparity.formula.terms import Terms
from rparity.generics import Result, as_method, frozen
from rparity.numerics.least_squares import TOLERANCE, Solution

FRAME_ARGUMENTS = ("subset", "weights", "offset", "na_action")


class QR(NamedTuple):
    """What R's `fit$qr` is used for: the triangle `R` of the kept columns, and their order from 1."""

    R: Floats
    rank: int
    pivot: Ints
    tol: float


@frozen
class FormulaFit(Result):
    """A fit to a design. `settings` holds the call's arguments, but for the formula and the data."""

    call: ModelCall
    settings: Mapping[str, Any]
    design: Design

    fitter: ClassVar[Callable[..., "FormulaFit"]]
    """Fits again: `fitter(call, formula, data, variables, settings)`."""
    argument_order: ClassVar[tuple[str, ...]] = (
        *("formula", "data", "subset", "weights", "na_action"),
        *("singular_ok", "contrasts", "offset", "tol"),
    )

    summary = as_method(generics.summary)
    anova = as_method(generics.anova)
    predict = as_method(generics.predict)
    coef = as_method(generics.coef)
    fitted = as_method(generics.fitted)
    vcov = as_method(generics.vcov)
    confint = as_method(generics.confint)
    plot = as_method(generics.plot)

    @property
    def frame(self) -> ModelFrame:
        return self.design.frame

    @property
    def terms(self) -> Terms:
        return self.design.spec.terms

    @property
    def formula(self) -> Formula:
        return self.terms.formula

    @property
    def model(self) -> pd.DataFrame:
        return frame_table(self.frame)

    @property
    def assign(self) -> Ints:
        return np.array(self.design.spec.assign, dtype=np.int64)

    @property
    def xlevels(self) -> dict[str, list[str]]:
        frame, levels = self.frame, self.design.spec.levels
        is_logical = {
            name: isinstance(value, np.ndarray)
            for name, value in zip(self.terms.variable_names, frame.values, strict=True)
        }
        return {
            name: list(own) for name, own in levels.items() if own != LOGICAL_LEVELS or not is_logical[name]
        }

    @property
    def contrasts(self) -> dict[str, Any] | None:
        used = self.design.spec.contrasts
        return {
            name: given if isinstance(given, str) else given.copy() for name, given in used.items()
        } or None

    @property
    def offset(self) -> Floats | None:
        return None if self.frame.offset is None else self.frame.offset.copy()

    @property
    def na_action(self) -> "pd.Series[int] | None":
        """The numbers of the rows that were left out for missing values, by their labels."""
        if not (omitted := self.frame.omitted):
            return None
        places = np.flatnonzero(~omitted.is_complete)
        return named_vector(places + 1, omitted.labels[places])

    @functools.cached_property
    def row_count(self) -> int:
        """The number of rows with a positive weight."""
        weights = self.frame.weights
        return self.design.shape[0] if weights is None else int(np.count_nonzero(weights))


@frozen
class LinearFit(FormulaFit):
    """A fit with one linear predictor. `solution` is that of its last weighted least-squares step."""

    solution: Solution

    @property
    def dispersion(self) -> float:
        """The factor of the unscaled covariance: the residual variance, or 1 for a binomial."""
        raise NotImplementedError

    @property
    def has_fixed_dispersion(self) -> bool:
        """Whether the dispersion is known, not estimated, so that tests use z and chi-squared."""
        return False

    @property
    def solve_weights(self) -> Floats | None:
        """The weights of the least-squares problem that `solution` solves."""
        return self.frame.weights

    @property
    def solve_response(self) -> Floats:
        """The response of that problem, without the offset."""
        raise NotImplementedError

    @property
    def tolerance(self) -> float:
        """The part of its length below which a column is aliased."""
        return float(self.settings.get("tol", TOLERANCE))

    @property
    def fitted_array(self) -> Floats:
        """The fitted values, unlabelled. Never write to them."""
        raise NotImplementedError

    def _labelled(self, values: Floats) -> "pd.Series[float]":
        return named_vector(values.copy(), self.frame.labels.view())

    @property
    def fitted_values(self) -> "pd.Series[float]":
        return self._labelled(self.fitted_array)

    @property
    def residuals(self) -> "pd.Series[float]":
        return self._labelled(self.residuals_of("working"))

    def residuals_of(self, kind: str) -> Floats:
        """The "deviance", "pearson", "working" or "response" residuals, unlabelled. Never write to them."""
        raise NotImplementedError

    @property
    def rank(self) -> int:
        return len(self.solution.kept)

    @property
    def df_residual(self) -> int:
        return self.row_count - len(self.solution.kept)

    @property
    def kept_names(self) -> list[str]:
        """The names of the coefficients that are not aliased."""
        names = self.design.spec.names
        return [names[column] for column in self.solution.kept.tolist()]

    @property
    def coefficients(self) -> "pd.Series[float]":
        return named_vector(self.solution.spread(self.solution.estimates), name_index(self.design.spec.names))

    @property
    def qr(self) -> QR:
        kept = self.solution.kept
        order = np.concatenate([kept, np.setdiff1d(np.arange(self.design.shape[1]), kept)])
        return QR(self.solution.factor.copy(), self.rank, order + 1, self.tolerance)

    @property
    def effects(self) -> "pd.Series[float]":
        """The response, rotated by the QR of the whole design."""
        response, weights = self.solve_response, self.solve_weights
        roots = np.ones(len(response)) if weights is None else np.sqrt(weights)
        rotated = (response * roots)[roots > 0, None]
        if self.rank:
            reflectors, scales = lapack.dgeqrf(
                (self.design.matrix()[:, self.solution.kept] * roots[:, None])[roots > 0]
            )[:2]
            scales[len(rotated) - 1 :] = 0  # R leaves the last row as it is.
            rotated = lapack.dormqr("L", "T", reflectors, scales, rotated, 64)[0]
        return named_vector(rotated[:, 0], name_index([*self.kept_names, *[""] * (len(rotated) - self.rank)]))

    def check_rank(self) -> None:
        """Refuse aliased columns, unless they are `singular_ok`."""
        if not self.settings.get("singular_ok", True) and self.rank < self.design.shape[1]:
            aliased = self.coefficients.index[self.coefficients.isna()]
            raise InputError(f"The fit is singular: the other columns determine {', '.join(aliased)}.")

    def predictor(self, design: Design) -> Floats:
        """The linear predictor of any rows, with their offset."""
        values = design.times(self.solution.spread(self.solution.estimates, 0.0))
        return values if design.frame.offset is None else values + design.frame.offset

    def to_statsmodels(self) -> Any:
        """The same model, fitted by statsmodels."""
        return generics.to_statsmodels(self)


def partial_residuals(fit: FormulaFit, working: Floats) -> pd.DataFrame:
    """Each term's part of the predictor, plus the working residuals."""
    table: pd.DataFrame = generics.predict(fit, type="terms") + fit.frame.by_row(working).to_numpy()[:, None]
    return table


def given_settings(**arguments: Any) -> dict[str, Any]:
    """The arguments that were given."""
    return {name: value for name, value in arguments.items() if value is not None}


def design_for(
    formula: object, data: Any, variables: Mapping[str, Any] | None, settings: Mapping[str, Any]
) -> Design:
    """The design that a fitter's arguments describe."""
    rows = {name: settings[name] for name in FRAME_ARGUMENTS if name in settings}
    return encode(build_frame(formula, data, variables, keep_narrow=True, **rows), settings.get("contrasts"))


@generics.coef.register(LinearFit)
def _coef(fit: LinearFit, complete: bool = True) -> "pd.Series[float]":
    return fit.coefficients if complete else fit.coefficients.iloc[fit.solution.kept]


@generics.nobs.register(FormulaFit)
def _nobs(fit: FormulaFit) -> int:
    return fit.row_count


@generics.df_residual.register(LinearFit)
def _df_residual(fit: LinearFit) -> int:
    return fit.df_residual
