"""The summary of a loess fit, and the comparison of several."""

from typing import Any

import numpy as np

from rparity import generics
from rparity.base.anova_table import AnovaTable
from rparity.base.labelled import name_index
from rparity.distributions.tails import f_upper
from rparity.errors import ArgumentError, InputError
from rparity.generics import frozen
from rparity.layout.matrices import numbered_rows
from rparity.layout.numbers import format_number
from rparity.models.loess import Loess


@frozen
class LoessSummary(Loess):
    """The fit itself, which prints with its settings."""


@generics.summary.register(Loess)
def _summary(fit: Loess) -> LoessSummary:
    return LoessSummary(**vars(fit))


@generics.anova.register(Loess)
def _anova(first: Loess, *others: Any) -> AnovaTable:
    """Approximate F tests between neighbours in the list, against the noise of the most flexible fit."""
    fits = (first, *others)
    if not others or not all(isinstance(fit, Loess) for fit in others):
        raise ArgumentError("anova() of a loess fit needs one or more other loess fits to compare it with.")
    if not all(
        np.array_equal(fit.frame.numeric_response(), first.frame.numeric_response()) for fit in others
    ):
        raise InputError("The fits to compare must have the same response on the same rows.")
    enp, s, one_delta, two_delta = np.array(
        [(fit.enp, fit.s, fit.one_delta, fit.two_delta) for fit in fits]
    ).T
    largest, rss = fits[int(enp.argmax())], s**2 * one_delta
    change = np.abs(np.diff(one_delta, prepend=np.nan))
    with np.errstate(all="ignore"):
        f = np.abs(np.diff(rss, prepend=np.nan)) / change / largest.s**2
        p = f_upper(f, change**2 / np.abs(np.diff(two_delta, prepend=np.nan)), largest.curve.df)
    heading = [f"Model {number}: {''.join(fit.call.lines(500))}" for number, fit in enumerate(fits, 1)]
    heading += ["", f"Analysis of Variance:   denominator df {format_number(round(largest.curve.df, 2))}\n"]
    rows, columns = name_index(numbered_rows(len(fits))), name_index(("ENP", "RSS", "F-value", "Pr(>F)"))
    return AnovaTable.build(np.column_stack([enp.round(2), rss, f, p]), rows, columns, heading)
