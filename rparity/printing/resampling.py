"""The bootstrap, its intervals, and cross-validation."""

import math

import numpy as np

from rparity.arrays import Floats
from rparity.generics import render
from rparity.inference.boot import Bootstrap, statistic_values
from rparity.inference.boot_intervals import BootIntervals, rank_margin
from rparity.inference.cv_glm import CrossValidation
from rparity.layout.labels import number_label
from rparity.layout.matrices import matrix_lines
from rparity.layout.missing import undefined
from rparity.layout.numbers import format_numbers
from rparity.layout.rounding import round_number

_TITLES = {
    "ordinary": "BOOTSTRAP",
    "parametric": "PARAMETRIC BOOTSTRAP",
    "balanced": "BALANCED BOOTSTRAP",
    "permutation": "DATA PERMUTATION",
}
# Each kind of interval: its heading, and its name at the start of a sentence and within one.
_KINDS = {
    "normal": ("     Normal        ", "", ""),
    "basic": ("     Basic         ", "Basic", "basic"),
    "student": ("   Studentized     ", "Studentized", "studentized"),
    "percent": ("    Percentile     ", "Percentile", "percentile"),
    "bca": ("      BCa          ", "BCa", "BCa"),
}
# A limit that rests on so few replicates beyond it is unstable.
_FEW = 10


@render.register(Bootstrap)
def _bootstrap(out: Bootstrap, digits: int | None = None) -> str:
    plain = "ORDINARY NONPARAMETRIC " if out.sim == "ordinary" else ""
    title = ("STRATIFIED " if out.is_stratified else plain) + _TITLES[out.sim]
    rows, absent = {}, []
    for number, (original, column) in enumerate(zip(statistic_values(out.t0), out.t.T, strict=True), 1):
        if not len(values := column[~np.isnan(column)]):
            absent.append(f"WARNING: All values of t{number}* are NA")
            continue
        rows[f"t{number}*"] = original, *_bias_and_error(values, original)
    columns = [format_numbers(column, digits) for column in zip(*rows.values(), strict=True)]
    table = matrix_lines(list(rows), ["original", " bias  ", " std. error"], columns) if rows else []
    return "\n".join(
        ["", title, "", "", "Call:", *out.call.lines(), "", "", "Bootstrap Statistics :", *table, *absent]
    )


@np.errstate(all="ignore")
def _bias_and_error(values: Floats, original: float) -> tuple[float, float]:
    # A second pass takes the rounding out of the mean, so that a constant has no error, as in R.
    mean = values.mean()
    mean += (values - mean).mean() if np.isfinite(mean) else 0
    error = float(undefined((values - mean).std(ddof=1))) if len(values) > 1 else math.nan
    bias = mean - original
    return 0.0 if abs(bias) < 2 * math.ulp(original) else bias, error


@render.register(BootIntervals)
def _intervals(result: BootIntervals, digits: int | None = None) -> str:
    tables = {name: table for name in _KINDS if (table := getattr(result, name)) is not None}
    lines = [
        "BOOTSTRAP CONFIDENCE INTERVAL CALCULATIONS",
        f"Based on {result.R} bootstrap replicates",
        *("", "CALL : ", *result.call.lines(), ""),
    ]
    if not tables:
        return "\n".join([*lines, "Intervals : "])
    given = result.call.arguments
    scale = "Calculations and Intervals on " + (" Transformed Scale" if "h" in given else "Original Scale")
    if "hinv" in given:
        scale = "Calculations on Transformed Scale;  Intervals on Original Scale"
    return "\n".join(
        [*lines, "Intervals : ", _limits(tables, result.t0), scale, *_cautions(tables, result.R)]
    )


def _limits(tables: dict[str, Floats], estimate: float) -> str:
    """Up to three kinds side by side. The estimate sets the decimals."""
    decimals = min(max(4 - math.ceil(math.log10(abs(estimate) or 1)), 0), 4)
    kinds, half = list(tables.items()), (len(tables) + 1) // 2
    blocks = [kinds] if len(kinds) <= 3 else [kinds[:half], kinds[half:]]
    return "\n\n".join(_block(dict(block), decimals) for block in blocks)


def _block(tables: dict[str, Floats], decimals: int) -> str:
    percents = (100 * next(iter(tables.values()))[:, 0]).tolist()
    limits = undefined(np.hstack([table[:, -2:] for table in tables.values()])).ravel().tolist()
    # The limits share their format with the levels.
    texts = iter(format_numbers([round_number(value, decimals) for value in limits + percents]))
    rows = [
        "   ".join([f"{number_label(level)}%", *(f"({next(texts)}, {next(texts)} )" for _ in tables)]) + "  "
        for level in percents
    ]
    return " ".join(["Level", *(_KINDS[name][0] for name in tables)]) + "\n" + " \n".join(rows)


def _cautions(tables: dict[str, Floats], count: int) -> list[str]:
    lines = []
    for name, table in tables.items():
        margin = rank_margin(table[:, 1:-2], count)
        if margin <= 1:
            lines.append(f"Warning : {_KINDS[name][1]} Intervals used Extreme Quantiles")
        if margin <= _FEW:
            lines.append(f"Some {_KINDS[name][2]} intervals may be unstable")
    return lines


@render.register(CrossValidation)
def _cross_validation(result: CrossValidation, digits: int | None = None) -> str:
    return str(render({"call": result.call, "K": result.K, "delta": result.delta}, digits))
