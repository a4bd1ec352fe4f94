"""The best of a study's settings, and the simplest that is nearly as good."""

from typing import NamedTuple

import numpy as np

from rparity.arrays import Array, Floats
from rparity.errors import InputError
from rparity.formula.syntax import Call, Name, Node, function_name
from rparity.studies.candidates import Candidates

_BASES = ("poly", "polym", "bs", "ns", "cut")
# Whether larger values are more flexible, for the package's fitters and for scikit-learn's.
_OWN_RISES = {"df": True, "degree": True, "k": False, "span": False, "spar": False, "lambda": False}
_ESTIMATORS_RISES = {"degree": True, "max_depth": True, "C": True, "n_neighbors": False, "alpha": False}


class Choice(NamedTuple):
    """The places of the setting with the least error, and of the simplest within a standard error of it."""

    best: int
    best_1se: int
    rises: bool
    """Whether larger values of the setting are more flexible."""


def choose(candidates: Candidates, errors: Floats, se: Floats, flexibility: Floats, lost: Array) -> Choice:
    """A setting that has `lost` more predictions than another was spared hard rows, so cannot win."""
    is_known, labels, rises = ~np.isnan(errors), candidates.index, True
    if not is_known.any():
        raise InputError("No error could be estimated. Use more rows or `reps`, or a `loss` that is not NaN.")
    eligible = np.flatnonzero(is_known & (lost == lost[is_known].min()))
    if labels.dtype.kind in "iuf":
        # The setting orders the models exactly. The measured flexibility is noisy, so is the last resort.
        values, is_measured = labels.to_numpy(dtype=float), is_known & ~np.isnan(flexibility)
        known = _is_known_to_rise(candidates)
        rises = _rises_with(values[is_measured], flexibility[is_measured]) if known is None else known
        flexibility = values if rises else -values
    best = eligible[np.lexsort((flexibility[eligible], errors[eligible]))[0]]
    near = eligible[errors[eligible] <= errors[best] + np.nan_to_num(se[best])]
    return Choice(int(best), int(near[flexibility[near].argmin()]), rises)


def _is_known_to_rise(candidates: Candidates) -> bool | None:
    name, method = candidates.name, candidates.method
    if name in candidates.names:
        return _sizes_basis(name, candidates.first.formula.node) or None
    if method.is_estimator:
        return _ESTIMATORS_RISES.get(name.rpartition("__")[2])
    return _OWN_RISES.get(name.rstrip("_")) if method.own else None


def _sizes_basis(name: str, node: Node) -> bool:
    """Whether the name is a degree, or a number of columns or of intervals."""
    if isinstance(node, Call) and function_name(node) in _BASES:
        sizes = [value for value, keyword in node.arguments[1:] if keyword in (None, "degree", "df")]
        if Name(name) in sizes:
            return True
    return any(_sizes_basis(name, child) for child in node.children())


def _rises_with(values: Floats, flexibility: Floats) -> bool:
    """Whether their ranks do not correlate negatively."""
    ranks = np.argsort(np.argsort(flexibility[np.argsort(values)], stable=True))
    return bool((np.arange(len(ranks)) - (len(ranks) - 1) / 2) @ ranks >= 0)
