"""The genetic algorithm."""

import math

import numpy as np

from nnclone.data.random.functions import randperm

from ...semantics.options import is_provided, match_keyword, to_integer_list
from ...semantics.registry import builtin
from ...semantics.values import (
    EMPTY,
    AnyArray,
    Value,
    describe_value,
    normalize_value,
    to_doubles,
    to_integer,
    to_text,
)
from .problem import Problem, split_callback
from .search import CALLBACK_STOP, Search, StopCondition

DEFAULT_INITIAL_SPAN = 20.0


class _GeneticSearch(Search):
    """A population, which the scaling, selection, crossover and mutation functions evolve."""

    def __init__(self, problem: Problem, integer_indices: list[int], options: Value) -> None:
        super().__init__("ga", problem, options)
        if not all(1 <= index <= problem.size for index in integer_indices):
            raise ValueError(
                f"intcon is {integer_indices}; expected indices from 1 to {problem.size}."
            )
        self._integer_columns = np.array(integer_indices, int) - 1
        self._configure_options(bool(integer_indices))
        self.means: list[float] = []
        self.state: dict[str, Value] = {"Generation": 0.0, "LastImprovement": 0.0, "StopFlag": ""}
        initial_points = problem.parse_points(
            self.options["InitialPopulationMatrix"], "InitialPopulationMatrix"
        )
        generated_points = self._call_option(
            "CreationFcn", float(problem.size), problem.function, self.options
        )
        self.population = self._enforce_constraints(
            np.vstack(
                [initial_points, problem.parse_points(generated_points, "CreationFcn's result")]
            )[: self.size]
        )
        self.scores = problem.evaluate_objective(self.population)
        self.violations = problem.measure_violation(self.population)
        self._record_generation()

    def _configure_options(self, has_integers: bool) -> None:
        problem, n = self.problem, self.problem.size
        population_type = match_keyword(
            "PopulationType", self.options["PopulationType"], ["doubleVector", "bitstring"]
        )
        is_bounded = (
            np.isfinite([problem.lower, problem.upper]).any() or problem.has_linear_constraints
        )
        mutation = (
            "mutationadaptfeasible" if is_bounded and not has_integers else "mutationgaussian"
        )
        self.set_defaults(
            PopulationSize=float(
                min(max(10 * n, 40), 100) if has_integers else 50 if n <= 5 else 200
            ),
            MaxGenerations=100.0 * n,
            InitialPopulationRange=np.array(problem.get_initial_range(DEFAULT_INITIAL_SPAN)),
            CrossoverFcn="crossoverintermediate"
            if problem.has_linear_constraints
            else "crossoverscattered",
            MutationFcn="mutationuniform" if population_type == "bitstring" else mutation,
        )
        self.size = int(self.get_number("PopulationSize", 2, 1e7))
        self.set_defaults(EliteCount=float(math.ceil(0.05 * self.size)))
        self.options["PopulationType"] = population_type

    def _call_option(self, option: str, *arguments: Value) -> Value:
        function, extra_arguments = split_callback(self.options[option])
        return function(*map(normalize_value, arguments), *extra_arguments)

    def _enforce_constraints(self, points: AnyArray) -> AnyArray:
        points, columns = self.problem.project_points(points), self._integer_columns
        limits = np.ceil(self.problem.lower[columns]), np.floor(self.problem.upper[columns])
        points[:, columns] = np.round(points[:, columns]).clip(*limits) + 0.0
        return points

    def _get_penalized_scores(self) -> AnyArray:
        """Return the scores, penalized so that infeasible points rank below all feasible points."""
        is_feasible = self.violations <= self.get_number("ConstraintTolerance", 0)
        worst_score = self.scores[is_feasible & np.isfinite(self.scores)].max(initial=0.0)
        return np.where(is_feasible, self.scores, worst_score + self.violations)

    @property
    def best_index(self) -> int:
        return int(self._get_penalized_scores().argmin())

    def _record_generation(self) -> None:
        best_score = float(self._get_penalized_scores().min())
        if self.history and best_score < self.history[-1]:
            self.state["LastImprovement"] = self.iteration + 1.0
        self.means.append(float(self.scores.mean()))
        stall_count = self.iteration + 1 - self.state["LastImprovement"]
        self.record_progress(best_score, **{"Mean f(x)": self.means[-1], "Stall": stall_count})
        self.state = self.state | {
            "Generation": float(self.iteration),
            "Population": normalize_value(self.population.copy()),
            "Score": normalize_value(self.scores[:, None].copy()),
            "Best": normalize_value(np.array(self.history)),
            "Mean": normalize_value(np.array(self.means)),
            "FunEval": float(self.problem.evaluation_count),
        }

    def run_iteration(self) -> None:
        """Replace the population by its elite, crossover children and mutation children."""
        problem, state, scores = self.problem, self.state, self._get_penalized_scores()
        elite_indices = scores.argsort(kind="stable")[
            : int(self.get_number("EliteCount", 0, self.size - 1))
        ]
        child_count = self.size - len(elite_indices)
        pair_count = math.floor(self.get_number("CrossoverFraction", 0, 1) * child_count + 0.5)
        parent_count = float(child_count + pair_count)
        expectation = self._call_option("FitnessScalingFcn", scores[:, None], parent_count)
        parents = to_doubles(
            self._call_option("SelectionFcn", expectation, parent_count, self.options)
        ).ravel()
        parents = parents[randperm(len(parents))]
        common_arguments, population_arguments = (
            (self.options, float(problem.size), problem.function),
            (scores[:, None], state["Population"]),
        )
        children = [
            self._call_option(
                "CrossoverFcn", parents[: 2 * pair_count], *common_arguments, *population_arguments
            ),
            self._call_option(
                "MutationFcn",
                parents[2 * pair_count :],
                *common_arguments,
                state,
                *population_arguments,
            ),
        ]
        points = self._enforce_constraints(
            np.vstack(
                [problem.parse_points(x, "A result of crossover or mutation") for x in children]
            )
        )
        self.population = np.vstack([self.population[elite_indices], points])
        self.scores = np.concatenate(
            [self.scores[elite_indices], problem.evaluate_objective(points)]
        )
        self.violations = np.concatenate(
            [self.violations[elite_indices], problem.measure_violation(points)]
        )
        self._record_generation()

    def notify_callbacks(self, phase: str) -> bool:
        """Call the output and plot functions with `phase`; return whether any requests a stop."""

        def accept_state(state: Value) -> bool:
            if type(state) is not dict:
                raise TypeError(
                    f"A ga callback returned a {describe_value(state)}; expected the state."
                )
            self.state = state
            return bool(to_text(state.get("StopFlag", "")))

        should_stop = False
        for function in self.get_callbacks("OutputFcn"):
            state, options, is_changed = function(self.options, self.state, phase, nargout=3)
            self.options = options if is_changed else self.options
            should_stop |= accept_state(state)
        return (
            self.call_plot_functions(
                phase, lambda f: accept_state(f(self.options, self.state, phase))
            )
            or should_stop
        )

    def check_stop(self) -> StopCondition | None:
        if self.notify_callbacks("iter" if self.iteration else "init"):
            return CALLBACK_STOP
        return (
            self.check_objective("FitnessLimit", 5)
            or self.check_limits("MaxGenerations")
            or self.check_stall("MaxStallGenerations", is_averaged=True)
        )


@builtin
def ga(objective: Value, variable_count: Value, *arguments: Value) -> Value:
    """Minimize `objective`. `arguments` are A, b, Aeq, beq, lb, ub, nonlcon, intcon and options."""
    has_options = bool(arguments) and type(arguments[-1]) is dict
    constraints = list(arguments[:-1] if has_options else arguments)
    if len(constraints) > 9 or any(map(is_provided, constraints[8:])):
        raise TypeError(
            f"ga got {len(arguments) + 2} arguments; expected options as the last of at most 11."
        )
    constraints += [EMPTY] * (8 - len(constraints))
    problem = Problem(objective, (1, to_integer(variable_count, "nvars")), constraints[:7])
    search = _GeneticSearch(
        problem, to_integer_list(constraints[7], "intcon"), arguments[-1] if has_options else None
    )
    while not (stop_condition := search.check_stop()):
        search.run_iteration()
    search.notify_callbacks("done")
    index = search.best_index
    results = search.create_results(
        search.population[index], search.scores[index], stop_condition, "generations"
    )
    return *results, search.population, search.scores[:, None]
