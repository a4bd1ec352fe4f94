"""Draws by a `Method`, one after another, using up exactly the uniforms that R does.

Where a draw starts depends on all those before it. So the method is run from every place at which a draw
might start, and then the chain from the first place is followed.
"""

import math
from typing import NamedTuple

import numpy as np

from rparity.arrays import Floats, Ints
from rparity.distributions.attempts import Method, Tape
from rparity.distributions.chains import chain
from rparity.distributions.piecewise import Real, subset
from rparity.distributions.stream import BLOCK, Stream, current_stream

# Up to this many draws, following the chain in Python is quicker than doing so on arrays.
_FEW = 200
_MOST_TABLES = 8
# The last few draws of a batch take many rounds of rejection, so batches are large to share that cost.
_LONGEST_TABLE = 2**17
_BAND_CELLS = 2**14


class _Table(NamedTuple):
    """The draw from each place after `origin`. `stride` is the number of uniforms, if all take the same."""

    origin: int
    values: Floats
    ends: Ints
    stride: int | None


def draw_by(method: Method, count: int, *parameters: Real) -> Floats:
    """`count` draws from this thread's stream. A parameter that is a vector has `count` values."""
    stream = current_stream()
    if np.ndarray in map(type, parameters):
        return _with_changing_parameters(stream, method, count, parameters)
    values = _from_table(stream, method, count, parameters)
    if len(values) == count:
        return values
    done, values = len(values), np.concatenate([values, np.empty(count - len(values))])
    while done < count:
        part = _from_table(stream, method, count - done, parameters)
        values[done : done + len(part)] = part
        done += len(part)
    return values


def _from_table(stream: Stream, method: Method, most: int, parameters: tuple[Real, ...]) -> Floats:
    """At least one draw and at most `most`."""
    table, used = stream.notes.get((method, parameters)), stream.used
    if table is None or used >= table.origin + len(table.ends):
        table = _new_table(stream, method, most, parameters, table)
    origin, values, ends, stride = table
    first = place = used - origin
    if stride == 0:
        return np.full(most, values[0])
    if stride:
        drawn = values[first : first + most * stride : stride].copy()
        stream.skip(len(drawn) * stride)
        return drawn
    if most > _FEW:
        starts = chain(ends[first : first + 8 * most] - first)[:most] + first
        stream.skip(int(ends[starts[-1]]) - first)
        return np.asarray(values.take(starts))
    places, following, length = [], ends.data, len(ends)
    for _ in range(most):
        places.append(place)
        place = following[place]
        if place >= length:
            break
    stream.skip(place - first)
    return np.asarray(values.take(places))


@np.errstate(all="ignore")
def _new_table(
    stream: Stream, method: Method, count: int, parameters: tuple[Real, ...], earlier: _Table | None
) -> _Table:
    length = 3 * count - 2
    # A loop of small calls keeps coming back, and one long table is far cheaper than many short ones.
    if earlier and stream.used < earlier.origin + len(earlier.ends) + 1024:
        length = max(length, min(4 * len(earlier.ends), 2 * BLOCK), 64)
    at = np.arange(min(length, _LONGEST_TABLE))
    values, ends = method(Tape(stream, len(at)), at, *map(np.float64, parameters))
    stride = int(ends[0])
    if len(stream.notes) >= _MOST_TABLES:
        stream.notes.clear()
    table = _Table(stream.used, values, ends, None if np.count_nonzero(ends - at != stride) else stride)
    stream.notes[method, parameters] = table
    return table


@np.errstate(all="ignore")
def _with_changing_parameters(
    stream: Stream, method: Method, count: int, parameters: tuple[Real, ...]
) -> Floats:
    """Each draw is tried from a band of places around where the pace so far says that it will start."""
    parameters = tuple(np.asarray(value, dtype=np.float64)[()] for value in parameters)
    values, done, pace, spread, most = np.empty(count), 0, 1.0, 0.0, 256
    while done < count:
        # The chain strays from its pace as a random walk does.
        rows = min(count - done, most, int((_BAND_CELLS / (2.5 * spread)) ** (2 / 3)) if spread else BLOCK)
        reach = math.ceil(1.25 * spread * math.sqrt(rows))
        firsts = np.maximum((np.arange(rows) * pace).astype(np.int64) - reach, 0)
        at = np.add.outer(firsts, np.arange(2 * reach + 1)).ravel()
        given = subset(parameters, np.arange(done, done + rows).repeat(2 * reach + 1))
        drawn, ends = method(Tape(stream, int(at[-1])), at, *given)
        cells = _path_through_band(firsts, ends)
        values[done : done + len(cells)] = drawn[cells]
        stream.skip(int(ends[cells[-1]]))
        lengths = ends - at
        done, pace, spread = done + len(cells), float(lengths.mean()), float(lengths.std())
        most = 4 * len(cells) + 256
    return values


def _path_through_band(firsts: Ints, ends: Ints) -> Ints:
    """The chain's cell in each row, until it leaves the band. Row k holds the places from `firsts[k]` on."""
    width = len(ends) // len(firsts)
    if width == 1:
        (breaks,) = (ends[:-1] != firsts[1:]).nonzero()
        return np.arange(breaks[0] + 1 if breaks.size else len(firsts))
    cells, place, following = [], 0, ends.data
    for row, first in enumerate(firsts.tolist()):
        if not 0 <= place - first < width:
            break
        cells.append(row * width + place - first)
        place = following[cells[-1]]
    return np.array(cells)
