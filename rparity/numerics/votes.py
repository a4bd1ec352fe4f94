"""R's vote among nearest neighbours, with its rules for ties and its use of the random stream."""

import bisect
import math

import numpy as np

from rparity.arrays import Array, Bools, Floats, Ints
from rparity.distributions.stream import current_stream
from rparity.numerics.neighbours import neighbours, squared_distances

# Squared distances this close (relatively) to the k-th are tied with it.
_FUZZ = 1e-4


def classify(
    train: Floats, test: Floats, classes: Ints, class_count: int, k: int, least: int, use_all: bool
) -> tuple[Ints, Floats]:
    """Each test row's class (-1 for doubt) and its share of the vote."""
    votes, columns = np.zeros((len(test), class_count), dtype=np.int32), np.ascontiguousarray(train.T)
    contested: dict[int, tuple[Ints, int]] = {}
    for rows, candidates, distances, kth, is_near in neighbours(train, test, k, _FUZZ):
        cells = (classes.take(candidates) + class_count * np.arange(len(rows))[:, None])[is_near]
        votes[rows] = np.bincount(cells, minlength=len(rows) * class_count).reshape(-1, class_count)
        counts = is_near.sum(axis=1)
        if (is_crowded := counts >= 2 * k).any():
            is_crowded &= (is_near & (distances > kth)).any(axis=1)
        for i in np.flatnonzero(is_crowded if use_all else counts > k).tolist():
            order = np.lexsort((candidates[i], distances[i]))[: counts[i]]
            if is_crowded[i]:
                voters = classes[_shortlisted(squared_distances(columns, test[rows[i], :, None]), k)]
            else:
                voters = classes[candidates[i, order]]
            if not use_all:
                clear = int(np.count_nonzero(distances[i, order[: k - 1]] < kth[i] * (1 - _FUZZ)))
                # For a single open place, R takes the first candidate and draws nothing.
                if k - clear > 1:
                    contested[int(rows[i])] = voters[clear:], k - clear
                voters = voters[: clear if k - clear > 1 else k]
            votes[rows[i]] = np.bincount(voters, minlength=class_count)
    winners, start = np.empty(len(test), dtype=np.intp), 0
    for row in sorted(contested):
        winners[start:row] = _winners(votes[start:row], k, least)
        votes[row] += np.bincount(_draw_voters(*contested[row]), minlength=class_count)
        start = row
    winners[start:] = _winners(votes[start:], k, least)
    return winners, np.maximum(votes.max(axis=1), _bar(votes, k, least)) / votes.sum(axis=1)


def _shortlisted(distances: Floats, k: int) -> list[int]:
    """The near rows that R still knows after one pass over all, nearest first: it forgets some near ties.

    Its shortlist starts with 2k - 1 places, and gains one when a row that falls off ties the k-th exactly.
    """
    shortlist, places, start = [(math.inf, -1)] * (k + 1), k, 0
    while start < len(distances):
        run = distances[start : 4 * start + 16]
        hopeful = np.flatnonzero(run <= shortlist[k - 1][0] * (1 + _FUZZ))
        for entry in zip(run[hopeful].tolist(), (hopeful + start).tolist(), strict=True):
            if entry[0] <= shortlist[k - 1][0] * (1 + _FUZZ) and entry < shortlist[places]:
                bisect.insort(shortlist, entry)
                shortlist.pop()
                if shortlist[places][0] <= shortlist[k - 1][0]:
                    places += 1
                    shortlist.append((math.inf, -1))
        start += len(run)
    return [row for distance, row in shortlist[:places] if distance <= shortlist[k - 1][0] * (1 + _FUZZ)]


def _draw_voters(tied: Ints, places: int) -> Ints:
    """A reservoir sample."""
    chosen, stream = tied[:places].copy(), current_stream()
    for seen, label in enumerate(tied[places:], places + 1):
        if seen * stream.uniforms(1)[0] < places:
            chosen[int(places * stream.uniforms(1)[0])] = label
    return chosen


def _bar(votes: Array, k: int, least: int) -> Array:
    """The votes of doubt itself, which a class must beat."""
    return np.asarray(least - 1 + votes.sum(axis=1) - k) if least else np.zeros(len(votes), dtype=np.intp)


def _winners(votes: Array, k: int, least: int) -> Ints:
    leading = np.maximum.accumulate(np.vstack([_bar(votes, k, least), votes.T[:-1]]))
    return last_to_take_the_lead(leading < votes.T, (leading == votes.T) & (least <= votes.T))


def last_to_take_the_lead(takes: Bools, ties: Bools) -> Ints:
    """Each column's winning row, or -1. The j-th row to share the lead takes it with probability 1/j."""
    if len(tied := np.flatnonzero(ties.any(axis=0))):
        own_takes, own_ties = takes[:, tied], ties[:, tied]
        so_far = own_ties.cumsum(axis=0)
        sharing = (1 + so_far - np.maximum.accumulate(so_far * own_takes)).T[own_ties.T]
        own_takes.T[own_ties.T] = sharing * current_stream().uniforms(len(sharing)) < 1
        takes[:, tied] = own_takes
    return np.asarray((takes * np.arange(1, len(takes) + 1, dtype=np.int32)[:, None]).max(axis=0) - 1)
