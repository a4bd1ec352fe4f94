import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rparity as r
from rparity.errors import FormulaError, LimitError
from rparity.formula.deparse import deparse, deparse_lines
from rparity.formula.parse import parse

PIECES = [*"ab.(),[]$~+-*/^:!<=&| `'\"\\%#\n1", "%in%", "[[", "1e3", "2L", "TRUE", "f(", "가", "::", "0x"]
ATOMS = st.sampled_from(["a", "`a b`", "1.5", "2L", "'x\\ty'", "TRUE", "d$x", "가"])
OPERATORS = st.sampled_from(["+", "-", "*", "/", "^", ":", "%in%", "&", "|", "~", "%%"])
EXPRESSIONS = st.recursive(
    ATOMS,
    lambda inner: st.one_of(
        st.tuples(inner, OPERATORS, inner).map("".join),
        st.tuples(st.sampled_from(["({})", "-{}", "!{}", "f({})", "g(k={},2)", "m[,{}]"]), inner).map(
            lambda pair: pair[0].format(pair[1])
        ),
    ),
    max_leaves=40,
)


@settings(max_examples=600)
@given(st.one_of(st.text(max_size=30), st.lists(st.sampled_from(PIECES), max_size=9).map("".join)))
def test_any_text_parses_and_round_trips_or_raises_our_error(text):
    try:
        tree = parse(text)
    except r.RparityError:
        return
    assert parse(deparse(tree)) == tree


@given(EXPRESSIONS)
def test_line_breaks_do_not_change_the_tree(text):
    tree = parse(text)
    assert parse("\n".join(deparse_lines(tree, 20))) == tree


def test_deparses_as_r_does(r_values):
    expected = r_values("formulas")
    assert [deparse_lines(parse(text)) for text in expected["code"]] == expected["deparsed"]


@pytest.mark.parametrize(
    ("text", "message", "carets"),
    [
        ("y ~ x +", "ends too early", "       ^"),
        ("y ~ log(x", "not closed", "       ^"),
        ("y ~ my var", "backticks", "       ^^^"),
        ("y = x", "with ~", "  ^"),
        ("y ~ 가나 + ?", "cannot stand here", "           ^"),
        ("y ~ a < b < c", "chained", "          ^"),
        ("y ~ in", "reserved", "    ^^"),
    ],
)
def test_errors_point_at_the_place(text, message, carets):
    with pytest.raises(FormulaError, match=message) as error:
        parse(text)
    assert str(error.value).splitlines()[-2:] == [f"    {text}", f"    {carets}"]


def test_an_error_shows_no_control_characters():
    with pytest.raises(FormulaError) as error:
        parse("y ~ \x1b[31mx")
    assert "\x1b" not in str(error.value)


@pytest.mark.parametrize(
    "text", ["(" * 5000 + "x" + ")" * 5000, "-" * 5000 + "x", "x" + "[1]" * 5000, "x+" * 10**6]
)
def test_limits(text):
    with pytest.raises(LimitError):
        parse(text)
