"""The assignment's experiments: tune one setting at a time, and keep its best value."""

import copy
import math
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from nnclone.lab.comparison.api import Comparison, run_comparison
from nnclone.lab.comparison.configurations import (
    Configuration,
    Settings,
    create_configurations,
)
from nnclone.lab.comparison.evaluation import EvaluationData
from nnclone.lab.comparison.statistics import Summary
from nnclone.lab.comparison.verdict import Verdict
from nnclone.network.functions.performance import mse
from nnclone.network.model.network import Network
from nnclone.network.simulation.sim import sim

from .assignment import DESCENT_SETTINGS, MOMENTUM_FUNCTION, Assignment, list_descent_settings
from .problems import FunctionProblem, ProblemData

LINEAR_FUNCTION = "purelin"


class HoldoutEvaluation(EvaluationData):
    """Evaluation data with a validation set that is withheld from `train`.

    That set is scored, but causes no early stopping.
    """

    def __init__(self, net: Network, data: ProblemData) -> None:
        super().__init__(net, *data.training, data.test, ())
        self._validation: Any = data.validation

    def score_network(self, net: Network) -> dict[str, Any]:
        p, t = self._validation
        return super().score_network(net) | {"val_error": float(mse(t - sim(net, p)))}


@dataclass
class Step:
    """One comparison, with its `fixed_settings` and the `measure` that ranks its rows."""

    fixed_settings: Settings
    result: Comparison
    measure: str

    @cached_property
    def verdict(self) -> Verdict:
        return self.result.verdict(self.measure)

    @property
    def leader(self) -> Summary:
        return self.verdict.leader

    @property
    def selected_row(self) -> Summary:
        """Return the best-ranked row with a nonlinear hidden layer. Later steps start from it."""
        ranking = self.result.ranking(self.measure)
        return next(row for row in ranking if row.settings.get("transferFcn") != LINEAR_FUNCTION)

    def get_summary(self, *values: Any) -> Summary:
        return next(row for row in self.result.summaries if (*row.settings.values(),) == values)


@dataclass
class Experiments:
    """The steps of `assignment`. `best_settings` holds the first-ranked values so far."""

    assignment: Assignment
    workers: int | None = None
    steps: dict[str, Step] = field(default_factory=dict)
    best_settings: Settings = field(default_factory=dict)
    final_summary: Summary = field(init=False)  # the runs of `best_settings`
    # The two training functions between which the study chose after tuning lr and mc.
    function_candidates: list[Summary] = field(default_factory=list)

    def run(self) -> Experiments:
        search_space = self.assignment.search_space
        self.best_settings = {k: x for k, x in self.assignment.settings.items() if k != "epochs"}
        self.steps["script"] = self._run_step([])
        self.final_summary = self.steps["script"].leader
        for name in ("transferFcn", "trainFcn", "goal"):
            if name in search_space:
                self._tune_setting(name)
        if "transferFcn" in search_space and isinstance(self.assignment.problem, FunctionProblem):
            self.steps["separate initialization"] = self._run_separate_initializations()
        if self.assignment.descent_steps:
            self._tune_gradient_descent()
        for name in (name for name in ("hidden", "samples") if name in search_space):
            if self.best_settings["trainFcn"] == "trainbr":  # regularization prevents overfitting
                unregularized_experiments = copy.copy(self)
                unregularized_experiments.best_settings = self.best_settings | {
                    "trainFcn": "trainlm"
                }
                self.steps[f"{name}, no penalty"] = unregularized_experiments._run_step([name])
            self._tune_setting(name)
        return self

    def count_runs(self) -> int:
        return sum(len(step.result.runs) for step in self.steps.values())

    def _tune_setting(self, name: str) -> None:
        self.steps[name] = self._run_step([name])
        self.final_summary = self.steps[name].selected_row
        self.best_settings |= self.final_summary.settings

    def _tune_gradient_descent(self) -> None:
        previous_summary, previous_settings = self.final_summary, self.best_settings.copy()
        can_tune = self.assignment.can_tune_descent(previous_settings["trainFcn"])
        if not can_tune:
            self.best_settings["trainFcn"] = MOMENTUM_FUNCTION
        for name in self.assignment.descent_steps:
            self._tune_setting(name)
        if self.assignment.has_grid:
            self.steps["grid"] = self._run_step(self.assignment.descent_steps)
        if not can_tune:
            self.function_candidates = [previous_summary, self.final_summary]
            previous_error, tuned_error = (
                row.get_center(self.assignment.generalization_measure)
                for row in self.function_candidates
            )
            if previous_error <= tuned_error:
                self.final_summary, self.best_settings = previous_summary, previous_settings

    def _run_step(self, names: list[str]) -> Step:
        vary = {
            name: self.assignment.search_space[name] if name in names else [x]
            for name, x in self.best_settings.items()
        }
        unused_names = {*DESCENT_SETTINGS}.difference(*map(list_descent_settings, vary["trainFcn"]))
        vary = {name: x for name, x in vary.items() if name not in unused_names}
        fixed_settings = {name: self.best_settings[name] for name in vary if name not in names}
        sample_counts = vary.pop("samples", [0])
        configurations = [
            replace(configuration, settings=configuration.settings | {"samples": count})
            if count
            else configuration
            for count in sample_counts
            for configuration in self._create_configurations(count, vary)
        ]
        return self._compare(configurations, fixed_settings, names[0] if names else "trainFcn")

    def _run_separate_initializations(self) -> Step:
        """Compare transfer functions, with a separate `newff` initialization for each function."""
        configurations = [
            configuration
            for name in self.assignment.search_space["transferFcn"]
            for configuration in self._create_configurations(
                self.assignment.settings["samples"], {"transferFcn": [name]}, transferFcn=name
            )
        ]
        return self._compare(
            configurations, self.steps["transferFcn"].fixed_settings, "transferFcn"
        )

    def _compare(
        self, configurations: list[Configuration], fixed_settings: Settings, name: str
    ) -> Step:
        result = run_comparison(configurations, self.assignment.seed_count, self.workers)
        if all(run.outcome == "failed" for run in result.runs):
            raise ValueError(f"Every run failed. {result.runs[0].stop}")
        measure = self.assignment.generalization_measure
        if self.assignment.ranks_by_speed(name):
            has_reached_goal = any(math.isfinite(x.epochs_to_goal.median) for x in result.summaries)
            measure = "epochs_to_goal" if has_reached_goal else "train_error"
        return Step(fixed_settings, result, measure)

    def _create_configurations(
        self, sample_count: int, vary: Settings, **overrides: Any
    ) -> list[Configuration]:
        net = self.assignment.create_script_network(**overrides)
        if self.assignment.needs_max_fail(net.trainFcn):
            net.trainParam.max_fail = 0  # the default, which other functions do not inherit
        data = self.assignment.problem.create_data(sample_count)
        configurations = create_configurations(net, *data.training, vary, data.test)
        for configuration in configurations:
            parameters = configuration.net.trainParam
            if self.assignment.needs_max_fail(configuration.net.trainFcn):
                parameters.max_fail = parameters.epochs
        if data.validation is None:
            return configurations
        evaluation = HoldoutEvaluation(net, data)
        return [replace(x, evaluation=evaluation) for x in configurations]
