import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import rparity as r
from rparity.models import glm_rows


@pytest.fixture
def mtcars():
    return r.data("mtcars").assign(heavy=lambda d: d["wt"] > 3.3, surplus=lambda d: d["carb"] - 2)


@pytest.mark.filterwarnings("ignore::rparity.RparityWarning")
@pytest.mark.parametrize("number", range(11))
def test_fits_equal_rs(r_values, number):
    expected = r_values("glm")["fits"][number]
    formula, family, link, name, weights = expected["model"]
    data = r.data(name).assign(w=lambda d: np.arange(len(d)) % 4 + 1)
    fit = r.glm(formula, getattr(r, family.replace(".", "_"))(link), data, weights=weights)
    # The nearly perfect fit has a deviance that is mostly rounding, in R too.
    close = {"rtol": 1e-6 if "exp(" in formula else 1e-10}
    assert fit.iter == expected["iter"]
    assert_allclose(r.summary(fit).tests[:, :2].T.ravel(), expected["coefficients"], **close)
    assert_allclose(
        [fit.deviance, fit.null_deviance, fit.aic], np.array(expected["measures"], float), **close
    )
    assert_allclose(r.confint(fit).to_numpy().T.ravel(), np.array(expected["limits"], float), **close)
    assert_allclose(r.residuals(fit, "pearson")[:3], expected["pearson"], **close)
    assert_allclose(r.weights(fit, "working")[:3], expected["working_weights"], **close)


def test_links_equal_rs_far_into_the_tails(r_values, mtcars):
    values = r_values("glm")
    for name, expected in values["links"].items():
        assert_allclose(r.binomial(name).linkinv(values["eta"]), expected["mean"], rtol=1e-10)
        assert_allclose(r.binomial(name).mu_eta(values["eta"]), expected["slope"], rtol=1e-10)
    assert_allclose(
        r.coef(r.glm("mpg ~ wt", r.quasi(r.power(1 / 3), "mu"), mtcars)), values["root"], rtol=1e-10
    )


@given(st.lists(st.tuples(st.integers(1, 30), st.integers(1, 30)), min_size=2, max_size=6))
def test_a_saturated_binomial_fit_gives_the_observed_log_odds(counts):
    hits, misses = np.transpose(counts)
    d = r.data_frame(hits=hits, misses=misses, g=np.arange(len(hits)))
    fit = r.glm("cbind(hits, misses) ~ 0 + factor(g)", r.binomial, d)
    assert_allclose(r.coef(fit), np.log(hits / misses), atol=1e-8)
    assert_allclose(np.diag(r.vcov(fit)), 1 / hits + 1 / misses, rtol=1e-3)


@pytest.mark.parametrize("dense_cells", [0, 10**6])
def test_every_way_of_reading_the_rows_agrees(monkeypatch, mtcars, dense_cells):
    def results():
        fit = r.glm("carb ~ wt * factor(am) + offset(vs)", r.poisson, mtcars, weights="gear")
        return np.hstack([r.vcov(fit).iloc[0], r.anova(fit)["Resid. Dev"], r.confint(fit, "wt")])

    tiny = results()
    monkeypatch.setattr(glm_rows, "_TINY_CELLS", 0)
    monkeypatch.setattr(glm_rows, "_DENSE_CELLS", dense_cells)
    assert_allclose(results(), tiny, rtol=1e-10)


def test_a_fit_survives_pickling_and_later_edits(mtcars):
    fit = r.glm("am ~ wt", r.binomial, mtcars, weights="gear")
    before = repr(r.summary(pickle.loads(pickle.dumps(fit))))
    mtcars.loc[:, ["am", "gear"]] = 1
    assert repr(r.summary(fit)) == before


