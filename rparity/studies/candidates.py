"""The models that a study compares: a formula and a method, at each value of `over`."""

import dataclasses
from collections.abc import Iterable, Iterator, Mapping
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rparity.base.call_site import CallerVariables
from rparity.errors import ArgumentError, FormulaError, InputError, LimitError, did_you_mean
from rparity.formula.formula import Formula, as_formula
from rparity.formula.parse import parse
from rparity.formula.scope import snapshot
from rparity.formula.syntax import Node, function_name, variable_names
from rparity.generics import frozen
from rparity.models.families import Family
from rparity.models.lm import lm
from rparity.studies.methods import Fitted, Method, unwrapped

ROW_SETTINGS = ("weights", "offset", "subset")
MOST_VALUES = 10_000


class Candidate(NamedTuple):
    """One model. `label` stands for its `value` in the study's table, and `title` in a message."""

    value: Any
    label: Any
    title: str
    formula: Formula
    variables: Mapping[str, Any]
    settings: Mapping[str, Any]


@frozen
class Candidates:
    """`name` is what varies. `names` are all that the formulas and the settings' expressions read."""

    method: Method
    name: str
    each: tuple[Candidate, ...]
    names: tuple[str, ...]

    @property
    def first(self) -> Candidate:
        return self.each[0]

    @property
    def values(self) -> tuple[Any, ...]:
        return tuple(one.value for one in self.each)

    @property
    def index(self) -> "pd.Index[Any]":
        labels: list[Any] = [one.label for one in self.each]
        index: pd.Index[Any] = pd.Index(labels, name=self.name)
        return index

    @property
    def description(self) -> str:
        formula = self.first.formula
        is_shared = all(one.formula == formula for one in self.each)
        text = " ".join(formula.text.split())
        return f"{text}, by {self.method.name}" if is_shared else f"formulas fitted by {self.method.name}"

    def fit(self, candidate: Candidate, data: pd.DataFrame) -> Fitted:
        return self.method.fit(candidate.formula.text, data, candidate.variables, candidate.settings)

    def with_each(self, each: Iterable[Candidate]) -> "Candidates":
        return dataclasses.replace(self, each=tuple(each))


def candidates_of(
    formula: Any, over: Any, method: Any, settings: Mapping[str, Any], env: Mapping[str, Any] | None
) -> Candidates:
    """The models that a study's arguments describe, with the caller's variables as they are now."""
    formulas = _formulas(formula)
    method, own_variables, own_settings = unwrapped(lm if method is None else method, formulas.values())
    fitter = Method(method)
    given = {name if name == "subset" else fitter.setting(name): value for name, value in settings.items()}
    settings = own_settings | given
    expressions = [parse(text) for name in ROW_SETTINGS if isinstance(text := settings.get(name), str)]
    nodes = [*(one.node for one in formulas.values()), *expressions]
    names = tuple(dict.fromkeys(name for node in nodes for name in variable_names(node)))
    variables = callers_variables(nodes, env) | own_variables
    if over is None:
        each = (Candidate(label, label, label, one, variables, settings) for label, one in formulas.items())
        return Candidates(fitter, "formula", tuple(each), names)
    if len(formulas) > 1:
        raise ArgumentError("Give several formulas or `over`, not both.")
    (only,), (name, values) = formulas.values(), _varied(over)
    setting = fitter.find_setting(name) if name not in names or name in fitter.required else None
    if name not in names and setting is None:
        raise ArgumentError(
            f"`over` names `{name}`, which is neither a variable of the formula nor a setting of "
            f"{fitter.name}().{did_you_mean(name, [*names, *fitter.settings])}"
        )
    if (setting or name) in given:
        raise ArgumentError(f"`{name}` is given both in `over` and as a fixed setting.")
    each = (
        Candidate(
            value,
            label,
            f"{name} = {label}",
            only,
            {**variables, name: value} if name in names else variables,
            {**settings, setting: value} if setting else settings,
        )
        for label, value in values.items()
    )
    return Candidates(fitter, name, tuple(each), names)


def _formulas(formula: Any) -> dict[str, Formula]:
    """One formula, a list of them or a dict, by label."""
    if isinstance(formula, Mapping):
        formulas = {str(label): as_formula(one) for label, one in formula.items()}
    else:
        listed = map(as_formula, formula if isinstance(formula, list | tuple) else [formula])
        formulas = {one.text: one for one in listed}
    responses = {one.response for one in formulas.values()}
    if not formulas or None in responses:
        raise FormulaError('A study needs a formula with a response on its left, as in "y ~ x".')
    if len(responses) > 1:
        raise FormulaError("The formulas must have the same response, or their errors cannot be compared.")
    return formulas


def _varied(over: Any) -> tuple[str, dict[Any, Any]]:
    """The name that `over` varies, and its values by label."""
    if not isinstance(over, Mapping) or len(over) != 1 or not isinstance(next(iter(over)), str):
        raise ArgumentError('`over` must map one name to its values, as in {"degree": range(1, 11)}.')
    ((name, given),) = over.items()
    given = given if pd.api.types.is_list_like(given) else [given]
    if hasattr(given, "__len__") and len(given) > MOST_VALUES:
        raise LimitError(f"`over` has {len(given):,} values, and the limit is {MOST_VALUES:,}.")
    values = [value.item() if isinstance(value, np.generic) else snapshot(value) for value in given]
    by_label = {_label(value): value for value in values}
    if not values or len(by_label) < len(values):
        raise InputError(f"`over` must give `{name}` at least one value, and none of them twice.")
    return name, by_label


def _label(value: Any) -> int | float | str:
    """A value as the label of a row, on one line."""
    if isinstance(value, int | float | str):
        return value
    if isinstance(value, Family):
        return f"{value.family}({value.link})"
    return getattr(value, "__name__", None) or " ".join(str(value).split())


def _function_names(node: Node) -> Iterator[str]:
    if name := function_name(node):
        yield name
    for child in node.children():
        yield from _function_names(child)


def callers_variables(nodes: Iterable[Node], env: Mapping[str, Any] | None) -> dict[str, Any]:
    """The caller's variables and functions that these expressions name. Only they go to the workers."""
    if env is not None and not isinstance(env, Mapping):
        raise ArgumentError(f"`env` must be a mapping of names to values, not a {type(env).__name__}.")
    scope = CallerVariables() if env is None else env
    names = (name for node in nodes for name in (*variable_names(node), *_function_names(node)))
    found = {name: scope[name] for name in names if name in scope}
    return {name: snapshot(value) for name, value in found.items() if not isinstance(value, ModuleType)}
