"""Panels and labels get the room that they need."""

import io
from itertools import pairwise

import matplotlib.pyplot as plt
import pytest

import rparity as r
from rparity.ggplot2 import theme

Wage = r.data("Wage")


def inches(composition):
    image = io.BytesIO()
    composition.save(image, format="png", dpi=10)
    image.seek(0)
    height, width, _ = plt.imread(image).shape
    return width / 10, height / 10


def test_a_composition_grows_unless_its_size_is_given():
    one = r.plot([1, 2])
    assert inches(one | one) == (11, 4.8)
    assert inches(one | one | one) == (15, 4.8)
    assert inches(one / one) == (7, 8)
    assert inches(one | (one + theme(figure_size=(5, 3)))) == (5, 3)
    assert inches(one) == (7, 4.8)


@pytest.mark.parametrize(
    "make",
    [
        lambda: r.plot(Wage["education"], Wage["wage"]),
        lambda: r.termplot(r.lm("wage ~ age + education", Wage)),
        lambda: r.pairs(r.data("Auto").iloc[:, :5]),
    ],
)
def test_labels_along_x_do_not_overprint(make):
    drawn = make().draw()
    drawn.draw_without_rendering()
    labels = [[text.get_window_extent() for text in ax.get_xticklabels()] for ax in drawn.axes]
    gaps = [right.x0 - left.x1 for boxes in labels for left, right in pairwise(boxes)]
    assert min(gaps) > 0
