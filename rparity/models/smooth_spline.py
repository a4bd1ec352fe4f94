"""The cubic smoothing spline."""

import math
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from rparity import generics
from rparity.arguments import one_number, r_function, whole_number
from rparity.arrays import Floats, Ints
from rparity.base.frames import is_table
from rparity.base.labelled import named_vector
from rparity.base.pairing import check_paired
from rparity.base.quantiles import quantile_values
from rparity.base.vectors import as_floats
from rparity.errors import ArgumentError, InputError, did_you_mean, warn
from rparity.formula.calls import ModelCall, argument_node
from rparity.formula.frame import ModelFrame, build_frame
from rparity.formula.replay import replay
from rparity.generics import as_method, frozen
from rparity.models.flexible import FlexibleFit, is_formula, refuse_unused, typed_in_order
from rparity.models.lowess import Curve, finite_points, only_predictor
from rparity.numerics.smoothing_spline import Spline, SplineProblem, default_knot_count, inverse_band
from rparity.numerics.spline_choice import Criterion

_SEARCH = {"low": -1.5, "high": 1.5, "tol": 1e-4, "eps": 2e-8, "maxit": 500}


class Points(NamedTuple):
    """The data, with weights that average 1."""

    x: Floats
    y: Floats
    w: Floats


@frozen
class SmoothSpline(FlexibleFit):
    """A smoothing spline, with R's fields. `x`, `y`, `yin`, `w` and `lev` hold one value per distinct x."""

    call: ModelCall
    frame: ModelFrame | None
    data: Points
    groups: Ints
    spline: Spline
    x: Floats
    y: Floats
    yin: Floats
    w: Floats
    lev: Floats
    cv: bool
    cv_crit: float
    pen_crit: float
    criterion: Criterion
    df: float
    spar: float
    ratio: float
    lambda_: float
    iterations: int
    tol: float

    fitted = as_method(generics.fitted)

    @property
    def n(self) -> int:
        return len(self.groups)

    @property
    def crit(self) -> float:
        with np.errstate(all="ignore"):
            return self.criterion(self.lambda_)

    def at(self, x: Floats, derivative: int = 0) -> Floats:
        extent = self.x[-1] - self.x[0]
        return np.asarray(self.spline((x - self.x[0]) / extent, derivative) / extent**derivative)


@r_function
def smooth_spline(
    x: Any,
    y: Any = None,
    w: Any = None,
    df: float | None = None,
    spar: float | None = None,
    lambda_: float | None = None,
    cv: bool = False,
    all_knots: Any = False,
    nknots: int | Callable[[int], int] | None = None,
    *,
    df_offset: float = 0,
    penalty: float = 1,
    control_spar: Mapping[str, float] | None = None,
    tol: float | None = None,
    data: Any = None,
    subset: Any = None,
    env: Mapping[str, Any] | None = None,
) -> SmoothSpline:
    """Fit a cubic smoothing spline. Without `df`, `spar` or `lambda_`, cross-validation sets its stiffness.

    R: `stats::smooth.spline`. Not supported: `keep.data`, `keep.stuff`, `cv = NA`. `x` may also be a
    formula, followed by its data; then `predict` takes a frame.

    >>> round(r.smooth_spline("dist ~ speed", r.data("cars")).df, 3)
    2.635
    """
    arguments = dict(locals())
    call, frame = typed_in_order(smooth_spline, arguments, list(arguments)), None
    if is_formula(x):
        frame = build_frame(x, y if data is None else data, env, subset=subset, weights=w)
        nodes = {"data" if name == "y" else name: node for name, node in call.arguments.items()}
        call = ModelCall(call.function, nodes | {"x": argument_node("formula", x, None)})
        x, y, w = only_predictor(frame), frame.numeric_response(), frame.weights
    else:
        refuse_unused("smooth_spline", "vectors", data=data, subset=subset)
    if not isinstance(cv, bool | np.bool_):
        raise ArgumentError(f"`cv` must be True (leave one out) or False (generalized), not {cv!r}.")
    if sum(given is not None for given in (df, spar, lambda_)) > 1:
        raise ArgumentError("Give only one of `df`, `spar` and `lambda_`.")
    points = _points(x, y, w)
    groups, distinct, tolerance = _pool(points, tol)
    if cv and len(distinct.x) < len(groups):
        warn("Some x values are tied, so cross-validation leaves out groups of points. cv=False suits ties.")
    scaled = (distinct.x - distinct.x[0]) / (distinct.x[-1] - distinct.x[0])
    problem = SplineProblem.of(scaled, distinct.y, distinct.w, _inner_knots(scaled, all_knots, nknots))
    offset, penalty = one_number(df_offset, "df_offset"), one_number(penalty, "penalty")
    within = float(points.w @ (points.y - distinct.y[groups]) ** 2)
    criterion = Criterion(problem, within, _checked_df(df, len(scaled)), bool(cv), offset, penalty)
    spar, chosen, iterations = _choose(criterion, spar, lambda_, control_spar or {})
    factor = problem.factor(chosen)
    coefficients = problem.coefficients(factor)
    fitted, leverages = problem.fitted(coefficients), problem.leverages(inverse_band(factor))
    residuals, trace = points.y - fitted[groups], leverages.sum()
    with np.errstate(all="ignore"):
        own = (
            np.nan_to_num(leverages[groups] * points.w / distinct.w[groups])
            if cv
            else (offset + penalty * trace) / len(groups)
        )
        score = float(points.w @ (residuals / (1 - own)) ** 2 / points.w.sum())
    return SmoothSpline(
        call, frame, points, groups, Spline(problem.knots, coefficients),
        x=distinct.x, y=fitted, yin=distinct.y, w=distinct.w, lev=leverages,
        cv=bool(cv), cv_crit=score, pen_crit=float(distinct.w @ (distinct.y - fitted) ** 2),
        criterion=criterion, df=float(trace), spar=spar, ratio=problem.ratio if lambda_ is None else math.nan,
        lambda_=chosen, iterations=iterations, tol=tolerance,
    )  # fmt: skip


