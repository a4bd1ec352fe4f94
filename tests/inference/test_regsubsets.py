"""Subset selection against R, and against fitting every subset."""

import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import rparity as r
from rparity.numerics import subsets

SEARCHES = {
    "exhaustive": {"nvmax": 19},
    "runners_up": {"nbest": 3, "nvmax": 6, "force_in": 2},
    "forward": {"method": "forward", "nbest": 2},
    "backward": {"method": "backward", "nbest": 2},
}


@pytest.mark.parametrize("name", SEARCHES)
def test_hitters(name, r_values):
    expected = r_values("subsets_and_shrinkage")[name]
    scores = r.summary(r.regsubsets("Salary ~ .", r.data("Hitters"), **SEARCHES[name]))
    assert ["".join(map(str, row)) for row in scores.which.to_numpy(int)] == expected["members"]
    for field in ("rss", "adjr2", "cp", "bic"):
        assert_allclose(getattr(scores, field), expected[field], 1e-10)


def fitted_rss(x, y, columns):
    design = np.column_stack([np.ones(len(y)), x[:, columns]])
    return ((y - design @ np.linalg.lstsq(design, y)[0]) ** 2).sum()


@pytest.mark.filterwarnings("ignore::rparity.RparityWarning")
@given(st.integers(0, 10**6), st.sampled_from([6, 30]), st.sampled_from([0, 1, 1e4]), st.integers(1, 3))
def test_exhaustive_search_misses_nothing(seed, rows, shared, nbest):
    random = np.random.default_rng(seed)
    x, y = random.normal(size=(rows, 7)) + shared * random.normal(size=(rows, 1)), random.normal(size=rows)
    expected = [
        sorted(fitted_rss(x, y, list(columns)) for columns in itertools.combinations(range(7), size))[:nbest]
        for size in range(1, 5)
    ]
    assert_allclose(r.summary(r.regsubsets(x, y, nbest=nbest, nvmax=4)).rss, np.ravel(expected), 1e-6)


def test_small_batches_find_the_same(monkeypatch, r_values):
    monkeypatch.setattr(subsets, "_BATCH_NUMBERS", 2000)
    found = r.summary(r.regsubsets("Salary ~ .", r.data("Hitters"), nvmax=19))
    assert_allclose(found.rss, r_values("subsets_and_shrinkage")["exhaustive"]["rss"], 1e-10)


def test_more_columns_than_bits_in_a_word():
    x = np.random.default_rng(1).normal(size=(200, 70))
    found = r.regsubsets(x, x[:, 68] + 2 * x[:, 3], nvmax=2, really_big=True)
    assert_allclose(r.coef(found, 2)[["4", "69"]], [2, 1])


@pytest.mark.parametrize("method", ["exhaustive", "forward", "backward"])
def test_coefficients_stay_with_their_columns_when_one_is_aliased(method):
    cars = r.data("mtcars")
    with pytest.warns(r.RparityWarning, match="1 linear dep"):
        found = r.regsubsets("mpg ~ cyl + I(2 * cyl) + wt + hp", cars, method=method)
    assert r.coef(found, 2).to_dict() == pytest.approx(r.coef(r.lm("mpg ~ cyl + wt", cars)).to_dict())


def test_forced_columns_are_labelled_as_such():
    text = repr(r.regsubsets("mpg ~ cyl + disp + hp + wt", r.data("mtcars"), force_in="hp", force_out=2))
    rows = [line.split() for line in text.splitlines()]
    assert ["hp", "TRUE", "FALSE"] in rows
    assert ["disp", "FALSE", "TRUE"] in rows


def test_a_formula_without_intercept_keeps_its_first_column():
    cars = r.data("mtcars")
    found = r.summary(r.regsubsets("mpg ~ wt + hp - 1", cars, weights=cars["qsec"]))
    assert found.rsq[-1] == pytest.approx(
        r.summary(r.lm("mpg ~ wt + hp - 1", cars, weights="qsec")).r_squared
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"force_in": 0}, "from 1"),
        ({"force_in": "Wt"}, "Did you mean `wt`"),
        ({"force_in": 1, "force_out": "cyl"}, "both in and out"),
        ({"force_in": [1, 2], "nvmax": 2}, "nothing to choose"),
        ({"method": "seqrep"}, "must be one of"),
        ({"weights": np.zeros(32)}, "zero"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(r.RparityError, match=message):
        r.regsubsets("mpg ~ .", r.data("mtcars"), **options)


def test_refusals():
    with pytest.raises(r.RparityError, match="really_big"):
        r.regsubsets(np.eye(60), range(60))
    with pytest.raises(r.RparityError, match="add 1"):
        r.coef(r.regsubsets("mpg ~ .", r.data("mtcars")), 0)
