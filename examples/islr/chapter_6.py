"""Chapter 6, subset selection, ridge and the lasso, on the Credit and Hitters data.

Ridge and lasso fits are solved exactly here. R's defaults stop sooner, so the book's digits differ a little.
"""

import numpy as np
from showing import save_if_asked, show

import rparity as r

Credit, Hitters = r.data("Credit"), r.na_omit(r.data("Hitters"))


def best_sizes(search):
    """The number of predictors that each criterion prefers."""
    scores = r.summary(search)
    return r.data_frame(
        Cp=scores.cp.argmin() + 1, BIC=scores.bic.argmin() + 1, adjR2=scores.adjr2.argmax() + 1
    )


# Section 6.1. Forward selection cannot drop Rating once it has it, so it misses the best four.
best = r.regsubsets("Balance ~ .", data=Credit, nvmax=11)
forward = r.regsubsets("Balance ~ .", data=Credit, nvmax=11, method="forward")
for size in range(1, 5):
    show(f"Table 6.1: best and forward, size {size}", r.coef(best, size), r.coef(forward, size))
show("Figure 6.2: the size that each criterion chooses", best_sizes(best))

# Section 6.5.1, the lab on subsets.
show("Lab: the best subsets of up to eight", r.summary(r.regsubsets("Salary ~ .", data=Hitters)))
search = r.regsubsets("Salary ~ .", data=Hitters, nvmax=19)
show(
    "Lab: R squared, chosen sizes, and BIC's model",
    r.summary(search).rsq,
    best_sizes(search),
    r.coef(search, 6),
)
for method in ("forward", "backward"):
    stepwise = r.regsubsets("Salary ~ .", data=Hitters, nvmax=19, method=method)
    show(f"Lab: seven predictors by {method} selection", r.coef(stepwise, 7))

design, salary = r.model_matrix("Salary ~ .", data=Hitters), Hitters["Salary"]


def errors_by_size(held_out):
    """Search without the held-out rows, so that they play no part in choosing the predictors."""
    found = r.regsubsets("Salary ~ .", data=Hitters[~held_out], nvmax=19)
    models = [r.coef(found, size) for size in range(1, 20)]
    return [np.mean((salary - design[model.index] @ model)[held_out] ** 2) for model in models]


r.set_seed(1)
training = r.sample([True, False], len(Hitters), replace=True)
show("Lab: validation error by size", errors_by_size(~training))

r.set_seed(1)
fold = r.sample(r.rep(r.seq(1, 10), length_out=len(Hitters)))
cross_validated = np.mean([errors_by_size(fold == number) for number in range(1, 11)], axis=0)
show("Lab: cross-validated error by size, and the best size", cross_validated, cross_validated.argmin() + 1)

# Section 6.5.2, the lab on shrinkage. `alpha=0` is ridge, and `alpha=1` the lasso.
x = design.drop(columns="(Intercept)")
penalties = 10 ** r.seq(10, -2, length_out=100)
ridge = r.glmnet(x, salary, alpha=0, lambda_=penalties)
show(
    "Lab: ridge at a large and a small penalty",
    ridge.lambda_[[49, 59]],
    r.coef(ridge).iloc[:, [49, 59]].round(3),
)

r.set_seed(1)
half = r.sample(len(x), len(x) // 2) - 1  # `sample` counts from 1, and `.iloc` from 0.
rest = np.setdiff1d(range(len(x)), half)
for name, alpha in [("ridge", 0), ("the lasso", 1)]:
    r.set_seed(1)
    chosen = r.cv_glmnet(x.iloc[half], salary.iloc[half], alpha=alpha).lambda_min
    fit = r.glmnet(x.iloc[half], salary.iloc[half], alpha=alpha, lambda_=penalties)
    predicted = r.predict(fit, x.iloc[rest], s=chosen).iloc[:, 0]
    final = r.coef(r.glmnet(x, salary, alpha=alpha, lambda_=penalties), s=chosen).iloc[:, 0]
    show(
        f"Lab: {name}: the chosen penalty, its test error, and the coefficients that are not zero",
        r.signif(chosen, 5),
        r.signif(np.mean((salary.iloc[rest] - predicted) ** 2), 5),
        final[final != 0].round(3),
    )

# Section 6.3.1. The first components carry most of the predictors' variance.
credit_x = r.model_matrix("Balance ~ .", data=Credit).drop(columns="(Intercept)")
show("Principal components of the Credit predictors", r.summary(r.prcomp(credit_x, scale_=True)))


def by_size(values, label, pick):
    figure = r.plot(values, type="b", xlab="Number of predictors", ylab=label)
    return figure + r.points(pick(values) + 1, values[pick(values)], col="red", pch=4, cex=3)


def figures():
    scores = r.summary(best)
    yield "6.01", by_size(scores.rss, "RSS", np.argmin) | by_size(scores.rsq, "R²", np.argmax)
    cp, bic = by_size(scores.cp, "Cp", np.argmin), by_size(scores.bic, "BIC", np.argmin)
    yield "6.02", cp | bic | by_size(scores.adjr2, "Adjusted R²", np.argmax)

    standardised, balance = r.scale(credit_x), Credit["Balance"]
    ridge_path = r.glmnet(standardised, balance, alpha=0, lambda_=10 ** r.seq(5, -1, length_out=100))
    yield "6.04", r.plot(ridge_path, xvar="lambda", sign_lambda=1, label=True)
    yield "6.06", r.plot(r.glmnet(standardised, balance), xvar="lambda", sign_lambda=1, label=True)
    yield "6-lab-subsets", r.plot(search, scale="bic")
    yield "6-lab-validated", by_size(cross_validated, "Cross-validated error", np.argmin)
    r.set_seed(1)
    yield "6-lab-lasso", r.plot(r.cv_glmnet(x.iloc[half], salary.iloc[half]))


save_if_asked(figures)
