"""A parabola with noise: too few powers, far too many, and what more rows can and cannot cure."""

import rparity as r

r.set_seed(42)
x = r.runif(100, -3, 3)
d = r.data_frame(x=x, y=0.5 * x**2 + x + 2 + r.rnorm(100))

wild = r.lm("y ~ poly(x, 300, raw = TRUE)", d)
print(f"Of 301 coefficients, {wild.rank} can be estimated. The other powers are aliased, and dropped.")
fits = r.fitted_curves("y ~ poly(x, degree, raw = TRUE)", d, {"degree": [1, 2, 300]})

learning = r.learning_curve("y ~ poly(x, degree)", d, over={"degree": [1, 10]}, noise=1)
print(learning)

# With two predictors, a polynomial has their cross terms too: "1.1" is a * b.
two = r.data_frame(a=r.rnorm(100), b=r.rnorm(100))
two["y"] = two.a * two.b + r.rnorm(100, sd=0.1)
crossed = r.coef(r.lm("y ~ poly(a, b, degree = 2, raw = TRUE)", two))
r.rprint(crossed.round(2))

FIGURES = {"fitted-degrees": fits, "learning-curves": learning.plot(rmse=True)}

if __name__ == "__main__":
    for name, figure in FIGURES.items():
        figure.save(f"{name}.png", dpi=80)
