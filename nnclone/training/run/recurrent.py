"""The `Run` classes for networks with layer delays.

Each evaluation first simulates the network with the requested weights and updates the problem's
taps. The result is a static problem whose gradient is Elman's (1990), which treats the fed-back
states as constants. The exact derivatives add the terms that pass through those states.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np

from nnclone.core.arrays import Array
from nnclone.engine.graph import TRAINING
from nnclone.engine.recurrent.derivatives import (
    Objective,
    backpropagate_through_time,
    compute_jacobian_rows,
    gather_feedback,
)
from nnclone.engine.recurrent.forward import (
    StateBuffer,
    estimate_step_work,
    iterate_chunks,
    simulate_time_steps,
)
from nnclone.jit.simd import LANES, pad_to_lanes

from ..driver import Driver
from ..setup import Dataset, TrainingSetup
from .base import NO_GRADIENT, Run

MAX_JACOBIAN_ELEMENTS = 2**19  # stored at one time
MAX_HISTORY_ELEMENTS = 2**28  # derivatives of past states


def copy_states_without_nan(dataset: Dataset) -> StateBuffer:
    """Return a copy of the state buffer of `dataset`, with NaN replaced by 0.

    The errors that a NaN affects have weight 0.
    """
    states = dataset.history.state_buffer
    return states._replace(values=np.where(np.isnan(states.values), 0.0, states.values))


def create_objective(setup: TrainingSetup) -> Objective:
    """Return the targets and unscaled error weights of `setup` in time order.

    They are 0 outside the training set.
    """
    problem, columns = setup.problem, setup.get_columns(TRAINING)
    packed = problem.samples[problem.graph.input_count :, : len(columns)]
    targets, weights = np.zeros((2, len(packed) // 2, setup.dataset.column_count))
    targets[:, columns] = packed[: len(targets)]
    np.add.at(weights.T, columns, packed[len(targets) :].T)  # a column may repeat
    return Objective(targets, weights, problem.loss)


class ElmanRun(Run):
    def __init__(self, setup: TrainingSetup, driver: Driver) -> None:
        super().__init__(setup, driver)
        self._simulated_weights = b""  # the weights of the last simulation
        self._subsets = [
            (dataset, np.array(columns, np.intp)) for dataset, columns in setup.get_subsets()
        ]
        self._states = {
            x: copy_states_without_nan(x) for x in {dataset for dataset, _ in self._subsets}
        }

    def score(self, subset: int, w: Array) -> float:
        self.update_taps(w)
        return super().score(subset, w)

    def gradient(self, w: Array) -> tuple[float, Array]:
        self.update_taps(w)
        return super().gradient(w)

    def curvature(self, w: Array) -> Any:
        self.update_taps(w)
        return super().curvature(w)

    def update_taps(self, w: Array) -> None:
        all_weights, problem = self.whole(w), self.setup.problem
        if (weights := all_weights.tobytes()) == self._simulated_weights:
            return
        for states in self._states.values():
            simulate_time_steps(problem.graph, states, all_weights)
        starts = problem.subsets["start"].tolist()
        for (dataset, columns), start in zip(self._subsets, starts, strict=True):
            arguments = (self._states[dataset], columns, problem.samples, start)
            gather_feedback.call_unchecked(*arguments)
        self._simulated_weights = weights


class BackpropThroughTimeRun(ElmanRun):
    def gradient(self, w: Array) -> tuple[float, Array]:
        perf, all_weights, problem = self.performance(w), self.whole(w), self.setup.problem
        x, states = self.setup.dataset.x, self._states[self.setup.dataset]
        g = 2 * problem.decay * all_weights
        arguments = (problem.graph, states, self._objective, all_weights, self._tap_sensitivities)
        kernel = backpropagate_through_time.get_entry_point(*arguments, g, 0, 0, 0)
        work = 4 * estimate_step_work(problem.graph, all_weights, x.sample_count)
        for steps in reversed(list(iterate_chunks(x.step_count, work))):
            first, stop = (ts * x.sample_count for ts in steps)
            if x.sample_count >= LANES:
                kernel(*arguments, g, first, stop, x.sample_count)
            else:  # with the tap sensitivities known, several time steps fit in one vector
                kernel(*arguments, NO_GRADIENT, first, stop, x.sample_count)
                kernel(*arguments, g, first, stop, stop - first)
        return perf, self._select_trainable(g)

    def curvature(self, w: Array) -> Array:
        h = np.diag(np.full(len(self.setup.net.weights), float(self.setup.problem.decay)))
        for rows in self._iterate_jacobian_rows(w):
            h += rows.T @ rows
        return self._select_trainable(h)

    def compute_jacobian(self, w: Array) -> Array:
        """Return the weighted derivatives of the outputs, like `NumpyRun.compute_jacobian`."""
        x, rows = self.setup.dataset.x, np.concatenate(list(self._iterate_jacobian_rows(w)))
        by_step = rows.reshape(x.sample_count, x.step_count, -1).swapaxes(0, 1)
        return by_step.reshape(rows.shape).T

    def reload_targets(self) -> None:
        vars(self).pop("_objective", None)

    def _to_row_order(self, values: Array) -> Array:
        """Flatten `values` like the Jacobian's rows: by sample, then by step, then by output."""
        x = self.setup.dataset.x
        return values.reshape(-1, x.step_count, x.sample_count).T.ravel()

    def _iterate_jacobian_rows(self, w: Array) -> Iterator[Array]:
        self.update_taps(w)
        all_weights, problem, x = self.whole(w), self.setup.problem, self.setup.dataset.x
        graph, states, size = problem.graph, self._states[self.setup.dataset], len(all_weights)
        feedback_taps, output_rows = states.taps[states.taps["neuron"] > 0], graph.outputs["row"]
        output_count = len(output_rows)
        seeds = np.concatenate([output_rows, np.setdiff1d(feedback_taps["neuron"], output_rows)])
        shape = (len(seeds) * (int(feedback_taps["delay"].max(initial=0)) + 1), pad_to_lanes(size))
        if shape[0] * shape[1] > MAX_HISTORY_ELEMENTS:
            raise MemoryError(
                f"{self.setup.net.trainFcn} would follow {shape[0]:,} past states in {size:,} "
                "weights. Use 'trainscg', which needs only the gradient."
            )
        root_weights = self._to_row_order(np.sqrt(self._objective.weights))
        history = np.zeros(shape)
        chunk_length = MAX_JACOBIAN_ELEMENTS // (size * len(seeds)) + 1
        for first in range(0, x.step_count * x.sample_count, chunk_length):
            scales = root_weights[first * output_count : (first + chunk_length) * output_count]
            rows = np.empty((len(scales), size))
            arguments = (graph, states, seeds, all_weights, history, rows, first)
            compute_jacobian_rows.call_unchecked(*arguments)
            rows[scales == 0] = 0  # an excluded row may not be finite
            rows *= scales[:, None]
            yield rows

    @cached_property
    def _tap_sensitivities(self) -> Array:
        return np.empty((self.setup.problem.graph.input_count, self.setup.dataset.column_count))

    @cached_property
    def _objective(self) -> Objective:
        objective = create_objective(self.setup)
        return objective._replace(weights=objective.weights * self.errors()[1])


