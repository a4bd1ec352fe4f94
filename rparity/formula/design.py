"""The design matrix, encoded a block of rows at a time so that it never has to exist whole."""

import functools
import itertools
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from scipy.linalg import blas

from rparity.arrays import Floats, Ints
from rparity.base.cells import cell_codes, used_cells
from rparity.base.vectors import Factor
from rparity.formula.coding import LOGICAL_LEVELS, DesignSpec, TermCoding, learn_spec
from rparity.formula.frame import ModelFrame
from rparity.formula.limits import check_matrix_size
from rparity.formula.replay import replay
from rparity.formula.values import Value, missing_rows, numbers
from rparity.numerics.blocks import Cells, map_blocks, row_blocks, single_threaded_blas

_ALL = slice(None)
# The kernel takes about rows × columns² steps. A cell costs it as much as this many, for Python's sake.
_STEPS_PER_CELL = 300_000
_FEWEST_STEPS_BY_CELL = 5_000_000
_MOST_CELL_NUMBERS = 200_000_000


class Design:
    """A frame under a spec. Columns are handled transposed here, so that each is contiguous."""

    is_in_memory = True

    def __init__(self, spec: DesignSpec, frame: ModelFrame) -> None:
        self.spec, self.frame = spec, frame
        self.shape = len(frame.labels), len(spec.names)
        self.has_intercept = spec.terms.intercept

    def on(self, newdata: Any) -> "Design":
        """The same design for new rows."""
        return Design(self.spec, replay(self.frame, newdata))

    def total(self, measure: "Callable[[Design], Any]") -> Any:
        """A measure of the rows. Its results must add up, so that it can be taken a partition at a time."""
        return measure(self)

    def total_beside(self, other: "Design", measure: "Callable[[Design, Design], Any]") -> Any:
        """The same, for a measure of this design and another of the same rows."""
        return measure(self, other)

    def column_means(self) -> Floats:
        return np.asarray(self.total(_column_sums) / self.shape[0])

    def _cells(self, coding: TermCoding, rows: slice) -> Ints:
        """Each row's cell among the term's factors. It is -1 for a row with `NA`."""
        return cell_codes([_as_factor(self.frame.values[at][rows]) for at in coding.factors])

    def _products(self, coding: TermCoding, rows: slice) -> Floats:
        """The products of the term's numeric columns, one in each row of the result."""
        products = None
        for at in coding.numerics:
            value = self.frame.values[at]
            block = numbers(value if rows is _ALL else value[rows]).T
            block = block[None] if block.ndim == 1 else block
            products = block if products is None else (block[:, None] * products).reshape(-1, block.shape[1])
        assert products is not None
        return products

    def fill(self, out: Floats, rows: slice) -> None:
        """Write these rows into `out`."""
        columns = out.T
        if rows.start == 0 and rows.stop == self.shape[0]:
            rows = _ALL
        if self.has_intercept:
            columns[0] = 1
        for coding in self.spec.codings:
            if coding.table is None:
                columns[coding.columns] = self._products(coding, rows)
                continue
            columns[coding.columns] = coding.table.take(self._cells(coding, rows), axis=1, mode="clip")
            if coding.numerics:
                products = self._products(coding, rows)
                columns[coding.columns] *= products if len(products) == 1 else products[coding.product_of]
            self._blank_missing(columns[coding.columns], coding, rows)

    def _blank_missing(self, out: Floats, coding: TermCoding, rows: slice) -> None:
        for at in coding.factors:
            if (gaps := missing_rows(self.frame.values[at][rows])).any():
                out[..., gaps] = np.nan

    def matrix(self) -> Floats:
        """The whole design."""
        check_matrix_size(*self.shape, "The design")
        whole = np.empty(self.shape, order="F")
        with np.errstate(all="ignore"):
            for rows in row_blocks(*self.shape):
                self.fill(whole[rows], rows)
        return whole

    def times(self, coefficients: Floats, term: int | None = None) -> Floats:
        """The design, or one term of it (counted from 0), times finite coefficients for all columns.

        A factor's part is looked up by cell, so the cost does not grow with its number of levels.
        """
        count, codings = self.shape[0], self.spec.codings
        total = np.empty(count)
        total.fill(coefficients[0] if self.has_intercept and term is None else 0.0)
        with single_threaded_blas(count):
            for coding in codings if term is None else [codings[term]]:
                own = coefficients[coding.columns]
                if coding.table is None and len(coding.numerics) == 1:
                    _add_product(total, numbers(self.frame.values[coding.numerics[0]]), own)
                    continue
                effects = own[:, None] if coding.table is None else _effects_by_cell(coding, own)
                for rows in row_blocks(count, len(effects)):
                    with np.errstate(all="ignore"):
                        total[rows] += self._term_times(coding, effects, rows)
        return total

    def _term_times(self, coding: TermCoding, effects: Floats, rows: slice) -> Floats:
        if coding.factors:
            effects = effects.take(self._cells(coding, rows), axis=1, mode="clip")
        part: Floats = (effects * self._products(coding, rows)).sum(axis=0) if coding.numerics else effects[0]
        self._blank_missing(part, coding, rows)
        return part

    @property
    def cells(self) -> Cells | None:
        """The design by cell of all its factors, if that saves the kernel at least half its work."""
        count, width = self.shape
        return self._by_cell if count * width * width > _FEWEST_STEPS_BY_CELL and self.spec.levels else None

    @functools.cached_property
    def _by_cell(self) -> Cells | None:
        (count, width), codings, values = self.shape, self.spec.codings, self.frame.values
        factors = sorted({at for coding in codings for at in coding.factors})
        codes, keys = used_cells([_as_factor(values[at]) for at in factors])
        # Terms with the same numeric variables share their products, and all share the column of ones.
        shared = {coding.numerics: coding for coding in codings if coding.numerics}
        sizes = [len(self._products(coding, slice(0, 1))) for coding in shared.values()]
        distinct, cell_count = 1 + sum(sizes), len(keys[0])
        steps = count * (distinct + 12) ** 2 + cell_count * (_STEPS_PER_CELL + width**2)
        if 2 * steps > count * (width + 5) ** 2 or cell_count * (distinct + 1) * width > _MOST_CELL_NUMBERS:
            return None
        order = np.argsort(codes.astype(np.min_scalar_type(cell_count)), kind="stable")
        starts = [0, *np.cumsum(np.bincount(codes)).tolist()]
        numerics = np.ones((distinct, count))
        first = {(): 0, **dict(zip(shared, itertools.accumulate(sizes, initial=1), strict=False))}
        for key, size in zip(shared, sizes, strict=True):
            self._products(shared[key], _ALL).take(
                order, axis=1, out=numerics[first[key] : first[key] + size], mode="clip"
            )
        sources, multipliers = np.zeros(width, dtype=np.intp), np.ones((cell_count, width))
        for coding in codings:
            own = coding.product_of
            own = np.arange(coding.columns.stop - coding.columns.start) if own is None else own
            sources[coding.columns] = first[coding.numerics] + own
            if coding.table is not None:
                cells = cell_codes([keys[factors.index(at)] for at in coding.factors])
                multipliers[:, coding.columns] = coding.table.T[cells]
        return Cells(order, starts, numerics.T, sources, multipliers)


