"""Which terms may leave a model, and which may join it, if every interaction is to keep its margins."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from rparity.errors import ArgumentError, InputError
from rparity.formula.formula import Formula, as_formula
from rparity.formula.rewrite import update_formula
from rparity.formula.terms import Terms, expand

Variables = frozenset[str]
"""A term, whatever the order of its variables: `a:b` is `b:a`."""


def labelled_terms(terms: Terms) -> dict[Variables, str]:
    """Each term's label, in the model's order."""
    names = terms.variable_labels
    pairs = zip(terms.terms, terms.term_labels, strict=True)
    return {frozenset([names[at] for at in term]): label for term, label in pairs}


def scope_terms(terms: Terms, scope: Any) -> dict[Variables, str]:
    """The terms of a formula or a fit, in which `.` stands for `terms`."""
    return labelled_terms(expand(update_formula(terms.formula, as_formula(scope, "scope"))))


def is_formula(scope: Any) -> bool:
    """Whether a scope is a formula or a fit, as opposed to the labels of terms."""
    if isinstance(scope, str):
        return "~" in scope
    return isinstance(scope, Formula) or not isinstance(scope, Iterable)


def named_terms(labels: Any) -> dict[Variables, str]:
    """The terms that have these labels."""
    found = {}
    for label in [labels] if isinstance(labels, str) else labels:
        if not isinstance(label, str) or isinstance(labels, Mapping):
            raise ArgumentError('`scope` must be a formula such as "~ . + x", or the labels of terms.')
        own = labelled_terms(expand(as_formula(f"~ {label}")))
        if len(own) != 1:
            raise InputError(
                f"`{label}` is not a single term. To give `scope` as a formula, start it with ~."
            )
        found[next(iter(own))] = label
    return found


def droppable(terms: Iterable[Variables]) -> list[Variables]:
    """Those that are no margin of another."""
    listed = list(terms)
    interactions = [term for term in listed if len(term) > 1]
    return [term for term in listed if not any(term < other for other in interactions)]


def addable(terms: Sequence[Variables]) -> list[Variables]:
    """Those that have no margin among the others."""
    by_variable: dict[str, list[Variables]] = {}
    for term in terms:
        by_variable.setdefault(min(term), []).append(term)
    return [
        term
        for term in terms
        if not any(other < term for name in term for other in by_variable.get(name, ()))
    ]


def changed(terms: Terms, sign: str, labels: Iterable[str]) -> Terms:
    """The model with these terms added ("+") or dropped ("-"), in R's order."""
    change = as_formula("~ ." + "".join(f" {sign} {label}" for label in labels))
    return expand(update_formula(terms.formula, change))
