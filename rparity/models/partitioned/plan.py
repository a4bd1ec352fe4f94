"""How any partition becomes a model frame, and what the frames of all partitions have in common."""

import dataclasses
import functools
from collections import Counter
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rparity.arrays import Bools
from rparity.base.frames import is_partitioned
from rparity.base.vectors import Factor, Text
from rparity.errors import ArgumentError, InputError
from rparity.formula.frame import ModelFrame, Source, model_terms, new_gaps, total_offset, usable_rows
from rparity.formula.missing import action_name
from rparity.formula.operators import positions
from rparity.formula.parse import parse
from rparity.formula.recipes import Read, Recipe
from rparity.formula.rows import check_not_negative, row_vector
from rparity.formula.strays import check_strays
from rparity.formula.syntax import variable_names
from rparity.formula.values import Value, as_variable, kind, numbers
from rparity.generics import frozen
from rparity.models.partitioned.passes import Partitions
from rparity.models.partitioned.planning import Expression, RowCheck, Study
from rparity.models.partitioned.samples import value_on, with_reads, without_rows

_BY_ROW = ("subset", "weights", "offset")
_CHECKED_ROWS = 8


class Census(NamedTuple):
    """Counts of rows, which add up over partitions. `used` marks the levels that occur, for each factor."""

    rows: int
    kept: int
    omitted: int
    weighted: int
    log_weights: float
    weight_ends: list[float]
    used: tuple[Bools, ...]
    gaps: Counter[str]
    new_gaps: Counter[str]
    example: "_First"


@frozen
class _First:
    """The first row that the model uses, if there is one."""

    table: pd.DataFrame | None

    def __add__(self, other: "_First") -> "_First":
        return other if self.table is None else self


@frozen
class Plan:
    """`template` is the frame without rows: its terms, recipes, levels and contrasts.

    `arguments` has the recipes of `subset`, `weights` and `offset`. `probe` holds rows for the `checks`.
    """

    template: ModelFrame
    arguments: Mapping[str, Recipe]
    action: str
    checks: tuple[RowCheck, ...]
    probe: pd.DataFrame

    @property
    def factors(self) -> dict[int, Factor]:
        """The model's factors, by their places among the variables."""
        terms, values = self.template.terms, self.template.values
        used = (*range(terms.response), *terms.predictors)
        return {at: value for at in used if isinstance(value := values[at], Factor)}

    def _evaluate(self, table: pd.DataFrame) -> ModelFrame:
        template, given = self.template, {}
        for check in self.checks:
            check.verify(self.probe, table.iloc[:_CHECKED_ROWS])
        values = [as_variable(value_on(recipe, table)) for recipe in template.recipes]
        for name in self.arguments.keys() - {"subset"}:
            given[name] = numbers(row_vector(value_on(self.arguments[name], table), name))
        offsets: list[Value] = [values[at] for at in template.terms.offsets]
        return dataclasses.replace(
            template,
            values=tuple(values),
            labels=table.index,
            source=Source(table, {}, len(table.index)),
            weights=given.get("weights"),
            offset=total_offset([*offsets, given["offset"]] if "offset" in given else offsets),
        )

    def _subset(self, frame: ModelFrame, table: pd.DataFrame) -> ModelFrame:
        if "subset" not in self.arguments:
            return frame
        return frame.take(positions(value_on(self.arguments["subset"], table), len(frame)))

    def _usable(self, frame: ModelFrame) -> ModelFrame:
        frame = usable_rows(frame, self.action)
        if frame.weights is not None:
            check_not_negative(frame.weights, frame.labels)
        if not len(frame):
            return dataclasses.replace(frame, values=self.template.values)
        values, terms = list(frame.values), frame.terms
        for at in (*range(terms.response), *terms.predictors):
            own, known = values[at], self.template.values[at]
            if isinstance(own, Factor) and isinstance(known, Factor):
                values[at] = coded = own.with_levels(known.levels)
                is_alike = coded is own or coded.codes.min() >= 0
            else:
                is_alike = kind(own) == kind(known) or (kind(own), kind(known)) == ("logical", "numeric")
            if not is_alike:
                raise InputError(
                    f"`{terms.variable_labels[at]}` has a kind or a level that an earlier pass did not find. "
                    "It must be of one kind throughout, and the partitions must give the same rows each time."
                )
        return dataclasses.replace(frame, values=tuple(values))

    def frame_of(self, table: pd.DataFrame) -> ModelFrame:
        """The rows of a partition that the model uses. There may be none."""
        with np.errstate(all="ignore"):
            return self._usable(self._subset(self._evaluate(table), table))

    def survey(self, table: pd.DataFrame) -> tuple[ModelFrame, Census]:
        """The same, and their census."""
        everything = self._evaluate(table)
        frame = self._usable(selected := self._subset(everything, table))
        positive = None if frame.weights is None else frame.weights[frame.weights > 0]
        used = []
        for at, known in self.factors.items():
            used.append(np.zeros(len(known.levels), dtype=bool))
            used[-1][frame.values[at].codes] = True  # type: ignore[union-attr]
        first = np.arange(1) if frame.positions is None else frame.positions[:1]
        return frame, Census(
            len(everything),
            len(frame),
            len(frame.omitted or ()),
            len(frame) if positive is None else len(positive),
            0.0 if positive is None else float(np.log(positive).sum()),
            [frame.weights.min(), frame.weights.max()] if frame.weights is not None and len(frame) else [],
            tuple(used),
            Counter({} if len(frame) else selected.gap_counts()),
            Counter(self._new_gaps(everything, table) if frame.omitted else {}),
            _First(table.take(first) if len(frame) else None),
        )

    def _new_gaps(self, everything: ModelFrame, table: pd.DataFrame) -> dict[str, int]:
        read = functools.partial(value_on, table=table)
        recipes = tuple(with_reads(recipe, read) for recipe in everything.recipes)
        return new_gaps(dataclasses.replace(everything, recipes=recipes))

    def on_used_levels(self, census: Census) -> "Plan":
        """The plan without the levels that no row of the model has. It is this one, if there are none."""
        if all(used.all() for used in census.used):
            return self
        values = list(self.template.values)
        for (at, factor), used in zip(self.factors.items(), census.used, strict=True):
            values[at] = factor.with_levels(np.array(factor.levels, dtype=object)[used].tolist())
        return dataclasses.replace(self, template=dataclasses.replace(self.template, values=tuple(values)))


