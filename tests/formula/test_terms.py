import warnings

import pytest

import rparity as r
from rparity.errors import FormulaError, LimitError
from rparity.formula.deparse import deparse

COLUMNS = dict.fromkeys("yaez", (1,))


def test_terms_are_rs(r_values):
    expected = r_values("formulas")
    expanded = [r.terms(text, COLUMNS) for text in expected["formulas"]]
    assert [list(terms.term_labels) for terms in expanded] == expected["labels"]
    assert [int(terms.intercept) for terms in expanded] == expected["intercept"]
    assert [deparse(terms.formula.node) for terms in expanded] == expected["written_out"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("y ~ x + 2", "Only 0 and 1"),
        ("y ~ 'x'", "backticks"),
        ("y ~ x^0.5", "I()"),
        ("y ~ .", "no `data`"),
        ("x", "one ~"),
    ],
)
def test_what_is_not_a_term(text, message):
    with pytest.raises(FormulaError, match=message):
        r.terms(text)


def test_a_square_outside_i_warns_at_every_fit():
    for _ in range(2):
        with pytest.warns(r.RparityWarning, match=r"I\(speed\^2\)"):
            assert r.lm("dist ~ speed^2", r.data("cars")).rank == 2
    with warnings.catch_warnings(action="error"):
        r.lm("mpg ~ (wt + hp)^2", r.data("mtcars"))


def test_thousands_of_terms_are_fine():
    assert len(r.terms("y ~ " + " + ".join(f"x{i}" for i in range(5000))).terms) == 5000


@pytest.mark.parametrize("text", ["({})^40", "({0}):({0}):({0}):({0}):({0})"])
def test_too_many_terms(text):
    with pytest.raises(LimitError, match="10,000 terms"):
        r.terms("y ~ " + text.format(" + ".join(f"x{i}" for i in range(40))))


def test_a_formula_updates_without_a_fit():
    assert repr(r.update("y ~ x + offset(w) + a*b - 1", ". ~ . - x")) == "y ~ a + b + a:b + offset(w) - 1"
    assert repr(r.update("y ~ a + b", "~ I(.^2) + log(.)")) == "y ~ I((a + b)^2) + log(a + b)"
