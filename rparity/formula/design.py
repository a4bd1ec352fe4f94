"""The design matrix, encoded a block of rows at a time so that it never has to exist whole."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from rparity.arrays import Floats, Ints
from rparity.base.vectors import Factor
from rparity.formula.coding import DesignSpec, TermCoding, learn_spec
from rparity.formula.frame import ModelFrame
from rparity.formula.limits import check_matrix_size
from rparity.formula.replay import replay
from rparity.formula.values import Value, missing_rows, numbers
from rparity.numerics.blocks import row_blocks

_ALL = slice(None)


class Design:
    """A frame under a spec. Columns are handled transposed here, so that each is contiguous."""

    def __init__(self, spec: DesignSpec, frame: ModelFrame) -> None:
        self.spec, self.frame = spec, frame
        self.shape = len(frame.labels), len(spec.names)
        self.has_intercept = spec.terms.intercept

    def on(self, newdata: Any) -> "Design":
        """The same design for new rows."""
        return Design(self.spec, replay(self.frame, newdata))

    def _cells(self, coding: TermCoding, rows: slice) -> Ints:
        """Each row's cell among the term's factors. That of a row with `NA` is arbitrary."""
        cells = None
        for at in reversed(coding.factors):
            codes, count = _codes(self.frame.values[at], rows)
            cells = codes.astype(np.intp) if cells is None else cells * count + codes
        assert cells is not None
        return cells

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
        total = np.full(count, coefficients[0] if self.has_intercept and term is None else 0.0)
        with np.errstate(all="ignore"):
            for coding in codings if term is None else [codings[term]]:
                own = coefficients[coding.columns]
                effects = None if coding.table is None else _effects_by_cell(coding, own)
                for rows in row_blocks(count, 2) if count > 50_000 else (_ALL,):
                    if effects is None:
                        products = self._products(coding, rows)
                        part = own[0] * products[0] if len(own) == 1 else own @ products
                    else:
                        part = effects.take(self._cells(coding, rows), axis=1, mode="clip")
                        part = (
                            (part * self._products(coding, rows)).sum(axis=0) if coding.numerics else part[0]
                        )
                        self._blank_missing(part, coding, rows)
                    total[rows] += part
        return total


def encode(frame: ModelFrame, contrasts: Mapping[str, Any] | None = None) -> Design:
    """The design of a frame that is to be fitted."""
    return Design(learn_spec(frame, contrasts), frame)


def _codes(value: Value, rows: slice) -> tuple[Any, int]:
    if isinstance(value, Factor):
        return value.codes[rows], len(value.levels)
    return np.asarray(value[rows]) == 1, 2


def _effects_by_cell(coding: TermCoding, coefficients: Floats) -> Floats:
    """The multiplier of each numeric product, in each cell."""
    assert coding.table is not None
    assert coding.product_of is not None
    spread = np.zeros((coding.product_of[-1] + 1, len(coefficients)))
    spread[coding.product_of, np.arange(len(coefficients))] = coefficients
    return spread @ coding.table
