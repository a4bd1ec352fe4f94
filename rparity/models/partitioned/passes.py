"""Passes over a Dask frame. Each partition gives something small, and these add up in a fixed order."""

import functools
import operator
from collections.abc import Callable, Collection, Generator, Mapping, Sequence
from typing import Any, TypeAlias, TypeVar

import numpy as np
import pandas as pd

from rparity.errors import InputError, RparityError, held_warnings, warn
from rparity.numerics.blocks import single_threaded_blas

T = TypeVar("T")
Key = TypeVar("Key")
Measure: TypeAlias = Callable[[pd.DataFrame], Any]
"""What a partition with rows gives: `None`, or what `+` combines, or a tuple of such things."""
Inquiry: TypeAlias = Generator[Measure, Any, T]
"""A computation in passes. For each, it yields a measure and is sent the total over all partitions."""

_FAN_IN = 8


def add_up(*parts: Any) -> Any:
    """The total of what measures gave."""
    present = [part for part in parts if part is not None]
    if not present:
        return None
    if not isinstance(first := present[0], tuple):
        return functools.reduce(operator.add, present)
    totals = (add_up(*alike) for alike in zip(*present, strict=True))
    return first._make(totals) if hasattr(first, "_make") else tuple(totals)


def _measured(measure: Measure, table: pd.DataFrame, number: int) -> tuple[Any, list[str]]:
    try:
        with held_warnings() as messages, np.errstate(all="ignore"):
            return measure(table) if len(table.index) else None, messages
    except RparityError as error:
        # Row labels often start again in each partition.
        raise type(error)(f"{error}\nThis is in `data.partitions[{number}]`.") from None


def _each(measures: Sequence[Measure], table: pd.DataFrame) -> tuple[Any, ...]:
    return tuple(measure(table) for measure in measures)


def _first_rows(count: int, table: pd.DataFrame) -> list[pd.DataFrame]:
    return [table.take(np.arange(min(count, len(table.index))))]


class Partitions:
    """The named columns of a Dask frame. A warning of any partition, in any pass, is given once."""

    def __init__(self, whole: Any, names: Collection[str]) -> None:
        self.whole, self._warned = whole, set[str]()
        self.frame = whole[[column for column in dict.fromkeys(whole.columns) if str(column) in names]]
        self.columns = frozenset(map(str, self.frame.columns))

    @functools.cached_property
    def _tasks(self) -> list[Any]:
        return list(self.frame.to_delayed())

    def total(self, measure: Measure, among: slice = slice(None)) -> Any:
        """One pass. The order of the additions is that of the partitions, however the tasks are run."""
        from dask.delayed import delayed

        # As a task of its own, the measure is sent to each worker once.
        shared = delayed(functools.partial(_measured, measure), traverse=False)
        call, add = delayed(operator.call), delayed(add_up)
        parts = [call(shared, task, number) for number, task in list(enumerate(self._tasks))[among]]
        while len(parts) > 1:
            parts = [add(*parts[start : start + _FAN_IN]) for start in range(0, len(parts), _FAN_IN)]
        with single_threaded_blas():  # Dask's own threads fill the cores.
            total, messages = parts[0].compute()
        for message in messages:
            if message not in self._warned:
                self._warned.add(message)
                warn(message)
        return total

    def first_rows(self, count: int) -> pd.DataFrame:
        """Up to `count` rows of the first partition that has any."""
        start = 0
        while start < len(self._tasks):
            if found := self.total(functools.partial(_first_rows, count), slice(start, 2 * start + 1)):
                table: pd.DataFrame = found[0]
                return table
            start = 2 * start + 1
        raise InputError("The data have no rows.")

    def answer(self, inquiries: Mapping[Key, Inquiry[T]]) -> dict[Key, T]:
        """The results of inquiries, which share their passes."""
        answers: dict[Key, T] = {}
        totals: dict[Key, Any] = dict.fromkeys(inquiries)
        while True:
            measures = {}
            for key, total in totals.items():
                try:
                    measures[key] = inquiries[key].send(total)
                except StopIteration as stop:
                    answers[key] = stop.value
            if not measures:
                return answers
            found = self.total(functools.partial(_each, list(measures.values())))
            totals = dict(zip(measures, found, strict=True))
