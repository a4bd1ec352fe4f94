import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import rparity as r

seeds = st.integers(0, 10**6)


def test_signs_and_near_ties_equal_r(r_values):
    expected = r_values("flexible")
    r.set_seed(1)
    x = r.rexp(20_000).round(3)
    y = np.sin(2 * x) + r.rt(20_000, 3)
    columns, groups = np.column_stack([x, y, x * y]), np.tile([1, 2, 3, 4], 5000)
    np.testing.assert_allclose(r.lda(columns, groups).scaling, expected["lda"], 1e-9)
    np.testing.assert_allclose(r.qda(columns, groups).scaling.ravel("F"), expected["qda"], 1e-10)
    grid, classes = r.rnorm(4000).round(1).reshape(2, -1).T, r.sample(3, 2000, replace=True)
    for (rows, k), winners in zip([(200, 1), (200, 4), (2000, 1), (2000, 6)], expected["knn"], strict=True):
        r.set_seed(2)
        assert (r.knn(grid[:rows], grid[:150] + 0.05, classes[:rows], k=k).codes + 1).tolist() == winners


@given(seeds, st.sampled_from([r.lda, r.qda]))
def test_leave_one_out_equals_refitting(seed, fitter):
    groups, prior, row = np.arange(30) % 3, [0.2, 0.3, 0.5], seed % 30
    x = np.random.default_rng(seed).normal(size=(30, 2)) + groups[:, None]
    refit = fitter(np.delete(x, row, axis=0), np.delete(groups, row), prior=prior)
    left_out = fitter(x, groups, prior=prior, CV=True).posterior
    np.testing.assert_allclose(left_out.iloc[row], refit.predict(x[row]).posterior.iloc[0], 1e-8)


@given(
    seeds,
    st.sampled_from([(1, 1), (9, 2), (1500, 1), (1500, 2), (200, 12)]),
    st.integers(1, 9),
    st.booleans(),
)
def test_knn_reg_averages_the_nearest_with_their_ties(seed, shape, k, is_far):
    random, k = np.random.default_rng(seed), min(k, shape[0])
    train, test = (
        random.integers(0, 6, shape) + 1e9 * is_far,
        random.integers(0, 6, (110, shape[1])) + 1e9 * is_far,
    )
    y, distances = random.normal(size=len(train)), ((test[:, None] - train) ** 2).sum(axis=2)
    is_near = distances <= np.sort(distances)[:, [k - 1]]
    np.testing.assert_allclose(r.knn_reg(train, test, y, k), is_near @ y / is_near.sum(axis=1), atol=1e-12)


def test_knn_reg_without_test_rows_leaves_each_row_out():
    result = r.knn_reg([0, 1, 3, 7], y=[1, 2, 4, 8], k=1)
    assert (result.pred.tolist(), result.PRESS) == ([2, 1, 2, 4], 22)


def test_columns_and_priors_are_matched_by_name():
    iris = r.data("iris")
    x, species = iris.iloc[:, :4], iris["Species"]
    assert r.knn(x, x.iloc[:, ::-1], species).tolist() == species.tolist()
    fit = r.lda(x, species, prior={"virginica": 0.5, "setosa": 0.2, "versicolor": 0.3})
    assert fit.prior.tolist() == [0.2, 0.3, 0.5]
    assert fit.predict(iris.iloc[:, ::-1]).posterior.equals(fit.predict().posterior)


def test_a_matrix_takes_subset_and_na_action():
    air = r.data("airquality")
    fit = r.lda(air[["Ozone", "Temp"]], air["Month"], subset=air["Day"] > 9, na_action=r.na_omit)
    assert fit.scaling.equals(r.lda("Month ~ Ozone + Temp", air, subset="Day > 9").scaling)


@pytest.mark.parametrize("fitter", [r.lda, r.qda, r.knn, r.naiveBayes])
def test_a_pickled_fit_predicts_and_marks_incomplete_rows(fitter):
    iris = r.data("iris")
    fit = pickle.loads(pickle.dumps(fitter("Species ~ Petal.Width + log(Petal.Length)", iris)))
    new = iris.loc[[1, 51, 101]].assign(**{"Petal.Width": [0.2, np.nan, 2.5]})
    classes = getattr(predicted := fit.predict(new), "class_", predicted)
    assert classes.codes.tolist() == [0, 1 if fitter is r.naiveBayes else -1, 2]
    predicted = fit.predict(new.iloc[:0])
    assert len(getattr(predicted, "class_", predicted)) == 0


def test_laplace_smoothing_of_text_gives_probabilities():
    fit = r.naiveBayes("y ~ x", {"y": list("aabb"), "x": list("uvuu")}, laplace=0.5)
    np.testing.assert_allclose(fit.tables["x"].values, [[1 / 2, 1 / 2], [5 / 6, 1 / 6]])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda d: r.qda("carb ~ wt", d), "class '6' has only 1 row"),
        (lambda d: r.lda("carb ~ wt", d, CV=True), "class '6' has only 1 row"),
        (lambda d: r.naiveBayes("carb ~ wt", d), "`wt` has 1 known value in the class '6'"),
        (lambda d: r.qda("cyl ~ wt + vs", d), "class '8', `vs` is constant"),
        (lambda d: r.qda("am ~ wt + I(2 * wt)", d), "determined by the other"),
        (lambda d: r.lda("am ~ wt + I(am / 10)", d), r"`I\(am/10\)` is constant within"),
        (lambda d: r.lda("am ~ wt", d, subset="am == 1"), "two or more classes"),
        (lambda d: r.lda("am ~ 1", d), "at least one predictor"),
        (lambda d: r.lda("am ~ wt", d, prior=[0.5, 0.6]), "add up to 1"),
        (lambda d: r.lda("am ~ wt", d, prior=[1]), "1 values for the 2 classes"),
        (lambda d: r.lda(d[["wt"]]), "`grouping`"),
        (lambda d: r.knn(d[["wt"]].where(d["cyl"] > 4), d[["wt"]], d["am"]), "`wt` is missing.*Datsun 710"),
        (lambda d: r.knn(d[["wt", "hp"]], d[["wt", "mpg"]], d["am"]), "needs a column `hp`"),
        (lambda d: r.knn(d[["wt"]], d[["wt"]], d["am"][:5]), "lengths must be equal"),
        (lambda d: r.knn(d[["wt"]], d[["wt"]], d["am"], k=0), "`k` must be at least 1"),
        (lambda d: r.naiveBayes("am ~ wt * hp", d), "no interactions"),
        (lambda d: r.naiveBayes("am ~ wt + hp", d).predict(d[["wt"]]), "needs a column `hp`"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(r.RparityError, match=message):
        call(r.data("mtcars"))
