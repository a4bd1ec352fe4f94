"""The error rate of nearest neighbours against k, beside the Bayes rate that no classifier can beat."""

import numpy as np

import rparity as r


def chance(a, b):
    return 1 / (1 + np.exp(-4 * (b - np.sin(2 * a))))


def draw(n):
    a, b = r.runif(n, -2, 2), r.runif(n, -2, 2)
    return r.data_frame(a=a, b=b, y=np.where(r.runif(n) < chance(a, b), "yes", "no"))


r.set_seed(1)
ks = [1, 2, 3, 5, 7, 11, 15, 25, 45, 75, 125]
curve = r.flexibility_curve("y ~ a + b", draw(200), {"k": ks}, test=draw(2000), method=r.knn, truth=chance)
print(curve)

FIGURES = {"neighbours": curve.plot()}

if __name__ == "__main__":
    for name, figure in FIGURES.items():
        figure.save(f"{name}.png", dpi=80)
