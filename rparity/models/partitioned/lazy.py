"""Results by row, as Dask collections. Each partition is handed to the in-memory method."""

import dataclasses
import functools
import inspect
from collections.abc import Callable
from typing import Any

import pandas as pd

from rparity import generics
from rparity.arrays import Floats
from rparity.base.frames import is_partitioned
from rparity.errors import ArgumentError, held_warnings
from rparity.formula.coding import DesignSpec
from rparity.formula.design import Design
from rparity.formula.frame import ModelFrame
from rparity.formula.parse import parse
from rparity.formula.row_dependence import is_by_row
from rparity.formula.syntax import variable_names
from rparity.generics import frozen
from rparity.models.fit import LinearFit
from rparity.models.partitioned.design import PartitionedDesign
from rparity.models.partitioned.passes import Partitions
from rparity.models.partitioned.plan import Plan
from rparity.models.predictions import Prediction


class _PartDesign(Design):
    def __init__(self, spec: DesignSpec, frame: ModelFrame, means: Floats | None) -> None:
        super().__init__(spec, frame)
        self.means = means

    def column_means(self) -> Floats:
        assert self.means is not None
        return self.means


@frozen
class Parts:
    """A fit without its Dask frame, which is light to send. `fit_on` gives it the rows of one partition."""

    plan: Plan
    spec: DesignSpec
    fit_on: Callable[[Design], LinearFit]
    means: Floats | None = None

    def fit_for(self, frame: ModelFrame) -> LinearFit:
        return self.fit_on(_PartDesign(self.spec, frame, self.means))


class PartitionedFit:
    """What the fits of `lm` and `glm` to a Dask frame share."""

    design: PartitionedDesign

    def fit_on(self) -> Callable[[Design], LinearFit]:
        """What makes an in-memory fit of some rows, with the estimates and the counts of all."""
        raise NotImplementedError

    def parts(self, by_term: bool = False) -> Parts:
        design = self.design
        return Parts(design.plan, design.spec, self.fit_on(), design.column_means() if by_term else None)

    @property
    def row_count(self) -> int:
        return self.design.census.weighted

    @property
    def xlevels(self) -> dict[str, list[str]]:
        return self.example_fit().xlevels

    @property
    def example(self) -> pd.DataFrame:
        """One row that the model uses."""
        table = self.design.census.example.table
        assert table is not None
        return table

    def example_fit(self, by_term: bool = False) -> LinearFit:
        with held_warnings():
            return self.parts(by_term).fit_for(self.design.plan.frame_of(self.example))

    def by_row(self, method: Callable[[Any], Any], by_term: bool = False, padded: bool = True) -> Any:
        """What `method` gives for the in-memory fit, as a lazy collection."""
        with held_warnings():
            example = method(self.example_fit(by_term))
        compute = functools.partial(_of_fitted_rows, self.parts(by_term), method, padded)
        return _lazy(self.design.partitions.frame, compute, example)


def lazy_field(name: str) -> Any:
    """A field of the in-memory fit that has a value for each row, as a lazy one."""
    return property(lambda fit: fit.by_row(functools.partial(_field, name), padded=False))


def _field(name: str, fit: LinearFit) -> Any:
    return _labelled(getattr(fit, name), fit.frame.labels)


def _labelled(values: Any, labels: "pd.Index[Any]") -> Any:
    return values if values is None or hasattr(values, "index") else pd.Series(values, labels)


def _of_fitted_rows(parts: Parts, method: Callable[[Any], Any], padded: bool, table: pd.DataFrame) -> Any:
    with held_warnings():  # The fit has given them.
        frame = parts.plan.frame_of(table)
        if not len(frame):
            return frame.omitted.labels if padded and frame.omitted and frame.omitted.is_padded else None
        fit = parts.fit_for(frame)
    return method(fit)


def _of_partition(compute: Callable[[pd.DataFrame], Any], part: str | None, empty: Any, table: Any) -> Any:
    found = compute(table) if len(table.index) else None
    if found is None or isinstance(found, pd.Index):
        return empty if found is None else empty.reindex(found)
    return found if part is None else _labelled(getattr(found, part), found.fit.index)


def _lazy(frame: Any, compute: Callable[[pd.DataFrame], Any], example: Any) -> Any:
    """A collection like `example`; or a `Prediction` of such collections."""

    def collection(part: str | None, like: Any) -> Any:
        empty = like.iloc[:0].set_axis(frame._meta.index)
        of_partition = functools.partial(_of_partition, compute, part, empty)
        return frame.map_partitions(of_partition, meta=empty, enforce_metadata=False)

    if not isinstance(example, Prediction):
        return None if example is None else collection(None, example)
    names = [name for name in ("fit", "se_fit", "lwr", "upr") if getattr(example, name) is not None]
    labelled = {name: _labelled(getattr(example, name), example.fit.index) for name in names}
    return dataclasses.replace(example, **{name: collection(name, like) for name, like in labelled.items()})


def _called(generic: generics.Generic, arguments: dict[str, Any], fit: LinearFit) -> Any:
    omitted = fit.frame.omitted
    return _labelled_result(
        generic(fit, **arguments), omitted.labels if omitted and omitted.is_padded else fit.frame.labels
    )


def _labelled_result(result: Any, labels: "pd.Index[Any]") -> Any:
    return result if isinstance(result, Prediction) else _labelled(result, labels)


def _is_by_term(arguments: dict[str, Any]) -> bool:
    kind = str(arguments.get("type", "response"))
    return "terms".startswith(kind) or "partial".startswith(kind)


def _by_name(generic: generics.Generic, fit: Any, args: Any, kwargs: Any) -> dict[str, Any]:
    """The arguments under the names that the in-memory method gives them."""
    in_memory = next(kind for kind in type(fit).__mro__[1:] if kind in generic.registry)
    names = list(inspect.signature(generic.registry[in_memory]).parameters)[1:]
    if len(args) > len(names) or any(name in kwargs for name in names[: len(args)]):
        raise ArgumentError("There are too many arguments, or one is given twice.")
    return {**dict(zip(names, args, strict=False)), **kwargs}


def _lazily(generic: generics.Generic, fit: PartitionedFit, *args: Any, **kwargs: Any) -> Any:
    arguments = _by_name(generic, fit, args, kwargs)
    return fit.by_row(functools.partial(_called, generic, arguments), _is_by_term(arguments))


def _predict(fit: PartitionedFit, *args: Any, **kwargs: Any) -> Any:
    arguments = _by_name(generics.predict, fit, args, kwargs)
    newdata, by_term = arguments.pop("newdata", None), _is_by_term(arguments)
    predict = functools.partial(generics.predict, fit.example_fit(by_term), **arguments)
    if newdata is not None and not is_partitioned(newdata):
        return predict(newdata)
    if isinstance(weights := arguments.get("weights"), str):
        names = set(variable_names(node := parse(weights.strip().removeprefix("~"))))
        if not is_by_row(node) or not names <= fit.design.partitions.columns:
            raise ArgumentError(
                "For rows in a Dask frame, `weights` must be one number, or plain arithmetic on columns that "
                "the fit used."
            )
    if newdata is None:
        return fit.by_row(functools.partial(_called, generics.predict, arguments), by_term)
    with held_warnings():
        example = predict(fit.example)
    return _lazy(Partitions(newdata, fit.design.partitions.columns).frame, predict, example)


def register_lazy_methods(kind: type) -> None:
    """Make the generics that give a value for each row lazy for this class."""
    generics.predict.register(kind)(_predict)
    for generic in (generics.fitted, generics.residuals, generics.weights):
        generic.register(kind)(functools.partial(_lazily, generic))
