"""Polynomial regression, from simulated data to figures.

Run `python examples/polynomial_regression.py [FOLDER]`. The figures go to FOLDER, by default `figures/`.
"""

import sys
from pathlib import Path

import numpy as np

import rparity as r
from rparity.ggplot2 import (
    aes,
    facet_wrap,
    geom_line,
    geom_point,
    geom_smooth,
    ggplot,
    ggtitle,
    labs,
    scale_colour_manual,
    theme,
    theme_rparity,
    xlab,
    ylab,
)

r.set_seed(1)
x = r.rnorm(150, 5, 3)
error = r.runif(150, min=-10, max=10)
REGRESSION = r.data_frame(X=x, y=10 * x + 3 - error, y2=10 * x**2 + 3 - error**2, y3=np.sin(x) + error / 20)

# `x` is not a column (the column is `X`), so it comes from this script's variables.
LINEAR = r.lm("y ~ x", data=REGRESSION)
print(r.summary(LINEAR))

# A straight line misses the curve in y2, and a parabola finds it.
print(r.summary(r.lm("y2 ~ x", data=REGRESSION)))
QUADRATIC = r.lm("y2 ~ poly(x, 2)", data=REGRESSION)
print(r.summary(QUADRATIC))
r.rprint(r.predict(QUADRATIC, newdata=REGRESSION).head(6))

# y3 is a wave, which a correlation cannot see. What degree does it need? Ask rows that the fit has not met.
r.rprint(r.cor(REGRESSION["X"], REGRESSION["y3"]))
TRAIN, TEST = REGRESSION.loc[1:100], REGRESSION.loc[101:150]
rows = []
for degree in range(2, 11):
    fit = r.lm("y3 ~ poly(X, degree)", data=TRAIN)
    predicted = r.predict(fit, newdata=TEST)
    rows.append(
        {
            "DEGREE": degree,
            "Adj_R": r.summary(fit).adj_r_squared,
            "TRAIN_MSE": r.anova(fit)["Mean Sq"].iloc[1],
            "TRAIN_VAR": r.var(fit.fitted_values),
            "TEST_MSE": ((predicted - TEST["y3"]) ** 2).mean(),
            "TEST_VAR": r.var(predicted),
        }
    )
DEGREES = r.data_frame({column: [row[column] for row in rows] for column in rows[0]})
r.rprint(DEGREES)
print(r.summary(fit))
print(r.anova(fit))

FLEXIBLE = r.lm("y3 ~ poly(X, 10)", data=REGRESSION)


def regression_figure(title, response, model, **smoother):
    return (
        ggplot(REGRESSION)
        + geom_point(aes(x="X", y=response), col="royalblue")
        + geom_smooth(aes(x="X", y=r.predict(model, newdata=REGRESSION)), col="red", **smoother)
        + ggtitle(title)
        + xlab(None)
        + ylab(None)
        + theme_rparity()
    )


curves = DEGREES.melt("DEGREE", var_name="column")
curves["rows"] = np.where(curves["column"].str.startswith("TEST"), "test", "training")
measures = {"R": "Adjusted R²", "MSE": "Mean squared error", "VAR": "Variance of the predictions"}
curves["measure"] = curves["column"].str.split("_").str[1].map(measures)

figures = {
    "linear-regression": regression_figure("Linear Regression", "y", LINEAR, method="lm"),
    "polynomial-regression": regression_figure("Polynomial Regression", "y2", QUADRATIC),
    "flexible-regression": regression_figure("Flexible Regression", "y3", FLEXIBLE),
    "degrees": ggplot(curves, aes("DEGREE", "value", col="rows"))
    + geom_line(linewidth=1)
    + geom_point()
    + facet_wrap("~ measure", scales="free_y")
    + scale_colour_manual(values={"training": "royalblue", "test": "red"})
    + labs(title="Fit by Degree", x="Degree", y=None, col=None)
    + theme_rparity()
    + theme(figure_size=(11, 4)),
}

folder = Path(sys.argv[1] if len(sys.argv) > 1 else "figures")
folder.mkdir(parents=True, exist_ok=True)
for name, figure in figures.items():
    figure.save(folder / f"{name}.png")
