"""Where draws start, when each starts where the one before it ended."""

import numpy as np

from rparity.arrays import Ints


def chain(ends: Ints) -> Ints:
    """The places 0, `ends[0]`, `ends[ends[0]]`, ..., as far as they lie inside `ends`."""
    end = len(ends)
    jumps = [np.full(end + 1, end)]
    np.minimum(ends, end, out=jumps[0][:end])
    # Python walks in strides of up to 16 draws, and the places between are filled in afterwards.
    for _ in range(min(end.bit_length() - 7, 4)):
        jumps.append(jumps[-1].take(jumps[-1]))
    stride, place, places = jumps.pop().data, 0, []
    while place < end:
        places.append(place)
        place = stride[place]
    starts = np.array(places)
    for jump in reversed(jumps):
        finer = starts.repeat(2)
        finer[1::2] = jump.take(starts)
        starts = finer
    return starts[: starts.searchsorted(end)]
