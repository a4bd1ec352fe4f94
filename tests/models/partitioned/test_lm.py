"""A fit to a Dask frame must equal the fit to the same rows in memory, which is tested against R."""

import pickle
import re

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest

import rparity as r


def fits(formula, frames, **arguments):
    return [r.lm(formula, data=d, **arguments) for d in frames]


@pytest.fixture
def frames(table, split):
    return table, split(table)


def assert_same(whole, parts):
    assert repr(r.summary(parts)) == repr(r.summary(whole))
    pd.testing.assert_frame_equal(r.summary(parts).coefficients, r.summary(whole).coefficients, rtol=1e-8)


@pytest.mark.parametrize(
    "formula",
    [
        "y ~ poly(x, 3) + g * z",
        "y ~ poly(x, z, degree = 2) + poly(w, 2, raw = TRUE) + f - 1",
        "y ~ poly(k, 3) + scale(x) + I(scale(z, center = FALSE)^2) + I((w - mean(w)) / sd(w))",
        'log(y) ~ relevel(factor(k), "9") + C(factor(toupper(g)), sum) + cut(x, 3) + (z > median(z))',
        "y ~ interaction(g, hit, drop = TRUE) + ordered(k) + cut(z, quantile(z), include.lowest = TRUE)",
        "y ~ bs(x, df = 6) + ns(z, 3) + ns(w, knots = 1) + I(k / max(k) * z / IQR(x) * length(x))",
        'y ~ gappy + g + I(k %in% c(2, 4)) + ifelse(z > 0, "up", "down") + offset(z)',
        "y ~ x + I(2 * x) + addNA(gappy > 0) + as.numeric(factor(g))",
        "y ~ . - hit - gappy",
        "y ~ 1",
    ],
)
def test_formulas(frames, formula):
    assert_same(*fits(formula, frames))


@pytest.mark.parametrize(
    "arguments",
    [
        {"weights": "w"},
        {"weights": "1 / x", "offset": "z / 2", "subset": 'g != "a" & k < 10'},
        {"subset": "gappy > -1", "contrasts": {"g": r.contr_sum(3)}},
        {"subset": "z > quantile(z, 0.1)", "na_action": r.na_exclude},
    ],
)
def test_arguments(frames, arguments):
    whole, parts = fits("y ~ poly(x, 2) + g + factor(k)", frames, **arguments)
    assert_same(whole, parts)
    assert parts.xlevels == whole.xlevels
    assert r.logLik(parts) == pytest.approx(r.logLik(whole), rel=1e-12)


def test_a_dask_series_as_weights(frames):
    whole, parts = (r.lm("y ~ x", data=d, weights=d["w"], subset=d["z"] > 0) for d in frames)
    assert_same(whole, parts)


def test_few_rows_list_their_residuals(table, split):
    few = table.iloc[:6]
    assert_same(*fits("y ~ x", (few, split(few, (0, 2, 4, None)))))


def test_columns_whose_kind_shows_only_in_a_later_partition(table):
    days = pd.Series(pd.date_range("2020-01-01", periods=len(table)), table.index)
    whole = table.assign(
        day=days.where(table.index < 200, days + pd.Timedelta(hours=6)),
        code=pd.array([100_000, 200_000] * 119 + [100_000, None], dtype="Int64"),
    )
    parts = dd.from_pandas(whole, npartitions=3).astype({"g": "category"})
    assert_same(*fits("y ~ g + day + factor(code)", (parts.compute(), parts)))


@pytest.mark.parametrize("term", ["late", "toupper(late)", "nchar(late)", "nchar(ifelse(x > 5, hit, NA))"])
def test_a_variable_that_is_missing_from_the_first_partitions(table, split, term):
    whole = table.assign(late=table.hit.where(table.index > 100))
    assert_same(*fits(f"y ~ {term}", (whole, split(whole))))


def test_an_ill_conditioned_fit_is_refined(split):
    table = r.data("longley")
    whole, parts = fits("Employed ~ . + I(Year^2)", (table, split(table, (0, 5, 9, None))))
    np.testing.assert_allclose(r.coef(parts), r.coef(whole), rtol=1e-12)


def test_a_polynomial_far_from_zero(table, split):
    far = table.assign(x=table.x + 1e9)
    whole, parts = fits("y ~ poly(x, 8)", (far, split(far)))
    np.testing.assert_allclose(r.coef(parts), r.coef(whole), rtol=1e-9)


def test_inference(frames, capsys):
    printed = []
    for d in frames:
        fit = r.lm("y ~ poly(x, 2) + g + z + w", data=d)
        small, chosen = r.lm("y ~ x + g", data=d), r.step(fit, "~ . + g:z + k")
        results = [r.anova(fit), r.anova(small, fit), r.confint(fit), r.drop1(fit, test="F"), r.AIC(fit)]
        results += [r.add1(fit, "~ . + k"), chosen, r.update(fit, ". ~ . - w"), r.vcov(fit), r.glance(fit)]
        for result in (*results, r.summary(r.aov("y ~ g", data=d))):
            r.rprint(result)
        printed.append(capsys.readouterr().out)
    assert printed[1] == printed[0]


def test_anova_checks_rows_and_nesting(frames):
    d = frames[1]
    fit = r.lm("y ~ x", data=d)
    with pytest.raises(r.RparityError, match="different rows"):
        r.anova(fit, r.lm("y ~ x + z", data=d.assign(y=d["y"] + 1)))
    with pytest.raises(r.RparityError, match="different `weights`"):
        r.anova(fit, r.lm("y ~ x + z", data=d, weights="1 / x"))
    with pytest.raises(r.RparityError, match="Dask frame"):
        r.anova(fit, r.lm("y ~ x + z", data=frames[0]))
    with pytest.warns(r.RparityWarning, match="not nested"):
        r.anova(fit, r.lm("y ~ z + w", data=d))