@pytest.mark.filterwarnings("ignore::rparity.RparityWarning")
@pytest.mark.parametrize(
    ("formula", "family", "culprit"),
    [
        ("heavy ~ hp + wt", r.binomial, "`wt` predicts `heavy`"),
        ("heavy ~ hp + wt", r.binomial("probit"), "`wt` predicts `heavy`"),
        ("am ~ drat + factor(gear)", r.binomial, r"`factor\(gear\)` predicts"),
        ("I(wt > qsec / 5.5) ~ wt + qsec", r.binomial, "`wt` with `qsec` predicts"),
        ("I(am * carb) ~ wt + factor(gear)", r.poisson, r"`factor\(gear\)` predicts"),
    ],
)
def test_separation_names_its_cause(mtcars, formula, family, culprit):
    with pytest.warns(r.RparityWarning, match=f"Separation: {culprit}"):
        r.glm(formula, family, mtcars)


@pytest.mark.filterwarnings("error")
def test_a_steep_fit_is_not_called_separated():
    with pytest.warns(r.RparityWarning, match="^Fitted probabilities of 0 or 1"):
        r.glm("Species == 'virginica' ~ Petal.Length + Petal.Width + Sepal.Width", r.binomial, r.data("iris"))


def test_stopping_early_names_what_was_moving(mtcars):
    with pytest.warns(r.RparityWarning, match="did not converge.*`wt`"):
        assert not r.glm("am ~ wt", r.binomial, mtcars, maxit=2).converged


@pytest.mark.parametrize(
    ("formula", "family", "arguments", "message"),
    [
        ("factor(cyl) ~ wt", r.binomial, {}, r'3 levels.*I\(factor\(cyl\) != "4"\)'),
        ("factor(am) ~ wt", r.binomial, {"subset": "am == 1"}, 'is "1" in every row'),
        ("carb ~ wt", r.binomial, {}, "from 0 to 1.*`carb` is 4 in row Mazda RX4"),
        ("cbind(surplus, am) ~ wt", r.binomial, {}, "not negative.*-1 in row Datsun 710"),
        ("surplus ~ wt", r.poisson, {}, "not negative.*`surplus` is -1 in row Datsun 710"),
        ("am ~ wt", r.Gamma, {}, "above 0.*`am` is 0"),
        ("am ~ wt", r.gaussian("log"), {}, "log link has no value for `am` = 0"),
        ("cbind(am, vs) ~ wt", r.poisson, {}, "has 2 columns"),
        ("am ~ wt", r.binomial("log"), {}, "Pass `start`"),
        ("am ~ wt", r.binomial("log"), {"start": [1, 1]}, "starting values"),
        ("am ~ wt", r.binomial, {"start": [1]}, r"needs 2: for \(Intercept\), wt"),
        ("am ~ wt + I(-wt)", r.binomial, {"singular_ok": False}, r"determine I\(-wt\)"),
        ("am ~ wt", "binomal", {}, "Did you mean `binomial`"),
        ("am ~ wt", r.binomial, {"control": {"maxits": 3}}, "Did you mean `maxit`"),
    ],
)
def test_bad_input_is_named(mtcars, formula, family, arguments, message):
    with pytest.raises(r.RparityError, match=message):
        r.glm(formula, family, mtcars, **arguments)


def test_anova_refuses_fits_that_cannot_be_compared(mtcars):
    counts = r.glm("carb ~ wt", r.poisson, mtcars)
    for other, message in [
        (r.update(counts, subset="am == 1"), "different rows"),
        (r.update(counts, "gear ~ ."), "is for `carb`"),
        (r.update(counts, family=r.Gamma("log")), "Gamma family"),
        (r.lm("carb ~ wt", mtcars), "one kind"),
    ]:
        with pytest.raises(r.RparityError, match=message):
            r.anova(counts, other)


def test_effects_and_qr_are_those_of_the_last_step(r_values):
    expected, cars = r_values("glm_effects"), r.data("mtcars")
    fit = r.glm("carb ~ wt + I(2 * wt) + hp", r.poisson, cars, weights="gear - 3", offset="log(cyl)")
    np.testing.assert_allclose(fit.effects, expected["effects"], rtol=1e-10)
    # The sign of each row is a convention.
    np.testing.assert_allclose(np.abs(fit.qr.R).ravel(order="F"), np.abs(expected["R"]), rtol=1e-10)
    assert (fit.qr.pivot.tolist(), fit.qr.tol) == (expected["pivot"], expected["tol"])
