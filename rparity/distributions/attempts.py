"""Rejection sampling on whole arrays, using up exactly the uniforms that one draw after another would.

Where an attempt starts depends on all those before it. So a method works out how many uniforms an attempt
would take from every place in a block, and `attempt_starts` follows the chain from the first place.
"""

import numpy as np

from rparity.arrays import Ints


def attempt_starts(lengths: Ints) -> Ints:
    """The chain 0, `lengths[0]`, ..., as far as it stays inside `lengths`."""
    end = len(lengths)
    jumps = [np.arange(end + 1)]
    jumps[0][:end] += lengths
    np.minimum(jumps[0], end, out=jumps[0])
    # Python walks in strides of up to 16 attempts, and the places between are filled in afterwards.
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
