"""One function over many tasks, here or on joblib's workers, with the same outcome either way."""

import contextlib
import dataclasses
import math
import sys
import threading
import time
import warnings
from collections.abc import Callable, Generator, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

from rparity.arguments import whole_number
from rparity.distributions.stream import draw_seeds, temporary_stream
from rparity.errors import InputError, calling_frame, warn
from rparity.options import Options, current_options, options

Task = TypeVar("Task")
T = TypeVar("T")

_SECONDS_BEFORE_BAR = 2.0
_BATCHES_PER_WORKER = 16
# Python records warnings for a whole process, so the threads of one take turns.
_turn = threading.RLock()
_thread = threading.local()


class _Batch(NamedTuple):
    results: list[Any]
    warned: list[tuple[type[Warning], str]]
    has_drawn: bool


def repeat(
    function: Callable[[Task], T],
    tasks: Sequence[Task],
    n_jobs: int | None = None,
    *,
    label: str = "",
    seeded: bool = False,
) -> list[T]:
    """`function` of each task, in order. Each distinct warning is given once, at the end.

    If `seeded`, each task has a random stream of its own. Otherwise tasks share the caller's, as in a loop
    in R, and so those that turn out to draw from it are run here, whatever `n_jobs` is.

    >>> repeat(abs, [-1, 2])
    [1, 2]
    """
    workers, results, warned = worker_count(n_jobs), list[T](), list[tuple[type[Warning], str]]()
    seeds: Sequence[int | None] = draw_seeds(len(tasks)) if seeded else [None] * len(tasks)
    with _progress(len(tasks), label) as advance:
        if workers > 1 and len(tasks) > 1:
            with contextlib.closing(_spread(function, tasks, seeds, workers)) as batches:
                for batch in batches:
                    if batch.has_drawn:
                        warn("The function draws random numbers, so it runs in turn despite `n_jobs`.")
                        break
                    results += batch.results
                    warned += batch.warned
                    advance(len(batch.results))
        rest = _run(function, tasks[len(results) :], seeds[len(results) :], advance)
    for category, message in dict.fromkeys(warned + rest.warned):
        warnings.warn(message, category, stacklevel=calling_frame()[1] + 1)
    return results + rest.results


def worker_count(n_jobs: int | None) -> int:
    """The workers that joblib would use: -1 is all cores, and `None` is one unless joblib is configured."""
    if n_jobs is not None and not (n_jobs := whole_number(n_jobs, "n_jobs", -math.inf)):
        raise InputError("`n_jobs` must be a number of workers, or -1 for all cores, not 0.")
    if (
        n_jobs == 1
        or (n_jobs is None and "joblib" not in sys.modules)
        or getattr(_thread, "is_worker", False)
    ):
        return 1
    import joblib

    return int(joblib.effective_n_jobs(n_jobs))


def _run(
    function: Callable[[Task], Any],
    tasks: Sequence[Task],
    seeds: Sequence[int | None],
    advance: Callable[[int], None],
) -> _Batch:
    results = []
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        for task, seed in zip(tasks, seeds, strict=True):
            if seed is None:
                results.append(function(task))
            else:
                with temporary_stream(seed):
                    results.append(function(task))
            advance(1)
    return _Batch(results, list(dict.fromkeys((one.category, str(one.message)) for one in caught)), False)


def _run_on_worker(
    function: Callable[[Task], Any], tasks: Sequence[Task], seeds: Sequence[int | None], settings: Options
) -> _Batch:
    from joblib import parallel_config

    # A task that sent work of its own to a Dask cluster would wait for threads that wait for its turn.
    alone = parallel_config(backend="sequential")
    with alone, _turn, options(**dataclasses.asdict(settings)), temporary_stream(0) as stream:
        used, _thread.is_worker = stream.used, True
        try:
            batch = _run(function, tasks, seeds, _ignore)
        finally:
            _thread.is_worker = False
        return batch._replace(has_drawn=seeds[0] is None and stream.used != used)


def _spread(
    function: Callable[[Task], Any], tasks: Sequence[Task], seeds: Sequence[int | None], workers: int
) -> Generator[_Batch, None, None]:
    """The batches as they finish, in order. Closing this, as Ctrl-C does, stops the workers."""
    from joblib import Parallel, delayed

    size, settings = math.ceil(len(tasks) / (workers * _BATCHES_PER_WORKER)), current_options()
    batches = Parallel(workers, return_as="generator", batch_size=1)(
        delayed(_run_on_worker)(function, tasks[at : at + size], seeds[at : at + size], settings)
        for at in range(0, len(tasks), size)
    )
    try:
        for batch in batches:  # noqa: UP028  (`yield from` would close the batches before the lines below.)
            yield batch
    finally:
        with warnings.catch_warnings(action="ignore"):  # joblib remarks on the tasks that it cancels.
            batches.close()


@contextlib.contextmanager
def _progress(total: int, label: str) -> Iterator[Callable[[int], None]]:
    """A function that counts finished tasks. A bar appears once a run is long, if somebody is watching."""
    if not _is_watched():
        yield _ignore
        return
    due, done, bar = time.monotonic() + _SECONDS_BEFORE_BAR, 0, None

    def advance(count: int) -> None:
        nonlocal done, bar
        done += count
        if bar is not None:
            bar.update(count)
        elif time.monotonic() >= due:
            from tqdm import tqdm

            bar = tqdm(desc=label, total=total, initial=done, leave=False)

    try:
        yield advance
    finally:
        if bar is not None:
            bar.close()


def _ignore(count: int) -> None:
    """Count nothing."""


def _is_watched() -> bool:
    """Whether standard error goes to a terminal or to a notebook's cell."""
    return type(sys.stderr).__module__.startswith("ipykernel") or (
        sys.stderr is not None and sys.stderr.isatty()
    )
