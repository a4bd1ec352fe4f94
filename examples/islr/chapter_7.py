"""Chapter 7, beyond straight lines: polynomials, steps, splines and local regression on the Wage data."""

import numpy as np
from showing import save_if_asked, show

import rparity as r

Wage = r.data("Wage")
some_ages = r.data_frame(age=[20, 35, 50, 65, 80])


def at_some_ages(fit):
    predicted = r.predict(fit, some_ages, se=True)
    return r.data_frame(age=some_ages["age"], fit=predicted.fit, se=predicted.se_fit).round(3)


# Section 7.1. Orthogonal and raw powers have different coefficients, but give the same curve.
quartic = r.lm("wage ~ poly(age, 4)", data=Wage)
raw = r.lm("wage ~ poly(age, 4, raw = TRUE)", data=Wage)
show("Lab: a quartic, in two bases", r.coef(r.summary(quartic)), r.coef(r.summary(raw)))
show("Figure 7.1, left: the quartic's wage", at_some_ages(quartic))
nested = [r.lm(f"wage ~ poly(age, {degree})", data=Wage) for degree in range(1, 6)]
show("Lab: which degree is enough?", r.anova(*nested))

high_earner = r.glm("I(wage > 250) ~ poly(age, 4)", family=r.binomial, data=Wage)
show("Figure 7.1, right: the log odds of earning over 250", at_some_ages(high_earner))

# Section 7.2.
steps = r.lm("wage ~ cut(age, 4)", data=Wage)
show("Lab: a step function", r.table(r.cut(Wage["age"], 4)), r.coef(r.summary(steps)))

# Section 7.4. A natural spline is straight beyond its outer knots, which narrows the band there.
cubic = r.lm("wage ~ bs(age, knots = c(25, 40, 60))", data=Wage)
natural = r.lm("wage ~ ns(age, df = 4)", data=Wage)
show("After Figure 7.4: a cubic and a natural spline", at_some_ages(cubic), at_some_ages(natural))
show("Figure 7.5: the knots for four degrees of freedom", r.ns(Wage["age"], df=4).knots)

r.set_seed(1)
dfs = range(1, 11)
validated = [r.cv_glm(Wage, r.glm(f"wage ~ ns(age, df = {df})", data=Wage), K=10).delta[0] for df in dfs]
show("After Figure 7.6: cross-validated error of natural splines", np.round(validated, 1))

# Section 7.5.
rough = r.smooth_spline(Wage["age"], Wage["wage"], df=16)
chosen = r.smooth_spline(Wage["age"], Wage["wage"], cv=True)
show("Figure 7.8: the degrees of freedom that cross-validation chooses", round(chosen.df, 1))

# Section 7.6.
narrow, wide = (r.loess("wage ~ age", data=Wage, span=span) for span in (0.2, 0.7))
show("Figure 7.10: spans of 0.2 and 0.7", r.predict(narrow, some_ages), r.predict(wide, some_ages))

# Section 7.7. An additive model of natural splines is still least squares.
additive = r.lm("wage ~ ns(year, 4) + ns(age, 5) + education", data=Wage)
show("Figure 7.11: does each term matter?", r.drop1(additive, test="F"))
show("Lab: high earners by education", r.table(Wage["education"], Wage["wage"] > 250))

ages = r.data_frame(age=r.seq(18, 80))


def wages():
    return r.plot("wage ~ age", data=Wage, col="grey70", cex=0.5)


def band(fit, colour, transform=lambda values: values):
    """The curve, between dashed lines two standard errors away."""
    predicted = r.predict(fit, ages, se_fit=True)
    curves = np.column_stack([predicted.fit + side * predicted.se_fit for side in (0, -2, 2)])
    return r.matlines(ages["age"], transform(curves), col=colour, lty=[1, 2, 2], lwd=[2, 1, 1])


def chances(fit):
    frame = r.plot(Wage["age"], Wage["wage"] > 250, type="n", ylim=[0, 0.2], xlab="age", ylab="Chance")
    marks = r.points(Wage["age"], (Wage["wage"] > 250) / 5, pch="|", col="grey50")
    return frame + marks + band(fit, "blue", r.binomial().linkinv)


def two_curves(first, second, labels):
    curves = r.lines(ages["age"], first, col="red", lwd=2), r.lines(ages["age"], second, col="blue", lwd=2)
    return wages() + curves[0] + curves[1] + r.legend("topright", legend=labels, col=["red", "blue"], lty=1)


def figures():
    yield "7.01", (wages() + band(quartic, "blue")) | chances(high_earner)
    yield "7.02", wages() + band(steps, "green4")
    yield "7.04", wages() + band(cubic, "blue") + band(natural, "red")
    yield "7.06", r.plot(dfs, validated, type="b", xlab="Degrees of freedom", ylab="Mean squared error")
    flexible = (r.lm(f"wage ~ {basis}", data=Wage) for basis in ("ns(age, 15)", "poly(age, 15)"))
    yield "7.07", two_curves(*(r.predict(fit, ages) for fit in flexible), ["natural spline", "polynomial"])
    yield "7.08", two_curves(*(r.predict(fit, ages["age"]).y for fit in (rough, chosen)), ["16 df", "6.8 df"])
    yield "7.10", two_curves(r.predict(narrow, ages), r.predict(wide, ages), ["span 0.2", "span 0.7"])
    yield "7.11", r.termplot(additive, se=True)


save_if_asked(figures)
