"""Where a case's code runs: in this process, in one long-lived R process, or as a whole command.

Each side turns code into a `Batch`, which runs it a given number of times and returns the seconds taken.
"""

import ctypes
import gc
import os
import shlex
import subprocess
import sys
import tempfile
import textwrap
import time
import tracemalloc
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

import rparity
from benchmarks.catalogue import ROOT

Batch = Callable[[int], float]

RSCRIPT = os.environ.get("RSCRIPT", "Rscript")
ENVIRONMENT = {
    **os.environ,
    "LC_ALL": "C.UTF-8",
    "PYTHONDONTWRITEBYTECODE": "",  # An installed package starts from compiled files.
    "PYTHONPATH": str(ROOT),
    "R_PROFILE_USER": str(ROOT / "fixtures" / "profile.R"),
}


def _repeating(function: Callable[[], object]) -> Batch:
    def batch(calls: int) -> float:
        start = time.perf_counter()
        for _ in range(calls):
            function()
        return time.perf_counter() - start

    return batch


def _saved(code: str, suffix: str) -> str:
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", suffix=suffix, dir=".", delete=False) as file:
        file.write(code)
    return file.name


class Python:
    """This process."""

    def __init__(self) -> None:
        self._variables: dict = {}

    def _run(self, code: str) -> None:
        # From a real file, because `Call:` lines are read from the caller's source.
        exec(compile(code, _saved(code, ".py"), "exec"), self._variables)

    def set_up(self, code: str, n: int | None) -> None:
        self._variables.clear()
        self._variables.update(r=rparity, np=np, pd=pd, n=n, __name__="__case__")
        rparity.set_seed(1)
        self._run(textwrap.dedent(code))
        gc.collect(1)

    def batch(self, code: str) -> Batch:
        self._run("def _timed():\n" + textwrap.indent(textwrap.dedent(code), "    "))
        return _repeating(self._variables["_timed"])

    def peak_bytes(self, code: str) -> float:
        batch, usual_pool = self.batch(code), pa.default_memory_pool()
        # tracemalloc sees Python and NumPy but not Arrow. The pool is never freed, because cached
        # buffers go back to it as late as the interpreter's exit.
        pool = pa.proxy_memory_pool(usual_pool)
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(pool))
        pa.set_memory_pool(pool)
        tracemalloc.start()
        try:
            batch(1)
            return tracemalloc.get_traced_memory()[1] + pool.max_memory()
        finally:
            tracemalloc.stop()
            pa.set_memory_pool(usual_pool)


class R:
    """A process running server.R."""

    def __init__(self) -> None:
        command, pipe = [RSCRIPT, str(Path(__file__).with_name("server.R"))], subprocess.PIPE
        self.process = subprocess.Popen(command, stdin=pipe, stdout=pipe, env=ENVIRONMENT, encoding="utf-8")

    def ask(self, request: str) -> str:
        print(request, file=self.process.stdin, flush=True)
        for line in self.process.stdout:
            status, _, answer = line.strip().partition(" ")
            if status == "@answer":
                return answer
            if status == "@error":
                raise RuntimeError(f"R: {answer}")
        raise SystemExit("R stopped.")

    def set_up(self, code: str, n: int | None) -> None:
        self.ask(f"set_up({_saved(code, '.R')!r}, {n or 'NULL'})")

    def batch(self, code: str) -> Batch:
        self.ask(f"define({_saved(code, '.R')!r})")
        return lambda calls: float(self.ask(f"seconds({calls})"))

    def peak_bytes(self, code: str) -> float:
        self.batch(code)
        return float(self.ask("peak_bytes()"))


def command_batch(line: str) -> Batch:
    """A command line that starts with `rparity`, `python` or `Rscript`."""
    program, *arguments = shlex.split(line)
    start = {"rparity": [sys.executable, "-m", "rparity"], "python": [sys.executable], "Rscript": [RSCRIPT]}

    def run() -> None:
        done = subprocess.run([*start[program], *arguments], env=ENVIRONMENT, capture_output=True)
        if done.returncode:
            raise RuntimeError(done.stderr.decode(errors="replace").strip()[-300:])

    return _repeating(run)
