"""The predictions of held-out rows, without refitting where least squares has a formula for them."""

import warnings

import numpy as np

from rparity.arrays import Floats
from rparity.errors import RparityError
from rparity.formula.row_dependence import spans_alike
from rparity.inference.deletion import held_out_residuals
from rparity.studies.candidates import Candidate, Candidates
from rparity.studies.folds import Holdout
from rparity.studies.rows import Prepared, Rows
from rparity.studies.trials import Outcome, Trials


def held_out_outcomes(prepared: Prepared, holdout: Holdout, n_jobs: int | None, label: str) -> list[Outcome]:
    """An outcome for each fold."""
    candidates, train = prepared.candidates, prepared.train
    if candidates.method.own == "lm" and len(holdout.held) == len(train.observed):
        found = [row for one in candidates.each if (row := _by_leverage(candidates, one, train)) is not None]
        if len(found) == len(candidates.each):
            predicted = np.array(found)[:, np.concatenate(holdout.held)]
            return [Outcome(column, [], []) for column in predicted.T[:, :, None]]
    return Trials(candidates, prepared.levels, None).run(holdout.splits(), n_jobs, label)


def _by_leverage(candidates: Candidates, candidate: Candidate, train: Rows) -> Floats | None:
    """Each row as the others predict it, if that is bound to equal refitting."""
    try:
        with warnings.catch_warnings(action="error"):  # Refitting tells of any trouble, with its fold.
            fit = candidates.fit(candidate, train.table).fit
    except (RparityError, Warning):
        return None
    if fit.design.shape != (len(train.observed), fit.rank) or not spans_alike(fit.frame):
        return None
    misses = held_out_residuals(fit)
    return None if misses is None else train.observed - misses