def test_results_by_row_are_lazy(frames, passes):
    whole, parts = fits("y ~ ns(x, 2) + g + gappy", frames, weights="1 / x", na_action=r.na_exclude)
    methods = [
        r.fitted,
        lambda fit: r.residuals(fit, "pearson"),
        lambda fit: fit.residuals,
        lambda fit: r.summary(fit).residuals,
        lambda fit: r.predict(fit, interval="prediction"),
        lambda fit: r.predict(fit, se_fit=True).se_fit,
    ]
    passes.clear()
    lazy = [method(parts) for method in methods]
    assert not passes
    for method, result in zip(methods, lazy, strict=True):
        expected, found = pd.DataFrame(method(whole)), pd.DataFrame(result.compute())
        pd.testing.assert_frame_equal(found, expected, rtol=1e-9, check_index_type=False)


@pytest.mark.parametrize("arguments", [{}, {"interval": "confidence"}, {"type": "terms"}])
def test_predictions(frames, arguments):
    whole, parts = fits("y ~ poly(x, 3) + g + cut(z, 3)", frames)
    expected = r.predict(whole, frames[0], **arguments)
    np.testing.assert_allclose(r.predict(parts, frames[0], **arguments), expected, rtol=1e-9)
    np.testing.assert_allclose(r.predict(parts, frames[1], **arguments).compute(), expected, rtol=1e-9)


def test_a_fit_pickles(table):
    fit = r.lm("y ~ poly(x, 2) + g", data=dd.from_pandas(table, npartitions=2))
    assert repr(r.summary(pickle.loads(pickle.dumps(fit)))) == repr(r.summary(fit))


@pytest.mark.parametrize(
    ("formula", "count"),
    [
        ("y ~ log(x) + z", 1),
        ("y ~ poly(x, 3) + g * z + scale(w) + relevel(factor(k), 2) + cut(w, 2)", 2),
        ("y ~ poly(scale(x), 2)", 3),
        ("y ~ g + gappy", 3),
    ],
)
def test_the_number_of_passes(table, passes, formula, count):
    r.lm(formula, data=dd.from_pandas(table, npartitions=3))
    assert len(passes) - 1 == count  # The first computation reads one partition only.


def test_warnings_come_once_with_the_whole_count(frames):
    with pytest.warns(r.RparityWarning) as caught:
        fits("y ~ log(z) + bs(x, Boundary.knots = c(2, 9))", frames)
    messages = [str(warning.message) for warning in caught]
    assert len(messages) == 4
    assert sorted(messages[2:]) == sorted(messages[:2])


def squared(x):
    return x * x


def centred(x):
    return x - x.mean()


def test_the_callers_functions_and_constants(frames):
    env = {"squared": squared, "degree": 2, "chosen": ["a", "b"]}
    assert_same(*fits("y ~ squared(z) + poly(x, degree) + I(g %in% chosen)", frames, env=env))


@pytest.mark.parametrize(
    "term",
    ["cumsum(x)", "rank(x)", "x[1]", "x * c(1, 2)", "x %in% z", "reorder(g, x)", "centred(x)", "v", "mad(x)"],
)
def test_what_needs_other_rows_is_refused_by_name(frames, term):
    with pytest.raises(
        r.RparityError, match=re.escape(term) + r"\)?` cannot be computed a partition at a time"
    ):
        r.lm(f"y ~ I({term})", data=frames[1], env={"centred": centred, "v": np.arange(240.0)})


def test_a_function_that_is_constant_within_each_partition_is_found_out(table, split):
    d = split(table.assign(block=np.arange(240) // 120), (0, 120, None))
    with pytest.raises(r.RparityError, match="a partition at a time"):
        r.lm("y ~ centred(block)", data=d)


@pytest.mark.parametrize(
    ("formula", "arguments", "message"),
    [
        ("y ~ x", {"subset": [1, 2, 3]}, "Values in memory"),
        ("y ~ x", {"subset": "k"}, "must be a condition"),
        ("y ~ x", {"subset": "x < 0"}, "leaves no rows"),
        ("y ~ x", {"weights": "0 * x"}, "All `weights` are zero"),
        ("y ~ x", {"weights": "15 - x"}, r"(?s)must not be negative.*partitions\[7\]"),
        ("y ~ I(x * NA)", {}, "None of the 240 rows is complete"),
        ("y ~ gappy", {"na_action": r.na_fail}, "`gappy` is missing in row"),
        ("y ~ poly(gappy, 2)", {}, "cannot take missing"),
        ("y ~ poly(k, 4)", {}, "distinct points, which is 4"),
        ("y ~ g", {"subset": 'g == "a"'}, "only one level"),
        ("y ~ gapy", {}, "Did you mean `gappy`"),
        ("cbind(y, z) ~ x", {}, "Several responses"),
    ],
)
def test_bad_input(frames, formula, arguments, message):
    with pytest.raises(r.RparityError, match=message):
        r.lm(formula, data=frames[1], **arguments)


@pytest.mark.parametrize("name", ["hatvalues", "vcovHC", "model_matrix", "model_frame", "augment", "plot"])
def test_what_needs_the_rows_is_refused_by_name(frames, name):
    with pytest.raises(r.RparityError, match=rf"{name}\(\) needs the fit's rows in memory"):
        getattr(r, name)(r.lm("y ~ x", data=frames[1]))
