"""Fit files larger than memory on two workers of 1 GB, beside R's biglm over the same chunks."""

import argparse
import logging
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

import dask.dataframe as dd
import numpy as np
import pandas as pd
from distributed import Client, LocalCluster

import rparity as r
from benchmarks.sides import RSCRIPT

FORMULA = "y ~ poly(x, 3) + g * z"
LEVELS = list("abcde")
# biglm would give each chunk its own basis, so it is handed that of the first, and the levels.
# Its time leaves out reading, which ours includes.
BIGLM = f"""
suppressMessages(library(biglm))
seconds <- 0; fit <- NULL
for (path in sort(Sys.glob(file.path(commandArgs(TRUE), "*.bin")))) {{
  m <- matrix(readBin(path, "double", file.size(path) / 8), ncol = 4)
  d <- data.frame(y = m[, 1], x = m[, 2], z = m[, 3])
  d$g <- structure(as.integer(m[, 4]) + 1L, levels = letters[1:{len(LEVELS)}], class = "factor")
  if (is.null(fit)) basis <- attr(poly(d$x, 3), "coefs")
  seconds <- seconds + system.time(
    fit <- if (is.null(fit)) biglm({FORMULA.replace("3)", "3, coefs = basis)")}, d) else update(fit, d),
    gcFirst = FALSE)[["elapsed"]]
}}
cat(sprintf("%.17g", c(seconds, coef(fit)[["z"]])))
"""


def write_chunks(folder: Path, count: int, rows: int) -> list[Path]:
    """Each chunk as Parquet, in which `g` is text, and as plain numbers for R."""
    for number in range(count):
        random = np.random.default_rng(number)
        x, z, g = random.uniform(0, 10, rows), random.normal(size=rows), random.integers(0, len(LEVELS), rows)
        y = np.sin(x / 2) + g * (1 + z / 4) + random.normal(size=rows)
        table = pd.DataFrame({"y": y, "x": x, "z": z, "g": pd.array(LEVELS, dtype="str").take(g)})
        table.to_parquet(folder / f"{number:04}.parquet")
        np.concatenate([y, x, z, g]).tofile(folder / f"{number:04}.bin")
    return sorted(folder.glob("*.parquet"))


def peak_megabytes() -> float:
    # Unlike getrusage(), this does not count what the parent held when the worker started.
    return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 1024


def on_cluster(paths: list[Path], stop_after: float | None = None) -> tuple[object, float, float, float, str]:
    """The fit, the seconds for it and for its summary, the larger worker's peak memory, and the summary."""
    local = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": logging.CRITICAL}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, memory_limit="1GB", **local) as cluster,
        Client(cluster) as client,
    ):
        r.lm(FORMULA, dd.read_parquet(paths[:4]))  # The workers import the package.
        d, workers = dd.read_parquet(paths), set(client.run(os.getpid).values())
        if stop_after is not None:
            threading.Timer(stop_after, os.kill, (min(workers), signal.SIGKILL)).start()
        start = time.perf_counter()
        fit = r.lm(FORMULA, data=d)
        fitted = time.perf_counter()
        assert stop_after is None or fitted - start > stop_after, "The fit ended before the worker did."
        text = repr(r.summary(fit))
        seconds = fitted - start, time.perf_counter() - fitted
        assert (set(client.run(os.getpid).values()) == workers) == (stop_after is None)
        return fit, *seconds, max(client.run(peak_megabytes).values()), text


def main() -> int:
    parser = argparse.ArgumentParser("python -m benchmarks.large_data", description=__doc__)
    parser.add_argument("--chunks", type=int, default=50, help="at least 40")
    parser.add_argument("--rows", type=int, default=1_000_000, help="in each chunk")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        paths = write_chunks(Path(scratch), given.chunks, given.rows)
        tenth = paths[: given.chunks // 10]
        *_, small_peak, small_text = on_cluster(tenth)
        d = pd.concat(map(pd.read_parquet, tenth))
        is_same = small_text == repr(r.summary(r.lm(FORMULA, data=d)))
        del d
        fit, seconds, summary_seconds, peak, text = on_cluster(paths)
        disturbed, *_, disturbed_text = on_cluster(paths, stop_after=0.7 * seconds)
        output = subprocess.run([RSCRIPT, "-e", BIGLM, scratch], capture_output=True, check=True, text=True)
    r_seconds, r_slope = map(float, output.stdout.split())
    is_unchanged = r.coef(disturbed).equals(r.coef(fit)) and disturbed_text == text
    agrees = abs(r.coef(fit)["z"] - r_slope) < 1e-9
    print(f"{FORMULA} on {given.chunks * given.rows:,} rows")
    print(f"fit: {seconds:.1f} s; biglm: {r_seconds:.1f} s; ratio {r_seconds / seconds:.1f} (target 3)")
    print(f"summary, with exact residual quartiles: {summary_seconds:.1f} s more")
    print(f"peak: {peak:.0f} MB; at a tenth: {small_peak:.0f} MB; ratio {peak / small_peak:.2f} (limit 1.3)")
    print(f"biglm finds the same slope: {agrees}")
    print(f"at a tenth, the print-out equals the in-memory one: {is_same}")
    print(f"with a worker killed in mid-fit, the answer is unchanged: {is_unchanged}")
    return int(not (agrees and is_same and is_unchanged))


if __name__ == "__main__":
    sys.exit(main())
