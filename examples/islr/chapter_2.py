"""Chapter 2, statistical learning: flexibility against error, and a first look at data.

The book's simulated data are not published, so the simulations here show the same effects on new draws.
"""

import numpy as np
from showing import columns_as_curves, save_if_asked, show

import rparity as r


def truth(x):
    return 6 + 3 * np.sin(x / 18) + x / 25


def draw_response(x):
    return truth(x) + r.rnorm(len(x))


# Section 2.2.1. A more flexible curve always fits its own rows better, but not new ones.
r.set_seed(2)
x = np.sort(r.runif(60, 0, 100))
y = draw_response(x)
new_x = r.runif(2000, 0, 100)
new_y = draw_response(new_x)

flexibility = [3, 4, 6, 9, 13, 18, 25]
splines = {df: r.smooth_spline(x, y, df=df) for df in flexibility}
errors = r.data_frame(
    df=flexibility,
    training=[np.mean((y - r.predict(fit, x).y) ** 2) for fit in splines.values()],
    test=[np.mean((new_y - r.predict(fit, new_x).y) ** 2) for fit in splines.values()],
)
show("After Figure 2.9: mean squared error by flexibility", errors.round(3))

# Section 2.2.2. Refit on many responses to split the test error as in equation 2.7. The noise has variance 1.
responses = [draw_response(x) for _ in range(30)]
bias2, variance = [], []
for df in flexibility:
    curves = np.array([r.predict(r.smooth_spline(x, response, df=df), x).y for response in responses])
    bias2.append(np.mean((curves.mean(axis=0) - truth(x)) ** 2))
    variance.append(np.mean(curves.var(axis=0, ddof=1)))
parts = r.data_frame(df=flexibility, bias2=bias2, variance=variance)
parts["expected_error"] = parts["bias2"] + parts["variance"] + 1
show("After Figure 2.12: squared bias and variance", parts.round(3))


# Section 2.2.3. The same trade-off for classes, where a small K is the flexible choice.
def draw_classes(n):
    points = r.data_frame(X1=r.runif(n, -3, 3), X2=r.runif(n, -3, 3))
    chance = r.pnorm(points["X2"] - 1.5 * np.sin(1.5 * points["X1"]))
    points["class"] = r.factor(np.where(r.runif(n) < chance, "orange", "blue"))
    return points


training, test = draw_classes(200), draw_classes(2000)


def error_rate(k, rows):
    guess = r.knn(training[["X1", "X2"]], rows[["X1", "X2"]], training["class"], k=k)
    return np.mean(guess != rows["class"])


ks = [1, 3, 5, 9, 15, 25, 51, 99]
rates = r.data_frame(
    K=ks, training=[error_rate(k, training) for k in ks], test=[error_rate(k, test) for k in ks]
)
show("After Figure 2.17: error rates of K nearest neighbours", rates)

# Section 2.3, the lab.
r.set_seed(3)
draws = r.rnorm(100)
show("Lab: mean, variance and standard deviation of 100 draws", draws.mean(), r.var(draws), r.sd(draws))

Auto = r.data("Auto")
show("Lab: the Auto data", Auto.shape, Auto.head(4), Auto.columns)
Auto["cylinders"] = r.as_factor(Auto["cylinders"])
show("Lab: numerical summaries", r.summary(Auto), r.summary(Auto["mpg"]))


def figures():
    grid = r.seq(0, 100, length_out=200)
    yield (
        "2.09-fits",
        r.plot(x, y, pch=1)
        + r.lines(grid, truth(grid))
        + r.abline(r.lm("y ~ x"), col="orange")
        + r.lines(r.predict(splines[6], grid), col="blue")
        + r.lines(r.predict(splines[25], grid), col="green4")
        + r.legend(
            "topleft",
            legend=["truth", "line", "6 df", "25 df"],
            col=["black", "orange", "blue", "green4"],
            lty=1,
        ),
    )
    yield (
        "2.09-errors",
        columns_as_curves(flexibility, errors[["training", "test"]], type="b", log="x", xlab="df", ylab="MSE")
        + r.abline(h=1, lty=2),
    )
    yield "2.12", columns_as_curves(flexibility, parts.drop(columns="df"), type="l", xlab="df", ylab="Error")
    for k in (1, 9, 99):
        yield f"2.16-k{k}", r.plot(r.knn("class ~ X1 + X2", training, k=k), main=f"K = {k}")
    yield (
        "2.17",
        columns_as_curves(
            1 / rates["K"], rates[["training", "test"]], type="b", log="x", xlab="1 / K", ylab="Error rate"
        ),
    )
    yield "2-lab-boxes", r.plot(Auto["cylinders"], Auto["mpg"], col="red", varwidth=True)
    yield "2-lab-histogram", r.hist(Auto["mpg"], col=2, breaks=15)
    yield "2-lab-pairs", r.pairs("~ mpg + displacement + horsepower + weight + acceleration", data=Auto)


save_if_asked(figures)
