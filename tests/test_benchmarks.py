"""The benchmark's cases need R to run, but what can be checked without it is."""

import ast
import re
import shlex
import textwrap
from collections import Counter
from pathlib import Path
from runpy import run_path

import rparity as r

CASES = run_path(str(Path(__file__).parents[1] / "benchmarks" / "catalogue.py"))["find_cases"]([])


def test_cases_are_python_that_calls_public_names():
    for case in CASES:
        ast.parse(textwrap.dedent(case.setup))
        for code in (case.ours, *case.peers.values()):
            shlex.split(code) if case.command else ast.parse(textwrap.dedent(code))
        assert set(re.findall(r"\br\.(\w+)", f"{case.setup}\n{case.ours}")) <= set(r.__all__), case.name


def test_each_case_has_its_own_name_a_peer_and_rising_sizes():
    assert max(Counter((case.area, case.name) for case in CASES).values()) == 1
    for case in CASES:
        assert case.r or case.peers, case.name
        assert case.sizes == sorted(case.sizes), case.name
