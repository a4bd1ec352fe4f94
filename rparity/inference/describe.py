"""`summary` of data: vectors, factors, matrices and frames."""

import math
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from rparity.arguments import whole_number
from rparity.arrays import Floats
from rparity.base.frames import as_frame, is_table
from rparity.base.quantiles import quantile_values
from rparity.base.tables import Table, cross_tabulate
from rparity.base.vectors import Factor, Text, as_floats, as_vector, is_missing, kind_of, without_missing
from rparity.errors import ArgumentError, NotFoundError, did_you_mean
from rparity.generics import Result, frozen, summary
from rparity.layout.missing import NAN
from rparity.layout.rounding import signif

MISSING = "NA's"
_STATISTICS = ("Min.", "1st Qu.", "Median", "Mean", "3rd Qu.", "Max.")


@frozen
class VectorSummary(Table):
    """Statistics or counts by name. `kind` is that of the data, as from `kind_of`, or "duration"."""

    kind: str


@frozen
class FrameSummary(Result):
    """The summary of each column, by its name. `digits` is for printing."""

    names: tuple[str, ...]
    columns: tuple[VectorSummary, ...]
    digits: int | None

    def __getitem__(self, name: str) -> VectorSummary:
        if name not in self.names:
            raise NotFoundError(f"There is no column `{name}`.{did_you_mean(str(name), self.names)}")
        return self.columns[self.names.index(name)]

    def __iter__(self) -> Iterator[str]:
        return iter(self.names)


@summary.register(pd.DataFrame, Mapping)
def summarise_frame(
    frame: Any, maxsum: int = 7, digits: int | None = None, quantile_type: int = 7
) -> FrameSummary:
    table = as_frame(frame, "object")
    names = tuple(f"V{name}" if table.columns.name == "" else str(name) for name in table.columns.tolist())
    limits = whole_number(maxsum, "maxsum", 1), whole_number(quantile_type, "quantile_type", 1, 9)
    columns = tuple(_summarise(column, str(name), *limits) for name, column in table.items())
    return FrameSummary(names, columns, None if digits is None else whole_number(digits, "digits", 1, 22))


@summary.register(object)
def summarise_vector(
    values: Any, maxsum: int | None = None, digits: int | None = None, quantile_type: int = 7
) -> VectorSummary | FrameSummary:
    """Any class without a method of its own comes here, so that other libraries' columns and frames do."""
    if isinstance(values, Result) or values is None:
        raise ArgumentError(f"summary() does not apply to a {type(values).__name__}.")
    if is_table(values) or getattr(values, "ndim", 1) == 2:
        return summarise_frame(values, 7 if maxsum is None else maxsum, digits, quantile_type)
    most_levels = 100 if maxsum is None else whole_number(maxsum, "maxsum", 1)
    result = _summarise(values, "object", most_levels, whole_number(quantile_type, "quantile_type", 1, 9))
    if digits is not None and result.kind == "numeric":
        result.values[: len(_STATISTICS)] = signif(
            result.values[: len(_STATISTICS)], whole_number(digits, "digits")
        )
    return result


def _summarise(values: Any, name: str, most_levels: int, quantile_type: int) -> VectorSummary:
    dtype = getattr(values, "dtype", None)
    # Text is only counted, so a column of it need not be read.
    vector = None if isinstance(dtype, pd.StringDtype) else as_vector(values, name)
    if vector is None or isinstance(vector, Text):
        length = len(values if vector is None else vector)
        return _named({"Length": length, "Class": "character", "Mode": "character"}, "text")
    if isinstance(vector, Factor):
        return _level_counts(vector, most_levels)
    kind = "duration" if getattr(dtype, "kind", "") == "m" else kind_of(vector)
    if kind == "logical":
        missing, true = int(is_missing(vector).sum()), int(np.count_nonzero(np.ma.filled(vector, False)))
        counts = {"FALSE": vector.size - missing - true, "TRUE": true, MISSING: missing}
        return _named({"Mode": "logical"} | {label: count for label, count in counts.items() if count}, kind)
    present = without_missing(as_floats(vector))
    statistics: list[Any] = _six_numbers(present, quantile_type)
    if kind in ("date", "date-time"):
        statistics = [_moment(value, kind, getattr(dtype, "tz", None)) for value in statistics]
    named = dict(zip(_STATISTICS, statistics, strict=True))
    return _named(
        named | {MISSING: vector.size - len(present)} if len(present) < vector.size else named, kind
    )


def _named(entries: Mapping[str, Any], kind: str) -> VectorSummary:
    dtype = np.float64 if kind in ("numeric", "duration") else object
    return VectorSummary(np.array(list(entries.values()), dtype=dtype), (tuple(entries),), ("",), kind)


def _six_numbers(x: Floats, quantile_type: int) -> list[float]:
    low, first, median, third, high = quantile_values(x, (0.0, 0.25, 0.5, 0.75, 1.0), quantile_type).tolist()
    if not len(x) or (low == -math.inf and high == math.inf):
        return [low, first, median, NAN, third, high]
    # A mean of short decimals often lies on a rounding tie, so its last bit decides what is printed.
    mean = float(np.add.reduce(x, dtype=np.longdouble) / len(x))
    return [low, first, median, mean, third, high]


def _moment(value: float, kind: str, zone: Any) -> Any:
    if math.isnan(value):
        return pd.NaT
    seconds = math.floor(value) * 86_400 if kind == "date" else value
    moment = pd.Timestamp(np.datetime64(round(seconds * 1e6), "us"))
    return moment if zone is None else moment.tz_localize("UTC").tz_convert(zone)


def _level_counts(factor: Factor, most: int) -> VectorSummary:
    """The count of each level or, if there are more than `most` entries, of the commonest."""
    counts, labels = cross_tabulate([factor], [""]).values, factor.levels
    missing = len(factor) - int(counts.sum())
    room = most - bool(missing)
    if len(counts) > room:
        commonest = np.argsort(-counts, kind="stable")[: max(room - 1, 0)]
        labels = (*(labels[code] for code in commonest.tolist()), "(Other)")
        counts = np.append(counts[commonest], counts.sum() - counts[commonest].sum())
    if missing:
        counts, labels = np.append(counts, missing), (*labels, MISSING)
    return VectorSummary(counts, (labels,), ("",), "factor")
