"""Analysis of variance: the terms of one linear model in turn, or several models against each other."""

import functools
import itertools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from rparity import generics
from rparity.arguments import match_arg, one_number
from rparity.arrays import Floats
from rparity.base.anova_table import AnovaTable
from rparity.base.frames import row_numbers
from rparity.distributions.tails import chisq_upper, f_upper
from rparity.errors import ArgumentError, InputError, warn
from rparity.formula.deparse import deparse_lines
from rparity.formula.design import Design
from rparity.formula.values import numbers
from rparity.inference.lm_summary import ratio, warn_if_perfect
from rparity.layout.missing import NAN, undefined
from rparity.models.fit import LinearFit
from rparity.models.lm import LinearModel
from rparity.numerics.least_squares import Solution, solve
from rparity.numerics.triangle import Triangle, triangle_of

_TITLE = "Analysis of Variance Table\n"
_SEQUENTIAL = ("Df", "Sum Sq", "Mean Sq", "F value", "Pr(>F)")


def sums_by_term(solution: Solution, assign: Sequence[int]) -> dict[int, tuple[int, float]]:
    """Each term's degrees of freedom and sum of squares, after those before it. The intercept is term 0."""
    sums: dict[int, tuple[int, float]] = {}
    for column, effect in zip(solution.kept.tolist(), solution.effects.tolist(), strict=True):
        df, total = sums.get(assign[column], (0, 0.0))
        sums[assign[column]] = df + 1, total + effect * effect
    return sums


def sequential_rows(fit: LinearModel, intercept: bool = False) -> tuple[list[str], Floats]:
    """The labels and the five columns of the sequential table. The last row is the residuals'."""
    sums = sums_by_term(fit.solution, fit.design.spec.assign)
    labels, variance, df_residual = ("(Intercept)", *fit.terms.term_labels), fit.dispersion, fit.df_residual
    terms = [term for term in sums if term or intercept]
    rows: list[float] = []
    for df, total in map(sums.__getitem__, terms):
        rows += df, total, total / df, ratio(total / df, variance), math.nan
    table = np.array([*rows, df_residual, fit.solution.rss, variance, math.nan, math.nan]).reshape(-1, 5)
    p_values = f_upper(table[:-1, 3], table[:-1, 0], df_residual)
    table[:-1, 4] = p_values if variance > 0 else undefined(p_values)
    return [*(labels[term] for term in terms), "Residuals"], table


@generics.anova.register(LinearModel)
def _anova(fit: LinearModel, *others: Any, scale: float = 0, test: str | None = "F") -> AnovaTable:
    if others:
        return _compare([fit, *others], one_number(scale, "scale", 0), test)
    warn_if_perfect(fit)
    labels, table = sequential_rows(fit)
    heading = (_TITLE, *fit.terms.response_heading)
    return AnovaTable.build(table, labels, _SEQUENTIAL, heading)


def _compare(fits: Sequence[Any], scale: float, test: str | None) -> AnovaTable:
    for fit in fits:
        if not isinstance(fit, LinearModel):
            raise ArgumentError(
                f"anova() compares fits of one kind, but got an lm and a {type(fit).__name__}."
            )
    check_comparable(fits)
    dfs, rss = np.array([(fit.df_residual, fit.solution.rss) for fit in fits]).T
    largest = fits[int(dfs.argmin())]
    columns = {"Res.Df": dfs, "RSS": rss, "Df": drops(dfs), "Sum of Sq": drops(rss)}
    if test is not None:
        variance = scale or largest.dispersion
        columns |= comparison_tests(test, dfs, rss, variance, largest.df_residual, largest.row_count)
    table = np.array(list(columns.values())).T
    return AnovaTable.build(table, row_numbers(len(fits)), list(columns), (_TITLE, model_list(fits)))


def drops(values: Floats) -> Floats:
    """How much each value is below the one before."""
    return np.concatenate([[np.nan], values[:-1] - values[1:]])


