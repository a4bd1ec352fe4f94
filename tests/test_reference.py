"""The reference page is current, and accounts for every argument that R's functions have."""

import inspect
import re

import pytest

import rparity as r
from docs import write_reference
from rparity.arguments import python_name

# Functions that hand their other keywords on.
HEIRS = {r.read_csv2: r.read_csv, r.read_delim: r.read_csv, r.cv_glmnet: r.glmnet}
# Arguments that take a figure as far as the check of its graphical parameters.
DRAWABLE = {
    r.curve: [abs, 0, 1],
    r.interaction_plot: [["a", "b"], ["c", "c"], [1, 2]],
    r.legend: ["top", None, "a"],
    r.pairs: [{"a": [1, 2], "b": [2, 1]}],
    r.segments: [0, 0, 1, 1],
    r.termplot: [r.lm("dist ~ speed", r.data("cars"))],
}


def test_the_page_is_current():
    stored = write_reference.PAGE.read_text(encoding="utf-8")
    assert stored == write_reference.page(), "Run `python docs/write_reference.py`."


def accepted(function):
    names = set(inspect.signature(function).parameters)
    if "par" in names:
        with pytest.raises(r.RparityError, match="graphical parameters are") as refusal:
            function(*DRAWABLE.get(function, [[1, 2]]), unheard_of=1)
        names |= set(re.findall(r"\w+", str(refusal.value).partition("parameters are")[2]))
    return names | accepted(HEIRS[function]) if function in HEIRS else names


def test_each_argument_of_r_is_taken_or_listed(r_values):
    formals, faults = r_values("formals")["functions"], {}
    for function in write_reference.functions():
        _, r_name, unsupported = write_reference.entry(function)
        if r_name in formals and not hasattr(function, "registry"):
            taken, listed = accepted(function), re.findall(r"`([\w.]+)`", unsupported)
            unlisted = [
                name for name in formals[r_name] if python_name(name) not in taken and name not in listed
            ]
            wrongly_listed = [
                name for name in listed if name in formals[r_name] and python_name(name) in taken
            ]
            if unlisted or wrongly_listed:
                faults[function.__name__] = {"unlisted": unlisted, "listed but taken": wrongly_listed}
    assert faults == {}