def _column_sums(design: Design) -> Floats:
    return np.asarray(np.sum(map_blocks(lambda block, _: block.sum(axis=0), design), axis=0))


def _add_product(total: Floats, variable: Floats, coefficients: Floats) -> None:
    """Add a vector or a matrix times its coefficients, in place."""
    if not len(total):
        return
    if variable.ndim == 2:
        blas.dgemv(1.0, variable, coefficients, 1.0, total, overwrite_y=True)
    elif coefficients[0]:
        blas.daxpy(variable, total, len(total), coefficients[0])
    else:  # BLAS would skip a zero coefficient, and so lose a missing value.
        total[np.isnan(variable)] = np.nan


def encode(frame: ModelFrame, contrasts: Mapping[str, Any] | None = None) -> Design:
    """The design of a frame that is to be fitted."""
    return Design(learn_spec(frame, contrasts), frame)


def _as_factor(value: Value) -> Factor:
    if isinstance(value, Factor):
        return value
    return Factor(np.where(missing_rows(value), -1, np.asarray(value)), LOGICAL_LEVELS)


def _effects_by_cell(coding: TermCoding, coefficients: Floats) -> Floats:
    """The multiplier of each numeric product, in each cell."""
    assert coding.table is not None
    assert coding.product_of is not None
    spread = np.zeros((coding.product_of[-1] + 1, len(coefficients)))
    spread[coding.product_of, np.arange(len(coefficients))] = coefficients
    return spread @ coding.table
