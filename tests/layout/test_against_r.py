"""Random numbers and tables are laid out as R laid them out."""

import numpy as np
import pandas as pd
import pytest

import rparity as r
from rparity.base.anova_table import AnovaTable
from rparity.layout.coefficients import coefficient_lines
from rparity.layout.missing import NAN
from rparity.layout.numbers import format_numbers
from rparity.layout.pvalues import format_pval
from rparity.layout.rounding import round_number


@pytest.fixture(scope="module")
def recorded(r_values):
    return r_values("layout")


def numbers(values):
    if isinstance(values, list):
        return np.array([numbers(value) for value in values], dtype=float)
    return np.nan if values is None else NAN if values != values else values


def text(lines):
    return "".join(f"{line}\n" for line in lines)


def test_numbers(recorded):
    for case in recorded["formats"]:
        with r.options(scipen=case["scipen"]):
            assert text(format_numbers(numbers(case["x"]), case["digits"])) == case["text"]


def test_rounding_ties(recorded):
    for case in recorded["rounded"]:
        assert round_number(case["x"], case["digits"]) == case["round"]
        assert r.signif(case["x"], case["digits"]) == case["signif"]


def test_p_values(recorded):
    for case in recorded["p_formats"]:
        assert text(format_pval(numbers(case["x"]), case["digits"])) == case["text"]


def test_coefficient_tables(recorded):
    names = ["Estimate", "Std. Error", "t value", "Pr(>|t|)"]
    for case in recorded["coefficients"]:
        with r.options(width=case["width"]):
            lines = coefficient_lines(numbers(case["x"]), ["a", "b"], names, case["digits"])
        assert text(lines) == case["text"]


def test_anova_tables(recorded):
    for case in recorded["tables"]:
        axes = pd.Index(["a", "b"]), pd.Index(case["names"])
        table = AnovaTable.build(numbers(case["x"]), *axes, ["Title\n", "Response: y"])
        assert f"{table}\n" == case["text"]


def test_summary_and_structure(recorded, capsys):
    for case in recorded["descriptions"]:
        x = numbers(case["x"])
        print(r.summary(x))
        print(r.summary(pd.DataFrame({"x": x})))
        r.str_(x)
        assert capsys.readouterr().out == case["text"]
