import copy
import pickle
import subprocess
import sys
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import rparity as r

FITS = {
    "cubic": ("mpg ~ poly(horsepower, 3) + log(weight)", "Auto", {}),
    "surface": ("mpg ~ poly(horsepower, weight, degree = 3)", "Auto", {}),
    "weighted": ("Sales ~ ShelveLoc * Price + US + offset(Age/50)", "Carseats", {"weights": "Income"}),
    "origin": ("Employed ~ 0 + GNP + Year + Population", "longley", {}),
    "ordered": ("ncases ~ agegp + alcgp:ncontrols", "esoph", {"subset": 'tobgp != "30+"'}),
}


@pytest.mark.filterwarnings("ignore:The fit is weighted")
@pytest.mark.parametrize("name", FITS)
def test_equals_r_at_full_precision(name, r_values):
    formula, data, settings = FITS[name]
    fit, expected = r.lm(formula, r.data(data), **settings), r_values("lm")[name]
    summary, predicted = (
        r.summary(fit),
        r.predict(fit, r.data(data).head(6), interval="prediction", se_fit=True),
    )
    assert list(fit.coefficients.index) == expected["names"]
    found = {
        "table": summary.coefficients,
        "sigma": summary.sigma,
        "r_squared": summary.r_squared,
        "adj_r_squared": summary.adj_r_squared,
        "f": summary.fstatistic,
        "sums": r.anova(fit)["Sum Sq"],
        "confint": r.confint(fit),
        "variances": np.diag(r.vcov(fit)),
        "residuals": r.residuals(fit).head(10),
        "prediction": predicted.fit,
        "se": predicted.se_fit,
    }
    for field, values in found.items():
        np.testing.assert_allclose(values, expected[field], rtol=1e-10, atol=1e-300, err_msg=field)


@given(
    st.integers(0, 9999), st.sampled_from(["y ~ x * g", "y ~ 0 + g:poly(x, 2)", "y ~ cut(x, 2) + scale(x)"])
)
def test_residuals_are_orthogonal_to_the_design_and_prediction_replays_the_fit(seed, formula):
    draw = np.random.default_rng(seed)
    data = r.data_frame(x=draw.normal(size=30), y=draw.normal(size=30), g=list("abc") * 10, w=draw.random(30))
    fit = r.lm(formula, data, weights="w")
    np.testing.assert_allclose(r.model_matrix(fit).T @ (fit.residuals * data["w"]), 0, atol=1e-10)
    pd.testing.assert_series_equal(r.predict(fit, data.iloc[[7, 2]]), r.fitted(fit).iloc[[7, 2]])


def everything(fit, new):
    parts = [fit, r.summary(fit), r.anova(fit), r.residuals(fit), r.model_matrix(fit), r.model_frame(fit)]
    return [
        repr(part) for part in (*parts, r.predict(fit, se_fit=True), r.predict(fit, new), r.hatvalues(fit))
    ]


@pytest.mark.parametrize("as_dict", [False, True])
def test_later_edits_do_not_reach_a_fit(as_dict):
    frame = r.data("mtcars").astype({"cyl": "category"})
    data = {name: frame[name].to_numpy(copy=True) for name in ("mpg", "wt", "cyl")} if as_dict else frame
    z, s, w, k, knots = np.arange(32.0), frame["hp"] / 2, np.arange(1.0, 33), 2, [0, 3, 9]
    new = frame.head(3).assign(z=1, s=2)
    fits = [
        r.lm("mpg ~ poly(wt, k) + factor(cyl) + z + s + cut(wt, knots)", data, weights=w) for _ in range(2)
    ]
    before = everything(fits[0], new)
    if as_dict:
        data["mpg"][:] = data["wt"][:] = 0
    else:
        data.iloc[0, 0] = 99
        data.loc[:, "wt"] *= 2
        data.index.name = "car"
    z[:], w[:], s.iloc[:5], knots[1], k = 0, 1, 0, 4, 3  # noqa: F841
    r.options(contrasts=["contr.sum", "contr.poly"])
    assert everything(fits[1], new) == before


def test_editing_a_result_does_not_reach_the_fit():
    fit = r.lm("dist ~ speed", r.data("cars"))
    before = everything(fit, r.data("cars"))
    for result in (
        fit.coefficients,
        fit.residuals,
        r.fitted(fit),
        r.predict(fit),
        r.summary(fit).coefficients,
    ):
        result.iloc[0] = 0
        result.index.name = "edited"
    assert everything(fit, r.data("cars")) == before


def test_pickles_without_the_callers_other_variables():
    unrelated, k, cars = np.zeros(10**6), 2, r.data("mtcars")  # noqa: F841
    fit = r.lm(
        "mpg ~ poly(wt, k) + cut(hp, 3) + factor(am, labels = c('a', 'm')) + log(-qsec + 30 + 1)", cars
    )
    stored = pickle.dumps(fit)
    assert len(stored) < 50_000
    assert (
        everything(pickle.loads(stored), cars)
        == everything(copy.deepcopy(fit), cars)
        == everything(fit, cars)
    )


def test_a_large_fit_does_not_copy_the_data():
    data = pd.DataFrame(np.random.default_rng(1).normal(size=(200_000, 21))).add_prefix("x")
    tracemalloc.start()
    r.residuals(r.lm("x0 ~ .", data))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < data.memory_usage().sum() / 2


def test_a_summary_loads_no_heavy_library():
    code = (
        "import sys, rparity as r;"
        "print(r.summary(r.lm('len ~ supp * poly(dose, 2)', r.data('ToothGrowth'))));"
        "heavy = {'scipy.stats', 'statsmodels', 'matplotlib', 'plotnine', 'sklearn', 'dask'};"
        "assert not heavy & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True, capture_output=True)


def test_a_notebook_shows_the_print_out_with_names_escaped():
    html = r.summary(r.lm("y ~ .", {"y": [1, 3, 2, 5], "<b>": [1, 2, 3, 4]}))._repr_html_()
    assert "&lt;b&gt;" in html
    assert "<b>" not in html


def test_results_keep_the_frames_labels():
    data = r.data("cars").set_axis([f"car {i // 2}" for i in range(50)])
    assert r.residuals(r.lm("dist ~ speed", data)).index.equals(data.index)
    assert r.fitted(r.lm("data$dist ~ data$speed")).index.equals(data.index)
