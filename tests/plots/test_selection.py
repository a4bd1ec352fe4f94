"""The figures of subset selection and shrinkage show the numbers of their results."""

import matplotlib.pyplot as plt
import numpy as np

import rparity as r

CARS = r.data("mtcars")
X, Y = CARS[["cyl", "hp", "wt"]], CARS["mpg"]


def texts(figure):
    drawn = figure.draw()
    plt.close(drawn)
    return [text.get_text() for text in drawn.findobj(plt.Text)]


def test_the_best_subset_is_on_top():
    figure = r.plot(r.regsubsets(X, Y))
    assert figure.data.query("rank == 2")["column"].tolist() == [0, 1, 3]  # BIC prefers cyl and wt.
    assert "(Intercept)" in texts(figure)


def test_paths_end_at_their_labels():
    fit = r.glmnet(X, Y, lambda_=[2, 1, 0.5, 0])
    figure = r.plot(fit, label=True)
    assert np.allclose(figure.data["y"].tail(3), fit.beta["s2"])
    assert set(X) <= set(texts(figure))


def test_validation_curve():
    cv = r.cv_glmnet(X, Y, foldid=[1, 2, 3, 4] * 8)
    figure = r.plot(cv, sign_lambda=1)
    assert np.allclose(figure.data[["x", "y"]].T, [np.log(cv.lambda_), cv.cvm])
    assert "Mean-Squared Error" in texts(figure)
