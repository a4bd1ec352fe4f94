"""The fits that failed and the rows that had no prediction: reported, never dropped in silence."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import pandas as pd

from rparity.errors import InputError, RparityError, warn

_SHOWN = 3


class Failure(NamedTuple):
    """`setting` is a place among what is compared. `rows` had no prediction, though the fit worked."""

    setting: int
    where: str
    rows: list[Any] | None
    message: str
    kind: type[Exception] = InputError


def failure_from(error: Exception, setting: int, where: str) -> Failure:
    """The record of an error. Another library's is kept as text, since it might not pickle."""
    if isinstance(error, RparityError):
        return Failure(setting, where, None, str(error), type(error))
    return Failure(setting, where, None, f"{type(error).__name__}: {error}")


class Failures(NamedTuple):
    """All of a study's failures, and the label and the title of each setting."""

    each: Sequence[Failure]
    labels: "pd.Index[Any]"
    titles: Sequence[str]
    noun: str = "fit"

    def table(self) -> pd.DataFrame:
        columns = {
            str(self.labels.name): self.labels.take([one.setting for one in self.each]),
            "where": [one.where for one in self.each],
            "rows": pd.Series([one.rows for one in self.each], dtype=object),
            "message": [one.message for one in self.each],
        }
        return pd.DataFrame(columns).set_axis(pd.RangeIndex(1, len(self.each) + 1))

    def sentences(self) -> list[str]:
        """A sentence or two about the failed fits, and the same about the rows without a prediction."""
        fits, gaps = ([one for one in self.each if (one.rows is None) is is_fit] for is_fit in (True, False))
        sentences = []
        if fits:
            sentences.append(
                f"{_count(len(fits), self.noun)} failed, for {self._settings(fits)}. {self._first(fits)}"
            )
        if gaps:
            lost = _count(sum(len(one.rows or ()) for one in gaps), "prediction")
            sentences.append(f"{lost} could not be made, for {self._settings(gaps)}. {self._first(gaps)}")
        return sentences

    def report(self, has_results: bool) -> None:
        """Warn of them all or, if nothing is left, raise the first."""
        if self.each and not has_results:
            first = self.each[0]
            raise first.kind(f"Nothing could be estimated. {self._first(self.each)}")
        for sentence in self.sentences():
            warn(f"{sentence}\nThe estimates leave these out, and `.failures` lists them.")

    def _settings(self, failures: Sequence[Failure]) -> str:
        return _listed([self.titles[at] for at in sorted({one.setting for one in failures})], "; ")

    def _first(self, failures: Sequence[Failure]) -> str:
        first = failures[0]
        rows = f", row{'s' * (len(first.rows) > 1)} {_listed(first.rows, ', ')}" if first.rows else ""
        return f"With {self.titles[first.setting]} in {first.where}{rows}: {first.message}"


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _listed(items: Sequence[Any], separator: str) -> str:
    more = f" and {len(items) - _SHOWN} more" if len(items) > _SHOWN else ""
    return separator.join(map(str, items[:_SHOWN])) + more
