import numpy as np
import pytest
from numpy.testing import assert_allclose

import rparity as r
from rparity.ggplot2 import layer_data

cars, iris, mtcars = r.data("cars"), r.data("iris"), r.data("mtcars")
few = mtcars.iloc[:20].assign(w=lambda d: d["hp"].where(np.arange(20) != 2, 0))

FITS = {
    "weighted": lambda: r.lm("mpg ~ wt", few, weights="w"),
    "gaps": lambda: r.lm("Ozone ~ Wind", r.data("airquality").iloc[:20], na_action=r.na_exclude),
    "alone": lambda: r.lm("mpg ~ wt + factor(carb)", mtcars.iloc[12:]),
    "poisson": lambda: r.glm("carb ~ wt", r.poisson, few),
    "gamma": lambda: r.glm("mpg ~ wt", r.Gamma, few, weights="gear"),
}


def given(figure, geom, panel=None):
    """The data that were given to the layers of one kind, in their order."""
    tables = [layer.geom.data for layer in figure.layers if type(layer.geom).__name__ == f"geom_{geom}"]
    return [table for table in tables if panel is None or table["panel"].iloc[0] == panel]


def assert_points(table, expected):
    assert_allclose(table[["x", "y"]].T, [expected["x"], expected["y"]], rtol=1e-8, atol=1e-9)


@pytest.mark.filterwarnings("ignore:Rows with leverage one")
@pytest.mark.parametrize("name", FITS)
def test_the_six_panels_hold_what_r_draws(r_values, name):
    figure = r.plot(FITS[name](), which=range(1, 7))
    for panel, expected in enumerate(r_values("diagnostic_plots")[name]):
        assert_points(given(figure, "segment" if panel == 3 else "symbol", panel)[0], expected["points"])
        assert given(figure, "text", panel)[0]["label"].str.strip().tolist() == expected["labels"], panel
        if expected["smooth"]:
            assert_points(given(figure, "path", panel)[0], expected["smooth"])
        if expected["line"]:
            assert_allclose(given(figure, "abline", panel)[0].iloc[0, :2], expected["line"])


def test_constant_leverage_gives_way_to_factor_levels(r_values):
    figure = r.plot(r.lm("yield ~ N + P", r.data("npk")), which=5)
    expected = r_values("diagnostic_plots")["balanced"]
    assert_points(given(figure, "symbol")[0], expected["points"])
    assert given(figure, "text")[0]["label"].str.strip().tolist() == expected["labels"]


def test_a_contour_joins_points_of_equal_cooks_distance():
    contour = given(r.plot(r.lm("mpg ~ wt + hp", mtcars), which=5, cook_levels=0.3), "path")[1]
    assert_allclose(contour["y"] ** 2 * contour["x"] / (3 * (1 - contour["x"])), 0.3)


def test_four_panels_are_drawn_with_their_own_axis_titles():
    axes = r.lm("dist ~ speed", cars).plot().draw().axes
    assert [(ax.get_xlabel(), ax.get_ylabel()) for ax in axes] == [
        ("Fitted values", "Residuals"),
        ("Theoretical quantiles", "Standardized residuals"),
        ("Fitted values", "√|Standardized residuals|"),
        ("Leverage", "Standardized residuals"),
    ]


def test_a_crowd_is_thinned_but_keeps_its_stragglers():
    x, y = np.random.default_rng(1).normal(size=(2, 50_000))
    y[122] = 40
    figure = r.plot(r.lm("y ~ x", {"x": x, "y": y}), which=1)
    (points,), (labels,) = given(figure, "symbol"), given(figure, "text")
    assert len(points) < 15_000
    assert points["y"].max() > 39
    assert labels["label"][0].strip() == "123"


def test_the_trend_of_a_crowd_is_near_that_of_all_its_rows():
    x, noise = np.random.default_rng(2).normal(size=(2, 60_000))
    fit = r.lm("y ~ x", {"x": x, "y": x + np.cos(x) + noise})
    (line,), exact = given(r.plot(fit, which=1), "path"), r.lowess(r.fitted(fit), r.residuals(fit))
    assert np.abs(line["y"] - np.interp(line["x"], exact.x, exact.y)).max() < 0.01 * np.ptp(r.residuals(fit))


def test_rows_of_leverage_one_are_named():
    with pytest.warns(r.RparityWarning, match="Ferrari Dino, Maserati Bora"):
        r.plot(FITS["alone"]())


def test_termplot_shows_each_term_against_its_variable(r_values):
    figure = r.termplot(r.lm("mpg ~ poly(wt, 2) + factor(cyl) + log(hp)", few), se=True)
    expected = r_values("diagnostic_plots")["terms"]
    for panel, name in ((0, "wt"), (2, "hp")):
        assert_points(given(figure, "path", panel)[0], expected[name])
        (band,) = given(figure, "ribbon", panel)
        assert_allclose((band["ymax"] - band["ymin"]) / 4, expected[name]["se"])
    assert_allclose(given(figure, "segment", 1)[0]["y"], expected["cyl"]["y"])


