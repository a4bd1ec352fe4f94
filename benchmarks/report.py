"""Measurements as a Markdown table."""

import os
import platform
import re
import statistics
from importlib.metadata import version
from pathlib import Path

from threadpoolctl import threadpool_info

from benchmarks.catalogue import ROOT
from benchmarks.measure import Measurement

PAGE = ROOT / "docs" / "performance.md"
HEADING = "## Results\n"


def header(memory: bool, growth: bool) -> str:
    names = ["Case", "n", "rparity", "Peers", "Ratio", "Target"]
    names += ["Memory (peer's)"] * memory + ["Growth"] * growth
    return f"{_line(names)}\n{_line(['---'] * len(names))}"


def row(result: Measurement, memory: bool, growth: bool) -> str:
    cells = [f"{result.case.area}: {result.case.name}", f"{result.n:,}" if result.n else ""]
    if result.error:
        return _line([*cells, f"failed: {result.error}"])
    peers = sorted(result.seconds.keys() - {"ours"}, key=result.seconds.__getitem__)
    cells += [
        _time(result.seconds["ours"]),
        ", ".join(f"{name} {_time(result.seconds[name])}" for name in peers),
        f"{_rounded(result.ratio)}x" if peers else "",
        f"{result.case.target:.2g}x {'**missed**' if result.behind else 'met'}" if peers else "",
    ]
    if memory:
        ours, theirs = (result.peak_bytes.get(name) for name in ("ours", result.fastest_peer))
        cells.append("" if ours is None else _size(ours) + ("" if theirs is None else f" ({_size(theirs)})"))
    if growth:
        cells.append(f"{result.growth:.1f}x" if result.growth else "")
    return _line(cells)


def tally(results: list[Measurement]) -> str:
    compared = [result for result in results if result.ratio is not None]
    met = sum(not result.behind for result in compared)
    slower = sum(result.ratio < 1 for result in compared)
    failed = sum(bool(result.error) for result in results)
    text = f"{met} of {len(compared)} rows meet their target, and {slower} are slower than a peer."
    return f"{text} {failed} failed to run." if failed else text


def by_area(results: list[Measurement]) -> str:
    """For each area, the rows at a case's largest size apart from those at its smaller ones."""
    lines = [
        _line(["Area", "Size", "Rows", "Median ratio", "Meet their target", "Slower than a peer"]),
        _line(["---"] * 6),
    ]
    groups: dict[tuple[str, str], list[Measurement]] = {}
    for result in results:
        if result.ratio is not None:
            size = "largest" if result.n == result.case.sizes[-1] else "smaller"
            groups.setdefault((result.case.area, size), []).append(result)
    for key, group in sorted(groups.items()):
        ratios = [result.ratio for result in group]
        met, slower = sum(not result.behind for result in group), sum(ratio < 1 for ratio in ratios)
        median = f"{_rounded(statistics.median(ratios))}x"
        lines.append(_line([*key, str(len(group)), median, str(met), str(slower)]))
    return "\n".join(lines)


def write_page(table: str, r_version: str) -> None:
    """Replace the last section of the performance page."""
    kernels = sorted({pool["architecture"] for pool in threadpool_info() if "architecture" in pool})
    libraries = ", ".join(f"{name} {version(name)}" for name in ("numpy", "scipy", "pandas", "statsmodels"))
    setting = (
        f"Measured with `python -m benchmarks --write` on {os.cpu_count()} cores of {_processor()} "
        f"({platform.system()}, BLAS kernel {', '.join(kernels) or 'unknown'}).\n"
        f"{r_version}; Python {platform.python_version()}, {libraries}."
    )
    method = PAGE.read_text(encoding="utf-8").partition(HEADING)[0]
    PAGE.write_text(f"{method}{HEADING}\n{setting}\n\n{table}\n", encoding="utf-8")


def _processor() -> str:
    details = Path("/proc/cpuinfo")
    model = details.exists() and re.search(r"model name\s*: (.*)", details.read_text())
    return model[1] if model else platform.processor()


def _line(cells: list[str]) -> str:
    return "| " + " | ".join(" ".join(cell.split()).replace("|", r"\|") for cell in cells) + " |"


def _rounded(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def _time(seconds: float) -> str:
    scale, unit = (1, "s") if seconds >= 1 else (1e3, "ms") if seconds >= 1e-3 else (1e6, "µs")
    return f"{_rounded(seconds * scale)} {unit}"


def _size(count: float) -> str:
    return f"{_rounded(count / 1e6)} MB" if count >= 1e6 else f"{count / 1e3:.0f} kB"
