"""Dividing by n - 1 makes a variance unbiased. Dividing by n + 1 makes its mean squared error least."""

import rparity as r

r.set_seed(1)
estimators = {
    "n - 1": lambda x: x.var(ddof=1),
    "n": lambda x: x.var(ddof=0),
    "n + 1": lambda x: x.var(ddof=-1),
}
study = r.estimator_bias(estimators, draw=r.rnorm, n=8, truth=1, reps=4000)
print(study)

FIGURES = {"sampling-distributions": study.plot(), "dartboard": r.dartboard()}

if __name__ == "__main__":
    for name, figure in FIGURES.items():
        figure.save(f"{name}.png", dpi=80)
