"""Names that we lack say what to write."""

import importlib.util
import math
import pickle
import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import scipy

import rparity as r
from rparity import lookalikes


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("ttest", "`r.t_test`"),
        ("t.test", "`r.t_test`"),
        ("stats::t.test", "`r.t_test`"),
        ("tukeyhsd", "`r.TukeyHSD`"),
        ("tukey_hsd", "`r.TukeyHSD`"),
        ("str", "`r.str_`"),
        ("sumary", "Did you mean `summary`?"),
        ("lambda", "`lambda_`"),
        ("lambda_", "`lambda_`"),
        ("nrow", "`len(d)`"),
        ("ifelse", "np.where("),
        ("mean", "`np.mean(x)`"),
        ("is.na", "`pd.isna(x)`"),
        ("which_max", "count from 0"),
        ("c", "`[1, 2, 3]`"),
        ("C", "inside the formula"),
        ("print", "`r.rprint(x)`"),
        ("geom_point", "from rparity.ggplot2 import"),
        ("kmeans", "`sklearn.cluster`"),
        ("rweibull", "`scipy.stats`"),
    ],
)
def test_the_error_says_what_to_write(name, advice):
    with pytest.raises(r.RparityError, match=re.escape(advice)) as caught:
        getattr(r, name)
    assert isinstance(caught.value, AttributeError)
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


def test_probes_find_nothing():
    assert not any(hasattr(r, name) for name in ("nrow", "_repr_html_", "__wrapped__", ""))


def test_an_import_gets_the_advice_too():
    with pytest.raises(ImportError, match=r"len\(d\)") as caught:
        from rparity import nrow  # noqa: F401
    assert isinstance(caught.value, r.RparityError)


def test_python_adds_no_guess_of_its_own():
    code = "import rparity as r; from rparity import errors; r.mean"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=False)
    assert done.stderr.endswith("write `np.mean(x)`.\n")


def test_the_code_that_we_advise_runs():
    x, y = np.array([0.2, 0.7]), np.array([1.0, 2.0])
    names = {"x": x, "y": y, "m": np.eye(2), "d": r.data_frame(x=x, y=y)}
    for code in lookalikes.IN_PYTHON.values():
        eval(code, {"r": r, "np": np, "pd": pd, "math": math, "re": re, "scipy": scipy, **names})


def test_advice_points_to_what_exists_and_hides_none_of_ours():
    assert set(re.findall(r"`r\.(\w+)", " ".join(lookalikes.OTHER_WAYS.values()))) <= set(r.__all__)
    assert all(importlib.util.find_spec(module) for module in lookalikes.ELSEWHERE)
    lacking = " ".join([*lookalikes.IN_PYTHON, *lookalikes.OTHER_WAYS, *lookalikes.ELSEWHERE.values()])
    assert set(lacking.split()).isdisjoint(r.__all__)
