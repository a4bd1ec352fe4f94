"""Random numbers for a study's own needs, which leave the caller's stream to the folds and the data sets."""

from contextlib import AbstractContextManager

from rparity.distributions.stream import Stream, current_stream, temporary_stream


def side_stream() -> AbstractContextManager[Stream]:
    """A stream that depends on the seed alone, and uses up none of its numbers.

    So a study draws the very data sets that a hand-written loop would.
    """
    return temporary_stream(int(current_stream().peek(1)[0] * 2**31))
