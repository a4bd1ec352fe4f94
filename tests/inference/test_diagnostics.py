import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rparity as r
from rparity.base.abbreviation import abbreviate

d = r.data("mtcars").iloc[:20]
plain = r.lm("mpg ~ wt + hp", d)
FITS = {
    "aliased": r.lm("mpg ~ wt + I(2 * wt) + factor(cyl)", d),
    "weighted": r.lm("mpg ~ wt + hp", d, weights="gear"),
    "poisson": r.glm("carb ~ wt + hp", r.poisson, d),
    "gamma": r.glm("mpg ~ wt", r.Gamma, d, weights="gear"),
}


@pytest.fixture
def expected(r_values):
    return r_values("diagnostics")


def assert_close(ours, theirs):
    np.testing.assert_allclose(np.ravel(ours), np.ravel(theirs), rtol=1e-10, atol=1e-12)


@pytest.mark.parametrize("name", FITS)
def test_measures_and_covariances_equal_rs(expected, name):
    fit = FITS[name]
    for measure, values in expected["measures"][name].items():
        assert_close(getattr(r, measure)(fit), values)
    for kind, values in expected["HC"][name].items():
        assert_close(r.vcovHC(fit, kind), values)
    for kind, values in expected["CL"][name].items():
        assert_close(r.vcovCL(fit, np.arange(20) % 6, kind), values)


def test_tests_and_profiles_equal_rs(expected):
    assert_close(r.vcovCL(plain, "~ carb + gear"), expected["two_way"])
    assert_close(r.vcovCL(plain, d[["carb", "gear"]]), expected["two_way"])
    tests = r.dwtest(plain), r.dwtest(plain, exact=False), r.dwtest(plain, d["qsec"])
    assert [test.p_value for test in tests] == pytest.approx(expected["dw"], rel=1e-8)
    assert r.dwtest("weight ~ height", data=r.data("women")).p_value == pytest.approx(
        expected["dw_tail"], rel=1e-8
    )
    assert_close(r.boxcox(plain, [-1, 0, 0.3, 1, 2]).y, expected["boxcox"])
    assert abbreviate(list(r.data("College").columns)) == expected["abbreviated"]


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.integers(0, 10_000), st.integers(0, 11))
def test_the_measures_are_those_of_fitting_without_the_row(seed, row):
    data = r.data_frame(dict(zip("xzyw", np.random.default_rng(seed).uniform(1, 2, (4, 12)), strict=True)))
    fit, rest = (r.lm("y ~ x + z", rows, weights="w") for rows in (data, data.drop(index=row + 1)))
    assert_close(r.dfbeta(fit).iloc[row], r.coef(fit) - r.coef(rest))
    assert_close(r.covratio(fit).iloc[row], np.linalg.det(r.vcov(rest)) / np.linalg.det(r.vcov(fit)))
    assert_close(r.hatvalues(fit).sum(), 3)


def test_a_row_that_is_fitted_exactly_has_no_residual_to_scale():
    fit = r.lm("mpg ~ I(wt + 2000) + I(hp == 245)", d)
    assert r.hatvalues(fit)["Duster 360"] == 1
    assert np.isnan(r.rstudent(fit)["Duster 360"])
    assert (r.dfbeta(fit).loc["Duster 360"] == 0).all()
    with pytest.warns(r.RparityWarning, match="Duster 360"):
        assert r.vcovHC(fit).isna().all(axis=None)


@pytest.mark.parametrize(
    "compute",
    [
        r.rstudent,
        r.dfbetas,
        r.vcovHC,
        lambda fit: r.vcovCL(fit, "~ carb", "HC2"),
        lambda fit: r.boxcox(fit).y,
        lambda fit: r.bptest(fit).p_value,
    ],
)
def test_rows_without_weight_do_not_count(compute):
    data = d.assign(w=np.arange(20) % 4)
    ours, theirs = (
        compute(r.lm("mpg ~ wt", data, weights="w")),
        compute(r.lm("mpg ~ wt", data[data.w > 0], weights="w")),
    )
    assert_close(ours, theirs)


def test_the_test_for_unequal_variance_ignores_the_scale_of_the_weights():
    assert_close(*(r.bptest(r.lm("mpg ~ wt", d, weights=w)).statistic for w in ("gear", "gear * 100")))


def test_aliased_columns_and_offsets_leave_the_residual_tests_right():
    assert_close(r.dwtest("mpg ~ wt + I(2 * wt) + hp", data=d).p_value, r.dwtest(plain).p_value)
    assert_close(*(r.bptest(f, data=d).statistic for f in ("mpg ~ wt + offset(qsec)", "I(mpg - qsec) ~ wt")))


def test_clusters_follow_the_rows_that_the_fit_kept():
    air = r.data("airquality")
    fit = r.lm("Ozone ~ Wind", air, subset="Day > 3", na_action=r.na_exclude)
    kept = air[air.Day > 3].dropna(subset="Ozone")
    for cluster in ("~ Month", air["Month"], kept["Month"], r.factor(kept["Month"], levels=range(1, 13))):
        assert_close(r.vcovCL(fit, cluster), r.vcovCL(r.lm("Ozone ~ Wind", kept), kept["Month"]))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: r.vif(FITS["aliased"]), "determine I"),
        (lambda: r.vcovCL(plain, [1] * 20), "at least 2 clusters"),
        (lambda: r.vcovCL(plain, [1, 2]), "has 2 rows"),
        (lambda: r.vcovCL(plain, [np.nan, *range(19)]), "Mazda RX4"),
        (lambda: r.vcovCL(plain, d["carb"].sort_values()), "order"),
        (lambda: r.vcovCL(FITS["aliased"], "~ cyl", "HC3"), "undefined"),
        (lambda: r.boxcox("am ~ wt", data=d), "positive response"),
        (lambda: r.dwtest(FITS["weighted"]), "weights"),
        (lambda: r.coeftest(plain, np.eye(2)), "3 coefficients"),
        (lambda: r.coeftest(plain, type="HC1"), "not supported"),
        (lambda: r.hatvalues(d), "takes a fit"),
        (lambda: r.dwtest("I(0 * wt) ~ wt", data=d), "exact"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(r.RparityError, match=message):
        call()
