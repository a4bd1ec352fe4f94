"""Chapter 5, resampling: cross-validation on the Auto data, and the bootstrap on Portfolio and Auto."""

import numpy as np
from showing import columns_as_curves, save_if_asked, show

import rparity as r

Auto, Portfolio = r.data("Auto"), r.data("Portfolio")
degrees = range(1, 11)


# Section 5.1.1. Fit to a random half and test on the other. The answer depends on the half.
def validation_errors(seed):
    r.set_seed(seed)
    half = r.sample(392, 196)  # Positions count from 1, as in R.
    held_out = Auto.drop(Auto.index[half - 1])
    fits = [r.lm(f"mpg ~ poly(horsepower, {degree})", data=Auto, subset=half) for degree in degrees]
    return [np.mean((held_out["mpg"] - r.predict(fit, held_out)) ** 2) for fit in fits]


splits = r.data_frame({f"seed{seed}": validation_errors(seed) for seed in range(1, 6)})
show("Figure 5.2 and lab: validation error, with a row for each degree", splits.round(2))

# Sections 5.1.2 and 5.1.3. Without a family, `glm` is least squares.
fits = [r.glm(f"mpg ~ poly(horsepower, {degree})", data=Auto) for degree in degrees]
leave_one_out = [r.cv_glm(Auto, fit).delta[0] for fit in fits]
r.set_seed(17)
ten_fold = [r.cv_glm(Auto, fit, K=10).delta[0] for fit in fits]
validated = r.data_frame(leave_one_out=leave_one_out, ten_fold=ten_fold)
show("Figure 5.4 and lab: cross-validated error, with a row for each degree", validated.round(2))

line = r.lm("mpg ~ horsepower", data=Auto)
shortcut = np.mean((r.residuals(line) / (1 - r.hatvalues(line))) ** 2)
show("Equation 5.2: the leave-one-out error from a single fit", shortcut)


# Section 5.2. `boot` hands the statistic the data and the rows that it drew, ready for `.iloc`.
def share_in_x(returns, rows):
    """Equation 5.7: the share of money to put in X that makes the risk smallest."""
    (var_x, covariance), (_, var_y) = r.cov(returns.iloc[rows]).to_numpy()
    return (var_y - covariance) / (var_x + var_y - 2 * covariance)


r.set_seed(7)
shares = r.boot(Portfolio, share_in_x, R=1000)
show("Lab: the bootstrap of the best share", shares, r.boot_ci(shares, type="perc"))


# The formulas for standard errors trust the model. The bootstrap does not, and the line is a poor model.
def line_coefficients(cars, rows):
    return r.coef(r.lm("mpg ~ horsepower", data=cars.iloc[rows]))


r.set_seed(1)
show(
    "Lab: standard errors of a line, by the bootstrap and by formula",
    r.boot(Auto, line_coefficients, R=1000),
    r.coef(r.summary(line)),
)


def figures():
    labels = {"xlab": "Degree of the polynomial", "ylab": "Mean squared error"}
    yield "5.02", r.matplot(degrees, splits, type="l", lty=1, **labels)
    yield "5.04", columns_as_curves(degrees, validated, type="b", pch=19, **labels)
    yield "5.10", r.hist(shares.t, xlab="Share in X", main="") + r.abline(v=shares.t0, col="red", lwd=2)
    yield "5-lab-bootstrap", r.plot(shares)


save_if_asked(figures)