def _points(x: Any, y: Any, w: Any) -> Points:
    xs, ys = (values.copy() for values in finite_points(x, y))
    if w is None:
        return Points(xs, ys, np.ones(len(xs)))
    check_paired(x=xs if y is None else x, w=w)
    weights = as_floats(w, "w").ravel()
    if not (weights.min() >= 0 and 0 < weights.sum() < math.inf):
        raise InputError("The weights `w` must be finite, not negative and not all zero.")
    return Points(xs, ys, weights * np.count_nonzero(weights) / weights.sum())


def _pool(points: Points, tol: float | None) -> tuple[Ints, Points, float]:
    """Merge the x that round to one multiple of the tolerance: each point's group, and the groups."""
    order = points.x.argsort()
    x = points.x[order]
    if tol is None:
        lower, upper = quantile_values(x, (0.25, 0.75)).tolist()
        tol = 1e-6 * (upper - lower or x[-1] - x[0] or 1)
    if (tol := one_number(tol, "tol", 0)) == 0:
        raise InputError("`tol` must be above 0.")
    bins, is_first = np.rint((x - x.mean()) / tol), np.ones(len(x), dtype=bool)
    is_first[1:] = bins[1:] != bins[:-1]
    groups = np.empty(len(x), dtype=np.intp)
    groups[order] = is_first.cumsum() - 1
    weights, sums = (
        np.asarray(np.bincount(groups, points.w), np.float64),
        np.bincount(groups, points.w * points.y),
    )
    if len(weights) < 4 or np.count_nonzero(weights) < 2:
        raise InputError(
            f"A smoothing spline needs at least four distinct x values, not {np.count_nonzero(weights)}."
        )
    return groups, Points(x[is_first], sums / np.where(weights > 0, weights, 1), weights), tol


def _inner_knots(x: Floats, all_knots: Any, nknots: Any) -> Floats:
    if not isinstance(all_knots, bool | np.bool_):
        knots = as_floats(all_knots, "all_knots").ravel()
        if len(knots) < 2 or knots[0] != 0 or knots[-1] != 1 or not (np.diff(knots) > 0).all():
            raise InputError(
                "As numbers, `all_knots` must increase from 0 to 1, which stand for the range of x."
            )
        return knots[1:-1]
    if all_knots:
        refuse_unused("smooth_spline", "all_knots=True", nknots=nknots)
        return x[1:-1]
    rule = default_knot_count if nknots is None else nknots
    count = whole_number(rule(len(x)) if callable(rule) else rule, "nknots", 2, len(x))
    return x[(1 + np.arange(1, count - 1) * ((len(x) - 1) / (count - 1))).astype(np.intp) - 1]


def _choose(
    criterion: Criterion, spar: Any, lambda_: Any, control: Mapping[str, float]
) -> tuple[float, float, int]:
    """`spar`, λ, and the number of trials that it took to find them."""
    for name in set(control) - set(_SEARCH):
        raise ArgumentError(f"`control_spar` has no setting `{name}`.{did_you_mean(name, _SEARCH)}")
    if lambda_ is not None:
        return math.nan, one_number(lambda_, "lambda_", 0, 1e300), 0
    if spar is not None:
        spar = one_number(spar, "spar", -10, 10)
        return spar, criterion.problem.lambda_at(spar), 0
    low, high, tol, eps, most = (
        one_number(control.get(name, value), name, -10, 1e6 if name == "maxit" else 10)
        for name, value in _SEARCH.items()
    )
    return criterion.search(low, high, tol, eps, int(most))


def _checked_df(df: Any, count: int) -> float | None:
    if df is not None and not 1 < (df := one_number(df, "df")) <= count:
        raise InputError(f"`df` must be above 1 and at most {count}, the number of distinct x; not {df:g}.")
    return None if df is None else float(df)


@generics.predict.register(SmoothSpline)
def _predict(fit: SmoothSpline, x: Any = None, deriv: int = 0, *, newdata: Any = None) -> Any:
    """A frame gives a Series, as for other models. Numbers give R's `x` and `y`."""
    x, deriv = x if newdata is None else newdata, whole_number(deriv, "deriv", 0, 3)
    if is_table(x) and fit.frame is not None:
        frame = replay(fit.frame, x)
        return named_vector(fit.at(only_predictor(frame), deriv), frame.labels.view())
    points = fit.x if x is None else as_floats(x)
    if points.size != len(points):
        raise InputError("`x` must be a vector. To predict from a frame, fit with a formula.")
    return Curve(points.flatten(), fit.at(points.ravel(), deriv))


def _by_row(fit: SmoothSpline, values: Floats) -> Any:
    return values if fit.frame is None else fit.frame.by_row(values)


@generics.fitted.register(SmoothSpline)
def _fitted(fit: SmoothSpline) -> Any:
    return _by_row(fit, fit.y[fit.groups])


@generics.residuals.register(SmoothSpline)
def _residuals(fit: SmoothSpline) -> Any:
    return _by_row(fit, fit.data.y - fit.y[fit.groups])
