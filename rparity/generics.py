"""R's generic functions, and the base of every result.

Results are data. What can be done with one is registered on these generics by the stage that does it.
"""

import functools
import html
import importlib
import pkgutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar, cast, dataclass_transform

from rparity.arguments import bad_call, never_entered
from rparity.errors import ArgumentError

T = TypeVar("T")
Method = TypeVar("Method", bound=Callable[..., Any])


class Generic(Protocol):
    """A function that dispatches on the class of its first argument."""

    def __call__(self, value: Any, /, *args: Any, **kwargs: Any) -> Any: ...

    @property
    def registry(self) -> Mapping[type, Callable[..., Any]]: ...

    def register(self, *classes: type) -> Callable[[Method], Method]:
        """Make the decorated function the method for these classes."""


@functools.cache
def _import_all(package: str) -> None:
    for module in pkgutil.walk_packages(importlib.import_module(package).__path__, f"{package}."):
        importlib.import_module(module.name)


def generic(*folders: str) -> Callable[[Callable[..., Any]], Generic]:
    """Declare a generic. `folders` hold its methods for classes of earlier stages, and load on first use."""

    def declare(declaration: Callable[..., Any]) -> Generic:
        name, methods = declaration.__name__, functools.singledispatch(declaration)
        packages = [f"rparity.{folder}" for folder in folders]

        @functools.wraps(declaration)
        def call(*args: Any, **kwargs: Any) -> Any:
            if not args:
                # R's own names for the first argument.
                first = next((key for key in ("object", "formula", "model", "x") if key in kwargs), None)
                if first is None:
                    raise ArgumentError(f"{name}() needs an object as its first argument.")
                args = (kwargs.pop(first),)
            for package in packages:
                _import_all(package)
            method = methods.dispatch(type(args[0]))
            if method is declaration:
                raise ArgumentError(f"{name}() does not apply to a {type(args[0]).__name__}.")
            try:
                return method(*args, **kwargs)
            except TypeError as error:
                if never_entered(error):
                    raise bad_call(name, method, kwargs, error) from None
                raise

        def register(*classes: type) -> Callable[[Method], Method]:
            def add(method: Method) -> Method:
                for kind in classes:
                    methods.register(kind, method)
                return method

            return add

        vars(call).update(register=register, registry=methods.registry)
        return cast(Generic, call)

    return declare


@dataclass_transform(frozen_default=True, eq_default=False)
def frozen(cls: type[T]) -> type[T]:
    """A frozen dataclass that may hold arrays: it keeps its own `repr`, and compares by identity."""
    return dataclass(frozen=True, eq=False, repr=False)(cls)


def as_method(function: Generic) -> Callable[..., Any]:
    """A generic as a method of a class, so that `fit.summary()` is `summary(fit)`."""
    return function


class Result:
    """An object whose `repr` is R's print-out, in a terminal and in a notebook."""

    def __repr__(self) -> str:
        return str(render(self))

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(repr(self))}</pre>"


@generic("printing")
def render(value: Any, /, digits: int | None = None) -> None:
    """What R prints for a value, without the last line break. `digits` is the argument of R's `print`."""


@generic("plots")
def plot(x: Any, /, *args: Any, **kwargs: Any) -> None:
    """The figure of data, a fit or a study, as a `ggplot`.

    R: `base::plot`.
    """


@generic("inference")
def summary(object: Any, /, **kwargs: Any) -> None:
    """The summary of a fit, a vector or a frame.

    R: `base::summary`.
    """


@generic("inference")
def anova(object: Any, /, *others: Any, **kwargs: Any) -> None:
    """The sequential table of one fit, or the comparison of nested fits.

    R: `stats::anova`.
    """


@generic("models")
def predict(object: Any, /, *args: Any, **kwargs: Any) -> None:
    """Predictions for `newdata`, or for the fitted rows.

    R: `stats::predict`.
    """


@generic()
def coef(object: Any, /, *args: Any, **kwargs: Any) -> None:
    """The coefficients of a fit, or the coefficient table of its summary.

    R: `stats::coef`.
    """


@generic()
def fitted(object: Any, /) -> None:
    """The fitted values.

    R: `stats::fitted`.
    """


@generic()
def residuals(object: Any, /, *args: Any, **kwargs: Any) -> None:
    """The residuals, of a given `type`.

    R: `stats::residuals`.
    """


@generic("inference")
def vcov(object: Any, /, **kwargs: Any) -> None:
    """The covariance matrix of the coefficients.

    R: `stats::vcov`.
    """


@generic("inference")
def confint(object: Any, /, parm: Any = None, level: float = 0.95) -> None:
    """Confidence intervals for the coefficients.

    R: `stats::confint`.
    """


@generic()
def sigma(object: Any, /) -> None:
    """The residual standard deviation.

    R: `stats::sigma`.
    """


@generic()
def deviance(object: Any, /) -> None:
    """The deviance, which for least squares is the residual sum of squares.

    R: `stats::deviance`.
    """


@generic()
def nobs(object: Any, /) -> None:
    """The number of rows that count in a fit.

    R: `stats::nobs`.
    """


@generic()
def df_residual(object: Any, /) -> None:
    """The residual degrees of freedom.

    R: `stats::df.residual`.
    """


@generic()
def weights(object: Any, /, *args: Any, **kwargs: Any) -> None:
    """The weights of a fit's rows, or `None`.

    R: `stats::weights`.
    """


@generic("inference")
def logLik(object: Any, /, **kwargs: Any) -> None:
    """The log-likelihood, with its degrees of freedom.

    R: `stats::logLik`.
    """


@generic("inference")
def tidy(x: Any, /, **kwargs: Any) -> None:
    """A frame with a row for each coefficient, term or test.

    R: `broom::tidy`.
    """


@generic("inference")
def glance(x: Any, /) -> None:
    """A frame of one row that describes the whole fit.

    R: `broom::glance`.
    """


@generic("inference")
def augment(x: Any, /, *args: Any, **kwargs: Any) -> None:
    """The data, with a fit's results for each row as new columns.

    R: `broom::augment`.
    """


@generic("inference")
def row_measure(fit: Any, /, name: str) -> None:
    """The measure of influence that R calls `name`, as a formula or a `subset` asks for it."""


@generic("interop")
def to_statsmodels(fit: Any, /) -> None:
    """What `fit.to_statsmodels()` returns."""
