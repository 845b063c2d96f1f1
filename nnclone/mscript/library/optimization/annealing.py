"""Simulated annealing."""

import numpy as np

from nnclone.data.random.streams import draw_normal, draw_uniform

from ...semantics.options import flatten_array
from ...semantics.registry import builtin
from ...semantics.session import resolve_function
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

DIFFERENCE_STEP = 1e-6


def _take_step(values: Value, length: AnyArray) -> AnyArray:
    x = to_doubles(values["x"])
    direction = draw_normal(x.size)
    return x + (length.ravel() * direction / np.linalg.norm(direction)).reshape(x.shape, order="F")


def _compute_temperature(values: Value, options: Value, factor: Value) -> AnyArray:
    return to_doubles(options["InitialTemperature"]).ravel() * factor(
        to_doubles(values["k"]).ravel()
    )


annealingfast = builtin(
    lambda values, _problem: _take_step(values, to_doubles(values["temperature"]))
)
annealingboltz = builtin(
    lambda values, _problem: _take_step(values, to_doubles(values["temperature"]) ** 0.5)
)
temperatureexp = builtin(
    lambda values, options: _compute_temperature(values, options, lambda k: 0.95**k)
)
temperaturefast = builtin(
    lambda values, options: _compute_temperature(values, options, lambda k: 1 / k)
)
temperatureboltz = builtin(
    lambda values, options: _compute_temperature(values, options, lambda k: 1 / np.log(k + 1))
)


class _Annealing(Search):
    """Simulated annealing, with one temperature for each variable."""

    def __init__(self, problem: Problem, initial_point: AnyArray, options: Value) -> None:
        super().__init__("simulannealbnd", problem, options)
        n = problem.size
        self.set_defaults(MaxFunctionEvaluations=3000.0 * n, MaxStallIterations=500.0 * n)
        self._initial_temperature = (
            np.ones(n) * to_doubles(self.options["InitialTemperature"]).ravel()
        )
        self.temperature, self.k, self._accepted_count = self._initial_temperature, np.ones(n), 0
        self.x = self.best_x = problem.project_points(initial_point[None])[0]
        self.scores = [problem.evaluate_objective(self.x[None]).item()]  # of the current point
        self._record_iteration(self.scores[0])

    def _record_iteration(self, best_score: float) -> None:
        self.record_progress(
            best_score, **{"Current f(x)": self.scores[-1], "Temperature": self.temperature.mean()}
        )

    def _get_values(self) -> dict[str, Value]:
        return create_struct(
            {
                "x": self.problem.to_value(self.x),
                "fval": self.scores[-1],
                "bestx": self.problem.to_value(self.best_x),
                "bestfval": self.history[-1],
                "temperature": self.temperature[:, None],
                "k": self.k[:, None],
                "iteration": self.iteration,
                "funccount": self.problem.evaluation_count,
            }
        )

    def _call_option(self, option: str, argument: Value) -> AnyArray:
        return flatten_array(
            to_doubles(resolve_function(self.options[option])(self._get_values(), argument))
        )

    def _reanneal(self) -> None:
        """Reset each variable's temperature from the objective's sensitivity to it."""
        problem = self.problem
        steps = np.where(
            self.x + DIFFERENCE_STEP <= problem.upper, DIFFERENCE_STEP, -DIFFERENCE_STEP
        )
        changes = (
            problem.evaluate_objective(problem.project_points(self.x + np.diag(steps)))
            - self.scores[-1]
        )
        low, high = problem.get_initial_range(1.0)
        sensitivity = np.abs(changes) * (high - low)
        k = np.abs(
            np.log(self._initial_temperature / self.temperature * sensitivity / sensitivity.max())
        )
        self.k = np.where(np.isfinite(k), k, 1.0).clip(1)

    def run_iteration(self) -> None:
        problem, score = self.problem, self.scores[-1]
        proposal = self._call_option(
            "AnnealingFcn",
            create_struct(
                {"nvar": problem.size, "lb": problem.lower[:, None], "ub": problem.upper[:, None]}
            ),
        )
        trial = problem.project_points(proposal[None])[0]
        if (trial != proposal).any():  # pick a point between the bound and the current one
            trial = self.x + draw_uniform(1) * (trial - self.x)
        trial_score = problem.evaluate_objective(trial[None]).item()
        if trial_score < score or draw_uniform(1) < 1 / (
            1 + np.exp((trial_score - score) / self.temperature.max())
        ):
            self.x, score = trial, trial_score
            self._accepted_count += 1
        self.best_x = self.x if score < self.history[-1] else self.best_x
        self.scores.append(score)
        self.k = self.k + 1
        if self._accepted_count >= self.get_number("ReannealInterval", 1):
            self._accepted_count = 0
            self._reanneal()
        self.temperature = np.ones(problem.size) * self._call_option(
            "TemperatureFcn", self.options
        ).clip(1e-300)
        self._record_iteration(min(score, self.history[-1]))

    def notify_callbacks(self, phase: str) -> bool:
        def get_arguments() -> tuple[Value, ...]:
            history = {"history": np.array([self.history, self.scores])} if phase == "done" else {}
            return self.options, self._get_values() | history, phase

        return self.call_output_functions(get_arguments) | self.call_plot_functions(
            phase, lambda f: is_true(f(*get_arguments()))
        )

    def check_stop(self) -> StopCondition | None:
        if self.notify_callbacks("iter" if self.iteration else "init"):
            return CALLBACK_STOP
        return (
            self.check_objective("ObjectiveLimit", 5)
            or self.check_limits("MaxIterations")
            or self.check_stall("MaxStallIterations", is_averaged=True)
        )


@builtin
def simulannealbnd(
    objective: Value,
    initial_point: Value,
    lower: Value = None,
    upper: Value = None,
    options: Value = None,
) -> Value:
    x0 = to_doubles(initial_point, "x0")
    search = _Annealing(
        Problem(objective, x0.shape, [*[EMPTY] * 4, lower, upper, EMPTY]),
        flatten_array(x0),
        options,
    )
    while not (stop_condition := search.check_stop()):
        search.run_iteration()
    search.notify_callbacks("done")
    return tuple(search.create_results(search.best_x, search.history[-1], stop_condition))
