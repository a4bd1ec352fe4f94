"""Linear constraints on coefficients, from text and back."""

import re
from collections.abc import Sequence

import numpy as np

from rparity.arrays import Floats
from rparity.errors import InputError, NotFoundError, did_you_mean
from rparity.layout.labels import number_label

_NUMBER = r"(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"


def read_constraints(texts: Sequence[str], names: Sequence[str]) -> tuple[Floats, Floats]:
    """The matrix and the right-hand side of equations such as "2 a - b = 1". Spaces do not matter.

    >>> read_constraints(["2 (Intercept) - poly(x,2)1 = 1"], ["(Intercept)", "poly(x, 2)1"])
    (array([[ 2., -1.]]), array([1.]))
    """
    from patsy import PatsyError
    from patsy.constraint import linear_constraint

    matrix, constants = [], []
    for text in texts:
        equation, columns = _with_plain_names(text, names)
        try:
            found = linear_constraint(equation or "0", [f"b{column}_" for column in columns])
        except (PatsyError, ZeroDivisionError, RecursionError):
            raise InputError(
                f'The hypothesis "{text}" is not a linear equation in coefficients, like "2 * a - b = 1".'
            ) from None
        matrix.append(np.zeros((len(found.coefs), len(names))))
        matrix[-1][:, columns] = found.coefs
        constants.append(found.constants[:, 0])
    return np.vstack(matrix), np.concatenate(constants)


def _with_plain_names(text: str, names: Sequence[str]) -> tuple[str, list[int]]:
    """The equation as patsy can read it, and the positions of the coefficients in it."""
    tight = "".join(text.split())
    # Of names that differ only in their spaces, one that was typed exactly comes last, and wins.
    ranked = sorted(enumerate(names), key=lambda item: item[1] in text)
    columns = {key: column for column, name in ranked if (key := "".join(name.split())) in tight}
    known = "|".join(r"\s*".join(map(re.escape, key)) for key in sorted(columns, key=len, reverse=True))
    pieces, used, follows_number = [], set(), False
    for name, number, operator, unknown in re.findall(
        rf"({known or '(?!)'})(?![\w.:])|({_NUMBER})|([-+*/=(),])|(\S[^-+*/=]*)", text
    ):
        if unknown := unknown.strip():
            raise NotFoundError(
                f'The hypothesis "{text}" has `{unknown}`, which is not a coefficient.'
                + (did_you_mean(unknown, names) or " coef(fit) shows their names.")
            )
        if name := "".join(name.split()):
            used.add(columns[name])
        pieces.append(f"{'*' * follows_number}b{columns[name]}_" if name else number or operator)
        follows_number = bool(number)
    return " ".join(pieces), sorted(used)


def constraint_text(weights: Sequence[float], constant: float, names: Sequence[str]) -> str:
    """An equation as `car` prints it, odd spaces and all.

    >>> constraint_text([1, 0, 2.5, -1], -3, "abcd")
    'a  + 2.5 c - d = - 3'
    """
    left = ""
    for weight, name in zip(weights, names, strict=True):
        if weight:
            size = "" if abs(weight) == 1 else f"{number_label(abs(weight))} {'(' * name.startswith('(')}"
            left += f"{'-' if weight < 0 else '+'}{size}{name}"
    right = number_label(constant).replace("-", " - ").replace("+", " + ").strip()
    return f"{left.removeprefix('+').replace('-', ' - ').replace('+', '  + ').strip()} = {right}"
