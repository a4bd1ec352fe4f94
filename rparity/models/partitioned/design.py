"""A design whose rows are in the partitions of a Dask frame."""

import dataclasses
import functools
from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from rparity.arrays import Floats
from rparity.base.vectors import Factor
from rparity.errors import InputError, RparityError
from rparity.formula.coding import DesignSpec, learn_spec
from rparity.formula.design import Design
from rparity.formula.frame import ModelFrame, Source, warn_of_new_gaps
from rparity.formula.missing import Omitted
from rparity.formula.replay import replay
from rparity.formula.rows import NO_WEIGHT, none_complete
from rparity.formula.values import numbers
from rparity.generics import frozen
from rparity.models.partitioned.absent import Absent, refuse
from rparity.models.partitioned.passes import Partitions
from rparity.models.partitioned.plan import Census, Draft, Plan, draft_plan

OfRows: TypeAlias = Callable[[Design], Any]
"""A measure of the in-memory design of one partition, which has rows."""

# With more levels than this, a fit that may have to be repeated costs more than a census.
_MOST_LEVELS_ON_TRUST = 100


@frozen
class _OmittedCount(Omitted):
    count: int

    def __len__(self) -> int:
        return self.count


def _on_rows(plan: Plan, spec: DesignSpec, measure: OfRows, table: pd.DataFrame) -> Any:
    frame = plan.frame_of(table)
    return measure(Design(spec, frame)) if len(frame) else None


def _with_other(
    template: ModelFrame, spec: DesignSpec, measure: Callable[[Design, Design], Any], own: Design
) -> Any:
    table, positions = own.frame.source.data, own.frame.positions
    assert table is not None
    rows = table if positions is None else table.take(positions)
    frame = dataclasses.replace(replay(template, rows, with_response=True), weights=own.frame.weights)
    return measure(own, Design(spec, frame))


def _checksums(design: Design) -> Any:
    frame = design.frame
    keys = pd.util.hash_pandas_object(frame.labels).to_numpy() | np.uint64(1)
    response = frame.response.codes if isinstance(frame.response, Factor) else numbers(frame.response)
    sums = []
    for values in (response, np.ones(len(frame)) if frame.weights is None else frame.weights):
        columns = pd.util.hash_array((values + 0.0).ravel(order="F")).reshape(-1, len(frame))
        sums.append((columns @ keys) @ np.arange(1, 2 * len(columns), 2, dtype=np.uint64))
    return np.array(sums, dtype=np.uint64)


class PartitionedDesign(Design):
    """Its frame has the terms and the counts, but refuses any use of its rows. `total` reaches those."""

    def __init__(self, spec: DesignSpec, plan: Plan, census: Census, partitions: Partitions, source: Source):
        self.plan, self.census, self.partitions = plan, census, partitions
        absent: Any = Absent(census.kept)
        has_offset = plan.template.terms.offsets or "offset" in plan.arguments
        omitted = _OmittedCount(absent, absent, plan.action == "exclude", census.omitted)
        frame = dataclasses.replace(
            plan.template,
            values=absent,
            labels=absent,
            source=dataclasses.replace(source, row_count=census.rows),
            positions=None if census.kept == census.rows else absent,
            omitted=omitted or None,
            weights=absent if "weights" in plan.arguments else None,
            offset=Absent(census.kept) if has_offset else None,  # type: ignore[arg-type]
        )
        super().__init__(spec, frame)

    is_in_memory = False
    fill = matrix = times = refuse

    def on(self, newdata: Any) -> Design:
        return Design(self.spec, replay(self.plan.template, newdata))

    def total(self, measure: OfRows) -> Any:
        return self.partitions.total(functools.partial(_on_rows, self.plan, self.spec, measure))

    def total_beside(self, other: Design, measure: Callable[[Design, Design], Any]) -> Any:
        assert isinstance(other, PartitionedDesign)
        for name in sorted(other.partitions.columns - set(map(str, self.partitions.whole.columns))):
            raise InputError(f"The larger model's data lack `{name}`. Fit all models to one Dask frame.")
        both = Partitions(self.partitions.whole, self.partitions.columns | other.partitions.columns)
        paired = functools.partial(_with_other, other.plan.template, other.spec, measure)
        return both.total(functools.partial(_on_rows, self.plan, self.spec, paired))

    @functools.cached_property
    def checksums(self) -> Floats:
        """A row for the response and one for the weights, each with the rows' labels. It takes a pass."""
        return np.asarray(self.total(_checksums).view(np.uint32).reshape(2, -1), dtype=np.float64)

    @functools.cached_property
    def _means(self) -> Floats:
        return super().column_means()

    def column_means(self) -> Floats:
        return self._means


def _surveyed(plan: Plan, spec: DesignSpec | None, measure: OfRows | None, table: pd.DataFrame) -> Any:
    frame, census = plan.survey(table)
    return census, measure(Design(spec, frame)) if spec and measure and len(frame) else None


def _survey(draft: Draft, plan: Plan, spec: DesignSpec | None, measure: OfRows | None) -> tuple[Census, Any]:
    census, total = draft.partitions.total(functools.partial(_surveyed, plan, spec, measure))
    if census.omitted and not census.kept:
        raise none_complete(census.omitted, census.gaps)
    if not census.kept:
        raise InputError("`subset` leaves no rows.")
    if not census.weighted:
        raise InputError(NO_WEIGHT)
    return census, total


def measured_design(
    formula: object,
    data: Any,
    variables: Mapping[str, Any] | None,
    settings: Mapping[str, Any],
    measure_for: Callable[[ModelFrame, DesignSpec], OfRows | None] = lambda *_: None,
) -> tuple[PartitionedDesign, Any]:
    """The design that a fitter's arguments describe, and the total of a first measure of its rows.

    That shares a pass with the census, which is repeated only if some level turns out to have no rows.
    """
    draft = draft_plan(formula, data, variables, settings)

    def attempt(plan: Plan) -> tuple[PartitionedDesign, Any]:
        draft.refuse_strays(plan)
        spec = learn_spec(plan.template, settings.get("contrasts"))
        census, total = _survey(draft, plan, spec, measure_for(plan.template, spec))
        if (smaller := plan.on_used_levels(census)) is not plan:
            return attempt(smaller)
        warn_of_new_gaps(census.new_gaps)
        return PartitionedDesign(spec, plan, census, draft.partitions, draft.source), total

    def on_used_levels() -> Plan:
        return draft.plan.on_used_levels(_survey(draft, draft.plan, None, None)[0])

    levels = sum(len(factor.levels) for factor in draft.plan.factors.values())
    if levels > _MOST_LEVELS_ON_TRUST:
        return attempt(on_used_levels())
    try:
        return attempt(draft.plan)
    except RparityError:
        # Levels without rows may be to blame, as when `subset` leaves a response two of its three.
        if not levels or (smaller := on_used_levels()) is draft.plan:
            raise
    return attempt(smaller)
