"""The objective and constraints of a global search."""

from collections.abc import Sequence

import numpy as np

from ...semantics.options import flatten_array, is_provided
from ...semantics.session import resolve_function
from ...semantics.values import (
    EMPTY,
    AnyArray,
    Value,
    describe_value,
    get_elements,
    is_cell,
    normalize_value,
    to_doubles,
)

MAX_PROJECTION_STEPS = 200


def split_callback(specification: Value) -> tuple[Value, list[Value]]:
    """Return the handle and extra arguments of `specification`: @f, 'f' or {@f, a, b}."""
    function, *arguments = (
        get_elements(specification) if is_cell(specification) else [specification]
    )
    return resolve_function(function), arguments


class Problem:
    """The minimization of `objective` under `constraints`: A, b, Aeq, beq, lb, ub and nonlcon.

    Points are 1-D arrays, and are reshaped to `shape` for the script's functions.
    """

    def __init__(
        self, objective: Value, shape: tuple[int, ...], constraints: Sequence[Value]
    ) -> None:
        self.function, self._extra_arguments = split_callback(objective)
        self.shape, self.size = shape, int(np.prod(shape))
        if not self.size:
            raise ValueError("The number of variables is 0; expected 1 or more.")
        A, b, Aeq, beq, lower, upper, nonlinear_constraint = (
            x if is_provided(x) else EMPTY for x in constraints
        )
        self.constraints = [A, b, Aeq, beq, lower, upper, nonlinear_constraint]
        (self.A, self.b), (self.Aeq, self.beq) = (
            self._parse_linear_constraints(A, b, "A"),
            self._parse_linear_constraints(Aeq, beq, "Aeq"),
        )
        self.lower, self.upper = self._parse_bound(lower, -np.inf), self._parse_bound(upper, np.inf)
        if (self.lower > self.upper).any():
            raise ValueError(
                f"lb exceeds ub for variable {(self.lower > self.upper).argmax() + 1}."
            )
        self.nonlinear_constraint = (
            resolve_function(nonlinear_constraint) if is_provided(nonlinear_constraint) else None
        )
        self.evaluation_count, self.is_vectorized = 0, False

    def _parse_linear_constraints(
        self, matrix: Value, limits: Value, name: str
    ) -> tuple[AnyArray, AnyArray]:
        A, b = to_doubles(matrix, name), flatten_array(to_doubles(limits))
        if A.size + b.size and A.shape != (b.size, self.size):
            raise ValueError(
                f"{name} is a {describe_value(matrix)}; "
                f"expected {b.size} rows and {self.size} columns."
            )
        return A.reshape(b.size, self.size), b

    def _parse_bound(self, bound: Value, default: float) -> AnyArray:
        """Return one bound per variable, padding a short `bound` with `default` as MATLAB does."""
        values = flatten_array(to_doubles(bound, "A bound"))[: self.size]
        return np.concatenate([values, np.full(self.size - values.size, default)])

    @property
    def has_linear_constraints(self) -> bool:
        return bool(self.b.size + self.beq.size)

    def to_value(self, x: AnyArray) -> Value:
        return normalize_value(x.reshape(self.shape, order="F").copy())

    def evaluate_objective(self, points: AnyArray) -> AnyArray:
        """Return the objective at each row of `points`; NaN counts as the worst value."""
        batches = (
            [normalize_value(points.copy())] if self.is_vectorized else map(self.to_value, points)
        )
        results = [
            to_doubles(self.function(x, *self._extra_arguments), "The objective") for x in batches
        ]
        scores = np.concatenate([x.ravel() for x in results] or [np.empty(0)])
        if scores.size != len(points) or np.iscomplexobj(scores):
            raise ValueError(
                f"The objective returned a {describe_value(results[0])}; "
                "expected one real number for each point."
            )
        self.evaluation_count += len(points)
        return np.where(np.isnan(scores), np.inf, scores)

    def measure_violation(self, points: AnyArray) -> AnyArray:
        """Return the largest constraint violation at each row of `points`."""
        residuals = np.hstack([points @ self.A.T - self.b, np.abs(points @ self.Aeq.T - self.beq)])
        violations = residuals.max(axis=1, initial=0.0)
        for index, x in enumerate(points if self.nonlinear_constraint else ()):
            c, ceq = map(to_doubles, self.nonlinear_constraint(self.to_value(x), nargout=2))  # type: ignore[misc]
            violations[index] = max(c.max(initial=violations[index]), np.abs(ceq).max(initial=0))
        return violations

    def project_points(self, points: AnyArray) -> AnyArray:
        """Project the rows of `points` cyclically onto the bounds and linear constraints."""
        points = points.clip(self.lower, self.upper)
        rows = [(a, limit, False) for a, limit in zip(self.A, self.b, strict=True)]
        rows += [(a, limit, True) for a, limit in zip(self.Aeq, self.beq, strict=True)]
        for _ in range(MAX_PROJECTION_STEPS if rows else 0):
            previous_points = points
            for a, limit, is_equality in rows:
                excess = points @ a - limit
                points = points - np.outer(
                    excess if is_equality else excess.clip(0), a / (a @ a or 1)
                )
            points = points.clip(self.lower, self.upper)
            if np.abs(points - previous_points).max(initial=0) < 1e-12:
                break
        return points

    def get_initial_range(self, span: AnyArray | float) -> tuple[AnyArray, AnyArray]:
        """Return finite bounds, replacing infinite bounds so that the range has width `span`."""
        has_lower, has_upper = np.isfinite(self.lower), np.isfinite(self.upper)
        low = np.where(has_lower, self.lower, np.where(has_upper, self.upper - span, -span / 2))
        return low, np.where(has_upper, self.upper, low + span)

    def parse_points(self, matrix: Value, name: str) -> AnyArray:
        points = to_doubles(matrix, name)
        if points.size and points.shape[1:] != (self.size,):
            raise ValueError(f"{name} is a {describe_value(matrix)}; expected {self.size} columns.")
        return points.reshape(-1, self.size)
