"""Fitting a model again, with changes."""

import dataclasses
from collections import ChainMap
from collections.abc import Mapping
from typing import Any

from rparity.arguments import r_function
from rparity.base.call_site import CallerVariables, typed_arguments
from rparity.base.frames import is_table
from rparity.errors import ArgumentError, did_you_mean
from rparity.formula.calls import argument_node, scope_of
from rparity.formula.deparse import deparse
from rparity.formula.formula import Formula, as_formula
from rparity.formula.rewrite import update_formula
from rparity.formula.scope import snapshot
from rparity.formula.syntax import Infix, Name
from rparity.models.fit import FormulaFit


def refit(fit: FormulaFit, formula: Formula, data: Any, variables: Mapping[str, Any]) -> Any:
    """The same kind of fit with another formula, which its `Call:` shows."""
    call = dataclasses.replace(fit.call, arguments={**fit.call.arguments, "formula": formula.node})
    return type(fit).fitter(call, formula, data, variables, fit.settings)


def current_source(fit: FormulaFit, env: Mapping[str, Any] | None = None) -> tuple[Any, Mapping[str, Any]]:
    """The data and the variables for a new model that starts from `fit`.

    R evaluates the call again, so a column that was added since the fit can be used. So do we, in the
    function or module that made the fit. Elsewhere its names may mean other things, and the fit's own
    values come first.
    """
    caller, source = CallerVariables(), fit.frame.source
    variables: Any = caller if env is None else env
    if env is None and scope_of(caller) != fit.call.scope:
        return source.data, ChainMap(source.variables, variables)
    name = fit.call.arguments.get("data")
    current = variables.get(name.text) if isinstance(name, Name) else None
    return current if is_table(current) else source.data, ChainMap(variables, source.variables)


@r_function
def update(object: Any, formula_: Any = None, *, env: Mapping[str, Any] | None = None, **changes: Any) -> Any:
    """Fit again with a changed formula, in which `.` is what stood there, or with other arguments.

    R: `stats::update`. Not supported: `evaluate`, `old`, `new` (give formulas without names). `None` removes
    an argument. Given a formula in place of a fit, it returns the changed formula.

    >>> r.update(r.lm("mpg ~ wt + hp", data=r.data("mtcars")), ". ~ . - hp", subset="cyl > 4").call
    lm(formula = mpg ~ wt, data = mtcars, subset = cyl > 4)
    """
    change = changes.pop("formula", formula_)
    if not isinstance(object, FormulaFit):
        if changes or not isinstance(object, str | Formula):
            raise ArgumentError(
                f"update() takes an lm, aov or glm, or a formula; not a {type(object).__name__}."
            )
        return update_formula(as_formula(object), as_formula(change))
    known = object.argument_order
    for name in changes:
        if name not in known:
            raise ArgumentError(
                f"The argument `{name}` is not supported by {object.call.function}()."
                + did_you_mean(name, known)
            )
    sources = typed_arguments("update", (), changes)
    nodes = {
        **object.call.arguments,
        **{name: argument_node(name, changes[name], sources[name]) for name in changes},
    }
    formula = _typed_formula(object) if change is None else update_formula(object.formula, as_formula(change))
    nodes["formula"] = formula.node
    order = [name for name in known if name in nodes and changes.get(name, True) is not None]
    call = dataclasses.replace(object.call, arguments={name: nodes[name] for name in order})
    data, variables = current_source(object, env)
    settings = {
        **object.settings,
        **{name: snapshot(value) for name, value in changes.items() if name != "data"},
    }
    settings = {name: value for name, value in settings.items() if value is not None}
    return type(object).fitter(call, formula, changes.get("data", data), variables, settings)


def _typed_formula(fit: FormulaFit) -> Formula:
    """The formula as it was typed, with its `.`. A fit may have stood in its place."""
    typed = fit.call.arguments["formula"]
    return as_formula(deparse(typed)) if isinstance(typed, Infix) else fit.formula