class RecurrentLeastSquaresRun(BackpropThroughTimeRun):
    """The run of `trainlm` and `trainbr`, which computes the gradient and J'J from one Jacobian."""

    _curvature: tuple[bytes, Array] = b"", np.empty((0, 0))  # the weights, and J'J at them

    def gradient(self, w: Array) -> tuple[float, Array]:
        perf, all_weights, problem = self.performance(w), self.whole(w), self.setup.problem
        outputs, states = problem.graph.outputs, self._states[self.setup.dataset]
        a = states.values[outputs["row"] - problem.graph.row_count, states.origin :]
        y = a * outputs["gain"][:, None] + outputs["offset"][:, None]
        targets, weights, _ = self._objective
        errors = self._to_row_order(np.where(weights > 0, np.sqrt(weights) * (y - targets), 0.0))
        g, h = 2 * problem.decay * all_weights, problem.decay * np.eye(len(all_weights))
        for rows in self._iterate_jacobian_rows(w):
            g += 2 * (errors[: len(rows)] @ rows)
            h += rows.T @ rows
            errors = errors[len(rows) :]
        self._curvature = w.tobytes(), self._select_trainable(h)
        return perf, self._select_trainable(g)

    def curvature(self, w: Array) -> Array:
        weights, h = self._curvature
        return h if weights == w.tobytes() else super().curvature(w)
