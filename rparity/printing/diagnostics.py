"""Influence measures, outlier tests, aliases, Box-Cox profiles and coefficient tests."""

import math

import numpy as np

from rparity.base.labelled import frame_of
from rparity.base.names import make_names
from rparity.generics import render
from rparity.inference.boxcox import BoxCox
from rparity.inference.coeftest import CoefficientTests
from rparity.inference.collinearity import Aliases
from rparity.inference.outliers import InfluenceMeasures, InfluentialRows, OutlierTest
from rparity.layout.coefficients import coefficient_lines
from rparity.layout.labels import number_label
from rparity.layout.matrices import matrix_lines
from rparity.layout.numbers import format_number, format_numbers
from rparity.layout.rounding import round_number, signif
from rparity.layout.text import pad_all
from rparity.options import current_options
from rparity.printing.frames import render_frame

_MOST_FRACTION_TERMS = 10
_SMALLEST_REMAINDER = 1 / 2000


def _call_line(measures: InfluenceMeasures) -> str:
    return f"\t {' '.join(measures.call.lines())} :"


@render.register(InfluenceMeasures)
def _all_measures(measures: InfluenceMeasures, digits: int | None = None) -> str:
    stars = np.where(measures.flags.any(axis=1), "*", " ").astype(object)
    table = frame_of(make_names([*measures.names, "inf"]), [*measures.values.T, stars], measures.labels)
    text = render_frame(table, max(current_options().digits - 4, 3) if digits is None else digits)
    return "\n".join(["Influence measures of", _call_line(measures), "", text])


@render.register(InfluentialRows)
def _influential_rows(measures: InfluentialRows, digits: int | None = None) -> str:
    lines, count = ["Potentially influential observations of", _call_line(measures)], len(measures.labels)
    if not count:
        return "\n".join([*lines, "NONE"])
    decimals = max(current_options().digits - 5, 2) if digits is None else digits
    texts = format_numbers([round_number(value, decimals) for value in measures.values.ravel("F").tolist()])
    cells = [text + "_*" * flag for text, flag in zip(texts, measures.flags.ravel("F").tolist(), strict=True)]
    columns = [cells[start : start + count] for start in range(0, len(cells), count)]
    return "\n".join(
        [*lines, "", *matrix_lines(list(map(str, measures.labels)), measures.names, columns, False)]
    )


@render.register(OutlierTest)
def _outliers(test: OutlierTest, digits: int | None = None) -> str:
    residuals, p, adjusted = test.values.T
    columns = residuals, signif(p, digits or 5), signif(np.where(adjusted > 1, np.nan, adjusted), digits or 5)
    table = render_frame(frame_of(("rstudent", "unadjusted p-value", "Bonferroni p"), columns, test.labels))
    if test.signif:
        return table
    cutoff = format_number(test.cutoff)
    return f"No Studentized residuals with Bonferroni p < {cutoff}\nLargest |rstudent|:\n{table}"


def _fraction(value: float) -> str:
    """A convergent of the number's continued fraction."""
    earlier, (numerator, denominator) = (1, 0), (math.floor(value), 1)
    remainder = value - numerator
    for _ in range(_MOST_FRACTION_TERMS - 1):
        if remainder <= _SMALLEST_REMAINDER:
            break
        term = math.floor(1 / remainder)
        remainder = 1 / remainder - term
        following = term * numerator + earlier[0], term * denominator + earlier[1]
        earlier, (numerator, denominator) = (numerator, denominator), following
    return number_label(numerator) + (f"/{number_label(denominator)}" if denominator > 1 else "")


@render.register(Aliases)
def _aliases(aliases: Aliases, digits: int | None = None) -> str:
    lines = ["Model :", render(aliases.Model), ""]
    if aliases.combinations is not None:
        cells = pad_all([_fraction(value) for value in aliases.combinations.ravel("F").tolist()], right=True)
        count = len(aliases.aliased)
        columns = [cells[start : start + count] for start in range(0, len(cells), count)]
        lines += ["Complete :", *matrix_lines(aliases.aliased, aliases.kept, columns, right=False), ""]
    if aliases.correlations is not None and aliases.correlations.any():
        lines += ["Partial :", render(aliases.Partial, digits), ""]
    return "\n".join(lines)


@render.register(BoxCox)
def _profile(profile: BoxCox, digits: int | None = None) -> str:
    return str(render({"x": profile.x, "y": profile.y}, digits))


@render.register(CoefficientTests)
def _coefficient_tests(tests: CoefficientTests, digits: int | None = None) -> str:
    if tests.shape[1] != 4:  # The user has added a column.
        return render_frame(tests, digits)
    lines = coefficient_lines(tests.to_numpy(), tests.index.tolist(), tests.columns.tolist(), digits)
    return "\n".join(["", f"{'z' if tests.df == math.inf else 't'} test of coefficients:", "", *lines, ""])
