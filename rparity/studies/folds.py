"""How rows are held out: in folds, or as a test set."""

import functools
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rparity.arguments import whole_number
from rparity.arrays import Floats, Ints
from rparity.base.vectors import as_vector, to_factor
from rparity.distributions.sampling import sample_indexes
from rparity.errors import InputError
from rparity.studies.losses import Estimate, Loss, mean_with_se
from rparity.studies.rows import Prepared, Rows
from rparity.studies.trials import Split


class Holdout(NamedTuple):
    """`held` has each fold's rows of `train`. With a `test` set there are no folds."""

    train: Rows
    test: Rows | None
    held: Sequence[Ints] = ()
    labels: Sequence[Any] = ()

    @property
    def description(self) -> str:
        count, folds = len(self.train.observed), len(self.held)
        if self.test is not None:
            return f"{count:,} training rows, {len(self.test.observed):,} test rows"
        return f"{count:,} rows, {'leave-one-out' if folds == count else f'{folds}-fold'} cross-validation"

    @property
    def training_size(self) -> int:
        """The number of rows that every split has to train on."""
        return len(self.train.observed) - max(map(len, self.held), default=0)

    def splits(self, order: Ints | None = None, size: int | None = None) -> list[Split]:
        """A split for each fold. It trains on the first `size` of the other rows, taken in this `order`."""
        places = [f"fold {label}" for label in self.labels] or ["the test set"]
        suffix = "" if size is None else f", from {size} training rows"
        return [
            Split(where + suffix, functools.partial(self._rows, fold, order, size))
            for fold, where in enumerate(places)
        ]

    def _rows(self, fold: int, order: Ints | None, size: int | None) -> tuple[Rows, pd.DataFrame]:
        if self.test is not None:
            return self.train if order is None else self.train.take(order[:size]), self.test.table
        is_in = np.ones(len(self.train.observed), dtype=bool)
        is_in[self.held[fold]] = False
        rows = np.flatnonzero(is_in) if order is None else order[is_in[order]][:size]
        return self.train.take(rows), self.train.table.take(self.held[fold])

    def fold_errors(self, loss: Loss, predicted: Sequence[Floats]) -> tuple[Ints, Floats]:
        """How many rows of each fold were predicted, and their error."""
        observed, joined = self.train.observed, np.concatenate(predicted)
        if len(joined) == len(self.held) and loss.function is None:
            return 1 * ~np.isnan(joined), loss.losses(observed[np.concatenate(self.held)], joined)
        errors = [loss.error(observed[rows], own) for rows, own in zip(self.held, predicted, strict=True)]
        return np.array([np.count_nonzero(~np.isnan(own)) for own in predicted]), np.array(errors)

    def estimate(self, loss: Loss, predicted: Sequence[Floats]) -> Estimate:
        """The test error, from one candidate's predictions for each split."""
        if self.test is not None:
            return loss.estimate(self.test.observed, predicted[0])
        return pooled(*self.fold_errors(loss, predicted))


def pooled(counts: Ints, errors: Floats) -> Estimate:
    """The folds' errors averaged by their sizes, with the standard error of their spread."""
    counts, errors = counts[counts > 0], errors[counts > 0]
    plain = mean_with_se(errors)
    return plain._replace(value=float(counts @ errors / counts.sum())) if len(errors) else plain


def hold_out(prepared: Prepared, folds: Any) -> Holdout:
    """`folds` is their number, "loo" for one row in each, or each row's fold."""
    train, count = prepared.train, len(prepared.train.observed)
    if prepared.test is not None:
        return Holdout(train, prepared.test)
    if np.ndim(folds):
        factor = to_factor(as_vector(folds, "folds"))
        if len(factor) != prepared.row_count or (factor.codes < 0).any():
            raise InputError(
                f"`folds` must be a number, or name the fold of each of {prepared.row_count} rows."
            )
        assert train.places is not None
        factor = factor[train.places].without_unused_levels()
        codes, labels = factor.codes, [int(level) if level.isdecimal() else level for level in factor.levels]
    else:
        number = count if folds == "loo" else whole_number(folds, "folds", 2)
        if number > count and number != prepared.row_count:
            raise InputError(f"There are {count} complete rows, which is too few for {number} folds.")
        # R's `sample(rep(1:folds, length.out = n))`.
        codes = np.arange(count) if number >= count else sample_indexes(count, count) % number
        labels = list(range(1, min(number, count) + 1))
    if len(labels) < 2:
        raise InputError("Cross-validation needs at least two folds.")
    order, ends = np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes)).tolist()
    return Holdout(
        train, None, [order[start:end] for start, end in zip([0, *ends], ends, strict=False)], labels
    )
