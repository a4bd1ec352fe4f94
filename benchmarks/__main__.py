"""Time rparity beside R and other peers, and print a Markdown table."""

import argparse
import contextlib
import itertools
import os
import sys
import tempfile
import warnings

from benchmarks import report
from benchmarks.catalogue import find_cases
from benchmarks.measure import Measurement, measure
from benchmarks.sides import Python, R


def main() -> int:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("filters", nargs="*", metavar="FILTER", help="an area, or part of a case's area/name")
    parser.add_argument("--small", action="store_true", help="run only each case's smallest size")
    parser.add_argument("--memory", action="store_true", help="add the peak extra memory")
    parser.add_argument("--growth", action="store_true", help="add the growth in time at ten times the size")
    parser.add_argument("--write", action="store_true", help="measure everything for docs/performance.md")
    given = parser.parse_args()
    if given.write and (given.filters or given.small):
        parser.error("--write replaces the whole table, so it runs every case at every size")
    if not (cases := find_cases(given.filters)):
        parser.error("no case matches")
    columns = {"memory": given.memory or given.write, "growth": given.growth or given.write}

    most_sizes = 1 if given.small else None
    results, lines = [], [report.header(**columns)]
    print(lines[0], flush=True)
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch), open(os.devnull, "w") as sink:
        python = Python()
        for _, area in itertools.groupby(cases, lambda case: case.area):
            # The packages that one area loads would slow R's garbage collector in the next.
            with (r := R()).process:
                r_version = r.ask("R.version.string")
                for case, n in [(each, n) for each in area for n in each.sizes[:most_sizes]]:
                    try:
                        with contextlib.redirect_stdout(sink):
                            results.append(measure(case, n, python, r, **columns))
                    except Exception as error:  # One broken case should not cost the rest of a long run.
                        results.append(Measurement(case, n, error=f"{type(error).__name__}: {error}"))
                    lines.append(report.row(results[-1], **columns))
                    print(lines[-1], flush=True)
    print(f"\n{report.tally(results)}")
    failed = any(result.error for result in results)
    if given.write:
        report.write_page(
            "\n".join([report.tally(results), "", report.by_area(results), "", *lines]), r_version
        )
    return int(failed)


sys.exit(main())
