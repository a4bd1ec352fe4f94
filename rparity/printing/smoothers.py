"""Spline bases, loess fits, smoothing splines and curves."""

import numpy as np
import pandas as pd

from rparity.formula.splines import SplineBasis
from rparity.generics import render
from rparity.inference.loess import LoessSummary
from rparity.layout.numbers import format_number
from rparity.layout.rounding import round_number, signif
from rparity.models.loess import Loess, LoessPrediction
from rparity.models.lowess import Curve
from rparity.models.smooth_spline import SmoothSpline
from rparity.numerics.splines import BSplineBasis
from rparity.options import current_options


@render.register(SplineBasis)
def _basis(table: SplineBasis, digits: int | None = None) -> str:
    attributes = {
        "degree": table.degree,
        "knots": table.knots,
        "Boundary.knots": table.Boundary_knots,
        "intercept": table.intercept,
        "class": ["bs" if isinstance(table.spline.basis, BSplineBasis) else "ns", "basis", "matrix"],
    }
    described = (f'attr(,"{name}")\n{render(value, digits)}' for name, value in attributes.items())
    return "\n".join([render(pd.DataFrame(table), digits), *described])


@render.register(Curve)
def _curve(curve: Curve, digits: int | None = None) -> str:
    return str(render({"x": curve.x, "y": curve.y}, digits))


@render.register(LoessPrediction)
def _loess_prediction(parts: LoessPrediction, digits: int | None = None) -> str:
    listed = {
        "fit": parts.fit,
        "se.fit": parts.se_fit,
        "residual.scale": parts.residual_scale,
        "df": parts.df,
    }
    return str(render(listed, digits))


@render.register(Loess)
def _loess(fit: Loess, digits: int | None = None) -> str:
    digits = max(3, current_options().digits - 3) if digits is None else digits
    scale = "Standard Error" if fit.pars.family == "gaussian" else "Scale Estimate"
    return "\n".join(
        [
            "Call:",
            *fit.call.lines(),
            "",
            f"Number of Observations: {fit.n} ",
            f"Equivalent Number of Parameters: {format_number(round_number(fit.enp, 2))} ",
            f"Residual {scale}: {format_number(float(signif(fit.s, digits)))} ",
        ]
    )


@render.register(LoessSummary)
def _loess_summary(fit: LoessSummary, digits: int | None = None) -> str:
    pars = fit.pars
    iterations = f"\t    iterations = {pars.iterations}" if pars.family == "symmetric" else ""
    cell = f"\t  cell = {format_number(pars.cell)}" if pars.surface == "interpolate" else ""
    return "\n".join(
        [
            _loess(fit, digits),
            f"Trace of smoother matrix: {format_number(round_number(fit.trace_hat, 2))}  ({pars.trace_hat})",
            "",
            "Control settings:",
            f"  span     :  {format_number(pars.span)} ",
            f"  degree   :  {pars.degree} ",
            f"  family   :  {pars.family}{iterations}",
            f"  surface  :  {pars.surface}{cell}",
            f"  normalize:  {_flags(pars.normalize)}",
            f" parametric:  {_flags(*pars.parametric)}",
            f"drop.square:  {_flags(*pars.drop_square)} ",
        ]
    )


def _flags(*flags: bool) -> str:
    return " ".join(str(flag).upper() for flag in flags)


@render.register(SmoothSpline)
def _smooth_spline(fit: SmoothSpline, digits: int | None = None) -> str:
    spar, lambda_, df, rss, score = (
        format_number(value, digits) for value in (fit.spar, fit.lambda_, fit.df, fit.pen_crit, fit.cv_crit)
    )
    iterations = f" ({fit.iterations} iterations)" if fit.iterations else ""
    weighted = "" if np.all(fit.data.w == 1) else "weighted "
    return "\n".join(
        [
            "Call:",
            *fit.call.lines(),
            "",
            f"Smoothing Parameter  spar= {spar}  lambda= {lambda_}{iterations}",
            f"Equivalent Degrees of Freedom (Df): {df}",
            f"Penalized Criterion ({weighted}RSS): {rss}",
            f"{'PRESS(l.o.o. CV)' if fit.cv else 'GCV'}: {score}",
        ]
    )
