"""Measure one case at one size on every side."""

import math
import shlex
from dataclasses import dataclass, field

from benchmarks.catalogue import Case
from benchmarks.sides import Batch, Python, R, command_batch

SHORTEST_BATCH, USUAL_TIME, LONGEST_TIME, LONGEST_FIRST_CALL = 0.004, 0.12, 1.0, 3.0  # Seconds.


@dataclass
class Measurement:
    """Seconds per call and peak extra bytes, under "ours" and under each peer's name."""

    case: Case
    n: int | None
    seconds: dict[str, float] = field(default_factory=dict)
    peak_bytes: dict[str, float] = field(default_factory=dict)
    growth: float | None = None
    error: str = ""

    @property
    def fastest_peer(self) -> str | None:
        return min(self.seconds.keys() - {"ours"}, key=self.seconds.__getitem__, default=None)

    @property
    def ratio(self) -> float | None:
        return self.seconds[self.fastest_peer] / self.seconds["ours"] if self.fastest_peer else None

    @property
    def behind(self) -> bool:
        return self.ratio is not None and self.ratio < self.case.target


def seconds_per_call(batch: Batch) -> float:
    """The best of many short batches, or of one to three slow calls."""
    best, spent, calls, batches = math.inf, 0.0, 1, 0
    while spent < LONGEST_TIME and (spent < USUAL_TIME or batches < 3):
        seconds = batch(calls)
        best = min(best, seconds / calls)
        # A first call pays for imports and compilation, which should not use up the others' time.
        spent += seconds if batches or seconds > LONGEST_FIRST_CALL else 0
        calls, batches = math.ceil(SHORTEST_BATCH / max(best, 1e-8)), batches + 1
    return best


def measure(case: Case, n: int | None, python: Python, r: R, memory: bool, growth: bool) -> Measurement:
    result = Measurement(case, n)
    # Python goes first, so that R can read the files that its set-up writes.
    python.set_up(case.setup, n)
    r.set_up(case.r_setup, n)
    jobs = {"ours": (python, case.ours)}
    jobs |= {f"R {name}": (r, code) for name, code in case.r.items()}
    jobs |= {name: (python, code) for name, code in case.peers.items()}

    def timed(side: Python | R, code: str) -> float:
        if not case.command:
            return seconds_per_call(side.batch(code))
        return seconds_per_call(command_batch(f"Rscript -e {shlex.quote(code)}" if side is r else code))

    for name, (side, code) in jobs.items():
        result.seconds[name] = timed(side, code)
    is_largest = n == case.sizes[-1]
    if memory and is_largest and not case.command:
        compared = jobs.keys() & {"ours", result.fastest_peer}
        result.peak_bytes = {name: jobs[name][0].peak_bytes(jobs[name][1]) for name in compared}
    if growth and is_largest and n is not None and n >= 1000:
        python.set_up(case.setup, n // 10)
        result.growth = result.seconds["ours"] / timed(python, case.ours)
    return result
