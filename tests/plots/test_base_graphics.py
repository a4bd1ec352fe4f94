import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import rparity as r
from rparity.ggplot2 import geom_smooth, layer_data
from rparity.plots.breaks import pretty

cars, iris, mtcars = r.data("cars"), r.data("iris"), r.data("mtcars")


@pytest.fixture(scope="module")
def expected(r_values):
    return r_values("base_graphics")


def floats(values):
    return np.array(values, dtype=float)


def test_histograms_have_the_cells_and_counts_of_r(expected):
    for case in expected["histograms"]:
        figure = r.hist(expected["samples"][case["sample"]], case["breaks"], right=case["right"], plot=False)
        assert figure.counts.tolist() == case["counts"], case
        assert_allclose(figure.breaks[[0, -1]], case["span"], rtol=1e-12, err_msg=str(case))


def test_uneven_cells_show_densities(expected):
    figure = r.hist(cars["dist"], [0, 10, 30, 120])
    assert_allclose(layer_data(figure)["ymax"], expected["uneven"]["density"], rtol=1e-10)
    assert_allclose(figure.mids, expected["uneven"]["mids"])
    assert (figure.labels.title, figure.labels.y) == ("Histogram of cars$dist", "Density")


@given(st.floats(-1e12, 1e12), st.floats(1e-3, 1e12), st.integers(1, 100))
def test_pretty_numbers_cover_the_range(low, width, intervals):
    breaks = pretty(low, low + width, intervals)
    assert breaks[0] <= low + 1e-9 * width
    assert breaks[-1] >= low + width * (1 - 1e-9)
    assert 2 <= len(breaks) <= 2 * intervals + 3


@pytest.mark.parametrize(
    ("name", "make"),
    [
        ("sprays", lambda: r.boxplot("count ~ spray", r.data("InsectSprays"))),
        ("crossed", lambda: r.boxplot("mpg ~ cyl + gear", data=mtcars)),
        ("air", lambda: r.boxplot(r.data("airquality").iloc[:, :4], range=1)),
    ],
)
def test_boxes_are_those_of_r(expected, name, make):
    figure = make()
    for field in ("stats", "n", "conf", "out", "group"):
        assert_allclose(getattr(figure, field), floats(expected[name][field]), rtol=1e-10, err_msg=field)
    assert figure.names.tolist() == expected[name]["names"]
    assert_allclose(layer_data(figure, 4)["y"], floats(expected[name]["stats"])[2])


def test_bars_stand_where_r_puts_them(expected):
    gears = r.table(mtcars["cyl"], mtcars["gear"])
    assert_allclose(r.barplot(gears).mids, expected["stacked"])
    assert_allclose(r.barplot(gears, beside=True).mids, expected["beside"])
    assert_allclose(r.barplot([1, 2, 3], width=[1, 2, 4]).mids, np.ravel(expected["wide"]))
    assert layer_data(r.barplot(gears, horiz=True))["xmax"].tolist() == [1, 3, 15, 8, 12, 12, 2, 3, 5]


def test_normal_quantiles_and_their_line(expected):
    ozone = r.data("airquality")["Ozone"].iloc[:30]
    assert_allclose(r.qqnorm(ozone).x, floats(expected["ozone"]["x"]), atol=1e-12)
    assert_allclose(r.qqnorm([3, 1, 2, 2, 9], datax=True).y, expected["few"]["x"], atol=1e-12)
    dist = cars["dist"]
    figure = r.qqnorm(dist) + r.qqline(dist) + r.qqline(dist, datax=True, probs=[0.1, 0.9], qtype=6)
    for number, name in ((2, "line"), (3, "turned")):
        assert_allclose(
            layer_data(figure, number).loc[0, ["intercept", "slope"]].astype(float), expected[name]
        )


def test_interaction_plot_summarises_each_cell(expected):
    d = r.data("warpbreaks")
    figure = r.interaction_plot(d["tension"], d["wool"], d["breaks"], fun=np.median)
    assert_allclose(layer_data(figure)["y"], np.ravel(expected["means"]))
    assert (figure.labels.y, figure.labels.color) == ("median of d$breaks", "d$wool")


def test_axes_are_named_as_typed():
    speed = cars["speed"]
    for figure, names in [
        (r.plot(speed, cars["dist"]), ("speed", "cars$dist")),
        (r.plot(speed), ("Index", "speed")),
        (r.plot("log(dist) ~ speed", data=cars), ("speed", "log(dist)")),
        (r.plot(cars, ylab="feet"), ("speed", "feet")),
    ]:
        assert (figure.labels.x, figure.labels.y) == names


def test_a_formula_takes_a_subset_and_the_callers_variables():
    shift = 100  # noqa: F841
    drawn = layer_data(r.plot("I(dist + shift) ~ speed", cars, subset="speed < 8"))
    assert drawn[["x", "y"]].to_numpy().tolist() == [[4, 102], [4, 110], [7, 104], [7, 122]]


def test_a_subset_takes_its_colours_along():
    drawn = layer_data(r.plot("Sepal.Width ~ Sepal.Length", iris, subset=[150, 1], col=iris["Species"]))
    assert drawn["color"].tolist() == ["#61D04F", "#000000"]


def test_parameters_are_recycled_and_mean_what_they_do_in_r():
    drawn = layer_data(r.plot([1, 2, 3], [1, 2, 3], col=["green", 2], pch=[1, "a"], cex=[1, 2, 3]))
    assert drawn["color"].tolist() == ["#00FF00", "#DF536B", "#00FF00"]
    assert drawn["shape"].tolist() == [1, 97, 1]
    assert_allclose(drawn["size"] / drawn["size"][0], [1, 2, 3])
    by_species = layer_data(r.plot(iris.iloc[:, 0], iris.iloc[:, 1], col=iris["Species"]))
    assert by_species["color"].iloc[[0, 50, 100]].tolist() == ["#000000", "#DF536B", "#61D04F"]


