"""Iteratively reweighted least squares: the loop, which never sees a row.

It asks for one `Step` at a time, so the rows may be in memory or spread over partitions.
"""

import math
from collections.abc import Callable, Mapping
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from rparity.arguments import one_number, r_function, whole_number
from rparity.arrays import Floats
from rparity.errors import ArgumentError, InputError
from rparity.layout.numbers import format_number
from rparity.numerics.least_squares import TOLERANCE, Solution, solve


class Step(Protocol):
    """What rows give at some coefficients. Over several sets of rows, deviances add and triangles merge."""

    @property
    def deviance(self) -> float:
        """It is not finite if a mean is outside the family's range."""

    def triangle(self) -> Floats:
        """The triangle of the design and the working response, under the working weights."""


S = TypeVar("S", bound=Step)


class Control(NamedTuple):
    epsilon: float = 1e-8
    maxit: int = 25
    trace: bool = False

    @property
    def tolerance(self) -> float:
        """For aliased columns."""
        return min(TOLERANCE, self.epsilon / 1000)


class Iterations(NamedTuple, Generic[S]):
    """`solution` solves the triangle of `before`, as R's standard errors do. `last` is at `coefficients`.

    These have 0 where they are aliased, and differ from the solution's if the last step was halved.
    """

    solution: Solution
    coefficients: Floats
    before: S
    last: S
    count: int  # type: ignore[assignment]
    converged: bool
    was_halved: bool


@r_function
def glm_control(epsilon: float = 1e-8, maxit: int = 25, trace: bool = False) -> dict[str, Any]:
    """The settings of `glm`'s iterations.

    R: `stats::glm.control`.

    >>> r.glm_control(maxit=50)
    {'epsilon': 1e-08, 'maxit': 50, 'trace': False}
    """
    if not one_number(epsilon, "epsilon", 0):
        raise InputError("`epsilon` must be above 0.")
    return {
        "epsilon": one_number(epsilon, "epsilon"),
        "maxit": whole_number(maxit, "maxit", 1),
        "trace": trace,
    }


def control_from(settings: Mapping[str, Any]) -> Control:
    """The control that `glm`'s arguments describe."""
    control = settings.get("control", {})
    if not isinstance(control, Mapping):
        raise ArgumentError(
            f'`control` must be a dict such as {{"maxit": 50}}, not a {type(control).__name__}.'
        )
    given = {**control, **{name: settings[name] for name in Control._fields if name in settings}}
    return Control(**glm_control(**given)) if given else Control()


def iterate(
    step_at: Callable[[Floats], S], first: S, start: Floats | None, control: Control
) -> Iterations[S]:
    """Iterate from `first`, whose coefficients are `start` if it has any, until the deviance settles."""
    if not math.isfinite(first.deviance):
        raise InputError(
            "The starting values give means that the family or its link does not allow. "
            "Pass `start`, or choose another link."
        )
    tolerance, last, was_halved = control.tolerance, first, False
    for count in range(1, control.maxit + 1):
        before, solution = last, solve(last.triangle(), tolerance)
        coefficients = solution.spread(solution.estimates, 0.0)
        last, halvings = step_at(coefficients), 0
        while not math.isfinite(last.deviance):
            if start is None or halvings == control.maxit:
                raise InputError(
                    f"Iteration {count} found no coefficients with a finite deviance and means in range. "
                    "Pass `start`, choose a link that keeps the means in range, or rescale huge values."
                )
            coefficients, halvings, was_halved = (coefficients + start) / 2, halvings + 1, True
            last = step_at(coefficients)
        if control.trace:
            print(f"Deviance = {format_number(last.deviance)} Iterations - {count}")
        converged = abs(last.deviance - before.deviance) / (abs(last.deviance) + 0.1) < control.epsilon
        if converged:
            break
        start = coefficients
    return Iterations(solution, coefficients, before, last, count, converged, was_halved)
