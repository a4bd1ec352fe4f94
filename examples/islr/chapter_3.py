"""Chapter 3, linear regression, on the Credit, Auto, Boston and Carseats data."""

from showing import save_if_asked, show

import rparity as r

Credit, Auto, Boston, Carseats = (r.data(name) for name in ["Credit", "Auto", "Boston", "Carseats"])


def estimates(fit):
    """The columns that the book's tables have: estimate, standard error, t and p."""
    return r.coef(r.summary(fit)).round(4)


# Section 3.3.1. A factor becomes one dummy variable for each level but the first.
show("Table 3.7: balance by home ownership", estimates(r.lm("Balance ~ Own", data=Credit)))
by_region = r.lm("Balance ~ Region", data=Credit)
show("Table 3.8: balance by region, and the F test of all regions", estimates(by_region), r.anova(by_region))

# Section 3.3.2. An interaction gives each group its own slope, and a square bends the line.
parallel = r.lm("Balance ~ Income + Student", data=Credit)
crossing = r.lm("Balance ~ Income * Student", data=Credit)
show("Figure 3.7: without and with an interaction", r.coef(parallel), r.coef(crossing))

line = r.lm("mpg ~ horsepower", data=Auto)
parabola = r.lm("mpg ~ horsepower + I(horsepower^2)", data=Auto)
show("Table 3.10: a quadratic in horsepower", estimates(parabola))
show("R squared of the line and of the quadratic", [r.summary(fit).r_squared for fit in (line, parabola)])

# Section 3.3.3. Limit and Rating say nearly the same, so together neither is well determined.
show(
    "Table 3.11: collinearity",
    estimates(r.lm("Balance ~ Age + Limit", data=Credit)),
    estimates(r.lm("Balance ~ Rating + Limit", data=Credit)),
)
show("Variance inflation factors", r.vif(r.lm("Balance ~ Age + Rating + Limit", data=Credit)))

# Section 3.6, the lab.
simple = r.lm("medv ~ lstat", data=Boston)
show("Lab: one predictor", simple, r.summary(simple), r.confint(simple))
suburbs = r.data_frame(lstat=[5, 10, 15])
show(
    "Lab: intervals for the mean, and for one new suburb",
    r.predict(simple, suburbs, interval="confidence"),
    r.predict(simple, suburbs, interval="prediction"),
)
show("Lab: the row of highest leverage", r.hatvalues(simple).nlargest(1))

everything = r.lm("medv ~ .", data=Boston)
show("Lab: all predictors", r.summary(everything), r.vif(everything))
show("Lab: all but age", r.update(everything, "~ . - age"))
show("Lab: an interaction", r.summary(r.lm("medv ~ lstat * age", data=Boston)))

curved = r.lm("medv ~ lstat + I(lstat^2)", data=Boston)
show("Lab: is the square needed?", r.anova(simple, curved))
show("Lab: a polynomial of degree five", estimates(r.lm("medv ~ poly(lstat, 5)", data=Boston)))
show("Lab: a logarithm", estimates(r.lm("medv ~ log(rm)", data=Boston)))

sales = r.lm("Sales ~ . + Income:Advertising + Price:Age", data=Carseats)
show("Lab: factors and their coding", r.summary(sales), r.contrasts(Carseats["ShelveLoc"]))


def lines_by_student(fit, title):
    figure = r.plot("Balance ~ Income", data=Credit, col="grey80", main=title)
    for student, colour in [("No", "black"), ("Yes", "red")]:
        ends = r.data_frame(Income=[10, 185], Student=student)
        figure += r.lines(ends["Income"], r.predict(fit, ends), col=colour, lwd=2)
    return figure + r.legend("topleft", legend=["student", "not a student"], col=["red", "black"], lty=1)


def figures():
    yield "3.06", r.pairs(Credit.select_dtypes("number"), cex=0.4)
    yield "3.07", lines_by_student(parallel, "One slope") | lines_by_student(crossing, "Two slopes")

    grid = r.data_frame(horsepower=r.seq(46, 230))
    figure = r.plot("mpg ~ horsepower", data=Auto, col="grey60", pch=1)
    colours = {1: "orange", 2: "blue", 5: "green4"}
    for degree, colour in colours.items():
        fit = r.lm(f"mpg ~ poly(horsepower, {degree})", data=Auto)
        figure += r.lines(grid["horsepower"], r.predict(fit, grid), col=colour, lwd=2)
    yield (
        "3.08",
        figure + r.legend("topright", legend=colours.keys(), col=colours.values(), lty=1, title="Degree"),
    )

    yield "3.09", r.plot(line, which=1) | r.plot(parabola, which=1)
    yield "3.14", r.plot("Age ~ Limit", data=Credit) | r.plot("Rating ~ Limit", data=Credit)
    yield "3-lab-line", r.plot(Boston["lstat"], Boston["medv"], pch="+") + r.abline(simple, lwd=3, col="red")
    yield "3-lab-diagnostics", r.plot(simple)
    yield "3-lab-residuals", r.plot(r.predict(simple), r.rstudent(simple)) | r.plot(r.hatvalues(simple))


save_if_asked(figures)
