"""A correlated predictor multiplies the variance of a slope by its variance inflation factor."""

import rparity as r

r.set_seed(1)
a = r.rnorm(50)
design = r.data_frame(a=a, unrelated=r.rnorm(50), twin=a + r.rnorm(50, sd=0.3))


def draw():
    return design.assign(y=2 * a + r.rnorm(50))


def slope_in(formula):
    return lambda d: r.coef(r.lm(formula, d))["a"]


formulas = ("y ~ a", "y ~ a + unrelated", "y ~ a + twin")
study = r.estimator_bias({formula: slope_in(formula) for formula in formulas}, draw, truth=2, reps=400)
print(study)

inflation = study.table["variance"]["y ~ a + twin"] / study.table["variance"]["y ~ a"]
vif = r.vif(r.lm("y ~ a + twin", draw()))["a"]
print(f"The twin inflates the variance {inflation:.1f} times, and vif() says {vif:.1f}.")

FIGURES = {"collinearity": study.plot()}

if __name__ == "__main__":
    for name, figure in FIGURES.items():
        figure.save(f"{name}.png", dpi=80)
