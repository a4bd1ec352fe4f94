"""Where R is silently wrong, or gives up, and bad input."""

import numpy as np
import pandas as pd
import pytest

import rparity as r

d = r.data("mtcars").assign(g=["a", "m"] * 16, day=pd.date_range("2020-01-01", periods=32))
x = np.arange(32.0)


@pytest.mark.parametrize(
    ("formula", "new", "message"),
    [
        ("mpg ~ x", d.head(3), "needs a column `x`"),
        ("mpg ~ x", d.assign(wt=1), "needs a column `x`"),
        ("mpg ~ wt", {"Wt": [1]}, "Did you mean `Wt`"),
        ("d$mpg ~ d$wt", d.head(3), r"as in d\$x"),
        ("mpg ~ poly(wt, 2)", {"wt": r.factor([2, 3])}, "`wt` was numeric in the fit"),
        ("mpg ~ wt", {"wt": ["2"]}, "`wt` was numeric in the fit"),
        ("mpg ~ g", {"g": ["a", "z"]}, "level 'z' in row 2"),
        ("mpg ~ factor(cyl)", {"cyl": [5]}, "level '5'"),
        ("mpg ~ rank(wt)", d.head(3), "depends on the fitted rows"),
        ("mpg ~ I(1:32)", d.assign(wt=1), "depends on the fitted rows"),
    ],
)
def test_new_rows_that_cannot_be_predicted(formula, new, message):
    with pytest.raises(r.RparityError, match=message):
        r.predict(r.lm(formula, d), new)


def test_the_fitted_frame_may_lack_a_variable():
    fit = r.lm("mpg ~ x", d)
    pd.testing.assert_series_equal(r.predict(fit, d.copy().assign(added=1)), r.fitted(fit))


def test_data_is_not_newdata():
    with pytest.raises(TypeError, match="`newdata`"):
        r.predict(r.lm("mpg ~ wt", d), data=d)


@pytest.mark.parametrize(
    "term",
    [
        *("I(wt - mean(wt))", "I(scale(wt)^2)", "cut(wt, 4)", "I(wt > quantile(wt, 0.3))", "I(wt/wt[1])"),
        *(
            "I(cyl %in% cyl[1:3])",
            "I(hp %% 4 %in% carb[1:3])",
            "match(gear, gear)",
            "findInterval(wt, sort(wt))",
        ),
        *(
            "as.numeric(factor(cyl))",
            "factor(am, labels = c('x', 'y'))",
            "interaction(am, g)",
            "log(wt/max(wt))",
        ),
    ],
)
def test_what_the_fit_learned_is_reused(term):
    fit = r.lm(f"mpg ~ {term}", d)
    assert r.predict(fit, d.iloc[[4]]).item() == pytest.approx(r.fitted(fit).iloc[4])


def test_a_level_may_come_as_a_number_or_as_text():
    fit = r.lm("mpg ~ factor(cyl)", d)
    assert [r.predict(fit, {"cyl": cyl}).item() for cyl in (4, "4")] == [
        pytest.approx(d["mpg"][d["cyl"] == 4].mean())
    ] * 2


def test_a_date_time_at_midnight_is_still_counted_in_seconds():
    timed = d.assign(day=d.day + pd.to_timedelta(np.arange(32), "min"))
    fit = r.lm("mpg ~ day", data=timed)
    assert r.predict(fit, timed.iloc[:1]).item() == pytest.approx(r.fitted(fit).iloc[0], rel=1e-9)


def test_a_date_time_is_converted_to_a_date():
    fit = r.lm("mpg ~ day", d)
    assert r.predict(fit, {"day": pd.to_datetime(["2020-01-03 06:00"])}).item() == pytest.approx(
        r.fitted(fit).iloc[2]
    )


def test_whole_numbers_do_not_overflow():
    a = np.array([1, 2, 3, 5], dtype=np.int64) * 3_000_000_000
    fit = r.lm("y ~ 0 + I(a * a)", {"a": a, "y": a.astype(float) ** 2})
    assert (r.nobs(fit), fit.coefficients.item()) == (4, pytest.approx(1))


def test_a_missing_value_beside_an_aliased_coefficient_stays_missing():
    fit = r.lm("mpg ~ wt + I(2 * hp) + hp", d)
    with pytest.warns(r.RparityWarning, match="rank-deficient"):
        assert r.predict(fit, {"wt": [1, 1], "hp": [None, 2]}).isna().tolist() == [True, False]


STRAYS = [str(value) for value in x[1:]]