class Draft(NamedTuple):
    """A plan whose levels may include unused ones. `texts` are text columns on a sample's `labels`."""

    partitions: Partitions
    plan: Plan
    source: Source
    texts: dict[int, Text]
    labels: "pd.Index[Any]"

    def refuse_strays(self, plan: Plan) -> None:
        """Refuse numbers that strays have turned into text."""
        for at, factor in plan.factors.items():
            if at in self.texts:
                label = plan.template.terms.variable_labels[at]
                check_strays(self.texts[at].with_levels(factor.levels), label, self.labels)


def _row_arguments(data: Any, settings: Mapping[str, Any]) -> tuple[Any, dict[str, Expression]]:
    """`subset`, `weights` and `offset` as expressions, and the data with a column for any Dask series."""
    expressions = {}
    for name in (name for name in _BY_ROW if name in settings):
        if isinstance(given := settings[name], str):
            expressions[name] = Expression(parse(given), given)
        elif is_partitioned(given) and given.ndim == 1:
            data, text = data.assign(**{f"({name})": given}), f"`({name})`"
            expressions[name] = Expression(parse(text), text)
        else:
            raise ArgumentError(
                f"With a Dask frame, `{name}` must be an R expression over its columns, or a Dask series of "
                "its rows. Values in memory cannot be matched to the partitions."
            )
    return data, expressions


def draft_plan(
    formula: object, data: Any, variables: Mapping[str, Any] | None, settings: Mapping[str, Any]
) -> Draft:
    """Learn what the formula needs from all rows."""
    if getattr(data, "ndim", None) != 2:
        raise ArgumentError(f"`data` must be a data frame, not a Dask {type(data).__name__}.")
    terms, action = model_terms(formula, data), action_name(settings.get("na_action"))
    source, (data, arguments) = data.copy(), _row_arguments(data.copy(), settings)
    modelled = (*range(terms.response), *terms.predictors)
    expressions = [
        *(Expression(node, terms.formula.text, at in modelled) for at, node in enumerate(terms.variables)),
        *arguments.values(),
    ]
    partitions = Partitions(data, {name for each in expressions for name in variable_names(each.node)})
    study = Study(partitions, variables)
    found, count = study.evaluate(expressions), len(terms.variables)
    values = [as_variable(value, name) for (value, _), name in zip(found, terms.variable_names, strict=False)]
    recipes = [without_rows(recipe) for _, recipe in found]
    if "subset" in arguments and kind(found[count][0]) != "logical":
        raise ArgumentError("With a Dask frame, `subset` must be a condition: its rows have no positions.")
    by_row, no_rows = dict(zip(arguments, recipes[count:], strict=True)), np.arange(0)
    template = ModelFrame(
        terms,
        tuple(value[no_rows] for value in values),
        tuple(recipes[:count]),
        pd.RangeIndex(0),
        Source(None, {}, 0),
        offset_recipe=by_row.get("offset"),
        contrasts={
            at: own
            for at, value in enumerate(values)
            if (own := getattr(value, "contrasts", None)) is not None
        },
    )
    checks = tuple(RowCheck(label, without_rows(recipe)) for label, recipe in study.checks.values())
    plan = Plan(template, by_row, action, checks, study.sample.take(np.arange(4 if checks else 0)))
    texts = {
        at: value
        for at, value in enumerate(values)
        if isinstance(value, Text) and isinstance(recipes[at], Read)
    }
    return Draft(partitions, plan, Source(source, study.used, 0), texts, study.sample.index)
