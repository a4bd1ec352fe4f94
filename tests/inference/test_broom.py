import numpy as np
import pytest

import rparity as r

mtcars, iris = r.data("mtcars"), r.data("iris")
d = mtcars.iloc[:20]
plain, counts = r.lm("mpg ~ wt + hp", d), r.glm("carb ~ wt + hp", r.poisson, d)
groups, spline = r.aov("mpg ~ factor(cyl)", d), r.smooth_spline(d["wt"], d["mpg"], spar=0.8)
TABLES = {
    "tidy_lm": lambda: r.tidy(r.lm("mpg ~ wt + I(2 * wt) + factor(cyl)", d), conf_int=True),
    "glance_lm": lambda: r.glance(r.lm("mpg ~ wt + hp", d, weights="gear")),
    "augment_lm": lambda: r.augment(plain, se_fit=True, interval="confidence"),
    "augment_new": lambda: r.augment(plain, newdata=mtcars.iloc[20:23][["mpg", "wt", "hp"]]),
    "tidy_glm": lambda: r.tidy(counts, exponentiate=True),
    "glance_glm": lambda: r.glance(counts),
    "augment_glm": lambda: r.augment(counts, type_predict="response", type_residuals="pearson"),
    "several": lambda: r.tidy(r.lm("cbind(mpg, hp) ~ wt", d)),
    "comparison": lambda: r.tidy(r.anova(r.lm("mpg ~ wt", d), plain)),
    "deviance": lambda: r.tidy(r.anova(counts)),
    "drop1": lambda: r.tidy(r.drop1(plain, test="F")),
    "Anova": lambda: r.tidy(r.Anova(plain)),
    "aov": lambda: r.tidy(groups),
    "glance_aov": lambda: r.glance(groups),
    "tukey": lambda: r.tidy(r.TukeyHSD(groups)),
    "t": lambda: r.tidy(r.t_test("mpg ~ am", data=d)),
    "variances": lambda: r.tidy(r.var_test("mpg ~ am", data=d)),
    "cells": lambda: r.augment(r.chisq_test(r.table(am=mtcars["am"], vs=mtcars["vs"]))),
    "pairs": lambda: r.tidy(r.pairwise_t_test(d["mpg"], d["cyl"])),
    "coeftest": lambda: r.tidy(r.coeftest(plain, r.vcovHC), conf_int=True),
    "loess": lambda: r.augment(r.loess("mpg ~ wt", d)),
    "spline": lambda: r.augment(spline),
    "glance_spline": lambda: r.glance(spline)[["df", "lambda", "nobs"]],
    "variances_pc": lambda: r.tidy(r.prcomp(d.iloc[:, :3]), matrix="d"),
    "subsets": lambda: r.tidy(r.regsubsets("mpg ~ wt + hp + qsec", data=d)),
    "summary": lambda: r.tidy(r.summary(d["mpg"])).drop(columns="mean"),
}


@pytest.mark.parametrize("name", TABLES)
def test_tables_equal_brooms(r_values, name):
    table, expected = TABLES[name](), r_values("diagnostics")["broom"][name]
    assert list(table.columns) == list(expected)
    for column, values in expected.items():
        if isinstance(values[0], str):
            assert table[column].tolist() == values
        else:  # R finds Tukey's quantile, and the spline, only to so many digits.
            digits = 1e-6 if name == "tukey" or "spline" in name else 1e-10
            np.testing.assert_allclose(table[column].to_numpy(float), np.array(values, float), digits, 1e-12)


def test_augmented_rows_keep_their_labels():
    air = r.data("airquality")
    omitted = r.augment(r.lm("Ozone ~ Wind", air), data=air)
    excluded = r.augment(r.lm("Ozone ~ Wind", air, na_action=r.na_exclude), data=air)
    assert omitted.index.equals(air.dropna(subset="Ozone").index)
    assert excluded.index.equals(air.index)
    assert excluded.loc[5, [".hat", ".sigma"]].tolist() == [0, r.sigma(r.lm("Ozone ~ Wind", air))]
    assert excluded.dropna(subset=".fitted").equals(omitted)
    with pytest.raises(r.RparityError, match="order"):
        r.augment(plain, data=d.sort_values("wt"))


@pytest.mark.parametrize("method", ["lda", "qda", "naiveBayes", "knn"])
def test_classifiers(method):
    fit = getattr(r, method)("Species ~ .", data=iris)
    assert r.glance(fit)["nobs"].item() == 150
    for rows in (r.augment(fit), r.augment(fit, newdata=iris.iloc[::5])):
        assert (rows[".class"] == rows["Species"]).mean() > 0.9
    if method != "knn":
        assert rows.filter(like=".prob.").sum(axis=1).to_numpy() == pytest.approx(1)
        assert r.tidy(fit).iloc[0, -1] == pytest.approx(iris["Sepal.Length"].iloc[:50].mean())


def test_paths_components_and_samples():
    x = mtcars[["wt", "hp"]]
    path, components = r.glmnet(x, mtcars["mpg"]), r.prcomp(x)
    assert r.tidy(path).iloc[0, :3].tolist() == ["(Intercept)", 1, pytest.approx(mtcars["mpg"].mean())]
    assert len(r.tidy(path, return_zeros=True)) == 3 * len(path.lambda_)
    cv = r.cv_glmnet(x, mtcars["mpg"], nfolds=3)
    assert r.tidy(cv).set_index("lambda")["estimate"].idxmin() == r.glance(cv)["lambda.min"].item()
    assert r.tidy(components).iloc[1].tolist() == [
        "Mazda RX4",
        2,
        r.augment(components, x)[".fittedPC2"].iloc[0],
    ]
    means = r.boot(mtcars["mpg"].to_numpy(), lambda values, rows: values[rows].mean(), 199)
    row = r.tidy(means, conf_int=True).iloc[0]
    assert row["std.error"] == pytest.approx(means.t.std(ddof=1))
    assert [row["conf.low"], row["conf.high"]] == pytest.approx(np.sort(means.t[:, 0])[[4, 194]])
    assert r.tidy(r.density(mtcars["mpg"])).shape == (512, 2)
