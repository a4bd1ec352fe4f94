import functools
import subprocess
import sys

import numpy as np

import rparity as r

d = r.data("mtcars")


def test_arguments_read_as_in_r():
    w, text = np.ones(32), "mpg~wt"
    assert repr(r.lm(text, d, weights=w).call) == "lm(formula = mpg ~ wt, data = d, weights = w)"
    fit = r.lm(text, weights=1 / d.hp**2, data=d.loc[:, ["mpg", "wt"]])
    assert repr(fit.call) == 'lm(formula = mpg ~ wt, data = d[, c("mpg", "wt")], weights = 1/d$hp^2)'
    fit = r.lm(text, d, subset=(d["cyl"] > 4) & ~(d["am"] == 1))
    assert repr(fit.call) == "lm(formula = mpg ~ wt, data = d, subset = d$cyl > 4 & !d$am == \n    1)"


def test_without_source_the_variable_that_holds_the_data_is_named():
    fit = eval("r.lm('mpg ~ wt', d, subset=[1, 2, 3])")
    assert repr(fit.call) == "lm(formula = mpg ~ wt, data = d, subset = c(1, 2, 3))"
    assert repr(eval("r.lm('mpg ~ wt', d.head(9))").call) == "lm(formula = mpg ~ wt, data = <data frame>)"


def test_another_functions_arguments_are_not_taken_for_ours():
    assert repr(functools.partial(r.lm, "mpg ~ wt")(d).call) == "lm(formula = mpg ~ wt, data = d)"


def test_a_fitter_under_another_name():
    d = r.data("cars")
    calls = [repr(fit("dist ~ speed", d.head(9)).call) for fit in (r.lm, r.aov)]
    assert calls == [f"{name}(formula = dist ~ speed, data = head(d, 9))" for name in ("lm", "aov")]


def test_the_call_in_a_command_line_program():
    program = "import rparity as r\nd = r.data('cars'); print(r.lm('dist ~ 1', d, d.speed > 5).call)"
    printed = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert printed.stdout == "lm(formula = dist ~ 1, data = d, subset = d$speed > 5)\n"


def test_without_source_computed_weights_are_not_named_after_their_column():
    d = r.data("cars")
    assert "weights = <weights>" in repr(r.lm("dist ~ 1", d, **{"weights": 1 / d.speed}).call)
