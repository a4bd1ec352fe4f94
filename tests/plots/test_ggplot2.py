import io
import runpy
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import plotnine as p9
import pytest
from matplotlib.text import Text
from numpy.testing import assert_allclose

import rparity as r
import rparity.ggplot2 as gg
from rparity.ggplot2 import aes, geom_point, geom_smooth, ggplot, layer_data

mtcars = r.data("mtcars")
base = ggplot(mtcars, aes("wt", "mpg"))


def assert_as_in_r(drawn, expected):
    assert len(drawn) == expected["rows"]
    for column in expected.keys() - {"rows"}:
        assert_allclose(drawn[column].iloc[::5], expected[column], rtol=1e-8, atol=1e-10, err_msg=column)


def many_points():
    r.set_seed(1)
    r.rnorm(150), r.runif(150)
    x = r.runif(1500, 0, 6)
    return {"x": x, "y": np.sin(x) + r.rnorm(1500)}


LAYERS = {
    "loess": lambda: base + geom_smooth(),
    "narrow": lambda: base + gg.stat_smooth(span=0.5, level=0.8, n=31),
    "weighted": lambda: base + geom_smooth(aes(weight="hp")),
    "many": lambda: ggplot(many_points(), aes("x", "y")) + geom_smooth(),
    "quadratic": lambda: base + geom_smooth(method="lm", formula="y ~ poly(x, 2)"),
    "groups": lambda: base + geom_smooth(aes(col="factor(am)"), method=r.lm, fullrange=True),
    "logged": lambda: base + geom_smooth(method="lm", se=False) + gg.scale_x_log10(),
    "whole": lambda: ggplot(r.data("airquality").dropna(), aes("Temp", "Ozone")) + geom_smooth(),
    "logistic": lambda: base + geom_smooth(aes(y="am"), method="glm", method_args={"family": r.binomial}),
    "expression": lambda: ggplot(r.data("iris"), aes("log(Sepal.Length)", "Petal.Width^2")) + geom_point(),
}


@pytest.mark.parametrize("name", LAYERS)
def test_layers_hold_what_ggplot_build_gives(r_values, name):
    assert_as_in_r(layer_data(LAYERS[name]()), r_values("ggplot2_layers")[name])


def test_the_example_saves_the_figures_of_the_r_script(r_values, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["example", str(tmp_path / "new")])
    script = Path(__file__).parents[2] / "examples" / "polynomial_regression.py"
    figures = runpy.run_path(str(script), run_name="__main__")["figures"]
    assert "lm(formula = y2 ~ poly(x, 2), data = REGRESSION)" in capsys.readouterr().out
    assert {path.stem for path in (tmp_path / "new").glob("*.png")} == set(figures)
    for name in ("linear", "polynomial", "flexible"):
        figure = figures[f"{name}-regression"]
        assert_as_in_r(curve := layer_data(figure, 2), r_values("ggplot2_layers")[name])
        assert (layer_data(figure)["color"][0], curve["color"][0]) == ("#4169E1", "#FF0000")
        assert (figure.labels.title, figure.labels.x, figure.labels.y) == (
            f"{name.title()} Regression",
            "",
            "",
        )


def test_r_spellings_of_colours_shapes_and_line_types():
    points = layer_data(base + geom_point(col="grey50", fill=3, shape=21))
    assert points.loc[0, ["color", "fill", "shape"]].tolist() == ["#7F7F7F", "#61D04F", 21]
    line = layer_data(base + gg.geom_line(colour="green", linetype=2, linewidth=2))
    assert line.loc[0, ["color", "linetype", "size"]].tolist() == ["#00FF00", "dashed", 2]
    manual = base + geom_point(aes(col="factor(am)")) + gg.scale_colour_manual(values=["tomato3", "maroon"])
    assert set(layer_data(manual)["color"]) == {"#CD4F39", "#B03060"}
    named = base + geom_point(aes(col=["grey10", "purple"] * 16)) + gg.scale_colour_identity()
    assert set(layer_data(named)["color"]) == {"#1A1A1A", "#A020F0"}


def test_vectors_in_aes_are_paired_by_position_and_named_as_typed():
    d = r.data_frame(x=[1, 2, 3], g=["a", "b", "a"])
    heights = pd.Series([10, 20, 30])
    figure = ggplot(d, aes("x", heights)) + geom_point() + gg.facet_wrap("~ g")
    assert layer_data(figure)[["x", "y"]].to_numpy().tolist() == [[1, 10], [3, 30], [2, 20]]
    assert figure.mapping.labels.y == "heights"
    with pytest.raises(r.RparityError, match="another order"):
        layer_data(ggplot(d) + geom_point(aes("x", d["x"].iloc[::-1])))


@pytest.mark.parametrize("name", ["price ($)", "d$x", "Price..in..USD", "stat(x)", "x + 1"])
def test_a_column_name_is_never_an_expression(name):
    d = pd.DataFrame({"x": [1, 2], name: [7, 9]})
    assert layer_data(ggplot(d, aes("x", name)) + geom_point())["y"].tolist() == [7, 9]


def test_text_is_ordered_as_in_r():
    d = pd.DataFrame({"g": ["b", "A", "a", "B"], "y": [3, 2, 1, 4]})
    assert layer_data(ggplot(d, aes("g", "y")) + geom_point())["x"].tolist() == [3, 2, 1, 4]


def test_a_line_type_for_each_line():
    drawn = layer_data(base + geom_point() + gg.geom_vline(xintercept=[2, 3], linetype=[2, 3]), 2)
    assert (drawn["linetype"].tolist(), drawn["group"].nunique()) == (["dashed", "dotted"], 2)


def test_labels_stay_text_under_any_theme():
    d = pd.DataFrame({"x": [1, 2], "g": ["$a_$", "$^$"]})
    figure = (
        ggplot(d, aes("x", "g", col="g", shape="g", label="g"))
        + geom_point()
        + gg.geom_text(size=3, hjust=0)
        + gg.scale_shape_manual(values=[1, 17])
        + gg.facet_wrap("g")
        + gg.labs(title=r"from $5 to $\oops", x=None)
        + gg.theme_minimal()
    )
    # As TeX, each of these labels is an error.
    gg.ggsave(image := io.BytesIO(), figure + gg.theme(svg_usefonts=True), format="svg")
    assert image.getvalue().decode().count(">$a_$<") == 4


def test_korean_labels_get_a_font_that_has_them():
    from matplotlib import font_manager, ft2font

    def has_hangul(path):
        return ft2font.FT2Font(path).get_char_index(ord("가")) > 0

    if not any(has_hangul(path) for path in font_manager.findSystemFonts()):
        pytest.skip("No Korean font is installed.")
    drawn = r.plot([1, 2], xlab="가격").draw()
    (label,) = (text for text in drawn.findobj(Text) if text.get_text() == "가격")
    assert has_hangul(font_manager.findfont(label.get_fontfamily()[-1]))


def test_plotnine_is_left_as_it_was():
    with pytest.raises(p9.exceptions.PlotnineError):
        p9.geom_point(col="red")
    assert type(p9.geom_smooth()._stat) is p9.stat_smooth
    assert type(p9.stat_smooth().to_layer().geom) is p9.geom_smooth
    assert type(p9.stat_identity().to_layer().geom) is p9.geom_point
    assert set(p9.__all__) <= set(gg.__all__)
