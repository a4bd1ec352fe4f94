"""Training and test error for degrees 2 to 10, in one call."""

import numpy as np

import rparity as r

r.set_seed(1)
x = r.rnorm(150, 5, 3)
d = r.data_frame(x=x, y=np.sin(x) + r.runif(150, -10, 10) / 20)
train, test = d.loc[1:100], d.loc[101:150]

curve = r.flexibility_curve("y ~ poly(x, degree)", train, {"degree": range(2, 11)}, test, noise=1 / 12)
print(curve)

parts = r.decompose(r.lm("y ~ poly(x, 7)", train))
print(parts)

FIGURES = {"flexibility-curve": curve.plot(), "sums-of-squares": parts.plot()}

if __name__ == "__main__":
    for name, figure in FIGURES.items():
        figure.save(f"{name}.png", dpi=80)