@pytest.mark.parametrize(
    ("formula", "data", "settings", "message"),
    [
        ("g ~ wt", d, {}, "response `g` must be numeric"),
        ("factor(am) ~ wt", d, {}, "must be numeric, but it is a factor"),
        ("~ wt", d, {}, "needs a response"),
        ("mpg ~ wt", d, {"weights": 0 * x}, "All `weights` are zero"),
        ("mpg ~ wt", d, {"weights": -x}, "row Mazda RX4 Wag has -1"),
        ("mpg ~ wt", d, {"weights": x[:5]}, "32 values, but `.weights.` has 5"),
        ("mpg ~ wt", d, {"weights": d["hp"].sort_values()}, "another order"),
        ("mpg ~ wt", d, {"subset": [0, 1, 2]}, "count from 1"),
        ("mpg ~ wt", d, {"subset": "wt > 99"}, "leaves no rows"),
        ("mpg ~ wt", d, {"method": "qr"}, "`method` is not supported"),
        ("mpg ~ wt", pd.concat([d, d["wt"]], axis=1), {}, "Several columns"),
        ("mpg ~ wt", d.head(0), {}, "no rows"),
        ("mpg ~ wt", d.assign(wt=np.nan), {}, "missing from `wt` in 32"),
        ("Ozone ~ Wind", r.data("airquality"), {"na_action": r.na_fail}, "`Ozone` is missing in row 5"),
        ("mpg ~ log(am)", d, {}, "infinite in row Hornet 4 Drive"),
        ("mpg ~ g", d, {"subset": 'g == "a"'}, "only one level"),
        ("mpg ~ wt + I(2 * wt)", d, {"singular_ok": False}, r"determine I\(2 \* wt\)"),
        ("mpg ~ g", d, {"contrasts": {"h": "contr.sum"}}, "formula lacks"),
        *(
            (
                formula,
                d.assign(wt=[stray, *STRAYS]),
                {},
                f"`wt` looks like numbers.*row Mazda RX4 holds '{stray}'",
            )
            for stray in ("n/a", "about 5", "1,234")
            for formula in ("mpg ~ wt", "mpg ~ log(wt)", "wt ~ mpg")
        ),
    ],
)
def test_bad_input_names_its_cause(formula, data, settings, message):
    with pytest.raises(r.RparityError, match=message):
        r.lm(formula, data, **settings)


@pytest.mark.parametrize("levels", [["0", "1", "2", "3+"], ["0%", "5%", "10%", "20%"], ["1", "2", "3", "4"]])
def test_labels_that_resemble_numbers_are_levels(levels):
    assert r.lm("mpg ~ k", d.assign(k=levels * 8)).rank == 4


def test_strays_can_be_levels_on_request():
    assert r.lm("mpg ~ factor(k)", d.assign(k=["n/a", *STRAYS])).rank == 32


def test_a_huge_factor_is_refused():
    with pytest.raises(r.RparityError, match="9,000 levels"):
        r.lm("y ~ ordered(y)", {"y": np.arange(9000)})
    with pytest.raises(r.RparityError, match="`id` would need 99,999 columns"):
        r.lm("y ~ id", {"y": np.zeros(100_000), "id": [f"i{i}" for i in range(100_000)]})


@pytest.mark.parametrize(
    ("other", "message"),
    [
        (r.lm("hp ~ wt + qsec", d), "Model 1 is for `mpg` and model 2 for `hp`"),
        (r.lm("mpg ~ wt + qsec", d.head(20)), "different rows"),
        (r.lm("mpg ~ wt + qsec", d.iloc[::-1]), "different rows"),
        (r.lm("mpg ~ wt + qsec", d, weights="hp"), "different `weights`"),
    ],
)
def test_anova_of_fits_that_do_not_compare(other, message):
    with pytest.raises(r.RparityError, match=message):
        r.anova(r.lm("mpg ~ wt", d), other)


def test_anova_warns_only_of_fits_that_are_not_nested(recwarn):
    r.anova(r.lm("mpg ~ wt", d), r.lm("mpg ~ poly(wt, 2)", d))
    r.anova(r.lm("mpg ~ offset(-wt)", d), r.lm("mpg ~ wt", d))
    assert not recwarn
    with pytest.warns(r.RparityWarning, match="not nested"):
        r.anova(r.lm("mpg ~ hp", d), r.lm("mpg ~ poly(wt, 2)", d))


def test_a_perfect_fit_and_new_gaps_warn():
    with pytest.warns(r.RparityWarning, match="essentially perfect"):
        r.summary(r.lm("I(2 * wt) ~ wt", d))
    with pytest.warns(r.RparityWarning, match=r"`log\(wt - 2\)` has no value in 4 rows"):
        r.lm("mpg ~ log(wt - 2)", d)
