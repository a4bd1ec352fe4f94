"""R's random stream: the Mersenne Twister, seeded as R seeds it. Each thread has its own."""

import contextlib
import os
import threading
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from rparity.arguments import match_arg, one_number, r_function
from rparity.arrays import Floats
from rparity.distributions.inversion import normal_quantiles

# Work on this many uniforms at a time stays in the processor's cache.
BLOCK = 2**14
_FIRST_BLOCK = 2**9
_LARGEST_SEED = 2**31 - 1
# What the word 0 becomes: a uniform is never 0.
_SMALLEST_UNIFORM = 0.5 / (2**32 - 1)
_NONE = np.empty(0)

# The state is steps 52 to 675 of s -> 69069 s + 1 mod 2^32, and each step is linear in the seed.
_POWERS = np.cumprod([1] + [69069] * 675, dtype=np.uint32)
_SLOPES, _OFFSETS = _POWERS[52:], np.cumsum(_POWERS, dtype=np.uint32)[51:-1]


class State(NamedTuple):
    """A place in the stream, to return to. It can be pickled."""

    twister: Any
    ahead: Floats


class Stream:
    """A sequence of uniforms that can be read ahead without being used up.

    Reading ahead lets a rejection sampler work on whole arrays and still use exactly as many uniforms as R.
    """

    def __init__(self) -> None:
        self.is_seeded = False
        self._twister = np.random.MT19937()
        self._block = _FIRST_BLOCK
        # What samplers have worked out about the uniforms ahead, under keys of their own.
        self.notes: dict[Any, Any] = {}
        self._origin = self._position = 0
        self._hold(_NONE)

    @property
    def used(self) -> int:
        """A count of the uniforms used up, for notes to refer to."""
        return self._origin + self._position

    def _hold(self, uniforms: Floats) -> None:
        self._ahead, self._origin, self._position = uniforms, self.used, 0
        # A normal is made of two uniforms, so the pairs start at even positions or at odd ones.
        self._normals: list[Floats | None] = [None, None]

    def seed(self, seed: int) -> None:
        key = _SLOPES * np.uint32(seed % 2**32) + _OFFSETS
        self.restore(State({"bit_generator": "MT19937", "state": {"key": key.tolist(), "pos": 624}}, _NONE))

    def save(self) -> State:
        return State(self._twister.state, self._ahead[self._position :])

    def restore(self, state: State) -> None:
        self._twister.state, self._block, self.is_seeded = state.twister, _FIRST_BLOCK, True
        self.notes.clear()
        self._hold(state.ahead)

    def _fill(self, uniforms: Floats) -> Floats:
        """Fill an array with what is held, and then with new uniforms."""
        held = self._ahead[self._position :]
        uniforms[: len(held)] = held
        for start in range(len(held), len(uniforms), BLOCK):
            part = uniforms[start : start + BLOCK]
            words = self._twister.random_raw(len(part)).view(np.int64)
            np.multiply(words, 2.0**-32, out=part)
            if np.count_nonzero(words) < len(words):
                part[words == 0] = _SMALLEST_UNIFORM
        return uniforms

    def _reserve(self, count: int) -> None:
        # Blocks grow, so that a loop of small draws is cheap and so is one draw after each new seed.
        self._hold(self._fill(np.empty(max(count, self._block))))
        self._block = min(4 * self._block, BLOCK)

    def peek(self, count: int) -> Floats:
        """The next uniforms, without using them up. Never write to the result."""
        if self._position + count > len(self._ahead):
            self._reserve(count)
        return self._ahead[self._position : self._position + count]

    def skip(self, count: int) -> None:
        """Use up uniforms that `peek` has shown."""
        self._position += count

    def uniforms(self, count: int) -> Floats:
        """Draws between 0 and 1, both left out."""
        if count > BLOCK and self._position + count > len(self._ahead):
            values = self._fill(np.empty(count))
            self.skip(count)
            self._hold(_NONE)
            return values
        values = self.peek(count).copy()
        self._position += count
        return values

    def normals(self, count: int) -> Floats:
        """Standard normal draws."""
        if 2 * count > BLOCK:
            values = np.empty(count)
            for start in range(0, count, BLOCK // 2):
                part = values[start : start + BLOCK // 2]
                part[:] = self.normals(len(part))
            return values
        if self._position + 2 * count > len(self._ahead):
            self._reserve(2 * count)
        first, parity = self._position >> 1, self._position & 1
        normals = self._normals[parity]
        if normals is None:
            normals = self._normals[parity] = to_normals(
                self._ahead[parity:-1:2], self._ahead[parity + 1 :: 2]
            )
        self._position += 2 * count
        return normals[first : first + count].copy()


def to_normals(first: Floats, second: Floats) -> Floats:
    """Normals by inversion. The first uniform gives a probability's leading 27 bits, the second the rest."""
    probabilities = np.floor(first * 2.0**27)
    probabilities += second
    probabilities *= 2.0**-27
    return normal_quantiles(probabilities)


class _PerThread(threading.local):
    def __init__(self) -> None:
        self.stream = Stream()


_thread = _PerThread()


def current_stream() -> Stream:
    """This thread's stream. Until it is seeded, it starts from the system's entropy, as an R session does."""
    return _thread.stream


@contextlib.contextmanager
def temporary_stream(seed: int) -> Iterator[Stream]:
    """Run a block as if after `set_seed(seed)`, and then go on with this thread's stream where it was."""
    stream = current_stream()
    earlier, was_seeded = stream.save(), stream.is_seeded
    stream.seed(seed)
    try:
        yield stream
    finally:
        stream.restore(earlier)
        stream.is_seeded = was_seeded


def draw_seeds(count: int) -> list[int]:
    """A seed for each of `count` tasks, so that their results do not depend on which worker runs them."""
    seeds: list[int] = (current_stream().uniforms(count) * _LARGEST_SEED).astype(np.int64).tolist()
    return seeds


def _part_from_parent() -> None:
    if not _thread.stream.is_seeded:
        _thread.stream = Stream()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_part_from_parent)


@r_function
def set_seed(
    seed: float | None,
    kind: str | None = None,
    normal_kind: str | None = None,
    sample_kind: str | None = None,
) -> None:
    """Start this thread's random stream where R's starts for the same seed; `None` starts it at random.

    R: `base::set.seed`. Not supported: kinds other than the defaults.

    >>> r.set_seed(1)
    >>> r.runif(2)
    array([0.26550866, 0.3721239 ])
    """
    for argument, given, default in (
        ("kind", kind, "Mersenne-Twister"),
        ("normal_kind", normal_kind, "Inversion"),
        ("sample_kind", sample_kind, "Rejection"),
    ):
        if given is not None:
            match_arg(given, [default, "default"], argument)
    if seed is None:
        _thread.stream = Stream()
    else:
        _thread.stream.seed(int(one_number(seed, "seed", -_LARGEST_SEED, _LARGEST_SEED)))
