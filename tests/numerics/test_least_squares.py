from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import rparity as r
from rparity.numerics.blocks import DenseRows
from rparity.numerics.least_squares import least_squares, select, solve
from rparity.numerics.triangle import merge, triangle_of


def problem(seed, count, width):
    draw = np.random.default_rng(seed)
    x = np.column_stack([np.ones(count), draw.normal(50, 1, (count, width))])
    return x, x @ draw.normal(size=width + 1) + draw.normal(size=count), draw.uniform(0, 2, count)


def exact_solution(x, y):
    """The normal equations, solved in rational arithmetic."""
    rows = np.array([[Fraction(value) for value in row] for row in np.column_stack([x, y])])
    system = rows[:, :-1].T @ rows
    for pivot in range(len(system)):
        system[pivot] /= system[pivot, pivot]
        for other in set(range(len(system))) - {pivot}:
            system[other] -= system[other, pivot] * system[pivot]
    return system[:, -1].astype(float)


@pytest.mark.parametrize("count", [7, 5_000, 150_001])
def test_the_triangle_has_the_cross_products_of_the_rows(count):
    x, y, weights = problem(1, count, 5)
    triangle, rows = triangle_of(DenseRows(x, True), y, weights), np.column_stack([x, y])
    np.testing.assert_allclose(triangle.T @ triangle, (rows.T * weights) @ rows, rtol=1e-11)


@given(st.integers(0, 999), st.integers(1, 29))
def test_triangles_of_parts_merge_to_that_of_the_whole(seed, cut):
    x, y, _ = problem(seed, 30, 3)
    parts = [triangle_of(DenseRows(x[rows], True), y[rows]) for rows in (slice(cut), slice(cut, None))]
    np.testing.assert_allclose(solve(merge(parts)).estimates, exact_solution(x, y), rtol=1e-8)


def test_a_submodel_comes_from_the_triangle():
    x, y, _ = problem(2, 40, 4)
    solution = solve(select(triangle_of(DenseRows(x, True), y), [0, 3, 1]))
    np.testing.assert_allclose(solution.estimates, exact_solution(x[:, [0, 3, 1]], y), rtol=1e-11)


@given(st.integers(0, 999), st.lists(st.booleans(), min_size=1, max_size=8))
def test_a_column_that_earlier_ones_span_is_aliased(seed, is_new):
    draw, columns = np.random.default_rng(seed), [np.ones(20)]
    for new in is_new:
        mix = np.column_stack([column / np.abs(column).max() for column in columns]) @ draw.normal(
            size=len(columns)
        )
        columns.append((draw.normal(size=20) if new else mix) * 10 ** draw.uniform(-8, 8))
    x, y = np.column_stack(columns), draw.normal(size=20)
    solution = least_squares(DenseRows(x, True), y)
    assert solution.kept.tolist() == np.flatnonzero([True, *is_new]).tolist()
    np.testing.assert_allclose(solution.estimates, exact_solution(x[:, solution.kept], y), rtol=1e-9)


@pytest.mark.parametrize("degree", [5, 8])
def test_ill_conditioned_fits_keep_their_digits(degree):
    x = np.vander(np.arange(21.0), degree + 1, increasing=True)
    y = x.sum(axis=1) + np.random.default_rng(3).normal(0, 1e7, 21).round()
    np.testing.assert_allclose(
        least_squares(DenseRows(x, True), y).estimates, exact_solution(x, y), rtol=1e-13
    )


@pytest.mark.parametrize(
    "formula", ["y ~ g * x", "y ~ 0 + g:poly(x, 2) + h * flag + z", "cbind(y, z) ~ ordered(g) * h"]
)
def test_reducing_by_cell_equals_reducing_the_rows(formula):
    draw, count = np.random.default_rng(4), 40_000
    data = {name: draw.normal(9, 1, count) for name in "xyz"}
    data |= {"g": draw.choice(list("abcdefghijklmnop"), count), "h": draw.choice(["u", "v"], count)}
    fit = r.lm(formula, data | {"flag": draw.random(count) < 0.3}, weights=draw.integers(0, 3, count))
    design, response, weights = fit.design, fit.frame.numeric_response(), fit.frame.weights
    assert design.cells is not None
    by_cell, by_row = (triangle_of(rows, response, weights) for rows in (design, DenseRows(design.matrix())))
    np.testing.assert_allclose(by_cell.T @ by_cell, by_row.T @ by_row, rtol=1e-10, atol=1e-7)