def comparison_tests(
    test: str, dfs: Floats, deviances: Floats, dispersion: float, df_dispersion: float, row_count: int
) -> dict[str, Floats]:
    """The columns that test each model against the one before, given their residual df and deviances."""
    test = match_arg(test, ("F", "Chisq", "LRT", "Cp"), "test")
    if test == "Cp":
        return {"Cp": deviances + 2 * dispersion * (row_count - dfs)}
    df = drops(dfs)
    with np.errstate(all="ignore"):
        statistic = drops(deviances) / dispersion / (df if test == "F" else np.sign(df))
    is_void = (df == 0) | np.isnan(df) | (statistic < 0)
    statistic = np.where(is_void, np.nan, undefined(statistic))
    if test != "F":
        return {"Pr(>Chi)": np.where(is_void, np.nan, undefined(chisq_upper(statistic, np.abs(df))))}
    is_known = df_dispersion == math.inf
    p = (
        chisq_upper(statistic * np.abs(df), np.abs(df))
        if is_known
        else f_upper(statistic, np.abs(df), df_dispersion)
    )
    return {"F": statistic, "Pr(>F)": np.where(np.isnan(p) & ~is_void, NAN, p)}


def model_list(fits: Sequence[LinearFit]) -> str:
    """The heading's lines "Model 1: y ~ x"."""
    width = len(str(len(fits)))
    formulas = ("\n".join(deparse_lines(fit.formula.node)) for fit in fits)
    return "\n".join(f"Model {number:{width}}: {text}" for number, text in enumerate(formulas, 1))


def check_comparable(fits: Sequence[LinearFit]) -> None:
    """Refuse fits to other rows, responses or weights, and warn of neighbours that are not nested."""
    if len({fit.design.is_in_memory for fit in fits}) > 1:
        raise InputError("Only some of the models were fitted to a Dask frame. Fit all to the same data.")
    first, (response, rows, weights) = fits[0].frame, _marks(fits[0].design)
    for number, fit in enumerate(fits[1:], 2):
        frame, (own_response, own_rows, own_weights) = fit.frame, _marks(fit.design)
        same_response = len(frame) == len(first) and _equal(own_response, response)
        if not same_response and frame.terms.variables[0] != first.terms.variables[0]:
            names = first.terms.variable_labels[0], frame.terms.variable_labels[0]
            raise InputError(
                f"Model 1 is for `{names[0]}` and model {number} for `{names[1]}`. Fit one response in all."
            )
        if not same_response or (rows is not None and own_rows is not None and not own_rows.equals(rows)):
            raise InputError(
                f"Model 1 and model {number} were fitted to different rows or values of "
                f"`{first.terms.variable_labels[0]}` ({len(first)} and {len(frame)} rows). Fit all to the "
                "same rows; if values are missing, drop those rows first."
            )
        if not _equal(own_weights, weights):
            raise InputError(f"Model 1 and model {number} have different `weights`. Fit all with the same.")
    for number, pair in enumerate(itertools.pairwise(fits), 1):
        if not _is_nested(*sorted(pair, key=lambda fit: fit.rank)):
            warn(f"Models {number} and {number + 1} are not nested, so the test between them is not valid.")


def _marks(design: Design) -> tuple[Any, "pd.Index[Any] | None", Floats]:
    """What tells a design's rows from others: the response, the labels if rows were left out, the weights."""
    if (checksums := getattr(design, "checksums", None)) is not None:  # The rows are in a Dask frame.
        return checksums[0], None, checksums[1]
    frame = design.frame
    weights = np.ones(len(frame)) if frame.weights is None else frame.weights
    return frame.response, None if frame.positions is None else frame.labels, weights


def _equal(one: Any, other: Any) -> bool:
    if hasattr(one, "levels") or hasattr(other, "levels"):
        return hasattr(one, "levels") == hasattr(other, "levels") and np.array_equal(one.codes, other.codes)
    return np.array_equal(numbers(one).ravel(), numbers(other).ravel())


def _is_nested(small: LinearFit, large: LinearFit) -> bool:
    """Whether the larger design spans the smaller one. One generic mix of its columns tells."""
    if (
        set(small.design.spec.names) <= set(large.design.spec.names)
        and small.frame.offset is large.frame.offset
    ):
        return True
    mix = small.solution.inverse @ np.cos(np.arange(1.0, small.rank + 1))
    measure = functools.partial(_probe_triangle, small.solution.spread(mix, 0.0))
    triangle = large.design.total_beside(small.design, measure).values
    return bool(solve(triangle).rss <= 1e-10 * triangle[:, -1].dot(triangle[:, -1]))


def _probe_triangle(mix: Floats, large: Design, small: Design) -> Triangle:
    probe = small.times(mix)
    for sign, design in ((1, small), (-1, large)):
        if design.frame.offset is not None:
            probe = probe + sign * design.frame.offset
    return Triangle(triangle_of(large, probe))
