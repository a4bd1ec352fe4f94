"""From a line to a wiggly smoothing spline: the test error is a U, made of three parts."""

import numpy as np

import rparity as r

world = {"truth": lambda x: np.sin(x) + x / 4, "x": r.seq(0, 7, length_out=50), "sigma": 0.5}

r.set_seed(1)
three = r.bias_variance("y ~ x", method=r.smooth_spline, over={"df": [2.01, 6, 25]}, reps=30, **world)
study = r.bias_variance(
    "y ~ x", method=r.smooth_spline, over={"df": [3, 4, 5, 6, 8, 12, 18, 25]}, reps=40, **world
)
print(study)

FIGURES = {"simulated-fits": three.plot("fits"), "bias-and-variance": study.plot()}

if __name__ == "__main__":
    for name, figure in FIGURES.items():
        figure.save(f"{name}.png", dpi=80)
