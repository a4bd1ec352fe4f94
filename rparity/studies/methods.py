"""One way to fit and predict, for this package's fitters, the user's functions and scikit-learn."""

import functools
import inspect
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rparity import generics
from rparity.base.call_site import lending
from rparity.base.vectors import Factor
from rparity.distributions.stream import draw_seeds
from rparity.errors import ArgumentError, InputError, did_you_mean
from rparity.formula.formula import Formula, as_formula
from rparity.formula.frame import ModelFrame
from rparity.formula.syntax import Name, Node, function_name, variable_names
from rparity.models.families import as_family
from rparity.models.features import Features, formula_rows, response_classes
from rparity.models.fit import LinearFit
from rparity.models.lm import LinearModel

_CLASSIFIERS = ("knn", "lda", "qda", "naiveBayes")
_OF_MATRICES = ("glmnet", "cv_glmnet")
_OF_FORMULAS = ("lm", "aov", "glm", "loess", "smooth_spline", "knn_reg", *_CLASSIFIERS)


class Fitted(NamedTuple):
    """A fit, the function that predicts a table's rows from it, and its model frame if that is known."""

    fit: Any
    predict: Callable[[pd.DataFrame], Any]
    frame: ModelFrame | None


class Method:
    """A fitter. `own` is its name if it is one of this package's."""

    def __init__(self, fitter: Any) -> None:
        if isinstance(fitter, type) and hasattr(fitter, "get_params"):
            fitter = fitter()
        self.fitter, self.is_estimator = fitter, hasattr(fitter, "get_params")
        if not self.is_estimator and not callable(fitter):
            raise ArgumentError(
                "`method` must be a fitter such as r.lm, a function (formula, data, **settings) or a "
                f"scikit-learn estimator, not a {type(fitter).__name__}."
            )
        self.name: str = getattr(fitter, "__name__", type(fitter).__name__)
        self.own = self.name if _is_ours(fitter) else None
        if self.own and self.name not in (*_OF_FORMULAS, *_OF_MATRICES):
            raise ArgumentError(
                f"{self.name}() makes no predictions for new rows, so it cannot be a `method`. "
                f"These can: {', '.join((*_OF_FORMULAS, *_OF_MATRICES))}."
            )
        self.settings: list[str] = list(fitter.get_params()) if self.is_estimator else []
        self.required: list[str] = []
        self.takes_any = False
        if not self.is_estimator:
            self._read_signature()

    def _read_signature(self) -> None:
        for one in list(inspect.signature(self.fitter).parameters.values())[1:]:
            if one.kind is one.VAR_KEYWORD:
                self.takes_any = True
            elif one.kind is not one.VAR_POSITIONAL:
                self.settings.append(one.name)
                self.required += [one.name] * (one.default is one.empty and len(self.settings) > 1)

    def find_setting(self, name: str) -> str | None:
        """The fitter's spelling: `lambda_` for `lambda`, or `ridge__alpha` for a pipeline's only `alpha`."""
        if self.takes_any or name in self.settings:
            return name
        found = [own for own in self.settings if own == f"{name}_" or own.endswith(f"__{name}")]
        return found[0] if len(found) == 1 else None

    def setting(self, name: str) -> str:
        if (found := self.find_setting(name)) is None:
            raise ArgumentError(
                f"`{name}` is neither an argument of the study nor a setting of {self.name}()."
                f"{did_you_mean(name, self.settings)}"
            )
        return found

    @property
    def is_classifier(self) -> bool:
        """Whether it takes any response for classes, even 0 and 1."""
        if self.is_estimator:
            from sklearn.base import is_classifier

            return bool(is_classifier(self.fitter))
        return self.own in _CLASSIFIERS

    def can_classify(self, settings: Mapping[str, Any]) -> bool:
        if self.own in ("glm", *_OF_MATRICES):
            return bool(as_family(settings.get("family", "gaussian")).is_binomial)
        return self.is_classifier or not (self.own or self.is_estimator)

    def fit(
        self, formula: str, data: pd.DataFrame, variables: Mapping[str, Any], settings: Mapping[str, Any]
    ) -> Fitted:
        if self.is_estimator or self.own in _OF_MATRICES:
            return self._fit_to_matrix(*formula_rows(formula, data, variables), settings)
        if self.own:
            fit = self.fitter(formula, data=data, env=variables, **settings)
        else:
            named = {"env": variables, **settings} if "env" in self.settings else settings
            text = _with_constants(formula, variables, data)
            with lending(variables):
                by_name = "data" in self.settings
                fit = self.fitter(text, data=data, **named) if by_name else self.fitter(text, data, **named)
        frame = getattr(fit, "frame", None)
        return Fitted(fit, _predictor(fit, data), frame if isinstance(frame, ModelFrame) else None)

    def _fit_to_matrix(self, features: Features, frame: ModelFrame, settings: Mapping[str, Any]) -> Fitted:
        response: Any
        if self.is_classifier or (self.own and isinstance(frame.response, Factor)):
            classes = response_classes(frame)
            response = classes.to_pandas() if self.own else classes.labels()
        else:
            response = frame.numeric_response()
        if self.own:
            fit = self.fitter(features.values, response, **settings)
        else:
            fit = self._estimator(settings).fit(self._columns(features), response)

        def predict(table: pd.DataFrame) -> Any:
            values = self._columns(features.like(table))
            return generics.predict(fit, values, type="response") if self.own else fit.predict(values)

        return Fitted(fit, predict, frame)

    def _columns(self, features: Features) -> Any:
        """A frame slows scikit-learn, so only a ColumnTransformer, which picks columns by name, gets one."""
        if any(name.endswith("transformers") for name in self.settings):
            return pd.DataFrame(features.values, columns=features.names)
        return features.values

    def _estimator(self, settings: Mapping[str, Any]) -> Any:
        """A fresh copy, whose open seeds come from R's stream."""
        from sklearn.base import clone

        estimator = clone(self.fitter).set_params(**settings)
        parameters = estimator.get_params()
        seeds = [name for name in parameters if name.endswith("random_state") and parameters[name] is None]
        return estimator.set_params(**dict(zip(seeds, draw_seeds(len(seeds)), strict=True)))


