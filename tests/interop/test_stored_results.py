"""Every kind of result pickles and copies on its own, and stays text in HTML."""

import copy
import pickle

import numpy as np
import pytest

import rparity as r

NAME = "<b>wt</b>"
cars = r.data("mtcars").rename(columns={"wt": NAME}).assign(g=lambda d: r.factor(d["cyl"]))
RHS = f" ~ `{NAME}` + hp"
MAKERS = {
    "lm": lambda env: r.lm("mpg" + RHS + " + poly(qsec, degree)", cars, env=env),
    "several": lambda env: r.lm("cbind(mpg, qsec)" + RHS, cars),
    "aov": lambda env: r.aov("mpg" + RHS + " + g", cars),
    "glm": lambda env: r.glm("carb" + RHS, r.poisson, cars, weights="gear"),
    "loess": lambda env: r.loess("mpg" + RHS, cars),
    "smooth_spline": lambda env: r.smooth_spline(f"mpg ~ `{NAME}`", data=cars, df=3),
    **{
        name: lambda env, name=name: getattr(r, name)("g" + RHS, data=cars)
        for name in ("lda", "qda", "naiveBayes", "knn")
    },
    "prcomp": lambda env: r.prcomp(cars[[NAME, "hp"]]),
    "glmnet": lambda env: r.glmnet(cars[[NAME, "hp"]], cars["mpg"]),
    "cv_glmnet": lambda env: r.cv_glmnet(cars[[NAME, "hp"]], cars["mpg"], nfolds=3),
    "regsubsets": lambda env: r.regsubsets("mpg" + RHS, data=cars),
    **{
        name: lambda env, name=name: getattr(r, name)(r.lm("mpg" + RHS, cars))
        for name in (
            "summary",
            "anova",
            "coeftest",
            "influence_measures",
            "outlierTest",
            "alias",
            "boxcox",
            "bptest",
        )
    },
}


@pytest.mark.parametrize("name", MAKERS)
def test_a_result_stands_alone(name):
    bystanders = {"degree": 2, "large": np.zeros(1_000_000), "unpicklable": (each for each in "ab")}
    result = MAKERS[name](bystanders)
    stored = pickle.dumps(result)
    assert len(stored) < 100_000
    for twin in (pickle.loads(stored), copy.deepcopy(result), copy.copy(result)):
        assert repr(twin) == repr(result)
    assert "<b>" not in result._repr_html_()


def test_a_fit_keeps_only_the_callers_variables_that_it_read():
    degree, large = 2, np.zeros(1_000_000)
    fit = r.lm("mpg ~ poly(hp, degree)", cars)
    stored = pickle.dumps(fit)
    assert len(stored) < large.nbytes / 100
    assert pickle.loads(stored).rank == degree + 1
    assert r.predict(pickle.loads(stored), cars).equals(r.predict(fit, cars))
