"""Generalized pattern search."""

import numpy as np

from ...semantics.options import flatten_array, match_keyword
from ...semantics.registry import builtin
from ...semantics.values import (
    EMPTY,
    AnyArray,
    Value,
    create_struct,
    is_true,
    to_doubles,
)
from .problem import Problem
from .search import CALLBACK_STOP, Search, StopCondition

_POLL_METHODS = [
    f"{family}PositiveBasis{size}" for family in ("GPS", "GSS") for size in ("2N", "Np1")
]


class _PatternSearch(Search):
    """A pattern search, whose mesh expands after a successful poll and otherwise contracts."""

    def __init__(self, problem: Problem, initial_point: AnyArray, options: Value) -> None:
        super().__init__("patternsearch", problem, options)
        self.set_defaults(
            MaxIterations=100.0 * problem.size, MaxFunctionEvaluations=2000.0 * problem.size
        )
        axes = np.eye(problem.size)
        is_minimal = match_keyword(
            "PollMethod", self.options["PollMethod"], _POLL_METHODS
        ).endswith("Np1")
        self._directions = np.vstack([axes, -np.ones(problem.size) if is_minimal else -axes])
        self.x = problem.project_points(initial_point[None])[0]
        self.merit = self._evaluate_merits(self.x[None])[0]
        self.mesh_sizes = [self.get_number("InitialMeshSize", 0)]
        self.evaluation_counts = [1]
        self._last_step = self._last_change = np.inf
        self.record_progress(self.merit[1], MeshSize=self.mesh_sizes[-1], Method="")

    def _evaluate_merits(self, points: AnyArray) -> list[tuple[float, float]]:
        """Return the (constraint violation, objective) pair of each row of `points`."""
        violations = self.problem.measure_violation(points)
        violations[violations <= self.get_number("ConstraintTolerance", 0)] = 0
        return list(
            zip(violations.tolist(), self.problem.evaluate_objective(points).tolist(), strict=True)
        )

    def run_iteration(self) -> None:
        mesh_size, first_count = self.mesh_sizes[-1], self.problem.evaluation_count
        points = self.problem.project_points(self.x + mesh_size * self._directions)
        points = points[(points != self.x).any(axis=1)]
        has_improved = False
        for batch in [points] if self.is_enabled("UseCompletePoll") else points[:, None]:
            merits = self._evaluate_merits(batch)
            if merits and min(merits) < self.merit:
                best_point = batch[merits.index(min(merits))]
                self._last_step, self._last_change = (
                    float(np.linalg.norm(best_point - self.x)),
                    abs(self.merit[1] - min(merits)[1]),
                )
                self.x, self.merit, has_improved = best_point, min(merits), True
                break
        if has_improved:
            mesh_size *= self.get_number("MeshExpansionFactor", 1)
        else:
            mesh_size *= self.get_number("MeshContractionFactor", 0, 1)
        self.mesh_sizes.append(min(mesh_size, self.get_number("MaxMeshSize", 0)))
        self.evaluation_counts.append(self.problem.evaluation_count - first_count)
        self.record_progress(
            self.merit[1],
            MeshSize=self.mesh_sizes[-1],
            Method="Success" if has_improved else "Refine Mesh",
        )

    def notify_callbacks(self, phase: str) -> bool:
        if not (self.get_callbacks("OutputFcn") or self.get_callbacks("PlotFcn")):
            return False
        values = create_struct(
            {
                "x": self.problem.to_value(self.x),
                "fval": self.merit[1],
                "iteration": self.iteration,
                "funccount": self.problem.evaluation_count,
                "meshsize": self.mesh_sizes[-1],
                "history": np.array([self.history, self.mesh_sizes, self.evaluation_counts]),
            }
        )
        return self.call_output_functions(
            lambda: (values, self.options, phase)
        ) | self.call_plot_functions(phase, lambda f: is_true(f(values, phase)))

    def check_stop(self) -> StopCondition | None:
        if self.notify_callbacks("iter" if self.iteration else "init"):
            return CALLBACK_STOP
        mesh_size = self.mesh_sizes[-1]
        criteria = [
            ("MeshTolerance", mesh_size),
            ("StepTolerance", self._last_step),
            ("FunctionTolerance", self._last_change),
        ]
        for exit_flag, (name, value) in enumerate(criteria, 1):
            tolerance = self.get_number(name, 0)
            if value < tolerance and (
                exit_flag == 1 or mesh_size < self.get_number("StepTolerance")
            ):
                return exit_flag, f"{value:.3g} is below {name} = {tolerance:g}"
        return self.check_limits("MaxIterations", time_flag=0)


@builtin
def patternsearch(objective: Value, initial_point: Value, *arguments: Value) -> Value:
    """Minimize `objective`, starting from `initial_point`.

    `arguments` are A, b, Aeq, beq, lb, ub, nonlcon and options.
    """
    has_options = bool(arguments) and type(arguments[-1]) is dict
    constraints = [*(arguments[:-1] if has_options else arguments), *[EMPTY] * 7]
    if len(arguments) > 8:
        raise TypeError(f"patternsearch got {len(arguments) + 2} arguments; expected at most 10.")
    x0 = to_doubles(initial_point, "x0")
    search = _PatternSearch(
        Problem(objective, x0.shape, constraints[:7]),
        flatten_array(x0),
        arguments[-1] if has_options else None,
    )
    while not (stop_condition := search.check_stop()):
        search.run_iteration()
    search.notify_callbacks("done")
    x, value, exit_flag, output = search.create_results(search.x, search.merit[1], stop_condition)
    return x, value, exit_flag, output | {"meshsize": search.mesh_sizes[-1]}
