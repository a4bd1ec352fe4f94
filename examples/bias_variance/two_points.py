"""Given two points of sin(πx), a constant predicts better than a line, though it has more bias."""

import rparity as r

r.set_seed(1)
study = r.bias_variance(
    {"constant": "y ~ 1", "line": "y ~ x"},
    truth="sin(pi * x)",
    x=lambda n: r.runif(n, -1, 1),
    n=2,
    sigma=0,
    reps=2000,
)
print(study)

FIGURES = {"two-points": study.plot("fits", fits=80)}

if __name__ == "__main__":
    for name, figure in FIGURES.items():
        figure.save(f"{name}.png", dpi=80)
