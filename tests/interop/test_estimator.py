import pickle

import numpy as np
import pytest
from sklearn.base import clone, is_classifier
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import rparity as r

mtcars, iris = r.data("mtcars"), r.data("iris")


def test_a_pipeline_scores_as_scikit_learns_own_regression():
    X, y = mtcars[["wt", "hp"]], mtcars["mpg"]
    ours = make_pipeline(StandardScaler(), r.FormulaEstimator("~ x0 + x1"))
    assert cross_val_score(ours, X, y) == pytest.approx(cross_val_score(LinearRegression(), X, y))


def test_a_search_tunes_a_variable_of_the_formula():
    x = np.linspace(-2, 2, 40)
    data = r.data_frame(x=x, y=x**3)
    search = GridSearchCV(r.FormulaEstimator("y ~ poly(x, degree)"), {"degree": [1, 2, 3]}).fit(data)
    assert search.best_params_ == {"degree": 3}
    assert search.best_score_ == pytest.approx(1)


def test_the_response_among_the_columns_is_no_predictor():
    fitted = r.FormulaEstimator("mpg ~ .").fit(mtcars, mtcars["mpg"])
    assert fitted.predict(mtcars) == pytest.approx(r.fitted(r.lm("mpg ~ .", mtcars)).to_numpy())


@pytest.mark.parametrize("method", ["lda", "qda", "naiveBayes", "knn"])
def test_classifiers(method):
    estimator = r.FormulaEstimator("Species ~ .", getattr(r, method))
    assert is_classifier(estimator)
    assert cross_val_score(estimator, iris.iloc[:, :4], iris["Species"], error_score="raise").mean() > 0.9


def test_probabilities_follow_the_order_of_the_classes():
    X, y = (
        iris.iloc[:, :4],
        iris["Species"].map({"setosa": 10, "versicolor": 9, "virginica": 100}).astype(int),
    )
    ours, theirs = r.FormulaEstimator("~ .", r.lda).fit(X, y), LinearDiscriminantAnalysis().fit(X, y)
    assert ours.classes_.tolist() == [9, 10, 100]
    assert ours.predict_proba(X) == pytest.approx(theirs.predict_proba(X), abs=0.01)
    assert (ours.predict(X) == theirs.predict(X)).all()


def test_a_binomial_glm_clones_and_pickles():
    estimator = clone(r.FormulaEstimator("am ~ wt", r.glm, family=r.binomial)).fit(mtcars)
    expected = r.fitted(r.glm("am ~ wt", r.binomial, mtcars)).to_numpy()
    assert pickle.loads(pickle.dumps(estimator)).predict_proba(mtcars)[:, 1] == pytest.approx(expected)
    assert "family=binomial" in repr(estimator)
    assert "FormulaEstimator" in estimator._repr_html_()


@pytest.mark.parametrize(
    ("method", "settings"),
    [
        ("loess", {"surface": "direct"}),
        ("smooth_spline", {"df": 3}),
        ("knn_reg", {"k": 5}),
        ("glm", {"family": "Gamma"}),
    ],
)
def test_regressions(method, settings):
    estimator = r.FormulaEstimator("mpg ~ wt", getattr(r, method), **settings)
    folds = KFold(2, shuffle=True, random_state=1)
    assert cross_val_score(estimator, mtcars, mtcars["mpg"], cv=folds, error_score="raise").mean() > 0.3


def test_what_would_mislead_is_refused():
    with pytest.raises(r.RparityError, match="plain name"):
        r.FormulaEstimator("log(mpg) ~ wt").fit(mtcars, mtcars["mpg"])
    with pytest.raises(r.RparityError, match="degre"):
        r.FormulaEstimator("mpg ~ wt", degre=2).fit(mtcars)
