"""A formula and a fitter as a scikit-learn estimator. Only its own users pay for importing scikit-learn."""

import inspect
import re
from collections.abc import Callable
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.metrics import accuracy_score, r2_score
from sklearn.utils import ClassifierTags, RegressorTags
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from rparity.arrays import Array, Floats
from rparity.base.frames import as_frame, is_table
from rparity.errors import ArgumentError, InputError, NotFoundError
from rparity.formula.formula import Formula, as_formula, make_formula
from rparity.formula.syntax import Name
from rparity.generics import predict
from rparity.models.discriminant import lda, qda
from rparity.models.families import as_family
from rparity.models.glm import GeneralizedLinearModel, glm
from rparity.models.knn import knn
from rparity.models.lm import lm
from rparity.models.naive_bayes import NaiveBayes, naiveBayes
from rparity.models.smooth_spline import SmoothSpline

_RESPONSE = ".response"


class FormulaEstimator(BaseEstimator):  # type: ignore[misc]
    """A scikit-learn estimator that fits a formula with `method`, which is `lm` unless another is given.

    R has no counterpart. Each other argument is a variable of the formula, or else a setting of the method,
    and a search can tune it. It is a classifier with `lda`, `qda`, `naiveBayes`, `knn` and a binomial `glm`.
    The columns of an array are named x0, x1, ... After `fit`, the fitted model is `model_`.

    >>> cars = r.data("cars")
    >>> estimator = r.FormulaEstimator("dist ~ poly(speed, degree)", degree=2).fit(cars, cars["dist"])
    >>> round(estimator.score(cars, cars["dist"]), 4)
    0.6673
    """

    def __init__(self, formula: Any, method: Callable[..., Any] = lm, **settings: Any) -> None:
        self.formula, self.method, self._settings = formula, method, settings

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {"formula": self.formula, "method": self.method, **self._settings}

    def set_params(self, **params: Any) -> Self:
        self.formula, self.method = params.pop("formula", self.formula), params.pop("method", self.method)
        self._settings = self._settings | params
        return self

    def __repr__(self, N_CHAR_MAX: int = 700) -> str:
        shown = (
            f"{name}={getattr(value, '__name__', None) or repr(value)}"
            for name, value in self.get_params().items()
        )
        return f"FormulaEstimator({', '.join(shown)})"

    def _is_classifier(self) -> bool:
        if self.method is glm:
            return as_family(self._settings.get("family", "gaussian")).is_binomial
        return self.method in (lda, qda, naiveBayes, knn)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        if self._is_classifier():
            tags.estimator_type, tags.classifier_tags = "classifier", ClassifierTags()
        else:
            tags.estimator_type, tags.regressor_tags = "regressor", RegressorTags()
        return tags

    def _response_name(self) -> str:
        sides = as_formula(self.formula).node.children()
        if len(sides) == 1:
            return _RESPONSE
        if not isinstance(sides[0], Name):
            raise InputError(
                "Predictions are scored against `y`, so the formula's left side must be a plain name, or "
                "empty. Transform `y` first, or use scikit-learn's TransformedTargetRegressor."
            )
        return sides[0].text

    def _target(self, table: pd.DataFrame, y: Any) -> Array:
        name = self._response_name()
        if y is None and name not in table.columns:
            raise NotFoundError("Pass `y`, or name a column of `X` on the left of the formula.")
        values = np.asarray(table[name] if y is None else y)
        if values.shape not in ((len(table),), (len(table), 1)):
            raise InputError(f"`y` must have one value for each of the {len(table)} rows of `X`.")
        return values.ravel()

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Fit to the columns of `X`. Without `y`, the response is the column that the formula names."""
        table, name = _as_table(X), self._response_name()
        response: Any = self._target(table, y)
        if self._is_classifier():
            codes, self.classes_ = pd.factorize(response, sort=True)
            response = pd.Categorical.from_codes(codes, pd.Index([str(each) for each in self.classes_]))
        formula = make_formula(Name(name), as_formula(self.formula).node.children()[-1])
        settings = self._arguments(formula) | ({} if sample_weight is None else {"weights": sample_weight})
        table = table.copy(deep=False)
        table[name] = response
        self.model_ = self.method(formula, data=table, **settings)
        return self

    def _arguments(self, formula: Formula) -> dict[str, Any]:
        """The method's settings, with the formula's variables as `env` so that no caller's are read."""
        variables = {
            name: value
            for name, value in self._settings.items()
            if re.search(rf"(?<![\w.]){re.escape(name)}(?![\w.]|\s*=[^=])", formula.text)
        }
        settings = {name: value for name, value in self._settings.items() if name not in variables}
        if variables or "env" in inspect.signature(self.method).parameters:
            settings["env"] = {**settings.get("env", {}), **variables}
        return settings

    def predict(self, X: Any) -> Array:
        """Numbers on the response's scale, or classes."""
        check_is_fitted(self, "model_")
        model, table = self.model_, _as_table(X)
        if isinstance(model, GeneralizedLinearModel) and not self._is_classifier():
            return np.array(predict(model, table, type="response"))
        if not self._is_classifier():
            predicted = predict(model, newdata=table)
            return np.array(
                predicted.y if isinstance(model, SmoothSpline) and hasattr(predicted, "y") else predicted
            )
        if self.method is knn:
            codes = pd.Categorical(predict(model, table)).codes
        else:
            probabilities = self.predict_proba(table)
            codes = np.where(np.isnan(probabilities).any(axis=1), -1, probabilities.argmax(axis=1))
        if (codes < 0).any():
            raise InputError(
                f"Row {table.index[int(codes.argmin())]} of `X` has no class: it has missing values."
            )
        return np.asarray(self.classes_[codes])

    @available_if(lambda self: self._is_classifier() and self.method is not knn)  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Any) -> Floats:
        """The probability of each of `classes_`."""
        check_is_fitted(self, "model_")
        model, table = self.model_, _as_table(X)
        if isinstance(model, GeneralizedLinearModel):
            second = np.asarray(predict(model, table, type="response"))
            return np.column_stack([1 - second, second])
        shares = (
            predict(model, table, type="raw")
            if isinstance(model, NaiveBayes)
            else predict(model, table).posterior
        )
        return np.array(shares.reindex(columns=[str(each) for each in self.classes_], fill_value=0.0))

    def score(self, X: Any, y: Any = None, sample_weight: Any = None) -> float:
        """The accuracy of a classifier, or else R²."""
        metric = accuracy_score if self._is_classifier() else r2_score
        return float(metric(self._target(_as_table(X), y), self.predict(X), sample_weight=sample_weight))


def _as_table(X: Any) -> pd.DataFrame:
    if is_table(X):
        return as_frame(X, "X")
    if np.ndim(X) != 2:
        raise ArgumentError("`X` must be a data frame or a dense array with two dimensions.")
    return pd.DataFrame(np.asarray(X)).add_prefix("x").infer_objects()