@pytest.mark.parametrize(
    ("name", "make"),
    [
        ("quadratic", lambda: r.plot(r.lm("mpg ~ poly(wt, 2)", mtcars), which="fit")),
        ("logistic", lambda: r.plot(r.glm("am ~ wt", r.binomial, mtcars), which="fit")),
        ("loess", lambda: r.plot(r.loess("mpg ~ wt", mtcars))),
    ],
)
def test_a_curve_has_the_band_of_r(r_values, name, make):
    band, expected = given(make(), "ribbon")[0], r_values("ggplot2_layers")[name]
    for edge in ("ymin", "ymax"):
        assert_allclose(np.interp(expected["x"], band["x"], band[edge]), expected[edge], atol=1e-3)


def test_the_band_of_a_stiff_spline_is_that_of_a_line():
    x, y = np.arange(50.0), cars["dist"].to_numpy()
    spline = given(r.plot(r.smooth_spline(x, y, lambda_=1e4)), "ribbon")[0]
    assert_allclose(spline, given(r.plot(r.lm("y ~ x"), which="fit"), "ribbon")[0], atol=0.02)


def test_all_neighbours_give_the_mean_and_its_interval():
    band = given(r.plot(r.knn_reg("dist ~ speed", cars, k=50)), "ribbon")[0]
    assert_allclose(band[["ymin", "ymax"]].iloc[7], r.confint(r.lm("dist ~ 1", cars)).iloc[0])


def test_a_factor_gets_an_interval_for_each_level():
    (estimates,) = given(r.plot(r.lm("mpg ~ factor(cyl)", mtcars), which="fit"), "pointrange")
    assert_allclose(estimates["y"], mtcars.groupby("cyl")["mpg"].mean())


@pytest.mark.parametrize("method", ["lda", "qda", "naiveBayes", "knn", "glm"])
def test_regions_follow_the_boundary(method):
    # Two clouds that mirror each other in the line a = 0.
    a, b = np.array([1, 2, 3, 1.5, 2.5, 3.5]), np.array([0, 1, 0, 3, 2, 3])
    d = r.data_frame(a=[*a, *-a], b=[*b, *b], side=["right"] * 6 + ["left"] * 6)
    if method == "glm":
        d.loc[13], d.loc[14] = [1, 1, "left"], [-1, 1, "right"]
        figure = r.plot(r.glm("factor(side) ~ a + b", r.binomial, d), which="fit")
    else:
        figure = r.plot(getattr(r, method)("side ~ a + b", d))
    (cells,) = given(figure, "raster")
    assert ((cells["x"] > 0) == (cells["fill"] == "right")).all()


def test_regions_draw_and_leave_the_random_stream_alone():
    fit = r.knn("Species ~ Sepal.Length + Sepal.Width", iris, k=2)
    r.set_seed(1)
    assert len(r.plot(fit).draw().axes[0].images) == 1
    assert r.runif(1) == pytest.approx(0.2655087)


def test_tukey_intervals_run_from_the_top():
    differences = r.TukeyHSD(r.aov("breaks ~ tension", r.data("warpbreaks")))
    drawn = layer_data(r.plot(differences))
    assert_allclose(drawn[["x", "xend"]], differences["tension"][["lwr", "upr"]])
    assert drawn["y"].tolist() == [3, 2, 1]


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: r.plot(r.lm("dist ~ speed", cars), which=0), "counted from 1 to 6"),
        (lambda: r.plot(r.lm("dist ~ speed", cars), labels_id=["a"]), "has 1 values"),
        (lambda: r.plot(r.lm("dist ~ speed", cars.loc[[1, 3]])), "passes through every point"),
        (lambda: r.plot(r.lm("mpg ~ wt + hp", mtcars), which="fit"), "has 2: wt, hp"),
        (lambda: r.plot(r.qda("Species ~ .", iris)), "one or two predictors"),
        (lambda: r.termplot(r.lm("mpg ~ wt:hp", mtcars)), "term of one variable"),
    ],
)
def test_what_cannot_be_drawn_is_named(make, message):
    with pytest.raises(r.RparityError, match=message):
        make()


def test_the_box_cox_interval_ends_where_the_profile_falls_by_half_a_chi_squared():
    profile = r.boxcox(r.lm("Volume ~ Girth", r.data("trees")))
    ends = given(r.plot(profile), "segment")[0]["x"][:2]
    assert_allclose(np.interp(ends, profile.x, profile.y), profile.y.max() - 3.841459 / 2)
