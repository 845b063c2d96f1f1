"""Particle swarm optimization."""

import numpy as np

from ...semantics.registry import builtin
from ...semantics.values import (
    EMPTY,
    Handle,
    Value,
    create_struct,
    is_true,
    to_doubles,
    to_integer,
)
from .genetic_operators import draw_matrix
from .problem import Problem
from .search import CALLBACK_STOP, Search, StopCondition


class _Swarm(Search):
    """A particle swarm search, in which each particle has a random neighborhood."""

    def __init__(self, problem: Problem, options: Value) -> None:
        super().__init__("particleswarm", problem, options)
        n = problem.size
        self.set_defaults(
            SwarmSize=float(min(100, 10 * n)),
            MaxIterations=200.0 * n,
            InertiaRange=np.array([[0.1, 1.1]]),
        )
        swarm_size, span = (
            int(self.get_number("SwarmSize", 2, 1e5)),
            to_doubles(self.options["InitialSwarmSpan"]).ravel(),
        )
        low, high = problem.get_initial_range(span)
        initial_points = problem.parse_points(
            self.options["InitialSwarmMatrix"], "InitialSwarmMatrix"
        )
        self.positions = problem.project_points(
            np.vstack([initial_points, low + (high - low) * draw_matrix(swarm_size, n)])[
                :swarm_size
            ]
        )
        self.velocities = np.minimum(high - low, span) * (2 * draw_matrix(swarm_size, n) - 1)
        self.scores = problem.evaluate_objective(self.positions)
        self.best_positions, self.best_scores = self.positions.copy(), self.scores.copy()
        self._inertia_range = np.sort(to_doubles(self.options["InertiaRange"]).ravel())[[0, -1]]
        self._inertia = max(self._inertia_range, key=abs)
        self._min_neighbor_count = max(
            2, int(swarm_size * self.get_number("MinNeighborsFraction", 0, 1))
        )
        self._neighbor_count, self._failure_count, self._stall_count = (
            self._min_neighbor_count,
            0,
            0,
        )
        self._record_iteration()

    def _record_iteration(self) -> None:
        self.record_progress(
            float(self.best_scores.min()),
            **{"Mean f(x)": self.scores.mean(), "Stall": self._stall_count},
        )

    def run_iteration(self) -> None:
        problem, (swarm_size, n) = self.problem, self.positions.shape
        order = (draw_matrix(swarm_size, swarm_size) + np.eye(swarm_size)).argsort(
            axis=1
        )  # a particle comes last
        neighbors = order[:, : min(self._neighbor_count, swarm_size - 1)]
        best_neighbors = neighbors[
            np.arange(swarm_size), self.best_scores[neighbors].argmin(axis=1)
        ]
        self.velocities = (
            self._inertia * self.velocities
            + self.get_number("SelfAdjustmentWeight")
            * draw_matrix(swarm_size, n)
            * (self.best_positions - self.positions)
            + self.get_number("SocialAdjustmentWeight")
            * draw_matrix(swarm_size, n)
            * (self.best_positions[best_neighbors] - self.positions)
        )
        unbounded_positions = self.positions + self.velocities
        self.positions = problem.project_points(unbounded_positions)
        self.velocities[self.positions != unbounded_positions] = 0
        self.scores = problem.evaluate_objective(self.positions)
        is_better = self.scores < self.best_scores
        self.best_positions[is_better], self.best_scores[is_better] = (
            self.positions[is_better],
            self.scores[is_better],
        )
        self._adapt_parameters(self.best_scores.min() < self.history[-1])
        self._record_iteration()

    def _adapt_parameters(self, has_improved: bool) -> None:
        if has_improved:
            self._failure_count, self._stall_count = max(self._failure_count - 1, 0), 0
            self._neighbor_count = self._min_neighbor_count
        else:
            self._failure_count, self._stall_count = self._failure_count + 1, self._stall_count + 1
            self._neighbor_count += self._min_neighbor_count
        factor = 2.0 if self._failure_count < 2 else 0.5 if self._failure_count > 5 else 1.0
        self._inertia = float(np.clip(factor * self._inertia, *self._inertia_range))

    def notify_callbacks(self, phase: str) -> bool:
        def call_callback(function: Handle) -> bool:
            values = {
                "iteration": self.iteration,
                "funccount": self.problem.evaluation_count,
                "bestx": self.best_positions[self.best_scores.argmin()].copy(),
                "bestfval": self.history[-1],
                "meanfval": self.scores.mean(),
                "stalliterations": self._stall_count,
                "swarm": self.positions,
                "swarmfvals": self.scores[:, None],
                "history": np.array([self.history]),
            }
            return is_true(function(create_struct(values), phase))

        requests = [call_callback(function) for function in self.get_callbacks("OutputFcn")]
        return self.call_plot_functions(phase, call_callback) or any(requests)

    def check_stop(self) -> StopCondition | None:
        if self.notify_callbacks("iter" if self.iteration else "init"):
            return CALLBACK_STOP
        return (
            self.check_objective("ObjectiveLimit", -3)
            or self.check_limits("MaxIterations")
            or self.check_stall("MaxStallIterations", is_averaged=False)
        )


@builtin
def particleswarm(
    objective: Value,
    variable_count: Value,
    lower: Value = None,
    upper: Value = None,
    options: Value = None,
) -> Value:
    shape = 1, to_integer(variable_count, "nvars")
    swarm = _Swarm(Problem(objective, shape, [*[EMPTY] * 4, lower, upper, EMPTY]), options)
    while not (stop_condition := swarm.check_stop()):
        swarm.run_iteration()
    swarm.notify_callbacks("done")
    return tuple(
        swarm.create_results(
            swarm.best_positions[swarm.best_scores.argmin()], swarm.history[-1], stop_condition
        )
    )