def test_the_kinds_of_the_variables_choose_the_figure():
    assert r.plot(iris["Species"], iris["Sepal.Width"]).stats[2].tolist() == [3.4, 2.8, 3.0]
    assert layer_data(r.plot(iris["Species"]))["ymax"].tolist() == [50, 50, 50]
    assert len(layer_data(r.plot(iris))) == 150 * 5 * 4
    shares = layer_data(r.plot(r.factor(mtcars["am"]), r.factor(mtcars["vs"])))
    assert_allclose(shares["ymax"] - shares["ymin"], [12 / 19, 7 / 19, 6 / 13, 7 / 13])
    spine = layer_data(r.plot([1, 2, 9, np.nan, 8], r.factor(["a", "b", "b", "a", "b"])))
    assert (spine["ymax"] - spine["ymin"]).iloc[[0, 1, -2, -1]].tolist() == [0.5, 0.5, 0, 1]
    spikes = layer_data(r.plot(r.table(mtcars["carb"])))
    assert spikes[["x", "yend"]].to_numpy().T.tolist() == [[1, 2, 3, 4, 6, 8], [7, 10, 3, 10, 1, 1]]
    assert layer_data(r.plot(r.ecdf([3, 1, 3, 2])), 2)["y"].tolist() == [0, 0.25, 0.5, 1]
    assert r.plot(r.density(cars["dist"])).labels.x == "N = 50   Bandwidth = 9.214"


def test_layers_add_to_a_scatterplot():
    x, y = np.arange(1.0, 6), np.array([3, 5, 7, 9, 11])
    figure = r.plot(x, y) + r.abline(r.lm("y ~ x"), h=[4, 6]) + geom_smooth(method="lm", se=False, n=5)
    assert_allclose(layer_data(figure, 2).loc[0, ["intercept", "slope"]].astype(float), [1, 2])
    assert layer_data(figure, 3)["yintercept"].tolist() == [4, 6]
    assert_allclose(layer_data(figure, 4)["y"], y)
    assert_allclose(layer_data(r.plot(x, y) + r.lines(r.lowess(x, y)), 2)["y"], y)


def test_an_added_curve_spans_the_figure_on_its_scales():
    drawn = layer_data(r.plot([1, 100], [1, 2], log="xy") + r.curve("x^2", add=True, n=3), 2)
    assert_allclose(drawn[["x", "y"]], [[0, 0], [1, 2], [2, 4]])


def test_a_logarithmic_axis_says_what_it_leaves_out():
    with pytest.warns(r.RparityWarning, match="1 y values are not above 0"):
        figure = r.plot([1, 2, 3], [0, 10, 100], log="y")
    assert_allclose(layer_data(figure)["y"], [np.nan, 1, 2])


def test_a_figure_keeps_the_values_it_was_given():
    x = np.array([1.0, 2.0])
    figure = r.plot(x, x) + r.lines(x, x)
    x[:] = 0
    for number in (1, 2):
        assert_array_equal(layer_data(figure, number)["x"], [1, 2])


def test_every_kind_of_layer_draws_on_reversed_axes():
    figure = (
        r.plot(cars, xlim=[30, 0], type="b", pch=range(26), bg="gold")
        + r.abline(h=[20, 40], lty=["dotted", 5])
        + r.matlines([5, 10], np.array([[1, 2], [3, 4]]))
        + r.segments(5, 0, y1=[10, 20])
        + r.rug(cars["speed"])
        + r.text(10, 100, "note", pos=4)
        + r.legend("topleft", legend=["a", "b"], lty=[1, np.nan], pch=[np.nan, 8])
    )
    (ax,) = figure.draw().axes
    assert ax.xaxis_inverted()
    assert ax.get_xticks().tolist() == [0, 10, 20, 30]
    assert [text.get_text() for text in ax.artists[0].get_texts()] == ["a", "b"]


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: r.plot([1, 2], [1, 2, 3]), "lengths must be equal"),
        (lambda: r.plot(pd.Series([1, 2]), pd.Series([1, 2], [1, 0])), "another order"),
        (lambda: r.plot([], []), "nothing to plot"),
        (lambda: r.plot(cars, colour="red"), "`colour` is not supported"),
        (lambda: r.plot(cars, col="royalbleu"), "Did you mean `royalblue`"),
        (lambda: r.plot(cars, pch=27), "not a plotting symbol"),
        (lambda: r.plot(cars, xlim=5), "two finite numbers"),
        (lambda: r.plot([1], [2], data=cars), "go with a formula"),
        (lambda: r.plot(r.summary(r.lm("dist ~ speed", cars))), "does not apply"),
        (lambda: r.lines([1], [2], lty="wavy"), "not a line type"),
        (lambda: r.abline(), "needs a fit"),
        (lambda: r.hist(cars["dist"], [0, 50]), "leaves out the value 52"),
        (lambda: r.hist([np.nan]), "no finite values"),
        (lambda: r.hist(iris["Species"]), "must be numeric"),
        (lambda: r.barplot([1, 2], names_arg=["a"]), "1 names for 2 bars"),
        (lambda: r.pairs(np.zeros((2, 26))), "25 variables at most"),
    ],
)
def test_bad_input_is_named(make, message):
    with pytest.raises(r.RparityError, match=message):
        make()
