"""Equally likely indexes, counted from 0, drawn by rejection as R has done since version 3.6."""

import numpy as np
import pandas as pd

from rparity.arrays import Floats, Ints
from rparity.distributions.chains import chain
from rparity.distributions.stream import BLOCK, Stream

# Above this population, R draws a sample of at most half of it by rejecting repeats.
_LARGE_POPULATION = 10**7
# Up to this many draws, a loop is quicker than operations on arrays.
_FEW = 400


def with_uniforms(stream: Stream, population: int, size: int) -> tuple[Ints, Floats]:
    """`size` independent indexes below `population`, and the uniform that is drawn after each."""
    bits = (population - 1).bit_length()
    width = bits // 16 + 1
    picks, extras, done = np.empty(size, dtype=np.int64), np.empty(size), 0
    while done < size:
        places = min((2 * width + 1) * (size - done) + 16, BLOCK)
        uniforms = stream.peek(places + width)
        numbers = _numbers([uniforms[piece : piece + places] for piece in range(width)], bits)
        is_kept = numbers < population
        starts = chain(np.arange(width, places + width) + is_kept)
        kept = starts[is_kept[starts]][: size - done]
        picks[done : done + len(kept)], extras[done : done + len(kept)] = (
            numbers[kept],
            uniforms[kept + width],
        )
        done += len(kept)
        last = starts[-1] if done < size else kept[-1]
        stream.skip(int(last + width + is_kept[last]))
    return picks, extras


def _numbers(pieces: list[Floats], bits: int) -> Ints:
    """The last `bits` bits of the numbers that have 16 bits from a uniform of each piece."""
    numbers = (pieces[0] * 65536.0).astype(np.int64)
    for piece in pieces[1:]:
        numbers <<= 16
        numbers |= (piece * 65536.0).astype(np.int64)
    numbers &= (1 << bits) - 1
    return numbers


def _candidates(stream: Stream, bits: int, count: int) -> tuple[Ints, int]:
    """The next numbers of `bits` bits, still unused, and how many uniforms each takes: one for 16 bits."""
    width = bits // 16 + 1
    uniforms = stream.peek(count * width)
    return _numbers([uniforms[piece::width] for piece in range(width)], bits), width


def with_replacement(stream: Stream, population: int, size: int) -> Ints:
    """`size` independent indexes below `population`."""
    bits = (population - 1).bit_length()
    parts = []
    while size:
        expected = (size << bits) // population
        numbers, width = _candidates(stream, bits, min(expected + expected // 8 + 16, BLOCK))
        kept = (numbers < population).nonzero()[0][:size]
        size -= len(kept)
        stream.skip(width * (len(numbers) if size else int(kept[-1]) + 1))
        parts.append(numbers[kept])
    return parts[0] if len(parts) == 1 else np.concatenate([*parts, np.empty(0, dtype=np.int64)])


def without_replacement(stream: Stream, population: int, size: int) -> Ints:
    """`size` distinct indexes below `population`."""
    if size < 2:
        return with_replacement(stream, population, size)
    if population > _LARGE_POPULATION and size <= population / 2:
        distinct = np.empty(0, dtype=np.int64)
        while missing := size - len(distinct):
            distinct = pd.unique(np.concatenate([distinct, with_replacement(stream, population, missing)]))
        return distinct
    from scipy.linalg.lapack import dlaswp

    # Each pick's place goes to the last item left. Seen from the end, that is LAPACK's series of row swaps.
    swaps = population - 1 - _shrinking(stream, population, size)
    items = np.arange(population - 1.0, -1.0, -1.0)[:, None]
    return np.asarray(dlaswp(items, swaps, overwrite_a=True)[:size, 0], dtype=np.int64)


def _shrinking(stream: Stream, population: int, size: int) -> Ints:
    """An index below `population`, then one below `population - 1`, and so on."""
    parts, last = [], population - size
    while population > last:
        draw = _shrinking_few if population - last <= _FEW and population <= 2**15 else _shrinking_many
        parts.append(draw(stream, population, last))
        population -= len(parts[-1])
    return parts[0] if len(parts) == 1 else np.concatenate(parts)


def _shrinking_few(stream: Stream, population: int, last: int) -> Ints:
    """The next indexes, while each takes one uniform, until the population is down to `last` at most."""
    picks, rejected = [], 0
    mask = (1 << (population - 1).bit_length()) - 1
    half = (mask + 1) // 2
    for number in _candidates(stream, 15, 3 * (population - last) // 2 + 8)[0].tolist():
        number &= mask
        if number >= population:
            rejected += 1
            continue
        picks.append(number)
        population -= 1
        if population == last:
            break
        if population == half:
            mask, half = mask >> 1, half >> 1
    stream.skip(len(picks) + rejected)
    return np.array(picks, dtype=np.int64)


def _shrinking_many(stream: Stream, population: int, last: int) -> Ints:
    """The next indexes that have the same number of bits."""
    bits = (population - 1).bit_length()
    wanted = population - max(last, (1 << bits) // 2)
    numbers, width = _candidates(stream, bits, min(2 * wanted + 8, BLOCK // 2))
    # A number is kept if fewer than `room` were kept before it. Only those near the limit are in doubt,
    # and each pass over them settles at least one more.
    room = population - numbers
    is_kept = room >= len(numbers)
    (doubtful,) = ((room > 0) & ~is_kept).nonzero()
    room = room[doubtful] - is_kept.cumsum()[doubtful]
    guess = room > 0
    while ((better := guess.cumsum() - guess < room) != guess).any():
        guess = better
    is_kept[doubtful] = guess
    kept = is_kept.nonzero()[0][:wanted]
    stream.skip(width * (len(numbers) if len(kept) < wanted else int(kept[-1]) + 1))
    return numbers[kept]