def unwrapped(method: Any, formulas: Iterable[Formula]) -> tuple[Any, dict[str, Any], dict[str, Any]]:
    """The fitter, the formula's variables and the settings that a `FormulaEstimator` or a partial holds."""
    if isinstance(method, functools.partial) and not method.args and _is_ours(method.func):
        held = dict(method.keywords)
        return method.func, dict(held.pop("env", None) or {}), held
    if isinstance(method, type) or not (hasattr(method, "get_params") and hasattr(method, "formula")):
        return method, {}, {}
    held = method.get_params()
    own, fitter = as_formula(held.pop("formula")), held.pop("method")
    if any(one.predictors != own.predictors for one in formulas):
        raise ArgumentError(
            f"The estimator's formula, {own.text}, is not the study's. Make them the same, or pass the "
            "estimator's `method` in its place."
        )
    variables = {name: held.pop(name) for name in variable_names(own.node) if name in held}
    return fitter, {**held.pop("env", {}), **variables}, held


def _is_ours(fitter: Any) -> bool:
    return inspect.isfunction(fitter) and fitter.__module__.startswith("rparity.")


def _predictor(fit: Any, training: pd.DataFrame) -> Callable[[pd.DataFrame], Any]:
    def predict(table: pd.DataFrame) -> Any:
        if isinstance(fit, LinearModel) and table is training and len(fit.frame) == len(table):
            return fit.fitted_array
        if isinstance(fit, LinearFit):
            return generics.predict(fit, table, type="response")
        predicted = fit.predict(table) if hasattr(fit, "predict") else fit(table)
        return getattr(predicted, "class_", predicted)

    if not hasattr(fit, "predict") and not callable(fit):
        raise InputError(
            f"`method` must return a fit with `predict`, or a function of rows, not a {type(fit).__name__}."
        )
    return predict


def _with_constants(formula: str, variables: Mapping[str, Any], data: pd.DataFrame) -> str:
    """The formula with its whole numbers written out, since another library's fitter cannot look them up."""
    places = sorted(_name_places(as_formula(formula).node), reverse=True)
    for (start, end), name in places:
        value: Any = variables.get(name)
        if name not in data and np.issubdtype(type(value), np.integer) and value >= 0:
            formula = f"{formula[:start]}{int(value)}{formula[end:]}"
    return formula


def _name_places(node: Node) -> list[tuple[tuple[int, int], str]]:
    if isinstance(node, Name):
        return [(node.span, node.text)] if node.span else []
    return [place for child in node.children()[bool(function_name(node)) :] for place in _name_places(child)]
